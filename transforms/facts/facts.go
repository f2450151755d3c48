// Package facts computes what rules and queries can know of a Python module
// beyond its syntax: @resolved, @callee, @aliases, @pure, @inferred and @hot.
//
// [Python] is all that a user of the rule engine needs. The rest serves pleach's
// compiler and is unstable: any release may change it.
package facts

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/alias"
	"github.com/pleach/pleach/transforms/facts/internal/prove"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

const (
	resolvedFact = "resolved"
	calleeFact   = "callee"
	aliasesFact  = "aliases"
	pureFact     = "pure"
	inferredFact = "inferred"
	hotFact      = "hot"
)

// Python is the facts of a Python tree.
var Python = dom.Facts{
	Defs: []dom.FactDef{
		{Name: resolvedFact}, {Name: calleeFact}, {Name: aliasesFact, Set: true},
		{Name: pureFact}, {Name: inferredFact, Set: true}, {Name: hotFact, Set: true},
	},
	Compute: compute,
}

// Prepared is the facts of a tree that [Prepare] has seen. They were found on
// the source and ride along on the nodes, all but @aliases, which the compiler
// has no use for.
var Prepared = dom.Facts{
	Defs:    Python.Defs,
	Compute: spellPrepared,
}

func spellPrepared(tree *dom.Tree, names []string) error {
	if slices.Contains(names, inferredFact) || slices.Contains(names, hotFact) {
		tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
			if n.IsExpr() {
				setFact(n, inferredFact, TypeOf(n).fact)
			} else if class, ok := n.Note(classNote).(*Class); ok {
				class.noteHot(n)
			}
			return true
		})
	}
	return nil
}

// newestMinor is the Python whose scoping rules a query gets.
const newestMinor = 15

func compute(tree *dom.Tree, names []string) error {
	wanted := func(facts ...string) bool {
		return slices.ContainsFunc(facts, func(fact string) bool { return slices.Contains(names, fact) })
	}
	// A module that CPython would refuse to compile can still be searched.
	module, _ := scope.Analyze(tree, newestMinor)
	graph := reach.Build(module, false)
	resolved := resolveNames(graph)
	if wanted(resolvedFact, calleeFact) {
		resolved.annotate(module.Node)
	}
	if refine := wanted(resolvedFact, calleeFact) && resolved.needsAliases(); refine || wanted(aliasesFact) {
		spell := wanted(aliasesFact)
		alias.Analyze(graph, func(n *python.Node, result alias.Result) {
			if spell {
				setFact(n, aliasesFact, result.Labels())
			}
			if refine {
				resolved.refine(n, result.Qualified())
			}
		})
	}
	if wanted(pureFact) {
		prove.New(graph, false).Visit(notePurity)
	}
	if wanted(hotFact, inferredFact) {
		classes := describeClasses(graph, resolved)
		if wanted(hotFact) {
			for _, class := range classes {
				class.noteHot(class.Scope.Node)
			}
		}
		if wanted(inferredFact) {
			inferTypes(graph, classes, true)
		}
	}
	return nil
}

// Prepare notes on a module's nodes all that the compiler reads. The compiler
// checks each name at run time, so here "import *" is taken to hide none.
// Its @pure is stricter than that of [Python]: it holds whatever other code does
// to the module's globals or the builtins, and so needs no guard.
func Prepare(tree *dom.Tree, module *scope.Scope) {
	graph := reach.Build(module, true)
	resolved := resolveNames(graph)
	resolved.annotate(module.Node)
	inferTypes(graph, describeClasses(graph, resolved), false)
	noteProofs(graph)
}

// setFact sets a fact, or removes it if there are no values.
func setFact(n *python.Node, name string, values []string) {
	if len(values) == 0 {
		n.SetNote(name, nil)
	} else {
		n.SetNote(name, values)
	}
}
