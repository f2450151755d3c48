package core

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

const (
	// largestTyped bounds the operations of a function that gets a typed version.
	largestTyped = 3000
	largestTiny  = 8
	deepestLoop  = 12
	// mostPasses bounds the search for what holds at the head of each loop.
	mostPasses = 40
)

// plan is what the builders of one build share.
type plan struct {
	known   []Knowledge
	sources []*Source
	byHints map[*hints.Function]*Source
	// constants has, for each module, the int that each global is assigned, if it is assigned nothing else.
	constants map[*ir.Module]map[string]*ir.Constant
}

// Optimise gives typed versions to the functions of some modules. An operation is
// offered to each knowledge in turn.
func Optimise(modules []*ir.Module, known []Knowledge) {
	p := &plan{known: append(slices.Clip(known), ownKnowledge()), byHints: map[*hints.Function]*Source{}, constants: map[*ir.Module]map[string]*ir.Constant{}}
	var versions []*Version
	for _, module := range modules {
		p.constants[module] = constantGlobals(module)
		fallbacks := fallbacksOf(module)
		for _, f := range module.Funcs {
			if f.Untyped = obstacle(f, fallbacks[f]); f.Untyped == "" {
				s := p.newSource(f)
				p.byHints[f.Hints], p.sources, versions = s, append(p.sources, s), append(versions, s.versions...)
			}
		}
	}
	// The first round takes it that every version will exist, and that none runs unknown code.
	for _, v := range versions {
		p.build(v)
	}
	for _, s := range p.sources {
		s.dropIdleVersions()
	}
	markNoisy(versions)
	for _, v := range versions {
		isGone, isNoisy := func(v *Version) bool { return v.isDropped || v.isRenumbered }, func(v *Version) bool { return v.isNoisy }
		if !v.isDropped && (slices.ContainsFunc(v.built.called, isGone) || slices.ContainsFunc(v.built.takenForQuiet, isNoisy)) {
			p.build(v)
		}
	}
	// Inlining reads the general versions, so none changes until all are built.
	p.takeFingerprints()
	for _, s := range p.sources {
		s.finish()
	}
}

func obstacle(f *ir.Func, isFallback bool) string {
	switch {
	case !f.IsNative():
		return cmp.Or(f.Interpreted, "this code is part of another function")
	case isFallback:
		return "this code runs only if a builtin has been replaced"
	case f.Hints != nil && f.Hints.Seldom:
		return "it hardly ran while the profile was recorded"
	case f.Size() > largestTyped:
		return "this function is too long for a typed version"
	case slices.ContainsFunc(flow.NewGraph(f).Loops(), func(loop *flow.Loop) bool { return loop.Depth() > deepestLoop }):
		return "the loops of this function nest too deeply for a typed version"
	case f.Kind == ir.Function && !f.Blocks[0].Hot:
		return "this function always raises"
	}
	return ""
}

// fallbacksOf finds the generator expressions that are made only if their consumer, such as sum, is not the builtin.
func fallbacksOf(module *ir.Module) map[*ir.Func]bool {
	fallbacks := map[*ir.Func]bool{}
	for _, f := range module.Funcs {
		for _, block := range f.Blocks {
			if block.Exit != ir.Branch || len(block.Ops) == 0 || block.Ops[len(block.Ops)-1].Prim != ir.IsBuiltin {
				continue
			}
			for _, op := range block.Next[1].Ops {
				if op.Prim == ir.MakeFunction && f.Values[op.Args[0]].Symbol.Func.Suspends() {
					fallbacks[f.Values[op.Args[0]].Symbol.Func] = true
				}
			}
		}
	}
	return fallbacks
}

func constantGlobals(module *ir.Module) map[string]*ir.Constant {
	constants := map[string]*ir.Constant{}
	for _, f := range module.Funcs {
		for _, block := range f.Blocks {
			for _, op := range block.Ops {
				if op.Prim != ir.StoreGlobal {
					continue
				}
				name, c := f.Values[op.Args[0]].Constant.Text, f.Values[op.Args[1]].Constant
				if _, assigned := constants[name]; assigned || c != nil && c.Kind != ir.IntConstant {
					c = nil
				}
				constants[name] = c
			}
		}
	}
	return constants
}

// SourceOf returns the function that a hint names, or nil if it cannot be called directly or inlined.
func (p *plan) SourceOf(function *hints.Function) *Source {
	if function == nil {
		return nil
	}
	return p.byHints[function]
}

// build writes a version until its loops agree with what their heads assume.
func (p *plan) build(v *Version) {
	heads := map[*ir.Block]*assumptions{}
	for pass := 1; ; pass++ {
		b := newBuilder(p, v, heads)
		if v.built = b; pass > mostPasses {
			b.markCheckpoint(place{v.Blocks[0], 0})
			b.block.JumpTo(b.deoptimisation())
			return
		}
		if b.function(); !b.unsettled {
			return
		}
	}
}

// markNoisy finds the versions that are expected to run unknown code, themselves or through direct calls.
func markNoisy(versions []*Version) {
	callers := map[*Version][]*Version{}
	var pending []*Version
	for _, v := range versions {
		for _, callee := range v.built.called {
			callers[callee] = append(callers[callee], v)
		}
		if v.isDropped || v.built.runsUnknown {
			pending = append(pending, v)
		}
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !v.isNoisy {
			v.isNoisy, pending = true, append(pending, callers[v]...)
		}
	}
}

// takeFingerprints marks the functions that other modules rely on.
func (p *plan) takeFingerprints() {
	for _, s := range p.sources {
		for _, v := range s.versions {
			for _, target := range v.built.foreign {
				if target.Fingerprint != 0 {
					continue
				}
				signatures := fmt.Sprint(target.Escapes)
				for _, called := range target.versions {
					signatures += fmt.Sprint(called.Params, called.Result)
				}
				target.Fingerprint = target.Digest(signatures) | 1
			}
		}
	}
}

// finish tidies a function's typed versions, and opens its general version to them.
func (s *Source) finish() {
	var offered []*ir.Block
	for _, header := range s.order {
		if slices.ContainsFunc(s.versions, func(v *Version) bool { return v.built.canReenter(header) }) {
			offered = append(offered, header)
		}
	}
	var used []*checkpoint
	for _, v := range s.versions {
		b := v.built
		for i, header := range offered {
			b.reenter(header, i+1)
		}
		b.settleStaleSlots()
		flow.Tidy(b.Body)
		b.sweep()
		flow.Tidy(b.Body)
		for _, known := range b.known {
			if known.Finish != nil {
				known.Finish(b.Body)
			}
		}
		hoistInvariants(b.Body)
		flow.Tidy(b.Body)
		for _, block := range b.Body.Blocks {
			if point := b.checkpoints[block]; point != nil {
				used = append(used, point)
			}
		}
		s.Versions = append(s.Versions, &ir.Version{Body: b.Body, Params: v.Params, Result: v.Result, IsNoisy: v.isNoisy, Conditions: v.conditions})
	}
	if len(s.versions) > 0 {
		s.openGeneral(used, offered)
	}
}
