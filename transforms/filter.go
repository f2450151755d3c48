package transforms

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/pathspec"
)

// filter holds what keeps rules from their matches in one run: their paths, the
// file's comments and the caller's Only.
type filter struct {
	elsewhere map[*Rule]bool // the rules whose paths leave this file out
	comments  ignoreComments
	only      func(rule *Rule, start, end int32) bool
	inquiry   *inquiry // see [Phase.Why]
}

func (r *Rule) checkPaths() error {
	if _, err := pathspec.Parse("", r.Paths); err != nil {
		return r.errorAt("paths", 0, "%v", err)
	}
	return nil
}

func (p *Phase) newFilter(tree *dom.Tree, options Options) *filter {
	f := &filter{only: options.Only, inquiry: options.inquiry}
	if p.heedsComments {
		f.comments = p.Language.findIgnoreComments(tree)
	}
	var folder, file string
	for i := range p.Rules {
		rule := &p.Rules[i]
		if len(rule.Paths) == 0 || options.AnyPath {
			continue
		}
		if f.elsewhere == nil {
			f.elsewhere = map[*Rule]bool{}
			folder, file = pathspec.Locate(options.Folder, tree.Name)
		}
		patterns, _ := pathspec.Parse(folder, rule.Paths)
		f.elsewhere[rule] = !patterns.Select(file)
	}
	return f
}

// admits reports whether the run's filter lets the rule have a match, which reaches
// from the node first to the node last.
func (c *ruleCase) admits(m *match.Match, first, last dom.Node) bool {
	key, _ := c.refusal(m, first, last)
	return key == ""
}

// refusal says which part of the filter keeps the rule from a match, if one does.
func (c *ruleCase) refusal(m *match.Match, first, last dom.Node) (key, reason string) {
	switch f, filtered := m.RunData().(*filter); {
	case !filtered:
	case f.elsewhere[c.top]:
		return "paths", "they leave this file out"
	case f.comments != nil && f.comments.silence(m.Tree(), c.ID, first, c.language.Info(first).Is(c.language.Syntax.ExpressionKind())):
		return "ignore", "a `pleach: ignore` comment silences the rule here"
	case f.only != nil && !f.only(c.top, first.Head().Start, last.Head().End):
		return "only", "this run leaves that code out"
	}
	return "", ""
}
