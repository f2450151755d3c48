package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

func (f *frame) try(n *python.Node) {
	f.tries++
	final := n.List(python.FFinalbody)
	switch body := func() { f.tryExcept(n) }; {
	case len(final) == 0:
		body()
	case isSmall(final):
		f.copiedFinally(body, final)
	default:
		f.sharedFinally(body, final)
	}
	f.tries--
}

func (f *frame) tryExcept(n *python.Node) {
	clauses := n.List(python.FHandlers)
	if len(clauses) == 0 {
		f.statements(n.List(python.FBody))
		f.statements(n.List(python.FOrelse))
		return
	}
	var own *handler
	failed := f.protect(func() {
		own = f.handler
		f.statements(n.List(python.FBody))
	})
	f.statements(n.List(python.FOrelse))
	f.handlers(failed, clauses)
	f.swallow(own, clauses[0])
}

func (f *frame) managed(n *python.Node) {
	leave := func() { f.statements(n.List(python.FFinalbody)) }
	failed := f.protectWithin(region{leave: leave}, func() { f.statements(n.List(python.FBody)) })
	leave()
	f.handlers(failed, n.List(python.FHandlers))
}

// handling takes the exception that arrives in a block, and lowers body with it as
// the one being handled. Body must call pop on each path that it lets fall out.
func (f *frame) handling(failed *ir.Block, body func(exception ir.Value, pop func())) {
	f.aside(failed, func() {
		exception := f.tidy(ir.Catch)
		previous := f.tidy(ir.PushHandled, exception)
		pop := func() { f.tidy(ir.PopHandled, previous) }
		f.passOn(f.protectWithin(region{leave: pop}, func() { body(exception, pop) }), pop)
	})
}

// handlers lowers except clauses, which rejoin the current path.
func (f *frame) handlers(failed *ir.Block, clauses []*python.Node) {
	if failed == nil {
		return
	}
	done, outer := f.newBlock(), f.caught
	f.handling(failed, func(exception ir.Value, pop func()) {
		f.caught = exception
		at := ir.NoPosition
		for _, clause := range clauses {
			next := f.newBlock()
			if class := clause.Get(python.FType); class != nil {
				wanted := f.expression(class)
				at = f.at(clause)
				f.when(f.op(at, ir.ExceptionMatches, exception, wanted), next)
			}
			f.statements(clause.List(python.FBody))
			pop()
			f.block.JumpTo(done)
			f.start(next)
		}
		f.raise(at, ir.Reraise, exception)
	})
	f.caught = outer
	f.leadTo(done)
}

// smallClause is the most expressions and statements that are copied to every way
// out of a try. A copy costs no test, and keeps a returned number unboxed.
const smallClause = 24

// isSmall reports whether a finally clause is short and holds no construct that
// would itself copy code.
func isSmall(final []*python.Node) bool {
	size := 0
	for _, statement := range final {
		statement.Walk(func(n *python.Node) bool {
			if n.Is(python.Try, python.Managed, python.Return, python.Break, python.Continue, python.Nested) {
				size += smallClause
			}
			if n.IsExpr() || n.IsStmt() {
				size++
			}
			return size <= smallClause
		})
	}
	return size <= smallClause
}

func (f *frame) copiedFinally(body func(), final []*python.Node) {
	leave := func() { f.statements(final) }
	failed := f.protectWithin(region{leave: leave}, body)
	leave()
	if failed != nil {
		f.handling(failed, func(exception ir.Value, _ func()) {
			leave()
			f.raise(f.atEnd(final), ir.Reraise, exception)
		})
	}
}

// atEnd returns where a frame stands once a finally clause has run.
func (f *frame) atEnd(final []*python.Node) int32 {
	last := final[len(final)-1]
	if intrinsicName(last.Get(python.FValue)) != "" || last.Has(python.FBody) {
		return ir.NoPosition
	}
	return f.at(last)
}

// sharedFinally is the one copy of a large finally clause, and the temporaries that
// say how to go on from it.
type sharedFinally struct {
	entry *ir.Block
	// why names the jump that waits, and value is what it returns. If an exception
	// waits instead it is not null, and previous is the one handled before it.
	why, value, exception, previous ir.Value
	used                            [jumpKinds]bool
}

var jumpNames = [jumpKinds]string{"return", "break", "continue", "pass"}

func (f *frame) enterFinally(s *sharedFinally, kind jumpKind, value ir.Value) {
	s.used[kind] = true
	f.passToFinally(s, kind, value, f.fn.Null(), f.fn.Null())
}

func (f *frame) passToFinally(s *sharedFinally, kind jumpKind, value, exception, previous ir.Value) {
	if value == ir.NoValue {
		value = f.none()
	}
	f.move(s.why, f.fn.Str(jumpNames[kind]))
	f.move(s.value, value)
	f.move(s.exception, exception)
	f.move(s.previous, previous)
	f.block.JumpTo(s.entry)
}

func (f *frame) sharedFinally(body func(), final []*python.Node) {
	s := &sharedFinally{
		entry: f.newBlock(), why: f.temp(ir.Object, nil), value: f.temp(ir.Object, nil),
		exception: f.nullableTemp(), previous: f.nullableTemp(),
	}
	failed := f.protectWithin(region{shared: s}, body)
	f.enterFinally(s, falling, ir.NoValue)
	if failed != nil {
		f.start(failed)
		exception := f.tidy(ir.Catch)
		f.passToFinally(s, falling, ir.NoValue, exception, f.tidy(ir.PushHandled, exception))
	}
	f.start(s.entry)
	pop := func() { f.ifPresent(s.exception, func() { f.tidy(ir.PopHandled, s.previous) }) }
	f.passOn(f.protectWithin(region{leave: pop, held: s.value}, func() {
		f.statements(final)
		f.ifPresent(s.exception, func() { f.raise(f.atEnd(final), ir.Reraise, s.exception) })
	}), pop)
	for kind := range falling {
		if s.used[kind] {
			other := f.newBlock()
			f.when(f.pure(ir.Is, s.why, f.fn.Str(jumpNames[kind])), other)
			f.jump(kind, s.value)
			f.start(other)
		}
	}
}

func (f *frame) ifPresent(value ir.Value, body func()) {
	present, done := f.newBlock(), f.newBlock()
	f.block.BranchOn(ir.IfPresent, value, present, done)
	f.start(present)
	body()
	f.leadTo(done)
}
