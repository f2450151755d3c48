package core

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

func (b *Builder) bindingOf(local ir.Value) (*binding, int) {
	frame := b.frame()
	slot := int(frame.source.slotOf(local))
	return &frame.locals[slot], slot
}

func (b *Builder) load(op *ir.Op) bool {
	local, slot := b.bindingOf(op.Args[0])
	b.requireBound(local, slot)
	b.Define(op.Out[0], local.value)
	b.anchor(local.value, slot)
	return true
}

// requireBound leaves it to the general version to raise for an unbound local.
func (b *Builder) requireBound(local *binding, slot int) {
	switch {
	case local.bound != ir.NoValue:
		b.Emit(Require, local.bound)
		local.bound = ir.NoValue
	case local.value != nil:
	case b.IsInlining():
		local.value, b.GaveUp = b.NewNone(), true
	default:
		b.Emit(RequirePresent, b.Emit(ir.Peek, b.Body.Locals[slot]))
		*local = binding{value: b.NewValue(Value{}), slot: full}
	}
}

func (b *Builder) peek(op *ir.Op) bool {
	local, slot := b.bindingOf(op.Args[0])
	switch {
	case local.value != nil:
		return b.load(op)
	case local.slot == empty:
		return b.Define(op.Out[0], b.NewNull())
	}
	return b.Define(op.Out[0], b.Owned(Unknown, b.Emit(ir.Peek, b.Body.Locals[slot])))
}

func (b *Builder) store(op *ir.Op) bool { return b.Assign(op, b.Operand(op.Args[1])) }

// Assign binds the local that a store names to a value, and gives true.
func (b *Builder) Assign(op *ir.Op, v *Value) bool {
	from := b.frame().source
	local, slot := b.bindingOf(op.Args[0])
	if b.IsInlining() {
		if *local = (binding{value: v}); v.Kind == Null {
			local.value = nil
		}
		return true
	}
	// A number that is unboxed now needs no counting, in or out of the slot.
	if k := KindOf(b.HintOf(op.Args[1])); k.IsIntOrFloat() && from.computed[slot] && v.Likely() == k && !(k == Integer && from.IsWide) {
		b.Expect(v, k)
	} else if k := v.LikelyAsIs(); from.computed[slot] && b.top.hasLoops && (k == Mixed || k.IsNumPy() || k.IsIntOrFloat() && v.Hint.Given) {
		b.Expect(v, k)
	}
	switch {
	case v.Kind == Null:
		b.rebind(slot, binding{}, b.Body.Null())
	case v.Kind == Unknown && v.MayLack:
		b.rebind(slot, binding{slot: maybe}, v.Object)
	case b.staysOutOfSlots(v):
		b.KeepIdentity(v)
		b.rebind(slot, binding{value: v}, ir.NoValue)
	default:
		b.moveHome(slot, v)
	}
	return true
}

// staysOutOfSlots reports whether a local can have a value while its slot is
// empty. That takes a value whose lifetime cannot be seen.
func (b *Builder) staysOutOfSlots(v *Value) bool {
	switch v.Kind {
	case Char:
		return b.boxOf(v) != full
	case VirtualTuple:
		return !slices.ContainsFunc(v.Parts, b.HasLifetime)
	case VirtualRow:
		return v.isAnchoredRow() && !b.IsInLocal(v)
	case VirtualInstance:
		// Two shadows would be published as two objects.
		return !slices.ContainsFunc(v.Parts[1:], b.HasLifetime) && !b.IsInLocal(v)
	}
	return v.IsSureScalar() || v.Kind.isVirtualNumber()
}

// IsInLocal reports whether a variable of the function itself has a value.
func (b *Builder) IsInLocal(v *Value) bool {
	return slices.ContainsFunc(b.frames[0].locals, func(local binding) bool { return local.value == v })
}

// HasLifetime reports whether anyone could tell when a value is freed.
func (b *Builder) HasLifetime(v *Value) bool { return !v.IsSureScalar() && b.ConstantOf(v) == nil }

// KeepIdentity guards the copy of a float that has no box. The two locals may
// get a box each, and for NaN that shows in comparisons of containers.
func (b *Builder) KeepIdentity(v *Value) {
	if b.IsInLocal(v) && v.Kind.rawType() == ir.Float && b.boxOf(v) != full {
		b.Emit(RequireNotNaN, v.Raw)
	}
}

