package alias

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

func (a *analysis) statement(n *python.Node) {
	value, target := n.Get(python.FValue), n.Get(python.FTarget)
	switch n.Kind {
	case python.Assign:
		assigned := a.expression(value)
		for _, target := range n.List(python.FTargets) {
			assigned = a.assign(target, assigned)
		}
	case python.AnnAssign:
		if value != nil {
			a.assign(target, a.expression(value))
		} else {
			a.escapeOperands(target)
		}
		a.escape(a.expression(n.Get(python.FAnnotation)))
	case python.AugAssign:
		a.assign(target, a.augment(n, a.expression(target), a.expression(value)))
	case python.Return:
		if value == nil {
			a.returns(a.fresh)
		} else {
			a.returns(a.expression(value))
		}
	case python.For, python.AsyncFor, python.ForRange:
		a.assign(target, a.each(a.expression(n.Get(python.FIter))))
	case python.Expr, python.If, python.While:
		a.expression(value)
		a.expression(n.Get(python.FTest))
	case python.MatchCase:
		a.expression(n.Get(python.FGuard))
	case python.Assert:
		a.expression(n.Get(python.FTest))
		a.escape(a.expression(n.Get(python.FMsg)))
	case python.Delete:
		for _, target := range n.List(python.FTargets) {
			a.delete(target)
		}
	case python.With, python.AsyncWith:
		for _, with := range n.List(python.FItems) {
			a.escape(a.expression(with.Get(python.FContextExpr)))
			a.assign(with.Get(python.FOptionalVars), a.fresh)
		}
	case python.FunctionDef, python.AsyncFunctionDef:
		a.bind(n, a.decorate(n, a.define(n)))
	case python.ClassDef, python.ExceptHandler:
		a.escapeOperands(n)
		a.bind(n, a.fresh)
	case python.TypeAlias:
		a.escapeOperands(n)
		a.assign(n.Get(python.FName), a.fresh)
	case python.Match:
		subject := a.expression(n.Get(python.FSubject))
		for _, clause := range n.List(python.FCases) {
			a.pattern(clause.Get(python.FPattern), subject)
		}
	default:
		a.escapeOperands(n)
	}
}

// escapeOperands evaluates the expressions of a node, and lets them all escape.
func (a *analysis) escapeOperands(n *python.Node) {
	for _, child := range n.Children() {
		if child.IsExpr() {
			a.escape(a.expression(child))
		} else if !child.IsStmt() && child.Kind != python.ExceptHandler {
			a.escapeOperands(child)
		}
	}
}

// bind gives values to the variable that a node binds, and returns them as they are called from now on.
func (a *analysis) bind(n *python.Node, bound values) (named values) {
	d := a.graph.Writes.Of(n)
	if d == nil || d.Symbol == nil {
		return bound
	}
	// Only then is every object that the value makes sure to get this name.
	targets := d.Source.List(python.FTargets)
	isDirect := d.Value != nil && (len(targets) > 0 && targets[0] == n || d.Source.Is(python.AnnAssign))
	for _, v := range bound {
		switch {
		case v.label != "" || v == a.lost[0]:
		case v.kind == opaque:
			v = a.named(d.Symbol.Name, v.qualified)
		case isDirect && a.made[site{node: d.Value, kind: v.kind}] == v:
			v.label = d.Symbol.Name
		}
		named = a.union(named, v.alone)
	}
	if crossesCalls(scope.SymbolOf(n)) {
		a.add(&a.states[d.ID], a.detach(named))
	} else {
		a.add(&a.states[d.ID], named)
	}
	return named
}

// crossesCalls reports a name whose variable belongs to another call than the code that uses it.
func crossesCalls(symbol *scope.Symbol) bool {
	return symbol != nil && reach.Activation(symbol.Scope) != reach.Activation(symbol.Origin.Scope)
}

func (a *analysis) assign(target *python.Node, assigned values) values {
	if target == nil {
		return nil
	}
	switch target.Kind {
	case python.Name:
		assigned = a.bind(target, assigned)
		a.note(target, assigned)
	case python.Attribute:
		owners := a.expression(target.Get(python.FValue))
		for _, v := range owners {
			if v.kind == function && !v.patched {
				v.patched = true
				a.changed(v)
			}
		}
		a.escape(owners)
		a.escape(assigned)
	case python.Subscript:
		owners, index := a.expression(target.Get(python.FValue)), target.Get(python.FSlice)
		if keys := a.expression(index); index.Kind == python.Slice {
			a.put(owners.only(list), nil, a.each(assigned))
			a.put(owners.without(list), keys, assigned)
		} else {
			a.put(owners, keys, assigned)
		}
	case python.Tuple, python.List:
		a.unpack(target.List(python.FElts), assigned, func(part *python.Node, share values) { a.assign(part, share) })
	case python.Starred:
		a.assign(target.Get(python.FValue), assigned)
	}
	return assigned
}

