package specialize

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// builtin is a form of a builtin or a math function that needs no call.
type builtin struct {
	least, most int
	// takes says whether it applies to arguments of their likely kinds.
	takes func(args []*value) bool
	apply func(b *builder, args []*value) *value
}

func each(test func(kind) bool) func([]*value) bool {
	return func(args []*value) bool {
		return !slices.ContainsFunc(args, func(v *value) bool { return !test(v.likely()) })
	}
}

var (
	anything = each(func(kind) bool { return true })
	numbers  = each(kind.isNumber)
	ints     = each(func(k kind) bool { return k == integer })
	notBools = each(func(k kind) bool { return k.isNumber() && k != boolean })
)

const mostZipped = 6

var builtinCalls map[string]*builtin

func init() {
	builtinCalls = map[string]*builtin{
		"range":      {1, 3, ints, (*builder).makeRange},
		"enumerate":  {1, 2, func(args []*value) bool { return ints(args[1:]) }, (*builder).makeEnumerate},
		"zip":        {1, mostZipped, anything, func(b *builder, args []*value) *value { return b.newVirtual(zipper, b.iterators(args)...) }},
		"reversed":   {1, 1, func(args []*value) bool { return canReverse(args[0]) }, (*builder).makeReversed},
		"len":        {1, 1, anything, (*builder).length},
		"abs":        {1, 1, func(args []*value) bool { return notBools(args) || isLikelyComplex(args[0]) }, (*builder).abs},
		"min":        {2, 8, notBools, func(b *builder, args []*value) *value { return b.extreme(ir.Lt, args) }},
		"max":        {2, 8, notBools, func(b *builder, args []*value) *value { return b.extreme(ir.Gt, args) }},
		"int":        {1, 1, numbers, toInt(guard("float_to_int", ir.Int, "pl_float_to_int($0, &$r)"))},
		"round":      {1, 1, notBools, toInt(guard("round", ir.Int, "pl_float_to_int(nearbyint($0), &$r)"))},
		"float":      {1, 1, numbers, (*builder).toFloat},
		"bool":       {1, 1, numbers, func(b *builder, args []*value) *value { return b.truthOf(b.number(args[0])) }},
		"divmod":     {2, 2, ints, (*builder).divmod},
		"ord":        {1, 1, each(isText), (*builder).ord},
		"str":        {1, 1, hasPlainText, (*builder).textOf},
		"complex":    {2, 2, numbers, (*builder).makeComplex},
		"isinstance": {2, 2, func(args []*value) bool { return namesPlainClasses(args[1]) }, (*builder).isInstance},
		"chr":        {1, 1, ints, (*builder).chr},

		"math.floor":    {1, 1, notBools, toInt(guard("floor", ir.Int, "pl_float_floor($0, &$r)"))},
		"math.ceil":     {1, 1, notBools, toInt(guard("ceil", ir.Int, "pl_float_ceil($0, &$r)"))},
		"math.trunc":    {1, 1, notBools, toInt(guard("trunc", ir.Int, "pl_float_to_int($0, &$r)"))},
		"math.sqrt":     onDoubles(1, guard("sqrt", ir.Float, "$0 >= 0 && ($r = sqrt($0), 1)")),
		"math.fabs":     onDoubles(1, floatAbs),
		"math.copysign": onDoubles(2, pure("copysign", ir.Float, "copysign($0, $1)")),
		"math.pow":      onDoubles(2, onFloats[ir.Pow]),
		"math.atan2":    onDoubles(2, guard("atan2", ir.Float, "isfinite($0 + $1) && pl_finite(atan2(pl_opaque($0), $1), &$r)")),
		"math.isnan":    onDoubles(1, pure("isnan", ir.Bool, "isnan($0) != 0")),
		"math.isinf":    onDoubles(1, pure("isinf", ir.Bool, "isinf($0) != 0")),
		"math.isfinite": onDoubles(1, pure("isfinite", ir.Bool, "isfinite($0) != 0")),
		"math.gcd":      onInts(2, rangeInts, pure("gcd", ir.Int, "pl_int_gcd($0, $1)")),
		"math.isqrt":    onInts(1, notNegative, pure("isqrt", ir.Int, "pl_int_isqrt($0)")),
	}
	for _, name := range strings.Fields("sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10") {
		builtinCalls["math."+name] = onDoubles(1, guard(name, ir.Float, "pl_finite("+name+"(pl_opaque($0)), &$r)"))
	}
}

func (b *builder) callBuiltin(op *ir.Op, callee *value, name string, args []*value) bool {
	form := builtinCalls[name]
	if form == nil || len(args) < form.least || len(args) > form.most || !form.takes(args) {
		return false
	}
	if function, isMath := strings.CutPrefix(name, "math."); isMath {
		b.emit(requireMath, b.object(callee), b.f.Str(function))
	} else {
		b.emit(require, b.emit(ir.Is, b.object(callee), b.f.Builtin(name)))
	}
	b.outlivesUse(callee)
	return b.answer(op, form.apply(b, args))
}

func onDoubles(count int, prim *ir.Prim) *builtin {
	return &builtin{count, count, numbers, func(b *builder, args []*value) *value {
		raws := make([]ir.Value, count)
		for i, v := range args {
			raws[i] = b.asFloat(b.number(v))
		}
		if prim.Result == ir.Bool {
			return b.newScalar(boolean, b.emit(prim, raws...))
		}
		return b.newScalar(float, b.emit(prim, raws...))
	}}
}

func onInts(count int, domain interval, prim *ir.Prim) *builtin {
	return &builtin{count, count, ints, func(b *builder, args []*value) *value {
		raws := make([]ir.Value, count)
		for i, v := range args {
			b.within(b.number(v), domain)
			raws[i] = v.raw
		}
		return b.newInt(b.emit(prim, raws...), notNegative)
	}}
}

