package match

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// search runs one axis. Its methods, like every function here that takes a
// yield, return false as soon as yield does.
type search struct {
	*evaluation
	test *nodeTest
	// filters are predicates that do not depend on position.
	filters []*predicate
	// seen, if not nil, holds what this step has met from earlier contexts. All
	// that lies further along the axis was met too, so the search stops there.
	seen *[encounters]itemSet
	// asker is set if the yield is the same test on every call, so that whether
	// it stops the search can be remembered.
	asker any
	// yielded counts the results, to tell when nothing can be holding a place.
	yielded int
}

// encounter is a way in which a search can meet an item.
type encounter uint8

const (
	offered encounter = iota
	entered
	climbed
	passedBy
	encounters
)

// first reports whether the step has not yet met an item in this way.
func (s *search) first(it item, how encounter) bool {
	return s.seen == nil || s.seen[how].add(s.evaluation, it)
}

func (s *search) along(axis xpath.Axis, from item, yield func(item) bool) bool {
	switch axis {
	case xpath.Child:
		return s.children(from, yield)
	case xpath.Attribute:
		return s.attributes(from, yield)
	case xpath.Self:
		return s.offer(from, yield)
	case xpath.Descendant:
		return s.descendants(from, yield)
	case xpath.DescendantOrSelf:
		return s.subtree(from, yield)
	case xpath.FollowingSibling, xpath.PrecedingSibling:
		return s.siblings(from, axis == xpath.FollowingSibling, func(it item) bool { return s.offer(it, yield) })
	case xpath.Following, xpath.Preceding:
		return s.beyond(from, axis == xpath.Following, yield)
	}
	start, exists := from, true
	if axis != xpath.AncestorOrSelf {
		start, exists = from.parent()
	}
	if axis == xpath.Parent {
		return !exists || !s.first(start, offered) || s.offer(start, yield)
	}
	return !exists || s.climb(start, func(it item) bool { return s.offer(it, yield) })
}

// climb visits an item and its ancestors, whatever the node test.
func (s *search) climb(from item, visit func(item) bool) bool {
	t := trail{asker: s.asker, how: climbed}
	for it, exists := from, true; exists && s.first(it, climbed); it, exists = it.parent() {
		if outcome, known := t.reach(s.evaluation, it, it.at.depth); known {
			return t.end(s.evaluation, outcome)
		}
		if !visit(it) {
			return t.end(s.evaluation, false)
		}
	}
	return t.end(s.evaluation, true)
}

func (v *vocabulary) accepts(t *nodeTest, it item) bool {
	switch it.what {
	case nodeItem:
		return t.acceptsKind(it.at.kind)
	case fieldItem:
		return t.anyElement || t.field >= 0 && t.field == v.fieldAt(it.at.kind, int(it.slot)).number
	case textItem:
		return t.text
	}
	return t.everything
}

func (s *search) offer(it item, yield func(item) bool) bool {
	return !s.accepts(s.test, it) || s.pass(it, yield)
}

// pass yields an item that has passed the node test, unless a filter refuses it.
func (s *search) pass(it item, yield func(item) bool) bool {
	for _, filter := range s.filters {
		if !filter.holds(s.evaluation, focus{item: it}) {
			return true
		}
	}
	s.yielded++
	return yield(it)
}

// shown reports whether a field has an element.
func (e *evaluation) shown(p *place, f field) bool { return f.list || e.count(p, f.slot) > 0 }

func (p *place) fieldItem(slot int) item { return item{at: p, what: fieldItem, slot: int16(slot)} }

// textOf returns the text in an <item>, if it has any.
func textOf(p *place) (item, bool) {
	text, _ := p.node.Scalar(0)
	return item{at: p, what: textItem, text: text}, text != ""
}

func (s *search) children(from item, yield func(item) bool) bool {
	p := from.at
	switch {
	case from.what == documentItem:
		return s.offer(item{at: p}, yield)
	case from.what == fieldItem:
		slot := int(from.slot)
		count := s.count(p, slot)
		if s.asker != nil && count >= int(s.spacing) {
			return s.ask(s.asker, entered, from, func() bool { return s.nodesIn(p, slot, count, yield) })
		}
		return s.nodesIn(p, slot, count, yield)
	case from.what == nodeItem && p.kind == dom.Item:
		text, exists := textOf(p)
		return !exists || s.offer(text, yield)
	case from.what == nodeItem:
		for _, f := range s.fields[p.kind] {
			if s.test.acceptsField(f.number) && s.shown(p, f) && !s.pass(p.fieldItem(f.slot), yield) {
				return false
			}
		}
	}
	return true
}