// moveHome stores a value's object in a slot, which is where it is read from afterwards.
func (b *Builder) moveHome(slot int, v *Value) {
	if v.Unsure && b.boxOf(v) != full {
		b.rebind(slot, binding{value: v, slot: maybe}, b.BoxIfAny(v))
	} else if object := b.Object(v); b.frames[0].locals[slot].value != v || b.frames[0].locals[slot].slot != full {
		b.rebind(slot, binding{value: v, slot: full}, object)
	}
	if v.Held {
		b.checkpoint = nil
	}
	if b.IsTemp(v.Object) {
		v.Object, v.MayLack, v.Held, v.lent = ir.NoValue, false, false, false
	}
}

// rebind gives a local a new state, and its slot a new content. That is NoValue
// for a value that stays out of the slot. A value that the slot may lack is shadowed.
func (b *Builder) rebind(slot int, next binding, content ir.Value) {
	local, old := b.Body.Locals[slot], b.frames[0].locals[slot]
	isShadowed := next.value != nil && next.slot != full
	shadow := func() {
		if isShadowed && next.slot == empty {
			b.shadow(ir.Shadow, slot, next.value)
		} else if isShadowed {
			b.shadow(ir.ShadowIfEmpty, slot, next.value)
		}
	}
	if old.slot == empty {
		if b.frames[0].locals[slot] = next; content != ir.NoValue {
			b.Emit(ir.Init, local, content)
		}
		shadow()
		return
	}
	inert := old.inert
	if v := old.value; v != nil {
		inert = v.IsInert() || b.ConstantOf(v) != nil
	}
	if !inert {
		b.expose(exposure{rarely: true})
		b.eachValue(func(v *Value) { v.lent = false })
		old = b.frames[0].locals[slot]
	}
	b.frames[0].locals[slot] = next
	if v := old.value; v != nil {
		if _, home := b.homeOf(v); home == empty && v.Object == ir.NoValue && (inert || b.reaches(v)) {
			b.evict(v, slot, old.slot)
		}
	}
	content = cmp.Or(content, b.Body.Null())
	switch b.checkpoint = nil; {
	case inert:
		b.Emit(ir.Replace, local, content)
		shadow()
	case isShadowed:
		// The old object's finaliser must see the new value, so it is let go of last.
		replaced := b.Emit(ir.Exchange, local, content)
		shadow()
		b.Emit(ir.Keep, replaced)
		b.Effect()
	default:
		b.Emit(ir.Store, local, content)
		b.Effect()
	}
}

// evict gives a value a temporary in place of the slot that has been its home.
func (b *Builder) evict(v *Value, slot int, how presence) {
	v.Object, v.MayLack = b.readSlot(slot, how), how == maybe
	b.Body.Values[v.Object].Inert = v.IsInert()
}

func (b *Builder) readSlot(slot int, how presence) ir.Value {
	if how == full {
		return b.Emit(ir.LoadBound, b.Body.Locals[slot])
	}
	return b.Emit(ir.Peek, b.Body.Locals[slot])
}

// forgetDeadLocals drops the values that are never read from a block on.
func (b *Builder) forgetDeadLocals(at *ir.Block) {
	frame := b.frame()
	for slot, local := range frame.locals {
		if local.value != nil && !frame.source.liveLocals.Has(at, frame.source.Locals[slot]) {
			b.forgetLocal(slot)
		}
	}
}

// forgetLocal drops the value of a local that is never read again, unless it is a
// plain object. Its slot or its shadow still has it for those who look at the frame.
func (b *Builder) forgetLocal(slot int) {
	frame := b.frame()
	local := frame.locals[slot]
	v := local.value
	if local.slot != empty && !v.Kind.isScalar() {
		return
	}
	frame.locals[slot] = binding{slot: local.slot, inert: v.IsInert()}
	if _, home := b.homeOf(v); local.slot != empty && home == empty && v.Object == ir.NoValue {
		b.evict(v, slot, local.slot)
	}
	// The shadow of an instance must follow it for as long as it can change.
	if v.Kind == VirtualInstance && !b.IsInlining() && b.reaches(v) {
		frame.locals[slot] = local
	}
}

// ForgetDeadVirtuals spares a path from making an object only because another path needs it.
func (b *Builder) ForgetDeadVirtuals() {
	for slot, local := range b.frames[0].locals {
		if local.value != nil && local.value.Kind.IsVirtual() && b.InLoop() && !b.top.mayRead(b.here, b.top.Locals[slot]) {
			b.forgetLocal(slot)
		}
	}
}
