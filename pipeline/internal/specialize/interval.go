package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

func boundsOfKind(k kind) interval.Interval {
	switch k {
	case boolean:
		return interval.Bools
	case char:
		return interval.CodePoints
	case integer:
		return interval.Any
	}
	return interval.Interval{}
}

var intervalOperators = map[ir.Operator]interval.Operator{
	ir.Add: interval.Add, ir.Sub: interval.Sub, ir.Mul: interval.Mul, ir.FloorDiv: interval.FloorDiv, ir.Mod: interval.Mod,
	ir.LShift: interval.LShift, ir.RShift: interval.RShift, ir.And: interval.And, ir.Or: interval.Or, ir.Xor: interval.Xor,
}

// resultBounds returns the range of an operator on ints, and whether it needs no guard.
func resultBounds(operator ir.Operator, a, b interval.Interval) (result interval.Interval, safe bool) {
	return interval.OfWords(intervalOperators[operator], a, b)
}

func isComparison(operator ir.Operator) bool { return operator >= ir.Lt && operator <= ir.Ge }
