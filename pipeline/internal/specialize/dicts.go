package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

var (
	iteratorsOfViews = map[string]kind{"keys": keyIterator, "values": valueIterator, "items": itemIterator}
	// requireSteady(dict, size) and nextEntry(dict, position), which gives -1 at the end.
	requireSteady = ir.Guard("dict_is_steady", ir.Void, ir.Object, ir.Int)
	nextEntry     = ir.Computation("next_entry", ir.Int, ir.Object, ir.Int)
	// entryPart(dict, position, 0 for the key or 1 for the value).
	entryPart = ir.Computation("entry_part", ir.Object, ir.Object, ir.Int, ir.Int)
)

func hasGuardedStep(v *value) bool {
	return v.kind.isDictIterator() || slices.ContainsFunc(v.parts, hasGuardedStep)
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
