package interval

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var operators = []Operator{Add, Sub, Mul, FloorDiv, Mod, LShift, RShift, And, Or, Xor}

// evaluate applies an operator as Python does. It returns nil if that raises, or gives a huge int.
func evaluate(op Operator, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch {
	case op == FloorDiv && y.Sign() > 0:
		return z.Div(x, y)
	case op == FloorDiv && y.Sign() < 0:
		return z.Div(new(big.Int).Neg(x), new(big.Int).Neg(y))
	case op == Mod && y.Sign() != 0:
		return z.Sub(x, z.Mul(y, evaluate(FloorDiv, x, y)))
	case op == LShift && y.Sign() >= 0 && y.BitLen() < 8:
		return z.Lsh(x, uint(y.Int64()))
	case op == RShift && y.Sign() >= 0 && y.BitLen() < 10:
		return z.Rsh(x, uint(y.Int64()))
	case op == RShift && y.Sign() > 0:
		return z.Rsh(x, 1024)
	}
	always := map[Operator]func(x, y *big.Int) *big.Int{Add: z.Add, Sub: z.Sub, Mul: z.Mul, And: z.And, Or: z.Or, Xor: z.Xor}
	if apply := always[op]; apply != nil {
		return apply(x, y)
	}
	return nil
}

// randomInterval has its ends near powers of two, where the arithmetic has its edges.
func randomInterval(random *rand.Rand) Interval {
	end := func() int64 {
		n := int64(1)<<[]int{0, 0, 2, 6, 31, 32, 53, 62, 63}[random.IntN(9)] + random.Int64N(5) - 2
		if random.IntN(4) == 0 {
			return -n
		}
		return n
	}
	a, b := end(), end()
	return Interval{min(a, b), max(a, b)}
}

// samples returns some members of an interval, with open ends also some beyond a word.
func (a Interval) samples(random *rand.Rand, openEnds bool) (members []*big.Int) {
	inside := a.Low + int64(random.Uint64N(max(uint64(a.High-a.Low), 1)))
	for _, n := range []int64{a.Low, a.High, inside, -1, 0, 1} {
		if a.Has(n) {
			members = append(members, big.NewInt(n))
		}
	}
	far := new(big.Int).Lsh(big.NewInt(3), 63+random.UintN(300))
	if openEnds && a.Low == math.MinInt64 {
		members = append(members, new(big.Int).Neg(far))
	}
	if openEnds && a.High == math.MaxInt64 {
		members = append(members, far)
	}
	return members
}

func TestWordRangesHoldEveryResultThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, op := range operators {
		unguarded := 0
		for range 2000 {
			a, b := randomInterval(random), randomInterval(random)
			bounds, safe := OfWords(op, a, b)
			if safe {
				unguarded++
			}
			for _, x := range a.samples(random, false) {
				for _, y := range b.samples(random, false) {
					// A guard lets through just the results that fit a word.
					result := evaluate(op, x, y)
					fits := result != nil && result.IsInt64()
					// Without one the operation is C's, which divides negative numbers and shifts far in its own way.
					isAsInC := (op != FloorDiv && op != Mod || x.Sign() >= 0 && y.Sign() > 0) && (op != RShift || y.Int64() < 64)
					if fits && !bounds.Has(result.Int64()) || safe && !(fits && isAsInC) {
						t.Fatalf("operator %d of %v and %v gives %v (safe: %t), but of %d and %d it is %v", op, a, b, bounds, safe, x, y, result)
					}
				}
			}
		}
		if unguarded == 0 {
			t.Errorf("operator %d never does without its guard", op)
		}
	}
}

func TestIntRangesHoldEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, op := range operators {
		for range 2000 {
			a, b := randomInterval(random), randomInterval(random)
			bounds := OfInts(op, a, b)
			for _, x := range a.samples(random, true) {
				for _, y := range b.samples(random, true) {
					result := evaluate(op, x, y)
					tooLow := result != nil && bounds.Low != math.MinInt64 && result.Cmp(big.NewInt(bounds.Low)) < 0
					tooHigh := result != nil && bounds.High != math.MaxInt64 && result.Cmp(big.NewInt(bounds.High)) > 0
					if tooLow || tooHigh {
						t.Fatalf("operator %d of %v and %v gives %v, but of %d and %d it is %v", op, a, b, bounds, x, y, result)
					}
				}
			}
		}
	}
}

func TestWideningAndClippingLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	rounded := map[Interval]bool{}
	for range 5000 {
		a, b := randomInterval(random), randomInterval(random)
		rounded[a.RoundOut()] = true
		if wide := a.RoundOut(); !a.Within(wide) || wide.RoundOut() != wide || !a.Within(a.Widen(b, Sizes)) {
			t.Fatalf("%v rounds out to %v, and widens past %v to %v", a, wide, b, a.Widen(b, Sizes))
		}
		if both := a.Union(b); !a.Within(both) || !b.Within(both) {
			t.Fatalf("%v joins %v in %v", a, b, both)
		}
		for _, n := range a.samples(random, false) {
			if clipped := a.Clip(b); b.Has(n.Int64()) && !clipped.Has(n.Int64()) || !clipped.Within(b) {
				t.Fatalf("%v clipped to %v is %v", a, b, clipped)
			}
		}
	}
	if len(rounded) > 16 {
		t.Errorf("a loop may go through %d intervals before it settles", len(rounded))
	}
}
