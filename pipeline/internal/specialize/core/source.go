package core

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Source is the general version of a function, and what is known of it.
type Source struct {
	*ir.Func
	named            int // slots
	order            []*ir.Block
	loops            []*flow.Loop // by block
	hasLoops         bool
	isJoin, expected []bool // by block
	liveTemps        *flow.Liveness
	liveLocals       *flow.Liveness
	deaths           [][]flow.Death // by block
	// assigned counts the places at which each loop assigns each local and temporary.
	assigned map[*flow.Loop]map[ir.Value]int
	// isAnchor marks the slots that keep their first value to the end.
	isAnchor []bool
	uses

	versions []*Version
}

// place is a point of a general version: just before an operation, or before the exit.
type place struct {
	block *ir.Block
	op    int
}

func (p *plan) newSource(f *ir.Func) *Source {
	index := flow.NewIndex(f)
	s := &Source{
		Func: f, order: index.Order, loops: index.Loops(), liveTemps: index.LiveTemps(), liveLocals: index.LiveLocals(),
		deaths: make([][]flow.Death, len(f.Blocks)), assigned: map[*flow.Loop]map[ir.Value]int{},
	}
	for _, b := range s.order {
		s.deaths[b.Index] = s.liveTemps.Deaths(b)
		for loop := s.loops[b.Index]; loop != nil; loop = loop.Parent {
			s.hasLoops = true
			s.noteAssignments(loop, b)
		}
	}
	for _, sources := range index.Predecessors() {
		s.isJoin = append(s.isJoin, len(sources) > 1)
	}
	s.named = f.NamedSlots()
	// A module's body runs once, so only its loops are hot, but typed code has to reach them.
	s.expected = index.Expected()
	for _, b := range s.order {
		s.expected[b.Index] = b.Hot || f.Kind == ir.ModuleBody && s.expected[b.Index] && b.Exit != ir.Unreachable
	}
	s.findUses(p.constants[f.Module])
	s.findAnchors()
	s.planVersions()
	return s
}

func (s *Source) noteAssignments(loop *flow.Loop, b *ir.Block) {
	if s.assigned[loop] == nil {
		s.assigned[loop] = map[ir.Value]int{}
	}
	for _, op := range b.Ops {
		if op.Binds() {
			s.assigned[loop][op.Args[0]]++
		}
		for _, v := range op.Out {
			s.assigned[loop][v]++
		}
	}
}

// isVisible reports whether a frame shows a slot to those who ask for its variables.
func (s *Source) isVisible(slot int) bool {
	return slot < s.named || s.IsShownByScope(slot)
}

func (s *Source) slotOf(local ir.Value) int32 { return s.Values[local].Slot }

func (s *Source) hintOf(v ir.Value) *hints.Type { return cmp.Or(s.Values[v].Hint, hints.Nothing) }

// isExpected reports whether a block runs without any exception, and so gets typed code.
func (s *Source) isExpected(block *ir.Block) bool { return s.expected[block.Index] }

func (s *Source) isHeader(b *ir.Block) bool {
	return s.loops[b.Index] != nil && s.loops[b.Index].Header == b
}

// mayRead reports whether the function may read a local's present value after a place.
func (s *Source) mayRead(at place, local ir.Value) bool {
	for _, op := range at.block.Ops[at.op:] {
		if op.OnFail != nil && s.liveLocals.Has(op.OnFail, local) {
			return true
		}
		if slices.Contains(op.Args, local) {
			return !op.Binds()
		}
	}
	return slices.ContainsFunc(at.block.Next[:], func(next *ir.Block) bool { return next != nil && s.liveLocals.Has(next, local) })
}

// unwindsAtOnce reports whether a handler only adds to the traceback and leaves.
func unwindsAtOnce(handler *ir.Block) bool {
	if len(handler.Ops) != 1 || handler.Ops[0].Prim != ir.Traceback {
		return false
	}
	return handler.Exit == ir.Unwind || handler.Exit == ir.Jump && handler.Next[0].Exit == ir.Unwind && len(handler.Next[0].Ops) == 0
}

// IsComputed reports whether a local is ever an operand of arithmetic.
func (s *Source) IsComputed(local ir.Value) bool { return s.computed[s.slotOf(local)] }

// IsIndex reports whether a temporary or a local has to be an int.
func (s *Source) IsIndex(v ir.Value) bool { return s.isIndex[v] }

// AssignmentsInLoop counts the places that assign a local in the innermost loop around a block.
func (s *Source) AssignmentsInLoop(block *ir.Block, local ir.Value) int {
	return s.assigned[s.loops[block.Index]][local]
}
