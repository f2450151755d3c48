package interval

import (
	"math"
	"math/big"
	"math/bits"
)

// Operator is a binary operator with Python's meaning on ints.
type Operator uint8

// The operators. The zero Operator stands for any other, of whose result nothing is known.
const (
	Add Operator = iota + 1
	Sub
	Mul
	FloorDiv
	Mod
	LShift
	RShift
	And
	Or
	Xor
)

// OfInts returns the range of an operator's result, where it gives one, on ints of
// any size. An end at a limit of int64 is open, in the operands and in the result.
func OfInts(op Operator, a, b Interval) Interval {
	result, _ := arithmetic{openEnds: true}.apply(op, a, b)
	return result
}

// OfWords returns the range of those of an operator's results that fit a word. It is
// safe if all fit and C's operator gives them too, so that the code needs no guard.
func OfWords(op Operator, a, b Interval) (result Interval, safe bool) {
	result, fits := arithmetic{}.apply(op, a, b)
	if op == FloorDiv || op == Mod {
		// C rounds a quotient towards zero, and Python downwards.
		return result, a.Low >= 0 && b.Low > 0
	}
	return result, fits
}

// Around returns the tightest interval that holds n, with an open end if n is at a limit or beyond.
func Around(n *big.Int) Interval {
	switch {
	case n.IsInt64() && n.Int64() != math.MinInt64 && n.Int64() != math.MaxInt64:
		return Exactly(n.Int64())
	case n.Sign() < 0:
		return Interval{math.MinInt64, math.MinInt64 + 1}
	}
	return Interval{math.MaxInt64 - 1, math.MaxInt64}
}

// arithmetic computes ranges under one reading of the limits of int64.
type arithmetic struct{ openEnds bool }

// apply also reports whether it has shown that every result fits a word.
func (m arithmetic) apply(op Operator, a, b Interval) (result Interval, fits bool) {
	naturals := a.Low >= 0 && b.Low >= 0
	switch {
	case op == Add:
		return m.corners(a, b, (*big.Int).Add)
	case op == Sub:
		return m.corners(a, b, (*big.Int).Sub)
	case op == Mul:
		return m.corners(a, b, (*big.Int).Mul)
	case op == FloorDiv && !b.Has(0):
		return m.corners(a, b, floorDivide)
	case op == FloorDiv && naturals:
		return Interval{0, a.High}, true
	case op == Mod:
		return m.remainder(a, b), true
	case op == LShift && b.Within(Interval{0, 62}):
		return m.corners(a, b, func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Int64())) })
	case op == RShift && b.Within(Interval{0, 63}):
		return m.corners(a, b, func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Int64())) })
	case op == RShift:
		return a.Union(Exactly(0)), false
	case op == And && naturals:
		return Interval{0, min(a.High, b.High)}, true
	case op == And && a.Low >= 0:
		return Interval{0, a.High}, true
	case op == And && b.Low >= 0:
		return Interval{0, b.High}, true
	case (op == Or || op == Xor) && naturals:
		return Interval{0, 1<<bits.Len64(uint64(a.High|b.High)) - 1}, true
	}
	return Any, op == And || op == Or || op == Xor
}

// remainder has the sign of the divisor, and is nearer to zero.
func (m arithmetic) remainder(a, b Interval) Interval {
	if a.Low >= 0 && a.High < b.Low {
		return a
	}
	result := b.Union(Exactly(0))
	if result.Low < 0 && !(m.openEnds && result.Low == math.MinInt64) {
		result.Low++
	}
	if result.High > 0 && !(m.openEnds && result.High == math.MaxInt64) {
		result.High--
	}
	return result
}

// corners returns the range of an operation that is monotonic in each operand.
func (m arithmetic) corners(a, b Interval, apply func(z, x, y *big.Int) *big.Int) (result Interval, fits bool) {
	result, fits = Empty, true
	var z big.Int
	for _, x := range m.ends(a) {
		for _, y := range m.ends(b) {
			if apply(&z, x, y); z.IsInt64() && !m.openEnds {
				result = result.Union(Exactly(z.Int64()))
			} else {
				result, fits = result.Union(Around(&z)), fits && z.IsInt64()
			}
		}
	}
	return result, fits
}

// An open end counts as a number so large that no word, by division or a shift,
// brings it back into an int64.
var (
	infinity      = new(big.Int).Lsh(big.NewInt(1), 192)
	minusInfinity = new(big.Int).Neg(infinity)
)

func (m arithmetic) ends(a Interval) [2]*big.Int {
	ends := [2]*big.Int{big.NewInt(a.Low), big.NewInt(a.High)}
	if m.openEnds && a.Low == math.MinInt64 {
		ends[0] = minusInfinity
	}
	if m.openEnds && a.High == math.MaxInt64 {
		ends[1] = infinity
	}
	return ends
}

func floorDivide(z, x, y *big.Int) *big.Int {
	if _, rest := z.QuoRem(x, y, new(big.Int)); rest.Sign()*y.Sign() < 0 {
		z.Sub(z, big.NewInt(1))
	}
	return z
}
