package specialize

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// holder is somewhere that a path keeps a value: a local, a temporary, or else
// the result of an inlined call.
type holder struct {
	frame int
	slot  int // or -1
	temp  ir.Value
}

func (h holder) hasSlot() bool { return h.frame == 0 && h.slot >= 0 }

func (p *path) holders() (all []holder) {
	for i := range p.frames {
		frame := &p.frames[i]
		for slot := range frame.locals {
			all = append(all, holder{i, slot, ir.NoValue})
		}
		for _, temp := range frame.liveTemps() {
			all = append(all, holder{i, -1, temp})
		}
		if frame.result != nil {
			all = append(all, holder{i, -1, ir.NoValue})
		}
	}
	return all
}

func (p *path) at(h holder) binding {
	switch frame := &p.frames[h.frame]; {
	case h.slot >= 0:
		return frame.locals[h.slot]
	case h.temp != ir.NoValue:
		return binding{value: frame.temps[h.temp]}
	default:
		return binding{value: frame.result}
	}
}

func (p *path) put(h holder, local binding) {
	switch frame := &p.frames[h.frame]; {
	case h.slot >= 0:
		frame.locals[h.slot] = local
	case h.temp != ir.NoValue:
		frame.temps[h.temp] = local.value
	default:
		frame.result = local.value
	}
}

// group is holders that share a value on every path that meets, and so go on sharing one.
type group struct {
	holders []holder
	state   state
}

// inSlots reports whether the group's object is in the slots of its locals rather than in a temporary.
func (g *group) inSlots() bool { return g.holders[0].hasSlot() && g.state.needsHome() }

// groupHolders groups those for which key gives the same text, other than "".
func groupHolders(holders []holder, key func(holder) string) (groups []*group) {
	byKey := map[string]*group{}
	for _, h := range holders {
		k := key(h)
		if byKey[k] == nil || k == "" {
			byKey[k] = &group{}
			groups = append(groups, byKey[k])
		}
		byKey[k].holders = append(byKey[k].holders, h)
	}
	return groups
}

// groupState joins the states of a group's locals on the present path.
func (b *builder) groupState(g *group) state {
	s := b.stateOf(b.at(g.holders[0]))
	for _, h := range g.holders[1:] {
		if h.hasSlot() {
			s = s.join(b.stateOf(b.at(h)))
		}
	}
	return s
}

// separateVirtuals makes each virtual object that the groups would otherwise split in two.
func (b *builder) separateVirtuals(groups []*group) {
	seen := map[*value]bool{}
	var visit func(v *value)
	visit = func(v *value) {
		if v == nil || !v.kind.isVirtual() {
			return
		}
		if seen[v] {
			b.materialise(v)
			return
		}
		seen[v] = true
		for _, part := range v.parts {
			visit(part)
		}
	}
	for _, g := range groups {
		visit(b.at(g.holders[0]).value)
	}
}

// meetAt joins the paths that lead to a block of the function being walked.
func (b *builder) meetAt(block *ir.Block, paths []*path) {
	if b.path = paths[0]; len(paths) == 1 {
		return
	}
	for _, b.path = range paths {
		b.forgetDeadLocals(block)
	}
	b.meet(paths)
}

// meet joins paths that have the same holders, and goes on from there.
func (b *builder) meet(paths []*path) {
	if b.path = paths[0]; len(paths) == 1 {
		return
	}
	handler := b.handler
	b.handler = nil
	defer func() { b.handler = handler }()

	groups := groupHolders(b.holders(), func(h holder) (key string) {
		for _, p := range paths {
			local := p.at(h)
			if local.value == nil || local.bound != ir.NoValue {
				return ""
			}
			key += fmt.Sprint(local.value.id, " ")
		}
		return key
	})
	for i := range paths {
		b.path = paths[i]
		b.separateVirtuals(groups)
		for _, g := range groups {
			if s := b.groupState(g); i == 0 {
				g.state = s
			} else {
				g.state = g.state.join(s)
			}
		}
	}
	incoming := make([][]ir.Value, len(paths))
	for i := range paths {
		b.path = paths[i]
		incoming[i] = b.conform(groups)
	}
	joined := b.newBlock()
	leaves := slices.Clone(incoming[0])
	for i, first := range leaves {
		if slices.ContainsFunc(incoming, func(other []ir.Value) bool { return other[i] != first }) {
			leaves[i] = b.f.NewTemp(b.f.Values[first].Type, nil)
		}
	}
	for i := range paths {
		b.path = paths[i]
		b.moveAll(leaves, incoming[i])
		b.block.JumpTo(joined)
	}
	b.resume(joined, paths[0], groups, leaves)
	b.keepCommonKnowledge(paths, groups)
}

