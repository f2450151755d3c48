package ir

// Names, cells, functions and classes.
var (
	// LoadName(name) tries the namespace of a module body, the globals and the builtins.
	LoadName = &Prim{Name: "load_name", Args: Takes(Name), Needs: Frame, Result: Object, Fails: IfNull}
	// DeleteGlobal(name).
	DeleteGlobal = &Prim{Name: "delete_global", Args: Takes(Name), Needs: Frame, Fails: IfNegative}
	// SetupAnnotations() adds __annotations__ to the namespace, if it has none.
	SetupAnnotations = &Prim{Name: "setup_annotations", Needs: Frame, Fails: IfNegative}

	// MakeCell(value or null). A function starts by storing a cell in the slot
	// of each of its CellVars.
	MakeCell = &Prim{Name: "make_cell", Args: Takes(Object), Result: Object, Fails: IfNull, Steals: 1, Effect: Allocates}
	// MakeFunction(CodeOf, defaults, keyword defaults, annotations, cells...)
	// takes a tuple, a dict and a tuple of names and values in turn, each of which
	// may be null. From 3.14 the annotations are the __annotate__ function. The
	// cells are in the order of FreeVars.
	MakeFunction = &Prim{Name: "make_function", Args: Takes(Address, Object, Object, Object), Rest: Object, Needs: Frame, Result: Object, Fails: IfNull, Steals: 0xe, Effect: Allocates}
	// Attach(CodeOf, function) gives a function that bytecode has made its native code.
	Attach = &Prim{Name: "attach", Args: Takes(Address, Object), Result: Object, Fails: IfNull, Effect: Allocates}
	// LoadBuildClass() gives what a class statement calls, with the function of
	// its body, its name, its bases and its keywords.
	LoadBuildClass = &Prim{Name: "load_build_class", Needs: Frame, Result: Object, Fails: IfNull}
	// ReserveAttributes(class, names) makes room in a new class's instances. The
	// tuple has the class's name and then the attributes'.
	ReserveAttributes = &Prim{Name: "reserve_attributes", Args: Takes(Object, Name)}

	// DeleteAttr(owner, name) and DeleteItem(container, key).
	DeleteAttr = &Prim{Name: "delete_attr", Args: Takes(Object, Name), Fails: IfNegative}
	DeleteItem = &Prim{Name: "delete_item", Args: Takes(Object, Object), Fails: IfNegative}
)

// Displays, and the forms with stars.
var (
	// BuildSlice(lower, upper, step) takes None for a missing bound.
	BuildSlice = &Prim{Name: "build_slice", Args: Takes(Object, Object, Object), Result: Object, Fails: IfNull, Effect: Allocates}
	// BuildSet(items...), SetAdd(set, item) and SetUpdate(set, iterable).
	BuildSet  = &Prim{Name: "build_set", Rest: Object, Result: Object, Fails: IfNull}
	SetAdd    = &Prim{Name: "set_add", Args: Takes(Object, Object), Fails: IfNegative}
	SetUpdate = &Prim{Name: "set_update", Args: Takes(Object, Object), Fails: IfNegative}
	// DictAdd(dict, key, value), and DictUpdate(dict, mapping) for {**mapping}.
	DictAdd    = &Prim{Name: "dict_store", Args: Takes(Object, Object, Object), Fails: IfNegative, Steals: 4}
	DictUpdate = &Prim{Name: "dict_update", Args: Takes(Object, Object), Fails: IfNegative}
	// ListExtend(list, iterable) is [*iterable], and ListToTuple(list) ends (*a, b).
	ListExtend  = &Prim{Name: "list_extend_star", Args: Takes(Object, Object), Fails: IfNegative}
	ListToTuple = &Prim{Name: "list_to_tuple", Args: Takes(Object), Result: Object, Fails: IfNull, Effect: Allocates}
	// UnpackStar(iterable, Int before) is Unpack with a list as result number before.
	UnpackStar = &Prim{Name: "unpack_star", Args: Takes(Object, Int), Needs: ResultCount, Outs: true, Fails: IfNegative}

	// MergeKeywords(dict, mapping, callee) adds **mapping to a call's keywords.
	MergeKeywords = &Prim{Name: "merge_keywords", Args: Takes(Object, Object, Object), Fails: IfNegative}
	// CallStar(callee, iterable, dict or null). The dict is the call's own.
	CallStar = &Prim{Name: "call_star", Args: Takes(Object, Object, Object), Needs: Thread, Result: Object, Fails: IfNull}
	// CallForward(callee, iterable, mapping) is all of callee(*iterable, **mapping).
	CallForward = &Prim{Name: "call_forward", Args: Takes(Object, Object, Object), Needs: Thread, Result: Object, Fails: IfNull}
)

