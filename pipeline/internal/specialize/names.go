package specialize

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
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
		worthwhile = hasTypedForm(hint.Name) || builtins.Lookup(hint.Name).PlainClass || hint.Name == "super"
		if hint.Name == name && !strings.Contains(name, ".") {
			prim = peekBuiltin
		}
	case facts.Module:
		worthwhile = hint.Name == "math" || b.inLoop()
	case facts.Function, facts.ClassType, facts.Instance:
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
	v := b.readOnce(reading{name: name}, func() ir.Value { return b.emit(prim, b.f.Str(name)) })
	v.expected = b.constants[name]
	return b.define(op.Out[0], v)
}

func constantGlobals(module *ir.Module) map[string]*ir.Constant {
	constants := map[string]*ir.Constant{}
	for _, f := range module.Funcs {
		for _, block := range f.Blocks {
			for _, op := range block.Ops {
				if op.Prim != ir.StoreGlobal {
					continue
				}
				name, c := f.Values[op.Args[0]].Constant.Text, f.Values[op.Args[1]].Constant
				if _, assigned := constants[name]; assigned || c != nil && c.Kind != ir.IntConstant {
					c = nil
				}
				constants[name] = c
			}
		}
	}
	return constants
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