// keepCommonKnowledge restores what all the paths that met agree on.
func (b *builder) keepCommonKnowledge(paths []*path, groups []*group) {
	if !slices.ContainsFunc(paths, func(p *path) bool { return p.checkpoint != paths[0].checkpoint }) {
		b.checkpoint = paths[0].checkpoint
	}
	b.polled = !slices.ContainsFunc(paths, func(p *path) bool { return !p.polled })
	b.published, b.exposed = !slices.ContainsFunc(paths, func(p *path) bool { return !p.published }), paths[0].exposed
	for _, p := range paths[1:] {
		b.exposed = b.exposed.join(p.exposed)
	}
	var restore func(v *value, before []*value)
	restore = func(v *value, before []*value) {
		first := before[0]
		all := func(holds func(*value) bool) bool {
			return !slices.ContainsFunc(before, func(old *value) bool { return old == nil || !holds(old) })
		}
		if !all(func(*value) bool { return true }) {
			return
		}
		if all(func(old *value) bool { return old.id == first.id }) {
			v.id = first.id
		}
		if all(func(old *value) bool { return old.fields == first.fields && old.class == first.class }) {
			v.fields, v.class = first.fields, first.class
		}
		if all(func(old *value) bool { return old.hint == first.hint }) {
			v.hint = first.hint
		}
		v.isNew = !all(func(old *value) bool { return !old.isNew })
		v.checked = all(func(old *value) bool { return old.checked })
		if !all(func(old *value) bool { return !old.held }) {
			b.hold(v)
		}
		if v.kind.isVirtualNumber() {
			return
		}
		for i, part := range v.parts {
			parts := make([]*value, len(before))
			for j, old := range before {
				parts[j] = old.parts[i]
			}
			restore(part, parts)
		}
	}
	for _, g := range groups {
		if v := b.at(g.holders[0]).value; v != nil {
			before := make([]*value, len(paths))
			for i, p := range paths {
				before[i] = p.at(g.holders[0]).value
			}
			restore(v, before)
		}
	}
	// An id stands for one value, so one that the meeting has split gets new ones.
	owners := map[int]*value{}
	b.eachValue(func(v *value) {
		if owner := owners[v.id]; owner != nil && owner != v {
			b.lastID++
			v.id = b.lastID
		}
		owners[v.id] = v
	})
}

// conform brings the present path into the groups' states, and returns their leaves.
func (b *builder) conform(groups []*group) (leaves []ir.Value) {
	contents := make([]ir.Value, len(groups))
	for i, g := range groups {
		local := b.at(g.holders[0])
		switch {
		case g.state.isOpaque():
			b.hide(g.holders[0], local)
			continue
		case local.value == nil:
			leaves = b.placeholders(leaves, g.state.form)
		default:
			leaves = b.leaves(leaves, local.value, g.state.form, !g.inSlots())
			if g.inSlots() {
				contents[i] = b.boxFor(local.value, g.state.form)
			}
		}
		if g.state.optional && local.bound != ir.NoValue {
			leaves = append(leaves, local.bound)
		} else if g.state.optional {
			leaves = append(leaves, b.f.Bool(local.value != nil))
		}
	}
	// Slots change last, since any of the above may read them.
	for i, g := range groups {
		for _, h := range g.holders {
			if h.hasSlot() && !g.state.isOpaque() {
				b.conformSlot(h.slot, g, contents[i])
			}
		}
	}
	return leaves
}

