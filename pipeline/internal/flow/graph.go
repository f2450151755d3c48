package flow

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Graph orders a function's blocks. It is valid while the function keeps its edges.
type Graph struct {
	f *ir.Func
	// Order has the reachable blocks, each before its successors, loops aside.
	Order []*ir.Block
}

// NewGraph orders a function's blocks.
func NewGraph(f *ir.Func) *Graph { return &Graph{f, reversePostorder(f)} }

// reversePostorder starts from the entry and from each block that the
// function's other version enters. It keeps its own stack, since a function may
// have any number of blocks in a row.
func reversePostorder(f *ir.Func) []*ir.Block {
	type visit struct {
		block *ir.Block
		done  bool
	}
	stack := make([]visit, 0, len(f.Blocks))
	for _, b := range slices.Backward(f.Blocks) {
		if b.Index == 0 || b.Point != 0 {
			stack = append(stack, visit{block: b})
		}
	}
	seen := make([]bool, len(f.Blocks))
	order := make([]*ir.Block, 0, len(f.Blocks))
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.done {
			order = append(order, top.block)
		} else if !seen[top.block.Index] {
			seen[top.block.Index] = true
			stack = append(stack, visit{top.block, true})
			push := func(next *ir.Block) {
				if next != nil && !seen[next.Index] {
					stack = append(stack, visit{block: next})
				}
			}
			// What is pushed last is visited first and so ordered last: handlers
			// come after the code that they guard, and a loop's exit after its body.
			push(top.block.Next[0])
			push(top.block.Next[1])
			for i := range top.block.Ops {
				if handler := top.block.Ops[i].OnFail; handler != stack[len(stack)-1].block {
					push(handler)
				}
			}
		}
	}
	slices.Reverse(order)
	return order
}

// Predecessors returns the sources of the edges into each block.
func (g *Graph) Predecessors() [][]*ir.Block {
	predecessors := make([][]*ir.Block, len(g.f.Blocks))
	for _, b := range g.Order {
		b.Successors(func(next *ir.Block) { predecessors[next.Index] = append(predecessors[next.Index], b) })
	}
	return predecessors
}

// Tidy sends edges past empty blocks, joins each block to the one before it if
// that is the only way in, and drops what cannot be reached.
func Tidy(f *ir.Func) {
	for _, b := range f.Blocks {
		for i := range b.Ops {
			b.Ops[i].OnFail = pastEmpty(b.Ops[i].OnFail)
		}
		b.Next = [2]*ir.Block{pastEmpty(b.Next[0]), pastEmpty(b.Next[1])}
	}
	order := reversePostorder(f)
	edgesInto := make([]int, len(f.Blocks))
	kept := make([]bool, len(f.Blocks))
	for _, b := range order {
		kept[b.Index] = true
		b.Successors(func(next *ir.Block) { edgesInto[next.Index]++ })
	}
	for _, b := range order {
		for kept[b.Index] && b.Exit == ir.Jump && edgesInto[b.Next[0].Index] == 1 && b.Next[0] != b && b.Next[0].Hot == b.Hot {
			next := b.Next[0]
			kept[next.Index] = false
			b.Ops = append(b.Ops, next.Ops...)
			b.Exit, b.Arg, b.Next, b.State = next.Exit, next.Arg, next.Next, next.State
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return !kept[b.Index] })
	for i, b := range f.Blocks {
		b.Index = i
	}
}

// pastEmpty follows jumps through empty blocks, and shortens the way for the next caller.
func pastEmpty(start *ir.Block) *ir.Block {
	const longestChain = 1 << 20 // ends a cycle of empty blocks
	end := start
	for steps := 0; end != nil && len(end.Ops) == 0 && end.Exit == ir.Jump && steps < longestChain; steps++ {
		end = end.Next[0]
	}
	for start != end {
		start.Next[0], start = end, start.Next[0]
	}
	return end
}

// Loop is a natural loop.
type Loop struct {
	Header *ir.Block
	Parent *Loop
}

// Holds reports whether another loop, which may be nil, is this one or inside it.
func (l *Loop) Holds(inner *Loop) bool {
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner == l
}

// Depth counts the loops around a block whose innermost is l, which may be nil.
func (l *Loop) Depth() (depth int) {
	for ; l != nil; l = l.Parent {
		depth++
	}
	return depth
}

// Loops returns the innermost loop around each block, or nil. Each loop must
// have one way in, as lowering's do.
func (g *Graph) Loops() []*Loop {
	rank := make([]int, len(g.f.Blocks))
	for i, b := range g.Order {
		rank[b.Index] = i
	}
	predecessors := g.Predecessors()
	loops := make([]*Loop, len(g.f.Blocks))
	for _, header := range slices.Backward(g.Order) {
		var pending []*ir.Block
		for _, source := range predecessors[header.Index] {
			if rank[source.Index] >= rank[header.Index] {
				pending = append(pending, source)
			}
		}
		if len(pending) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		loops[header.Index] = loop
		for len(pending) > 0 {
			b := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			inner := loops[b.Index]
			for inner != nil && inner.Parent != nil {
				inner = inner.Parent
			}
			switch {
			case inner == loop || rank[b.Index] < rank[header.Index]:
			case inner == nil:
				loops[b.Index] = loop
				pending = append(pending, predecessors[b.Index]...)
			default:
				inner.Parent = loop
				pending = append(pending, predecessors[inner.Header.Index]...)
			}
		}
	}
	return loops
}

// Expected marks the blocks that can be reached without any failure but one that is swallowed.
func (g *Graph) Expected() []bool {
	expected := make([]bool, len(g.f.Blocks))
	expected[0] = true
	for _, b := range g.Order {
		for _, next := range b.Next {
			if next != nil && expected[b.Index] {
				expected[next.Index] = true
			}
		}
		for i := range b.Ops {
			if handler := b.Ops[i].OnFail; expected[b.Index] && handler != nil && swallows(handler) {
				expected[handler.Index] = true
			}
		}
	}
	return expected
}

// swallows reports a handler that starts by trying to make a plain branch of an exception.
func swallows(handler *ir.Block) bool {
	return slices.ContainsFunc(handler.Ops[:min(len(handler.Ops), 2)], func(op ir.Op) bool { return op.Prim == ir.Swallow })
}
