package containers

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/interval"
)

// receiverTypes names the builtin type of each kind whose methods the table of builtins may have a form for.
var receiverTypes = map[core.Kind]string{core.Integer: "int", core.Char: "str", core.Str: "str", core.List: "list", core.Dict: "dict", core.Set: "set", core.Bytearray: "bytearray"}

func methodRow(k core.Kind, name string) *builtins.Row {
	return builtins.Lookup(receiverTypes[k] + "." + name)
}

// callMethodOfType(owner, name, arguments...) borrows them all.
var callMethodOfType = &ir.Prim{Name: "call_native", Args: ir.Takes(ir.Object, ir.Name), Rest: ir.Object, Cache: ir.Cache{Kind: "Native"}, Result: ir.Object, Fails: ir.IfNull, Direct: true}

// hasNativeForm reports whether a method of a builtin type may be called without looking it up.
func hasNativeForm(b *core.Builder, owner *core.Value, name string) bool {
	k := owner.Likely()
	switch row := methodRow(k, name); {
	case k == core.Char:
		return row.Direct
	case k == core.Integer:
		return row.Typed.Known() && owner.IsSureScalar()
	case row.Typed.Form != "" && row.Typed.Form != "view":
		return true
	default:
		// The others only save a lookup, which is not worth a guess.
		return row.Direct && (owner.Kind == k || !owner.Hint.Open || b.InLoop())
	}
}

func loadNativeMethod(b *core.Builder, op *ir.Op) bool {
	owner, name := b.Operand(op.Args[0]), b.NameArg(op, 1)
	if !hasNativeForm(b, owner, name) {
		return false
	}
	b.Expect(owner, owner.Likely())
	callee := b.NewVirtual(core.NativeMethod, owner)
	callee.Names = []string{name}
	return b.DefineMethod(op, callee, hints.Nothing, owner)
}

var bindNative = ir.Allocation("bind_native", ir.Allocates, ir.Object, ir.Name).With(ir.Cache{Kind: "Native"})

// bindNativeMethod is for `get = table.get`.
func bindNativeMethod(b *core.Builder, op *ir.Op) bool {
	owner, name := b.Operand(op.Args[0]), b.NameArg(op, 1)
	if k := owner.Likely(); k != core.List && k != core.Dict || !methodRow(k, name).Direct || !hasNativeForm(b, owner, name) {
		return false
	}
	b.Expect(owner, owner.Likely())
	object := b.Object(owner)
	b.ForgetHeap()
	return b.Answer(op, b.Owned(core.Unknown, b.Emit(bindNative, object, b.Body.Str(name))))
}

func callNativeMethod(b *core.Builder, op *ir.Op) bool {
	callee := b.Operand(op.Args[0])
	args, _ := b.ArgumentsOf(op)
	if callee.Kind != core.NativeMethod {
		return op.Prim == ir.Call && args.Keywords == nil && callBoundMethod(b, op, callee, args.Values)
	}
	return args.Keywords == nil && callNative(b, op, callee.Names[0], args.Values)
}

// receiverOf(bound method, builtin type, name).
var receiverOf = ir.Guard("receiver", ir.Object, ir.Object, ir.Object, ir.Name).With(ir.Cache{Kind: "Receiver"})

// callBoundMethod is for a method that was kept in a variable, as after `append = items.append`.
func callBoundMethod(b *core.Builder, op *ir.Op, callee *core.Value, args []*core.Value) bool {
	hint := callee.Hint.Sole()
	row := builtins.Lookup(hint.Name)
	k := map[string]core.Kind{"list": core.List, "dict": core.Dict}[row.Owner]
	if hint.Kind != hints.Builtin || callee.Kind != core.Unknown || k == core.Unknown || !row.Typed.Known() || !b.InLoop() {
		return false
	}
	owner := b.Borrowed(b.Emit(receiverOf, b.Object(callee), b.Body.Builtin(row.Owner), b.Body.Str(row.Member())))
	b.Expect(owner, k)
	return callNative(b, op, row.Member(), slices.Insert(args, 0, owner))
}

// callNative calls such a method. The first argument is its owner.
func callNative(b *core.Builder, op *ir.Op, name string, args []*core.Value) bool {
	owner := args[0]
	row := methodRow(owner.Kind, name)
	switch form := row.Typed.Form; {
	case len(args) < row.Typed.Least || len(args) > row.Typed.Most:
	case form == "append":
		item := b.Object(args[1])
		b.Emit(ir.ListAppend, b.Object(owner), item)
		// The list keeps the item alive, and nothing else has changed.
		b.Wrote()
		args[1].Held = false
		return b.Answer(op, b.NewNone())
	case form == "pop":
		b.Within(Size(b, owner, core.List), interval.Of(1, interval.Sizes.High))
		item := b.Emit(listPop, b.Object(owner))
		b.Effect()
		return b.Answer(op, b.Owned(core.Unknown, item))
	case form == "get":
		return dictGet(b, op, owner, args[1], append(slices.Clip(args), b.NewNone())[2])
	case form == "view" && core.IsHomeMade(owner) && b.Following().Prim == ir.GetIter:
		view := b.NewVirtual(core.DictView, owner)
		view.Names = []string{name}
		return b.Define(op.Out[0], view)
	case form == "" && b.TakesArguments(row, args):
		return b.Answer(op, b.ApplyTypedForm(row, args))
	}
	if row.Owner == "str" && callTextMethod(b, op, row, args) {
		return true
	}
	objects := b.Objects(args)
	return b.RunsCode() && b.Define(op.Out[0], b.Owned(core.Unknown, b.Emit(callMethodOfType, slices.Insert(objects, 1, b.Body.Str(name))...)))
}

// Each takes a str, a name and the arguments. The first is for a result that is a leaf.
var textMethod, splittingMethod = textMethodPrim("text_method", ir.Pure), textMethodPrim("splitting_method", ir.Allocates)

func textMethodPrim(name string, effect ir.Effect) *ir.Prim {
	return &ir.Prim{Name: name, Args: ir.Takes(ir.Object, ir.Name), Rest: ir.Object, Cache: ir.Cache{Kind: "Native"}, Result: ir.Object, Fails: ir.IfAbsent, Effect: effect}
}

// callTextMethod calls a method of a str on strs and ints. That runs no Python code and
// has no effect, so it needs no frame and may be inlined.
func callTextMethod(b *core.Builder, op *ir.Op, row *builtins.Row, args []*core.Value) bool {
	isOther := func(v *core.Value) bool {
		k := v.LikelyAsIs()
		return b.ConstantOf(v) == nil && !v.IsLeaf() && (k != core.Str && k != core.Integer || v.Hint.Open)
	}
	if slices.ContainsFunc(args, isOther) {
		return false
	}
	for _, v := range args {
		if b.ConstantOf(v) == nil && !v.IsLeaf() {
			b.Number(v)
		}
	}
	operands := slices.Insert(b.Objects(args), 1, b.Body.Str(row.Member()))
	if result, _, _ := strings.Cut(row.Returns, "|"); result == "str" || result == "int" || result == "bool" {
		return b.Answer(op, b.Borrowed(b.Inert(b.Emit(textMethod, operands...))))
	}
	result := b.Emit(splittingMethod, operands...)
	b.ForgetHeap()
	return b.Answer(op, b.Owned(core.Unknown, result))
}
