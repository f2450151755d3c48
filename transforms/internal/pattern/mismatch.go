package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// Mismatch says where code that does not match first departs from a pattern.
type Mismatch struct {
	Reason string
	// Likeness, from 0 to 1, is how much of the pattern the code has all the same.
	Likeness float64
}

// A name says more of what a pattern is about than a kind does, and a capture least.
const (
	weightOfName    = 3
	weightOfKind    = 1
	weightOfCapture = 0.5
	// doubt keeps a pattern that says little, such as $F($X), from being like much.
	doubt = 1.5
)

// comparison lays a pattern over code without backtracking, and goes on past a difference.
type comparison struct {
	binder
	describe      func(dom.Node) string
	reason        string
	agreed, total float64
}

// Mismatch explains why the pattern does not match at the first of some nodes. Only a
// run looks at the rest. describe gives the code of a node in the tree.
func (p *Pattern) Mismatch(nodes []dom.Node, describe func(dom.Node) string) Mismatch {
	c := &comparison{binder: binder{Pattern: p}, describe: describe}
	if p.IsRun() {
		c.list(append(slices.Clip(p.Shapes), &Shape{hole: Hole{"_", true}}), nodes, "the block", false)
	} else {
		c.compare(p.Shapes[0], nodes[0])
	}
	return Mismatch{cmp.Or(c.reason, "its lists cannot be divided so that a repeated capture is the same each time"), c.agreed / (c.total + doubt)}
}

// score counts one part of the pattern. The reason is asked for only at the first difference.
func (c *comparison) score(weight, agreement float64, reason func() string) {
	c.total, c.agreed = c.total+weight, c.agreed+weight*agreement
	if agreement < 1 && c.reason == "" {
		c.reason = reason()
	}
}

func (c *comparison) expected(s *Shape) string {
	if s.hole.exists() {
		return s.hole.String()
	}
	return "`" + dom.Abridge(c.language.Code(s.node)) + "`"
}

func (c *comparison) found(nodes ...dom.Node) string {
	texts := make([]string, min(len(nodes), 4))
	for i := range texts {
		texts[i] = c.describe(nodes[i])
	}
	if len(texts) < len(nodes) {
		texts = append(texts, "...")
	}
	return "`" + strings.Join(texts, ", ") + "`"
}

// weightOf is what a shape would score if it matched.
func weightOf(s *Shape) float64 {
	if s.hole.exists() {
		return weightOfCapture
	}
	weight := float64(weightOfKind)
	for _, scalar := range s.scalars {
		if scalar.present && !scalar.hole.exists() {
			weight += weightOfName
		}
	}
	for _, list := range s.lists {
		for _, item := range list.items {
			weight += weightOf(item)
		}
	}
	return weight
}

func (c *comparison) compare(s *Shape, n dom.Node) {
	l := c.language
	if s.hole.exists() {
		c.bindOrCompare(s.hole, Capture{Nodes: []dom.Node{n}})
		return
	}
	if s.node.Head().Kind != n.Head().Kind {
		c.score(weightOf(s), 0, func() string {
			return fmt.Sprintf("expected %s %s, found %s %s", l.Tag(s.node), c.expected(s), l.Tag(n), c.found(n))
		})
		return
	}
	c.score(weightOfKind, 1, nil)
	fields := l.Info(n).Fields
	for _, list := range s.lists {
		name := "the list"
		if list.slot != jointSlot {
			name = fields[list.slot].Name
		}
		c.list(list.items, l.List(n, list.slot), name, list.slot == jointSlot)
	}
	for _, scalar := range s.scalars {
		text, present := n.Scalar(scalar.slot)
		reason := func() string { return fmt.Sprintf("expected %s, found %s", c.expected(s), c.found(n)) }
		switch {
		case scalar.hole.exists() && present:
			c.bindOrCompare(scalar.hole, Capture{Text: text, IsText: true})
		case present != scalar.present:
			c.score(weightOfKind, 0, reason)
		case present && text == scalar.text:
			c.score(weightOfName, 1, nil)
		case present:
			c.score(weightOfName, match.Resemblance(text, scalar.text), reason)
		}
	}
}

