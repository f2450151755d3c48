package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

const (
	// largestInlined bounds the operations of one function, and mostInlinedOps
	// those of all that one call leads to.
	largestInlined = 100
	mostInlinedOps = 250
)

// mayRunUserCode reports whether an operation is worth an attempt to inline.
func (b *builder) mayRunUserCode(op *ir.Op) bool {
	switch {
	case op.Prim == ir.Call || op.Prim == ir.CallMethod:
		return sole(b.operand(op.Args[0]).hint).Kind != facts.Builtin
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
	if target.readsGlobals() {
		b.emit(requireNames, function)
	}
	return b.runInPlace(target, function, params)
}

func (b *builder) runInPlace(target *source, function ir.Value, params []*value) *value {
	frame := activation{source: target, locals: make([]binding, len(target.Locals)), temps: map[ir.Value]*value{}}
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

// specialMethod returns what an instance's one likely class has for a special
// method, bound to the arguments, if it can be inlined.
func (b *builder) specialMethod(name string, args []*value) (target *source, params []*value) {
	if classes := classesOfValue(args[0]); len(classes) == 1 {
		target = b.sourceOf(classes[0].Method(name))
		if params, ok := target.bind(arguments{values: args}); ok && b.canInline(target) {
			return target, params
		}
	}
	return nil, nil
}

func (b *builder) inlineSpecial(op *ir.Op, name string, args ...*value) bool {
	target, params := b.specialMethod(name, args)
	if target == nil {
		return false
	}
	result := b.inline(target, b.emit(classMember, b.typeOf(args[0]), b.f.Str(name)), params)
	if len(op.Out) == 0 {
		return b.saved()
	}
	return b.answer(op, result)
}

func (b *builder) inlineOperator(op *ir.Op, args []*value) bool {
	operator := op.Prim.Operator
	name := "__" + operator.String() + "__"
	if len(args) == 1 {
		return b.inlineSpecial(op, name, args...)
	}
	isReflected := args[0].likely().isNumber() && !isComparison(operator)
	if isReflected {
		name, args = "__r"+name[2:], []*value{args[1], args[0]}
	}
	inPlaceName := "__i" + operator.String() + "__"
	isInPlace := op.Prim == ir.InPlace[operator] && !isReflected
	if classes := classesOfValue(args[0]); isInPlace && len(classes) == 1 && definesAny(classes[0], inPlaceName) {
		name, isInPlace = inPlaceName, false
	}
	target, params := b.specialMethod(name, args)
	if target == nil {
		return false
	}
	ownType := b.typeOf(args[0])
	switch other := args[1]; {
	case isReflected:
		if b.number(other); args[0].kind != virtualInstance {
			b.emit(requireNoNumber, b.object(args[0]))
		}
	case other.kind == unknown || other.kind == virtualInstance || other.unsure:
		b.emit(requireLeft, ownType, b.typeOf(other))
	}
	if isInPlace {
		b.emit(requireNoMember, ownType, b.f.Str(inPlaceName))
	}
	result := b.inline(target, b.emit(classMember, ownType, b.f.Str(name)), params)
	if result.kind == unknown || result.unsure {
		declined := b.emit(ir.Is, b.boxIfAny(result), b.f.Literal(ir.Object, "Py_NotImplemented"))
		b.emit(require, b.emit(ir.Not, declined))
	}
	b.gaveUp = b.gaveUp || op.Prim.Result == ir.Bool && result.kind != boolean
	return b.answer(op, result)
}

func (b *builder) inlineProperty(op *ir.Op, owner *value, name string) bool {
	classes := classesOfValue(owner)
	if len(classes) != 1 || definesAny(classes[0], "__getattribute__") {
		return false
	}
	target := b.sourceOf(decoratedIn(classes[0], name, "property"))
	params, ok := target.bind(arguments{values: []*value{owner}})
	if !ok || !b.canInline(target) {
		return false
	}
	ownType := b.typeOf(owner)
	b.emit(requirePlainLookup, ownType)
	return b.answer(op, b.inline(target, b.emit(getterOf, b.emit(classMember, ownType, b.f.Str(name))), params))
}
