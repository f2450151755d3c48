package transforms

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// Verdict says what one rule made of one piece of code.
type Verdict struct {
	Rule *Rule
	// Start and End are byte offsets into the tree's Source.
	Start, End int32
	// Key is that of the rule which the code fails, such as "pattern" or "where", or is
	// "" if the rule matched. Reason says what was expected there, and what was found.
	Key, Reason string
	// Nearness is 1 for a match, and otherwise says how near the rule came to one.
	Nearness float64
}

// NearMiss is the least Nearness at which a rule has more in common with the code
// than the kind of its node.
const NearMiss = 0.4

// How far a rule has come once its match or pattern holds, and once `where` does too.
const (
	pastMatch = 0.8
	pastWhere = 0.95
)

// Why runs the rules as [Phase.Run] does, unsafe ones too, and says what each made of
// the code that starts on a line, or with line 0 anywhere. For each rule it gives the
// matches, and on each other line the nearest miss, if the line has a node of the right
// kind. They come in falling order of nearness.
func (p *Phase) Why(tree *dom.Tree, line int, options Options) ([]Verdict, error) {
	w := &inquiry{phase: p, tree: tree, line: line, nearest: map[ruleLine]Verdict{}, hit: map[ruleLine]bool{}}
	options.Unsafe, options.inquiry = true, w
	options.Trace = func(id string, start, end int32) {
		// The engine sees a run's match in the node that holds the block, so its findings count instead.
		if w.changed = w.changed || p.Rule(id).Rewrites(); !p.byID[id].hasRuns() {
			w.matched(id, start, end)
		}
	}
	result, err := p.Run(tree, options)
	for i := 0; result != nil && i < len(result.Findings); i++ {
		if finding := result.Findings[i]; p.byID[finding.Rule].hasRuns() {
			w.matched(finding.Rule, finding.Start, finding.End)
		}
	}
	verdicts := w.matches
	for _, miss := range w.nearest {
		verdicts = append(verdicts, miss)
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(b.Nearness, a.Nearness), cmp.Compare(a.Start, b.Start), strings.Compare(a.Rule.ID, b.Rule.ID))
	})
	return verdicts, err
}

// inquiry gathers the verdicts of one run.
type inquiry struct {
	phase   *Phase
	tree    *dom.Tree
	line    int
	changed bool
	matches []Verdict
	nearest map[ruleLine]Verdict
	// hit has the lines on which each rule has matched.
	hit map[ruleLine]bool
}

type ruleLine struct {
	rule *Rule
	line int
}

func (w *inquiry) watch() *match.Watch {
	if w == nil {
		return nil
	}
	return &match.Watch{Wants: w.covers, Missed: w.missed}
}

func (w *inquiry) lineOf(offset int32) int {
	line, _ := w.tree.Position(offset)
	return line
}

func (w *inquiry) covers(n dom.Node) bool {
	start, end := n.Head().Start, n.Head().End
	return w.line == 0 || n == w.tree.Root || end > start && w.lineOf(start) <= w.line && w.line <= w.lineOf(end-1)
}

func (w *inquiry) startsHere(n dom.Node) bool {
	return w.line == 0 || w.lineOf(n.Head().Start) == w.line
}

func (w *inquiry) matched(id string, start, end int32) {
	rule := w.phase.Rule(id)
	at := ruleLine{rule, w.lineOf(start)}
	if w.line != 0 && at.line != w.line {
		return
	}
	w.matches, w.hit[at] = append(w.matches, Verdict{Rule: rule, Start: start, End: end, Nearness: 1}), true
	if miss := w.nearest[at]; miss.Start == start || miss.Nearness < pastMatch {
		delete(w.nearest, at)
	}
}

// describe gives the code as the rule saw it, which earlier rules may have changed.
func (w *inquiry) describe(n dom.Node) string {
	if w.changed || w.tree.Edited {
		return dom.Abridge(w.phase.Language.Code(n))
	}
	return dom.Abridge(sourceText(w.phase.Language.patterns(), w.tree, n))
}

