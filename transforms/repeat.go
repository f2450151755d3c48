package transforms

import (
	"maps"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

const (
	// maxRounds is how often a phase that repeats may change a tree.
	maxRounds = 20
	// A rule that doubles its match would fill memory long before that. So a tree
	// may only grow to some multiple of its first size, and by a fixed number of nodes.
	maxGrowthFactor = 16
	maxGrowthNodes  = 100_000
)

// runRounds runs the rules again and again, until a round leaves the tree as it was.
func (p *Phase) runRounds(tree *dom.Tree, options Options) (*match.Result, error) {
	total, err := p.runRound(tree, options)
	if err != nil || !total.Changed {
		return total, err
	}
	limit := maxGrowthFactor*countNodes(tree) + maxGrowthNodes
	for round := 2; ; round++ {
		before := dom.Clone(tree.Schema, tree.Root)
		var changes []match.Finding
		again := options
		again.inquiry = nil
		again.Trace = func(rule string, start, end int32) {
			if p.byID[rule].Rewrites() {
				changes = append(changes, match.Finding{Rule: rule, Start: start, End: end})
			}
		}
		result, err := p.runRound(tree, again)
		// A rule may fire and put back what it found.
		if err != nil || !result.Changed || dom.Equal(tree.Schema, before, tree.Root) {
			return total, err
		}
		if round > maxRounds || countNodes(tree) > limit {
			return total, unsettled(tree, changes, round-1)
		}
		for _, change := range changes {
			if options.Trace != nil {
				options.Trace(change.Rule, change.Start, change.End)
			}
		}
		p.addRound(total, result)
	}
}

// addRound leaves out the rules that only report, which would report the same again.
func (p *Phase) addRound(total, round *match.Result) {
	for id, count := range round.Fired {
		if p.byID[id].Rewrites() {
			total.Fired[id] += count
		}
	}
	for _, finding := range round.Findings {
		if p.byID[finding.Rule].Rewrites() {
			total.Findings = append(total.Findings, finding)
		}
	}
	match.SortFindings(total.Findings)
	total.Visits += round.Visits
}

func unsettled(tree *dom.Tree, changes []match.Finding, rounds int) error {
	rules, first := map[string]bool{}, changes[0].Start
	for _, change := range changes {
		rules[change.Rule], first = true, min(first, change.Start)
	}
	return tree.Errorf(first, "repeat: the code is still changing after %d rounds, by the rules %s", rounds, strings.Join(slices.Sorted(maps.Keys(rules)), ", "))
}

func countNodes(tree *dom.Tree) (count int) {
	dom.Walk(tree.Schema, tree.Root, func(dom.Node) bool {
		count++
		return true
	})
	return count
}
