package arrays

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// The conversions between the ways in which a number is held.

// doubles are the types that a double holds whole.
const doubles dtype.Set = 1<<dtype.Float64 | 1<<dtype.PyFloat

func isScalar(v *core.Value) bool { return v.Likely().IsNumPy() }

// someScalar reports whether all values are likely to be numbers, and at least one NumPy's.
func someScalar(values []*core.Value) bool {
	return slices.ContainsFunc(values, isScalar) && !slices.ContainsFunc(values, func(v *core.Value) bool { return v.LikelyDtypes() == 0 })
}

// isInDouble reports whether a number is likely to be held in a double.
func isInDouble(v *core.Value) bool {
	k := v.Likely()
	return k == core.Float || k == core.Mixed || k == core.NumPyFloat
}

// plainInt guards that an unboxed number has one of some whole types, and returns the int of Python's that equals it.
func plainInt(b *core.Builder, v *core.Value, allowed dtype.Set) *core.Value {
	types, raw := v.LikelyDtypes(), v.Raw
	if !types.Within(allowed) {
		b.Emit(requireAmong, b.TagOf(v), b.Body.Int(int(allowed)))
	}
	switch {
	case core.IsWholeKind(v.Kind):
		return b.AsInt(v)
	case isInDouble(v):
		raw = b.Emit(toInt, raw)
	}
	return b.NewInt(raw, (types & allowed).Bounds())
}

// anyInt is plainInt for where a bool will do too.
func anyInt(b *core.Builder, v *core.Value) *core.Value {
	return plainInt(b, v, dtype.Ints|dtype.Bools)
}

// exactDouble returns an unboxed number as a double, and guards that this loses nothing.
func exactDouble(b *core.Builder, v *core.Value) ir.Value {
	if isInDouble(v) {
		return v.Raw
	}
	return b.AsExactFloat(b.Bare(anyInt(b, v)))
}

// fitted guards that an int fits a type.
func fitted(b *core.Builder, n *core.Value, tag ir.Value, types dtype.Set) *core.Value {
	mayOverflow := false
	for t := range (types &^ dtype.Bools).All() {
		mayOverflow = mayOverflow || !n.Bounds.Within(dtype.Of(t).Bounds())
	}
	if mayOverflow {
		b.Emit(RequireFits, n.Raw, tag)
	}
	return b.NewNumPy(n.Raw, tag, types)
}

// converted returns what a store, or a call of a scalar type, makes of an unboxed number.
func converted(b *core.Builder, v *core.Value, tag ir.Value, types dtype.Set) *core.Value {
	switch from := v.LikelyDtypes(); {
	case types.Within(dtype.Bools):
		return b.NewNumPy(b.AsInt(truthOf(b, v)).Raw, tag, types)
	case !isInDouble(v) && types.Within(dtype.Ints):
		return fitted(b, anyInt(b, v), tag, types)
	case types.Within(doubles), from == types && types.Sole() != dtype.None:
		return b.NewNumPy(exactDouble(b, v), tag, types)
	}
	number := exactDouble(b, v)
	result := b.Emit(Convert, number, tag)
	b.Emit(CheckConversion, result, tag, number)
	return b.NewNumPy(result, tag, types)
}

// operandIn returns an unboxed number as a double, after NumPy has given a weak one the type of the result.
func operandIn(b *core.Builder, v *core.Value, tag ir.Value, types dtype.Set) ir.Value {
	if v.LikelyDtypes()&dtype.Python == 0 || types.Within(doubles) {
		return exactDouble(b, v)
	}
	return converted(b, b.NewScalar(core.Float, exactDouble(b, v)), tag, types).Raw
}

func truthOf(b *core.Builder, v *core.Value) *core.Value {
	return b.NewScalar(core.Boolean, b.Emit(core.IsNonZero, v.Raw))
}

func truthOfScalar(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	return v.LikelyAsIs().IsNumPy() && b.Answer(op, truthOf(b, b.Number(v)))
}

// plainNumber returns the int or the float of Python's that stands for an unboxed number wherever only its value matters.
func plainNumber(b *core.Builder, v *core.Value) *core.Value {
	switch v.Kind {
	case core.NumPyFloat:
		return b.NewScalar(core.Float, v.Raw)
	case core.NumPyInt:
		return anyInt(b, v)
	}
	return v
}
