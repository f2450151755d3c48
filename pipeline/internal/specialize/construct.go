package specialize

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// construct keeps a new instance virtual, if its __init__ can be inlined.
func (b *builder) construct(op *ir.Op, callee *value, class *facts.Class, args arguments) bool {
	if len(fieldsOf(class)) == 0 || definesAny(class, "__new__", "__del__", "__setattr__", "__getattr__") {
		return false
	}
	self := b.newVirtual(virtualInstance, callee)
	self.class = class
	args.values = append([]*value{self}, args.values...)
	if class.Dataclass && !definesAny(class, "__init__") {
		return b.constructDataclass(op, self, args)
	}
	target := b.sourceOf(class.Method("__init__"))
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
	signature := &source{Func: &ir.Func{ArgCount: len(fields) + 1, VarNames: append([]string{""}, fields...)}}
	params, ok := signature.bind(args)
	if !ok || len(fields) != len(class.Fields) || definesAny(class, "__post_init__") || hasOption(class, "frozen", "kw_only", "init") {
		return false
	}
	init := b.initOf(self)
	b.emit(requirePlainInit, init, b.shapeNames(class))
	for slot, v := range params {
		if v == nil {
			params[slot] = b.borrowed(b.emit(plainInitDefault, init, b.f.Int(len(params)-slot)))
			params[slot].hint = class.Attribute(fields[slot-1])
		}
	}
	self.names, self.parts = fields, append(self.parts, params[1:]...)
	return b.answer(op, self)
}

// hasOption reports whether a decorator of a class is given one of some keywords.
func hasOption(class *facts.Class, options ...string) bool {
	for _, decorator := range class.Scope.Node.List(python.FDecoratorList) {
		isOption := func(keyword *python.Node) bool { return slices.Contains(options, keyword.Str(python.FArg)) }
		if decorator.Is(python.Call) && slices.ContainsFunc(decorator.List(python.FKeywords), isOption) {
			return true
		}
	}
	return false
}
