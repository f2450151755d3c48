package specialize

import (
	"math"
	"math/big"
	"math/bits"
	"unicode"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// interval holds every value that an int may have, both ends included.
type interval struct{ low, high int64 }

var (
	anyInt      = interval{math.MinInt64, math.MaxInt64}
	notNegative = interval{0, math.MaxInt64}
	// exactInts are those that a double holds exactly.
	exactInts = interval{1 - 1<<53, 1<<53 - 1}
	// rangeInts leave room for a range's step beyond its stop.
	rangeInts = interval{1 - 1<<62, 1<<62 - 1}
	// sizes are those of sequences, which no address space lets grow further.
	sizes = interval{0, 1<<53 - 1}
)

func boundsOfKind(k kind) interval {
	switch k {
	case boolean:
		return interval{0, 1}
	case char:
		return interval{0, unicode.MaxRune}
	case integer:
		return anyInt
	}
	return interval{}
}

func (a interval) within(b interval) bool { return a.low >= b.low && a.high <= b.high }
func (a interval) has(n int64) bool       { return a.low <= n && n <= a.high }
func (a interval) isExact() bool          { return a.low == a.high }

func (a interval) union(b interval) interval { return interval{min(a.low, b.low), max(a.high, b.high)} }

// clip narrows an interval. One that a guard can never pass stays valid.
func (a interval) clip(b interval) interval {
	if a.low > b.high || a.high < b.low {
		return b
	}
	return interval{max(a.low, b.low), min(a.high, b.high)}
}

// widen rounds outwards to one of a few intervals, so that a loop settles soon.
func (a interval) widen() interval {
	wide := anyInt
	for _, low := range []int64{rangeInts.low, -1, 0} {
		if low <= a.low {
			wide.low = low
		}
	}
	for _, high := range []int64{rangeInts.high, sizes.high, 1 << 32} {
		if high >= a.high {
			wide.high = high
		}
	}
	return wide
}

// corners returns the range of an operation that is monotonic in each operand,
// and whether all of it fits 64 bits.
func corners(a, b interval, apply func(z, x, y *big.Int) *big.Int) (result interval, fits bool) {
	result, fits = interval{math.MaxInt64, math.MinInt64}, true
	var z big.Int
	for _, x := range []int64{a.low, a.high} {
		for _, y := range []int64{b.low, b.high} {
			n := apply(&z, big.NewInt(x), big.NewInt(y)).Int64()
			if !z.IsInt64() {
				if n, fits = math.MaxInt64, false; z.Sign() < 0 {
					n = math.MinInt64
				}
			}
			result = result.union(interval{n, n})
		}
	}
	return result, fits
}

// resultBounds returns the range of an operator on ints, and whether it needs no guard.
func resultBounds(operator ir.Operator, a, b interval) (result interval, safe bool) {
	switch {
	case operator == ir.Add:
		return corners(a, b, (*big.Int).Add)
	case operator == ir.Sub:
		return corners(a, b, (*big.Int).Sub)
	case operator == ir.Mul:
		return corners(a, b, (*big.Int).Mul)
	case operator == ir.FloorDiv && b.low > 0:
		result, _ = corners(a, b, (*big.Int).Div)
		return result, a.low >= 0
	case operator == ir.Mod && b.low >= 0:
		return interval{0, max(b.high-1, 0)}, a.low >= 0 && b.low > 0
	case operator == ir.LShift && b.within(interval{0, 62}):
		return corners(a, b, func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Int64())) })
	case operator == ir.RShift && b.within(interval{0, 63}):
		return corners(a, b, func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Int64())) })
	case operator == ir.RShift:
		return a.union(interval{0, 0}), false
	case operator == ir.And && a.low >= 0 && b.low >= 0:
		return interval{0, min(a.high, b.high)}, true
	case operator == ir.And && (a.low >= 0 || b.low >= 0):
		if a.low >= 0 {
			return interval{0, a.high}, true
		}
		return interval{0, b.high}, true
	case (operator == ir.Or || operator == ir.Xor) && a.low >= 0 && b.low >= 0:
		return interval{0, 1<<bits.Len64(uint64(a.high|b.high)) - 1}, true
	}
	return anyInt, operator == ir.And || operator == ir.Or || operator == ir.Xor
}
