package python

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
)

// Two facts are on each scope. @resolved says what the old code's names mean; these
// say whether the new code's will mean what its author thinks.
const (
	// shadowsFact has the names that the scope binds, except to the module of the same name.
	shadowsFact = "shadows"
	// reboundFact has the names that it binds in more than one place.
	reboundFact = "rebound"
	// membersFact is on the module. It has the names that its classes bind, and the
	// attributes that it assigns: those with which it may override a method.
	membersFact = "members"
)

// Facts returns those of package facts, with @shadows, @rebound and @members.
func Facts() dom.Facts {
	isOwn := func(name string) bool { return name == shadowsFact || name == reboundFact || name == membersFact }
	return dom.Facts{
		Defs: append(slices.Clone(facts.Python.Defs), dom.FactDef{Name: shadowsFact, Set: true}, dom.FactDef{Name: reboundFact, Set: true},
			dom.FactDef{Name: membersFact, Set: true}),
		Compute: func(tree *dom.Tree, names []string) error {
			if slices.ContainsFunc(names, isOwn) {
				scopes := computeShadows(tree.Root.(*python.Node))
				if slices.Contains(names, membersFact) {
					computeMembers(scopes)
				}
				names = slices.DeleteFunc(slices.Clone(names), isOwn)
			}
			if len(names) == 0 {
				return nil
			}
			return facts.Python.Compute(tree, names)
		},
	}
}

// computeShadows returns the scopes, the module first.
func computeShadows(module *python.Node) []*python.Node {
	bindings := map[*python.Node][]binding{}
	scopes := eachBinding(module, func(scope, _ *python.Node, b binding) { bindings[scope] = append(bindings[scope], b) })
	for _, scope := range scopes {
		var shadows, rebound []string
		bound := bindings[scope]
		slices.SortFunc(bound, func(a, b binding) int { return strings.Compare(a.name, b.name) })
		for i, b := range bound {
			if b.origin != b.name {
				shadows = append(shadows, b.name)
			}
			if i > 0 && bound[i-1].name == b.name {
				rebound = append(rebound, b.name)
			}
		}
		setNames(scope, shadowsFact, shadows)
		setNames(scope, reboundFact, rebound)
	}
	return scopes
}

func computeMembers(scopes []*python.Node) {
	var members []string
	for _, scope := range scopes {
		if scope.Kind == python.ClassDef {
			members = append(members, scope.Fact(shadowsFact)...)
		}
	}
	scopes[0].Walk(func(n *python.Node) bool {
		if n.Kind == python.Attribute && n.Ctx() == python.Store {
			members = append(members, n.Str(python.FAttr))
		}
		return true
	})
	slices.Sort(members)
	setNames(scopes[0], membersFact, members)
}

func setNames(scope *python.Node, fact string, sorted []string) {
	if sorted == nil {
		scope.SetNote(fact, nil)
	} else {
		scope.SetNote(fact, slices.Compact(sorted))
	}
}

// binding is a name, with the qualified name of what it imports if it does.
type binding struct{ name, origin string }

func importedName(statement, alias *python.Node) binding {
	name, origin := alias.Str(python.FAsname), alias.Str(python.FName)
	switch {
	case statement.Kind == python.ImportFrom:
		if name == "" {
			name = origin
		}
		origin = strings.Repeat(".", statement.Int(python.FLevel)) + statement.Str(python.FModule) + "." + origin
	case name == "":
		name, _, _ = strings.Cut(origin, ".")
		origin = name
	}
	return binding{name, origin}
}

// boundName returns the name that a node other than an import binds, or "".
func boundName(n *python.Node) string {
	switch n.Kind {
	case python.Name:
		if n.Ctx() != python.Load {
			return n.Str(python.FID)
		}
	case python.Arg:
		return n.Str(python.FArg)
	case python.MatchMapping:
		return n.Str(python.FRest)
	case python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.ExceptHandler,
		python.MatchAs, python.MatchStar, python.TypeVar, python.ParamSpec, python.TypeVarTuple:
		return n.Str(python.FName)
	}
	return ""
}

// eachBinding visits the names that each scope binds, and returns the scopes. It errs
// towards too many: a comprehension's variables count for the scope around it, and
// a name declared global or nonlocal counts for the outer scopes whether or not it is assigned.
func eachBinding(module *python.Node, visit func(scope, at *python.Node, b binding)) (scopes []*python.Node) {
	scopes = append(scopes, module)
	var walk func(enclosing []*python.Node, n *python.Node)
	walk = func(enclosing []*python.Node, n *python.Node) {
		scope := enclosing[len(enclosing)-1]
		switch n.Kind {
		case python.Global:
			for _, global := range n.Strs(python.FNames) {
				visit(module, n, binding{name: global})
			}
		case python.Nonlocal:
			for _, outer := range enclosing[1:] {
				for _, nonlocal := range n.Strs(python.FNames) {
					visit(outer, n, binding{name: nonlocal})
				}
			}
		case python.Import, python.ImportFrom:
			for _, alias := range n.List(python.FNames) {
				visit(scope, alias, importedName(n, alias))
			}
		}
		if name := boundName(n); name != "" {
			visit(scope, n, binding{name: name})
		}
		if n.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Lambda) {
			enclosing, scopes = append(enclosing, n), append(scopes, n)
		}
		for _, child := range n.Children() {
			walk(enclosing, child)
		}
	}
	walk([]*python.Node{module}, module)
	return scopes
}
