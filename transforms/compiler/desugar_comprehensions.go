package compiler

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// collection says how a comprehension starts, and what it does with a plain
// element and with a starred one.
type collection struct{ empty, add, spread *code }

var collections = map[dom.Kind]collection{
	python.ListComp:     {newCode(`[]`), newCode(`$list_append($result, $VALUE)`), newCode(`$list_extend($result, $VALUE)`)},
	python.SetComp:      {newCode(`$build_set()`), newCode(`$set_add($result, $VALUE)`), newCode(`$set_update($result, $VALUE)`)},
	python.DictComp:     {newCode(`{}`), newCode(`$dict_add($result, $KEY, $VALUE)`), newCode(`$dict_update($result, $VALUE)`)},
	python.GeneratorExp: {nil, newCode(`yield $VALUE`), newCode(`for $item in $VALUE: yield $item`)},
}

var (
	forCode       = newCode(`for $TARGET in $ITER: $$$BODY`)
	asyncForCode  = newCode(`async for $TARGET in $ITER: $$$BODY`)
	filterCode    = newCode(`if $TEST: $$$BODY`)
	outermostCode = newCode(`$outermost()`)
)

// comprehension spells out the loops, inside a Nested that keeps their scope.
func comprehension(minor int) func(*site) []*python.Node {
	return func(s *site) []*python.Node {
		n, form, result := s.node, collections[s.node.Kind], s.temp("result")
		nested := python.New(python.Nested).At(n)
		scope.Attach(nested, scope.Of(n))
		facts.SetType(nested, facts.TypeOf(n))

		body := s.collect(form, result, minor)
		for i, clause := range slices.Backward(n.List(python.FGenerators)) {
			for _, test := range slices.Backward(clause.List(python.FIfs)) {
				body = s.statements(filterCode, n, captures{"TEST": test, "BODY": body})
			}
			loop, iterable := forCode, clause.Get(python.FIter)
			if clause.Int(python.FIsAsync) != 0 {
				loop = asyncForCode
			}
			if i == 0 {
				nested.Set(python.FIter, iterable).SetInt(python.FIsAsync, clause.Int(python.FIsAsync))
				iterable = s.expression(outermostCode, iterable, nil)
			}
			body = s.statements(loop, n, captures{"TARGET": clause.Get(python.FTarget), "ITER": iterable, "BODY": body})
		}
		if form.empty != nil {
			empty := s.expression(form.empty, n, nil)
			facts.SetType(empty, facts.TypeOf(n))
			body = append(one(s.assign(n, result, empty)), body...)
			nested.Set(python.FValue, result.Clone())
		}
		return one(nested.SetList(python.FBody, body))
	}
}

// collect returns the innermost statement of a comprehension.
func (s *site) collect(form collection, result *python.Node, minor int) []*python.Node {
	key, value, step := s.node.Get(python.FKey), s.node.Get(python.FElt), form.add
	switch {
	case value.Is(python.Starred):
		value, step = value.Get(python.FValue), form.spread
	case key != nil && s.node.Get(python.FValue) == nil:
		key, value, step = nil, key, form.spread
	case key != nil:
		value = s.node.Get(python.FValue)
	}
	at := s.node
	if minor > 11 {
		at = python.New(python.Pass).At(value)
		if key != nil {
			at.Start = key.Start
		}
	}
	return s.statements(step, at, captures{"KEY": key, "VALUE": value, "result": result})
}
