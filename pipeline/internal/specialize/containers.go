package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

const (
	// largestVirtualTuple bounds the items of a tuple that is held as its parts.
	largestVirtualTuple = 8
	// longestChain bounds the comparisons that stand in for a search of a constant.
	longestChain = 8
)

// size guards that a value is a container of a kind, and returns its length.
func (b *builder) size(v *value, k kind) *value {
	b.expect(v, k)
	return b.newInt(b.emit(sizeOf[k], b.object(v)), interval.Sizes)
}

// readable returns a sequence to read items from at once. For a tuple that is a
// stand-in, since a subclass will do as well but may change later.
func (b *builder) readable(v *value, k kind) *value {
	if k != tuple || v.kind != unknown {
		return v
	}
	object := b.object(v)
	b.emit(requireTupleLike, object)
	return b.newValue(value{kind: tuple, object: object})
}

// itemOf reads a sequence at an index that is known to be within it.
func (b *builder) itemOf(sequence *value, index ir.Value) *value {
	item := b.emit(itemAt[sequence.kind], b.object(sequence), index)
	switch sequence.kind {
	case str:
		return b.newScalar(char, item)
	case bytes, bytearray:
		return b.newInt(item, interval.Bytes)
	}
	return b.borrowed(item)
}

func (b *builder) checkedIndex(sequence *value, k kind, index *value) ir.Value {
	size := b.size(sequence, k)
	return b.emit(checkIndex, b.number(index).raw, size.raw)
}

func (b *builder) getItem(op *ir.Op) bool {
	container, key := b.operand(op.Args[0]), b.operand(op.Args[1])
	k := container.likely()
	if count := int64(len(container.parts)); k == virtualTuple && key.likely() == integer {
		if key.isSureScalar() && key.bounds.IsExact() && key.bounds.Within(interval.Of(-count, count-1)) {
			return b.answer(op, container.parts[(key.bounds.Low+count)%count])
		}
		b.materialise(container)
		k = tuple
	}
	switch {
	case k.isSequence() && key.likely() == integer:
		container = b.readable(container, k)
		return b.answer(op, b.itemOf(container, b.checkedIndex(container, k, key)))
	case arrayItems(container) != unknown && key.likely() == integer:
		return b.answer(op, b.itemOfArray(container, key))
	case k == dict && isPlainKey(key) && (b.handler == nil || unwindsAtOnce(b.handler)):
		found := b.valueAt(b.lookUp(container, key), container)
		b.emit(requirePresent, found)
		return b.answer(op, b.borrowed(found))
	}
	return b.inlineSpecial(op, "__getitem__", container, key)
}

func (b *builder) setItem(op *ir.Op) bool {
	container, key, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	switch k := container.likely(); {
	case k == dict:
		return b.replaceEntry(op)
	case classesOfValue(container) != nil:
		return b.inlineSpecial(op, "__setitem__", container, key, item)
	case key.likely() != integer:
		return false
	case arrayItems(container) != unknown:
		return b.storeInArray(container, key, item)
	case k == list:
		store := b.prepareStore(item)
		index := b.checkedIndex(container, k, key)
		store(b.emit(listPlace, b.object(container), index), container)
	case k == bytearray && isWholeKind(item.likely()):
		b.within(b.number(item), interval.Bytes)
		index := b.checkedIndex(container, k, key)
		b.emit(setByte, b.object(container), index, item.raw)
		b.checkpoint = nil
	default:
		return false
	}
	return b.saved()
}

// isUnboxed reports whether storing a value would have to make a box for it.
func (b *builder) isUnboxed(v *value) bool {
	return v.kind.isIntOrFloat() && !v.unsure && b.boxOf(v) != full
}

// prepareStore does whatever a store has to allocate or check first. The
// function that it returns overwrites a place with the value.
func (b *builder) prepareStore(v *value) func(place ir.Value, owner *value) {
	prim, content := put[v.kind], v.raw
	if b.isUnboxed(v) {
		b.keepIdentity(v)
	} else {
		prim, content = exchange, b.object(v)
	}
	return func(place ir.Value, owner *value) {
		object := b.object(owner)
		wasExposed := b.exposed.any()
		if b.isInlining() {
			// A finaliser would miss this function's frame, and a container is likely to hide one.
			b.gaveUp = b.gaveUp || v.kind == unknown && len(classesOfValue(v)) == 0 && !v.likely().isInert() || v.likely() >= list && v.likely() != tuple && !v.kind.isVirtual()
			b.emit(requireQuiet, place)
		} else {
			b.expose(exposure{rarely: true})
		}
		old := b.emit(prim, place, content, object)
		if prim != exchange && !wasExposed && !b.isInlining() {
			b.exposed.onlyIf = b.emit(isPresent, old)
		}
		b.spent = append(b.spent, object)
		b.effect()
	}
}

func (b *builder) contains(op *ir.Op) bool {
	container, item := b.operand(op.Args[0]), b.operand(op.Args[1])
	var found ir.Value
	switch k := container.likely(); {
	case k == str && item.kind == char:
		found = b.hasChar(container, item)
	case k == char && item.kind == char:
		found = b.compare(ir.Eq, container, item).raw
	case k == dict && isPlainKey(item):
		found = b.emit(isPresent, b.lookUp(container, item))
	case k == set && isPlainKey(item):
		b.expect(container, set)
		shape, key := b.keyOperands(item)
		found = b.emit(setHas[shape], append([]ir.Value{b.object(container)}, key...)...)
	default:
		if found = b.searchConstant(b.constantOf(container), item); found == ir.NoValue {
			return false
		}
	}
	return b.answer(op, b.newScalar(boolean, found))
}

// searchConstant compares an int or a char with each item of a small constant.
func (b *builder) searchConstant(c *ir.Constant, item *value) ir.Value {
	k := item.likelyAsIs()
	if c == nil || len(c.Items) == 0 || len(c.Items) > longestChain || k != integer && k != char {
		return ir.NoValue
	}
	var candidates []*value
	for _, constant := range c.Items {
		if candidates = append(candidates, b.constant(constant)); candidates[len(candidates)-1].kind != k {
			return ir.NoValue
		}
	}
	found := b.f.Bool(false)
	for _, candidate := range candidates {
		found = b.emit(onBools[ir.Or], found, b.compare(ir.Eq, b.number(item), candidate).raw)
	}
	return found
}

func (b *builder) buildTuple(op *ir.Op) bool {
	if len(op.Args) == 0 || len(op.Args) > largestVirtualTuple {
		return false
	}
	return b.define(op.Out[0], b.newVirtual(virtualTuple, b.operands(op.Args)...))
}

func (b *builder) unpack(op *ir.Op) bool {
	source, count := b.operand(op.Args[0]), int64(len(op.Out))
	items := source.parts
	switch k := source.likely(); {
	case k == virtualTuple && len(items) == len(op.Out):
	case (k == tuple || k == list) && count <= largestVirtualTuple:
		source = b.readable(source, k)
		b.within(b.size(source, k), interval.Exactly(count))
		for i := range count {
			items = append(items, b.itemOf(source, b.intLiteral(i)))
		}
	default:
		return false
	}
	for i, temp := range op.Out {
		b.define(temp, items[i])
	}
	return b.saved()
}
