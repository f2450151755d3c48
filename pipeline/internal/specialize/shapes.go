package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A shape is a class's hot symbol table: where its instances keep each attribute that
// __init__ sets. It is known by a tuple of names, and bound to a class at run time.

// mostFields is PL_SHAPE_FIELDS. CPython shares only so many keys among instances.
const mostFields = 28

// shapeCache is shared by all the operations of a module that name one shape.
var shapeCache = ir.Cache{Kind: "Shape", ModuleWide: true}

// newShaped(class, names, order, values...) makes an instance with its attributes.
var newShaped = &ir.Prim{
	Name: "new_instance_with", Args: ir.Takes(ir.Object, ir.Name, ir.Name), Rest: ir.Object, Cache: shapeCache.By(1),
	Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(3), Effect: ir.Allocates,
}

// fieldsOf lists the attributes in a class's shape, which is its hot symbol table.
func fieldsOf(class *hints.Class) []string {
	fields := class.Hot
	if class.Dataclass {
		fields = class.Fields
	}
	if class.Foreign || len(fields) > mostFields || class.Defines("__getattribute__") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		// Any other member may be a descriptor.
		member := class.Member(name)
		return member != nil && member.Kind != hints.Data
	})
}

func (b *builder) shapeNames(class *hints.Class) ir.Value {
	return b.f.Const(b.f.Module.Constants.Names(append([]string{class.QualName}, fieldsOf(class)...)))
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
func (b *builder) shapeArgs(subject ir.Value, class *hints.Class) []ir.Value {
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

// classesOfValue returns the classes that a value is likely to be an instance of.
func classesOfValue(v *value) []*hints.Class {
	switch {
	case v.kind == virtualInstance, v.fields != ir.NoValue:
		return []*hints.Class{v.class}
	case v.kind != unknown:
		return nil
	}
	return v.hint.Classes()
}
