package alias

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
)

type kind uint8

const (
	// opaque is an object of which only a name is known, if that. Whatever the
	// analysis follows has escaped before it can turn up as an opaque value.
	opaque kind = iota
	// parameter is an argument of the running call, and item a constant
	// subscript of one. Callers put their own values in their place.
	parameter
	item
	function
	list
	set
	dict
	tuple
)

// leak is how much of a value code that is not followed can reach. Each level
// includes those before it.
type leak uint8

const (
	_ leak = iota
	// exposed says that what the value holds has escaped.
	exposed
	// escaped says that the value itself may be changed or called.
	escaped
)

// value stands for the objects of one origin.
type value struct {
	kind kind
	leak leak
	// shared marks a container that outlives its call other than by being
	// returned, so that callers cannot work on a copy of their own.
	shared bool
	mark   int32
	// label is how the value is written, or "" until an identifier is bound to it.
	label string
	// qualified is the imported or builtin name that an opaque value has.
	qualified string
	alone     values

	// owner is the def or lambda whose call makes a container or binds a parameter.
	owner *python.Node
	// parent is what an item is taken from, or the original of a caller's copy.
	parent *value
	index  *python.Node // of an item
	// held is a container's elements or a dict's values, or a function's results.
	held, keys *cell
	items      []*cell // of a tuple of known length, in place of held
	node       *python.Node
	// patched marks a function whose attributes the module assigns.
	patched bool
	// watchers run again when leak, shared or patched changes.
	watchers []*unit
}

func (v *value) isContainer() bool { return v.kind >= list }

func (v *value) cells() []*cell {
	switch {
	case v.items != nil:
		return v.items
	case v.keys != nil:
		return []*cell{v.held, v.keys}
	case v.held != nil:
		return []*cell{v.held}
	}
	return nil
}

// values is a small set, which is never changed in place.
type values []*value

// maxValues bounds a set. Further values escape, and lost stands for them.
const maxValues = 24

func (a *analysis) union(x, y values) values {
	if len(x) == 0 {
		return y
	}
	if len(y) == 0 || &x[0] == &y[0] && len(x) >= len(y) {
		return x
	}
	a.mark++
	for _, v := range x {
		v.mark = a.mark
	}
	x = slices.Clip(x)
	for _, v := range y {
		if v.mark != a.mark && len(x) >= maxValues {
			if v.kind != opaque && v.leak < escaped {
				a.dropped = append(a.dropped, v)
			}
			v = a.lost[0]
		}
		if v.mark != a.mark {
			v.mark, x = a.mark, append(x, v)
		}
	}
	return x
}

// cell is a state of a variable, or part of what a value holds. It only grows.
type cell struct {
	values  values
	readers []*unit
	into    []*cell
	// holder is the container or function that the cell belongs to.
	holder *value
}

func (a *analysis) read(c *cell) values {
	c.readers = a.enlist(c.readers)
	return c.values
}

func (a *analysis) watch(v *value) { v.watchers = a.enlist(v.watchers) }

func (a *analysis) enlist(units []*unit) []*unit {
	if n := len(units); a.current == nil || a.recording || n > 0 && units[n-1] == a.current {
		return units
	}
	return append(units, a.current)
}

func (a *analysis) wake(units *[]*unit) {
	for _, u := range *units {
		if !u.queued {
			u.queued = true
			a.queue = append(a.queue, u)
		}
	}
	*units = (*units)[:0]
}

func (a *analysis) add(c *cell, added values) {
	before := len(c.values)
	if c.values = a.union(c.values, added); len(c.values) > before {
		a.wake(&c.readers)
		if c.into != nil || c.holder != nil {
			a.grown = append(a.grown, c)
		}
	}
}

// store adds to what a container holds.
func (a *analysis) store(c *cell, added values) {
	if at := slices.Index(added, a.fresh[0]); at >= 0 {
		added = a.union(slices.Delete(slices.Clone(added), at, at+1), a.lost)
	}
	a.add(c, added)
}

