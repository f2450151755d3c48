package kernels

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// NumPy warns of an overflow, a division by zero and an invalid operation, and each of those
// gives an infinity or a NaN. So a kernel only asks that its results be finite, and leaves the
// cases that are harmless to the typed loop. It runs only where underflows are ignored.

func sortedKeys[T any](m map[ir.Value]T) []ir.Value { return slices.Sorted(maps.Keys(m)) }

func mayBeTiny(op *ir.Op) bool {
	return op.Prim == arrays.CheckProduct || op.Prim == arrays.CheckQuotient || op.Prim == arrays.CheckConversion
}

// inKernel returns the form that an operation has in a kernel.
func inKernel(op ir.Op) ir.Op {
	switch {
	case op.Prim.Name == "checked_mod":
		op.Prim = nearMod
	case op.Prim == arrays.CheckLoad:
		op.Prim, op.Args = requireExact, op.Args[:2]
	case op.Prim == arrays.CheckSum, mayBeTiny(&op):
		op.Prim, op.Args = arrays.RequireInRange, op.Args[:2]
	}
	return op
}

// tagIs reports whether a tag is a literal among some types.
func tagIs(f *ir.Func, tag ir.Value, types dtype.Set) bool {
	return f.Values[tag].Class == ir.Immediate && types.Has(dtype.Type(f.Values[tag].Int))
}

func checksFloat(f *ir.Func, op *ir.Op) bool {
	return (op.Prim == arrays.RequireInRange || op.Prim == requireExact) && tagIs(f, op.Args[1], dtype.Floats)
}

// spreadingOperands returns those that make an operation's result an infinity or a NaN if they are one.
func spreadingOperands(f *ir.Func, op *ir.Op) []ir.Value {
	switch name := op.Prim.Name; {
	case name == "float_add", name == "float_sub", name == "float_mul":
		return op.Args
	case op.Prim == arrays.Divide, op.Prim == arrays.Round, name == "float_neg", name == "math_fabs", name == "np_sqrt":
		return op.Args[:1]
	case op.Prim == arrays.Convert && tagIs(f, op.Args[1], dtype.Floats):
		return op.Args[:1]
	}
	return nil
}

// dropCoveredChecks removes the check of each float that goes into another which is checked
// later in its block, or is among those that are covered to begin with.
func dropCoveredChecks(f *ir.Func, block *ir.Block, covered map[ir.Value]bool) {
	var kept []ir.Op
	for _, op := range slices.Backward(block.Ops) {
		switch {
		case checksFloat(f, &op) && covered[op.Args[0]]:
			continue
		case checksFloat(f, &op) && op.Prim == arrays.RequireInRange:
			covered[op.Args[0]] = true
		case len(op.Out) == 1 && covered[op.Out[0]]:
			delete(covered, op.Out[0])
			for _, v := range spreadingOperands(f, &op) {
				covered[v] = true
			}
		}
		kept = append(kept, op)
	}
	slices.Reverse(kept)
	block.Ops = kept
}

// checkSumsAfterwards moves the check of a running sum or product to after the loop: once it is not finite it stays so.
func (c *counted) checkSumsAfterwards(block *ir.Block) {
	f, ops := c.outliner.f, slices.Clone(block.Ops)
	comesFrom := func(v, total ir.Value) bool {
		sources := map[ir.Value]bool{v: true}
		for _, op := range slices.Backward(ops) {
			if len(op.Out) == 1 && sources[op.Out[0]] {
				for _, operand := range spreadingOperands(f, &op) {
					sources[operand] = true
				}
			}
		}
		return sources[total]
	}
	block.Ops = slices.DeleteFunc(block.Ops, func(check ir.Op) bool {
		if !checksFloat(f, &check) || check.Prim != arrays.RequireInRange {
			return false
		}
		for _, total := range sortedKeys(c.definitions) {
			if moves := c.definitions[total]; len(moves) == 1 && moves[0].Prim == ir.Move && moves[0].Args[0] == check.Args[0] &&
				total != check.Args[0] && c.isCarried[total] && comesFrom(check.Args[0], total) {
				c.after.emit(check.Prim, total, check.Args[1])
				return true
			}
		}
		return false
	})
}

// harmless has the guards that a loop with no other guard and no division may run past. Each gives no result.
var harmless = []string{"np_is_in_range", "np_is_exact", "np_fits", "np_is_among", "np_are_ordered", "require_within", "require_not_nan"}

