// Package dtype is what pleach knows of NumPy's types of number: their ranges, the type
// that an operation on two of them gives, and how a likely type of an array is named.
//
// Python's own numbers are types here too, since they meet NumPy's in arithmetic and in
// variables: after `total = 0`, `total += a[i]` leaves an int or a float64 in total.
//
// The package serves pleach's own packages and is unstable: any release may change it.
package dtype

import (
	"iter"
	"math"
	"math/bits"
	"strings"

	"github.com/pleach/pleach/transforms/interval"
)

// Type is a type of number. NumPy's have the numbers that NumPy gives them, and the runtime relies on all.
type Type uint8

// The types.
const (
	Bool Type = iota
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	// None stands for a result that is an error, or of no type here.
	None
	_
	Float32
	Float64
	PyInt
	PyFloat
	PyBool
	// Count bounds the types.
	Count
)

var names = [Count]string{
	Bool: "bool", Int8: "int8", Uint8: "uint8", Int16: "int16", Uint16: "uint16", Int32: "int32", Uint32: "uint32",
	Int64: "int64", Uint64: "uint64", Float32: "float32", Float64: "float64",
}

// otherNames are the other attributes of the numpy module that name a type, and the codes that a string may give.
var otherNames = map[string]Type{
	"bool_": Bool, "byte": Int8, "ubyte": Uint8, "short": Int16, "ushort": Uint16, "intc": Int32, "uintc": Uint32,
	"int_": Int64, "intp": Int64, "uint": Uint64, "uintp": Uint64, "single": Float32, "double": Float64,
	"int": Int64, "float": Float64, "?": Bool, "b": Int8, "B": Uint8, "h": Int16, "H": Uint16, "i": Int32, "I": Uint32,
	"l": Int64, "L": Uint64, "f": Float32, "d": Float64, "i1": Int8, "u1": Uint8, "i2": Int16, "u2": Uint16,
	"i4": Int32, "u4": Uint32, "i8": Int64, "u8": Uint64, "f4": Float32, "f8": Float64,
}

// Named returns the type that NumPy calls by a name, such as float64, intc or "f4", or else None.
func Named(name string) Type {
	for t := range NumPy.All() {
		if names[t] == name {
			return t
		}
	}
	if t, known := otherNames[name]; known {
		return t
	}
	return None
}

// Set is some types.
type Set uint16

// The families.
const (
	Signed   Set = 1<<Int8 | 1<<Int16 | 1<<Int32 | 1<<Int64
	Unsigned Set = 1<<Uint8 | 1<<Uint16 | 1<<Uint32 | 1<<Uint64
	Ints         = Signed | Unsigned | 1<<PyInt
	Bools    Set = 1<<Bool | 1<<PyBool
	Floats   Set = 1<<Float32 | 1<<Float64 | 1<<PyFloat
	Python   Set = 1<<PyInt | 1<<PyFloat | 1<<PyBool
	Any          = Ints | Bools | Floats
	NumPy        = Any &^ Python
)

// Of returns the set of one type, which is empty for None.
func Of(t Type) Set { return 1 << t & Any }

// Has reports whether a type is in the set.
func (s Set) Has(t Type) bool { return s&(1<<t) != 0 }

// Within reports whether every type is in another set.
func (s Set) Within(other Set) bool { return s&^other == 0 }

// Sole returns the only type, or None.
func (s Set) Sole() Type {
	if bits.OnesCount16(uint16(s)) != 1 {
		return None
	}
	return Type(bits.TrailingZeros16(uint16(s)))
}

// All yields the types in order.
func (s Set) All() iter.Seq[Type] {
	return func(yield func(Type) bool) {
		for t := range Count {
			if s.Has(t) && !yield(t) {
				return
			}
		}
	}
}

// Likeliest returns the type that programs use most among those of a set.
func (s Set) Likeliest() Type {
	for _, t := range [...]Type{Float64, Int64, Float32, Int32, Uint8} {
		if s.Has(t) {
			return t
		}
	}
	return Type(bits.TrailingZeros16(uint16(s)))
}

