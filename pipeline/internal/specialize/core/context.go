package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// These are what a handler may ask, and say, about the place that the builder has reached.

// Walked returns the function whose operation is being worked on, which may be an inlined one.
func (b *Builder) Walked() *Source { return b.frame().source }

// Following returns the next operation of the block, or an empty one at its end and while inlining.
func (b *Builder) Following() *ir.Op {
	if ops := b.here.block.Ops; !b.IsInlining() && b.here.op+1 < len(ops) {
		return &ops[b.here.op+1]
	}
	return &ir.Op{}
}

// InLoop reports whether the operation, or the call that is being inlined, is in a loop.
func (b *Builder) InLoop() bool { return b.top.loops[b.here.block.Index] != nil }

// Saved counts one dispatch that the typed version does without, and gives true.
func (b *Builder) Saved() bool {
	if b.InLoop() {
		b.gain += loopWeight
	} else if b.top.Kind == ir.Function {
		b.gain++
	}
	return true
}

// NameArg returns an argument that is a constant str.
func (b *Builder) NameArg(op *ir.Op, i int) string {
	return b.frame().source.Values[op.Args[i]].Constant.Text
}

// LoopExit returns where the loop goes when the Next being worked on finds no item.
func (b *Builder) LoopExit() *ir.Block { return b.here.block.Next[1] }

// ExitIfAbsent returns where control goes if an operation that ends its block gives null, or nil if it does not end one so.
func (b *Builder) ExitIfAbsent(op *ir.Op) *ir.Block {
	for _, block := range b.Walked().order {
		if last := len(block.Ops) - 1; block.Exit == ir.IfPresent && block.Arg == op.Out[0] && last >= 0 && &block.Ops[last] == op {
			return block.Next[1]
		}
	}
	return nil
}

// IsInTry reports whether the function itself handles an exception from here.
func (b *Builder) IsInTry() bool { return b.handler != nil && !unwindsAtOnce(b.handler) }

// GrowsLocal reports whether an operation is a sum, maybe of strs, that goes straight into the local from which its left operand was read.
func (b *Builder) GrowsLocal(op *ir.Op) (slot int, grows bool) {
	store := b.Following()
	if op.Prim.Operator != ir.Add || store.Prim == nil || !store.Binds() || store.Args[1] != op.Out[0] {
		return 0, false
	}
	slot = int(b.top.slotOf(store.Args[0]))
	loadedFrom, isLoaded := b.top.loadedFrom[op.Args[0]]
	mayBeText := func(v *Value) bool { return v.Likely() == Unknown || IsText(v.Likely()) }
	return slot, isLoaded && int(loadedFrom) == slot && b.frames[0].locals[slot].slot == full && mayBeText(b.Operand(op.Args[0])) && mayBeText(b.Operand(op.Args[1]))
}

// HasGuarded reports whether there has been a guard since the last effect, so that one more adds little code.
func (b *Builder) HasGuarded() bool { return b.checkpoint != nil && b.checkpoint.block != nil }

// CheckpointHere lets guards follow again, on a path where the operation has had no effect yet.
func (b *Builder) CheckpointHere() { b.markCheckpoint(b.here) }

// Wrote is for an effect that leaves true all that is known of the heap.
func (b *Builder) Wrote() { b.checkpoint = nil }

// ForgetHeapAfterEffect is ForgetHeap, if the operation has had an effect.
func (b *Builder) ForgetHeapAfterEffect() {
	if b.checkpoint == nil {
		b.ForgetHeap()
	}
}

// MarkCold says that the present path is seldom taken.
func (b *Builder) MarkCold() { b.block.Hot = false }

// IsTryingToInline reports whether the operation can still be started again without inlining.
func (b *Builder) IsTryingToInline() bool { return b.mayInline }

// StopInlining says that it cannot, since it is about to make a real call.
func (b *Builder) StopInlining() { b.mayInline = false }

// ForeignFunction returns the function being inlined if it is of another module, and otherwise NoValue.
func (b *Builder) ForeignFunction() ir.Value { return b.frame().function }

// RequireBuiltin guards that a value is the original builtin of a name.
func (b *Builder) RequireBuiltin(v *Value, name string) {
	if original := b.Body.Builtin(name); b.Object(v) != original {
		b.Emit(Require, b.Emit(ir.Is, b.Object(v), original))
	}
	b.OutlivesUse(v)
}

// ConstantGlobal returns the int that the module of the function being walked gives a global, if it gives it nothing else.
func (b *Builder) ConstantGlobal(name string) *ir.Constant {
	return b.constants[b.Walked().Module][name]
}

// IsUsedAgain reports whether an operand of an operation may be read by a later one.
func (b *Builder) IsUsedAgain(op *ir.Op, operand ir.Value) bool {
	isDeath := func(death flow.Death) bool { return death.Value == operand && &b.here.block.Ops[death.Op] == op }
	return !slices.ContainsFunc(b.top.deaths[b.here.block.Index], isDeath)
}
