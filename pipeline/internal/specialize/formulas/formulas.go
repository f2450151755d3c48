// Package formulas decides whether a typed version tries a fused expression.
//
// The rules fuse whatever may be an expression of whole arrays, such as `rate * (a - b)`.
// A typed version often knows better: its variables are numbers. It then leaves the attempt
// out, and so keeps them unboxed. Either choice is right, since the ordinary code follows.
package formulas

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of expressions over whole arrays.
var Knowledge = core.Knowledge{Handlers: map[*ir.Prim]core.Handler{ir.MayFuse: mayFuse}}

func mayFuse(b *core.Builder, op *ir.Op) bool {
	hasOthers := b.Operand(op.Args[1]).Bounds.Low == 1
	if !hasOthers && !slices.ContainsFunc(b.Operands(op.Args[2:]), mayBeArray) {
		b.DefineAsIs(op.Out[0], b.KnownBool(false))
	} else if b.GaveUp = b.IsInlining(); !b.GaveUp {
		worthwhile := b.Emit(ir.MayFuse, b.Body.Str(b.NameArg(op, 0)), b.Body.Bool(true))
		b.DefineAsIs(op.Out[0], b.NewScalar(core.Boolean, worthwhile))
	}
	return true
}

func mayBeArray(v *core.Value) bool { return v.Hint.IsArray() || v.Likely() == core.Unknown }
