package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Half the calls of a typical recursion only test an argument and return. The
// caller makes that test itself, and calls for the other cases.

// hasBaseCase reports whether tests alone lead from a block to a return.
func hasBaseCase(s *source, from *ir.Block, mostTests int) bool {
	if from == nil || mostTests < 0 || !s.onlyTests(from) {
		return false
	}
	return from.Exit == ir.Return || hasBaseCase(s, from.Next[0], mostTests-1) || hasBaseCase(s, from.Next[1], mostTests-1)
}

func (b *builder) mayPeel(target *source, params []*value) bool {
	const mostTests = 3
	return b.mayInline && len(target.CellVars) == 0 && !slices.Contains(params, nil) && hasBaseCase(target, target.Blocks[0], mostTests)
}

// callUnlessBaseCase is callDirectly, after the function's first tests have been run in place.
func (b *builder) callUnlessBaseCase(op *ir.Op, target *version, params []*value) bool {
	b.unboxArguments(target, params)
	result, unfinished := b.runFirstTests(target.source, b.object(b.operand(op.Args[0])), params)
	if b.gaveUp {
		return true
	}
	b.answer(op, result)
	if len(unfinished) == 0 {
		return true
	}
	b.mayInline = false
	b.dropSpentTemps()
	returned := b.path
	b.meet(unfinished)
	b.markCheckpoint(b.here)
	args, _ := b.argumentsOf(op)
	params, _ = target.bind(args)
	b.callDirectly(op, b.operand(op.Args[0]), target, params)
	b.dropSpentTemps()
	b.meet([]*path{returned, b.path})
	return true
}
