package core

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// BoundsOfKind returns the interval that every value of a kind is in.
func BoundsOfKind(k Kind) interval.Interval {
	switch k {
	case Boolean:
		return interval.Bools
	case Char:
		return interval.CodePoints
	case Integer, NumPyInt:
		return interval.Any
	}
	return interval.Interval{}
}

var intervalOperators = map[ir.Operator]interval.Operator{
	ir.Add: interval.Add, ir.Sub: interval.Sub, ir.Mul: interval.Mul, ir.FloorDiv: interval.FloorDiv, ir.Mod: interval.Mod,
	ir.LShift: interval.LShift, ir.RShift: interval.RShift, ir.And: interval.And, ir.Or: interval.Or, ir.Xor: interval.Xor,
}

// ResultBounds returns the range of an operator on ints, and whether it needs no guard.
func ResultBounds(operator ir.Operator, a, b interval.Interval) (result interval.Interval, safe bool) {
	return interval.OfWords(intervalOperators[operator], a, b)
}
