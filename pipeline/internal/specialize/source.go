package specialize

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// mostUnboxedParams keeps a direct call within what a primitive's Steals can describe.
const mostUnboxedParams = 12

// source is the general version of a function, and what is known of it.
type source struct {
	*ir.Func
	named      int // slots
	order      []*ir.Block
	loops      []*flow.Loop // by block
	hasLoops   bool
	isJoin     []bool // by block
	liveTemps  *flow.Liveness
	liveLocals *flow.Liveness
	deaths     [][]flow.Death // by block
	// assigned counts the places at which each loop assigns each local and temporary.
	assigned map[*flow.Loop]map[ir.Value]int
	// computed and escapes say, by slot, whether a local is ever an operand of
	// arithmetic, and whether its object is ever needed.
	computed, escapes []bool

	// isWide says that it names a constant of about 64 bits, as a hash function does.
	isWide bool
	masked map[ir.Value]bool // see flowsToMask

	// The signature of the typed version.
	hasVersion bool
	// isNoisy says that it is expected to run unknown code, itself or through a direct call.
	isNoisy bool
	params  []ir.Type
	result  ir.Type
}

// place is a point of a general version: just before an operation, or before the exit.
type place struct {
	block *ir.Block
	op    int
}

func (p *plan) newSource(f *ir.Func) *source {
	index := flow.NewIndex(f)
	s := &source{
		Func: f, order: index.Order, loops: index.Loops(), liveTemps: index.LiveTemps(), liveLocals: index.LiveLocals(),
		deaths: make([][]flow.Death, len(f.Blocks)), assigned: map[*flow.Loop]map[ir.Value]int{}, hasVersion: true,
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
	s.isWide = p.namesWideConstant(f)
	s.classifyLocals()
	s.chooseSignature()
	return s
}

func (s *source) noteAssignments(loop *flow.Loop, b *ir.Block) {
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

func (s *source) classifyLocals() {
	s.computed, s.escapes = make([]bool, len(s.Locals)), make([]bool, len(s.Locals))
	loadedFrom := map[ir.Value]int32{}
	for _, b := range s.order {
		if !b.Hot {
			continue
		}
		for _, op := range b.Ops {
			if op.Prim.Lends == ir.FromLocal {
				loadedFrom[op.Out[0]] = s.slotOf(op.Args[0])
			}
			for i, v := range op.Args {
				if slot, loaded := loadedFrom[v]; loaded {
					isNumber := op.Prim.Operator != 0 || i == 1 && (op.Prim == ir.GetItem || op.Prim == ir.SetItem)
					s.computed[slot] = s.computed[slot] || isNumber || s.callsKnownCode(&op)
					s.escapes[slot] = s.escapes[slot] || op.Prim.Operator == 0 && op.Prim != ir.Truth
				}
			}
		}
		if slot, loaded := loadedFrom[b.Arg]; loaded {
			s.escapes[slot] = true
		}
	}
}

// callsKnownCode reports whether an operation is a call that may take numbers unboxed.
func (s *source) callsKnownCode(op *ir.Op) bool {
	if op.Prim != ir.Call && op.Prim != ir.CallMethod {
		return false
	}
	switch callee := sole(s.hintOf(op.Args[0])); callee.Kind {
	case facts.Function, facts.Method:
		return true
	case facts.Builtin:
		return hasTypedForm(callee.Name)
	}
	return false
}

func (s *source) chooseSignature() {
	s.params, s.result = make([]ir.Type, s.ParamCount()), ir.Object
	unboxed := 0
	for slot := range s.params {
		s.params[slot] = ir.Object
		isPlain := slot < s.ArgCount+s.KwOnlyCount && !slices.Contains(s.CellVars, s.VarNames[slot])
		hint := s.hintOf(s.Locals[slot])
		if k := kindOf(hint); s.mayUnbox(k) && isPlain && s.computed[slot] && !s.Suspends() && unboxed < mostUnboxedParams {
			s.params[slot] = k.rawType()
			unboxed++
		}
	}
	if k := numberIn(facts.TypeOf(s.definition())); s.mayUnbox(k) && !s.Suspends() {
		s.result = k.rawType()
	}
}

func (s *source) mayUnbox(k kind) bool { return k == float || k == integer && !s.isWide }

func (s *source) definition() *python.Node {
	node, _ := s.Node.(*python.Node)
	return node
}

// isVisible reports whether a frame shows a slot to those who ask for its variables.
func (s *source) isVisible(slot int) bool { return slot < s.named }

func (s *source) slotOf(local ir.Value) int32 { return s.Values[local].Slot }

func (s *source) hintOf(v ir.Value) *facts.Type {
	node, _ := s.Values[v].Node.(*python.Node)
	return facts.TypeOf(node)
}

func (s *source) isHeader(b *ir.Block) bool {
	return s.loops[b.Index] != nil && s.loops[b.Index].Header == b
}

// mayRead reports whether the function may read a local's present value after a place.
func (s *source) mayRead(at place, local ir.Value) bool {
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
