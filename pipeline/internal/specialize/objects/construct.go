package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// requirePlainInit(function, names) checks that an __init__ only stores each argument under its name.
var requirePlainInit = ir.Guard("is_plain_init", ir.Void, ir.Object, ir.Name).Needing(ir.Thread).With(ir.Cache{Kind: "Init", ModuleWide: true}.By(1))

// construct keeps a new instance virtual, if its __init__ can be inlined.
func construct(b *core.Builder, op *ir.Op, callee *core.Value, class *hints.Class, args core.Arguments) bool {
	if len(core.FieldsOf(class)) == 0 || class.Defines("__new__", "__del__", "__setattr__", "__getattr__") {
		return false
	}
	self := b.NewVirtual(core.VirtualInstance, callee)
	self.Class = class
	args.Values = append([]*core.Value{self}, args.Values...)
	if class.Dataclass && !class.Defines("__init__") {
		return constructDataclass(b, op, self, args)
	}
	target := b.SourceOf(class.Def("__init__", hints.PlainMethod))
	params, ok := target.Bind(args)
	if !ok || !b.CanInline(target) {
		return false
	}
	b.Answer(op, self)
	result := b.Inline(target, initOf(b, self), params)
	b.GaveUp = b.GaveUp || result.Kind != core.None
	return true
}

// initOf checks the class of a new instance, and returns its __init__.
func initOf(b *core.Builder, self *core.Value) ir.Value {
	checkClass(b, self)
	class := self.Parts[0]
	b.OutlivesUse(class)
	return b.Emit(classMember, b.Object(class), b.Body.Str("__init__"))
}

// constructDataclass does what a generated __init__ does, once a guard has read its bytecode.
func constructDataclass(b *core.Builder, op *ir.Op, self *core.Value, args core.Arguments) bool {
	class := self.Class
	fields := core.FieldsOf(class)
	params, ok := args.BindTo(&ir.Func{ArgCount: len(fields) + 1, VarNames: append([]string{""}, fields...)})
	changesInit := func(option string) bool { return option == "frozen" || option == "kw_only" || option == "init" }
	if !ok || len(fields) != len(class.Fields) || class.Defines("__post_init__") || slices.ContainsFunc(class.Options, changesInit) {
		return false
	}
	init := initOf(b, self)
	b.Emit(requirePlainInit, init, b.ShapeNames(class))
	for slot, v := range params {
		if v == nil {
			params[slot] = b.Borrowed(b.Emit(core.DefaultValue, init, b.Body.Int(len(params)-slot)))
			params[slot].Hint = class.Attribute(fields[slot-1])
		}
	}
	self.Names, self.Parts = fields, append(self.Parts, params[1:]...)
	return b.Answer(op, self)
}
