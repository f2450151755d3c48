package objects

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// The second argument of a primitive that uses a shape is the tuple of names that identifies it.
var (
	// The third argument of these is the names again, or null to forbid binding the shape anew.
	findFields        = ir.Guard("find_fields", ir.Address, ir.Object, ir.Name, ir.Object).With(core.ShapeCache.By(1))
	findSlots         = ir.Guard("find_slots", ir.Address, ir.Object, ir.Name, ir.Object).With(core.ShapeCache.By(1))
	requirePlainClass = ir.Guard("require_plain_class", ir.Void, ir.Object, ir.Name, ir.Object).With(core.ShapeCache.By(1))
	requireStorable   = ir.Guard("require_storable", ir.Void, ir.Name).With(core.ShapeCache.By(0))
	// field(fields, names, number, owner) and fieldToSet(fields, names, number).
	field      = ir.Guard("field", ir.Object, ir.Address, ir.Name, ir.Int, ir.Object).With(core.ShapeCache.By(1))
	fieldToSet = ir.Computation("field_place", ir.Address, ir.Address, ir.Name, ir.Int).With(core.ShapeCache.By(1))
)

// These take an owner and a name, and go by an inline cache.
var (
	peekAttr       = peek("peek_attr", ir.AttrCache)
	peekSlot       = peek("peek_slot", ir.AttrCache)
	peekNamedItem  = peek("peek_named_item", ir.AttrCache)
	peekModuleAttr = peek("peek_module_attr", ir.AttrCache).AsSteady()
	peekClassAttr  = peek("peek_class_attr", ir.AttrCache).AsSteady()
	peekMethod     = peek("peek_method", ir.MethodCache)
	// inDict has the forms for an owner whose attributes are in a dict.
	inDict    = map[*ir.Prim]*ir.Prim{peekAttr: peek("peek_dict_attr", ir.AttrCache), peekMethod: peek("peek_dict_method", ir.MethodCache)}
	attrPlace = ir.Guard("attr_place", ir.Address, ir.Object, ir.Name).With(ir.StoreCache.By(1))
	// ofSeveral has the polymorphic forms, for an owner that may be of several classes.
	ofSeveral = map[*ir.Prim]*ir.Prim{
		peekAttr:   peek("peek_any_attr", ir.Cache{Kind: "Attrs", ModuleWide: true}),
		peekSlot:   peek("peek_any_slot", ir.Cache{Kind: "Attrs", ModuleWide: true}),
		peekMethod: peek("peek_any_method", ir.Cache{Kind: "Methods", ModuleWide: true}),
		attrPlace:  ir.Guard("any_attr_place", ir.Address, ir.Object, ir.Name).With(ir.Cache{Kind: "Stores", ModuleWide: true}.By(1)),
	}
	typeOfObject = ir.Computation("type_of", ir.Object, ir.Object)
)

func peek(name string, cache ir.Cache) *ir.Prim {
	return ir.Guard(name, ir.Object, ir.Object, ir.Name).With(cache.By(1)).Inlinable()
}

func checkClass(b *core.Builder, v *core.Value) {
	if !v.Checked {
		b.Emit(requirePlainClass, b.ShapeArgs(b.Object(v.Parts[0]), v.Class)...)
		v.Checked = true
	}
}

// fieldNumber returns an attribute's number in the shape of an instance's one likely class, or -1.
func fieldNumber(owner *core.Value, name string) (class *hints.Class, number int) {
	if classes := core.ClassesOfValue(owner); len(classes) == 1 {
		return classes[0], slices.Index(core.FieldsOf(classes[0]), name)
	}
	return nil, -1
}

func fieldsIn(b *core.Builder, owner *core.Value, class *hints.Class) ir.Value {
	if owner.Fields == ir.NoValue {
		find := findFields
		if class.HasSlots() {
			find = findSlots
		}
		owner.Fields, owner.Class = b.Emit(find, b.ShapeArgs(b.Object(owner), class)...), class
	}
	return owner.Fields
}

