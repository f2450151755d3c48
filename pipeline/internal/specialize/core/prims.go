package core

import "github.com/pleach/pleach/pipeline/internal/ir"

// The plainest guards.
var (
	Require            = ir.Guard("require", ir.Void, ir.Bool).AsSteady()
	RequirePresent     = ir.Guard("require_present", ir.Void, ir.Anything)
	requireWithin      = ir.Guard("require_within", ir.Void, ir.Int, ir.Int, ir.Int).AsSteady()
	RequireNotNaN      = ir.Guard("require_not_nan", ir.Void, ir.Float)
	requireForgettable = ir.Guard("require_forgettable", ir.Void, ir.Object)
	Either             = ir.Computation("bool_or", ir.Bool, ir.Bool, ir.Bool)
	IsPresent          = ir.Computation("is_present", ir.Bool, ir.Anything)
)

// Checking types, and taking numbers out of their boxes and putting them back.
var (
	requireKind = map[Kind]*ir.Prim{
		Str:       ir.Guard("require_str", ir.Void, ir.Object).AsSteady(),
		Bytes:     ir.Guard("require_bytes", ir.Void, ir.Object),
		Bytearray: ir.Guard("require_bytearray", ir.Void, ir.Object),
		List:      ir.Guard("require_list", ir.Void, ir.Object).AsSteady(),
		Tuple:     ir.Guard("require_tuple", ir.Void, ir.Object).AsSteady(),
		Dict:      ir.Guard("require_dict", ir.Void, ir.Object).AsSteady(),
		Set:       ir.Guard("require_set", ir.Void, ir.Object).AsSteady(),
	}
	Unbox = map[Kind]*ir.Prim{
		Boolean: ir.Guard("unbox_bool", ir.Bool, ir.Object).AsSteady(),
		Integer: ir.Guard("unbox_int", ir.Int, ir.Object).AsSteady(),
		Float:   ir.Guard("unbox_float", ir.Float, ir.Object).AsSteady(),
		Mixed:   ir.Guard("unbox_mixed", ir.Float, ir.Object),
		Char:    ir.Guard("unbox_char", ir.Int, ir.Object),
	}
	// confirm(object or null, raw) settles an unsure number.
	confirm = map[Kind]*ir.Prim{
		Integer: ir.Guard("confirm_int", ir.Int, ir.Object, ir.Int),
		Float:   ir.Guard("confirm_float", ir.Float, ir.Object, ir.Float),
		Mixed:   ir.Guard("confirm_mixed", ir.Float, ir.Object, ir.Float),
	}
	isWhole   = ir.Computation("is_whole", ir.Bool, ir.Object)
	boolToInt = ir.Computation("bool_to_int", ir.Int, ir.Bool)
	toFloat   = ir.Computation("to_float", ir.Float, ir.Int)
	IsNonZero = ir.Computation("is_non_zero", ir.Bool, ir.Scalar)

	box = map[Kind]*ir.Prim{
		Integer:    {Name: "new_int", Args: ir.Takes(ir.Int), Hot: true, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		Float:      {Name: "new_float", Args: ir.Takes(ir.Float), Hot: true, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		Mixed:      ir.Allocation("box_mixed", ir.Pure, ir.Float, ir.Bool),
		Char:       ir.Allocation("box_char", ir.Pure, ir.Int),
		NumPyInt:   ir.Allocation("np_box_int", ir.Pure, ir.Int, ir.Int),
		NumPyFloat: ir.Allocation("np_box_float", ir.Pure, ir.Float, ir.Int),
	}
	// boxUnlessBoxed takes the object or null last.
	boxUnlessBoxed = map[Kind]*ir.Prim{
		Integer:    ir.Allocation("ensure_int", ir.Pure, ir.Int, ir.Object),
		Float:      ir.Allocation("ensure_float", ir.Pure, ir.Float, ir.Object),
		Mixed:      ir.Allocation("ensure_mixed", ir.Pure, ir.Float, ir.Bool, ir.Object),
		Char:       ir.Allocation("ensure_char", ir.Pure, ir.Int, ir.Object),
		NumPyInt:   ir.Allocation("np_ensure_int", ir.Pure, ir.Int, ir.Int, ir.Object),
		NumPyFloat: ir.Allocation("np_ensure_float", ir.Pure, ir.Float, ir.Int, ir.Object),
	}
)

// Materialising virtual objects, and the way back from an iterator to its parts.
var (
	makeVirtual = map[Kind]*ir.Prim{
		VirtualRange:     ir.Allocation("new_range", ir.Allocates, ir.Int, ir.Int, ir.Int),
		RangeIterator:    ir.Allocation("new_range_iterator", ir.Allocates, ir.Int, ir.Int, ir.Int),
		SequenceIterator: ir.Allocation("new_sequence_iterator", ir.Allocates, ir.Object, ir.Int),
		ReversedIterator: ir.Allocation("new_reversed_iterator", ir.Allocates, ir.Object, ir.Int),
		Enumerator:       ir.Allocation("new_enumerate", ir.Allocates, ir.Object, ir.Int),
		Zipper:           {Name: "new_zip", Rest: ir.Object, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Allocates},
		VirtualWide:      ir.Allocation("new_wide", ir.Pure, ir.Int, ir.Int),
		VirtualComplex:   ir.Allocation("new_complex", ir.Pure, ir.Float, ir.Float),
		KeyIterator:      ir.Allocation("new_key_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		ValueIterator:    ir.Allocation("new_value_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		ItemIterator:     ir.Allocation("new_item_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		VirtualRow:       ir.Allocation("np_row", ir.Allocates, ir.Object, ir.Int),
		DictView:         ir.Allocation("new_view", ir.Allocates, ir.Object, ir.Name),
		NativeMethod:     {Name: "method_of_type", Args: ir.Takes(ir.Object, ir.Name), Result: ir.Object, Lends: ir.ForCall, Effect: ir.Pure},
	}
	iteratorKinds = map[Kind]string{
		RangeIterator: "of_range", SequenceIterator: "of_sequence", ReversedIterator: "reversed",
		Enumerator: "enumerate", Zipper: "zip", KeyIterator: "of_keys", ValueIterator: "of_values", ItemIterator: "of_items",
	}
	// Each takes an iterator, its kind, and the count of its parts or the number of one.
	requireOwnIterator = ir.Guard("is_own_iterator", ir.Void, ir.Object, ir.Int, ir.Int)
	iteratorNumber     = ir.Guard("iterator_number", ir.Int, ir.Object, ir.Int, ir.Int)
	iteratorObject     = ir.Guard("iterator_object", ir.Object, ir.Object, ir.Int, ir.Int)
)

// The frame.
var (
	shouldReenter = ir.Computation("should_reenter", ir.Bool).Needing(ir.Frame | ir.Words)
	// Each takes a Bool that is false if no other code has run. The second also
	// checks that the virtual instances which were published can be taken back.
	requireUnobserved = ir.Guard("require_unobserved", ir.Void, ir.Bool).Needing(ir.Frame)
	requireUnshared   = ir.Guard("require_unshared", ir.Void, ir.Bool).Needing(ir.Frame | ir.Shadows)
)
