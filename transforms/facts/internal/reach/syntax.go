package reach

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// IsStarred reports whether n is *value.
func IsStarred(n *python.Node) bool { return n.Kind == python.Starred }

// SmallInteger returns the value of an integer literal, with any minus sign.
func SmallInteger(n *python.Node) (int, bool) {
	sign := 1
	if n.Is(python.UnaryOp) && n.Op() == python.USub {
		sign, n = -1, n.Get(python.FOperand)
	}
	if !n.Is(python.Constant) || n.Str(python.FType) != "int" || len(n.Str(python.FValue)) > 9 {
		return 0, false
	}
	return sign * n.Int(python.FValue), true
}

// PositionalParameters returns the parameters of a def or lambda that a call can fill by position.
func PositionalParameters(function *python.Node) []*python.Node {
	args := function.Get(python.FArgs)
	return slices.Concat(args.List(python.FPosonlyargs), args.List(python.FArgs))
}

// Argument pairs a parameter with what a call gives it.
type Argument struct {
	Parameter *python.Node
	// Value is an expression of the call or, if IsDefault, of the definition.
	Value     *python.Node
	IsDefault bool
}

// Bind matches a call to the parameters of a def or lambda, positional ones first.
// It fails where the call would raise, or where either side has * or **.
func Bind(function, call *python.Node) (bound []Argument, ok bool) {
	signature, args := function.Get(python.FArgs), call.List(python.FArgs)
	positional := PositionalParameters(function)
	if signature.Get(python.FVararg) != nil || signature.Get(python.FKwarg) != nil ||
		len(args) > len(positional) || slices.ContainsFunc(args, IsStarred) {
		return nil, false
	}
	for i, parameter := range append(positional, signature.List(python.FKwonlyargs)...) {
		bound = append(bound, Argument{Parameter: parameter})
		if i < len(args) {
			bound[i].Value = args[i]
		}
	}
	byName := bound[len(signature.List(python.FPosonlyargs)):]
	for _, keyword := range call.List(python.FKeywords) {
		name := keyword.Str(python.FArg)
		at := slices.IndexFunc(byName, func(a Argument) bool { return scope.SymbolOf(a.Parameter).Name == name })
		if at < 0 || byName[at].Value != nil {
			return nil, false
		}
		byName[at].Value = keyword.Get(python.FValue)
	}
	defaults := slices.Concat(signature.List(python.FDefaults), signature.List(python.FKwDefaults))
	for i := range bound {
		if bound[i].Value != nil {
			continue
		}
		at := i - (len(bound) - len(defaults))
		if at < 0 || !defaults[at].IsExpr() {
			return nil, false
		}
		bound[i].Value, bound[i].IsDefault = defaults[at], true
	}
	return bound, true
}

// ImportSource returns the absolute name of the module that a from-import reads, given the
// package that the import is in. One that climbs above the topmost package keeps its dots.
func ImportSource(statement *python.Node, parent string) string {
	level, module := statement.Int(python.FLevel), statement.Str(python.FModule)
	if level == 0 {
		return module
	}
	for range level - 1 {
		if parent == "" {
			return strings.Repeat(".", level) + module
		}
		parent = parent[:max(strings.LastIndexByte(parent, '.'), 0)]
	}
	if parent == "" || module == "" {
		return parent + module
	}
	return parent + "." + module
}
