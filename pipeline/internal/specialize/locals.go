package specialize

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

func (b *builder) bindingOf(local ir.Value) (*binding, int) {
	frame := b.frame()
	slot := int(frame.source.slotOf(local))
	return &frame.locals[slot], slot
}

func (b *builder) load(op *ir.Op) bool {
	local, slot := b.bindingOf(op.Args[0])
	b.requireBound(local, slot)
	return b.define(op.Out[0], local.value)
}

// requireBound leaves it to the general version to raise for an unbound local.
func (b *builder) requireBound(local *binding, slot int) {
	switch {
	case local.bound != ir.NoValue:
		b.emit(require, local.bound)
		local.bound = ir.NoValue
	case local.value != nil:
	case b.isInlining():
		local.value, b.gaveUp = b.newNone(), true
	default:
		b.emit(requirePresent, b.emit(ir.Peek, b.f.Locals[slot]))
		*local = binding{value: b.newValue(value{}), slot: full}
	}
}

func (b *builder) peek(op *ir.Op) bool {
	local, slot := b.bindingOf(op.Args[0])
	switch {
	case local.value != nil:
		return b.load(op)
	case local.slot == empty:
		return b.define(op.Out[0], b.newNull())
	}
	return b.define(op.Out[0], b.owned(unknown, b.emit(ir.Peek, b.f.Locals[slot])))
}

func (b *builder) store(op *ir.Op) bool { return b.assign(op, b.operand(op.Args[1])) }

// assign binds the local that a store names to a value, and gives true.
func (b *builder) assign(op *ir.Op, v *value) bool {
	from := b.frame().source
	local, slot := b.bindingOf(op.Args[0])
	if b.isInlining() {
		if *local = (binding{value: v}); v.kind == null {
			local.value = nil
		}
		return true
	}
	// A number that is unboxed now needs no counting, in or out of the slot.
	if k := kindOf(b.hintOf(op.Args[1])); k.isIntOrFloat() && from.computed[slot] && v.likely() == k && !(k == integer && from.isWide) {
		b.expect(v, k)
	} else if k := v.likelyAsIs(); from.computed[slot] && b.top.hasLoops && (k == mixed || k.isIntOrFloat() && v.hint.Given) {
		b.expect(v, k)
	}
	switch {
	case v.kind == null:
		b.rebind(slot, binding{}, b.f.Null())
	case v.kind == unknown && v.mayLack:
		b.rebind(slot, binding{slot: maybe}, v.object)
	case b.staysOutOfSlots(v):
		b.keepIdentity(v)
		b.rebind(slot, binding{value: v}, ir.NoValue)
		b.shadow(ir.Shadow, slot, v)
	default:
		b.moveHome(slot, v)
	}
	return true
}

// staysOutOfSlots reports whether a local can have a value while its slot is
// empty. That takes a value whose lifetime cannot be seen.
func (b *builder) staysOutOfSlots(v *value) bool {
	switch v.kind {
	case char:
		return b.boxOf(v) != full
	case virtualTuple:
		return !slices.ContainsFunc(v.parts, b.hasLifetime)
	case virtualInstance:
		// Two shadows would be published as two objects.
		return !slices.ContainsFunc(v.parts[1:], b.hasLifetime) && !b.isInLocal(v)
	}
	return v.isSureScalar() || v.kind.isVirtualNumber()
}

func (b *builder) isInLocal(v *value) bool {
	return slices.ContainsFunc(b.frames[0].locals, func(local binding) bool { return local.value == v })
}

func (b *builder) hasLifetime(v *value) bool { return !v.isSureScalar() && b.constantOf(v) == nil }

// keepIdentity guards the copy of a float that has no box. The two locals may
// get a box each, and for NaN that shows in comparisons of containers.
func (b *builder) keepIdentity(v *value) {
	if b.isInLocal(v) && v.kind.rawType() == ir.Float && b.boxOf(v) != full {
		b.emit(requireNotNaN, v.raw)
	}
}