// holdsData reports whether a value is likely to have plain data under a name.
func holdsData(owner *core.Value, name string) bool {
	if hint := owner.Hint.Sole(); hint.Kind == hints.ClassType {
		return !hint.Class.Foreign && isPlainMember(hint.Class.Member(name))
	} else if slices.Contains(hint.Fields, name) {
		return true
	}
	classes := core.ClassesOfValue(owner)
	return len(classes) > 0 && !slices.ContainsFunc(classes, func(class *hints.Class) bool {
		member := class.Member(name)
		if slices.Contains(class.Fields, name) && (class.NamedTuple || !class.Foreign) && !class.Defines("__getattribute__") && (member == nil || member.Kind <= hints.Computed) {
			return false
		}
		if class.Defines("__getattribute__") || member != nil && !isPlainMember(member) {
			return true
		}
		return member == nil && !slices.Contains(class.Hot, name) && (class.Foreign || class.Attribute(name) == hints.Nothing)
	})
}

// isPlainMember reports whether a class's body binds a number or a container to a name.
func isPlainMember(member *hints.Member) bool {
	return member != nil && member.Kind <= hints.Computed && core.OperandKind(member.Type) != core.Unknown
}

// probe looks a name up through a cache that suits the number of likely classes.
func probe(b *core.Builder, prim *ir.Prim, owner *core.Value, name string) ir.Value {
	hint, classes := owner.Hint.Sole(), core.ClassesOfValue(owner)
	switch {
	case prim != peekAttr:
	case hint.Kind == hints.Module:
		prim = peekModuleAttr
	case hint.Kind == hints.ClassType:
		prim = peekClassAttr
		b.OutlivesUse(owner)
	case len(classes) <= 1 && hint.Fields != nil || len(classes) == 1 && classes[0].NamedTuple:
		prim = peekNamedItem
	case len(classes) > 0 && classes[0].HasSlots():
		prim = peekSlot
	}
	if len(classes) > 1 {
		prim = ofSeveral[prim]
	} else if len(classes) == 1 && inDict[prim] != nil && (classes[0].OnBuiltin || len(classes[0].Hot) > core.MostFields) {
		prim = inDict[prim]
	}
	return b.Emit(prim, b.Object(owner), b.Body.Str(name))
}

func getAttr(b *core.Builder, op *ir.Op) bool {
	owner, name := b.Operand(op.Args[0]), b.NameArg(op, 1)
	if i := slices.Index(owner.Names, name); owner.Kind == core.VirtualInstance && i >= 0 {
		checkClass(b, owner)
		return b.Answer(op, owner.Parts[i+1])
	}
	if inlineProperty(b, op, owner, name) {
		return true
	}
	if owner.Kind == core.VirtualInstance {
		b.Materialise(owner)
	}
	if hint := owner.Hint.Sole(); isModule(owner) && isWorthGuarding(b, op) || hint.Kind == hints.ClassType && isEnumMember(hint.Class, name) {
		return b.Answer(op, b.ReadOnce(core.PartOf(owner, name), func() ir.Value { return probe(b, peekAttr, owner, name) }))
	}
	found := readData(b, owner, name)
	return found != nil && b.Answer(op, found)
}

func isEnumMember(class *hints.Class, name string) bool {
	// These two are reached through a descriptor.
	return class.Enum && class.Members[name] != nil && class.Members[name].Kind <= hints.Computed && name != "name" && name != "value"
}

// readData reads an attribute of a real object, or gives nil if that is not likely to be plain data.
func readData(b *core.Builder, owner *core.Value, name string) *core.Value {
	var read func() ir.Value
	if class, number := fieldNumber(owner, name); number >= 0 {
		read = func() ir.Value {
			return b.Emit(field, fieldsIn(b, owner, class), b.ShapeNames(class), b.Body.Int(number), b.Object(owner))
		}
	} else if class, number := wideNumber(owner, name); number >= 0 && b.Walked().Name != "__init__" {
		read = func() ir.Value {
			return b.Emit(core.PlaceContent, placeInWide(b, owner, class, number), b.Object(owner))
		}
	} else if holdsData(owner, name) {
		read = func() ir.Value { return probe(b, peekAttr, owner, name) }
	} else {
		return nil
	}
	return b.ReadOnce(core.PartOf(owner, name), read)
}

