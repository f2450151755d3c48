package selection

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// The C of these primitives is declared in the runtime's selected.h.

// signature is the name of what is called and the count of its arguments.
type signature struct {
	name  string
	count int
}

// Calls take the callee and then the arguments, and steal them all.
var (
	shortCalls       = [...]*ir.Prim{call("call0", 0), call("call1", 1), call("call2", 2), call("call3", 3), call("call4", 4)}
	shortMethodCalls = [...]*ir.Prim{1: call("call_method0", 1), call("call_method1", 2), call("call_method2", 3), call("call_method3", 4)}

	testInstance      = &ir.Prim{Name: "test_instance", Args: objects(3), Needs: ir.Thread, Result: ir.Bool, Fails: ir.IfNegative, Steals: ir.StealsFrom(0)}
	testInstanceOfAny = &ir.Prim{Name: "test_instance_of_any", Args: objects(2), Rest: ir.Object, Needs: ir.Thread, Result: ir.Bool, Fails: ir.IfNegative, Steals: ir.StealsFrom(0)}
)

func objects(count int) []ir.Type { return slices.Repeat(ir.Takes(ir.Object), count) }

func call(name string, count int) *ir.Prim {
	return &ir.Prim{Name: name, Args: objects(count + 1), Needs: ir.Thread, Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(0)}
}

// builtinMethod is a LoadMethod that gives a null callee for one exact type, and the CallMethod that expects that.
type builtinMethod struct{ load, call *ir.Prim }

// The shortcuts of the table of builtins, by the name that suggests each.
var builtinCalls, builtinMethods = func() (map[signature]*ir.Prim, map[signature]builtinMethod) {
	calls, methods := map[signature]*ir.Prim{}, map[signature]builtinMethod{}
	for row := range builtins.All() {
		for count, function := range row.Shortcuts {
			if key := (signature{row.Member(), count}); row.Owner == "" {
				calls[key] = call(function, count)
			} else {
				methods[key] = builtinMethod{quick(ir.LoadMethod, "unless_"+row.Owner), call(function, count+1)}
			}
		}
	}
	return calls, methods
}()

// These take a constant as their second operand, and a short one's value as their third.
var (
	getItemAt = quick(ir.GetItem, "at", ir.Int)

	steps      = map[*ir.Prim]*ir.Prim{}
	shortTests = map[*ir.Prim]*ir.Prim{}
	textTests  = map[*ir.Prim]*ir.Prim{ir.Test[ir.Eq]: quick(ir.Test[ir.Eq], "ascii"), ir.Test[ir.Ne]: quick(ir.Test[ir.Ne], "ascii")}
)

func init() {
	for _, general := range []*ir.Prim{ir.Binary[ir.Add], ir.InPlace[ir.Add], ir.Binary[ir.Sub], ir.InPlace[ir.Sub]} {
		steps[general] = variant(general, "short", ir.Int)
	}
	for _, general := range ir.Test[ir.Lt : ir.Ge+1] {
		shortTests[general] = quick(general, "short", ir.Int)
	}
}

// These differ from the originals in where they look first.
var (
	loadBuiltin  = quick(ir.LoadGlobal, "builtin")
	getSlot      = quick(ir.GetAttr, "slot")
	getOtherAttr = withoutAttempt(ir.GetAttr, "other")
)

// containsChar is for a constant str, and takes two words with a bit for each of its ASCII characters.
var containsChar = quick(ir.Contains, "char", ir.Int, ir.Int)

// variant returns a primitive that does what another does, given some more operands.
func variant(of *ir.Prim, suffix string, more ...ir.Type) *ir.Prim {
	prim := *of
	prim.Name, prim.Args, prim.Hot, prim.Quick, prim.Try = of.Name+"_"+suffix, slices.Concat(of.Args, more), false, false, false
	return &prim
}

// quick returns a variant that is only an attempt, after which the original does the work.
func quick(of *ir.Prim, suffix string, more ...ir.Type) *ir.Prim {
	prim := withoutAttempt(of, suffix)
	prim.Args, prim.Quick = slices.Concat(of.Args, more), true
	return prim
}

func withoutAttempt(of *ir.Prim, suffix string) *ir.Prim {
	prim := variant(of, suffix)
	prim.Base, prim.Try = of, of.Try
	return prim
}
