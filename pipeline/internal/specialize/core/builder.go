package core

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// loopWeight is how much more a saving counts inside a loop.
const loopWeight = 8

// Builder makes one pass at the typed version of a function.
type Builder struct {
	*plan
	*Path   // the one being extended
	version *Version
	top     *Source // the version's function
	Body    *ir.Func

	// here is the operation of the function itself that is being worked on,
	// also while a call that it makes is inlined.
	here    place
	pos     int32
	handler *ir.Block
	// spent has the objects that this operation has given away, or kept to its end.
	spent []ir.Value
	// arrivals has the paths that lead to each block of the function being walked.
	arrivals map[*ir.Block][]*Path
	// failures has those that lead to each handler.
	failures map[*ir.Block][]*Path

	heads     map[*ir.Block]*assumptions // kept from pass to pass
	loopHeads map[*ir.Block]*loopHead
	unsettled bool

	// inlining is the state of an attempt to inline.
	mayInline, GaveUp bool
	inlineBudget      int
	// tried is the last of a polymorphic call's targets to be inlined, and refused has those that could not be.
	tried   *Source
	refused []*Source
	// peeling limits it to a function's first tests, and unpeeled has the paths that go beyond them.
	peeling  bool
	unpeeled []*Path

	checkpoints map[*ir.Block]*checkpoint // by the block that deoptimises
	// optionalBoxes are those that a deoptimisation carries only if other code needs them too.
	optionalBoxes        map[*ir.ValueState]bool
	unwinding, abandoned *ir.Block
	// staleSlots marks the slots that may hold an old box while they count as empty.
	staleSlots []bool
	// runsUnknown says that the version is expected to run unknown code, and
	// takenForQuiet has the callees that an instance stayed virtual across.
	runsUnknown   bool
	takenForQuiet []*Version
	// isMostlyGeneric says that it does so in a loop, or anywhere if it has none.
	isMostlyGeneric bool

	lastID int
	gain   int
	called []*Version
	// foreign has the functions of other modules that it inlines or calls directly.
	foreign []*Source
}

func newBuilder(p *plan, v *Version, heads map[*ir.Block]*assumptions) *Builder {
	s := v.Source
	b := &Builder{
		plan: p, version: v, top: s, Body: s.NewVersion(), heads: heads, pos: ir.NoPosition,
		failures: map[*ir.Block][]*Path{}, loopHeads: map[*ir.Block]*loopHead{},
		checkpoints: map[*ir.Block]*checkpoint{}, optionalBoxes: map[*ir.ValueState]bool{}, staleSlots: make([]bool, len(s.Locals)),
	}
	frame := activation{source: s, locals: make([]binding, len(s.Locals)), temps: map[ir.Value]*Value{}}
	for slot, local := range s.Locals {
		switch {
		case slot < len(v.Params) && v.Params[slot] != ir.Object:
			number := b.Body.Symbol(v.Params[slot], ir.Symbol{Kind: ir.ArgumentSymbol, Index: slot})
			frame.locals[slot] = binding{value: b.NewScalar(KindOfRaw(v.Params[slot]), number), slot: maybe}
		case slot < len(v.Params):
			frame.locals[slot] = binding{value: b.NewValue(Value{Hint: v.paramHints[slot]}), slot: full}
		case s.IsFree(local, s.named):
			frame.locals[slot] = binding{value: b.NewValue(Value{Hint: hints.Nothing}), slot: full}
		}
	}
	b.Path = &Path{block: b.newBlock(), frames: []activation{frame}, Read: map[Reading]*Value{}}
	return b
}

func (b *Builder) function() {
	for slot, local := range b.frames[0].locals {
		if local.slot == maybe {
			b.shadow(ir.ShadowIfEmpty, slot, local.value)
		}
	}
	b.jumpToNew()
	b.here = place{b.top.Blocks[0], 0}
	for slot, local := range b.frames[0].locals[:len(b.version.Params)] {
		// Left as an object, such a number would be boxed again wherever paths meet.
		if k := local.value.LikelyAsIs(); b.top.hasLoops && b.top.computed[slot] && (k == Mixed || k.IsNumPy()) {
			b.markCheckpoint(b.here)
			b.Expect(local.value, k)
		}
	}
	b.walk(b.top)
}

func (b *Builder) newBlock() *ir.Block {
	block := b.Body.NewBlock()
	block.Hot = b.top.Kind == ir.Function || b.here.block != nil && b.here.block.Hot
	return block
}

func (b *Builder) jumpToNew() {
	next := b.newBlock()
	b.block.JumpTo(next)
	b.block = next
}

