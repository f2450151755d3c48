package builtins

import "github.com/pleach/pleach/transforms/interval"

// Class is a class of values that a function takes or gives.
type Class uint8

// The classes.
const (
	Object   Class = iota + 1 // anything
	Testable                  // a value whose truth is found without running code
	Bool
	Int    // as an argument, a bool too
	Float  // as an argument, any number that converts to one
	Finite // a number that is neither huge, infinite nor a NaN
	Char   // a str of one character
	Str
)

// Purity says when a call with positional arguments has no effect and cannot raise,
// and what is certain of its result. Either Model or Gives is set.
type Purity struct {
	// Takes is the class of the one argument, or with Variadic of each. Domain, if set, bounds them.
	Takes    Class
	Variadic bool
	Domain   *interval.Interval
	// Gives is the class of the result, pure or not, or of a constant. Range, if set, bounds it.
	Gives Class
	Range *interval.Interval

	Model Model
}

// Known reports whether the column is filled in.
func (p Purity) Known() bool { return p != Purity{} }

// Model names a transfer function of package prove, for a result that depends on the arguments.
type Model uint8

// The models.
const (
	MakesRange    Model = iota + 1
	Least               // of the arguments, or of the items of one
	Greatest            // likewise
	Divides             // into a quotient and a remainder
	Exponentiates       // as ** does
	TestsClass          // as isinstance does
	Measures            // gives the length
	DropsSign           // gives the magnitude
	Rounds              // a number to an int
	MakesInt            // as Rounds, and gives an int for any other argument too
	Prints              // gives the text of a value
	Decodes             // gives the code point of a character
	MakesList           // of the items
	MakesTuple          // of the items
	Sorts               // the items into a list
	TestsItems          // takes the truth of each
	Sums                // the items
)

// Aliasing says what a call with positional arguments does with the objects that it is
// given, and which of them its result may be or hold. A method's receiver is argument 0.
type Aliasing uint8

// The summaries that package alias applies.
const (
	Escapes          Aliasing = iota // every argument may reach unknown code
	Inspects                         // hands its arguments to no other code, and adds nothing to them
	InspectsByClass                  // as Inspects if argument 1 is a builtin class; a metaclass would see argument 0
	ExposesItems                     // hands out the items of argument 0, and the other arguments
	CopiesToList                     // gives a new list of the items of argument 0
	CopiesToTuple                    // gives a tuple of them, which may be argument 0 itself
	SortsToList                      // as CopiesToList, and the items meet each other's methods
	CopiesToSet                      // gives a new set of them, and they meet each other's methods
	SelectsOne                       // gives one of the arguments, or of the items of the only one, by comparing them
	GivesItem                        // gives an item of argument 0
	GivesItemOrElse                  // gives an item of argument 0, or else argument 1
	GivesAttribute                   // gives something of argument 0, or else argument 2
	StoresFirst                      // puts argument 1 in argument 0
	StoresSecond                     // puts argument 2 in argument 0
	StoresItems                      // puts the items of the other arguments in argument 0
	GivesValue                       // gives what argument 0 has under argument 1, or else argument 2
	GivesValueOrNone                 // likewise, and argument 2 is None if left out
	StoresDefault                    // as GivesValueOrNone, and may put that default in argument 0
)

// Typed is the form of a call in a typed version. Either Form or Primitive is set.
type Typed struct {
	// Least and Most bound the number of arguments. A method's receiver counts.
	Least, Most int

	// Form names a function of package specialize, for a call that is more than one expression.
	Form string

	// Primitive names the runtime's pl_NAME, which takes the unboxed arguments and has no effect.
	Primitive string
	// Guarded says that it takes the address of the result too, and may give false. The typed
	// version then deoptimises, and CPython's own function raises or finds the result.
	Guarded bool
	// Takes is the class of every argument: Int, Float or Char. Domain, if set, is guarded for.
	Takes  Class
	Domain *interval.Interval
	// KeepsInts says that an int argument is the result, so that only a float goes to the primitive.
	KeepsInts bool
	// Gives is Bool, Int or Float. Range, if set, bounds an Int.
	Gives Class
	Range *interval.Interval
}

// Known reports whether the column is filled in.
func (t Typed) Known() bool { return t.Most > 0 }

func form(name string, least, most int) Typed { return Typed{Least: least, Most: most, Form: name} }

// onFloats is an expression that cannot fail.
func onFloats(count int, gives Class, primitive string) Typed {
	return Typed{Least: count, Most: count, Takes: Float, Gives: gives, Primitive: primitive}
}

func guardedOnFloats(count int, primitive string) Typed {
	return Typed{Least: count, Most: count, Takes: Float, Gives: Float, Primitive: primitive, Guarded: true}
}

// rounding is a guarded conversion of a float to an int that fits a word.
func rounding(primitive string) Typed {
	return Typed{Least: 1, Most: 1, Takes: Float, KeepsInts: true, Gives: Int, Primitive: primitive, Guarded: true}
}

func onInts(count int, domain, bounds interval.Interval, primitive string) Typed {
	return Typed{Least: count, Most: count, Takes: Int, Domain: &domain, Gives: Int, Range: &bounds, Primitive: primitive}
}
