package infer

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// An array of NumPy's, or one of its scalars, is a value whose name is that of a [dtype.Shaped].
// This file follows them through subscripts, attributes and operators.

func (in *inferrer) shaped(t dtype.Type, dimensions int) set {
	return in.named(Other, dtype.Shaped{Type: t.Strong(), Dimensions: dimensions}.Name()).alone
}

func (v *value) asShaped() (dtype.Shaped, bool) {
	if v.kind != Other {
		return dtype.Shaped{}, false
	}
	return dtype.Parse(v.name)
}

func (v *value) isShaped() bool {
	_, ok := v.asShaped()
	return ok
}

var pythonDtypes = map[Kind]dtype.Type{Bool: dtype.PyBool, Int: dtype.PyInt, Float: dtype.PyFloat}

// operandsIn returns the numbers and arrays among some values.
func operandsIn(values set) (operands []dtype.Shaped) {
	for _, v := range values {
		if shaped, ok := v.asShaped(); ok {
			operands = append(operands, shaped)
		} else if t, ok := pythonDtypes[v.kind]; ok {
			operands = append(operands, dtype.Shaped{Type: t})
		}
	}
	return operands
}

func broadcast(a, b int) int {
	if a == dtype.SomeDimensions || b == dtype.SomeDimensions {
		return dtype.SomeDimensions
	}
	return max(a, b)
}

// lessBy takes away dimensions.
func lessBy(dimensions, count int) int {
	if dimensions == dtype.SomeDimensions {
		return dimensions
	}
	return max(dimensions-count, 0)
}

// elementwise returns what a function of two operands gives, where it has their common type as its input.
func (in *inferrer) elementwise(left, right set, result func(common dtype.Type) dtype.Type) (values set) {
	for _, a := range operandsIn(left) {
		for _, b := range operandsIn(right) {
			dimensions := broadcast(a.Dimensions, b.Dimensions)
			for _, isWeak := range [...]bool{true, dimensions != 0} {
				t := dtype.None
				if a.Type != dtype.None && b.Type != dtype.None {
					t = result(dtype.Common(a.Type, b.Type, isWeak))
				} else if a.Type == dtype.Float64 || b.Type == dtype.Float64 || result(dtype.Int64) == dtype.Bool {
					t = result(dtype.Float64)
				}
				values = in.union(values, in.shaped(t, dimensions))
			}
		}
	}
	return values
}

// onShaped returns what an operator gives on those pairs of operands of which one is NumPy's.
func (in *inferrer) onShaped(op dom.Kind, n *python.Node, left, right set, result func(dtype.Type) dtype.Type) (values set) {
	ours, theirs := left.filter((*value).isShaped), right.filter((*value).isShaped)
	if len(ours) == 0 && len(theirs) == 0 {
		return nil
	}
	in.voteBesideShaped(left, theirs)
	in.voteBesideShaped(right, ours)
	if op == python.MatMult {
		return in.product(left, right)
	}
	if n.Kind == python.AugAssign {
		values = ours.filter(isArray)
		left, ours = left.filter(func(v *value) bool { return !isArray(v) }), ours.filter(func(v *value) bool { return !isArray(v) })
	}
	values = in.union(values, in.union(in.elementwise(ours, right, result), in.elementwise(left, theirs, result)))
	// Whatever an array meets, an array comes of it.
	for _, side := range [...][2]set{{ours, right}, {theirs, left}} {
		if arrays := side[0].filter(isArray); !side[1].known() {
			values = in.union(values, in.elementwise(arrays, arrays, result))
		}
	}
	return values
}

func isArray(v *value) bool { return v.kind == Other && dtype.NamesArray(v.name) }

// voteBesideShaped takes what is combined with one of NumPy's scalars for a number of Python's.
func (in *inferrer) voteBesideShaped(values, others set) {
	for _, other := range operandsIn(others) {
		if other.Dimensions == 0 && dtype.Ints.Has(other.Type) {
			in.vote(values, Int, plausible)
		} else if other.Dimensions == 0 {
			in.vote(values, Float, plausible)
		}
	}
}

