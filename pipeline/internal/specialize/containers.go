package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

// containersKnowledge is of lists, tuples, bytes, dicts and sets, and of the methods of builtin types.
var containersKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{
		ir.GetItem: (*builder).getItem, ir.SetItem: (*builder).setItem, ir.GetSlice: (*builder).getSlice, ir.SetSlice: (*builder).setSlice,
		ir.Contains: (*builder).contains, ir.BuildTuple: (*builder).buildTuple, ir.Unpack: (*builder).unpack, ir.Truth: (*builder).truthOfContainer,
		ir.LoadMethod: (*builder).loadNativeMethod, ir.CallMethod: (*builder).callNativeMethod,
	},
	Builtins: map[string]builtinForm{"len": {Takes: anyArguments, Apply: (*builder).length}},
}

var (
	objectSize = ir.Computation("size", ir.Int, ir.Object)
	sizeOf     = map[kind]*ir.Prim{
		bytes: objectSize, bytearray: objectSize, list: objectSize, tuple: objectSize,
		str:  ir.Computation("str_size", ir.Int, ir.Object),
		dict: ir.Computation("dict_size", ir.Int, ir.Object),
		set:  ir.Computation("set_size", ir.Int, ir.Object),
	}
	anySize = &ir.Prim{Name: "length", Args: ir.Takes(ir.Object), Result: ir.Int, Fails: ir.IfNegative}
	// checkIndex(index, size) gives the index counted from the start.
	checkIndex = ir.Guard("index", ir.Int, ir.Int, ir.Int)
	// itemAt(sequence, index) takes an index that is within it.
	itemAt = map[kind]*ir.Prim{
		str:       ir.Computation("code_point", ir.Int, ir.Object, ir.Int),
		bytes:     ir.Computation("bytes_item", ir.Int, ir.Object, ir.Int),
		bytearray: ir.Computation("bytearray_item", ir.Int, ir.Object, ir.Int),
		list:      ir.Computation("peek_list_item", ir.Object, ir.Object, ir.Int),
		tuple:     ir.Computation("peek_tuple_item", ir.Object, ir.Object, ir.Int),
	}
	listPlace        = ir.Computation("list_place", ir.Address, ir.Object, ir.Int)
	setByte          = &ir.Prim{Name: "set_byte", Args: ir.Takes(ir.Object, ir.Int, ir.Int), Effect: ir.Writes}
	listPop          = ir.Allocation("list_pop_last", ir.Writes, ir.Object)
	requireTupleLike = ir.Guard("reads_as_tuple", ir.Void, ir.Object)
)
