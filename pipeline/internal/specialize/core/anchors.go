package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A local may hold a virtual row, as after `point = points[i]`. Its shadow then has a borrowed
// pointer to the array, which must outlive it. That is so if the array is anchored: it is the
// value of a local that the function never assigns again. Only other code could break that, by
// assigning through the frame, and while a value is anchored the version checks for that.

// findAnchors marks the slots that are assigned once, outside any loop, or are parameters and never assigned.
func (s *Source) findAnchors() {
	assignments := make([]int, len(s.Locals))
	for slot := range min(s.ParamCount(), len(assignments)) {
		assignments[slot]++
	}
	for _, block := range s.order {
		for _, op := range block.Ops {
			if op.Binds() {
				assignments[s.slotOf(op.Args[0])] += 1 + s.loops[block.Index].Depth()
			}
		}
	}
	for _, count := range assignments {
		s.isAnchor = append(s.isAnchor, count == 1)
	}
}

// anchor notes that a value which has just been loaded from a slot stays there, if it is likely to have rows.
func (b *Builder) anchor(v *Value, slot int) {
	if shaped, ok := ShapedOf(v.Hint.Sole()); ok && shaped.Dimensions > 1 && v.Kind == Unknown && !b.IsInlining() && b.top.isAnchor[slot] {
		v.anchor = slot + 1
	}
}

// isAnchoredRow reports whether a value is a virtual row of an anchored array.
func (v *Value) isAnchoredRow() bool {
	return v.Kind == VirtualRow && v.Parts[0].anchor != 0
}

// reliesOnAnchor reports whether a row is, or may yet be, held without its array.
func (b *Builder) reliesOnAnchor() (found bool) {
	b.eachValue(func(v *Value) {
		found = found || slices.ContainsFunc(v.Parts, func(part *Value) bool { return part.anchor != 0 })
	})
	return found
}

// requireAnchor is for an object that has come from the general version.
func (b *Builder) requireAnchor(v *Value, anchor int) {
	b.Emit(Require, b.Emit(ir.Is, b.Object(v), b.Emit(ir.Peek, b.Body.Locals[anchor-1])))
	v.anchor = anchor
}
