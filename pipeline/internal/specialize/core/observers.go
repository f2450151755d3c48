package core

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
//     one that has changed is boxed into its slot. Package cgen places that. Where
//     code runs only now and then, as in a finaliser, a signal handler or a callee
//     that deoptimises, the runtime does it when the time comes.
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
func (b *Builder) shadow(prim *ir.Prim, slot int, v *Value) {
	b.staleSlots[slot] = true
	if !b.top.isVisible(slot) {
		return
	}
	state := b.describeUnboxed(v)
	b.Emit(prim, append([]ir.Value{b.Body.Locals[slot], b.Body.Int(len(b.Body.Shadows))}, state.AllWords()...)...)
	b.Body.Shadows = append(b.Body.Shadows, state)
}

// describeUnboxed describes a value that staysOutOfSlots, without any of its boxes.
func (b *Builder) describeUnboxed(v *Value) *ir.ValueState {
	switch c := b.ConstantOf(v); {
	case v.Kind.IsVirtual():
		return b.describeVirtual(v, b.describeUnboxed)
	case v.Kind.isScalar():
		return &ir.ValueState{Form: formsOfKinds[v.Kind], Parts: []*ir.ValueState{{Form: ir.AsNull}}, Words: v.raws()}
	case c != nil:
		return asConstant(c)
	}
	// This is the class of an instance, which outlives it until a collection.
	return &ir.ValueState{Form: ir.AsBorrowed, Words: []ir.Value{b.Object(v)}}
}

// Reshadow follows a change to a virtual instance.
func (b *Builder) Reshadow(v *Value) {
	for slot, local := range b.frames[0].locals {
		if local.value == v {
			b.shadow(ir.Shadow, slot, v)
		}
	}
}

// prepareFrame is for before an operation that runs unknown code.
func (b *Builder) prepareFrame() {
	b.materialiseInstances(func(*Value) bool { return true })
	for slot, local := range b.frames[0].locals {
		// A box that is at hand spares making another. It may also be a NaN, and the frame must show that same one.
		if v := local.value; v != nil && !b.exposed.any() && local.slot == empty && local.bound == ir.NoValue &&
			v.Kind.IsNumber() && v.Kind != Boolean && b.IsTemp(v.Object) && !v.MayLack && b.top.isVisible(slot) && b.top.Escapes[slot] {
			b.moveHome(slot, v)
		}
	}
}

// HasVirtualInstance reports whether unknown code would have one made first.
func (b *Builder) HasVirtualInstance() (found bool) {
	b.eachValue(func(v *Value) { found = found || v.Kind == VirtualInstance })
	return found
}

// materialiseInstances makes the virtual instances that pass a test. Unlike a
// tuple or an iterator, one may be found by the collector or gain a finaliser.
// It makes every row too, since other code may reshape its array.
func (b *Builder) materialiseInstances(test func(*Value) bool) {
	b.eachValue(func(v *Value) {
		if v.Kind == VirtualInstance && test(v) || v.Kind == VirtualRow {
			b.Materialise(v)
		}
	})
}

// expose is for just before other code may run. A temporary that has a local's
// value must keep it whatever is assigned to the local, so the two part here.
func (b *Builder) expose(how exposure) {
	if b.exposed.any() {
		how = how.join(b.exposed)
	}
	b.exposed = how
	frame := &b.frames[0]
	shared := map[*Value]int{}
	b.eachValue(func(v *Value) { shared[v]++ })
	for slot, local := range frame.locals {
		v := local.value
		if v == nil || local.slot == empty || shared[v] < 2 || !b.top.isVisible(slot) {
			continue
		}
		twin := b.NewValue(*v)
		if b.IsTemp(twin.Object) {
			twin.Object, twin.MayLack, twin.Held = ir.NoValue, false, false
		}
		frame.locals[slot].value = twin
		shared[v]--
		if _, home := b.homeOf(v); home < local.slot && v.Object == ir.NoValue {
			b.evict(v, slot, local.slot)
			v.lent = true
		}
	}
}

