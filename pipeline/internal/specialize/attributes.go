package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// The second argument of a primitive that uses a shape is the tuple of names that identifies it.
var (
	// The third argument of these is the names again, or null to forbid binding the shape anew.
	findFields        = ir.Guard("find_fields", ir.Address, ir.Object, ir.Name, ir.Object).With(shapeCache.By(1))
	requirePlainClass = ir.Guard("require_plain_class", ir.Void, ir.Object, ir.Name, ir.Object).With(shapeCache.By(1))
	requireStorable   = ir.Guard("require_storable", ir.Void, ir.Name).With(shapeCache.By(0))
	// field(fields, names, number, owner) and fieldToSet(fields, names, number).
	field      = ir.Guard("field", ir.Object, ir.Address, ir.Name, ir.Int, ir.Object).With(shapeCache.By(1))
	fieldToSet = ir.Computation("field_place", ir.Address, ir.Address, ir.Name, ir.Int).With(shapeCache.By(1))
)

// These take an owner and a name, and go by an inline cache.
var (
	peekAttr       = ir.Guard("peek_attr", ir.Object, ir.Object, ir.Name).With(ir.AttrCache.By(1))
	peekModuleAttr = ir.Guard("peek_module_attr", ir.Object, ir.Object, ir.Name).With(ir.AttrCache.By(1))
	peekMethod     = ir.Guard("peek_method", ir.Object, ir.Object, ir.Name).With(ir.MethodCache.By(1))
	attrPlace      = ir.Guard("attr_place", ir.Address, ir.Object, ir.Name).With(ir.StoreCache.By(1))
	// ofSeveral has the polymorphic forms, for an owner that may be of several classes.
	ofSeveral = map[*ir.Prim]*ir.Prim{
		peekAttr:   ir.Guard("peek_any_attr", ir.Object, ir.Object, ir.Name).With(ir.Cache{Kind: "Attrs", ModuleWide: true}.By(1)),
		peekMethod: ir.Guard("peek_any_method", ir.Object, ir.Object, ir.Name).With(ir.Cache{Kind: "Methods", ModuleWide: true}.By(1)),
		attrPlace:  ir.Guard("any_attr_place", ir.Address, ir.Object, ir.Name).With(ir.Cache{Kind: "Stores", ModuleWide: true}.By(1)),
	}
	typeOfObject = ir.Computation("type_of", ir.Object, ir.Object)
)

func (b *builder) checkClass(v *value) {
	if !v.checked {
		b.emit(requirePlainClass, b.shapeArgs(b.object(v.parts[0]), v.class)...)
		v.checked = true
	}
}

// fieldNumber returns an attribute's number in the shape of an instance's one likely class, or -1.
func fieldNumber(owner *value, name string) (class *hints.Class, number int) {
	if classes := classesOfValue(owner); len(classes) == 1 {
		return classes[0], slices.Index(fieldsOf(classes[0]), name)
	}
	return nil, -1
}

func (b *builder) fieldsIn(owner *value, class *hints.Class) ir.Value {
	if owner.fields == ir.NoValue {
		owner.fields, owner.class = b.emit(findFields, b.shapeArgs(b.object(owner), class)...), class
	}
	return owner.fields
}

// holdsData reports whether a value is likely to have plain data under a name.
func holdsData(owner *value, name string) bool {
	if hint := owner.hint.Sole(); hint.Kind == hints.Module {
		return hint.Name == "math"
	} else if hint.Kind == hints.ClassType {
		return !hint.Class.Foreign && isPlainMember(hint.Class.Member(name))
	}
	classes := classesOfValue(owner)
	return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *hints.Class) bool {
		member := class.Member(name)
		if class.Defines("__getattribute__") || member != nil && !isPlainMember(member) {
			return true
		}
		return member == nil && !slices.Contains(class.Hot, name) && (class.Foreign || class.Attribute(name) == hints.Nothing)
	})
}

// isPlainMember reports whether a class's body binds a number or a container to a name.
func isPlainMember(member *hints.Member) bool {
	return member != nil && member.Kind <= hints.Computed && operandKind(member.Type) != unknown
}

// probe looks a name up through a cache that suits the number of likely classes.
func (b *builder) probe(prim *ir.Prim, owner *value, name string) ir.Value {
	if len(classesOfValue(owner)) > 1 {
		prim = ofSeveral[prim]
	} else if prim == peekAttr && owner.hint.Sole().Kind == hints.Module {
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
	if b.inlineProperty(op, owner, name) {
		return true
	}
	if owner.kind == virtualInstance {
		b.materialise(owner)
	}
	var read func() ir.Value
	if class, number := fieldNumber(owner, name); number >= 0 {
		read = func() ir.Value {
			return b.emit(field, b.fieldsIn(owner, class), b.shapeNames(class), b.f.Int(number), b.object(owner))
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
	intercepts := func(class *hints.Class) bool { return class.Defines("__setattr__") }
	// Only __init__ can be expected to set a hot attribute for the first time.
	mayLack := func(class *hints.Class) bool {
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
	fields := b.fieldsIn(owner, class)
	b.emit(requireStorable, b.shapeNames(class))
	store(b.emit(fieldToSet, fields, b.shapeNames(class), b.f.Int(number)), owner)
	return b.saved()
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
	return b.inert(b.emit(typeOfObject, b.object(v)))
}
