// Package uses counts the reads that may see each binding of a module.
//
// It inverts the graph of package reach: from the Def of each read it follows merges
// back to the bindings, and adds one to each.
//
//	import os          # 0
//	x = 1              # 2: both reads may see it
//	print(x)
//	if t: x = 2        # 1
//	print(x)
//
// A count errs upwards, so that a binding with none is safe to remove as far as the
// module can tell. Names in __all__ and in quoted annotations count, and so does del.
package uses

import (
	"strconv"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Fact is the fact that the package sets.
const Fact = "uses"

// maxBindings bounds the search from one read. A variable with more has all its reads count for each.
const maxBindings = 256

type counter struct {
	graph *reach.Graph
	// reads has how many reads point at each Def, by its ID.
	reads []int
	// anywhere has how many reads may see any binding of a variable.
	anywhere map[*scope.Symbol]int
}

// Count sets @uses on every node that binds a name.
func Count(graph *reach.Graph) {
	c := &counter{graph: graph, reads: make([]int, len(graph.Defs)), anywhere: map[*scope.Symbol]int{}}
	c.visit(graph.Module.Node, graph.Module, false)
	exported, _ := graph.Exports()
	for _, name := range exported {
		if variable := graph.Module.Lookup(name); variable != nil {
			finals := graph.Final(variable)
			if len(finals) == 1 {
				c.reads[finals[0].ID]++
			} else {
				c.anywhere[variable]++
			}
		}
	}
	counts := c.propagate()
	// After "import a.b" and "import a.c", a read of a needs both.
	packages := map[*scope.Symbol]int{}
	for _, d := range graph.Defs {
		if importsPackage(d) {
			packages[d.Symbol] = max(packages[d.Symbol], counts[d.ID])
		}
	}
	for _, d := range graph.Defs {
		if d.Kind != reach.Binding {
			continue
		}
		count := counts[d.ID]
		if importsPackage(d) && d.Node.Str(python.FName) != d.Import {
			count = packages[d.Symbol]
		}
		d.Node.SetFact(Fact, []string{strconv.Itoa(count + c.anywhere[d.Symbol])})
	}
}

func importsPackage(d *reach.Def) bool {
	return d.Source.Is(python.Import) && d.Node.Str(python.FAsname) == ""
}

// visit counts the reads beneath a node. In a type, a string is code too.
func (c *counter) visit(n *python.Node, s *scope.Scope, inType bool) {
	switch n.Kind {
	case python.Name:
		c.name(n, s)
		return
	case python.Constant:
		if inType {
			if quoted := reach.Unquote(n); quoted != nil {
				c.visit(quoted, s, true)
			}
		}
		return
	}
	for field, child := range n.Children() {
		within := s
		if inner := scope.Of(n); inner != nil && field == python.FBody {
			within = inner
		}
		c.visit(child, within, scope.IsType(n, field, child, inType))
	}
}

func (c *counter) name(n *python.Node, s *scope.Scope) {
	symbol, d := scope.SymbolOf(n), c.graph.Reads.Of(n)
	switch {
	case symbol == nil || symbol.Scope.SeesClass && d != nil:
		for _, variable := range reach.Visible(s, n.Str(python.FID)) {
			c.anywhere[variable]++
		}
	case n.Ctx() == python.Del || d != nil && symbol.Origin.Stores > maxBindings:
		c.anywhere[symbol.Origin]++
	case d != nil:
		c.reads[d.ID]++
	}
}

// propagate returns, by Def ID, how many reads lead back to each.
func (c *counter) propagate() []int {
	counts, visited := make([]int, len(c.reads)), make([]*reach.Def, len(c.reads))
	var pending []*reach.Def
	for _, read := range c.graph.Defs {
		if c.reads[read.ID] == 0 {
			continue
		}
		for pending = append(pending, read); len(pending) > 0; {
			d := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; visited[d.ID] != read {
				visited[d.ID] = read
				counts[d.ID] += c.reads[read.ID]
				pending = append(pending, d.Inputs...)
			}
		}
	}
	return counts
}
