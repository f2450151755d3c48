package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/interval"
)

// builtinForm builds a call that is more than one expression of C. The table of
// builtins names it in the Typed column.
type builtinForm struct {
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

var builtinForms map[string]builtinForm

func init() {
	builtinForms = map[string]builtinForm{
		"range":      {ints, (*builder).makeRange},
		"enumerate":  {func(args []*value) bool { return ints(args[1:]) }, (*builder).makeEnumerate},
		"zip":        {anything, func(b *builder, args []*value) *value { return b.newVirtual(zipper, b.iterators(args)...) }},
		"reversed":   {func(args []*value) bool { return canReverse(args[0]) }, (*builder).makeReversed},
		"len":        {anything, (*builder).length},
		"abs":        {func(args []*value) bool { return notBools(args) || isLikelyComplex(args[0]) }, (*builder).abs},
		"min":        {notBools, func(b *builder, args []*value) *value { return b.extreme(ir.Lt, args) }},
		"max":        {notBools, func(b *builder, args []*value) *value { return b.extreme(ir.Gt, args) }},
		"float":      {numbers, (*builder).toFloat},
		"bool":       {numbers, func(b *builder, args []*value) *value { return b.truthOf(b.number(args[0])) }},
		"divmod":     {ints, (*builder).divmod},
		"ord":        {each(isText), (*builder).ord},
		"str":        {hasPlainText, (*builder).textOf},
		"complex":    {numbers, (*builder).makeComplex},
		"isinstance": {func(args []*value) bool { return namesPlainClasses(args[1]) }, (*builder).isInstance},
		"chr":        {ints, (*builder).chr},
	}
}

// hasTypedForm reports a builtin or a function of math that needs no call.
func hasTypedForm(name string) bool {
	row := builtins.Lookup(name)
	return row.Typed.Known() && (row.Owner == "" || row.Owner == "math")
}

func (b *builder) callBuiltin(op *ir.Op, callee *value, name string, args []*value) bool {
	row := builtins.Lookup(name)
	if !hasTypedForm(name) || !takesArguments(row, args) {
		return false
	}
	if row.InBuiltins {
		b.emit(require, b.emit(ir.Is, b.object(callee), b.f.Builtin(name)))
	} else {
		b.emit(requireMath, b.object(callee), b.f.Str(row.Member()))
	}
	b.outlivesUse(callee)
	if row.Typed.Form != "" {
		return b.answer(op, builtinForms[row.Typed.Form].apply(b, args))
	}
	return b.answer(op, b.applyExpression(row, args))
}

// takesArguments reports whether a row's typed form applies to arguments of their likely kinds.
func takesArguments(row *builtins.Row, args []*value) bool {
	switch typed := row.Typed; {
	case len(args) < typed.Least || len(args) > typed.Most:
		return false
	case typed.Form != "":
		return builtinForms[typed.Form].takes(args)
	case typed.Takes == builtins.Int:
		return ints(args)
	case typed.Takes == builtins.Char:
		return !slices.ContainsFunc(args, func(v *value) bool { return v.kind != char })
	}
	return numbers(args)
}

// builtinPrims has a primitive for each row whose typed form is an expression of C.
var builtinPrims = func() map[*builtins.Row]*ir.Prim {
	results := map[builtins.Class]ir.Type{builtins.Bool: ir.Bool, builtins.Int: ir.Int, builtins.Float: ir.Float}
	prims := map[*builtins.Row]*ir.Prim{}
	for row := range builtins.All() {
		if typed := row.Typed; typed.Guarded {
			prims[row] = guard(row.Member(), results[typed.Gives], typed.C)
		} else if typed.C != "" {
			prims[row] = pure(row.Member(), results[typed.Gives], typed.C)
		}
	}
	return prims
}()

// applyExpression unboxes the arguments as a row says, and applies its C.
func (b *builder) applyExpression(row *builtins.Row, args []*value) *value {
	typed, raws := row.Typed, make([]ir.Value, len(args))
	for i, v := range args {
		if typed.Takes != builtins.Char {
			b.number(v)
		}
		if typed.KeepsInts && isWholeKind(v.kind) {
			return b.asInt(v)
		}
		if typed.Domain != nil {
			b.within(v, *typed.Domain)
		}
		if raws[i] = v.raw; typed.Takes == builtins.Float {
			raws[i] = b.asFloat(v)
		}
	}
	switch result := b.emit(builtinPrims[row], raws...); {
	case typed.Gives == builtins.Bool:
		return b.newScalar(boolean, result)
	case typed.Gives == builtins.Float:
		return b.newScalar(float, result)
	case typed.Range != nil:
		return b.newInt(result, *typed.Range)
	default:
		return b.newScalar(integer, result)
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
		return b.newInt(b.emit(arraySize, b.object(v)), interval.Sizes)
	}
	object := b.object(args[0])
	b.runsCode()
	return b.newInt(b.emit(anySize, object), interval.NotNegative)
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
	case v.bounds.Low >= 0:
		return v
	default:
		negated := b.arithmetic(ir.Sub, b.knownInt(0), v)
		raw := b.emit(choose[ir.Int], b.compare(ir.Lt, v, b.knownInt(0)).raw, negated.raw, v.raw)
		return b.newInt(raw, interval.Of(0, max(v.bounds.High, negated.bounds.High)))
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
			bounds := v.bounds.Min(best.bounds)
			if better == ir.Gt {
				bounds = v.bounds.Max(best.bounds)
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

// namesPlainClasses reports whether a value is likely to be one or more classes that have no metaclass.
func namesPlainClasses(v *value) bool {
	if v.kind == virtualTuple {
		return !slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind != unknown || !namesPlainClasses(part) })
	}
	hint := sole(v.hint)
	return v.kind == unknown && (hint.Kind == facts.ClassType && !hint.Class.Foreign || hint.Kind == facts.Builtin && builtins.Lookup(hint.Name).PlainClass)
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
