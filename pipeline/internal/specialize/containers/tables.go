package containers

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// The rows that search a table are by the shape of the key: 0 for an object, and else its count of unboxed ints.
var (
	// findEntry gives the place of a dict's value, which is null if it has none.
	findEntry = [...]*ir.Prim{
		ir.Guard("find_entry", ir.Address, ir.Object, ir.Object),
		ir.Guard("find_entry_int", ir.Address, ir.Object, ir.Int),
		ir.Guard("find_entry_pair", ir.Address, ir.Object, ir.Int, ir.Int),
		ir.Guard("find_entry_triple", ir.Address, ir.Object, ir.Int, ir.Int, ir.Int),
	}
	setHas = [...]*ir.Prim{
		ir.Guard("set_has", ir.Bool, ir.Object, ir.Object),
		ir.Guard("set_has_int", ir.Bool, ir.Object, ir.Int),
		ir.Guard("set_has_pair", ir.Bool, ir.Object, ir.Int, ir.Int),
		ir.Guard("set_has_triple", ir.Bool, ir.Object, ir.Int, ir.Int, ir.Int),
	}
	// entryValue(place, dict) and mayReplace(dict, place, value).
	entryValue = &ir.Prim{Name: "entry_value", Args: ir.Takes(ir.Address, ir.Object), Result: ir.Object, Nullable: true, Lends: ir.FromHeap, Effect: ir.Pure}
	mayReplace = ir.Computation("may_replace", ir.Bool, ir.Object, ir.Address, ir.Object)
	presentOr  = ir.Computation("present_or", ir.Object, ir.Object, ir.Object)
	// anyGet(dict, key, default) takes any key.
	anyGet = &ir.Prim{Name: "dict_get", Args: ir.Takes(ir.Object, ir.Object, ir.Object), Result: ir.Object, Fails: ir.IfNull, Try: true, Direct: true}
	// dictOfNames is BuildDict for keys that are different strs, which runs no code.
	dictOfNames = &ir.Prim{Name: ir.BuildDict.Name, Rest: ir.Object, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Allocates}
)

// isPlainKey reports whether a value is likely to be hashed and compared without running code.
func isPlainKey(v *core.Value) bool {
	switch k, hint := v.Likely(), v.Hint.Sole(); {
	case k == core.VirtualTuple:
		return !slices.ContainsFunc(v.Parts, func(part *core.Value) bool { return part.Likely() != core.Integer && !core.IsText(part.Likely()) })
	case k == core.Tuple:
		return hint.Kind == hints.Tuple && !slices.ContainsFunc(hint.Elem.Alternatives(), func(t *hints.Type) bool { return t.Kind != hints.Int && t.Kind != hints.Str })
	case k == core.Unknown:
		classes := v.Hint.Classes()
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *hints.Class) bool {
			return class.Foreign || class.Dataclass || class.Defines("__hash__", "__eq__")
		})
	default:
		return k == core.Integer || core.IsText(k)
	}
}

// keyOperands returns a key's shape and what holds it. Ints and small tuples of them need no object.
func keyOperands(b *core.Builder, key *core.Value) (shape int, operands []ir.Value) {
	isOther := func(part *core.Value) bool { return part.Likely() != core.Integer }
	switch count := len(key.Parts); {
	case key.Kind == core.Integer && !key.Unsure:
		return 1, []ir.Value{key.Raw}
	case key.Kind == core.VirtualTuple && count > 1 && count < len(findEntry) && !slices.ContainsFunc(key.Parts, isOther):
		for _, part := range key.Parts {
			operands = append(operands, b.Number(part).Raw)
		}
		return count, operands
	}
	return 0, []ir.Value{b.Object(key)}
}

// spell gives the same text for values that are certain to be equal.
func spell(b *core.Builder, v *core.Value) string {
	if c := b.ConstantOf(v); c != nil {
		return fmt.Sprint("k", c.Index)
	}
	if v.Kind != core.VirtualTuple {
		return fmt.Sprint("v", v.ID)
	}
	text := "("
	for _, part := range v.Parts {
		text += spell(b, part)
	}
	return text + ")"
}

func entryOf(b *core.Builder, container, key *core.Value) core.Reading {
	return core.PartOf(container, "["+spell(b, key))
}

// lookUp returns the place of a dict's value for a key. It searches once between effects.
func lookUp(b *core.Builder, container, key *core.Value) ir.Value {
	b.Expect(container, core.Dict)
	shape, operands := keyOperands(b, key)
	entry := entryOf(b, container, key)
	if b.Read[entry] == nil {
		b.Read[entry] = b.NewValue(core.Value{Kind: core.Word, Raw: b.Emit(findEntry[shape], append([]ir.Value{b.Object(container)}, operands...)...)})
	}
	return b.Read[entry].Raw
}

func valueAt(b *core.Builder, place ir.Value, container *core.Value) ir.Value {
	return b.Emit(entryValue, place, b.Object(container))
}

func dictGet(b *core.Builder, op *ir.Op, container, key, otherwise *core.Value) bool {
	fallback := b.Object(otherwise)
	if b.IsTemp(fallback) || !isPlainKey(key) {
		objects := b.Objects([]*core.Value{container, key, otherwise})
		return b.RunsCode() && b.Define(op.Out[0], b.Owned(core.Unknown, b.Emit(anyGet, objects...)))
	}
	return b.Answer(op, b.Borrowed(b.Emit(presentOr, valueAt(b, lookUp(b, container, key), container), fallback)))
}

func buildDict(b *core.Builder, op *ir.Op) bool {
	items, isTaken := b.Operands(op.Args), map[*ir.Constant]bool{}
	for pair := range slices.Chunk(items, 2) {
		key := b.ConstantOf(pair[0])
		if key == nil || key.Kind != ir.StrConstant || isTaken[key] {
			return false
		}
		isTaken[key] = true
	}
	objects := b.Objects(items)
	b.ForgetHeap()
	return b.Define(op.Out[0], b.Owned(core.Dict, b.Emit(dictOfNames, objects...)))
}

// replaceEntry stores into a dict under a key that has just been looked up, with no second search if it was found.
func replaceEntry(b *core.Builder, op *ir.Op) bool {
	container, key, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	if b.IsInlining() || b.Read[entryOf(b, container, key)] == nil {
		return false
	}
	witness := b.NewNone().Object
	if !b.IsUnboxed(item) {
		witness = b.Object(item)
	}
	store, place := b.PrepareStore(item), b.Read[entryOf(b, container, key)]
	if place == nil {
		return false // making the item may have started a collection
	}
	b.ForgetDeadVirtuals()
	absent := b.Fork(ir.Branch, b.Emit(mayReplace, b.Object(container), place.Raw, witness))
	store(place.Raw, container)
	b.DropSpentTemps()
	replaced := b.Path
	b.Path = absent
	b.Generic(op)
	b.DropSpentTemps()
	b.Meet([]*core.Path{replaced, b.Path})
	return b.Saved()
}
