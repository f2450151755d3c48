package hints

// Profile is what runs of a program showed of its modules, by dotted name.
// Any part of it may be missing, stale or wrong, which costs only speed.
type Profile map[string]*ModuleProfile

// ModuleProfile is what was seen of one module.
type ModuleProfile struct {
	// Functions is keyed by qualified name, with "<module>" for the module's
	// body. The second and later definitions of one name, in the order of the
	// source, end in "#2", "#3" and so on. The body of a comprehension or a
	// generator expression counts as part of the function around it.
	Functions map[string]*FunctionProfile
	// Attributes has what instances held, by the qualified name of their class
	// and then by the attribute's mangled name.
	Attributes map[string]map[string][]Seen
}

// FunctionProfile is what was seen of one function.
type FunctionProfile struct {
	// Calls counts its calls. It is 0 for a function that never ran.
	Calls int64
	// Signatures has the combinations of argument types, commonest first.
	Signatures []Signature
	// Results has what it returned or yielded.
	Results []Seen
	// Variables has what its variables held, by name.
	Variables map[string][]Seen
	// Sites has the values of its expressions.
	Sites map[Site][]Seen
	// Lines counts how often each line ran, by its distance from the function's first.
	// It has 0 for those of each statement that never ran.
	Lines map[int32]int64
	// Seldom says that it ran so little, beside the rest of the program, that its speed does not matter.
	Seldom bool
}

// Signature is the types of one call's arguments, in the order of the
// parameters' slots and spelt as in [Seen], and how many calls had them.
type Signature struct {
	Types []string
	Count int64
}

// Seen is a type and how often a value had it. A list of them starts with the
// commonest. Types are spelt in this way:
//
//	None  bool  int  float  str  bytes  range    exactly that builtin type
//	list[T]  set[T]  dict[K,V]  tuple[T,...]     with the types of some items; a bare name if they are unknown
//	tuple[A,B]                                   a short tuple, item by item
//	A|B                                          either, among the items of a container
//	shop.cart:Cart                               an instance of a class, by module and qualified name
//	class shop.cart:Cart                         the class itself
//	def shop.cart:Cart.total                     a function or a bound method
//	generator shop.cart:lines                    a generator that this function made
//	numpy.float32  numpy.uint8.2d                a scalar of NumPy's, and an array with its dimensions
//	module math                                  a module
//	builtin len  builtin math.sqrt               a native callable
//	?                                            anything else, such as an int that outgrows 64 bits
type Seen struct {
	Type  string
	Count int64
}

// Site is the stable id of an expression within its function: its span of
// source, as a code object's co_positions gives it, with lines counted from the
// function's first line. An edit to another function does not change it.
type Site struct {
	Line, EndLine, Col, EndCol int32
}
