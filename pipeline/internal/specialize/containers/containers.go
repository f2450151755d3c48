// Package containers reads and writes the items of builtin containers in place.
//
// After one guard on its exact type, `xs[i]` is a bounds check and a load, and its result
// is borrowed. A small tuple stays virtual, so `a, b = b, a` moves registers and `grid[x, y]`
// searches a dict with two unboxed ints. The place that a search finds is remembered until the
// next effect, so `counts[k] = counts.get(k, 0) + 1` searches once.
package containers

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of lists, tuples, bytes, dicts and sets, and of the methods of builtin types.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{
		ir.GetItem: getItem, ir.SetItem: setItem, ir.GetSlice: getSlice, ir.SetSlice: setSlice,
		ir.Contains: contains, ir.BuildTuple: buildTuple, ir.Unpack: unpack, ir.Truth: truthOfContainer,
		ir.LoadMethod: loadNativeMethod, ir.CallMethod: callNativeMethod, ir.Call: callNativeMethod,
		ir.GetAttr: bindNativeMethod, ir.BuildDict: buildDict,
		ir.IsSequence: isSequence, ir.HasLength: hasLength, ir.TupleItem: matchedItem,
	},
	Builtins: map[string]core.BuiltinForm{
		"len":  {Takes: core.AnyArguments, Apply: length},
		"list": {Takes: func(args []*core.Value) bool { return args[0].Likely() == core.List && core.IsHomeMade(args[0]) }, Apply: copyList},
	},
	Finish: fuseSliceCopies,
}

var (
	objectSize = ir.Computation("size", ir.Int, ir.Object)
	sizeOf     = map[core.Kind]*ir.Prim{
		core.Bytes: objectSize, core.Bytearray: objectSize, core.List: objectSize, core.Tuple: objectSize,
		core.Str:  ir.Computation("str_size", ir.Int, ir.Object),
		core.Dict: ir.Computation("dict_size", ir.Int, ir.Object),
		core.Set:  ir.Computation("set_size", ir.Int, ir.Object),
	}
	anySize = &ir.Prim{Name: "length", Args: ir.Takes(ir.Object), Result: ir.Int, Fails: ir.IfNegative, Try: true}
	// checkIndex(index, size) gives the index counted from the start.
	checkIndex = ir.Guard("index", ir.Int, ir.Int, ir.Int)
	// itemAt(sequence, index) takes an index that is within it.
	itemAt = map[core.Kind]*ir.Prim{
		core.Str:       ir.Computation("code_point", ir.Int, ir.Object, ir.Int),
		core.Bytes:     ir.Computation("bytes_item", ir.Int, ir.Object, ir.Int),
		core.Bytearray: {Name: "bytearray_item", Args: ir.Takes(ir.Object, ir.Int), Result: ir.Int, Effect: ir.Pure, ReadsNumbers: true},
		core.List:      ir.Computation("peek_list_item", ir.Object, ir.Object, ir.Int),
		core.Tuple:     ir.Computation("peek_tuple_item", ir.Object, ir.Object, ir.Int),
	}
	listPlace        = ir.Computation("list_place", ir.Address, ir.Object, ir.Int)
	setByte          = &ir.Prim{Name: "set_byte", Args: ir.Takes(ir.Object, ir.Int, ir.Int), Effect: ir.Writes}
	listPop          = ir.Allocation("list_pop_last", ir.Writes, ir.Object)
	requireTupleLike = ir.Guard("reads_as_tuple", ir.Void, ir.Object)
)
