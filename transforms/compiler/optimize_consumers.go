package compiler

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/facts"
)

var (
	builtinCode = newCode(`$builtin($NAME)`)
	// Reading a name twice in a row cannot be told from reading it once.
	guardedCode = newCode(`$FAST if $FUNC is $ORIGINAL else $CALL`)
)

// builtin returns the original builtin of a name, whatever has been patched.
func (s *site) builtin(name string) *python.Node {
	return s.expression(builtinCode, s.node, captures{"NAME": python.NewConstant(name).At(s.node)})
}

func calleeName(call *python.Node) string {
	return strings.TrimPrefix(call.Fact("callee")[0], "builtins.")
}

// guarded returns what gives fast in place of the matched call, for as long as
// that calls the builtin which the source says.
func (s *site) guarded(fast *python.Node) []*python.Node {
	choice := s.expression(guardedCode, s.node, captures{
		"FAST": fast, "FUNC": s.node.Get(python.FFunc).Clone(), "ORIGINAL": s.builtin(calleeName(s.node)), "CALL": s.node,
	})
	facts.SetType(choice, facts.TypeOf(s.node))
	return one(choice)
}

// joinGenerator needs no guard: str.join starts by making a list of its argument.
func joinGenerator(s *site) []*python.Node {
	generator := s.node.List(python.FArgs)[0]
	items := python.New(python.Consume).At(s.node).SetStr(python.FName, "list")
	return one(s.node.SetList(python.FArgs, one(items.Set(python.FFunc, s.builtin("list")).Set(python.FValue, generator))))
}

// reduction is how a builtin starts, and what it does with each integer.
type reduction struct {
	start any
	step  *code
}

var reductions = map[string]reduction{
	"sum": {0, newCode(`$total = $total + $VALUE`)},
	"any": {false, newCode(`if $VALUE: $total = True`)},
	"all": {true, newCode(`if not $VALUE: $total = False`)},
}

// innermost returns the statement of a list comprehension that appends, and its owner.
func innermost(comprehension *python.Node) (owner, statement *python.Node) {
	for statement = comprehension; statement.Is(python.Nested, python.For, python.If); {
		body := statement.List(python.FBody)
		if len(body) == 0 {
			return nil, nil
		}
		owner, statement = statement, body[len(body)-1]
	}
	if statement.Get(python.FValue).Get(python.FFunc).Str(python.FName) != "list_append" {
		return nil, nil
	}
	return owner, statement
}

func appended(statement *python.Node) *python.Node {
	return statement.Get(python.FValue).List(python.FArgs)[1]
}

// collectsIntegers reports a list that nobody could tell from its running total:
// adding or testing an int runs no code and cannot raise.
func collectsIntegers(m *match.Match) bool {
	comprehension := matched(m).List(python.FArgs)[0]
	_, statement := innermost(comprehension)
	if statement == nil || !facts.IsInteger(appended(statement)) {
		return false
	}
	// The loop is copied, which one with scopes of its own must not be.
	flat := true
	comprehension.Walk(func(n *python.Node) bool {
		flat = flat && (n == comprehension || !n.Is(python.Nested, python.Lambda, python.Block))
		return flat
	})
	return flat
}

func consumeList(s *site) []*python.Node {
	form, total := reductions[calleeName(s.node)], s.hidden(python.Variable, "total")
	loop := s.node.List(python.FArgs)[0].Clone()
	owner, statement := innermost(loop)
	owner.SetList(python.FBody, s.statements(form.step, statement, captures{"VALUE": appended(statement), "total": total}))
	start := s.assign(loop, total, python.NewConstant(form.start).At(loop))
	loop.SetList(python.FBody, append(one(start), loop.List(python.FBody)[1:]...)).Set(python.FValue, total.Clone())
	facts.SetType(loop, facts.TypeOf(s.node))
	return s.guarded(loop)
}
