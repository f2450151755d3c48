package core

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// assumptions are what earlier passes learnt of a loop.
type assumptions struct {
	// returning has the states in which holders came round to the head again.
	returning map[holder]state
	// hoisted has the kinds that every turn checks of locals that it does not assign.
	hoisted map[int]Kind
}

// loopHead is the start of a loop's typed version.
type loopHead struct {
	header, block *ir.Block
	groups        []*group
	leaves        []ir.Value
	model         *Path
}

func (b *Builder) isInvariant(header *ir.Block, h holder) bool {
	v := h.temp
	if h.slot >= 0 {
		v = b.top.Locals[h.slot]
	}
	return b.top.assigned[b.top.loops[header.Index]][v] == 0
}

func (b *Builder) enterLoop(header *ir.Block) {
	if b.heads[header] == nil {
		b.heads[header] = &assumptions{map[holder]state{}, map[int]Kind{}}
	}
	learnt := b.heads[header]
	b.forgetDeadLocals(header)
	b.markCheckpoint(place{header, 0})
	for slot, local := range b.frames[0].locals {
		if k := learnt.hoisted[slot]; k != Unknown && local.value != nil && local.bound == ir.NoValue {
			b.Expect(local.value, k)
		}
	}
	head := &loopHead{header: header, block: b.newBlock()}
	head.groups = groupHolders(b.holders(), func(h holder) string {
		isLive := h.slot < 0 || b.top.liveLocals.Has(header, b.top.Locals[h.slot])
		if local := b.at(h); isLive && local.value != nil && local.bound == ir.NoValue && b.isInvariant(header, h) {
			return strconv.Itoa(local.value.ID)
		}
		return ""
	})
	b.separateVirtuals(head.groups)
	for _, g := range head.groups {
		g.state = b.groupState(g)
		for _, h := range g.holders {
			if returning, known := learnt.returning[h]; known {
				g.state = g.state.join(returning)
			}
		}
	}
	incoming := b.conform(head.groups)
	for _, leaf := range incoming {
		head.leaves = append(head.leaves, b.Body.NewTemp(b.Body.Values[leaf].Type, nil))
	}
	b.moveAll(head.leaves, incoming)
	b.block.JumpTo(head.block)
	head.model = b.Path
	b.resume(head.block, head.model, head.groups, head.leaves)
	for _, g := range head.groups {
		if first := g.holders[0]; b.isInvariant(header, first) {
			copyHints(b.at(first).value, head.model.at(first).value)
		}
	}
	b.ForgetHeap()
	b.loopHeads[header] = head
}

func copyHints(to, from *Value) {
	if to != nil && from != nil {
		to.Hint = from.Hint
		for i := range min(len(to.Parts), len(from.Parts)) {
			copyHints(to.Parts[i], from.Parts[i])
		}
	}
}

// closeLoop ends a path at the head of its loop, or learns why it cannot.
func (b *Builder) closeLoop(head *loopHead) {
	learnt := b.heads[head.header]
	b.forgetDeadLocals(head.header)
	b.separateVirtuals(head.groups)
	fits := true
	for _, g := range head.groups {
		first := g.holders[0]
		if v := b.at(first).value; v != nil && first.hasSlot() && b.isInvariant(head.header, first) {
			wasOpen := g.state.form.kind == Unknown || g.state.form.unsure
			if wasOpen && v.Kind != Unknown && !v.Unsure && learnt.hoisted[first.slot] == Unknown {
				learnt.hoisted[first.slot], b.unsettled = v.Kind, true
			}
		}
		now := b.groupState(g)
		if g.state.join(now).equal(g.state) {
			continue
		}
		fits, b.unsettled = false, true
		now.form = now.form.widenBeyond(g.state.form)
		if earlier, known := learnt.returning[first]; known {
			now = earlier.join(now)
		}
		learnt.returning[first] = now
	}
	if fits {
		b.moveAll(head.leaves, b.conform(head.groups))
		b.block.JumpTo(head.block)
	}
}

// canReenter reports whether the general version can come back at the head of a loop, which must be an outermost one.
func (b *Builder) canReenter(header *ir.Block) bool {
	head := b.loopHeads[header]
	return !b.unsettled && head != nil && b.top.loops[header.Index].Parent == nil && len(head.model.scopes) == 0 &&
		!slices.ContainsFunc(head.groups, func(g *group) bool { return !canOpen(g.state.form) })
}

// canOpen reports whether an object can be taken apart into a form.
func canOpen(f form) bool {
	if f.kind.IsVirtual() {
		return f.kind.IsIterator() && !slices.ContainsFunc(f.parts, func(part form) bool { return !canOpen(part) })
	}
	return f.kind != Null && f.kind != Word
}

