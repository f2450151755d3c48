package containers

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// These are the steps of a sequence pattern. For `match x, y:` each is decided at once, and no tuple is made.

func isSequence(b *core.Builder, op *ir.Op) bool {
	k := b.Operand(op.Args[0]).Kind
	return (k == core.VirtualTuple || k == core.Tuple || k == core.List) && b.Answer(op, b.KnownBool(true))
}

func hasLength(b *core.Builder, op *ir.Op) bool {
	subject := b.Operand(op.Args[0])
	if k := subject.Likely(); k != core.VirtualTuple && k != core.Tuple && k != core.List {
		return false
	}
	operator := ir.Eq
	if b.Walked().Values[op.Args[2]].Int == 1 {
		operator = ir.Ge
	}
	return b.Answer(op, b.Compare(operator, length(b, []*core.Value{subject}), b.KnownInt(b.Walked().Values[op.Args[1]].Int)))
}

// matchedItem reads what a class pattern found.
func matchedItem(b *core.Builder, op *ir.Op) bool {
	found := b.Operand(op.Args[0])
	return found.Kind == core.VirtualTuple && b.Answer(op, found.Parts[b.Walked().Values[op.Args[1]].Int])
}
