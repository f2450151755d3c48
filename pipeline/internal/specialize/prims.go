package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

// The plainest guards.
var (
	require            = ir.Guard("require", ir.Void, ir.Bool)
	requirePresent     = ir.Guard("require_present", ir.Void, ir.Anything)
	requireWithin      = ir.Guard("require_within", ir.Void, ir.Int, ir.Int, ir.Int)
	requireNotNaN      = ir.Guard("require_not_nan", ir.Void, ir.Float)
	requireForgettable = ir.Guard("require_forgettable", ir.Void, ir.Object)
	either             = ir.Computation("bool_or", ir.Bool, ir.Bool, ir.Bool)
	isPresent          = ir.Computation("is_present", ir.Bool, ir.Anything)
)

// Checking types, and taking numbers out of their boxes and putting them back.
var (
	requireKind = map[kind]*ir.Prim{
		str:       ir.Guard("require_str", ir.Void, ir.Object),
		bytes:     ir.Guard("require_bytes", ir.Void, ir.Object),
		bytearray: ir.Guard("require_bytearray", ir.Void, ir.Object),
		list:      ir.Guard("require_list", ir.Void, ir.Object),
		tuple:     ir.Guard("require_tuple", ir.Void, ir.Object),
		dict:      ir.Guard("require_dict", ir.Void, ir.Object),
		set:       ir.Guard("require_set", ir.Void, ir.Object),
	}
	unbox = map[kind]*ir.Prim{
		boolean: ir.Guard("unbox_bool", ir.Bool, ir.Object),
		integer: ir.Guard("unbox_int", ir.Int, ir.Object),
		float:   ir.Guard("unbox_float", ir.Float, ir.Object),
		mixed:   ir.Guard("unbox_mixed", ir.Float, ir.Object),
		char:    ir.Guard("unbox_char", ir.Int, ir.Object),
	}
	// confirm(object or null, raw) settles an unsure number.
	confirm = map[kind]*ir.Prim{
		integer: ir.Guard("confirm_int", ir.Int, ir.Object, ir.Int),
		float:   ir.Guard("confirm_float", ir.Float, ir.Object, ir.Float),
		mixed:   ir.Guard("confirm_mixed", ir.Float, ir.Object, ir.Float),
	}
	isWhole   = ir.Computation("is_whole", ir.Bool, ir.Object)
	boolToInt = ir.Computation("bool_to_int", ir.Int, ir.Bool)
	toFloat   = ir.Computation("to_float", ir.Float, ir.Int)
	isNonZero = ir.Computation("is_non_zero", ir.Bool, ir.Scalar)

	box = map[kind]*ir.Prim{
		integer: {Name: "new_int", Args: ir.Takes(ir.Int), Hot: true, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		float:   {Name: "new_float", Args: ir.Takes(ir.Float), Hot: true, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		mixed:   ir.Allocation("box_mixed", ir.Pure, ir.Float, ir.Bool),
		char:    ir.Allocation("box_char", ir.Pure, ir.Int),
	}
	// boxUnlessBoxed takes the object or null last.
	boxUnlessBoxed = map[kind]*ir.Prim{
		integer: ir.Allocation("ensure_int", ir.Pure, ir.Int, ir.Object),
		float:   ir.Allocation("ensure_float", ir.Pure, ir.Float, ir.Object),
		mixed:   ir.Allocation("ensure_mixed", ir.Pure, ir.Float, ir.Bool, ir.Object),
		char:    ir.Allocation("ensure_char", ir.Pure, ir.Int, ir.Object),
	}
)

// Materialising virtual objects, and the way back from an iterator to its parts.
var (
	makeVirtual = map[kind]*ir.Prim{
		virtualRange:     ir.Allocation("new_range", ir.Allocates, ir.Int, ir.Int, ir.Int),
		rangeIterator:    ir.Allocation("new_range_iterator", ir.Allocates, ir.Int, ir.Int, ir.Int),
		sequenceIterator: ir.Allocation("new_sequence_iterator", ir.Allocates, ir.Object, ir.Int),
		reversedIterator: ir.Allocation("new_reversed_iterator", ir.Allocates, ir.Object, ir.Int),
		enumerator:       ir.Allocation("new_enumerate", ir.Allocates, ir.Object, ir.Int),
		zipper:           {Name: "new_zip", Rest: ir.Object, Result: ir.Object, Fails: ir.IfNull, Effect: ir.Allocates},
		virtualWide:      ir.Allocation("new_wide", ir.Pure, ir.Int, ir.Int),
		virtualComplex:   ir.Allocation("new_complex", ir.Pure, ir.Float, ir.Float),
		keyIterator:      ir.Allocation("new_key_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		valueIterator:    ir.Allocation("new_value_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		itemIterator:     ir.Allocation("new_item_iterator", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int),
		dictView:         ir.Allocation("new_view", ir.Allocates, ir.Object, ir.Name),
		nativeMethod:     {Name: "method_of_type", Args: ir.Takes(ir.Object, ir.Name), Result: ir.Object, Lends: ir.ForCall, Effect: ir.Pure},
	}
	iteratorKinds = map[kind]string{
		rangeIterator: "of_range", sequenceIterator: "of_sequence", reversedIterator: "reversed",
		enumerator: "enumerate", zipper: "zip", keyIterator: "of_keys", valueIterator: "of_values", itemIterator: "of_items",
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
