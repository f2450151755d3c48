package pattern

import (
	"errors"
	"slices"

	"github.com/pleach/pleach/dom"
)

// The pattern of a rule has one reading. That of like(), or of the items of a list,
// is tried on nodes of any kind, and so has one for each kind that its code can be:
// `$K=$V` is an assignment, and a keyword argument too.

// Readings returns the patterns that one node of a fragment can be read as.
func (l *Language) Readings(fragment []dom.Node) ([]*Pattern, error) {
	first, err := l.NewPattern(fragment)
	if err != nil {
		return nil, err
	}
	if first.IsRun() {
		return nil, errors.New("this pattern must be one node, not a run of statements")
	}
	readings, tried := []*Pattern{first}, map[string]bool{}
	if first.IsHole() {
		return readings, nil
	}
	for kind := range l.Schema.Kinds {
		for _, field := range l.Schema.Kinds[kind].Fields {
			if tried[field.Of] {
				continue
			}
			tried[field.Of] = true
			n := l.Fit(fragment[0], field.Of)
			if n == nil || n.Head().Kind == dom.Item || slices.ContainsFunc(readings, func(p *Pattern) bool { return p.Shapes[0].node.Head().Kind == n.Head().Kind }) {
				continue
			}
			if reading, err := l.NewPattern([]dom.Node{n}); err == nil {
				readings = append(readings, reading)
			}
		}
	}
	return readings, nil
}

// IsHole reports whether the pattern is only a capture, and so matches any node.
func (p *Pattern) IsHole() bool { return !p.IsRun() && p.Shapes[0].hole.exists() }

// MatchesWith reports whether a node matches, if some captures are already bound.
func (p *Pattern) MatchesWith(n dom.Node, bound Captures) bool {
	given := *p
	// Where a list is already bound, its start matters, as that of a repeated one does.
	given.repeats = p.repeats || slices.ContainsFunc(bound, func(c Capture) bool { return !c.IsText && len(c.Nodes) != 1 })
	b := binder{Pattern: &given, captures: slices.Clip(bound)}
	return b.node(p.Shapes[0], n, func() bool { return true })
}

// Place says where a capture stands in a pattern or template.
type Place struct {
	// Owner is the node in whose joint list it stands, or nil.
	Owner dom.Node
	// Depth counts the levels of nodes above it.
	Depth int
}

// PlaceOf returns the first place at which some shapes have a capture of nodes.
func PlaceOf(shapes []*Shape, name string) (place Place, found bool) {
	for _, s := range shapes {
		if s.hole.Name == name {
			return Place{}, true
		}
		for _, list := range s.lists {
			if place, found = PlaceOf(list.items, name); !found {
				continue
			}
			if place.Depth++; place.Depth == 1 && list.slot == jointSlot {
				place.Owner = s.node
			}
			return place, true
		}
	}
	return Place{}, false
}

// FragmentIn parses code that stands at a place.
func (l *Language) FragmentIn(place Place, code string) (nodes []dom.Node, areEntries bool, err error) {
	if parser, parses := l.Syntax.(EntryParser); parses && place.Owner != nil {
		if entries := parser.Entries(code, place.Owner); entries != nil {
			return entries, true, nil
		}
	}
	nodes, err = l.Syntax.Fragment(code)
	return nodes, false, err
}

// StartsWithStatement reports whether a template is statements.
func (l *Language) StartsWithStatement(template []*Shape) bool {
	switch {
	case len(template) == 0:
		return false
	case template[0].built != nil && template[0].built.form == placeForm:
		return l.StartsWithStatement(template[0].lists[0].items)
	}
	return template[0].node != nil && l.Info(template[0].node).Is(l.Syntax.StatementKind())
}

// Prepare fills in a template whose nodes another will then place, as those of a
// capture. They may take over the layout of old, but not of the nodes in own, the
// captures that were made within it.
func (e *Expander) Prepare(template []*Shape, own Captures, old []dom.Node) ([]dom.Node, error) {
	for _, c := range own {
		for _, n := range c.Nodes {
			e.captured.Add(n)
		}
	}
	nodes, err := e.List(template, "", old)
	for _, n := range old {
		e.captured.Add(n)
	}
	for _, n := range nodes {
		e.used.remove(n)
	}
	return nodes, err
}

// Substitute puts nodes in the place of some of those in a field.
func (e *Expander) Substitute(parent dom.Node, slot int, replacements map[dom.Node][]dom.Node) (err error) {
	l := e.Language
	var nodes []dom.Node
	for _, old := range l.List(parent, slot) {
		replacement, replaced := replacements[old]
		if !replaced {
			nodes = append(nodes, old)
			continue
		}
		place := old.Copy()
		for i, n := range replacement {
			if nodes, err = e.appendFitted(nodes, n, l.Info(parent).Fields[slot].Of, "the new code"); err != nil {
				return err
			}
			if err = l.Syntax.StandIn(nodes[len(nodes)-1], place, i == 0); err != nil {
				return err
			}
		}
	}
	if err := l.setField(parent, slot, nodes); err != nil {
		return err
	}
	return l.checkPairs(parent)
}

func (s *NodeSet) remove(n dom.Node) {
	s.few = slices.DeleteFunc(s.few, func(member dom.Node) bool { return member == n })
	delete(s.many, n)
}
