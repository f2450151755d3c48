package infer

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

// operatorMethods names the methods behind one operator.
type operatorMethods struct{ plain, reflected, inPlace string }

func methodsOf(stem string) operatorMethods {
	return operatorMethods{"__" + stem + "__", "__r" + stem + "__", "__i" + stem + "__"}
}

var operators = map[dom.Kind]operatorMethods{
	python.Add: methodsOf("add"), python.Sub: methodsOf("sub"), python.Mult: methodsOf("mul"),
	python.MatMult: methodsOf("matmul"), python.Div: methodsOf("truediv"), python.FloorDiv: methodsOf("floordiv"),
	python.Mod: methodsOf("mod"), python.Pow: methodsOf("pow"), python.LShift: methodsOf("lshift"),
	python.RShift: methodsOf("rshift"), python.BitOr: methodsOf("or"), python.BitXor: methodsOf("xor"),
	python.BitAnd: methodsOf("and"), python.USub: methodsOf("neg"), python.UAdd: methodsOf("pos"),
	python.Invert: methodsOf("invert"), python.Eq: methodsOf("eq"), python.NotEq: methodsOf("ne"),
	python.Lt: methodsOf("lt"), python.LtE: methodsOf("le"), python.Gt: methodsOf("gt"), python.GtE: methodsOf("ge"),
}

func isBitwise(op dom.Kind) bool {
	return op == python.BitAnd || op == python.BitOr || op == python.BitXor
}
func isShift(op dom.Kind) bool { return op == python.LShift || op == python.RShift }

// binary returns the result of a binary operation or an augmented assignment.
func (in *inferrer) binary(n *python.Node, left, right set) set {
	return in.operate(n.Op(), n, left, right)
}

func (in *inferrer) operate(op dom.Kind, n *python.Node, left, right set) (result set) {
	if len(left) == 0 || len(right) == 0 {
		return nil
	}
	result = in.union(in.arithmetic(op, n, left.kinds(), right.kinds()), in.shapedArithmetic(op, n, left, right))
	for _, v := range left {
		result = in.union(result, in.leftOperand(op, n, v, right))
	}
	for _, v := range right {
		switch {
		case v.kind == Instance && (left.kinds() != 1<<Instance || left[0].class.Member(operators[op].plain) == nil):
			result = in.union(result, in.special(v, operators[op].reflected, n, left.only(^kinds(1<<Instance))))
		case op == python.Mult && left.kinds()&integers != 0 && v.kind != Instance, v.kind == Other && v.name == "complex":
			result = in.union(result, in.leftOperand(op, n, v, left))
		}
	}
	if (left.kinds() | right.kinds()).has(Unknown) {
		result = in.union(result, in.unknownOperand(op, n, left, right, true))
		result = in.union(result, in.unknownOperand(op, n, right, left, false))
	}
	return result
}

func (in *inferrer) arithmetic(op dom.Kind, n *python.Node, left, right kinds) (result set) {
	if left&numbers == 0 || right&numbers == 0 {
		return nil
	}
	if (left | right).has(Float) && !isBitwise(op) && !isShift(op) {
		result = in.scalars[Float]
	}
	if left&integers == 0 || right&integers == 0 {
		return result
	}
	exponent, _ := reach.SmallInteger(n.Get(python.FRight))
	switch {
	case op == python.Div || op == python.Pow && exponent < 0:
		return in.scalars[Float]
	case isBitwise(op) && !(left | right).has(Int):
		return in.scalars[Bool]
	}
	return in.union(result, in.scalars[Int])
}

// leftOperand returns the result of an operation on a value that is no real number.
func (in *inferrer) leftOperand(op dom.Kind, n *python.Node, v *value, right set) set {
	inPlace := n.Kind == python.AugAssign
	// Where unions meet, most pairs of operands would only raise.
	partners := kinds(1<<v.kind | 1<<Unknown | 1<<Other | 1<<Bytes)
	if op == python.Mult {
		partners = integers | 1<<Unknown
	}
	fits := right.kinds()&partners != 0
	switch family := v.family(); {
	case v.kind == Instance:
		name := operators[op].plain
		if inPlace && v.class.Member(operators[op].inPlace) != nil {
			name = operators[op].inPlace
		}
		if v.class.Member(name) == nil && v.class.Foreign {
			return in.opaque
		}
		return in.special(v, name, n, right).filter(func(v *value) bool { return v.kind != Builtin })
	case v.kind == Str || family == "bytes":
		if op == python.Mod || fits && (op == python.Mult || op == python.Add) {
			return v.alone
		}
	case family == "dict" && v.contents != nil:
		in.update(v, right, n)
		return v.alone
	case v.isShaped():
	case family != "list" && family != "set" && family != "tuple":
		return v.alone.only(1 << Other)
	case v.contents != nil && (fits || v.kind == Other || inPlace && v.kind == List && right.kinds()&^numbers != 0):
		result := v
		if !inPlace || v.kind == Tuple {
			result = in.container(v.kind, v.name, n, nil)
			in.add(result.loose, in.read(v.elem))
		}
		if op == python.Add || op == python.BitOr || op == python.BitXor {
			in.add(result.loose, in.iterate(right, n))
		}
		return result.alone
	}
	return nil
}

