package transforms

import (
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// report makes a finding of a match, or of each of its runs.
func (c *ruleCase) report(m *match.Match) error {
	switch data := m.Data.(type) {
	case []run:
		for _, r := range data {
			m.ReportRange(r.nodes[0].Head().Start, r.nodes[len(r.nodes)-1].Head().End, r.message(m))
		}
	case *site:
		m.Report(m.Node, data.message(m))
	default: // the rule's own Test has put something there
		m.Report(m.Node, (&site{ruleCase: c, match: m}).message(m))
	}
	return nil
}

func (s *site) message(m *match.Match) string {
	if !strings.Contains(s.Message, "$") { // and so no let need be evaluated
		return strings.TrimSpace(s.Message)
	}
	bound := s.complete(m)
	message := pattern.Interpolate(s.Message, func(name string) (string, bool) {
		value := bound.Find(name)
		if value == nil {
			return "", false
		}
		if value.IsText {
			return shorten(value.Text), true
		}
		texts := make([]string, len(value.Nodes))
		for i, n := range value.Nodes {
			if texts[i] = sourceText(s.language, m.Tree(), n); n.Head().Made {
				m.Grow(max(0, len(texts[i])-longestQuote))
			}
			texts[i] = shorten(texts[i])
		}
		return strings.Join(texts, ", "), true
	})
	if strings.Contains(s.Message, `\$`) {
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
	if head := n.Head(); !head.Made && head.Start < head.End && int(head.End) <= len(tree.Source) {
		return tree.Source[head.Start:head.End]
	}
	return l.Code(n)
}
