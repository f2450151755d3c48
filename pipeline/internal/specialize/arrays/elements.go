package arrays

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// layout is what is likely of an array. It has no types if the value is not likely to be one.
type layout struct {
	types      dtype.Set
	dimensions int
}

func layoutOfHint(hint *hints.Type) (l layout) {
	for _, alternative := range hint.Present() {
		shaped, ok := core.ShapedOf(alternative)
		switch {
		case !ok || shaped.Dimensions == 0:
			return layout{}
		case l.types == 0 || l.dimensions == dtype.SomeDimensions:
			l.dimensions = shaped.Dimensions
		case shaped.Dimensions != l.dimensions && shaped.Dimensions != dtype.SomeDimensions:
			return layout{}
		}
		l.types |= shaped.Types()
	}
	return l
}

func layoutOf(v *core.Value) layout {
	switch v.Kind {
	case core.VirtualRow:
		l := layoutOf(v.Parts[0])
		l.dimensions--
		return l
	case core.Unknown:
		return layoutOfHint(v.Hint)
	}
	return layout{}
}

func isArray(v *core.Value) bool { return layoutOf(v).types != 0 }

// IsIterable reports whether a value is likely to be an array whose rows or elements a loop can take in place.
func IsIterable(v *core.Value) bool { return isArray(v) && layoutOf(v).dimensions > 0 }

// array is an object that has been checked, and the indices that its virtual rows have taken so far.
type array struct {
	*core.Builder
	layout
	owner   *core.Value
	header  ir.Value
	leading []*core.Value
}

// open guards that a value is an array of a layout. With no types, it may hold anything.
func open(b *core.Builder, v *core.Value, l layout) array {
	a := array{Builder: b, layout: l, owner: v}
	for ; a.owner.Kind == core.VirtualRow; a.owner = a.owner.Parts[0] {
		a.leading = slices.Insert(a.leading, 0, a.owner.Parts[1])
		a.dimensions++
	}
	a.header = a.once(fmt.Sprint("header", a.layout), func() ir.Value {
		return b.Emit(requireArray, b.Object(a.owner), b.Body.Int(int(a.types)), b.Body.Int(max(a.dimensions, 0)))
	})
	return a
}

// once reads a part of the header, unless that has been done since other code last ran.
func (a array) once(part string, read func() ir.Value) ir.Value {
	key := core.PartOf(a.owner, "<"+part+">")
	if a.Read[key] == nil {
		a.Read[key] = a.NewValue(core.Value{Kind: core.Word, Raw: read()})
	}
	return a.Read[key].Raw
}

func (a array) extent(axis int) *core.Value {
	return a.NewInt(a.once(fmt.Sprint("extent", axis), func() ir.Value { return a.Emit(extentOf, a.header, a.Body.Int(axis)) }), interval.Sizes)
}

// tag returns the type of the elements, as it is in the header.
func (a array) tag() ir.Value {
	if t := a.types.Sole(); t != dtype.None {
		return a.Tag(t)
	}
	return a.once("type", func() ir.Value { return a.Emit(typeOf, a.header) })
}

// place is where an element is, as loads and stores take it.
type place struct{ data, offset, tag ir.Value }

// placeOf checks an index on each axis that is left. The last may be known to be inside.
func (a array) placeOf(indices []*core.Value, isInside bool) place {
	p := place{data: a.once("data", func() ir.Value { return a.Emit(dataOf, a.header) }), tag: a.tag()}
	for axis, index := range slices.Concat(a.leading, indices) {
		at, isLast := index.Raw, axis == a.dimensions-1
		if !isInside || !isLast {
			at = a.Emit(CheckIndex, at, a.extent(axis).Raw)
		}
		stride := a.once(fmt.Sprint("stride", axis), func() ir.Value {
			stride := a.Emit(strideOf, a.header, a.Body.Int(axis), p.tag)
			if isLast {
				return a.Emit(Expected, stride, a.Body.Int(1))
			}
			return stride
		})
		if step := numbers.Unchecked(a.Builder, ir.Mul, at, stride); axis == 0 {
			p.offset = step
		} else {
			p.offset = numbers.Unchecked(a.Builder, ir.Add, p.offset, step)
		}
	}
	if a.types.Sole() == dtype.None {
		p.tag = a.once(fmt.Sprint("expected", a.types), func() ir.Value { return a.Emit(Expected, p.tag, a.Tag(a.types.Likeliest())) })
	}
	return p
}

func (a array) load(p place) *core.Value {
	if core.KindForDtypes(a.types) == core.NumPyFloat {
		raw := a.Emit(LoadFloat, p.data, p.offset, p.tag)
		if a.types != dtype.Of(dtype.Float64) {
			a.Emit(CheckLoad, raw, p.tag, p.data, p.offset)
		}
		return a.NewNumPy(raw, p.tag, a.types)
	}
	raw := a.Emit(LoadInt, p.data, p.offset, p.tag)
	if a.types.Has(dtype.Uint64) {
		a.Emit(RequireFits, raw, p.tag)
	}
	return a.NewNumPy(raw, p.tag, a.types)
}

// store takes an unboxed number.
func (a array) store(p place, v *core.Value) {
	prim, stored := StoreInt, converted(a.Builder, v, p.tag, a.types)
	if stored.Kind == core.NumPyFloat {
		prim = StoreFloat
	}
	a.Emit(prim, p.data, p.offset, p.tag, stored.Raw)
	a.Wrote()
}

