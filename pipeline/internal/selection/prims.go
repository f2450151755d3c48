package selection

import (
	"fmt"
	"strings"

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

	testInstance      = &ir.Prim{Name: "test_instance", C: "pl_test_instance(ts, $0, $1, $2)", Result: ir.Bool, Fails: ir.IfNegative, Steals: ir.StealsFrom(0)}
	testInstanceOfAny = &ir.Prim{Name: "test_instance_of_any", C: "pl_test_instance_of_any(ts, $0, $1, $*2, $#2)", Result: ir.Bool, Fails: ir.IfNegative, Steals: ir.StealsFrom(0)}
)

func call(name string, count int) *ir.Prim {
	var operands strings.Builder
	for i := range count + 1 {
		fmt.Fprintf(&operands, ", $%d", i)
	}
	return &ir.Prim{Name: name, C: "pl_" + name + "(ts" + operands.String() + ")", Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(0)}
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
				methods[key] = builtinMethod{loadUnless(cTypes[row.Owner]), call(function, count+1)}
			}
		}
	}
	return calls, methods
}()

// cTypes has the builtin types as CPython's API spells them.
var cTypes = map[string]string{"bytearray": "ByteArray", "bytes": "Bytes", "dict": "Dict", "list": "List", "set": "Set", "str": "Unicode", "tuple": "Tuple"}

func loadUnless(cType string) *ir.Prim {
	return quick(ir.LoadMethod, "unless_"+strings.ToLower(cType), "($R0 = NULL, $R1 = $0, Py"+cType+"_CheckExact($0))")
}

// These take a constant as their second operand, and a short one's value as their third.
var (
	getItemAt = quick(ir.GetItem, "at", "pl_quick_item($0, $2, &$r)")

	steps = map[*ir.Prim]*ir.Prim{
		ir.Binary[ir.Add]:  variant(ir.Binary[ir.Add], "short", "pl_step($0, $1, $2, pl_add)"),
		ir.InPlace[ir.Add]: variant(ir.InPlace[ir.Add], "short", "pl_step($0, $1, $2, pl_inplace_add)"),
		ir.Binary[ir.Sub]:  variant(ir.Binary[ir.Sub], "short", "pl_step($0, $1, -($2), pl_sub)"),
		ir.InPlace[ir.Sub]: variant(ir.InPlace[ir.Sub], "short", "pl_step($0, $1, -($2), pl_inplace_sub)"),
	}

	shortTests = map[*ir.Prim]*ir.Prim{
		ir.Test[ir.Lt]: shortTest(ir.Lt, "<"),
		ir.Test[ir.Le]: shortTest(ir.Le, "<="),
		ir.Test[ir.Eq]: shortTest(ir.Eq, "=="),
		ir.Test[ir.Ne]: shortTest(ir.Ne, "!="),
		ir.Test[ir.Gt]: shortTest(ir.Gt, ">"),
		ir.Test[ir.Ge]: shortTest(ir.Ge, ">="),
	}
	textTests = map[*ir.Prim]*ir.Prim{
		ir.Test[ir.Eq]: quick(ir.Test[ir.Eq], "ascii", "($r = 0, pl_differs_at_start($0, $1))"),
		ir.Test[ir.Ne]: quick(ir.Test[ir.Ne], "ascii", "($r = 1, pl_differs_at_start($0, $1))"),
	}
)

func shortTest(operator ir.Operator, symbol string) *ir.Prim {
	return quick(ir.Test[operator], "short", "(pl_likely(pl_is_short($0)) && ($r = pl_short_value($0) "+symbol+" $2, 1))")
}

// These differ from the originals in where they look first.
var (
	loadBuiltin  = quick(ir.LoadGlobal, "builtin", "pl_quick_builtin(fr, $@Global0, &$r)")
	getSlot      = quick(ir.GetAttr, "slot", "pl_quick_slot($0, $@Attr1, &$r)")
	getOtherAttr = quick(ir.GetAttr, "other", "")
)

// addToLocal(a, b, local, general addition) is for a result that the local is about to get.
var addToLocal = &ir.Prim{Name: "add_to_local", C: "pl_add_to_local(fr, $s2, $0, $1, $3)", Result: ir.Object, Fails: ir.IfNull, Steals: 1}

func variant(of *ir.Prim, suffix, c string) *ir.Prim {
	prim := *of
	prim.Name, prim.C, prim.Hot = of.Name+"_"+suffix, c, ""
	return &prim
}

func quick(of *ir.Prim, suffix, attempt string) *ir.Prim {
	prim := variant(of, suffix, of.C)
	prim.Quick = attempt
	return prim
}