// toInt makes a function that gives an int back as it is, and applies a primitive to a double.
func toInt(prim *ir.Prim) func(*builder, []*value) *value {
	return func(b *builder, args []*value) *value {
		v := b.number(args[0])
		if isWholeKind(v.kind) {
			return b.asInt(v)
		}
		return b.newScalar(integer, b.emit(prim, v.raw))
	}
}

func (b *builder) toFloat(args []*value) *value {
	if v := b.number(args[0]); v.kind != float {
		return b.newScalar(float, b.asFloat(v))
	}
	return args[0]
}

var anySize = &ir.Prim{Name: "any_size", C: "pl_length($0)", Result: ir.Int, Fails: ir.IfNegative}

func (b *builder) length(args []*value) *value {
	switch v, k := args[0], args[0].likely(); {
	case k == char:
		return b.knownInt(1)
	case k == virtualTuple:
		return b.knownInt(int64(len(v.parts)))
	case sizeOf[k] != nil:
		return b.size(v, k)
	case arrayItems(v) != unknown:
		return b.newInt(b.emit(arraySize, b.object(v)), sizes)
	}
	object := b.object(args[0])
	b.runsCode()
	return b.newInt(b.emit(anySize, object), notNegative)
}

func (b *builder) abs(args []*value) *value {
	if isLikelyComplex(args[0]) {
		parts := b.complexParts(args[0])
		return b.newScalar(float, b.emit(complexAbs, parts[0].raw, parts[1].raw))
	}
	switch v := b.number(args[0]); {
	case v.kind == float:
		return b.newScalar(float, b.emit(floatAbs, v.raw))
	case v.kind == mixed:
		return b.newMixed(b.emit(floatAbs, v.raw), v.whole)
	case v.bounds.low >= 0:
		return v
	default:
		negated := b.arithmetic(ir.Sub, b.knownInt(0), v)
		raw := b.emit(choose[ir.Int], b.compare(ir.Lt, v, b.knownInt(0)).raw, negated.raw, v.raw)
		return b.newInt(raw, interval{0, max(v.bounds.high, negated.bounds.high)})
	}
}

// extreme is min or max: the first argument that no later one is better than.
func (b *builder) extreme(better ir.Operator, args []*value) *value {
	for _, v := range args {
		// The result has no box, and a NaN's identity can matter.
		if b.number(v).kind != integer {
			b.emit(requireNotNaN, v.raw)
		}
	}
	best := args[0]
	for _, v := range args[1:] {
		wins := b.compare(better, v, best).raw
		switch {
		case v.kind == integer && best.kind == integer:
			bounds := interval{min(v.bounds.low, best.bounds.low), min(v.bounds.high, best.bounds.high)}
			if better == ir.Gt {
				bounds = interval{max(v.bounds.low, best.bounds.low), max(v.bounds.high, best.bounds.high)}
			}
			best = b.newInt(b.emit(choose[ir.Int], wins, v.raw, best.raw), bounds)
		case v.kind == float && best.kind == float:
			best = b.newScalar(float, b.emit(choose[ir.Float], wins, v.raw, best.raw))
		default:
			challenger, holder := b.asMixed(v), b.asMixed(best)
			best = b.newMixed(b.emit(choose[ir.Float], wins, challenger[0], holder[0]), b.emit(choose[ir.Bool], wins, challenger[1], holder[1]))
		}
	}
	return best
}

func (b *builder) divmod(args []*value) *value {
	left, right := b.number(args[0]), b.number(args[1])
	return b.newVirtual(virtualTuple, b.arithmetic(ir.FloorDiv, left, right), b.arithmetic(ir.Mod, left, right))
}

func (b *builder) ord(args []*value) *value {
	if v := args[0]; v.kind == char {
		return b.newInt(v.raw, v.bounds)
	}
	return b.newInt(b.emit(unbox[char], b.object(args[0])), boundsOfKind(char))
}

func (b *builder) chr(args []*value) *value {
	b.within(b.number(args[0]), boundsOfKind(char))
	return b.newScalar(char, args[0].raw)
}

var peekInstance = guard("peek_instance", ir.Bool, "($r = (PyObject *)Py_TYPE($0) == $1) || ($r = pl_peek_instance($0, $1)) >= 0")

// testedTypes are the builtin classes that isinstance is commonly asked about.
var testedTypes = strings.Fields("bool bytes complex dict float int list set str tuple")

// namesPlainClasses reports whether a value is likely to be one or more classes that have no metaclass.
func namesPlainClasses(v *value) bool {
	if v.kind == virtualTuple {
		return !slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind != unknown || !namesPlainClasses(part) })
	}
	hint := sole(v.hint)
	return v.kind == unknown && (hint.Kind == facts.ClassType && !hint.Class.Foreign || hint.Kind == facts.Builtin && slices.Contains(testedTypes, hint.Name))
}

func (b *builder) isInstance(args []*value) *value {
	object, classes := b.object(args[0]), args[1:]
	if args[1].kind == virtualTuple {
		classes = args[1].parts
	}
	found := b.f.Bool(false)
	for _, class := range classes {
		found = b.emit(onBools[ir.Or], found, b.emit(peekInstance, object, b.object(class)))
		b.outlivesUse(class)
	}
	return b.newScalar(boolean, found)
}

// outlivesUse is for a builtin or a class, which is part of a cycle. Letting go of one is no effect.
func (b *builder) outlivesUse(v *value) {
	if b.isTemp(v.object) {
		b.inert(v.object)
		v.held = false
	}
}
