package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// iteratorsKnowledge is of loops over ranges, sequences and dicts, and of enumerate, zip and reversed.
var iteratorsKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{ir.GetIter: (*builder).getIter, ir.Next: (*builder).next},
	Builtins: map[string]builtinForm{
		"range":     {Takes: allInts, Apply: (*builder).makeRange},
		"enumerate": {Takes: func(args []*value) bool { return allInts(args[1:]) }, Apply: (*builder).makeEnumerate},
		"zip":       {Takes: anyArguments, Apply: func(b *builder, args []*value) *value { return b.newVirtual(zipper, b.iteratorsOf(args)...) }},
		"reversed":  {Takes: func(args []*value) bool { return canReverse(args[0]) }, Apply: (*builder).makeReversed},
	},
}

var (
	// rangeGoesOn(next, stop, step) and isInside(index, size).
	rangeGoesOn     = ir.Computation("range_goes_on", ir.Bool, ir.Int, ir.Int, ir.Int)
	isInside        = ir.Computation("is_inside", ir.Bool, ir.Int, ir.Int)
	nextOfGenerator = &ir.Prim{
		Name: "next_of_generator", Args: ir.Takes(ir.Object), Needs: ir.Thread, Result: ir.Object, Nullable: true, Fails: ir.IfNullSet, Direct: true,
	}
)

func (b *builder) getIter(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	if isGenerator(v) && !b.isInlining() {
		b.frame().temps[op.Out[0]] = b.iteratorsOf([]*value{v})[0]
		return true
	}
	iterator := b.virtualIterator(v)
	if iterator != nil && iterator.reusesTuple() && !b.frame().source.keepsItemsInVariables(op.Out[0], iterator) {
		b.materialise(iterator)
	}
	return iterator != nil && b.answer(op, iterator)
}

// virtualIterator returns iter() of a value if that needs no object, or else nil.
func (b *builder) virtualIterator(v *value) *value {
	if v.kind == virtualTuple {
		b.materialise(v)
	}
	switch k := v.likely(); {
	case k == virtualRange:
		return b.newVirtual(rangeIterator, b.bare(v.parts[0]), b.bare(v.parts[1]), b.bare(v.parts[2]))
	case k.isIterator():
		return v
	case k.isSequence():
		b.expect(v, k)
		return b.newVirtual(sequenceIterator, v, b.knownInt(0))
	case k == dictView:
		return b.dictIterator(iteratorsOfViews[v.names[0]], v.parts[0])
	case k == dict && isHomeMade(v):
		return b.dictIterator(keyIterator, v)
	}
	return nil
}

// iteratorsOf returns iter() of each value, in order. Those that may run code
// come after all the guards.
func (b *builder) iteratorsOf(values []*value) []*value {
	iterators := make([]*value, len(values))
	for i, v := range values {
		// A step through a dict has guards, which cannot follow another iterator's effect.
		if iterators[i] = b.virtualIterator(v); i > 0 && iterators[i] != nil && hasGuardedStep(iterators[i]) {
			b.materialise(iterators[i])
		}
	}
	for i, v := range values {
		if iterators[i] == nil {
			object := b.object(v)
			if !b.runsCode() {
				return values
			}
			iterators[i] = b.owned(unknown, b.emit(ir.GetIter, object))
			iterators[i].hint = v.hint
		}
	}
	return iterators
}

// next also takes the exit of its block on each path where the iterator is exhausted.
func (b *builder) next(op *ir.Op) bool {
	iterator := b.operand(op.Args[0])
	if !iterator.kind.isIterator() && !isGenerator(iterator) {
		return false
	}
	item := b.advance(iterator, b.here.block.Next[1])
	b.answer(op, item)
	if b.checkpoint == nil {
		b.forgetHeap()
	}
	return true
}

func isGenerator(v *value) bool {
	likely := v.hint.Present()
	return len(likely) > 0 && !slices.ContainsFunc(likely, func(hint *hints.Type) bool { return hint.Kind != hints.Generator })
}

