package match

import "github.com/pleach/pleach/dom"

// snapshot is a copy of a tree, which outward rules read once the tree has
// changed. A nil snapshot stands for the tree itself.
type snapshot struct {
	top       *place
	twins     map[dom.Node]*place
	originals map[dom.Node]dom.Node
}

func (v *vocabulary) takeSnapshot(root dom.Node) *snapshot {
	s := &snapshot{rootPlace(root.Copy()), map[dom.Node]*place{}, map[dom.Node]dom.Node{}}
	s.fill(v, s.top, root)
	return s
}

// fill replaces the children of twin, a shallow copy of n, with copies.
func (s *snapshot) fill(v *vocabulary, twin *place, n dom.Node) {
	twin.checkDepth()
	s.twins[n], s.originals[twin.node] = twin, n
	for _, f := range v.fields[twin.kind] {
		count := n.Len(f.slot)
		if count == 0 {
			continue
		}
		copies, places := make([]dom.Node, count), make([]place, count)
		for i := range copies {
			child := n.Child(f.slot, i)
			copies[i] = child.Copy()
			places[i].moveTo(twin, f.slot, i, copies[i], child.Head().Kind)
			s.fill(v, &places[i], child)
		}
		twin.node.Splice(f.slot, 0, count, copies...)
	}
}

// view returns a place for p's node that has the old tree around it.
func (s *snapshot) view(p *place) *place {
	view := *p
	if s != nil {
		view = *s.twins[p.node]
	}
	view.node, view.inside = p.node, true
	return &view
}

func (s *snapshot) root(tree *dom.Tree) *place {
	if s == nil {
		return rootPlace(tree.Root)
	}
	return s.top
}

// original returns the node that n is a copy of, or n.
func (s *snapshot) original(n dom.Node) dom.Node {
	if s != nil {
		if original := s.originals[n]; original != nil {
			return original
		}
	}
	return n
}
