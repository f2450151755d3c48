package transforms

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleach/pleach/dom"
)

// pattern is code to look for. Its XPath (see patternxpath.go) lets the automaton
// find the nodes that could match; bind then decides and gives the captures.
type pattern struct {
	language *Language
	// shapes holds one node, or the statements of a run.
	shapes []*shape
	// repeats is set if a capture stands twice, so that how one list is divided
	// can matter to what follows it.
	repeats bool
}

func (l *Language) newPattern(nodes []dom.Node) (*pattern, error) {
	shapes, err := l.shapes(nodes)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(shapes, func(s *shape) bool { return !s.hole.many }) {
		return nil, errors.New("there is no code to look for")
	}
	if len(nodes) > 1 && !l.info(nodes[0]).Is(l.syntax.statementKind()) {
		return nil, errors.New("this is neither one piece of code nor a run of statements")
	}
	p := &pattern{language: l, shapes: shapes}
	seen := map[string]hole{}
	eachHole(shapes, func(h hole) {
		if earlier, repeated := seen[h.name]; repeated && !h.anonymous() {
			p.repeats = true
			if earlier != h {
				err = fmt.Errorf("%s and %s cannot have the same name", earlier, h)
			}
		}
		seen[h.name] = h
	})
	return p, errors.Join(err, checkDecidable(shapes))
}

// checkDecidable refuses captures that could be divided in more than one way.
func checkDecidable(shapes []*shape) error {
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

func (p *pattern) isRun() bool { return len(p.shapes) > 1 }

// bind matches the pattern against one node.
func (p *pattern) bind(n dom.Node) (captures, bool) {
	b := binder{pattern: p}
	matched := b.node(p.shapes[0], n, func() bool { return true })
	return b.captures, matched
}

// binder backtracks: each step is given the rest of the match as a function, and
// undoes its captures if that fails.
type binder struct {
	*pattern
	captures captures
}

func (b *binder) node(s *shape, n dom.Node, rest func() bool) bool {
	if s.hole.exists() {
		return !b.isBlank(n) && b.capture(s.hole, capture{nodes: []dom.Node{n}}, rest)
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

func (b *binder) scalars(s *shape, from int, n dom.Node, rest func() bool) bool {
	for i, scalar := range s.scalars[from:] {
		text, present := n.Scalar(scalar.slot)
		if scalar.hole.exists() {
			return present && b.capture(scalar.hole, capture{text: text, isText: true}, func() bool {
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
	return b.sequence(list.items, b.language.list(n, list.slot), list.slot == jointSlot, func(left []dom.Node) bool {
		return len(left) == 0 && b.lists(lists[1:], n, rest)
	}, new(bool))
}

// sequence matches shapes against the first of some nodes. Each $$$ takes as few
// as it can. Without repeated captures, a $$$ that has tried every length sets
// hopeless, since starting it later cannot help; that keeps the cost polynomial.
func (b *binder) sequence(shapes []*shape, nodes []dom.Node, joint bool, rest func(left []dom.Node) bool, hopeless *bool) bool {
	if len(shapes) == 0 {
		return rest(nodes)
	}
	s := shapes[0]
	if !s.hole.many {
		if len(nodes) == 0 || joint && s.hole.exists() && !b.language.syntax.plain(nodes[0]) {
			return false
		}
		return b.node(s, nodes[0], func() bool { return b.sequence(shapes[1:], nodes[1:], joint, rest, hopeless) })
	}
	taken := 0
	if len(shapes) == 1 && b.captures.find(s.hole.name) == nil {
		taken = len(nodes)
	}
	next := func() bool { return b.sequence(shapes[1:], nodes[taken:], joint, rest, hopeless) }
	for ; taken <= len(nodes) && !*hopeless; taken++ {
		if b.capture(s.hole, capture{nodes: nodes[:taken:taken]}, next) {
			return true
		}
	}
	*hopeless = !b.repeats
	return false
}

func (b *binder) capture(h hole, value capture, rest func() bool) bool {
	if h.anonymous() {
		return rest()
	}
	if earlier := b.captures.find(h.name); earlier != nil {
		return b.sameCapture(*earlier, value) && rest()
	}
	value.name = h.name
	b.captures = append(b.captures, value)
	if rest() {
		return true
	}
	b.captures = b.captures[:len(b.captures)-1]
	return false
}

func (b *binder) sameCapture(x, y capture) bool {
	if !x.isText && !y.isText {
		return slices.EqualFunc(x.nodes, y.nodes, b.sameNode)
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
		x, y = l.fit(x, l.syntax.expressionKind()), l.fit(y, l.syntax.expressionKind())
	}
	return x != nil && y != nil && dom.Equal(l.Schema, x, y, "ctx")
}

func (l *Language) identifierOf(c capture) (string, bool) {
	if c.isText || len(c.nodes) != 1 {
		return c.text, c.isText
	}
	return l.syntax.identifier(c.nodes[0])
}

// fit returns n as a node of a kind or abstract kind, or nil if it cannot be one.
func (l *Language) fit(n dom.Node, kind string) dom.Node {
	if kind == "" || l.info(n).Is(kind) {
		return n
	}
	return l.syntax.convert(n, kind)
}
