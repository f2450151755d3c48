package pipeline

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// Finding is one match that a rule reported.
type Finding struct {
	Span
	Rule    *transforms.Rule
	Message string
}

func (r *rewriting) addFindings(phase *transforms.Phase, found []match.Finding) {
	places := locator{tree: r.tree}
	for _, finding := range found {
		r.result.Findings = append(r.result.Findings, Finding{places.span(finding.Start, finding.End), phase.Rule(finding.Rule), finding.Message})
	}
	slices.SortStableFunc(r.result.Findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
}
