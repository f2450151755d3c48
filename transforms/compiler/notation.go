package compiler

import (
	"strings"
	"unicode"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/internal/pattern"
	pythonsyntax "github.com/pleach/pleach/transforms/internal/python"
	"github.com/pleach/pleach/transforms/scope"
)

// notation is the code of the compiler's patterns and templates. It is Python, and:
//
//	$caught()            a call of an intrinsic, whose name is in lower case
//	$block(t := a, b)    a Block: statements, then a value
//	fresh: [T]           a Temp, which is assigned in one place
//	fresh: [VAR_T]       a Variable, which may be assigned in several
//
// It also keeps what the analyses noted. A name that is made from the name of a def or
// the like means the same variable, and a new expression has the likely type of the one
// that it replaces.
type notation struct{ pythonsyntax.Syntax }

const variablePrefix = "VAR_"

func (s notation) Fragment(code string) ([]dom.Node, error) {
	nodes, err := s.Syntax.Fragment(code)
	return withIntrinsics(nodes), err
}

func (s notation) Entries(code string, owner dom.Node) []dom.Node {
	return withIntrinsics(s.Syntax.Entries(code, owner))
}

func withIntrinsics(nodes []dom.Node) []dom.Node {
	for _, n := range nodes {
		readIntrinsics(n.(*python.Node))
	}
	return nodes
}

func readIntrinsics(root *python.Node) {
	root.Walk(func(n *python.Node) bool {
		name, hasDollar := strings.CutPrefix(n.Get(python.FFunc).Str(python.FID), "$")
		switch args := n.List(python.FArgs); {
		case n.Kind != python.Call || !hasDollar || strings.IndexFunc(name, unicode.IsLower) != 0:
		case name == "block" && len(args) > 0:
			*n = *newBlock(args[:len(args)-1], args[len(args)-1]).At(n)
		default:
			n.Set(python.FFunc, python.New(python.Intrinsic).At(n).SetStr(python.FName, name))
		}
		return true
	})
}

func newBlock(steps []*python.Node, value *python.Node) *python.Node {
	body := make([]*python.Node, len(steps))
	for i, step := range steps {
		if body[i] = python.New(python.Expr).Set(python.FValue, step); step.Kind == python.NamedExpr {
			targets := []*python.Node{step.Get(python.FTarget)}
			body[i] = python.New(python.Assign).SetList(python.FTargets, targets).Set(python.FValue, step.Get(python.FValue))
		}
	}
	return python.New(python.Block).SetList(python.FBody, body).Set(python.FValue, value)
}

// Name implements [pattern.Namer].
func (notation) Name(c pattern.Capture) dom.Node {
	owner, _ := c.Owner.(*python.Node)
	switch {
	case c.IsFresh && strings.HasPrefix(c.Name, variablePrefix):
		return python.New(python.Variable).SetStr(python.FID, c.Text)
	case c.IsFresh:
		return python.New(python.Temp).SetStr(python.FID, c.Text)
	case owner == nil && (c.Text == "true" || c.Text == "false"):
		return typedConstant(c.Text == "true") // a boolean of XPath
	case owner == nil || scope.SymbolOf(owner) == nil:
		return nil
	}
	name := python.NewName(c.Text, python.Load)
	scope.Bind(name, scope.SymbolOf(owner))
	if scope.Of(owner) == nil { // a decorated definition may become anything
		facts.SetType(name, facts.TypeOf(owner))
	}
	return name
}

// Carry implements [pattern.Carrier], for attributes such as scope="." in XML.
func (notation) Carry(name string) func(to, from dom.Node) {
	switch name {
	case "inferred":
		return func(to, from dom.Node) { facts.SetType(to.(*python.Node), facts.TypeOf(from.(*python.Node))) }
	case "scope":
		return func(to, from dom.Node) { scope.Attach(to.(*python.Node), scope.Of(from.(*python.Node))) }
	case "lazy_scope":
		return func(to, from dom.Node) { scope.Attach(to.(*python.Node), scope.LazyOf(from.(*python.Node))) }
	}
	return nil
}

func (s notation) StandIn(node, model dom.Node, first bool) error {
	n, unknown := node.(*python.Node), facts.TypeOf(nil)
	if old := facts.TypeOf(model.(*python.Node)); old != unknown && n.Made && n.IsExpr() && facts.TypeOf(n) == unknown {
		facts.SetType(n, old)
	}
	return s.Syntax.StandIn(node, model, first)
}

// Inherits is false, since the tree is never printed as source.
func (notation) Inherits(_, _ dom.Node) bool { return false }

func (notation) Code(n dom.Node) string { return Listing(n) }
