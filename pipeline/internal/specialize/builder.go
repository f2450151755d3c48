package specialize

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// loopWeight is how much more a saving counts inside a loop.
const loopWeight = 8

// builder makes one pass at the typed version of a function.
type builder struct {
	*plan
	*path   // the one being extended
	version *version
	top     *source // the version's function
	f       *ir.Func

	// here is the operation of the function itself that is being worked on,
	// also while a call that it makes is inlined.
	here    place
	pos     int32
	handler *ir.Block
	// spent has the objects that this operation has given away, or kept to its end.
	spent []ir.Value
	// arrivals has the paths that lead to each block of the function being walked.
	arrivals map[*ir.Block][]*path
	// failures has those that lead to each handler.
	failures map[*ir.Block][]*path

	heads     map[*ir.Block]*assumptions // kept from pass to pass
	loopHeads map[*ir.Block]*loopHead
	unsettled bool

	// inlining is the state of an attempt to inline.
	mayInline, gaveUp bool
	inlineBudget      int
	// peeling limits it to a function's first tests, and unpeeled has the paths that go beyond them.
	peeling  bool
	unpeeled []*path

	checkpoints map[*ir.Block]*checkpoint // by the block that deoptimises
	// optionalBoxes are those that a deoptimisation carries only if other code needs them too.
	optionalBoxes        map[*ir.ValueState]bool
	unwinding, abandoned *ir.Block
	// staleSlots marks the slots that may hold an old box while they count as empty.
	staleSlots []bool
	// runsUnknown says that the version is expected to run unknown code, and
	// takenForQuiet has the callees that an instance stayed virtual across.
	runsUnknown   bool
	takenForQuiet []*version

	lastID int
	gain   int
	called []*version
	// foreign has the functions of other modules that it inlines or calls directly.
	foreign []*source
}

func newBuilder(p *plan, v *version, heads map[*ir.Block]*assumptions) *builder {
	s := v.source
	b := &builder{
		plan: p, version: v, top: s, f: s.NewVersion(), heads: heads, pos: ir.NoPosition,
		failures: map[*ir.Block][]*path{}, loopHeads: map[*ir.Block]*loopHead{},
		checkpoints: map[*ir.Block]*checkpoint{}, optionalBoxes: map[*ir.ValueState]bool{}, staleSlots: make([]bool, len(s.Locals)),
	}
	frame := activation{source: s, locals: make([]binding, len(s.Locals)), temps: map[ir.Value]*value{}}
	for slot, local := range s.Locals {
		switch {
		case slot < len(v.params) && v.params[slot] != ir.Object:
			number := b.f.Symbol(v.params[slot], ir.Symbol{Kind: ir.ArgumentSymbol, Index: slot})
			frame.locals[slot] = binding{value: b.newScalar(kindOfRaw(v.params[slot]), number), slot: maybe}
		case slot < len(v.params):
			frame.locals[slot] = binding{value: b.newValue(value{hint: v.paramHints[slot]}), slot: full}
		case s.IsFree(local, s.named):
			frame.locals[slot] = binding{value: b.newValue(value{hint: hints.Nothing}), slot: full}
		}
	}
	b.path = &path{block: b.newBlock(), frames: []activation{frame}, read: map[reading]*value{}}
	return b
}

func (b *builder) function() {
	for slot, local := range b.frames[0].locals {
		if local.slot == maybe {
			b.shadow(ir.ShadowIfEmpty, slot, local.value)
		}
	}
	b.jumpToNew()
	b.here = place{b.top.Blocks[0], 0}
	for slot, local := range b.frames[0].locals[:len(b.version.params)] {
		// Left as an object, such a number would be boxed again wherever paths meet.
		if b.top.hasLoops && b.top.computed[slot] && local.value.likelyAsIs() == mixed {
			b.markCheckpoint(b.here)
			b.expect(local.value, mixed)
		}
	}
	b.walk(b.top)
}

func (b *builder) newBlock() *ir.Block {
	block := b.f.NewBlock()
	block.Hot = b.top.Kind == ir.Function || b.here.block != nil && b.here.block.Hot
	return block
}

func (b *builder) jumpToNew() {
	next := b.newBlock()
	b.block.JumpTo(next)
	b.block = next
}

