package iterators

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/containers"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/interval"
)

var (
	iteratorsOfViews = map[string]core.Kind{"keys": core.KeyIterator, "values": core.ValueIterator, "items": core.ItemIterator}
	// requireSteady(dict, size) and nextEntry(dict, position), which gives -1 at the end.
	requireSteady = ir.Guard("dict_is_steady", ir.Void, ir.Object, ir.Int)
	nextEntry     = ir.Computation("next_entry", ir.Int, ir.Object, ir.Int)
	// entryPart(dict, position, 0 for the key or 1 for the value).
	entryPart = ir.Computation("entry_part", ir.Object, ir.Object, ir.Int, ir.Int)
)

func hasGuardedStep(v *core.Value) bool {
	isOfArray := (v.Kind == core.SequenceIterator || v.Kind == core.ReversedIterator) && v.Parts[0].Kind == core.Unknown
	return isOfArray || v.Kind.IsDictIterator() || slices.ContainsFunc(v.Parts, hasGuardedStep)
}

// dictIterator is for a dict that the module made. One from elsewhere may be an instance's, which has no table of its own.
func dictIterator(b *core.Builder, k core.Kind, container *core.Value) *core.Value {
	size := containers.Size(b, container, core.Dict)
	return b.NewVirtual(k, container, b.KnownInt(0), size, b.Bare(size))
}

// advanceInDict leaves it to the general version to raise for a dict that has changed.
func advanceInDict(b *core.Builder, iterator *core.Value, done *ir.Block) *core.Value {
	parts := iterator.Parts
	b.Emit(requireSteady, b.Object(parts[0]), parts[3].Raw)
	position := b.NewInt(b.Emit(nextEntry, b.Object(parts[0]), parts[1].Raw), interval.Of(-1, interval.Sizes.High-1))
	b.GoOnIf(ir.Branch, b.Compare(ir.Ge, position, b.KnownInt(0)).Raw, done)
	b.Emit(core.Require, b.Emit(core.IsNonZero, parts[2].Raw))
	parts[1] = numbers.Stepped(b, position, b.KnownInt(1))
	parts[2] = b.NewInt(numbers.Stepped(b, parts[2], b.KnownInt(-1)).Raw, interval.Sizes)
	part := func(which int) *core.Value {
		return b.Borrowed(b.Emit(entryPart, b.Object(parts[0]), position.Raw, b.Body.Int(which)))
	}
	if iterator.Kind == core.ItemIterator {
		return b.NewVirtual(core.VirtualTuple, part(0), part(1))
	}
	return part(int(iterator.Kind - core.KeyIterator))
}
