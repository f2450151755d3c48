package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// sweep removes the operations whose results are not needed. That is how a
// number loses its box: the builder keeps one wherever it had one. A deoptimisation
// carries a box only if something else needs it too.
func (b *Builder) sweep() {
	needed := make([]bool, len(b.Body.Values))
	definitions := map[ir.Value][]*ir.Op{}
	var pending []ir.Value
	need := func(v ir.Value) {
		if !needed[v] {
			needed[v], pending = true, append(pending, v)
		}
	}
	for _, block := range b.Body.Blocks {
		for i := range block.Ops {
			if op := &block.Ops[i]; isIdle(op) {
				definitions[op.Out[0]] = append(definitions[op.Out[0]], op)
			} else {
				for _, v := range slices.Concat(op.Args, op.Out) {
					need(v)
				}
			}
		}
		if block.State == nil {
			block.ExitUses(need)
			continue
		}
		for _, local := range block.State.Locals {
			need(local.Bound)
		}
		eachState(block.State, func(state *ir.ValueState) {
			if !b.optionalBoxes[state] {
				for _, v := range state.Words {
					need(v)
				}
			}
		})
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, op := range definitions[v] {
			for _, arg := range op.Args {
				need(arg)
			}
		}
	}
	for _, block := range b.Body.Blocks {
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool { return isIdle(&op) && !needed[op.Out[0]] })
		if block.State == nil {
			continue
		}
		eachState(block.State, func(state *ir.ValueState) {
			if b.optionalBoxes[state] && state.Form == ir.AsWord && !needed[state.Words[0]] {
				*state = ir.ValueState{Form: ir.AsNull}
			}
		})
		block.State.Changed()
	}
}

// eachState visits the states of a deoptimisation and their parts, maybe more than once.
func eachState(frame *ir.FrameState, visit func(*ir.ValueState)) {
	var descend func(state *ir.ValueState)
	descend = func(state *ir.ValueState) {
		visit(state)
		for _, part := range state.Parts {
			descend(part)
		}
	}
	for _, local := range frame.Locals {
		descend(local.Value)
	}
	for _, temp := range frame.Temps {
		descend(temp)
	}
}

// isIdle reports whether an operation does nothing but give its result.
func isIdle(op *ir.Op) bool {
	prim := op.Prim
	return len(op.Out) == 1 && prim.Effect == ir.Pure && prim != ir.Receive && !prim.Binds && (prim.Fails == ir.Never || isBoxing(prim))
}

func isBoxing(prim *ir.Prim) bool {
	for k := range box {
		if prim == box[k] || prim == boxUnlessBoxed[k] {
			return true
		}
	}
	return false
}
