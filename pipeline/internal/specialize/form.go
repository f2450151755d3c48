package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// form is how a value is held, apart from the temporaries that hold it. Where
// paths meet, each converts its value to the join of all their forms.
type form struct {
	kind     kind
	box      presence
	unsure   bool
	large    bool
	bounds   interval.Interval
	constant *ir.Constant
	parts    []form
	names    []string
	class    *hints.Class
}

func (b *builder) formOf(v *value) form {
	f := form{kind: v.kind, box: b.boxOf(v), unsure: v.unsure, large: v.large, bounds: v.bounds, constant: b.constantOf(v), names: v.names}
	if v.kind == virtualInstance {
		f.class = v.class
	}
	for _, part := range v.parts {
		f.parts = append(f.parts, b.formOf(part))
	}
	return f
}

// asObject is the form that a value has once it is boxed.
func (f form) asObject() form {
	boxed := form{kind: f.kind.boxed(), box: full, large: f.large || f.kind == virtualWide}
	switch {
	case f.kind == null || f.kind == unknown && f.box == maybe:
		boxed.kind, boxed.box = unknown, maybe
	case f.kind == char && f.constant != nil:
		boxed.kind = str
	}
	return boxed
}

// isUnboxedNumber reports whether boxing would cost an allocation that a meeting can do without.
func (f form) isUnboxedNumber() bool { return f.kind.isIntOrFloat() && f.box != full }

func (f form) fitsMixed() bool {
	return !f.unsure && (f.kind == float || f.kind == mixed || f.kind == integer && f.bounds.Within(interval.ExactInDouble))
}

// asWide is the form of an int that meets a wide one.
func (f form) asWide() form {
	if f.kind != integer || f.unsure || f.bounds.Low < 0 {
		return f
	}
	return form{kind: virtualWide, parts: []form{{kind: integer, bounds: f.bounds}, {kind: integer}}}
}

func (f form) join(g form) form {
	if f.kind == virtualWide || g.kind == virtualWide {
		f, g = f.asWide(), g.asWide()
	}
	joined := form{kind: f.kind, box: f.box.join(g.box), unsure: f.unsure || g.unsure, large: f.large || g.large}
	if f.constant != nil && g.box == empty || g.constant != nil && f.box == empty {
		joined.box = empty // a constant's is not worth carrying
	}
	switch {
	case f.kind == g.kind && !f.kind.isVirtual():
		if joined.bounds = f.bounds.Union(g.bounds); f.constant == g.constant {
			joined.constant = f.constant
		}
		// These two are as cheap to box again as to carry a box for.
		if joined.constant == nil && (f.kind == boolean || f.kind == char && joined.box != full) {
			joined.box = empty
		}
		return joined
	case f.sameVirtual(g):
		joined.names, joined.class = f.names, f.class
		for i, part := range f.parts {
			joined.parts = append(joined.parts, part.join(g.parts[i]))
		}
		return joined
	case f.fitsMixed() && g.fitsMixed():
		joined.kind = mixed
		return joined
	}
	left, right := f.asObject(), g.asObject()
	joined.large = left.large || right.large
	if left.box == full && right.box == full && !joined.large {
		if f.isUnboxedNumber() && (f.kind == float || !g.isUnboxedNumber()) {
			return form{kind: f.kind, box: maybe, unsure: true, bounds: boundsOfKind(f.kind)}
		}
		if g.isUnboxedNumber() {
			return form{kind: g.kind, box: maybe, unsure: true, bounds: boundsOfKind(g.kind)}
		}
	}
	if left.kind != right.kind {
		left.kind = unknown
	}
	return form{kind: left.kind, box: left.box.join(right.box), large: joined.large}
}

func (f form) sameVirtual(g form) bool {
	if f.kind != g.kind || f.class != g.class || len(f.parts) != len(g.parts) || !slices.Equal(f.names, g.names) {
		return false
	}
	needsOwnerKind := f.kind == sequenceIterator || f.kind == reversedIterator || f.kind == nativeMethod
	return !needsOwnerKind || f.parts[0].kind == g.parts[0].kind
}

func (f form) equal(g form) bool {
	return f.kind == g.kind && f.box == g.box && f.unsure == g.unsure && f.large == g.large && f.bounds == g.bounds &&
		f.constant == g.constant && slices.EqualFunc(f.parts, g.parts, form.equal)
}

func (f form) widen() form {
	if f.kind == integer {
		f.bounds, f.constant = f.bounds.RoundOut(), nil
	}
	return f
}

// widenBeyond widens only the parts that an earlier form does not cover, so
// that the step of a range stays a literal.
func (f form) widenBeyond(earlier form) form {
	if f.kind.isVirtual() && f.sameVirtual(earlier) {
		f.parts = slices.Clone(f.parts)
		for i := range f.parts {
			f.parts[i] = f.parts[i].widenBeyond(earlier.parts[i])
		}
	} else if f.kind != earlier.kind || !f.bounds.Within(earlier.bounds) {
		return f.widen()
	}
	return f
}

