package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

const deadNote = "dead"

// IsDeadStore reports a name whose assignment nobody can observe: no code reads
// it, nothing is called that could find it in the frame, and the variable never
// holds an object whose lifetime could be seen.
func IsDeadStore(target *python.Node) bool { return target.Note(deadNote) != nil }

// noteDeadStores is given the offsets, in order, at which the impure calls end.
func noteDeadStores(graph *reach.Graph, prover *Prover, calls []int32) {
	// A traceback or a generator shows a frame without any call from within it.
	if slices.ContainsFunc(graph.LoadedAttributes, func(n *python.Node) bool { return n.Str(python.FAttr) == "f_locals" }) {
		return
	}
	holdsObjects := map[*scope.Symbol]bool{}
	for _, d := range graph.Defs {
		if d.Kind == reach.Binding && !prover.isInert(d) {
			holdsObjects[d.Symbol] = true
		}
	}
	read := readStates(graph)
	for _, d := range graph.Defs {
		symbol := d.Symbol
		if d.Value == nil || d.Source == nil || symbol == nil || read[d.ID] || holdsObjects[symbol] ||
			symbol.Scope.Kind != scope.Function || symbol.Binding != scope.Local || symbol.Deleted || symbol.Scope.Generator {
			continue
		}
		from, to := lifetime(d)
		if next, _ := slices.BinarySearch(calls, from+1); next == len(calls) || calls[next] > to {
			d.Node.SetNote(deadNote, true)
		}
	}
}

// readStates says of each Def whether some read may see it.
func readStates(graph *reach.Graph) []bool {
	read := make([]bool, len(graph.Defs))
	var pending []*reach.Def
	for d := range graph.Reads.Defs() {
		for pending = append(pending, d); len(pending) > 0; {
			d, pending = pending[len(pending)-1], pending[:len(pending)-1]
			if !read[d.ID] {
				read[d.ID], pending = true, append(pending, d.Inputs...)
			}
		}
	}
	return read
}

// maxLookahead bounds the search for the statement that overwrites a store.
const maxLookahead = 16

// lifetime returns offsets around all the code that can run while a store lasts.
func lifetime(d *reach.Def) (from, to int32) {
	function := d.Symbol.Scope.Node
	body := function.List(python.FBody)
	at, _ := slices.BinarySearchFunc(body, d.Source.Start, func(n *python.Node, offset int32) int { return int(n.End - offset - 1) })
	switch {
	case at == len(body):
		return function.Start, function.End
	case body[at] != d.Source:
		return body[at].Start, function.End
	}
	for _, later := range body[at+1 : min(len(body), at+maxLookahead)] {
		if later.Kind == python.Assign && slices.ContainsFunc(later.List(python.FTargets), func(n *python.Node) bool { return scope.SymbolOf(n) == d.Symbol }) {
			return d.Source.End, later.End
		}
	}
	return d.Source.End, function.End
}