func (s *search) nodesIn(parent *place, slot, count int, yield func(item) bool) bool {
	for i := range count {
		child := parent.node.Child(slot, i)
		if !s.test.acceptsKind(child.Head().Kind) {
			continue
		}
		p := s.enter(s.pool.get(), parent, slot, i, child)
		goesOn := s.pass(item{at: p}, yield)
		if s.asker != nil { // a test keeps nothing of what it is given
			s.pool.put(p)
		}
		if !goesOn {
			return false
		}
	}
	return true
}

func (s *search) subtree(from item, yield func(item) bool) bool {
	return (!s.first(from, offered) || s.offer(from, yield)) && s.descendants(from, yield)
}

func (s *search) descendants(from item, yield func(item) bool) bool {
	p := from.at
	switch {
	case from.hasText() || !s.first(from, entered):
	case from.what == documentItem:
		return s.subtree(item{at: p}, yield)
	case from.what == fieldItem:
		return s.nodesBeneath(p, int(from.slot), yield)
	case s.test.kinds != nil && s.seen == nil && s.asker == nil && s.fused == nil:
		return s.kindsBeneath(p, s.test.leading(), yield)
	case p.kind == dom.Item:
		text, exists := textOf(p)
		return !exists || s.subtree(text, yield)
	default:
		for _, f := range s.fields[p.kind] {
			if s.seen == nil && !s.test.acceptsField(f.number) {
				if !s.nodesBeneath(p, f.slot, yield) {
					return false
				}
			} else if s.shown(p, f) && !s.subtree(p.fieldItem(f.slot), yield) {
				return false
			}
		}
	}
	return true
}

// kindsBeneath is descendants for the commonest search, //kind, with nothing to
// remember or advance. Most nodes are leaves, and it makes no place for those.
func (s *search) kindsBeneath(parent *place, fields [][]field, yield func(item) bool) bool {
	var p *place
	for _, f := range fields[parent.kind] {
		for i := range parent.node.Len(f.slot) {
			child := parent.node.Child(f.slot, i)
			kind := child.Head().Kind
			wanted, before := s.test.kinds[kind], s.yielded
			if !wanted && len(fields[kind]) == 0 {
				continue
			}
			if p == nil {
				p = s.pool.get()
			}
			p.moveTo(parent, f.slot, i, child, kind)
			if p.checkDepth(); wanted && !s.pass(item{at: p}, yield) || !s.kindsBeneath(p, fields, yield) {
				return false
			}
			if s.yielded > before {
				p = nil
			}
		}
	}
	if p != nil {
		s.pool.put(p)
	}
	return true
}

func (s *search) nodesBeneath(parent *place, slot int, yield func(item) bool) bool {
	count := s.count(parent, slot)
	if s.asker != nil && count > 0 && (count >= int(s.spacing) || s.isMilestone(parent.depth)) {
		return s.ask(s.asker, entered, parent.fieldItem(slot), func() bool { return s.subtreesIn(parent, slot, count, yield) })
	}
	return s.subtreesIn(parent, slot, count, yield)
}

func (s *search) subtreesIn(parent *place, slot, count int, yield func(item) bool) bool {
	for i := range count {
		before := s.yielded
		child := s.enter(s.pool.get(), parent, slot, i, parent.node.Child(slot, i))
		if !s.subtree(item{at: child}, yield) {
			return false
		}
		if s.yielded == before {
			s.pool.put(child)
		}
	}
	return true
}

