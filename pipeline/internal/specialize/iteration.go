package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/interval"
)

func (b *builder) getIter(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	if isGenerator(v) && !b.isInlining() {
		b.frame().temps[op.Out[0]] = b.iterators([]*value{v})[0]
		return true
	}
	iterator := b.virtualIterator(v)
	if iterator != nil && iterator.reusesTuple() && !b.frame().source.keepsItemsInVariables(op.Out[0], iterator) {
		b.materialise(iterator)
	}
	return iterator != nil && b.answer(op, iterator)
}

// reusesTuple reports an iterator that holds on to the last tuple that it gave, and so to its items.
func (v *value) reusesTuple() bool {
	return v.kind == enumerator || v.kind == zipper || v.kind == itemIterator
}

// keepsItemsInVariables reports whether the loop over an iterator unpacks each tuple into
// variables that it assigns nowhere else. Nothing then shows whether the iterator holds the items too.
func (s *source) keepsItemsInVariables(temp ir.Value, iterator *value) bool {
	for _, block := range s.order {
		if last := len(block.Ops) - 1; last >= 0 && block.Ops[last].Prim == ir.Next && block.Ops[last].Args[0] == temp {
			return s.keepsItem(block.Next[0], block.Ops[last].Out[0], iterator)
		}
	}
	return false
}

// keepsItem follows one item through the start of a loop's body. Its source is the iterator that gave it, or nil.
func (s *source) keepsItem(body *ir.Block, item ir.Value, source *value) bool {
	if source != nil && (source.kind == rangeIterator || len(source.parts) > 0 && source.parts[0].isInert() && !source.reusesTuple()) {
		return true
	}
	at := slices.IndexFunc(body.Ops, func(op ir.Op) bool { return slices.Contains(op.Args, item) })
	switch {
	case at < 0:
		return false
	case body.Ops[at].Binds():
		return (source == nil || !source.reusesTuple()) && s.assigned[s.loops[body.Index]][body.Ops[at].Args[0]] <= 1
	case body.Ops[at].Prim != ir.Unpack:
		return false
	}
	for i, part := range body.Ops[at].Out {
		var from *value
		switch {
		case source == nil:
		case source.kind == enumerator && i == 0:
			continue
		case source.kind == enumerator:
			from = source.parts[0]
		case source.kind == zipper && i < len(source.parts):
			from = source.parts[i]
		}
		if !s.keepsItem(body, part, from) {
			return false
		}
	}
	return true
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

// bare returns an int or a float without its box, to be part of something virtual.
func (b *builder) bare(v *value) *value {
	if v.kind == float {
		return b.newScalar(float, v.raw)
	}
	return b.newInt(v.raw, v.bounds)
}

// iterators returns iter() of each value, in order. Those that may run code
// come after all the guards.
func (b *builder) iterators(values []*value) []*value {
	iterators := make([]*value, len(values))
	for i, v := range values {
		// A step through a dict has guards, which cannot follow another iterator's effect.
		if iterators[i] = b.virtualIterator(v); i > 0 && iterators[i] != nil && iterators[i].hasGuardedStep() {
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
	hints := present(v.hint)
	return len(hints) > 0 && !slices.ContainsFunc(hints, func(hint *facts.Type) bool { return hint.Kind != facts.Generator })
}

// goOnIf leaves a loop, by its exit, where a test fails.
func (b *builder) goOnIf(exit ir.Exit, test ir.Value, done *ir.Block) {
	exhausted := b.fork(exit, test)
	goingOn, handler := b.path, b.handler
	b.path, b.handler = exhausted, nil
	b.goTo(done)
	b.path, b.handler = goingOn, handler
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

// stepped adds what is known not to overflow.
func (b *builder) stepped(v, step *value) *value {
	bounds, _ := resultBounds(ir.Add, v.bounds, step.bounds)
	return b.newInt(b.emit(safeInt[ir.Add], v.raw, step.raw), bounds)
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
	return b.newVirtual(enumerator, b.iterators(args[:1])[0], start)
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
