// Package resolve finds the qualified name that an expression certainly stands for.
//
// It is constant propagation over the graph of package reach, where the constants are
// names. An import or a builtin starts one, an assignment copies it, an attribute
// lengthens it, and a merge keeps it only if all its inputs agree.
//
//	from os import path as p     # p is os.path
//	f = p.join                   # f is os.path.join
//	if t: f = max                # from here on f has no name
package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// The facts that the package sets.
const (
	ResolvedFact = "resolved"
	CalleeFact   = "callee"
)

// A qualified name, or one of these two, is what is known of a variable.
const (
	noValueYet = ""
	uncertain  = "?"
)

// Names holds the qualified name that each Def certainly stands for.
type Names struct {
	graph *reach.Graph
	names []string // by Def ID
	// patched has the qualified names that the module itself
	// assigns. A copy of sys.stdout is not sys.stdout once that was replaced.
	patched map[string]bool
	// indirect has the functions of calls that have no qualified name, and refined
	// the expressions that only the aliases gave one.
	indirect []*python.Node
	refined  map[*python.Node][]string
}

// New solves for the qualified names of a module's variables.
func New(graph *reach.Graph) *Names {
	r := &Names{graph: graph, names: make([]string, len(graph.Defs))}
	graph.Solve(r.update)
	for _, target := range graph.StoredAttributes {
		if name := r.Of(target); name != "" {
			if r.patched == nil {
				r.patched = map[string]bool{}
			}
			r.patched[name] = true
		}
	}
	if r.patched != nil {
		graph.Solve(r.update)
	}
	return r
}

func (r *Names) update(d *reach.Def, depend func(*reach.Def)) bool {
	name := uncertain
	switch {
	case r.names[d.ID] == uncertain:
	case d.Kind == reach.Unbound:
		name = noValueYet
	case d.Kind == reach.Builtin:
		name = "builtins." + d.Symbol.Name
	case d.Kind == reach.Merge || d.Kind == reach.Narrowed:
		name = noValueYet
		for _, input := range d.Inputs {
			if name = agree(name, r.names[input.ID]); name == uncertain {
				break
			}
			depend(input)
		}
	case d.Import != "" && !r.patched[d.Import]:
		name = d.Import
	case d.Value != nil:
		if name = r.evaluate(d.Value, depend); r.patched[name] {
			name = uncertain
		}
	}
	old := r.names[d.ID]
	r.names[d.ID] = agree(old, name)
	return r.names[d.ID] != old
}

func agree(a, b string) string {
	switch {
	case a == noValueYet:
		return b
	case b == noValueYet || a == b:
		return a
	}
	return uncertain
}

// maxNameLength keeps a chain of a million attributes from taking quadratic room.
const maxNameLength = 1000

func (r *Names) evaluate(n *python.Node, depend func(*reach.Def)) string {
	switch n.Kind {
	case python.Name:
		d := r.graph.Reads.Of(n)
		if d == nil {
			return uncertain
		}
		if depend != nil && r.names[d.ID] != uncertain {
			depend(d)
		}
		return r.names[d.ID]
	case python.Attribute:
		owner := r.evaluate(n.Get(python.FValue), depend)
		if owner == uncertain || owner == noValueYet {
			return owner
		}
		return memberName(owner, n)
	case python.NamedExpr:
		return r.evaluate(n.Get(python.FValue), depend)
	case python.IfExp:
		return agree(r.evaluate(n.Get(python.FBody), depend), r.evaluate(n.Get(python.FOrelse), depend))
	}
	return uncertain
}

func memberName(owner string, attribute *python.Node) string {
	name := attribute.Str(python.FAttr)
	if len(owner) > maxNameLength {
		return uncertain
	}
	if strings.HasPrefix(name, "__") {
		root := attribute
		for root.Is(python.Attribute) {
			root = root.Get(python.FValue)
		}
		if symbol := scope.SymbolOf(root); symbol != nil {
			name = symbol.Scope.Mangle(name)
		}
	}
	return owner + "." + name
}

// Of returns the qualified name that an expression stands for, or "".
func (r *Names) Of(n *python.Node) string {
	if n == nil {
		return ""
	}
	if name := r.evaluate(n, nil); name != uncertain {
		return name
	}
	return ""
}

