package specialize

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

var (
	memberCache = ir.Cache{Kind: "Member"}
	// classMember(type, name) gives what a class has under a name, with no descriptor applied.
	classMember     = ir.Guard("class_member", ir.Object, ir.Object, ir.Name).With(memberCache)
	requireFunction = ir.Guard("is_function", ir.Void, ir.Object)
	requireClass    = ir.Guard("require_class", ir.Void, ir.Object)
	staticFunction  = ir.Guard("static_function", ir.Object, ir.Object)
	classFunction   = ir.Guard("class_function", ir.Object, ir.Object)
	// inherited(type, class to start after, name) is the lookup of super().
	inherited = ir.Guard("peek_inherited", ir.Object, ir.Object, ir.Object, ir.Name).With(ir.SuperCache)
)

func (b *builder) loadMethod(op *ir.Op) bool {
	owner, name := b.operand(op.Args[0]), b.nameArg(op, 1)
	var callee *value
	hint := hints.Nothing
	switch module := owner.hint.Sole(); {
	case module.Kind == hints.Module && hasTypedForm(module.Name+"."+name):
		callee = b.readOnce(reading{owner.id, name}, func() ir.Value { return b.probe(peekAttr, owner, name) })
		owner, hint = b.newNull(), &hints.Type{Kind: hints.Builtin, Name: module.Name + "." + name}
	case module.Kind == hints.ClassType && owner.kind == unknown:
		return b.loadFromClass(op, owner, module.Class, name)
	case module.Kind == hints.Module && !strings.Contains(module.Name, ".") && owner.kind == unknown && b.inLoop():
		callee = b.readOnce(reading{owner.id, name}, func() ir.Value { return b.probe(peekAttr, owner, name) })
		owner = b.newNull()
	default:
		if hint = b.methodsOf(owner, name); hint == nil {
			return false
		}
		if owner.kind == virtualInstance {
			b.checkClass(owner)
			callee = b.borrowed(b.emit(classMember, b.typeOf(owner), b.f.Str(name)))
			b.emit(requireFunction, callee.object)
		} else {
			callee = b.borrowed(b.probe(peekMethod, owner, name))
		}
	}
	return b.defineMethod(op, callee, hint, owner)
}

func hintOfDef(def *hints.Function) *hints.Type { return &hints.Type{Kind: hints.Func, Function: def} }

// loadFromClass reads a function, a static method or a class method from a class that has no metaclass.
func (b *builder) loadFromClass(op *ir.Op, owner *value, class *hints.Class, name string) bool {
	// Under other special names, type has descriptors that come first.
	if class.Foreign || strings.HasPrefix(name, "__") && name != "__init__" {
		return false
	}
	def, unwrap, self := class.Def(name, hints.PlainMethod), (*ir.Prim)(nil), b.newNull()
	if static := class.Def(name, hints.StaticMethod); static != nil {
		def, unwrap = static, staticFunction
	} else if bound := class.Def(name, hints.ClassMethod); bound != nil {
		def, unwrap, self = bound, classFunction, owner
	}
	if def == nil {
		return false
	}
	b.emit(requireClass, b.object(owner))
	b.outlivesUse(owner)
	function := b.emit(classMember, b.object(owner), b.f.Str(name))
	if unwrap != nil {
		function = b.emit(unwrap, function)
	}
	b.emit(requireFunction, function)
	return b.defineMethod(op, b.borrowed(function), hintOfDef(def), self)
}

// loadSuperMethod expects the def that follows the method's own class among that class's bases.
func (b *builder) loadSuperMethod(op *ir.Op) bool {
	args, name := b.operands(op.Args), b.nameArg(op, 3)
	class, self := b.frame().source.Hints.Class, args[2]
	if class == nil || class.Foreign || len(classesOfValue(self)) == 0 {
		return false
	}
	for _, base := range class.MRO[1:] {
		if def := base.Def(name, hints.PlainMethod); def != nil {
			b.emit(require, b.emit(ir.Is, b.object(args[0]), b.f.Builtin("super")))
			b.outlivesUse(args[0])
			function := b.emit(inherited, b.typeOf(self), b.object(args[1]), b.f.Str(name))
			b.outlivesUse(args[1])
			b.emit(requireFunction, function)
			return b.defineMethod(op, b.borrowed(function), hintOfDef(def), self)
		}
	}
	return false
}

// methodsOf returns the hint of the defs that a method is likely to be, or nil
// unless each is known.
func (b *builder) methodsOf(owner *value, name string) *hints.Type {
	var defs []*hints.Function
	union := &hints.Type{Kind: hints.Union}
	for _, class := range classesOfValue(owner) {
		def := class.Def(name, hints.PlainMethod)
		if def == nil || slices.Contains(class.Hot, name) || class.Defines("__getattribute__") {
			return nil
		}
		if !slices.Contains(defs, def) {
			defs, union.Members = append(defs, def), append(union.Members, hintOfDef(def))
		}
	}
	switch {
	case len(defs) == 0:
		return nil
	case len(defs) == 1:
		return union.Members[0]
	}
	return union
}
