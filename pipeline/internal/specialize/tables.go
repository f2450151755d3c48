package specialize

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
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
)

// isPlainKey reports whether a value is likely to be hashed and compared without running code.
func isPlainKey(v *value) bool {
	switch k, hint := v.likely(), v.hint.Sole(); {
	case k == virtualTuple:
		return !slices.ContainsFunc(v.parts, func(part *value) bool { return part.likely() != integer && !isText(part.likely()) })
	case k == tuple:
		return hint.Kind == hints.Tuple && !slices.ContainsFunc(hint.Elem.Alternatives(), func(t *hints.Type) bool { return t.Kind != hints.Int && t.Kind != hints.Str })
	case k == unknown:
		classes := v.hint.Classes()
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *hints.Class) bool {
			return class.Foreign || class.Dataclass || class.Defines("__hash__", "__eq__")
		})
	default:
		return k == integer || isText(k)
	}
}

// keyOperands returns a key's shape and what holds it. Ints and small tuples of them need no object.
func (b *builder) keyOperands(key *value) (shape int, operands []ir.Value) {
	isOther := func(part *value) bool { return part.likely() != integer }
	switch count := len(key.parts); {
	case key.kind == integer && !key.unsure:
		return 1, []ir.Value{key.raw}
	case key.kind == virtualTuple && count > 1 && count < len(findEntry) && !slices.ContainsFunc(key.parts, isOther):
		for _, part := range key.parts {
			operands = append(operands, b.number(part).raw)
		}
		return count, operands
	}
	return 0, []ir.Value{b.object(key)}
}

// spell gives the same text for values that are certain to be equal.
func (b *builder) spell(v *value) string {
	if c := b.constantOf(v); c != nil {
		return fmt.Sprint("k", c.Index)
	}
	if v.kind != virtualTuple {
		return fmt.Sprint("v", v.id)
	}
	text := "("
	for _, part := range v.parts {
		text += b.spell(part)
	}
	return text + ")"
}

func (b *builder) entryOf(container, key *value) reading {
	return reading{container.id, "[" + b.spell(key)}
}

// lookUp returns the place of a dict's value for a key. It searches once between effects.
func (b *builder) lookUp(container, key *value) ir.Value {
	b.expect(container, dict)
	shape, operands := b.keyOperands(key)
	entry := b.entryOf(container, key)
	if b.read[entry] == nil {
		b.read[entry] = b.newValue(value{kind: word, raw: b.emit(findEntry[shape], append([]ir.Value{b.object(container)}, operands...)...)})
	}
	return b.read[entry].raw
}

func (b *builder) valueAt(place ir.Value, container *value) ir.Value {
	return b.emit(entryValue, place, b.object(container))
}

func (b *builder) dictGet(op *ir.Op, container, key, otherwise *value) bool {
	fallback := b.object(otherwise)
	if b.isTemp(fallback) {
		return false
	}
	return b.answer(op, b.borrowed(b.emit(presentOr, b.valueAt(b.lookUp(container, key), container), fallback)))
}

// replaceEntry stores into a dict under a key that has just been looked up, with no second search if it was found.
func (b *builder) replaceEntry(op *ir.Op) bool {
	container, key, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	if b.isInlining() || b.read[b.entryOf(container, key)] == nil {
		return false
	}
	witness := b.newNone().object
	if !b.isUnboxed(item) {
		witness = b.object(item)
	}
	store, place := b.prepareStore(item), b.read[b.entryOf(container, key)]
	if place == nil {
		return false // making the item may have started a collection
	}
	b.forgetDeadVirtuals()
	absent := b.fork(ir.Branch, b.emit(mayReplace, b.object(container), place.raw, witness))
	store(place.raw, container)
	b.dropSpentTemps()
	replaced := b.path
	b.path = absent
	b.generic(op)
	b.dropSpentTemps()
	b.meet([]*path{replaced, b.path})
	return b.saved()
}