// add keeps the nearest miss of a line. Beside a match, that must be a very near one.
func (w *inquiry) add(c *ruleCase, n dom.Node, key, reason string, nearness float64) {
	at := ruleLine{c.top, w.lineOf(n.Head().Start)}
	if known, exists := w.nearest[at]; exists && known.Nearness > nearness || w.hit[at] && nearness < pastMatch {
		return
	}
	w.nearest[at] = Verdict{c.top, n.Head().Start, n.Head().End, key, reason, nearness}
}

func (w *inquiry) missed(m *match.Match) {
	c := m.Origin().(*ruleCase)
	switch {
	case c.isRun():
		w.missedRuns(c, m)
	case !w.startsHere(m.Node):
	case m.HasKind():
		w.missedNode(c, m)
	case c.subjectKind != "" && len(c.template) > 0 && c.language.Info(m.Node).Is(c.subjectKind):
		if _, binds := c.pattern.Bind(m.Node); binds {
			w.add(c, m.Node, c.templateKey(), "the template is statements, so the match must be a whole statement", pastMatch-0.01)
		} else if c.pattern.HasKindOf(m.Node) {
			w.mismatch(c, m.Node)
		}
	}
}

func (w *inquiry) mismatch(c *ruleCase, nodes ...dom.Node) {
	mismatch := c.pattern.Mismatch(nodes, w.describe)
	w.add(c, nodes[0], "pattern", mismatch.Reason, (pastMatch-0.02)*mismatch.Likeness)
}

func (w *inquiry) missedNode(c *ruleCase, m *match.Match) {
	s, n := c.bind(m), m.Node
	if s == nil {
		if c.subjectKind == "" { // otherwise the expression is judged by itself
			w.mismatch(c, n)
		}
		return
	}
	if failure := m.WhyNot(w.describe); failure != nil {
		w.addFailure(c, n, failure)
		return
	}
	key, reason := c.refusal(m, n, n)
	switch {
	case key != "":
	case s.unbound != nil:
		key, reason = "signature", "the call cannot be bound: "+s.unbound.Error()
	case len(c.Compute) > 0 && !s.compute():
		key, reason = "compute", "the function gives no result"
	case slices.ContainsFunc(c.lists, func(l *list) bool { return l.Join != "" }):
		key, reason = "each", "there is no item to join"
	default:
		key, reason = "test", "the rule's Go function refuses it"
	}
	w.add(c, n, key, reason, pastWhere)
}

func (w *inquiry) addFailure(c *ruleCase, n dom.Node, failure *match.Failure) {
	nearness := pastMatch + (pastWhere-pastMatch)*failure.Progress
	switch {
	case failure.Part == "match" && c.pattern != nil:
		failure.Part, nearness = "pattern", pastMatch*failure.Progress
	case failure.Part == "match":
		nearness = NearMiss/2 + (pastMatch-NearMiss/2)*failure.Progress
	case c.pattern == nil || !c.pattern.HasName():
		// Such a rule has said nothing of the code but its shape.
		nearness = NearMiss/2 + (pastWhere-NearMiss/2)*failure.Progress
	}
	w.add(c, n, failure.Part, strings.TrimSuffix(failure.Condition+" is false: "+failure.Found, ": "), nearness)
}

func (w *inquiry) missedRuns(c *ruleCase, m *match.Match) {
	for slot, field := range c.language.Info(m.Node).Fields {
		if !c.language.IsBlock(field) {
			continue
		}
		block := c.language.List(m.Node, slot)
		finder := c.pattern.RunsIn(block)
		for i, first := range block {
			if !w.startsHere(first) {
				continue
			}
			bound, length := finder.At(i)
			if length == 0 {
				if c.pattern.HasKindOf(first) {
					w.mismatch(c, block[i:]...)
				}
				continue
			}
			m.Data = &site{ruleCase: c, nodes: block[i : i+length], captures: bound}
			if failure := m.WhyNotPart(0, first, w.describe); failure != nil {
				w.addFailure(c, first, failure)
			} else if key, reason := c.refusal(m, first, block[i+length-1]); key != "" {
				w.add(c, first, key, reason, pastWhere)
			}
		}
	}
}
