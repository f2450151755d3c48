package transforms

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// engineRule returns the rule for the engine. With reportOnly it changes nothing.
func (c *compiledRule) engineRule(reportOnly bool) match.Rule {
	// The findings say where imports are needed, and how many runs there were.
	reports := len(c.Imports) > 0 || c.hasRuns()
	return chain(c.cases, func(one *ruleCase) match.Rule {
		rule, changes := one.conditions(), !reportOnly && one.Rewrites()
		if one.isRun() {
			rule = one.runConditions(rule)
		}
		if !changes || reports || one.Message != "" {
			rule.Visit = one.report
		}
		switch {
		case !changes:
		case one.Apply != nil:
			rule.Apply = one.Apply
		case one.isRun():
			rule.Apply = one.replaceRuns
		default:
			rule.Apply = func(m *match.Match) ([]dom.Node, error) { return m.Data.(*site).replace() }
		}
		return rule
	})
}

// chain makes one rule of some cases.
func chain(cases []*ruleCase, convert func(*ruleCase) match.Rule) match.Rule {
	rule := convert(cases[0])
	for _, later := range cases[1:] {
		rule.Or = append(rule.Or, convert(later))
	}
	return rule
}

// conditions returns the engine's rule for a case, with no action. The rules of
// each of its lists are a part of it.
func (c *ruleCase) conditions() match.Rule {
	rule := c.xpaths
	rule.Test = c.test
	for _, l := range c.lists {
		if rule.Reach = max(rule.Reach, l.source.Depth+1); len(l.cases) > 0 {
			rule.Parts = append(rule.Parts, chain(l.cases, (*ruleCase).conditions))
		}
	}
	return rule
}

// site is one match of a case: at a node, a run of statements or an item of a list.
type site struct {
	*ruleCase
	// match is the engine's, which has the lets. For a run it is that of the first statement.
	match *match.Match
	nodes []dom.Node
	// captures are its own. Those of the pattern come first; see [site.complete].
	captures pattern.Captures
	// unbound says why the signature does not fit the call.
	unbound error
	// outer is the site whose item this is.
	outer *site
	// serial sets its fresh names apart from those of other sites in the same match.
	serial string
	// items has, for each list, the site of each item, or nil where no rule matched.
	items [][]*site
}

// bind matches the pattern and the signature, once, and returns nil if the pattern fails.
func (c *ruleCase) bind(m *match.Match) *site {
	if s, isBound := m.Data.(*site); isBound {
		return s
	}
	if c.isRun() {
		s := m.Outer().Data.(*site) // see findRuns
		s.match, m.Data = m, s
		return s
	}
	var bound pattern.Captures
	if c.pattern != nil {
		n, matched := m.Node, false
		if c.subjectKind != "" {
			n = c.language.Fit(n, c.subjectKind)
		}
		if c.list != nil && c.list.source.Owner != nil && c.pattern.IsHole() && !c.language.Syntax.Plain(n) {
			return nil
		}
		if bound, matched = c.pattern.Bind(n); !matched {
			return nil
		}
	}
	s := &site{ruleCase: c, match: m, nodes: []dom.Node{m.Node}, captures: bound}
	if c.signature != nil {
		bound, s.unbound = c.signature.Bind(m.Node)
		s.captures = append(s.captures, bound...)
	}
	if c.list != nil {
		s.outer = m.Outer().Data.(*site)
	}
	m.Data = s
	return s
}

func (c *ruleCase) test(m *match.Match) bool {
	s := c.bind(m)
	if s == nil || !s.hasItemsToJoin() || !s.compute() {
		return false
	}
	if c.isRun() {
		return true // findRuns asks the filter
	}
	if c.list == nil && !c.admits(m, m.Node, m.Node) {
		return false
	}
	if s.unbound != nil {
		m.Decline("the call does not fit the signature " + c.Signature + ": " + s.unbound.Error())
		return false
	}
	passes := c.Test == nil || c.Test(m)
	if c.Apply == nil {
		m.Data = s
	}
	return passes
}

// compute binds the captures that Go functions give, and fails if one gives none.
func (s *site) compute() bool {
	if len(s.Compute) == 0 {
		return true
	}
	for _, name := range slices.Sorted(maps.Keys(s.Compute)) {
		n := s.host.Computations[s.Compute[name]](s.nodes[0])
		if n == nil {
			return false
		}
		s.captures = append(s.captures, pattern.Capture{Name: name, Nodes: []dom.Node{n}})
	}
	return true
}

// find returns a capture of the site, or of one around it, that is known before it acts.
func (s *site) find(name string) (value pattern.Capture, found bool) {
	for ; s != nil; s = s.outer {
		if bound := s.captures.Find(name); bound != nil {
			return *bound, true
		}
		if _, isLet := s.Let[name]; isLet {
			return letCapture(s.match, name), true
		}
	}
	return value, false
}

func letCapture(m *match.Match, name string) pattern.Capture {
	if values := m.Values(name); len(values) > 0 {
		return pattern.Capture{Name: name, Text: strings.Join(values, ", "), IsText: true, Owner: m.Owner(name)}
	}
	return pattern.Capture{Name: name, Nodes: slices.Clone(m.Nodes(name))}
}

