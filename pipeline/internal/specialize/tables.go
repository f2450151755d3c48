package specialize

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/interval"
)

// The rows that search a table are by the shape of the key: 0 for an object, and else its count of unboxed ints.
var (
	// findEntry gives the place of a dict's value, which is null if it has none.
	findEntry = [...]*ir.Prim{
		guard("dict_find", ir.Address, "($r = pl_dict_find($0, $1)) != PL_UNSURE"),
		guard("dict_find_int", ir.Address, "($r = pl_dict_find_int($0, $1)) != PL_UNSURE"),
		guard("dict_find_pair", ir.Address, "($r = pl_dict_find_pair($0, $1, $2)) != PL_UNSURE"),
		guard("dict_find_triple", ir.Address, "($r = pl_dict_find_triple($0, $1, $2, $3)) != PL_UNSURE"),
	}
	setHas = [...]*ir.Prim{
		guard("set_has", ir.Bool, "($r = pl_set_peek($0, $1)) >= 0"),
		guard("set_has_int", ir.Bool, "($r = pl_set_peek_int($0, $1)) >= 0"),
		guard("set_has_pair", ir.Bool, "($r = pl_set_peek_pair($0, $1, $2)) >= 0"),
		guard("set_has_triple", ir.Bool, "($r = pl_set_peek_triple($0, $1, $2, $3)) >= 0"),
	}
	// entryValue(place, dict) and mayReplace(dict, place, value).
	entryValue = &ir.Prim{Name: "entry_value", C: "pl_is_present($0) ? *(PyObject **)$0 : NULL", Result: ir.Object, Nullable: true, Lends: ir.FromHeap, Effect: ir.Pure}
	mayReplace = pure("may_replace", ir.Bool, "pl_may_replace($0, $1, $2)")
	presentOr  = pure("present_or", ir.Object, "pl_is_present($0) ? $0 : $1")
)

// isPlainKey reports whether a value is likely to be hashed and compared without running code.
func isPlainKey(v *value) bool {
	switch k, hint := v.likely(), sole(v.hint); {
	case k == virtualTuple:
		return !slices.ContainsFunc(v.parts, func(part *value) bool { return part.likely() != integer && !isText(part.likely()) })
	case k == tuple:
		return hint.Kind == facts.Tuple && !slices.ContainsFunc(hint.Elem.Alternatives(), func(t *facts.Type) bool { return t.Kind != facts.Int && t.Kind != facts.Str })
	case k == unknown:
		classes := classesOf(v.hint)
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *facts.Class) bool {
			return class.Foreign || class.Dataclass || definesAny(class, "__hash__", "__eq__")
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

// forgetDeadVirtuals spares a path from making an object only because another path needs it.
func (b *builder) forgetDeadVirtuals() {
	for slot, local := range b.frames[0].locals {
		if local.value != nil && local.value.kind.isVirtual() && b.inLoop() && !b.top.mayRead(b.here, b.top.Locals[slot]) {
			b.forgetLocal(slot)
		}
	}
}

var (
	iteratorsOfViews = map[string]kind{"keys": keyIterator, "values": valueIterator, "items": itemIterator}
	requireSteady    = guard("require_steady", ir.Void, "pl_dict_is_steady($0, $1)")
	nextEntry        = pure("next_entry", ir.Int, "pl_next_entry($0, $1)")
	// entryPart(dict, position, 0 for the key or 1 for the value).
	entryPart = pure("entry_part", ir.Object, "pl_entry_at($0, $1)[$2]")
)

func (v *value) hasGuardedStep() bool {
	return v.kind.isDictIterator() || slices.ContainsFunc(v.parts, (*value).hasGuardedStep)
}

// dictIterator is for a dict that the module made. One from elsewhere may be an instance's, which has no table of its own.
func (b *builder) dictIterator(k kind, container *value) *value {
	size := b.size(container, dict)
	return b.newVirtual(k, container, b.knownInt(0), size, b.bare(size))
}

// advanceInDict leaves it to the general version to raise for a dict that has changed.
func (b *builder) advanceInDict(iterator *value, done *ir.Block) *value {
	parts := iterator.parts
	b.emit(requireSteady, b.object(parts[0]), parts[3].raw)
	position := b.newInt(b.emit(nextEntry, b.object(parts[0]), parts[1].raw), interval.Of(-1, interval.Sizes.High-1))
	b.goOnIf(ir.Branch, b.compare(ir.Ge, position, b.knownInt(0)).raw, done)
	b.emit(require, b.emit(isNonZero, parts[2].raw))
	parts[1] = b.stepped(position, b.knownInt(1))
	parts[2] = b.newInt(b.stepped(parts[2], b.knownInt(-1)).raw, interval.Sizes)
	part := func(which int) *value {
		return b.borrowed(b.emit(entryPart, b.object(parts[0]), position.raw, b.f.Int(which)))
	}
	if iterator.kind == itemIterator {
		return b.newVirtual(virtualTuple, part(0), part(1))
	}
	return part(int(iterator.kind - keyIterator))
}
