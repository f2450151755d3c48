// Package specialize gives functions a typed version.
//
// It interprets a function's general IR over abstract values, and writes what
// is left to do at run time. Likely types say what to expect, and a guard checks
// it. Numbers then live in C variables, and tuples, iterators and instances are
// not made until something needs the object. Small functions are inlined for as
// long as they have no effect, and other calls within the module are direct.
//
// A guard that fails hands the call to the general version at a checkpoint: the
// place just after the last effect. What was done since then could not be seen,
// so it is simply done again. Paths that raise or handle an exception are left
// to the general version in the same way. That version hands the call back at
// the head of an outermost loop.
package specialize

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

const (
	// largestTyped bounds the operations of a function that gets a typed version.
	largestTyped = 3000
	largestTiny  = 8
	deepestLoop  = 12
	// mostPasses bounds the search for what holds at the head of each loop.
	mostPasses = 40
	// leastGain is the number of dispatches that a typed version must save.
	leastGain = 1
)

// plan is what the builders of one module share.
type plan struct {
	byNode map[dom.Node]*source
	// constants has the int that each global is assigned, if it is assigned nothing else.
	constants map[string]*ir.Constant
}

// Module gives a typed version to each function that gains from one. The
// general versions must be tidy, with their hot blocks marked.
func Module(module *ir.Module) {
	p := &plan{byNode: map[dom.Node]*source{}, constants: constantGlobals(module)}
	var planned []*source
	for _, f := range module.Funcs {
		if f.Untyped = obstacle(f); f.Untyped == "" {
			s := p.newSource(f)
			p.byNode[f.Node], planned = s, append(planned, s)
		}
	}
	builders := make([]*builder, len(planned))
	for i, s := range planned {
		builders[i] = p.build(s)
	}
	for i, s := range planned {
		if builders[i].gain < leastGain {
			s.hasVersion, s.Untyped = false, "too little is known of the types in this function"
		}
	}
	isNoisy := func(s *source) bool { return s.isNoisy }
	for changed := true; changed; {
		changed = false
		for i, s := range planned {
			if !s.isNoisy && (!s.hasVersion || builders[i].runsUnknown || slices.ContainsFunc(builders[i].called, isNoisy)) {
				s.isNoisy, changed = true, true
			}
		}
	}
	for i, s := range planned {
		lacksVersion := func(callee *source) bool { return !callee.hasVersion }
		if s.hasVersion && (slices.ContainsFunc(builders[i].called, lacksVersion) || slices.ContainsFunc(builders[i].takenForQuiet, isNoisy)) {
			builders[i] = p.build(s)
		}
	}
	// Inlining reads the general versions, so none changes until all are built.
	for i, s := range planned {
		if s.hasVersion {
			builders[i].finish()
		}
	}
}

func obstacle(f *ir.Func) string {
	switch {
	case f.Interpreted != "":
		return f.Interpreted
	case f.Kind != ir.Function:
		return "only functions get a typed version"
	case f.Size() > largestTyped:
		return "this function is too long for a typed version"
	case slices.ContainsFunc(flow.NewGraph(f).Loops(), func(loop *flow.Loop) bool { return loop.Depth() > deepestLoop }):
		return "the loops of this function nest too deeply for a typed version"
	case !f.Blocks[0].Hot:
		return "this function always raises"
	}
	return ""
}

// build writes a function until its loops agree with what their heads assume.
func (p *plan) build(s *source) *builder {
	heads := map[*ir.Block]*assumptions{}
	for pass := 1; ; pass++ {
		b := newBuilder(p, s, heads)
		if pass > mostPasses {
			b.markCheckpoint(place{s.Blocks[0], 0})
			b.block.JumpTo(b.deoptimisation())
			return b
		}
		b.function()
		if !b.unsettled {
			return b
		}
	}
}

func (b *builder) finish() {
	b.settleStaleSlots()
	flow.Tidy(b.f)
	b.sweep()
	flow.Tidy(b.f)
	b.openGeneral()
	b.top.Typed = &ir.Version{Body: b.f, Params: b.top.params, Result: b.top.result}
}
