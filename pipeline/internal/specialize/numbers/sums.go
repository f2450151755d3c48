package numbers

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

var (
	// addError(correction, total, item, sum, Bool that the total is an int) corrects nothing at the first float.
	addError  = ir.Computation("add_rounding_error", ir.Float, ir.Float, ir.Float, ir.Float, ir.Float, ir.Bool)
	corrected = ir.Computation("corrected", ir.Float, ir.Float, ir.Float)
)

// isUnboxedSum reports a total and a correction that only ints and floats have gone into.
func isUnboxedSum(total, correction *core.Value) bool {
	return total.IsSureScalar() && total.Kind.IsNumber() && correction.IsSureScalar() && correction.Kind == core.Float
}

func sumStep(b *core.Builder, op *ir.Op) bool {
	total, correction, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	switch k := item.Likely(); {
	case !isUnboxedSum(total, correction):
		return false
	case total.Kind == core.Integer && core.IsWholeKind(k):
		total = arithmetic(b, ir.Add, total, b.Number(item))
	case k == core.Float:
		before := b.AsMixed(total)
		total = arithmetic(b, ir.Add, total, b.Number(item))
		correction = b.NewScalar(core.Float, b.Emit(addError, correction.Raw, before[0], item.Raw, total.Raw, before[1]))
	default:
		return false
	}
	return b.Define(op.Out[1], correction) && b.Answer(op, total)
}

func sumEnd(b *core.Builder, op *ir.Op) bool {
	total, correction := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	switch {
	case !isUnboxedSum(total, correction):
		return false
	case total.Kind == core.Mixed:
		total = b.NewMixed(b.Emit(corrected, total.Raw, correction.Raw), total.Whole)
	case total.Kind == core.Float:
		total = b.NewScalar(core.Float, b.Emit(corrected, total.Raw, correction.Raw))
	}
	return b.Answer(op, total)
}
