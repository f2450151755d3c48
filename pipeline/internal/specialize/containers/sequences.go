package containers

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/interval"
)

const (
	// largestVirtualTuple bounds the items of a tuple that is held as its parts.
	largestVirtualTuple = 8
	// longestChain bounds the comparisons that stand in for a search of a constant.
	longestChain = 8
)

// Size guards that a value is a container of a kind, and returns its length.
func Size(b *core.Builder, v *core.Value, k core.Kind) *core.Value {
	b.Expect(v, k)
	return b.NewInt(b.Emit(sizeOf[k], b.Object(v)), interval.Sizes)
}

// readable returns a sequence to read items from at once. For a tuple that is a
// stand-in, since a subclass will do as well but may change later.
func readable(b *core.Builder, v *core.Value, k core.Kind) *core.Value {
	if k != core.Tuple || v.Kind != core.Unknown {
		return v
	}
	object := b.Object(v)
	b.Emit(requireTupleLike, object)
	return b.NewValue(core.Value{Kind: core.Tuple, Object: object, Hint: v.Hint})
}

// ItemOf reads a sequence at an index that is known to be within it.
func ItemOf(b *core.Builder, sequence *core.Value, index ir.Value) *core.Value {
	item := b.Emit(itemAt[sequence.Kind], b.Object(sequence), index)
	switch sequence.Kind {
	case core.Str:
		return b.NewScalar(core.Char, item)
	case core.Bytes, core.Bytearray:
		return b.NewInt(item, interval.Bytes)
	}
	element := b.Borrowed(item)
	if hint := sequence.Hint; hint.Given && hint.Elem != nil && hint.Elem.Given {
		element.Hint = hint.Elem
	}
	return element
}

func checkedIndex(b *core.Builder, sequence *core.Value, k core.Kind, index *core.Value) ir.Value {
	size := Size(b, sequence, k)
	return b.Emit(checkIndex, b.Number(index).Raw, size.Raw)
}

func getItem(b *core.Builder, op *ir.Op) bool {
	container, key := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	k := container.Likely()
	if count := int64(len(container.Parts)); k == core.VirtualTuple && key.Likely() == core.Integer {
		if key.IsSureScalar() && key.Bounds.IsExact() && key.Bounds.Within(interval.Of(-count, count-1)) {
			return b.Answer(op, container.Parts[(key.Bounds.Low+count)%count])
		}
		b.Materialise(container)
		k = core.Tuple
	}
	switch {
	case k.IsSequence() && key.Likely() == core.Integer:
		container = readable(b, container, k)
		return b.Answer(op, ItemOf(b, container, checkedIndex(b, container, k, key)))
	case k == core.Dict && isPlainKey(key) && !b.IsInTry():
		found := valueAt(b, lookUp(b, container, key), container)
		b.Emit(core.RequirePresent, found)
		return b.Answer(op, b.Borrowed(found))
	}
	return false
}

func setItem(b *core.Builder, op *ir.Op) bool {
	container, key, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	switch k := container.Likely(); {
	case k == core.Dict:
		return replaceEntry(b, op)
	case key.Likely() != core.Integer:
		return false
	case k == core.List:
		store := b.PrepareStore(item)
		index := checkedIndex(b, container, k, key)
		store(b.Emit(listPlace, b.Object(container), index), container)
	case k == core.Bytearray && core.IsWholeKind(item.Likely()):
		b.Within(b.Number(item), interval.Bytes)
		index := checkedIndex(b, container, k, key)
		b.Emit(setByte, b.Object(container), index, item.Raw)
		b.Wrote()
	default:
		return false
	}
	return b.Saved()
}

func contains(b *core.Builder, op *ir.Op) bool {
	container, item := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	var found ir.Value
	switch k := container.Likely(); {
	case k == core.Dict && isPlainKey(item):
		found = b.Emit(core.IsPresent, lookUp(b, container, item))
	case k == core.Set && isPlainKey(item):
		b.Expect(container, core.Set)
		shape, key := keyOperands(b, item)
		found = b.Emit(setHas[shape], append([]ir.Value{b.Object(container)}, key...)...)
	default:
		if found = searchConstant(b, b.ConstantOf(container), item); found == ir.NoValue {
			return false
		}
	}
	return b.Answer(op, b.NewScalar(core.Boolean, found))
}

// searchConstant compares an int or a char with each item of a small constant.
func searchConstant(b *core.Builder, c *ir.Constant, item *core.Value) ir.Value {
	k := item.LikelyAsIs()
	if c == nil || len(c.Items) == 0 || len(c.Items) > longestChain || k != core.Integer && k != core.Char {
		return ir.NoValue
	}
	var candidates []*core.Value
	for _, constant := range c.Items {
		if candidates = append(candidates, b.Constant(constant)); candidates[len(candidates)-1].Kind != k {
			return ir.NoValue
		}
	}
	found := b.Body.Bool(false)
	for _, candidate := range candidates {
		found = b.Emit(core.Either, found, b.Compare(ir.Eq, b.Number(item), candidate).Raw)
	}
	return found
}

func buildTuple(b *core.Builder, op *ir.Op) bool {
	if len(op.Args) == 0 || len(op.Args) > largestVirtualTuple {
		return false
	}
	return b.Define(op.Out[0], b.NewVirtual(core.VirtualTuple, b.Operands(op.Args)...))
}

func unpack(b *core.Builder, op *ir.Op) bool {
	source, count := b.Operand(op.Args[0]), int64(len(op.Out))
	items := source.Parts
	switch k := source.Likely(); {
	case k == core.VirtualTuple && len(items) == len(op.Out):
	case (k == core.Tuple || k == core.List) && count <= largestVirtualTuple:
		source = readable(b, source, k)
		b.Within(Size(b, source, k), interval.Exactly(count))
		for i := range count {
			items = append(items, ItemOf(b, source, b.Body.Int64(i)))
			if hint := source.Hint; hint.Given && len(hint.Items) == len(op.Out) && hint.Items[i].Given {
				items[i].Hint = hint.Items[i]
			}
		}
	default:
		return false
	}
	for i, temp := range op.Out {
		b.Define(temp, items[i])
	}
	return b.Saved()
}

func length(b *core.Builder, args []*core.Value) *core.Value {
	switch v, k := args[0], args[0].Likely(); {
	case k == core.Char:
		return b.KnownInt(1)
	case k == core.VirtualTuple:
		return b.KnownInt(int64(len(v.Parts)))
	case sizeOf[k] != nil:
		return Size(b, v, k)
	}
	object := b.Object(args[0])
	b.RunsCode()
	return b.NewInt(b.Emit(anySize, object), interval.NotNegative)
}

func truthOfContainer(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if k := v.LikelyAsIs(); k.IsContainer() {
		return b.Answer(op, b.NewScalar(core.Boolean, b.Emit(core.IsNonZero, Size(b, v, k).Raw)))
	}
	return v.Kind == core.VirtualTuple && b.Answer(op, b.KnownBool(true))
}
