package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/interval"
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

// anyLength is bounded by the address space.
var anyLength = interval.Of(0, 1<<48)

// finite reports bounds within which every int converts to a float.
func finite(bounds interval.Interval) bool { return bounds.Within(interval.ExactInDouble) }

// fact is what is proved of a value. Facts are shared and never changed. With no
// types, it says that there is no value: the code does not get there.
type fact struct {
	types types
	depth uint8
	// value bounds the numbers among the types, and length the sized ones. A float
	// counts as the next int away from zero, which keeps its sign, and with finite
	// bounds it is no NaN.
	value, length interval.Interval
	// element covers all that iterating over a container gives. It is nil if nothing does.
	element *fact
	// items are those of a sequence, if every container among the types has that length.
	items     []*fact
	functions []*python.Node
	// name is the qualified name of an external.
	name string
}

var (
	nothing  = &fact{value: interval.Empty, length: interval.Empty}
	anything = &fact{types: other, value: interval.Empty, length: interval.Empty}
	noValue  = &fact{types: unbound, value: interval.Empty, length: interval.Empty}
	// uncertain is a variable of which not even that it is bound is known.
	uncertain = &fact{types: other | unbound, value: interval.Empty, length: interval.Empty}
	theNone   = &fact{types: none, value: interval.Empty, length: interval.Empty}
	anyBool   = numeric(boolean, interval.Bools)
	anyInt    = numeric(integer, interval.Any)
	anyFloat  = numeric(float, interval.Any)
	anyStr    = text(str, anyLength)
)

func numeric(t types, value interval.Interval) *fact {
	return &fact{types: t, value: value, length: interval.Empty}
}
func text(t types, length interval.Interval) *fact {
	return &fact{types: t, value: interval.Empty, length: length}
}

func truthValue(b bool) *fact {
	if b {
		return numeric(boolean, interval.Exactly(1))
	}
	return numeric(boolean, interval.Exactly(0))
}

func externalNamed(name string) *fact {
	return &fact{types: external, value: interval.Empty, length: interval.Empty, name: name}
}

// Limits on how much is remembered of one value.
const (
	maxDepth     = 3
	maxItems     = 16
	maxFunctions = 8
)

func container(t types, length interval.Interval, element *fact) *fact {
	f := &fact{types: t, value: interval.Empty, length: length, element: element}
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
	f := container(t, interval.Exactly(int64(len(items))), element)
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
		types: all, depth: max(a.depth, b.depth), value: a.value.Union(b.value), length: a.length.Union(b.length),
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
	g.value, g.length = f.value.Widen(old.value, interval.Any), f.length.Widen(old.length, anyLength)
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
		g.length, g.element, g.items = f.length.Union(anyLength), anything, nil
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
		element = join(element, text(str, interval.Exactly(1)))
	}
	if f.may(bytes) {
		element = join(element, numeric(integer, interval.Bytes))
	}
	return element
}

// truth says whether the value may be true and whether it may be false.
func (f *fact) truth() (mayHold, mayFail bool) {
	unknown := f.may(other | external)
	mayHold = unknown || f.may(function) || f.may(number) && f.value != interval.Exactly(0) || f.may(sized) && f.length.High > 0
	mayFail = unknown || f.may(none) || f.may(number) && f.value.Has(0) || f.may(sized) && f.length.Low <= 0
	return mayHold, mayFail
}

// testable reports whether taking the value's truth runs no code.
func (f *fact) testable() bool { return !f.may(other | external) }

// hashable reports whether hashing and comparing the value cannot fail or warn.
func (f *fact) hashable() bool {
	return f.is(scalar&^bytes|tuple|function) && (f.element == nil || f.element.hashable())
}
