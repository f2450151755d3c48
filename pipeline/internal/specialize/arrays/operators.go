package arrays

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// operator is arithmetic or a comparison on numbers, of which one is likely to be NumPy's.
func operator(b *core.Builder, op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.Operands(op.Args)
	if !someScalar(args) || slices.Contains(core.LikelyOperands(operator, args), core.Unknown) {
		return false
	}
	var result *core.Value
	switch {
	case len(args) == 1:
		result = unary(b, operator, args[0])
	case !core.IsComparison(operator):
		result = arithmetic(b, operator, args[0], args[1])
	case op.Prim.Result == ir.Bool:
		result = compare(b, operator, b.Number(args[0]), b.Number(args[1]))
	default:
		truth := b.AsInt(compare(b, operator, b.Number(args[0]), b.Number(args[1])))
		tag, types := promote(b, truthType, args[0], args[1])
		result = b.NewNumPy(truth.Raw, tag, types)
	}
	return result != nil && b.Answer(op, result)
}

// compare gives one of Python's bools.
func compare(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	if !isInDouble(left) && !isInDouble(right) {
		return b.Compare(operator, anyInt(b, left), anyInt(b, right))
	}
	tag, types := promote(b, comparedAs, left, right)
	return b.Compare(operator, b.NewScalar(core.Float, operandIn(b, left, tag, types)), b.NewScalar(core.Float, operandIn(b, right, tag, types)))
}

// arithmetic returns nil for what it leaves to NumPy.
func arithmetic(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	r := ruleOf(operator)
	inDoubles := operator == ir.TrueDiv || operator < ir.LShift && (isInDouble(left) || isInDouble(right))
	if !inDoubles {
		r = r.only(dtype.Ints | dtype.Bools)
	}
	if types, _ := r.results(left.LikelyDtypes(), right.LikelyDtypes()); types == 0 {
		return nil
	}
	tag, types := promote(b, r, b.Number(left), b.Number(right))
	if inDoubles {
		return onDoubles(b, operator, operandIn(b, left, tag, types), operandIn(b, right, tag, types), tag, types)
	}
	x, y := wordIn(b, left, tag, types), wordIn(b, right, tag, types)
	if operator == ir.LShift && types&(dtype.Python|dtype.Of(dtype.Uint64)) == 0 {
		// A shift wraps in silence.
		b.Within(y, interval.Of(0, core.WordBits-1))
		return b.NewNumPy(b.Emit(wrap, numbers.Unchecked(b, operator, x.Raw, y.Raw), tag), tag, types)
	}
	return fitted(b, numbers.Arithmetic(b, operator, x, y), tag, types)
}

// wordIn returns an operand as an int. A weak one has to fit the type of the result.
func wordIn(b *core.Builder, v *core.Value, tag ir.Value, types dtype.Set) *core.Value {
	n := b.Bare(anyInt(b, v))
	if v.LikelyDtypes().Has(dtype.PyInt) {
		fitted(b, n, tag, types)
	}
	return n
}

func rounded(b *core.Builder, raw, tag ir.Value, types dtype.Set) ir.Value {
	if types.Within(doubles) {
		return raw
	}
	return b.Emit(Round, raw, tag)
}

func onDoubles(b *core.Builder, operator ir.Operator, x, y, tag ir.Value, types dtype.Set) *core.Value {
	var raw ir.Value
	switch operator {
	case ir.Add, ir.Sub, ir.Mul:
		raw = numbers.Arithmetic(b, operator, b.NewScalar(core.Float, x), b.NewScalar(core.Float, y)).Raw
	case ir.TrueDiv:
		raw = b.Emit(Divide, x, y)
	default:
		raw = b.Emit(onFloats[operator], x, y, tag)
	}
	switch raw = rounded(b, raw, tag, types); operator {
	case ir.Add, ir.Sub:
		b.Emit(CheckSum, raw, tag, x, y)
	case ir.Mul:
		b.Emit(CheckProduct, raw, tag, x, y)
	case ir.TrueDiv:
		b.Emit(CheckQuotient, raw, tag, x, y)
	case ir.Pow:
		b.Emit(RequireInRange, raw, tag)
		b.Emit(CheckProduct, raw, tag, x, x)
	default:
		b.Emit(RequireInRange, raw, tag)
	}
	return b.NewNumPy(raw, tag, types)
}

