package reach

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

// exit is something that break and continue meet on their way out: a loop, or
// cleanup code that runs before they go on.
type exit struct {
	isLoop            bool
	breaks, continues join
	// pending holds the kinds of jump that wait for the cleanup.
	pendingBreak, pendingContinue bool
}

func (w *walker) statements(list []*python.Node) {
	// Nothing runs between plain defs, so each may count on the ones after it.
	var waiting []*python.Node
	for i, n := range list {
		if !isPlainDef(n) {
			w.statement(n)
			continue
		}
		w.signature(n)
		w.write(n, nil)
		if waiting = append(waiting, n); i+1 == len(list) || !isPlainDef(list[i+1]) {
			for _, function := range waiting {
				w.body(function)
			}
			waiting = nil
		}
	}
}

// isPlainDef reports a def that calls nothing while it is being defined.
func isPlainDef(n *python.Node) bool {
	if !n.Is(python.FunctionDef, python.AsyncFunctionDef) || len(n.List(python.FDecoratorList)) > 0 {
		return false
	}
	plain := true
	noCall := func(part *python.Node) bool {
		plain = plain && part.Kind != python.Call
		return plain
	}
	n.Get(python.FArgs).Walk(noCall)
	n.Get(python.FReturns).Walk(noCall)
	return plain
}

func (w *walker) statement(n *python.Node) {
	switch n.Kind {
	case python.FunctionDef, python.AsyncFunctionDef:
		w.expressions(n.List(python.FDecoratorList))
		w.signature(n)
		w.body(n)
		w.write(n, nil)
	case python.ClassDef:
		w.expressions(n.List(python.FDecoratorList))
		w.typeParams(n)
		w.expressions(n.List(python.FBases))
		w.expressions(n.List(python.FKeywords))
		w.class(n)
		w.write(n, nil)
	case python.TypeAlias:
		w.typeParams(n)
		w.expression(n.Get(python.FValue))
		w.write(n.Get(python.FName), nil)
	case python.Assign:
		w.expression(n.Get(python.FValue))
		for _, target := range n.List(python.FTargets) {
			w.assign(n, target, n.Get(python.FValue))
		}
		if slices.ContainsFunc(n.List(python.FTargets), func(target *python.Node) bool { return target.Kind == python.Attribute }) {
			w.AttributeAssignments = append(w.AttributeAssignments, n)
		}
	case python.AugAssign:
		w.augmentedAssignment(n)
	case python.AnnAssign:
		if target, value := n.Get(python.FTarget), n.Get(python.FValue); value != nil {
			w.expression(value)
			w.assign(n, target, value)
		} else if target.Kind != python.Name {
			w.children(target)
		}
		w.expression(n.Get(python.FAnnotation))
	case python.Return, python.Raise:
		w.children(n)
		w.unreachable = true
	case python.Break, python.Continue:
		w.jump(n.Kind == python.Break)
	case python.If:
		w.ifStatement(n)
	case python.For, python.AsyncFor, python.ForRange, python.While:
		w.loop(n)
	case python.With, python.AsyncWith:
		w.with(n)
	case python.Try, python.TryStar:
		w.try(n)
	case python.Match:
		w.match(n)
	case python.Assert:
		// Under -O not even the test runs.
		start := w.mark()
		w.children(n)
		w.interrupt(start, w.mark())
	case python.Import, python.ImportFrom:
		w.importStatement(n)
	default:
		w.children(n)
	}
}

func (w *walker) typeParams(n *python.Node) {
	for _, param := range n.List(python.FTypeParams) {
		w.write(param, nil)
		w.children(param)
	}
}

func (w *walker) signature(function *python.Node) {
	args := function.Get(python.FArgs)
	w.expressions(args.List(python.FDefaults))
	w.expressions(args.List(python.FKwDefaults))
	w.typeParams(function)
	for _, arg := range scope.Parameters(function) {
		w.expression(arg.Get(python.FAnnotation))
	}
	w.expression(function.Get(python.FReturns))
}

// apart walks code that runs some other time, and so changes nothing here.
func (w *walker) apart(walk func()) {
	logged, unreachable, exits := len(w.log), w.unreachable, w.exits
	w.unreachable, w.exits, w.madeFunction = false, nil, true
	walk()
	w.restore(mark{logged, unreachable})
	w.log, w.exits = w.log[:logged], exits
}

func (w *walker) body(function *python.Node) {
	w.apart(func() {
		for _, arg := range scope.Parameters(function) {
			w.write(arg, nil)
		}
		w.expression(function.Get(python.FBody))
		w.statements(function.List(python.FBody))
		if !w.unreachable && function.Kind != python.Lambda {
			w.FallsOff[function] = true
		}
	})
}

func (w *walker) class(n *python.Node) {
	var own []*variable
	if s := scope.Of(n); s != nil {
		for _, symbol := range s.Symbols {
			if symbol.Origin == symbol {
				own = append(own, w.variable(symbol))
				w.set(w.variable(symbol), w.variable(symbol).initial)
			}
		}
	}
	exits := w.exits
	w.exits = nil
	w.statements(n.List(python.FBody))
	w.exits = exits
	for _, v := range own {
		v.final = v.current
	}
}

