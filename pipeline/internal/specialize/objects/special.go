package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Special methods and properties are inlined where an operand has one likely class.

var (
	requireNoMember    = ir.Guard("require_no_member", ir.Void, ir.Object, ir.Name).With(memberCache)
	requireLeft        = ir.Guard("left_goes_first", ir.Void, ir.Object, ir.Object)
	requireNoNumber    = ir.Guard("require_no_number", ir.Void, ir.Object)
	requirePlainLookup = ir.Guard("require_plain_lookup", ir.Void, ir.Object)
	getterOf           = ir.Guard("getter", ir.Object, ir.Object)
	plainEquality      = ir.Guard("plain_equality", ir.Bool, ir.Object, ir.Object)
	plainTruth         = ir.Guard("plain_truth", ir.Bool, ir.Object)
)

// specialMethod returns what an instance's one likely class has for a special
// method, bound to the arguments, if it can be inlined.
func specialMethod(b *core.Builder, name string, args []*core.Value) (target *core.Source, params []*core.Value) {
	if classes := core.ClassesOfValue(args[0]); len(classes) == 1 {
		target = b.SourceOf(classes[0].Def(name, hints.PlainMethod))
		if params, ok := target.Bind(core.Arguments{Values: args}); ok && b.CanInline(target) {
			return target, params
		}
	}
	return nil, nil
}

func inlineSpecial(b *core.Builder, op *ir.Op, name string, args ...*core.Value) bool {
	target, params := specialMethod(b, name, args)
	if target == nil {
		return false
	}
	result := b.Inline(target, b.Emit(classMember, typeOf(b, args[0]), b.Body.Str(name)), params)
	if len(op.Out) == 0 {
		return b.Saved()
	}
	return b.Answer(op, result)
}

func inlineOperator(b *core.Builder, op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.Operands(op.Args)
	name := "__" + operator.String() + "__"
	if len(args) == 1 {
		return inlineSpecial(b, op, name, args...)
	}
	isReflected := args[0].Likely().IsNumber() && !core.IsComparison(operator)
	if isReflected {
		name, args = "__r"+name[2:], []*core.Value{args[1], args[0]}
	}
	inPlaceName := "__i" + operator.String() + "__"
	isInPlace := op.Prim == ir.InPlace[operator] && !isReflected
	if classes := core.ClassesOfValue(args[0]); isInPlace && len(classes) == 1 && classes[0].Defines(inPlaceName) {
		name, isInPlace = inPlaceName, false
	}
	target, params := specialMethod(b, name, args)
	if target == nil {
		return false
	}
	ownType := typeOf(b, args[0])
	switch other := args[1]; {
	case isReflected:
		if b.Number(other); args[0].Kind != core.VirtualInstance {
			b.Emit(requireNoNumber, b.Object(args[0]))
		}
	case other.Kind == core.Unknown || other.Kind == core.VirtualInstance || other.Unsure:
		b.Emit(requireLeft, ownType, typeOf(b, other))
	}
	if isInPlace {
		b.Emit(requireNoMember, ownType, b.Body.Str(inPlaceName))
	}
	result := b.Inline(target, b.Emit(classMember, ownType, b.Body.Str(name)), params)
	if result.Kind == core.Unknown || result.Unsure {
		declined := b.Emit(ir.Is, b.BoxIfAny(result), b.Body.Builtin("NotImplemented"))
		b.Emit(core.Require, b.Emit(ir.Not, declined))
	}
	b.GaveUp = b.GaveUp || op.Prim.Result == ir.Bool && result.Kind != core.Boolean
	return b.Answer(op, result)
}

// compareByIdentity is == or != on instances whose classes do not define those, such as the members of an enum.
func compareByIdentity(b *core.Builder, op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.Operands(op.Args)
	compares := func(class *hints.Class) bool {
		return class.Foreign && !class.Enum || class.Dataclass || class.Defines("__eq__", "__ne__")
	}
	isPlain := func(v *core.Value) bool {
		return v.Kind == core.Unknown && len(v.Hint.Classes()) > 0 && !slices.ContainsFunc(v.Hint.Classes(), compares)
	}
	isEnum := func(v *core.Value) bool { return isPlain(v) && v.Hint.Classes()[0].Enum }
	isUnknown := func(v *core.Value) bool { return v.Kind == core.Unknown && v.Hint.Kind == hints.Unknown }
	if operator != ir.Eq && operator != ir.Ne || !(isPlain(args[0]) && isPlain(args[1]) || slices.ContainsFunc(args, isEnum) && slices.ContainsFunc(args, isUnknown)) {
		return false
	}
	equal := b.Emit(plainEquality, b.Objects(args)...)
	if operator == ir.Ne {
		equal = b.Emit(ir.Not, equal)
	}
	return b.Answer(op, b.NewScalar(core.Boolean, equal))
}

func inlineProperty(b *core.Builder, op *ir.Op, owner *core.Value, name string) bool {
	classes := core.ClassesOfValue(owner)
	if len(classes) != 1 || classes[0].Defines("__getattribute__") {
		return false
	}
	target := b.SourceOf(classes[0].Def(name, hints.Property))
	params, ok := target.Bind(core.Arguments{Values: []*core.Value{owner}})
	if !ok || !b.CanInline(target) {
		return false
	}
	ownType := typeOf(b, owner)
	b.Emit(requirePlainLookup, ownType)
	return b.Answer(op, b.Inline(target, b.Emit(getterOf, b.Emit(classMember, ownType, b.Body.Str(name))), params))
}

// truthOfInstance is for None or an instance whose class does not define its truth, or does in a __bool__ that can be inlined.
func truthOfInstance(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if target, params := specialMethod(b, "__bool__", []*core.Value{v}); target != nil && len(v.Hint.Present()) == len(v.Hint.Alternatives()) {
		truth := b.Inline(target, b.Emit(classMember, typeOf(b, v), b.Body.Str("__bool__")), params)
		if b.GaveUp = b.GaveUp || truth.Likely() != core.Boolean; !b.GaveUp {
			b.Expect(truth, core.Boolean)
		}
		return b.Answer(op, truth)
	}
	classes := v.Hint.Classes()
	definesTruth := func(class *hints.Class) bool { return class.Foreign || class.Defines("__bool__", "__len__") }
	if v.Kind != core.Unknown && v.Kind != core.VirtualInstance || len(classes) == 0 || v.Hint.Open && !b.IsInlining() || slices.ContainsFunc(classes, definesTruth) {
		return false
	}
	return b.Answer(op, b.NewScalar(core.Boolean, b.Emit(plainTruth, b.Object(v))))
}
