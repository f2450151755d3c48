// Package hints holds what is likely to be true of a program: the types of its
// values, the callees of its calls and how often its functions run.
//
// A hint is data, and never a proof. The optimiser chooses a fast path by it and
// guards that path, so a wrong hint costs only time. For
//
//	def norm(points):
//	    return sum(p.x * p.x for p in points)
//
// the [Function] may say that points is a list of instances of a [Class] Point, whose
// attribute x holds floats. The typed version then checks just that, and multiplies doubles.
//
// Hints have two sources. Inference reads the program's text, and a [Profile] records
// what runs of it did. Package gather joins the two and gives each value of the IR its
// [Type]. The later passes only read them, and never see the syntax tree.
package hints

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// Kind is the outermost part of a [Type].
type Kind uint8

// The kinds, with the fields of [Type] that each uses. A builtin kind means that
// exact type, and no subclass.
const (
	Unknown Kind = iota
	None
	Bool
	Int
	Float
	Str
	Bytes
	Range
	List      // Elem
	Set       // Elem
	Dict      // Key, and Elem for the values
	Tuple     // Elem, and Items if its length is known
	Instance  // Class
	Func      // Function
	Method    // Function, bound to an instance or a class
	ClassType // Class
	Generator // Function, and Elem
	Module    // Name
	Builtin   // Name: a native callable such as len or math.sqrt
	Other     // Name, such as bytearray or collections.deque; maybe Elem and Key
	Union     // Members
)

// Type is a likely type. Types are shared, and must not be changed.
type Type struct {
	Kind Kind
	// Open says that values of unseen origin arrive too, or that the type was
	// guessed from how the value is used. Such a hint fails more often.
	Open bool
	// Given marks a type that holds for one typed version of a function, and for
	// the items of such a value. It outranks the hints that all versions share.
	Given bool
	// Elem and Key are not nil for a kind that uses them, but may be Unknown.
	Elem, Key      *Type
	Items, Members []*Type
	Function       *Function
	Class          *Class
	Name           string
	// Fields names the Items of a named tuple.
	Fields []string
}

// Nothing is the hint of a value of which nothing is known.
var Nothing = &Type{Open: true}

// IsArray reports whether the value is likely to be one of NumPy's arrays.
func (t *Type) IsArray() bool {
	return slices.ContainsFunc(t.Alternatives(), func(t *Type) bool { return t.Kind == Other && dtype.NamesArray(t.Name) })
}

// Alternatives returns the members of a union, or else t alone.
func (t *Type) Alternatives() []*Type {
	if t.Kind == Union {
		return t.Members
	}
	return []*Type{t}
}

// Present lists the alternatives other than None, which no operation takes.
func (t *Type) Present() []*Type {
	if t == nil {
		return nil
	}
	isNone := func(t *Type) bool { return t.Kind == None }
	if alternatives := t.Alternatives(); !slices.ContainsFunc(alternatives, isNone) {
		return alternatives
	}
	return slices.DeleteFunc(slices.Clone(t.Alternatives()), isNone)
}

// Sole returns the one type that an operand is likely to have, or [Nothing].
func (t *Type) Sole() *Type {
	if alternatives := t.Present(); len(alternatives) == 1 {
		return alternatives[0]
	}
	return Nothing
}

// Classes returns the classes that an operand is likely to be an instance of, or
// nil if it may be anything else.
func (t *Type) Classes() (classes []*Class) {
	for _, alternative := range t.Present() {
		if alternative.Kind != Instance {
			return nil
		}
		classes = append(classes, alternative.Class)
	}
	return classes
}

var kindNames = map[Kind]string{
	Unknown: "?", None: "None", Bool: "bool", Int: "int", Float: "float", Str: "str", Bytes: "bytes", Range: "range",
	List: "list", Set: "set", Dict: "dict", Tuple: "tuple", Generator: "generator",
}

// String spells the type for people, much as an annotation would.
func (t *Type) String() string {
	join := func(types []*Type, separator string) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = t.String()
		}
		return strings.Join(slices.Compact(names), separator)
	}
	switch name := kindNames[t.Kind] + t.Name; {
	case t.Kind == Union:
		return join(t.Members, "|")
	case t.Kind == Instance:
		return t.Class.QualName
	case t.Kind == ClassType:
		return "type[" + t.Class.QualName + "]"
	case t.Kind == Func || t.Kind == Method:
		return "def " + t.Function.QualName
	case t.Elem == nil || t.Elem.Kind == Unknown && (t.Key == nil || t.Key.Kind == Unknown):
		return name
	case t.Key != nil:
		return name + "[" + t.Key.String() + ", " + t.Elem.String() + "]"
	default:
		return name + "[" + t.Elem.String() + "]"
	}
}

// Function is what is likely of a def, a lambda or a module's body. There is one
// for each in a build, so it also identifies the callee of a call.
type Function struct {
	Module, QualName string
	// Class is the one in whose body it is defined, or nil.
	Class  *Class
	Result *Type
	// Profiled says that a profile has counted its Calls.
	Profiled bool
	Calls    int64
	// Seldom and Lines are as in [FunctionProfile].
	Seldom bool
	Lines  map[int32]int64
	// Signatures has the types of the arguments of its usual calls, commonest first.
	Signatures [][]*Type
	// HasOtherCalls says that the rest are too many to ignore.
	HasOtherCalls bool
}
