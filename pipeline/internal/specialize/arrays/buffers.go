package arrays

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/pipeline/internal/specialize/numbers"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// An array.array, a memoryview of one dimension and a bytearray have the same loads and
// stores as an ndarray, and so get kernels too. Their items are Python's own ints and floats.

// bufferClass has the primitives that describe a buffer of one class. Each takes the object.
type bufferClass struct {
	// requireItems takes a set of types too, and gives the tag of the items.
	requireItems *ir.Prim
	data, length *ir.Prim
	// These are nil if the items always lie side by side, and may always be written.
	stride, requireWriteable *ir.Prim
}

var bufferClasses = map[string]*bufferClass{
	"array.array": {
		requireItems: ir.Guard("array_type", ir.Int, ir.Object, ir.Int).With(ir.Cache{Kind: "Array"}),
		data:         ir.Computation("array_data", ir.Address, ir.Object), length: ir.Computation("size", ir.Int, ir.Object),
	},
	"bytearray": {
		requireItems: ir.Guard("bytearray_type", ir.Int, ir.Object, ir.Int),
		data:         ir.Computation("bytearray_data", ir.Address, ir.Object), length: ir.Computation("size", ir.Int, ir.Object),
	},
	"memoryview": {
		requireItems: ir.Guard("view_type", ir.Int, ir.Object, ir.Int),
		data:         ir.Computation("view_data", ir.Address, ir.Object), length: ir.Computation("view_length", ir.Int, ir.Object),
		stride: ir.Computation("view_stride", ir.Int, ir.Object), requireWriteable: ir.Guard("view_is_writeable", ir.Void, ir.Object),
	},
}

// bufferOf returns the likely class of a buffer, or nil, and the likely types of its items.
func bufferOf(v *core.Value) (*bufferClass, dtype.Set) {
	hint := v.Hint.Sole()
	switch class := bufferClasses[hint.Name]; {
	case v.Likely() == core.Bytearray:
		return bufferClasses["bytearray"], dtype.Of(dtype.Uint8)
	case v.Kind != core.Unknown || hint.Kind != hints.Other || class == nil:
	case core.KindOf(hint.Elem) == core.Float:
		return class, dtype.Floats & dtype.NumPy
	case core.KindOf(hint.Elem) == core.Integer:
		return class, dtype.Ints & dtype.NumPy
	}
	return nil, 0
}

// isBuffer reports whether a value is likely to be one. A bytearray is a sequence too, which does as well outside loops.
func isBuffer(v *core.Value, inLoop bool) bool {
	class, _ := bufferOf(v)
	return class != nil && (inLoop || v.Likely() != core.Bytearray)
}

// buffer is an object that has been checked.
type buffer struct {
	array
	class *bufferClass
}

func openBuffer(b *core.Builder, v *core.Value) (opened buffer, tag ir.Value) {
	class, types := bufferOf(v)
	opened = buffer{array{Builder: b, owner: v, layout: layout{types, 1}}, class}
	return opened, opened.once("items", func() ir.Value { return b.Emit(class.requireItems, b.Object(v), b.Body.Int(int(types))) })
}

func (a buffer) read(prim *ir.Prim) ir.Value {
	return a.once(prim.Name, func() ir.Value { return a.Emit(prim, a.Object(a.owner)) })
}

func lengthOfBuffer(b *core.Builder, v *core.Value) *core.Value {
	a, _ := openBuffer(b, v)
	return b.NewInt(a.read(a.class.length), interval.Sizes)
}

func placeInBuffer(b *core.Builder, v, index *core.Value) (buffer, place) {
	at := plainInt(b, b.Number(index), dtype.Ints)
	a, tag := openBuffer(b, v)
	p := place{data: a.read(a.class.data), offset: b.Emit(CheckIndex, at.Raw, a.read(a.class.length)), tag: b.Tag(a.types.Sole())}
	if a.class.stride != nil {
		p.offset = numbers.Unchecked(b, ir.Mul, p.offset, b.Emit(Expected, a.read(a.class.stride), b.Body.Int(1)))
	}
	if a.types.Sole() == dtype.None {
		p.tag = b.Emit(Expected, tag, b.Tag(likeliestIn(v, a.types)))
	}
	return a, p
}

// likeliestIn returns the type that a buffer's items most often have: a memoryview's are bytes, and an array's are C's ints.
func likeliestIn(v *core.Value, types dtype.Set) dtype.Type {
	switch {
	case types.Has(dtype.Float64):
		return dtype.Float64
	case v.Hint.Sole().Name == "memoryview":
		return dtype.Uint8
	}
	return dtype.Int32
}

func getFromBuffer(b *core.Builder, op *ir.Op) bool {
	v, index := b.Operand(op.Args[0]), b.Operand(op.Args[1])
	if !isBuffer(v, b.InLoop()) || !isIndex(index) {
		return false
	}
	a, p := placeInBuffer(b, v, index)
	if a.types.Within(dtype.Floats) {
		return b.Answer(op, b.NewScalar(core.Float, b.Emit(LoadFloat, p.data, p.offset, p.tag)))
	}
	return b.Answer(op, plainNumber(b, a.load(p)))
}

func setInBuffer(b *core.Builder, op *ir.Op) bool {
	v, index, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]), b.Operand(op.Args[2])
	class, types := bufferOf(v)
	holdsFloats := types.Within(dtype.Floats)
	if !isBuffer(v, b.InLoop()) || !isIndex(index) || item.LikelyDtypes() == 0 || !holdsFloats && !isIndex(item) && item.Likely() != core.Boolean {
		return false
	}
	b.Number(item)
	a, p := placeInBuffer(b, v, index)
	if class.requireWriteable != nil {
		b.Emit(class.requireWriteable, b.Object(v))
	}
	if !holdsFloats {
		item = plainInt(b, item, dtype.Ints|dtype.Of(dtype.PyBool))
	}
	a.store(p, item)
	return b.Saved()
}
