package lower

import (
	"math/big"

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
