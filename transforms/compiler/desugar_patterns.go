package compiler

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Patterns are rewritten from the inside out, so each finds its parts as Matchers.
// Only a MatchStar is left for its sequence to see.

var (
	valueCode     = newCode(`$subject == $VALUE`)
	singletonCode = newCode(`$subject is $VALUE`)
	sequenceCode  = newCode(`$is_sequence($subject)`)
	lengthCode    = newCode(`$has_length($subject, $LENGTH, $OR_MORE)`)
	unpackCode    = newCode(`[$$$ITEMS] = $subject`)
	indexCode     = newCode(`$subject[$INDEX]`)
	fromEndCode   = newCode(`$item_from_end($subject, $INDEX)`)
	mappingCode   = newCode(`$is_mapping($subject)`)
	keysCode      = newCode(`$present($found := $match_keys($subject, ($keys := ($$$KEYS,))))`)
	restCode      = newCode(`$mapping_rest($subject, $keys)`)
	classCode     = newCode(`$present($found := $match_class($subject, $CLASS, $COUNT, $NAMES))`)
	foundCode     = newCode(`$tuple_item($found, $INDEX)`)
	caseCode      = newCode(`
if $TEST:
    $$$BODY
else:
    $$$LATER
`)
)

// patternParts collects what one pattern tests and what it then binds.
type patternParts struct {
	*site
	subject         *python.Node
	tests, bindings []*python.Node
}

func matcher(s *site) []*python.Node {
	n := s.node
	p := &patternParts{site: s, subject: s.temp("subject")}
	switch n.Kind {
	case python.MatchValue:
		p.require(valueCode, captures{"VALUE": n.Get(python.FValue)})
	case python.MatchSingleton:
		p.require(singletonCode, captures{"VALUE": p.constant(n.Value())})
	case python.MatchAs:
		if inner := n.Get(python.FPattern); inner != nil {
			p.include(inner, p.subject)
		}
		p.capture(n, python.FName, p.subject)
	case python.MatchSequence:
		p.sequence(n.List(python.FPatterns))
	case python.MatchMapping:
		p.mapping(n.List(python.FKeys))
	case python.MatchClass:
		p.class()
	case python.MatchOr:
		p.alternatives(n.List(python.FPatterns))
	}
	return one(python.New(python.Matcher).At(n).Set(python.FTarget, p.subject.Clone()).
		Set(python.FTest, s.join(python.And, p.tests)).SetList(python.FBody, p.bindings))
}

func (s *site) constant(value any) *python.Node { return python.NewConstant(value).At(s.node) }

// join returns the conjunction or disjunction of tests. That of none is True.
func (s *site) join(op dom.Kind, tests []*python.Node) *python.Node {
	switch len(tests) {
	case 0:
		return s.constant(true)
	case 1:
		return tests[0]
	}
	return python.New(python.BoolOp).At(s.node).Set(python.FOp, python.New(op).At(s.node)).SetList(python.FValues, tests)
}

// after returns an expression that runs statements and then gives a value.
func (s *site) after(statements []*python.Node, value *python.Node) *python.Node {
	return python.New(python.Block).At(s.node).SetList(python.FBody, statements).Set(python.FValue, value)
}

// matches returns the test of a Matcher on a value.
func (s *site) matches(m, value *python.Node) *python.Node {
	return s.after(one(s.assign(m, m.Get(python.FTarget), value)), m.Get(python.FTest))
}

func (p *patternParts) about(c *code, given captures) *python.Node {
	given["subject"] = p.subject
	return p.expression(c, p.node, given)
}

func (p *patternParts) require(c *code, given captures) { p.tests = append(p.tests, p.about(c, given)) }

func (p *patternParts) do(statements ...*python.Node) {
	p.tests = append(p.tests, p.after(statements, p.constant(true)))
}

func (p *patternParts) include(part, value *python.Node) {
	p.tests = append(p.tests, p.matches(part, value))
	p.bindings = append(p.bindings, part.List(python.FBody)...)
}

func (p *patternParts) capture(n *python.Node, field python.Field, value *python.Node) {
	if n.Str(field) != "" {
		p.bindings = append(p.bindings, p.assign(n, nameBoundBy(n, field), value))
	}
}

func isWildcard(part *python.Node) bool {
	if part.Kind == python.MatchStar {
		return part.Str(python.FName) == ""
	}
	return part.Get(python.FTest).Kind == python.Constant && len(part.List(python.FBody)) == 0
}

