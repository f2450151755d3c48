package prove

import (
	"math"
	"slices"

	"github.com/pleach/pleach/dom/python"
)

// types is a set of exact builtin types, with other for everything else.
type types uint16

const (
	none types = 1 << iota
	boolean
	integer
	float
	str
	bytes
	tuple
	span // a range
	list
	set
	dict
	function // a def or lambda of the module
	external // a builtin, or something imported
	other
	// unbound says that there may be no value, so that reading it raises.
	unbound

	integral = boolean | integer
	number   = integral | float
	scalar   = none | number | str | bytes
	mutable  = list | set | dict
	sequence = str | bytes | tuple | span | list
	sized    = sequence | set | dict
)

// interval bounds a number. Beyond what a float64 counts exactly, a bound is infinite.
type interval struct{ low, high float64 }

const exactLimit = 1 << 53

var (
	anyNumber = interval{math.Inf(-1), math.Inf(1)}
	// noNumber is the bounds of a fact that has nothing to bound.
	noNumber = interval{math.Inf(1), math.Inf(-1)}
	// anyLength is bounded by the address space.
	anyLength = interval{0, 1 << 48}
)

func exactly(x float64) interval { return interval{x, x} }

// hull returns the least interval around some points, which may have been rounded.
func hull(points ...float64) interval {
	if slices.ContainsFunc(points, math.IsNaN) {
		return anyNumber
	}
	i := interval{min(slices.Min(points), exactLimit-1), max(slices.Max(points), 1-exactLimit)}
	if i.low <= -exactLimit {
		i.low = math.Inf(-1)
	}
	if i.high >= exactLimit {
		i.high = math.Inf(1)
	}
	return i
}

func (i interval) join(j interval) interval      { return interval{min(i.low, j.low), max(i.high, j.high)} }
func (i interval) within(low, high float64) bool { return i.low >= low && i.high <= high }
func (i interval) finite() bool                  { return i.within(-exactLimit, exactLimit) }
func (i interval) nonZero() bool                 { return i.low > 0 || i.high < 0 }

// widen gives up each bound that has moved.
func (i interval) widen(old, limit interval) interval {
	if old != noNumber && i.low < old.low {
		i.low = min(limit.low, i.low)
	}
	if old != noNumber && i.high > old.high {
		i.high = max(limit.high, i.high)
	}
	return i
}

// fact is what is proved of a value. Facts are shared and never changed. With no
// types, it says that there is no value: the code does not get there.
type fact struct {
	types types
	depth uint8
	// value bounds the numbers among the types, and length the sized ones. A
	// float with finite bounds is no NaN.
	value, length interval
	// element covers all that iterating over a container gives. It is nil if nothing does.
	element *fact
	// items are those of a sequence, if every container among the types has that length.
	items     []*fact
	functions []*python.Node
	// name is the qualified name of an external.
	name string
}

var (
	nothing  = &fact{value: noNumber, length: noNumber}
	anything = &fact{types: other, value: noNumber, length: noNumber}
	noValue  = &fact{types: unbound, value: noNumber, length: noNumber}
	// uncertain is a variable of which not even that it is bound is known.
	uncertain = &fact{types: other | unbound, value: noNumber, length: noNumber}
	theNone   = &fact{types: none, value: noNumber, length: noNumber}
	anyBool   = numeric(boolean, interval{0, 1})
	anyInt    = numeric(integer, anyNumber)
	anyFloat  = numeric(float, anyNumber)
	anyStr    = text(str, anyLength)
)

func numeric(t types, value interval) *fact { return &fact{types: t, value: value, length: noNumber} }
func text(t types, length interval) *fact   { return &fact{types: t, value: noNumber, length: length} }

func truthValue(b bool) *fact {
	if b {
		return numeric(boolean, exactly(1))
	}
	return numeric(boolean, exactly(0))
}

func externalNamed(name string) *fact {
	return &fact{types: external, value: noNumber, length: noNumber, name: name}
}

// Limits on how much is remembered of one value.
const (
	maxDepth     = 3
	maxItems     = 16
	maxFunctions = 8
)

func container(t types, length interval, element *fact) *fact {
	f := &fact{types: t, value: noNumber, length: length, element: element}
	if element != nil && element.depth >= maxDepth {
		f.element = anything
	}
	if f.element != nil {
		f.depth = f.element.depth + 1
	}
	return f
}

