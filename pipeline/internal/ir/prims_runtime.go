package ir

// Names, cells, functions and classes.
var (
	// LoadName(name) tries the namespace of a module body, the globals and the builtins.
	LoadName = &Prim{Name: "load_name", C: "pl_load_name(fr, $0)", Result: Object, Fails: IfNull}
	// DeleteGlobal(name).
	DeleteGlobal = &Prim{Name: "delete_global", C: "pl_delete_global(fr, $0)", Fails: IfNegative}
	// SetupAnnotations() adds __annotations__ to the namespace, if it has none.
	SetupAnnotations = &Prim{Name: "setup_annotations", C: "pl_setup_annotations(fr)", Fails: IfNegative}

	// MakeCell(value or null). A function starts by storing a cell in the slot
	// of each of its CellVars.
	MakeCell = &Prim{Name: "make_cell", C: "pl_make_cell($0)", Result: Object, Fails: IfNull, Steals: 1, Effect: Allocates}
	// MakeFunction(CodeOf, defaults, keyword defaults, annotations, cells...)
	// takes a tuple, a dict and a tuple of names and values in turn, each of which
	// may be null. From 3.14 the annotations are the __annotate__ function. The
	// cells are in the order of FreeVars.
	MakeFunction = &Prim{Name: "make_function", C: "pl_make_function(fr, $0, $1, $2, $3, $*4)", Result: Object, Fails: IfNull, Steals: 0xe, Effect: Allocates}
	// Attach(CodeOf, function) gives a function that bytecode has made its native code.
	Attach = &Prim{Name: "attach", C: "pl_attach($0, $1)", Result: Object, Fails: IfNull, Effect: Allocates}
	// LoadBuildClass() gives what a class statement calls, with the function of
	// its body, its name, its bases and its keywords.
	LoadBuildClass = &Prim{Name: "load_build_class", C: "pl_load_build_class(fr)", Result: Object, Fails: IfNull}
	// ReserveAttributes(class, names) makes room in a new class's instances. The
	// tuple has the class's name and then the attributes'.
	ReserveAttributes = &Prim{Name: "reserve_attributes", C: "pl_reserve_attributes($0, $1)"}

	// DeleteAttr(owner, name) and DeleteItem(container, key).
	DeleteAttr = &Prim{Name: "delete_attr", C: "PyObject_SetAttr($0, $1, NULL)", Fails: IfNegative}
	DeleteItem = &Prim{Name: "delete_item", C: "PyObject_DelItem($0, $1)", Fails: IfNegative}
)

// Displays, and the forms with stars.
var (
	// BuildSlice(lower, upper, step) takes None for a missing bound.
	BuildSlice = &Prim{Name: "build_slice", C: "PySlice_New($0, $1, $2)", Result: Object, Fails: IfNull, Effect: Allocates}
	// BuildSet(items...), SetAdd(set, item) and SetUpdate(set, iterable).
	BuildSet  = &Prim{Name: "build_set", C: "pl_build_set($*0, $#0)", Result: Object, Fails: IfNull}
	SetAdd    = &Prim{Name: "set_add", C: "pl_set_add($0, $1)", Fails: IfNegative}
	SetUpdate = &Prim{Name: "set_update", C: "pl_set_update($0, $1)", Fails: IfNegative}
	// DictAdd(dict, key, value), and DictUpdate(dict, mapping) for {**mapping}.
	DictAdd    = &Prim{Name: "dict_add", C: "pl_dict_store($0, $1, $2)", Fails: IfNegative, Steals: 4}
	DictUpdate = &Prim{Name: "dict_update", C: "pl_dict_update($0, $1)", Fails: IfNegative}
	// ListExtend(list, iterable) is [*iterable], and ListToTuple(list) ends (*a, b).
	ListExtend  = &Prim{Name: "list_extend", C: "pl_list_extend_star($0, $1)", Fails: IfNegative}
	ListToTuple = &Prim{Name: "list_to_tuple", C: "PyList_AsTuple($0)", Result: Object, Fails: IfNull, Effect: Allocates}
	// UnpackStar(iterable, Int before) is Unpack with a list as result number before.
	UnpackStar = &Prim{Name: "unpack_star", C: "pl_unpack_star($0, $1, $n, $out)", Outs: true, Fails: IfNegative}

	// MergeKeywords(dict, mapping, callee) adds **mapping to a call's keywords.
	MergeKeywords = &Prim{Name: "merge_keywords", C: "pl_merge_keywords($0, $1, $2)", Fails: IfNegative}
	// CallStar(callee, iterable, dict or null). The dict is the call's own.
	CallStar = &Prim{Name: "call_star", C: "pl_call_star(ts, $0, $1, $2)", Result: Object, Fails: IfNull}
	// CallForward(callee, iterable, mapping) is all of callee(*iterable, **mapping).
	CallForward = &Prim{Name: "call_forward", C: "pl_call_forward(ts, $0, $1, $2)", Result: Object, Fails: IfNull}
)