func (in *inferrer) shapedArithmetic(op dom.Kind, n *python.Node, left, right set) set {
	return in.onShaped(op, n, left, right, func(common dtype.Type) dtype.Type {
		if op == python.Div {
			return dtype.Quotient(common)
		}
		return common
	})
}

func toBool(dtype.Type) dtype.Type { return dtype.Bool }

// product is for @ and dot.
func (in *inferrer) product(left, right set) (values set) {
	for _, a := range operandsIn(left) {
		for _, b := range operandsIn(right) {
			t, dimensions := dtype.None, broadcast(a.Dimensions, b.Dimensions)
			if a.Type != dtype.None && b.Type != dtype.None {
				t = dtype.Common(a.Type, b.Type, true)
			}
			if a.Dimensions == 1 || b.Dimensions == 1 {
				dimensions = lessBy(dimensions, 1)
			}
			values = in.union(values, in.shaped(t, dimensions))
		}
	}
	return values
}

// shapedItem returns an element, a view or a selection of an array.
func (in *inferrer) shapedItem(array dtype.Shaped, indices set, index *python.Node) set {
	parts, partValues := []*python.Node{index}, []set{indices}
	if tuples := indices.only(1 << Tuple); len(tuples) > 0 && tuples[0].fixed {
		partValues = in.itemsOf(tuples[0])
		if parts = index.List(python.FElts); len(parts) != len(partValues) {
			parts = make([]*python.Node, len(partValues))
		}
	}
	dimensions, taken, selected := array.Dimensions, 0, 0
	for i, values := range partValues {
		picker := slices.IndexFunc(values, isArray)
		switch {
		case len(values) == 0 && index != nil:
			return nil
		case parts[i].Is(python.Slice), slices.ContainsFunc(values, func(v *value) bool { return v.name == "ellipsis" }):
		case values.kinds() == 1<<None:
			taken--
		case picker >= 0:
			by, _ := values[picker].asShaped()
			if by.Type == dtype.Bool {
				taken, selected = taken+max(by.Dimensions, 1), 1
			} else {
				taken, selected = taken+1, broadcast(selected, by.Dimensions)
			}
		case values.kinds().has(List):
			taken, selected = taken+1, 1
		default:
			in.vote(values, Int, likely)
			taken++
		}
	}
	switch {
	case dimensions == dtype.SomeDimensions && taken == len(parts) && selected == 0:
		dimensions = 0
	case dimensions == dtype.SomeDimensions || selected == dtype.SomeDimensions:
		dimensions = dtype.SomeDimensions
	default:
		dimensions = lessBy(dimensions, taken) + selected
	}
	return in.shaped(array.Type, dimensions)
}

// dtypeName is that of a value which is an array's dtype. Its self is a scalar of that type.
const dtypeName = "numpy.dtype"

func (in *inferrer) shapedAttribute(v *value, name string, n *python.Node) set {
	array, _ := v.asShaped()
	switch name {
	case "shape", "strides":
		if array.Dimensions == dtype.SomeDimensions {
			return in.filled(Tuple, "", n, in.scalars[Int])
		}
		return in.tuple(n, nil, slices.Repeat([]set{in.scalars[Int]}, array.Dimensions)...).alone
	case "size", "ndim", "itemsize", "nbytes":
		return in.scalars[Int]
	case "T", "real":
		return v.alone
	case "dtype":
		made, _ := in.intern(identity{kind: Other, name: dtypeName, self: in.shaped(array.Type, 0)[0]})
		return made.alone
	}
	if numpyFunctions[name] == nil {
		return in.unknownAt(n)
	}
	method, _ := in.intern(identity{kind: Builtin, name: arrayMethodPrefix + name, self: v})
	return method.alone
}
