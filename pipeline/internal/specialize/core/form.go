package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// form is how a value is held, apart from the temporaries that hold it. Where
// paths meet, each converts its value to the join of all their forms.
type form struct {
	kind     Kind
	box      presence
	unsure   bool
	large    bool
	bounds   interval.Interval
	dtypes   dtype.Set
	anchor   int
	constant *ir.Constant
	parts    []form
	names    []string
	class    *hints.Class
}

func (b *Builder) formOf(v *Value) form {
	f := form{kind: v.Kind, box: b.boxOf(v), unsure: v.Unsure, large: v.Large, bounds: v.Bounds, dtypes: v.Dtypes, anchor: v.anchor, constant: b.ConstantOf(v), names: v.Names}
	if v.Kind == VirtualInstance {
		f.class = v.Class
	}
	for _, part := range v.Parts {
		f.parts = append(f.parts, b.formOf(part))
	}
	return f
}

// asObject is the form that a value has once it is boxed.
func (f form) asObject() form {
	boxed := form{kind: f.kind.boxed(), box: full, large: f.large || f.kind == VirtualWide}
	switch {
	case f.kind == Null || f.kind == Unknown && f.box == maybe:
		boxed.kind, boxed.box = Unknown, maybe
	case f.kind == Char && f.constant != nil:
		boxed.kind = Str
	}
	return boxed
}

// isUnboxedNumber reports whether boxing would cost an allocation that a meeting can do without.
func (f form) isUnboxedNumber() bool { return f.kind.IsIntOrFloat() && f.box != full }

func (f form) fitsMixed() bool {
	return !f.unsure && (f.kind == Float || f.kind == Mixed || f.kind == Integer && f.bounds.Within(interval.ExactInDouble))
}

// asWide is the form of an int that meets a wide one.
func (f form) asWide() form {
	if f.kind != Integer || f.unsure || f.bounds.Low < 0 {
		return f
	}
	return form{kind: VirtualWide, parts: []form{{kind: Integer, bounds: f.bounds}, {kind: Integer}}}
}

