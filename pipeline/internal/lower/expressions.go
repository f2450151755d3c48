package lower

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

var operators = map[dom.Kind]ir.Operator{
	python.Add: ir.Add, python.Sub: ir.Sub, python.Mult: ir.Mul, python.MatMult: ir.MatMul,
	python.Div: ir.TrueDiv, python.FloorDiv: ir.FloorDiv, python.Mod: ir.Mod, python.Pow: ir.Pow,
	python.LShift: ir.LShift, python.RShift: ir.RShift, python.BitAnd: ir.And, python.BitOr: ir.Or, python.BitXor: ir.Xor,
	python.Lt: ir.Lt, python.LtE: ir.Le, python.Eq: ir.Eq, python.NotEq: ir.Ne, python.Gt: ir.Gt, python.GtE: ir.Ge,
	python.USub: ir.Neg, python.UAdd: ir.Pos, python.Invert: ir.Invert,
}

func (f *frame) expressions(list []*python.Node) []ir.Value {
	values := make([]ir.Value, len(list))
	for i, n := range list {
		values[i] = f.expression(n)
	}
	return values
}

// optional gives null for an absent expression, and orNone gives None.
func (f *frame) optional(n *python.Node) ir.Value {
	if n == nil {
		return f.fn.Null()
	}
	return f.expression(n)
}

func (f *frame) orNone(n *python.Node) ir.Value {
	if n == nil {
		return f.none()
	}
	return f.expression(n)
}

// expression gives the object that an expression evaluates to.
func (f *frame) expression(n *python.Node) ir.Value {
	if c := f.constant(n); c != nil {
		return f.fn.Const(c)
	}
	switch n.Kind {
	case python.Name:
		return f.name(n)
	case python.Temp, python.Variable:
		return f.hidden(n)
	case python.Attribute:
		owner := f.expression(n.Get(python.FValue))
		return f.valueAt(n, f.atName(n, n), ir.GetAttr, owner, f.mangled(n, python.FAttr))
	case python.Subscript:
		return f.value(n, bySlicing(n, ir.GetItem, ir.GetSlice), f.subscriptOperands(n)...)
	case python.Slice:
		return f.value(n, ir.BuildSlice, f.bounds(n)...)
	case python.Call:
		return f.call(n)
	case python.BinOp:
		return f.value(n, ir.Binary[operators[n.Op()]], f.expression(n.Get(python.FLeft)), f.expression(n.Get(python.FRight)))
	case python.UnaryOp:
		return f.unary(n)
	case python.Compare:
		return f.comparison(n)
	case python.BoolOp:
		return f.boolOp(n)
	case python.IfExp:
		return f.conditional(n)
	case python.NamedExpr:
		value := f.expression(n.Get(python.FValue))
		f.assign(n.Get(python.FTarget), value)
		return value
	case python.Block:
		f.statements(n.List(python.FBody))
		return f.expression(n.Get(python.FValue))
	}
	return f.construction(n)
}

// construction is the rest of expression, kept apart so that the stack frames of a
// long chain of operators stay small.
func (f *frame) construction(n *python.Node) ir.Value {
	switch n.Kind {
	case python.Tuple:
		return f.tuple(n, n.List(python.FElts))
	case python.List:
		return f.sequence(n, n.List(python.FElts), listForm)
	case python.Set:
		return f.sequence(n, n.List(python.FElts), setForm)
	case python.Dict:
		return f.dict(n)
	case python.JoinedStr:
		return f.joinedString(n)
	case python.FormattedValue:
		return f.formatted(n, n)
	case python.TemplateStr:
		return f.templateString(n)
	case python.Lambda:
		return f.function(n, f.lineOf(n))
	case python.Define:
		return f.define(n.List(python.FBody)[0], f.lineOf(n))
	case python.Nested:
		return f.nested(n)
	case python.Consume:
		return f.consume(n)
	case python.Yield:
		return f.yield(n)
	case python.YieldFrom:
		iterable := f.expression(n.Get(python.FValue))
		return f.value(n, ir.Yield, f.op(f.at(n), ir.YieldFrom, iterable))
	case python.Await:
		return f.await(n, f.expression(n.Get(python.FValue)), ir.AwaitExpression)
	}
	f.refuse(n, "%s is not part of the core language", n.KindName())
	return ir.NoValue
}

func (f *frame) name(n *python.Node) ir.Value {
	symbol := f.symbolOf(n)
	if symbol.Name == "super" && f.host.IsFunction() {
		f.fn.Reflective = true // it reads the first argument from the frame
	}
	return f.load(n, f.at(n), symbol)
}

func (f *frame) hidden(n *python.Node) ir.Value {
	value := f.temps[n.Str(python.FID)]
	if value == ir.NoValue {
		f.refuse(n, "a rule reads a temporary that nothing assigns")
	}
	return value
}

func (f *frame) yield(n *python.Node) ir.Value {
	item := f.orNone(n.Get(python.FValue))
	if f.sink == nil {
		return f.value(n, ir.Yield, item)
	}
	f.sink(item)
	return f.none()
}

func (f *frame) await(n *python.Node, awaitable ir.Value, where int) ir.Value {
	return f.value(n, ir.Yield, f.op(f.at(n), ir.Await, awaitable, f.fn.Int(where)))
}

func (f *frame) unary(n *python.Node) ir.Value {
	operand := n.Get(python.FOperand)
	if n.Op() != python.Not {
		return f.value(n, ir.Unary[operators[n.Op()]], f.expression(operand))
	}
	return f.box(n, f.pure(ir.Not, f.truth(operand, n)))
}

func (f *frame) box(n *python.Node, truth ir.Value) ir.Value {
	return f.valueAt(n, f.lastPosition, ir.BoxBool, truth)
}

func (f *frame) conversion(n *python.Node) ir.Value {
	return f.fn.Int(max(0, n.Int(python.FConversion)))
}

func (f *frame) formatted(n, whole *python.Node) ir.Value {
	value, spec := f.expression(n.Get(python.FValue)), f.optional(n.Get(python.FFormatSpec))
	return f.valueAt(n, f.at(f.blame(whole, n)), ir.Format, value, f.conversion(n), spec)
}

func (f *frame) joinedString(n *python.Node) ir.Value {
	var parts []ir.Value
	for _, part := range n.List(python.FValues) {
		if part.Kind == python.FormattedValue {
			parts = append(parts, f.formatted(part, n))
		} else {
			parts = append(parts, f.expression(part))
		}
	}
	switch len(parts) {
	case 0:
		return f.fn.Str("")
	case 1:
		return parts[0]
	default:
		return f.value(n, ir.Concat, parts...)
	}
}

func (f *frame) templateString(n *python.Node) ir.Value {
	texts := []string{""}
	var interpolations []ir.Value
	for _, part := range n.List(python.FValues) {
		if part.Kind == python.Constant {
			texts[len(texts)-1] += part.Str(python.FValue)
			continue
		}
		texts = append(texts, "")
		interpolations = append(interpolations, f.value(part, ir.MakeInterpolation, f.expression(part.Get(python.FValue)),
			f.fn.Str(part.Str(python.FStr)), f.conversion(part), f.optional(part.Get(python.FFormatSpec))))
	}
	return f.value(n, ir.MakeTemplate, f.fn.Const(f.pool.Names(texts)), f.tupleOf(f.at(n), interpolations))
}
