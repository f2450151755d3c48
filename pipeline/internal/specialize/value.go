package specialize

import (
	"cmp"
	"math"
	"unicode/utf8"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/interval"
)

// kind is what is certain of a value's type, and says how it is held.
type kind uint8

const (
	unknown kind = iota
	null         // the absence of an object
	word         // a C value that stands for no object
	none

	// Scalars are held in C variables, and may have a box as well.
	boolean
	integer
	float
	mixed // an int or a float, as a double and a flag
	char  // a str of one character, as its code point

	// These are objects of exactly that type.
	str
	bytes
	bytearray
	list
	tuple
	dict
	set

	// Virtual objects have not been made. Each is held as its parts.
	virtualTuple     // the items
	virtualInstance  // the class, then the attributes in the order of names
	virtualRange     // start, stop, step
	rangeIterator    // next, stop, step
	sequenceIterator // sequence, next index
	reversedIterator // sequence, next index
	keyIterator      // dict, next position, items left, size at the start
	valueIterator    // the same
	itemIterator     // the same
	enumerator       // iterator, next count
	zipper           // the iterators
	virtualWide      // the low and high words of an int that is not negative
	virtualComplex   // the real and imaginary parts
	dictView         // the dict; the method that gives it is the first of names
	nativeMethod     // the owner; its name is the first of names
)

func (k kind) isScalar() bool     { return k >= boolean && k <= char }
func (k kind) isNumber() bool     { return k >= boolean && k <= mixed }
func (k kind) isIntOrFloat() bool { return k == integer || k == float }
func (k kind) isSequence() bool   { return k >= str && k <= tuple }
func (k kind) isContainer() bool  { return k >= str && k <= set }
func (k kind) isVirtual() bool    { return k >= virtualTuple }
func (k kind) isIterator() bool   { return k >= rangeIterator && k <= zipper }

func (k kind) isDictIterator() bool  { return k >= keyIterator && k <= itemIterator }
func (k kind) isVirtualNumber() bool { return k == virtualWide || k == virtualComplex }

// isInert reports whether releasing such an object can run nothing and free no other.
func (k kind) isInert() bool { return k >= null && k <= bytearray }

func (k kind) rawType() ir.Type {
	switch k {
	case boolean:
		return ir.Bool
	case float, mixed:
		return ir.Float
	}
	return ir.Int
}

// boxed returns the kind that a value has as a plain object.
func (k kind) boxed() kind {
	switch {
	case k == virtualTuple:
		return tuple
	case k.isScalar() || k.isVirtual():
		return unknown
	}
	return k
}

// value is what one path knows of one value of the program. All that refer to
// the same one share a pointer, so what a guard learns holds for each.
type value struct {
	// id is kept when a path forks, and tells which values two paths share.
	id   int
	kind kind
	// object is the temporary or constant that has it as an object. It is
	// NoValue if it has none, or if a local's slot has it instead.
	object ir.Value
	// mayLack says that object may be null.
	mayLack bool
	// held says that object may be the last reference, so its release is an effect.
	held bool
	// isNew says that it is a new reference, and lent that a local's slot has one too.
	isNew, lent bool

	raw, whole ir.Value          // of a scalar; whole is a mixed number's flag
	bounds     interval.Interval // of an integer, a boolean or a char
	// unsure marks an int or float that is in raw only if it has no object.
	// If it has one, that may be of any type.
	unsure bool
	// large marks an object that came of arithmetic on ints too big to unbox.
	large bool
	// expected is the int that the module gave a global, which others may have changed.
	expected *ir.Constant

	parts []*value
	names []string
	class *hints.Class // of an instance that is virtual, or whose fields are known

	// fields is where a real instance keeps its attributes, and checked says
	// that a virtual one's class is unchanged. Both hold until the next effect.
	fields  ir.Value
	checked bool

	hint *hints.Type // never nil
}

func (v *value) isSureScalar() bool { return v.kind.isScalar() && !v.unsure }

func (v *value) isInert() bool { return v.kind.isInert() && !v.unsure }

// likely returns the kind that a value has, or is expected to have as an operand.
func (v *value) likely() kind {
	if v.kind != unknown && !v.unsure || v.large {
		return v.kind
	}
	if k := operandKind(v.hint); k != unknown || !v.unsure {
		return k
	}
	return unknown
}

