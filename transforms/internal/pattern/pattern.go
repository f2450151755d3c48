package pattern

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleach/pleach/dom"
)

// Pattern is code to look for. Its XPath (see xpath.go) lets the automaton
// find the nodes that could match; Bind then decides and gives the captures.
type Pattern struct {
	language *Language
	// Shapes holds one node, or the statements of a run.
	Shapes []*Shape
	// repeats is set if a capture stands twice, so that how one list is divided
	// can matter to what follows it.
	repeats bool
}

// NewPattern checks the nodes of a fragment, and makes a pattern of them.
func (l *Language) NewPattern(nodes []dom.Node) (*Pattern, error) {
	shapes, err := l.Shapes(nodes)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(shapes, func(s *Shape) bool { return !s.hole.many }) {
		return nil, errors.New("there is no code to look for")
	}
	if len(nodes) > 1 && !l.Info(nodes[0]).Is(l.Syntax.StatementKind()) {
		return nil, errors.New("this is neither one piece of code nor a run of statements")
	}
	p := &Pattern{language: l, Shapes: shapes}
	seen := map[string]Hole{}
	EachHole(shapes, func(h Hole) {
		if earlier, repeated := seen[h.Name]; repeated && !h.Anonymous() {
			p.repeats = true
			if earlier != h {
				err = fmt.Errorf("%s and %s cannot have the same name", earlier, h)
			}
		}
		seen[h.Name] = h
	})
	return p, errors.Join(err, checkDecidable(shapes))
}

// checkDecidable refuses captures that could be divided in more than one way.
func checkDecidable(shapes []*Shape) error {
	for i, s := range shapes {
		if i > 0 && s.hole.many && shapes[i-1].hole.many {
			return fmt.Errorf("nothing says where %s ends and %s begins", shapes[i-1].hole, s.hole)
		}
		for _, scalar := range s.scalars {
			if scalar.parts != nil {
				return fmt.Errorf("%s cannot be matched in parts; capture the whole name, and test it in `where`", scalar.text)
			}
		}
		for _, list := range s.lists {
			if err := checkDecidable(list.items); err != nil {
				return err
			}
		}
	}
	return nil
}

// IsRun reports whether the pattern is several statements.
func (p *Pattern) IsRun() bool { return len(p.Shapes) > 1 }

// Bind matches the pattern against one node.
func (p *Pattern) Bind(n dom.Node) (Captures, bool) {
	b := binder{Pattern: p}
	matched := b.node(p.Shapes[0], n, func() bool { return true })
	return b.captures, matched
}

// binder backtracks: each step is given the rest of the match as a function, and
// undoes its captures if that fails.
type binder struct {
	*Pattern
	captures Captures
}

func (b *binder) node(s *Shape, n dom.Node, rest func() bool) bool {
	if s.hole.exists() {
		return !b.isBlank(n) && b.capture(s.hole, Capture{Nodes: []dom.Node{n}}, rest)
	}
	return s.node.Head().Kind == n.Head().Kind && b.scalars(s, 0, n, rest)
}

// isBlank recognises the placeholder in a list for something that is not written.
func (b *binder) isBlank(n dom.Node) bool {
	if n.Head().Kind != dom.Item {
		return false
	}
	_, present := n.Scalar(0)
	return !present
}

func (b *binder) scalars(s *Shape, from int, n dom.Node, rest func() bool) bool {
	for i, scalar := range s.scalars[from:] {
		text, present := n.Scalar(scalar.slot)
		if scalar.hole.exists() {
			return present && b.capture(scalar.hole, Capture{Text: text, IsText: true, Owner: n}, func() bool {
				return b.scalars(s, from+i+1, n, rest)
			})
		}
		if present != scalar.present || text != scalar.text {
			return false
		}
	}
	return b.lists(s.lists, n, rest)
}

func (b *binder) lists(lists []listShape, n dom.Node, rest func() bool) bool {
	if len(lists) == 0 {
		return rest()
	}
	list := lists[0]
	return b.sequence(list.items, b.language.List(n, list.slot), list.slot == jointSlot, func(left []dom.Node) bool {
		return len(left) == 0 && b.lists(lists[1:], n, rest)
	}, new(bool))
}

// sequence matches shapes against the first of some nodes. Each $$$ takes as few
// as it can. Without repeated captures, a $$$ that has tried every length sets
// hopeless, since starting it later cannot help; that keeps the cost polynomial.
func (b *binder) sequence(shapes []*Shape, nodes []dom.Node, joint bool, rest func(left []dom.Node) bool, hopeless *bool) bool {
	if len(shapes) == 0 {
		return rest(nodes)
	}
	s := shapes[0]
	if !s.hole.many {
		if len(nodes) == 0 || joint && s.hole.exists() && !b.language.Syntax.Plain(nodes[0]) {
			return false
		}
		return b.node(s, nodes[0], func() bool { return b.sequence(shapes[1:], nodes[1:], joint, rest, hopeless) })
	}
	taken := 0
	if len(shapes) == 1 && b.captures.Find(s.hole.Name) == nil {
		taken = len(nodes)
	}
	next := func() bool { return b.sequence(shapes[1:], nodes[taken:], joint, rest, hopeless) }
	for ; taken <= len(nodes) && !*hopeless; taken++ {
		if b.capture(s.hole, Capture{Nodes: nodes[:taken:taken]}, next) {
			return true
		}
	}
	*hopeless = !b.repeats
	return false
}

func (b *binder) capture(h Hole, value Capture, rest func() bool) bool {
	if h.Anonymous() {
		return rest()
	}
	if earlier := b.captures.Find(h.Name); earlier != nil {
		return b.sameCapture(*earlier, value) && rest()
	}
	value.Name = h.Name
	b.captures = append(b.captures, value)
	if rest() {
		return true
	}
	b.captures = b.captures[:len(b.captures)-1]
	return false
}

func (b *binder) sameCapture(x, y Capture) bool {
	if !x.IsText && !y.IsText {
		return slices.EqualFunc(x.Nodes, y.Nodes, b.sameNode)
	}
	nameX, okX := b.language.identifierOf(x)
	nameY, okY := b.language.identifierOf(y)
	return okX && okY && nameX == nameY
}

// sameNode lets a parameter equal the argument that passes it on, and a statement
// the expression that it consists of.
func (b *binder) sameNode(x, y dom.Node) bool {
	l := b.language
	if x.Head().Kind != y.Head().Kind {
		x, y = l.Fit(x, l.Syntax.ExpressionKind()), l.Fit(y, l.Syntax.ExpressionKind())
	}
	return x != nil && y != nil && dom.Equal(l.Schema, x, y, "ctx")
}

func (l *Language) identifierOf(c Capture) (string, bool) {
	if c.IsText || len(c.Nodes) != 1 {
		return c.Text, c.IsText
	}
	return l.Syntax.Identifier(c.Nodes[0])
}

// Fit returns n as a node of a kind or abstract kind, or nil if it cannot be one.
func (l *Language) Fit(n dom.Node, kind string) dom.Node {
	if kind == "" || l.Info(n).Is(kind) {
		return n
	}
	return l.Syntax.Convert(n, kind)
}
