package kernels

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/arrays"
)

// outliner makes the kernel of one loop of a typed version.
type outliner struct {
	f    *ir.Func
	loop *region
	live *flow.Liveness

	body *ir.Func
	// prologue starts the kernel, and failure undoes it. ahead has what its caller does first.
	prologue, failure, ahead *ir.Block
	isExpected               ir.Value
	exits                    []*exit
	variables                []*variable
	// outputs numbers the values that it gives back.
	outputs map[ir.Value]int
}

// exit is a way out of a kernel that commits. The first is the pause, which leads back to the header.
type exit struct {
	block, target *ir.Block
	// moves has the temporaries that are live at the target, and results the ones among them that the kernel gives.
	moves   [][2]ir.Value
	results []ir.Value
}

// variable is a local that the loop assigns. A kernel keeps in registers which of the
// loop's shadows came last, counted from 1, and the words that they take.
type variable struct {
	which   ir.Value
	shadows []ir.Op
	words   []ir.Value
}

func newOutliner(f *ir.Func, loop *region, live *flow.Liveness) *outliner {
	o := &outliner{f: f, loop: loop, live: live, body: f.NewVersion(), ahead: &ir.Block{Hot: true}, outputs: map[ir.Value]int{}}
	o.prologue, o.failure = o.newBlock(), o.body.NewBlock()
	o.in(o.failure).emit(undo)
	o.failure.Exit, o.failure.Arg = ir.Return, f.Int(0)
	return o
}

func (o *outliner) newBlock() *ir.Block {
	block := o.body.NewBlock()
	block.Hot = true
	return block
}

func (o *outliner) in(block *ir.Block) writer { return writer{o.f, block, o.failure} }

// build reports whether the loop can have a kernel after all.
func (o *outliner) build() bool {
	loop := o.copyLoop()
	// The temporaries that are live at the header come in by way of the prologue.
	carried := map[ir.Value]ir.Value{}
	o.loop.eachOp(func(_ *ir.Block, op *ir.Op) {
		if len(op.Out) == 1 && o.live.Has(o.loop.header(), op.Out[0]) {
			carried[op.Out[0]] = op.Out[0]
		}
	})
	entering := &ir.Block{}
	for _, v := range sortedKeys(carried) {
		entering.Ops = append(entering.Ops, ir.Op{Out: []ir.Value{v}})
	}
	in := findInvariants(o.f, append([]*ir.Block{entering, o.prologue}, loop.blocks...), loop)
	inPrologue := o.hoistInvariants(loop, in)
	for _, op := range entering.Ops {
		if v := op.Out[0]; in.outside(v) == ir.NoValue {
			if !isNumber(o.f, v) {
				return false
			}
			input := twin(o.f, v)
			o.in(o.ahead).move(input, v)
			o.in(o.prologue).move(v, input)
		}
	}
	if !o.pinShadowedObjects(in, inPrologue) {
		return false
	}
	for _, e := range o.exits {
		o.finishExit(e, in, inPrologue)
	}
	o.prologue.JumpTo(loop.header())
	for _, block := range loop.blocks {
		dropCoveredChecks(o.f, block, map[ir.Value]bool{})
	}
	for i, r := range regionsOf(o.body) {
		if !o.countTurns(r, i == 0) {
			o.meter(r, i == 0)
		}
	}
	flow.Tidy(o.body)
	return len(o.outputs) <= mostOutputs && !slices.ContainsFunc(o.body.Blocks, func(block *ir.Block) bool {
		return slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return op.Prim.Needs != 0 })
	})
}

// copyLoop copies the blocks, with all that keeps the frame true left out or put off.
func (o *outliner) copyLoop() *region {
	loop, copies := &region{has: map[*ir.Block]bool{}}, map[*ir.Block]*ir.Block{}
	for _, block := range o.loop.blocks {
		made := o.newBlock()
		made.Hot, copies[block], loop.has[made], loop.blocks = block.Hot, made, true, append(loop.blocks, made)
	}
	o.exits = []*exit{{block: o.newBlock(), target: o.loop.header()}}
	variables, needsErrorState := map[ir.Value]*variable{}, false
	for _, block := range o.loop.blocks {
		w := o.in(copies[block])
		for _, op := range block.Ops {
			switch {
			case op.Prim == ir.Keep:
			case op.Prim == ir.PollAndTell:
				w.move(op.Out[0], o.f.Bool(false))
			case op.Shadows():
				if variables[op.Args[0]] == nil {
					variables[op.Args[0]] = o.newVariable()
				}
				o.putOff(w, variables[op.Args[0]], op)
			default:
				needsErrorState = needsErrorState || mayBeTiny(&op)
				w.append(inKernel(op))
			}
		}
		w.block.Exit, w.block.Arg = block.Exit, block.Arg
		for i, next := range block.Next {
			switch {
			case next == nil || copies[next] != nil:
			case next.Exit == ir.Transfer && len(next.Ops) == 0:
				copies[next] = o.failure
			default:
				copies[next] = o.newBlock()
				o.exits = append(o.exits, &exit{block: copies[next], target: next})
			}
			w.block.Next[i] = copies[next]
		}
	}
	if needsErrorState {
		o.in(loop.header()).emit(mayUnderflow)
	}
	return loop
}

func (o *outliner) newVariable() *variable {
	v := &variable{which: o.f.NewTemp(ir.Int, nil)}
	o.in(o.prologue).move(v.which, o.f.Int(0))
	o.variables = append(o.variables, v)
	return v
}

