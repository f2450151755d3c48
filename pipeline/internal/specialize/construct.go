package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// requirePlainInit(function, names) checks that an __init__ only stores each argument under its name.
var requirePlainInit = ir.Guard("is_plain_init", ir.Void, ir.Object, ir.Name).Needing(ir.Thread).With(ir.Cache{Kind: "Init", ModuleWide: true}.By(1))

// construct keeps a new instance virtual, if its __init__ can be inlined.
func (b *builder) construct(op *ir.Op, callee *value, class *hints.Class, args arguments) bool {
	if len(fieldsOf(class)) == 0 || class.Defines("__new__", "__del__", "__setattr__", "__getattr__") {
		return false
	}
	self := b.newVirtual(virtualInstance, callee)
	self.class = class
	args.values = append([]*value{self}, args.values...)
	if class.Dataclass && !class.Defines("__init__") {
		return b.constructDataclass(op, self, args)
	}
	target := b.sourceOf(class.Def("__init__", hints.PlainMethod))
	params, ok := target.bind(args)
	if !ok || !b.canInline(target) {
		return false
	}
	b.answer(op, self)
	result := b.inline(target, b.initOf(self), params)
	b.gaveUp = b.gaveUp || result.kind != none
	return true
}

// initOf checks the class of a new instance, and returns its __init__.
func (b *builder) initOf(self *value) ir.Value {
	b.checkClass(self)
	class := self.parts[0]
	b.outlivesUse(class)
	return b.emit(classMember, b.object(class), b.f.Str("__init__"))
}

// constructDataclass does what a generated __init__ does, once a guard has read its bytecode.
func (b *builder) constructDataclass(op *ir.Op, self *value, args arguments) bool {
	class := self.class
	fields := fieldsOf(class)
	params, ok := args.bindTo(&ir.Func{ArgCount: len(fields) + 1, VarNames: append([]string{""}, fields...)})
	changesInit := func(option string) bool { return option == "frozen" || option == "kw_only" || option == "init" }
	if !ok || len(fields) != len(class.Fields) || class.Defines("__post_init__") || slices.ContainsFunc(class.Options, changesInit) {
		return false
	}
	init := b.initOf(self)
	b.emit(requirePlainInit, init, b.shapeNames(class))
	for slot, v := range params {
		if v == nil {
			params[slot] = b.borrowed(b.emit(defaultValue, init, b.f.Int(len(params)-slot)))
			params[slot].hint = class.Attribute(fields[slot-1])
		}
	}
	self.names, self.parts = fields, append(self.parts, params[1:]...)
	return b.answer(op, self)
}
