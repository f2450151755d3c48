package numbers

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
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

func makeFloat(b *core.Builder, args []*core.Value) *core.Value {
	if v := b.Number(args[0]); v.Kind != core.Float {
		return b.NewScalar(core.Float, b.AsFloat(v))
	}
	return args[0]
}

func abs(b *core.Builder, args []*core.Value) *core.Value {
	if isLikelyComplex(args[0]) {
		parts := complexParts(b, args[0])
		return b.NewScalar(core.Float, b.Emit(complexAbs, parts[0].Raw, parts[1].Raw))
	}
	switch v := b.Number(args[0]); {
	case v.Kind == core.Float:
		return b.NewScalar(core.Float, b.Emit(floatAbs, v.Raw))
	case v.Kind == core.Mixed:
		return b.NewMixed(b.Emit(floatAbs, v.Raw), v.Whole)
	case v.Bounds.Low >= 0:
		return v
	default:
		negated := arithmetic(b, ir.Sub, b.KnownInt(0), v)
		raw := b.Emit(choose[ir.Int], b.Compare(ir.Lt, v, b.KnownInt(0)).Raw, negated.Raw, v.Raw)
		return b.NewInt(raw, interval.Of(0, max(v.Bounds.High, negated.Bounds.High)))
	}
}

// extreme is min or max: the first argument that no later one is better than.
func extreme(b *core.Builder, better ir.Operator, args []*core.Value) *core.Value {
	for _, v := range args {
		// The result has no box, and a NaN's identity can matter.
		if b.Number(v).Kind != core.Integer {
			b.Emit(core.RequireNotNaN, v.Raw)
		}
	}
	best := args[0]
	for _, v := range args[1:] {
		wins := b.Compare(better, v, best).Raw
		switch {
		case v.Kind == core.Integer && best.Kind == core.Integer:
			bounds := v.Bounds.Min(best.Bounds)
			if better == ir.Gt {
				bounds = v.Bounds.Max(best.Bounds)
			}
			best = b.NewInt(b.Emit(choose[ir.Int], wins, v.Raw, best.Raw), bounds)
		case v.Kind == core.Float && best.Kind == core.Float:
			best = b.NewScalar(core.Float, b.Emit(choose[ir.Float], wins, v.Raw, best.Raw))
		default:
			challenger, holder := b.AsMixed(v), b.AsMixed(best)
			best = b.NewMixed(b.Emit(choose[ir.Float], wins, challenger[0], holder[0]), b.Emit(choose[ir.Bool], wins, challenger[1], holder[1]))
		}
	}
	return best
}

func divmod(b *core.Builder, args []*core.Value) *core.Value {
	left, right := b.Number(args[0]), b.Number(args[1])
	return b.NewVirtual(core.VirtualTuple, arithmetic(b, ir.FloorDiv, left, right), arithmetic(b, ir.Mod, left, right))
}
