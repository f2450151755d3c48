package core

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// This is loop-invariant code motion for guards. If nothing but the poll at a loop's head
// can run other code, then globals and the code of functions change only when that poll
// serves a request, and so does everything else if the loop writes nothing. So they are
// checked before the loop, and again after each such request:
//
//	entry --> invariants --> body --> is a poll due? --no--> body
//	              ^                        | yes
//	              +--------- poll <--------+

// hoistInvariants does that for each innermost loop that has any such guard.
func hoistInvariants(f *ir.Func) {
	graph := flow.NewGraph(f)
	loops, blocksOf, hasInner := graph.Loops(), map[*flow.Loop][]*ir.Block{}, map[*flow.Loop]bool{}
	for _, block := range graph.Order {
		if loop := loops[block.Index]; loop != nil {
			blocksOf[loop], hasInner[loop.Parent] = append(blocksOf[loop], block), true
		}
	}
	sources := graph.Predecessors()
	for _, block := range graph.Order {
		loop := loops[block.Index]
		if loop == nil || loop.Header != block || hasInner[loop] || !isQuietLoop(f, blocksOf[loop]) {
			continue
		}
		if invariants := takeInvariants(f, blocksOf[loop]); len(invariants) > 0 {
			isInside := func(source *ir.Block) bool { return loops[source.Index] == loop }
			rotate(f, block, slices.DeleteFunc(slices.Clone(sources[block.Index]), isInside), invariants)
		}
	}
}

// pollOps counts the operations with which a loop's head starts: the poll, and the guard that follows it.
const pollOps = 2

// isQuietLoop reports whether a loop, whose first block is its head, runs no code and frees nothing but numbers.
func isQuietLoop(f *ir.Func, blocks []*ir.Block) bool {
	head := blocks[0].Ops
	if len(head) < pollOps || head[0].Prim != ir.PollAndTell || head[1].Prim != requireUnobserved {
		return false
	}
	isOwned := func(v ir.Value) bool { return f.Values[v].Type == ir.Object && !f.Values[v].Inert }
	for i, block := range blocks {
		for j, op := range block.Ops {
			switch prim := op.Prim; {
			case i == 0 && j < pollOps, op.Shadows():
			case prim.Effect != ir.Pure && (prim.Effect != ir.Writes || len(op.Out) > 0), op.Binds(), prim == ir.Keep, prim == requireUnobserved:
				return false
			case prim.Cache.Kind == WideCache.Kind, prim.Result == ir.Address && strings.HasPrefix(prim.Cache.Kind, ir.StoreCache.Kind):
				return false // an instance's dict may be a module's globals too
			case prim.Lends == 0 && prim != ir.Move && slices.ContainsFunc(op.Out, isOwned):
				return false
			}
		}
	}
	return true
}

// takeInvariants removes the steady operations that every turn does, on operands that no turn changes.
func takeInvariants(f *ir.Func, blocks []*ir.Block) []ir.Op {
	invariants, isTaken := takeReads(blocks), map[ir.Value]bool{}
	for _, op := range invariants {
		if op.Prim.Steady && op.Prim.Cache.Kind != "" && len(op.Out) > 0 {
			isTaken[op.Out[0]] = true
		}
	}
	varies := func(v ir.Value) bool { return f.Values[v].Class == ir.Temp && !isTaken[v] }
	for _, block := range blocks {
		if !isOnEveryTurn(block, blocks) {
			continue
		}
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool {
			if !op.Prim.Steady && op.Prim != ir.Is || slices.ContainsFunc(op.Args, varies) {
				return false
			}
			for _, v := range op.Out {
				isTaken[v] = true
			}
			invariants = append(invariants, op)
			return true
		})
	}
	return invariants
}

// takeReads removes the invariant reads of a loop that writes nothing. A read relies on the tests
// before it, so this stops at the first that has to stay although its operands are invariant.
func takeReads(blocks []*ir.Block) (reads []ir.Op) {
	isAssigned := map[ir.Value]bool{}
	for _, block := range blocks {
		for _, op := range block.Ops {
			if op.Prim.Effect == ir.Writes {
				return nil
			}
			for _, v := range op.Out {
				isAssigned[v] = true
			}
		}
	}
	varies := func(v ir.Value) bool { return isAssigned[v] }
	hasStopped := false
	for _, block := range blocks {
		if hasStopped || !isOnEveryTurn(block, blocks) {
			break
		}
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool {
			if hasStopped || slices.ContainsFunc(op.Args, varies) {
				return false
			}
			if !isRead(&op) {
				hasStopped = op.Prim.IsGuard()
				return false
			}
			for _, v := range op.Out {
				delete(isAssigned, v)
			}
			reads = append(reads, op)
			return true
		})
		hasStopped = hasStopped || block.Exit != ir.Jump && !varies(block.Arg)
	}
	return reads
}

// isRead reports an operation that depends only on its operands and on the heap.
func isRead(op *ir.Op) bool {
	prim := op.Prim
	isPlain := prim.Effect == ir.Pure && prim.Needs == 0 && prim.Cache.Kind == "" && (prim.Fails == ir.Never || prim.IsGuard())
	return prim.Steady || isPlain && prim != ir.Move && !op.Shadows()
}

// isOnEveryTurn reports whether there is no way round a loop that avoids a block. The loop's blocks are in order.
func isOnEveryTurn(avoided *ir.Block, blocks []*ir.Block) bool {
	head := blocks[0]
	isReached := map[*ir.Block]bool{}
	for _, block := range blocks {
		if block != avoided && (block == head || isReached[block]) {
			isReached[block.Next[0]], isReached[block.Next[1]] = true, true
		}
	}
	return !isReached[head]
}

// rotate moves the poll to the end of a turn. A hoisted guard deoptimises to just after the poll.
func rotate(f *ir.Func, head *ir.Block, entries []*ir.Block, invariants []ir.Op) {
	body, serve, check := f.NewBlock(), f.NewBlock(), f.NewBlock()
	index := body.Index
	*body = *head
	body.Index, body.Ops, serve.Ops = index, head.Ops[pollOps:], slices.Clip(head.Ops[:pollOps])
	for i := range invariants {
		if invariants[i].OnFail != nil {
			invariants[i].OnFail = serve.Ops[1].OnFail
		}
	}
	check.Hot, check.Ops = head.Hot, invariants
	check.JumpTo(body)
	serve.JumpTo(check)
	isDue := f.NewTemp(ir.Bool, nil)
	head.Ops = []ir.Op{{Prim: ir.PollIsDue, Out: []ir.Value{isDue}, Pos: ir.NoPosition}}
	head.BranchOn(ir.Branch, isDue, serve, body)
	for _, entry := range entries {
		for i, next := range entry.Next {
			if next == head {
				entry.Next[i] = check
			}
		}
	}
}
