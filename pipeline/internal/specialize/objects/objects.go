// Package objects handles instances, classes and modules.
//
// Where an owner has one likely class, a guard checks that class's version once, and its
// attributes are then read and written by index. Where it has several, each site has a
// polymorphic inline cache. A method is looked up behind a guard, so that package calls can
// inline it. A new instance whose __init__ can be inlined stays virtual: `(a - b).length()`
// on two vectors allocates nothing.
package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins"
)

// Knowledge is of instances, classes and modules.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{
		ir.GetAttr: getAttr, ir.SetAttr: setAttr, ir.LoadMethod: loadMethod,
		ir.LoadSuperMethod: loadSuperMethod, ir.Call: callObject, ir.CallMethod: callObject,
		ir.Truth: truthOfInstance, ir.MatchClass: matchClass,
		ir.GetItem: func(b *core.Builder, op *ir.Op) bool {
			return inlineSpecial(b, op, "__getitem__", b.Operands(op.Args)...)
		},
		ir.SetItem: func(b *core.Builder, op *ir.Op) bool {
			return inlineSpecial(b, op, "__setitem__", b.Operands(op.Args)...)
		},
	},
	Operator: func(b *core.Builder, op *ir.Op) bool {
		return inlineOperator(b, op) || !b.GaveUp && compareByIdentity(b, op)
	},
	Builtins: map[string]core.BuiltinForm{
		"isinstance": {Takes: core.AnyArguments, Apply: isInstance},
		"type":       {Takes: core.AnyArguments, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return b.Borrowed(typeOf(b, args[0])) }},
	},
}

// callObject is for the call of a class or of an instance.
func callObject(b *core.Builder, op *ir.Op) bool {
	callee := b.Operand(op.Args[0])
	args, known := b.ArgumentsOf(op)
	switch hint := callee.Hint.Sole(); {
	case !known || callee.Kind != core.Unknown && callee.Kind != core.VirtualInstance:
	case hint.Kind == hints.ClassType:
		return construct(b, op, callee, hint.Class, args)
	case hint.Kind == hints.Instance && args.Keywords == nil:
		return inlineSpecial(b, op, "__call__", append([]*core.Value{callee}, args.Values...)...)
	}
	return false
}

var (
	peekInstance = ir.Guard("is_instance_of", ir.Bool, ir.Object, ir.Object).Inlinable()
	// askInstance is for classes that may have a metaclass, and for tuples of them.
	askInstance = &ir.Prim{Name: "is_instance", Args: ir.Takes(ir.Object, ir.Object), Result: ir.Bool, Fails: ir.IfNegative, Try: true}
	askAnyOf    = &ir.Prim{Name: "is_instance_of_any", Args: ir.Takes(ir.Object), Rest: ir.Object, Result: ir.Bool, Fails: ir.IfNegative}
)

// namesPlainClasses reports whether a value is likely to be one or more classes that have no metaclass.
func namesPlainClasses(v *core.Value) bool {
	if v.Kind == core.VirtualTuple {
		return !slices.ContainsFunc(v.Parts, func(part *core.Value) bool { return part.Kind != core.Unknown || !namesPlainClasses(part) })
	}
	hint := v.Hint.Sole()
	return v.Kind == core.Unknown && (hint.Kind == hints.ClassType && (!hint.Class.Foreign || hint.Class.NamedTuple) || hint.Kind == hints.Builtin && builtins.Lookup(hint.Name).PlainClass)
}

func isInstance(b *core.Builder, args []*core.Value) *core.Value {
	object, classes := b.Object(args[0]), args[1:]
	if args[1].Kind == core.VirtualTuple {
		classes = args[1].Parts
	}
	if !namesPlainClasses(args[1]) {
		prim, operands := askInstance, append([]ir.Value{object}, b.Objects(classes)...)
		if len(classes) > 1 {
			prim = askAnyOf
		}
		b.RunsCode()
		return b.NewScalar(core.Boolean, b.Emit(prim, operands...))
	}
	found := b.Body.Bool(false)
	for _, class := range classes {
		found = b.Emit(core.Either, found, b.Emit(peekInstance, object, b.Object(class)))
		b.OutlivesUse(class)
	}
	return b.NewScalar(core.Boolean, found)
}
