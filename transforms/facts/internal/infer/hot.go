package infer

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// hotTable gathers what constructing an instance of one class assigns to it.
type hotTable struct {
	graph   *Program
	class   *Class
	names   []string
	listed  map[string]bool
	visited map[*python.Node]bool
}

func hotSymbols(graph *Program, class *Class) []string {
	t := &hotTable{graph: graph, class: class, listed: map[string]bool{}, visited: map[*python.Node]bool{}}
	t.initializer(class.MRO)
	return t.names
}

// SpellHot sets @hot on the node of the class.
func (c *Class) SpellHot(n *python.Node) { n.SetFact(HotFact, slices.Sorted(slices.Values(c.Hot))) }

func (t *hotTable) add(name string) {
	if !t.listed[name] {
		t.listed[name] = true
		t.names = append(t.names, name)
	}
}

// initializer reads the first __init__ among some classes.
func (t *hotTable) initializer(classes []*Class) {
	for _, class := range classes {
		member := class.members["__init__"]
		if member == nil && class.decorated {
			for _, field := range class.Fields {
				t.add(field)
			}
			t.function(t.definition(t.class.Member("__post_init__")), 0, true)
			return
		}
		for _, decorator := range member.List(python.FDecoratorList) {
			t.decorator(decorator)
		}
		t.function(t.definition(member), 0, true)
		for _, init := range class.inits {
			t.function(init, 0, true)
		}
		if member != nil || class.inits != nil {
			return
		}
	}
}

// definition returns the function that a statement of a class body binds.
func (t *hotTable) definition(member *python.Node) *python.Node {
	if member.Is(python.Assign) {
		return t.graph.Definition(member.Get(python.FValue))
	}
	return member
}

// decorator reads the functions that a decorator defines, one of which is the wrapper.
func (t *hotTable) decorator(decorator *python.Node) {
	if decorator.Kind == python.Call {
		decorator = decorator.Get(python.FFunc)
	}
	outer := t.graph.Definition(decorator)
	outer.Walk(func(n *python.Node) bool {
		if n != outer {
			t.function(n, 0, false)
		}
		return true
	})
}

// function reads a function that gets the instance as its parameter at an index.
func (t *hotTable) function(function *python.Node, index int, followCalls bool) {
	if !function.Is(python.FunctionDef, python.Lambda) || t.visited[function] {
		return
	}
	parameters := reach.PositionalParameters(function)
	if index >= len(parameters) {
		return
	}
	t.visited[function] = true
	self, within := scope.SymbolOf(parameters[index]), scope.Of(function)
	isSelf := func(n *python.Node) bool {
		return n.Is(python.Name) && scope.SymbolOf(n) != nil && scope.SymbolOf(n).Origin == self
	}
	var visit func(n *python.Node) bool
	visit = func(n *python.Node) bool {
		switch n.Kind {
		case python.FunctionDef, python.AsyncFunctionDef, python.Lambda, python.ClassDef:
			return false
		case python.Assign, python.AnnAssign:
			if value := n.Get(python.FValue); value != nil {
				value.Walk(visit)
				n.Get(python.FTarget).Walk(visit)
				for _, target := range n.List(python.FTargets) {
					target.Walk(visit)
				}
			}
			return false
		case python.Attribute:
			if n.Ctx() == python.Store && isSelf(n.Get(python.FValue)) {
				t.add(within.Mangle(n.Str(python.FAttr)))
			}
		case python.Call:
			t.call(n, within, isSelf, followCalls)
		}
		return true
	}
	function.Get(python.FBody).Walk(visit)
	for _, statement := range function.List(python.FBody) {
		statement.Walk(visit)
	}
}

func (t *hotTable) call(call *python.Node, within *scope.Scope, isSelf func(*python.Node) bool, follow bool) {
	callee, args := call.Get(python.FFunc), call.List(python.FArgs)
	owner, name := callee.Get(python.FValue), within.Mangle(reach.LastName(callee))
	position := slices.IndexFunc(args, isSelf)
	if (name == "setattr" || name == "__setattr__") && position == 0 && len(args) == 3 {
		if attribute, ok := stringConstant(args[1]); ok {
			t.add(attribute)
		}
		return
	}
	var searched []*Class
	switch {
	case callee.Kind != python.Attribute:
		if follow && position >= 0 {
			t.function(t.graph.Definition(callee), position, false)
		}
		return
	case isSelf(owner):
		searched = t.class.MRO
	case owner.Get(python.FFunc).Str(python.FID) == "super" && enclosingClass(within) != nil:
		searched = t.class.after(enclosingClass(within))
	case position == 0 && classNamed(t.graph, owner) != nil:
		searched = classNamed(t.graph, owner).MRO
	}
	// The chain of __init__ methods is one initialiser, however long.
	if name == "__init__" {
		t.initializer(searched)
	} else if at := slices.IndexFunc(searched, func(c *Class) bool { return c.members[name] != nil }); follow && at >= 0 {
		t.function(t.definition(searched[at].members[name]), 0, false)
	}
}
