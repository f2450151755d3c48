package match

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// let is one capture of a rule.
type let struct {
	name   string
	owner  *rule
	syntax xpath.Expr
	value  *expr
	// text gives the value of one that is not a set.
	text stringFunc
	// compiling is set meanwhile, to catch one that depends on itself.
	compiling bool
}

func (c *compiler) letNamed(name string) *let {
	if i := slices.IndexFunc(c.lets, func(l *let) bool { return l.name == name }); i >= 0 {
		return c.lets[i]
	}
	return nil
}

// compileLet leaves the let as the compiler's part if it fails, for the message.
func (c *compiler) compileLet(l *let) {
	if l.value != nil {
		return
	}
	user, groups := c.part, c.groups
	c.groups = 0
	c.part, l.compiling = "let "+l.name, true
	l.value = c.compile(l.syntax, c.origin)
	if l.value.each == nil {
		l.text = c.asString(l.value)
	} else if l.value.level.depth < 0 && !l.value.level.text {
		c.readsOutward("a node outside the match")
	}
	c.part, c.groups, l.compiling = user, groups, false
}

func (c *compiler) useLet(l *let, use *xpath.Variable) *expr {
	if l.compiling {
		xpath.Fail(use, "$%s depends on itself", l.name)
	}
	c.compileLet(l)
	c.subjectUses++
	switch x := l.value; {
	case x.boolean != nil:
		return &expr{boolean: func(e *evaluation, _ focus) bool { return x.boolean(e.startOf(l)) }}
	case x.number != nil:
		return &expr{number: func(e *evaluation, _ focus) float64 { return x.number(e.startOf(l)) }}
	case x.text != nil:
		return &expr{text: func(e *evaluation, _ focus) string { return e.textOf(l) }}
	}
	return &expr{
		each:  func(e *evaluation, _ focus, yield func(item) bool) bool { return yieldAll(e.selected(l), yield) },
		order: order{true, l.value.flat, l.value.single}, level: l.value.level,
	}
}

// start is the context of a whole XPath.
func (e *evaluation) start() focus { return focus{e.origin, 1, 1} }

// startOf returns the evaluation of the rule that declares a let, and its start.
func (e *evaluation) startOf(l *let) (*evaluation, focus) {
	for e.rule != l.owner {
		e = e.outer
	}
	return e, e.start()
}

func (e *evaluation) selected(l *let) []item {
	owner, start := e.startOf(l)
	return remember(&owner.lets, l, func() []item { return l.value.items(owner, start) })
}

// textOf computes a let that is no set once, however many other lets are built on it.
func (e *evaluation) textOf(l *let) string {
	owner, start := e.startOf(l)
	return remember(&owner.texts, l, func() string { return l.text(owner, start) })
}

// capture is the value of one let at one match.
type capture struct {
	nodes  []dom.Node
	values []string
	owner  dom.Node // of the first value
	// outside indexes the nodes that are no part of the matched subtree.
	outside []int
	// depth is how far beneath the match its deepest node lies.
	depth int
}

func (e *evaluation) capture(l *let) (c capture) {
	if l.text != nil {
		return capture{values: []string{e.textOf(l)}}
	}
	items := e.selected(l)
	for _, it := range items {
		if it.hasText() {
			if c.values = append(c.values, it.text); c.owner == nil && it.at != nil {
				c.owner = it.at.node
			}
		}
	}
	e.eachNode(items, func(p *place) {
		if p.inside == e.origin.at.inside {
			c.depth = max(c.depth, int(p.depth-e.origin.at.depth))
		} else {
			c.outside = append(c.outside, len(c.nodes))
		}
		c.nodes = append(c.nodes, p.node)
	})
	return c
}

// eachNode visits the nodes among some items. A field stands for the nodes in it.
func (e *evaluation) eachNode(items []item, visit func(*place)) {
	for _, it := range items {
		if it.what == nodeItem {
			visit(it.at)
		} else if !it.hasText() {
			all := search{evaluation: e, test: anyTest}
			all.children(it, func(child item) bool {
				visit(child.at)
				return true
			})
		}
	}
}

// takeCaptures evaluates every let, while the tree is still as the rule found it.
func (m *Match) takeCaptures() {
	captures := make([]capture, len(m.rule.lets))
	for i, l := range m.rule.lets {
		captures[i] = m.evaluation.capture(l)
	}
	m.captures = captures
}

// copyOutsideCaptures keeps an action from moving nodes that are no part of its match.
func (m *Match) copyOutsideCaptures() {
	for _, c := range m.captures {
		for _, i := range c.outside {
			c.nodes[i] = m.run.unmarked(m.Clone(c.nodes[i]))
		}
	}
}
