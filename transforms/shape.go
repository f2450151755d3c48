package transforms

import (
	"fmt"
	"strings"

	"github.com/pleach/pleach/dom"
)

// shape is the code of a pattern or template, with its captures found.
type shape struct {
	node    dom.Node
	hole    hole // if the whole node is a capture
	scalars []scalarShape
	lists   []listShape
}

// hole is a place for a capture: $X, or $$$X if many.
type hole struct {
	name string
	many bool
}

type scalarShape struct {
	slot    int
	text    string
	present bool
	hole    hole
	// parts are the captures among the parts of a dotted name, such as a module's.
	parts []hole
}

// listShape is the content of one field, or of a node's joint list.
type listShape struct {
	slot  int
	items []*shape
}

// jointSlot stands for the joint list where a slot is expected.
const jointSlot = -1

func (h hole) exists() bool { return h.name != "" }

// anonymous holes, $_ and $$$_, match without capturing.
func (h hole) anonymous() bool { return h.name == "_" }

func (h hole) String() string {
	if h.many {
		return "$$$" + h.name
	}
	return "$" + h.name
}

func parseHole(identifier string) (hole, error) {
	if !strings.Contains(identifier, "$") {
		return hole{}, nil
	}
	name, many := strings.CutPrefix(identifier, "$$$")
	if !many {
		name = strings.TrimPrefix(identifier, "$")
	} else if name == "" {
		name = "_"
	}
	if name == "" || strings.Contains(name, "$") {
		return hole{}, fmt.Errorf("%s is not a capture: write $NAME or $$$NAME, as a whole name", identifier)
	}
	return hole{name, many}, nil
}

func (l *Language) shapes(nodes []dom.Node) ([]*shape, error) {
	shapes := make([]*shape, len(nodes))
	for i, n := range nodes {
		var err error
		if shapes[i], err = l.shape(n); err != nil {
			return nil, err
		}
	}
	return shapes, nil
}

func (l *Language) shape(n dom.Node) (*shape, error) {
	s := &shape{node: n}
	var err error
	if name, ok := l.syntax.identifier(n); ok && !strings.Contains(name, ".") {
		if s.hole, err = parseHole(name); err != nil || s.hole.exists() {
			return s, err
		}
	}
	hasJointList := false
	for slot, field := range l.info(n).Fields {
		switch {
		case l.syntax.ignores(n.Head().Kind, field.Name):
		case l.syntax.joined(n, field.Name):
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

func (l *Language) addScalar(s *shape, slot int) error {
	scalar := scalarShape{slot: slot}
	scalar.text, scalar.present = s.node.Scalar(slot)
	if slot != l.syntax.literalSlot(s.node) && strings.Contains(scalar.text, "$") {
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

func (l *Language) addList(s *shape, slot int) error {
	items, err := l.shapes(l.list(s.node, slot))
	s.lists = append(s.lists, listShape{slot, items})
	return err
}

// list returns the nodes in a slot, which may be jointSlot.
func (l *Language) list(n dom.Node, slot int) []dom.Node {
	if slot == jointSlot {
		return l.syntax.jointList(n)
	}
	nodes := make([]dom.Node, n.Len(slot))
	for i := range nodes {
		nodes[i] = n.Child(slot, i)
	}
	return nodes
}

// eachHole visits every capture in some shapes, in order.
func eachHole(shapes []*shape, visit func(hole)) {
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
			eachHole(list.items, visit)
		}
	}
}

// capture is what a name stands for in one match: nodes, or the text of a scalar.
type capture struct {
	name   string
	nodes  []dom.Node
	text   string
	isText bool
}

// captures is a short list, so it is searched rather than hashed.
type captures []capture

func (c captures) find(name string) *capture {
	for i := range c {
		if c[i].name == name {
			return &c[i]
		}
	}
	return nil
}
