package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/interval"
)

// receiverTypes names the builtin type of each kind whose methods the table of builtins may have a form for.
var receiverTypes = map[kind]string{integer: "int", char: "str", str: "str", list: "list", dict: "dict", set: "set", bytearray: "bytearray"}

func methodRow(k kind, name string) *builtins.Row {
	return builtins.Lookup(receiverTypes[k] + "." + name)
}

// callMethodOfType(owner, name, arguments...) borrows them all.
var callMethodOfType = &ir.Prim{Name: "call_native", Args: ir.Takes(ir.Object, ir.Name), Rest: ir.Object, Cache: ir.Cache{Kind: "Native"}, Result: ir.Object, Fails: ir.IfNull, Direct: true}

// hasNativeForm reports whether a method of a builtin type may be called without looking it up.
func (b *builder) hasNativeForm(owner *value, name string) bool {
	k := owner.likely()
	switch row := methodRow(k, name); {
	case k == char:
		return row.Direct
	case k == integer:
		return row.Typed.Known() && owner.isSureScalar()
	case row.Typed.Form != "" && row.Typed.Form != "view":
		return true
	default:
		// The others only save a lookup, which is not worth a guess.
		return row.Direct && (owner.kind == k || !owner.hint.Open || b.inLoop())
	}
}

func (b *builder) loadNativeMethod(op *ir.Op) bool {
	owner, name := b.operand(op.Args[0]), b.nameArg(op, 1)
	if !b.hasNativeForm(owner, name) {
		return false
	}
	b.expect(owner, owner.likely())
	callee := b.newVirtual(nativeMethod, owner)
	callee.names = []string{name}
	return b.defineMethod(op, callee, hints.Nothing, owner)
}

func (b *builder) callNativeMethod(op *ir.Op) bool {
	callee := b.operand(op.Args[0])
	args, _ := b.argumentsOf(op)
	return callee.kind == nativeMethod && args.keywords == nil && b.callNative(op, callee.names[0], args.values)
}

// callNative calls such a method. The first argument is its owner.
func (b *builder) callNative(op *ir.Op, name string, args []*value) bool {
	owner := args[0]
	row := methodRow(owner.kind, name)
	switch form := row.Typed.Form; {
	case len(args) < row.Typed.Least || len(args) > row.Typed.Most:
	case form == "append":
		item := b.object(args[1])
		b.emit(ir.ListAppend, b.object(owner), item)
		// The list keeps the item alive, and nothing else has changed.
		b.checkpoint, args[1].held = nil, false
		return b.answer(op, b.newNone())
	case form == "pop":
		b.within(b.size(owner, list), interval.Of(1, interval.Sizes.High))
		item := b.emit(listPop, b.object(owner))
		b.effect()
		return b.answer(op, b.owned(unknown, item))
	case form == "get" && isPlainKey(args[1]):
		if b.dictGet(op, owner, args[1], append(slices.Clip(args), b.newNone())[2]) {
			return true
		}
	case form == "view" && isHomeMade(owner) && b.following().Prim == ir.GetIter:
		view := b.newVirtual(dictView, owner)
		view.names = []string{name}
		return b.define(op.Out[0], view)
	case form == "" && b.takesArguments(row, args):
		return b.answer(op, b.applyTypedForm(row, args))
	}
	objects := b.objects(args)
	return b.runsCode() && b.define(op.Out[0], b.owned(unknown, b.emit(callMethodOfType, slices.Insert(objects, 1, b.f.Str(name))...)))
}