// putOff notes a shadow's words in registers.
func (o *outliner) putOff(w writer, v *variable, shadow ir.Op) {
	shadow.Args = slices.Clone(shadow.Args)
	taken := map[ir.Value]bool{}
	for i, word := range shadow.Args {
		if i < 2 || o.f.Values[word].Class == ir.Immediate || !isNumber(o.f, word) {
			continue
		}
		of := o.f.Values[word].Type
		at := slices.IndexFunc(v.words, func(register ir.Value) bool { return o.f.Values[register].Type == of && !taken[register] })
		if at < 0 {
			at, v.words = len(v.words), append(v.words, o.f.NewTemp(of, nil))
			o.in(o.prologue).move(v.words[at], o.f.Zero(of))
		}
		w.move(v.words[at], word)
		shadow.Args[i], taken[v.words[at]] = v.words[at], true
	}
	v.shadows = append(v.shadows, shadow)
	w.move(v.which, o.f.Int(len(v.shadows)))
}

// pinShadowedObjects reports whether each object in a shadow, such as a row's array, is one that the caller has.
func (o *outliner) pinShadowedObjects(in *invariants, inPrologue func(ir.Value) bool) bool {
	for _, v := range o.variables {
		for _, shadow := range v.shadows {
			for i, word := range shadow.Args[2:] {
				if isNumber(o.f, word) {
					continue
				}
				if shadow.Args[2+i] = in.outside(word); shadow.Args[2+i] == ir.NoValue || inPrologue(shadow.Args[2+i]) {
					return false
				}
			}
		}
	}
	return true
}

// hoistInvariants moves them to the caller, but for those that follow from what the kernel
// expects. These go to its prologue, where the C compiler folds them, and are returned.
func (o *outliner) hoistInvariants(loop *region, in *invariants) (inPrologue func(ir.Value) bool) {
	o.isExpected = o.f.Bool(true)
	inPrologue = func(v ir.Value) bool {
		return slices.ContainsFunc(o.prologue.Ops, func(op ir.Op) bool { return slices.Contains(op.Out, v) })
	}
	for _, block := range loop.blocks {
		isConditional := !loop.isOnEveryTurn(block)
		in.hoist(block, func(op *ir.Op) (writer, bool) {
			if op.Prim == arrays.Expected && !inPrologue(op.Args[0]) {
				ahead := o.in(o.ahead)
				op.Prim, o.isExpected = expected, ahead.emit(both, o.isExpected, ahead.emit(isEqual, op.Args...))
			}
			if op.Prim == expected || slices.ContainsFunc(op.Args, inPrologue) {
				return o.in(o.prologue), !isConditional || !isLeftToItsBranch(o.f, op)
			}
			return o.in(o.ahead), !isConditional || !isLeftToItsBranch(o.f, op)
		})
	}
	return inPrologue
}

func (o *outliner) give(w writer, v ir.Value) {
	if _, known := o.outputs[v]; !known {
		o.outputs[v] = len(o.outputs)
	}
	w.emit(giveOutput[o.f.Values[v].Type], o.f.Int(o.outputs[v]), v)
}

// finishExit has the kernel give back what the typed version needs there. It cannot give an object, so such an exit fails.
func (o *outliner) finishExit(e *exit, in *invariants, inPrologue func(ir.Value) bool) {
	canCommit := true
	o.live.Each(e.target, func(v ir.Value) {
		source := in.renamed(v)
		if len(in.definitions[v]) == 0 {
			return
		}
		if e.moves = append(e.moves, [2]ir.Value{v, source}); in.outside(v) == ir.NoValue || inPrologue(source) {
			e.results, canCommit = append(e.results, source), canCommit && isNumber(o.f, v)
		}
	})
	if !canCommit {
		e.block.JumpTo(o.failure)
		e.target = nil
		return
	}
	w := o.in(e.block)
	for _, v := range e.results {
		o.give(w, v)
	}
	for _, v := range o.variables {
		for _, register := range append([]ir.Value{v.which}, v.words...) {
			o.give(w, register)
		}
	}
	e.block.Exit, e.block.Arg = ir.Return, o.f.Int(1+slices.Index(o.exits, e))
}

// meter makes each turn of a loop pay for itself and save what it overwrites.
func (o *outliner) meter(r *region, isOutermost bool) {
	cost := 1
	for _, block := range r.own {
		cost += o.saveBeforeStores(block, nil) * elementCost
	}
	header := r.header()
	if !isOutermost {
		rest := header.Ops
		header.Ops = nil
		o.in(header).emit(spend, o.f.Int(1), o.f.Int(cost), o.f.Int(0))
		header.Ops = append(header.Ops, rest...)
		return
	}
	// The inner loops may lead straight back to the header, so a new block takes its operations.
	turn := o.newBlock()
	turn.Ops, turn.Exit, turn.Arg, turn.Next, header.Ops = header.Ops, header.Exit, header.Arg, header.Next, nil
	header.BranchOn(ir.Branch, o.in(header).emit(goesOn, o.f.Int(cost)), turn, o.exits[0].block)
}

// saveBeforeStores logs the element of each store that has not been saved ahead, and counts them.
func (o *outliner) saveBeforeStores(block *ir.Block, isSaved func(*ir.Op) bool) (count int) {
	ops := block.Ops
	block.Ops = nil
	for _, op := range ops {
		if isStore(&op) && (isSaved == nil || !isSaved(&op)) {
			o.in(block).emit(save, op.Args[:3]...)
			count++
		}
		block.Ops = append(block.Ops, op)
	}
	return count
}
