package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Any Python code can read a frame's variables, and assign them, through
// sys._getframe or a traceback. So a typed version keeps to three rules:
//
//   - Whenever a local gets a value that stays out of its slot, the unboxed words
//     go to the frame's shadow as well. That costs a store or two.
//   - Before an operation that runs unknown code, the shadows are published: each
//     one that has changed is boxed into its slot. Where code runs only now and
//     then, as in a finaliser, a signal handler or a callee that deoptimises, the
//     runtime does that when the time comes.
//   - Afterwards the locals are exposed. Before it relies again on what it knew of
//     them, the typed version checks that nobody has looked at the frame, or else
//     forgets what it knew.

// exposure says whether other code may have run since the locals were last checked.
type exposure struct {
	// certainly is set after a call, and rarely after what seldom runs any code.
	certainly, rarely bool
	// onlyIf, if set, is a Bool that is false unless any did.
	onlyIf ir.Value
}

func (e exposure) any() bool { return e.certainly || e.rarely }

func (e exposure) join(other exposure) exposure {
	if e == other {
		return e
	}
	return exposure{certainly: e.certainly || other.certainly, rarely: e.rarely || other.rarely}
}

// shadow records a local's value, which its slot does not hold, or holds only if it is not empty.
func (b *builder) shadow(prim *ir.Prim, slot int, v *value) {
	b.staleSlots[slot] = true
	if !b.top.isVisible(slot) {
		return
	}
	state := b.describeUnboxed(v)
	b.emit(prim, append([]ir.Value{b.f.Locals[slot], b.f.Int(len(b.f.Shadows))}, state.AllWords()...)...)
	b.f.Shadows, b.published = append(b.f.Shadows, state), false
}

// describeUnboxed describes a value that staysOutOfSlots, without any of its boxes.
func (b *builder) describeUnboxed(v *value) *ir.ValueState {
	switch c := b.constantOf(v); {
	case v.kind.isVirtual():
		return b.describeVirtual(v, b.describeUnboxed)
	case v.kind.isScalar():
		return &ir.ValueState{Form: formsOfKinds[v.kind], Parts: []*ir.ValueState{{Form: ir.AsNull}}, Words: v.raws()}
	case c != nil:
		return asConstant(c)
	}
	// This is the class of an instance, which outlives it until a collection.
	return &ir.ValueState{Form: ir.AsBorrowed, Words: []ir.Value{b.object(v)}}
}

// reshadow follows a change to a virtual instance.
func (b *builder) reshadow(v *value) {
	for slot, local := range b.frames[0].locals {
		if local.value == v {
			b.shadow(ir.Shadow, slot, v)
		}
	}
}

// publish makes the frame true before an operation that runs unknown code.
func (b *builder) publish() {
	b.materialiseInstances(func(*value) bool { return true })
	for slot, local := range b.frames[0].locals {
		// The box that is being passed may be a NaN, and the frame must show that same one.
		if v := local.value; v != nil && !b.exposed.any() && local.slot == empty && local.bound == ir.NoValue &&
			v.kind.rawType() == ir.Float && b.isTemp(v.object) && !v.mayLack && b.top.isVisible(slot) && b.top.escapes[slot] {
			b.moveHome(slot, v)
		}
	}
	if !b.published {
		b.emit(ir.Publish)
		b.published = true
	}
}

// materialiseInstances makes the virtual instances that pass a test. Unlike a
// tuple or an iterator, one may be found by the collector or gain a finaliser.
func (b *builder) materialiseInstances(test func(*value) bool) {
	b.eachValue(func(v *value) {
		if v.kind == virtualInstance && test(v) {
			b.materialise(v)
		}
	})
}

