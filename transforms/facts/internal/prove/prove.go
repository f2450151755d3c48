// Package prove finds the expressions that have no effect and cannot raise.
//
// It is a sound abstract interpretation over the graph of package reach. Its abstract
// value has a set of exact builtin types, intervals for numbers and lengths, the items
// of a tuple, and the functions that a name may hold. Each operation gives such a value,
// and says whether it is safe on those operands:
//
//	k = 0 if x is None else 1    # an int in [0, 1]
//	(x, x)[k]                    # pure: the index is within the length
//	1 // k                       # not pure: the divisor's interval holds 0
//
// A value that keeps growing round a loop is widened. A parameter may be anything, so
// a small function is evaluated again at each call, with that call's arguments. What a
// builtin does comes from its row in package builtins.
package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/interval"
	"github.com/pleach/pleach/transforms/scope"
)

// Proof is what is proved of one expression.
type Proof struct {
	// Pure says that evaluating it has no effect and cannot raise.
	Pure bool
	fact *fact
}

// Truth returns the truth of the value, if that is always the same and costs no call.
func (p Proof) Truth() (truth, known bool) {
	mayHold, mayFail := p.fact.truth()
	return mayHold, mayHold != mayFail
}

// HoldsIntegers reports a container of nothing but ints and bools.
func (p Proof) HoldsIntegers() bool { return p.fact.is(sized) && p.fact.each().is(integral) }

// Prover holds what is proved of the variables of a module.
type Prover struct {
	graph *reach.Graph
	trust trust
	// tampered is set if the module itself reaches into functions or frames.
	tampered bool
	// patched has the attribute names that the module assigns.
	patched map[string]bool
	root    frame
	facts   []*fact // by Def ID, true of every call
	changes []uint8
	depend  func(*reach.Def)
	locals  map[*scope.Scope][]*reach.Def
	simple  map[*python.Node]bool
	// fuel is how many more calls may be looked into for the present outermost one.
	fuel int
}

// frame evaluates code for any call of its function, or for one with known arguments.
type frame struct {
	*Prover
	// own overrides the facts of one call's variables.
	own   map[*reach.Def]*fact
	depth int
	visit func(*python.Node, Proof)
	// skipsFunctions keeps the visit out of the bodies of functions, which run at some other time.
	skipsFunctions bool
}

// tampering lists the attributes through which a function or its variables can be changed.
var tampering = []string{"__code__", "__defaults__", "__kwdefaults__", "cell_contents", "f_locals"}

// trust says which variables a proof takes to be left alone by other code.
type trust uint8

const (
	trustsAll trust = iota
	// trustsLocals leaves out globals, builtins, defaults and the variables of closures.
	trustsLocals
	trustsNothing
)

// newProver proves what it can of a module's variables.
func newProver(graph *reach.Graph, trust trust) *Prover {
	p := &Prover{
		graph: graph, trust: trust, facts: make([]*fact, len(graph.Defs)), changes: make([]uint8, len(graph.Defs)),
		patched: map[string]bool{}, simple: map[*python.Node]bool{},
	}
	p.root.Prover = p
	for _, n := range graph.StoredAttributes {
		p.patched[n.Str(python.FAttr)] = true
	}
	p.tampered = slices.ContainsFunc(tampering, func(name string) bool { return p.patched[name] }) ||
		slices.ContainsFunc(graph.LoadedAttributes, func(n *python.Node) bool { return n.Str(python.FAttr) == "f_locals" })
	for i := range p.facts {
		p.facts[i] = nothing
	}
	graph.Solve(func(d *reach.Def, depend func(*reach.Def)) bool {
		p.depend = depend
		old := p.facts[d.ID]
		p.facts[d.ID] = grow(old, p.root.def(d), int(p.changes[d.ID]))
		if p.facts[d.ID] == old {
			return false
		}
		p.changes[d.ID] = min(p.changes[d.ID], patience) + 1
		return true
	})
	p.depend = nil
	return p
}

// patience is how often a fact may change before its bounds are given up.
const patience = 3

// grow returns old itself if it covers f.
func grow(old, f *fact, changes int) *fact {
	if f = join(old, f); equal(f, old) {
		return old
	}
	if changes >= patience {
		return widen(f, old)
	}
	return f
}

// Visit calls visit on each expression of the module, operands first.
func (p *Prover) Visit(visit func(*python.Node, Proof)) {
	f := &frame{Prover: p, visit: visit}
	f.within(p.graph.Module.Node)
}

// within evaluates the expressions beneath a node, whatever becomes of them.
func (f *frame) within(n *python.Node) {
	if f.skipsFunctions && n.Is(python.FunctionDef, python.Lambda) {
		return
	}
	for _, child := range n.Children() {
		if child.IsExpr() {
			f.expression(child)
		} else {
			f.within(child)
		}
	}
}