// walk follows the present path through a function, and returns the paths on
// which an inlined one returns.
func (b *Builder) walk(s *Source) (returned []*Path) {
	outer := b.arrivals
	defer func() { b.arrivals = outer }()
	b.arrivals = map[*ir.Block][]*Path{s.Blocks[0]: {b.Path}}
	inlined := b.IsInlining()
	for _, block := range s.order {
		paths := b.arrivals[block]
		if !inlined {
			paths = append(paths, b.failures[block]...)
			b.here, b.handler = place{block, 0}, nil
		}
		if len(paths) == 0 {
			continue
		}
		if b.peeling && !s.OnlyTests(block) {
			b.unpeeled = append(b.unpeeled, paths...)
			continue
		}
		b.meetAt(block, paths)
		switch {
		case !s.isExpected(block):
			b.leaveToGeneral(block)
			continue
		case s.isHeader(block):
			b.enterLoop(block)
		}
		deaths := s.deaths[block.Index]
		for i := 0; i < len(block.Ops) && !b.GaveUp; i++ {
			if inlined {
				b.inlinedOperation(&block.Ops[i])
			} else {
				b.ownOperation(place{block, i})
			}
			for ; len(deaths) > 0 && deaths[0].Op == i; deaths = deaths[1:] {
				delete(b.frame().temps, deaths[0].Value)
			}
			b.releaseDead()
		}
		if b.GaveUp {
			return nil
		}
		if inlined && block.Exit == ir.Return {
			b.frame().result = b.Operand(block.Arg)
			returned = append(returned, b.Path)
		} else {
			b.exit(block)
		}
	}
	return returned
}

// ownOperation works on an operation of the function itself. If that involves
// inlining which cannot be finished, it starts again without, or without the one target that failed.
func (b *Builder) ownOperation(at place) {
	op := &at.block.Ops[at.op]
	b.here, b.pos, b.handler, b.spent = at, op.Pos, op.OnFail, b.spent[:0]
	b.markCheckpoint(at)
	if b.reliesOnLocals(op) {
		b.checkExposedLocals(at)
	}
	b.refused = b.refused[:0]
	for b.mayInline = b.mayRunUserCode(op); b.mayInline; {
		saved, block, gain := b.clone(), *b.block, b.gain
		b.inlineBudget, b.tried = mostInlinedOps, nil
		b.operation(op)
		if !b.GaveUp {
			return
		}
		b.Path, b.gain, b.GaveUp, b.mayInline, b.spent = saved, gain, false, b.tried != nil, b.spent[:0]
		*b.block, b.refused = block, append(b.refused, b.tried)
	}
	b.operation(op)
}

// Operand returns the value of an argument of the function being walked.
func (b *Builder) Operand(v ir.Value) *Value {
	frame := b.frame()
	switch info := &frame.source.Values[v]; {
	case info.Class == ir.Temp:
		return frame.temps[v]
	case info.Class == ir.Const:
		return b.Constant(info.Constant)
	case info.Type == ir.Bool:
		return b.KnownBool(info.Int == 1)
	case info.Type != ir.Object:
		return b.NewValue(Value{Kind: Word, Raw: b.Body.Adopt(*info)})
	case info.Nullable:
		return b.NewNull()
	default:
		return b.NewValue(Value{Object: b.Body.Adopt(*info)})
	}
}

// NewNull is the absence of an object.
func (b *Builder) NewNull() *Value {
	return b.NewValue(Value{Kind: Null, Object: b.Body.Null(), MayLack: true})
}

// Operands is Operand for each of some arguments.
func (b *Builder) Operands(args []ir.Value) []*Value {
	values := make([]*Value, len(args))
	for i, v := range args {
		values[i] = b.Operand(v)
	}
	return values
}

// Define gives an operation's result its value, and gives true.
func (b *Builder) Define(temp ir.Value, v *Value) bool {
	frame := b.frame()
	// An inlined function's hints cover all its callers, so what the caller knows is better.
	hint := b.HintOf(temp)
	if !v.Hint.Given && hint != hints.Nothing && (v.Hint.Sole() == hints.Nothing || !b.IsInlining()) {
		v.Hint = hint
	}
	// Outside loops, a guess at a container's type gains too little for what a wrong one costs.
	if v.Hint.Open && OperandKind(v.Hint).IsContainer() && !b.InLoop() {
		v.Hint = hints.Nothing
	}
	frame.temps[temp] = v
	return true
}

// DefineAsIs is Define for a value whose hint is not that of the temporary.
func (b *Builder) DefineAsIs(temp ir.Value, v *Value) { b.frame().temps[temp] = v }

// Answer defines the one result of an operation that needs no dispatch.
func (b *Builder) Answer(op *ir.Op, v *Value) bool { return b.Define(op.Out[0], v) && b.Saved() }

func (b *Builder) alias(op *ir.Op) bool { return b.Define(op.Out[0], b.Operand(op.Args[0])) }

func (b *Builder) enterScope(op *ir.Op) bool {
	b.Generic(op)
	b.scopes = append(b.scopes, op)
	return true
}

func (b *Builder) leaveScope(op *ir.Op) bool {
	b.scopes = slices.Clip(b.scopes[:len(b.scopes)-1])
	return false
}

