package numbers

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/interval"
)

// Hash functions and random generators outgrow a word at every step, and are cut
// back by a mask or a modulus. Such ints are held as two words, without a sign.

// Multipliers of this many bits overflow a word when they meet a 32-bit state.
const multiplierBits = 32

// wideRows compute the words of a result from the four of the operands.
type wideRows struct{ low, high, check *ir.Prim }

var (
	fourInts = ir.Takes(ir.Int, ir.Int, ir.Int, ir.Int)
	onWides  = func() map[ir.Operator]wideRows {
		rows := map[ir.Operator]wideRows{}
		for _, operator := range []ir.Operator{ir.Add, ir.Mul, ir.FloorDiv, ir.Mod, ir.LShift, ir.RShift, ir.And, ir.Or, ir.Xor} {
			name := operator.String()
			rows[operator] = wideRows{
				ir.Computation("low_"+name, ir.Int, fourInts...), ir.Computation("high_"+name, ir.Int, fourInts...), ir.Guard("check_wide_"+name, ir.Void, fourInts...),
			}
		}
		return rows
	}()
	// compareWides gives -1, 0 or 1.
	compareWides = ir.Computation("compare_wides", ir.Int, fourInts...)
	// unboxWord(object, Bool that only the low bits matter).
	unboxWord = ir.Guard("unbox_word", ir.Int, ir.Object, ir.Bool)
)

// pinConstants guards that a global mask or multiplier is the constant that the module gave it.
func pinConstants(b *core.Builder, args []*core.Value) {
	for i, v := range args {
		if core.BitsOfConstant(v.Expected) >= multiplierBits {
			b.Emit(core.Require, b.Emit(ir.Is, b.Object(v), b.Constant(v.Expected).Object))
			args[i] = b.Constant(v.Expected)
		}
	}
}

// needsTwoWords reports whether an operator on ints is likely to take or give one that a word cannot hold.
func needsTwoWords(b *core.Builder, op *ir.Op, args []*core.Value) bool {
	operator, from := op.Prim.Operator, b.Walked()
	if onWides[operator].low == nil && !core.IsComparison(operator) {
		return false
	}
	isWide := func(v *core.Value) bool {
		return v.Kind == core.VirtualWide || from.IsWide && v.Large && (b.ConstantOf(v) == nil || core.BitsOfConstant(b.ConstantOf(v)) > 0)
	}
	isNegative := func(v *core.Value) bool { return v.IsSureScalar() && v.Bounds.High < 0 && operator != ir.And }
	if slices.ContainsFunc(args, func(v *core.Value) bool { return !isWide(v) && v.LikelyAsIs() != core.Integer || isNegative(v) }) {
		return false
	}
	isUnread := func(v *core.Value) bool { return from.IsWide && (v.Kind == core.Unknown || v.Unsure) }
	switch left, right := args[0], args[1]; {
	case isWide(left) || isWide(right):
		return true
	case core.IsComparison(operator) || operator == ir.FloorDiv:
		return false
	case operator == ir.Mod || operator == ir.RShift:
		return isUnread(left)
	case operator >= ir.And:
		return isUnread(left) || isUnread(right)
	case !from.IsMasked[op.Out[0]]:
		return false
	case isUnread(left) || isUnread(right):
		return true
	default:
		return operator != ir.Add && overflowsUnsigned(b, operator, left, right)
	}
}

// overflowsUnsigned reports a product or a shift that may outgrow a word, of operands that are unlikely to be negative.
func overflowsUnsigned(b *core.Builder, operator ir.Operator, left, right *core.Value) bool {
	isUnsigned := func(v *core.Value) bool { return v.IsSureScalar() && v.Bounds.Low >= 0 }
	isMultiplier := func(v *core.Value) bool {
		return operator == ir.Mul && core.BitsOfConstant(b.ConstantOf(v)) >= multiplierBits
	}
	if _, safe := core.ResultBounds(operator, left.Bounds, right.Bounds); safe && left.IsSureScalar() && right.IsSureScalar() {
		return false
	}
	return b.Walked().IsWide || isMultiplier(left) || isMultiplier(right) || operator == ir.Mul && isUnsigned(left) && isUnsigned(right)
}

func unboxStoredConstant(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[1])
	if b.IsInlining() || !b.Walked().IsComputed(op.Args[0]) {
		return false
	}
	unboxed := unboxedConstant(b, v)
	return unboxed != v && b.Assign(op, unboxed)
}