// unknownOperand guesses at the unknown values on one side of an operation. Where
// the result is likely of their own type they stand for it, so that its uses
// tell about them too.
func (in *inferrer) unknownOperand(op dom.Kind, n *python.Node, operand, other set, isLeft bool) set {
	unknown, with := operand.only(1<<Unknown), other.kinds()
	if len(unknown) == 0 {
		return nil
	}
	const sequences = 1<<Str | 1<<Bytes | 1<<List | 1<<Tuple
	switch {
	case with&sequences != 0 && op == python.Mult:
		in.vote(operand, Int, certain)
	case with&sequences != 0 && op == python.Add, with.has(Set):
		in.voteLike(operand, other, likely)
	case with&(sequences|1<<Instance|1<<Other) != 0:
	case isShift(op), isBitwise(op) && with&integers != 0:
		in.vote(operand, Int, certain)
		return in.union(in.scalars[Int], in.opaque)
	case with.has(Float):
		in.vote(operand, Float, plausible)
		if !operand.known() {
			return in.union(in.scalars[Float], in.opaque)
		}
	case op == python.Div:
		in.vote(operand, Float, possible)
		if !operand.known() && (with&numbers != 0 || isLeft) {
			return in.union(in.scalars[Float], in.opaque)
		}
	case op == python.FloorDiv, op == python.Mod && with&integers != 0:
		in.vote(operand, Int, likely)
		return unknown
	case with&integers != 0 || op != python.Add && op != python.MatMult:
		in.vote(operand, Int, possible)
		return unknown
	default:
		return unknown
	}
	return in.opaque
}

func (in *inferrer) unary(n *python.Node, operand set) (result set) {
	if n.Op() == python.Not {
		return in.scalars[Bool]
	}
	if n.Op() == python.Invert {
		in.vote(operand, Int, certain)
	}
	return in.signed(operand, operators[n.Op()].plain, n)
}

// signed returns the result of an operation that keeps a number's type.
func (in *inferrer) signed(operand set, method string, n *python.Node) (result set) {
	for _, v := range operand {
		switch {
		case v.kind == Bool:
			result = in.union(result, in.scalars[Int])
		case v.kind == Other && v.name == "complex" && method == "__abs__":
			result = in.union(result, in.scalars[Float])
		case v.kind == Instance:
			result = in.union(result, in.special(v, method, n))
		case v.kind == Int || v.kind == Float || v.kind == Unknown || v.kind == Other:
			result = in.union(result, v.alone)
		}
	}
	return result
}

func (in *inferrer) compare(n *python.Node) set {
	var ofNumPy set
	left, comparators := in.expression(n.Get(python.FLeft)), n.List(python.FComparators)
	for i, op := range n.List(python.FOps) {
		right := in.expression(comparators[i])
		switch op.Kind {
		case python.Is, python.IsNot:
		case python.In, python.NotIn:
			in.membership(left, right, n)
		default:
			for _, v := range left.only(1 << Instance) {
				in.special(v, operators[op.Kind].plain, n, right)
			}
			if truths := in.onShaped(op.Kind, n, left, right, toBool); truths != nil {
				if ofNumPy = in.union(ofNumPy, truths); left.kinds()&numbers != 0 && right.kinds()&numbers != 0 {
					ofNumPy = in.union(ofNumPy, in.scalars[Bool])
				}
				break
			}
			in.voteOnComparison(left, right)
			in.voteOnComparison(right, left)
		}
		left = right
	}
	if ofNumPy != nil {
		return ofNumPy
	}
	return in.scalars[Bool]
}

func (in *inferrer) membership(members, containers set, n *python.Node) {
	for _, v := range containers.only(1 << Instance) {
		in.special(v, "__contains__", n, members)
	}
	if slices.ContainsFunc(members, (*value).isUnsolved) {
		in.voteLike(members, in.iterate(containers.only(^kinds(1<<Unknown|1<<Instance)), n), likely)
	}
}
