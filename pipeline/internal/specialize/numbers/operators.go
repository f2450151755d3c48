package numbers

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/interval"
)

// operator is arithmetic or a comparison on what are likely to be numbers.
func operator(b *core.Builder, op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.Operands(op.Args)
	if slices.ContainsFunc(args, func(v *core.Value) bool { return isComplex(b, v) }) {
		result := complexOperator(b, operator, args)
		return result != nil && b.Answer(op, result)
	}
	if pinConstants(b, args); needsTwoWords(b, op, args) {
		return b.Answer(op, wideOperator(b, operator, args[0], args[1]))
	}
	kinds := core.LikelyOperands(operator, args)
	var result *core.Value
	switch {
	case slices.ContainsFunc(kinds, func(k core.Kind) bool { return !k.IsNumber() }):
		return op.Prim.Result == ir.Bool && (testWithInt(b, op, args[0], args[1], false) || testWithInt(b, op, args[1], args[0], true))
	case len(args) == 1:
		result = unary(b, operator, args[0])
	case core.IsComparison(operator):
		result = b.Compare(operator, b.Number(args[0]), b.Number(args[1]))
	case outgrowsWord(b, operator, args[0], args[1]):
		b.Generic(op)
		if !b.GaveUp {
			b.Operand(op.Out[0]).Large = true
		}
		return true
	case isDefinedOn(operator, kinds[0], kinds[1], args[1]):
		result = arithmetic(b, operator, b.Number(args[0]), b.Number(args[1]))
	}
	return result != nil && b.Answer(op, result)
}

// testAgainstInt(object, int, operator counted from <, whether the int comes first).
var testAgainstInt = &ir.Prim{Name: "test_against_int", Args: ir.Takes(ir.Object, ir.Int, ir.Int, ir.Bool), Result: ir.Bool, Fails: ir.IfNegative, Quick: true}

// testWithInt compares an object of which nothing is known with an int, and boxes that only if the other is no int.
func testWithInt(b *core.Builder, op *ir.Op, other, number *core.Value, isNumberFirst bool) bool {
	if number.Kind != core.Integer || !b.IsUnboxed(number) || other.Kind != core.Unknown || other.Hint.Sole().Kind != hints.Unknown || b.IsInlining() {
		return false
	}
	object := b.Object(other)
	b.RunsCode()
	return b.Define(op.Out[0], b.NewScalar(core.Boolean, b.Emit(testAgainstInt, object, number.Raw, b.Body.Int(int(op.Prim.Operator-ir.Lt)), b.Body.Bool(isNumberFirst))))
}

// outgrowsWord recognises a product whose guard would nearly always fail.
func outgrowsWord(b *core.Builder, operator ir.Operator, left, right *core.Value) bool {
	const wide = 1 << 40
	isWide := func(v *core.Value) bool { return v.Kind == core.Integer && v.Bounds.IsExact() && v.Bounds.Low > wide }
	if left.Likely() != core.Integer || right.Likely() != core.Integer || operator != ir.Mul || !isWide(left) && !isWide(right) {
		return false
	}
	_, safe := core.ResultBounds(operator, left.Bounds, right.Bounds)
	return !safe || !left.IsSureScalar() || !right.IsSureScalar()
}

func isDefinedOn(operator ir.Operator, left, right core.Kind, exponent *core.Value) bool {
	switch {
	case operator == ir.TrueDiv:
		return true
	case left == core.Float || right == core.Float:
		return onFloats[operator] != nil
	case left == core.Mixed || right == core.Mixed:
		return operator <= ir.Mul || operator == ir.FloorDiv || operator == ir.Mod
	case operator == ir.Pow:
		// Other powers are as likely to be huge, or floats.
		return exponent.IsSureScalar() && exponent.Bounds.Within(interval.Of(0, 63))
	}
	return operator != ir.MatMul
}

func arithmetic(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	switch {
	case left.Kind == core.Float || right.Kind == core.Float:
		if operator == ir.Pow && right.Kind == core.Integer && right.Bounds == interval.Exactly(2) {
			return b.NewScalar(core.Float, b.Emit(floatSquare, left.Raw))
		}
		return b.NewScalar(core.Float, b.Emit(onFloats[operator], b.AsFloat(left), b.AsFloat(right)))
	case operator == ir.TrueDiv:
		return b.NewScalar(core.Float, b.Emit(onFloats[operator], b.AsExactFloat(left), b.AsExactFloat(right)))
	case left.Kind == core.Mixed || right.Kind == core.Mixed:
		x, y := b.AsExactFloat(left), b.AsExactFloat(right)
		whole := b.Emit(onBools[ir.And], b.AsMixed(left)[1], b.AsMixed(right)[1])
		if prim := onMixed[operator]; prim != nil {
			return b.NewMixed(b.Emit(prim, x, y, whole), whole)
		}
		raw := b.Emit(onFloats[operator], x, y)
		return b.NewMixed(b.Emit(settleMixed, raw, whole), whole)
	case left.Kind == core.Boolean && right.Kind == core.Boolean && onBools[operator] != nil:
		return b.NewScalar(core.Boolean, b.Emit(onBools[operator], left.Raw, right.Raw))
	}
	left, right = b.AsInt(left), b.AsInt(right)
	bounds, safe := core.ResultBounds(operator, left.Bounds, right.Bounds)
	prim := checkedInt[operator]
	if safe {
		prim = safeInt[operator]
	} else if c := right.Expected; byLikelyDivisor[operator] != nil && c != nil && c.Int.IsInt64() {
		return b.NewInt(b.Emit(byLikelyDivisor[operator], left.Raw, right.Raw, b.Body.Int64(c.Int.Int64())), bounds)
	}
	return b.NewInt(b.Emit(prim, left.Raw, right.Raw), bounds)
}

func unary(b *core.Builder, operator ir.Operator, v *core.Value) *core.Value {
	switch k := v.Likely(); {
	case k == core.Integer && operator == ir.Neg:
		return arithmetic(b, ir.Sub, b.KnownInt(0), b.Number(v))
	case k == core.Integer && operator == ir.Invert:
		return arithmetic(b, ir.Sub, b.KnownInt(-1), b.Number(v))
	case k == core.Boolean || operator == ir.Invert:
		return nil
	case operator == ir.Pos:
		return b.Number(v)
	case k == core.Float:
		return b.NewScalar(core.Float, b.Emit(floatNeg, b.Number(v).Raw))
	}
	return b.NewMixed(b.Emit(settleMixed, b.Emit(floatNeg, b.Number(v).Raw), v.Whole), v.Whole)
}

func truthOfNumber(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	k := v.LikelyAsIs()
	return (k.IsNumber() || k == core.None || k == core.VirtualWide) && b.Answer(op, truthOf(b, v))
}

func truthOf(b *core.Builder, v *core.Value) *core.Value {
	switch k := v.LikelyAsIs(); {
	case k == core.Boolean:
		return b.Number(v)
	case k == core.None:
		return b.KnownBool(false)
	case k == core.Integer && v.IsSureScalar() && (v.Bounds.IsExact() || !v.Bounds.Has(0)):
		return b.KnownBool(!v.Bounds.Has(0))
	case k == core.VirtualWide:
		return b.NewScalar(core.Boolean, b.Emit(core.IsNonZero, b.Emit(safeInt[ir.Or], v.Parts[0].Raw, v.Parts[1].Raw)))
	}
	return b.NewScalar(core.Boolean, b.Emit(core.IsNonZero, b.Number(v).Raw))
}
