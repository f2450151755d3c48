package specialize

import (
	"maps"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Each store takes a place, a value and the place's owner.
var (
	// exchange gives what was there. So does put, if releasing that may run code.
	exchange = &ir.Prim{Name: "store_object", Args: ir.Takes(ir.Address, ir.Object, ir.Object), Result: ir.Object, Nullable: true, Steals: 2, Effect: ir.Writes}
	put      = map[kind]*ir.Prim{
		integer: {Name: "store_int", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
		float:   {Name: "store_float", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
	}
	// overwrite is put for a place that holds a number, a string, None or nothing.
	overwrite = map[kind]*ir.Prim{
		integer: {Name: "store_int_over_leaf", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
		float:   {Name: "store_float_over_leaf", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
	}
	// requireQuiet(place) checks that overwriting a place would run no code.
	requireQuiet = ir.Guard("require_quiet", ir.Void, ir.Address)
)

// prepareStore does whatever a store has to allocate or check first. The
// function that it returns overwrites a place with the value.
func (b *builder) prepareStore(v *value) func(place ir.Value, owner *value) {
	prim, content := put[v.kind], v.raw
	if b.isUnboxed(v) {
		b.keepIdentity(v)
	} else {
		prim, content = exchange, b.object(v)
	}
	return func(place ir.Value, owner *value) {
		object := b.object(owner)
		wasExposed := b.exposed.any()
		if b.isInlining() {
			// A finaliser would miss this function's frame, and a container is likely to hide one.
			b.gaveUp = b.gaveUp || v.kind == unknown && len(classesOfValue(v)) == 0 && !v.likely().isInert() || v.likely() >= list && v.likely() != tuple && !v.kind.isVirtual()
			b.emit(requireQuiet, place)
		} else {
			b.expose(exposure{rarely: true})
		}
		old := b.emit(prim, place, content, object)
		if prim != exchange && !wasExposed && !b.isInlining() {
			b.exposed.onlyIf = b.emit(isPresent, old)
		}
		b.spent = append(b.spent, object)
		b.effect()
	}
}

// prepareAttributeStore is prepareStore, but expects a number to replace another. That
// runs no code, so all that is known of instances and of other attributes still holds.
func (b *builder) prepareAttributeStore(name string, v *value) func(place ir.Value, owner *value) {
	if !b.isUnboxed(v) {
		return b.prepareStore(v)
	}
	b.keepIdentity(v)
	return func(place ir.Value, owner *value) {
		b.emit(overwrite[v.kind], place, v.raw, b.object(owner))
		b.checkpoint = nil
		// Keeping an object across the store would cost more than reading it again.
		maps.DeleteFunc(b.read, func(key reading, known *value) bool { return key.name == name || !known.isSureScalar() })
	}
}
