package lower

import (
	"math/big"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// constant returns the value of a literal, a negated number or a tuple of those, or nil.
func (l *lowering) constant(n *python.Node) *ir.Constant {
	switch n.Kind {
	case python.Constant:
		return l.literal(n.Value())
	case python.UnaryOp:
		if operand := n.Get(python.FOperand); n.Op() == python.USub && operand.Kind == python.Constant {
			return l.negated(operand.Value())
		}
	case python.Tuple:
		if items, ok := l.constants(n.List(python.FElts)); ok {
			return l.pool.Tuple(items...)
		}
	}
	return nil
}

func (l *lowering) constants(list []*python.Node) ([]*ir.Constant, bool) {
	var items []*ir.Constant
	for _, n := range list {
		c := l.constant(n)
		if c == nil {
			return nil, false
		}
		items = append(items, c)
	}
	return items, true
}

func (l *lowering) literal(value any) *ir.Constant {
	switch value := value.(type) {
	case bool:
		return l.pool.Bool(value)
	case *big.Int:
		return l.pool.BigInt(value)
	case float64:
		return l.pool.Float(value)
	case complex128:
		return l.pool.Complex(real(value), imag(value))
	case string:
		return l.pool.Str(value)
	case []byte:
		return l.pool.Bytes(string(value))
	case python.Ellipsis:
		return l.pool.Ellipsis()
	}
	return l.pool.None()
}

func (l *lowering) negated(value any) *ir.Constant {
	switch value := value.(type) {
	case *big.Int:
		return l.pool.BigInt(value.Neg(value))
	case float64:
		return l.pool.Float(-value)
	case complex128:
		return l.pool.Complex(-real(value), -imag(value))
	}
	return nil
}

func isTrue(c *ir.Constant) bool {
	switch c.Kind {
	case ir.NoneConstant, ir.FalseConstant:
		return false
	case ir.IntConstant:
		return c.Int.Sign() != 0
	case ir.FloatConstant, ir.ComplexConstant:
		return c.Real != 0 || c.Imag != 0
	case ir.StrConstant, ir.BytesConstant:
		return c.Text != ""
	}
	return true
}

// docText returns a Docstring as the target keeps it: from 3.13, without its indentation.
func (l *lowering) docText(n *python.Node) *ir.Constant {
	text := n.Get(python.FValue).Str(python.FValue)
	if l.minor < 13 {
		return l.pool.Str(text)
	}
	lines := strings.Split(expandTabs(text), "\n")
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	margin := len(text) * tabWidth
	for _, line := range lines[1:] {
		if depth := indent(line); depth < len(line) {
			margin = min(margin, depth)
		}
	}
	if margin == len(text)*tabWidth {
		margin = 0
	}
	lines[0] = strings.TrimLeft(lines[0], " ")
	for i, line := range lines[1:] {
		lines[i+1] = line[min(margin, indent(line)):]
	}
	return l.pool.Str(strings.Join(lines, "\n"))
}

const tabWidth = 8

// expandTabs works on bytes, since the text may hold surrogates.
func expandTabs(text string) string {
	var out strings.Builder
	column := 0
	for _, c := range []byte(text) {
		switch {
		case c == '\t':
			out.WriteString(strings.Repeat(" ", tabWidth-column%tabWidth))
			column = 0
			continue
		case c == '\n' || c == '\r':
			column = 0
		case c&0xc0 != 0x80:
			column++
		}
		out.WriteByte(c)
	}
	return out.String()
}
