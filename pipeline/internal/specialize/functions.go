package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

var (
	floatAbs = ir.Computation("math_fabs", ir.Float, ir.Float)
	// choose(Bool, if so, if not), by the type of the choices.
	choose = map[ir.Type]*ir.Prim{
		ir.Int:   ir.Computation("choose_int", ir.Int, ir.Bool, ir.Int, ir.Int),
		ir.Float: ir.Computation("choose_float", ir.Float, ir.Bool, ir.Float, ir.Float),
		ir.Bool:  ir.Computation("choose_bool", ir.Bool, ir.Bool, ir.Bool, ir.Bool),
	}
)

func (b *builder) makeFloat(args []*value) *value {
	if v := b.number(args[0]); v.kind != float {
		return b.newScalar(float, b.asFloat(v))
	}
	return args[0]
}

func (b *builder) abs(args []*value) *value {
	if isLikelyComplex(args[0]) {
		parts := b.complexParts(args[0])
		return b.newScalar(float, b.emit(complexAbs, parts[0].raw, parts[1].raw))
	}
	switch v := b.number(args[0]); {
	case v.kind == float:
		return b.newScalar(float, b.emit(floatAbs, v.raw))
	case v.kind == mixed:
		return b.newMixed(b.emit(floatAbs, v.raw), v.whole)
	case v.bounds.Low >= 0:
		return v
	default:
		negated := b.arithmetic(ir.Sub, b.knownInt(0), v)
		raw := b.emit(choose[ir.Int], b.compare(ir.Lt, v, b.knownInt(0)).raw, negated.raw, v.raw)
		return b.newInt(raw, interval.Of(0, max(v.bounds.High, negated.bounds.High)))
	}
}

// extreme is min or max: the first argument that no later one is better than.
func (b *builder) extreme(better ir.Operator, args []*value) *value {
	for _, v := range args {
		// The result has no box, and a NaN's identity can matter.
		if b.number(v).kind != integer {
			b.emit(requireNotNaN, v.raw)
		}
	}
	best := args[0]
	for _, v := range args[1:] {
		wins := b.compare(better, v, best).raw
		switch {
		case v.kind == integer && best.kind == integer:
			bounds := v.bounds.Min(best.bounds)
			if better == ir.Gt {
				bounds = v.bounds.Max(best.bounds)
			}
			best = b.newInt(b.emit(choose[ir.Int], wins, v.raw, best.raw), bounds)
		case v.kind == float && best.kind == float:
			best = b.newScalar(float, b.emit(choose[ir.Float], wins, v.raw, best.raw))
		default:
			challenger, holder := b.asMixed(v), b.asMixed(best)
			best = b.newMixed(b.emit(choose[ir.Float], wins, challenger[0], holder[0]), b.emit(choose[ir.Bool], wins, challenger[1], holder[1]))
		}
	}
	return best
}

func (b *builder) divmod(args []*value) *value {
	left, right := b.number(args[0]), b.number(args[1])
	return b.newVirtual(virtualTuple, b.arithmetic(ir.FloorDiv, left, right), b.arithmetic(ir.Mod, left, right))
}
