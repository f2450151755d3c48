package lower

import (
	"github.com/pleach/pleach/dom/python"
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
	function := f.closure(n, f.nestedCode(n), f.fn.Null(), f.fn.Null(), f.fn.Null())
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
		g.outermost = g.pure(ir.LoadBound, g.named[".0"])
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
	shown := f.describe(ir.InlineScope, layout{identity: identity{scope: scope.Of(n)}, firstLine: f.lineOf(n)})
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

// borrowSlots finds a slot for each variable of an inline scope, and returns them with
// what gives the slots back. They are hidden ones, unless the scope may look for its
// variables under their names; then the values that they hide are set aside.
func (f *frame) borrowSlots(inner *scope.Scope) (variables []*scope.Symbol, restore func()) {
	var saved []ir.Value
	for _, symbol := range variablesOf(inner) {
		if symbol.Param {
			continue
		}
		slot, before := f.named[symbol.Name], f.fn.Null()
		if inner.Inlined && f.reflective[inner] && slot != ir.NoValue {
			before = f.pure(ir.Peek, slot)
			f.tidy(ir.Store, slot, f.fn.Null())
		} else {
			slot = f.fn.NewLocal(symbol.Name, nil)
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
