package project

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// The facts that the package sets.
const (
	OriginFact     = "origin"
	AncestryFact   = "ancestry"
	InstanceOfFact = "instance_of"
)

// annotator sets the facts on one tree.
type annotator struct {
	*builder
	solver              *solver
	origins, instanceOf bool
	answers             map[*term]*answer
}

// answer is the facts of a term, which all the nodes that have it share.
type answer struct{ origin, instanceOf []string }

// Annotate sets those of the package's facts that are named, on a tree whose graph is given.
func Annotate(tree *dom.Tree, graph *reach.Graph, names []string, analyze Analyzer) {
	p, path := open(tree, analyze)
	a := &annotator{
		builder: p.newBuilder(graph, path), solver: newSolver(p), answers: map[*term]*answer{},
		origins: slices.Contains(names, OriginFact), instanceOf: slices.Contains(names, InstanceOfFact),
	}
	if a.origins || a.instanceOf {
		a.visit(graph.Module.Node)
	}
	if slices.Contains(names, AncestryFact) {
		graph.Module.Node.Walk(func(n *python.Node) bool {
			if n.Kind == python.ClassDef {
				n.SetFact(AncestryFact, a.ancestry(entity{class: a.class(scope.Of(n))}))
			}
			return !n.IsExpr()
		})
	}
}

// visit sets @origin and @instance_of beneath a node, and returns its term.
func (a *annotator) visit(n *python.Node) *term {
	// The terms of the children are kept, so that a long chain is not composed anew at each link.
	var room [4]operand
	operands := room[:0]
	for _, child := range n.Children() {
		if t := a.visit(child); child.IsExpr() && n.IsExpr() {
			operands = append(operands, operand{child, t})
		}
	}
	// Operands are asked for in order, and each is taken off the front.
	termOf := func(child *python.Node) *term {
		for i, o := range operands {
			if o.node == child {
				operands[i], operands = operands[0], operands[1:]
				return o.term
			}
		}
		return unknown
	}
	t, named := unknown, unknown
	switch {
	case n.Kind == python.Call:
		named = termOf(n.Get(python.FFunc))
		t = a.compose(n, func(*python.Node) *term { return named })
	case n.IsExpr():
		if t = a.compose(n, termOf); n.Is(python.Name, python.Attribute) {
			named = t
		}
	case n.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Alias):
		if d := a.graph.Writes.Of(n); d != nil {
			named = a.def(d)
		}
	default:
		return unknown
	}
	if a.origins {
		n.SetFact(OriginFact, a.answer(named).origin)
	}
	if a.instanceOf {
		n.SetFact(InstanceOfFact, a.answer(t).instanceOf)
	}
	return t
}

type operand struct {
	node *python.Node
	term *term
}

var noAnswer = &answer{}

func (a *annotator) answer(t *term) *answer {
	if t == unknown {
		return noAnswer
	}
	found := a.answers[t]
	if found != nil {
		return found
	}
	// None stands in for a value that is not there yet, so it says nothing against the others.
	values := a.solver.solve(t)
	if isNone := func(e entity) bool { return e.kind == noneKind }; len(values) > 1 && slices.ContainsFunc(values, func(e entity) bool { return !isNone(e) }) {
		values = slices.DeleteFunc(slices.Clone(values), isNone)
	}
	found = &answer{}
	if len(values) > 0 && values[0].origin != "" && !slices.ContainsFunc(values, func(e entity) bool { return e.origin != values[0].origin }) {
		found.origin = []string{values[0].origin}
	}
	if a.instanceOf {
		found.instanceOf = a.commonAncestry(values)
	}
	a.answers[t] = found
	return found
}

// commonAncestry returns the classes that every one of some values is an instance of.
func (a *annotator) commonAncestry(values []entity) (common []string) {
	for i, e := range values {
		if e.kind != instanceKind {
			return nil
		}
		if ancestry := a.ancestry(e); i == 0 {
			common = ancestry
		} else {
			common = slices.DeleteFunc(common, func(name string) bool { return !slices.Contains(ancestry, name) })
		}
	}
	return common
}

// ancestry returns the sorted origins of an entity's class and of all its bases.
func (a *annotator) ancestry(e entity) (origins []string) {
	if e.class == nil {
		return []string{e.name}
	}
	for _, ancestor := range a.solver.solve(e.class.mro) {
		if ancestor.origin != "" {
			origins = append(origins, ancestor.origin)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}
