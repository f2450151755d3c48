// Package refcount places every retain and release.
//
// An owned temporary is released after its last use, or on the edge where it
// stops being live. A borrowed one costs nothing, and is made owned only if it
// outlives its loan. Edges share their releases: the objects held at any point
// are a node of one tree, and each node gets one block for each destination.
package refcount

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

type counter struct {
	f         *ir.Func
	index     *flow.Index
	live      *flow.Liveness
	deaths    [][]flow.Death // by block
	loans     []loan         // by value
	endedLoan bool

	stacks   map[stack]*stack
	cleanups map[cleanup]*ir.Block
}

// stack is the temporaries that hold a reference, newest on top. Equal stacks are one pointer.
type stack struct {
	top   ir.Value
	below *stack
}

type cleanup struct {
	held   *stack
	target *ir.Block
}

// Run counts the references of a function. It also adds to each Yield's
// arguments the temporaries that the suspended frame has to keep.
func Run(f *ir.Func) error {
	c := &counter{f: f, index: flow.NewIndex(f), stacks: map[stack]*stack{}, cleanups: map[cleanup]*ir.Block{}}
	c.live = c.index.LiveTemps()
	if err := c.live.Verify(); err != nil {
		return err
	}
	markNullable(f)
	c.deaths = make([][]flow.Death, len(f.Blocks))
	for _, b := range c.index.Order {
		c.deaths[b.Index] = c.live.Deaths(b)
	}
	c.findLoans()
	// Transfers go last, since the other blocks tell them by their having no operations.
	for _, b := range c.index.Order {
		if b.Exit != ir.Transfer {
			c.count(b)
		}
	}
	for _, b := range c.index.Order {
		if b.Exit == ir.Transfer {
			c.count(b)
		}
	}
	return nil
}

// markNullable passes what primitives say of their results on to temporaries.
func markNullable(f *ir.Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, op := range b.Ops {
				nullable := op.Prim.Nullable || op.Prim == ir.Move && f.Values[op.Args[0]].Nullable
				for _, v := range op.Out {
					if nullable && !f.Values[v].Nullable {
						f.Values[v].Nullable, changed = true, true
					}
				}
			}
		}
	}
}

func (c *counter) push(below *stack, v ir.Value) *stack {
	key := stack{v, below}
	if c.stacks[key] == nil {
		c.stacks[key] = &stack{v, below}
	}
	return c.stacks[key]
}

// remove takes values, all of which it holds, out of a stack.
func (c *counter) remove(held *stack, values []ir.Value) *stack {
	var above []ir.Value
	for left := len(values); left > 0; held = held.below {
		if values[left-1] == held.top || slices.Contains(values, held.top) {
			left--
		} else {
			above = append(above, held.top)
		}
	}
	for _, v := range slices.Backward(above) {
		held = c.push(held, v)
	}
	return held
}

// towards returns the block that releases what is held but not live at target, and goes there.
func (c *counter) towards(held *stack, target *ir.Block) *ir.Block {
	var missing []*stack
	next := target
	for ; held != nil; held = held.below {
		if known := c.cleanups[cleanup{held, target}]; known != nil {
			next = known
			break
		}
		missing = append(missing, held)
	}
	for _, held := range slices.Backward(missing) {
		if !c.live.Has(target, held.top) {
			b := c.f.NewBlock()
			b.Ops = []ir.Op{counting(ir.Release, held.top)}
			b.JumpTo(next)
			next = b
		}
		c.cleanups[cleanup{held, target}] = next
	}
	return next
}

func counting(prim *ir.Prim, v ir.Value) ir.Op { return ir.Op{Prim: prim, Args: []ir.Value{v}} }

// blockCounter rewrites one block.
type blockCounter struct {
	*counter
	ops  []ir.Op
	held *stack
	due  []ir.Value // dead, but not yet released
}

func (c *counter) count(b *ir.Block) {
	w := blockCounter{counter: c, ops: make([]ir.Op, 0, len(b.Ops)+len(b.Ops)/2)}
	var live []ir.Value // kept up only in a function that suspends
	c.live.Each(b, func(v ir.Value) {
		if c.isOwned(v) {
			w.held = c.push(w.held, v)
		}
		if c.f.Suspends() {
			live = append(live, v)
		}
	})
	deaths := c.deaths[b.Index]
	for i, op := range b.Ops {
		var dying []flow.Death
		dying, deaths = splitDeaths(deaths, i)
		var kept []ir.Value
		if op.Prim == ir.Yield {
			kept = slices.DeleteFunc(slices.Clone(live), func(v ir.Value) bool {
				return v == op.Args[0] && slices.Contains(dying, flow.Death{Op: i, Value: v}) && !c.handlerNeeds(&op, v)
			})
		}
		w.countOp(op, dying, kept)
		if !gluedAt(b, i+1) {
			w.releaseDue()
		}
		if c.f.Suspends() {
			live = append(live, op.Out...)
			for _, death := range slices.Backward(dying) {
				live = withoutLast(live, death.Value)
			}
		}
	}
	w.countExit(b)
	b.Ops = w.ops
}

