// Package xpath parses XPath 1.0. It knows nothing of any tree: names,
// variables and functions are for its caller to check.
package xpath

// Expr is one of the pointer types below.
type Expr interface {
	// Pos returns the byte offset at which to report a fault in the expression.
	Pos() int
}

// Offset is a byte offset into the text of an XPath.
type Offset int

// Pos implements [Expr].
func (o Offset) Pos() int { return int(o) }

type (
	// Literal is a string in quotes.
	Literal struct {
		Offset
		Value string
	}
	// Number is a number.
	Number struct {
		Offset
		Value float64
	}
	// Variable is $Name.
	Variable struct {
		Offset
		Name string
	}
	// Call is a call of a function.
	Call struct {
		Offset
		Name string
		Args []Expr
	}
	// Binary is any operator with two operands, | included. Negation is parsed
	// as multiplication by -1.
	Binary struct {
		Offset
		Op          string
		Left, Right Expr
	}
	// Filter is predicates on what is not a step, as in (a | b)[1].
	Filter struct {
		Offset
		Set        Expr
		Predicates []Expr
	}
	// Path starts from the document if Absolute, or from the nodes of From, or
	// else from the context.
	Path struct {
		Offset
		Absolute bool
		From     Expr
		Steps    []Step
	}
)

// Step is one step of a path, with its abbreviations spelled out.
type Step struct {
	Offset
	Axis Axis
	// Name is a name, "*", [AnyNode] or [Text].
	Prefix, Name string
	Predicates   []Expr
}

// The node tests that are not names.
const (
	AnyNode = "node()"
	Text    = "text()"
)

// IsGap reports whether the step is what // abbreviates.
func (s *Step) IsGap() bool {
	return s.Axis == DescendantOrSelf && s.Name == AnyNode && len(s.Predicates) == 0
}

// Axis is the direction of a step.
type Axis uint8

// The axes. Those from Parent on run against document order.
const (
	Child Axis = iota
	Attribute
	Self
	Descendant
	DescendantOrSelf
	FollowingSibling
	Following
	Parent
	Ancestor
	AncestorOrSelf
	PrecedingSibling
	Preceding
)

var axisNames = []string{
	"child", "attribute", "self", "descendant", "descendant-or-self", "following-sibling",
	"following", "parent", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding",
}

func (a Axis) String() string { return axisNames[a] }

// Error is a fault at an offset into an XPath.
type Error struct {
	Offset
	Message string
}

func (e *Error) Error() string { return e.Message }
