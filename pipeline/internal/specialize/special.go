package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Special methods and properties are inlined where an operand has one likely class.

var (
	requireNoMember    = ir.Guard("require_no_member", ir.Void, ir.Object, ir.Name).With(memberCache)
	requireLeft        = ir.Guard("left_goes_first", ir.Void, ir.Object, ir.Object)
	requireNoNumber    = ir.Guard("require_no_number", ir.Void, ir.Object)
	requirePlainLookup = ir.Guard("require_plain_lookup", ir.Void, ir.Object)
	getterOf           = ir.Guard("getter", ir.Object, ir.Object)
	plainTruth         = ir.Guard("plain_truth", ir.Bool, ir.Object)
)

// specialMethod returns what an instance's one likely class has for a special
// method, bound to the arguments, if it can be inlined.
func (b *builder) specialMethod(name string, args []*value) (target *source, params []*value) {
	if classes := classesOfValue(args[0]); len(classes) == 1 {
		target = b.sourceOf(classes[0].Def(name, hints.PlainMethod))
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

func (b *builder) inlineOperator(op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.operands(op.Args)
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
	if classes := classesOfValue(args[0]); isInPlace && len(classes) == 1 && classes[0].Defines(inPlaceName) {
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
		declined := b.emit(ir.Is, b.boxIfAny(result), b.f.Builtin("NotImplemented"))
		b.emit(require, b.emit(ir.Not, declined))
	}
	b.gaveUp = b.gaveUp || op.Prim.Result == ir.Bool && result.kind != boolean
	return b.answer(op, result)
}

func (b *builder) inlineProperty(op *ir.Op, owner *value, name string) bool {
	classes := classesOfValue(owner)
	if len(classes) != 1 || classes[0].Defines("__getattribute__") {
		return false
	}
	target := b.sourceOf(classes[0].Def(name, hints.Property))
	params, ok := target.bind(arguments{values: []*value{owner}})
	if !ok || !b.canInline(target) {
		return false
	}
	ownType := b.typeOf(owner)
	b.emit(requirePlainLookup, ownType)
	return b.answer(op, b.inline(target, b.emit(getterOf, b.emit(classMember, ownType, b.f.Str(name))), params))
}

// truthOfInstance is for None or an instance whose class does not define its truth.
func (b *builder) truthOfInstance(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	classes := v.hint.Classes()
	definesTruth := func(class *hints.Class) bool { return class.Foreign || class.Defines("__bool__", "__len__") }
	if v.kind != unknown && v.kind != virtualInstance || len(classes) == 0 || v.hint.Open && !b.isInlining() || slices.ContainsFunc(classes, definesTruth) {
		return false
	}
	return b.answer(op, b.newScalar(boolean, b.emit(plainTruth, b.object(v))))
}
