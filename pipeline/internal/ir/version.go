package ir

// Version is the typed version of a function. It runs in the same frame as the
// general version, and hands the call over to it when a guard fails.
type Version struct {
	// Body shares its locals and positions with the general version.
	Body *Func
	// Params has the unboxed form of each parameter, or NoValue.
	Params []Value
	// Result is Int or Float if direct callers can get the result unboxed.
	Result Type
}

// Handover is what one version of a function passes to the other.
type Handover struct {
	// Point numbers the block of the other version that goes on.
	Point int
	// Carried are the temporaries live there, which it reads with Receive.
	Carried []Value
	// Locals are unboxed in Numbers, and are boxed into their slots if empty.
	Locals, Numbers []Value
}
