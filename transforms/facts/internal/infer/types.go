package infer

import (
	"cmp"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// Kind is the outermost part of a [Type].
type Kind uint8

// The kinds, with the fields of [Type] that each uses. A builtin kind means
// that exact type, not a subclass.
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
	Tuple     // Elem, and Items if Fixed
	Instance  // Class
	Function  // Func
	Method    // Func, bound to an instance of Class or, for a classmethod, to Class
	ClassType // Class
	Generator // Func, a def or generator expression, and Elem
	Module    // Name
	Builtin   // Name: a native callable such as len, math.sqrt or list.append, bound or not
	Other     // Name, such as enumerate, bytearray or collections.deque; maybe Elem and Key
	Union     // Members
)

// Type is a likely type: a hint, which only a check at run time can confirm.
// Types are shared and must not be changed. The API is unstable.
type Type struct {
	Kind Kind
	// Open says that values of unseen origin also arrive, or that the type was
	// guessed from how the value is used. Such a hint fails more often.
	Open bool
	// Fixed marks a tuple of known length.
	Fixed bool
	// Elem and Key are not nil for a kind that uses them, but may be Unknown.
	Elem, Key *Type
	Items     []*Type
	// Fields names the Items of what collections.namedtuple made.
	Fields []string
	// Members are two or more, and hold no union and at most one list, set,
	// dict and tuple.
	Members []*Type
	Func    *scope.Scope
	Class   *Class
	Name    string

	spelling string
	fact     []string
}

var unknownType = &Type{Open: true, spelling: "?"}

// String spells the type as @inferred does, with | between a union's members.
func (t *Type) String() string { return t.spelling }

// Alternatives returns the members of a union, or else t alone.
func (t *Type) Alternatives() []*Type {
	if t.Kind == Union {
		return t.Members
	}
	return []*Type{t}
}

const (
	typeNote      = "type"
	classNote     = "class"
	variablesNote = "variables"
)

// TypeOf returns the likely type of an expression, a target or a parameter, or
// of what a def or lambda returns. On an augmented assignment it is that of the
// result, and on its target that of the old value. It is never nil.
func TypeOf(n *python.Node) *Type {
	if n != nil {
		if t, ok := n.Note(typeNote).(*Type); ok {
			return t
		}
	}
	return unknownType
}

var constantTypes = map[string]*Type{
	"NoneType": scalarType(None), "bool": scalarType(Bool), "int": scalarType(Int),
	"float": scalarType(Float), "str": scalarType(Str), "bytes": scalarType(Bytes),
}

func scalarType(kind Kind) *Type {
	return &Type{Kind: kind, spelling: kindNames[kind], fact: []string{kindNames[kind]}}
}

// TypeOfConstant returns the type of a Constant, even one that a rule made.
func TypeOfConstant(n *python.Node) *Type {
	return cmp.Or(constantTypes[n.Str(python.FType)], unknownType)
}

// SetType gives a node that a rule made the hint of the one that it stands for.
func SetType(n *python.Node, t *Type) { n.SetNote(typeNote, t) }

// Spell sets @inferred and @hot beneath a node from the types and classes that ride on it.
func Spell(root *python.Node) {
	root.Walk(func(n *python.Node) bool {
		if n.IsExpr() {
			n.SetFact(InferredFact, TypeOf(n).fact)
		} else if class, ok := n.Note(classNote).(*Class); ok {
			class.SpellHot(n)
		}
		return true
	})
}

// ResultOf returns the likely type of a call to a def or lambda.
func ResultOf(function *scope.Scope) *Type { return TypeOf(function.Node) }

// VariableType returns the likely type of all that a variable is ever bound to.
func VariableType(symbol *scope.Symbol) *Type {
	if symbol = symbol.Origin; symbol != nil && symbol.Scope != nil && symbol.Scope.Node != nil {
		if types, _ := symbol.Scope.Node.Note(variablesNote).(map[*scope.Symbol]*Type); types[symbol] != nil {
			return types[symbol]
		}
	}
	return unknownType
}

// Class describes a class as written. The API is unstable.
type Class struct {
	Scope *scope.Scope
	// Bases, Subclasses and MRO hold only classes of the program. MRO starts
	// with the class itself.
	Bases, Subclasses, MRO []*Class
	// Foreign says that some class in the MRO has a base from outside it other
	// than object, or a metaclass.
	Foreign bool
	// OnBuiltin says that such a base is a builtin type, like str or Exception.
	OnBuiltin bool
	// Hot lists what __init__ assigns to self, mangled, in order of first assignment.
	Hot []string
	// Later lists, sorted, what else the program is likely to assign to instances.
	Later []string
	// Slots lists the mangled names in the class's own __slots__.
	Slots []string
	// Dataclass marks a class whose __init__ takes Fields, in order. A
	// NamedTuple has Fields too.
	Dataclass bool
	Fields    []string
	// Enum and NamedTuple mark the classes that inherit from one of those.
	Enum, NamedTuple bool

	members    map[string]*python.Node // the last statement of the body to bind each name
	inits      []*python.Node          // functions assigned to __init__ from outside
	declared   []*python.Node          // the annotated assignments of the body
	attributes map[string]*Type

	linked, decorated bool
}

// ClassOf returns the description of a class's scope, or nil.
func ClassOf(s *scope.Scope) *Class {
	if s == nil || s.Node == nil {
		return nil
	}
	class, _ := s.Node.Note(classNote).(*Class)
	return class
}

// Member returns the statement that binds a mangled name in the body of the
// class, or else of the first base that has it. It is nil if there is none.
func (c *Class) Member(name string) *python.Node {
	for _, class := range c.MRO {
		if member := class.members[name]; member != nil {
			return member
		}
	}
	return nil
}

// Method returns the scope of the undecorated def that [Class.Member] finds, or nil.
func (c *Class) Method(name string) *scope.Scope {
	if member := c.Member(name); member.Is(python.FunctionDef, python.AsyncFunctionDef) && len(member.List(python.FDecoratorList)) == 0 {
		return scope.Of(member)
	}
	return nil
}

// Attribute returns the likely type of what instances hold under a mangled name.
func (c *Class) Attribute(name string) *Type {
	if t := c.attributes[name]; t != nil {
		return t
	}
	return unknownType
}
