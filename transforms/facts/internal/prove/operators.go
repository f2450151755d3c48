package prove

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/interval"
)

// The functions here return what is proved of a result, should there be one,
// and whether the operation is safe: it has no effect and cannot raise.

// maxScale bounds an exponent, a shift or a repetition that is taken to be safe.
const maxScale = 1 << 12

func binary(op dom.Kind, a, b *fact) (*fact, bool) {
	switch {
	case a.types == 0 || b.types == 0:
		return nothing, false
	case a.is(integral) && b.is(integral):
		return integerOperation(op, a, b)
	case a.is(number) && b.is(number):
		return mixedOperation(op, a, b)
	case op == python.Add && a.types == b.types && isOneSequence(a.types):
		length := interval.OfInts(interval.Add, a.length, b.length).Clip(anyLength)
		if a.element == nil {
			return text(a.types, length), true
		}
		return container(a.types, length, join(a.element, b.element)), true
	case op == python.Mult && a.is(integral) && isOneSequence(b.types):
		return binary(op, b, a)
	case op == python.Mult && b.is(integral) && isOneSequence(a.types):
		length := interval.OfInts(interval.Mul, a.length, b.value.Max(interval.Exactly(0))).Clip(anyLength)
		return container(a.types, length, a.element), b.value.Within(interval.Of(-maxScale, maxScale))
	}
	return anything, false
}

func isOneSequence(t types) bool { return t == str || t == bytes || t == tuple || t == list }

var intervalOperators = map[dom.Kind]interval.Operator{
	python.Add: interval.Add, python.Sub: interval.Sub, python.Mult: interval.Mul, python.FloorDiv: interval.FloorDiv, python.Mod: interval.Mod,
	python.LShift: interval.LShift, python.RShift: interval.RShift, python.BitAnd: interval.And, python.BitOr: interval.Or, python.BitXor: interval.Xor,
}

func integerOperation(op dom.Kind, a, b *fact) (*fact, bool) {
	x, y, safe := a.value, b.value, true
	result := interval.OfInts(intervalOperators[op], x, y)
	switch op {
	case python.MatMult:
		return nothing, false
	case python.Div:
		return anyFloat, finite(x) && !y.Has(0)
	case python.FloorDiv, python.Mod:
		safe = !y.Has(0)
	case python.Pow:
		if y.Low < 0 {
			return numeric(integer|float, interval.Any), false
		}
		if safe = y.High <= maxScale; x.Low >= 0 {
			result = interval.NotNegative
		}
	case python.LShift:
		safe = y.Within(interval.Of(0, maxScale))
	case python.RShift:
		safe = y.Low >= 0
	case python.BitAnd, python.BitOr, python.BitXor:
		if a.is(boolean) && b.is(boolean) {
			return anyBool, true
		}
		return numeric(integer|a.types&b.types, result), true
	}
	return numeric(integer, result), safe
}

func subtract(from int64, a interval.Interval) interval.Interval {
	return interval.OfInts(interval.Sub, interval.Exactly(from), a)
}

// converts reports whether a number surely fits in a float.
func converts(f *fact) bool { return !f.may(integer) || finite(f.value) }

// mixedOperation is one on numbers of which at least one may be a float.
func mixedOperation(op dom.Kind, a, b *fact) (*fact, bool) {
	result, safe := anyFloat, converts(a) && converts(b)
	if a.may(integral) && b.may(integral) {
		result = numeric(integer|float, interval.Any)
	}
	switch op {
	case python.Add, python.Sub, python.Mult:
		return result, safe
	case python.Div, python.FloorDiv, python.Mod:
		return result, safe && !b.value.Has(0)
	}
	return anything, false
}

func unary(op dom.Kind, a *fact) (*fact, bool) {
	switch {
	case a.types == 0:
		return nothing, false
	case op == python.Not:
		if mayHold, mayFail := a.truth(); mayHold != mayFail {
			return truthValue(mayFail), a.testable()
		}
		return anyBool, a.testable()
	case !a.is(number):
		return anything, false
	case op == python.Invert:
		// Inverting a bool warns.
		return numeric(integer, subtract(-1, a.value)), a.is(integer)
	case op == python.USub:
		return numeric(promote(a.types), subtract(0, a.value)), true
	}
	return numeric(promote(a.types), a.value), true
}

// promote returns the types that arithmetic makes of some numbers.
func promote(t types) types {
	if t&boolean != 0 {
		return t&^boolean | integer
	}
	return t
}

func comparison(op dom.Kind, a, b *fact) (*fact, bool) {
	if a.types == 0 || b.types == 0 {
		return nothing, false
	}
	switch op {
	case python.Is, python.IsNot:
		if a.is(none) && b.is(none) || a.types&b.types == 0 && !a.may(other|external) && !b.may(other|external) {
			return truthValue((op == python.Is) == a.may(b.types)), true
		}
		return anyBool, true
	case python.In, python.NotIn:
		return anyBool, a.is(str) && b.is(str) || a.hashable() && b.is(tuple|list|set) && b.element.hashable() || a.is(integral) && b.is(span)
	}
	switch {
	case a.is(integral) && b.is(integral):
		return order(op, a.value, b.value), true
	case a.is(number) && b.is(number), a.is(str) && b.is(str), a.is(bytes) && b.is(bytes):
		return anyBool, true
	case a.hashable() && b.hashable():
		return anyBool, op == python.Eq || op == python.NotEq
	}
	return anything, false
}

func order(op dom.Kind, x, y interval.Interval) *fact {
	mayBeLess, mayBeMore, mayBeEqual := x.Low < y.High, x.High > y.Low, x.Low <= y.High && y.Low <= x.High
	var mayHold, mayFail bool
	switch op {
	case python.Eq, python.NotEq:
		mayHold, mayFail = mayBeEqual, mayBeLess || mayBeMore
	case python.Lt, python.GtE:
		mayHold, mayFail = mayBeLess, mayBeEqual || mayBeMore
	default:
		mayHold, mayFail = mayBeMore, mayBeEqual || mayBeLess
	}
	if mayHold == mayFail {
		return anyBool
	}
	return truthValue(mayHold != (op == python.NotEq || op == python.GtE || op == python.LtE))
}
