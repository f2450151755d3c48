package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A shape is a class's hot symbol table: where its instances keep each attribute that
// __init__ sets. It is known by a tuple of names, and bound to a class at run time.

// MostFields is PL_SHAPE_FIELDS. CPython shares only so many keys among instances.
const MostFields = 29

// ShapeCache is shared by all the operations of a module that name one shape.
var ShapeCache = ir.Cache{Kind: "Shape", ModuleWide: true}

// WideCache is the same for a class with more attributes than that, whose instances have dicts.
var WideCache = ir.Cache{Kind: "Wide", ModuleWide: true}

// newShaped(class, names, order, values...) makes an instance with its attributes.
var newShaped = &ir.Prim{
	Name: "new_instance_with", Args: ir.Takes(ir.Object, ir.Name, ir.Name), Rest: ir.Object, Cache: ShapeCache.By(1),
	Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(3), Effect: ir.Allocates,
}

// newInOrder is newShaped for a few attributes that are the first of the shape, in its order.
var newInOrder = func() *ir.Prim {
	prim := *newShaped
	prim.Name, prim.Hot = "new_in_order", true
	return &prim
}()

func makerOf(v *Value) *ir.Prim {
	const mostInline = 8
	if fields := FieldsOf(v.Class); len(v.Names) <= mostInline && slices.Equal(v.Names, fields[:len(v.Names)]) && !v.Class.HasSlots() {
		return newInOrder
	}
	return newShaped
}

// FieldsOf lists the attributes in a class's shape, which is its hot symbol table.
func FieldsOf(class *hints.Class) []string {
	fields := class.Hot
	if class.Dataclass {
		fields = class.Fields
	}
	if class.Foreign || len(fields) > MostFields || class.Defines("__getattribute__") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		// Any other member may be a descriptor.
		member := class.Member(name)
		return member != nil && member.Kind != hints.Data
	})
}

// ShapeNames returns the constant that identifies a class's shape.
func (b *Builder) ShapeNames(class *hints.Class) ir.Value {
	return b.Body.Const(b.Body.Module.Constants.Names(append([]string{class.QualName}, FieldsOf(class)...)))
}

// fieldOrder gives the number in the shape of each attribute of a virtual instance.
func (b *Builder) fieldOrder(v *Value) ir.Value {
	fields := FieldsOf(v.Class)
	order := make([]byte, len(v.Names))
	for i, name := range v.Names {
		order[i] = byte(slices.Index(fields, name))
	}
	return b.Body.Const(b.Body.Module.Constants.Bytes(string(order)))
}

// ShapeArgs are the arguments of a guard that may bind a shape to another class,
// which it must not do while this path relies on the present binding.
func (b *Builder) ShapeArgs(subject ir.Value, class *hints.Class) []ir.Value {
	args := []ir.Value{subject, b.ShapeNames(class), b.ShapeNames(class)}
	check := func(v *Value) {
		if v.Class != nil && (v.Fields != ir.NoValue || v.Checked) && b.ShapeNames(v.Class) == args[1] {
			args[2] = b.Body.Null()
		}
	}
	b.eachValue(check)
	for _, v := range b.Read {
		check(v)
	}
	return args
}

// ClassesOfValue returns the classes that a value is likely to be an instance of.
func ClassesOfValue(v *Value) []*hints.Class {
	switch {
	case v.Kind == VirtualInstance, v.Fields != ir.NoValue:
		return []*hints.Class{v.Class}
	case v.Kind != Unknown:
		return nil
	}
	return v.Hint.Classes()
}
