// Package numbers does arithmetic on unboxed values.
//
// An int is a 64-bit word with an interval that bounds it. An operator whose result may not
// fit is a guard, and one that the bounds show to be safe is not: in `(i & 255) * 3` the mask
// gives [0, 255], so the product needs no check. A float is a double. A number that may be
// either is a double and a flag. Hash functions, which outgrow a word at every step and
// are cut back by a mask, get two words. A complex number is two doubles.
//
// Whatever would raise, or give a result that does not fit, deoptimises.
package numbers

import (
	"maps"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of ints, floats, bools and complex numbers.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{
		ir.Truth: truthOfNumber, ir.GetAttr: partOfComplex, ir.SumStep: sumStep, ir.SumEnd: sumEnd,
		ir.Store: unboxStoredConstant, ir.Init: unboxStoredConstant,
	},
	Operator: operator,
	Builtins: map[string]core.BuiltinForm{
		"abs":     {Takes: func(args []*core.Value) bool { return notBools(args) || isLikelyComplex(args[0]) }, Apply: abs},
		"min":     {Takes: notBools, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return extreme(b, ir.Lt, args) }},
		"max":     {Takes: notBools, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return extreme(b, ir.Gt, args) }},
		"float":   {Takes: core.AllNumbers, Apply: makeFloat},
		"bool":    {Takes: core.AllNumbers, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return truthOf(b, b.Number(args[0])) }},
		"divmod":  {Takes: core.AllInts, Apply: divmod},
		"complex": {Takes: core.AllNumbers, Apply: makeComplex},
	},
}

var notBools = core.EachLikely(func(k core.Kind) bool { return k.IsNumber() && k != core.Boolean })

// byOperator makes a primitive for each of some operators, whose name follows a prefix.
func byOperator(row func(string, ir.Type, ...ir.Type) *ir.Prim, prefix string, result ir.Type, args []ir.Type, operators ...ir.Operator) map[ir.Operator]*ir.Prim {
	prims := map[ir.Operator]*ir.Prim{}
	for _, operator := range operators {
		prims[operator] = row(prefix+operator.String(), result, args...)
	}
	return prims
}

var (
	twoInts, twoFloats = ir.Takes(ir.Int, ir.Int), ir.Takes(ir.Float, ir.Float)

	// safeInt is for operands whose bounds leave nothing to check.
	safeInt    = byOperator(ir.Computation, "safe_", ir.Int, twoInts, ir.Add, ir.Sub, ir.Mul, ir.FloorDiv, ir.Mod, ir.LShift, ir.RShift, ir.And, ir.Or, ir.Xor)
	checkedInt = byOperator(ir.Guard, "checked_", ir.Int, twoInts, ir.Add, ir.Sub, ir.Mul, ir.FloorDiv, ir.Mod, ir.Pow, ir.LShift, ir.RShift)
	// byLikelyDivisor takes the constant that the divisor is likely to be, which spares the processor a division.
	byLikelyDivisor = byOperator(ir.Guard, "likely_", ir.Int, ir.Takes(ir.Int, ir.Int, ir.Int), ir.FloorDiv, ir.Mod)
	onBools         = byOperator(ir.Computation, "bool_", ir.Bool, ir.Takes(ir.Bool, ir.Bool), ir.And, ir.Or, ir.Xor)
	onFloats        = func() map[ir.Operator]*ir.Prim {
		prims := byOperator(ir.Computation, "float_", ir.Float, twoFloats, ir.Add, ir.Sub, ir.Mul)
		maps.Copy(prims, byOperator(ir.Guard, "checked_float_", ir.Float, twoFloats, ir.TrueDiv, ir.FloorDiv, ir.Mod, ir.Pow))
		return prims
	}()
	// onMixed takes a Bool that says whether both operands stand for ints.
	onMixed = byOperator(ir.Guard, "mixed_", ir.Float, ir.Takes(ir.Float, ir.Float, ir.Bool), ir.FloorDiv, ir.Mod)

	floatSquare = ir.Guard("checked_float_square", ir.Float, ir.Float)
	floatNeg    = ir.Computation("float_neg", ir.Float, ir.Float)
	settleMixed = ir.Guard("settle_mixed", ir.Float, ir.Float, ir.Bool)
)

// Arithmetic applies an operator to two unboxed numbers, with Python's result.
func Arithmetic(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	return arithmetic(b, operator, left, right)
}

// Unchecked applies an operator to two words, and wraps.
func Unchecked(b *core.Builder, operator ir.Operator, left, right ir.Value) ir.Value {
	return b.Emit(safeInt[operator], left, right)
}

// Choose gives one of two values of one type, by a Bool.
func Choose(b *core.Builder, test, ifSo, ifNot ir.Value) ir.Value {
	return b.Emit(choose[b.Body.Values[ifSo].Type], test, ifSo, ifNot)
}

// Stepped adds what is known not to overflow.
func Stepped(b *core.Builder, v, step *core.Value) *core.Value {
	bounds, _ := core.ResultBounds(ir.Add, v.Bounds, step.Bounds)
	return b.NewInt(b.Emit(safeInt[ir.Add], v.Raw, step.Raw), bounds)
}
