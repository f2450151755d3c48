package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// operator is arithmetic or a comparison on what are likely to be numbers.
func (b *builder) operator(op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.operands(op.Args)
	if slices.ContainsFunc(args, b.isComplex) {
		result := b.complexOperator(operator, args)
		return result != nil && b.answer(op, result)
	}
	if b.pinConstants(args); b.needsTwoWords(op, args) {
		return b.answer(op, b.wideOperator(operator, args[0], args[1]))
	}
	kinds := likelyOperands(operator, args)
	var result *value
	switch {
	case slices.ContainsFunc(kinds, func(k kind) bool { return !k.isNumber() }):
	case len(args) == 1:
		result = b.unary(operator, args[0])
	case isComparison(operator):
		result = b.compare(operator, b.number(args[0]), b.number(args[1]))
	case b.outgrowsWord(operator, args[0], args[1]):
		b.generic(op)
		if !b.gaveUp {
			b.frame().temps[op.Out[0]].large = true
		}
		return true
	case isDefinedOn(operator, kinds[0], kinds[1], args[1]):
		result = b.arithmetic(operator, b.number(args[0]), b.number(args[1]))
	}
	return result != nil && b.answer(op, result)
}

// outgrowsWord recognises a product whose guard would nearly always fail.
func (b *builder) outgrowsWord(operator ir.Operator, left, right *value) bool {
	const wide = 1 << 40
	isWide := func(v *value) bool { return v.kind == integer && v.bounds.IsExact() && v.bounds.Low > wide }
	if left.likely() != integer || right.likely() != integer || operator != ir.Mul || !isWide(left) && !isWide(right) {
		return false
	}
	_, safe := resultBounds(operator, left.bounds, right.bounds)
	return !safe || !left.isSureScalar() || !right.isSureScalar()
}

func isDefinedOn(operator ir.Operator, left, right kind, exponent *value) bool {
	switch {
	case operator == ir.TrueDiv:
		return true
	case left == float || right == float:
		return onFloats[operator] != nil
	case left == mixed || right == mixed:
		return operator <= ir.Mul || operator == ir.FloorDiv || operator == ir.Mod
	case operator == ir.Pow:
		// Other powers are as likely to be huge, or floats.
		return exponent.isSureScalar() && exponent.bounds.Within(interval.Of(0, 63))
	}
	return operator != ir.MatMul
}

func (b *builder) arithmetic(operator ir.Operator, left, right *value) *value {
	switch {
	case left.kind == float || right.kind == float:
		if operator == ir.Pow && right.kind == integer && right.bounds == interval.Exactly(2) {
			return b.newScalar(float, b.emit(floatSquare, left.raw))
		}
		return b.newScalar(float, b.emit(onFloats[operator], b.asFloat(left), b.asFloat(right)))
	case operator == ir.TrueDiv:
		return b.newScalar(float, b.emit(onFloats[operator], b.asExactFloat(left), b.asExactFloat(right)))
	case left.kind == mixed || right.kind == mixed:
		x, y := b.asExactFloat(left), b.asExactFloat(right)
		whole := b.emit(onBools[ir.And], b.asMixed(left)[1], b.asMixed(right)[1])
		if prim := onMixed[operator]; prim != nil {
			return b.newMixed(b.emit(prim, x, y, whole), whole)
		}
		raw := b.emit(onFloats[operator], x, y)
		return b.newMixed(b.emit(settleMixed, raw, whole), whole)
	case left.kind == boolean && right.kind == boolean && onBools[operator] != nil:
		return b.newScalar(boolean, b.emit(onBools[operator], left.raw, right.raw))
	}
	left, right = b.asInt(left), b.asInt(right)
	bounds, safe := resultBounds(operator, left.bounds, right.bounds)
	prim := checkedInt[operator]
	if safe {
		prim = safeInt[operator]
	} else if c := right.expected; byLikelyDivisor[operator] != nil && c != nil && c.Int.IsInt64() {
		return b.newInt(b.emit(byLikelyDivisor[operator], left.raw, right.raw, b.f.Int64(c.Int.Int64())), bounds)
	}
	return b.newInt(b.emit(prim, left.raw, right.raw), bounds)
}

func (b *builder) unary(operator ir.Operator, v *value) *value {
	switch k := v.likely(); {
	case k == integer && operator == ir.Neg:
		return b.arithmetic(ir.Sub, b.knownInt(0), b.number(v))
	case k == integer && operator == ir.Invert:
		return b.arithmetic(ir.Sub, b.knownInt(-1), b.number(v))
	case k == boolean || operator == ir.Invert:
		return nil
	case operator == ir.Pos:
		return b.number(v)
	case k == float:
		return b.newScalar(float, b.emit(floatNeg, b.number(v).raw))
	}
	return b.newMixed(b.emit(settleMixed, b.emit(floatNeg, b.number(v).raw), v.whole), v.whole)
}

func (b *builder) compare(operator ir.Operator, left, right *value) *value {
	if left.kind.rawType() == ir.Float || right.kind.rawType() == ir.Float {
		return b.newScalar(boolean, b.emit(comparisons[operator], b.asExactFloat(left), b.asExactFloat(right)))
	}
	if isBelow := left.bounds.High < right.bounds.Low; isBelow || left.bounds.Low > right.bounds.High {
		holdsBelow := operator == ir.Lt || operator == ir.Le
		return b.knownBool(operator == ir.Ne || operator != ir.Eq && holdsBelow == isBelow)
	}
	return b.newScalar(boolean, b.emit(comparisons[operator], left.raw, right.raw))
}

func (b *builder) truthOfNumber(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	k := v.likelyAsIs()
	return (k.isNumber() || k == none || k == virtualWide) && b.answer(op, b.truthOf(v))
}

func (b *builder) truthOf(v *value) *value {
	switch k := v.likelyAsIs(); {
	case k == boolean:
		return b.number(v)
	case k == none:
		return b.knownBool(false)
	case k == integer && v.isSureScalar() && (v.bounds.IsExact() || !v.bounds.Has(0)):
		return b.knownBool(!v.bounds.Has(0))
	case k == virtualWide:
		return b.newScalar(boolean, b.emit(isNonZero, b.emit(safeInt[ir.Or], v.parts[0].raw, v.parts[1].raw)))
	}
	return b.newScalar(boolean, b.emit(isNonZero, b.number(v).raw))
}
