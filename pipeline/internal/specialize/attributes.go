package specialize

import (
	"maps"
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
)

// mostFields is PL_SHAPE_FIELDS. CPython shares only so many keys among instances.
const mostFields = 28

func definesAny(class *facts.Class, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return class.Member(name) != nil })
}

func isCode(member *python.Node) bool {
	return member.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef)
}

// fieldsOf lists the attributes in a class's shape, which is its hot symbol table.
func fieldsOf(class *facts.Class) []string {
	fields := class.Hot
	if class.Dataclass {
		fields = class.Fields
	}
	if class.Foreign || len(fields) > mostFields || definesAny(class, "__getattribute__") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		// A member that is computed may be a descriptor.
		member := class.Member(name)
		return isCode(member) || member.Is(python.Assign, python.AnnAssign) && member.Get(python.FValue).Is(python.Call)
	})
}

func (b *builder) shapeNames(class *facts.Class) ir.Value {
	return b.f.Const(b.f.Module.Constants.Names(append([]string{class.Scope.QualName}, fieldsOf(class)...)))
}

// fieldOrder gives the number in the shape of each attribute of a virtual instance.
func (b *builder) fieldOrder(v *value) ir.Value {
	fields := fieldsOf(v.class)
	order := make([]byte, len(v.names))
	for i, name := range v.names {
		order[i] = byte(slices.Index(fields, name))
	}
	return b.f.Const(b.f.Module.Constants.Bytes(string(order)))
}

// shapeArgs are the arguments of a guard that may bind a shape to another class,
// which it must not do while this path relies on the present binding.
func (b *builder) shapeArgs(subject ir.Value, class *facts.Class) []ir.Value {
	args := []ir.Value{subject, b.shapeNames(class), b.shapeNames(class)}
	check := func(v *value) {
		if v.class != nil && (v.fields != ir.NoValue || v.checked) && b.shapeNames(v.class) == args[1] {
			args[2] = b.f.Null()
		}
	}
	b.eachValue(check)
	for _, v := range b.read {
		check(v)
	}
	return args
}

func (b *builder) checkClass(v *value) {
	if !v.checked {
		b.emit(requirePlainClass, b.shapeArgs(b.object(v.parts[0]), v.class)...)
		v.checked = true
	}
}

// classesOfValue returns the classes that a value is likely to be an instance of.
func classesOfValue(v *value) []*facts.Class {
	switch {
	case v.kind == virtualInstance, v.fields != ir.NoValue:
		return []*facts.Class{v.class}
	case v.kind != unknown:
		return nil
	}
	return classesOf(v.hint)
}

// fieldNumber returns an attribute's number in the shape of an instance's one likely class, or -1.
func fieldNumber(owner *value, name string) (class *facts.Class, number int) {
	if classes := classesOfValue(owner); len(classes) == 1 {
		return classes[0], slices.Index(fieldsOf(classes[0]), name)
	}
	return nil, -1
}

func (b *builder) findFields(owner *value, class *facts.Class) ir.Value {
	if owner.fields == ir.NoValue {
		owner.fields, owner.class = b.emit(findFields, b.shapeArgs(b.object(owner), class)...), class
	}
	return owner.fields
}

// holdsData reports whether a value is likely to have plain data under a name.
func holdsData(owner *value, name string) bool {
	if hint := sole(owner.hint); hint.Kind == facts.Module {
		return hint.Name == "math"
	} else if hint.Kind == facts.ClassType {
		return !hint.Class.Foreign && isPlainMember(hint.Class.Member(name))
	}
	classes := classesOfValue(owner)
	return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *facts.Class) bool {
		member := class.Member(name)
		if definesAny(class, "__getattribute__") || member != nil && !isPlainMember(member) {
			return true
		}
		return member == nil && !slices.Contains(class.Hot, name) && (class.Foreign || class.Attribute(name) == noHint)
	})
}

// isPlainMember reports whether a statement of a class's body binds a number or a container.
func isPlainMember(member *python.Node) bool {
	return member.Is(python.Assign, python.AnnAssign) && operandKind(facts.TypeOf(member.Get(python.FValue))) != unknown
}

// probe looks a name up through a cache that suits the number of likely classes.
func (b *builder) probe(prim *ir.Prim, owner *value, name string) ir.Value {
	if len(classesOfValue(owner)) > 1 {
		prim = ofSeveral[prim]
	} else if prim == peekAttr && sole(owner.hint).Kind == facts.Module {
		prim = peekModuleAttr
	}
	return b.emit(prim, b.object(owner), b.f.Str(name))
}

