package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
)

// Finding is one match that a rule reported.
type Finding struct {
	Span
	Rule    *transforms.Rule
	Message string
}

// Summary returns the message, or failing that what else the rule says of itself.
func (f *Finding) Summary() string {
	description, _, _ := strings.Cut(f.Rule.Description, "\n")
	return cmp.Or(f.Message, description, "matches "+f.Rule.ID)
}

// Severities lists those that a rule can have, the mildest first.
func Severities() []string { return []string{"note", "warning", "error"} }

// Reaches reports whether the finding is at least as severe as one of [Severities].
func (f *Finding) Reaches(severity string) bool {
	return slices.Index(Severities(), f.Rule.Level()) >= slices.Index(Severities(), severity)
}

// addFindings locates those of a phase, and sorts them into a list.
func (r *rewriting) addFindings(list []Finding, phase *transforms.Phase, found []match.Finding) []Finding {
	if len(found) == 0 {
		return list
	}
	places := r.file.locator(r.tree)
	for _, finding := range found {
		list = append(list, Finding{places.span(finding.Start, finding.End), phase.Rule(finding.Rule), finding.Message})
	}
	slices.SortStableFunc(list, func(a, b Finding) int { return cmp.Or(a.Cell-b.Cell, a.Line-b.Line, a.Col-b.Col) })
	return list
}
