package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

var (
	// requireMatchArgs(__match_args__, names) checks that the first starts with the second.
	requireMatchArgs   = ir.Guard("starts_with_names", ir.Void, ir.Object, ir.Name)
	requireMatchesSelf = ir.Guard("matches_self", ir.Void, ir.Object)
)

// matchesSelf lists the builtins whose one positional sub-pattern is matched against the subject itself.
var matchesSelf = []string{"bool", "bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"}

// matchClass tests the class and reads the attributes in place. They stay a virtual tuple,
// so `case Point(x, y)` is a comparison of types and two loads.
func matchClass(b *core.Builder, op *ir.Op) bool {
	args := b.Operands(op.Args)
	pattern, positional, otherwise := args[1], int(b.Walked().Values[op.Args[2]].Int), b.ExitIfAbsent(op)
	class, names := pattern.Hint.Sole().Class, []string(nil)
	isSelf := positional == 1 && pattern.Hint.Sole().Kind == hints.Builtin && slices.Contains(matchesSelf, pattern.Hint.Sole().Name)
	if otherwise == nil || !namesPlainClasses(pattern) || pattern.Kind != core.Unknown || b.ConstantOf(args[3]) == nil {
		return false
	}
	if positional > 0 && !isSelf {
		if class == nil || positional > len(class.Fields) || class.Defines("__match_args__") || slices.Contains(class.Options, "kw_only") || slices.Contains(class.Options, "match_args") {
			return false
		}
		names = slices.Clone(class.Fields[:positional])
	}
	for _, keyword := range b.ConstantOf(args[3]).Items {
		if slices.Contains(names, keyword.Text) {
			return false
		}
		names = append(names, keyword.Text)
	}
	instance := &core.Value{Hint: &hints.Type{Kind: hints.Instance, Class: class}}
	if slices.ContainsFunc(names, func(name string) bool { return class == nil || !holdsData(instance, name) }) {
		return false
	}

	b.Emit(requireClass, b.Object(pattern))
	b.OutlivesUse(pattern)
	b.GoOnIf(ir.Branch, b.Emit(peekInstance, b.Object(args[0]), b.Object(pattern)), otherwise)
	subject, found := args[0], []*core.Value(nil)
	if isSelf {
		b.Emit(requireMatchesSelf, b.Object(pattern))
		found = append(found, subject)
	} else if positional > 0 {
		declared := b.Emit(classMember, b.Object(pattern), b.Body.Str("__match_args__"))
		b.Emit(requireMatchArgs, declared, b.Body.Const(b.Body.Module.Constants.Names(names[:positional])))
	}
	if classes := core.ClassesOfValue(subject); class != nil && subject.Kind == core.Unknown && len(classes) != 1 {
		subject.Hint = narrowed(subject.Hint, class)
	}
	for _, name := range names {
		part := readData(b, subject, name)
		if part == nil {
			part = b.Borrowed(probe(b, peekAttr, subject, name))
		}
		if part.Hint == hints.Nothing {
			part.Hint = class.Attribute(name)
		}
		found = append(found, part)
	}
	b.DefineAsIs(op.Out[0], b.NewVirtual(core.VirtualTuple, found...))
	return b.Saved()
}

// narrowed returns the hint of a value that has turned out to be an instance of a class.
func narrowed(hint *hints.Type, class *hints.Class) *hints.Type {
	isOther := func(t *hints.Type) bool { return t.Kind != hints.Instance || !slices.Contains(t.Class.MRO, class) }
	switch left := slices.DeleteFunc(slices.Clone(hint.Alternatives()), isOther); len(left) {
	case 0:
		return &hints.Type{Kind: hints.Instance, Class: class, Open: true}
	case 1:
		return left[0]
	default:
		return &hints.Type{Kind: hints.Union, Members: left, Open: hint.Open}
	}
}
