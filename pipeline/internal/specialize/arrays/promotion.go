package arrays

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// rule gives the type of a result from those of its operands, or None for what is left to NumPy.
// Python's numbers are weak from NumPy 2.
type rule func(left, right dtype.Type, isWeak bool) dtype.Type

// ofOne makes the rule of an operation on one operand, which is given twice.
func ofOne(result func(dtype.Type) dtype.Type) rule {
	return func(t, _ dtype.Type, _ bool) dtype.Type { return result(t) }
}

// results returns the types that a rule gives on either version of NumPy, and whether it may give none.
func (r rule) results(left, right dtype.Set) (types dtype.Set, mayFail bool) {
	for l := range left.All() {
		for t := range right.All() {
			for _, result := range [...]dtype.Type{r(l, t, false), r(l, t, true)} {
				types, mayFail = types|dtype.Of(result), mayFail || result == dtype.None
			}
		}
	}
	return types, mayFail
}

// table packs the result for each of some types into a word.
func table(b *core.Builder, types dtype.Set, result func(dtype.Type) dtype.Type) ir.Value {
	var packed uint64
	for t := range types.All() {
		packed |= uint64(result(t)) << (4 * t)
	}
	return b.Body.Int64(int64(packed))
}

// promote returns the tag of a result of two unboxed operands, and the types that it may name.
func promote(b *core.Builder, r rule, left, right *core.Value) (ir.Value, dtype.Set) {
	leftTypes, rightTypes := left.LikelyDtypes(), right.LikelyDtypes()
	types, mayFail := r.results(leftTypes, rightTypes)
	if types.Sole() != dtype.None && !mayFail {
		return b.Tag(types.Sole()), types
	}
	// The tag on one side chooses a table, in which that on the other finds the result.
	chooser, finder, oriented := left, right, r
	if len(slices.Collect(leftTypes.All())) > len(slices.Collect(rightTypes.All())) {
		chooser, finder, oriented = right, left, func(x, y dtype.Type, isWeak bool) dtype.Type { return r(y, x, isWeak) }
	}
	chosen := ir.NoValue
	for t := range chooser.LikelyDtypes().All() {
		forVersion := func(isWeak bool) ir.Value {
			return table(b, finder.LikelyDtypes(), func(other dtype.Type) dtype.Type { return oriented(t, other, isWeak) })
		}
		next := forVersion(true)
		if old := forVersion(false); old != next {
			next = numbers.Choose(b, b.Emit(core.IsNonZero, b.Emit(Expected, b.Emit(isVersion1), b.Body.Int(0))), old, next)
		}
		if chosen != ir.NoValue && chosen != next {
			next = numbers.Choose(b, b.Compare(ir.Eq, b.NewScalar(core.Integer, b.TagOf(chooser)), b.KnownInt(int64(t))).Raw, next, chosen)
		}
		chosen = next
	}
	return settleTag(b, b.Emit(lookUp, chosen, b.TagOf(finder)), types, mayFail), types
}

// promoteOne is promote for one operand.
func promoteOne(b *core.Builder, result func(dtype.Type) dtype.Type, v *core.Value) (ir.Value, dtype.Set) {
	types, mayFail := ofOne(result).results(v.LikelyDtypes(), v.LikelyDtypes())
	if types.Sole() != dtype.None && !mayFail {
		return b.Tag(types.Sole()), types
	}
	return settleTag(b, b.Emit(lookUp, table(b, v.LikelyDtypes(), result), b.TagOf(v)), types, mayFail), types
}

func settleTag(b *core.Builder, tag ir.Value, types dtype.Set, mayFail bool) ir.Value {
	if mayFail {
		b.Emit(requireAmong, tag, b.Body.Int(int(types)))
	}
	if types.Sole() != dtype.None {
		return b.Tag(types.Sole())
	}
	return tag
}

// only makes a rule give none but some types.
func (r rule) only(types dtype.Set) rule {
	return func(left, right dtype.Type, isWeak bool) dtype.Type { return among(r(left, right, isWeak), types) }
}

func among(t dtype.Type, types dtype.Set) dtype.Type {
	if types.Has(t) {
		return t
	}
	return dtype.None
}

// ruleOf returns the rule of an arithmetic operator.
func ruleOf(operator ir.Operator) rule {
	common := rule(dtype.Common)
	switch operator {
	case ir.TrueDiv:
		return func(left, right dtype.Type, isWeak bool) dtype.Type {
			return dtype.Quotient(common(left, right, isWeak))
		}
	case ir.And, ir.Or, ir.Xor:
		return common.only(dtype.Ints | dtype.Bools)
	case ir.LShift, ir.RShift:
		return common.only(dtype.Ints)
	case ir.Pow:
		// NumPy converts both operands only by way of a ufunc, whose powers of floats round otherwise.
		return func(left, right dtype.Type, isWeak bool) dtype.Type {
			if t := common(left, right, isWeak); t == left || t == right || dtype.Ints.Has(t) {
				return among(t, dtype.Ints|dtype.Floats)
			}
			return dtype.None
		}
	case ir.MatMul:
		return common.only(0)
	}
	return common.only(dtype.Ints | dtype.Floats)
}

// comparedAs is the rule of the type in which two floats are compared.
func comparedAs(left, right dtype.Type, isWeak bool) dtype.Type {
	if dtype.Common(left, right, isWeak) == dtype.Float32 {
		return dtype.Float32
	}
	return dtype.Float64
}

// truthType is the rule of a comparison's result.
func truthType(left, right dtype.Type, _ bool) dtype.Type {
	if dtype.Python.Has(left) && dtype.Python.Has(right) {
		return dtype.PyBool
	}
	return dtype.Bool
}

// keepsType is the type of abs(x) and -x, which on a bool are left to Python and NumPy.
func keepsType(t dtype.Type) dtype.Type { return among(t, dtype.Ints|dtype.Floats) }