func (b *builder) getAttr(op *ir.Op) bool {
	owner, name := b.operand(op.Args[0]), b.nameArg(op, 1)
	if i := slices.Index(owner.names, name); owner.kind == virtualInstance && i >= 0 {
		b.checkClass(owner)
		return b.answer(op, owner.parts[i+1])
	}
	if part := slices.Index([]string{"real", "imag"}, name); part >= 0 && b.isComplex(owner) {
		return b.answer(op, b.bare(b.complexParts(owner)[part]))
	}
	if b.inlineProperty(op, owner, name) {
		return true
	}
	if owner.kind.isVirtual() {
		b.materialise(owner)
	}
	var read func() ir.Value
	if class, number := fieldNumber(owner, name); number >= 0 {
		read = func() ir.Value {
			return b.emit(field, b.findFields(owner, class), b.shapeNames(class), b.f.Int(number), b.object(owner))
		}
	} else if holdsData(owner, name) {
		read = func() ir.Value { return b.probe(peekAttr, owner, name) }
	} else {
		return false
	}
	return b.answer(op, b.readOnce(reading{owner.id, name}, read))
}

func (b *builder) setAttr(op *ir.Op) bool {
	owner, name, v := b.operand(op.Args[0]), b.nameArg(op, 1), b.operand(op.Args[2])
	class, number := fieldNumber(owner, name)
	if owner.kind == virtualInstance && number >= 0 && b.mayBePart(v, owner) {
		b.checkClass(owner)
		if i := slices.Index(owner.names, name); i >= 0 {
			owner.parts[i+1] = v
		} else {
			owner.names, owner.parts = append(slices.Clip(owner.names), name), append(owner.parts, v)
		}
		b.reshadow(owner)
		return b.saved()
	}
	// The general form has no guard, and is nearly as good for an object.
	if !b.isUnboxed(v) && !b.isInlining() && owner.fields == ir.NoValue && (number < 0 || !b.inLoop() && owner.hint.Open) {
		return false
	}
	classes := classesOfValue(owner)
	intercepts := func(class *facts.Class) bool { return definesAny(class, "__setattr__") }
	// Only __init__ can be expected to set a hot attribute for the first time.
	mayLack := func(class *facts.Class) bool {
		wasRead := b.read[reading{owner.id, name}] != nil && class.Member(name) == nil
		return class.Foreign || !slices.Contains(class.Hot, name) && !wasRead
	}
	overwrites := len(classes) > 0 && holdsData(owner, name) && b.frame().source.Name != "__init__" && !slices.ContainsFunc(classes, mayLack)
	if number < 0 && !overwrites || slices.ContainsFunc(classes, intercepts) {
		return false
	}
	if owner.kind.isVirtual() {
		b.materialise(owner)
	}
	store := b.prepareAttributeStore(name, v)
	if number < 0 {
		store(b.probe(attrPlace, owner, name), owner)
		return b.saved()
	}
	fields := b.findFields(owner, class)
	b.emit(requireStorable, b.shapeNames(class))
	store(b.emit(fieldToSet, fields, b.shapeNames(class), b.f.Int(number)), owner)
	return b.saved()
}

// prepareAttributeStore is prepareStore, but expects a number to replace another. That
// runs no code, so all that is known of instances and of other attributes still holds.
func (b *builder) prepareAttributeStore(name string, v *value) func(place ir.Value, owner *value) {
	if !b.isUnboxed(v) {
		return b.prepareStore(v)
	}
	b.keepIdentity(v)
	return func(place ir.Value, owner *value) {
		b.emit(overwrite[v.kind], place, v.raw, b.object(owner))
		b.checkpoint = nil
		// Keeping an object across the store would cost more than reading it again.
		maps.DeleteFunc(b.read, func(key reading, known *value) bool { return key.name == name || !known.isSureScalar() })
	}
}

// mayBePart reports whether an instance stays virtual when it gains a value. One
// that a local holds may live long, and must then keep nothing alive.
func (b *builder) mayBePart(v, owner *value) bool {
	return !v.holds(owner) && (!b.isInLocal(owner) || !b.hasLifetime(v))
}

func (b *builder) typeOf(v *value) ir.Value {
	if v.kind == virtualInstance {
		return b.object(v.parts[0])
	}
	return b.inert(b.emit(typeOf, b.object(v)))
}
