package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/interval"
)

func isComparison(operator ir.Operator) bool { return operator >= ir.Lt && operator <= ir.Ge }

// likelyAsIs is for an operation that takes None as well, so that a value that
// may be None cannot be expected to be anything.
func (v *value) likelyAsIs() kind {
	if (v.kind == unknown || v.unsure) && v.hint != nil && len(present(v.hint)) < len(v.hint.Alternatives()) {
		return unknown
	}
	return v.likely()
}

func (b *builder) operator(op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.operands(op.Args)
	if b.inlineOperator(op, args) {
		return true
	}
	if slices.ContainsFunc(args, b.isComplex) {
		result := b.complexOperator(operator, args)
		return result != nil && b.answer(op, result)
	}
	if b.pinConstants(args); b.needsTwoWords(op, args) {
		return b.answer(op, b.wideOperator(operator, args[0], args[1]))
	}
	kinds := make([]kind, len(args))
	for i, v := range args {
		if kinds[i] = v.likely(); operator == ir.Eq || operator == ir.Ne {
			kinds[i] = v.likelyAsIs()
		}
	}
	var result *value
	switch {
	case operator == ir.Add && isText(kinds[0]) && isText(kinds[1]):
		result = b.addTexts(op, args[0], args[1])
	case len(args) == 2 && isText(kinds[0]) && isText(kinds[1]):
		result = b.compareTexts(operator, args[0], args[1])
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
	// A tiny function gains from a typed version even so: it needs no frame for plain operands.
	if result == nil && op.Prim.Plain != "" && b.top.Size() <= largestTiny {
		b.saved()
	}
	return result != nil && b.answer(op, result)
}

func isWholeKind(k kind) bool { return k == integer || k == boolean }

// number unboxes a value as the kind that it is likely to have.
func (b *builder) number(v *value) *value {
	b.expect(v, v.likely())
	return v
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

// keepsLarge reports whether an operation on a large int is likely to give another.
func (b *builder) keepsLarge(op *ir.Op) bool {
	operator := op.Prim.Operator
	if operator == ir.Mod || operator == ir.And {
		return b.operand(op.Args[1]).likely() != integer
	}
	return operator != 0 && operator != ir.TrueDiv && !isComparison(operator)
}

func isDefinedOn(operator ir.Operator, left, right kind, exponent *value) bool {
	switch {
	case operator == ir.TrueDiv:
		return true
	case left == float || right == float:
		return onFloats[operator] != nil
	case left == mixed || right == mixed:
		return operator <= ir.Mul
	case operator == ir.Pow:
		// Other powers are as likely to be huge, or floats.
		return exponent.isSureScalar() && exponent.bounds.Within(interval.Of(0, 63))
	}
	return operator != ir.MatMul
}

// asInt returns an int for an int or a bool.
func (b *builder) asInt(v *value) *value {
	if v.kind == boolean {
		return b.newInt(b.emit(boolToInt, v.raw), v.bounds)
	}
	return v
}

func (b *builder) asFloat(v *value) ir.Value {
	if isWholeKind(v.kind) {
		return b.emit(toFloat, v.raw)
	}
	return v.raw
}

// asExactFloat is for where an int must not be rounded.
func (b *builder) asExactFloat(v *value) ir.Value {
	if v.kind == integer {
		b.within(v, interval.ExactInDouble)
	}
	return b.asFloat(v)
}

// asMixed returns the double and the flag for a number that a double holds exactly.
func (b *builder) asMixed(v *value) []ir.Value {
	if v.kind == mixed {
		return v.raws()
	}
	return []ir.Value{b.asFloat(v), b.f.Bool(v.kind != float)}
}

func (b *builder) newMixed(raw, whole ir.Value) *value {
	return b.newValue(value{kind: mixed, raw: raw, whole: whole})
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
		raw := b.emit(onFloats[operator], b.asExactFloat(left), b.asExactFloat(right))
		whole := b.emit(onBools[ir.And], b.asMixed(left)[1], b.asMixed(right)[1])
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
		return b.newInt(b.emit(byLikelyDivisor[operator], left.raw, right.raw, b.intLiteral(c.Int.Int64())), bounds)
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

func (b *builder) not(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	if v.bounds.IsExact() {
		return b.define(op.Out[0], b.knownBool(v.bounds.Low == 0))
	}
	return b.define(op.Out[0], b.newScalar(boolean, b.emit(ir.Not, v.raw)))
}

func (b *builder) truth(op *ir.Op) bool {
	result := b.truthOf(b.operand(op.Args[0]))
	return result != nil && b.answer(op, result)
}

func (b *builder) truthOf(v *value) *value {
	switch k := v.likelyAsIs(); {
	case k == boolean:
		return b.number(v)
	case k == none, k == char, k == virtualTuple:
		return b.knownBool(k != none)
	case k == integer && v.isSureScalar() && (v.bounds.IsExact() || !v.bounds.Has(0)):
		return b.knownBool(!v.bounds.Has(0))
	case k.isNumber():
		return b.newScalar(boolean, b.emit(isNonZero, b.number(v).raw))
	case k == virtualWide:
		return b.newScalar(boolean, b.emit(isNonZero, b.emit(safeInt[ir.Or], v.parts[0].raw, v.parts[1].raw)))
	case k == str && v.kind == unknown:
		return b.newScalar(boolean, b.emit(textTruth, b.object(v)))
	case sizeOf[k] != nil:
		return b.newScalar(boolean, b.emit(isNonZero, b.size(v, k).raw))
	}
	classes := classesOf(v.hint)
	definesTruth := func(class *facts.Class) bool {
		return class.Foreign || class.Member("__bool__") != nil || class.Member("__len__") != nil
	}
	if len(classes) == 0 || v.hint.Open && !b.isInlining() || slices.ContainsFunc(classes, definesTruth) {
		return nil
	}
	return b.newScalar(boolean, b.emit(plainTruth, b.object(v)))
}

func (b *builder) is(op *ir.Op) bool {
	left, right := b.operand(op.Args[0]), b.operand(op.Args[1])
	if left.kind == none {
		left, right = right, left
	}
	isKnown := func(v *value) bool { return v.kind != unknown && !v.unsure }
	var result *value
	switch {
	case left == right:
		result = b.knownBool(true)
	case right.kind == none && isKnown(left):
		result = b.knownBool(left.kind == none)
	case right.kind == none:
		result = b.newScalar(boolean, b.emit(ir.Is, b.boxIfAny(left), right.object))
	case left.kind == boolean && right.kind == boolean:
		result = b.compare(ir.Eq, left, right)
	default:
		result = b.newScalar(boolean, b.emit(ir.Is, b.object(left), b.object(right)))
	}
	return b.define(op.Out[0], result)
}

// isBuiltin takes it that a builtin has not been patched.
func (b *builder) isBuiltin(op *ir.Op) bool {
	b.emit(require, b.emit(ir.Is, b.objects(b.operands(op.Args))...))
	return b.define(op.Out[0], b.knownBool(true))
}
