package scope

import (
	"slices"
	"unicode"

	"github.com/pleach/pleach/dom/python"
)

// IsType reports whether a child is a type, given whether its parent is part of one. A
// string in a type is code, and so reads the names in it. The answer goes by spelling
// alone, and errs towards yes.
func IsType(parent *python.Node, field python.Field, child *python.Node, inType bool) bool {
	switch parent.Kind {
	case python.Subscript:
		generic := lastName(parent.Get(python.FValue))
		return generic != "Literal" && (inType || looksGeneric(generic))
	case python.Call:
		return field != python.FFunc && takesType(parent, child)
	case python.AnnAssign:
		return field == python.FAnnotation || lastName(parent.Get(python.FAnnotation)) == "TypeAlias"
	}
	return inType || field == python.FAnnotation || field == python.FReturns || field == python.FBound ||
		field == python.FDefaultValue || parent.Kind == python.TypeAlias
}

// looksGeneric recognises the builtin containers, and the names that are written as a class's is.
func looksGeneric(name string) bool {
	return len(name) > 1 && unicode.IsUpper(rune(name[0])) && unicode.IsLower(rune(name[1])) ||
		slices.Contains([]string{"list", "dict", "set", "frozenset", "tuple", "type", "deque", "defaultdict"}, name)
}

// takesType reports whether an argument is a type, for the functions of module typing.
func takesType(call, argument *python.Node) bool {
	arguments := call.List(python.FArgs)
	isFirst := len(arguments) > 0 && argument == arguments[0]
	switch lastName(call.Get(python.FFunc)) {
	case "cast", "ForwardRef":
		return isFirst || argument.Kind == python.Keyword
	case "TypeVar", "NewType", "NamedTuple", "TypedDict", "TypeAliasType", "assert_type":
		return !isFirst
	}
	return false
}

// lastName returns a name, or the last part of a dotted one.
func lastName(n *python.Node) string { return n.Str(python.FID) + n.Str(python.FAttr) }
