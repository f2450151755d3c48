package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Many an except clause only supplies a default, as in
//
//	try:
//	    count = counts[key]
//	except KeyError:
//	    count = 0
//
// Nothing can then tell whether the exception got a traceback, or was ever the one being handled.
// So the clause is lowered a second time, as a branch that does without both. That branch counts
// as expected, and a typed version follows it.

// swallow puts such a branch at the start of the block in which a try's new exceptions arrive.
func (f *frame) swallow(h *handler, clause *python.Node) {
	classes := f.globalsNamedBy(clause.Get(python.FType))
	body := clause.List(python.FBody)
	if h.raised == nil || classes == nil || len(body) != 1 || !f.isQuiet(body[0]) {
		return
	}
	resumed, usual, done := f.block, f.newBlock(), f.newBlock()
	f.aside(usual, func() {
		f.tidy(ir.Traceback)
		f.block.JumpTo(h.pending)
	})
	f.block, *h.raised = h.raised, ir.Block{Index: h.raised.Index}
	replaced, exception := f.fn.Null(), f.temp(ir.Object, nil)
	if body[0].Kind == python.Assign {
		replaced = f.pure(ir.Peek, f.slotOf(f.symbolOf(body[0].List(python.FTargets)[0])))
	}
	f.block.Ops = append(f.block.Ops, ir.Op{
		Prim: ir.Swallow, Out: []ir.Value{exception}, Args: []ir.Value{f.fn.Const(f.pool.Names(classes)), replaced}, OnFail: usual, Pos: ir.NoPosition,
	})
	f.pure(ir.Keep, exception)
	f.statement(body[0])
	f.block.JumpTo(done)
	f.block = resumed
	f.leadTo(done)
}

// globalsNamedBy returns the names in a clause's class or tuple of classes, or nil unless all are globals.
func (f *frame) globalsNamedBy(classes *python.Node) (names []string) {
	all := []*python.Node{classes}
	if classes.Is(python.Tuple) {
		all = classes.List(python.FElts)
	}
	for _, class := range all {
		if !class.Is(python.Name) || f.storageOf(f.symbolOf(class)) != inGlobals {
			return nil
		}
		names = append(names, f.symbolOf(class).Name)
	}
	return names
}

// isQuiet reports a statement that runs no other code and cannot fail.
func (f *frame) isQuiet(n *python.Node) bool {
	switch value := n.Get(python.FValue); n.Kind {
	case python.Return:
		return value == nil || value.Is(python.Constant)
	case python.Assign:
		targets := n.List(python.FTargets)
		return value.Is(python.Constant) && len(targets) == 1 && targets[0].Is(python.Name) && f.storageOf(f.symbolOf(targets[0])) == inSlot
	}
	return n.Is(python.Pass, python.Break, python.Continue)
}
