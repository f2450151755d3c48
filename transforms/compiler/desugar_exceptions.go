package compiler

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
)

// In both forms the try becomes a Managed, so the manager is left exactly once.
var (
	withCode = newCode(`
$exit, $self, $value = $enter_with($MANAGER, False)
try:
    $$$BODY
except:
    if not $exit_with($exit, $self, $caught()):
        $resume($caught())
finally:
    $exit_with($exit, $self, $null())
`)
	asyncWithCode = newCode(`
$exit, $self, $entering = $enter_with($MANAGER, True)
$value = $await_enter($entering)
try:
    $$$BODY
except:
    if not $await_exit($exit_with($exit, $self, $caught())):
        $resume($caught())
finally:
    $await_exit($exit_with($exit, $self, $null()))
`)
)

func withStatement(minor int) func(*site) []*python.Node {
	return func(s *site) []*python.Node {
		form := withCode
		if s.node.Kind == python.AsyncWith {
			form = asyncWithCode
		}
		body := s.node.List(python.FBody)
		for _, item := range slices.Backward(s.node.List(python.FItems)) {
			manager, value := item.Get(python.FContextExpr), s.temp("value")
			at := manager
			if minor == 11 {
				at = s.node
			}
			if target := item.Get(python.FOptionalVars); target != nil {
				body = append(one(s.assign(at, target, value)), body...)
			}
			body = s.statements(form, at, captures{"MANAGER": manager, "BODY": body, "value": value})
			last := len(body) - 1
			body[last] = recast(body[last], python.Managed, python.FBody, python.FHandlers, python.FFinalbody)
		}
		return body
	}
}

var (
	caughtCode = newCode(`$caught()`)
	boundCode  = newCode(`
$NAME = $VALUE
try:
    $$$BODY
finally:
    $unbind($NAME)
`)
)

// bindingBody returns the body of a handler, with its name bound for just that long.
func (s *site) bindingBody(handler, value *python.Node) []*python.Node {
	body := handler.List(python.FBody)
	if handler.Str(python.FName) == "" {
		return body
	}
	return s.statements(boundCode, handler, captures{"NAME": nameBoundBy(handler, python.FName), "VALUE": value, "BODY": body})
}

func exceptAs(s *site) []*python.Node {
	body := s.bindingBody(s.node, s.expression(caughtCode, s.node, nil))
	return one(python.New(python.ExceptHandler).At(s.node).Set(python.FType, s.node.Get(python.FType)).SetList(python.FBody, body))
}

var (
	groupClauseCode = newCode(`
$match, $after = $split_group($before, $TYPE)
if $match is not None:
    try:
        $$$BODY
    except:
        $list_append($raised, $caught())
`)
	groupHandlerCode = newCode(`
$whole = $caught()
$raised = []
$$$CLAUSES
$list_append($raised, $rest)
$left = $merge_groups($whole, $raised)
if $left is not None:
    $reraise($left)
`)
)

// exceptStar makes one bare handler of the clauses. Each takes its part of the
// group, and what they raise is raised together with what none of them took.
func exceptStar(s *site) []*python.Node {
	handlers := s.node.List(python.FHandlers)
	whole, raised := s.temp("whole"), s.temp("raised")
	rest := whole
	var clauses []*python.Node
	for _, handler := range handlers {
		match, after := s.temp("match"), s.temp("rest")
		clauses = append(clauses, s.statements(groupClauseCode, handler, captures{
			"TYPE": handler.Get(python.FType), "BODY": s.bindingBody(handler, match),
			"match": match, "before": rest, "after": after, "raised": raised,
		})...)
		rest = after
	}
	plain := recast(s.node, python.Try, python.FBody, python.FOrelse, python.FFinalbody)
	if len(handlers) == 0 {
		return one(plain)
	}
	last := handlers[len(handlers)-1]
	body := s.statements(groupHandlerCode, last, captures{"CLAUSES": clauses, "whole": whole, "raised": raised, "rest": rest})
	return one(plain.SetList(python.FHandlers, one(python.New(python.ExceptHandler).At(last).SetList(python.FBody, body))))
}
