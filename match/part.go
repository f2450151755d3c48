package match

import "github.com/pleach/pleach/dom"

// partLevel is where the node that a part is tried on lies: at the least, in a
// field of the match.
var partLevel = level{depth: 2}

// Try tries one of the rule's Parts on a node, and returns that match or nil. It
// is for Test, or for Apply before it changes anything.
//
// The node has its true surroundings if a Let has selected it within the match, or
// if it lies within the rule's Reach. Any other is seen as a tree by itself.
func (m *Match) Try(part int, n dom.Node) *Match {
	for r := m.rule.parts[part]; r != nil; r = r.next {
		if !r.kinds[n.Head().Kind] {
			continue
		}
		e := m.evaluatePart(r, n)
		if !r.matchesAlone(e) {
			continue
		}
		if inner := e.currentMatch(); r.Test == nil || r.Test(inner) {
			inner.takeCaptures()
			inner.copyOutsideCaptures()
			return inner
		}
	}
	return nil
}

func (m *Match) evaluatePart(part *rule, n dom.Node) *evaluation {
	at, outer := m.placeOf(n), m.evaluation
	if at == nil {
		at = rootPlace(n)
		at.inside = true // nothing may be remembered of it
	}
	return &evaluation{reading: outer.reading, subject: outer.subject, origin: item{at: at}, outer: outer, walker: outer.walker, rule: part, at: at}
}

// Parent returns the node that holds a node within the match, and the slot. It
// returns nil for one that [Match.Try] sees as a tree by itself.
func (m *Match) Parent(n dom.Node) (parent dom.Node, slot int) {
	if at := m.placeOf(n); at != nil {
		return at.parent.node, int(at.slot)
	}
	return nil, 0
}

func (m *Match) placeOf(n dom.Node) *place {
	e := m.evaluation
	if m.places == nil {
		m.places = map[dom.Node]*place{}
		m.indexPlaces(e.origin.at, m.rule.Reach)
		for _, l := range m.rule.lets {
			if l.text == nil {
				e.eachNode(e.selected(l), func(p *place) {
					if p.inside == e.origin.at.inside && p.depth > e.origin.at.depth {
						m.places[p.node] = p
					}
				})
			}
		}
	}
	if at := m.places[n]; at != nil || m.Outer() == nil {
		return at
	}
	return m.Outer().placeOf(n)
}

func (m *Match) indexPlaces(parent *place, levels int) {
	if levels == 0 {
		return
	}
	e := m.evaluation
	for _, f := range e.fields[parent.kind] {
		for i := range parent.node.Len(f.slot) {
			p := e.enter(new(place), parent, f.slot, i, parent.node.Child(f.slot, i))
			m.places[p.node] = p
			m.indexPlaces(p, levels-1)
		}
	}
}
