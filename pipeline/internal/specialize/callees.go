package specialize

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

var (
	requireClass   = guard("require_class", ir.Void, "PyType_CheckExact($0)")
	staticFunction = fetch("static_function", "pl_unwrapped($0, &PyStaticMethod_Type)")
	classFunction  = fetch("class_function", "pl_unwrapped($0, &PyClassMethod_Type)")
	// inherited(type, class to start after, name). For a class as self, super() follows another order.
	inherited = fetch("inherited", "PyType_FastSubclass((PyTypeObject *)$0, Py_TPFLAGS_TYPE_SUBCLASS) ? NULL : pl_inherited((PyTypeObject *)$0, $1, $2, $@Super)")
)

func (b *builder) loadMethod(op *ir.Op) bool {
	owner, name := b.operand(op.Args[0]), b.nameArg(op, 1)
	var callee *value
	var hint *facts.Type
	switch module := sole(owner.hint); {
	case b.hasNativeForm(owner, name):
		b.expect(owner, owner.likely())
		callee = b.newVirtual(nativeMethod, owner)
		callee.names = []string{name}
	case module.Kind == facts.Module && hasTypedForm(module.Name+"."+name):
		callee = b.readOnce(reading{owner.id, name}, func() ir.Value { return b.probe(peekAttr, owner, name) })
		owner, hint = b.newNull(), &facts.Type{Kind: facts.Builtin, Name: module.Name + "." + name}
	case module.Kind == facts.ClassType && owner.kind == unknown:
		return b.loadFromClass(op, owner, module.Class, name)
	case module.Kind == facts.Module && !strings.Contains(module.Name, ".") && owner.kind == unknown && b.inLoop():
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

func (b *builder) defineMethod(op *ir.Op, callee *value, hint *facts.Type, self *value) bool {
	callee.hint = hint
	b.frame().temps[op.Out[0]], b.frame().temps[op.Out[1]] = callee, self
	return true
}

func hintOfDef(def *scope.Scope) *facts.Type { return &facts.Type{Kind: facts.Function, Func: def} }

// loadFromClass reads a function, a static method or a class method from a class that has no metaclass.
func (b *builder) loadFromClass(op *ir.Op, owner *value, class *facts.Class, name string) bool {
	// Under other special names, type has descriptors that come first.
	if class.Foreign || strings.HasPrefix(name, "__") && name != "__init__" {
		return false
	}
	def, unwrap, self := class.Method(name), (*ir.Prim)(nil), b.newNull()
	if static := decoratedIn(class, name, "staticmethod"); static != nil {
		def, unwrap = static, staticFunction
	} else if bound := decoratedIn(class, name, "classmethod"); bound != nil {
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
	class, self := facts.ClassOf(scope.Of(b.frame().source.definition()).Parent), args[2]
	if class == nil || class.Foreign || len(classesOfValue(self)) == 0 {
		return false
	}
	for _, base := range class.MRO[1:] {
		if def := base.Method(name); def != nil {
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
func (b *builder) methodsOf(owner *value, name string) *facts.Type {
	var defs []*scope.Scope
	union := &facts.Type{Kind: facts.Union}
	for _, class := range classesOfValue(owner) {
		def := class.Method(name)
		if def == nil || slices.Contains(class.Hot, name) || definesAny(class, "__getattribute__") {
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

// decoratedIn returns the def of a name to which a class, or else a base, applies just one decorator.
func decoratedIn(class *facts.Class, name, decorator string) *scope.Scope {
	for _, owner := range class.MRO {
		for _, child := range owner.Scope.Children {
			if child.Name != name || !child.Node.Is(python.FunctionDef) {
				continue
			}
			decorators := child.Node.List(python.FDecoratorList)
			if len(decorators) == 1 && decorators[0].Is(python.Name) && decorators[0].Str(python.FID) == decorator {
				return child
			}
		}
	}
	return nil
}