func display(t types, items []*fact) *fact {
	element := nothing
	for _, item := range items {
		element = join(element, item)
	}
	f := container(t, exactly(float64(len(items))), element)
	if len(items) <= maxItems && !slices.ContainsFunc(items, func(item *fact) bool { return item.depth >= maxDepth }) {
		f.items = items
		for _, item := range items {
			f.depth = max(f.depth, item.depth+1)
		}
	}
	return f
}

// is reports whether the value has one of some types.
func (f *fact) is(t types) bool { return f.types&^t == 0 }

func (f *fact) may(t types) bool { return f.types&t != 0 }

func (f *fact) without(t types) *fact {
	switch {
	case !f.may(t):
		return f
	case f == uncertain && t == unbound:
		return anything
	}
	g := *f
	g.types &^= t
	return &g
}

func join(a, b *fact) *fact {
	switch {
	case a == b || b.types == 0:
		return a
	case a.types == 0:
		return b
	}
	all := a.types | b.types
	functions := a.functions
	for _, f := range b.functions {
		if !slices.Contains(functions, f) {
			functions = append(slices.Clip(functions), f)
		}
	}
	if all&other != 0 || len(functions) > maxFunctions || a.may(external) && b.may(external) && a.name != b.name {
		if all&unbound != 0 {
			return uncertain
		}
		return anything
	}
	f := &fact{
		types: all, depth: max(a.depth, b.depth), value: a.value.join(b.value), length: a.length.join(b.length),
		functions: functions, name: max(a.name, b.name),
	}
	switch {
	case a.element == nil:
		f.element, f.items = b.element, b.items
	case b.element == nil:
		f.element, f.items = a.element, a.items
	default:
		f.element = join(a.element, b.element)
		if len(a.items) == len(b.items) {
			for i := range a.items {
				f.items = append(f.items, join(a.items[i], b.items[i]))
			}
		}
	}
	return f
}

func equal(a, b *fact) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.types == b.types && a.value == b.value && a.length == b.length && a.name == b.name &&
		len(a.functions) == len(b.functions) && equal(a.element, b.element) && slices.EqualFunc(a.items, b.items, equal)
}

// widen returns a fact that covers f, which covers old, and that can grow only a few more times.
func widen(f, old *fact) *fact {
	if f == nil || old == nil || f == old {
		return f
	}
	g := *f
	g.value, g.length = f.value.widen(old.value, anyNumber), f.length.widen(old.length, anyLength)
	g.element, g.items = widen(f.element, old.element), nil
	if len(f.items) == len(old.items) {
		for i := range f.items {
			g.items = append(g.items, widen(f.items[i], old.items[i]))
		}
	}
	return &g
}

// settle forgets what may change once other code can reach the value.
func settle(f *fact) *fact {
	if f.element == nil {
		return f
	}
	g := *f
	if f.may(mutable) {
		g.length, g.element, g.items = f.length.join(anyLength), anything, nil
		return &g
	}
	g.element, g.items = settle(f.element), nil
	for _, item := range f.items {
		g.items = append(g.items, settle(item))
	}
	return &g
}

// each returns what iterating over the value gives.
func (f *fact) each() *fact {
	if f.may(other | external) {
		return anything
	}
	element := nothing
	if f.element != nil {
		element = f.element
	}
	if f.may(str) {
		element = join(element, text(str, exactly(1)))
	}
	if f.may(bytes) {
		element = join(element, numeric(integer, interval{0, 255}))
	}
	return element
}

// truth says whether the value may be true and whether it may be false.
func (f *fact) truth() (mayHold, mayFail bool) {
	unknown := f.may(other | external)
	mayHold = unknown || f.may(function) || f.may(number) && f.value != exactly(0) || f.may(sized) && f.length.high > 0
	mayFail = unknown || f.may(none) || f.may(number) && !f.value.nonZero() || f.may(sized) && f.length.low <= 0
	return mayHold, mayFail
}

// testable reports whether taking the value's truth runs no code.
func (f *fact) testable() bool { return !f.may(other | external) }

// hashable reports whether hashing and comparing the value cannot fail or warn.
func (f *fact) hashable() bool {
	return f.is(scalar&^bytes|tuple|function) && (f.element == nil || f.element.hashable())
}