// assign visits a target. The value, if not nil, is what it takes.
func (w *walker) assign(source, target, value *python.Node) {
	switch target.Kind {
	case python.Name:
		w.write(target, value).Source = source
	case python.Starred:
		w.assign(source, target.Get(python.FValue), nil)
	case python.Tuple, python.List:
		targets, values := target.List(python.FElts), value.List(python.FElts)
		paired := value.Is(python.Tuple, python.List) && len(targets) == len(values) && !slices.ContainsFunc(values, IsStarred)
		for i, element := range targets {
			if paired {
				w.assign(source, element, values[i])
			} else {
				w.assign(source, element, nil)
			}
		}
	default:
		w.expression(target)
	}
}

func (w *walker) augmentedAssignment(n *python.Node) {
	target := n.Get(python.FTarget)
	if target.Kind != python.Name {
		w.children(n)
		return
	}
	w.read(target)
	w.expression(n.Get(python.FValue))
	w.write(target, nil).Source = n
}

func (w *walker) importStatement(n *python.Node) {
	from := strings.Repeat(".", n.Int(python.FLevel))
	if module := n.Str(python.FModule); module != "" {
		from += module + "."
	}
	for _, alias := range n.List(python.FNames) {
		name := alias.Str(python.FName)
		if name == "*" {
			w.importStar(n)
			continue
		}
		if n.Kind == python.Import && alias.Str(python.FAsname) == "" {
			name, _, _ = strings.Cut(name, ".")
		}
		d := w.write(alias, nil)
		d.Source, d.Import = n, from+name
	}
}

func (w *walker) importStar(statement *python.Node) {
	if w.StarImports = append(w.StarImports, statement); w.ignoreStars {
		return
	}
	foreign := w.newDef(Foreign, nil)
	foreign.Node = statement
	for _, symbol := range w.Module.Symbols {
		v := w.variable(symbol)
		w.set(v, w.newDef(Merge, symbol, v.current, foreign))
		v.current.Node = statement
		if w.madeFunction || w.loops > 0 {
			every := w.everyBinding(v)
			every.Inputs = append(every.Inputs, foreign)
		}
	}
}

// ifStatement takes a chain of elifs as one fork, which keeps a long one linear.
func (w *walker) ifStatement(n *python.Node) {
	var end join
	for {
		test, orelse := n.Get(python.FTest), n.List(python.FOrelse)
		w.expression(test)
		fork := w.mark()
		w.assume(test, true)
		w.statements(n.List(python.FBody))
		w.arrive(&end)
		w.restore(fork)
		w.assume(test, false)
		if len(orelse) != 1 || orelse[0].Kind != python.If {
			w.statements(orelse)
			break
		}
		n = orelse[0]
	}
	w.arrive(&end)
	w.resume(&end)
}

// openLoop gives each variable that the parts bind a merge, which closeLoop completes.
func (w *walker) openLoop(parts ...*python.Node) (heads []*Def) {
	w.stamp++
	open := func(symbol *scope.Symbol) {
		if v := w.variable(symbol); v.stamp != w.stamp && Activation(symbol.Scope) == Activation(v.symbol.Scope) {
			v.stamp = w.stamp
			heads = append(heads, w.newDef(Merge, v.symbol, v.current))
			w.set(v, heads[len(heads)-1])
		}
	}
	for _, part := range parts {
		part.Walk(func(n *python.Node) bool {
			if n.Kind == python.Alias && n.Str(python.FName) == "*" {
				for _, symbol := range w.Module.Symbols {
					open(symbol)
				}
			} else if symbol := scope.SymbolOf(n); symbol != nil && n.Ctx() != python.Load && !ownedWithin(symbol, part) {
				open(symbol)
			}
			return n.Kind != python.Name
		})
	}
	w.loops++
	return heads
}

// ownedWithin reports a variable of a scope inside part, which starts afresh each time.
func ownedWithin(symbol *scope.Symbol, part *python.Node) bool {
	owner := symbol.Origin.Scope
	return owner.Kind != scope.Module && part.Start <= owner.Node.Start && owner.Node.End <= part.End
}

func (w *walker) closeLoop(heads []*Def) {
	w.loops--
	if w.unreachable {
		return
	}
	for _, head := range heads {
		if last := w.variable(head.Symbol).current; last != head {
			head.Inputs = append(head.Inputs, last)
		}
	}
}

func (w *walker) loop(n *python.Node) {
	test, target := n.Get(python.FTest), n.Get(python.FTarget)
	w.expression(n.Get(python.FIter))
	heads := w.openLoop(append([]*python.Node{test, target}, n.List(python.FBody)...)...)
	w.expression(test)
	fork := w.mark()
	if target != nil {
		w.assign(n, target, nil)
	}
	w.assume(test, true)
	loop := &exit{isLoop: true}
	w.exits = append(w.exits, loop)
	w.statements(n.List(python.FBody))
	w.exits = w.exits[:len(w.exits)-1]
	w.arrive(&loop.continues)
	w.resume(&loop.continues)
	w.closeLoop(heads)

	w.restore(fork)
	w.assume(test, false)
	w.statements(n.List(python.FOrelse))
	w.arrive(&loop.breaks)
	w.resume(&loop.breaks)
}

