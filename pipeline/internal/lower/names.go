package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// storage is where a name is kept.
type storage uint8

const (
	inSlot storage = iota
	inCell
	inGlobals
)

func (f *frame) storageOf(symbol *scope.Symbol) storage {
	switch origin := symbol.Origin; {
	case f.inCell[origin]:
		return inCell
	case symbol.IsGlobal():
		return inGlobals
	}
	return inSlot
}

func (f *frame) symbolOf(n *python.Node) *scope.Symbol {
	symbol := scope.SymbolOf(n)
	if symbol == nil {
		f.refuse(n, "a rule made a name that belongs to no scope")
	}
	return symbol
}

func (f *frame) slotOf(symbol *scope.Symbol) ir.Value {
	slot := f.slots[symbol.Origin]
	if slot == ir.NoValue {
		f.refuse(f.scope.Node, "a rule moved %s out of its scope", symbol.Name)
	}
	return slot
}

func (f *frame) cellOf(symbol *scope.Symbol) ir.Value { return f.pure(ir.LoadBound, f.slotOf(symbol)) }

// isFree reports whether CPython reaches a variable through a closure.
func isFree(symbol *scope.Symbol) bool {
	for s := symbol.Scope; s != symbol.Origin.Scope; s = s.Parent {
		if !s.Inlined {
			return true
		}
	}
	return false
}

// load reads a name. The node, which may be nil, is the one whose value that is.
func (f *frame) load(n *python.Node, at int32, symbol *scope.Symbol) ir.Value {
	if f.storageOf(symbol) == inGlobals {
		return f.valueAt(n, at, ir.LoadGlobal, f.fn.Str(symbol.Name))
	}
	return f.loadVariable(n, at, symbol)
}

// loadVariable reads a slot or a cell.
func (f *frame) loadVariable(n *python.Node, at int32, symbol *scope.Symbol) ir.Value {
	name := f.fn.Str(symbol.Name)
	if f.inCell[symbol.Origin] {
		return f.valueAt(n, at, ir.LoadCell, f.cellOf(symbol), name, f.fn.Bool(isFree(symbol)))
	}
	op := ir.Op{Prim: ir.Load, Args: []ir.Value{f.slotOf(symbol), name}, Pos: at}
	if isFree(symbol) {
		op.OnFail = f.reworded(name, ir.UnboundFree)
	}
	return f.result(n, op)
}

func (f *frame) reworded(name ir.Value, how int) *ir.Block {
	b := f.newBlock()
	f.aside(b, func() {
		f.tidy(ir.Reword, name, f.fn.Int(how))
		b.JumpTo(f.raised())
	})
	return b
}

func (f *frame) store(at int32, symbol *scope.Symbol, value ir.Value) {
	switch f.storageOf(symbol) {
	case inSlot:
		f.op(at, ir.Store, f.slotOf(symbol), value)
	case inCell:
		f.op(at, ir.StoreCell, f.cellOf(symbol), value)
	case inGlobals:
		f.op(at, ir.StoreGlobal, f.fn.Str(symbol.Name), value)
	}
}

func (f *frame) delete(at int32, symbol *scope.Symbol) {
	switch f.storageOf(symbol) {
	case inGlobals:
		f.op(at, ir.DeleteGlobal, f.fn.Str(symbol.Name))
	default:
		f.loadVariable(nil, at, symbol)
		f.store(at, symbol, f.fn.Null())
	}
}

// unbind deletes a name that may already be unbound.
func (f *frame) unbind(symbol *scope.Symbol) {
	if where := f.storageOf(symbol); where == inSlot || where == inCell {
		f.store(ir.NoPosition, symbol, f.fn.Null())
		return
	}
	f.store(ir.NoPosition, symbol, f.none())
	f.delete(ir.NoPosition, symbol)
}
