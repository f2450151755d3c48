package match

import "github.com/pleach/pleach/dom"

// An action that uses a capture twice doubles the code at each of many nested
// matches. So that this ends in an error and not in exhausted memory, one run may
// copy only so many bytes of code: a fixed amount, and more for a larger source.
const (
	growthAllowance     = 4 << 20
	growthPerSourceByte = 8
	// bytesPerNode is about what a node's punctuation and spaces take in source.
	bytesPerNode = 4
)

// tooLarge is the panic that ends a run whose actions have copied too much.
type tooLarge struct {
	rule  string
	start int32
}

// Grow counts bytes of code or text that an action is about to copy. If the run's
// copies pass its limit, Grow does not return, and the run ends with an error.
func (m *Match) Grow(bytes int) {
	if m.run.grown += bytes; m.run.grown > growthAllowance+growthPerSourceByte*len(m.run.tree.Source) {
		panic(tooLarge{m.rule.ID, m.Node.Head().Start})
	}
}

// Clone is [dom.Clone] for an action: the copy counts as for [Match.Grow].
func (m *Match) Clone(n dom.Node) dom.Node {
	dom.Walk(m.run.schema, n, func(part dom.Node) bool {
		size := bytesPerNode
		for slot, field := range m.run.schema.Kinds[part.Head().Kind].Fields {
			if field.Shape == dom.Scalar {
				text, _ := part.Scalar(slot)
				size += len(text)
			}
		}
		m.Grow(size)
		return true
	})
	return dom.Clone(m.run.schema, n)
}

func (fault tooLarge) in(tree *dom.Tree) error {
	return tree.Errorf(fault.start, "rule %s: copies of captures exceed the limit of %d MiB plus %d times the file's size; a capture that is used twice doubles at each nested match",
		fault.rule, growthAllowance>>20, growthPerSourceByte)
}
