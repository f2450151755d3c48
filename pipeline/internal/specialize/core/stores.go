package core

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A leaf is a number, a string or None. Freeing one runs no code and frees no other object.

// Each store takes a place, a value and the place's owner.
var (
	// exchange gives what was there. So does put, if releasing that may run code.
	exchange = &ir.Prim{Name: "store_object", Args: ir.Takes(ir.Address, ir.Object, ir.Object), Result: ir.Object, Nullable: true, Steals: 2, Effect: ir.Writes}
	put      = map[Kind]*ir.Prim{
		Integer: {Name: "store_int", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
		Float:   {Name: "store_float", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
	}
	// overwrite is put for a place that holds a leaf or nothing.
	overwrite = map[Kind]*ir.Prim{
		Integer: {Name: "store_int_over_leaf", Args: ir.Takes(ir.Address, ir.Int, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
		Float:   {Name: "store_float_over_leaf", Args: ir.Takes(ir.Address, ir.Float, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes},
	}
	overwriteWithObject = &ir.Prim{Name: "store_object_over_leaf", Args: ir.Takes(ir.Address, ir.Object, ir.Object), Fails: ir.IfFalse, Effect: ir.Writes}
	// PlaceContent(place, owner) reads a place that is not empty.
	PlaceContent = ir.Computation("place_content", ir.Object, ir.Address, ir.Object)
	// requireQuiet(place) checks that overwriting a place would run no code.
	requireQuiet = ir.Guard("require_quiet", ir.Void, ir.Address)
)

// PrepareStore does whatever a store has to allocate or check first. The
// function that it returns overwrites a place with the value.
func (b *Builder) PrepareStore(v *Value) func(place ir.Value, owner *Value) {
	prim, content := put[v.Kind], v.Raw
	if b.IsUnboxed(v) {
		b.KeepIdentity(v)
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

// IsLeaf reports whether a value is certain to be a leaf.
func (v *Value) IsLeaf() bool { return v.Kind >= None && v.Kind <= Str && !v.Unsure }

// HoldsLeaves reports whether a place with a hint is unlikely to hold anything but leaves.
func HoldsLeaves(hint *hints.Type) bool {
	return !slices.ContainsFunc(hint.Alternatives(), func(t *hints.Type) bool { return t.Kind > hints.Str })
}

// PrepareLeafStore is PrepareStore for a leaf that is expected to replace another, under
// a name. That runs no code, so all that is known of instances and of other names still holds.
func (b *Builder) PrepareLeafStore(name string, v *Value) func(place ir.Value, owner *Value) {
	prim, content := overwrite[v.Kind], v.Raw
	if b.IsUnboxed(v) {
		b.KeepIdentity(v)
	} else {
		prim, content = overwriteWithObject, b.Object(v)
	}
	return func(place ir.Value, owner *Value) {
		b.Emit(prim, place, content, b.Object(owner))
		b.StoredLeaf(PartOf(owner, name), v, b.Emit(PlaceContent, place, b.Object(owner)))
	}
}

// StoredLeaf notes that a leaf has replaced another, and has its box there. A number is forwarded to the next read.
func (b *Builder) StoredLeaf(under Reading, v *Value, box ir.Value) {
	b.Wrote()
	// Keeping an object across the store would cost more than reading it again.
	maps.DeleteFunc(b.Read, func(key Reading, known *Value) bool {
		return key.name == under.name || !known.IsSureScalar() && known.Kind != Word || b.IsTemp(known.Raw) && b.Body.Values[known.Raw].Type == ir.Object
	})
	if v.IsSureScalar() {
		b.Read[under] = b.NewValue(Value{Kind: v.Kind, Raw: v.Raw, Whole: v.Whole, Dtypes: v.Dtypes, Bounds: v.Bounds, Object: b.Inert(box)})
	}
}

// IsFirstSinceEffect reports whether a mark has not been set since other code may last have run, and sets it.
func (b *Builder) IsFirstSinceEffect(mark Reading) bool {
	if b.Read[mark] != nil {
		return false
	}
	b.Read[mark] = b.NewValue(Value{Kind: Word})
	return true
}
