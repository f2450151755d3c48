package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/interval"
)

func (p *Prover) builtin(name string) *fact {
	if p.patched[name] || builtins.Lookup(name).Optional {
		return uncertain
	}
	return externalNamed("builtins." + name)
}

// attribute works out a constant or a function of a module that the table has proofs for.
func (p *Prover) attribute(owner *fact, name string) (*fact, bool) {
	if owner.types == 0 {
		return nothing, false
	}
	if !owner.is(external) || p.trust != trustsAll || p.patched[name] {
		return anything, false
	}
	switch row := builtins.Resolved(owner.name + "." + name); {
	case !row.Pure.Known():
		return anything, false
	case row.Is != "":
		return declaredResult(row.Pure), true
	default:
		return externalNamed(row.Qualified()), true
	}
}

func allAre(t types, args []*fact) bool {
	return !slices.ContainsFunc(args, func(arg *fact) bool { return !arg.is(t) })
}

// callBuiltin works out a call with positional arguments, by the callee's row in the table.
func callBuiltin(name string, args []*fact) (*fact, bool) {
	switch purity := builtins.Resolved(name).Pure; {
	case purity.Gives != 0 && purity.Takes != 0 && (len(args) == 1 || purity.Variadic):
		return declaredResult(purity), !slices.ContainsFunc(args, func(arg *fact) bool { return !accepts(purity, arg) })
	case purity.Model == builtins.MakesRange && 1 <= len(args) && len(args) <= 3:
		if !allAre(integral, args) {
			return container(span, interval.Any, anyInt), false
		}
		return rangeOf(args)
	case (purity.Model == builtins.Least || purity.Model == builtins.Greatest) && len(args) >= 2 && (allAre(number, args) || allAre(str, args)):
		return extreme(purity.Model == builtins.Greatest, args), true
	case purity.Model == builtins.Divides && len(args) == 2 && allAre(number, args):
		quotient, safe := binary(python.FloorDiv, args[0], args[1])
		remainder, _ := binary(python.Mod, args[0], args[1])
		return display(tuple, []*fact{quotient, remainder}), safe
	case purity.Model == builtins.Exponentiates && len(args) == 2:
		return binary(python.Pow, args[0], args[1])
	case purity.Model == builtins.TestsClass && len(args) == 2:
		return anyBool, args[0].testable() && args[1].is(external) && instances[args[1].name] != nil
	case len(args) == 1:
		return callOnOne(purity.Model, args[0])
	}
	return anything, false
}

func accepts(purity builtins.Purity, arg *fact) bool {
	if purity.Domain != nil && !arg.value.Within(*purity.Domain) {
		return false
	}
	switch purity.Takes {
	case builtins.Testable:
		return arg.testable()
	case builtins.Int:
		return arg.is(integral)
	case builtins.Float:
		return arg.is(number) && converts(arg)
	case builtins.Finite:
		return arg.is(number) && finite(arg.value)
	case builtins.Str:
		return arg.is(str)
	}
	return purity.Takes == builtins.Object
}

func declaredResult(purity builtins.Purity) *fact {
	bounds := interval.Any
	if purity.Range != nil {
		bounds = *purity.Range
	}
	switch purity.Gives {
	case builtins.Bool:
		return anyBool
	case builtins.Int:
		return numeric(integer, bounds)
	case builtins.Float:
		return numeric(float, bounds)
	case builtins.Char:
		return text(str, interval.Exactly(1))
	case builtins.Str:
		return anyStr
	}
	return anything
}

func rangeOf(args []*fact) (*fact, bool) {
	start, stop, step := interval.Exactly(0), args[0].value, interval.Exactly(1)
	if len(args) > 1 {
		start, stop = args[0].value, args[1].value
	}
	if len(args) > 2 {
		step = args[2].value
	}
	values := start.Union(stop)
	length := interval.OfInts(interval.Sub, values, values).Clip(interval.NotNegative)
	if step.Low > 0 {
		last := interval.OfInts(interval.Sub, stop, interval.Exactly(1))
		values = interval.Of(start.Low, max(last.High, start.Low))
	}
	if step == interval.Exactly(1) {
		length = interval.OfInts(interval.Sub, stop, start).Max(interval.Exactly(0))
	}
	return container(span, length, numeric(integer, values)), !step.Has(0)
}

func extreme(isMax bool, args []*fact) *fact {
	result, value := nothing, args[0].value
	for _, arg := range args {
		if result = join(result, arg); isMax {
			value = value.Max(arg.value)
		} else {
			value = value.Min(arg.value)
		}
	}
	if !result.is(integral) {
		return result
	}
	return numeric(result.types, value)
}

func callOnOne(model builtins.Model, a *fact) (*fact, bool) {
	switch model {
	case builtins.Measures:
		if !a.is(sized) {
			return numeric(integer, interval.NotNegative), false
		}
		return numeric(integer, a.length.Clip(interval.NotNegative)), finite(a.length)
	case builtins.DropsSign:
		if a.is(number) {
			return numeric(promote(a.types), magnitude(a)), true
		}
	case builtins.Rounds, builtins.MakesInt:
		if a.is(integral) {
			return numeric(integer, a.value), true
		} else if a.is(number) || model == builtins.MakesInt {
			return anyInt, a.is(number) && finite(a.value)
		}
	case builtins.Prints:
		return formatted(a.is(scalar)), printable(a)
	case builtins.Decodes:
		return numeric(integer, interval.CodePoints), a.is(str|bytes) && a.length == interval.Exactly(1)
	default:
		return callOnIterable(model, a)
	}
	return anything, false
}

func magnitude(a *fact) interval.Interval {
	if a.may(float) && !finite(a.value) {
		return interval.Any // it may be a NaN
	}
	return a.value.Max(subtract(0, a.value)).Clip(interval.NotNegative)
}

func callOnIterable(model builtins.Model, a *fact) (*fact, bool) {
	safe, element, length := a.iterable() && finite(a.length), a.each(), anyLength
	if safe {
		length = a.length
	}
	ordered := element.is(number) || element.is(str)
	switch model {
	case builtins.MakesList:
		return container(list, length, element), safe
	case builtins.MakesTuple:
		return container(tuple, length, element), safe
	case builtins.Sorts:
		return container(list, length, element), safe && ordered
	case builtins.TestsItems:
		return anyBool, safe && element.testable()
	case builtins.Least, builtins.Greatest:
		return element, safe && ordered && length.Low > 0
	case builtins.Sums:
		if element.is(integral) {
			return anyInt, safe
		} else if element.is(float) {
			return numeric(integer|float, interval.Any), safe
		}
	}
	return anything, false
}