func (f form) join(g form) form {
	if f.kind == VirtualWide || g.kind == VirtualWide {
		f, g = f.asWide(), g.asWide()
	}
	joined := form{kind: f.kind, box: f.box.join(g.box), unsure: f.unsure || g.unsure, large: f.large || g.large}
	if f.constant != nil && g.box == empty || g.constant != nil && f.box == empty {
		joined.box = empty // a constant's is not worth carrying
	}
	switch k, dtypes := f.joinNumPy(g); {
	case k != Unknown:
		joined.kind, joined.dtypes, joined.bounds = k, dtypes, BoundsOfKind(k)
		return joined
	case f.kind == g.kind && !f.kind.IsVirtual():
		if f.anchor == g.anchor {
			joined.anchor = f.anchor
		}
		if joined.bounds = f.bounds.Union(g.bounds); f.constant == g.constant {
			joined.constant = f.constant
		}
		// These two are as cheap to box again as to carry a box for.
		if joined.constant == nil && (f.kind == Boolean || f.kind == Char && joined.box != full) {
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
		joined.kind = Mixed
		return joined
	}
	left, right := f.asObject(), g.asObject()
	joined.large = left.large || right.large
	if left.box == full && right.box == full && !joined.large {
		if f.isUnboxedNumber() && (f.kind == Float || !g.isUnboxedNumber()) {
			return form{kind: f.kind, box: maybe, unsure: true, bounds: BoundsOfKind(f.kind)}
		}
		if g.isUnboxedNumber() {
			return form{kind: g.kind, box: maybe, unsure: true, bounds: BoundsOfKind(g.kind)}
		}
	}
	if left.kind != right.kind {
		left.kind = Unknown
	}
	return form{kind: left.kind, box: left.box.join(right.box), large: joined.large}
}

func (f form) sameVirtual(g form) bool {
	if f.kind != g.kind || f.class != g.class || len(f.parts) != len(g.parts) || !slices.Equal(f.names, g.names) {
		return false
	}
	needsOwnerKind := f.kind == SequenceIterator || f.kind == ReversedIterator || f.kind == NativeMethod
	return !needsOwnerKind || f.parts[0].kind == g.parts[0].kind
}

func (f form) equal(g form) bool {
	return f.kind == g.kind && f.box == g.box && f.unsure == g.unsure && f.large == g.large && f.bounds == g.bounds && f.dtypes == g.dtypes && f.anchor == g.anchor &&
		f.constant == g.constant && slices.EqualFunc(f.parts, g.parts, form.equal)
}

func (f form) widen() form {
	if f.kind == Integer {
		f.bounds, f.constant = f.bounds.RoundOut(), nil
	}
	return f
}

// widenBeyond widens only the parts that an earlier form does not cover, so
// that the step of a range stays a literal.
func (f form) widenBeyond(earlier form) form {
	if f.kind.IsVirtual() && f.sameVirtual(earlier) {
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
func (b *Builder) leaves(out []ir.Value, v *Value, f form, withBox bool) []ir.Value {
	switch {
	case f.constant != nil || f.kind == Null || f.kind == None:
		return out
	case f.kind == Word:
		return append(out, v.Raw)
	case f.kind == VirtualWide && v.Kind == Integer:
		return append(out, v.Raw, b.Body.Int64(0))
	case f.kind.IsVirtual():
		for i, part := range f.parts {
			out = b.leaves(out, v.Parts[i], part, true)
		}
		return out
	case f.kind == Mixed:
		out = append(out, b.AsMixed(v)...)
	case f.kind.IsNumPy():
		out = append(out, b.asNumPy(v, f.kind)...)
	case f.kind == v.Kind && f.kind.isScalar():
		out = append(out, v.Raw)
	case f.kind == Integer:
		out = append(out, b.Body.Int64(0))
	case f.kind == Float:
		out = append(out, b.Body.Float(0))
	}
	if !withBox || f.box == empty {
		return out
	}
	return append(out, b.boxFor(v, f))
}

// boxFor returns the object that a value has in a form.
func (b *Builder) boxFor(v *Value, f form) ir.Value {
	if f.kind.isScalar() && (v.Kind == f.kind || f.kind == Mixed || f.kind.IsNumPy()) {
		return b.BoxIfAny(v)
	}
	return b.Object(v)
}

// valueOf is the reverse of leaves. It returns the leaves that are left.
func (b *Builder) valueOf(f form, leaves []ir.Value, withBox bool) (*Value, []ir.Value) {
	switch {
	case f.constant != nil:
		return b.Constant(f.constant), leaves
	case f.kind == None:
		return b.NewNone(), leaves
	case f.kind == Null:
		return b.NewNull(), leaves
	}
	v := b.NewValue(Value{Kind: f.kind, Unsure: f.unsure, Large: f.large, Bounds: f.bounds, Dtypes: f.dtypes, anchor: f.anchor, Names: f.names, Class: f.class})
	take := func() (leaf ir.Value) {
		leaf, leaves = leaves[0], leaves[1:]
		return leaf
	}
	for _, partForm := range f.parts {
		var part *Value
		part, leaves = b.valueOf(partForm, leaves, true)
		v.Parts = append(v.Parts, part)
	}
	if f.kind.isScalar() || f.kind == Word {
		v.Raw = take()
	}
	if f.kind == Integer && f.bounds.IsExact() {
		v.Raw = b.Body.Int64(f.bounds.Low)
	}
	if f.kind == Mixed || f.kind.IsNumPy() {
		v.Whole = take()
		b.pinTag(v)
	}
	if withBox && f.box != empty && f.kind != Word {
		v.Object, v.MayLack = take(), f.box == maybe
		if v.IsInert() && b.IsTemp(v.Object) {
			b.Inert(v.Object)
		}
	}
	if f.kind == VirtualInstance && b.IsTemp(v.Parts[0].Object) {
		b.Inert(v.Parts[0].Object)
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

func (b *Builder) stateOf(local binding) state {
	s := state{slot: local.slot, inert: local.slot == empty || local.inert}
	if local.value == nil {
		s.optional, s.hidden = true, local.slot != empty
		return s
	}
	s.form, s.isSet, s.optional = b.formOf(local.value), true, local.bound != ir.NoValue
	s.homed, s.inert = local.slot != empty, local.value.IsInert()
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
	return !s.form.kind.IsVirtual() && (!s.form.kind.isScalar() || s.form.unsure || s.homed && !s.optional && s.form.box != empty)
}
