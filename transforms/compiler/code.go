package compiler

import (
	"regexp"
	"strconv"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// code is a template in the core language. Besides captures, which are in upper
// case, it has temporaries such as $value and intrinsics such as $caught().
type code struct {
	template          *transforms.Template
	temps, intrinsics []string
}

var coreName = regexp.MustCompile(`\$([a-z_]+)(\(?)`)

func newCode(text string) *code {
	c := &code{template: transforms.NewTemplate(text)}
	for _, found := range coreName.FindAllStringSubmatch(text, -1) {
		if found[2] == "" {
			c.temps = append(c.temps, found[1])
		} else {
			c.intrinsics = append(c.intrinsics, found[1])
		}
	}
	return c
}

// captures gives the captures of a template their values. It may also bind a
// temporary, to share it with other code.
type captures = transforms.Bindings

// site is one match of a rule that is written with [code].
type site struct {
	match *match.Match
	node  *python.Node
	temps int
	err   error
}

// rewrite returns a rule that replaces each match with what build gives.
func rewrite(id, xpath string, build func(*site) []*python.Node) transforms.Rule {
	return transforms.Rule{ID: id, Match: xpath, Apply: func(m *match.Match) ([]dom.Node, error) {
		s := &site{match: m, node: m.Node.(*python.Node)}
		var nodes []dom.Node
		for _, n := range build(s) {
			nodes = append(nodes, n)
		}
		return nodes, s.err
	}}
}

// onlyIf adds a condition that XPath cannot state.
func onlyIf(test func(*match.Match) bool, rule transforms.Rule) transforms.Rule {
	rule.Test = test
	return rule
}

// temp returns a new temporary. Each further mention of it is a Clone.
func (s *site) temp(hint string) *python.Node { return s.hidden(python.Temp, hint) }

func (s *site) hidden(kind dom.Kind, hint string) *python.Node {
	s.temps++
	id := hint + strconv.Itoa(s.temps) + "." + s.match.Fresh("t")
	return python.New(kind).SetStr(python.FID, id).At(s.node)
}

func (s *site) bind(c *code, at *python.Node, given captures) captures {
	all := make(captures, len(given)+len(c.temps)+len(c.intrinsics))
	for name, value := range given {
		if n, isNode := value.(*python.Node); isNode && n.Is(python.Temp, python.Variable) {
			value = n.Clone()
		}
		all[name] = value
	}
	for _, name := range c.temps {
		if all[name] == nil {
			all[name] = s.temp(name)
		}
	}
	for _, name := range c.intrinsics {
		all[name] = python.New(python.Intrinsic).SetStr(python.FName, name).At(at)
	}
	return all
}

// statements fills in code. What it makes has at's position.
func (s *site) statements(c *code, at *python.Node, given captures) []*python.Node {
	nodes, err := c.template.Statements(at, s.bind(c, at, given))
	if err != nil {
		s.err = err
		return one(python.New(python.Pass))
	}
	list := make([]*python.Node, len(nodes))
	for i, n := range nodes {
		list[i] = n.(*python.Node)
	}
	return list
}

// expression fills in code that is one expression.
func (s *site) expression(c *code, at *python.Node, given captures) *python.Node {
	n, err := c.template.Expression(at, s.bind(c, at, given))
	if err != nil {
		s.err = err
		return python.NewConstant(nil)
	}
	return n.(*python.Node)
}

var (
	assignCode   = newCode(`$TARGET = $VALUE`)
	evaluateCode = newCode(`$$$VALUES`)
)

func (s *site) assign(at, target, value *python.Node) *python.Node {
	return s.statements(assignCode, at, captures{"TARGET": target, "VALUE": value})[0]
}

func one(n *python.Node) []*python.Node { return []*python.Node{n} }

// recast returns a node of another kind with the position and the lists of n.
func recast(n *python.Node, kind dom.Kind, fields ...python.Field) *python.Node {
	made := python.New(kind).At(n)
	for _, field := range fields {
		made.SetList(field, n.List(field))
	}
	return made
}
