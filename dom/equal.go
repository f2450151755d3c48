package dom

import "slices"

// Walk visits a subtree in document order. It skips the children of a node for
// which visit returns false.
func Walk(schema *Schema, n Node, visit func(Node) bool) {
	if !visit(n) {
		return
	}
	for slot, field := range schema.Kinds[n.Head().Kind].Fields {
		if field.Shape == Scalar {
			continue
		}
		for i := range n.Len(slot) {
			Walk(schema, n.Child(slot, i), visit)
		}
	}
}

// Clone copies a whole subtree, with its positions and notes.
func Clone(schema *Schema, n Node) Node {
	clone := n.Copy()
	for slot, field := range schema.Kinds[n.Head().Kind].Fields {
		if field.Shape == Scalar || n.Len(slot) == 0 {
			continue
		}
		children := make([]Node, n.Len(slot))
		for i := range children {
			children[i] = Clone(schema, n.Child(slot, i))
		}
		clone.Splice(slot, 0, len(children), children...)
	}
	return clone
}

// Equal reports whether two subtrees agree in all but their positions, their
// notes and the fields named in ignore.
func Equal(schema *Schema, a, b Node, ignore ...string) bool {
	if a.Head().Kind != b.Head().Kind {
		return false
	}
	fields := schema.Kinds[a.Head().Kind].Fields
	for slot := range fields {
		field := &fields[slot]
		if slices.Contains(ignore, field.Name) {
			continue
		}
		if field.Shape == Scalar {
			if !sameScalar(a, b, slot) {
				return false
			}
			continue
		}
		count := a.Len(slot)
		if count != b.Len(slot) {
			return false
		}
		for i := range count {
			if !Equal(schema, a.Child(slot, i), b.Child(slot, i), ignore...) {
				return false
			}
		}
	}
	return true
}

func sameScalar(a, b Node, slot int) bool {
	textA, inA := a.Scalar(slot)
	textB, inB := b.Scalar(slot)
	return inA == inB && textA == textB
}

// Is reports whether the kind has this name or belongs to this abstract kind.
func (k *KindInfo) Is(name string) bool {
	return k.Name == name || slices.Contains(k.Abstract, name)
}

// ClearNotes removes every note, facts included.
func (h *Header) ClearNotes() { h.notes = nil }
