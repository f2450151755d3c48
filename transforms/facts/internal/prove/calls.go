package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Limits on looking into calls, which keep the whole linear. Recursion runs into
// them too, as it should: it may never end.
const (
	maxCallDepth = 6
	maxCalls     = 24
	maxBodyNodes = 400
)

func (f *frame) call(n *python.Node) (*fact, bool) {
	callee, pure := f.expression(n.Get(python.FFunc))
	if !callee.is(function|external) && f.visit == nil {
		return anything, false
	}
	written := n.List(python.FArgs)
	for _, keyword := range n.List(python.FKeywords) {
		written = append(written, keyword.Get(python.FValue))
	}
	args, argsPure := f.all(written)
	pure = pure && argsPure
	switch {
	case callee.types == 0 || slices.ContainsFunc(args, func(arg *fact) bool { return arg.types == 0 }):
		return nothing, false
	case callee.is(external) && len(n.List(python.FKeywords)) == 0 && !slices.ContainsFunc(written, reach.IsStarred):
		result, safe := callBuiltin(callee.name, args)
		return result, pure && safe
	case !callee.is(function) || f.tampered:
		return anything, false
	}
	if f.depth == 0 {
		f.fuel = maxCalls
	}
	result := nothing
	for _, function := range callee.functions {
		value, safe := f.enter(function, n, func(arg *python.Node) *fact { return args[slices.Index(written, arg)] })
		result, pure = join(result, value), pure && safe
	}
	return result, pure
}

// enter works out one call of a def or lambda.
func (f *frame) enter(function, call *python.Node, argument func(*python.Node) *fact) (*fact, bool) {
	if f.fuel--; f.fuel < 0 || f.depth >= maxCallDepth || !f.isSimple(function) {
		return anything, false
	}
	bound, ok := reach.Bind(function, call)
	if !ok {
		return anything, false
	}
	inner := &frame{Prover: f.Prover, own: map[*reach.Def]*fact{}, depth: f.depth + 1}
	locals := f.localsOf(scope.Of(function))
	for _, d := range locals {
		inner.own[d] = nothing
	}
	for _, a := range bound {
		var value *fact
		switch {
		case !a.IsDefault:
			value = argument(a.Value)
		case f.trust != trustsAll:
			return anything, false
		default:
			value, _ = (&frame{Prover: f.Prover, depth: inner.depth}).expression(a.Value)
		}
		inner.own[f.graph.Writes.Of(a.Parameter)] = settle(value)
	}
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, d := range locals {
			if old := inner.own[d]; !d.Node.Is(python.Arg) {
				inner.own[d] = grow(old, inner.def(d), round)
				changed = changed || inner.own[d] != old
			}
		}
	}
	if function.Kind == python.Lambda {
		return inner.expression(function.Get(python.FBody))
	}
	result := nothing
	if f.graph.FallsOff[function] {
		result = theNone
	}
	pure, _ := inner.block(function.List(python.FBody), &result)
	return result, pure
}

func (p *Prover) localsOf(s *scope.Scope) []*reach.Def {
	if p.locals == nil {
		p.locals = map[*scope.Scope][]*reach.Def{}
		for _, d := range p.graph.Defs {
			if d.Symbol != nil && d.Symbol.Scope.Kind != scope.Module {
				p.locals[d.Symbol.Scope.Host()] = append(p.locals[d.Symbol.Scope.Host()], d)
			}
		}
	}
	return p.locals[s]
}

// isSimple reports a small function with only the statements that [frame.block] knows.
func (p *Prover) isSimple(function *python.Node) bool {
	simple, known := p.simple[function]
	if known {
		return simple
	}
	s, size := scope.Of(function), 0
	simple = !s.Generator && !s.Coroutine && !slices.ContainsFunc(s.Symbols, func(symbol *scope.Symbol) bool { return symbol.Shared })
	function.Walk(func(n *python.Node) bool {
		size++
		simple = simple && size <= maxBodyNodes && (!n.IsStmt() || n.Is(python.FunctionDef, python.Return, python.Assign, python.AnnAssign,
			python.AugAssign, python.If, python.For, python.Expr, python.Pass, python.Break, python.Continue, python.Raise, python.Assert))
		return simple
	})
	p.simple[function] = simple
	return simple
}

// block reports whether running statements is pure, and whether it may get to
// their end. It adds what they return to result.
func (f *frame) block(statements []*python.Node, result **fact) (pure, completes bool) {
	pure = true
	for _, n := range statements {
		safe, goesOn := f.statement(n, result)
		if pure = pure && safe; !goesOn {
			return pure, false
		}
	}
	return pure, true
}

func (f *frame) statement(n *python.Node, result **fact) (pure, completes bool) {
	switch n.Kind {
	case python.Pass:
		return true, true
	case python.Break, python.Continue:
		return true, false
	case python.Expr:
		_, pure = f.expression(n.Get(python.FValue))
	case python.Return:
		value, pure := f.expression(n.Get(python.FValue))
		*result = join(*result, value)
		return pure, false
	case python.Assign, python.AnnAssign:
		var value *fact
		value, pure = f.expression(n.Get(python.FValue))
		targets := n.List(python.FTargets)
		if n.Kind == python.AnnAssign {
			targets = []*python.Node{n.Get(python.FTarget)}
		}
		pure = pure && !slices.ContainsFunc(targets, func(target *python.Node) bool { return !unpacks(target, value) })
	case python.AugAssign:
		_, pure = f.augmented(n)
	case python.Assert:
		test, ok := f.expression(n.Get(python.FTest))
		_, mayFail := test.truth()
		pure = ok && !mayFail
	case python.If:
		return f.branch(n, result)
	case python.For:
		iterable, ok := f.expression(n.Get(python.FIter))
		body, _ := f.block(n.List(python.FBody), result)
		orelse, _ := f.block(n.List(python.FOrelse), result)
		pure = ok && iterable.iterable() && unpacks(n.Get(python.FTarget), iterable.each()) && body && orelse
	case python.FunctionDef:
		annotated := slices.ContainsFunc(scope.Parameters(n), func(arg *python.Node) bool { return arg.Get(python.FAnnotation) != nil })
		pure = f.defaults(n) && !annotated && n.Get(python.FReturns) == nil && len(n.List(python.FDecoratorList))+len(n.List(python.FTypeParams)) == 0
	}
	return pure, true
}

func (f *frame) branch(n *python.Node, result **fact) (pure, completes bool) {
	test, pure := f.expression(n.Get(python.FTest))
	pure = pure && test.testable()
	mayHold, mayFail := test.truth()
	if mayHold {
		safe, goesOn := f.block(n.List(python.FBody), result)
		pure, completes = pure && safe, goesOn
	}
	if mayFail {
		safe, goesOn := f.block(n.List(python.FOrelse), result)
		pure, completes = pure && safe, completes || goesOn
	}
	return pure, completes
}

// augmented works out "name op= value", which is pure only on an immutable value.
func (f *frame) augmented(n *python.Node) (*fact, bool) {
	target := n.Get(python.FTarget)
	if target.Kind != python.Name {
		return anything, false
	}
	old, bound := f.name(target)
	value, pure := f.expression(n.Get(python.FValue))
	result, safe := binary(n.Op(), old, value)
	return result, bound && pure && safe && !old.may(mutable) && result.types != 0
}
