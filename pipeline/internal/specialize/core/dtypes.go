package core

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// A scalar of NumPy's is held as a number and a tag, which is its [dtype.Type]. The tag is a
// literal where only one type is possible. It may also name one of Python's types, so a
// variable that starts as 0 and goes on as a float64 needs no box where the two meet.

var (
	// tagOfBox(object, set) guards that an object has one of some types.
	tagOfBox = ir.Guard("np_type_of", ir.Int, ir.Object, ir.Int)
	// numberInBox(object, tag) fails for an int that the kind cannot hold.
	numberInBox = map[Kind]*ir.Prim{
		NumPyInt:   ir.Guard("np_int_in", ir.Int, ir.Object, ir.Int),
		NumPyFloat: ir.Guard("np_float_in", ir.Float, ir.Object, ir.Int),
	}
	tagOfMixed = ir.Computation("np_type_of_mixed", ir.Int, ir.Bool)
)

// IsNumPy reports whether a kind is held as a number and a tag.
func (k Kind) IsNumPy() bool { return k == NumPyInt || k == NumPyFloat }

// KindForDtypes returns the kind that holds numbers of some types.
func KindForDtypes(types dtype.Set) Kind {
	if types&dtype.Floats != 0 {
		return NumPyFloat
	}
	return NumPyInt
}

var dtypesOfKinds = map[Kind]dtype.Set{
	Boolean: dtype.Of(dtype.PyBool), Integer: dtype.Of(dtype.PyInt), Float: dtype.Of(dtype.PyFloat),
	Mixed: dtype.Of(dtype.PyInt) | dtype.Of(dtype.PyFloat),
}

// ShapedOf returns the array or the scalar of NumPy's that a hint, which is no union, names.
func ShapedOf(hint *hints.Type) (dtype.Shaped, bool) {
	if hint.Kind != hints.Other {
		return dtype.Shaped{}, false
	}
	return dtype.Parse(hint.Name)
}

// dtypesOfHint returns the types of number that a hint allows, or none unless it allows only numbers and some are NumPy's.
func dtypesOfHint(hint *hints.Type) (types dtype.Set) {
	for _, alternative := range hint.Present() {
		if shaped, ok := ShapedOf(alternative); ok && shaped.Dimensions == 0 {
			types |= shaped.Types()
		} else if own := dtypesOfKinds[KindOf(alternative)]; own != 0 {
			types |= own
		} else {
			return 0
		}
	}
	switch {
	case types.Within(dtype.Python):
		return 0
	case hint.Open && types&dtype.Floats != 0:
		return types | dtypesOfKinds[Mixed]
	case hint.Open:
		return types | dtypesOfKinds[Integer]
	}
	return types
}

// LikelyDtypes returns the types that a number has or is expected to have, and none for anything else.
func (v *Value) LikelyDtypes() dtype.Set {
	switch k := v.Likely(); {
	case v.Kind.IsNumPy():
		return v.Dtypes
	case k.IsNumPy():
		return dtypesOfHint(v.Hint)
	default:
		return dtypesOfKinds[k]
	}
}

// Tag returns the literal for a type.
func (b *Builder) Tag(t dtype.Type) ir.Value { return b.Body.Int(int(t)) }

// NewNumPy makes a number of one of some types. It needs no tag if there is only one.
func (b *Builder) NewNumPy(raw, tag ir.Value, types dtype.Set) *Value {
	v := b.NewValue(Value{Kind: NumPyInt, Raw: raw, Whole: tag, Dtypes: types, Bounds: interval.Any})
	if b.Body.Values[raw].Type == ir.Float {
		v.Kind, v.Bounds = NumPyFloat, interval.Interval{}
	}
	b.pinTag(v)
	return v
}

func (b *Builder) pinTag(v *Value) {
	if t := v.Dtypes.Sole(); t != dtype.None {
		v.Whole = b.Tag(t)
	}
}

// TagOf returns the tag of any unboxed number.
func (b *Builder) TagOf(v *Value) ir.Value {
	switch {
	case v.Kind.IsNumPy():
		return v.Whole
	case v.Kind == Mixed:
		return b.Emit(tagOfMixed, v.Whole)
	}
	return b.Tag(dtypesOfKinds[v.Kind].Sole())
}

// unboxNumPy guards that a plain object is a number of one of some types.
func (b *Builder) unboxNumPy(v *Value, k Kind, types dtype.Set) {
	object := b.Object(v)
	v.Kind, v.Dtypes, v.Bounds = k, types, BoundsOfKind(k)
	v.Whole = b.Emit(tagOfBox, object, b.Body.Int(int(types)))
	b.pinTag(v)
	v.Raw = b.Emit(numberInBox[k], object, v.Whole)
}

// asNumPy returns the number and the tag by which a kind holds a value.
func (b *Builder) asNumPy(v *Value, k Kind) []ir.Value {
	raw := b.AsInt(v).Raw
	if k == NumPyFloat && v.Kind.rawType() != ir.Float {
		raw = b.Emit(toFloat, raw)
	}
	return []ir.Value{raw, b.TagOf(v)}
}

// joinNumPy returns the kind that holds both of two numbers, of which one is NumPy's, or else Unknown.
func (f form) joinNumPy(g form) (Kind, dtype.Set) {
	types, k := dtype.Set(0), NumPyInt
	for _, h := range [...]form{f, g} {
		if h.unsure || !h.kind.IsNumber() && !h.kind.IsNumPy() {
			return Unknown, 0
		}
		if types |= h.dtypes | dtypesOfKinds[h.kind]; h.kind.rawType() == ir.Float {
			k = NumPyFloat
		}
	}
	isInexact := func(h form) bool {
		return h.kind == Integer && !h.bounds.Within(interval.ExactInDouble) || h.kind == NumPyInt && !h.dtypes.Bounds().Within(interval.ExactInDouble)
	}
	if !f.kind.IsNumPy() && !g.kind.IsNumPy() || k == NumPyFloat && (isInexact(f) || isInexact(g)) {
		return Unknown, 0
	}
	return k, types
}
