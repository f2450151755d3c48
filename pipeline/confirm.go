package pipeline

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms"
)

// Proposal is the change that rules would make at one place in a file.
type Proposal struct {
	Path string
	Span
	// Rules are those that match there. Several do if one rewrites another's result.
	Rules []*transforms.Rule
	// Patch shows what this change adds to those accepted so far, with any import
	// that comes or goes with it.
	Patch []byte
}

// Answer is what to do with a [Proposal].
type Answer int

// The answers. The last two also hold for the file's further proposals.
const (
	Decline Answer = iota
	Accept
	DeclineRest
	AcceptRest
)

// only returns the filter on matches for a run on a tree of the file, or nil for none.
func (r *rewriting) only(tree *dom.Tree) func(*transforms.Rule, int32, int32) bool {
	if r.file.notebook == nil && r.options.Only == nil {
		return nil
	}
	places := r.file.locator(tree)
	return func(rule *transforms.Rule, start, end int32) bool {
		return r.file.admits(start, end) && (r.options.Only == nil || r.options.Only(rule, places.span(start, end)))
	}
}

// site is where a match is, in a form that can be compared cheaply.
type site struct{ cell, line, col, endLine, endCol int }

func (s Span) site() site { return site{s.Cell, s.Line, s.Col, s.EndLine, s.EndCol} }

// SamePlace reports whether two spans of a file cover the same text.
func (s Span) SamePlace(other Span) bool { return s.site() == other.site() }

// attempt takes the file through the stages that change nothing on disk, with only
// the matches that allow accepts.
func (r *rewriting) attempt(allow func(*transforms.Rule, Span) bool) (RewriteResult, error) {
	options := *r.options
	options.Confirm, options.Diff, options.Write = nil, false, false
	options.Only = func(rule *transforms.Rule, at Span) bool {
		return (r.options.Only == nil || r.options.Only(rule, at)) && allow(rule, at)
	}
	return rewriteFile(r.file, &options)
}

// confirm asks about each change, and keeps later stages to those that are accepted.
//
// Pieces of a patch are not independent: two changes can share a line or an import. So
// each proposal is a whole rewrite of the original, limited to the places accepted
// so far and one more, and has the guarantee of any other.
func (r *rewriting) confirm() error {
	if r.options.Confirm == nil {
		return nil
	}
	proposals := map[site]*Proposal{}
	whole, err := r.attempt(func(rule *transforms.Rule, at Span) bool {
		if proposals[at.site()] == nil {
			proposals[at.site()] = &Proposal{Path: r.file.name, Span: at}
		}
		if p := proposals[at.site()]; !slices.Contains(p.Rules, rule) {
			p.Rules = append(p.Rules, rule)
		}
		return true
	})
	if err != nil || !whole.Changed {
		return err
	}
	accepted, err := r.ask(proposals)
	options, outer := *r.options, r.options.Only
	options.Only = func(rule *transforms.Rule, at Span) bool {
		return accepted[at.site()] && (outer == nil || outer(rule, at))
	}
	r.options = &options
	return err
}

// ask goes in the order that rules do, inner matches first, since an outer one may
// match only what an inner one has made.
func (r *rewriting) ask(proposals map[site]*Proposal) (accepted map[site]bool, _ error) {
	sites := slices.SortedFunc(maps.Keys(proposals), func(a, b site) int {
		return cmp.Or(a.cell-b.cell, a.endLine-b.endLine, a.endCol-b.endCol, b.line-a.line, b.col-a.col)
	})
	accepted, text, answer := map[site]bool{}, r.file.stored, Decline
	for _, next := range sites {
		if answer == AcceptRest || answer == DeclineRest {
			accepted[next] = answer == AcceptRest
			continue
		}
		result, err := r.attempt(func(_ *transforms.Rule, at Span) bool { return accepted[at.site()] || at.site() == next })
		if err != nil {
			return nil, err
		}
		if bytes.Equal(result.Text, text) {
			continue
		}
		proposals[next].Patch = dom.UnifiedDiff(r.file.name, text, result.Text)
		if answer = r.options.Confirm(*proposals[next]); answer == Accept || answer == AcceptRest {
			accepted[next], text = true, result.Text
		}
	}
	return accepted, nil
}
