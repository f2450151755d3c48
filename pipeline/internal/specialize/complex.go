package specialize

import (
	"math"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Infinities and NaNs are left to CPython, whose versions treat them differently.
var (
	requireComplex = ir.Guard("require_complex", ir.Void, ir.Object)
	requireFinite  = ir.Guard("require_finite", ir.Void, ir.Float, ir.Float)
	complexAbs     = ir.Guard("complex_abs", ir.Float, ir.Float, ir.Float)
	readComplex    = bothParts("part", ir.Object)
	onComplexes    = map[ir.Operator][2]*ir.Prim{
		ir.Mul:     bothParts("product", ir.Float, ir.Float, ir.Float, ir.Float),
		ir.TrueDiv: bothParts("quotient", ir.Float, ir.Float, ir.Float, ir.Float),
	}
)

// bothParts makes a primitive for each part of a result. The C compiler computes it once.
func bothParts(name string, args ...ir.Type) [2]*ir.Prim {
	return [2]*ir.Prim{ir.Computation("real_"+name, ir.Float, args...), ir.Computation("imaginary_"+name, ir.Float, args...)}
}

// keepsRealsApart is the first version that does not make a real operand complex, which shows in the sign of a zero.
const keepsRealsApart = 14

func isLikelyComplex(v *value) bool {
	hint := v.hint.Sole()
	return v.kind == virtualComplex || v.kind == unknown && hint.Kind == hints.Other && hint.Name == "complex"
}

func isFiniteComplex(c *ir.Constant) bool {
	return c != nil && c.Kind == ir.ComplexConstant && !math.IsNaN((c.Real+c.Imag)*0)
}

func (b *builder) isComplex(v *value) bool {
	return isLikelyComplex(v) || isFiniteComplex(b.constantOf(v))
}

func (b *builder) newComplex(re, im ir.Value) *value {
	return b.newVirtual(virtualComplex, b.newScalar(float, re), b.newScalar(float, im))
}

func (b *builder) complexParts(v *value) []*value {
	if c := b.constantOf(v); isFiniteComplex(c) {
		return b.newComplex(b.f.Float(c.Real), b.f.Float(c.Imag)).parts
	}
	if v.kind == virtualComplex {
		return v.parts
	}
	object := b.object(v)
	b.emit(requireComplex, object)
	return b.newComplex(b.emit(readComplex[0], object), b.emit(readComplex[1], object)).parts
}

func (b *builder) finiteComplex(re, im ir.Value) *value {
	b.emit(requireFinite, re, im)
	return b.newComplex(re, im)
}

func (b *builder) makeComplex(args []*value) *value {
	return b.finiteComplex(b.asFloat(b.number(args[0])), b.asFloat(b.number(args[1])))
}

// complexOperator returns nil for what it leaves to the general operation.
func (b *builder) complexOperator(operator ir.Operator, args []*value) *value {
	if operator == ir.Neg {
		parts := b.complexParts(args[0])
		return b.finiteComplex(b.emit(floatNeg, parts[0].raw), b.emit(floatNeg, parts[1].raw))
	}
	isApart := b.f.Module.Minor >= keepsRealsApart
	isReal := func(v *value) bool { return !b.isComplex(v) }
	if operator > ir.TrueDiv || operator == ir.MatMul || operator == ir.TrueDiv && isApart && isReal(args[0]) ||
		slices.ContainsFunc(args, func(v *value) bool { return isReal(v) && !v.likely().isNumber() }) {
		return nil
	}
	var re, im [2]ir.Value
	for i, v := range args {
		if isReal(v) {
			re[i], im[i] = b.asFloat(b.number(v)), b.f.Float(0)
		} else {
			parts := b.complexParts(v)
			re[i], im[i] = parts[0].raw, parts[1].raw
		}
	}
	apply, rows := onFloats[operator], onComplexes[operator]
	realSide := slices.IndexFunc(args, isReal)
	switch {
	case rows[0] != nil && (!isApart || realSide < 0):
		return b.finiteComplex(b.emit(rows[0], re[0], im[0], re[1], im[1]), b.emit(rows[1], re[0], im[0], re[1], im[1]))
	case !isApart || realSide < 0:
		return b.finiteComplex(b.emit(apply, re[0], re[1]), b.emit(apply, im[0], im[1]))
	case rows[0] != nil:
		return b.finiteComplex(b.emit(apply, re[0], re[1]), b.emit(apply, im[1-realSide], re[realSide]))
	case operator == ir.Sub && realSide == 0:
		return b.finiteComplex(b.emit(apply, re[0], re[1]), b.emit(floatNeg, im[1]))
	}
	return b.finiteComplex(b.emit(apply, re[0], re[1]), im[1-realSide])
}

func (b *builder) partOfComplex(op *ir.Op) bool {
	owner, part := b.operand(op.Args[0]), slices.Index([]string{"real", "imag"}, b.nameArg(op, 1))
	return part >= 0 && b.isComplex(owner) && b.answer(op, b.bare(b.complexParts(owner)[part]))
}
