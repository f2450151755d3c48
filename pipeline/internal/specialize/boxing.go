package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// expect guards that a value is of a kind, and reports whether it can be.
func (b *builder) expect(v *value, k kind) bool {
	switch {
	case v.unsure && v.kind == k:
		v.raw, v.unsure = b.emit(confirm[k], b.boxIfAny(v), v.raw), false
		v.bounds = boundsOfKind(k)
		return true
	case v.unsure && v.kind == float && k == mixed:
		box := b.boxIfAny(v)
		v.kind, v.unsure, v.raw, v.whole = mixed, false, b.emit(confirm[k], box, v.raw), b.emit(isWhole, box)
		return true
	case v.unsure:
		if k != mixed {
			b.emit(requirePresent, b.boxIfAny(v))
		}
		b.becomeObject(v)
	case v.kind == str && k == char:
	case v.kind != unknown:
		return v.kind == k
	}
	object := b.object(v)
	switch {
	case k == none:
		b.emit(require, b.emit(ir.Is, object, b.newNone().object))
	case k == mixed:
		v.raw, v.whole = b.emit(unbox[k], object), b.emit(isWhole, object)
	case k.isScalar():
		v.raw = b.emit(unbox[k], object)
	default:
		b.emit(requireKind[k], object)
	}
	v.kind, v.bounds = k, boundsOfKind(k)
	return true
}

// becomeObject makes a plain object of an unsure number.
func (b *builder) becomeObject(v *value) {
	object := b.object(v)
	v.kind, v.unsure, v.raw, v.object, v.mayLack = unknown, false, ir.NoValue, object, false
	for slot, local := range b.frames[0].locals {
		if local.value == v && local.slot == maybe {
			b.emit(ir.Replace, b.f.Locals[slot], object)
			b.frames[0].locals[slot].slot = full
		}
	}
	if _, home := b.homeOf(v); home == full {
		v.object, v.held = ir.NoValue, false
	}
}

// boxIfAny returns a value's object, which is null if it has none.
func (b *builder) boxIfAny(v *value) ir.Value {
	slot, home := b.homeOf(v)
	switch {
	case v.object != ir.NoValue:
		return v.object
	case home != empty:
		return b.readSlot(slot, home)
	}
	return b.f.Null()
}

// object returns a value's object, and makes it if there is none yet.
func (b *builder) object(v *value) ir.Value {
	switch {
	case v.kind.isVirtual():
		b.materialise(v)
	case !v.kind.isScalar() || b.boxOf(v) == full:
	case v.kind == boolean:
		return b.inert(b.emit(ir.BoxBool, v.raw))
	default:
		prim, args := box[v.kind], v.raws()
		if b.boxOf(v) == maybe {
			prim, args = boxUnlessBoxed[v.kind], append(args, b.boxIfAny(v))
		}
		v.object, v.mayLack = b.emit(prim, args...), false
		b.f.Values[v.object].Inert = v.isInert()
	}
	return b.boxIfAny(v)
}

func (v *value) raws() []ir.Value {
	if v.kind == mixed {
		return []ir.Value{v.raw, v.whole}
	}
	return []ir.Value{v.raw}
}

func (b *builder) objects(values []*value) []ir.Value {
	objects := make([]ir.Value, len(values))
	for i, v := range values {
		objects[i] = b.object(v)
	}
	return objects
}

// materialise makes the object that a virtual value stands for.
func (b *builder) materialise(v *value) {
	var prim *ir.Prim
	var args []ir.Value
	switch objects, numbers := v.splitParts(); v.kind {
	case virtualTuple:
		prim, args = ir.BuildTuple, b.objects(objects)
	case virtualInstance:
		prim, args = newShaped, []ir.Value{b.object(objects[0]), b.shapeNames(v.class), b.fieldOrder(v)}
		args = append(args, b.objects(objects[1:])...)
	default:
		prim, args = makeVirtual[v.kind], b.objects(objects)
		for _, part := range numbers {
			args = append(args, part.raw)
		}
		for _, name := range v.names {
			args = append(args, b.f.Str(name))
		}
	}
	if !v.kind.isVirtualNumber() {
		b.forgetHeap()
	}
	object := b.emit(prim, args...)
	b.f.Values[object].Inert = v.kind.isVirtualNumber()
	// The new object keeps its parts alive, so letting go of them is no effect.
	for _, part := range v.parts {
		part.held = false
	}
	*v = value{id: v.id, kind: v.kind.boxed(), object: object, hint: v.hint, large: v.kind == virtualWide}
	b.hold(v)
	for slot, local := range b.frames[0].locals {
		if local.value == v {
			b.emit(ir.Init, b.f.Locals[slot], object)
			b.frames[0].locals[slot].slot = full
			v.object, v.held = ir.NoValue, false
		}
	}
}

// holds reports whether a value is another, or has it among its virtual parts.
func (v *value) holds(other *value) bool {
	return v == other || slices.ContainsFunc(v.parts, func(part *value) bool { return part.holds(other) })
}

// within guards that an int is inside an interval.
func (b *builder) within(v *value, bounds interval.Interval) {
	if !v.bounds.Within(bounds) {
		b.emit(requireWithin, v.raw, b.f.Int64(bounds.Low), b.f.Int64(bounds.High))
		v.bounds = v.bounds.Clip(bounds)
	}
}

// number unboxes a value as the kind that it is likely to have.
func (b *builder) number(v *value) *value {
	b.expect(v, v.likely())
	return v
}

// asInt returns an int for an int or a bool.
func (b *builder) asInt(v *value) *value {
	if v.kind == boolean {
		return b.newInt(b.emit(boolToInt, v.raw), v.bounds)
	}
	return v
}

func (b *builder) asFloat(v *value) ir.Value {
	if isWholeKind(v.kind) {
		return b.emit(toFloat, v.raw)
	}
	return v.raw
}

// asExactFloat is for where an int must not be rounded.
func (b *builder) asExactFloat(v *value) ir.Value {
	if v.kind == integer {
		b.within(v, interval.ExactInDouble)
	}
	return b.asFloat(v)
}

// asMixed returns the double and the flag for a number that a double holds exactly.
func (b *builder) asMixed(v *value) []ir.Value {
	if v.kind == mixed {
		return v.raws()
	}
	return []ir.Value{b.asFloat(v), b.f.Bool(v.kind != float)}
}

func (b *builder) newMixed(raw, whole ir.Value) *value {
	return b.newValue(value{kind: mixed, raw: raw, whole: whole})
}

// bare returns an int or a float without its box, to be part of something virtual.
func (b *builder) bare(v *value) *value {
	if v.kind == float {
		return b.newScalar(float, v.raw)
	}
	return b.newInt(v.raw, v.bounds)
}

// isUnboxed reports whether storing a value would have to make a box for it.
func (b *builder) isUnboxed(v *value) bool {
	return v.kind.isIntOrFloat() && !v.unsure && b.boxOf(v) != full
}
