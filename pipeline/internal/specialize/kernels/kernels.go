// Package kernels gives the loops over arrays copies that do nothing but the work.
//
// A turn of a typed loop checks the array, each index and each result, polls for signals, and
// keeps the frame's variables true, since it may have to stop at any operation. Its kernel
// is a transaction instead. That runs many turns at once, and has only two outcomes: it
// commits them all, or it undoes its stores and leaves them to the typed loop. For
//
//	for i in range(1, n):
//	    gap = a[i] - a[i - 1]
//	    out[i] = gap * gap
//
// the passes go like this:
//
//   - Outlining copies the loop without its polls. It notes gap and i in registers, to be
//     given to the frame on commit (outline.go).
//   - No other code runs meanwhile, so the checks on a and out are invariant, and move before
//     the loop (invariants.go).
//   - The indices are linear in i, so they are checked for its first and last value alone. That
//     range of out is saved in an undo log at once (counted.go).
//   - If gap overflows then so does its square, so only that is checked. A failure is noted,
//     and acted on after the loop (checks.go).
//
// What is left has no branch, and the C compiler makes vector instructions of it. It tests for
// itself whether the arrays overlap, and it never reorders a sum of floats.
//
// A kernel may fail for anything unusual, such as an infinity or a negative index: the typed
// loop then takes a few turns, exactly. A kernel pauses after about a tenth of a millisecond, so
// that signals are served. Each loop of a nest has its own, for when the one around it gives up.
package kernels

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of loops over arrays.
var Knowledge = core.Knowledge{Finish: outlineLoops}

const (
	// largest bounds the operations of a kernel, and deepest the loops that nest in it.
	largest = 1000
	deepest = 3
	// mostOutputs is the room that the runtime has for a kernel's results.
	mostOutputs = 128
)

// region is a loop's blocks, in order from its header.
type region struct {
	blocks []*ir.Block
	has    map[*ir.Block]bool
	// height counts the loops that nest in it, itself included.
	height int
	// own has the blocks that are in none of its inner loops.
	own []*ir.Block
}

func (r *region) header() *ir.Block { return r.blocks[0] }

// regionsOf lists a function's loops, each before those within it.
func regionsOf(f *ir.Func) (regions []*region) {
	graph := flow.NewGraph(f)
	loops, byLoop := graph.Loops(), map[*flow.Loop]*region{}
	for _, block := range graph.Order {
		height := 0
		for loop := loops[block.Index]; loop != nil; loop = loop.Parent {
			r := byLoop[loop]
			if r == nil {
				r = &region{has: map[*ir.Block]bool{}}
				byLoop[loop], regions = r, append(regions, r)
			}
			if height++; height == 1 {
				r.own = append(r.own, block)
			}
			r.blocks, r.has[block], r.height = append(r.blocks, block), true, max(r.height, height)
		}
	}
	return regions
}

func (r *region) eachOp(visit func(*ir.Block, *ir.Op)) {
	for _, block := range r.blocks {
		for i := range block.Ops {
			visit(block, &block.Ops[i])
		}
	}
}

// isOnEveryTurn reports whether no turn comes back to the header without passing a block.
func (r *region) isOnEveryTurn(block *ir.Block) bool {
	reached := map[*ir.Block]bool{r.header(): true}
	for _, from := range r.blocks {
		if !reached[from] || from == block {
			continue
		}
		for _, next := range from.Next {
			if next == r.header() {
				return false
			}
			reached[next] = true
		}
	}
	return true
}

func isStore(op *ir.Op) bool { return op.Prim == arrays.StoreInt || op.Prim == arrays.StoreFloat }

func isAccess(op *ir.Op) bool {
	return isStore(op) || op.Prim == arrays.LoadInt || op.Prim == arrays.LoadFloat
}

// isQuiet reports whether an operation can be part of a transaction: it runs no code, makes no object and changes none.
func isQuiet(op *ir.Op) bool {
	switch prim := op.Prim; {
	case prim == ir.PollAndTell, prim == ir.Keep, prim == ir.Move, op.Shadows():
		return true
	default:
		return prim.Effect == ir.Pure && !prim.Binds && prim != ir.Receive && (prim.Fails == ir.Never || prim.IsGuard()) &&
			(prim.Result != ir.Object || prim.Lends != ir.Owned) && prim.Rest == ir.Void && !prim.Outs
	}
}

func isNumber(f *ir.Func, v ir.Value) bool {
	of := f.Values[v].Type
	return of == ir.Int || of == ir.Float || of == ir.Bool
}

// deservesKernel reports whether a loop works on arrays, and does nothing that a kernel cannot.
func deservesKernel(r *region) bool {
	size, accesses, isFit := 0, 0, r.height <= deepest
	// What a test of an object guards could not be moved ahead of that test.
	testsObject := map[ir.Value]bool{}
	r.eachOp(func(_ *ir.Block, op *ir.Op) {
		if size++; isAccess(op) {
			accesses++
		}
		if isFit = isFit && isQuiet(op); op.Prim.Needs != 0 && len(op.Out) == 1 {
			testsObject[op.Out[0]] = true
		}
	})
	isPlain := func(block *ir.Block) bool {
		return block.Exit == ir.Jump || block.Exit == ir.Branch && !testsObject[block.Arg]
	}
	return isFit && accesses > 0 && size <= largest && !slices.ContainsFunc(r.blocks, func(block *ir.Block) bool { return !isPlain(block) })
}

// outlineLoops gives kernels to the loops of a typed version.
func outlineLoops(f *ir.Func) {
	if !slices.ContainsFunc(f.Blocks, func(block *ir.Block) bool {
		return slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return isAccess(&op) })
	}) {
		return
	}
	live := flow.NewIndex(f).LiveTemps()
	var made []*outliner
	for _, r := range regionsOf(f) {
		if !deservesKernel(r) {
			continue
		}
		if o := newOutliner(f, r, live); o.build() {
			made = append(made, o)
		}
	}
	entries, slowWays := map[*ir.Block]*ir.Block{}, map[*ir.Block]bool{}
	for _, o := range made {
		entry, slowWay := o.install()
		entries[o.loop.header()], slowWays[slowWay] = entry, true
	}
	for _, block := range f.Blocks {
		for i, next := range block.Next {
			if entries[next] != nil && !slowWays[block] {
				block.Next[i] = entries[next]
			}
		}
	}
	for _, kernel := range f.Kernels {
		kernel.Body.Values = f.Values
	}
}
