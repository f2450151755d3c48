package transforms

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// engineRule returns the rule for the engine. With reportOnly it changes nothing.
func (c *compiledRule) engineRule(reportOnly bool) match.Rule {
	rule := c.xpaths
	if c.pattern != nil || c.Test != nil || c.phase.ignores != nil {
		rule.Test = c.test
	}
	changes := !reportOnly && (c.Replace != nil || c.Apply != nil)
	if !changes || c.Message != "" || len(c.Imports) > 0 || c.isRun() {
		rule.Visit = c.report
	}
	switch {
	case !changes:
	case c.Apply != nil:
		rule.Apply = c.Apply
	case c.isRun():
		rule.Apply = c.replaceRuns
	default:
		rule.Apply = c.replace
	}
	return rule
}

func (c *compiledRule) isRun() bool { return c.pattern != nil && c.pattern.isRun() }

// run is one match of a run of statements, among those in a slot of their owner.
type run struct {
	slot, index int
	statements  []dom.Node
	captures    captures
}

func (c *compiledRule) test(m *match.Match) bool {
	switch {
	case c.isRun():
		runs := c.findRuns(m)
		m.Data = runs
		return len(runs) > 0
	case c.phase.ignored(m.Tree(), c.ID, m.Node):
		return false
	case c.pattern != nil:
		n := m.Node
		if c.subject != "" {
			n = c.language.fit(n, c.subjectKind)
		}
		bound, matched := c.pattern.bind(n)
		if !matched {
			return false
		}
		m.Data = bound
	}
	return c.Test == nil || c.Test(m)
}

func (c *compiledRule) findRuns(m *match.Match) []run {
	var starts nodeSet
	if c.Where != "" {
		for _, n := range m.Nodes(runStarts) {
			starts.add(n)
		}
	}
	var runs []run
	for slot, field := range c.language.info(m.Node).Fields {
		if !c.language.isBlock(field) {
			continue
		}
		block := c.language.list(m.Node, slot)
		finder := c.pattern.runsIn(block)
		for i := 0; i < len(block); i++ {
			if c.Where != "" && !starts.has(block[i]) {
				continue
			}
			if bound, length := finder.at(i); length > 0 && !c.phase.ignored(m.Tree(), c.ID, block[i]) {
				runs = append(runs, run{slot, i, block[i : i+length], bound})
				i += length - 1
			}
		}
	}
	return runs
}

// captures returns all that the template and the message can name.
func (c *compiledRule) captures(m *match.Match) captures {
	bound, _ := m.Data.(captures)
	bound = slices.Clip(bound)
	for _, name := range c.lets {
		if values := m.Values(name); len(values) > 0 {
			bound = append(bound, capture{name: name, text: strings.Join(values, ", "), isText: true})
		} else {
			bound = append(bound, capture{name: name, nodes: slices.Clone(m.Nodes(name))})
		}
	}
	for _, name := range c.Fresh {
		bound = append(bound, capture{name: name, text: m.Fresh(strings.ToLower(name)), isText: true})
	}
	return bound
}

func (c *compiledRule) report(m *match.Match) error {
	runs, isRun := m.Data.([]run)
	if !isRun {
		m.Report(m.Node, c.message(m.Tree(), c.captures(m)))
	}
	for _, r := range runs {
		m.ReportRange(r.statements[0].Head().Start, r.statements[len(r.statements)-1].Head().End, c.message(m.Tree(), r.captures))
	}
	return nil
}

func (c *compiledRule) message(tree *dom.Tree, bound captures) string {
	message := interpolate(c.Message, func(name string) (string, bool) {
		value := bound.find(name)
		if value == nil {
			return "", false
		}
		if value.isText {
			return value.text, true
		}
		texts := make([]string, len(value.nodes))
		for i, n := range value.nodes {
			texts[i] = c.language.text(tree, n)
		}
		return strings.Join(texts, ", "), true
	})
	if strings.Contains(c.Message, `\$`) {
		message = strings.ReplaceAll(message, `\$`, "$")
	}
	return strings.TrimSpace(message)
}

// text returns the source of a node, or new code for one that has none.
func (l *Language) text(tree *dom.Tree, n dom.Node) string {
	if head := n.Head(); !head.Made && head.Start < head.End {
		return tree.Source[head.Start:head.End]
	}
	return l.syntax.code(n)
}

func (c *compiledRule) replace(m *match.Match) ([]dom.Node, error) {
	e := expander{language: c.language, captures: c.captures(m), start: m.Node.Head().Start, end: m.Node.Head().End}
	if len(c.lets) > 0 && len(e.captures) > 1 {
		c.separate(m.Node, e.captures)
	}
	return e.replace(c.template, []dom.Node{m.Node})
}

// separate copies each captured node that lies within another, as those of a `let`
// can, so that moving one does not disturb the other.
func (c *compiledRule) separate(root dom.Node, bound captures) {
	var all, outermost nodeSet
	for _, value := range bound {
		for _, n := range value.nodes {
			all.add(n)
		}
	}
	dom.Walk(c.language.Schema, root, func(n dom.Node) bool {
		if all.has(n) {
			outermost.add(n)
		}
		return !all.has(n)
	})
	for _, value := range bound {
		for i, n := range value.nodes {
			if !outermost.has(n) {
				value.nodes[i] = dom.Clone(c.language.Schema, n)
			}
		}
	}
}

// replaceRuns edits the blocks of the matched node, each in one step.
func (c *compiledRule) replaceRuns(m *match.Match) ([]dom.Node, error) {
	runs := m.Data.([]run)
	var block []dom.Node
	next := 0 // the first of the old statements that is not dealt with
	for i, r := range runs {
		first, last := r.statements[0].Head(), r.statements[len(r.statements)-1].Head()
		e := expander{language: c.language, captures: r.captures, start: first.Start, end: last.End}
		for _, name := range c.Fresh {
			hint := strings.ToLower(name) + strconv.Itoa(r.slot) + "_" + strconv.Itoa(r.index)
			e.captures = append(e.captures, capture{name: name, text: m.Fresh(hint), isText: true})
		}
		nodes, err := e.replace(c.template, r.statements)
		if err != nil {
			return nil, err
		}
		for ; next < r.index; next++ {
			block = append(block, m.Node.Child(r.slot, next))
		}
		block, next = append(block, nodes...), next+len(r.statements)
		if i+1 == len(runs) || runs[i+1].slot != r.slot {
			m.Node.Splice(r.slot, 0, next, block...)
			block, next = nil, 0
		}
	}
	return []dom.Node{m.Node}, nil
}