// checkExposedLocals is for before an operation that may rely on what is known of the locals.
func (b *Builder) checkExposedLocals(at place) {
	exposed := b.exposed
	if !exposed.any() {
		return
	}
	b.exposed = exposure{}
	var known []*Value
	var unboxed, hasInstance bool
	for slot, local := range b.frames[0].locals {
		v := local.value
		if v == nil || !b.top.isVisible(slot) || v.Kind == Unknown && v.Object == ir.NoValue {
			continue
		}
		if v.Kind != VirtualInstance && !b.top.mayRead(at, b.top.Locals[slot]) {
			b.forgetLocal(slot)
			continue
		}
		known = append(known, v)
		unboxed = unboxed || local.slot != full || v.Kind.IsNumber() || v.Kind.IsNumPy()
		hasInstance = hasInstance || v.Kind == VirtualInstance
	}
	switch isAnchored := b.reliesOnAnchor(); {
	case len(known) == 0 && !isAnchored:
	case !unboxed && !isAnchored && (exposed.certainly || !b.InLoop()):
		// Checking a type again where it is needed costs less than one more guard here.
		for _, v := range known {
			*v = Value{ID: v.ID, Hint: v.Hint, Large: v.Large}
		}
	default:
		prim, onlyIf := requireUnobserved, exposed.onlyIf
		if hasInstance {
			prim = requireUnshared
		}
		if onlyIf == ir.NoValue {
			onlyIf = b.Body.Bool(true)
		}
		b.markCheckpoint(at)
		b.Emit(prim, onlyIf)
	}
}

// reliesOnLocals reports whether an operation must wait for checkExposedLocals.
func (b *Builder) reliesOnLocals(op *ir.Op) bool {
	isInstance := func(local binding) bool { return local.value != nil && local.value.Kind == VirtualInstance }
	return op.Binds() && !b.replacesAnyObject(op) || op.Prim.Lends == ir.FromLocal || b.exposed.onlyIf != ir.NoValue || slices.ContainsFunc(b.frames[0].locals, isInstance)
}

// replacesAnyObject reports whether a store takes nothing for granted of what it finds in the slot.
func (b *Builder) replacesAnyObject(store *ir.Op) bool {
	old, _ := b.bindingOf(store.Args[0])
	if v := old.value; v != nil {
		return old.slot == full && v.Object == ir.NoValue && !v.Kind.isInert()
	}
	return old.slot != empty && !old.inert
}

// poll serves signals and other threads, which the runtime publishes the frame for.
func (b *Builder) poll(*ir.Op) bool {
	b.mayInline = false
	wasExposed := b.exposed.any()
	b.expose(exposure{rarely: true})
	b.Effect()
	if served := b.Emit(ir.PollAndTell); !wasExposed {
		b.exposed.onlyIf = served
	}
	return true
}

// settleStaleSlots runs last. A slot that the builder takes for empty may hold what was
// published, so a store there releases that. Emptying any other empty slot does nothing.
func (b *Builder) settleStaleSlots() {
	for _, block := range b.Body.Blocks {
		for i := range block.Ops {
			if op := &block.Ops[i]; op.Prim == ir.Init && b.staleSlots[b.Body.Values[op.Args[0]].Slot] {
				op.Prim = ir.Replace
			}
		}
		block.Ops = slices.DeleteFunc(block.Ops, func(op ir.Op) bool { return op.Prim == ir.Init && op.Args[1] == b.Body.Null() })
	}
}

// BeforeDirectCall leaves it to the callee to publish this frame, if it comes to run unknown code.
func (b *Builder) BeforeDirectCall(target *Version) {
	b.called = append(b.called, target)
	uses := map[*Value]int{}
	b.eachValue(func(v *Value) { uses[v]++ })
	b.materialiseInstances(func(v *Value) bool {
		if target.isNoisy || uses[v] > 1 {
			return true
		}
		b.takenForQuiet = append(b.takenForQuiet, target)
		return false
	})
	b.mayInline = false
	b.expose(exposure{certainly: true})
	b.Effect()
}

func (b *Builder) beforeYield() {
	b.mayInline = false
	b.materialiseInstances(func(*Value) bool { return true })
	b.expose(exposure{certainly: true})
	b.Effect()
}
