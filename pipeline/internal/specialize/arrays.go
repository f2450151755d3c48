package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// arraysKnowledge is of arrays of numbers.
var arraysKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{ir.GetItem: (*builder).itemOfArray, ir.SetItem: (*builder).storeInArray},
	Builtins: map[string]builtinForm{
		"len": {Takes: func(args []*value) bool { return arrayItems(args[0]) != unknown }, Apply: func(b *builder, args []*value) *value {
			return b.newInt(b.emit(arraySize, b.object(args[0])), interval.Sizes)
		}},
	},
}

// These check an array's type, its type code and the index. A store checks that the number fits.
var (
	arrayCache = ir.Cache{Kind: "Array"}
	arrayItem  = map[kind]*ir.Prim{
		integer: ir.Guard("int_array_item", ir.Int, ir.Object, ir.Int).With(arrayCache),
		float:   ir.Guard("float_array_item", ir.Float, ir.Object, ir.Int).With(arrayCache),
	}
	setArrayItem = map[kind]*ir.Prim{
		integer: {Name: "set_int_array_item", Args: ir.Takes(ir.Object, ir.Int, ir.Int), Cache: arrayCache, Fails: ir.IfFalse, Effect: ir.Writes},
		float:   {Name: "set_float_array_item", Args: ir.Takes(ir.Object, ir.Int, ir.Float), Cache: arrayCache, Fails: ir.IfFalse, Effect: ir.Writes},
	}
	arraySize = ir.Guard("array_size", ir.Int, ir.Object).With(arrayCache)
)

// arrayItems returns the kind of the items of what is likely to be an array of numbers, or else unknown.
func arrayItems(v *value) kind {
	hint := v.hint.Sole()
	if v.kind == unknown && hint.Kind == hints.Other && hint.Name == "array.array" && hint.Elem != nil && kindOf(hint.Elem).isIntOrFloat() {
		return kindOf(hint.Elem)
	}
	return unknown
}

func (b *builder) itemOfArray(op *ir.Op) bool {
	array, index := b.operand(op.Args[0]), b.operand(op.Args[1])
	k := arrayItems(array)
	return k != unknown && index.likely() == integer && b.answer(op, b.newScalar(k, b.emit(arrayItem[k], b.object(array), b.number(index).raw)))
}

func (b *builder) storeInArray(op *ir.Op) bool {
	array, index, item := b.operand(op.Args[0]), b.operand(op.Args[1]), b.operand(op.Args[2])
	k := arrayItems(array)
	if given := item.likely(); k == unknown || index.likely() != integer || !given.isNumber() || k == integer && !isWholeKind(given) {
		return false
	}
	raw := b.asInt(b.number(item)).raw
	if k == float {
		raw = b.asFloat(item)
	}
	b.emit(setArrayItem[k], b.object(array), b.number(index).raw, raw)
	b.checkpoint = nil
	return b.saved()
}