// unguarded has, for the guards that give a result, the same computation and a test of it.
var unguarded = map[string][2]*ir.Prim{
	"checked_add":           {add, ir.Computation("add_fits", ir.Bool, ir.Int, ir.Int, ir.Int)},
	"checked_sub":           {subtract, ir.Computation("sub_fits", ir.Bool, ir.Int, ir.Int, ir.Int)},
	"checked_float_truediv": {arrays.Divide, ir.Computation("has_divisor", ir.Bool, ir.Float, ir.Float, ir.Float)},
	"math_sqrt":             {ir.Computation("np_sqrt", ir.Float, ir.Float), ir.Computation("has_root", ir.Bool, ir.Float, ir.Float)},
}

// putOffChecks takes the branches out of a loop of one block, if they all can be.
func (c *counted) putOffChecks(block *ir.Block) {
	isObstacle := func(op ir.Op) bool {
		name := op.Prim.Name
		isPlain := isAccess(&op) || op.Prim == save || !slices.ContainsFunc(op.Args, func(v ir.Value) bool { return !isNumber(c.outliner.f, v) })
		return !isPlain || name == "safe_floordiv" || name == "safe_mod" || op.Prim.IsGuard() && !slices.Contains(harmless, name) && unguarded[name][0] == nil
	}
	if slices.ContainsFunc(block.Ops, isObstacle) || !slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return op.Prim.IsGuard() }) {
		return
	}
	ops, w := block.Ops, c.in(block)
	block.Ops = nil
	for _, op := range ops {
		switch forms := unguarded[op.Prim.Name]; {
		case !op.Prim.IsGuard():
			w.append(op)
		case forms[0] != nil:
			w.append(ir.Op{Prim: forms[0], Out: op.Out, Args: op.Args})
			w.emit(note, w.emit(forms[1], slices.Concat(op.Args, op.Out)...))
		default:
			w.emit(note, w.emit(ir.Computation(op.Prim.Name, ir.Bool, op.Prim.Args...), op.Args...))
		}
	}
	c.after.emit(requireUnspoilt)
}

// findSingles returns the temporaries that only ever hold a float32, so that a running sum of
// those is never widened. An input is taken to be one, and checked.
func (o *outliner) findSingles() map[ir.Value]bool {
	f, singles, single := o.f, map[ir.Value]bool{}, dtype.Of(dtype.Float32)
	var moves []ir.Op
	for _, block := range append([]*ir.Block{o.ahead}, o.body.Blocks...) {
		for _, op := range block.Ops {
			switch {
			case op.Prim == ir.Move && block != o.ahead:
				moves = append(moves, op)
			case (op.Prim == arrays.Round || op.Prim == arrays.Convert) && tagIs(f, op.Args[1], single), op.Prim == arrays.LoadFloat && tagIs(f, op.Args[2], single):
				singles[op.Out[0]] = true
			}
		}
	}
	spread := func(to bool, from func(move ir.Op) bool) {
		for changed := true; changed; {
			changed = false
			for _, move := range moves {
				if singles[move.Out[0]] != to && from(move) {
					singles[move.Out[0]], changed = to, true
				}
			}
		}
	}
	isEntry := func(move ir.Op) bool {
		return slices.ContainsFunc(o.ahead.Ops, func(op ir.Op) bool { return op.Prim == ir.Move && op.Out[0] == move.Args[0] })
	}
	spread(true, func(move ir.Op) bool { return singles[move.Args[0]] })
	spread(false, func(move ir.Op) bool {
		source := &f.Values[move.Args[0]]
		return !singles[move.Args[0]] && !isEntry(move) && (source.Class != ir.Immediate || float64(float32(source.Float())) != source.Float())
	})
	for _, move := range moves {
		if singles[move.Out[0]] && isEntry(move) {
			checks := &ir.Block{}
			o.in(checks).emit(requireSingle, move.Args[0])
			o.prologue.Ops = append(checks.Ops, o.prologue.Ops...)
		}
	}
	for _, op := range o.ahead.Ops {
		for _, v := range op.Out {
			delete(singles, v)
		}
	}
	maps.DeleteFunc(singles, func(_ ir.Value, isSingle bool) bool { return !isSingle })
	return singles
}
