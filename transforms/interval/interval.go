// Package interval is the abstract domain of integer ranges. Proofs use it to show
// that an index is in bounds or a divisor is not zero, and typed versions to leave
// out overflow checks.
//
// An operator that is monotonic in each operand takes its extremes at the corners,
// so its range is the hull of four exact results. With i in [0, 9] and j in [-2, 3]:
//
//	i * j    corners 0, 0, -18, 27    [-18, 27]
//	i % 4    from the divisor alone   [0, 3]
//
// The limits of an int64 can be read in two ways. To [OfInts], which is for Python's
// ints of any size, an end at a limit is open: there is no bound on that side. To
// [OfWords], which is for ints held in a machine word, it is just that number.
//
// The package serves pleach's compiler and is unstable: any release may change it.
package interval

import "math"

// Interval holds the integers from Low to High, both included.
type Interval struct{ Low, High int64 }

// Intervals that many analyses need.
var (
	Any = Interval{math.MinInt64, math.MaxInt64}
	// Empty holds nothing, so a union with it changes nothing.
	Empty       = Interval{math.MaxInt64, math.MinInt64}
	NotNegative = Interval{0, math.MaxInt64}
	// ExactInDouble holds the ints that convert to a float without rounding.
	ExactInDouble = Interval{1 - 1<<53, 1<<53 - 1}
	// RangeBounds leaves room in a word for a range's step beyond its stop.
	RangeBounds = Interval{1 - 1<<62, 1<<62 - 1}
	// Sizes holds the length of any sequence that fits in an address space.
	Sizes      = Interval{0, 1<<53 - 1}
	Bools      = Interval{0, 1}
	Bytes      = Interval{0, 255}
	CodePoints = Interval{0, 0x10FFFF}
)

// Of returns the interval from low to high.
func Of(low, high int64) Interval { return Interval{low, high} }

// Exactly returns the interval that holds only n.
func Exactly(n int64) Interval { return Interval{n, n} }

// Has reports whether a holds n.
func (a Interval) Has(n int64) bool { return a.Low <= n && n <= a.High }

// Within reports whether b holds all of a.
func (a Interval) Within(b Interval) bool { return a.Low >= b.Low && a.High <= b.High }

// IsExact reports whether a holds just one number.
func (a Interval) IsExact() bool { return a.Low == a.High }

// Union returns the least interval that holds both a and b.
func (a Interval) Union(b Interval) Interval { return Interval{min(a.Low, b.Low), max(a.High, b.High)} }

// Clip returns what is left of a after a guard that lets through only b. If the
// guard can never pass the result is b, so that the dead code after it stays valid.
func (a Interval) Clip(b Interval) Interval {
	if a.Low > b.High || a.High < b.Low {
		return b
	}
	return Interval{max(a.Low, b.Low), min(a.High, b.High)}
}

// Min returns the range of the lesser of a member of a and a member of b.
func (a Interval) Min(b Interval) Interval { return Interval{min(a.Low, b.Low), min(a.High, b.High)} }

// Max returns the range of the greater of a member of a and a member of b.
func (a Interval) Max(b Interval) Interval { return Interval{max(a.Low, b.Low), max(a.High, b.High)} }

// Widen moves each end that has passed that of old out to that of limit. A value
// that grows on every turn of a loop then reaches a fixed point at once.
func (a Interval) Widen(old, limit Interval) Interval {
	if old != Empty && a.Low < old.Low {
		a.Low = min(limit.Low, a.Low)
	}
	if old != Empty && a.High > old.High {
		a.High = max(limit.High, a.High)
	}
	return a
}

// RoundOut is widening with thresholds: it moves both ends out to the nearest of a
// few numbers, chosen so that a counter or an index still needs no overflow check.
func (a Interval) RoundOut() Interval {
	wide := Any
	for _, low := range []int64{RangeBounds.Low, -1, 0} {
		if low <= a.Low {
			wide.Low = low
		}
	}
	for _, high := range []int64{RangeBounds.High, Sizes.High, 1 << 32} {
		if high >= a.High {
			wide.High = high
		}
	}
	return wide
}