func (vs values) only(k kind) values {
	return slices.DeleteFunc(slices.Clone(vs), func(v *value) bool { return v.kind != k })
}

func (vs values) without(k kind) values {
	return slices.DeleteFunc(slices.Clone(vs), func(v *value) bool { return v.kind == k })
}

// put stores elements, under keys if the owner is a dict. What is hashed escapes,
// as it is handed to the __eq__ of other keys.
func (a *analysis) put(owners, keys, elements values) {
	for _, v := range owners {
		switch v.kind {
		case tuple, function:
		case dict:
			a.store(v.keys, keys)
			a.store(v.held, elements)
			a.escape(keys)
		case set:
			a.store(v.held, elements)
			a.escape(elements)
		case list:
			a.store(v.held, elements)
		default:
			a.escape(v.alone)
			a.escape(keys)
			a.escape(elements)
		}
	}
}

func (a *analysis) delete(target *python.Node) {
	switch target.Kind {
	case python.Subscript:
		a.put(a.expression(target.Get(python.FValue)).without(list).without(dict), nil, nil)
		a.escape(a.expression(target.Get(python.FSlice)))
	case python.Attribute:
		a.assign(target, nil)
	default:
		for _, element := range target.List(python.FElts) {
			a.delete(element)
		}
	}
}

// unpack hands each of some targets or patterns its share of an iterable.
func (a *analysis) unpack(targets []*python.Node, iterables values, assign func(*python.Node, values)) {
	star := slices.IndexFunc(targets, func(n *python.Node) bool { return n.Is(python.Starred, python.MatchStar) })
	for i, target := range targets {
		var share values
		for _, v := range iterables {
			switch spare := len(v.items) - len(targets); {
			case v.items == nil:
				share = a.union(share, a.each(v.alone))
			case star < 0 && spare != 0 || spare < -1:
			case i == star:
				for _, c := range v.items[i : i+spare+1] {
					share = a.union(share, a.read(c))
				}
			case star >= 0 && i > star:
				share = a.union(share, a.read(v.items[i+spare]))
			default:
				share = a.union(share, a.read(v.items[i]))
			}
		}
		if i == star {
			share = a.filled(list, target, share)
		}
		assign(target, share)
	}
}

func (a *analysis) augment(n *python.Node, left, right values) (result values) {
	// An operand of unknown type may take over with a reflected method.
	if n.Op() == python.Add && !slices.ContainsFunc(right, func(v *value) bool { return !v.isContainer() }) {
		result, left = left.only(list), left.without(list)
		a.put(result, nil, a.each(right))
	}
	if len(left) == 0 {
		return result
	}
	a.escape(left)
	a.escape(right)
	for _, v := range left {
		if v.kind != tuple && v.kind != opaque {
			result = a.union(result, v.alone)
		}
	}
	return a.union(result, a.fresh)
}

func (a *analysis) pattern(n *python.Node, subject values) {
	patterns := n.List(python.FPatterns)
	switch n.Kind {
	case python.MatchValue:
		if value := n.Get(python.FValue); value.Kind == python.Attribute {
			a.escape(subject)
		}
		a.escapeOperands(n)
	case python.MatchAs, python.MatchStar:
		if inner := n.Get(python.FPattern); inner != nil {
			a.pattern(inner, subject)
		}
		a.bind(n, subject)
	case python.MatchOr:
		for _, alternative := range patterns {
			a.pattern(alternative, subject)
		}
	case python.MatchSequence:
		a.unpack(patterns, subject.without(dict).without(set), a.pattern)
	case python.MatchMapping:
		subject = subject.without(list).without(tuple).without(set)
		for i, key := range n.List(python.FKeys) {
			a.pattern(patterns[i], a.subscript(subject, a.expression(key), nil))
		}
		if n.Str(python.FRest) != "" {
			a.expose(subject)
			a.bind(n, a.fresh)
		}
	case python.MatchClass:
		a.escape(subject)
		a.escape(a.expression(n.Get(python.FCls)))
		// A builtin class matches its one positional pattern against the subject itself.
		for _, part := range patterns {
			a.pattern(part, a.union(subject, a.fresh))
		}
		for _, part := range n.List(python.FKwdPatterns) {
			a.pattern(part, a.fresh)
		}
	}
}
