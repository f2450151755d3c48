package match

import (
	"slices"

	"github.com/pleach/pleach/match/internal/xpath"
)

// alternative is one side of a | in a pattern. It is matched backward, from the
// node up through its ancestors.
type alternative struct {
	steps []patternStep
	// guarded is set if an ancestor has predicates, which the automaton does not test.
	// personal is set if one of those is.
	guarded, personal bool
	// keys are the tests that could be hashed, and key is the one that is.
	keys []*key
	key  *key
	// end is where the automaton accepts its steps.
	end *junction
}

type patternStep struct {
	// gap is set if // comes before it.
	gap        bool
	test       *nodeTest
	predicates []*predicate
}

// branches spells out a pattern as plain paths, taking apart (a | b)[c]/d.
func branches(syntax xpath.Expr) (paths []xpath.Path) {
	switch x := syntax.(type) {
	case *xpath.Binary:
		if x.Op == "|" {
			return append(branches(x.Left), branches(x.Right)...)
		}
	case *xpath.Filter:
		for _, p := range branches(x.Set) {
			p.Steps = append(slices.Clip(p.Steps), xpath.Step{Offset: x.Offset, Axis: xpath.Self, Name: xpath.AnyNode, Predicates: x.Predicates})
			paths = append(paths, p)
		}
		return paths
	case *xpath.Path:
		if x.From == nil {
			return []xpath.Path{*x}
		}
		for _, p := range branches(x.From) {
			p.Steps = slices.Concat(p.Steps, x.Steps)
			paths = append(paths, p)
		}
		return paths
	}
	xpath.Fail(syntax, "a match must be a path to nodes; put a condition in square brackets or in `where`")
	return nil
}

func (c *compiler) alternative(syntax xpath.Path) *alternative {
	a, gap := &alternative{}, !syntax.Absolute
	last := len(syntax.Steps) - 1
	for last >= 0 && syntax.Steps[last].Axis == xpath.Self {
		last--
	}
	for i := range syntax.Steps {
		s, at := &syntax.Steps[i], ancestorLevel
		if i >= last {
			at = c.origin
		}
		switch {
		case s.IsGap():
			gap = true
			continue
		case s.Axis == xpath.Child || s.Axis == xpath.Descendant:
			a.steps, gap = append(a.steps, patternStep{gap: gap || s.Axis == xpath.Descendant, test: c.nodeTest(s)}), false
		case s.Axis == xpath.Attribute:
			xpath.Fail(s, "a rule matches nodes, not attributes; write [@%s]", s.Name)
		case s.Axis != xpath.Self || s.Name != xpath.AnyNode:
			xpath.Fail(s, "a match can only step down; put %s:: in square brackets or in `where`", s.Axis)
		case len(s.Predicates) == 0:
			continue
		case gap || len(a.steps) == 0:
			xpath.Fail(s, "a predicate here needs a kind or * before it")
		}
		c.addPredicates(a, s, at)
	}
	if len(a.steps) == 0 || gap {
		xpath.Fail(syntax, "this matches no node; end it with a kind or *")
	}
	if test := a.steps[len(a.steps)-1].test; test.kinds == nil && !test.anyElement {
		xpath.Fail(syntax.Steps[last], "a rule matches nodes, and %s is not one; %s", test.name, c.nodeAdvice(test))
	}
	return a
}

func (c *compiler) nodeAdvice(test *nodeTest) string {
	switch {
	case test.text:
		return "match the item that holds it"
	case c.kindSets[test.name] != nil:
		return "write " + c.schema.Prefix + ":" + test.name + " for the kind"
	}
	return "write " + test.name + "/* for the nodes in that field"
}

func (c *compiler) addPredicates(a *alternative, syntax *xpath.Step, at level) {
	s := &a.steps[len(a.steps)-1]
	for _, condition := range syntax.Predicates {
		p := c.predicate(condition, at)
		if p.positional && syntax.Axis != xpath.Child {
			xpath.Fail(condition, "in a match, a position can only count among siblings")
		} else if p.positional && at.depth <= 0 {
			c.readsOutward("a position among siblings")
		}
		if s.predicates = append(s.predicates, p); at == c.origin {
			a.keys = append(a.keys, c.keys(s.test, condition)...)
		} else {
			a.guarded, a.personal = true, a.personal || p.personal
		}
	}
}

// verdict is the outcome of matching steps against one ancestor.
type verdict uint8

const (
	mismatch verdict = iota
	matched
	// hopeless says that no higher ancestor can match either. It keeps a pattern
	// with several gaps from trying every combination of ancestors.
	hopeless
)

// match matches the steps up to the i-th, which stands for it.
func (a *alternative) match(e *evaluation, i int, it item) verdict {
	s := &a.steps[i]
	if it.what == documentItem || !e.accepts(s.test, it) || !s.passes(e, it) {
		return mismatch
	}
	above, _ := it.parent()
	switch {
	case i == 0 && (s.gap || above.what == documentItem):
		return matched
	case i == 0:
		return mismatch
	case !s.gap:
		return a.match(e, i-1, above)
	}
	if a.matchAny(e, i-1, above) {
		return matched
	}
	return hopeless
}

// matchAny matches the steps up to the i-th against an item or any of its ancestors.
func (a *alternative) matchAny(e *evaluation, i int, it item) bool {
	var t trail
	if !a.personal {
		t.asker = &a.steps[i]
	}
	for ; it.what != documentItem; it, _ = it.parent() {
		if found, known := t.reach(e, it, it.at.depth); known {
			return t.end(e, found)
		}
		if outcome := a.match(e, i, it); outcome != mismatch {
			return t.end(e, outcome == matched)
		}
	}
	return t.end(e, false)
}

func (s *patternStep) passes(e *evaluation, it item) bool {
	for i, p := range s.predicates {
		f := focus{item: it}
		if p.positional {
			f.position, f.size = s.position(e, i, it)
		}
		if !p.holds(e, f) {
			return false
		}
	}
	return true
}

// position places an item among the siblings that pass the predicates before the i-th.
func (s *patternStep) position(e *evaluation, i int, it item) (position, size int) {
	rank := func(it item) int32 {
		if it.what == fieldItem {
			return int32(it.slot)
		}
		return it.at.index
	}
	parent, _ := it.parent()
	list := func() (ranks []int32) {
		siblings := step{test: s.test}
		siblings.setPredicates(s.predicates[:i])
		for _, sibling := range siblings.selectByPosition(e, parent) {
			ranks = append(ranks, rank(sibling))
		}
		return ranks
	}
	var ranks []int32
	if slices.ContainsFunc(s.predicates[:i], func(p *predicate) bool { return p.personal }) {
		ranks = list()
	} else {
		table := &e.positions
		if e.outer != nil {
			table = &e.partPositions
		}
		ranks = remember(table, question{s.predicates[i], entered, e.identify(parent)}, list)
	}
	before, listed := slices.BinarySearch(ranks, rank(it))
	if listed {
		return before + 1, len(ranks)
	}
	// It passes them only as the rule has left it.
	return before + 1, len(ranks) + 1
}
