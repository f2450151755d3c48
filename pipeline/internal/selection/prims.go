package selection

import (
	"fmt"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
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

	builtinCalls = map[signature]*ir.Prim{
		{"len", 1}:    call("call_len", 1),
		{"type", 1}:   call("call_type", 1),
		{"int", 1}:    call("call_int", 1),
		{"str", 1}:    call("call_str", 1),
		{"abs", 1}:    call("call_abs", 1),
		{"ord", 1}:    call("call_ord", 1),
		{"id", 1}:     call("call_id", 1),
		{"min", 2}:    call("call_min", 2),
		{"max", 2}:    call("call_max", 2),
		{"divmod", 2}: call("call_divmod", 2),
	}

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

var builtinMethods = map[signature]builtinMethod{
	{"append", 1}:     {loadUnless("List"), call("call_append", 2)},
	{"pop", 0}:        {loadUnless("List"), call("call_pop", 1)},
	{"get", 1}:        {loadUnless("Dict"), call("call_get1", 2)},
	{"get", 2}:        {loadUnless("Dict"), call("call_get2", 3)},
	{"startswith", 1}: {loadUnless("Unicode"), call("call_startswith1", 2)},
	{"startswith", 2}: {loadUnless("Unicode"), call("call_startswith2", 3)},
}

func loadUnless(cType string) *ir.Prim {
	prim := *ir.LoadMethod
	prim.Name = "load_method_unless_" + strings.ToLower(cType)
	prim.C = "pl_load_method_unless(&Py" + cType + "_Type, $0, $1, $@Method1, $out)"
	prim.Hot = prim.C
	return &prim
}

// These take a constant as their second operand, and a short one's value as their third.
var (
	getItemAt = variant(ir.GetItem, "at", "pl_get_item_at($0, $1, $2)")

	steps = map[*ir.Prim]*ir.Prim{
		ir.Binary[ir.Add]:  variant(ir.Binary[ir.Add], "short", "pl_step($0, $1, $2, pl_add)"),
		ir.InPlace[ir.Add]: variant(ir.InPlace[ir.Add], "short", "pl_step($0, $1, $2, pl_inplace_add)"),
		ir.Binary[ir.Sub]:  variant(ir.Binary[ir.Sub], "short", "pl_step($0, $1, -($2), pl_sub)"),
		ir.InPlace[ir.Sub]: variant(ir.InPlace[ir.Sub], "short", "pl_step($0, $1, -($2), pl_inplace_sub)"),
	}

	shortTests = variants(ir.Test[ir.Lt:ir.Ge+1], "short", "($0, $1, $2)")
	textTests  = variants(ir.Test[ir.Eq:ir.Ne+1], "ascii", "($0, $1)")
)

// addToLocal(a, b, local, general addition) is for a result that the local is about to get.
// A function that owns its frame has a copy of each slot, which addToCopiedLocal keeps true.
var (
	addToLocal       = &ir.Prim{Name: "add_to_local", C: "pl_add_to_local(fr, $s2, $0, $1, $3)", Result: ir.Object, Fails: ir.IfNull, Steals: 1}
	addToCopiedLocal = variant(addToLocal, "copied", "pl_add_to_copied_local(fr, $s2, &$2, $0, $1, $3)")
)

func variant(of *ir.Prim, suffix, c string) *ir.Prim {
	prim := *of
	prim.Name, prim.C, prim.Hot = of.Name+"_"+suffix, c, ""
	return &prim
}

func variants(of []*ir.Prim, suffix, operands string) map[*ir.Prim]*ir.Prim {
	byOriginal := map[*ir.Prim]*ir.Prim{}
	for _, prim := range of {
		byOriginal[prim] = variant(prim, suffix, "pl_"+prim.Name+"_"+suffix+operands)
	}
	return byOriginal
}
