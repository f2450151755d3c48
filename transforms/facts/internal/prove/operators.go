package prove

import (
	"math"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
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
		length := interval{a.length.low + b.length.low, min(a.length.high+b.length.high, anyLength.high)}
		if a.element == nil {
			return text(a.types, length), true
		}
		return container(a.types, length, join(a.element, b.element)), true
	case op == python.Mult && a.is(integral) && isOneSequence(b.types):
		return binary(op, b, a)
	case op == python.Mult && b.is(integral) && isOneSequence(a.types):
		length := anyLength
		if b.value.within(-maxScale, maxScale) {
			length = interval{min(a.length.low*max(b.value.low, 0), anyLength.high), min(a.length.high*max(b.value.high, 0), anyLength.high)}
		}
		return container(a.types, length, a.element), b.value.within(-maxScale, maxScale)
	}
	return anything, false
}

func isOneSequence(t types) bool { return t == str || t == bytes || t == tuple || t == list }

func integerOperation(op dom.Kind, a, b *fact) (*fact, bool) {
	x, y, result, safe := a.value, b.value, anyNumber, true
	switch op {
	case python.Add:
		result = hull(x.low+y.low, x.high+y.high)
	case python.Sub:
		result = hull(x.low-y.high, x.high-y.low)
	case python.Mult:
		result = hull(x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high)
	case python.Div:
		return anyFloat, x.finite() && y.nonZero()
	case python.FloorDiv:
		if safe = y.nonZero(); safe && x.finite() && y.finite() {
			result = hull(floorDivide(x.low, y.low), floorDivide(x.low, y.high), floorDivide(x.high, y.low), floorDivide(x.high, y.high))
		} else if x.low >= 0 && y.low >= 0 {
			result = interval{0, x.high}
		}
	case python.Mod:
		safe, result = y.nonZero(), hull(min(y.low+1, 0), max(y.high-1, 0))
		if x.low >= 0 && x.high < y.low {
			result = x
		}
	case python.Pow:
		if y.low < 0 {
			return numeric(integer|float, anyNumber), false
		}
		safe = y.high <= maxScale
		if x.low >= 0 {
			result.low = 0
		}
	case python.LShift:
		if safe = y.within(0, maxScale); y.within(0, 53) {
			least, most := math.Exp2(y.low), math.Exp2(y.high)
			result = hull(x.low*least, x.low*most, x.high*least, x.high*most)
		}
	case python.RShift:
		safe, result = y.low >= 0, hull(x.low, x.high, 0)
	case python.BitAnd, python.BitOr, python.BitXor:
		return bitwise(op, a, b), true
	default:
		return nothing, false
	}
	return numeric(integer, result), safe
}

func floorDivide(x, y float64) float64 {
	quotient := int64(x) / int64(y)
	if int64(x)%int64(y) != 0 && (x < 0) != (y < 0) {
		quotient--
	}
	return float64(quotient)
}

func bitwise(op dom.Kind, a, b *fact) *fact {
	x, y, result := a.value, b.value, anyNumber
	switch {
	case a.is(boolean) && b.is(boolean):
		return anyBool
	case op == python.BitAnd && x.low >= 0 && y.low >= 0:
		result = interval{0, min(x.high, y.high)}
	case op == python.BitAnd && x.low >= 0:
		result = interval{0, x.high}
	case op == python.BitAnd && y.low >= 0:
		result = interval{0, y.high}
	case x.low >= 0 && y.low >= 0:
		result = hull(0, x.high+y.high)
	}
	return numeric(integer|a.types&b.types, result)
}

// converts reports whether a number surely fits in a float.
func converts(f *fact) bool { return !f.may(integer) || f.value.finite() }

// mixedOperation is one on numbers of which at least one may be a float.
func mixedOperation(op dom.Kind, a, b *fact) (*fact, bool) {
	result, safe := anyFloat, converts(a) && converts(b)
	if a.may(integral) && b.may(integral) {
		result = numeric(integer|float, anyNumber)
	}
	switch op {
	case python.Add, python.Sub, python.Mult:
		return result, safe
	case python.Div, python.FloorDiv, python.Mod:
		return result, safe && b.value.nonZero()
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
		return numeric(integer, hull(-a.value.high-1, -a.value.low-1)), a.is(integer)
	case op == python.USub:
		return numeric(promote(a.types), interval{-a.value.high, -a.value.low}), true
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

func order(op dom.Kind, x, y interval) *fact {
	mayBeLess, mayBeMore, mayBeEqual := x.low < y.high, x.high > y.low, x.low <= y.high && y.low <= x.high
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
