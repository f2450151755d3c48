package kernels

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// install adds the kernel to the typed version. It returns the block that is to stand before the
// loop's header, and the one block that still leads to the header itself.
func (o *outliner) install() (entry, slowWay *ir.Block) {
	f := o.f
	newBlock := func(isHot bool) *ir.Block {
		block := f.NewBlock()
		block.Hot = isHot
		return block
	}
	entry, slowWay = newBlock(true), newBlock(true)
	ahead, failed, committed := newBlock(true), newBlock(false), newBlock(true)
	in := func(block *ir.Block) writer { return writer{f, block, failed} }
	kernel := &ir.Kernel{Body: o.body, Inputs: inputsOf(f, o.body)}
	kernel.Singles = o.findSingles()
	symbol := f.Symbol(ir.Address, ir.Symbol{Kind: ir.KernelSymbol, Name: "kernel", Index: len(f.Kernels)})
	f.Kernels = append(f.Kernels, kernel)

	slowWay.JumpTo(o.loop.header())
	entry.BranchOn(ir.Branch, in(entry).emit(isReady, symbol), ahead, slowWay)
	in(failed).emit(noteFailure, symbol)
	failed.JumpTo(slowWay)
	for _, op := range o.ahead.Ops {
		in(ahead).append(op)
	}
	taken := in(ahead).emit(ir.RunKernel, append([]ir.Value{symbol, o.isExpected}, kernel.Inputs...)...)
	ahead.BranchOn(ir.Branch, in(ahead).emit(isEqual, taken, f.Int(0)), failed, committed)

	w := in(committed)
	w.emit(noteSuccess, symbol)
	receive := func(w writer, v ir.Value) ir.Value {
		return w.emit(receiveOutput[f.Values[v].Type], f.Int(o.outputs[v]))
	}
	// when goes on in a new block, and returns one that is reached only if two ints are equal.
	when := func(v ir.Value, n int) writer {
		ifSo, next := newBlock(true), newBlock(true)
		w.block.BranchOn(ir.Branch, w.emit(isEqual, v, f.Int(n)), ifSo, next)
		w = in(next)
		return in(ifSo)
	}
	for _, v := range o.variables {
		which := receive(w, v.which)
		for i, shadow := range v.shadows {
			ifLast := when(which, i+1)
			for j, word := range shadow.Args {
				if slices.Contains(v.words, word) {
					shadow.Args[j] = receive(ifLast, word)
				}
			}
			ifLast.append(shadow)
			ifLast.block.JumpTo(w.block)
		}
	}
	leave := func(w writer, e *exit) {
		for _, move := range e.moves {
			if slices.Contains(e.results, move[1]) {
				w.move(move[0], receive(w, move[1]))
			} else {
				w.move(move[0], move[1])
			}
		}
	}
	for i, e := range o.exits {
		if i > 0 && e.target != nil {
			ifTaken := when(taken, i+1)
			leave(ifTaken, e)
			ifTaken.block.JumpTo(e.target)
		}
	}
	// After a pause the typed loop takes a turn only if it has a request to serve.
	leave(w, o.exits[0])
	w.block.BranchOn(ir.Branch, w.emit(hasRequests), slowWay, entry)
	return entry, slowWay
}

// inputsOf lists what a kernel reads and does not assign.
func inputsOf(f, body *ir.Func) []ir.Value {
	read, assigned := map[ir.Value]bool{}, map[ir.Value]bool{}
	for _, block := range body.Blocks {
		read[block.Arg] = true
		for _, op := range block.Ops {
			for _, v := range op.Args {
				read[v] = true
			}
			for _, v := range op.Out {
				assigned[v] = true
			}
		}
	}
	maps.DeleteFunc(read, func(v ir.Value, _ bool) bool {
		info := f.Values[v]
		return assigned[v] || info.Class != ir.Temp && (info.Symbol == nil || info.Symbol.Kind != ir.ArgumentSymbol)
	})
	return slices.Sorted(maps.Keys(read))
}
