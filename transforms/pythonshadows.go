package transforms

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
)

// shadowsFact is on each scope: the names that it binds, except to the module of
// the same name. @resolved says what the old code's names mean; this says whether
// the new code's will mean what its author thinks.
const shadowsFact = "shadows"

func pythonFacts() dom.Facts {
	analysed := facts.Python
	return dom.Facts{
		Defs: append(slices.Clone(analysed.Defs), dom.FactDef{Name: shadowsFact, Set: true}),
		Compute: func(tree *dom.Tree, names []string) error {
			if i := slices.Index(names, shadowsFact); i >= 0 {
				computeShadows(tree.Root.(*python.Node))
				names = slices.Delete(slices.Clone(names), i, i+1)
			}
			if len(names) == 0 {
				return nil
			}
			return analysed.Compute(tree, names)
		},
	}
}

func computeShadows(module *python.Node) {
	shadows := map[*python.Node][]string{}
	eachBinding(module, func(scope, _ *python.Node, b binding) {
		if b.origin != b.name {
			shadows[scope] = append(shadows[scope], b.name)
		}
	})
	module.Walk(func(n *python.Node) bool {
		if names := shadows[n]; names != nil {
			slices.Sort(names)
			n.SetNote(shadowsFact, slices.Compact(names))
		} else {
			n.SetNote(shadowsFact, nil)
		}
		return true
	})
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

// eachBinding visits the names that each scope binds. It errs towards too many: a
// comprehension's variables count for the scope around it, and a name declared
// global counts for the module whether or not it is assigned.
func eachBinding(module *python.Node, visit func(scope, at *python.Node, b binding)) {
	var walk func(scope, n *python.Node)
	walk = func(scope, n *python.Node) {
		name := ""
		switch n.Kind {
		case python.Name:
			if n.Ctx() != python.Load {
				name = n.Str(python.FID)
			}
		case python.Arg:
			name = n.Str(python.FArg)
		case python.MatchMapping:
			name = n.Str(python.FRest)
		case python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.ExceptHandler,
			python.MatchAs, python.MatchStar, python.TypeVar, python.ParamSpec, python.TypeVarTuple:
			name = n.Str(python.FName)
		case python.Global:
			for _, global := range n.Strs(python.FNames) {
				visit(module, n, binding{name: global})
			}
		case python.Import, python.ImportFrom:
			for _, alias := range n.List(python.FNames) {
				visit(scope, alias, importedName(n, alias))
			}
		}
		if name != "" {
			visit(scope, n, binding{name: name})
		}
		if n.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Lambda) {
			scope = n
		}
		for _, child := range n.Children() {
			walk(scope, child)
		}
	}
	walk(module, module)
}