func (w *walker) jump(isBreak bool) {
	if len(w.exits) > 0 && !w.unreachable {
		switch next := w.exits[len(w.exits)-1]; {
		case next.isLoop && isBreak:
			w.arrive(&next.breaks)
		case next.isLoop:
			w.arrive(&next.continues)
		case isBreak:
			next.pendingBreak = true
		default:
			next.pendingContinue = true
		}
	}
	w.unreachable = true
}

// protect walks a body and then cleanup code that runs however the body ends.
func (w *walker) protect(body, cleanup func()) {
	start, guard := w.mark(), &exit{}
	w.exits = append(w.exits, guard)
	body()
	w.exits = w.exits[:len(w.exits)-1]
	completed := w.mark()
	w.interrupt(start, completed)
	entered := w.mark()
	cleanup()
	cleaned := w.mark()
	if guard.pendingBreak {
		w.jump(true)
		w.unreachable = cleaned.unreachable
	}
	if guard.pendingContinue {
		w.jump(false)
	}
	// The code that follows is reached only from the end of the body.
	var assigned []change
	w.changedSince(entered.logged, func(v *variable, before *Def) {
		if v.current.Plain() != before {
			assigned = append(assigned, change{variable: v, to: v.current})
		}
	})
	w.restore(completed)
	for _, c := range assigned {
		w.set(c.variable, c.to)
	}
	w.unreachable = completed.unreachable || cleaned.unreachable
}

func (w *walker) with(n *python.Node) {
	var start mark
	for i, item := range n.List(python.FItems) {
		w.expression(item.Get(python.FContextExpr))
		target := item.Get(python.FOptionalVars)
		if i == 0 && !target.Is(python.Name) {
			start = w.mark()
		}
		if target != nil {
			w.assign(nil, target, nil)
		}
		if i == 0 && target.Is(python.Name) {
			start = w.mark()
		}
	}
	w.statements(n.List(python.FBody))
	// The manager may swallow an exception raised anywhere in the body.
	w.interrupt(start, w.mark())
}

func (w *walker) try(n *python.Node) {
	if final := n.List(python.FFinalbody); len(final) > 0 {
		w.protect(func() { w.tryExcept(n) }, func() { w.statements(final) })
	} else {
		w.tryExcept(n)
	}
}

func (w *walker) tryExcept(n *python.Node) {
	start := w.mark()
	w.statements(n.List(python.FBody))
	finished := w.mark()
	w.statements(n.List(python.FOrelse))
	handlers := n.List(python.FHandlers)
	if len(handlers) == 0 {
		return
	}
	var end join
	w.arrive(&end)
	w.interrupt(start, finished)
	for _, handler := range handlers {
		w.expression(handler.Get(python.FType))
		fork := w.mark()
		if body := handler.List(python.FBody); handler.Str(python.FName) == "" {
			w.statements(body)
		} else {
			w.write(handler, nil)
			w.protect(func() { w.statements(body) }, func() { w.unbind(handler) })
		}
		w.arrive(&end)
		if n.Kind == python.TryStar {
			// One group may run several clauses, even after one has raised.
			w.interrupt(fork, w.mark())
		} else {
			w.restore(fork)
		}
	}
	w.resume(&end)
}

func (w *walker) match(n *python.Node) {
	w.expression(n.Get(python.FSubject))
	var end join
	for _, clause := range n.List(python.FCases) {
		pattern, guard := clause.Get(python.FPattern), clause.Get(python.FGuard)
		start := w.mark()
		// Values are looked up before any capture is bound.
		pattern.Walk(func(part *python.Node) bool {
			if part.IsExpr() {
				w.expression(part)
			}
			return !part.IsExpr()
		})
		w.captures(pattern)
		w.expression(guard)
		matched := w.mark()
		w.statements(clause.List(python.FBody))
		w.arrive(&end)
		if guard != nil {
			w.interrupt(start, matched)
			continue
		}
		w.restore(start)
		if pattern.Kind == python.MatchAs && pattern.Get(python.FPattern) == nil {
			w.unreachable = true
		}
	}
	w.arrive(&end)
	w.resume(&end)
}

func (w *walker) captures(pattern *python.Node) {
	if pattern.Kind == python.MatchOr {
		var end join
		for _, alternative := range pattern.List(python.FPatterns) {
			fork := w.mark()
			w.captures(alternative)
			w.arrive(&end)
			w.restore(fork)
		}
		if end.reached {
			w.resume(&end)
		}
		return
	}
	for _, part := range pattern.Children() {
		if !part.IsExpr() {
			w.captures(part)
		}
	}
	if scope.SymbolOf(pattern) != nil {
		w.write(pattern, nil)
	}
}