func (p *patternParts) sequence(parts []*python.Node) {
	star := slices.IndexFunc(parts, func(part *python.Node) bool { return part.Kind == python.MatchStar })
	p.require(sequenceCode, captures{})
	switch {
	case star < 0:
		p.require(lengthCode, captures{"LENGTH": p.constant(len(parts)), "OR_MORE": p.constant(false)})
	case len(parts) > 1:
		p.require(lengthCode, captures{"LENGTH": p.constant(len(parts) - 1), "OR_MORE": p.constant(true)})
	}
	switch {
	case !slices.ContainsFunc(parts, func(part *python.Node) bool { return !isWildcard(part) }):
	case star >= 0 && isWildcard(parts[star]):
		p.indexed(parts, star)
	default:
		p.unpacked(parts, star)
	}
}

// indexed reads only the items that are wanted, since *_ may stand for very many.
func (p *patternParts) indexed(parts []*python.Node, star int) {
	for i, part := range parts {
		switch {
		case isWildcard(part):
		case i < star:
			p.include(part, p.about(indexCode, captures{"INDEX": p.constant(i)}))
		default:
			p.include(part, p.about(fromEndCode, captures{"INDEX": p.constant(len(parts) - i)}))
		}
	}
}

func (p *patternParts) unpacked(parts []*python.Node, star int) {
	items, targets := make([]*python.Node, len(parts)), make([]*python.Node, len(parts))
	for i := range parts {
		items[i] = p.temp("item")
		if targets[i] = items[i].Clone(); i == star {
			targets[i] = python.New(python.Starred).At(p.node).Set(python.FValue, targets[i])
		}
	}
	p.do(p.statements(unpackCode, p.node, captures{"ITEMS": targets, "subject": p.subject})...)
	for i, part := range parts {
		if i == star {
			p.capture(part, python.FName, items[i])
		} else {
			p.include(part, items[i])
		}
	}
}

func (p *patternParts) mapping(keys []*python.Node) {
	p.require(mappingCode, captures{})
	hasRest := p.node.Str(python.FRest) != ""
	if len(keys) == 0 && !hasRest {
		return
	}
	if len(keys) > 0 {
		p.require(lengthCode, captures{"LENGTH": p.constant(len(keys)), "OR_MORE": p.constant(true)})
	}
	tuple, found := p.temp("keys"), p.temp("found")
	p.require(keysCode, captures{"KEYS": keys, "keys": tuple, "found": found})
	p.includeFound(p.node.List(python.FPatterns), found)
	if hasRest {
		rest := p.temp("rest")
		p.do(p.assign(p.node, rest, p.about(restCode, captures{"keys": tuple})))
		p.capture(p.node, python.FRest, rest)
	}
}

func (p *patternParts) class() {
	var names []*python.Node
	for _, name := range p.node.Strs(python.FKwdAttrs) {
		names = append(names, p.constant(name))
	}
	positional, found := p.node.List(python.FPatterns), p.temp("found")
	p.require(classCode, captures{
		"CLASS": p.node.Get(python.FCls), "COUNT": p.constant(len(positional)), "found": found,
		"NAMES": python.New(python.Tuple).At(p.node).SetList(python.FElts, names),
	})
	p.includeFound(slices.Concat(positional, p.node.List(python.FKwdPatterns)), found)
}

func (p *patternParts) includeFound(parts []*python.Node, found *python.Node) {
	for i, part := range parts {
		if !isWildcard(part) {
			p.include(part, p.expression(foundCode, p.node, captures{"found": found, "INDEX": p.constant(i)}))
		}
	}
}

// alternatives has whichever one matches leave its captures in the same variables.
func (p *patternParts) alternatives(parts []*python.Node) {
	variables := map[string]*python.Node{}
	var tests []*python.Node
	for _, part := range parts {
		var moves []*python.Node
		for _, binding := range part.List(python.FBody) {
			name := binding.List(python.FTargets)[0]
			id := name.Str(python.FID)
			if variables[id] == nil {
				variables[id] = p.hidden(python.Variable, "capture")
				p.bindings = append(p.bindings, p.assign(binding, name, variables[id]))
			}
			moves = append(moves, p.assign(binding, variables[id], binding.Get(python.FValue)))
		}
		tests = append(tests, p.join(python.And, []*python.Node{p.matches(part, p.subject), p.after(moves, p.constant(true))}))
	}
	p.tests = append(p.tests, p.join(python.Or, tests))
}

// matchStatement makes a chain of ifs. Names are bound before the guard runs.
func matchStatement(s *site) []*python.Node {
	subject := s.temp("subject")
	var chain []*python.Node
	for _, clause := range slices.Backward(s.node.List(python.FCases)) {
		pattern, guard := clause.Get(python.FPattern), clause.Get(python.FGuard)
		if guard == nil {
			guard = s.constant(true)
		}
		test := s.join(python.And, []*python.Node{s.matches(pattern, subject), s.after(pattern.List(python.FBody), guard)})
		chain = s.statements(caseCode, pattern, captures{"TEST": test, "BODY": clause.List(python.FBody), "LATER": chain})
	}
	return append(one(s.assign(s.node, subject, s.node.Get(python.FSubject))), chain...)
}
