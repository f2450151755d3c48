package ir

// The primitives that the passes give a meaning of their own.
var (
	// Move copies its argument, of any type, into a temporary.
	Move = &Prim{Name: "move", Args: Takes(Anything), Effect: Pure}
	// Keep is a use that does nothing, to hold a temporary until here.
	Keep = &Prim{Name: "keep", Args: Takes(Object), Effect: Pure}

	// Load(local, name) reads a local, or raises UnboundLocalError.
	Load = &Prim{Name: "load", Args: Takes(Slot, Name), Result: Object, Fails: IfNull, Lends: FromLocal, Effect: Pure}
	// LoadBound(local) reads a local that is certainly bound, such as a cell's.
	LoadBound = &Prim{Name: "load_bound", Args: Takes(Slot), Result: Object, Lends: FromLocal, Effect: Pure}
	// Peek(local) reads a local, which may be null.
	Peek = &Prim{Name: "peek", Args: Takes(Slot), Result: Object, Nullable: true, Lends: FromLocal, Effect: Pure}
	// Store(local, value) binds a local, or unbinds it if the value is null,
	// and then releases what it held.
	Store = &Prim{Name: "store", Args: Takes(Slot, Object), Needs: Frame, Steals: 2, Binds: true}
	// Init(local, value) is a Store to a slot that is known to be empty.
	Init = &Prim{Name: "init", Args: Takes(Slot, Object), Needs: Frame, Steals: 2, Binds: true, Effect: Writes}

	// Exchange is a Store that gives what the local held, or null.
	Exchange = &Prim{Name: "exchange", Args: Takes(Slot, Object), Result: Object, Nullable: true, Steals: 2, Binds: true, Effect: Pure}
	// Replace is a Store whose release can run no code.
	Replace = &Prim{Name: "replace", Args: Takes(Slot, Object), Steals: 2, Binds: true, Effect: Pure}

	// Yield(value) suspends the frame. It gives what is sent, or fails with
	// what is thrown.
	Yield = &Prim{Name: "yield", Args: Takes(Object), Rest: Anything, Result: Object, Fails: IfNull, Steals: 1}
	// Poll serves signals and waiting threads. Every loop has one.
	Poll = &Prim{Name: "poll", Needs: Thread, Fails: IfNegative}
	// PollIsDue says whether a Poll would have anything to serve.
	PollIsDue = &Prim{Name: "poll_is_due", Result: Bool, Effect: Pure}
	// PollAndTell is a Poll that says whether there was anything to serve.
	PollAndTell = &Prim{Name: "poll_and_tell", Result: Bool, Fails: IfNegative}
	// Traceback adds the innermost frame to the pending exception. It starts
	// every block that a new exception goes to, and a re-raise jumps past it.
	Traceback = &Prim{Name: "traceback", Needs: Thread}
	// EnterScope(Int n) pushes the frame of Func.Scopes[n-1], and LeaveScope(n)
	// pops it, on failure too. No Yield may come between them.
	EnterScope = &Prim{Name: "enter_scope", Args: Takes(Int), Needs: Frame, Effect: Writes}
	LeaveScope = &Prim{Name: "leave_scope", Args: Takes(Int), Effect: Writes}

	// Is, Not and BoxBool work on Bools.
	Is      = &Prim{Name: "is", Args: Takes(Object, Object), Result: Bool, Effect: Pure}
	Not     = &Prim{Name: "not", Args: Takes(Bool), Result: Bool, Effect: Pure}
	BoxBool = &Prim{Name: "box_bool", Args: Takes(Bool), Result: Object, Lends: ForCall, Effect: Pure}

	// Shadow(local, Int n, words...) notes that a local's value is now what
	// Func.Shadows[n] makes of the words, whatever its slot holds. ShadowIfEmpty
	// does so only if the slot is empty. Package cgen publishes each such value
	// in its slot before other code runs.
	Shadow        = &Prim{Name: "shadow", Args: Takes(Slot, Int), Rest: Anything, Effect: Pure}
	ShadowIfEmpty = &Prim{Name: "shadow_if_empty", Args: Takes(Slot, Int), Rest: Anything, Effect: Pure}
	// CallTyped(Version, function, arguments...) calls a typed version directly. Each
	// parameter has its object, which is null for a number without a box, and then its number
	// if it has one. CallTypedForNumber gives null in place of a result that is unboxed.
	CallTyped          = &Prim{Name: "call_typed", Args: Takes(Address, Object), Rest: Anything, Needs: Thread | Shadows, Result: Object, Fails: IfNull, Steals: StealsFrom(2), Holds: 2, Direct: true}
	CallTypedForNumber = &Prim{Name: "call_typed_for_number", Args: Takes(Address, Object), Rest: Anything, Needs: Thread | Shadows, Result: Object, Nullable: true, Fails: IfNegative, Steals: StealsFrom(2), Holds: 2, Direct: true}

	// Retain and Release are placed by the reference-counting pass alone.
	Retain  = &Prim{Name: "retain", Args: Takes(Object), Effect: Pure}
	Release = &Prim{Name: "release", Args: Takes(Object)}
	// Receive(Int i) takes the i-th value of a [FrameState].
	Receive = &Prim{Name: "receive", Args: Takes(Int), Effect: Pure}
)
