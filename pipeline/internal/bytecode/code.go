package bytecode

import (
	"cmp"
	"slices"
)

// Code describes one code object.
type Code struct {
	Index int `json:"-"` // in Module.Codes
	Name  string
	// Definition is the span of the statement or expression that defines it.
	Definition Span
	// The names of its variables. A frame has a slot for each of VarNames, then for
	// the CellVars that are not among them, then for the FreeVars.
	VarNames, CellVars, FreeVars []string
	// Hooked is set if the interpreted body that defines it has a hook for it.
	Hooked bool
	// Start is the first instruction at which a frame can be seen.
	Start int
	// Places has one instruction for each span of source, in the order of the spans.
	Places []Place
}

// Place is a [Span] followed by the index of an instruction.
type Place [5]int32

func (p Place) span() Span { return Span(p[:4]) }

// InstructionAt returns the index of an instruction that came from a span of source.
// If there is none, as where the target's compiler folded more than ours, it takes the
// one whose span is most alike.
func (c *Code) InstructionAt(span Span) int {
	if span[0] <= 0 || len(c.Places) == 0 {
		return c.Start
	}
	at, found := slices.BinarySearchFunc(c.Places, span, func(p Place, span Span) int {
		return slices.Compare(p[:4], span[:])
	})
	if !found {
		// The neighbours in that order start on the nearest lines.
		const reach = 8
		near := c.Places[max(0, at-reach):min(len(c.Places), at+reach)]
		return int(slices.MinFunc(near, func(a, b Place) int { return closer(a.span(), b.span(), span) })[4])
	}
	return int(c.Places[at][4])
}

// closer orders two spans by their distance from a third. Lines count before columns.
func closer(a, b, target Span) int {
	distance := func(s Span, i int) int32 { return max(s[i]-target[i], target[i]-s[i]) }
	return cmp.Or(
		cmp.Compare(distance(a, 0), distance(b, 0)),
		cmp.Compare(distance(a, 1), distance(b, 1)),
		cmp.Compare(distance(a, 2)+distance(a, 3), distance(b, 2)+distance(b, 3)))
}
