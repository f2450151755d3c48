package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// sweep removes the operations whose results are not needed. That is how a
// number loses its box: the builder keeps one wherever it had one. A handover
// carries a box only if something else needs it too.
func (b *builder) sweep() {
	needed := make([]bool, len(b.f.Values))
	definitions := map[ir.Value][]*ir.Op{}
	var pending []ir.Value
	need := func(v ir.Value) {
		if !needed[v] {
			needed[v], pending = true, append(pending, v)
		}
	}
	for _, block := range b.f.Blocks {
		for i := range block.Ops {
			if op := &block.Ops[i]; isIdle(op) {
				definitions[op.Out[0]] = append(definitions[op.Out[0]], op)
			} else {
				for _, v := range slices.Concat(op.Args, op.Out) {
					need(v)
				}
			}
		}
		if block.Handover == nil {
			block.ExitUses(need)
			continue
		}
		for i, v := range block.Handover.Carried {
			if !slices.Contains(b.optional[block.Handover], i) {
				need(v)
			}
		}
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
	for _, block := range b.f.Blocks {
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool { return isIdle(&op) && !needed[op.Out[0]] })
		for _, i := range b.optional[block.Handover] {
			if !needed[block.Handover.Carried[i]] {
				block.Handover.Carried[i] = b.f.Null()
			}
		}
	}
}

// isIdle reports whether an operation does nothing but give its result.
func isIdle(op *ir.Op) bool {
	prim := op.Prim
	return len(op.Out) == 1 && prim.Effect == ir.Pure && prim != ir.Receive && (prim.Fails == ir.Never || isBoxing(prim))
}

func isBoxing(prim *ir.Prim) bool {
	for k := range box {
		if prim == box[k] || prim == boxUnlessBoxed[k] {
			return true
		}
	}
	return false
}
