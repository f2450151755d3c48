package selection

import "github.com/pleach/pleach/pipeline/internal/ir"

// onTemporaries has the operators whose result can take the place of an operand, as NumPy's
// does with a large array. The third operand has a bit for each one that is not used again.
var onTemporaries = map[*ir.Prim]*ir.Prim{}

// The bits; see the runtime's numpy/vectors.h.
const leftIsTemporary = 2

func init() {
	for _, operator := range []ir.Operator{ir.Add, ir.Sub, ir.Mul, ir.TrueDiv} {
		general := ir.Binary[operator]
		onTemporaries[general] = variant(general, "temporary", ir.Int)
		choices[general] = append(choices[general], (*selector).temporaryOperand)
	}
}

func (s *selector) temporaryOperand(b *ir.Block, i int) bool {
	op, which := &b.Ops[i], 0
	for side, v := range op.Args {
		// Only the result of this very block is sure to be used once each time that it is made.
		if source := s.temps[v].source; s.private(v) && source.Prim != nil && source.Prim.Effect == ir.RunsCode &&
			source.Prim.Lends == ir.Owned && isAmong(source, b.Ops[max(0, i-farthestTemporary):i]) {
			which |= leftIsTemporary << side
		}
	}
	if which != 0 {
		op.Prim, op.Args = onTemporaries[op.Prim], append(op.Args[:2:2], s.f.Int(which))
	}
	return which != 0
}

// farthestTemporary keeps the search short.
const farthestTemporary = 64

func isAmong(op *ir.Op, ops []ir.Op) bool {
	for i := range ops {
		if &ops[i] == op {
			return true
		}
	}
	return false
}