// leaves converts a value to a form, and appends what then holds it. Like every
// conversion where paths meet, it needs no guard.
func (b *builder) leaves(out []ir.Value, v *value, f form, withBox bool) []ir.Value {
	switch {
	case f.constant != nil || f.kind == null || f.kind == none:
		return out
	case f.kind == word:
		return append(out, v.raw)
	case f.kind == virtualWide && v.kind == integer:
		return append(out, v.raw, b.f.Int64(0))
	case f.kind.isVirtual():
		for i, part := range f.parts {
			out = b.leaves(out, v.parts[i], part, true)
		}
		return out
	case f.kind == mixed:
		out = append(out, b.asMixed(v)...)
	case f.kind == v.kind && f.kind.isScalar():
		out = append(out, v.raw)
	case f.kind == integer:
		out = append(out, b.f.Int64(0))
	case f.kind == float:
		out = append(out, b.f.Float(0))
	}
	if !withBox || f.box == empty {
		return out
	}
	return append(out, b.boxFor(v, f))
}

// boxFor returns the object that a value has in a form.
func (b *builder) boxFor(v *value, f form) ir.Value {
	if f.kind.isScalar() && (v.kind == f.kind || f.kind == mixed) {
		return b.boxIfAny(v)
	}
	return b.object(v)
}

// valueOf is the reverse of leaves. It returns the leaves that are left.
func (b *builder) valueOf(f form, leaves []ir.Value, withBox bool) (*value, []ir.Value) {
	switch {
	case f.constant != nil:
		return b.constant(f.constant), leaves
	case f.kind == none:
		return b.newNone(), leaves
	case f.kind == null:
		return b.newNull(), leaves
	}
	v := b.newValue(value{kind: f.kind, unsure: f.unsure, large: f.large, bounds: f.bounds, names: f.names, class: f.class})
	take := func() (leaf ir.Value) {
		leaf, leaves = leaves[0], leaves[1:]
		return leaf
	}
	for _, partForm := range f.parts {
		var part *value
		part, leaves = b.valueOf(partForm, leaves, true)
		v.parts = append(v.parts, part)
	}
	if f.kind.isScalar() || f.kind == word {
		v.raw = take()
	}
	if f.kind == integer && f.bounds.IsExact() {
		v.raw = b.f.Int64(f.bounds.Low)
	}
	if f.kind == mixed {
		v.whole = take()
	}
	if withBox && f.box != empty && f.kind != word {
		v.object, v.mayLack = take(), f.box == maybe
		if v.isInert() && b.isTemp(v.object) {
			b.inert(v.object)
		}
	}
	if f.kind == virtualInstance && b.isTemp(v.parts[0].object) {
		b.inert(v.parts[0].object)
	}
	return v, leaves
}

// state is the form of a local or a temporary.
type state struct {
	form form
	// isSet says that some path has a value here, and optional that some has none.
	isSet, optional bool
	// hidden says that a path without a value may have something in the slot.
	hidden bool
	slot   presence
	// homed says that on every path the slot is the value's home.
	homed, inert bool
}

func (b *builder) stateOf(local binding) state {
	s := state{slot: local.slot, inert: local.slot == empty || local.inert}
	if local.value == nil {
		s.optional, s.hidden = true, local.slot != empty
		return s
	}
	s.form, s.isSet, s.optional = b.formOf(local.value), true, local.bound != ir.NoValue
	s.homed, s.inert = local.slot != empty, local.value.isInert()
	return s
}

func (s state) join(t state) state {
	joined := state{
		form: s.form, isSet: s.isSet || t.isSet, optional: s.optional || t.optional, hidden: s.hidden || t.hidden,
		slot: s.slot.join(t.slot), homed: s.homed && t.homed, inert: s.inert && t.inert,
	}
	if !s.isSet {
		joined.form = t.form
	} else if t.isSet {
		joined.form = s.form.join(t.form)
	}
	return joined
}

func (s state) equal(t state) bool {
	return s.form.equal(t.form) && s.isSet == t.isSet && s.optional == t.optional && s.hidden == t.hidden &&
		s.slot == t.slot && s.homed == t.homed && s.inert == t.inert
}

// isOpaque reports whether all that is known of a local is that its slot may hold its value.
func (s state) isOpaque() bool {
	return !s.isSet || s.optional && (s.hidden || !s.form.kind.isScalar() || s.form.unsure)
}

// needsHome reports whether a local keeps its value's object in its slot.
func (s state) needsHome() bool {
	return !s.form.kind.isVirtual() && (!s.form.kind.isScalar() || s.form.unsure || s.homed && !s.optional && s.form.box != empty)
}