func (b *Builder) exit(block *ir.Block) {
	if !b.IsInlining() {
		b.here, b.handler, b.spent = place{block, len(block.Ops)}, nil, b.spent[:0]
	}
	switch block.Exit {
	case ir.Jump:
		b.goTo(block.Next[0])
	case ir.Branch, ir.IfPresent:
		b.branch(block)
	case ir.Return:
		b.leaveWith(b.Operand(block.Arg))
	default:
		b.block.Exit = block.Exit
	}
}

func (b *Builder) branch(block *ir.Block) {
	v := b.Operand(block.Arg)
	test, decided, taken := v.Raw, v.Bounds.IsExact(), v.Bounds.Low == 1
	if block.Exit == ir.IfPresent {
		test, decided, taken = v.Object, v.Kind != Unknown || !v.MayLack, v.Kind != Null
	}
	switch {
	case decided && taken:
		b.goTo(block.Next[0])
	case decided:
		b.goTo(block.Next[1])
	default:
		other := b.Fork(block.Exit, test)
		if block.Exit == ir.IfPresent {
			v.MayLack = false
		}
		b.goTo(block.Next[0])
		b.Path = other
		if block.Exit == ir.IfPresent {
			absent := b.Operand(block.Arg)
			*absent = Value{ID: absent.ID, Hint: hints.Nothing, Kind: Null, Object: b.Body.Null(), MayLack: true}
		}
		b.goTo(block.Next[1])
	}
}

// Fork goes on where a test holds, and returns the path on which it does not.
func (b *Builder) Fork(exit ir.Exit, test ir.Value) (other *Path) {
	from := b.block
	other = b.clone()
	b.block, other.block = b.newBlock(), b.newBlock()
	from.BranchOn(exit, test, b.block, other.block)
	return other
}

// goTo ends the present path at a block of the function being walked.
func (b *Builder) goTo(target *ir.Block) {
	frame := b.frame()
	b.dropDeadTemps(target)
	if !frame.source.isExpected(target) && b.checkpoint != nil {
		b.leaveToGeneral(target)
		return
	}
	b.releaseDead()
	if !b.IsInlining() && b.top.isExpected(target) && b.top.isJoin[target.Index] {
		b.checkExposedLocals(place{target, 0})
	}
	if head := b.loopHeads[target]; head != nil && frame.source == b.top && !b.IsInlining() {
		b.closeLoop(head)
	} else {
		b.arrivals[target] = append(b.arrivals[target], b.Path)
	}
}

func (p *Path) dropDeadTemps(target *ir.Block) {
	frame := p.frame()
	maps.DeleteFunc(frame.temps, func(temp ir.Value, _ *Value) bool { return !frame.source.liveTemps.Has(target, temp) })
}

func (b *Builder) leaveToGeneral(target *ir.Block) {
	if !b.IsInlining() {
		b.markCheckpoint(place{target, 0})
	}
	b.block.JumpTo(b.deoptimisation())
}

// leaveWith returns from the function, with a number unboxed if it has no box.
func (b *Builder) leaveWith(v *Value) {
	// A function that only returns what it has at hand gains by needing no frame.
	if b.top.Size() <= 1 {
		b.Saved()
	}
	if v.Kind.IsIntOrFloat() && v.Kind.rawType() == b.version.Result && b.boxOf(v) != full {
		if b.boxOf(v) == maybe {
			box := b.BoxIfAny(v)
			boxed, unboxed := b.newBlock(), b.newBlock()
			b.block.BranchOn(ir.IfPresent, box, boxed, unboxed)
			boxed.Exit, boxed.Arg = ir.Return, box
			b.block = unboxed
		}
		b.block.Exit, b.block.Arg = ir.Return, v.Raw
		return
	}
	result := b.Object(v)
	b.block.Exit, b.block.Arg = ir.Return, result
}

// DropSpentTemps lets the temporaries that die at this operation go, before paths meet.
func (b *Builder) DropSpentTemps() {
	for _, death := range b.top.deaths[b.here.block.Index] {
		if death.Op == b.here.op {
			delete(b.frame().temps, death.Value)
		}
	}
	b.releaseDead()
	b.spent = b.spent[:0]
}

// DefineMethod gives a LoadMethod its two results, and gives true.
func (b *Builder) DefineMethod(op *ir.Op, callee *Value, hint *hints.Type, self *Value) bool {
	callee.Hint = hint
	b.frame().temps[op.Out[0]], b.frame().temps[op.Out[1]] = callee, self
	return true
}

// GoOnIf leaves a loop, by its exit, where a test fails.
func (b *Builder) GoOnIf(exit ir.Exit, test ir.Value, done *ir.Block) {
	exhausted := b.Fork(exit, test)
	goingOn, handler := b.Path, b.handler
	b.Path, b.handler = exhausted, nil
	b.goTo(done)
	b.Path, b.handler = goingOn, handler
}