// Length guards that a value is an array, and returns its first extent.
func Length(b *core.Builder, v *core.Value) *core.Value {
	l := layout{dimensions: dtype.SomeDimensions}
	if v.Kind == core.VirtualRow {
		l.dimensions = layoutOf(v).dimensions
	}
	a := open(b, v, l)
	return a.extent(len(a.leading))
}

// ItemOf gives the row or the element of an array at an index that is within its [Length].
func ItemOf(b *core.Builder, v *core.Value, index ir.Value) *core.Value {
	l := layoutOf(v)
	if !IsIterable(v) {
		l = layout{dtype.NumPy, 1}
	}
	a, at := open(b, v, l), b.NewInt(index, interval.Sizes)
	if l.dimensions > 1 {
		return b.NewVirtual(core.VirtualRow, v, at)
	}
	return a.load(a.placeOf([]*core.Value{at}, true))
}

// isIndex reports whether a value is likely to be an int, of Python's or NumPy's. A bool would be a mask.
func isIndex(v *core.Value) bool {
	types := v.LikelyDtypes()
	return types.Within(dtype.Ints) && types != 0 || types&dtype.Signed != 0 && types&dtype.Unsigned != 0
}

// indicesIn returns the parts of a subscript if they are all likely to be ints, and else nil.
func indicesIn(b *core.Builder, key *core.Value) []*core.Value {
	indices := []*core.Value{key}
	if c := b.ConstantOf(key); c != nil && c.Kind == ir.TupleConstant {
		indices = nil
		for _, item := range c.Items {
			indices = append(indices, b.Constant(item))
		}
	} else if key.Kind == core.VirtualTuple {
		indices = slices.Clone(key.Parts)
	}
	if slices.ContainsFunc(indices, func(v *core.Value) bool { return !isIndex(v) }) {
		return nil
	}
	return indices
}

func unboxIndices(b *core.Builder, indices []*core.Value) []*core.Value {
	for i, v := range indices {
		indices[i] = plainInt(b, b.Number(v), dtype.Ints)
	}
	return indices
}

// subscripted returns the layout that an array is taken to have under some indices.
func subscripted(v *core.Value, indices []*core.Value) (l layout, ok bool) {
	if l = layoutOf(v); l.dimensions == dtype.SomeDimensions {
		l.dimensions = len(indices)
	}
	return l, l.types != 0 && len(indices) > 0 && len(indices) <= l.dimensions
}

func getElement(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if !isArray(v) {
		return false
	}
	indices := indicesIn(b, b.Operand(op.Args[1]))
	l, ok := subscripted(v, indices)
	if !ok {
		return false
	}
	if l.types == dtype.NumPy && b.Walked().IsIndex(op.Out[0]) {
		l.types &^= dtype.Floats
	}
	indices = unboxIndices(b, indices)
	if len(indices) == l.dimensions {
		a := open(b, v, l)
		return b.Answer(op, a.load(a.placeOf(indices, false)))
	}
	a := open(b, v, l)
	for i, index := range indices {
		at := b.Emit(CheckIndex, index.Raw, a.extent(len(a.leading)+i).Raw)
		v = b.NewVirtual(core.VirtualRow, v, b.NewInt(at, interval.Sizes))
	}
	return b.Answer(op, v)
}

func setElement(b *core.Builder, op *ir.Op) bool {
	v, item := b.Operand(op.Args[0]), b.Operand(op.Args[2])
	if !isArray(v) || item.LikelyDtypes() == 0 {
		return false
	}
	indices := indicesIn(b, b.Operand(op.Args[1]))
	l, ok := subscripted(v, indices)
	if !ok || len(indices) < l.dimensions {
		return false
	}
	indices = unboxIndices(b, indices)
	a := open(b, v, l)
	a.once("writeable", func() ir.Value {
		b.Emit(requireWriteable, a.header)
		return a.header
	})
	a.store(a.placeOf(indices, false), b.Number(item))
	return b.Saved()
}

// unpackElements is for `x, y = points[i]`.
func unpackElements(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	if l := layoutOf(v); l.types == 0 || l.dimensions != 1 {
		return false
	}
	b.Within(Length(b, v), interval.Exactly(int64(len(op.Out))))
	for i, temp := range op.Out {
		b.Define(temp, ItemOf(b, v, b.Body.Int(i)))
	}
	return b.Saved()
}

func getAttribute(b *core.Builder, op *ir.Op) bool {
	v := b.Operand(op.Args[0])
	l := layoutOf(v)
	switch name := b.NameArg(op, 1); {
	case l.types == 0:
	case name == "shape" && l.dimensions > 0:
		a := open(b, v, layout{dimensions: l.dimensions})
		var extents []*core.Value
		for axis := len(a.leading); axis < a.dimensions; axis++ {
			extents = append(extents, a.extent(axis))
		}
		return b.Answer(op, b.NewVirtual(core.VirtualTuple, extents...))
	case name == "size" && v.Kind == core.Unknown:
		return b.Answer(op, b.NewInt(b.Emit(sizeOf, open(b, v, layout{}).header), interval.NotNegative))
	case name == "ndim" && v.Kind == core.Unknown:
		return b.Answer(op, b.NewInt(b.Emit(dimensionsOf, open(b, v, layout{}).header), interval.Bytes))
	}
	return false
}
