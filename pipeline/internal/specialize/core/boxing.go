package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// Expect guards that a value is of a kind, and reports whether it can be.
func (b *Builder) Expect(v *Value, k Kind) bool {
	switch {
	case v.Unsure && v.Kind == k:
		v.Raw, v.Unsure = b.Emit(confirm[k], b.BoxIfAny(v), v.Raw), false
		v.Bounds = BoundsOfKind(k)
		return true
	case v.Unsure && v.Kind == Float && k == Mixed:
		box := b.BoxIfAny(v)
		v.Kind, v.Unsure, v.Raw, v.Whole = Mixed, false, b.Emit(confirm[k], box, v.Raw), b.Emit(isWhole, box)
		return true
	case v.Unsure:
		if k != Mixed && !k.IsNumPy() {
			b.Emit(RequirePresent, b.BoxIfAny(v))
		}
		b.becomeObject(v)
	case v.Kind == Str && k == Char:
	case v.Kind != Unknown:
		return v.Kind == k
	}
	object := b.Object(v)
	switch {
	case k == None:
		b.Emit(Require, b.Emit(ir.Is, object, b.NewNone().Object))
	case k == Mixed:
		v.Raw, v.Whole = b.Emit(Unbox[k], object), b.Emit(isWhole, object)
	case k.IsNumPy():
		b.unboxNumPy(v, k, dtypesOfHint(v.Hint))
	case k.isScalar():
		v.Raw = b.Emit(Unbox[k], object)
	default:
		b.Emit(requireKind[k], object)
	}
	v.Kind, v.Bounds = k, BoundsOfKind(k)
	return true
}

// becomeObject makes a plain object of an unsure number.
func (b *Builder) becomeObject(v *Value) {
	object := b.Object(v)
	v.Kind, v.Unsure, v.Raw, v.Object, v.MayLack = Unknown, false, ir.NoValue, object, false
	for slot, local := range b.frames[0].locals {
		if local.value == v && local.slot == maybe {
			b.Emit(ir.Replace, b.Body.Locals[slot], object)
			b.frames[0].locals[slot].slot = full
		}
	}
	if _, home := b.homeOf(v); home == full {
		v.Object, v.Held = ir.NoValue, false
	}
}

// BoxIfAny returns a value's object, which is null if it has none.
func (b *Builder) BoxIfAny(v *Value) ir.Value {
	slot, home := b.homeOf(v)
	switch {
	case v.Object != ir.NoValue:
		return v.Object
	case home != empty:
		return b.readSlot(slot, home)
	}
	return b.Body.Null()
}

// Object returns a value's object, and makes it if there is none yet.
func (b *Builder) Object(v *Value) ir.Value {
	switch {
	case v.Kind.IsVirtual():
		b.Materialise(v)
	case !v.Kind.isScalar() || b.boxOf(v) == full:
	case v.Kind == Boolean:
		return b.Inert(b.Emit(ir.BoxBool, v.Raw))
	default:
		prim, args := box[v.Kind], v.raws()
		if b.boxOf(v) == maybe {
			prim, args = boxUnlessBoxed[v.Kind], append(args, b.BoxIfAny(v))
		}
		v.Object, v.MayLack = b.Emit(prim, args...), false
		b.Body.Values[v.Object].Inert = v.IsInert()
	}
	return b.BoxIfAny(v)
}

func (v *Value) raws() []ir.Value {
	if v.Kind == Mixed || v.Kind.IsNumPy() {
		return []ir.Value{v.Raw, v.Whole}
	}
	return []ir.Value{v.Raw}
}

// Objects is Object for each of some values.
func (b *Builder) Objects(values []*Value) []ir.Value {
	objects := make([]ir.Value, len(values))
	for i, v := range values {
		objects[i] = b.Object(v)
	}
	return objects
}

