package compiler

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts"
)

// consumeRule marks a builtin that drains a generator expression at once, so that
// the two can run as one loop. The call stays, for when the builtin is patched.
func consumeRule() transforms.Rule {
	rule := rewrite("consume-generator",
		"p:Call[@callee = $consumers][count(args/*) = 1][not(keywords/*)][args/p:Nested[not(value)]]", consume)
	rule.Vars = map[string][]string{"consumers": builtins.Names(func(row *builtins.Row) bool { return row.Consumes })}
	return rule
}

func consume(s *site) []*python.Node {
	name := strings.TrimPrefix(s.node.Fact("callee")[0], "builtins.")
	marked := python.New(python.Consume).At(s.node).SetStr(python.FName, name)
	facts.SetType(marked, facts.TypeOf(s.node))
	return one(marked.Set(python.FFunc, s.node.Get(python.FFunc)).Set(python.FValue, s.node.List(python.FArgs)[0]))
}