// spread follows up what has grown or leaked. It keeps a work list rather than
// recurring, as chains of merges can be very long.
func (a *analysis) spread() {
	for len(a.grown)+len(a.dropped) > 0 {
		dropped := a.dropped
		a.dropped = nil
		a.escape(dropped)
		if len(a.grown) == 0 {
			continue
		}
		c := a.grown[0]
		a.grown = a.grown[1:]
		for _, to := range c.into {
			a.add(to, c.values)
		}
		if c.holder != nil && c.holder.leak >= exposed {
			a.escape(c.values)
		}
		if c.holder != nil && c.holder.shared {
			a.add(c, a.detach(c.values))
		}
	}
}

func (a *analysis) escape(leaking values) { a.raise(leaking, escaped) }
func (a *analysis) expose(leaking values) { a.raise(leaking, exposed) }

func (a *analysis) raise(leaking values, level leak) {
	for _, v := range leaking {
		if v.kind == opaque || v.leak >= level {
			continue
		}
		v.leak = level
		if v.kind == item {
			a.expose(v.parent.alone)
		}
		if level == escaped && v.isContainer() {
			v.shared = true
			if v.kind != tuple {
				for _, c := range v.cells() {
					a.add(c, a.lost)
				}
			}
		}
		a.changed(v)
	}
}

func (a *analysis) changed(v *value) {
	a.grown = append(a.grown, v.cells()...)
	a.wake(&v.watchers)
}

// detach returns what some values are to code that runs in another call: there a
// parameter no longer means the argument of the running one.
func (a *analysis) detach(attached values) (detached values) {
	for _, v := range attached {
		switch {
		case v.kind == parameter || v.kind == item:
			a.escape(v.alone)
			v = a.named(v.label, "")
		case v.isContainer() && !v.shared:
			v.shared = true
			a.changed(v)
		}
		detached = a.union(detached, v.alone)
	}
	return detached
}

func newValue(k kind, label string) *value {
	v := &value{kind: k, label: label}
	v.alone = values{v}
	return v
}

func (a *analysis) named(label, qualified string) *value {
	key := [2]string{label, qualified}
	v := a.opaques[key]
	if v == nil {
		v = newValue(opaque, label)
		v.qualified, a.opaques[key] = qualified, v
	}
	return v
}

// site tells apart the values that one node makes.
type site struct {
	node   *python.Node
	kind   kind
	parent *value
	index  string
}

// container returns the container made at a site. A length of 0 means any.
func (a *analysis) container(at site, length int) *value {
	v := a.made[at]
	if v != nil {
		return v
	}
	v = newValue(at.kind, "")
	v.owner, v.parent, a.made[at] = a.current.owner, at.parent, v
	for range length {
		v.items = append(v.items, &cell{holder: v})
	}
	if length == 0 {
		v.held = &cell{holder: v}
	}
	if at.kind == dict {
		v.keys = &cell{holder: v}
	}
	return v
}

func (a *analysis) filled(k kind, n *python.Node, elements values) values {
	v := a.container(site{node: n, kind: k}, 0)
	a.store(v.held, elements)
	return v.alone
}

// held returns what subscripting a container by any index may give.
func (a *analysis) held(v *value) (result values) {
	if v.items == nil {
		return a.read(v.held)
	}
	for _, c := range v.items {
		result = a.union(result, a.read(c))
	}
	return result
}

// each returns what iterating over some values may give.
func (a *analysis) each(iterables values) (result values) {
	for _, v := range iterables {
		switch {
		case v.kind == dict:
			result = a.union(result, a.read(v.keys))
		case v.isContainer():
			result = a.union(result, a.held(v))
		case v.kind != function:
			a.expose(v.alone)
			result = a.union(result, a.fresh)
		}
	}
	return result
}
