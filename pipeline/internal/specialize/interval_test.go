package specialize

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// exactly applies an operator as Python does. It returns nil if that raises, or gives a huge int.
func exactly(operator ir.Operator, a, b int64) *big.Int {
	x, y, z := big.NewInt(a), big.NewInt(b), new(big.Int)
	switch {
	case operator == ir.FloorDiv && b != 0:
		if _, rest := z.QuoRem(x, y, new(big.Int)); rest.Sign()*y.Sign() < 0 {
			z.Sub(z, big.NewInt(1))
		}
		return z
	case operator == ir.Mod && b != 0:
		return z.Sub(x, z.Mul(y, exactly(ir.FloorDiv, a, b)))
	case operator == ir.LShift && b >= 0 && b < 200:
		return z.Lsh(x, uint(b))
	case operator == ir.RShift && b >= 0:
		return z.Rsh(x, uint(min(b, 200)))
	}
	always := map[ir.Operator]func(x, y *big.Int) *big.Int{
		ir.Add: z.Add, ir.Sub: z.Sub, ir.Mul: z.Mul, ir.And: z.And, ir.Or: z.Or, ir.Xor: z.Xor,
	}
	if apply := always[operator]; apply != nil {
		return apply(x, y)
	}
	return nil
}

// randomInterval has its ends near powers of two, where the arithmetic has its edges.
func randomInterval(random *rand.Rand) interval {
	end := func() int64 {
		n := int64(1)<<[]int{0, 0, 2, 6, 31, 32, 53, 62, 63}[random.IntN(9)] + random.Int64N(5) - 2
		if random.IntN(4) == 0 {
			return -n
		}
		return n
	}
	a, b := end(), end()
	return interval{min(a, b), max(a, b)}
}

func (a interval) samples(random *rand.Rand) (members []int64) {
	inside := a.low + int64(random.Uint64N(max(uint64(a.high-a.low), 1)))
	for _, n := range []int64{a.low, a.high, inside, -1, 0, 1} {
		if a.has(n) {
			members = append(members, n)
		}
	}
	return members
}

func TestBoundsHoldEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, operator := range []ir.Operator{ir.Add, ir.Sub, ir.Mul, ir.FloorDiv, ir.Mod, ir.LShift, ir.RShift, ir.And, ir.Or, ir.Xor} {
		unguarded := 0
		for range 2000 {
			a, b := randomInterval(random), randomInterval(random)
			bounds, safe := resultBounds(operator, a, b)
			if safe {
				unguarded++
			}
			for _, x := range a.samples(random) {
				for _, y := range b.samples(random) {
					// A guard lets through just the results that fit a word.
					result := exactly(operator, x, y)
					fits := result != nil && result.IsInt64()
					// Without one the operation is C's, which divides negative numbers and shifts far in its own way.
					isAsInC := (operator != ir.FloorDiv && operator != ir.Mod || x >= 0 && y > 0) && (operator != ir.RShift || y < 64)
					if fits && !bounds.has(result.Int64()) || safe && !(fits && isAsInC) {
						t.Fatalf("%s of %v and %v gives %v (safe: %t), but of %d and %d it is %v", operator, a, b, bounds, safe, x, y, result)
					}
				}
			}
		}
		if unguarded == 0 {
			t.Errorf("%s never does without its guard", operator)
		}
	}
}

func TestWideningAndClippingLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	widened := map[interval]bool{}
	for range 5000 {
		a, b := randomInterval(random), randomInterval(random)
		widened[a.widen()] = true
		if wide := a.widen(); !a.within(wide) || wide.widen() != wide || !a.within(a.union(b)) || !b.within(a.union(b)) {
			t.Fatalf("%v widens to %v, and joins %v in %v", a, wide, b, a.union(b))
		}
		for _, n := range append(a.samples(random), math.MinInt64, math.MaxInt64) {
			if clipped := a.clip(b); a.has(n) && b.has(n) && !clipped.has(n) || !clipped.within(b) {
				t.Fatalf("%v clipped to %v is %v", a, b, clipped)
			}
		}
	}
	if len(widened) > mostPasses {
		t.Errorf("a loop may go through %d intervals before it settles", len(widened))
	}
}
