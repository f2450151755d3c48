package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

const (
	// largestInlined bounds the operations of one function, and mostInlinedOps
	// those of all that one call leads to.
	largestInlined = 100
	mostInlinedOps = 250
)

var (
	runsOwnCode     = ir.Computation("runs_code", ir.Bool, ir.Object, ir.Address).Needing(ir.Thread).AsSteady()
	runsForeignCode = ir.Computation("runs_foreign_code", ir.Bool, ir.Object, ir.Int).Needing(ir.Thread).AsSteady()
	// These are for a direct call, whose callee checks for itself that nothing observes it.
	hasOwnCode     = ir.Computation("has_code", ir.Bool, ir.Object, ir.Address).AsSteady()
	hasForeignCode = ir.Computation("has_foreign_code", ir.Bool, ir.Object, ir.Int).AsSteady()
	// requireNames(function) checks that it has the globals and the builtins of the running one.
	requireNames = ir.Guard("require_names", ir.Void, ir.Object).Needing(ir.Namespaces).AsSteady()
	closureCell  = ir.Computation("closure_cell", ir.Object, ir.Object, ir.Int)
)

// mayRunUserCode reports whether an operation is worth an attempt to inline.
func (b *Builder) mayRunUserCode(op *ir.Op) bool {
	switch {
	case op.Prim == ir.Call || op.Prim == ir.CallMethod:
		return b.Operand(op.Args[0]).Hint.Sole().Kind != hints.Builtin
	case op.Prim.Operator == 0 && op.Prim != ir.GetItem && op.Prim != ir.SetItem && op.Prim != ir.GetAttr && op.Prim != ir.Truth:
		return false
	}
	return slices.ContainsFunc(b.Operands(op.Args), func(v *Value) bool { return len(ClassesOfValue(v)) == 1 })
}

// CanInline reports whether an attempt to inline a function, which may be nil, is worth making here.
func (b *Builder) CanInline(target *Source) bool {
	isActive := func(frame activation) bool { return frame.source == target }
	return b.mayInline && target != nil && !target.hasLoops && !target.Suspends() && len(target.CellVars) == 0 &&
		target.Size() <= largestInlined && !target.IsHook() && !slices.ContainsFunc(b.frames, isActive) && !slices.Contains(b.refused, target)
}

// IsHook reports whether a function does nothing, which is a sign that it is there to be overridden.
func (s *Source) IsHook() bool {
	entry := s.Blocks[0]
	returned := s.Values[entry.Arg].Constant
	return len(entry.Ops) == 0 && entry.Exit == ir.Return && returned != nil && returned.Kind == ir.NoneConstant
}

func (b *Builder) inlinedOperation(op *ir.Op) {
	if b.inlineBudget--; b.inlineBudget < 0 {
		b.GaveUp = true
		return
	}
	b.operation(op)
}

// Inline runs a function in place, and returns its result. It has no frame, so
// it must not fail or run other code: each of its guards goes back to before the
// call, and the general version then makes a real one. Values that the caller
// had in hand are stale afterwards.
func (b *Builder) Inline(target *Source, function ir.Value, params []*Value) *Value {
	b.Emit(Require, b.IsCodeOf(function, target, true))
	return b.inlineChecked(target, function, params)
}

// InlineOneOf is Inline for one target of a polymorphic call, whose code has been checked.
func (b *Builder) InlineOneOf(target *Source, function ir.Value, params []*Value) *Value {
	b.tried = target
	return b.inlineChecked(target, function, params)
}

func (b *Builder) inlineChecked(target *Source, function ir.Value, params []*Value) *Value {
	b.FillDefaults(target, function, params)
	if target.Module == b.Body.Module && target.usesGlobals() {
		b.Emit(requireNames, function)
	}
	return b.runInPlace(target, function, params)
}

func (b *Builder) runInPlace(target *Source, function ir.Value, params []*Value) *Value {
	frame := activation{source: target, locals: make([]binding, len(target.Locals)), temps: map[ir.Value]*Value{}}
	if target.Module != b.Body.Module {
		frame.function = function
	}
	for slot, v := range params {
		frame.locals[slot].value = v
	}
	firstFree := target.NamedSlots() - len(target.FreeVars)
	for i := range target.FreeVars {
		frame.locals[firstFree+i].value = b.Borrowed(b.Emit(closureCell, function, b.Body.Int(i)))
	}
	entry, depth := b.Path, len(b.frames)
	b.frames = append(b.frames, frame)
	returned := b.walk(target)
	if b.GaveUp || len(returned) == 0 {
		b.Path, b.GaveUp = entry, true
		b.frames = b.frames[:depth]
		return b.NewNone()
	}
	for _, p := range returned {
		p.frame().locals, p.frame().temps = nil, nil
	}
	b.Meet(returned)
	result := b.frame().result
	b.frames = b.frames[:depth]
	return result
}

func (s *Source) usesGlobals() bool {
	return slices.ContainsFunc(s.Blocks, func(block *ir.Block) bool {
		return block.Hot && slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return op.Prim == ir.LoadGlobal || op.Prim == ir.StoreGlobal })
	})
}

// IsCodeOf gives a Bool that says whether an object is a function that runs a target's code.
func (b *Builder) IsCodeOf(function ir.Value, target *Source, toInline bool) ir.Value {
	own, foreign := hasOwnCode, hasForeignCode
	if toInline {
		own, foreign = runsOwnCode, runsForeignCode
	}
	if target.Module == b.Body.Module {
		return b.Emit(own, function, b.Body.CodeOf(target.Func))
	}
	b.foreign = append(b.foreign, target)
	return b.Emit(foreign, function, b.Body.Symbol(ir.Int, ir.Symbol{Kind: ir.DigestSymbol, Func: target.Func}))
}

// OnlyTests reports whether a block does no more than compare its function's locals.
func (s *Source) OnlyTests(block *ir.Block) bool {
	return block.Hot && s.loops[block.Index] == nil && !slices.ContainsFunc(block.Ops, func(op ir.Op) bool {
		isTest := IsComparison(op.Prim.Operator) && op.Prim.Result == ir.Bool
		return !isTest && !slices.Contains([]*ir.Prim{ir.LoadBound, ir.Is, ir.Not, ir.Move}, op.Prim)
	})
}

// RunFirstTests runs a function in place for as long as it only tests its arguments. It
// returns the result where that is enough, and the paths that need a real call.
func (b *Builder) RunFirstTests(target *Source, function ir.Value, params []*Value) (result *Value, unfinished []*Path) {
	depth := len(b.frames)
	b.peeling, b.unpeeled = true, nil
	result = b.runInPlace(target, function, params)
	b.peeling = false
	for _, p := range b.unpeeled {
		p.frames = p.frames[:depth]
	}
	return result, b.unpeeled
}
