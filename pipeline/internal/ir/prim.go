package ir

// Prim is a primitive: one row that gives the types of an operation, what it may do,
// how it fails and who owns each reference. The zero value of each field is the
// cautious one, except that a primitive which can fail must say so.
//
// The runtime implements a primitive as a C function or macro of its name. Package
// cgen says how that is called, and writes the few that need no such function itself.
type Prim struct {
	Name string
	// Args has the types of the operands. If Rest is set, any number of that type follow.
	Args []Type
	Rest Type
	// Result is Void for no result. An object is a new reference, unless Lends.
	Result Type
	// Outs primitives have several object results.
	Outs  bool
	Fails Failure
	// Nullable results may be null when the primitive succeeds.
	Nullable bool
	Lends    Loan
	// Steals has a bit for each argument whose reference the primitive takes,
	// even when it fails. The top bit stands for all later arguments too.
	Steals uint16
	// Holds has a bit for each argument to which it takes a reference of its own before it runs anything.
	Holds  uint8
	Effect Effect
	Needs  Context
	Cache  Cache

	// Hot says that it has a second, inline form for code that may run often. Quick
	// says that it has an attempt for such code, which runs nothing and may decline.
	Hot, Quick bool
	// Try says that it has an attempt out of line too. A typed version makes that where
	// the primitive would have it link or publish its frame.
	Try bool
	// Base, if set, is the primitive that does the work when the attempt declines.
	Base *Prim
	// PlainOnAtoms says that it runs no Python code if its operands are numbers or strings.
	PlainOnAtoms bool
	// Direct primitives run code that is known, with no dispatch.
	Direct bool
	// Steady primitives give the same for the same operands until unknown code runs or a global is assigned.
	Steady bool
	// Binds primitives assign their second argument to the local that is their first.
	Binds bool
	// ReadsNumbers primitives read the items of a buffer, which a store to any array may change.
	ReadsNumbers bool
	// Operator is set on arithmetic and comparisons.
	Operator Operator
}

// Takes lists the types of a primitive's operands.
func Takes(types ...Type) []Type { return types }

// Context is what a primitive needs beside its operands.
type Context uint8

// The parts of a context.
const (
	Thread      Context = 1 << iota // the thread state
	Frame                           // the function's frame, filled in and linked
	Shadows                         // those of a typed version and of its direct callers
	Namespaces                      // the globals and the builtins of a typed version
	Words                           // the frame's words
	ResultCount                     // how many results the operation has
)

// NeedsFrame reports whether the function's frame must exist when the primitive runs.
func (p *Prim) NeedsFrame() bool { return p.Effect == RunsCode || p.Needs&Frame != 0 }

// Cache describes a primitive's inline cache, which starts as zeros.
type Cache struct {
	// Kind names its layout. It is empty for a primitive that has no cache.
	Kind string
	// Key, if not 0, is 1 + the index of a Name operand. Operations that agree on that share
	// one cache: those of the whole module if ModuleWide, and else those of one function.
	Key        int
	ModuleWide bool
}

// By returns the cache that is shared by the value of an operand.
func (c Cache) By(operand int) Cache {
	c.Key = operand + 1
	return c
}

// The caches of general code.
var (
	GlobalCache = Cache{Kind: "Global", ModuleWide: true}
	AttrCache   = Cache{Kind: "Attr"}
	StoreCache  = Cache{Kind: "Store"}
	MethodCache = Cache{Kind: "Method"}
	SuperCache  = Cache{Kind: "Super"}
)

// Computation returns a primitive that only computes. An object that it gives is borrowed from the heap.
func Computation(name string, result Type, args ...Type) *Prim {
	prim := &Prim{Name: name, Args: args, Result: result, Effect: Pure}
	if result == Object {
		prim.Lends = FromHeap
	}
	return prim
}

// Guard returns a computation that may decline, upon which a typed version deoptimises.
func Guard(name string, result Type, args ...Type) *Prim {
	prim := Computation(name, result, args...)
	if prim.Fails = IfFalse; result == Object {
		prim.Fails = IfAbsent
	}
	return prim
}

// Allocation returns a primitive that gives a new reference, and fails only for want of memory.
func Allocation(name string, effect Effect, args ...Type) *Prim {
	return &Prim{Name: name, Args: args, Result: Object, Fails: IfNull, Effect: effect}
}

// With gives a new primitive a cache.
func (p *Prim) With(cache Cache) *Prim {
	p.Cache = cache
	return p
}

// Inlinable marks a new primitive as one that has an inline form too.
func (p *Prim) Inlinable() *Prim {
	p.Hot = true
	return p
}

// AsSteady marks a new primitive as one that may be hoisted out of a loop.
func (p *Prim) AsSteady() *Prim {
	p.Steady = true
	return p
}

// Needing gives a new primitive a context.
func (p *Prim) Needing(context Context) *Prim {
	p.Needs = context
	return p
}

// Failure is how a primitive signals that it failed.
type Failure uint8

// The signals of failure. The last two are those of guards, which set no exception and change nothing.
const (
	Never      Failure = iota
	IfNull             // the result is null
	IfNegative         // it gives a negative number; otherwise that is the result, unless the result is an object
	IfNullSet          // the result is null and an exception is set
	Always             // it sets an exception
	IfFalse            // it gives false, and has any result apart
	IfAbsent           // the result is null
)

// IsGuard reports whether the primitive deoptimises where it fails.
func (p *Prim) IsGuard() bool { return p.Fails >= IfFalse }

// Loan says how long a result stays alive without a reference of its own.
type Loan uint8

// The loans.
const (
	Owned     Loan = iota
	FromHeap       // until anything is written, released or run
	FromLocal      // until the local that is the first argument changes
	ForCall        // until the function returns
)

// Effect is the most that a primitive may do when it succeeds.
type Effect uint8

// The effects, strongest first.
const (
	RunsCode  Effect = iota // anything at all
	Writes                  // changes the heap or the frame, but frees nothing with a finaliser
	Allocates               // may start a collection, but can be repeated unseen
	Pure                    // only reads, or makes a number or a string
)

// StealsFrom returns the Steals of a primitive that takes the references to
// its arguments from the first-th on.
func StealsFrom(first int) uint16 { return 0xffff << first }

// StealsArg reports whether the primitive takes the reference to an argument.
func (p *Prim) StealsArg(i int) bool { return p.Steals>>min(i, 15)&1 != 0 }

// Operator is an arithmetic operator or a comparison.
type Operator uint8

// The operators.
const (
	Add Operator = iota + 1
	Sub
	Mul
	MatMul
	TrueDiv
	FloorDiv
	Mod
	Pow
	LShift
	RShift
	And
	Or
	Xor
	Lt
	Le
	Eq
	Ne
	Gt
	Ge
	Neg
	Pos
	Invert
	operatorCount
)

var operatorNames = [operatorCount]string{
	Add: "add", Sub: "sub", Mul: "mul", MatMul: "matmul", TrueDiv: "truediv", FloorDiv: "floordiv",
	Mod: "mod", Pow: "pow", LShift: "lshift", RShift: "rshift", And: "and", Or: "or", Xor: "xor",
	Lt: "lt", Le: "le", Eq: "eq", Ne: "ne", Gt: "gt", Ge: "ge", Neg: "neg", Pos: "pos", Invert: "invert",
}

// String returns the name of the operator's method, without the underscores.
func (o Operator) String() string { return operatorNames[o] }