// Exceptions. A handler is entered by Traceback (unless the exception is
// re-raised), Catch and PushHandled, and every way out of it has a PopHandled.
var (
	// Raise(exception or class, cause or null).
	Raise = &Prim{Name: "raise", Args: Takes(Object, Object), Needs: Thread, Fails: Always, Steals: 3}
	// RaiseAssertion(message or null).
	RaiseAssertion = &Prim{Name: "raise_assertion", Args: Takes(Object), Needs: Thread, Fails: Always}
	// Reraise(exception) makes it pending as it is. Its edge skips Traceback.
	Reraise = &Prim{Name: "reraise", Args: Takes(Object), Needs: Thread, Fails: Always, Steals: 1}
	// Handled() gives the exception that a bare raise passes to Reraise.
	Handled = &Prim{Name: "handled", Needs: Thread, Result: Object, Fails: IfNull}
	// Catch() takes the pending exception.
	Catch = &Prim{Name: "catch", Needs: Thread, Result: Object}
	// Swallow(names of classes, object or null) takes a new exception that nobody has seen, if it is of a
	// builtin class that one of those globals names. It declines if freeing the object might run code.
	Swallow = &Prim{Name: "swallow", Args: Takes(Name, Object), Needs: Thread | Frame, Result: Object, Fails: IfNull, Effect: Writes}
	// PushHandled(exception) shows it to sys.exception(), and gives what
	// PopHandled(previous) puts back. An exception may be pending at the pop.
	PushHandled = &Prim{Name: "push_handled", Args: Takes(Object), Needs: Thread, Result: Object, Nullable: true, Effect: Writes}
	PopHandled  = &Prim{Name: "pop_handled", Args: Takes(Object), Needs: Thread, Steals: 1}
	// ExceptionMatches(exception, class or tuple).
	ExceptionMatches = &Prim{Name: "exception_matches", Args: Takes(Object, Object), Result: Bool, Fails: IfNegative, Effect: Pure}

	// SplitGroup(exception or None, class or tuple) starts an except* clause. It
	// gives the match, which becomes the handled exception, and the rest. Either
	// may be None.
	SplitGroup = &Prim{Name: "split_group", Args: Takes(Object, Object), Needs: Thread, Outs: true, Fails: IfNegative}
	// MergeGroups(caught, list) takes what the clauses raised and then the last
	// rest, and gives None or the exception to Reraise.
	MergeGroups = &Prim{Name: "merge_groups", Args: Takes(Object, Object), Result: Object, Fails: IfNull}

	// EnterWith(manager, Bool async) gives the exit method, its self or null, and
	// the result of entering.
	EnterWith = &Prim{Name: "enter_with", Args: Takes(Object, Bool), Needs: Thread, Outs: true, Nullable: true, Fails: IfNegative}
	// ExitWith(method, self or null, exception or null) gives the method's result.
	ExitWith = &Prim{Name: "exit_with", Args: Takes(Object, Object, Object), Needs: Thread, Result: Object, Fails: IfNull}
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
	YieldFrom = &Prim{Name: "yield_from", Args: Takes(Object), Needs: Frame, Result: Object, Fails: IfNull, Steals: 1}
	// Await(awaitable, Int where).
	Await = &Prim{Name: "await", Args: Takes(Object, Int), Needs: Frame, Result: Object, Fails: IfNull, Steals: 1}
	// GetAsyncIter(iterable) and AwaitNext(iterator).
	GetAsyncIter = &Prim{Name: "get_async_iter", Args: Takes(Object), Result: Object, Fails: IfNull}
	AwaitNext    = &Prim{Name: "await_next", Args: Takes(Object), Needs: Frame, Result: Object, Fails: IfNull}
	// EndsAsyncFor() clears a pending StopAsyncIteration, and says whether it did.
	EndsAsyncFor = &Prim{Name: "ends_async_for", Result: Bool}
	// ReplaceStop() turns a pending StopIteration into a RuntimeError, for a
	// generator expression that was inlined. Real generators need none.
	ReplaceStop = &Prim{Name: "replace_stop", Needs: Thread}
)

