package specialize

import (
	"maps"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// numbersKnowledge is of ints, floats, bools and complex numbers.
var numbersKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{
		ir.Truth: (*builder).truthOfNumber, ir.GetAttr: (*builder).partOfComplex, ir.SumStep: (*builder).sumStep, ir.SumEnd: (*builder).sumEnd,
		ir.Store: (*builder).unboxStoredConstant, ir.Init: (*builder).unboxStoredConstant,
	},
	Operator: (*builder).operator,
	Builtins: map[string]builtinForm{
		"abs":     {Takes: func(args []*value) bool { return notBools(args) || isLikelyComplex(args[0]) }, Apply: (*builder).abs},
		"min":     {Takes: notBools, Apply: func(b *builder, args []*value) *value { return b.extreme(ir.Lt, args) }},
		"max":     {Takes: notBools, Apply: func(b *builder, args []*value) *value { return b.extreme(ir.Gt, args) }},
		"float":   {Takes: allNumbers, Apply: (*builder).makeFloat},
		"bool":    {Takes: allNumbers, Apply: func(b *builder, args []*value) *value { return b.truthOf(b.number(args[0])) }},
		"divmod":  {Takes: allInts, Apply: (*builder).divmod},
		"complex": {Takes: allNumbers, Apply: (*builder).makeComplex},
	},
}

var notBools = eachLikely(func(k kind) bool { return k.isNumber() && k != boolean })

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
	onMixed     = byOperator(ir.Guard, "mixed_", ir.Float, ir.Takes(ir.Float, ir.Float, ir.Bool), ir.FloorDiv, ir.Mod)
	comparisons = byOperator(ir.Computation, "is_", ir.Bool, ir.Takes(ir.Scalar, ir.Scalar), ir.Lt, ir.Le, ir.Eq, ir.Ne, ir.Gt, ir.Ge)

	floatSquare = ir.Guard("checked_float_square", ir.Float, ir.Float)
	floatNeg    = ir.Computation("float_neg", ir.Float, ir.Float)
	settleMixed = ir.Guard("settle_mixed", ir.Float, ir.Float, ir.Bool)
)

// stepped adds what is known not to overflow.
func (b *builder) stepped(v, step *value) *value {
	bounds, _ := resultBounds(ir.Add, v.bounds, step.bounds)
	return b.newInt(b.emit(safeInt[ir.Add], v.raw, step.raw), bounds)
}
