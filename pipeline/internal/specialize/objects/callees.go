package objects

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

var (
	memberCache = ir.Cache{Kind: "Member"}
	// classMember(type, name) gives what a class has under a name, with no descriptor applied.
	classMember     = ir.Guard("class_member", ir.Object, ir.Object, ir.Name).With(memberCache).AsSteady()
	requireFunction = ir.Guard("is_function", ir.Void, ir.Object).AsSteady()
	requireClass    = ir.Guard("require_class", ir.Void, ir.Object).AsSteady()
	staticFunction  = ir.Guard("static_function", ir.Object, ir.Object).AsSteady()
	classFunction   = ir.Guard("class_function", ir.Object, ir.Object).AsSteady()
	// inherited(type, class to start after, name) is the lookup of super().
	inherited = ir.Guard("peek_inherited", ir.Object, ir.Object, ir.Object, ir.Name).With(ir.SuperCache)
)

func loadMethod(b *core.Builder, op *ir.Op) bool {
	owner, name := b.Operand(op.Args[0]), b.NameArg(op, 1)
	var callee *core.Value
	var hint *hints.Type
	switch module := owner.Hint.Sole(); {
	case module.Kind == hints.Module && core.HasTypedForm(module.Name+"."+name):
		callee = b.ReadOnce(core.PartOf(owner, name), func() ir.Value { return probe(b, peekAttr, owner, name) })
		owner, hint = b.NewNull(), &hints.Type{Kind: hints.Builtin, Name: module.Name + "." + name}
	case module.Kind == hints.ClassType && owner.Kind == core.Unknown:
		return loadFromClass(b, op, owner, module.Class, name)
	case isModule(owner) && (b.InLoop() || isWorthGuarding(b, op)):
		callee = b.ReadOnce(core.PartOf(owner, name), func() ir.Value { return probe(b, peekAttr, owner, name) })
		owner, hint = b.NewNull(), b.HintOf(op.Out[0])
	default:
		if hint = methodsOf(b, owner, name); hint == nil {
			return false
		}
		if owner.Kind == core.VirtualInstance {
			checkClass(b, owner)
			callee = b.Borrowed(b.Emit(classMember, typeOf(b, owner), b.Body.Str(name)))
			b.Emit(requireFunction, callee.Object)
		} else {
			callee = b.Borrowed(probe(b, peekMethod, owner, name))
		}
	}
	return b.DefineMethod(op, callee, hint, owner)
}

func hintOfDef(def *hints.Function) *hints.Type { return &hints.Type{Kind: hints.Func, Function: def} }

// loadFromClass reads a function, a static method or a class method from a class that has no metaclass.
func loadFromClass(b *core.Builder, op *ir.Op, owner *core.Value, class *hints.Class, name string) bool {
	// Under other special names, type has descriptors that come first.
	if class.Foreign || strings.HasPrefix(name, "__") && name != "__init__" {
		return false
	}
	def, unwrap, self := class.Def(name, hints.PlainMethod), (*ir.Prim)(nil), b.NewNull()
	if static := class.Def(name, hints.StaticMethod); static != nil {
		def, unwrap = static, staticFunction
	} else if bound := class.Def(name, hints.ClassMethod); bound != nil {
		def, unwrap, self = bound, classFunction, owner
	}
	if def == nil {
		return false
	}
	b.Emit(requireClass, b.Object(owner))
	b.OutlivesUse(owner)
	function := b.Emit(classMember, b.Object(owner), b.Body.Str(name))
	if unwrap != nil {
		function = b.Emit(unwrap, function)
	}
	b.Emit(requireFunction, function)
	return b.DefineMethod(op, b.Borrowed(function), hintOfDef(def), self)
}

// loadSuperMethod expects the def that follows the method's own class among that class's bases.
func loadSuperMethod(b *core.Builder, op *ir.Op) bool {
	args, name := b.Operands(op.Args), b.NameArg(op, 3)
	class, self := b.Walked().Hints.Class, args[2]
	if class == nil || class.Foreign || len(core.ClassesOfValue(self)) == 0 {
		return false
	}
	for _, base := range class.MRO[1:] {
		if def := base.Def(name, hints.PlainMethod); def != nil {
			b.RequireBuiltin(args[0], "super")
			function := b.Emit(inherited, typeOf(b, self), b.Object(args[1]), b.Body.Str(name))
			b.OutlivesUse(args[1])
			b.Emit(requireFunction, function)
			return b.DefineMethod(op, b.Borrowed(function), hintOfDef(def), self)
		}
	}
	return false
}

// methodsOf returns the hint of the defs that a method is likely to be, or nil
// unless each is known.
func methodsOf(b *core.Builder, owner *core.Value, name string) *hints.Type {
	var defs []*hints.Function
	union := &hints.Type{Kind: hints.Union}
	for _, class := range core.ClassesOfValue(owner) {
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
