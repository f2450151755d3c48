package core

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
	value *Value
	slot  presence
	// bound, if set, is a Bool that says whether the value, a scalar, is there at all.
	bound ir.Value
	// inert describes what the slot may hold while value is nil.
	inert bool
}

// activation is a call: that of the function itself, or one that is being
// inlined, whose locals have no slots.
type activation struct {
	source *Source
	locals []binding
	temps  map[ir.Value]*Value
	result *Value // once an inlined call has returned
	// function is the one being inlined, if it is of another module and so has other globals.
	function ir.Value
}

// Path is the state of the program at the end of a block being written.
type Path struct {
	block  *ir.Block
	frames []activation
	// Read has what was read from the heap since the last effect.
	Read map[Reading]*Value
	// held lists values whose release has to be noticed.
	held []*Value
	// scopes are the operations that entered the open inline scopes.
	scopes     []*ir.Op
	checkpoint *checkpoint
	exposed    exposure
}

// Reading names an attribute or a cell's content, by the id of its owner. For a global the
// owner is 0, or the negative of the temporary that has the function whose globals they are.
type Reading struct {
	owner int
	name  string
}

func (p *Path) frame() *activation { return &p.frames[len(p.frames)-1] }

// IsInlining reports whether the operation is one of an inlined callee.
func (p *Path) IsInlining() bool { return len(p.frames) > 1 }

// clone copies the state, and keeps which values are shared within it.
func (p *Path) clone() *Path {
	copies := map[*Value]*Value{}
	var clone func(v *Value) *Value
	clone = func(v *Value) *Value {
		if v == nil || copies[v] != nil {
			return copies[v]
		}
		made := *v
		copies[v], made.Parts = &made, slices.Clone(v.Parts)
		for i, part := range made.Parts {
			made.Parts[i] = clone(part)
		}
		return &made
	}
	other := &Path{block: p.block, frames: slices.Clone(p.frames), Read: maps.Clone(p.Read), scopes: slices.Clip(p.scopes), checkpoint: p.checkpoint, exposed: p.exposed}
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
	for key, v := range other.Read {
		other.Read[key] = clone(v)
	}
	for _, v := range p.held {
		other.held = append(other.held, clone(v))
	}
	return other
}

func (frame *activation) liveTemps() []ir.Value { return slices.Sorted(maps.Keys(frame.temps)) }

// eachValue visits what the program can still reach, in a fixed order and maybe more than once.
func (p *Path) eachValue(visit func(*Value)) {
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

func (p *Path) reaches(wanted *Value) (found bool) {
	p.eachValue(func(v *Value) { found = found || v == wanted })
	return found
}

// homeOf returns the slot that holds a value's object, and how surely.
func (p *Path) homeOf(v *Value) (slot int, how presence) {
	for i, local := range p.frames[0].locals {
		if local.value == v && local.slot > how {
			slot, how = i, local.slot
		}
	}
	return slot, how
}

// boxOf says whether a value has an object.
func (p *Path) boxOf(v *Value) presence {
	_, how := p.homeOf(v)
	switch {
	case v.Object == ir.NoValue:
		return how
	case v.MayLack:
		return max(how, maybe)
	}
	return full
}

// hold notes that a temporary may be the last reference to a value.
func (b *Builder) hold(v *Value) *Value {
	if !v.Held && !v.lent && !v.IsInert() && b.IsTemp(v.Object) && !b.Body.Values[v.Object].Inert {
		v.Held, b.held = true, append(b.held, v)
	}
	return v
}

// ForgetHeap is for wherever other code may have run.
func (b *Builder) ForgetHeap() {
	clear(b.Read)
	b.eachValue(func(v *Value) {
		v.Fields, v.Checked = ir.NoValue, false
		b.hold(v)
	})
}

// Effect is for what can be seen from outside, and so must not be done twice.
func (b *Builder) Effect() {
	b.ForgetHeap()
	b.checkpoint = nil
}

// releaseDead notices each held value that the program has let go of. A Keep
// holds its object until here, as CPython would, even if typed code last needed
// it earlier.
func (b *Builder) releaseDead() {
	released := false
	b.held = slices.DeleteFunc(b.held, func(v *Value) bool {
		if !v.Held || v.IsInert() {
			return true
		}
		if b.reaches(v) {
			return false
		}
		// A finaliser would look for the frame of the function that let go.
		b.GaveUp = b.GaveUp || b.IsInlining() && v.isNew && v.Kind == Unknown
		if !released {
			b.expose(exposure{rarely: true})
		}
		if !slices.Contains(b.spent, v.Object) {
			b.Emit(ir.Keep, v.Object)
		}
		released = true
		return true
	})
	if released {
		b.Effect()
	}
}

// ReadOnce returns what was read under a key since the last effect, or else reads it.
func (b *Builder) ReadOnce(key Reading, read func() ir.Value) *Value {
	if b.Read[key] == nil {
		b.Read[key] = b.Borrowed(read())
	}
	return b.Read[key]
}

// OutlivesUse is for a builtin or a class, which is part of a cycle. Letting go of one is no effect.
func (b *Builder) OutlivesUse(v *Value) {
	if b.IsTemp(v.Object) {
		b.Inert(v.Object)
		v.Held = false
	}
}

// PartOf names an attribute of an object, an entry of a dict or the content of a cell.
func PartOf(owner *Value, name string) Reading { return Reading{owner.ID, name} }

// Global names a global of the function being walked.
func (b *Builder) Global(name string) Reading { return Reading{-int(b.frame().function), name} }

// ForgetPlaces drops what is known of where values are, but not of what they are.
func (b *Builder) ForgetPlaces() {
	maps.DeleteFunc(b.Read, func(_ Reading, known *Value) bool { return known.Kind == Word && known.Raw != ir.NoValue })
	b.eachValue(func(v *Value) { v.Fields = ir.NoValue })
}