func setAttr(b *core.Builder, op *ir.Op) bool {
	owner, name, v := b.Operand(op.Args[0]), b.NameArg(op, 1), b.Operand(op.Args[2])
	class, number := fieldNumber(owner, name)
	if owner.Kind == core.VirtualInstance && number >= 0 && mayBePart(b, v, owner) {
		checkClass(b, owner)
		if i := slices.Index(owner.Names, name); i >= 0 {
			owner.Parts[i+1] = v
		} else {
			owner.Names, owner.Parts = append(slices.Clip(owner.Names), name), append(owner.Parts, v)
		}
		b.Reshadow(owner)
		return b.Saved()
	}
	isLeaf := replacesLeaf(b, owner, name, v)
	if wide, number := wideNumber(owner, name); number >= 0 {
		return isLeaf && storeInWide(b, owner, wide, number, v)
	}
	// The general form has no guard, and is nearly as good for an object.
	if !b.IsUnboxed(v) && !b.IsInlining() && owner.Fields == ir.NoValue && (number < 0 || !b.InLoop() && owner.Hint.Open) {
		return false
	}
	classes := core.ClassesOfValue(owner)
	intercepts := func(class *hints.Class) bool { return class.Defines("__setattr__") }
	// Only __init__ can be expected to set a hot attribute for the first time.
	mayLack := func(class *hints.Class) bool {
		wasRead := b.Read[core.PartOf(owner, name)] != nil && class.Member(name) == nil
		return class.Foreign || !slices.Contains(class.Hot, name) && !wasRead
	}
	overwrites := len(classes) > 0 && holdsData(owner, name) && b.Walked().Name != "__init__" && !slices.ContainsFunc(classes, mayLack)
	if number < 0 && !overwrites || slices.ContainsFunc(classes, intercepts) {
		return false
	}
	if owner.Kind.IsVirtual() {
		b.Materialise(owner)
	}
	var store func(place ir.Value, owner *core.Value)
	if isLeaf {
		store = b.PrepareLeafStore(name, v)
	} else {
		store = b.PrepareStore(v)
	}
	if number < 0 {
		store(probe(b, attrPlace, owner, name), owner)
		return b.Saved()
	}
	fields := fieldsIn(b, owner, class)
	if b.IsFirstSinceEffect(core.PartOf(owner, storableMark)) {
		b.Emit(requireStorable, b.ShapeNames(class))
	}
	store(b.Emit(fieldToSet, fields, b.ShapeNames(class), b.Body.Int(number)), owner)
	return b.Saved()
}

// storableMark stands among an owner's attributes for the check that they may be overwritten in place.
const storableMark = "<storable>"

// replacesLeaf reports whether a store is of a leaf, to an attribute that is likely to hold only those.
func replacesLeaf(b *core.Builder, owner *core.Value, name string, v *core.Value) bool {
	return v.IsLeaf() && !slices.ContainsFunc(core.ClassesOfValue(owner), func(class *hints.Class) bool {
		held := class.Attribute(name)
		return !core.HoldsLeaves(held) || held.Open && !b.IsUnboxed(v) && v.Kind != core.Boolean
	})
}

func isModule(v *core.Value) bool {
	return v.Kind == core.Unknown && v.Hint.Sole().Kind == hints.Module
}

// isWorthGuarding reports whether enough is known of what an operation reads from a module.
func isWorthGuarding(b *core.Builder, op *ir.Op) bool {
	hint := b.HintOf(op.Out[0])
	kind := hint.Sole().Kind
	return core.OperandKind(hint) != core.Unknown || kind == hints.Func || kind == hints.ClassType || kind == hints.Instance || kind == hints.Module
}

// mayBePart reports whether an instance stays virtual when it gains a value. One
// that a local holds may live long, and must then keep nothing alive.
func mayBePart(b *core.Builder, v, owner *core.Value) bool {
	return !v.Holds(owner) && (!b.IsInLocal(owner) || !b.HasLifetime(v))
}

func typeOf(b *core.Builder, v *core.Value) ir.Value {
	if v.Kind == core.VirtualInstance {
		return b.Object(v.Parts[0])
	}
	return b.Inert(b.Emit(typeOfObject, b.Object(v)))
}
