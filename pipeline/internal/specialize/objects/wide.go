package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// CPython keeps at most 29 attributes beside an instance. One with more has a dict, in
// which each attribute is looked for first at the entry where it was last found.

// mostWideFields is PL_WIDE_FIELDS.
const mostWideFields = 250

var (
	wideCache = core.WideCache.By(1)
	// findEntries(owner, names, count) and entryPlace(entries, names, number, name, owner).
	findEntries         = ir.Guard("find_entries", ir.Address, ir.Object, ir.Name, ir.Int).With(wideCache)
	entryPlace          = ir.Guard("entry_place", ir.Address, ir.Address, ir.Name, ir.Int, ir.Name, ir.Object).With(wideCache)
	requireWideStorable = ir.Guard("require_wide_storable", ir.Void, ir.Object, ir.Name).With(wideCache)
)

// wideNumber returns an attribute's number among those of an instance's one likely class, if that is wide, and otherwise -1.
func wideNumber(owner *core.Value, name string) (class *hints.Class, number int) {
	classes := core.ClassesOfValue(owner)
	if len(classes) != 1 || len(classes[0].Hot) <= core.MostFields || len(classes[0].Hot) > mostWideFields {
		return nil, -1
	}
	class = classes[0]
	isDescriptor := func(name string) bool { return class.Member(name) != nil && !isPlainMember(class.Member(name)) }
	if class.Foreign || class.Defines("__getattribute__", "__getattr__", "__slots__") || slices.ContainsFunc(class.Hot, isDescriptor) {
		return nil, -1
	}
	return class, slices.Index(class.Hot, name)
}

func wideNames(b *core.Builder, class *hints.Class) ir.Value {
	return b.Body.Const(b.Body.Module.Constants.Names(append([]string{class.QualName}, class.Hot...)))
}

func placeInWide(b *core.Builder, owner *core.Value, class *hints.Class, number int) ir.Value {
	names, name := wideNames(b, class), class.Hot[number]
	if owner.Fields == ir.NoValue {
		owner.Fields, owner.Class = b.Emit(findEntries, b.Object(owner), names, b.Body.Int(len(class.Hot))), class
	}
	key := core.PartOf(owner, "&"+name)
	if b.Read[key] == nil {
		place := b.Emit(entryPlace, owner.Fields, names, b.Body.Int(number), b.Body.Str(name), b.Object(owner))
		b.Read[key] = b.NewValue(core.Value{Kind: core.Word, Raw: place})
	}
	return b.Read[key].Raw
}

// storeInWide stores a leaf. While __init__ runs, the instance does not have its dict yet.
func storeInWide(b *core.Builder, owner *core.Value, class *hints.Class, number int, v *core.Value) bool {
	if class.Defines("__setattr__") || b.Walked().Name == "__init__" {
		return false
	}
	store := b.PrepareLeafStore(class.Hot[number], v)
	place := placeInWide(b, owner, class, number)
	if b.IsFirstSinceEffect(core.PartOf(owner, storableMark)) {
		b.Emit(requireWideStorable, b.Object(owner), wideNames(b, class))
	}
	store(place, owner)
	return b.Saved()
}