func (c *comparison) bindOrCompare(h Hole, value Capture) {
	earlier := c.captures.Find(h.Name)
	if earlier != nil && !c.sameCapture(*earlier, value) {
		show := func(x Capture) string {
			if x.IsText {
				return "`" + x.Text + "`"
			}
			return c.found(x.Nodes...)
		}
		c.score(weightOfCapture, 0, func() string {
			return fmt.Sprintf("%s is %s in one place and %s in another", h, show(*earlier), show(value))
		})
		return
	}
	if c.score(weightOfCapture, 1, nil); earlier == nil && !h.Anonymous() {
		value.Name = h.Name
		c.captures = append(c.captures, value)
	}
}

// list pairs the shapes before the first $$$ with the first nodes, and those after the
// last with the last. Each shape between them takes the node that suits it best.
func (c *comparison) list(shapes []*Shape, nodes []dom.Node, name string, joint bool) {
	isGap := func(s *Shape) bool { return s.hole.many }
	whole, hasGap := nodes, slices.ContainsFunc(shapes, isGap)
	for ; len(shapes) > 0 && len(nodes) > 0 && !isGap(shapes[0]); shapes, nodes = shapes[1:], nodes[1:] {
		c.item(shapes[0], nodes[0], joint)
	}
	for ; hasGap && len(shapes) > 0 && len(nodes) > 0 && !isGap(shapes[len(shapes)-1]); shapes, nodes = shapes[:len(shapes)-1], nodes[:len(nodes)-1] {
		c.item(shapes[len(shapes)-1], nodes[len(nodes)-1], joint)
	}
	for _, s := range shapes {
		switch {
		case isGap(s):
		case len(nodes) > 0:
			best := c.bestFor(s, nodes, joint)
			c.item(s, nodes[best], joint)
			nodes = nodes[best+1:]
		case len(whole) == 0:
			c.score(weightOf(s), 0, func() string { return fmt.Sprintf("expected %s, but %s is empty", c.expected(s), name) })
		default:
			c.score(weightOf(s), 0, func() string {
				return fmt.Sprintf("expected %s too, but %s is only %s", c.expected(s), name, c.found(whole...))
			})
		}
	}
	if !hasGap && len(nodes) > 0 {
		c.score(weightOfKind, 0, func() string {
			return fmt.Sprintf("the pattern has no place for %s", c.found(nodes...))
		})
	}
}

func (c *comparison) item(s *Shape, n dom.Node, joint bool) {
	if joint && s.hole.exists() && !c.language.Syntax.Plain(n) {
		c.score(weightOfCapture, 0, func() string {
			return fmt.Sprintf("%s takes only a plain positional item, not %s; $$$ takes any", s.hole, c.found(n))
		})
	} else {
		c.compare(s, n)
	}
}

func (c *comparison) bestFor(s *Shape, nodes []dom.Node, joint bool) (best int) {
	const mostTried = 1000
	highest := -1.0
	for i, n := range nodes[:min(len(nodes), mostTried)] {
		trial := comparison{binder: binder{Pattern: c.Pattern, captures: slices.Clip(c.captures)}, reason: "not wanted"}
		if trial.item(s, n, joint); trial.agreed/trial.total > highest {
			best, highest = i, trial.agreed/trial.total
		}
	}
	return best
}

// HasKindOf reports whether a node is of the kind that the pattern starts with.
func (p *Pattern) HasKindOf(n dom.Node) bool {
	return p.Shapes[0].hole.exists() || p.Shapes[0].node.Head().Kind == n.Head().Kind
}

// HasName reports whether the pattern spells out some name or literal.
func (p *Pattern) HasName() bool { return slices.ContainsFunc(p.Shapes, (*Shape).hasName) }

func (s *Shape) hasName() bool {
	return slices.ContainsFunc(s.scalars, func(scalar scalarShape) bool { return scalar.present && !scalar.hole.exists() }) ||
		slices.ContainsFunc(s.lists, func(list listShape) bool { return slices.ContainsFunc(list.items, (*Shape).hasName) })
}
