// Package facts computes what rules and queries can know of code beyond its syntax.
//
// Each analysis is a package under internal, and runs only if a fact needs it:
//
//	reach      the bindings that may reach each read, as a graph for the others
//	resolve    @resolved, @callee and @patched
//	alias      @aliases
//	prove      @pure, and what the optimize phase relies on
//	infer      @inferred and @hot
//	uses       @uses
//	project    @origin, @ancestry and @instance_of, which follow imports
//	gotypes    the facts of Go
//
// [Python] and [Go] are all that a user of the rule engine needs. The rest serves pleach's
// compiler and is unstable: any release may change it.
package facts

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/alias"
	"github.com/pleach/pleach/transforms/facts/internal/infer"
	"github.com/pleach/pleach/transforms/facts/internal/project"
	"github.com/pleach/pleach/transforms/facts/internal/prove"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/facts/internal/resolve"
	"github.com/pleach/pleach/transforms/facts/internal/uses"
	"github.com/pleach/pleach/transforms/scope"
)

const aliasesFact = "aliases"

// Python is the facts of a Python tree.
var Python = dom.Facts{
	Defs: []dom.FactDef{
		{Name: resolve.ResolvedFact}, {Name: resolve.CalleeFact}, {Name: aliasesFact, Set: true},
		{Name: prove.PureFact}, {Name: infer.InferredFact, Set: true}, {Name: infer.HotFact, Set: true},
		{Name: project.OriginFact}, {Name: project.AncestryFact, Set: true}, {Name: project.InstanceOfFact, Set: true}, {Name: uses.Fact},
		{Name: resolve.PatchedFact, Set: true},
	},
	Compute: compute,
}

// Prepared is the facts of a tree that [Prepare] has seen. They were found on
// the source and ride along on the nodes, but only those that the compiler has a use for:
// @resolved, @callee, @pure, @inferred and @hot.
var Prepared = dom.Facts{
	Defs:    Python.Defs,
	Compute: spellPrepared,
}

func spellPrepared(tree *dom.Tree, names []string) error {
	if slices.Contains(names, infer.InferredFact) || slices.Contains(names, infer.HotFact) {
		infer.Spell(tree.Root.(*python.Node))
	}
	return nil
}

// newestMinor is the Python whose scoping rules a query gets.
const newestMinor = 15

// ReadOtherFiles reports whether any of some facts of [Python] depends on more than its tree's own file.
func ReadOtherFiles(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return name == project.OriginFact || name == project.AncestryFact || name == project.InstanceOfFact
	})
}

func analyze(tree *dom.Tree) *reach.Graph {
	// A module that CPython would refuse to compile can still be searched.
	module, _ := scope.Analyze(tree, newestMinor)
	return reach.Build(module, false)
}

func compute(tree *dom.Tree, names []string) error {
	wanted := func(facts ...string) bool {
		return slices.ContainsFunc(facts, func(fact string) bool { return slices.Contains(names, fact) })
	}
	graph := analyze(tree)
	if ReadOtherFiles(names) {
		project.Annotate(tree, graph, names, analyze)
	}
	if wanted(uses.Fact) {
		uses.Count(graph)
	}
	var resolved *resolve.Names
	if wanted(resolve.ResolvedFact, resolve.CalleeFact, resolve.PatchedFact, infer.HotFact, infer.InferredFact) {
		resolved = resolve.New(graph)
		resolved.Annotate(graph.Module.Node)
	}
	if wanted(resolve.PatchedFact) {
		resolved.NotePatched()
	}
	if refine := wanted(resolve.ResolvedFact, resolve.CalleeFact) && resolved.NeedsAliases(); refine || wanted(aliasesFact) {
		spell := wanted(aliasesFact)
		alias.Analyze(graph, func(n *python.Node, result alias.Result) {
			if spell {
				n.SetFact(aliasesFact, result.Labels())
			}
			if refine {
				resolved.Refine(n, result.Qualified())
			}
		})
	}
	if wanted(prove.PureFact) {
		prove.NotePurity(graph)
	}
	if wanted(infer.HotFact, infer.InferredFact) {
		program := infer.Link(infer.Unit{Graph: graph})
		classes := infer.Classes(program)
		if wanted(infer.HotFact) {
			for _, class := range classes {
				class.SpellHot(class.Scope.Node)
			}
		}
		if wanted(infer.InferredFact) {
			infer.Types(program, classes, true)
		}
	}
	return nil
}
