package cgen

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// marshaller writes the format that CPython's marshal module reads.
type marshaller struct {
	data []byte
	// references has the number by which each constant can be named again.
	references map[*ir.Constant]int
}

// marshal encodes a pool as one tuple. Each constant is written once.
func marshal(constants []*ir.Constant) []byte {
	m := marshaller{data: []byte{'('}, references: map[*ir.Constant]int{}}
	m.number(len(constants))
	for _, c := range constants {
		m.constant(c)
	}
	return m.data
}

func (m *marshaller) number(n int) { m.data = binary.LittleEndian.AppendUint32(m.data, uint32(n)) }

func (m *marshaller) float(x float64) {
	m.data = binary.LittleEndian.AppendUint64(m.data, math.Float64bits(x))
}

func (m *marshaller) constant(c *ir.Constant) {
	if c.Kind <= ir.EllipsisConstant {
		m.data = append(m.data, "NTF."[c.Kind])
		return
	}
	if reference, written := m.references[c]; written {
		m.data = append(m.data, 'r')
		m.number(reference)
		return
	}
	m.references[c] = len(m.references)
	const referable = 0x80
	begin := func(code byte) { m.data = append(m.data, code|referable) }
	sized := func(code byte, size int) { begin(code); m.number(size) }
	switch c.Kind {
	case ir.IntConstant:
		// Only the short form gives CPython's shared small ints.
		if c.Int.BitLen() < 32 {
			sized('i', int(c.Int.Int64()))
		} else {
			begin('l')
			m.digits(c.Int)
		}
	case ir.FloatConstant:
		begin('g')
		m.float(c.Real)
	case ir.ComplexConstant:
		begin('y')
		m.float(c.Real)
		m.float(c.Imag)
	case ir.StrConstant:
		sized(strCode(c.Text), len(c.Text))
	case ir.BytesConstant:
		sized('s', len(c.Text))
	case ir.TupleConstant:
		sized('(', len(c.Items))
	case ir.FrozenSetConstant:
		sized('>', len(c.Items))
	}
	m.data = append(m.data, c.Text...)
	for _, item := range c.Items {
		m.constant(item)
	}
}

// digits writes an int in base 2**15.
func (m *marshaller) digits(n *big.Int) {
	const digitBits = 15
	size := new(big.Int).Abs(n)
	count := (size.BitLen() + digitBits - 1) / digitBits
	m.number(count * n.Sign())
	for i := range count {
		var digit uint16
		for bit := range digitBits {
			digit |= uint16(size.Bit(i*digitBits+bit)) << bit
		}
		m.data = binary.LittleEndian.AppendUint16(m.data, digit)
	}
}

// strCode has each str that could be a name interned.
func strCode(text string) byte {
	isSeparator := func(r rune) bool {
		return r < 128 && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if strings.ContainsFunc(text, isSeparator) {
		return 'u'
	}
	return 't'
}
