// Package alias finds, for every expression, the values that it may be.
//
// It is a points-to analysis, sound for the module as written. Variables are followed
// along the graph of package reach, and a container is named by its allocation site.
// Each function is analysed once, into a summary with its parameters as symbols. A call
// puts its arguments in their place, and takes copies of the containers that come back.
//
//	def pick(x, y): return x or y[0]    # summary: x, y[0]
//	pick(p, [q])                        # p, q
//
// Whatever reaches code that is not followed escapes: from then on a container may hold
// anything, and all that it holds has escaped too. The summaries of builtins come from
// their rows in package builtins.
package alias

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Untracked is the label of any value that is not followed.
const Untracked = "<unbound-value>"

// Result is what one expression may be.
type Result struct {
	values values
	a      *analysis
}

type analysis struct {
	graph  *reach.Graph
	states []cell // by Def ID

	units   []*unit
	queue   []*unit
	current *unit
	grown   []*cell
	dropped values
	mark    int32

	// fresh is the untracked result of an operation, which takes the name of the
	// first identifier bound to it. lost may have had a name before.
	fresh, lost values
	opaques     map[[2]string]*value
	made        map[site]*value
	defaults    map[*python.Node]*cell // by the default's expression

	recording bool
	visit     func(*python.Node, Result)
	labels    map[*value][]string
}

// unit is a statement without its blocks, or the body of a lambda.
type unit struct {
	node *python.Node
	// owner is the def or lambda that it is in, or nil.
	owner  *python.Node
	queued bool
}

// Analyze calls visit with what each expression of a module may be.
func Analyze(graph *reach.Graph, visit func(*python.Node, Result)) {
	a := &analysis{
		graph: graph, visit: visit, states: make([]cell, len(graph.Defs)), lost: newValue(opaque, "").alone,
		opaques: map[[2]string]*value{}, made: map[site]*value{}, labels: map[*value][]string{},
		defaults: map[*python.Node]*cell{},
	}
	a.fresh = a.named("", "").alone
	a.linkStates()
	a.addBlock(graph.Module.Node.List(python.FBody), nil)
	for a.spread(); len(a.queue) > 0; a.spread() {
		u := a.queue[0]
		a.queue, u.queued = a.queue[1:], false
		a.run(u)
	}
	a.recording = true
	for _, u := range a.units {
		a.run(u)
	}
}

func (a *analysis) linkStates() {
	// A variable that code can reach without naming it is as good as an attribute.
	introspected := map[*scope.Scope]bool{}
	var search func(s *scope.Scope)
	search = func(s *scope.Scope) {
		for _, symbol := range s.Symbols {
			if symbol.IsGlobal() && builtins.Lookup(symbol.Name).Introspective {
				for outer := s; outer != nil; outer = outer.Parent {
					introspected[outer] = true
				}
			}
		}
		for _, child := range s.Children {
			search(child)
		}
	}
	search(a.graph.Module)
	outside := &value{leak: escaped}
	for _, d := range a.graph.Defs {
		for _, input := range d.Inputs {
			a.states[input.ID].into = append(a.states[input.ID].into, &a.states[d.ID])
		}
		if d.Kind == reach.Binding && d.Symbol != nil && (d.Symbol.Scope.Kind == scope.Class || introspected[d.Symbol.Scope.Host()]) {
			a.states[d.ID].holder = outside
		}
	}
	for _, d := range a.graph.Defs {
		switch {
		case d.Kind == reach.Builtin:
			a.add(&a.states[d.ID], a.named(d.Symbol.Name, "builtins."+d.Symbol.Name).alone)
		case d.Kind == reach.Foreign:
			a.add(&a.states[d.ID], a.lost)
		case d.Import != "" && d.Symbol != nil:
			a.add(&a.states[d.ID], a.named(d.Symbol.Name, d.Import).alone)
		case d.Kind == reach.Binding && d.Symbol != nil && d.Node.Is(python.TypeVar, python.ParamSpec, python.TypeVarTuple):
			a.add(&a.states[d.ID], a.named(d.Symbol.Name, "").alone)
		}
	}
}

func (a *analysis) addBlock(block []*python.Node, owner *python.Node) {
	for _, n := range block {
		a.addUnit(n, owner)
		if !n.Is(python.FunctionDef, python.AsyncFunctionDef, python.Assign, python.Expr) {
			for _, field := range [...]python.Field{python.FBody, python.FHandlers, python.FCases, python.FOrelse, python.FFinalbody} {
				a.addBlock(n.List(field), owner)
			}
		}
	}
}

func (a *analysis) addUnit(n, owner *python.Node) {
	u := &unit{node: n, owner: owner, queued: true}
	a.units, a.queue = append(a.units, u), append(a.queue, u)
}

func (a *analysis) run(u *unit) {
	a.current = u
	if u.node.IsExpr() {
		a.returns(a.expression(u.node))
	} else {
		a.statement(u.node)
	}
}

func (a *analysis) note(n *python.Node, found values) {
	if a.recording {
		a.visit(n, Result{found, a})
	}
}

// Qualified returns the one imported or builtin name that the values have, or "".
func (r Result) Qualified() string {
	if len(r.values) == 0 || slices.ContainsFunc(r.values, func(v *value) bool { return v.qualified != r.values[0].qualified }) {
		return ""
	}
	return r.values[0].qualified
}

// Labels spells the values, sorted. The slice must not be changed.
func (r Result) Labels() []string {
	if len(r.values) == 1 {
		return r.a.labelsOf(r.values[0])
	}
	var labels []string
	for _, v := range r.values {
		labels = append(labels, r.a.labelsOf(v)...)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

func (a *analysis) labelsOf(v *value) []string {
	if a.labels[v] == nil {
		labels := spell(v, 0)
		slices.Sort(labels)
		a.labels[v] = slices.Compact(labels)
	}
	return a.labels[v]
}

// A container is spelt by its contents down to a depth, and in so many labels.
const (
	maxLabelDepth = 2
	maxLabels     = 2 * maxValues
)

func spell(v *value, depth int) (labels []string) {
	if v.isContainer() && depth < maxLabelDepth {
		for i, c := range v.cells() {
			prefix := "|"
			if v.items != nil {
				prefix = "|[" + strconv.Itoa(i) + "]="
			}
			for _, inner := range c.values {
				for _, label := range spell(inner, depth+1) {
					// Keys are mostly literals, which would say nothing.
					if c != v.keys || label != Untracked {
						labels = append(labels, prefix+label+"|")
					}
				}
			}
		}
	}
	switch {
	case len(labels) > 0 && len(labels) <= maxLabels:
		return labels
	case v.label == "" || v.isContainer() && v.parent != nil:
		return []string{Untracked}
	}
	return []string{v.label}
}
