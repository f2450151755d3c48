package specialize

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// presence says whether there is an object somewhere.
type presence uint8

const (
	empty presence = iota
	maybe
	full
)

func (p presence) join(other presence) presence {
	if p == other {
		return p
	}
	return maybe
}

// binding is the state of a local. If it has a value and its slot is not empty,
// that slot is the value's home and holds its object.
type binding struct {
	// value is nil if the local is unbound, or if nothing is known of it.
	value *value
	slot  presence
	// bound, if set, is a Bool that says whether the value, a scalar, is there at all.
	bound ir.Value
	// inert describes what the slot may hold while value is nil.
	inert bool
}

// activation is a call: that of the function itself, or one that is being
// inlined, whose locals have no slots.
type activation struct {
	source *source
	locals []binding
	temps  map[ir.Value]*value
	result *value // once an inlined call has returned
	// function is the one being inlined, if it is of another module and so has other globals.
	function ir.Value
}

// path is the state of the program at the end of a block being written.
type path struct {
	block  *ir.Block
	frames []activation
	// read has what was read from the heap since the last effect.
	read map[reading]*value
	// held lists values whose release has to be noticed.
	held []*value
	// scopes are the operations that entered the open inline scopes.
	scopes     []*ir.Op
	checkpoint *checkpoint
	polled     bool
	// published says that no shadow is out of date, in this frame or in those of direct callers.
	published bool
	exposed   exposure
}

// reading names an attribute or a cell's content, by the id of its owner. For a global the
// owner is 0, or the negative of the temporary that has the function whose globals they are.
type reading struct {
	owner int
	name  string
}

func (p *path) frame() *activation { return &p.frames[len(p.frames)-1] }

func (p *path) isInlining() bool { return len(p.frames) > 1 }

// clone copies the state, and keeps which values are shared within it.
func (p *path) clone() *path {
	copies := map[*value]*value{}
	var clone func(v *value) *value
	clone = func(v *value) *value {
		if v == nil || copies[v] != nil {
			return copies[v]
		}
		made := *v
		copies[v], made.parts = &made, slices.Clone(v.parts)
		for i, part := range made.parts {
			made.parts[i] = clone(part)
		}
		return &made
	}
	other := &path{block: p.block, frames: slices.Clone(p.frames), read: maps.Clone(p.read), scopes: slices.Clip(p.scopes), checkpoint: p.checkpoint, polled: p.polled, published: p.published, exposed: p.exposed}
	for i := range other.frames {
		frame := &other.frames[i]
		frame.locals, frame.temps, frame.result = slices.Clone(frame.locals), maps.Clone(frame.temps), clone(frame.result)
		for j := range frame.locals {
			frame.locals[j].value = clone(frame.locals[j].value)
		}
		for temp, v := range frame.temps {
			frame.temps[temp] = clone(v)
		}
	}
	for key, v := range other.read {
		other.read[key] = clone(v)
	}
	for _, v := range p.held {
		other.held = append(other.held, clone(v))
	}
	return other
}

func (frame *activation) liveTemps() []ir.Value { return slices.Sorted(maps.Keys(frame.temps)) }

// eachValue visits what the program can still reach, in a fixed order and maybe more than once.
func (p *path) eachValue(visit func(*value)) {
	for i := range p.frames {
		frame := &p.frames[i]
		for _, local := range frame.locals {
			local.value.descend(visit)
		}
		for _, temp := range frame.liveTemps() {
			frame.temps[temp].descend(visit)
		}
		frame.result.descend(visit)
	}
}

func (p *path) reaches(wanted *value) (found bool) {
	p.eachValue(func(v *value) { found = found || v == wanted })
	return found
}

// homeOf returns the slot that holds a value's object, and how surely.
func (p *path) homeOf(v *value) (slot int, how presence) {
	for i, local := range p.frames[0].locals {
		if local.value == v && local.slot > how {
			slot, how = i, local.slot
		}
	}
	return slot, how
}

// boxOf says whether a value has an object.
func (p *path) boxOf(v *value) presence {
	_, how := p.homeOf(v)
	switch {
	case v.object == ir.NoValue:
		return how
	case v.mayLack:
		return max(how, maybe)
	}
	return full
}

// hold notes that a temporary may be the last reference to a value.
func (b *builder) hold(v *value) *value {
	if !v.held && !v.lent && !v.isInert() && b.isTemp(v.object) && !b.f.Values[v.object].Inert {
		v.held, b.held = true, append(b.held, v)
	}
	return v
}

// forgetHeap is for wherever other code may have run.
func (b *builder) forgetHeap() {
	clear(b.read)
	b.eachValue(func(v *value) {
		v.fields, v.checked = ir.NoValue, false
		b.hold(v)
	})
}

// effect is for what can be seen from outside, and so must not be done twice.
func (b *builder) effect() {
	b.forgetHeap()
	b.checkpoint = nil
}

// releaseDead notices each held value that the program has let go of. A Keep
// holds its object until here, as CPython would, even if typed code last needed
// it earlier.
func (b *builder) releaseDead() {
	released := false
	b.held = slices.DeleteFunc(b.held, func(v *value) bool {
		if !v.held || v.isInert() {
			return true
		}
		if b.reaches(v) {
			return false
		}
		// A finaliser would look for the frame of the function that let go.
		b.gaveUp = b.gaveUp || b.isInlining() && v.isNew && v.kind == unknown
		if !released {
			b.expose(exposure{rarely: true})
		}
		if !slices.Contains(b.spent, v.object) {
			b.emit(ir.Keep, v.object)
		}
		released = true
		return true
	})
	if released {
		b.effect()
	}
}

// readOnce returns what was read under a key since the last effect, or else reads it.
func (b *builder) readOnce(key reading, read func() ir.Value) *value {
	if b.read[key] == nil {
		b.read[key] = b.borrowed(read())
	}
	return b.read[key]
}

// outlivesUse is for a builtin or a class, which is part of a cycle. Letting go of one is no effect.
func (b *builder) outlivesUse(v *value) {
	if b.isTemp(v.object) {
		b.inert(v.object)
		v.held = false
	}
}