func (w *blockCounter) countOp(op ir.Op, dying []flow.Death, kept []ir.Value) {
	var given []ir.Value
	for _, death := range dying {
		if !w.isOwned(death.Value) {
			continue
		}
		if w.givesAway(&op, death.Value) {
			given = append(given, death.Value)
		} else {
			w.due = append(w.due, death.Value)
		}
	}
	w.held = w.remove(w.held, given)
	for i, v := range op.Args {
		if op.Prim.StealsArg(i) || op.Prim == ir.Move && w.isOwned(op.Out[0]) {
			given = w.give(v, given)
		}
	}
	if op.OnFail != nil {
		op.OnFail = w.edgeTo(w.held, op.OnFail)
	}
	op.Args = append(slices.Clip(op.Args), kept...)
	w.ops = append(w.ops, op)
	for _, v := range op.Out {
		if w.isOwned(v) {
			if op.Prim.Lends != ir.Owned {
				w.ops = append(w.ops, counting(ir.Retain, v))
			}
			w.held = w.push(w.held, v)
		}
	}
}

// edgeTo returns the way to a block. A Transfer that carries borrowed
// objects is copied, so that it can retain them before anything is released.
func (w *blockCounter) edgeTo(held *stack, target *ir.Block) *ir.Block {
	if len(target.Ops) > 0 || target.Exit != ir.Transfer || !slices.ContainsFunc(target.State.Carried(), w.isBorrowed) {
		return w.towards(held, target)
	}
	releases := false
	for rest := held; rest != nil; rest = rest.below {
		releases = releases || !w.live.Has(target, rest.top)
	}
	if !releases {
		return target
	}
	own := w.f.NewBlock()
	own.Exit, own.State = ir.Transfer, target.State
	copied := blockCounter{counter: w.counter, held: held}
	copied.countExit(own)
	own.Ops = copied.ops
	return own
}

// give provides a reference to v: one of the spare ones, which it returns the rest of, or a new one.
func (w *blockCounter) give(v ir.Value, spare []ir.Value) []ir.Value {
	if len(spare) > 0 && spare[0] == v {
		return spare[1:]
	}
	if i := slices.Index(spare, v); i >= 0 {
		return slices.Delete(spare, i, i+1)
	}
	if info := &w.f.Values[v]; info.Type == ir.Object && info.Class != ir.Null {
		w.ops = append(w.ops, counting(ir.Retain, v))
	}
	return spare
}

func (w *blockCounter) releaseDue() {
	for _, v := range w.due {
		w.ops = append(w.ops, counting(ir.Release, v))
	}
	w.held, w.due = w.remove(w.held, w.due), w.due[:0]
}

func (w *blockCounter) countExit(b *ir.Block) {
	switch b.Exit {
	case ir.Return, ir.Transfer:
		var spare []ir.Value
		for held := w.held; held != nil; held = held.below {
			spare = append(spare, held.top)
		}
		b.ExitUses(func(v ir.Value) { spare = w.give(v, spare) })
		for _, v := range spare {
			w.ops = append(w.ops, counting(ir.Release, v))
		}
	case ir.IfPresent:
		absent := w.held
		if w.isOwned(b.Arg) {
			absent = w.remove(absent, []ir.Value{b.Arg})
		}
		b.Next = [2]*ir.Block{w.exitEdge(b, w.held, b.Next[0]), w.exitEdge(b, absent, b.Next[1])}
	case ir.Branch:
		b.Next = [2]*ir.Block{w.exitEdge(b, w.held, b.Next[0]), w.exitEdge(b, w.held, b.Next[1])}
	}
}

func (w *blockCounter) exitEdge(from *ir.Block, held *stack, target *ir.Block) *ir.Block {
	first := w.edgeTo(held, target)
	for b := first; b != target && b.Exit == ir.Jump; b = b.Next[0] {
		b.Hot = b.Hot || from.Hot && target.Hot
	}
	return first
}