// siblings visits an item's siblings on one side, nearest first, whatever the node test.
func (s *search) siblings(from item, forward bool, visit func(item) bool) bool {
	p, stride := from.at, -1
	if forward {
		stride = 1
	}
	switch {
	case from.what == fieldItem:
		fields := s.fields[p.kind]
		for i := slices.Index(fields, s.fieldAt(p.kind, int(from.slot))) + stride; i >= 0 && i < len(fields); i += stride {
			if it := p.fieldItem(fields[i].slot); s.shown(p, fields[i]) && s.first(it, passedBy) && !visit(it) {
				return false
			}
		}
	case from.what == nodeItem && p.parent != nil:
		slot, t := int(p.slot), trail{asker: s.asker, how: passedBy}
		for i, count := int(p.index)+stride, s.count(p.parent, slot); i >= 0 && i < count; i += stride {
			it := item{at: s.enter(new(place), p.parent, slot, i, p.parent.node.Child(slot, i))}
			if !s.first(it, passedBy) {
				break
			}
			if outcome, known := t.reach(s.evaluation, it, it.at.index); known {
				return t.end(s.evaluation, outcome)
			}
			if !visit(it) {
				return t.end(s.evaluation, false)
			}
		}
		return t.end(s.evaluation, true)
	}
	return true
}

// beyond runs the following or the preceding axis: the subtrees of the siblings
// of the item and of its ancestors.
func (s *search) beyond(from item, forward bool, yield func(item) bool) bool {
	visit := func(it item) bool { return s.subtree(it, yield) }
	if !forward {
		visit = func(it item) bool { return s.subtreeBackward(it, yield) }
	} else if from.what == attributeItem && !s.descendants(item{at: from.at}, yield) {
		return false
	}
	return s.climb(from, func(it item) bool { return s.siblings(it, forward, visit) })
}

var anyTest = &nodeTest{name: xpath.AnyNode, everything: true, anyElement: true, text: true, field: -1}

func (s *search) subtreeBackward(from item, yield func(item) bool) bool {
	if !s.first(from, entered) {
		return true
	}
	var children []item
	all := search{evaluation: s.evaluation, test: anyTest}
	all.children(from, appendTo(&children))
	for _, child := range slices.Backward(children) {
		if !s.subtreeBackward(child, yield) {
			return false
		}
	}
	return s.offer(from, yield)
}

func appendTo(items *[]item) func(item) bool {
	return func(it item) bool {
		*items = append(*items, it)
		return true
	}
}

// attributes gives a fact only by name: a wildcard would depend on which were computed.
func (s *search) attributes(from item, yield func(item) bool) bool {
	p, t := from.at, s.test
	if from.what != nodeItem || p.kind == dom.Item {
		return true
	}
	if !t.anyElement {
		if t.scalarSlots != nil && t.scalarSlots[p.kind] >= 0 {
			return s.attribute(p, int(t.scalarSlots[p.kind]), yield)
		}
		return t.attribute == 0 || s.attribute(p, t.attribute, yield)
	}
	for slot, f := range s.schema.Kinds[p.kind].Fields {
		if f.Shape == dom.Scalar && !s.attribute(p, slot, yield) {
			return false
		}
	}
	for i := range positionNames {
		if !s.attribute(p, firstPosition+i, yield) {
			return false
		}
	}
	return true
}

func (s *search) attribute(p *place, number int, yield func(item) bool) bool {
	it, present := item{at: p, what: attributeItem, slot: int16(number)}, false
	switch {
	case number < firstPosition:
		it.text, present = p.node.Scalar(number)
	case number >= firstFact:
		for i, text := range s.facts.Defs[number-firstFact].Of(p.node) {
			if it.text, it.member = text, int32(i); !s.pass(it, yield) {
				return false
			}
		}
	case s.schema.Kinds[p.kind].Positioned:
		head := p.node.Head()
		line, column := s.tree.Position([2]int32{head.Start, head.End}[(number-firstPosition)/2])
		it.text, present = strconv.Itoa([2]int{line, column}[(number-firstPosition)%2]), true
	}
	return !present || s.pass(it, yield)
}

// lastChild is *[last()], without a look at the rest of a list.
func (s *search) lastChild(from item, yield func(item) bool) bool {
	var children []item
	if from.what != fieldItem {
		s.children(from, appendTo(&children))
	} else if slot, last := int(from.slot), s.count(from.at, int(from.slot))-1; last >= 0 {
		children = []item{{at: s.enter(new(place), from.at, slot, last, from.at.node.Child(slot, last))}}
	}
	return len(children) == 0 || yield(children[len(children)-1])
}
