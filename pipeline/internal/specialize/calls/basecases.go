package calls

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Half the calls of a typical recursion only test an argument and return. The
// caller makes that test itself, and calls for the other cases.

// hasBaseCase reports whether tests alone lead from a block to a return.
func hasBaseCase(s *core.Source, from *ir.Block, mostTests int) bool {
	if from == nil || mostTests < 0 || !s.OnlyTests(from) {
		return false
	}
	return from.Exit == ir.Return || hasBaseCase(s, from.Next[0], mostTests-1) || hasBaseCase(s, from.Next[1], mostTests-1)
}

func mayPeel(b *core.Builder, target *core.Source, params []*core.Value) bool {
	const mostTests = 3
	return b.IsTryingToInline() && len(target.CellVars) == 0 && !slices.Contains(params, nil) && hasBaseCase(target, target.Blocks[0], mostTests)
}

// callUnlessBaseCase is callDirectly, after the function's first tests have been run in place.
func callUnlessBaseCase(b *core.Builder, op *ir.Op, target *core.Version, params []*core.Value) bool {
	unboxArguments(b, target, params)
	result, unfinished := b.RunFirstTests(target.Source, b.Object(b.Operand(op.Args[0])), params)
	if b.GaveUp {
		return true
	}
	b.Answer(op, result)
	if len(unfinished) == 0 {
		return true
	}
	b.StopInlining()
	b.DropSpentTemps()
	returned := b.Path
	b.Meet(unfinished)
	b.CheckpointHere()
	args, _ := b.ArgumentsOf(op)
	params, _ = target.Bind(args)
	callDirectly(b, op, b.Operand(op.Args[0]), target, params)
	b.DropSpentTemps()
	b.Meet([]*core.Path{returned, b.Path})
	return true
}
