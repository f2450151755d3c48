package specialize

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
	runsOwnCode     = ir.Computation("runs_code", ir.Bool, ir.Object, ir.Address).Needing(ir.Thread)
	runsForeignCode = ir.Computation("runs_foreign_code", ir.Bool, ir.Object, ir.Int).Needing(ir.Thread)
	// requireNames(function) checks that it has the globals and the builtins of the running one.
	requireNames = ir.Guard("require_names", ir.Void, ir.Object).Needing(ir.Namespaces)
	closureCell  = ir.Computation("closure_cell", ir.Object, ir.Object, ir.Int)
)

// mayRunUserCode reports whether an operation is worth an attempt to inline.
func (b *builder) mayRunUserCode(op *ir.Op) bool {
	switch {
	case op.Prim == ir.Call || op.Prim == ir.CallMethod:
		return b.operand(op.Args[0]).hint.Sole().Kind != hints.Builtin
	case op.Prim.Operator == 0 && op.Prim != ir.GetItem && op.Prim != ir.SetItem && op.Prim != ir.GetAttr:
		return false
	}
	return slices.ContainsFunc(b.operands(op.Args), func(v *value) bool { return len(classesOfValue(v)) == 1 })
}

func (b *builder) canInline(target *source) bool {
	isActive := func(frame activation) bool { return frame.source == target }
	return b.mayInline && target != nil && !target.hasLoops && !target.Suspends() && len(target.CellVars) == 0 &&
		target.Size() <= largestInlined && !target.isHook() && !slices.ContainsFunc(b.frames, isActive)
}

// isHook reports whether a function does nothing, which is a sign that it is there to be overridden.
func (s *source) isHook() bool {
	entry := s.Blocks[0]
	returned := s.Values[entry.Arg].Constant
	return len(entry.Ops) == 0 && entry.Exit == ir.Return && returned != nil && returned.Kind == ir.NoneConstant
}

func (b *builder) inlinedOperation(op *ir.Op) {
	if b.inlineBudget--; b.inlineBudget < 0 {
		b.gaveUp = true
		return
	}
	b.operation(op)
}

// inline runs a function in place, and returns its result. It has no frame, so
// it must not fail or run other code: each of its guards goes back to before the
// call, and the general version then makes a real one. Values that the caller
// had in hand are stale afterwards.
func (b *builder) inline(target *source, function ir.Value, params []*value) *value {
	b.emit(require, b.isCodeOf(function, target))
	b.fillDefaults(target, function, params)
	if target.Module == b.f.Module && target.readsGlobals() {
		b.emit(requireNames, function)
	}
	return b.runInPlace(target, function, params)
}

func (b *builder) runInPlace(target *source, function ir.Value, params []*value) *value {
	frame := activation{source: target, locals: make([]binding, len(target.Locals)), temps: map[ir.Value]*value{}}
	if target.Module != b.f.Module {
		frame.function = function
	}
	for slot, v := range params {
		frame.locals[slot].value = v
	}
	firstFree := target.NamedSlots() - len(target.FreeVars)
	for i := range target.FreeVars {
		frame.locals[firstFree+i].value = b.borrowed(b.emit(closureCell, function, b.f.Int(i)))
	}
	entry, depth := b.path, len(b.frames)
	b.frames = append(b.frames, frame)
	returned := b.walk(target)
	if b.gaveUp || len(returned) == 0 {
		b.path, b.gaveUp = entry, true
		b.frames = b.frames[:depth]
		return b.newNone()
	}
	for _, p := range returned {
		p.frame().locals, p.frame().temps = nil, nil
	}
	b.meet(returned)
	result := b.frame().result
	b.frames = b.frames[:depth]
	return result
}

func (s *source) readsGlobals() bool {
	return slices.ContainsFunc(s.Blocks, func(block *ir.Block) bool {
		return block.Hot && slices.ContainsFunc(block.Ops, func(op ir.Op) bool { return op.Prim == ir.LoadGlobal })
	})
}

// isCodeOf gives a Bool that says whether an object is a function that runs a target's code.
func (b *builder) isCodeOf(function ir.Value, target *source) ir.Value {
	if target.Module == b.f.Module {
		return b.emit(runsOwnCode, function, b.f.CodeOf(target.Func))
	}
	b.foreign = append(b.foreign, target)
	return b.emit(runsForeignCode, function, b.f.Symbol(ir.Int, ir.Symbol{Kind: ir.DigestSymbol, Func: target.Func}))
}

// onlyTests reports whether a block does no more than compare its function's locals.
func (s *source) onlyTests(block *ir.Block) bool {
	return block.Hot && s.loops[block.Index] == nil && !slices.ContainsFunc(block.Ops, func(op ir.Op) bool {
		isTest := isComparison(op.Prim.Operator) && op.Prim.Result == ir.Bool
		return !isTest && !slices.Contains([]*ir.Prim{ir.LoadBound, ir.Is, ir.Not, ir.Move}, op.Prim)
	})
}

// runFirstTests runs a function in place for as long as it only tests its arguments. It
// returns the result where that is enough, and the paths that need a real call.
func (b *builder) runFirstTests(target *source, function ir.Value, params []*value) (result *value, unfinished []*path) {
	depth := len(b.frames)
	b.peeling, b.unpeeled = true, nil
	result = b.runInPlace(target, function, params)
	b.peeling = false
	for _, p := range b.unpeeled {
		p.frames = p.frames[:depth]
	}
	return result, b.unpeeled
}
