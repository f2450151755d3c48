package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// nested lowers a comprehension or a generator expression.
func (f *frame) nested(n *python.Node) ir.Value {
	inner := scope.Of(n)
	if f.runsInline(inner) {
		var result ir.Value
		iterator := f.outermostIterator(n)
		f.inline(n, f.at(n), iterator, func(*handler) {
			f.statements(n.List(python.FBody))
			result = f.expression(n.Get(python.FValue))
		})
		return result
	}
	function := f.plainClosure(n, f.nestedCode(n))
	iterator := f.outermostIterator(n)
	if inner.Coroutine && !inner.Generator {
		return f.await(n, f.op(f.at(n), ir.Call, function, f.fn.Null(), iterator), ir.AwaitExpression)
	}
	return f.value(n, ir.Call, function, f.fn.Null(), iterator)
}

func (f *frame) outermostIterator(n *python.Node) ir.Value {
	return f.iterator(n.Get(python.FIter), n, n.Int(python.FIsAsync) != 0)
}

func (f *frame) nestedCode(n *python.Node) *code {
	shape := f.layoutOf(scope.Of(n), f.lineOf(n))
	shape.nested = n
	return f.compile(shape, func(g *frame) ir.Value {
		g.fn.ArgCount = 1
		g.outermost = g.pure(ir.LoadBound, g.named[".0"])
		// A generator is its own iterator.
		if hint := f.options.Hints.TypeOf(n.Get(python.FIter)); hint != nil && hint.Kind == hints.Generator {
			g.fn.Values[g.outermost].Hint = hint
		}
		g.statements(n.List(python.FBody))
		return g.orNone(n.Get(python.FValue))
	})
}

// inline lowers body as the code of a Nested, within the current function, which
// meanwhile stands at a position. Body is given the handler for failures that are
// not the inner scope's own.
func (f *frame) inline(n *python.Node, at int32, iterator ir.Value, body func(outside *handler)) {
	inner := scope.Of(n)
	outer, outerFrame, outerIterator := f.scope, f.inlineFrame, f.outermost
	variables, leave := f.borrowSlots(inner)
	if !inner.Inlined {
		leave = f.enterScope(n, at, leave)
	}
	f.scope, f.outermost = inner, iterator
	outside := &handler{raised: f.newBlock()}
	failed := f.protect(func() {
		for _, symbol := range variables {
			if f.inCell[symbol] {
				f.tidy(ir.Store, f.slots[symbol], f.op(f.at(n), ir.MakeCell, f.fn.Null()))
			}
		}
		body(outside)
	})
	f.scope, f.inlineFrame, f.outermost, f.lastPosition = outer, outerFrame, outerIterator, at
	leave()
	if inner.Inlined {
		f.passOn(failed, leave)
		return
	}
	f.aside(outside.raised, func() {
		leave()
		f.block.JumpTo(f.raised())
	})
	// Every loop polls, so this block exists.
	f.aside(failed, func() {
		if inner.Generator {
			f.tidy(ir.ReplaceStop)
		}
		f.block.JumpTo(outside.raised)
	})
}

// enterScope pushes the frame that CPython would run a Nested in. It returns what
// pops that frame and then does the rest.
func (f *frame) enterScope(n *python.Node, at int32, rest func()) (leave func()) {
	shape := f.layoutOf(scope.Of(n), f.lineOf(n))
	shown := f.describe(ir.InlineScope, shape)
	f.show(shown, shape)
	shown.Flags &^= ir.FlagGenerator
	f.fn.Scopes = append(f.fn.Scopes, shown)
	f.inlineFrame = int32(len(f.fn.Scopes))
	number := f.fn.Int(int(f.inlineFrame))
	f.op(at, ir.EnterScope, number)
	return func() {
		f.tidy(ir.LeaveScope, number)
		rest()
	}
}

// show finds the locals that hold the variables of an inline scope's frame.
func (f *frame) show(shown *ir.Func, shape layout) {
	slotOf := func(symbol *scope.Symbol) int {
		if local := f.slots[symbol]; local != ir.NoValue {
			return int(f.fn.Values[local].Slot)
		}
		return -1
	}
	for i, name := range slices.Concat(shape.varNames, shape.cellVars) {
		if i < len(shape.varNames) || !slices.Contains(shape.varNames, name) {
			shown.Shown = append(shown.Shown, slotOf(shape.scope.Lookup(name)))
		}
	}
	for _, variable := range shape.closure {
		shown.Shown, shown.Bare = append(shown.Shown, slotOf(variable)), append(shown.Bare, !f.inCell[variable] || slotOf(variable) < 0)
	}
}

// showAs has an inline scope's frame show a variable of a comprehension within it, unless the name is taken.
func showAs(shown *ir.Func, name string, slot int) {
	if at := slices.Index(shown.VarNames, name); at >= 0 && shown.Shown[at] < 0 {
		shown.Shown[at] = slot
	}
}

// borrowSlots finds a slot for each variable of an inline scope, and returns them with
// what gives the slots back. From 3.12 a comprehension uses those of the code object, and
// sets aside the values that it hides. A scope with a frame of its own gets hidden ones.
func (f *frame) borrowSlots(inner *scope.Scope) (variables []*scope.Symbol, restore func()) {
	var saved []ir.Value
	for _, symbol := range variablesOf(inner) {
		if symbol.Param {
			continue
		}
		slot, before := f.named[symbol.Name], f.fn.Null()
		switch {
		case !inner.Inlined || slot == ir.NoValue || f.inlineFrame != 0:
			slot = f.fn.NewLocal(symbol.Name, nil)
			if inner.Inlined && f.inlineFrame != 0 {
				showAs(f.fn.Scopes[f.inlineFrame-1], symbol.Name, int(f.fn.Values[slot].Slot))
			}
		case f.isInUse(symbol.Name):
			before = f.pure(ir.Peek, slot)
			f.tidy(ir.Store, slot, f.fn.Null())
		}
		f.slots[symbol] = slot
		variables, saved = append(variables, symbol), append(saved, before)
	}
	return variables, func() {
		for i, symbol := range variables {
			f.tidy(ir.Store, f.slots[symbol], saved[i])
		}
	}
}

// isInUse reports whether the frame, or a comprehension around the current place, has a variable of some name.
func (f *frame) isInUse(name string) bool {
	for s := f.scope; s != f.host.Parent; s = s.Parent {
		if symbol := s.Lookup(name); symbol != nil && symbol.Origin == symbol && s.IsFunction() {
			return true
		}
	}
	return false
}
