package core

import (
	"maps"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Each store takes a place, a value and the place's owner.
var (
	// exchange gives what was there. So does put, if releasing that may run code.
	exchange = &ir.Prim{Name: "store_object", Args: ir.Takes(ir.Address, ir.Object, ir.Object), Result: ir.Object, Nullable: true, Steals: 2, Effect: ir.Writes}
	put      = map[Kind]*ir.Prim{
		Integer: {Name: "store_int", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
		Float:   {Name: "store_float", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
	}
	// overwrite is put for a place that holds a number, a string, None or nothing.
	overwrite = map[Kind]*ir.Prim{
		Integer: {Name: "store_int_over_leaf", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
		Float:   {Name: "store_float_over_leaf", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
	}
	// requireQuiet(place) checks that overwriting a place would run no code.
	requireQuiet = ir.Guard("require_quiet", ir.Void, ir.Address)
)

// PrepareStore does whatever a store has to allocate or check first. The
// function that it returns overwrites a place with the value.
func (b *Builder) PrepareStore(v *Value) func(place ir.Value, owner *Value) {
	prim, content := put[v.Kind], v.Raw
	if b.IsUnboxed(v) {
		b.keepIdentity(v)
	} else {
		prim, content = exchange, b.Object(v)
	}
	return func(place ir.Value, owner *Value) {
		object := b.Object(owner)
		wasExposed := b.exposed.any()
		if b.IsInlining() {
			// A finaliser would miss this function's frame, and a container is likely to hide one.
			b.GaveUp = b.GaveUp || v.Kind == Unknown && len(ClassesOfValue(v)) == 0 && !v.Likely().isInert() || v.Likely() >= List && v.Likely() != Tuple && !v.Kind.IsVirtual()
			b.Emit(requireQuiet, place)
		} else {
			b.expose(exposure{rarely: true})
		}
		old := b.Emit(prim, place, content, object)
		if prim != exchange && !wasExposed && !b.IsInlining() {
			b.exposed.onlyIf = b.Emit(IsPresent, old)
		}
		b.spent = append(b.spent, object)
		b.Effect()
	}
}

// PrepareAttributeStore is prepareStore, but expects a number to replace another. That
// runs no code, so all that is known of instances and of other attributes still holds.
func (b *Builder) PrepareAttributeStore(name string, v *Value) func(place ir.Value, owner *Value) {
	if !b.IsUnboxed(v) {
		return b.PrepareStore(v)
	}
	b.keepIdentity(v)
	return func(place ir.Value, owner *Value) {
		b.Emit(overwrite[v.Kind], place, v.Raw, b.Object(owner))
		b.checkpoint = nil
		// Keeping an object across the store would cost more than reading it again.
		maps.DeleteFunc(b.Read, func(key Reading, known *Value) bool { return key.name == name || !known.IsSureScalar() })
	}
}
