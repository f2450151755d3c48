package ir

// Kernel is a copy of a typed version's loop that runs as a function of its own, with no
// frame. It gives the number of the exit that it took, or 0 if it failed and undid its stores.
type Kernel struct {
	// Body numbers its values as the typed version does. Each exit is a Return of an Int.
	Body *Func
	// Inputs are the values that it is passed.
	Inputs []Value
	// Singles has the Float temporaries that only ever hold a float32.
	Singles map[Value]bool
}

// RunKernel(Kernel, Bool, inputs...) runs one. The Bool says that all is as the kernel
// expects, so that it may run the copy that was compiled for that.
var RunKernel = &Prim{Name: "run_kernel", Args: Takes(Address, Bool), Rest: Anything, Result: Int, Effect: Pure}
