package ir

// The primitives that the passes give a meaning of their own.
var (
	// Move copies its argument, of any type, into a temporary.
	Move = &Prim{Name: "move", C: "$0", Effect: Pure}
	// Keep is a use that does nothing, to hold a temporary until here.
	Keep = &Prim{Name: "keep", Effect: Pure}

	// Load(local, name) reads a local, or raises UnboundLocalError.
	Load = &Prim{Name: "load", C: "pl_bound($0, $1)", Result: Object, Fails: IfNull, Lends: FromLocal, Effect: Pure}
	// LoadBound(local) reads a local that is certainly bound, such as a cell's.
	LoadBound = &Prim{Name: "load_bound", C: "$0", Result: Object, Lends: FromLocal, Effect: Pure}
	// Peek(local) reads a local, which may be null.
	Peek = &Prim{Name: "peek", C: "$0", Result: Object, Nullable: true, Lends: FromLocal, Effect: Pure}
	// Store(local, value) binds a local, or unbinds it if the value is null,
	// and then releases what it held.
	Store = &Prim{Name: "store", C: "pl_store(fr, $s0, $1)", Steals: 2, Binds: true}
	// Init(local, value) is a Store to a slot that is known to be empty.
	Init = &Prim{Name: "init", C: "PL_SET_SLOT(fr, $s0, $1)", Steals: 2, Binds: true, Effect: Writes}

	// Yield(value) suspends the frame. It gives what is sent, or fails with
	// what is thrown.
	Yield = &Prim{Name: "yield", Result: Object, Fails: IfNull, Steals: 1}
	// Poll serves signals and waiting threads. Every loop has one.
	Poll = &Prim{Name: "poll", C: "pl_poll(ts)", Fails: IfNegative}
	// PollAndTell is a Poll that says whether there was anything to serve.
	PollAndTell = &Prim{Name: "poll_and_tell", Result: Bool, Fails: IfNegative}
	// Traceback adds the innermost frame to the pending exception. It starts
	// every block that a new exception goes to, and a re-raise jumps past it.
	Traceback = &Prim{Name: "traceback", C: "pl_traceback(ts)"}
	// EnterScope(Int n) pushes the frame of Func.Scopes[n-1], and LeaveScope(n)
	// pops it, on failure too. No Yield may come between them.
	EnterScope = &Prim{Name: "enter_scope", Effect: Writes}
	LeaveScope = &Prim{Name: "leave_scope", Effect: Writes}

	// Is, Not and BoxBool work on Bools.
	Is      = &Prim{Name: "is", C: "pl_is($0, $1)", Result: Bool, Effect: Pure}
	Not     = &Prim{Name: "not", C: "!$0", Result: Bool, Effect: Pure}
	BoxBool = &Prim{Name: "box_bool", C: "pl_bool($0)", Result: Object, Lends: ForCall, Effect: Pure}

	// Shadow(local, Int n, words...) notes that a local's value is now what
	// Func.Shadows[n] makes of the words, whatever its slot holds. ShadowIfEmpty
	// does so only if the slot is empty. Publish() then stores each such value in
	// its slot, in this frame and in those that have called it directly.
	Shadow        = &Prim{Name: "shadow", Effect: Pure}
	ShadowIfEmpty = &Prim{Name: "shadow_if_empty", Effect: Pure}
	Publish       = &Prim{Name: "publish", C: "pl_publish(shadow)"}

	// Retain and Release are placed by the reference-counting pass alone.
	Retain  = &Prim{Name: "retain", Effect: Pure}
	Release = &Prim{Name: "release"}
	// Receive(Int i) takes the i-th value of a [FrameState].
	Receive = &Prim{Name: "receive", Effect: Pure}
)
