package prove

import (
	"math"
	"strings"

	"github.com/pleach/pleach/dom/python"
)

// sometimesMissing lists the builtins that only site, or only some versions or platforms, provide.
const sometimesMissing = " exit quit help copyright credits license WindowsError PythonFinalizationError ImportCycleError frozendict sentinel "

func (p *Prover) builtin(name string) *fact {
	if p.patched[name] || strings.HasPrefix(name, "_") || strings.Contains(sometimesMissing, " "+name+" ") {
		return uncertain
	}
	return externalNamed("builtins." + name)
}

func (p *Prover) attribute(owner *fact, name string) (*fact, bool) {
	if owner.types == 0 {
		return nothing, false
	}
	if !owner.is(external) || owner.name != "math" || p.guarded || p.patched[name] {
		return anything, false
	}
	switch name {
	case "pi", "e", "tau":
		return numeric(float, interval{2, 7}), true
	case "inf", "nan":
		return anyFloat, true
	case "sqrt", "sin", "cos", "fabs", "gcd", "isqrt", "floor", "ceil":
		return externalNamed("math." + name), true
	}
	return anything, false
}

// callBuiltin works out a call with positional arguments.
func callBuiltin(name string, args []*fact) (*fact, bool) {
	allAre := func(t types) bool {
		for _, arg := range args {
			if !arg.is(t) {
				return false
			}
		}
		return true
	}
	switch {
	case name == "builtins.range" && 1 <= len(args) && len(args) <= 3:
		if !allAre(integral) {
			return container(span, anyNumber.join(anyLength), anyInt), false
		}
		return rangeOf(args)
	case (name == "builtins.min" || name == "builtins.max") && len(args) >= 2 && (allAre(number) || allAre(str)):
		return extreme(name == "builtins.max", args), true
	case name == "builtins.divmod" && len(args) == 2 && allAre(number):
		quotient, safe := binary(python.FloorDiv, args[0], args[1])
		remainder, _ := binary(python.Mod, args[0], args[1])
		return display(tuple, []*fact{quotient, remainder}), safe
	case name == "builtins.pow" && len(args) == 2:
		return binary(python.Pow, args[0], args[1])
	case name == "builtins.isinstance" && len(args) == 2:
		return anyBool, args[0].testable() && args[1].is(external) && instances[args[1].name] != nil
	case name == "math.gcd":
		return anyInt, allAre(integral)
	case len(args) == 1:
		return callOnOne(name, args[0])
	}
	return anything, false
}

func rangeOf(args []*fact) (*fact, bool) {
	start, stop, step := exactly(0), args[0].value, exactly(1)
	if len(args) > 1 {
		start, stop = args[0].value, args[1].value
	}
	if len(args) > 2 {
		step = args[2].value
	}
	values := start.join(stop)
	length := hull(0, values.high-values.low)
	if step.low > 0 {
		values = hull(start.low, max(stop.high-1, start.low))
	}
	if step == exactly(1) && start.finite() && stop.finite() {
		length = hull(max(stop.low-start.high, 0), max(stop.high-start.low, 0))
	}
	return container(span, length, numeric(integer, values)), step.nonZero()
}

func extreme(isMax bool, args []*fact) *fact {
	result := nothing
	for _, arg := range args {
		result = join(result, arg)
	}
	if !result.is(integral) {
		return result
	}
	value := result.value
	for _, arg := range args {
		if isMax {
			value.low = max(value.low, arg.value.low)
		} else {
			value.high = min(value.high, arg.value.high)
		}
	}
	return numeric(result.types, value)
}

func callOnOne(name string, a *fact) (*fact, bool) {
	switch name {
	case "builtins.len":
		if !a.is(sized) {
			return numeric(integer, interval{0, math.Inf(1)}), false
		}
		return numeric(integer, interval{max(a.length.low, 0), a.length.high}), a.length.finite()
	case "builtins.bool":
		return anyBool, a.testable()
	case "builtins.callable":
		return anyBool, true
	case "builtins.type":
		return anything, true
	case "builtins.abs":
		if a.is(number) {
			return numeric(promote(a.types), magnitude(a)), true
		}
	case "builtins.int", "builtins.round", "math.floor", "math.ceil":
		if a.is(integral) {
			return numeric(integer, a.value), true
		} else if a.is(number) || name == "builtins.int" {
			return anyInt, a.is(number) && a.value.finite()
		}
	case "builtins.float", "math.fabs":
		return anyFloat, a.is(number) && converts(a)
	case "math.sin", "math.cos":
		return anyFloat, a.is(number) && a.value.finite()
	case "math.sqrt":
		return anyFloat, a.is(number) && a.value.finite() && a.value.low >= 0
	case "math.isqrt":
		return anyInt, a.is(integral) && a.value.low >= 0
	case "builtins.str", "builtins.repr":
		return formatted(a.is(scalar)), printable(a)
	case "builtins.hex", "builtins.bin", "builtins.oct":
		return anyStr, a.is(integral)
	case "builtins.chr":
		return text(str, exactly(1)), a.is(integral) && a.value.within(0, 0x10FFFF)
	case "builtins.ord":
		return numeric(integer, interval{0, 0x10FFFF}), a.is(str|bytes) && a.length == exactly(1)
	default:
		return callOnIterable(name, a)
	}
	return anything, false
}

func magnitude(a *fact) interval {
	if a.may(float) && !a.value.finite() {
		return anyNumber // it may be a NaN
	}
	return interval{max(a.value.low, -a.value.high, 0), max(a.value.high, -a.value.low)}
}

func callOnIterable(name string, a *fact) (*fact, bool) {
	safe, element, length := a.iterable() && a.length.finite(), a.each(), anyLength
	if safe {
		length = a.length
	}
	ordered := element.is(number) || element.is(str)
	switch name {
	case "builtins.list":
		return container(list, length, element), safe
	case "builtins.tuple":
		return container(tuple, length, element), safe
	case "builtins.sorted":
		return container(list, length, element), safe && ordered
	case "builtins.any", "builtins.all":
		return anyBool, safe && element.testable()
	case "builtins.min", "builtins.max":
		return element, safe && ordered && length.low > 0
	case "builtins.sum":
		if element.is(integral) {
			return anyInt, safe
		} else if element.is(float) {
			return numeric(integer|float, anyNumber), safe
		}
	}
	return anything, false
}
