package specialize

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// readOnce returns what was read under a key since the last effect, or else reads it.
func (b *builder) readOnce(key reading, read func() ir.Value) *value {
	if b.read[key] == nil {
		b.read[key] = b.borrowed(read())
	}
	return b.read[key]
}

// loadGlobal reads a global behind a guard where that can lead to something
// better than the general version has. Each guard makes the code longer.
func (b *builder) loadGlobal(op *ir.Op) bool {
	name, prim := b.nameArg(op, 0), peekGlobal
	hint := b.frame().source.hintOf(op.Out[0])
	worthwhile := operandKind(hint) != unknown
	switch hint := sole(hint); hint.Kind {
	case facts.Builtin:
		worthwhile = builtinCalls[hint.Name] != nil
		if hint.Name == name && !strings.Contains(name, ".") {
			prim = peekBuiltin
		}
	case facts.Module:
		worthwhile = hint.Name == "math"
	case facts.Function, facts.ClassType, facts.Instance:
		worthwhile = true
	}
	if rest := b.here.block.Ops[b.here.op+1:]; !b.isInlining() && len(rest) > 0 && rest[0].Prim == ir.IsBuiltin {
		worthwhile, prim = true, peekBuiltin
	}
	if !worthwhile && !b.isInlining() && b.checkpoint.block == nil {
		return false
	}
	if !worthwhile && !b.isInlining() && prim == peekBuiltin {
		return false // selection has its own forms for calls of builtins
	}
	return b.define(op.Out[0], b.readOnce(reading{name: name}, func() ir.Value { return b.emit(prim, b.f.Str(name)) }))
}

func (b *builder) loadCell(op *ir.Op) bool {
	cell := b.operand(op.Args[0])
	if !b.isInlining() && b.checkpoint.block == nil && sole(b.top.hintOf(op.Out[0])) == noHint {
		return false
	}
	return b.define(op.Out[0], b.readOnce(reading{owner: cell.id}, func() ir.Value { return b.emit(peekCell, b.object(cell)) }))
}

func (b *builder) storeCell(op *ir.Op) bool {
	cell, v := b.operand(op.Args[0]), b.operand(op.Args[1])
	store := b.prepareStore(v)
	store(b.emit(cellPlace, b.object(cell)), cell)
	return true
}
