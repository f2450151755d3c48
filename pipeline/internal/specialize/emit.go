package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// emit appends an operation, and returns its result if it has one. A guard
// fails to the checkpoint, and anything else to the handler.
func (b *builder) emit(prim *ir.Prim, args ...ir.Value) ir.Value {
	var out []ir.Value
	if prim.Result != ir.Void {
		out = []ir.Value{b.f.NewTemp(prim.Result, nil)}
	}
	b.emitInto(out, prim, args)
	if out == nil {
		return ir.NoValue
	}
	return out[0]
}

func (b *builder) emitInto(out []ir.Value, prim *ir.Prim, args []ir.Value) {
	op := ir.Op{Prim: prim, Out: out, Args: args, Pos: b.pos}
	for _, v := range out {
		b.f.Values[v].Nullable = b.f.Values[v].Nullable || prim.Nullable
	}
	for i, v := range args {
		if prim.Effect == ir.RunsCode || prim.StealsArg(i) {
			b.spent = append(b.spent, v)
		}
	}
	if prim.IsGuard() {
		op.OnFail = b.deoptimisation()
	} else if prim.Fails != ir.Never {
		op.OnFail = b.failureEdge()
	}
	b.block.Ops = append(b.block.Ops, op)
}

// inert marks a temporary as one whose release is no effect.
func (b *builder) inert(temp ir.Value) ir.Value {
	b.f.Values[temp].Inert = true
	return temp
}

// borrowed is the value of an object that something else keeps alive.
func (b *builder) borrowed(temp ir.Value) *value { return b.newValue(value{object: temp}) }

// owned is the value of a new reference.
func (b *builder) owned(k kind, temp ir.Value) *value {
	b.f.Values[temp].Inert = k.isInert()
	return b.hold(b.newValue(value{kind: k, object: temp, isNew: true, mayLack: b.f.Values[temp].Nullable}))
}

// failureEdge returns where the operation being worked on goes with an exception.
func (b *builder) failureEdge() *ir.Block {
	switch {
	case b.handler != nil && unwindsAtOnce(b.handler):
		return b.unwinder()
	case b.handler == nil || b.isInlining() || b.mayInline:
		// What fails here is the boxing of a number, for want of memory.
		if b.abandoned == nil {
			b.abandoned = b.f.NewBlock()
			b.abandoned.Exit, b.abandoned.State = ir.Transfer, &ir.FrameState{Unwinds: true}
		}
		return b.abandoned
	}
	failed := b.clone()
	failed.block, failed.checkpoint = b.f.NewBlock(), nil
	failed.dropDeadTemps(b.handler)
	b.failures[b.handler] = append(b.failures[b.handler], failed)
	return failed.block
}

func (b *builder) unwinder() *ir.Block {
	if b.unwinding == nil {
		b.unwinding = b.f.NewBlock()
		b.unwinding.Ops, b.unwinding.Exit = []ir.Op{{Prim: ir.Traceback, Pos: ir.NoPosition}}, ir.Unwind
	}
	return b.unwinding
}

// runsCode prepares for an operation that may run any code. Inlined code has
// no frame for that to see, so it gives false there.
func (b *builder) runsCode() bool {
	if b.isInlining() {
		b.gaveUp = true
		return false
	}
	b.mayInline, b.runsUnknown = false, b.runsUnknown || b.block.Hot
	b.publish()
	b.expose(exposure{certainly: true})
	b.effect()
	return true
}

var kindsOfResults = map[*ir.Prim]kind{
	ir.BuildList: list, ir.BuildDict: dict, ir.BuildSet: set, ir.ListToTuple: tuple, ir.DictOfPairs: dict,
}

// generic writes an operation as the general version has it.
func (b *builder) generic(op *ir.Op) {
	prim, from := op.Prim, b.frame().source
	needsFrame := prim.Effect < ir.Allocates || prim.Effect == ir.Pure && prim.Fails != ir.Never || prim.NeedsFrame()
	if b.gaveUp = b.gaveUp || b.isInlining() && needsFrame; b.gaveUp {
		return
	}
	b.mayInline = b.isInlining()
	args, large := make([]ir.Value, len(op.Args)), false
	for i, arg := range op.Args {
		v := b.operand(arg)
		if large = large || v.large; from.Values[arg].Type == ir.Object {
			args[i] = b.object(v)
		} else {
			args[i] = v.raw
		}
	}
	switch {
	case isCall(prim) && b.operand(op.Args[0]).hint.Sole().Kind != hints.Builtin:
		b.beforeCall()
	case prim.Effect == ir.RunsCode:
		b.runsCode()
	case prim.Effect == ir.Writes:
		b.effect()
	case prim.Effect == ir.Allocates:
		b.forgetHeap()
	}
	out := make([]ir.Value, len(op.Out))
	for i, temp := range op.Out {
		out[i] = b.f.NewTemp(from.Values[temp].Type, from.Values[temp].Hint)
	}
	b.emitInto(out, prim, args)
	for i, temp := range op.Out {
		switch from.Values[temp].Type {
		case ir.Object:
			result := b.owned(kindsOfResults[prim], out[i])
			result.large = large && b.keepsLarge(op)
			b.define(temp, result)
		case ir.Bool:
			b.define(temp, b.newScalar(boolean, out[i]))
		default:
			b.define(temp, b.newValue(value{kind: word, raw: out[i]}))
		}
	}
}

func isCall(prim *ir.Prim) bool {
	return prim == ir.Call || prim == ir.CallMethod || prim == ir.CallStar || prim == ir.CallForward
}

// keepsLarge reports whether an operation on a large int is likely to give another.
func (b *builder) keepsLarge(op *ir.Op) bool {
	operator := op.Prim.Operator
	if operator == ir.Mod || operator == ir.And {
		return b.operand(op.Args[1]).likely() != integer
	}
	return operator != 0 && operator != ir.TrueDiv && !isComparison(operator)
}