// Exceptions. A handler is entered by Traceback (unless the exception is
// re-raised), Catch and PushHandled, and every way out of it has a PopHandled.
var (
	// Raise(exception or class, cause or null).
	Raise = &Prim{Name: "raise", C: "pl_raise(ts, $0, $1)", Fails: Always, Steals: 3}
	// RaiseAssertion(message or null).
	RaiseAssertion = &Prim{Name: "raise_assertion", C: "pl_raise_assertion(ts, $0)", Fails: Always}
	// Reraise(exception) makes it pending as it is. Its edge skips Traceback.
	Reraise = &Prim{Name: "reraise", C: "pl_reraise(ts, $0)", Fails: Always, Steals: 1}
	// Handled() gives the exception that a bare raise passes to Reraise.
	Handled = &Prim{Name: "handled", C: "pl_handled(ts)", Result: Object, Fails: IfNull}
	// Catch() takes the pending exception.
	Catch = &Prim{Name: "catch", C: "pl_catch(ts)", Result: Object}
	// PushHandled(exception) shows it to sys.exception(), and gives what
	// PopHandled(previous) puts back. An exception may be pending at the pop.
	PushHandled = &Prim{Name: "push_handled", C: "pl_push_handled(ts, $0)", Result: Object, Nullable: true, Effect: Writes}
	PopHandled  = &Prim{Name: "pop_handled", C: "pl_pop_handled(ts, $0)", Steals: 1}
	// ExceptionMatches(exception, class or tuple).
	ExceptionMatches = &Prim{Name: "exception_matches", C: "pl_exception_matches($0, $1)", Result: Bool, Fails: IfNegative, Effect: Pure}

	// SplitGroup(exception or None, class or tuple) starts an except* clause. It
	// gives the match, which becomes the handled exception, and the rest. Either
	// may be None.
	SplitGroup = &Prim{Name: "split_group", C: "pl_split_group(ts, $0, $1, $out)", Outs: true, Fails: IfNegative}
	// MergeGroups(caught, list) takes what the clauses raised and then the last
	// rest, and gives None or the exception to Reraise.
	MergeGroups = &Prim{Name: "merge_groups", C: "pl_merge_groups($0, $1)", Result: Object, Fails: IfNull}

	// EnterWith(manager, Bool async) gives the exit method, its self or null, and
	// the result of entering.
	EnterWith = &Prim{Name: "enter_with", C: "pl_enter_with(ts, $0, $1, $out)", Outs: true, Nullable: true, Fails: IfNegative}
	// ExitWith(method, self or null, exception or null) gives the method's result.
	ExitWith = &Prim{Name: "exit_with", C: "pl_exit_with(ts, $0, $1, $2)", Result: Object, Fails: IfNull}
)

// The second argument of Await, which words its error.
const (
	AwaitExpression = iota
	AwaitEnter
	AwaitExit
)

// Delegation. The result of YieldFrom, Await or AwaitNext goes straight to a
// Yield. The runtime then drives the delegate, and that Yield gives its result
// or fails with its exception. A Yield in an async generator needs no wrapping.
var (
	// YieldFrom(iterable).
	YieldFrom = &Prim{Name: "yield_from", C: "pl_yield_from(fr, $0)", Result: Object, Fails: IfNull, Steals: 1}
	// Await(awaitable, Int where).
	Await = &Prim{Name: "await", C: "pl_await(fr, $0, $1)", Result: Object, Fails: IfNull, Steals: 1}
	// GetAsyncIter(iterable) and AwaitNext(iterator).
	GetAsyncIter = &Prim{Name: "get_async_iter", C: "pl_get_async_iter($0)", Result: Object, Fails: IfNull}
	AwaitNext    = &Prim{Name: "await_next", C: "pl_await_next(fr, $0)", Result: Object, Fails: IfNull}
	// EndsAsyncFor() clears a pending StopAsyncIteration, and says whether it did.
	EndsAsyncFor = &Prim{Name: "ends_async_for", C: "pl_ends_async_for()", Result: Bool}
	// ReplaceStop() turns a pending StopIteration into a RuntimeError, for a
	// generator expression that was inlined. Real generators need none.
	ReplaceStop = &Prim{Name: "replace_stop", C: "pl_replace_stop(ts)"}
)

