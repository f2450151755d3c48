package prove

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

const (
	truthNote   = "truth"
	integerNote = "integer"
)

// PureFact is the fact that the package sets.
const PureFact = "pure"

// NotePurity sets @pure, for a module whose globals and builtins no other code patches.
func NotePurity(graph *reach.Graph) { newProver(graph, trustsAll).Visit(notePurity) }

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
	newProver(graph, trustsNothing).Visit(noteProof)
	newProver(graph, trustsLocals).noteOpenings(graph.Module)
}

func noteProof(n *python.Node, proof Proof) {
	notePurity(n, proof)
	if n.Kind == python.ListComp && proof.HoldsIntegers() {
		n.Get(python.FElt).SetNote(integerNote, true)
	}
	if truth, known := proof.Truth(); known && proof.Pure && n.Kind != python.Constant {
		n.SetNote(truthNote, truth)
	}
}

// IsInteger reports the element of a list comprehension that is proved to be an int or a bool.
func IsInteger(element *python.Node) bool { return element.Note(integerNote) != nil }

// Truth returns the truth of a pure expression, if that is proved to be always the same.
func Truth(n *python.Node) (truth, known bool) {
	truth, known = n.Note(truthNote).(bool)
	return truth, known
}