// Imports.
var (
	// ImportName(name, tuple of names or None, level) takes three constants.
	ImportName = &Prim{Name: "import_name", Args: Takes(Name, Name, Name), Needs: Frame, Result: Object, Fails: IfNull}
	// ImportFrom(module, name) and ImportStar(module).
	ImportFrom = &Prim{Name: "import_from", Args: Takes(Object, Name), Result: Object, Fails: IfNull}
	ImportStar = &Prim{Name: "import_star", Args: Takes(Object), Needs: Frame, Fails: IfNegative}
	// ImportLazily(name, names, level, Bool marked) replaces ImportName from 3.15,
	// at the top level of a module, outside try and without a star. The statement
	// is marked if it says lazy; otherwise __lazy_modules__ and the mode decide.
	ImportLazily = &Prim{Name: "import_lazily", Args: Takes(Name, Name, Name, Bool), Needs: Frame, Result: Object, Fails: IfNull}
)

// Patterns. A null result means that the subject does not match.
var (
	// IsSequence(subject) and IsMapping(subject).
	IsSequence = &Prim{Name: "is_sequence", Args: Takes(Object), Result: Bool, Effect: Pure}
	IsMapping  = &Prim{Name: "is_mapping", Args: Takes(Object), Result: Bool, Effect: Pure}
	// HasLength(subject, Int n, Bool orMore).
	HasLength = &Prim{Name: "has_length", Args: Takes(Object, Int, Bool), Result: Bool, Fails: IfNegative}
	// ItemFromEnd(subject, Int n) is subject[len(subject) - n].
	ItemFromEnd = &Prim{Name: "item_from_end", Args: Takes(Object, Int), Result: Object, Fails: IfNull}
	// MatchKeys(subject, tuple of keys) gives a tuple of their values, and
	// MappingRest(subject, tuple of keys) a dict of the other items.
	MatchKeys   = &Prim{Name: "match_keys", Args: Takes(Object, Object), Result: Object, Nullable: true, Fails: IfNullSet}
	MappingRest = &Prim{Name: "mapping_rest", Args: Takes(Object, Object), Result: Object, Fails: IfNull}
	// MatchClass(subject, class, Int positional, tuple of names) gives a tuple of
	// the attributes.
	MatchClass = &Prim{Name: "match_class", Args: Takes(Object, Object, Int, Object), Result: Object, Nullable: true, Fails: IfNullSet}
	// TupleItem(tuple, Int i) reads the result of MatchKeys or MatchClass.
	TupleItem = &Prim{Name: "tuple_item", Args: Takes(Object, Int), Result: Object, Effect: Pure}
)

// Type aliases, from 3.12, and template strings, from 3.14.
var (
	// MakeTypeAlias(name, function) takes the function that gives the alias's value.
	MakeTypeAlias = &Prim{Name: "make_type_alias", Args: Takes(Object, Object), Result: Object, Fails: IfNull}

	// MakeInterpolation(value, text, Int conversion, spec or null) takes the
	// conversions of Format.
	MakeInterpolation = &Prim{Name: "make_interpolation", Args: Takes(Object, Object, Int, Object), Result: Object, Fails: IfNull}
	// MakeTemplate(tuple of strs, tuple of interpolations) takes one more str
	// than interpolations.
	MakeTemplate = &Prim{Name: "make_template", Args: Takes(Object, Object), Result: Object, Fails: IfNull}
)
