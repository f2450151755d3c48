package profile

import (
	"cmp"
	"slices"
)

const (
	// seldomShare is the part of all the lines that ran which the seldom functions may have together.
	seldomShare = 0.01
	// mostSeldomRuns keeps one very hot loop from making all else look seldom.
	mostSeldomRuns = 1000
)

// runs counts the lines that ran in a function.
func (fn *function) runs() (total int64) {
	for o, count := range fn.counts {
		if o.kind == "runs" {
			total = sum(total, count)
		}
	}
	return total
}

// seldomBelow returns the number of lines below which a function ran so little that its speed does not matter.
func (f File) seldomBelow() int64 {
	var all []int64
	var total float64
	for _, m := range f {
		for _, fn := range m.functions {
			all = append(all, fn.runs())
			total += float64(all[len(all)-1])
		}
	}
	slices.SortFunc(all, cmp.Compare)
	allowed := total * seldomShare
	for _, runs := range all {
		if allowed -= float64(runs); allowed < 0 || runs >= mostSeldomRuns {
			return min(runs, mostSeldomRuns)
		}
	}
	return 0
}
