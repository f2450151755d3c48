package transforms

import (
	"errors"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// Finder compiles a code pattern, with a rule's `where` and `vars`, into a function
// that returns its matches in order of position. They have offsets, but no Node.
func (l *Language) Finder(pattern, where string, vars map[string][]string) (func(*dom.Tree) ([]match.Hit, error), error) {
	const id = "query"
	phase, err := NewPhase(id, l, []Rule{{ID: id, Pattern: pattern, Where: where, Vars: vars}})
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "rule "+id+": "))
	}
	return func(tree *dom.Tree) ([]match.Hit, error) {
		result, err := phase.Run(tree, Options{})
		if err != nil {
			return nil, err
		}
		hits := make([]match.Hit, len(result.Findings))
		for i, finding := range result.Findings {
			hits[i] = match.Hit{Start: finding.Start, End: finding.End}
		}
		return hits, nil
	}, nil
}
