package alias

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// define evaluates a def or lambda, but for its decorators. The function holds
// its results, and in keys its defaults.
func (a *analysis) define(n *python.Node) values {
	v := a.made[site{node: n, kind: function}]
	if v == nil {
		v = newValue(function, n.Str(python.FName))
		v.node, v.held, v.keys = n, &cell{holder: v}, &cell{holder: v}
		a.made[site{node: n, kind: function}] = v
		a.enter(v)
	}
	signature := n.Get(python.FArgs)
	for _, value := range slices.Concat(signature.List(python.FDefaults), signature.List(python.FKwDefaults)) {
		if value.IsExpr() {
			found := a.detach(a.expression(value))
			a.store(a.defaultOf(value), found)
			a.store(v.keys, found)
		}
	}
	for _, node := range slices.Concat(scope.Parameters(n), n.List(python.FTypeParams)) {
		a.escapeOperands(node)
	}
	a.escape(a.expression(n.Get(python.FReturns)))
	return v.alone
}

func (a *analysis) defaultOf(value *python.Node) *cell {
	if a.defaults[value] == nil {
		a.defaults[value] = &cell{}
	}
	return a.defaults[value]
}

func (a *analysis) enter(f *value) {
	n := f.node
	for _, node := range scope.Parameters(n) {
		v := newValue(parameter, scope.SymbolOf(node).Name)
		v.owner, v.node, a.made[site{node: node, kind: parameter}] = n, node, v
		a.bind(node, v.alone)
	}
	if n.Kind == python.Lambda {
		a.addUnit(n.Get(python.FBody), n)
	}
	a.addBlock(n.List(python.FBody), n)
	if a.graph.FallsOff[n] {
		a.add(f.held, a.fresh)
	}
}

func isSuspended(n *python.Node) bool { return scope.Of(n).Generator || scope.Of(n).Coroutine }

func (a *analysis) returns(returned values) {
	if owner := a.current.owner; owner == nil || isSuspended(owner) {
		a.escape(returned)
	} else {
		a.add(a.made[site{node: owner, kind: function}].held, returned)
	}
}

func (a *analysis) decorate(n *python.Node, decorated values) values {
	for _, decorator := range slices.Backward(n.List(python.FDecoratorList)) {
		call := python.New(python.Call).SetList(python.FArgs, []*python.Node{decorator})
		decorated = a.apply(a.expression(decorator), &invocation{analysis: a, site: decorator, call: call, args: []values{decorated}})
	}
	return decorated
}

// invocation is one call, with the values of its arguments and then its keywords.
type invocation struct {
	*analysis
	site, call *python.Node
	args       []values
}

func (a *analysis) call(n *python.Node) (result values) {
	callee := n.Get(python.FFunc)
	var callees, receivers values
	if callee.Kind == python.Attribute {
		// A method that the table knows leaves its container followed.
		var others values
		for _, v := range a.expression(callee.Get(python.FValue)) {
			if v.isContainer() && isPlain(n) && methodSummary(v, callee) != builtins.Escapes {
				receivers = append(receivers, v)
			} else {
				others = append(others, v)
			}
		}
		callees = a.attribute(others, callee.Str(python.FAttr))
		if receivers == nil {
			a.note(callee, callees)
		} else {
			a.note(callee, a.union(callees, a.fresh))
		}
	} else {
		callees = a.expression(callee)
	}
	c := &invocation{analysis: a, site: n, call: n}
	for _, arg := range n.List(python.FArgs) {
		c.args = append(c.args, a.expression(arg))
	}
	for _, keyword := range n.List(python.FKeywords) {
		c.args = append(c.args, a.expression(keyword.Get(python.FValue)))
	}
	for _, v := range receivers {
		method := &invocation{analysis: a, site: n, call: n, args: append([]values{v.alone}, c.args...)}
		result = a.union(result, method.builtin(methodSummary(v, callee)))
	}
	return a.union(result, a.apply(callees, c))
}

var typeNames = [...]string{list: "list.", set: "set.", dict: "dict.", tuple: "tuple."}

func methodSummary(v *value, attribute *python.Node) builtins.Aliasing {
	return builtins.Lookup(typeNames[v.kind] + attribute.Str(python.FAttr)).Aliasing
}

// isPlain reports a call with only positional arguments.
func isPlain(call *python.Node) bool {
	return len(call.List(python.FKeywords)) == 0 && !slices.ContainsFunc(call.List(python.FArgs), reach.IsStarred)
}

func (a *analysis) apply(callees values, c *invocation) (result values) {
	for _, v := range callees {
		switch summary := builtins.Resolved(v.qualified).Aliasing; {
		case v.kind == function:
			result = a.union(result, c.function(v))
		case summary != builtins.Escapes && isPlain(c.call):
			result = a.union(result, c.builtin(summary))
		case !v.isContainer():
			a.escape(v.alone)
			result = a.union(result, c.unknown())
		}
	}
	return result
}

func (c *invocation) unknown() values {
	for _, arg := range c.args {
		c.escape(arg)
	}
	return c.fresh
}

// function applies the summary of a def or lambda.
func (c *invocation) function(f *value) values {
	c.watch(f)
	bound, ok := reach.Bind(f.node, c.call)
	if !ok || f.patched {
		c.escape(f.alone)
		return c.unknown()
	}
	s := &substitution{invocation: c, callee: f.node, actual: map[*value]values{}}
	for _, argument := range bound {
		p := c.made[site{node: argument.Parameter, kind: parameter}]
		s.actual[p] = c.valuesOf(argument)
		c.watch(p)
		c.raise(s.actual[p], p.leak)
	}
	if isSuspended(f.node) {
		return c.fresh
	}
	return s.all(c.read(f.held))
}

func (c *invocation) valuesOf(argument reach.Argument) values {
	if argument.IsDefault {
		return c.read(c.defaultOf(argument.Value))
	}
	args := c.call.List(python.FArgs)
	if at := slices.Index(args, argument.Value); at >= 0 {
		return c.args[at]
	}
	return c.args[len(args)+slices.IndexFunc(c.call.List(python.FKeywords), func(keyword *python.Node) bool {
		return keyword.Get(python.FValue) == argument.Value
	})]
}

// substitution restates what a function returns in terms of one call's arguments.
type substitution struct {
	*invocation
	callee *python.Node
	actual map[*value]values
	copies int
}

// maxCopies bounds the containers that one call copies. The others are shared.
const maxCopies = 16

func (s *substitution) all(formal values) (result values) {
	for _, v := range formal {
		result = s.union(result, s.one(v))
	}
	return result
}

func (s *substitution) one(v *value) values {
	if actual, known := s.actual[v]; known {
		return actual
	}
	switch {
	case v.owner != s.callee:
		return v.alone
	case v.kind == item:
		return s.subscript(s.one(v.parent), nil, v.index)
	}
	if s.watch(v); v.shared || s.copies >= maxCopies {
		return s.detach(v.alone)
	}
	s.copies++
	original := v
	if v.parent != nil {
		original = v.parent
	}
	copied := s.container(site{node: s.site, kind: v.kind, parent: original}, len(v.items))
	s.actual[v] = copied.alone
	for i, c := range v.cells() {
		s.store(copied.cells()[i], s.all(s.read(c)))
	}
	return copied.alone
}
