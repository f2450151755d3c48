package cgen

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// describe adds to the pool the tuple from which the runtime makes a code object.
func describe(f *ir.Func, positions []ir.Position) *ir.Constant {
	pool := &f.Module.Constants
	number := func(n int) *ir.Constant { return pool.Int(int64(n)) }
	doc := f.Doc
	if doc == nil {
		doc = pool.None()
	}
	return pool.Tuple(pool.Str(f.Name), pool.Str(f.QualName), number(f.FirstLine),
		number(f.ArgCount), number(f.PosOnlyCount), number(f.KwOnlyCount), number(f.Flags),
		pool.Names(f.VarNames), pool.Names(f.CellVars), pool.Names(f.FreeVars),
		doc, pool.Bytes(string(locationTable(f.FirstLine, positions))))
}

// locationTable encodes positions as co_linetable does, one instruction each.
func locationTable(line int, positions []ir.Position) (table []byte) {
	const longForm, noLocation = 0x80 | 14<<3, 0x80 | 15<<3
	unsigned := func(n int32) {
		for n = max(n, 0); n >= 64; n >>= 6 {
			table = append(table, byte(n&63|64))
		}
		table = append(table, byte(n))
	}
	for _, p := range positions {
		if p.Line <= 0 {
			table = append(table, noLocation)
			continue
		}
		table = append(table, longForm)
		if step := p.Line - int32(line); step < 0 {
			unsigned(-step<<1 | 1)
		} else {
			unsigned(step << 1)
		}
		unsigned(p.EndLine - p.Line)
		unsigned(p.Col + 1)
		unsigned(p.EndCol + 1)
		line = int(p.Line)
	}
	return table
}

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
