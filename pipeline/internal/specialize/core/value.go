package core

import (
	"cmp"
	"math"
	"unicode/utf8"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/interval"
)

// Kind is what is certain of a value's type, and says how it is held.
type Kind uint8

const (
	Unknown Kind = iota
	Null         // the absence of an object
	Word         // a C value that stands for no object
	None

	// Scalars are held in C variables, and may have a box as well.
	Boolean
	Integer
	Float
	Mixed // an int or a float, as a double and a flag
	Char  // a str of one character, as its code point
	// These are NumPy's scalars, as a word or a double and a tag; see dtypes.go.
	NumPyInt
	NumPyFloat

	// These are objects of exactly that type.
	Str
	Bytes
	Bytearray
	List
	Tuple
	Dict
	Set

	// Virtual objects have not been made. Each is held as its parts.
	VirtualTuple     // the items
	VirtualInstance  // the class, then the attributes in the order of names
	VirtualRange     // start, stop, step
	RangeIterator    // next, stop, step
	SequenceIterator // sequence, next index
	ReversedIterator // sequence, next index
	KeyIterator      // dict, next position, items left, size at the start
	ValueIterator    // the same
	ItemIterator     // the same
	Enumerator       // iterator, next count
	Zipper           // the iterators
	VirtualWide      // the low and high words of an int that is not negative
	VirtualComplex   // the real and imaginary parts
	DictView         // the dict; the method that gives it is the first of names
	NativeMethod     // the owner; its name is the first of names
	VirtualRow       // an array, and an index into its first dimension
)

func (k Kind) isScalar() bool { return k >= Boolean && k <= NumPyFloat }

// IsNumber reports a bool, an int or a float.
func (k Kind) IsNumber() bool { return k >= Boolean && k <= Mixed }

// IsIntOrFloat reports one of those two, and no bool or mixed number.
func (k Kind) IsIntOrFloat() bool { return k == Integer || k == Float }

// IsSequence reports a builtin sequence.
func (k Kind) IsSequence() bool { return k >= Str && k <= Tuple }

// IsContainer reports a builtin sequence, a dict or a set.
func (k Kind) IsContainer() bool { return k >= Str && k <= Set }

// IsVirtual reports a kind whose object has not been made.
func (k Kind) IsVirtual() bool { return k >= VirtualTuple }

// IsIterator reports a virtual iterator.
func (k Kind) IsIterator() bool { return k >= RangeIterator && k <= Zipper }

// IsDictIterator reports a virtual iterator over a dict.
func (k Kind) IsDictIterator() bool  { return k >= KeyIterator && k <= ItemIterator }
func (k Kind) isVirtualNumber() bool { return k == VirtualWide || k == VirtualComplex }

// isInert reports whether releasing such an object can run nothing and free no other.
func (k Kind) isInert() bool { return k >= Null && k <= Bytearray }

func (k Kind) rawType() ir.Type {
	switch k {
	case Boolean:
		return ir.Bool
	case Float, Mixed, NumPyFloat:
		return ir.Float
	}
	return ir.Int
}

// boxed returns the kind that a value has as a plain object.
func (k Kind) boxed() Kind {
	switch {
	case k == VirtualTuple:
		return Tuple
	case k.isScalar() || k.IsVirtual():
		return Unknown
	}
	return k
}

// Value is what one path knows of one value of the program. All that refer to
// the same one share a pointer, so what a guard learns holds for each.
type Value struct {
	// ID is kept when a path forks, and tells which values two paths share.
	ID   int
	Kind Kind
	// Object is the temporary or constant that has it as an object. It is
	// NoValue if it has none, or if a local's slot has it instead.
	Object ir.Value
	// MayLack says that object may be null.
	MayLack bool
	// Held says that object may be the last reference, so its release is an effect.
	Held bool
	// isNew says that it is a new reference, and lent that a local's slot has one too.
	isNew, lent bool

	Raw, Whole ir.Value          // of a scalar; whole is a mixed number's flag, or the tag of NumPy's
	Dtypes     dtype.Set         // the tags that are possible
	Bounds     interval.Interval // of an integer, a boolean or a char
	// Unsure marks an int or float that is in raw only if it has no object.
	// If it has one, that may be of any type.
	Unsure bool
	// Large marks an object that came of arithmetic on ints too big to unbox.
	Large bool
	// Expected is the int that the module gave a global, which others may have changed.
	Expected *ir.Constant

	// anchor, if not 0, is 1 + the slot that holds this array until the call ends; see anchors.go.
	anchor int

	Parts []*Value
	Names []string
	Class *hints.Class // of an instance that is virtual, or whose fields are known

	// Fields is where a real instance keeps its attributes, and checked says
	// that a virtual one's class is unchanged. Both hold until the next effect.
	Fields  ir.Value
	Checked bool

	Hint *hints.Type // never nil
}

// IsSureScalar reports whether a value is unboxed whatever its box holds.
func (v *Value) IsSureScalar() bool { return v.Kind.isScalar() && !v.Unsure }

// IsInert reports whether releasing a value can run nothing and free no other.
func (v *Value) IsInert() bool { return v.Kind.isInert() && !v.Unsure }

