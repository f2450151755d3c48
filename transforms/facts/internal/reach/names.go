package reach

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// This file is for the names that a module spells in strings, which the walk does not read.

// Unquote returns the expression that a string in an annotation holds, or nil. Its names have no symbols.
func Unquote(n *python.Node) *python.Node {
	if !n.Is(python.Constant) || n.Str(python.FType) != "str" {
		return nil
	}
	tree, err := python.Parse("annotation", []byte("("+n.Str(python.FValue)+"\n)"))
	if err != nil {
		return nil
	}
	if body := tree.Root.(*python.Node).List(python.FBody); len(body) == 1 && body[0].Kind == python.Expr {
		return body[0].Get(python.FValue)
	}
	return nil
}

// LastName returns the c of "c" or "a.b.c", or else "".
func LastName(n *python.Node) string { return n.Str(python.FID) + n.Str(python.FAttr) }

// Visible returns the variables that a name in an annotation may mean, innermost first. A
// class is searched only from its own body, and does not hide the variables around it.
func Visible(from *scope.Scope, name string) (variables []*scope.Symbol) {
	seesClass := true
	for s := from; s != nil; s = s.Parent {
		symbol := s.Lookup(s.Mangle(name))
		if symbol != nil && symbol.Origin.Scope == s && symbol.Stores > 0 && (s.Kind != scope.Class || seesClass) {
			if variables = append(variables, symbol); s.Kind != scope.Class {
				break
			}
		}
		seesClass = seesClass && (s.Kind == scope.Annotations || s.Kind == scope.TypeParams || s.Kind == scope.Lazy)
	}
	return variables
}

// Bindings returns the Defs that bind a variable, in the order of the walk.
func (g *Graph) Bindings(variable *scope.Symbol) []*Def {
	if g.bindings == nil {
		g.bindings = map[*scope.Symbol][]*Def{}
		for _, d := range g.Defs {
			if d.Kind == Binding {
				g.bindings[d.Symbol] = append(g.bindings[d.Symbol], d)
			}
		}
	}
	return g.bindings[variable]
}

// Final returns the Defs that a variable of the module or of a class may have once that body has run.
func (g *Graph) Final(variable *scope.Symbol) []*Def {
	if int(variable.ID) >= len(g.variables) || g.variables[variable.ID] == nil {
		return nil
	}
	switch v := g.variables[variable.ID]; {
	case v.final != nil:
		return []*Def{v.final}
	case variable.Shared && v.every != nil:
		return []*Def{v.current, v.every}
	default:
		return []*Def{v.current}
	}
}

// Exports returns the strings that the module puts in __all__, and whether it has one
// that is made of nothing else.
func (g *Graph) Exports() (names []string, complete bool) {
	all := g.Module.Lookup("__all__")
	if all == nil || all.Stores == 0 {
		return nil, false
	}
	complete = true
	var gather func(value *python.Node)
	gather = func(value *python.Node) {
		switch {
		case value.Is(python.Constant):
			names = append(names, value.Str(python.FValue))
		case value.Is(python.List, python.Tuple, python.Set, python.BinOp, python.Starred):
			for _, part := range value.Children() {
				if part.IsExpr() {
					gather(part)
				}
			}
		case value.Get(python.FFunc).Str(python.FAttr) == "split" && value.Get(python.FFunc).Get(python.FValue).Is(python.Constant):
			words := value.Get(python.FFunc).Get(python.FValue).Str(python.FValue)
			names = append(names, strings.Fields(strings.ReplaceAll(words, ",", " "))...)
		case value.Str(python.FID) != "__all__":
			complete = false
		}
	}
	for _, d := range g.Bindings(all) {
		gather(d.Source.Get(python.FValue))
	}
	g.Module.Node.Walk(func(n *python.Node) bool {
		method := n.Get(python.FFunc)
		if name := method.Str(python.FAttr); (name == "append" || name == "extend") && method.Get(python.FValue).Str(python.FID) == "__all__" {
			for _, argument := range n.List(python.FArgs) {
				gather(argument)
			}
		}
		return all.Loads > 0 && !n.Is(python.Assign, python.Call)
	})
	return names, complete
}