// complete returns all of its own that the templates and the message can name. m is
// the match of the whole rule.
func (s *site) complete(m *match.Match) pattern.Captures {
	bound := slices.Clip(s.captures)
	for _, name := range s.lets {
		bound = append(bound, letCapture(s.match, name))
	}
	for _, name := range s.Fresh {
		bound = append(bound, pattern.Capture{Name: name, Text: m.Fresh(strings.ToLower(name) + s.serial), IsText: true, IsFresh: true})
	}
	return bound
}

// wholeMatch returns the match of the rule that the site is in.
func (s *site) wholeMatch() *match.Match {
	m := s.match
	for m.Outer() != nil {
		m = m.Outer()
	}
	return m
}

// replace returns the nodes that take the place of the site's. It first matches the
// items of all its lists, while the tree is whole, and only then moves anything.
func (s *site) replace() ([]dom.Node, error) {
	m := s.wholeMatch()
	if !s.plan(m) {
		return nil, match.Skip
	}
	return s.expand(m)
}

func (s *site) expand(m *match.Match) ([]dom.Node, error) {
	s.separate(m)
	e := &pattern.Expander{Language: s.language, Clone: m.Clone, Takes: s.match.Field().Of}
	if err := s.prepareLists(e, nil); err != nil || !s.hasTemplate() {
		return s.nodes, err
	}
	return e.Replace(s.template, s.nodes)
}

// separate copies each node to be placed that lies within another, or outside the
// match, as those of a `let` can. Moving one then does not disturb the other.
func (s *site) separate(m *match.Match) {
	groups, anyLet := s.placedNodes(nil)
	if !anyLet || len(groups) < 2 && !s.isRun() {
		return
	}
	var all, outermost pattern.NodeSet
	missing := 0
	for _, n := range slices.Concat(groups...) {
		if !all.Has(n) {
			all.Add(n)
			missing++
		}
	}
	for _, root := range s.nodes {
		dom.Walk(s.language.Schema, root, func(n dom.Node) bool {
			if missing == 0 || !all.Has(n) {
				return missing > 0
			}
			outermost.Add(n)
			missing--
			return false
		})
	}
	for _, group := range groups {
		for i, n := range group {
			if !outermost.Has(n) {
				group[i] = m.Clone(n)
			}
		}
	}
}

// runConditions turns the engine's rule for a run into that for the node that holds
// the block. The conditions become a part, which is tried on each run's first statement.
func (c *ruleCase) runConditions(conditions match.Rule) match.Rule {
	rule := match.Rule{ID: c.ID, Priority: conditions.Priority, Match: conditions.Match, Origin: c, Test: c.findRuns}
	conditions.Match = "*"
	rule.Parts, rule.Reach = []match.Rule{conditions}, 1+conditions.Reach
	return rule
}

// run is one match of a run of statements, among those in a slot of their owner.
type run struct {
	*site
	slot, index int
}

func (c *ruleCase) findRuns(m *match.Match) bool {
	if f, filtered := m.RunData().(*filter); filtered && f.inquiry != nil && f.inquiry.covers(m.Node) {
		f.inquiry.missedRuns(c, m) // the node may match by another of its runs
	}
	var runs []run
	for slot, field := range c.language.Info(m.Node).Fields {
		if !c.language.IsBlock(field) {
			continue
		}
		block := c.language.List(m.Node, slot)
		finder := c.pattern.RunsIn(block)
		for i := 0; i < len(block); i++ {
			bound, length := finder.At(i)
			if length == 0 {
				continue
			}
			s := &site{ruleCase: c, nodes: block[i : i+length], captures: bound, serial: strconv.Itoa(slot) + "_" + strconv.Itoa(i)}
			if m.Data = s; m.Try(0, block[i]) != nil && c.admits(m, block[i], block[i+length-1]) {
				runs = append(runs, run{s, slot, i})
				i += length - 1
			}
		}
	}
	m.Data = runs
	return len(runs) > 0
}

// replaceRuns edits the blocks of the matched node, each in one step.
func (c *ruleCase) replaceRuns(m *match.Match) ([]dom.Node, error) {
	runs := slices.DeleteFunc(m.Data.([]run), func(r run) bool { return !r.plan(m) })
	if len(runs) == 0 {
		return nil, match.Skip
	}
	var block []dom.Node
	next := 0 // the first of the old statements that is not dealt with
	for i, r := range runs {
		nodes, err := r.expand(m)
		if err != nil {
			return nil, err
		} else if !c.hasTemplate() {
			continue
		}
		for ; next < r.index; next++ {
			block = append(block, m.Node.Child(r.slot, next))
		}
		block, next = append(block, nodes...), next+len(r.nodes)
		if i+1 == len(runs) || runs[i+1].slot != r.slot {
			m.Node.Splice(r.slot, 0, next, block...)
			block, next = nil, 0
		}
	}
	return []dom.Node{m.Node}, nil
}