// reenter writes the way from the general version's state to that of a loop's head.
// Where only another version of the function has one, it leads straight back.
func (b *Builder) reenter(header *ir.Block, point int) {
	entry := b.Body.NewBlock()
	entry.Point = point
	frame := activation{source: b.top, locals: make([]binding, len(b.top.Locals)), temps: map[ir.Value]*Value{}}
	b.Path = &Path{block: entry, frames: []activation{frame}, Read: map[Reading]*Value{}}
	b.here, b.handler = place{header, 0}, nil
	for slot := range frame.locals {
		frame.locals[slot].slot = maybe
	}
	b.top.liveTemps.Each(header, func(temp ir.Value) {
		info := b.top.Values[temp]
		received := b.Body.NewTemp(info.Type, nil)
		b.Body.Values[received].Nullable = info.Nullable
		b.emitInto([]ir.Value{received}, ir.Receive, []ir.Value{b.Body.Int(len(frame.temps))})
		if info.Type == ir.Object {
			frame.temps[temp] = b.NewValue(Value{Object: received, MayLack: info.Nullable})
		} else {
			frame.temps[temp] = b.NewScalar(Boolean, received)
		}
	})
	b.markCheckpoint(b.here)
	if !b.canReenter(header) {
		b.block.JumpTo(b.deoptimisation())
		return
	}
	head := b.loopHeads[header]
	for _, g := range head.groups {
		b.openGroup(g)
	}
	// Every guard has passed, so the frame may now change.
	b.moveAll(head.leaves, b.conform(head.groups))
	b.block.JumpTo(head.block)
}

func (b *Builder) openGroup(g *group) {
	if g.state.isOpaque() {
		slot := g.holders[0].slot
		content, isEmpty := b.Emit(ir.Peek, b.Body.Locals[slot]), !g.state.isSet && g.state.slot == empty
		if isEmpty && b.top.mayRead(b.here, b.top.Locals[slot]) {
			b.Emit(Require, b.Emit(ir.Not, b.Emit(IsPresent, content)))
		} else if g.state.slot == empty || g.state.inert {
			b.Emit(requireForgettable, content)
			b.staleSlots[slot] = b.staleSlots[slot] || isEmpty
		}
		return
	}
	var shared *Value
	for _, h := range g.holders {
		if h.hasSlot() {
			b.requireBound(&b.frames[0].locals[h.slot], h.slot)
		}
		local := b.at(h)
		if shared == nil {
			shared = local.value
			continue
		}
		b.Emit(Require, b.Emit(ir.Is, b.Object(shared), b.Object(local.value)))
		local.value = shared
		b.put(h, local)
	}
	b.open(shared, g.state.form)
}

// open guards that an object fits a form, and takes it apart if that is virtual.
func (b *Builder) open(v *Value, f form) {
	if f.anchor != 0 {
		b.requireAnchor(v, f.anchor)
	}
	switch {
	case f.constant != nil && !f.kind.IsNumber():
		b.Emit(Require, b.Emit(ir.Is, b.Object(v), b.Body.Const(f.constant)))
	case f.kind.IsIterator():
		b.openIterator(v, f)
	case f.unsure:
	case f.kind != Unknown:
		if f.kind.IsNumPy() {
			b.unboxNumPy(v, f.kind, f.dtypes)
		}
		b.Expect(v, f.kind)
		if f.kind.rawType() != ir.Float && f.kind.isScalar() {
			b.Within(v, f.bounds)
		} else if f.constant != nil {
			b.Emit(Require, b.Emit(ir.Is, b.Object(v), b.Body.Const(f.constant)))
		} else if f.kind.isScalar() && f.box == empty {
			// The loop drops the box, and with it the identity of a NaN.
			b.Emit(RequireNotNaN, v.Raw)
		}
	case f.box == full && v.MayLack:
		b.Emit(RequirePresent, v.Object)
	}
}

func (b *Builder) openIterator(v *Value, f form) {
	iterator, which := b.Object(v), b.Body.Symbol(ir.Int, ir.Symbol{Kind: ir.EnumSymbol, Name: iteratorKinds[f.kind]})
	b.Emit(requireOwnIterator, iterator, which, b.Body.Int(len(f.parts)))
	var parts []*Value
	for i, partForm := range f.parts {
		var part *Value
		if f.kind == RangeIterator || f.kind != Zipper && i > 0 {
			part = b.NewScalar(Integer, b.Emit(iteratorNumber, iterator, which, b.Body.Int(i)))
		} else {
			part = b.Borrowed(b.Emit(iteratorObject, iterator, which, b.Body.Int(i)))
		}
		b.open(part, partForm)
		parts = append(parts, part)
	}
	*v = Value{ID: v.ID, Kind: f.kind, Parts: parts, Hint: v.Hint}
}
