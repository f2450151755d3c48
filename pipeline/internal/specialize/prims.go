package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

// pure is a row that only computes.
func pure(name string, result ir.Type, c string) *ir.Prim {
	return &ir.Prim{Name: name, C: c, Result: result, Effect: ir.Pure, Lends: loanOf(result)}
}

// guard is a row that leaves to the general version if its C is false.
func guard(name string, result ir.Type, c string) *ir.Prim {
	return &ir.Prim{Name: name, C: c, Result: result, Effect: ir.Pure, Fails: ir.IfFalse, Lends: loanOf(result)}
}

// fetch is a guard that gives an object, and fails if there is none.
func fetch(name, c string) *ir.Prim { return guard(name, ir.Object, "($r = "+c+") != NULL") }

func loanOf(result ir.Type) ir.Loan {
	if result == ir.Object {
		return ir.FromHeap
	}
	return ir.Owned
}

func allocation(name, c string, effect ir.Effect) *ir.Prim {
	return &ir.Prim{Name: name, C: c, Result: ir.Object, Fails: ir.IfNull, Effect: effect}
}

// Checks, boxes and locals.
var (
	require            = guard("require", ir.Void, "$0")
	requirePresent     = guard("require_present", ir.Void, "pl_is_present($0)")
	requireWithin      = guard("require_within", ir.Void, "$0 >= $1 && $0 <= $2")
	requireNotNaN      = guard("require_not_nan", ir.Void, "!isnan($0)")
	requireForgettable = guard("require_forgettable", ir.Void, "pl_is_forgettable($0)")
	requireKind        = map[kind]*ir.Prim{
		str:       guard("require_str", ir.Void, "pl_is_compact_text($0)"),
		bytes:     guard("require_bytes", ir.Void, "PyBytes_CheckExact($0)"),
		bytearray: guard("require_bytearray", ir.Void, "PyByteArray_CheckExact($0)"),
		list:      guard("require_list", ir.Void, "PyList_CheckExact($0)"),
		tuple:     guard("require_tuple", ir.Void, "PyTuple_CheckExact($0)"),
		dict:      guard("require_dict", ir.Void, "PyDict_CheckExact($0)"),
		set:       guard("require_set", ir.Void, "PySet_CheckExact($0)"),
	}
	unbox = map[kind]*ir.Prim{
		boolean: guard("unbox_bool", ir.Bool, "pl_unbox_bool($0, &$r)"),
		integer: guard("unbox_int", ir.Int, "pl_unbox_int($0, &$r)"),
		float:   guard("unbox_float", ir.Float, "pl_unbox_float($0, &$r)"),
		mixed:   guard("unbox_mixed", ir.Float, "pl_unbox_mixed($0, &$r)"),
		char:    guard("unbox_char", ir.Int, "pl_unbox_char($0, &$r)"),
	}
	// confirm(object or null, raw) settles an unsure number.
	confirm = map[kind]*ir.Prim{
		integer: guard("confirm_int", ir.Int, "pl_is_present($0) ? pl_unbox_int($0, &$r) : ($r = $1, 1)"),
		float:   guard("confirm_float", ir.Float, "pl_is_present($0) ? pl_unbox_float($0, &$r) : ($r = $1, 1)"),
		mixed:   guard("confirm_mixed", ir.Float, "pl_is_present($0) ? pl_unbox_mixed($0, &$r) : ($r = $1, 1)"),
	}
	isWhole   = pure("is_whole", ir.Bool, "pl_is_whole($0)")
	isPresent = pure("is_present", ir.Bool, "pl_is_present($0)")
	box       = map[kind]*ir.Prim{
		integer: {Name: "box_int", C: "pl_new_int($0)", Hot: "pl_box_int($0)", Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		float:   {Name: "box_float", C: "pl_new_float($0)", Hot: "pl_box_float($0)", Result: ir.Object, Fails: ir.IfNull, Effect: ir.Pure},
		mixed:   allocation("box_mixed", "pl_box_mixed($0, $1)", ir.Pure),
		char:    allocation("box_char", "pl_char((Py_UCS4)$0)", ir.Pure),
	}
	// boxUnlessBoxed takes the object or null last.
	boxUnlessBoxed = map[kind]*ir.Prim{
		integer: allocation("ensure_int", "pl_is_present($1) ? pl_retained($1) : pl_box_int($0)", ir.Pure),
		float:   allocation("ensure_float", "pl_is_present($1) ? pl_retained($1) : pl_box_float($0)", ir.Pure),
		mixed:   allocation("ensure_mixed", "pl_is_present($2) ? pl_retained($2) : pl_box_mixed($0, $1)", ir.Pure),
		char:    allocation("ensure_char", "pl_is_present($1) ? pl_retained($1) : pl_char((Py_UCS4)$0)", ir.Pure),
	}
	// replaceInert is a Store whose release can do nothing else.
	replaceInert  = &ir.Prim{Name: "replace", Steals: 2, Binds: true, Effect: ir.Pure}
	shouldReenter = &ir.Prim{Name: "should_reenter", C: "pl_should_reenter(fr, words)", Result: ir.Bool, Effect: ir.Pure}
	// Each takes a Bool that is false if no other code has run. The second also
	// checks that the virtual instances which were published can be taken back.
	requireUnobserved = guard("require_unobserved", ir.Void, "!$0 || !pl_may_be_assigned(fr)")
	requireUnshared   = guard("require_unshared", ir.Void, "!$0 || pl_is_undisturbed(fr, shadow)")
	// requireQuiet(place) checks that overwriting a place would run no code.
	requireQuiet = guard("require_quiet", ir.Void, "pl_releases_quietly(*(PyObject **)$0)")
)

// Arithmetic.
var (
	boolToInt = pure("bool_to_int", ir.Int, "$0")
	toFloat   = pure("to_float", ir.Float, "(double)$0")
	isNonZero = pure("is_non_zero", ir.Bool, "PL_COMPARE($0, !=, 0)")
	// safeInt rows are for operands whose bounds leave nothing to check.
	safeInt = map[ir.Operator]*ir.Prim{
		ir.Add:      pure("int_add", ir.Int, "$0 + $1"),
		ir.Sub:      pure("int_sub", ir.Int, "$0 - $1"),
		ir.Mul:      pure("int_mul", ir.Int, "$0 * $1"),
		ir.FloorDiv: pure("int_quotient", ir.Int, "pl_quotient($0, $1)"),
		ir.Mod:      pure("int_remainder", ir.Int, "pl_remainder($0, $1)"),
		ir.LShift:   pure("int_lshift", ir.Int, "(int64_t)((uint64_t)$0 << $1)"),
		ir.RShift:   pure("int_rshift", ir.Int, "$0 >> $1"),
		ir.And:      pure("int_and", ir.Int, "$0 & $1"),
		ir.Or:       pure("int_or", ir.Int, "$0 | $1"),
		ir.Xor:      pure("int_xor", ir.Int, "$0 ^ $1"),
	}
	checkedInt = map[ir.Operator]*ir.Prim{
		ir.Add:      guard("checked_add", ir.Int, "!__builtin_add_overflow($0, $1, &$r)"),
		ir.Sub:      guard("checked_sub", ir.Int, "!__builtin_sub_overflow($0, $1, &$r)"),
		ir.Mul:      guard("checked_mul", ir.Int, "!__builtin_mul_overflow($0, $1, &$r)"),
		ir.FloorDiv: guard("checked_floordiv", ir.Int, "pl_int_floordiv($0, $1, &$r)"),
		ir.Mod:      guard("checked_mod", ir.Int, "pl_int_mod($0, $1, &$r)"),
		ir.Pow:      guard("checked_pow", ir.Int, "pl_int_pow($0, $1, &$r)"),
		ir.LShift:   guard("checked_lshift", ir.Int, "pl_int_lshift($0, $1, &$r)"),
		ir.RShift:   guard("checked_rshift", ir.Int, "pl_int_rshift($0, $1, &$r)"),
	}
	// byLikelyDivisor(a, b, the constant that b is likely to be) spares the processor a division.
	byLikelyDivisor = map[ir.Operator]*ir.Prim{
		ir.FloorDiv: guard("likely_floordiv", ir.Int, "pl_likely($1 == $2) ? pl_int_floordiv($0, $2, &$r) : pl_int_floordiv($0, $1, &$r)"),
		ir.Mod:      guard("likely_mod", ir.Int, "pl_likely($1 == $2) ? pl_int_mod($0, $2, &$r) : pl_int_mod($0, $1, &$r)"),
	}
	onBools = map[ir.Operator]*ir.Prim{
		ir.And: pure("bool_and", ir.Bool, "$0 & $1"),
		ir.Or:  pure("bool_or", ir.Bool, "$0 | $1"),
		ir.Xor: pure("bool_xor", ir.Bool, "$0 ^ $1"),
	}
	onFloats = map[ir.Operator]*ir.Prim{
		ir.Add:      pure("float_add", ir.Float, "$0 + $1"),
		ir.Sub:      pure("float_sub", ir.Float, "$0 - $1"),
		ir.Mul:      pure("float_mul", ir.Float, "$0 * $1"),
		ir.TrueDiv:  guard("float_div", ir.Float, "$1 != 0 && ($r = $0 / $1, 1)"),
		ir.FloorDiv: guard("float_floordiv", ir.Float, "pl_finite(pl_float_floordiv($0, $1), &$r)"),
		ir.Mod:      guard("float_mod", ir.Float, "pl_finite(pl_float_mod($0, $1), &$r)"),
		ir.Pow:      guard("float_pow", ir.Float, "pl_finite(pl_float_pow($0, $1), &$r)"),
	}
	floatSquare = guard("float_square", ir.Float, "pl_finite(pl_float_square($0), &$r)")
	floatNeg    = pure("float_neg", ir.Float, "pl_float_neg($0)")
	floatAbs    = pure("float_abs", ir.Float, "fabs($0)")
	settleMixed = guard("settle_mixed", ir.Float, "pl_settle_mixed($0, $1, &$r)")
	comparisons = map[ir.Operator]*ir.Prim{
		ir.Lt: pure("is_lt", ir.Bool, "PL_COMPARE($0, <, $1)"),
		ir.Le: pure("is_le", ir.Bool, "PL_COMPARE($0, <=, $1)"),
		ir.Eq: pure("is_eq", ir.Bool, "PL_COMPARE($0, ==, $1)"),
		ir.Ne: pure("is_ne", ir.Bool, "PL_COMPARE($0, !=, $1)"),
		ir.Gt: pure("is_gt", ir.Bool, "PL_COMPARE($0, >, $1)"),
		ir.Ge: pure("is_ge", ir.Bool, "PL_COMPARE($0, >=, $1)"),
	}
	// choose(Bool, if so, if not), by the type of the choices.
	choose = map[ir.Type]*ir.Prim{
		ir.Int:   pure("choose_int", ir.Int, "$0 ? $1 : $2"),
		ir.Float: pure("choose_float", ir.Float, "$0 ? $1 : $2"),
		ir.Bool:  pure("choose_bool", ir.Bool, "$0 ? $1 : $2"),
	}
)

// Containers and iterators.
var (
	sizeOf = map[kind]*ir.Prim{
		str:       pure("str_size", ir.Int, "PL_TEXT_SIZE($0)"),
		bytes:     objectSize,
		bytearray: objectSize,
		list:      objectSize,
		tuple:     objectSize,
		dict:      pure("dict_size", ir.Int, "((PyDictObject *)$0)->ma_used"),
		set:       pure("set_size", ir.Int, "((PySetObject *)$0)->used"),
	}
	objectSize = pure("size", ir.Int, "PL_SIZE($0)")
	checkIndex = guard("check_index", ir.Int, "pl_index($0, $1, &$r)")
	// itemAt(sequence, index) takes an index that is within it.
	itemAt = map[kind]*ir.Prim{
		str:       pure("code_point", ir.Int, "pl_code_point($0, $1)"),
		bytes:     pure("bytes_item", ir.Int, "PL_BYTES($0)[$1]"),
		bytearray: pure("bytearray_item", ir.Int, "PL_BYTEARRAY($0)[$1]"),
		list:      pure("list_item", ir.Object, "PL_LIST_ITEMS($0)[$1]"),
		tuple:     pure("tuple_item", ir.Object, "PL_TUPLE_ITEMS($0)[$1]"),
	}
	listPlace   = pure("list_place", ir.Address, "&PL_LIST_ITEMS($0)[$1]")
	setByte     = &ir.Prim{Name: "set_byte", C: "PL_BYTEARRAY($0)[$1] = (uint8_t)$2", Effect: ir.Writes}
	listPop     = allocation("list_pop", "pl_list_pop_last($0)", ir.Writes)
	textsEqual  = pure("texts_equal", ir.Bool, "pl_is($0, $1) || (PL_TEXT_SIZE($0) == PL_TEXT_SIZE($1) && pl_texts_equal($0, $1))")
	textIsChar  = pure("text_is_char", ir.Bool, "pl_text_is_char($0, $1)")
	textHasChar = pure("text_has_char", ir.Bool, "pl_text_has_char($0, $1)")
	// hasBit(code point, low word, high word) tests a set of ASCII characters.
	hasBit           = pure("has_bit", ir.Bool, "$0 < 128 && (PL_WIDE($1, $2) >> ($0 & 127) & 1)")
	textTruth        = guard("text_truth", ir.Bool, "pl_text_truth($0, &$r)")
	requireTupleLike = guard("require_tuple_like", ir.Void, "pl_reads_as_tuple($0)")
	plainTruth       = guard("plain_truth", ir.Bool, "pl_plain_truth($0, &$r)")

	// Each of these takes a place, a value and the place's owner, and gives what was there.
	exchange = &ir.Prim{Name: "exchange", C: "pl_exchange($0, $1)", Result: ir.Object, Nullable: true, Steals: 2, Effect: ir.Writes}
	put      = map[kind]*ir.Prim{
		integer: {Name: "put_int", C: "pl_put_int($0, $1, &$r)", Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
		float:   {Name: "put_float", C: "pl_put_float($0, $1, &$r)", Result: ir.Object, Nullable: true, Fails: ir.IfNegative, Effect: ir.Writes},
	}

	// overwrite is put for a place that holds a number, a string, None or nothing.
	overwrite = map[kind]*ir.Prim{
		integer: {Name: "overwrite_int", C: "pl_overwrite_int($0, $1)", Fails: ir.IfFalse, Effect: ir.Writes},
		float:   {Name: "overwrite_float", C: "pl_overwrite_float($0, $1)", Fails: ir.IfFalse, Effect: ir.Writes},
	}

	rangeGoesOn = pure("range_goes_on", ir.Bool, "$2 > 0 ? PL_COMPARE($0, <, $1) : PL_COMPARE($0, >, $1)")
	isInside    = pure("is_inside", ir.Bool, "PL_COMPARE((uint64_t)$0, <, (uint64_t)$1)")
	makeVirtual = map[kind]*ir.Prim{
		virtualRange:     allocation("new_range", "pl_new_range($0, $1, $2)", ir.Allocates),
		rangeIterator:    allocation("new_range_iterator", "pl_new_range_iterator($0, $1, $2)", ir.Allocates),
		sequenceIterator: allocation("new_sequence_iterator", "pl_new_sequence_iterator($0, $1)", ir.Allocates),
		reversedIterator: allocation("new_reversed_iterator", "pl_new_reversed_iterator($0, $1)", ir.Allocates),
		enumerator:       allocation("new_enumerate", "pl_new_enumerate($0, $1)", ir.Allocates),
		zipper:           allocation("new_zip", "pl_new_zip($*0, $#0)", ir.Allocates),
		virtualWide:      allocation("new_wide", "pl_new_wide($0, $1)", ir.Pure),
		virtualComplex:   allocation("new_complex", "pl_new_complex($0, $1)", ir.Pure),
		keyIterator:      allocation("new_key_iterator", "pl_new_dict_iterator($0, PL_OF_KEYS, $1, $2, $3)", ir.Allocates),
		valueIterator:    allocation("new_value_iterator", "pl_new_dict_iterator($0, PL_OF_VALUES, $1, $2, $3)", ir.Allocates),
		itemIterator:     allocation("new_item_iterator", "pl_new_dict_iterator($0, PL_OF_ITEMS, $1, $2, $3)", ir.Allocates),
		dictView:         allocation("new_view", "PyObject_CallMethodNoArgs($0, $1)", ir.Allocates),
		nativeMethod:     {Name: "native_method", C: "_PyType_Lookup(Py_TYPE($0), $1)", Result: ir.Object, Lends: ir.ForCall, Effect: ir.Pure},
	}
	iteratorKinds = map[kind]string{
		rangeIterator: "PL_OF_RANGE", sequenceIterator: "PL_OF_SEQUENCE", reversedIterator: "PL_REVERSED",
		enumerator: "PL_ENUMERATE", zipper: "PL_ZIP", keyIterator: "PL_OF_KEYS", valueIterator: "PL_OF_VALUES", itemIterator: "PL_OF_ITEMS",
	}
	requireOwnIterator = guard("require_own_iterator", ir.Void, "pl_is_own_iterator($0, $1, $2)")
	iteratorNumber     = guard("iterator_number", ir.Int, "pl_iterator_number($0, $1, $2, &$r)")
	iteratorObject     = fetch("iterator_object", "pl_iterator_object($0, $1, $2)")
)

// Names, attributes and functions. The second argument of a row that uses a
// shape is the tuple of names that identifies it.
var (
	peekGlobal     = fetch("peek_global", "pl_peek_global(globals, builtins, $0, $@Global0)")
	peekBuiltin    = fetch("peek_builtin", "pl_peek_builtin(globals, builtins, $0, $@Global0)")
	peekCell       = fetch("peek_cell", "((PyCellObject *)$0)->ob_ref")
	cellPlace      = pure("cell_place", ir.Address, "&((PyCellObject *)$0)->ob_ref")
	peekAttr       = fetch("peek_attr", "pl_peek_attr($0, $1, $@Attr1)")
	peekModuleAttr = fetch("peek_module_attr", "pl_peek_module_attr($0, $1, $@Attr1)")
	peekMethod     = fetch("peek_method", "pl_peek_method($0, $1, $@Method1)")
	attrPlace      = guard("attr_place", ir.Address, "($r = pl_peek_attr_slot($0, $1, $@Store1)) != NULL")
	// ofSeveral has the forms of those three for an owner that may be of several classes.
	ofSeveral = map[*ir.Prim]*ir.Prim{
		peekAttr:   fetch("peek_any_attr", "pl_peek_attr($0, $1, pl_way($0, $@Attrs1))"),
		peekMethod: fetch("peek_any_method", "pl_peek_method($0, $1, pl_way($0, $@Methods1))"),
		attrPlace:  guard("any_attr_place", ir.Address, "($r = pl_peek_attr_slot($0, $1, pl_way($0, $@Stores1))) != NULL"),
	}

	// The third argument of these is the names again, or null to forbid binding the shape anew.
	findFields        = guard("find_fields", ir.Address, "pl_fields($0, $2, $@Shape1, &$r)")
	requirePlainClass = guard("require_plain_class", ir.Void, "pl_is_plain_class($0, $2, $@Shape1)")
	requireStorable   = guard("require_storable", ir.Void, "($@Shape0)->is_storable")
	// field(fields, names, Int field, owner) and fieldToSet(fields, names, Int field).
	field      = fetch("field", "((PyObject **)$0)[($@Shape1)->index[$2]]")
	fieldToSet = &ir.Prim{Name: "field_to_set", C: "pl_field_to_set($0, $2, $@Shape1)", Result: ir.Address, Effect: ir.Pure}
	newShaped  = &ir.Prim{Name: "new_shaped", C: "pl_new_shaped($0, $1, $2, $*3, $@Shape1)", Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(3), Effect: ir.Allocates}

	typeOf             = pure("type_of", ir.Object, "(PyObject *)Py_TYPE($0)")
	classMember        = fetch("class_member", "pl_class_member($0, $1, $@Member)")
	requireNoMember    = guard("require_no_member", ir.Void, "pl_class_member($0, $1, $@Member) == NULL")
	requireFunction    = guard("require_function", ir.Void, "pl_is_function($0)")
	requireLeft        = guard("require_left_first", ir.Void, "pl_left_goes_first($0, $1)")
	requireNoNumber    = guard("require_no_number", ir.Void, "!PyLong_Check($0) && !PyFloat_Check($0)")
	getterOf           = fetch("getter", "pl_getter($0)")
	requirePlainLookup = guard("require_plain_lookup", ir.Void, "((PyTypeObject *)$0)->tp_getattro == PyObject_GenericGetAttr")

	runsCode         = pure("runs_code", ir.Bool, "pl_runs_code(ts, $0, $1)")
	requireNames     = guard("require_names", ir.Void, "pl_shares_names($0, globals, builtins)")
	requireMath      = guard("require_math", ir.Void, "pl_is_math($0, $1, $@Math1)")
	defaultValue     = fetch("default", "pl_default(((PyFunctionObject *)$0)->func_defaults, $1)")
	keywordDefault   = fetch("keyword_default", "pl_keyword_default(((PyFunctionObject *)$0)->func_kwdefaults, $1)")
	requirePlainInit = guard("require_plain_init", ir.Void, "pl_is_plain_init(ts, $0, $1, $@Init1)")
	plainInitDefault = fetch("plain_init_default", "pl_default(PyFunction_GET_DEFAULTS($0), $1)")
	closureCell      = pure("closure_cell", ir.Object, "pl_closure((PlFunction *)$0)[$1]")
	callFunction     = &ir.Prim{Name: "call_function", C: "pl_call_likely_function(ts, $0, $*1, $#1)", Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(1), Direct: true}
	nextOfGenerator  = &ir.Prim{Name: "next_of_generator", C: "pl_next_of_likely_generator(ts, $0)", Result: ir.Object, Nullable: true, Fails: ir.IfNullSet, Direct: true}
	returnedNumber   = map[kind]*ir.Prim{
		integer: pure("returned_int", ir.Int, "returned.i"),
		float:   pure("returned_float", ir.Float, "returned.f"),
	}
)
