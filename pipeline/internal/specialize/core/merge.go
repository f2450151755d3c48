package core

import (
	"cmp"
	"fmt"
	"maps"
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

func (p *Path) holders() (all []holder) {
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

func (p *Path) at(h holder) binding {
	switch frame := &p.frames[h.frame]; {
	case h.slot >= 0:
		return frame.locals[h.slot]
	case h.temp != ir.NoValue:
		return binding{value: frame.temps[h.temp]}
	default:
		return binding{value: frame.result}
	}
}

func (p *Path) put(h holder, local binding) {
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
func (b *Builder) groupState(g *group) state {
	s := b.stateOf(b.at(g.holders[0]))
	for _, h := range g.holders[1:] {
		if h.hasSlot() {
			s = s.join(b.stateOf(b.at(h)))
		}
	}
	return s
}

// separateVirtuals makes each virtual object that the groups would otherwise split in two.
func (b *Builder) separateVirtuals(groups []*group) {
	seen := map[*Value]bool{}
	var visit func(v *Value)
	visit = func(v *Value) {
		if v == nil || !v.Kind.IsVirtual() {
			return
		}
		if seen[v] {
			b.Materialise(v)
			return
		}
		seen[v] = true
		for _, part := range v.Parts {
			visit(part)
		}
	}
	for _, g := range groups {
		visit(b.at(g.holders[0]).value)
	}
}

// meetAt joins the paths that lead to a block of the function being walked.
func (b *Builder) meetAt(block *ir.Block, paths []*Path) {
	if b.Path = paths[0]; len(paths) == 1 {
		return
	}
	for _, b.Path = range paths {
		b.forgetDeadLocals(block)
	}
	b.Meet(paths)
}

// Meet joins paths that have the same holders, and goes on from there.
func (b *Builder) Meet(paths []*Path) {
	if b.Path = paths[0]; len(paths) == 1 {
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
			key += fmt.Sprint(local.value.ID, " ")
		}
		return key
	})
	for i := range paths {
		b.Path = paths[i]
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
		b.Path = paths[i]
		incoming[i] = b.conform(groups)
	}
	joined := b.newBlock()
	leaves := slices.Clone(incoming[0])
	for i, first := range leaves {
		if slices.ContainsFunc(incoming, func(other []ir.Value) bool { return other[i] != first }) {
			leaves[i] = b.Body.NewTemp(b.Body.Values[first].Type, nil)
		}
	}
	for i := range paths {
		b.Path = paths[i]
		b.moveAll(leaves, incoming[i])
		b.block.JumpTo(joined)
	}
	b.resume(joined, paths[0], groups, leaves)
	b.keepCommonKnowledge(paths, groups)
}

// keepCommonKnowledge restores what all the paths that met agree on.
func (b *Builder) keepCommonKnowledge(paths []*Path, groups []*group) {
	if !slices.ContainsFunc(paths, func(p *Path) bool { return p.checkpoint != paths[0].checkpoint }) {
		b.checkpoint = paths[0].checkpoint
	}
	b.exposed = paths[0].exposed
	for _, p := range paths[1:] {
		b.exposed = b.exposed.join(p.exposed)
	}
	var restore func(v *Value, before []*Value)
	restore = func(v *Value, before []*Value) {
		first := before[0]
		all := func(holds func(*Value) bool) bool {
			return !slices.ContainsFunc(before, func(old *Value) bool { return old == nil || !holds(old) })
		}
		if !all(func(*Value) bool { return true }) {
			return
		}
		if all(func(old *Value) bool { return old.ID == first.ID }) {
			v.ID = first.ID
		}
		if all(func(old *Value) bool { return old.Fields == first.Fields && old.Class == first.Class }) {
			v.Fields, v.Class = first.Fields, first.Class
		}
		if all(func(old *Value) bool { return old.Hint == first.Hint }) {
			v.Hint = first.Hint
		}
		v.isNew = !all(func(old *Value) bool { return !old.isNew })
		v.Checked = all(func(old *Value) bool { return old.Checked })
		if !all(func(old *Value) bool { return !old.Held }) {
			b.hold(v)
		}
		if v.Kind.isVirtualNumber() {
			return
		}
		for i, part := range v.Parts {
			parts := make([]*Value, len(before))
			for j, old := range before {
				parts[j] = old.Parts[i]
			}
			restore(part, parts)
		}
	}
	for _, g := range groups {
		if v := b.at(g.holders[0]).value; v != nil {
			before := make([]*Value, len(paths))
			for i, p := range paths {
				before[i] = p.at(g.holders[0]).value
			}
			restore(v, before)
		}
	}
	b.keepCommonReads(paths)
	// An id stands for one value, so one that the meeting has split gets new ones.
	owners := map[int]*Value{}
	b.eachValue(func(v *Value) {
		if owner := owners[v.ID]; owner != nil && owner != v {
			b.lastID++
			v.ID = b.lastID
		}
		owners[v.ID] = v
	})
}

// keepCommonReads restores the numbers that every path had read into the same registers.
func (b *Builder) keepCommonReads(paths []*Path) {
	for _, key := range slices.SortedFunc(maps.Keys(paths[0].Read), compareReadings) {
		first := paths[0].Read[key]
		common := Value{Kind: first.Kind, Raw: first.Raw, Whole: first.Whole, Dtypes: first.Dtypes, Object: first.Object, Bounds: first.Bounds, Hint: first.Hint, Expected: first.Expected}
		differs := func(p *Path) bool {
			v := p.Read[key]
			if v == nil || v.Kind != first.Kind || v.Raw != first.Raw || v.Object != first.Object {
				return true
			}
			common.Bounds = common.Bounds.Union(v.Bounds)
			return v.Kind != Word && (!v.IsSureScalar() || v.Object == ir.NoValue || v.MayLack)
		}
		if !slices.ContainsFunc(paths, differs) {
			b.Read[key] = b.NewValue(common)
		}
	}
}

func compareReadings(x, y Reading) int { return cmp.Or(x.owner-y.owner, cmp.Compare(x.name, y.name)) }

// conform brings the present path into the groups' states, and returns their leaves.
func (b *Builder) conform(groups []*group) (leaves []ir.Value) {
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
			leaves = append(leaves, b.Body.Bool(local.value != nil))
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
func (b *Builder) conformSlot(slot int, g *group, content ir.Value) {
	local := b.frames[0].locals[slot]
	isUpToDate := local.slot == full || local.slot == maybe && g.state.form.box == maybe && local.value.Kind == g.state.form.kind
	switch {
	case g.inSlots() && isUpToDate, !g.inSlots() && local.slot == empty:
	case !g.inSlots():
		// The box stays where it is, to be published again or used for the next value.
		b.shadow(ir.Shadow, slot, local.value)
		b.checkpoint = nil
	default:
		if local.slot == empty {
			b.Emit(ir.Init, b.Body.Locals[slot], content)
		} else {
			b.Emit(ir.Replace, b.Body.Locals[slot], content)
		}
		if info := b.Body.Values[content]; local.value.Kind.isScalar() && (info.Nullable || b.boxOf(local.value) != full) {
			b.shadow(ir.ShadowIfEmpty, slot, local.value)
		}
	}
}

// hide puts a local's value, if it has one, into its slot.
func (b *Builder) hide(h holder, local binding) {
	switch {
	case local.value == nil || local.slot == full:
	case !h.hasSlot():
		b.GaveUp = true
	case local.bound != ir.NoValue:
		unbound := b.Fork(ir.Branch, local.bound)
		b.Emit(ir.Init, b.Body.Locals[h.slot], b.Object(local.value))
		after := b.newBlock()
		b.block.JumpTo(after)
		unbound.block.JumpTo(after)
		unbound.block = after
		*b.Path = *unbound
	default:
		if object := b.Object(local.value); b.at(h).slot != full {
			b.Emit(ir.Replace, b.Body.Locals[h.slot], object)
		}
	}
}

// placeholders stands in for a scalar on a path where its local is unbound.
func (b *Builder) placeholders(leaves []ir.Value, f form) []ir.Value {
	if f.constant != nil {
		return leaves
	}
	leaves = append(leaves, b.Body.Zero(f.kind.rawType()))
	if f.kind == Mixed {
		leaves = append(leaves, b.Body.Bool(false))
	} else if f.kind.IsNumPy() {
		leaves = append(leaves, b.Body.Int(0))
	}
	if f.box != empty {
		leaves = append(leaves, b.Body.Null())
	}
	return leaves
}

// moveAll assigns all at once, as a loop that swaps two variables needs.
func (b *Builder) moveAll(targets, sources []ir.Value) {
	sources = slices.Clone(sources)
	for i, source := range sources {
		if source != targets[i] && b.IsTemp(source) && slices.Contains(targets, source) {
			sources[i] = b.Body.NewTemp(b.Body.Values[source].Type, nil)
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
func (b *Builder) resume(block *ir.Block, model *Path, groups []*group, leaves []ir.Value) {
	b.Path = &Path{block: block, Read: map[Reading]*Value{}, scopes: slices.Clip(model.scopes)}
	for _, frame := range model.frames {
		b.frames = append(b.frames, activation{source: frame.source, function: frame.function, locals: make([]binding, len(frame.locals)), temps: map[ir.Value]*Value{}})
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