func (b *builder) advance(iterator *value, done *ir.Block) *value {
	parts := iterator.parts
	switch iterator.kind {
	case rangeIterator:
		next, stop, step := parts[0], parts[1], parts[2]
		b.goOnIf(ir.Branch, b.emit(rangeGoesOn, next.raw, stop.raw, step.raw), done)
		bounds := next.bounds
		if step.bounds.Low > 0 {
			bounds = bounds.Clip(interval.Of(interval.Any.Low, max(stop.bounds.High, interval.RangeBounds.Low)-1))
		} else if step.bounds.High < 0 {
			bounds = bounds.Clip(interval.Of(min(stop.bounds.Low, interval.RangeBounds.High)+1, interval.Any.High))
		}
		item := b.newInt(next.raw, bounds.Clip(interval.Of(interval.RangeBounds.Low-1, interval.RangeBounds.High+1)))
		parts[0] = b.stepped(item, step)
		return item
	case sequenceIterator, reversedIterator:
		sequence, index := parts[0], parts[1]
		b.goOnIf(ir.Branch, b.emit(isInside, index.raw, b.size(sequence, sequence.kind).raw), done)
		step := int64(1)
		if iterator.kind == reversedIterator {
			step = -1
		}
		parts[1] = b.stepped(b.newInt(index.raw, index.bounds.Clip(interval.Of(0, interval.Sizes.High-1))), b.knownInt(step))
		return b.itemOf(sequence, index.raw)
	case keyIterator, valueIterator, itemIterator:
		return b.advanceInDict(iterator, done)
	case enumerator:
		item := b.advance(parts[0], done)
		count := b.newInt(parts[1].raw, parts[1].bounds.Clip(interval.RangeBounds))
		parts[1] = b.stepped(count, b.knownInt(1))
		return b.newVirtual(virtualTuple, count, item)
	case zipper:
		items := make([]*value, len(parts))
		for i, part := range parts {
			items[i] = b.advance(part, done)
		}
		return b.newVirtual(virtualTuple, items...)
	}
	object := b.object(iterator)
	b.runsCode()
	prim := ir.Next
	if isGenerator(iterator) {
		prim = nextOfGenerator
	}
	item := b.owned(unknown, b.emit(prim, object))
	b.goOnIf(ir.IfPresent, item.object, done)
	item.mayLack = false
	return item
}

func (b *builder) makeRange(args []*value) *value {
	parts := []*value{b.knownInt(0), nil, b.knownInt(1)}
	if len(args) == 1 {
		parts[1] = args[0]
	} else {
		copy(parts, args)
	}
	for i, part := range parts {
		b.within(b.number(part), interval.RangeBounds)
		parts[i] = b.bare(part)
	}
	if parts[2].bounds.Has(0) {
		b.emit(require, b.emit(isNonZero, parts[2].raw))
	}
	return b.newVirtual(virtualRange, parts...)
}

func (b *builder) makeEnumerate(args []*value) *value {
	// A count that starts here cannot reach the end of a word in any lifetime.
	start := b.knownInt(0)
	if len(args) == 2 {
		b.within(b.number(args[1]), interval.ExactInDouble)
		start = b.bare(args[1])
	}
	return b.newVirtual(enumerator, b.iteratorsOf(args[:1])[0], start)
}

func canReverse(v *value) bool {
	return v.likely().isSequence() || v.kind == virtualRange && v.parts[2].bounds == interval.Exactly(1)
}

func (b *builder) makeReversed(args []*value) *value {
	v, back := args[0], b.knownInt(-1)
	if v.kind == virtualRange {
		return b.newVirtual(rangeIterator, b.stepped(v.parts[1], back), b.stepped(v.parts[0], back), back)
	}
	return b.newVirtual(reversedIterator, v, b.stepped(b.size(v, v.likely()), back))
}
