package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// The rows for an array.array check its type, its type code and the index. A store checks that the number fits.
var (
	arrayItem = map[kind]*ir.Prim{
		integer: guard("int_array_item", ir.Int, "pl_int_array_item($0, $1, $@Array, &$r)"),
		float:   guard("float_array_item", ir.Float, "pl_float_array_item($0, $1, $@Array, &$r)"),
	}
	setArrayItem = map[kind]*ir.Prim{
		integer: {Name: "set_int_array_item", C: "pl_set_int_array_item($0, $1, $2, $@Array)", Fails: ir.IfFalse, Effect: ir.Writes},
		float:   {Name: "set_float_array_item", C: "pl_set_float_array_item($0, $1, $2, $@Array)", Fails: ir.IfFalse, Effect: ir.Writes},
	}
	arraySize = guard("array_size", ir.Int, "pl_is_array($0, $@Array) && ($r = PL_SIZE($0), 1)")
)

// arrayItems returns the kind of the items of what is likely to be an array of numbers, or else unknown.
func arrayItems(v *value) kind {
	hint := sole(v.hint)
	if v.kind == unknown && hint.Kind == facts.Other && hint.Name == "array.array" && hint.Elem != nil && kindOf(hint.Elem).isIntOrFloat() {
		return kindOf(hint.Elem)
	}
	return unknown
}

func (b *builder) itemOfArray(array, index *value) *value {
	k := arrayItems(array)
	return b.newScalar(k, b.emit(arrayItem[k], b.object(array), b.number(index).raw))
}

func (b *builder) storeInArray(array, index, item *value) bool {
	k := arrayItems(array)
	if given := item.likely(); !given.isNumber() || k == integer && !isWholeKind(given) {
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