// Imports.
var (
	// ImportName(name, tuple of names or None, level) takes three constants.
	ImportName = &Prim{Name: "import_name", C: "pl_import_name(fr, $0, $1, $2)", Result: Object, Fails: IfNull}
	// ImportFrom(module, name) and ImportStar(module).
	ImportFrom = &Prim{Name: "import_from", C: "pl_import_from($0, $1)", Result: Object, Fails: IfNull}
	ImportStar = &Prim{Name: "import_star", C: "pl_import_star(fr, $0)", Fails: IfNegative}
	// ImportLazily(name, names, level, Bool marked) replaces ImportName from 3.15,
	// at the top level of a module, outside try and without a star. The statement
	// is marked if it says lazy; otherwise __lazy_modules__ and the mode decide.
	ImportLazily = &Prim{Name: "import_lazily", C: "pl_import_lazily(fr, $0, $1, $2, $3)", Result: Object, Fails: IfNull}
)

// Patterns. A null result means that the subject does not match.
var (
	// IsSequence(subject) and IsMapping(subject).
	IsSequence = &Prim{Name: "is_sequence", C: "pl_has_flag($0, Py_TPFLAGS_SEQUENCE)", Result: Bool, Effect: Pure}
	IsMapping  = &Prim{Name: "is_mapping", C: "pl_has_flag($0, Py_TPFLAGS_MAPPING)", Result: Bool, Effect: Pure}
	// HasLength(subject, Int n, Bool orMore).
	HasLength = &Prim{Name: "has_length", C: "pl_has_length($0, $1, $2)", Result: Bool, Fails: IfNegative}
	// ItemFromEnd(subject, Int n) is subject[len(subject) - n].
	ItemFromEnd = &Prim{Name: "item_from_end", C: "pl_item_from_end($0, $1)", Result: Object, Fails: IfNull}
	// MatchKeys(subject, tuple of keys) gives a tuple of their values, and
	// MappingRest(subject, tuple of keys) a dict of the other items.
	MatchKeys   = &Prim{Name: "match_keys", C: "pl_match_keys($0, $1)", Result: Object, Nullable: true, Fails: IfNullSet}
	MappingRest = &Prim{Name: "mapping_rest", C: "pl_mapping_rest($0, $1)", Result: Object, Fails: IfNull}
	// MatchClass(subject, class, Int positional, tuple of names) gives a tuple of
	// the attributes.
	MatchClass = &Prim{Name: "match_class", C: "pl_match_class($0, $1, $2, $3)", Result: Object, Nullable: true, Fails: IfNullSet}
	// TupleItem(tuple, Int i) reads the result of MatchKeys or MatchClass.
	TupleItem = &Prim{Name: "tuple_item", C: "Py_NewRef(PyTuple_GET_ITEM($0, $1))", Result: Object, Effect: Pure}
)

// Type aliases, from 3.12, and template strings, from 3.14.
var (
	// MakeTypeAlias(name, function) takes the function that gives the alias's value.
	MakeTypeAlias = &Prim{Name: "make_type_alias", C: "pl_make_type_alias($0, $1)", Result: Object, Fails: IfNull}

	// MakeInterpolation(value, text, Int conversion, spec or null) takes the
	// conversions of Format.
	MakeInterpolation = &Prim{Name: "make_interpolation", C: "pl_make_interpolation($0, $1, $2, $3)", Result: Object, Fails: IfNull}
	// MakeTemplate(tuple of strs, tuple of interpolations) takes one more str
	// than interpolations.
	MakeTemplate = &Prim{Name: "make_template", C: "pl_make_template($0, $1)", Result: Object, Fails: IfNull}
)
