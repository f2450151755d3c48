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
	return b.newValue(value{kind: tuple, object: object, hint: v.hint})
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
	element := b.borrowed(item)
	if hint := sequence.hint; hint.Given && hint.Elem != nil && hint.Elem.Given {
		element.hint = hint.Elem
	}
	return element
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
	case k == dict && isPlainKey(key) && (b.handler == nil || unwindsAtOnce(b.handler)):
		found := b.valueAt(b.lookUp(container, key), container)
		b.emit(requirePresent, found)
		return b.answer(op, b.borrowed(found))
	}
	return false
}

func (b *builder) setItem(op *ir.Op) bool {
	container, key, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	switch k := container.likely(); {
	case k == dict:
		return b.replaceEntry(op)
	case key.likely() != integer:
		return false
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

func (b *builder) contains(op *ir.Op) bool {
	container, item := b.operand(op.Args[0]), b.operand(op.Args[1])
	var found ir.Value
	switch k := container.likely(); {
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
		found = b.emit(either, found, b.compare(ir.Eq, b.number(item), candidate).raw)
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
			items = append(items, b.itemOf(source, b.f.Int64(i)))
			if hint := source.hint; hint.Given && len(hint.Items) == len(op.Out) && hint.Items[i].Given {
				items[i].hint = hint.Items[i]
			}
		}
	default:
		return false
	}
	for i, temp := range op.Out {
		b.define(temp, items[i])
	}
	return b.saved()
}

func (b *builder) length(args []*value) *value {
	switch v, k := args[0], args[0].likely(); {
	case k == char:
		return b.knownInt(1)
	case k == virtualTuple:
		return b.knownInt(int64(len(v.parts)))
	case sizeOf[k] != nil:
		return b.size(v, k)
	}
	object := b.object(args[0])
	b.runsCode()
	return b.newInt(b.emit(anySize, object), interval.NotNegative)
}

func (b *builder) truthOfContainer(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	if k := v.likelyAsIs(); k.isContainer() {
		return b.answer(op, b.newScalar(boolean, b.emit(isNonZero, b.size(v, k).raw)))
	}
	return v.kind == virtualTuple && b.answer(op, b.knownBool(true))
}