// unboxedConstant returns a wide or complex constant as its parts, so that a loop which starts from it needs no box.
func unboxedConstant(b *core.Builder, v *core.Value) *core.Value {
	if v.Kind == core.Unknown && b.Walked().IsWide && core.BitsOfConstant(v.Expected) >= core.WordBits {
		pinned := []*core.Value{v}
		pinConstants(b, pinned)
		v = pinned[0]
	}
	switch c := b.ConstantOf(v); {
	case isFiniteComplex(c):
		return b.NewVirtual(core.VirtualComplex, complexParts(b, v)...)
	case v.Large && b.Walked().IsWide && core.BitsOfConstant(c) > 0:
		return b.NewVirtual(core.VirtualWide, words(b, v, false)...)
	}
	return v
}

// words returns the low and high words of an int. With wraps, the high one is 0 whatever the int.
func words(b *core.Builder, v *core.Value, wraps bool) []*core.Value {
	switch c := b.ConstantOf(v); {
	case v.Kind == core.VirtualWide:
		return v.Parts
	case core.BitsOfConstant(c) > 0:
		high, low := new(big.Int).DivMod(c.Int, new(big.Int).Lsh(big.NewInt(1), core.WordBits), new(big.Int))
		return []*core.Value{b.KnownInt(int64(low.Uint64())), b.KnownInt(int64(high.Uint64()))}
	case !v.IsSureScalar():
		return []*core.Value{b.NewScalar(core.Integer, b.Emit(unboxWord, b.Object(v), b.Body.Bool(wraps))), b.KnownInt(0)}
	case !wraps:
		b.Within(v, interval.NotNegative)
	}
	return []*core.Value{b.Bare(v), b.KnownInt(0)}
}

// bitsOf bounds the length of a wide int.
func bitsOf(words []*core.Value) int {
	length := func(word *core.Value) int {
		if word.Bounds.Low < 0 {
			return core.WordBits
		}
		return bits.Len64(uint64(word.Bounds.High))
	}
	if length(words[1]) == 0 {
		return length(words[0])
	}
	return core.WordBits + length(words[1])
}

// resultBits bounds the length of a result, and says whether the operation needs no guard.
func resultBits(operator ir.Operator, left, right []*core.Value) (length int, safe bool) {
	a, b := bitsOf(left), bitsOf(right)
	count, isCount := right[0].Bounds, b < core.WordBits && right[0].Bounds.High < core.WideBits
	switch operator {
	case ir.Add:
		length = max(a, b) + 1
	case ir.Mul:
		length = a + b
	case ir.And:
		length = min(a, b)
	case ir.FloorDiv:
		return a, false
	case ir.Mod:
		return min(a, b), false
	case ir.LShift:
		if !isCount {
			return core.WideBits, false
		}
		length = a + int(count.High)
	case ir.RShift:
		if !isCount {
			return a, false
		}
		length = max(a-int(count.Low), 0)
	default:
		length = max(a, b)
	}
	return min(length, core.WideBits), length <= core.WideBits
}

func wideOperator(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	if c := b.ConstantOf(right); operator == ir.Mod && core.BitsOfConstant(c) > 1 && int(c.Int.TrailingZeroBits()) == c.Int.BitLen()-1 {
		operator, right = ir.And, b.Constant(b.Body.Module.Constants.BigInt(new(big.Int).Sub(c.Int, big.NewInt(1))))
	}
	if operator == ir.And && b.ConstantOf(left) != nil {
		left, right = right, left
	}
	second := words(b, right, false)
	first := words(b, left, operator == ir.And && bitsOf(second) <= core.WordBits)
	operands := []ir.Value{first[0].Raw, first[1].Raw, second[0].Raw, second[1].Raw}
	if core.IsComparison(operator) {
		return b.Compare(operator, b.NewInt(b.Emit(compareWides, operands...), interval.Of(-1, 1)), b.KnownInt(0))
	}
	rows := onWides[operator]
	length, safe := resultBits(operator, first, second)
	if !safe {
		b.Emit(rows.check, operands...)
	}
	low := b.NewInt(b.Emit(rows.low, operands...), boundsOfBits(length))
	if length < core.WordBits {
		return low
	}
	return b.NewVirtual(core.VirtualWide, low, b.NewInt(b.Emit(rows.high, operands...), boundsOfBits(length-core.WordBits)))
}

// boundsOfBits is for a word that holds so many bits, of which the 64th makes it negative.
func boundsOfBits(length int) interval.Interval {
	if length >= core.WordBits {
		return interval.Any
	}
	return interval.Of(0, math.MaxInt64>>(core.WordBits-1-length))
}
