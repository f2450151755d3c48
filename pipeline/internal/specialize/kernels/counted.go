package kernels

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
)

// An innermost loop over a range or an array knows its number of turns when it starts. It is
// rotated to test at its end, and all that can be checked for every turn is checked ahead of it:
//
//	header:  turns = ...; if turns <= 0 goto done
//	ahead:   the invariants, the first and the last turn's indices, the saving of ranges
//	body:    ...
//	latch:   if ++turn < turns goto body
//	after:   the checks that were put off

// counted is such a loop while it is being rewritten.
type counted struct {
	*outliner
	*invariants
	ahead, after writer
	turns        ir.Value
	// ends has the first and the last value of each int that is linear in the turn.
	ends map[ir.Value][2]ir.Value
}

// longestStep bounds that of an induction variable, so that no product with the turns overflows.
const longestStep = 1 << 31

// countTurns rewrites a loop if it is of that form, and says whether it is.
func (o *outliner) countTurns(r *region, isOutermost bool) bool {
	header := r.header()
	if r.height > 1 || header.Exit != ir.Branch || !r.has[header.Next[0]] || header.Next[0] == header || slices.ContainsFunc(r.blocks[1:], func(block *ir.Block) bool {
		return slices.ContainsFunc(block.Next[:], func(next *ir.Block) bool { return next != nil && !r.has[next] && next != o.failure })
	}) {
		return false
	}
	c := &counted{outliner: o, invariants: findInvariants(o.f, o.body.Blocks, r), ends: map[ir.Value][2]ir.Value{}}
	steps := c.findInductionVariables()
	next, stop, step := c.readTest(steps)
	if step == 0 {
		return false
	}
	f, first, done := o.f, header.Next[0], header.Next[1]
	latch := o.newBlock()
	c.ahead, c.after = o.in(o.newBlock()), o.in(o.newBlock())
	for _, block := range r.blocks[1:] {
		for i := range block.Next {
			if block.Next[i] == header {
				block.Next[i] = latch
			}
		}
	}
	header.Ops = header.Ops[:len(header.Ops)-1]
	all := o.in(header).emit(turnsOf, next, stop, f.Int64(step))
	header.BranchOn(ir.Branch, o.in(header).emit(isLess, f.Int(0), all), c.ahead.block, done)

	turn := f.NewTemp(ir.Int, nil)
	c.turns = f.NewTemp(ir.Int, nil)
	latch.BranchOn(ir.Branch, ir.NoValue, first, c.after.block)
	o.in(latch).move(turn, o.in(latch).emit(add, turn, f.Int(1)))
	latch.Arg = o.in(latch).emit(isLess, turn, c.turns)

	// With the latch in place of the header, a turn is the blocks from the first.
	r.blocks = append(r.blocks[1:], latch)
	cost, fixedCost := c.simplifyTurn(r, steps)
	checks := c.ahead.block.Ops
	c.ahead.block.Ops = nil
	if c.after.block.JumpTo(done); isOutermost {
		c.ahead.move(c.turns, c.ahead.emit(allowance, all, f.Int(cost)))
		c.after.block.BranchOn(ir.Branch, c.after.emit(isLess, c.turns, all), o.exits[0].block, done)
	} else {
		c.ahead.move(c.turns, all)
		c.ahead.emit(spend, all, f.Int(cost), f.Int(fixedCost))
	}
	c.ahead.move(turn, f.Int(0))
	c.ahead.block.Ops = append(c.ahead.block.Ops, checks...)
	c.ahead.block.JumpTo(first)
	return true
}

// findInductionVariables returns the step of each carried int that every turn adds a literal to.
func (c *counted) findInductionVariables() map[ir.Value]int64 {
	steps, loop := map[ir.Value]int64{}, c.invariants.loop
	latches := slices.DeleteFunc(slices.Clone(loop.blocks), func(block *ir.Block) bool { return !slices.Contains(block.Next[:], loop.header()) })
	for _, block := range loop.blocks {
		for _, op := range block.Ops {
			sign := map[string]int64{"safe_add": 1, "checked_add": 1, "safe_sub": -1, "checked_sub": -1}[op.Prim.Name]
			if sign == 0 || !c.isCarried[op.Args[0]] || !loop.isOnEveryTurn(block) {
				continue
			}
			v, step := op.Args[0], c.outliner.f.Values[op.Args[1]]
			advances := func(move ir.Op) bool { return move.Prim == ir.Move && move.Out[0] == v && move.Args[0] == op.Out[0] }
			lacksIt := func(latch *ir.Block) bool { return !slices.ContainsFunc(latch.Ops, advances) }
			if step.Class == ir.Immediate && max(step.Int, -step.Int) < longestStep && step.Int > -longestStep &&
				len(c.definitions[v]) == len(latches) && !slices.ContainsFunc(latches, lacksIt) {
				steps[v] = sign * step.Int
			}
		}
	}
	return steps
}