// width returns the bits of one of NumPy's ints.
func (t Type) width() int { return 8 << ((t - Int8) / 2) }

// Bounds returns the values of the set's ints and bools that a signed word holds.
func (s Set) Bounds() interval.Interval {
	bounds := interval.Bools
	for t := range (s & Ints).All() {
		switch {
		case t == PyInt:
			return interval.Any
		case Signed.Has(t):
			bounds = bounds.Union(interval.Of(math.MinInt64>>(64-t.width()), math.MaxInt64>>(64-t.width())))
		default:
			bounds = bounds.Union(interval.Of(0, math.MaxInt64>>max(0, 63-t.width())))
		}
	}
	return bounds
}

// Strong returns the type that NumPy makes of one of Python's numbers.
func (t Type) Strong() Type {
	switch t {
	case PyInt:
		return Int64
	case PyFloat:
		return Float64
	case PyBool:
		return Bool
	}
	return t
}

// Common returns the type in which two numbers are added. From NumPy 2 an int or a float of Python's is
// weak: it takes the type of the other operand if that is of its own kind. So does it beside an
// array in NumPy 1, as a rule, but beside a scalar it is an int64 or a float64.
func Common(a, b Type, isWeak bool) Type {
	switch {
	case Python.Has(a) && Python.Has(b):
		if a == PyFloat || b == PyFloat {
			return PyFloat
		}
		return min(a, b)
	case isWeak && absorbs(a, b):
		return a
	case isWeak && absorbs(b, a):
		return b
	}
	low, high := min(a.Strong(), b.Strong()), max(a.Strong(), b.Strong())
	switch {
	case high == Float32 && low >= Int32 && low != Float32:
		return Float64
	case low == Bool || !Signed.Has(low) || !Unsigned.Has(high):
		return high
	case high == Uint64:
		return Float64
	}
	return high + 1 // the signed type of twice the width
}

func absorbs(strong, weak Type) bool {
	return NumPy.Has(strong) && (weak == PyInt && strong != Bool || weak == PyFloat && Floats.Has(strong))
}

// Quotient returns the type of a true division whose operands have a common one.
func Quotient(common Type) Type {
	switch {
	case Floats.Has(common):
		return common
	case Python.Has(common):
		return PyFloat
	}
	return Float64
}

// Shaped is the likely type of an array or of one of NumPy's scalars.
type Shaped struct {
	// Type is None if it is not known.
	Type Type
	// Dimensions is 0 for a scalar.
	Dimensions int
}

const (
	// SomeDimensions stands for a number of them that is not known.
	SomeDimensions = -1
	// MostDimensions bounds those that a name can give.
	MostDimensions = 6
)

// Types returns the types that its numbers may have.
func (s Shaped) Types() Set {
	if s.Type == None {
		return NumPy
	}
	return Of(s.Type)
}

// Name is how inference, hints and profiles call it: numpy.float64 is a scalar, numpy.float64.2d an
// array, and numpy.generic.nd one of which nothing more is known.
func (s Shaped) Name() string {
	name := "numpy." + names[s.Type]
	if s.Type == None {
		name += "generic"
	}
	switch {
	case s.Dimensions == 0:
		return name
	case s.Dimensions == SomeDimensions || s.Dimensions > MostDimensions:
		return name + ".nd"
	}
	return name + "." + string(rune('0'+s.Dimensions)) + "d"
}

// Parse is the reverse of [Shaped.Name].
func Parse(name string) (s Shaped, ok bool) {
	rest, ok := strings.CutPrefix(name, "numpy.")
	if !ok {
		return s, false
	}
	element, dimensions, _ := strings.Cut(rest, ".")
	if s.Type = Named(element); dimensions == "nd" {
		s.Dimensions = SomeDimensions
	} else if dimensions != "" {
		s.Dimensions = int(dimensions[0] - '0')
	}
	return s, s.Name() == name
}

// NamesArray reports whether a name is that of an array, and not of a scalar or anything else.
func NamesArray(name string) bool {
	s, ok := Parse(name)
	return ok && s.Dimensions != 0
}
