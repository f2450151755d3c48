package arrays

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/calls"
	"github.com/pleach/pleach/pipeline/internal/specialize/containers"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// call is for NumPy's functions and types on numbers, and for Python's builtins on NumPy's scalars.
func call(b *core.Builder, op *ir.Op) bool {
	callee := b.Operand(op.Args[0])
	args, known := b.ArgumentsOf(op)
	hint := callee.Hint.Sole()
	isNumber := func(v *core.Value) bool { return v.LikelyDtypes() != 0 }
	if !known || callee.Kind != core.Unknown || hint.Kind != hints.Builtin || args.Keywords != nil || len(args.Values) == 0 ||
		slices.ContainsFunc(args.Values, func(v *core.Value) bool { return !isNumber(v) }) {
		return false
	}
	name, isNumPys := strings.CutPrefix(hint.Name, "numpy.")
	if !isNumPys {
		return someScalar(args.Values) && callWithPlainNumbers(b, op, builtins.Lookup(name), len(args.Values))
	}
	var result *core.Value
	if t := dtype.Named(name); t != dtype.None && len(args.Values) == 1 {
		b.Emit(requireType, b.Object(callee), b.Tag(t))
		result = converted(b, b.Number(args.Values[0]), b.Tag(t), dtype.Of(t))
	} else if f, known := dtype.UfuncNamed(name); known && f.Inputs == len(args.Values) {
		result = callUfunc(b, callee, f, args.Values)
	}
	if result == nil {
		return false
	}
	b.OutlivesUse(callee)
	return b.Answer(op, result)
}

// exactFunctions are the ufuncs that C computes as NumPy does.
var exactFunctions = map[string]*ir.Prim{
	"sqrt": ir.Computation("np_sqrt", ir.Float, ir.Float), "fabs": dropSign,
	"floor": ir.Computation("np_floor", ir.Float, ir.Float), "ceil": ir.Computation("np_ceil", ir.Float, ir.Float),
	"trunc": ir.Computation("np_trunc", ir.Float, ir.Float), "rint": ir.Computation("np_rint", ir.Float, ir.Float),
	"isnan": ir.Computation("math_isnan", ir.Bool, ir.Float), "isinf": ir.Computation("math_isinf", ir.Bool, ir.Float),
	"isfinite": ir.Computation("math_isfinite", ir.Bool, ir.Float),
}

func callUfunc(b *core.Builder, callee *core.Value, f dtype.Ufunc, args []*core.Value) *core.Value {
	first, last := args[0], args[len(args)-1]
	r := rule(func(left, right dtype.Type, isWeak bool) dtype.Type {
		if f.Inputs == 2 {
			left = dtype.Common(left, right, isWeak)
		}
		return f.Result(left)
	})
	isExtreme := f.Name == "minimum" || f.Name == "maximum"
	if !isInDouble(first) && !isInDouble(last) && isExtreme {
		r = r.only(dtype.Ints)
	}
	if types, _ := r.results(first.LikelyDtypes(), last.LikelyDtypes()); types == 0 || f.Inputs == 2 && !isExtreme {
		return nil
	}
	b.Emit(requireUfunc, b.Object(callee), b.Body.Str(f.Name))
	b.Number(first)
	switch {
	case isExtreme:
		return pickOne(b, f.Name == "minimum", r, first, b.Number(last))
	case f.Name == "absolute":
		return absolute(b, first, f.Result)
	}
	tag, types := promoteOne(b, f.Result, first)
	if f.Name == "square" && !isInDouble(first) {
		return fitted(b, numbers.Arithmetic(b, ir.Mul, anyInt(b, first), anyInt(b, first)), tag, types)
	}
	switch x, prim := exactDouble(b, first), exactFunctions[f.Name]; {
	case f.Name == "square":
		return onDoubles(b, ir.Mul, x, x, tag, types)
	case prim == nil:
		return b.NewNumPy(b.Emit(applyUfunc, b.Body.Str(f.Name), x, tag), tag, types)
	case prim.Result == ir.Bool:
		return b.NewNumPy(b.AsInt(b.NewScalar(core.Boolean, b.Emit(prim, x))).Raw, tag, types)
	default:
		raw := rounded(b, b.Emit(prim, x), tag, types)
		b.Emit(RequireInRange, raw, tag)
		return b.NewNumPy(raw, tag, types)
	}
}

// pickOne is np.minimum or np.maximum.
func pickOne(b *core.Builder, isLeast bool, r rule, left, right *core.Value) *core.Value {
	tag, types := promote(b, r, left, right)
	var x, y *core.Value
	if isInDouble(left) || isInDouble(right) {
		x, y = b.NewScalar(core.Float, operandIn(b, left, tag, types)), b.NewScalar(core.Float, operandIn(b, right, tag, types))
		b.Emit(requireOrdered, x.Raw, y.Raw)
	} else {
		x, y = wordIn(b, left, tag, types), wordIn(b, right, tag, types)
	}
	isLess := b.Compare(ir.Lt, x, y).Raw
	if !isLeast {
		x, y = y, x
	}
	return b.NewNumPy(numbers.Choose(b, isLess, x.Raw, y.Raw), tag, types)
}

// callWithPlainNumbers is for a builtin that asks only for its arguments' values, as floats or as indices.
func callWithPlainNumbers(b *core.Builder, op *ir.Op, row *builtins.Row, count int) bool {
	var convert func(*core.Value) *core.Value
	operands := op.Args[len(op.Args)-count:]
	switch {
	case row.Name == "range", row.Name == "chr", row.Typed.Takes == builtins.Int:
		if slices.ContainsFunc(b.Operands(operands), func(v *core.Value) bool { return !isIndex(v) }) {
			return false
		}
		convert = func(v *core.Value) *core.Value { return plainInt(b, v, dtype.Ints) }
	case row.Name == "int", row.Name == "float", row.Name == "bool":
		convert = func(v *core.Value) *core.Value { return plainNumber(b, v) }
	case row.Name == "round" && count == 1:
		convert = func(v *core.Value) *core.Value {
			promoteOne(b, keepsType, v)
			return plainNumber(b, v)
		}
	case row.Owner == "math" && row.Typed.Takes == builtins.Float && row.Name != "math.trunc":
		convert = func(v *core.Value) *core.Value { return b.NewScalar(core.Float, exactDouble(b, v)) }
	default:
		return false
	}
	return withOperands(b, op, operands, convert, calls.Knowledge.Handlers[op.Prim])
}

// withPlainIndex is for a list, a str or the like under one of NumPy's ints.
func withPlainIndex(b *core.Builder, op *ir.Op) bool {
	if key := b.Operand(op.Args[1]); !isScalar(key) || !isIndex(key) || !b.Operand(op.Args[0]).Likely().IsSequence() {
		return false
	}
	return withOperands(b, op, op.Args[1:2], func(v *core.Value) *core.Value { return plainInt(b, v, dtype.Ints) }, containers.Knowledge.Handlers[op.Prim])
}

// withOperands offers an operation to a handler, with some of Python's numbers in the place of NumPy's scalars.
func withOperands(b *core.Builder, op *ir.Op, operands []ir.Value, convert func(*core.Value) *core.Value, handle core.Handler) bool {
	for _, temp := range operands {
		if v := b.Operand(temp); isScalar(v) {
			b.DefineAsIs(temp, convert(b.Number(v)))
			defer b.DefineAsIs(temp, v)
		}
	}
	return handle(b, op)
}
