package transforms

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// engineRule returns the rule for the engine. With reportOnly it changes nothing.
func (c *compiledRule) engineRule(reportOnly bool) match.Rule {
	rule := c.xpaths
	rule.Test = c.test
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

func (c *compiledRule) isRun() bool { return c.pattern != nil && c.pattern.IsRun() }

// run is one match of a run of statements, among those in a slot of their owner.
type run struct {
	slot, index int
	statements  []dom.Node
	captures    pattern.Captures
}

func (c *compiledRule) test(m *match.Match) bool {
	switch {
	case c.isRun():
		runs := c.findRuns(m)
		m.Data = runs
		return len(runs) > 0
	case c.pattern != nil:
		n := m.Node
		if c.subject != "" {
			n = c.language.Fit(n, c.subjectKind)
		}
		bound, matched := c.pattern.Bind(n)
		if !matched {
			return false
		}
		m.Data = bound
	}
	return c.admits(m, m.Node, m.Node) && (c.Test == nil || c.Test(m))
}

func (c *compiledRule) findRuns(m *match.Match) []run {
	var starts pattern.NodeSet
	if c.Where != "" {
		for _, n := range m.Nodes(runStarts) {
			starts.Add(n)
		}
	}
	var runs []run
	for slot, field := range c.language.Info(m.Node).Fields {
		if !c.language.IsBlock(field) {
			continue
		}
		block := c.language.List(m.Node, slot)
		finder := c.pattern.RunsIn(block)
		for i := 0; i < len(block); i++ {
			if c.Where != "" && !starts.Has(block[i]) {
				continue
			}
			if bound, length := finder.At(i); length > 0 && c.admits(m, block[i], block[i+length-1]) {
				runs = append(runs, run{slot, i, block[i : i+length], bound})
				i += length - 1
			}
		}
	}
	return runs
}

// captures returns all that the template and the message can name.
func (c *compiledRule) captures(m *match.Match) pattern.Captures {
	bound, _ := m.Data.(pattern.Captures)
	bound = slices.Clip(bound)
	for _, name := range c.lets {
		if values := m.Values(name); len(values) > 0 {
			bound = append(bound, pattern.Capture{Name: name, Text: strings.Join(values, ", "), IsText: true})
		} else {
			bound = append(bound, pattern.Capture{Name: name, Nodes: slices.Clone(m.Nodes(name))})
		}
	}
	for _, name := range c.Fresh {
		bound = append(bound, pattern.Capture{Name: name, Text: m.Fresh(strings.ToLower(name)), IsText: true})
	}
	return bound
}

func (c *compiledRule) report(m *match.Match) error {
	runs, isRun := m.Data.([]run)
	if !isRun {
		m.Report(m.Node, c.message(m, c.captures(m)))
	}
	for _, r := range runs {
		m.ReportRange(r.statements[0].Head().Start, r.statements[len(r.statements)-1].Head().End, c.message(m, r.captures))
	}
	return nil
}

func (c *compiledRule) message(m *match.Match, bound pattern.Captures) string {
	message := pattern.Interpolate(c.Message, func(name string) (string, bool) {
		value := bound.Find(name)
		if value == nil {
			return "", false
		}
		if value.IsText {
			return shorten(value.Text), true
		}
		texts := make([]string, len(value.Nodes))
		for i, n := range value.Nodes {
			if texts[i] = sourceText(c.language, m.Tree(), n); n.Head().Made {
				m.Grow(max(0, len(texts[i])-longestQuote))
			}
			texts[i] = shorten(texts[i])
		}
		return strings.Join(texts, ", "), true
	})
	if strings.Contains(c.Message, `\$`) {
		message = strings.ReplaceAll(message, `\$`, "$")
	}
	return strings.TrimSpace(message)
}

// longestQuote is the most bytes that a message quotes of one node, so that the
// messages of nested matches do not each repeat the whole nest.
const longestQuote = 1000

func shorten(text string) string {
	if len(text) <= longestQuote {
		return text
	}
	return strings.ToValidUTF8(text[:longestQuote], "") + "..."
}

// sourceText returns the source of a node, or new code for one that has none.
func sourceText(l *pattern.Language, tree *dom.Tree, n dom.Node) string {
	if head := n.Head(); !head.Made && head.Start < head.End {
		return tree.Source[head.Start:head.End]
	}
	return l.Syntax.Code(n)
}

func (c *compiledRule) replace(m *match.Match) ([]dom.Node, error) {
	e := pattern.Expander{Language: c.language, Captures: c.captures(m), Start: m.Node.Head().Start, End: m.Node.Head().End, Clone: m.Clone}
	for _, capture := range e.Captures {
		m.Grow(len(capture.Text))
	}
	if len(c.lets) > 0 && len(e.Captures) > 1 {
		c.separate(m, e.Captures)
	}
	return e.Replace(c.template, []dom.Node{m.Node})
}

// separate copies each captured node that lies within another, as those of a `let`
// can, so that moving one does not disturb the other.
func (c *compiledRule) separate(m *match.Match, bound pattern.Captures) {
	var all, outermost pattern.NodeSet
	for _, value := range bound {
		for _, n := range value.Nodes {
			all.Add(n)
		}
	}
	dom.Walk(c.language.Schema, m.Node, func(n dom.Node) bool {
		if all.Has(n) {
			outermost.Add(n)
		}
		return !all.Has(n)
	})
	for _, value := range bound {
		for i, n := range value.Nodes {
			if !outermost.Has(n) {
				value.Nodes[i] = m.Clone(n)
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
		e := pattern.Expander{Language: c.language, Captures: r.captures, Start: first.Start, End: last.End, Clone: m.Clone}
		for _, name := range c.Fresh {
			hint := strings.ToLower(name) + strconv.Itoa(r.slot) + "_" + strconv.Itoa(r.index)
			e.Captures = append(e.Captures, pattern.Capture{Name: name, Text: m.Fresh(hint), IsText: true})
		}
		nodes, err := e.Replace(c.template, r.statements)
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