// Annotate sets @resolved and @callee beneath n, and returns n's qualified name.
func (r *Names) Annotate(n *python.Node) (name []string) {
	switch n.Kind {
	case python.Name:
		if d := r.graph.Reads.Of(n); d != nil && n.Ctx() == python.Load && r.Of(n) != "" {
			name = r.names[d.ID : d.ID+1 : d.ID+1]
		}
		n.SetFact(ResolvedFact, name)
		return name
	case python.Attribute:
		if owner := r.Annotate(n.Get(python.FValue)); owner != nil {
			if member := memberName(owner[0], n); member != uncertain {
				name = []string{member}
			}
		}
		n.SetFact(ResolvedFact, name)
		return name
	}
	var body []string
	for field, child := range n.Children() {
		switch found := r.Annotate(child); {
		case field == python.FFunc:
			n.SetFact(CalleeFact, found)
			if found == nil && child.Kind != python.Attribute {
				r.indirect = append(r.indirect, child)
			}
		case n.Kind == python.NamedExpr && field == python.FValue:
			name = found
		case n.Kind == python.IfExp && field == python.FBody:
			body = found
		case n.Kind == python.IfExp && field == python.FOrelse && body != nil && found != nil && body[0] == found[0]:
			name = found
		}
	}
	return name
}

// NeedsAliases reports whether the module calls something that may have a
// qualified name but came by way of a container or a function. Few modules do,
// and the others are spared the analysis.
func (r *Names) NeedsAliases() bool {
	for _, callee := range r.indirect {
		if steps := maxTrail; r.leadsToName(callee, &steps) {
			return true
		}
	}
	return false
}

// maxTrail bounds the search from one call.
const maxTrail = 24

func (r *Names) leadsToName(n *python.Node, steps *int) bool {
	if *steps--; n == nil || *steps < 0 {
		return false
	}
	anyLeads := func(list []*python.Node) bool {
		return slices.ContainsFunc(list, func(part *python.Node) bool { return r.leadsToName(part, steps) })
	}
	switch n.Kind {
	case python.Name, python.Attribute:
		if r.Of(n) != "" {
			return true
		}
		d := r.graph.Reads.Of(n)
		if d == nil {
			return false
		}
		d = d.Plain()
		return anyLeads([]*python.Node{d.Value, d.Source.Get(python.FValue), d.Source.Get(python.FIter)})
	case python.Subscript:
		return r.Of(n.Get(python.FValue)) == "" && r.leadsToName(n.Get(python.FValue), steps)
	case python.Call:
		function := r.lastDefinition(n.Get(python.FFunc), steps)
		if !function.Is(python.FunctionDef, python.Lambda) {
			return false
		}
		results := []*python.Node{function.Get(python.FBody)}
		if body := function.List(python.FBody); len(body) > 0 && body[len(body)-1].Kind == python.Return {
			results[0] = body[len(body)-1].Get(python.FValue)
		}
		return anyLeads(n.List(python.FArgs)) || anyLeads(results)
	}
	return anyLeads(n.List(python.FElts)) || n.Is(python.Dict, python.BoolOp) && anyLeads(n.List(python.FValues))
}

// lastDefinition returns the def or lambda that a name was last bound to, through any other names.
func (r *Names) lastDefinition(n *python.Node, steps *int) *python.Node {
	for ; n.Is(python.Name) && scope.SymbolOf(n) != nil && *steps > 0; *steps-- {
		bindings := r.graph.Bindings(scope.SymbolOf(n).Origin)
		if len(bindings) == 0 || bindings[len(bindings)-1].Node.Is(python.Name) && bindings[len(bindings)-1].Value == nil {
			return nil
		}
		n = cmp.Or(bindings[len(bindings)-1].Value, bindings[len(bindings)-1].Node)
	}
	return n
}

// Refine gives an expression the qualified name that its aliases agree on. It
// sees operands before what they are part of.
func (r *Names) Refine(n *python.Node, name string) {
	if found := r.refined[n.Get(python.FFunc)]; found != nil {
		n.SetFact(CalleeFact, found)
	}
	if name == "" || n.Ctx() == python.Store || n.Fact(ResolvedFact) != nil {
		return
	}
	for patched := range r.patched {
		if name == patched || strings.HasPrefix(name, patched+".") {
			return
		}
	}
	if r.refined == nil {
		r.refined = map[*python.Node][]string{}
	}
	r.refined[n] = []string{name}
	if n.Is(python.Name, python.Attribute) {
		n.SetFact(ResolvedFact, r.refined[n])
	}
}