// conformSlot makes a slot hold its value's box, or else its shadow the value. What
// it held before was that box too, or a number's, so nothing else is freed.
func (b *builder) conformSlot(slot int, g *group, content ir.Value) {
	local := b.frames[0].locals[slot]
	isUpToDate := local.slot == full || local.slot == maybe && g.state.form.box == maybe && local.value.kind == g.state.form.kind
	switch {
	case g.inSlots() && isUpToDate, !g.inSlots() && local.slot == empty:
	case !g.inSlots():
		// The box stays where it is, to be published again or used for the next value.
		b.shadow(ir.Shadow, slot, local.value)
		b.checkpoint = nil
	default:
		if local.slot == empty {
			b.emit(ir.Init, b.f.Locals[slot], content)
		} else {
			b.emit(ir.Replace, b.f.Locals[slot], content)
		}
		if info := b.f.Values[content]; local.value.kind.isScalar() && (info.Nullable || b.boxOf(local.value) != full) {
			b.shadow(ir.ShadowIfEmpty, slot, local.value)
		}
	}
}

// hide puts a local's value, if it has one, into its slot.
func (b *builder) hide(h holder, local binding) {
	switch {
	case local.value == nil || local.slot == full:
	case !h.hasSlot():
		b.gaveUp = true
	case local.bound != ir.NoValue:
		unbound := b.fork(ir.Branch, local.bound)
		b.emit(ir.Init, b.f.Locals[h.slot], b.object(local.value))
		after := b.newBlock()
		b.block.JumpTo(after)
		unbound.block.JumpTo(after)
		unbound.block = after
		*b.path = *unbound
	default:
		if object := b.object(local.value); b.at(h).slot != full {
			b.emit(ir.Replace, b.f.Locals[h.slot], object)
		}
	}
}

// placeholders stands in for a scalar on a path where its local is unbound.
func (b *builder) placeholders(leaves []ir.Value, f form) []ir.Value {
	if f.constant != nil {
		return leaves
	}
	leaves = append(leaves, b.f.Zero(f.kind.rawType()))
	if f.kind == mixed {
		leaves = append(leaves, b.f.Bool(false))
	}
	if f.box != empty {
		leaves = append(leaves, b.f.Null())
	}
	return leaves
}

// moveAll assigns all at once, as a loop that swaps two variables needs.
func (b *builder) moveAll(targets, sources []ir.Value) {
	sources = slices.Clone(sources)
	for i, source := range sources {
		if source != targets[i] && b.isTemp(source) && slices.Contains(targets, source) {
			sources[i] = b.f.NewTemp(b.f.Values[source].Type, nil)
			b.emitInto(sources[i:i+1:i+1], ir.Move, []ir.Value{source})
		}
	}
	for i, source := range sources {
		if source != targets[i] {
			b.emitInto([]ir.Value{targets[i]}, ir.Move, []ir.Value{source})
		}
	}
}

// resume starts a path in the groups' states, with the frames of a model.
func (b *builder) resume(block *ir.Block, model *path, groups []*group, leaves []ir.Value) {
	b.path = &path{block: block, read: map[reading]*value{}, scopes: slices.Clip(model.scopes)}
	for _, frame := range model.frames {
		b.frames = append(b.frames, activation{source: frame.source, function: frame.function, locals: make([]binding, len(frame.locals)), temps: map[ir.Value]*value{}})
	}
	for _, g := range groups {
		var local binding
		switch s := g.state; {
		case s.isOpaque() && s.isSet:
			local = binding{slot: maybe, inert: s.inert}
		case s.isOpaque():
			local = binding{slot: s.slot, inert: s.inert}
		default:
			local.value, leaves = b.valueOf(s.form, leaves, !g.inSlots())
			if s.optional {
				local.bound, leaves = leaves[0], leaves[1:]
			}
		}
		for _, h := range g.holders {
			if !g.state.isOpaque() {
				if local.slot = empty; h.hasSlot() && g.inSlots() {
					local.slot = g.state.form.box
				}
			}
			b.put(h, local)
		}
	}
}
