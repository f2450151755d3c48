package numbers

import (
	"math"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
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

func isLikelyComplex(v *core.Value) bool {
	hint := v.Hint.Sole()
	return v.Kind == core.VirtualComplex || v.Kind == core.Unknown && hint.Kind == hints.Other && hint.Name == "complex"
}

func isFiniteComplex(c *ir.Constant) bool {
	return c != nil && c.Kind == ir.ComplexConstant && !math.IsNaN((c.Real+c.Imag)*0)
}

func isComplex(b *core.Builder, v *core.Value) bool {
	return isLikelyComplex(v) || isFiniteComplex(b.ConstantOf(v))
}

func newComplex(b *core.Builder, re, im ir.Value) *core.Value {
	return b.NewVirtual(core.VirtualComplex, b.NewScalar(core.Float, re), b.NewScalar(core.Float, im))
}

func complexParts(b *core.Builder, v *core.Value) []*core.Value {
	if c := b.ConstantOf(v); isFiniteComplex(c) {
		return newComplex(b, b.Body.Float(c.Real), b.Body.Float(c.Imag)).Parts
	}
	if v.Kind == core.VirtualComplex {
		return v.Parts
	}
	object := b.Object(v)
	b.Emit(requireComplex, object)
	return newComplex(b, b.Emit(readComplex[0], object), b.Emit(readComplex[1], object)).Parts
}

func finiteComplex(b *core.Builder, re, im ir.Value) *core.Value {
	b.Emit(requireFinite, re, im)
	return newComplex(b, re, im)
}

func makeComplex(b *core.Builder, args []*core.Value) *core.Value {
	return finiteComplex(b, b.AsFloat(b.Number(args[0])), b.AsFloat(b.Number(args[1])))
}

// complexOperator returns nil for what it leaves to the general operation.
func complexOperator(b *core.Builder, operator ir.Operator, args []*core.Value) *core.Value {
	if operator == ir.Neg {
		parts := complexParts(b, args[0])
		return finiteComplex(b, b.Emit(floatNeg, parts[0].Raw), b.Emit(floatNeg, parts[1].Raw))
	}
	isApart := b.Body.Module.Minor >= keepsRealsApart
	isReal := func(v *core.Value) bool { return !isComplex(b, v) }
	if operator > ir.TrueDiv || operator == ir.MatMul || operator == ir.TrueDiv && isApart && isReal(args[0]) ||
		slices.ContainsFunc(args, func(v *core.Value) bool { return isReal(v) && !v.Likely().IsNumber() }) {
		return nil
	}
	var re, im [2]ir.Value
	for i, v := range args {
		if isReal(v) {
			re[i], im[i] = b.AsFloat(b.Number(v)), b.Body.Float(0)
		} else {
			parts := complexParts(b, v)
			re[i], im[i] = parts[0].Raw, parts[1].Raw
		}
	}
	apply, rows := onFloats[operator], onComplexes[operator]
	realSide := slices.IndexFunc(args, isReal)
	switch {
	case rows[0] != nil && (!isApart || realSide < 0):
		return finiteComplex(b, b.Emit(rows[0], re[0], im[0], re[1], im[1]), b.Emit(rows[1], re[0], im[0], re[1], im[1]))
	case !isApart || realSide < 0:
		return finiteComplex(b, b.Emit(apply, re[0], re[1]), b.Emit(apply, im[0], im[1]))
	case rows[0] != nil:
		return finiteComplex(b, b.Emit(apply, re[0], re[1]), b.Emit(apply, im[1-realSide], re[realSide]))
	case operator == ir.Sub && realSide == 0:
		return finiteComplex(b, b.Emit(apply, re[0], re[1]), b.Emit(floatNeg, im[1]))
	}
	return finiteComplex(b, b.Emit(apply, re[0], re[1]), im[1-realSide])
}

func partOfComplex(b *core.Builder, op *ir.Op) bool {
	owner, part := b.Operand(op.Args[0]), slices.Index([]string{"real", "imag"}, b.NameArg(op, 1))
	return part >= 0 && isComplex(b, owner) && b.Answer(op, b.Bare(complexParts(b, owner)[part]))
}
