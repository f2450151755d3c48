package specialize

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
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
func (b *builder) pinConstants(args []*value) {
	for i, v := range args {
		if bitsOfConstant(v.expected) >= multiplierBits {
			b.emit(require, b.emit(ir.Is, b.object(v), b.constant(v.expected).object))
			args[i] = b.constant(v.expected)
		}
	}
}

// needsTwoWords reports whether an operator on ints is likely to take or give one that a word cannot hold.
func (b *builder) needsTwoWords(op *ir.Op, args []*value) bool {
	operator, from := op.Prim.Operator, b.frame().source
	if onWides[operator].low == nil && !isComparison(operator) {
		return false
	}
	isWide := func(v *value) bool {
		return v.kind == virtualWide || from.isWide && v.large && (b.constantOf(v) == nil || bitsOfConstant(b.constantOf(v)) > 0)
	}
	isNegative := func(v *value) bool { return v.isSureScalar() && v.bounds.High < 0 && operator != ir.And }
	if slices.ContainsFunc(args, func(v *value) bool { return !isWide(v) && v.likelyAsIs() != integer || isNegative(v) }) {
		return false
	}
	isUnread := func(v *value) bool { return from.isWide && (v.kind == unknown || v.unsure) }
	switch left, right := args[0], args[1]; {
	case isWide(left) || isWide(right):
		return true
	case isComparison(operator) || operator == ir.FloorDiv:
		return false
	case operator == ir.Mod || operator == ir.RShift:
		return isUnread(left)
	case operator >= ir.And:
		return isUnread(left) || isUnread(right)
	case !from.isMasked[op.Out[0]]:
		return false
	case isUnread(left) || isUnread(right):
		return true
	default:
		return operator != ir.Add && b.overflowsUnsigned(operator, left, right)
	}
}

// overflowsUnsigned reports a product or a shift that may outgrow a word, of operands that are unlikely to be negative.
func (b *builder) overflowsUnsigned(operator ir.Operator, left, right *value) bool {
	isUnsigned := func(v *value) bool { return v.isSureScalar() && v.bounds.Low >= 0 }
	isMultiplier := func(v *value) bool { return operator == ir.Mul && bitsOfConstant(b.constantOf(v)) >= multiplierBits }
	if _, safe := resultBounds(operator, left.bounds, right.bounds); safe && left.isSureScalar() && right.isSureScalar() {
		return false
	}
	return b.frame().source.isWide || isMultiplier(left) || isMultiplier(right) || operator == ir.Mul && isUnsigned(left) && isUnsigned(right)
}

func (b *builder) unboxStoredConstant(op *ir.Op) bool {
	v := b.operand(op.Args[1])
	if b.isInlining() || !b.top.computed[b.top.slotOf(op.Args[0])] {
		return false
	}
	unboxed := b.unboxedConstant(v)
	return unboxed != v && b.assign(op, unboxed)
}

// unboxedConstant returns a wide or complex constant as its parts, so that a loop which starts from it needs no box.
func (b *builder) unboxedConstant(v *value) *value {
	if v.kind == unknown && b.frame().source.isWide && bitsOfConstant(v.expected) >= wordBits {
		pinned := []*value{v}
		b.pinConstants(pinned)
		v = pinned[0]
	}
	switch c := b.constantOf(v); {
	case isFiniteComplex(c):
		return b.newVirtual(virtualComplex, b.complexParts(v)...)
	case v.large && b.frame().source.isWide && bitsOfConstant(c) > 0:
		return b.newVirtual(virtualWide, b.words(v, false)...)
	}
	return v
}

// words returns the low and high words of an int. With wraps, the high one is 0 whatever the int.
func (b *builder) words(v *value, wraps bool) []*value {
	switch c := b.constantOf(v); {
	case v.kind == virtualWide:
		return v.parts
	case bitsOfConstant(c) > 0:
		high, low := new(big.Int).DivMod(c.Int, new(big.Int).Lsh(big.NewInt(1), wordBits), new(big.Int))
		return []*value{b.knownInt(int64(low.Uint64())), b.knownInt(int64(high.Uint64()))}
	case !v.isSureScalar():
		return []*value{b.newScalar(integer, b.emit(unboxWord, b.object(v), b.f.Bool(wraps))), b.knownInt(0)}
	case !wraps:
		b.within(v, interval.NotNegative)
	}
	return []*value{b.bare(v), b.knownInt(0)}
}

// bitsOf bounds the length of a wide int.
func bitsOf(words []*value) int {
	length := func(word *value) int {
		if word.bounds.Low < 0 {
			return wordBits
		}
		return bits.Len64(uint64(word.bounds.High))
	}
	if length(words[1]) == 0 {
		return length(words[0])
	}
	return wordBits + length(words[1])
}

// resultBits bounds the length of a result, and says whether the operation needs no guard.
func resultBits(operator ir.Operator, left, right []*value) (length int, safe bool) {
	a, b := bitsOf(left), bitsOf(right)
	count, isCount := right[0].bounds, b < wordBits && right[0].bounds.High < wideBits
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
			return wideBits, false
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
	return min(length, wideBits), length <= wideBits
}

func (b *builder) wideOperator(operator ir.Operator, left, right *value) *value {
	if c := b.constantOf(right); operator == ir.Mod && bitsOfConstant(c) > 1 && int(c.Int.TrailingZeroBits()) == c.Int.BitLen()-1 {
		operator, right = ir.And, b.constant(b.f.Module.Constants.BigInt(new(big.Int).Sub(c.Int, big.NewInt(1))))
	}
	if operator == ir.And && b.constantOf(left) != nil {
		left, right = right, left
	}
	second := b.words(right, false)
	first := b.words(left, operator == ir.And && bitsOf(second) <= wordBits)
	operands := []ir.Value{first[0].raw, first[1].raw, second[0].raw, second[1].raw}
	if isComparison(operator) {
		return b.compare(operator, b.newInt(b.emit(compareWides, operands...), interval.Of(-1, 1)), b.knownInt(0))
	}
	rows := onWides[operator]
	length, safe := resultBits(operator, first, second)
	if !safe {
		b.emit(rows.check, operands...)
	}
	low := b.newInt(b.emit(rows.low, operands...), boundsOfBits(length))
	if length < wordBits {
		return low
	}
	return b.newVirtual(virtualWide, low, b.newInt(b.emit(rows.high, operands...), boundsOfBits(length-wordBits)))
}

// boundsOfBits is for a word that holds so many bits, of which the 64th makes it negative.
func boundsOfBits(length int) interval.Interval {
	if length >= wordBits {
		return interval.Any
	}
	return interval.Of(0, math.MaxInt64>>(wordBits-1-length))
}
