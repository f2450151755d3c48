package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Half the calls of a typical recursion only test an argument and return. The
// caller makes that test itself, and calls for the other cases.

// onlyTests reports whether a block does no more than compare its function's locals.
func (s *source) onlyTests(block *ir.Block) bool {
	return block.Hot && s.loops[block.Index] == nil && !slices.ContainsFunc(block.Ops, func(op ir.Op) bool {
		isTest := isComparison(op.Prim.Operator) && op.Prim.Result == ir.Bool
		return !isTest && !slices.Contains([]*ir.Prim{ir.LoadBound, ir.Is, ir.Not, ir.Move}, op.Prim)
	})
}

// hasBaseCase reports whether tests alone lead from a block to a return.
func (s *source) hasBaseCase(from *ir.Block, mostTests int) bool {
	if from == nil || mostTests < 0 || !s.onlyTests(from) {
		return false
	}
	return from.Exit == ir.Return || s.hasBaseCase(from.Next[0], mostTests-1) || s.hasBaseCase(from.Next[1], mostTests-1)
}

func (b *builder) mayPeel(target *source, params []*value) bool {
	const mostTests = 3
	return b.mayInline && len(target.CellVars) == 0 && !slices.Contains(params, nil) && target.hasBaseCase(target.Blocks[0], mostTests)
}

// callUnlessBaseCase is callDirectly, after the function's first tests have been run in place.
func (b *builder) callUnlessBaseCase(op *ir.Op, target *source, params []*value) bool {
	for slot, v := range params {
		if of := target.params[slot]; of != ir.Object {
			b.expect(v, kindOfRaw(of))
		}
	}
	depth := len(b.frames)
	b.peeling, b.unpeeled = true, nil
	result := b.runInPlace(target, b.object(b.operand(op.Args[0])), params)
	if b.peeling = false; b.gaveUp {
		return true
	}
	b.answer(op, result)
	if len(b.unpeeled) == 0 {
		return true
	}
	b.mayInline = false
	b.dropSpentTemps()
	returned := b.path
	for _, p := range b.unpeeled {
		p.frames = p.frames[:depth]
	}
	b.meet(b.unpeeled)
	b.markCheckpoint(b.here)
	args, _ := b.argumentsOf(op)
	params, _ = target.bind(args)
	b.callDirectly(op, b.operand(op.Args[0]), target, params)
	b.dropSpentTemps()
	b.meet([]*path{returned, b.path})
	return true
}
