package specialize

import (
	"math"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

var (
	textSlice    = ir.Allocation("text_slice", ir.Pure, ir.Object, ir.Int, ir.Int)
	listSlice    = ir.Allocation("list_slice", ir.Allocates, ir.Object, ir.Int, ir.Int)
	steppedSlice = ir.Allocation("stepped_slice", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int)
	setListSlice = &ir.Prim{Name: "list_set_slice", Args: ir.Takes(ir.Object, ir.Int, ir.Int, ir.Object), Fails: ir.IfNegative, Steals: 8, Direct: true}
)

// sliceBounds unboxes the bounds of a slice of a builtin sequence, if its step is a constant.
func (b *builder) sliceBounds(op *ir.Op) (lower, upper ir.Value, step int64, ok bool) {
	const longestStep = 1 << 20
	args := b.operands(op.Args)
	isBound := func(v *value) bool { return v.kind == none || v.likelyAsIs() == integer }
	if step = 1; args[3].kind != none {
		step = args[3].bounds.Low
		if args[3].kind != integer || args[3].unsure || !args[3].bounds.IsExact() || step == 0 || step > longestStep || step < -longestStep {
			return 0, 0, 0, false
		}
	}
	if !isBound(args[1]) || !isBound(args[2]) {
		return 0, 0, 0, false
	}
	b.expect(args[0], args[0].likely())
	bound := func(v *value, forwards, backwards int64) ir.Value {
		switch {
		case v.kind != none:
			return b.number(v).raw
		case step > 0:
			return b.f.Int64(forwards)
		}
		return b.f.Int64(backwards)
	}
	return bound(args[1], 0, math.MaxInt64), bound(args[2], math.MaxInt64, math.MinInt64), step, true
}

func (b *builder) getSlice(op *ir.Op) bool {
	sequence := b.operand(op.Args[0])
	k := sequence.likely()
	// A tuple that has not been checked may be a named one.
	if k != str && k != list && k != bytes && sequence.kind != tuple {
		return false
	}
	lower, upper, step, ok := b.sliceBounds(op)
	if !ok {
		return false
	}
	if k == str && step == 1 {
		return b.answer(op, b.owned(k, b.emit(textSlice, b.object(sequence), lower, upper)))
	}
	b.forgetHeap()
	if k == list && step == 1 {
		return b.answer(op, b.owned(k, b.emit(listSlice, b.object(sequence), lower, upper)))
	}
	return b.answer(op, b.owned(k, b.emit(steppedSlice, b.object(sequence), lower, upper, b.f.Int64(step))))
}

func (b *builder) setSlice(op *ir.Op) bool {
	sequence := b.operand(op.Args[0])
	if sequence.likely() != list || b.operand(op.Args[3]).kind != none {
		return false
	}
	lower, upper, _, ok := b.sliceBounds(op)
	if !ok {
		return false
	}
	items := b.object(b.operand(op.Args[4]))
	if b.runsCode() {
		b.emit(setListSlice, b.object(sequence), lower, upper, items)
	}
	return b.saved()
}
