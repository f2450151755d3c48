package ir

// Prim is a primitive: one row that says how to write an operation in C, how
// it fails and who owns each reference. The zero value of each field is the
// cautious one, except that a primitive which can fail must say so.
//
// C is an expression, in which `ts` is the thread state, `fr` the PlFrame, and
//
//	$0 ... $9   is an argument
//	$s0         is the slot number of an argument that is a local
//	$*2         is an array of the arguments from the third on, which the callee
//	            may overwrite, as it may the element before the first
//	$#2         is their number
//	$out        is an array that receives the results of a primitive with Outs
//	$n          is their number
//	$r          is the variable that receives the result, which C then assigns itself
//	$@Attr1     is the address of a zeroed static PlAttrCache, shared by the function's
//	            operations that have the same constant as their second argument; caches
//	            of globals, shapes and math functions are shared by the whole module
//	$@Call      is the address of a zeroed static PlCallCache of this operation's own
type Prim struct {
	Name string
	C    string
	// Hot, if set, replaces C where the code may run often.
	Hot string
	// Quick, if set, is tried before C where the code may run often. It is true if
	// it has done the work, without running code, and assigned $r, or $R0, $R1 ...
	Quick string
	// Plain, if set, is true of operands for which C runs no Python code, and so needs no frame.
	Plain string
	// Result is Void for no result. An object is a new reference, unless Lends.
	Result Type
	// Outs primitives have any number of object results, in $out.
	Outs  bool
	Fails Failure
	// Nullable results may be null when the primitive succeeds.
	Nullable bool
	Lends    Loan
	// Steals has a bit for each argument whose reference the primitive takes,
	// even when it fails. The top bit stands for all later arguments too.
	Steals uint16
	Effect Effect
	// Direct primitives run code that is known, with no dispatch.
	Direct bool
	// Binds primitives assign their second argument to the local that is their first.
	Binds bool
	// Operator is set on arithmetic and comparisons.
	Operator Operator
}

// Failure is how a primitive signals that it failed.
type Failure uint8

// The signals of failure.
const (
	Never      Failure = iota
	IfNull             // the result is null
	IfNegative         // C is negative; otherwise it is the result, if there is one
	IfNullSet          // the result is null and an exception is set
	Always             // C is a statement that sets an exception
	IfFalse            // C is false, and no exception is set; it assigns any result to $r
)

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
