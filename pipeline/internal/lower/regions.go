package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// handler is where the failures of one protected region go. Its blocks are made
// on first use, and whoever opened it fills in pending.
type handler struct {
	// raised adds the frame to the traceback of a new exception, and leads to
	// pending, where one that is raised again arrives directly.
	raised, pending *ir.Block
}

func (f *frame) pending() *ir.Block {
	if f.handler.pending == nil {
		f.handler.pending = f.newBlock()
	}
	return f.handler.pending
}

func (f *frame) raised() *ir.Block {
	h := f.handler
	if h.raised == nil {
		h.raised = f.newBlock()
		f.aside(h.raised, func() {
			f.tidy(ir.Traceback)
			f.block.JumpTo(f.pending())
		})
	}
	return h.raised
}

// protect lowers body with a handler of its own. It returns the block in which its
// exceptions arrive, or nil if it cannot fail.
func (f *frame) protect(body func()) *ir.Block {
	outer, inner := f.handler, &handler{}
	f.handler = inner
	body()
	f.handler = outer
	return inner.pending
}

// passOn fills the block that protect returned with cleanup, after which the
// exception goes on its way.
func (f *frame) passOn(failed *ir.Block, cleanup func()) {
	if failed != nil {
		f.aside(failed, func() {
			cleanup()
			f.block.JumpTo(f.pending())
		})
	}
}

// region is a construct that return, break or continue must attend to on the way out.
// Python nests at most 20 of them, so the work of one jump is bounded.
type region struct {
	outer *region
	// handler is the one in force outside.
	handler *handler
	// leave, if set, emits what leaving takes.
	leave func()
	// held is an object that lives as long as the region, though nothing may read it.
	held ir.Value
	// next and done are where continue and break go, in a loop.
	next, done *ir.Block
	// shared is the finally clause that jumps must go through.
	shared *sharedFinally
}

// within lowers body inside a region.
func (f *frame) within(r region, body func()) {
	r.outer, r.handler = f.region, f.handler
	f.region = &r
	body()
	f.region = r.outer
}

// protectWithin is both protect and within.
func (f *frame) protectWithin(r region, body func()) (failed *ir.Block) {
	f.within(r, func() { failed = f.protect(body) })
	return failed
}

// jumpKind is a way out of a region.
type jumpKind uint8

const (
	returning jumpKind = iota
	breaking
	continuing
	falling
	jumpKinds
)

// jump leaves regions up to the nearest loop, or to return value from the function.
func (f *frame) jump(kind jumpKind, value ir.Value) {
	inner, handler := f.region, f.handler
	f.unwind(kind, value)
	f.region, f.handler = inner, handler
	f.start(f.newBlock())
}

func (f *frame) unwind(kind jumpKind, value ir.Value) {
	for r := f.region; r != nil; r = r.outer {
		f.region, f.handler = r.outer, r.handler
		if r.shared != nil {
			f.enterFinally(r.shared, kind, value)
			return
		}
		if kind == continuing && r.next != nil {
			f.block.JumpTo(r.next)
			return
		}
		if r.held != ir.NoValue {
			f.pure(ir.Keep, r.held)
		}
		if r.leave != nil {
			f.leaveHolding(r, value)
		}
		if kind == breaking && r.done != nil {
			f.block.JumpTo(r.done)
			return
		}
	}
	f.returnValue(value)
}

// leaveHolding leaves a region without letting go of the value being returned.
func (f *frame) leaveHolding(r *region, value ir.Value) {
	if value == ir.NoValue || f.fn.Values[value].Class != ir.Temp {
		r.leave()
		return
	}
	f.within(region{held: value}, r.leave)
}

func (f *frame) returnValue(value ir.Value) { f.block.Exit, f.block.Arg = ir.Return, value }

// keepHeld keeps what the regions hold alive up to here. It is needed where
// control cannot come back to read them.
func (f *frame) keepHeld() {
	for r := f.region; r != nil; r = r.outer {
		if r.held != ir.NoValue {
			f.pure(ir.Keep, r.held)
		}
	}
}

// raise emits an operation that always fails.
func (f *frame) raise(at int32, prim *ir.Prim, args ...ir.Value) {
	target := f.pending
	if prim != ir.Reraise && prim != ir.Resume {
		target = f.raised
	}
	edge := target()
	for r := f.region; r != nil; r = r.outer {
		if r.held != ir.NoValue {
			edge = f.newBlock()
			f.aside(edge, func() {
				f.keepHeld()
				f.block.JumpTo(target())
			})
			break
		}
	}
	f.emit(ir.Op{Prim: prim, Args: args, Pos: at, OnFail: edge})
}

func (f *frame) raiseStatement(n *python.Node) {
	if n.Get(python.FExc) == nil {
		f.raise(f.at(n), ir.Reraise, f.op(f.at(n), ir.Handled))
		return
	}
	exception, cause := f.expression(n.Get(python.FExc)), f.optional(n.Get(python.FCause))
	f.raise(f.at(n), ir.Raise, exception, cause)
}
