package pattern

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/dom"
)

// A template's node takes its layout from a model: a node of the same kind in the code
// that is being replaced. The best model is the one that held the same captures and names.
// In the rewrite of
//
//	fetch($$$ARGS)  to  wait(fetch($$$ARGS))
//
// that is why the inner call keeps the old one's line breaks, and not the outer.

// The search for models is bounded, so that its cost does not grow with the match.
const (
	maxModelDepth = 6
	maxModels     = 64
)

// trait is a capture or a name beneath a node. Its weight falls with its depth.
type trait struct {
	text      string
	isCapture bool
	weight    float64
}

const (
	// depthDiscount multiplies a weight for each level between the node and the trait.
	depthDiscount = 0.25
	// nameWeight outweighs one capture, so that f(h($X)) leaves the layout of f($X) to f.
	nameWeight = 1.5
)

// profile describes a node of the template, or one of the old code.
type profile struct {
	shape  *Shape
	node   dom.Node
	traits []trait
}

func (p *profile) add(t trait) {
	i := slices.IndexFunc(p.traits, func(other trait) bool { return other.text == t.text && other.isCapture == t.isCapture })
	if i >= 0 {
		p.traits[i].weight = max(p.traits[i].weight, t.weight)
	} else if len(p.traits) < maxModels {
		p.traits = append(p.traits, t)
	}
}

// absorb adds the traits of a child. Those of a name count as the parent's own.
func (p *profile) absorb(child profile, isName bool) {
	for _, t := range child.traits {
		if !isName {
			t.weight *= depthDiscount
		}
		p.add(t)
	}
}

func (p *profile) likeness(other *profile) (sum float64) {
	for _, a := range p.traits {
		for _, b := range other.traits {
			if a.text == b.text && a.isCapture == b.isCapture {
				sum += a.weight * b.weight
			}
		}
	}
	return sum
}

// modelSearch collects the profiles of both sides, children first.
type modelSearch struct {
	*Expander
	shapes, nodes []profile
}

// chooseModels pairs shapes with old nodes, the most alike first. A shape that has
// nothing in common with any is left to takeModel.
func (e *Expander) chooseModels(shapes []*Shape, old []dom.Node) {
	if slices.ContainsFunc(shapes, func(s *Shape) bool { return s.built != nil || s.node == nil }) {
		return // XML has no layout to pass on
	}
	if len(shapes) == 0 || len(shapes) == 1 && len(old) == 1 && shapes[0].isFlat() && shapes[0].node.Head().Kind == old[0].Head().Kind {
		return
	}
	search := modelSearch{Expander: e}
	for _, s := range shapes {
		search.shape(s)
	}
	for _, n := range old {
		search.node(n, 0)
	}
	type pair struct {
		shape    *Shape
		node     dom.Node
		likeness float64
	}
	var pairs []pair
	for _, s := range search.shapes {
		for _, n := range search.nodes {
			if s.node.Head().Kind != n.node.Head().Kind {
				continue
			}
			if likeness := s.likeness(&n); likeness > 0 && e.Language.Syntax.Inherits(s.node, n.node) {
				pairs = append(pairs, pair{s.shape, n.node, likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, p := range pairs {
		if e.models[p.shape] == nil && !e.reserved.Has(p.node) {
			if e.models == nil {
				e.models = map[*Shape]dom.Node{}
			}
			e.models[p.shape] = p.node
			e.reserved.Add(p.node)
		}
	}
}

// isFlat reports whether all of a shape's children are captures or leaves.
func (s *Shape) isFlat() bool {
	for _, list := range s.lists {
		if slices.ContainsFunc(list.items, func(item *Shape) bool { return len(item.lists) > 0 }) {
			return false
		}
	}
	return true
}

// captureTrait weighs a list by its length, up to a few, as it has more layout to lose.
func captureTrait(c *Capture) trait {
	if c.IsText {
		return trait{c.Text, false, nameWeight}
	}
	return trait{c.Name, true, 1 + float64(min(len(c.Nodes), 3)-1)/2}
}

func (m *modelSearch) shape(s *Shape) profile {
	p := profile{shape: s, node: s.node}
	addCapture := func(h Hole) {
		if c := m.Captures.Find(h.Name); c != nil {
			p.add(captureTrait(c))
		}
	}
	if s.hole.exists() {
		addCapture(s.hole)
		return p
	}
	for _, scalar := range s.scalars {
		if scalar.hole.exists() {
			addCapture(scalar.hole)
		} else {
			m.addName(&p, scalar.text)
		}
	}
	for _, list := range s.lists {
		for _, item := range list.items {
			_, isName := m.Language.Syntax.Identifier(item.node)
			p.absorb(m.shape(item), isName)
		}
	}
	if len(s.lists) > 0 {
		m.shapes = append(m.shapes, p)
	}
	return p
}

func (m *modelSearch) addName(p *profile, text string) {
	if text != "" && m.Language.Syntax.LiteralSlot(p.node) < 0 && IdentifierLength(text) == len(text) {
		p.add(trait{text, false, nameWeight})
	}
}

func (m *modelSearch) node(n dom.Node, depth int) profile {
	p := profile{node: n}
	if m.captured.Has(n) {
		for i, c := range m.Captures {
			if len(c.Nodes) > 0 && c.Nodes[0] == n {
				p.add(captureTrait(&m.Captures[i]))
			}
		}
		return p
	}
	if depth > maxModelDepth || len(m.nodes) >= maxModels {
		return p
	}
	l := m.Language
	for slot, field := range l.Info(n).Fields {
		switch {
		case l.Syntax.Ignores(n.Head().Kind, field.Name):
		case field.Shape == dom.Scalar:
			text, _ := n.Scalar(slot)
			m.addName(&p, text)
		default:
			for i := range min(n.Len(slot), maxModels) {
				child := n.Child(slot, i)
				_, isName := l.Syntax.Identifier(child)
				p.absorb(m.node(child, depth+1), isName || m.captured.Has(child))
			}
		}
	}
	if !n.Head().Made && len(p.traits) > 0 {
		m.nodes = append(m.nodes, p)
	}
	return p
}

// takeModel returns a shape's model: the one chosen for it, or else the next of its kind
// among the nodes whose place it takes.
func (e *Expander) takeModel(s *Shape, old []dom.Node) (model dom.Node, later []dom.Node) {
	if model = e.models[s]; model != nil {
		return model, old[slices.Index(old, model)+1:]
	}
	for i, n := range old {
		if n.Head().Kind == s.node.Head().Kind && !n.Head().Made && !e.captured.Has(n) && !e.reserved.Has(n) {
			return n, old[i+1:]
		}
	}
	return nil, old
}