// Materialise makes the object that a virtual value stands for.
func (b *Builder) Materialise(v *Value) {
	var prim *ir.Prim
	var args []ir.Value
	switch objects, numbers := v.splitParts(); v.Kind {
	case VirtualTuple:
		prim, args = ir.BuildTuple, b.Objects(objects)
	case VirtualInstance:
		prim, args = makerOf(v), []ir.Value{b.Object(objects[0]), b.ShapeNames(v.Class), b.fieldOrder(v)}
		args = append(args, b.Objects(objects[1:])...)
	default:
		prim, args = makeVirtual[v.Kind], b.Objects(objects)
		for _, part := range numbers {
			args = append(args, part.Raw)
		}
		for _, name := range v.Names {
			args = append(args, b.Body.Str(name))
		}
	}
	if !v.Kind.isVirtualNumber() {
		b.ForgetHeap()
	}
	object := b.Emit(prim, args...)
	b.Body.Values[object].Inert = v.Kind.isVirtualNumber()
	// The new object keeps its parts alive, so letting go of them is no effect.
	for _, part := range v.Parts {
		part.Held = false
	}
	*v = Value{ID: v.ID, Kind: v.Kind.boxed(), Object: object, Hint: v.Hint, Large: v.Kind == VirtualWide}
	b.hold(v)
	for slot, local := range b.frames[0].locals {
		if local.value == v {
			b.Emit(ir.Init, b.Body.Locals[slot], object)
			b.frames[0].locals[slot].slot = full
			v.Object, v.Held = ir.NoValue, false
		}
	}
}

// Holds reports whether a value is another, or has it among its virtual parts.
func (v *Value) Holds(other *Value) bool {
	return v == other || slices.ContainsFunc(v.Parts, func(part *Value) bool { return part.Holds(other) })
}

// Within guards that an int is inside an interval.
func (b *Builder) Within(v *Value, bounds interval.Interval) {
	if !v.Bounds.Within(bounds) {
		b.Emit(requireWithin, v.Raw, b.Body.Int64(bounds.Low), b.Body.Int64(bounds.High))
		v.Bounds = v.Bounds.Clip(bounds)
	}
}

// Number unboxes a value as the kind that it is likely to have.
func (b *Builder) Number(v *Value) *Value {
	b.Expect(v, v.Likely())
	return v
}

// AsInt returns an int for an int or a bool.
func (b *Builder) AsInt(v *Value) *Value {
	if v.Kind == Boolean {
		return b.NewInt(b.Emit(boolToInt, v.Raw), v.Bounds)
	}
	return v
}

// AsFloat returns a number as a double, to which a large int is rounded.
func (b *Builder) AsFloat(v *Value) ir.Value {
	if IsWholeKind(v.Kind) {
		return b.Emit(toFloat, v.Raw)
	}
	return v.Raw
}

// AsExactFloat is for where an int must not be rounded.
func (b *Builder) AsExactFloat(v *Value) ir.Value {
	if v.Kind == Integer {
		b.Within(v, interval.ExactInDouble)
	}
	return b.AsFloat(v)
}

// AsMixed returns the double and the flag for a number that a double holds exactly.
func (b *Builder) AsMixed(v *Value) []ir.Value {
	if v.Kind == Mixed {
		return v.raws()
	}
	return []ir.Value{b.AsFloat(v), b.Body.Bool(v.Kind != Float)}
}

// NewMixed makes a number that is an int if whole is true, and else a float.
func (b *Builder) NewMixed(raw, whole ir.Value) *Value {
	return b.NewValue(Value{Kind: Mixed, Raw: raw, Whole: whole})
}

// Bare returns an int or a float without its box, to be part of something virtual.
func (b *Builder) Bare(v *Value) *Value {
	if v.Kind == Float {
		return b.NewScalar(Float, v.Raw)
	}
	return b.NewInt(v.Raw, v.Bounds)
}

// IsUnboxed reports whether storing a value would have to make a box for it.
func (b *Builder) IsUnboxed(v *Value) bool {
	return v.Kind.IsIntOrFloat() && !v.Unsure && b.boxOf(v) != full
}
