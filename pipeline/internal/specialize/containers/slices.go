package containers

import (
	"math"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

var (
	textSlice    = ir.Allocation("text_slice", ir.Pure, ir.Object, ir.Int, ir.Int)
	listSlice    = ir.Allocation("list_slice", ir.Allocates, ir.Object, ir.Int, ir.Int)
	steppedSlice = ir.Allocation("stepped_slice", ir.Allocates, ir.Object, ir.Int, ir.Int, ir.Int)
	setListSlice = &ir.Prim{Name: "set_list_slice", Args: ir.Takes(ir.Object, ir.Int, ir.Int, ir.Object), Needs: ir.Shadows, Fails: ir.IfNegative, Steals: 8, Direct: true}
	// copySlice(list, lower, upper, sequence, lower, upper, step) assigns one slice from another.
	copySlice = &ir.Prim{Name: "copy_slice", Args: ir.Takes(ir.Object, ir.Int, ir.Int, ir.Object, ir.Int, ir.Int, ir.Int), Needs: ir.Shadows, Fails: ir.IfNegative, Direct: true}
)

// sliceBounds unboxes the bounds of a slice of a builtin sequence, if its step is a constant.
func sliceBounds(b *core.Builder, op *ir.Op) (lower, upper ir.Value, step int64, ok bool) {
	const longestStep = 1 << 20
	args := b.Operands(op.Args)
	isBound := func(v *core.Value) bool { return v.Kind == core.None || v.LikelyAsIs() == core.Integer }
	if step = 1; args[3].Kind != core.None {
		step = args[3].Bounds.Low
		if args[3].Kind != core.Integer || args[3].Unsure || !args[3].Bounds.IsExact() || step == 0 || step > longestStep || step < -longestStep {
			return 0, 0, 0, false
		}
	}
	if !isBound(args[1]) || !isBound(args[2]) {
		return 0, 0, 0, false
	}
	b.Expect(args[0], args[0].Likely())
	bound := func(v *core.Value, forwards, backwards int64) ir.Value {
		switch {
		case v.Kind != core.None:
			return b.Number(v).Raw
		case step > 0:
			return b.Body.Int64(forwards)
		}
		return b.Body.Int64(backwards)
	}
	return bound(args[1], 0, math.MaxInt64), bound(args[2], math.MaxInt64, math.MinInt64), step, true
}

func getSlice(b *core.Builder, op *ir.Op) bool {
	sequence := b.Operand(op.Args[0])
	k := sequence.Likely()
	// A tuple that has not been checked may be a named one.
	if k != core.Str && k != core.List && k != core.Bytes && sequence.Kind != core.Tuple {
		return false
	}
	lower, upper, step, ok := sliceBounds(b, op)
	if !ok {
		return false
	}
	if k == core.Str && step == 1 {
		return b.Answer(op, b.Owned(k, b.Emit(textSlice, b.Object(sequence), lower, upper)))
	}
	b.ForgetHeap()
	if k == core.List && step == 1 {
		return b.Answer(op, b.Owned(k, b.Emit(listSlice, b.Object(sequence), lower, upper)))
	}
	return b.Answer(op, b.Owned(k, b.Emit(steppedSlice, b.Object(sequence), lower, upper, b.Body.Int64(step))))
}

func setSlice(b *core.Builder, op *ir.Op) bool {
	sequence := b.Operand(op.Args[0])
	if sequence.Likely() != core.List || b.Operand(op.Args[3]).Kind != core.None {
		return false
	}
	lower, upper, _, ok := sliceBounds(b, op)
	if !ok {
		return false
	}
	items := b.Object(b.Operand(op.Args[4]))
	if b.SeldomRunsCode() {
		b.Emit(setListSlice, b.Object(sequence), lower, upper, items)
	}
	return b.Saved()
}

func copyList(b *core.Builder, args []*core.Value) *core.Value {
	b.Expect(args[0], core.List)
	original := b.Object(args[0])
	b.ForgetHeap()
	return b.Owned(core.List, b.Emit(listSlice, original, b.Body.Int(0), b.Body.Int64(math.MaxInt64)))
}

// fuseSliceCopies does without the list between the two slices of `a[i:j] = b[k:l]`.
func fuseSliceCopies(f *ir.Func) {
	uses := map[ir.Value]int{}
	for _, block := range f.Blocks {
		block.ExitUses(func(v ir.Value) { uses[v]++ })
		for _, op := range block.Ops {
			for _, v := range op.Args {
				uses[v]++
			}
		}
	}
	for _, block := range f.Blocks {
		for i := 0; i < len(block.Ops); i++ {
			slice := block.Ops[i]
			if slice.Prim != listSlice && slice.Prim != steppedSlice || uses[slice.Out[0]] != 1 {
				continue
			}
			next := i + 1 + slices.IndexFunc(block.Ops[i+1:], func(op ir.Op) bool { return op.Prim.Effect != ir.Pure || op.Binds() })
			if store := &block.Ops[next]; store.Prim == setListSlice && store.Args[3] == slice.Out[0] {
				store.Prim, store.Args = copySlice, slices.Concat(store.Args[:3], slice.Args, []ir.Value{f.Int64(1)})[:len(copySlice.Args)]
				block.Ops = slices.Delete(block.Ops, i, i+1)
			}
		}
	}
}