// moveHome stores a value's object in a slot, which is where it is read from afterwards.
func (b *builder) moveHome(slot int, v *value) {
	if v.unsure && b.boxOf(v) != full {
		b.rebind(slot, binding{value: v, slot: maybe}, b.boxIfAny(v))
		b.shadow(ir.ShadowIfEmpty, slot, v)
	} else if object := b.object(v); b.frames[0].locals[slot].value != v || b.frames[0].locals[slot].slot != full {
		b.rebind(slot, binding{value: v, slot: full}, object)
	}
	if v.held {
		b.checkpoint = nil
	}
	if b.isTemp(v.object) {
		v.object, v.mayLack, v.held, v.lent = ir.NoValue, false, false, false
	}
}

// rebind gives a local a new state, and its slot a new content. That is NoValue
// for a value that stays out of the slot.
func (b *builder) rebind(slot int, next binding, content ir.Value) {
	local, old := b.f.Locals[slot], b.frames[0].locals[slot]
	if old.slot == empty {
		if b.frames[0].locals[slot] = next; content != ir.NoValue {
			b.emit(ir.Init, local, content)
		}
		return
	}
	inert := old.inert
	if v := old.value; v != nil {
		inert = v.isInert() || b.constantOf(v) != nil
	}
	if !inert {
		b.expose(exposure{rarely: true})
		b.eachValue(func(v *value) { v.lent = false })
		old = b.frames[0].locals[slot]
	}
	b.frames[0].locals[slot] = next
	if v := old.value; v != nil {
		if _, home := b.homeOf(v); home == empty && v.object == ir.NoValue && (inert || b.reaches(v)) {
			b.evict(v, slot, old.slot)
		}
	}
	content = cmp.Or(content, b.f.Null())
	if b.checkpoint = nil; inert {
		b.emit(ir.Replace, local, content)
	} else {
		b.emit(ir.Store, local, content)
		b.effect()
	}
}

// evict gives a value a temporary in place of the slot that has been its home.
func (b *builder) evict(v *value, slot int, how presence) {
	v.object, v.mayLack = b.readSlot(slot, how), how == maybe
	b.f.Values[v.object].Inert = v.isInert()
}

func (b *builder) readSlot(slot int, how presence) ir.Value {
	if how == full {
		return b.emit(ir.LoadBound, b.f.Locals[slot])
	}
	return b.emit(ir.Peek, b.f.Locals[slot])
}

// forgetDeadLocals drops the values that are never read from a block on.
func (b *builder) forgetDeadLocals(at *ir.Block) {
	frame := b.frame()
	for slot, local := range frame.locals {
		if local.value != nil && !frame.source.liveLocals.Has(at, frame.source.Locals[slot]) {
			b.forgetLocal(slot)
		}
	}
}

// forgetLocal drops the value of a local that is never read again, unless it is a
// plain object. Its slot or its shadow still has it for those who look at the frame.
func (b *builder) forgetLocal(slot int) {
	frame := b.frame()
	local := frame.locals[slot]
	v := local.value
	if local.slot != empty && !v.kind.isScalar() {
		return
	}
	frame.locals[slot] = binding{slot: local.slot, inert: v.isInert()}
	if _, home := b.homeOf(v); local.slot != empty && home == empty && v.object == ir.NoValue {
		b.evict(v, slot, local.slot)
	}
	// The shadow of an instance must follow it for as long as it can change.
	if v.kind == virtualInstance && !b.isInlining() && b.reaches(v) {
		frame.locals[slot] = local
	}
}

// forgetDeadVirtuals spares a path from making an object only because another path needs it.
func (b *builder) forgetDeadVirtuals() {
	for slot, local := range b.frames[0].locals {
		if local.value != nil && local.value.kind.isVirtual() && b.inLoop() && !b.top.mayRead(b.here, b.top.Locals[slot]) {
			b.forgetLocal(slot)
		}
	}
}