// descend visits a value, which may be nil, and then its virtual parts.
func (v *value) descend(visit func(*value)) {
	if v != nil {
		visit(v)
		for _, part := range v.parts {
			part.descend(visit)
		}
	}
}

// splitParts divides the parts of a virtual value into those that its object
// refers to and those that it holds as numbers.
func (v *value) splitParts() (objects, numbers []*value) {
	switch v.kind {
	case virtualTuple, virtualInstance, zipper:
		return v.parts, nil
	case virtualRange, rangeIterator, virtualWide, virtualComplex:
		return nil, v.parts
	}
	return v.parts[:1], v.parts[1:]
}

func (b *builder) newValue(v value) *value {
	b.lastID++
	v.id, v.hint = b.lastID, cmp.Or(v.hint, hints.Nothing)
	return &v
}

func (b *builder) newScalar(k kind, raw ir.Value) *value {
	return b.newValue(value{kind: k, raw: raw, bounds: boundsOfKind(k)})
}

// newInt makes an int, which is a literal if its bounds leave no choice.
func (b *builder) newInt(raw ir.Value, bounds interval.Interval) *value {
	if bounds.Low == bounds.High && bounds.Low != math.MinInt64 {
		raw = b.f.Int64(bounds.Low)
	}
	return b.newValue(value{kind: integer, raw: raw, bounds: bounds})
}

func (b *builder) knownInt(n int64) *value { return b.newInt(b.f.Int64(n), interval.Exactly(n)) }

func (b *builder) knownBool(truth bool) *value {
	v := b.newScalar(boolean, b.f.Bool(truth))
	if v.bounds = interval.Exactly(0); truth {
		v.bounds = interval.Exactly(1)
	}
	return v
}

func (b *builder) newVirtual(k kind, parts ...*value) *value {
	return b.newValue(value{kind: k, parts: parts})
}

func (b *builder) newNone() *value { return b.constant(b.f.Module.Constants.None()) }

var kindsOfConstants = map[ir.ConstantKind]kind{
	ir.NoneConstant: none, ir.StrConstant: str, ir.BytesConstant: bytes, ir.TupleConstant: tuple,
}

func (b *builder) constant(c *ir.Constant) *value {
	c = b.f.Module.Constants.Adopt(c)
	code, isChar := soleCharacter(c)
	var v *value
	switch {
	case c.Kind == ir.TrueConstant, c.Kind == ir.FalseConstant:
		v = b.knownBool(c.Kind == ir.TrueConstant)
	case c.Kind == ir.IntConstant && c.Int.IsInt64():
		v = b.knownInt(c.Int.Int64())
	case c.Kind == ir.FloatConstant && !math.IsNaN(c.Real):
		v = b.newScalar(float, b.f.Float(c.Real))
	case isChar:
		v = b.knownInt(code)
		v.kind = char
	default:
		v = b.newValue(value{kind: kindsOfConstants[c.Kind], large: c.Kind == ir.IntConstant})
	}
	v.object = b.f.Const(c)
	return v
}

func soleCharacter(c *ir.Constant) (code int64, ok bool) {
	r, size := utf8.DecodeRuneInString(c.Text)
	return int64(r), c.Kind == ir.StrConstant && size == len(c.Text) && r != utf8.RuneError
}

// constantOf returns the constant that a value is, or nil.
func (b *builder) constantOf(v *value) *ir.Constant { return b.f.Values[v.object].Constant }

func (b *builder) isTemp(v ir.Value) bool { return b.f.Values[v].Class == ir.Temp }

// likelyAsIs is for an operation that takes None as well, so that a value that
// may be None cannot be expected to be anything.
func (v *value) likelyAsIs() kind {
	if (v.kind == unknown || v.unsure) && len(v.hint.Present()) < len(v.hint.Alternatives()) {
		return unknown
	}
	return v.likely()
}

func isWholeKind(k kind) bool { return k == integer || k == boolean }

func isText(k kind) bool { return k == str || k == char }

// likelyOperands returns the kinds that an operator's operands are expected to have.
func likelyOperands(operator ir.Operator, args []*value) []kind {
	kinds := make([]kind, len(args))
	for i, v := range args {
		if kinds[i] = v.likely(); operator == ir.Eq || operator == ir.Ne {
			kinds[i] = v.likelyAsIs()
		}
	}
	return kinds
}
