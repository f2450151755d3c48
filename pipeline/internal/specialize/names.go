package specialize

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// namesKnowledge is of globals and of the cells of closures.
var namesKnowledge = knowledge{Handlers: map[*ir.Prim]handler{
	ir.LoadGlobal: (*builder).loadGlobal, ir.LoadCell: (*builder).loadCell, ir.StoreCell: (*builder).storeCell,
}}

var (
	peekGlobal  = ir.Guard("peek_global", ir.Object, ir.Name).Needing(ir.Namespaces).With(ir.GlobalCache.By(0))
	peekBuiltin = ir.Guard("peek_builtin", ir.Object, ir.Name).Needing(ir.Namespaces).With(ir.GlobalCache.By(0))
	// ofFunction has their forms for inlined code of another module. Each takes the
	// function, the name, and the name qualified by that module, for the cache.
	ofFunction = map[*ir.Prim]*ir.Prim{
		peekGlobal:  ir.Guard("peek_global_of", ir.Object, ir.Object, ir.Name, ir.Name).With(ir.GlobalCache.By(2)),
		peekBuiltin: ir.Guard("peek_builtin_of", ir.Object, ir.Object, ir.Name, ir.Name).With(ir.GlobalCache.By(2)),
	}
	peekCell  = ir.Guard("peek_cell", ir.Object, ir.Object)
	cellPlace = ir.Computation("cell_place", ir.Address, ir.Object)
)

// loadGlobal reads a global behind a guard where that can lead to something
// better than the general version has. Each guard makes the code longer.
func (b *builder) loadGlobal(op *ir.Op) bool {
	name, prim := b.nameArg(op, 0), peekGlobal
	hint := b.hintOf(op.Out[0])
	worthwhile := operandKind(hint) != unknown
	switch hint := hint.Sole(); hint.Kind {
	case hints.Builtin:
		worthwhile = hasTypedForm(hint.Name) || builtins.Lookup(hint.Name).PlainClass || hint.Name == "super"
		if hint.Name == name && !strings.Contains(name, ".") {
			prim = peekBuiltin
		}
	case hints.Module:
		worthwhile = hint.Name == "math" || b.inLoop()
	case hints.Func, hints.ClassType, hints.Instance:
		worthwhile = true
	}
	if b.following().Prim == ir.IsBuiltin {
		worthwhile, prim = true, peekBuiltin
	}
	if !worthwhile && !b.isInlining() && b.checkpoint.block == nil {
		return false
	}
	if !worthwhile && !b.isInlining() && prim == peekBuiltin {
		return false // selection has its own forms for calls of builtins
	}
	frame := b.frame()
	v := b.readOnce(reading{-int(frame.function), name}, func() ir.Value {
		if frame.function == ir.NoValue {
			return b.emit(prim, b.f.Str(name))
		}
		return b.emit(ofFunction[prim], frame.function, b.f.Str(name), b.f.Str(frame.source.Module.Name+":"+name))
	})
	v.expected = b.constants[frame.source.Module][name]
	return b.define(op.Out[0], v)
}

func (b *builder) loadCell(op *ir.Op) bool {
	cell := b.operand(op.Args[0])
	if !b.isInlining() && b.checkpoint.block == nil && b.hintOf(op.Out[0]).Sole() == hints.Nothing {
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
