package match

import (
	"math"

	"github.com/pleach/pleach/dom"
)

// adoptionDepth is how many levels of old nodes are searched for an action's
// changes. To search them all would take quadratic time on a long chain.
const adoptionDepth = 32

// adopted marks the Progress of the nodes that an adoption has met.
const adopted = math.MaxUint32

// adoption makes the result of an action a proper part of the tree.
type adoption struct {
	*vocabulary
	match      *Match
	start, end int32
	lineage    uint32
	met        []*dom.Header
}

func (w *walker) newAdoption(m *Match, start, end int32) adoption {
	head := m.Node.Head()
	seed := mix(m.rule.hash, uint64(head.Lineage), uint64(head.Kind))
	return adoption{vocabulary: w.vocabulary, match: m, start: start, end: end, lineage: uint32(seed)}
}

func (a *adoption) adopt(nodes []dom.Node, captureDepth int) []dom.Node {
	result := make([]dom.Node, len(nodes))
	for i, n := range nodes {
		result[i] = a.claim(n, captureDepth+adoptionDepth)
	}
	for _, head := range a.met {
		head.Progress = [2]uint32{}
	}
	return result
}

// claim returns n, or a copy if the result already holds it.
func (a *adoption) claim(n dom.Node, levels int) dom.Node {
	if n.Head().Progress[passedRule] == adopted {
		n = a.unmarked(a.match.Clone(n))
	}
	head := n.Head()
	if isNew := head.Made && head.Lineage == 0; !isNew {
		levels--
	}
	if head.Made && head.End == 0 {
		head.Start, head.End = a.start, a.end
	}
	a.met = append(a.met, head)
	head.Progress[passedRule] = adopted
	head.Lineage = max(1, uint32(mix(uint64(a.lineage), uint64(len(a.met)))))
	if levels < 0 {
		return n
	}
	for _, f := range a.fields[head.Kind] {
		var edits listEdits
		for i := range n.Len(f.slot) {
			child := n.Child(f.slot, i)
			if own := a.claim(child, levels); own != child {
				edits.replace(n, f.slot, i, []dom.Node{own})
			}
		}
		edits.apply(n, f.slot)
	}
	return n
}

// unmarked clears the marks of any walk from a copy of a subtree.
func (v *vocabulary) unmarked(clone dom.Node) dom.Node {
	dom.Walk(v.schema, clone, func(n dom.Node) bool {
		n.Head().Progress = [2]uint32{}
		return true
	})
	return clone
}
