package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

const (
	truthNote      = "truth"
	positionalNote = "positional"
	integerNote    = "integer"
)

// PureFact is the fact that the package sets.
const PureFact = "pure"

// NotePurity sets @pure, for a module whose globals and builtins no other code patches.
func NotePurity(graph *reach.Graph) { New(graph, false).Visit(notePurity) }

var present = []string{"true"}

func notePurity(n *python.Node, proof Proof) {
	if proof.Pure {
		n.SetNote(PureFact, present)
	} else {
		n.SetNote(PureFact, nil)
	}
}

// NoteProofs notes what the optimiser may rely on without a guard.
func NoteProofs(graph *reach.Graph) {
	prover := New(graph, true)
	functions := map[*python.Node]*python.Node{}
	var calls []int32
	prover.Visit(func(n *python.Node, proof Proof) {
		notePurity(n, proof)
		if n.Kind == python.Call && !proof.Pure {
			calls = append(calls, n.End)
		}
		if n.Kind == python.ListComp && proof.HoldsIntegers() {
			n.Get(python.FElt).SetNote(integerNote, true)
		}
		if truth, known := proof.Truth(); known && proof.Pure && n.Kind != python.Constant {
			n.SetNote(truthNote, truth)
		}
		if function := proof.Function(); function != nil {
			functions[n] = function
		}
		if function := functions[n.Get(python.FFunc)]; function != nil && len(n.List(python.FKeywords)) > 0 {
			notePositions(function, n)
		}
	})
	slices.Sort(calls)
	noteDeadStores(graph, prover, calls)
}

// IsInteger reports the element of a list comprehension that is proved to be an int or a bool.
func IsInteger(element *python.Node) bool { return element.Note(integerNote) != nil }

// Truth returns the truth of a pure expression, if that is proved to be always the same.
func Truth(n *python.Node) (truth, known bool) {
	truth, known = n.Note(truthNote).(bool)
	return truth, known
}

// PositionOf returns the position of the parameter that a keyword argument is
// proved to fill. It is known for all of a call's keywords or for none, and
// together with the positional arguments they leave no gap.
func PositionOf(keyword *python.Node) (position int, known bool) {
	position, known = keyword.Note(positionalNote).(int)
	return position, known
}

func notePositions(function, call *python.Node) {
	bound, ok := reach.Bind(function, call)
	given := len(call.List(python.FArgs)) + len(call.List(python.FKeywords))
	if !ok || given > len(reach.PositionalParameters(function)) || slices.ContainsFunc(bound[:given], func(a reach.Argument) bool { return a.IsDefault }) {
		return
	}
	for _, keyword := range call.List(python.FKeywords) {
		keyword.SetNote(positionalNote, slices.IndexFunc(bound, func(a reach.Argument) bool { return a.Value == keyword.Get(python.FValue) }))
	}
}