// readTest returns the range that the header tests, or a step of 0. The header must do nothing else that varies.
func (c *counted) readTest(steps map[ir.Value]int64) (next, stop ir.Value, step int64) {
	header := c.invariants.loop.header()
	if len(header.Ops) == 0 {
		return next, stop, 0
	}
	test, once := header.Ops[len(header.Ops)-1], map[ir.Value]bool{}
	varies := func(v ir.Value) bool { return len(c.definitions[v]) > 0 && !once[v] }
	for _, op := range header.Ops[:len(header.Ops)-1] {
		if op.Prim.ReadsNumbers || op.Prim == ir.Move || isStore(&op) || slices.ContainsFunc(op.Args, varies) {
			return next, stop, 0
		}
		for _, v := range op.Out {
			once[v] = true
		}
	}
	isRange := test.Prim.Name == "range_goes_on" && test.Args[2] == c.outliner.f.Int64(steps[test.Args[0]])
	isSequence := test.Prim.Name == "is_inside" && steps[test.Args[0]] == 1
	if !isRange && !isSequence || len(test.Out) != 1 || test.Out[0] != header.Arg || varies(test.Args[1]) {
		return next, stop, 0
	}
	for v := range once {
		delete(c.definitions, v)
	}
	return test.Args[0], test.Args[1], steps[test.Args[0]]
}

// simplifyTurn moves what it can ahead of the loop or after it, and returns the costs of a turn and of the loop.
func (c *counted) simplifyTurn(turn *region, steps map[ir.Value]int64) (cost, fixedCost int) {
	f := c.outliner.f
	lastTurn := c.ahead.emit(subtract, c.turns, f.Int(1))
	for _, v := range sortedKeys(steps) {
		c.ends[v] = [2]ir.Value{v, c.ahead.emit(checkedAdd, v, c.ahead.emit(multiply, lastTurn, f.Int64(steps[v])))}
	}
	cost = 1
	isStraight := true
	for _, block := range turn.blocks[:len(turn.blocks)-1] {
		always := turn.isOnEveryTurn(block)
		isStraight = isStraight && block.Exit == ir.Jump
		c.hoist(block, func(*ir.Op) (writer, bool) { return c.ahead, always })
		if always {
			c.checkAtEnds(block)
		}
	}
	for _, block := range turn.blocks[:len(turn.blocks)-1] {
		always := turn.isOnEveryTurn(block)
		cost += elementCost * c.saveBeforeStores(block, func(store *ir.Op) bool {
			data, offset, tag := store.Args[0], store.Args[1], store.Args[2]
			switch ends, isLinear := c.ends[offset]; {
			case !always || c.varies(data) || c.varies(tag):
				return false
			case isLinear:
				c.ahead.emit(saveRange, data, ends[0], ends[1], c.turns, tag)
				cost, fixedCost = cost+inRangeCost, fixedCost+rangeCost
			case !c.varies(offset):
				c.ahead.emit(save, data, offset, tag)
				fixedCost += elementCost
			default:
				return false
			}
			return true
		})
	}
	if isStraight && len(turn.blocks) == 2 {
		c.checkSumsAfterwards(turn.blocks[0])
		c.putOffChecks(turn.blocks[0])
	}
	return cost, fixedCost
}

func (c *counted) varies(v ir.Value) bool { return c.outside(v) == ir.NoValue }

var uncheckedForms = map[string]*ir.Prim{
	"safe_add": add, "checked_add": add, "safe_sub": subtract, "checked_sub": subtract, "safe_mul": multiply, "checked_mul": multiply,
}

// checkAtEnds does each operation on linear ints ahead of the loop, for its first and its last turn.
// A guard that passes at both passes between them, so the loop does without it.
func (c *counted) checkAtEnds(block *ir.Block) {
	ops := block.Ops
	block.Ops = nil
	for _, op := range ops {
		linear := 0
		isKnown := !slices.ContainsFunc(op.Args, func(v ir.Value) bool {
			_, isLinear := c.ends[v]
			if isLinear {
				linear++
			}
			return !isLinear && c.varies(v)
		})
		unchecked := uncheckedForms[op.Prim.Name]
		isBound := op.Prim == arrays.CheckIndex || op.Prim == arrays.RequireFits || op.Prim.Name == "require_within"
		if isBound {
			_, isBound = c.ends[op.Args[0]]
		}
		if !isKnown || linear == 0 || unchecked == nil && !isBound || linear > 1 && (isBound || unchecked == multiply) {
			block.Ops = append(block.Ops, op)
			continue
		}
		var ends [2]ir.Value
		for end := range ends {
			args := slices.Clone(op.Args)
			for i, v := range args {
				if known, isLinear := c.ends[v]; isLinear {
					args[i] = known[end]
				}
			}
			if op.Prim == arrays.CheckIndex {
				c.ahead.emit(requireInside, args...)
				ends[end] = args[0]
			} else {
				ends[end] = c.ahead.emit(op.Prim, args...)
			}
		}
		if op.Prim == arrays.CheckIndex {
			c.in(block).move(op.Out[0], op.Args[0])
		} else if unchecked != nil {
			c.in(block).append(ir.Op{Prim: unchecked, Out: op.Out, Args: op.Args})
		}
		if len(op.Out) == 1 {
			c.ends[op.Out[0]] = ends
		}
	}
}