// walk follows the present path through a function, and returns the paths on
// which an inlined one returns.
func (b *builder) walk(s *source) (returned []*path) {
	outer := b.arrivals
	defer func() { b.arrivals = outer }()
	b.arrivals = map[*ir.Block][]*path{s.Blocks[0]: {b.path}}
	inlined := b.isInlining()
	for _, block := range s.order {
		paths := b.arrivals[block]
		if !inlined {
			paths = append(paths, b.failures[block]...)
			b.here, b.handler = place{block, 0}, nil
		}
		if len(paths) == 0 {
			continue
		}
		if b.peeling && !s.onlyTests(block) {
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
		for i := 0; i < len(block.Ops) && !b.gaveUp; i++ {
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
		if b.gaveUp {
			return nil
		}
		if inlined && block.Exit == ir.Return {
			b.frame().result = b.operand(block.Arg)
			returned = append(returned, b.path)
		} else {
			b.exit(block)
		}
	}
	return returned
}

// ownOperation works on an operation of the function itself. If that involves
// inlining which cannot be finished, it starts again without.
func (b *builder) ownOperation(at place) {
	op := &at.block.Ops[at.op]
	b.here, b.pos, b.handler, b.spent = at, op.Pos, op.OnFail, b.spent[:0]
	b.markCheckpoint(at)
	if b.reliesOnLocals(op) {
		b.checkExposedLocals(at)
	}
	if b.mayInline = b.mayRunUserCode(op); b.mayInline {
		saved, block, gain := b.clone(), *b.block, b.gain
		b.inlineBudget = mostInlinedOps
		b.operation(op)
		if !b.gaveUp {
			return
		}
		b.path, b.gain, b.gaveUp, b.mayInline, b.spent = saved, gain, false, false, b.spent[:0]
		*b.block = block
	}
	b.operation(op)
}

// saved counts one dispatch that the typed version does without, and gives true.
func (b *builder) saved() bool {
	if b.inLoop() {
		b.gain += loopWeight
	} else if b.top.Kind == ir.Function {
		b.gain++
	}
	return true
}

// following returns the next operation of the block, or an empty one at its end and while inlining.
func (b *builder) following() *ir.Op {
	if ops := b.here.block.Ops; !b.isInlining() && b.here.op+1 < len(ops) {
		return &ops[b.here.op+1]
	}
	return &ir.Op{}
}

func (b *builder) inLoop() bool { return b.top.loops[b.here.block.Index] != nil }

// operand returns the value of an argument of the function being walked.
func (b *builder) operand(v ir.Value) *value {
	frame := b.frame()
	switch info := &frame.source.Values[v]; {
	case info.Class == ir.Temp:
		return frame.temps[v]
	case info.Class == ir.Const:
		return b.constant(info.Constant)
	case info.Type == ir.Bool:
		return b.knownBool(info.Int == 1)
	case info.Type != ir.Object:
		return b.newValue(value{kind: word, raw: b.f.Adopt(*info)})
	case info.Nullable:
		return b.newNull()
	default:
		return b.newValue(value{object: b.f.Adopt(*info)})
	}
}

func (b *builder) newNull() *value {
	return b.newValue(value{kind: null, object: b.f.Null(), mayLack: true})
}

func (b *builder) operands(args []ir.Value) []*value {
	values := make([]*value, len(args))
	for i, v := range args {
		values[i] = b.operand(v)
	}
	return values
}

// nameArg returns an argument that is a constant str.
func (b *builder) nameArg(op *ir.Op, i int) string {
	return b.frame().source.Values[op.Args[i]].Constant.Text
}

// define gives an operation's result its value, and gives true.
func (b *builder) define(temp ir.Value, v *value) bool {
	frame := b.frame()
	// An inlined function's hints cover all its callers, so what the caller knows is better.
	hint := b.hintOf(temp)
	if !v.hint.Given && hint != hints.Nothing && (v.hint.Sole() == hints.Nothing || !b.isInlining()) {
		v.hint = hint
	}
	// Outside loops, a guess at a container's type gains too little for what a wrong one costs.
	if v.hint.Open && operandKind(v.hint).isContainer() && !b.inLoop() {
		v.hint = hints.Nothing
	}
	frame.temps[temp] = v
	return true
}

// answer defines the one result of an operation that needs no dispatch.
func (b *builder) answer(op *ir.Op, v *value) bool { return b.define(op.Out[0], v) && b.saved() }

func (b *builder) alias(op *ir.Op) bool { return b.define(op.Out[0], b.operand(op.Args[0])) }

func (b *builder) enterScope(op *ir.Op) bool {
	b.generic(op)
	b.scopes = append(b.scopes, op)
	return true
}

func (b *builder) leaveScope(op *ir.Op) bool {
	b.scopes = slices.Clip(b.scopes[:len(b.scopes)-1])
	return false
}

func (b *builder) exit(block *ir.Block) {
	if !b.isInlining() {
		b.here, b.handler, b.spent = place{block, len(block.Ops)}, nil, b.spent[:0]
	}
	switch block.Exit {
	case ir.Jump:
		b.goTo(block.Next[0])
	case ir.Branch, ir.IfPresent:
		b.branch(block)
	case ir.Return:
		b.leaveWith(b.operand(block.Arg))
	default:
		b.block.Exit = block.Exit
	}
}

func (b *builder) branch(block *ir.Block) {
	v := b.operand(block.Arg)
	test, decided, taken := v.raw, v.bounds.IsExact(), v.bounds.Low == 1
	if block.Exit == ir.IfPresent {
		test, decided, taken = v.object, v.kind != unknown || !v.mayLack, v.kind != null
	}
	switch {
	case decided && taken:
		b.goTo(block.Next[0])
	case decided:
		b.goTo(block.Next[1])
	default:
		other := b.fork(block.Exit, test)
		if block.Exit == ir.IfPresent {
			v.mayLack = false
		}
		b.goTo(block.Next[0])
		b.path = other
		if block.Exit == ir.IfPresent {
			absent := b.operand(block.Arg)
			*absent = value{id: absent.id, hint: hints.Nothing, kind: null, object: b.f.Null(), mayLack: true}
		}
		b.goTo(block.Next[1])
	}
}

// fork goes on where a test holds, and returns the path on which it does not.
func (b *builder) fork(exit ir.Exit, test ir.Value) (other *path) {
	from := b.block
	other = b.clone()
	b.block, other.block = b.newBlock(), b.newBlock()
	from.BranchOn(exit, test, b.block, other.block)
	return other
}

// goTo ends the present path at a block of the function being walked.
func (b *builder) goTo(target *ir.Block) {
	frame := b.frame()
	b.dropDeadTemps(target)
	if !frame.source.isExpected(target) && b.checkpoint != nil {
		b.leaveToGeneral(target)
		return
	}
	b.releaseDead()
	if !b.isInlining() && b.top.isExpected(target) && b.top.isJoin[target.Index] {
		b.checkExposedLocals(place{target, 0})
	}
	if head := b.loopHeads[target]; head != nil && frame.source == b.top && !b.isInlining() {
		b.closeLoop(head)
	} else {
		b.arrivals[target] = append(b.arrivals[target], b.path)
	}
}

func (p *path) dropDeadTemps(target *ir.Block) {
	frame := p.frame()
	maps.DeleteFunc(frame.temps, func(temp ir.Value, _ *value) bool { return !frame.source.liveTemps.Has(target, temp) })
}

func (b *builder) leaveToGeneral(target *ir.Block) {
	if !b.isInlining() {
		b.markCheckpoint(place{target, 0})
	}
	b.block.JumpTo(b.deoptimisation())
}

// leaveWith returns from the function, with a number unboxed if it has no box.
func (b *builder) leaveWith(v *value) {
	if v.kind.isIntOrFloat() && v.kind.rawType() == b.version.result && b.boxOf(v) != full {
		if b.boxOf(v) == maybe {
			box := b.boxIfAny(v)
			boxed, unboxed := b.newBlock(), b.newBlock()
			b.block.BranchOn(ir.IfPresent, box, boxed, unboxed)
			boxed.Exit, boxed.Arg = ir.Return, box
			b.block = unboxed
		}
		b.block.Exit, b.block.Arg = ir.Return, v.raw
		return
	}
	result := b.object(v)
	b.block.Exit, b.block.Arg = ir.Return, result
}

// dropSpentTemps lets the temporaries that die at this operation go, before paths meet.
func (b *builder) dropSpentTemps() {
	for _, death := range b.top.deaths[b.here.block.Index] {
		if death.Op == b.here.op {
			delete(b.frame().temps, death.Value)
		}
	}
	b.releaseDead()
	b.spent = b.spent[:0]
}

// defineMethod gives a LoadMethod its two results, and gives true.
func (b *builder) defineMethod(op *ir.Op, callee *value, hint *hints.Type, self *value) bool {
	callee.hint = hint
	b.frame().temps[op.Out[0]], b.frame().temps[op.Out[1]] = callee, self
	return true
}

// goOnIf leaves a loop, by its exit, where a test fails.
func (b *builder) goOnIf(exit ir.Exit, test ir.Value, done *ir.Block) {
	exhausted := b.fork(exit, test)
	goingOn, handler := b.path, b.handler
	b.path, b.handler = exhausted, nil
	b.goTo(done)
	b.path, b.handler = goingOn, handler
}
