// Package flow solves data-flow problems over a function of the IR.
//
// All problems share one [Index], which numbers the values that can cross a
// block's edge, and one worklist solver. A problem is a script: each
// operation's gen and kill, worked out once, with the edges between them. Most
// temporaries live and die within a block, and never enter a set.
package flow

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Index numbers the values of a function. It is valid while the function
// keeps its edges and gains no values.
type Index struct {
	*Graph
	bitOf  []int32 // by value; -1 for one that stays within a block
	values []ir.Value
	size   span
	// tested has the temporaries that an IfPresent tests. They are used only where they are present.
	tested map[ir.Value]bool
}

// NewIndex indexes a function.
func NewIndex(f *ir.Func) *Index {
	x := &Index{Graph: NewGraph(f), bitOf: make([]int32, len(f.Values)), tested: map[ir.Value]bool{}}
	crosses := make([]bool, len(f.Values))
	assignedIn := make([]*ir.Block, len(f.Values))
	for _, b := range x.Order {
		use := func(v ir.Value) { crosses[v] = crosses[v] || assignedIn[v] != b }
		for i := range b.Ops {
			for _, v := range b.Ops[i].Args {
				use(v)
			}
			for _, v := range b.Ops[i].Out {
				assignedIn[v] = b
			}
		}
		b.ExitUses(use)
		if b.Exit == ir.IfPresent {
			x.tested[b.Arg] = true
		}
	}
	for v, info := range f.Values {
		x.bitOf[v] = -1
		if info.Class == ir.Local || info.Class == ir.Temp && crosses[v] {
			x.bitOf[v] = int32(len(x.values))
			x.values = append(x.values, ir.Value(v))
		}
	}
	x.size = spanFor(len(x.values))
	return x
}

type eventKind uint8

const (
	gen eventKind = iota
	kill
	edge
)

// event is one step of a script. Its subject is a bit, or for an edge a block.
type event struct {
	kind    eventKind
	subject int32
}

// script has the events of each block, in the order of execution.
type script struct {
	index  *Index
	events []event
	ranges [][2]int32 // by block
}

// record makes a script from what the operations and exits add to it. An
// operation's failure edge comes between what before and after add.
func (x *Index) record(before, after func(*script, *ir.Op), exit func(*script, *ir.Block)) *script {
	s := &script{index: x, events: make([]event, 0, x.f.Size()+2*len(x.Order)), ranges: make([][2]int32, len(x.f.Blocks))}
	for _, b := range x.Order {
		start := len(s.events)
		for i := range b.Ops {
			op := &b.Ops[i]
			before(s, op)
			if op.OnFail != nil {
				failure := event{edge, int32(op.OnFail.Index)}
				if len(s.events) == start || s.events[len(s.events)-1] != failure {
					s.events = append(s.events, failure)
				}
			}
			after(s, op)
		}
		exit(s, b)
		for _, next := range b.Next {
			if next != nil {
				s.events = append(s.events, event{edge, int32(next.Index)})
			}
		}
		s.ranges[b.Index] = [2]int32{int32(start), int32(len(s.events))}
	}
	return s
}

func (s *script) add(kind eventKind, v ir.Value) {
	if bit := s.index.bitOf[v]; bit >= 0 {
		s.events = append(s.events, event{kind, bit})
	}
}

func (s *script) of(b *ir.Block) []event {
	return s.events[s.ranges[b.Index][0]:s.ranges[b.Index][1]]
}

// solve runs blocks until none is pending. The worklist is a mark on each
// block, swept in the given order, which takes about one sweep for each level
// of loops.
func solve(order []*ir.Block, pending []bool, run func(*ir.Block)) {
	for busy := true; busy; {
		busy = false
		for _, b := range order {
			if pending[b.Index] {
				pending[b.Index], busy = false, true
				run(b)
			}
		}
	}
}

// forward returns the set at the start of each block.
func (s *script) forward(atEntry *set, meet func(a, b *set) *set) []*set {
	x := s.index
	in := make([]*set, len(x.f.Blocks))
	reached := make([]bool, len(in))
	pending := make([]bool, len(in))
	in[0], reached[0], pending[0] = atEntry, true, true
	solve(x.Order, pending, func(b *ir.Block) {
		state := in[b.Index]
		for _, e := range s.of(b) {
			switch {
			case e.kind != edge:
				state = state.with(x.size, e.subject, e.kind == gen)
			case !reached[e.subject]:
				in[e.subject], reached[e.subject], pending[e.subject] = state, true, true
			default:
				met := meet(in[e.subject], state)
				pending[e.subject] = pending[e.subject] || !equal(met, in[e.subject])
				in[e.subject] = met
			}
		}
	})
	return in
}

// backward returns the set at the start of each block. Paths meet by union.
func (s *script) backward() []*set {
	x := s.index
	in := make([]*set, len(x.f.Blocks))
	pending := make([]bool, len(in))
	predecessors := x.Predecessors()
	order := slices.Clone(x.Order)
	slices.Reverse(order)
	for _, b := range order {
		pending[b.Index] = true
	}
	solve(order, pending, func(b *ir.Block) {
		var state *set
		for _, e := range slices.Backward(s.of(b)) {
			if e.kind == edge {
				state = union(in[e.subject], state)
			} else {
				state = state.with(x.size, e.subject, e.kind == gen)
			}
		}
		if !equal(state, in[b.Index]) {
			in[b.Index] = state
			for _, before := range predecessors[b.Index] {
				pending[before.Index] = true
			}
		}
	})
	return in
}
