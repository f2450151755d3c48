package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

var (
	// addError(correction, total, item, sum, Bool that the total is an int) corrects nothing at the first float.
	addError  = ir.Computation("add_rounding_error", ir.Float, ir.Float, ir.Float, ir.Float, ir.Float, ir.Bool)
	corrected = ir.Computation("corrected", ir.Float, ir.Float, ir.Float)
)

// isUnboxedSum reports a total and a correction that only ints and floats have gone into.
func isUnboxedSum(total, correction *value) bool {
	return total.isSureScalar() && correction.isSureScalar() && correction.kind == float
}

func (b *builder) sumStep(op *ir.Op) bool {
	total, correction, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	switch k := item.likely(); {
	case !isUnboxedSum(total, correction):
		return false
	case total.kind == integer && isWholeKind(k):
		total = b.arithmetic(ir.Add, total, b.number(item))
	case k == float:
		before := b.asMixed(total)
		total = b.arithmetic(ir.Add, total, b.number(item))
		correction = b.newScalar(float, b.emit(addError, correction.raw, before[0], item.raw, total.raw, before[1]))
	default:
		return false
	}
	return b.define(op.Out[1], correction) && b.answer(op, total)
}

func (b *builder) sumEnd(op *ir.Op) bool {
	total, correction := b.operand(op.Args[0]), b.operand(op.Args[1])
	switch {
	case !isUnboxedSum(total, correction):
		return false
	case total.kind == mixed:
		total = b.newMixed(b.emit(corrected, total.raw, correction.raw), total.whole)
	case total.kind == float:
		total = b.newScalar(float, b.emit(corrected, total.raw, correction.raw))
	}
	return b.answer(op, total)
}
