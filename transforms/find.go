package transforms

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// Finder compiles a code pattern, with a rule's `where` and `vars`, into a function
// that returns its matches in order of position, outermost first. A run of
// statements has offsets but no Node. The function is safe for concurrent use.
func (l *Language) Finder(pattern, where string, vars map[string][]string) (func(*dom.Tree) ([]match.Hit, error), error) {
	const id = "query"
	var matched sync.Map // from each tree being searched to its *[]match.Hit
	collect := func(m *match.Match) bool {
		stored, _ := matched.Load(m.Tree())
		hits, head := stored.(*[]match.Hit), m.Node.Head()
		*hits = append(*hits, match.Hit{Node: m.Node, Start: head.Start, End: head.End})
		return false // a finding would not tell its node
	}
	phase, err := NewPhase(id, l, []Rule{{ID: id, Pattern: pattern, Where: where, Vars: vars, Test: collect}})
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "rule "+id+": "))
	}
	return func(tree *dom.Tree) ([]match.Hit, error) {
		var hits []match.Hit
		matched.Store(tree, &hits)
		defer matched.Delete(tree)
		result, err := phase.Run(tree, Options{})
		if err != nil {
			return nil, err
		}
		for _, run := range result.Findings {
			hits = append(hits, match.Hit{Start: run.Start, End: run.End})
		}
		slices.SortStableFunc(hits, func(a, b match.Hit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
		return hits, nil
	}, nil
}