func unary(b *core.Builder, operator ir.Operator, v *core.Value) *core.Value {
	result := keepsType
	switch types := v.LikelyDtypes(); {
	case operator == ir.Invert && types == dtype.Of(dtype.Bool):
		return b.NewNumPy(numbers.Unchecked(b, ir.Xor, anyInt(b, b.Number(v)).Raw, b.Body.Int(1)), ir.NoValue, types)
	case operator == ir.Invert:
		result = func(t dtype.Type) dtype.Type { return among(t, dtype.Ints&^dtype.Of(dtype.Uint64)) }
	}
	if types, _ := ofOne(result).results(v.LikelyDtypes(), v.LikelyDtypes()); types == 0 {
		return nil
	}
	switch tag, types := promoteOne(b, result, b.Number(v)); {
	case operator == ir.Invert:
		return b.NewNumPy(b.Emit(wrap, numbers.Unchecked(b, ir.Xor, anyInt(b, v).Raw, b.Body.Int(-1)), tag), tag, types)
	case operator == ir.Pos:
		return b.NewNumPy(v.Raw, tag, types)
	case isInDouble(v):
		return exactIn(b, b.Emit(negate, v.Raw), tag, types)
	default:
		return fitted(b, numbers.Arithmetic(b, ir.Sub, b.KnownInt(0), anyInt(b, v)), tag, types)
	}
}

// exactIn is for a result that is right as it is if it is a float, and has to fit if it is an int.
func exactIn(b *core.Builder, raw, tag ir.Value, types dtype.Set) *core.Value {
	if !types.Within(dtype.Floats) {
		raw = b.Emit(Round, raw, tag)
		b.Emit(CheckSum, raw, tag, raw, raw)
	}
	return b.NewNumPy(raw, tag, types)
}

func absolute(b *core.Builder, v *core.Value, result func(dtype.Type) dtype.Type) *core.Value {
	tag, types := promoteOne(b, result, v)
	if isInDouble(v) {
		return exactIn(b, b.Emit(dropSign, v.Raw), tag, types)
	}
	n := anyInt(b, v)
	negated := numbers.Arithmetic(b, ir.Sub, b.KnownInt(0), n)
	raw := numbers.Choose(b, b.Compare(ir.Lt, n, b.KnownInt(0)).Raw, negated.Raw, n.Raw)
	return fitted(b, b.NewInt(raw, interval.Of(0, max(n.Bounds.High, negated.Bounds.High))), tag, types)
}

// extreme is Python's min or max: the first argument that no later one is better than, with its own type.
func extreme(b *core.Builder, better ir.Operator, args []*core.Value) *core.Value {
	inDoubles := slices.ContainsFunc(args, isInDouble)
	var best *core.Value
	for _, v := range args {
		var raw ir.Value
		if b.Number(v); !inDoubles {
			raw = anyInt(b, v).Raw
		} else if raw = exactDouble(b, v); isInDouble(v) {
			// The result has no box, and a NaN's identity can matter.
			b.Emit(core.RequireNotNaN, raw)
		}
		challenger := b.NewNumPy(raw, b.TagOf(v), v.LikelyDtypes())
		if best != nil {
			wins := compare(b, better, challenger, best).Raw
			challenger = b.NewNumPy(numbers.Choose(b, wins, raw, best.Raw), numbers.Choose(b, wins, challenger.Whole, best.Whole), challenger.Dtypes|best.Dtypes)
		}
		best = challenger
	}
	return best
}

// sumStep is for sum() from Python 3.12, which corrects nothing once it has met one of NumPy's scalars.
func sumStep(b *core.Builder, op *ir.Op) bool {
	total, correction, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	if !total.IsSureScalar() || total.LikelyDtypes() == 0 || correction.Kind != core.Float || correction.Unsure || !isScalar(item) || item.LikelyDtypes()&dtype.Python != 0 {
		return false
	}
	b.Emit(core.Require, b.Emit(ir.Not, truthOf(b, correction).Raw))
	sum := arithmetic(b, ir.Add, total, item)
	return sum != nil && b.Define(op.Out[1], correction) && b.Answer(op, sum)
}

func sumEnd(b *core.Builder, op *ir.Op) bool {
	total, correction := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	if !total.Kind.IsNumPy() || correction.Kind != core.Float || correction.Unsure {
		return false
	}
	b.Emit(core.Require, b.Emit(ir.Not, truthOf(b, correction).Raw))
	return b.Answer(op, total)
}