func (f *frame) lookup(d *reach.Def) *fact {
	if own := f.own[d]; own != nil {
		return own
	}
	if f.depend != nil && f.facts[d.ID] != uncertain {
		f.depend(d)
	}
	return f.facts[d.ID]
}

// def works out the fact of a Def from those that it depends on.
func (f *frame) def(d *reach.Def) *fact {
	switch {
	case d.Kind == reach.Unbound:
		return noValue
	case d.Symbol == nil || d.Kind == reach.Foreign || f.isOpen(d.Symbol):
		return uncertain
	case d.Kind == reach.Builtin:
		return f.builtin(d.Symbol.Name)
	case f.trust == trustsNothing && d.Kind == reach.Binding:
		// Any code that runs may assign the variable through its frame, but cannot unbind it.
		return anything
	case f.trust == trustsNothing && d.Kind == reach.Narrowed:
		return f.lookup(d.Inputs[0]).without(unbound)
	case d.Kind == reach.Narrowed:
		return f.narrow(d)
	case d.Kind == reach.Merge:
		merged := nothing
		for _, input := range d.Inputs {
			merged = join(merged, f.lookup(input))
		}
		return merged
	case d.Value != nil:
		value, _ := f.expression(d.Value)
		return settle(value)
	case d.Node.Is(python.FunctionDef, python.AsyncFunctionDef) && len(d.Node.List(python.FDecoratorList)) == 0:
		return functionFact(d.Node)
	case d.Source == nil:
		return anything
	}
	switch source := d.Source; source.Kind {
	case python.Import, python.ImportFrom:
		if source.Int(python.FIsLazy) != 0 {
			return uncertain
		}
		return externalNamed(d.Import)
	case python.AugAssign:
		result, _ := f.augmented(source)
		return settle(result)
	case python.Assign:
		value, _ := f.expression(source.Get(python.FValue))
		for _, target := range source.List(python.FTargets) {
			if share := project(target, settle(value), d.Node); share != nil {
				return share
			}
		}
	case python.For, python.Comprehension:
		iterable, _ := f.expression(source.Get(python.FIter))
		if share := project(source.Get(python.FTarget), settle(iterable.each()), d.Node); share != nil {
			return share
		}
	}
	return anything
}

// isOpen reports a variable that code which is not followed may set.
func (p *Prover) isOpen(symbol *scope.Symbol) bool {
	switch symbol.Scope.Kind {
	case scope.Module:
		return p.trust != trustsAll
	case scope.Class:
		return true // a metaclass chooses the namespace
	}
	// Whoever has a closure can set or empty its cells.
	return p.tampered || p.trust != trustsAll && symbol.Captured
}

func functionFact(n *python.Node) *fact {
	return &fact{types: function, value: interval.Empty, length: interval.Empty, functions: []*python.Node{n}}
}

// project returns the share of a value that a name within a target gets, or nil.
func project(target *python.Node, value *fact, name *python.Node) *fact {
	if target == name {
		return value
	}
	elements := target.List(python.FElts)
	if len(elements) > maxItems || slices.ContainsFunc(elements, reach.IsStarred) {
		return nil
	}
	for i, element := range elements {
		if share := project(element, value.item(i, len(elements)), name); share != nil {
			return share
		}
	}
	return nil
}

// item returns one of so many values that unpacking gives.
func (f *fact) item(index, count int) *fact {
	if f.is(tuple|list) && len(f.items) == count {
		return f.items[index]
	}
	return f.each()
}

func (f *frame) narrow(d *reach.Def) *fact {
	value, test := f.lookup(d.Inputs[0]).without(unbound), d.Node
	if test.Kind != python.Compare {
		if test.Kind == python.Name {
			return value.without(none)
		}
		return value
	}
	op := test.List(python.FOps)[0]
	holds := d.Outcome == op.Is(python.Is, python.Eq)
	left := test.Get(python.FLeft)
	switch {
	case left.Kind == python.Name && holds:
		return theNone
	case left.Kind == python.Name:
		return value.without(none)
	case !holds || !op.Is(python.Is, python.IsNot) || !value.may(other):
		return value
	}
	callee, _ := f.expression(left.Get(python.FFunc))
	class, _ := f.expression(test.List(python.FComparators)[0])
	if callee.types == 0 || class.types == 0 {
		return nothing
	}
	if exact := instances[class.name]; exact != nil && class.is(external) && callee.is(external) && callee.name == "builtins.type" {
		return exact
	}
	return value
}

var instances = map[string]*fact{
	"builtins.int": anyInt, "builtins.bool": anyBool, "builtins.float": anyFloat, "builtins.str": anyStr,
	"builtins.tuple": container(tuple, anyLength, anything), "builtins.list": container(list, anyLength, anything),
}
