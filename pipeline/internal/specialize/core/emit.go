package core

import (
	"fmt"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Emit appends an operation, and returns its result if it has one. A guard
// fails to the checkpoint, and anything else to the handler. A steady operation
// that has been done since the last effect is not done again.
func (b *Builder) Emit(prim *ir.Prim, args ...ir.Value) ir.Value {
	if !prim.Steady {
		return b.emitAnew(prim, args)
	}
	key := Reading{name: fmt.Sprint("<", prim.Name, args)}
	if b.Read[key] == nil {
		b.Read[key] = b.NewValue(Value{Kind: Word, Raw: b.emitAnew(prim, args)})
	}
	return b.Read[key].Raw
}

func (b *Builder) emitAnew(prim *ir.Prim, args []ir.Value) ir.Value {
	var out []ir.Value
	if prim.Result != ir.Void {
		out = []ir.Value{b.Body.NewTemp(prim.Result, nil)}
	}
	b.emitInto(out, prim, args)
	if out == nil {
		return ir.NoValue
	}
	return out[0]
}

func (b *Builder) emitInto(out []ir.Value, prim *ir.Prim, args []ir.Value) {
	op := ir.Op{Prim: prim, Out: out, Args: args, Pos: b.pos}
	for _, v := range out {
		b.Body.Values[v].Nullable = b.Body.Values[v].Nullable || prim.Nullable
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

// Inert marks a temporary as one whose release is no effect.
func (b *Builder) Inert(temp ir.Value) ir.Value {
	b.Body.Values[temp].Inert = true
	return temp
}

// Borrowed is the value of an object that something else keeps alive.
func (b *Builder) Borrowed(temp ir.Value) *Value { return b.NewValue(Value{Object: temp}) }

// Owned is the value of a new reference.
func (b *Builder) Owned(k Kind, temp ir.Value) *Value {
	b.Body.Values[temp].Inert = k.isInert()
	return b.hold(b.NewValue(Value{Kind: k, Object: temp, isNew: true, MayLack: b.Body.Values[temp].Nullable}))
}

// failureEdge returns where the operation being worked on goes with an exception.
func (b *Builder) failureEdge() *ir.Block {
	switch {
	case b.handler != nil && unwindsAtOnce(b.handler):
		return b.unwinder()
	case b.handler == nil || b.IsInlining() || b.mayInline:
		// What fails here is the boxing of a number, for want of memory.
		if b.abandoned == nil {
			b.abandoned = b.Body.NewBlock()
			b.abandoned.Exit, b.abandoned.State = ir.Transfer, &ir.FrameState{Unwinds: true}
		}
		return b.abandoned
	}
	failed := b.clone()
	failed.block, failed.checkpoint = b.Body.NewBlock(), nil
	failed.dropDeadTemps(b.handler)
	b.failures[b.handler] = append(b.failures[b.handler], failed)
	return failed.block
}

func (b *Builder) unwinder() *ir.Block {
	if b.unwinding == nil {
		b.unwinding = b.Body.NewBlock()
		b.unwinding.Ops, b.unwinding.Exit = []ir.Op{{Prim: ir.Traceback, Pos: ir.NoPosition}}, ir.Unwind
	}
	return b.unwinding
}

// RunsCode prepares for an operation that may run any code. Inlined code has
// no frame for that to see, so it gives false there.
func (b *Builder) RunsCode() bool {
	if b.IsInlining() {
		b.GaveUp = true
		return false
	}
	b.mayInline, b.runsUnknown = false, b.runsUnknown || b.block.Hot
	b.isMostlyGeneric = b.isMostlyGeneric || b.block.Hot && (b.InLoop() || !b.top.hasLoops)
	b.prepareFrame()
	b.expose(exposure{certainly: true})
	b.Effect()
	return true
}

// SeldomRunsCode is RunsCode for a primitive that is not expected to.
func (b *Builder) SeldomRunsCode() bool {
	if b.IsInlining() {
		b.GaveUp = true
		return false
	}
	b.mayInline = false
	b.expose(exposure{rarely: true})
	b.Effect()
	return true
}

var kindsOfResults = map[*ir.Prim]Kind{
	ir.BuildList: List, ir.BuildDict: Dict, ir.BuildSet: Set, ir.ListToTuple: Tuple, ir.DictOfPairs: Dict,
}

// Generic writes an operation as the general version has it.
func (b *Builder) Generic(op *ir.Op) {
	prim, from := op.Prim, b.frame().source
	needsFrame := prim.Effect < ir.Allocates || prim.Effect == ir.Pure && prim.Fails != ir.Never || prim.NeedsFrame()
	if b.GaveUp = b.GaveUp || b.IsInlining() && needsFrame; b.GaveUp {
		return
	}
	b.mayInline = b.IsInlining()
	args, large := make([]ir.Value, len(op.Args)), false
	for i, arg := range op.Args {
		v := b.Operand(arg)
		if large = large || v.Large; from.Values[arg].Type == ir.Object {
			args[i] = b.Object(v)
		} else {
			args[i] = v.Raw
		}
	}
	switch {
	case prim == ir.Yield:
		b.beforeYield()
	case prim.Effect == ir.RunsCode:
		b.RunsCode()
	case prim.Effect == ir.Writes:
		b.Effect()
	case prim.Effect == ir.Allocates:
		b.ForgetHeap()
	}
	out := make([]ir.Value, len(op.Out))
	for i, temp := range op.Out {
		out[i] = b.Body.NewTemp(from.Values[temp].Type, from.Values[temp].Hint)
	}
	if slot, grows := b.GrowsLocal(op); grows {
		general := b.Body.Symbol(ir.Address, ir.Symbol{Kind: ir.PrimSymbol, Name: prim.Name})
		prim, args = ir.AddToLocal, []ir.Value{b.Body.Int(slot), args[0], args[1], general}
	}
	b.emitInto(out, prim, args)
	for i, temp := range op.Out {
		switch from.Values[temp].Type {
		case ir.Object:
			result := b.Owned(kindsOfResults[prim], out[i])
			result.Large = large && b.keepsLarge(op)
			b.Define(temp, result)
		case ir.Bool:
			b.Define(temp, b.NewScalar(Boolean, out[i]))
		default:
			b.Define(temp, b.NewValue(Value{Kind: Word, Raw: out[i]}))
		}
	}
}

// keepsLarge reports whether an operation on a large int is likely to give another.
func (b *Builder) keepsLarge(op *ir.Op) bool {
	operator := op.Prim.Operator
	if operator == ir.Mod || operator == ir.And {
		return b.Operand(op.Args[1]).Likely() != Integer
	}
	return operator != 0 && operator != ir.TrueDiv && !IsComparison(operator)
}
