package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// consumer is a builtin's part in the loop over a generator expression.
type consumer struct {
	// take is given each item. It may jump to settled, to end the loop.
	take func(item ir.Value, settled *ir.Block)
	// exhausted runs if the items run out, and result gives the builtin's value.
	exhausted func()
	result    func() ir.Value
}

// mostDrained is how deep such loops nest in one function. Each is a second copy of
// its generator's code, so with no limit the copies would outgrow the source.
const mostDrained = 2

// consume calls a builtin on a generator expression. If it is the original builtin,
// no generator is made: the expression's loop hands over its items directly.
func (f *frame) consume(n *python.Node) ir.Value {
	generator := n.Get(python.FValue)
	callee := f.expression(n.Get(python.FFunc))
	inner := scope.Of(generator)
	if !generator.Is(python.Nested) || inner.Coroutine || f.reflective[inner] || !f.host.IsFunction() || f.drained == mostDrained {
		return f.value(n, ir.Call, callee, f.fn.Null(), f.expression(generator))
	}
	if callee == f.fn.Builtin(n.Str(python.FName)) {
		return f.drain(n, f.outermostIterator(generator))
	}
	// An iterator that only the loop sees need not be an object, so a short iterable
	// is evaluated on each path apart.
	iterator := func() ir.Value { return f.outermostIterator(generator) }
	if !isSmall([]*python.Node{generator.Get(python.FIter)}) {
		shared := iterator()
		iterator = func() ir.Value { return shared }
	}
	result, patched, done := f.temp(ir.Object, n), f.newBlock(), f.newBlock()
	f.when(f.op(f.at(n), ir.IsBuiltin, callee, f.fn.Builtin(n.Str(python.FName))), patched)
	f.move(result, f.drain(n, iterator()))
	f.block.JumpTo(done)

	f.start(patched)
	function := f.plainClosure(generator, f.nestedCode(generator))
	made := f.value(generator, ir.Call, function, f.fn.Null(), iterator())
	f.move(result, f.value(n, ir.Call, callee, f.fn.Null(), made))
	f.leadTo(done)
	return result
}

func (f *frame) drain(n *python.Node, iterator ir.Value) ir.Value {
	generator, outerSink := n.Get(python.FValue), f.sink
	c, settled := f.consumerFor(n), f.newBlock()
	f.drained++
	f.inline(generator, f.atConsumer(n), iterator, func(outside *handler) {
		f.sink = func(item ir.Value) {
			// What the builtin raises has not passed through the generator.
			inside := f.handler
			f.handler = outside
			c.take(item, settled)
			f.handler = inside
		}
		f.statements(generator.List(python.FBody))
		if c.exhausted != nil {
			c.exhausted()
		}
		f.leadTo(settled)
	})
	f.sink = outerSink
	f.drained--
	return c.result()
}

// atConsumer returns the position of the builtin's work. Where CPython also does
// that work in line, it points at the name alone.
func (f *frame) atConsumer(n *python.Node) int32 {
	callee := n.Get(python.FFunc)
	if f.minor >= 14 && isNamed(callee, "any", "all", "tuple") || f.minor >= 15 && isNamed(callee, "list", "set") {
		return f.at(callee)
	}
	return f.at(n)
}

func (f *frame) consumerFor(n *python.Node) consumer {
	at := f.atConsumer(n)
	collect := func(build, add *ir.Prim, owner *python.Node) consumer {
		items := f.valueAt(owner, at, build)
		return consumer{take: func(item ir.Value, _ *ir.Block) { f.op(at, add, items, item) }, result: func() ir.Value { return items }}
	}
	switch name := n.Str(python.FName); name {
	case "list":
		return collect(ir.BuildList, ir.ListAppend, n)
	case "set":
		return collect(ir.BuildSet, ir.SetAdd, n)
	case "tuple":
		c := collect(ir.BuildList, ir.ListAppend, nil)
		items := c.result()
		c.result = func() ir.Value { return f.valueAt(n, at, ir.ListToTuple, items) }
		return c
	case "any", "all":
		return f.search(n, name == "any")
	case "min":
		return f.extreme(n, ir.Lt)
	case "max":
		return f.extreme(n, ir.Gt)
	}
	if f.minor >= 12 {
		return f.correctedSummation(n)
	}
	return f.summation(n)
}

// search stops at the first item whose truth is the one wanted.
func (f *frame) search(n *python.Node, wanted bool) consumer {
	at, answer := f.atConsumer(n), f.temp(ir.Bool, nil)
	return consumer{
		take: func(item ir.Value, settled *ir.Block) {
			found, next := f.newBlock(), f.newBlock()
			if truth := f.op(at, ir.Truth, item); wanted {
				f.block.BranchOn(ir.Branch, truth, found, next)
			} else {
				f.block.BranchOn(ir.Branch, truth, next, found)
			}
			f.start(found)
			f.move(answer, f.fn.Bool(wanted))
			f.block.JumpTo(settled)
			f.start(next)
		},
		exhausted: func() { f.move(answer, f.fn.Bool(!wanted)) },
		result:    func() ir.Value { return f.box(n, answer) },
	}
}

// extreme keeps the first item that no later one beats.
func (f *frame) extreme(n *python.Node, beats ir.Operator) consumer {
	at, best, found := f.at(n), f.temp(ir.Object, n), f.temp(ir.Bool, nil)
	f.move(best, f.integer(0))
	f.move(found, f.fn.Bool(false))
	return consumer{
		take: func(item ir.Value, _ *ir.Block) {
			better, next := f.newBlock(), f.newBlock()
			f.when(found, better)
			f.block.BranchOn(ir.Branch, f.op(at, ir.Test[beats], item, best), better, next)
			f.start(better)
			f.move(best, item)
			f.move(found, f.fn.Bool(true))
			f.leadTo(next)
		},
		result: func() ir.Value {
			empty, done := f.newBlock(), f.newBlock()
			f.block.BranchOn(ir.Branch, found, done, empty)
			// The builtin raises its own error, whose words depend on the version.
			f.start(empty)
			f.move(best, f.valueAt(n, at, ir.Call, f.fn.Builtin(n.Str(python.FName)), f.fn.Null(), f.fn.Str("")))
			f.leadTo(done)
			return best
		},
	}
}

func (f *frame) summation(n *python.Node) consumer {
	at, total := f.at(n), f.temp(ir.Object, n)
	f.move(total, f.integer(0))
	return consumer{
		take:   func(item ir.Value, _ *ir.Block) { f.move(total, f.valueAt(n, at, ir.Binary[ir.Add], total, item)) },
		result: func() ir.Value { return total },
	}
}

// correctedSummation also keeps the rounding errors of floats, to add at the end.
func (f *frame) correctedSummation(n *python.Node) consumer {
	at, total, correction := f.at(n), f.temp(ir.Object, n), f.temp(ir.Object, nil)
	f.move(total, f.integer(0))
	f.move(correction, f.fn.Const(f.fn.Module.Constants.Float(0)))
	return consumer{
		take: func(item ir.Value, _ *ir.Block) {
			next := f.results([]*python.Node{n, nil}, at, ir.SumStep, total, correction, item)
			f.move(total, next[0])
			f.move(correction, next[1])
		},
		result: func() ir.Value { return f.valueAt(n, at, ir.SumEnd, total, correction) },
	}
}