// expose is for just before other code may run. A temporary that has a local's
// value must keep it whatever is assigned to the local, so the two part here.
func (b *builder) expose(how exposure) {
	if b.exposed.any() {
		how = how.join(b.exposed)
	}
	b.exposed = how
	frame := &b.frames[0]
	shared := map[*value]int{}
	b.eachValue(func(v *value) { shared[v]++ })
	for slot, local := range frame.locals {
		v := local.value
		if v == nil || local.slot == empty || shared[v] < 2 || !b.top.isVisible(slot) {
			continue
		}
		twin := b.newValue(*v)
		if b.isTemp(twin.object) {
			twin.object, twin.mayLack, twin.held = ir.NoValue, false, false
		}
		frame.locals[slot].value = twin
		shared[v]--
		if _, home := b.homeOf(v); home < local.slot && v.object == ir.NoValue {
			b.evict(v, slot, local.slot)
			v.lent = true
		}
	}
}

// checkExposedLocals is for before an operation that may rely on what is known of the locals.
func (b *builder) checkExposedLocals(at place) {
	exposed := b.exposed
	if !exposed.any() {
		return
	}
	b.exposed = exposure{}
	var known []*value
	var unboxed, hasInstance bool
	for slot, local := range b.frames[0].locals {
		v := local.value
		if v == nil || !b.top.isVisible(slot) || v.kind == unknown && v.object == ir.NoValue {
			continue
		}
		if v.kind != virtualInstance && !b.top.mayRead(at, b.top.Locals[slot]) {
			b.forgetLocal(slot)
			continue
		}
		known = append(known, v)
		unboxed = unboxed || local.slot != full || v.kind.isNumber()
		hasInstance = hasInstance || v.kind == virtualInstance
	}
	switch {
	case len(known) == 0:
	case !unboxed && (exposed.certainly || !b.inLoop()):
		// Checking a type again where it is needed costs less than one more guard here.
		for _, v := range known {
			*v = value{id: v.id, hint: v.hint, large: v.large}
		}
	default:
		prim, onlyIf := requireUnobserved, exposed.onlyIf
		if hasInstance {
			prim = requireUnshared
		}
		if onlyIf == ir.NoValue {
			onlyIf = b.f.Bool(true)
		}
		b.markCheckpoint(at)
		b.emit(prim, onlyIf)
	}
}

// reliesOnLocals reports whether an operation must wait for checkExposedLocals.
func (b *builder) reliesOnLocals(op *ir.Op) bool {
	isInstance := func(local binding) bool { return local.value != nil && local.value.kind == virtualInstance }
	return op.Binds() || op.Prim.Lends == ir.FromLocal || b.exposed.onlyIf != ir.NoValue || slices.ContainsFunc(b.frames[0].locals, isInstance)
}

// poll serves signals and other threads, which the runtime publishes the frame for.
func (b *builder) poll(*ir.Op) bool {
	b.mayInline, b.polled = false, true
	wasExposed := b.exposed.any()
	b.expose(exposure{rarely: true})
	b.effect()
	if served := b.emit(ir.PollAndTell); !wasExposed {
		b.exposed.onlyIf = served
	}
	return true
}

// settleStaleSlots runs last. A slot that the builder takes for empty may hold what was
// published, so a store there releases that. Emptying any other empty slot does nothing.
func (b *builder) settleStaleSlots() {
	for _, block := range b.f.Blocks {
		for i := range block.Ops {
			if op := &block.Ops[i]; op.Prim == ir.Init && b.staleSlots[b.f.Values[op.Args[0]].Slot] {
				op.Prim = ir.Replace
			}
		}
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool { return op.Prim == ir.Init && op.Args[1] == b.f.Null() })
	}
}

// beforeCall polls once on each path, since recursion is the other way to run for ever.
func (b *builder) beforeCall() {
	b.runsCode()
	b.pollOnce()
}

func (b *builder) pollOnce() {
	if !b.polled && !b.top.Suspends() {
		b.emit(ir.Poll)
		b.polled = true
	}
}

// beforeDirectCall leaves it to the callee to publish this frame, if it comes to run unknown code.
func (b *builder) beforeDirectCall(target *version) {
	uses := map[*value]int{}
	b.eachValue(func(v *value) { uses[v]++ })
	b.materialiseInstances(func(v *value) bool {
		if target.isNoisy || uses[v] > 1 {
			return true
		}
		b.takenForQuiet = append(b.takenForQuiet, target)
		return false
	})
	b.mayInline = false
	b.expose(exposure{certainly: true})
	b.effect()
	b.pollOnce()
}
