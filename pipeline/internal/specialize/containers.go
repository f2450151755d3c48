package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
)

const (
	// largestVirtualTuple bounds the items of a tuple that is held as its parts.
	largestVirtualTuple = 8
	// longestChain bounds the comparisons that stand in for a search of a constant.
	longestChain = 8
)

var byteValues = interval{0, 255}

// size guards that a value is a container of a kind, and returns its length.
func (b *builder) size(v *value, k kind) *value {
	b.expect(v, k)
	return b.newInt(b.emit(sizeOf[k], b.object(v)), sizes)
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
		return b.newInt(item, byteValues)
	}
	return b.borrowed(item)
}

func (b *builder) checkedIndex(sequence *value, k kind, index *value) ir.Value {
	size := b.size(sequence, k)
	return b.emit(checkIndex, b.number(index).raw, size.raw)
}

// isPlainKey reports whether a value is likely to be hashed and compared without running code.
func isPlainKey(v *value) bool {
	k := v.likely()
	return k == integer || isText(k)
}

func (b *builder) getItem(op *ir.Op) bool {
	container, key := b.operand(op.Args[0]), b.operand(op.Args[1])
	k := container.likely()
	if count := int64(len(container.parts)); k == virtualTuple && key.likely() == integer {
		if key.isSureScalar() && key.bounds.isExact() && key.bounds.within(interval{-count, count - 1}) {
			return b.answer(op, container.parts[(key.bounds.low+count)%count])
		}
		b.materialise(container)
		k = tuple
	}
	switch {
	case k.isSequence() && key.likely() == integer:
		container = b.readable(container, k)
		return b.answer(op, b.itemOf(container, b.checkedIndex(container, k, key)))
	case k == dict && isPlainKey(key) && (b.handler == nil || unwindsAtOnce(b.handler)):
		found := b.lookUp(container, key)
		b.emit(requirePresent, found)
		return b.answer(op, b.borrowed(found))
	}
	return b.inlineSpecial(op, "__getitem__", container, key)
}

// lookUp returns a dict's value for a key, which is null if there is none.
func (b *builder) lookUp(container, key *value) ir.Value {
	b.expect(container, dict)
	boxedKey := b.object(key)
	return b.emit(dictValue, b.object(container), boxedKey)
}

func (b *builder) setItem(op *ir.Op) bool {
	container, key, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	switch k := container.likely(); {
	case key.likely() != integer:
		return false
	case k == list:
		store := b.prepareStore(item)
		index := b.checkedIndex(container, k, key)
		store(b.emit(listPlace, b.object(container), index), container)
	case k == bytearray && isWholeKind(item.likely()):
		b.within(b.number(item), byteValues)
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
		b.emit(prim, place, content, object)
		b.spent = append(b.spent, object)
		b.effect()
	}
}

func (b *builder) contains(op *ir.Op) bool {
	container, item := b.operand(op.Args[0]), b.operand(op.Args[1])
	var found ir.Value
	switch k := container.likely(); {
	case k == str && item.kind == char:
		b.expect(container, str)
		found = b.emit(textHasChar, b.object(container), item.raw)
	case k == char && item.kind == char:
		found = b.compare(ir.Eq, container, item).raw
	case k == dict && isPlainKey(item):
		found = b.emit(isPresent, b.lookUp(container, item))
	case k == set && isPlainKey(item):
		b.expect(container, set)
		key := b.object(item)
		found = b.emit(setHas, b.object(container), key)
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
		b.within(b.size(source, k), interval{count, count})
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

// charTests are the methods of a str that test one character.
var charTests = map[string]*ir.Prim{}

func init() {
	for _, name := range []string{"isalpha", "isdigit", "isalnum", "isspace", "islower", "isupper"} {
		charTests[name] = pure("char_"+name, ir.Bool, "pl_char_"+name+"($0)")
	}
}

// hasNativeForm reports whether a method of a builtin type may be called without looking it up.
func hasNativeForm(owner kind, name string) bool {
	return owner == list && (name == "append" || name == "pop") || owner == dict && name == "get" ||
		owner == char && charTests[name] != nil
}

// callNative calls such a method. The first argument is its owner.
func (b *builder) callNative(op *ir.Op, name string, args []*value) bool {
	owner := args[0]
	switch {
	case owner.kind == list && name == "append" && len(args) == 2:
		item := b.object(args[1])
		b.emit(ir.ListAppend, b.object(owner), item)
		// The list keeps the item alive, and nothing else has changed.
		b.checkpoint, args[1].held = nil, false
		return b.answer(op, b.newNone())
	case owner.kind == list && name == "pop" && len(args) == 1:
		b.within(b.size(owner, list), interval{1, sizes.high})
		item := b.emit(listPop, b.object(owner))
		b.effect()
		return b.answer(op, b.owned(unknown, item))
	case owner.kind == dict && len(args) >= 2 && len(args) <= 3 && isPlainKey(args[1]):
		otherwise := b.newNone()
		if len(args) == 3 {
			otherwise = args[2]
		}
		fallback := b.object(otherwise)
		if b.isTemp(fallback) {
			return false
		}
		return b.answer(op, b.borrowed(b.emit(presentOr, b.lookUp(owner, args[1]), fallback)))
	case owner.kind == char && len(args) == 1:
		return b.answer(op, b.newScalar(boolean, b.emit(charTests[name], owner.raw)))
	}
	return false
}
