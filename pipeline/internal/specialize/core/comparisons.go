package core

import "github.com/pleach/pleach/pipeline/internal/ir"

func (b *Builder) not(op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if v.Bounds.IsExact() {
		return b.Define(op.Out[0], b.KnownBool(v.Bounds.Low == 0))
	}
	return b.Define(op.Out[0], b.NewScalar(Boolean, b.Emit(ir.Not, v.Raw)))
}

func (b *Builder) is(op *ir.Op) bool {
	left, right := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	if left.Kind == None {
		left, right = right, left
	}
	isKnown := func(v *Value) bool { return v.Kind != Unknown && !v.Unsure }
	var result *Value
	switch {
	case left == right:
		result = b.KnownBool(true)
	case right.Kind == None && isKnown(left):
		result = b.KnownBool(left.Kind == None)
	case right.Kind == None:
		result = b.NewScalar(Boolean, b.Emit(ir.Is, b.BoxIfAny(left), right.Object))
	case left.Kind == Boolean && right.Kind == Boolean:
		result = b.Compare(ir.Eq, left, right)
	default:
		result = b.NewScalar(Boolean, b.Emit(ir.Is, b.Object(left), b.Object(right)))
	}
	return b.Define(op.Out[0], result)
}

// isBuiltin takes it that a builtin has not been patched.
func (b *Builder) isBuiltin(op *ir.Op) bool {
	b.RequireBuiltin(b.Operand(op.Args[0]), b.Walked().Values[op.Args[1]].Symbol.Name)
	return b.Define(op.Out[0], b.KnownBool(true))
}

// comparisons is by operator, and takes two unboxed numbers.
var comparisons = func() map[ir.Operator]*ir.Prim {
	prims := map[ir.Operator]*ir.Prim{}
	for operator := ir.Lt; operator <= ir.Ge; operator++ {
		prims[operator] = ir.Computation("is_"+operator.String(), ir.Bool, ir.Scalar, ir.Scalar)
	}
	return prims
}()

// Compare compares two unboxed numbers or characters, at once if their bounds decide it.
func (b *Builder) Compare(operator ir.Operator, left, right *Value) *Value {
	if left.Kind.rawType() == ir.Float || right.Kind.rawType() == ir.Float {
		return b.NewScalar(Boolean, b.Emit(comparisons[operator], b.AsExactFloat(left), b.AsExactFloat(right)))
	}
	if left.Bounds.IsExact() && left.Bounds == right.Bounds {
		return b.KnownBool(operator == ir.Eq || operator == ir.Le || operator == ir.Ge)
	}
	if isBelow := left.Bounds.High < right.Bounds.Low; isBelow || left.Bounds.Low > right.Bounds.High {
		holdsBelow := operator == ir.Lt || operator == ir.Le
		return b.KnownBool(operator == ir.Ne || operator != ir.Eq && holdsBelow == isBelow)
	}
	return b.NewScalar(Boolean, b.Emit(comparisons[operator], left.Raw, right.Raw))
}

// IsComparison reports one of the six rich comparisons.
func IsComparison(operator ir.Operator) bool { return operator >= ir.Lt && operator <= ir.Ge }
