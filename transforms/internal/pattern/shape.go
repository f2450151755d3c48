package pattern

import (
	"fmt"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Shape is the code of a pattern or template, with its captures found.
type Shape struct {
	node    dom.Node
	hole    Hole // if the whole node is a capture
	scalars []scalarShape
	lists   []listShape
	built   *blueprint // if it is an element of a `build`
}

// Hole is a place for a capture: $X, or $$$X if many.
type Hole struct {
	Name string
	many bool
}

type scalarShape struct {
	slot    int
	text    string
	present bool
	hole    Hole
	// parts are the captures among the parts of a dotted name, such as a module's.
	parts []Hole
}

// listShape is the content of one field, or of a node's joint list.
type listShape struct {
	slot  int
	items []*Shape
}

// jointSlot stands for the joint list where a slot is expected.
const jointSlot = -1

func (h Hole) exists() bool { return h.Name != "" }

// Anonymous holes, $_ and $$$_, match without capturing.
func (h Hole) Anonymous() bool { return h.Name == "_" }

// ImpliedGap returns an identifier for a $$$ that [Syntax.Widen] adds, which no rule can spell.
func ImpliedGap(name string) string { return "$$$(" + name + ")" }

func (h Hole) isImplied() bool { return strings.HasPrefix(h.Name, "(") }

func (h Hole) String() string {
	if h.many {
		return "$$$" + h.Name
	}
	return "$" + h.Name
}

func parseHole(identifier string) (Hole, error) {
	if !strings.Contains(identifier, "$") {
		return Hole{}, nil
	}
	name, many := strings.CutPrefix(identifier, "$$$")
	if !many {
		name = strings.TrimPrefix(identifier, "$")
	} else if name == "" {
		name = "_"
	}
	if name == "" || strings.Contains(name, "$") {
		return Hole{}, fmt.Errorf("%s is not a capture: write $NAME or $$$NAME, as a whole name", identifier)
	}
	return Hole{name, many}, nil
}

// Shapes finds the captures in the nodes of a fragment.
func (l *Language) Shapes(nodes []dom.Node) ([]*Shape, error) {
	shapes := make([]*Shape, len(nodes))
	for i, n := range nodes {
		var err error
		if shapes[i], err = l.shape(n); err != nil {
			return nil, err
		}
	}
	return shapes, nil
}

func (l *Language) shape(n dom.Node) (*Shape, error) {
	s := &Shape{node: n}
	var err error
	if name, ok := l.Syntax.Identifier(n); ok && !strings.Contains(name, ".") {
		if s.hole, err = parseHole(name); err != nil || s.hole.exists() {
			return s, err
		}
	}
	hasJointList := false
	for slot, field := range l.Info(n).Fields {
		switch {
		case l.Syntax.Ignores(n.Head().Kind, field.Name):
		case l.Syntax.Joined(n, field.Name):
			if !hasJointList {
				hasJointList, err = true, l.addList(s, jointSlot)
			}
		case field.Shape == dom.Scalar:
			err = l.addScalar(s, slot)
		default:
			err = l.addList(s, slot)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (l *Language) addScalar(s *Shape, slot int) error {
	scalar := scalarShape{slot: slot}
	scalar.text, scalar.present = s.node.Scalar(slot)
	if slot != l.Syntax.LiteralSlot(s.node) && strings.Contains(scalar.text, "$") {
		for part := range strings.SplitSeq(scalar.text, ".") {
			switch h, err := parseHole(part); {
			case err != nil:
				return err
			case h.many:
				return fmt.Errorf("%s stands for a list, but only one name fits here", h)
			case part == scalar.text:
				scalar.hole = h
			case h.exists():
				scalar.parts = append(scalar.parts, h)
			}
		}
	}
	s.scalars = append(s.scalars, scalar)
	return nil
}

func (l *Language) addList(s *Shape, slot int) error {
	items, err := l.Shapes(l.List(s.node, slot))
	s.lists = append(s.lists, listShape{slot, items})
	return err
}

// List returns the nodes in a slot, which may be jointSlot.
func (l *Language) List(n dom.Node, slot int) []dom.Node {
	if slot == jointSlot {
		return l.Syntax.JointList(n)
	}
	nodes := make([]dom.Node, n.Len(slot))
	for i := range nodes {
		nodes[i] = n.Child(slot, i)
	}
	return nodes
}

// EachHole visits every capture in some shapes, in order.
func EachHole(shapes []*Shape, visit func(Hole)) {
	for _, s := range shapes {
		if s.hole.exists() {
			visit(s.hole)
		}
		for _, scalar := range s.scalars {
			if scalar.hole.exists() {
				visit(scalar.hole)
			}
			for _, part := range scalar.parts {
				visit(part)
			}
		}
		for _, list := range s.lists {
			EachHole(list.items, visit)
		}
	}
}

// Capture is what a name stands for in one match: nodes, or the text of a scalar.
type Capture struct {
	Name   string
	Nodes  []dom.Node
	Text   string
	IsText bool
	// Owner is the node that the text is a scalar of. IsFresh marks a new name.
	Owner   dom.Node
	IsFresh bool
}

// Captures is a short list, so it is searched rather than hashed.
type Captures []Capture

// Find returns the capture with a name, or nil.
func (c Captures) Find(name string) *Capture {
	for i := range c {
		if c[i].Name == name {
			return &c[i]
		}
	}
	return nil
}
