package arrays

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/interval"
)

// The items of an array.array are read and written as unboxed numbers. Each site caches
// the array's type and type code, so `a[i] += 0.5` makes no float.

// These check an array's type, its type code and the index. A store checks that the number fits.
var (
	arrayCache = ir.Cache{Kind: "Array"}
	arrayItem  = map[core.Kind]*ir.Prim{
		core.Integer: readingNumbers(ir.Guard("int_array_item", ir.Int, ir.Object, ir.Int).With(arrayCache)),
		core.Float:   readingNumbers(ir.Guard("float_array_item", ir.Float, ir.Object, ir.Int).With(arrayCache)),
	}
	setArrayItem = map[core.Kind]*ir.Prim{
		core.Integer: {Name: "set_int_array_item", Args: ir.Takes(ir.Object, ir.Int, ir.Int), Cache: arrayCache, Fails: ir.IfFalse, Effect: ir.Writes},
		core.Float:   {Name: "set_float_array_item", Args: ir.Takes(ir.Object, ir.Int, ir.Float), Cache: arrayCache, Fails: ir.IfFalse, Effect: ir.Writes},
	}
	arraySize = ir.Guard("array_size", ir.Int, ir.Object).With(arrayCache)
)

// arrayItems returns the kind of the items of what is likely to be an array of numbers, or else unknown.
func arrayItems(v *core.Value) core.Kind {
	hint := v.Hint.Sole()
	if v.Kind == core.Unknown && hint.Kind == hints.Other && hint.Name == "array.array" && hint.Elem != nil && core.KindOf(hint.Elem).IsIntOrFloat() {
		return core.KindOf(hint.Elem)
	}
	return core.Unknown
}

func itemOfArray(b *core.Builder, op *ir.Op) bool {
	array, index := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	k := arrayItems(array)
	return k != core.Unknown && index.Likely() == core.Integer && b.Answer(op, b.NewScalar(k, b.Emit(arrayItem[k], b.Object(array), b.Number(index).Raw)))
}

func storeInArray(b *core.Builder, op *ir.Op) bool {
	array, index, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	k := arrayItems(array)
	if given := item.Likely(); k == core.Unknown || index.Likely() != core.Integer || !given.IsNumber() || k == core.Integer && !core.IsWholeKind(given) {
		return false
	}
	raw := b.AsInt(b.Number(item)).Raw
	if k == core.Float {
		raw = b.AsFloat(item)
	}
	b.Emit(setArrayItem[k], b.Object(array), b.Number(index).Raw, raw)
	b.Wrote()
	return b.Saved()
}

func lengthOfArray(b *core.Builder, args []*core.Value) *core.Value {
	return b.NewInt(b.Emit(arraySize, b.Object(args[0])), interval.Sizes)
}
