package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// objectsKnowledge is of instances, classes and modules.
var objectsKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{
		ir.GetAttr: (*builder).getAttr, ir.SetAttr: (*builder).setAttr, ir.LoadMethod: (*builder).loadMethod,
		ir.LoadSuperMethod: (*builder).loadSuperMethod, ir.Call: (*builder).callObject, ir.CallMethod: (*builder).callObject,
		ir.Truth:   (*builder).truthOfInstance,
		ir.GetItem: func(b *builder, op *ir.Op) bool { return b.inlineSpecial(op, "__getitem__", b.operands(op.Args)...) },
		ir.SetItem: func(b *builder, op *ir.Op) bool { return b.inlineSpecial(op, "__setitem__", b.operands(op.Args)...) },
	},
	Operator: (*builder).inlineOperator,
	Builtins: map[string]builtinForm{
		"isinstance": {Takes: func(args []*value) bool { return namesPlainClasses(args[1]) }, Apply: (*builder).isInstance},
	},
}

// callObject is for the call of a class or of an instance.
func (b *builder) callObject(op *ir.Op) bool {
	callee := b.operand(op.Args[0])
	args, known := b.argumentsOf(op)
	switch hint := callee.hint.Sole(); {
	case !known || callee.kind != unknown && callee.kind != virtualInstance:
	case hint.Kind == hints.ClassType:
		return b.construct(op, callee, hint.Class, args)
	case hint.Kind == hints.Instance && args.keywords == nil:
		return b.inlineSpecial(op, "__call__", append([]*value{callee}, args.values...)...)
	}
	return false
}

var peekInstance = ir.Guard("is_instance_of", ir.Bool, ir.Object, ir.Object)

// namesPlainClasses reports whether a value is likely to be one or more classes that have no metaclass.
func namesPlainClasses(v *value) bool {
	if v.kind == virtualTuple {
		return !slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind != unknown || !namesPlainClasses(part) })
	}
	hint := v.hint.Sole()
	return v.kind == unknown && (hint.Kind == hints.ClassType && !hint.Class.Foreign || hint.Kind == hints.Builtin && builtins.Lookup(hint.Name).PlainClass)
}

func (b *builder) isInstance(args []*value) *value {
	object, classes := b.object(args[0]), args[1:]
	if args[1].kind == virtualTuple {
		classes = args[1].parts
	}
	found := b.f.Bool(false)
	for _, class := range classes {
		found = b.emit(either, found, b.emit(peekInstance, object, b.object(class)))
		b.outlivesUse(class)
	}
	return b.newScalar(boolean, found)
}
