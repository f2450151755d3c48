package ir

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// ConstantKind is the Python type of a constant.
type ConstantKind uint8

// The kinds of constant.
const (
	NoneConstant ConstantKind = iota
	TrueConstant
	FalseConstant
	EllipsisConstant
	IntConstant
	FloatConstant
	ComplexConstant
	StrConstant
	BytesConstant
	TupleConstant
	FrozenSetConstant
)

// Constant is an immutable object that is made when the module is loaded.
// Equal constants of one pool are the same pointer.
type Constant struct {
	Kind  ConstantKind
	Index int // in Pool.All
	Int   *big.Int
	// Real is also the value of a float.
	Real, Imag float64
	// Text is bytes, or a str in UTF-8 with each lone surrogate in three bytes.
	Text  string
	Items []*Constant
}

// Pool holds the constants of a module. Items come before their containers.
type Pool struct {
	All   []*Constant
	known map[constantKey]*Constant
}

type constantKey struct {
	kind ConstantKind
	text string
}

func (p *Pool) intern(key string, c Constant) *Constant {
	if found := p.known[constantKey{c.Kind, key}]; found != nil {
		return found
	}
	if p.known == nil {
		p.known = map[constantKey]*Constant{}
	}
	added := new(Constant)
	*added = c
	added.Index = len(p.All)
	p.All = append(p.All, added)
	p.known[constantKey{c.Kind, key}] = added
	return added
}

// None returns that constant.
func (p *Pool) None() *Constant { return p.intern("", Constant{Kind: NoneConstant}) }

// Ellipsis returns that constant.
func (p *Pool) Ellipsis() *Constant { return p.intern("", Constant{Kind: EllipsisConstant}) }

// Bool returns True or False.
func (p *Pool) Bool(b bool) *Constant {
	if b {
		return p.intern("", Constant{Kind: TrueConstant})
	}
	return p.intern("", Constant{Kind: FalseConstant})
}

// Int returns an int.
func (p *Pool) Int(n int64) *Constant { return p.BigInt(big.NewInt(n)) }

// BigInt returns an int of any size.
func (p *Pool) BigInt(n *big.Int) *Constant {
	return p.intern(n.Text(16), Constant{Kind: IntConstant, Int: n})
}

// Float returns a float.
func (p *Pool) Float(x float64) *Constant {
	return p.intern(floatKey(x), Constant{Kind: FloatConstant, Real: x})
}

// Complex returns a complex number.
func (p *Pool) Complex(re, im float64) *Constant {
	return p.intern(floatKey(re)+","+floatKey(im), Constant{Kind: ComplexConstant, Real: re, Imag: im})
}

func floatKey(x float64) string { return strconv.FormatUint(math.Float64bits(x), 16) }

// Str returns a str.
func (p *Pool) Str(text string) *Constant {
	return p.intern(text, Constant{Kind: StrConstant, Text: text})
}

// Bytes returns a bytes object.
func (p *Pool) Bytes(text string) *Constant {
	return p.intern(text, Constant{Kind: BytesConstant, Text: text})
}

// Tuple returns a tuple.
func (p *Pool) Tuple(items ...*Constant) *Constant { return p.container(TupleConstant, items) }

// FrozenSet returns a frozenset.
func (p *Pool) FrozenSet(items ...*Constant) *Constant { return p.container(FrozenSetConstant, items) }

// Names returns a tuple of strs.
func (p *Pool) Names(names []string) *Constant {
	items := make([]*Constant, len(names))
	for i, name := range names {
		items[i] = p.Str(name)
	}
	return p.Tuple(items...)
}

// Adopt returns the pool's own constant for one of any pool.
func (p *Pool) Adopt(c *Constant) *Constant {
	if c.Index < len(p.All) && p.All[c.Index] == c {
		return c
	}
	switch c.Kind {
	case IntConstant:
		return p.BigInt(c.Int)
	case FloatConstant:
		return p.Float(c.Real)
	case ComplexConstant:
		return p.Complex(c.Real, c.Imag)
	case TupleConstant, FrozenSetConstant:
		items := make([]*Constant, len(c.Items))
		for i, item := range c.Items {
			items[i] = p.Adopt(item)
		}
		return p.container(c.Kind, items)
	}
	return p.intern(c.Text, Constant{Kind: c.Kind, Text: c.Text})
}

func (p *Pool) container(kind ConstantKind, items []*Constant) *Constant {
	var key strings.Builder
	for _, item := range items {
		key.WriteString(strconv.Itoa(item.Index))
		key.WriteByte(',')
	}
	return p.intern(key.String(), Constant{Kind: kind, Items: items})
}

// ASCIIMembers returns the ASCII characters of a str as a set of 128 bits.
func (c *Constant) ASCIIMembers() (low, high int64) {
	var members [4]int64
	for _, code := range []byte(c.Text) {
		members[code/64] |= 1 << (code % 64)
	}
	return members[0], members[1]
}
