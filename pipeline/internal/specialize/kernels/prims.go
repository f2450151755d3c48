package kernels

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// byType makes a primitive for each type of number.
func byType(row func(name string, of ir.Type) *ir.Prim) map[ir.Type]*ir.Prim {
	prims := map[ir.Type]*ir.Prim{}
	for _, of := range [...]ir.Type{ir.Int, ir.Float, ir.Bool} {
		prims[of] = row(of.String(), of)
	}
	return prims
}

// The caller's side. The first three take the kernel.
var (
	isReady       = ir.Computation("kernel_is_ready", ir.Bool, ir.Address)
	noteFailure   = ir.Computation("kernel_failed", ir.Void, ir.Address)
	noteSuccess   = ir.Computation("kernel_succeeded", ir.Void, ir.Address)
	hasRequests   = ir.Computation("has_requests", ir.Bool).Needing(ir.Thread)
	mayUnderflow  = ir.Guard("np_ignores_underflow", ir.Void).Needing(ir.Thread)
	receiveOutput = byType(func(name string, of ir.Type) *ir.Prim { return ir.Computation("kernel_"+name, of, ir.Int) })
)

// The kernel's side. Its work is counted in turns of a loop, and a byte of the undo log as byteCost of them.
var (
	giveOutput = byType(func(name string, of ir.Type) *ir.Prim {
		return ir.Computation("kernel_give_"+name, ir.Void, ir.Int, of)
	})
	// expected(value, literal) is that literal in the copy for vector instructions.
	expected = ir.Computation("kernel_expected", ir.Int, ir.Int, ir.Int)

	// goesOn(cost) and allowance(turns, cost of each) are for the outermost loop, and spend(turns, cost of each, fixed cost) for any.
	goesOn    = ir.Computation("kernel_goes_on", ir.Bool, ir.Int)
	allowance = ir.Computation("kernel_allowance", ir.Int, ir.Int, ir.Int)
	spend     = ir.Guard("kernel_spend", ir.Void, ir.Int, ir.Int, ir.Int)
	turnsOf   = ir.Computation("kernel_turns", ir.Int, ir.Int, ir.Int, ir.Int)

	// save(data, offset, tag) and saveRange(data, first offset, last offset, count, tag).
	save      = ir.Computation("kernel_save", ir.Void, ir.Address, ir.Int, ir.Int)
	saveRange = ir.Computation("kernel_save_range", ir.Void, ir.Address, ir.Int, ir.Int, ir.Int, ir.Int)
	undo      = ir.Computation("kernel_undo", ir.Void)

	note            = ir.Computation("kernel_note", ir.Void, ir.Bool)
	requireUnspoilt = ir.Guard("kernel_is_unspoilt", ir.Void)
	requireInside   = ir.Guard("is_inside", ir.Void, ir.Int, ir.Int)
	requireExact    = ir.Guard("np_is_exact", ir.Void, ir.Float, ir.Int)
	requireSingle   = ir.Guard("is_single", ir.Void, ir.Float)
)

const (
	byteCost = 16
	// The costs of saving one element, each of a range, and the rest of a range.
	elementCost, inRangeCost, rangeCost = 16 * byteCost, 8 * byteCost, 40 * byteCost
)

// Plain arithmetic on words.
var (
	add        = ir.Computation("safe_add", ir.Int, ir.Int, ir.Int)
	subtract   = ir.Computation("safe_sub", ir.Int, ir.Int, ir.Int)
	multiply   = ir.Computation("safe_mul", ir.Int, ir.Int, ir.Int)
	checkedAdd = ir.Guard("checked_add", ir.Int, ir.Int, ir.Int)
	nearMod    = ir.Guard("near_mod", ir.Int, ir.Int, ir.Int)
	isLess     = ir.Computation("is_lt", ir.Bool, ir.Scalar, ir.Scalar)
	isEqual    = ir.Computation("is_eq", ir.Bool, ir.Scalar, ir.Scalar)
	both       = ir.Computation("bool_and", ir.Bool, ir.Bool, ir.Bool)
)

// writer appends operations to a block. Its temporaries are those of the typed version.
type writer struct {
	f      *ir.Func
	block  *ir.Block
	onFail *ir.Block
}

func (w writer) emit(prim *ir.Prim, args ...ir.Value) ir.Value {
	op, result := ir.Op{Prim: prim, Args: args}, ir.NoValue
	if prim.Result != ir.Void {
		result = w.f.NewTemp(prim.Result, nil)
		op.Out = []ir.Value{result}
	}
	w.append(op)
	return result
}

func (w writer) append(op ir.Op) {
	if op.Pos, op.OnFail = ir.NoPosition, nil; op.Prim.IsGuard() {
		op.OnFail = w.onFail
	}
	w.block.Ops = append(w.block.Ops, op)
}

func (w writer) move(target, source ir.Value) {
	if target != source {
		w.append(ir.Op{Prim: ir.Move, Out: []ir.Value{target}, Args: []ir.Value{source}})
	}
}

// twin returns a new temporary like another.
func twin(f *ir.Func, v ir.Value) ir.Value {
	made := f.NewTemp(f.Values[v].Type, nil)
	f.Values[made].Nullable, f.Values[made].Inert = f.Values[v].Nullable, f.Values[v].Inert
	return made
}