// Likely returns the kind that a value has, or is expected to have as an operand.
func (v *Value) Likely() Kind {
	if v.Kind != Unknown && !v.Unsure || v.Large {
		return v.Kind
	}
	if k := OperandKind(v.Hint); k != Unknown || !v.Unsure {
		return k
	}
	return Unknown
}

// descend visits a value, which may be nil, and then its virtual parts.
func (v *Value) descend(visit func(*Value)) {
	if v != nil {
		visit(v)
		for _, part := range v.Parts {
			part.descend(visit)
		}
	}
}

// splitParts divides the parts of a virtual value into those that its object
// refers to and those that it holds as numbers.
func (v *Value) splitParts() (objects, numbers []*Value) {
	switch v.Kind {
	case VirtualTuple, VirtualInstance, Zipper:
		return v.Parts, nil
	case VirtualRange, RangeIterator, VirtualWide, VirtualComplex:
		return nil, v.Parts
	}
	return v.Parts[:1], v.Parts[1:]
}

// NewValue gives a value its identity.
func (b *Builder) NewValue(v Value) *Value {
	b.lastID++
	v.ID, v.Hint = b.lastID, cmp.Or(v.Hint, hints.Nothing)
	return &v
}

// NewScalar makes an unboxed value with the widest bounds of its kind.
func (b *Builder) NewScalar(k Kind, raw ir.Value) *Value {
	return b.NewValue(Value{Kind: k, Raw: raw, Bounds: BoundsOfKind(k)})
}

// NewInt makes an int, which is a literal if its bounds leave no choice.
func (b *Builder) NewInt(raw ir.Value, bounds interval.Interval) *Value {
	if bounds.Low == bounds.High && bounds.Low != math.MinInt64 {
		raw = b.Body.Int64(bounds.Low)
	}
	return b.NewValue(Value{Kind: Integer, Raw: raw, Bounds: bounds})
}

// KnownInt makes a literal int.
func (b *Builder) KnownInt(n int64) *Value { return b.NewInt(b.Body.Int64(n), interval.Exactly(n)) }

// KnownBool makes a literal bool.
func (b *Builder) KnownBool(truth bool) *Value {
	v := b.NewScalar(Boolean, b.Body.Bool(truth))
	if v.Bounds = interval.Exactly(0); truth {
		v.Bounds = interval.Exactly(1)
	}
	return v
}

// NewVirtual makes a value that is held as its parts.
func (b *Builder) NewVirtual(k Kind, parts ...*Value) *Value {
	return b.NewValue(Value{Kind: k, Parts: parts})
}

// NewNone makes None.
func (b *Builder) NewNone() *Value { return b.Constant(b.Body.Module.Constants.None()) }

var kindsOfConstants = map[ir.ConstantKind]Kind{
	ir.NoneConstant: None, ir.StrConstant: Str, ir.BytesConstant: Bytes, ir.TupleConstant: Tuple,
}

// Constant returns the value of a constant, which may be of another module.
func (b *Builder) Constant(c *ir.Constant) *Value {
	c = b.Body.Module.Constants.Adopt(c)
	code, isChar := soleCharacter(c)
	var v *Value
	switch {
	case c.Kind == ir.TrueConstant, c.Kind == ir.FalseConstant:
		v = b.KnownBool(c.Kind == ir.TrueConstant)
	case c.Kind == ir.IntConstant && c.Int.IsInt64():
		v = b.KnownInt(c.Int.Int64())
	case c.Kind == ir.FloatConstant && !math.IsNaN(c.Real):
		v = b.NewScalar(Float, b.Body.Float(c.Real))
	case isChar:
		v = b.KnownInt(code)
		v.Kind = Char
	default:
		v = b.NewValue(Value{Kind: kindsOfConstants[c.Kind], Large: c.Kind == ir.IntConstant})
	}
	v.Object = b.Body.Const(c)
	return v
}

func soleCharacter(c *ir.Constant) (code int64, ok bool) {
	r, size := utf8.DecodeRuneInString(c.Text)
	return int64(r), c.Kind == ir.StrConstant && size == len(c.Text) && r != utf8.RuneError
}

// ConstantOf returns the constant that a value is, or nil.
func (b *Builder) ConstantOf(v *Value) *ir.Constant { return b.Body.Values[v.Object].Constant }

// IsTemp reports whether a register is a temporary, rather than a constant or a symbol.
func (b *Builder) IsTemp(v ir.Value) bool { return b.Body.Values[v].Class == ir.Temp }

// LikelyAsIs is for an operation that takes None as well, so that a value that
// may be None cannot be expected to be anything.
func (v *Value) LikelyAsIs() Kind {
	if (v.Kind == Unknown || v.Unsure) && len(v.Hint.Present()) < len(v.Hint.Alternatives()) {
		return Unknown
	}
	return v.Likely()
}

// IsWholeKind reports an int or a bool.
func IsWholeKind(k Kind) bool { return k == Integer || k == Boolean }

// IsText reports a str of any length.
func IsText(k Kind) bool { return k == Str || k == Char }

// LikelyOperands returns the kinds that an operator's operands are expected to have.
func LikelyOperands(operator ir.Operator, args []*Value) []Kind {
	kinds := make([]Kind, len(args))
	for i, v := range args {
		if kinds[i] = v.Likely(); operator == ir.Eq || operator == ir.Ne {
			kinds[i] = v.LikelyAsIs()
		}
	}
	return kinds
}
