package match

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// let is one capture of a rule.
type let struct {
	name   string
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
	user := c.part
	c.part, l.compiling = "let "+l.name, true
	l.value = c.compile(l.syntax, subjectLevel)
	if l.value.each == nil {
		l.text = c.asString(l.value)
	} else if l.value.level.depth < 0 && !l.value.level.text {
		c.readsOutward("a node outside the match")
	}
	c.part, l.compiling = user, false
}

func (c *compiler) useLet(l *let, use *xpath.Variable) *expr {
	if l.compiling {
		xpath.Fail(use, "$%s depends on itself", l.name)
	}
	c.compileLet(l)
	c.subjectUses++
	switch x := l.value; {
	case x.boolean != nil:
		return &expr{boolean: func(e *evaluation, _ focus) bool { return x.boolean(e, e.start()) }}
	case x.number != nil:
		return &expr{number: func(e *evaluation, _ focus) float64 { return x.number(e, e.start()) }}
	case x.text != nil:
		return &expr{text: func(e *evaluation, _ focus) string { return x.text(e, e.start()) }}
	}
	return &expr{
		each:  func(e *evaluation, _ focus, yield func(item) bool) bool { return yieldAll(e.selected(l), yield) },
		order: order{true, l.value.flat, l.value.single}, level: l.value.level,
	}
}

// start is the context of a whole XPath.
func (e *evaluation) start() focus { return focus{e.subject, 1, 1} }

func (e *evaluation) selected(l *let) []item {
	return remember(&e.lets, l, func() []item { return l.value.items(e, e.start()) })
}

// capture is the value of one let at one match.
type capture struct {
	nodes  []dom.Node
	values []string
	// outside indexes the nodes that are no part of the matched subtree.
	outside []int
	// depth is how far beneath the match its deepest node lies.
	depth int
}

func (e *evaluation) capture(l *let) (c capture) {
	if l.text != nil {
		return capture{values: []string{l.text(e, e.start())}}
	}
	add := func(it item) bool {
		if it.at.inside == e.subject.at.inside {
			c.depth = max(c.depth, int(it.at.depth-e.subject.at.depth))
		} else {
			c.outside = append(c.outside, len(c.nodes))
		}
		c.nodes = append(c.nodes, it.at.node)
		return true
	}
	for _, it := range e.selected(l) {
		switch {
		case it.hasText():
			c.values = append(c.values, it.text)
		case it.what == nodeItem:
			add(it)
		default:
			all := search{evaluation: e, test: anyTest}
			all.children(it, add)
		}
	}
	return c
}
