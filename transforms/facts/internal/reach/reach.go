// Package reach finds, for every read of a name, the bindings that may reach it.
//
// These are reaching definitions as a sparse graph, as in SSA form: a read points to one
// [Def], which is a binding, a merge (a phi) or a narrowing by a test (a pi).
//
//	x = None         # 1: Binding
//	if t: x = f()    # 2: Binding, and after the if 3: Merge of 1 and 2
//	if x: g(x)       # the test reads 3, and the call 4: 3 Narrowed
//
// One walk in the order of execution builds it. The walk logs each change to a variable,
// so that going back to a fork, or merging at a join, costs only what changed between.
// A loop opens a merge for each variable that it binds, and completes it at its end.
//
// The graph is sound for the module as written. An inner function may run at any time,
// so every binding of a variable that it uses reaches it. The other analyses put an
// abstract value on each Def, and find their fixed points with [Graph.Solve].
package reach

import (
	"maps"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// Kind says where a Def's value comes from.
type Kind uint8

// The kinds of Def.
const (
	Unbound  Kind = iota // there is none, and reading it raises
	Builtin              // no global of that name is bound, but a builtin is
	Foreign              // something that the module does not spell, such as "import *"
	Binding              // Node binds it
	Merge                // any of Inputs
	Narrowed             // Inputs[0], once the test in Node came out as Outcome
)

// Def is one state of a variable.
type Def struct {
	Kind    Kind
	Outcome bool
	depth   uint8 // of narrowing
	// ID is the Def's index in [Graph.Defs].
	ID     int32
	Symbol *scope.Symbol
	// Node is also the statement of a star import, on its Foreign and on the merges that it makes.
	Node *python.Node
	// Value is the expression whose value a Binding takes unchanged, or nil.
	Value *python.Node
	// Source is the assignment, loop, for clause or import that a Binding is part of, or nil.
	Source *python.Node
	// Import is the qualified name that a Binding imports, or "".
	Import string
	Inputs []*Def
}

// Graph holds the Defs of a module.
type Graph struct {
	Module *scope.Scope
	Defs   []*Def
	// Reads has each name that is loaded, the target of += included.
	Reads Table
	// Writes has each node that binds a name.
	Writes Table
	// FallsOff has the defs whose last statement may complete.
	FallsOff map[*python.Node]bool
	// StoredAttributes has each attribute that is assigned or deleted, and
	// LoadedAttributes the others.
	StoredAttributes, LoadedAttributes []*python.Node
	// AttributeAssignments has each plain assignment with an attribute among its targets.
	AttributeAssignments []*python.Node
	// StarImports has each "from ... import *".
	StarImports []*python.Node

	variables []*variable // by symbol ID
	bindings  map[*scope.Symbol][]*Def
}

// Build returns the graph of a module that [scope.Analyze] has seen. With
// ignoreStars, "import *" is taken to rebind nothing.
func Build(module *scope.Scope, ignoreStars bool) *Graph {
	w := &walker{
		Graph: &Graph{
			Module:   module,
			FallsOff: map[*python.Node]bool{},
		},
		ignoreStars: ignoreStars,
	}
	w.statements(module.Node.List(python.FBody))
	return w.Graph
}

// Plain returns the Def that d narrows, or else d.
func (d *Def) Plain() *Def {
	for d.Kind == Narrowed {
		d = d.Inputs[0]
	}
	return d
}

// Join returns one graph with the Defs of several, which it numbers anew. It has no Module.
func Join(graphs []*Graph) *Graph {
	if len(graphs) == 1 {
		return graphs[0]
	}
	all := &Graph{FallsOff: map[*python.Node]bool{}}
	for _, g := range graphs {
		for _, d := range g.Defs {
			d.ID, all.Defs = int32(len(all.Defs)), append(all.Defs, d)
		}
		all.Reads.add(&g.Reads)
		all.Writes.add(&g.Writes)
		maps.Copy(all.FallsOff, g.FallsOff)
		all.StoredAttributes = append(all.StoredAttributes, g.StoredAttributes...)
		all.LoadedAttributes = append(all.LoadedAttributes, g.LoadedAttributes...)
		all.AttributeAssignments = append(all.AttributeAssignments, g.AttributeAssignments...)
	}
	return all
}

// Solve calls update on every Def, and again whenever one that it depends on has
// changed, until none changes. An update declares what it read through depend.
func (g *Graph) Solve(update func(d *Def, depend func(on *Def)) (changed bool)) {
	waiting := make([][]*Def, len(g.Defs))
	var current *Def
	depend := func(on *Def) { waiting[on.ID] = append(waiting[on.ID], current) }
	queue := append([]*Def(nil), g.Defs...)
	queued := make([]bool, len(g.Defs))
	for i := range queued {
		queued[i] = true
	}
	for len(queue) > 0 {
		current, queue = queue[0], queue[1:]
		queued[current.ID] = false
		if !update(current, depend) {
			continue
		}
		for _, user := range waiting[current.ID] {
			if !queued[user.ID] {
				queued[user.ID] = true
				queue = append(queue, user)
			}
		}
		waiting[current.ID] = nil
	}
}
