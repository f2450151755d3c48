package python

import "github.com/pleach/pleach/dom"

// Kinds that only the compiler makes. They are unstable: any release may change
// them. To add one, add its constant here and its row to compilerKinds.
const (
	// ForRange is a For whose iter calls the builtin range. The call is kept,
	// so that what it calls can be checked at run time.
	ForRange dom.Kind = firstCompilerKind + iota
	// Temp names a value that the program cannot see. It is assigned in one place.
	Temp
	// Variable is a Temp that may be assigned in several places.
	Variable
	// Intrinsic is the func of a Call that applies a primitive of the compiler.
	Intrinsic
	// Block runs statements, none of which jumps out of it, and then gives a value.
	Block
	// Nested is a Block in the scope of a comprehension or generator expression.
	// Its iter is evaluated outside, and the intrinsic "outermost" is its iterator.
	Nested
	// Define gives the function or class of its one statement, and binds no name.
	Define
	// Thunk is the value of a type alias, or the bound or default of a type
	// parameter, which is evaluated in its own scope when it is first wanted.
	Thunk
	// Managed is a Try whose finalbody is skipped when its body raises.
	Managed
	// Annotate is an annotation of a variable, or with no name one that is only
	// evaluated. It does nothing in a function.
	Annotate
	// Docstring is the first statement of a body, if that was a string.
	Docstring
	// Matcher is a pattern made into code. With the subject in its target, the test
	// says whether it matches, and the body then binds the names.
	Matcher
	// Consume is a Call of func on a generator expression, where func is likely to
	// be the builtin of that name.
	Consume
)

var compilerKinds = map[dom.Kind]kindSpec{
	ForRange:  {"ForRange", "stmt", "target:expr iter:expr body:stmt* orelse:stmt*"},
	Temp:      {"Temp", "expr", "id:text ctx:expr_context"},
	Variable:  {"Variable", "expr", "id:text ctx:expr_context"},
	Intrinsic: {"Intrinsic", "expr", "name:text"},
	Block:     {"Block", "expr", "body:stmt* value:expr"},
	Nested:    {"Nested", "expr", "iter:expr is_async:int body:stmt* value:expr?"},
	Define:    {"Define", "expr", "body:stmt*"},
	Thunk:     {"Thunk", "expr", "value:expr"},
	Managed:   {"Managed", "stmt", "body:stmt* handlers:excepthandler* finalbody:stmt*"},
	Annotate:  {"Annotate", "stmt", "name:text? annotation:expr"},
	Docstring: {"Docstring", "stmt", "value:expr"},
	Matcher:   {"Matcher", "pattern", "target:expr test:expr body:stmt*"},
	Consume:   {"Consume", "expr", "name:text func:expr value:expr"},
}

// Fields that only the compiler's kinds have, as unstable as those. To add one,
// add its constant here and its name to compilerFields.
const (
	_ Field = firstCompilerField - 1 + iota
)

var compilerFields = map[Field]string{}
