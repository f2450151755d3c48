package python

import (
	"math"
	"slices"
	"strings"
)

// asParsed returns the node that the parser gives for the code of n. Edits can
// make trees that no code parses to, but whose meaning is plain: a negative
// constant, an empty set, an and with one operand. It changes nothing.
func asParsed(n *Node) *Node {
	switch n.kind() {
	case Constant:
		if n.literal == intLiteral || n.literal == floatLiteral || n.literal == complexLiteral {
			return numberAsParsed(n)
		}
	case Set:
		if len(n.List(FElts)) == 0 {
			nothing := New(Starred).At(n).Set(FValue, New(Tuple).At(n))
			return New(Set).At(n).SetList(FElts, []*Node{nothing})
		}
	case BoolOp:
		if values := n.List(FValues); len(values) == 1 {
			return asParsed(values[0])
		}
	case MatchOr:
		if patterns := n.List(FPatterns); len(patterns) == 1 {
			return asParsed(patterns[0])
		}
	case Compare:
		if len(n.List(FOps))+len(n.List(FComparators)) == 0 && n.Get(FLeft) != nil {
			return asParsed(n.Get(FLeft))
		}
	case MatchValue:
		if value := n.Get(FValue); value.Is(Constant) && value.literal <= boolLiteral {
			return newNode(MatchSingleton).At(n).withValue(value.literal, value.text)
		}
	case TryStar:
		if len(n.List(FHandlers)) == 0 {
			plain := n.shallowCopy()
			plain.Kind, plain.Made = Try, true
			return plain
		}
	}
	return n
}

func numberAsParsed(n *Node) *Node {
	number := func(value any) *Node { return numberAsParsed(NewConstant(value).At(n)) }
	operation := func(left *Node, op *Node, right *Node) *Node {
		return newNode(BinOp).At(n).Set(FLeft, left).Set(FOp, op).Set(FRight, right)
	}
	switch {
	case n.text == "nan":
		return operation(number(math.Inf(1)), newNode(Sub), number(math.Inf(1)))
	case strings.HasPrefix(n.text, "-"):
		positive := newNode(Constant).At(n).withValue(n.literal, n.text[1:])
		return newNode(UnaryOp).At(n).Set(FOp, newNode(USub)).Set(FOperand, positive)
	case strings.HasPrefix(n.text, "("):
		value, _ := n.Value().(complex128)
		op := newNode(Add)
		if math.Signbit(imag(value)) {
			op = newNode(Sub)
		}
		return operation(number(real(value)), op, number(complex(0, math.Abs(imag(value)))))
	}
	return n
}

// formatPartsOf returns the parts of an f-string or a format specifier as the parser
// gives them: runs of text are joined, and any other expression is in a field.
func formatPartsOf(n *Node) []*Node {
	if !n.Is(JoinedStr, TemplateStr) {
		return appendFormatPart(nil, n)
	}
	var parts []*Node
	for _, part := range n.List(FValues) {
		parts = appendFormatPart(parts, part)
	}
	return parts
}

func appendFormatPart(parts []*Node, n *Node) []*Node {
	last := nth(parts, len(parts)-1)
	switch {
	case n.Kind == JoinedStr:
		for _, part := range n.List(FValues) {
			parts = appendFormatPart(parts, part)
		}
		return parts
	case n.Is(FormattedValue, Interpolation):
		return append(parts, n)
	case n.Kind != Constant || n.literal != strLiteral:
		return append(parts, newNode(FormattedValue).At(n).Set(FValue, n))
	case n.text == "":
		return parts
	case last.Is(Constant):
		return append(parts[:len(parts)-1], NewConstant(last.text+n.text).At(last))
	}
	return append(parts, n)
}

// markChanges notes each parsed node whose subtree is not as the source has it, and
// reports whether n's is not.
func markChanges(n *Node, changed map[*Node]bool) bool {
	differs := n.Made || n.remarks() != nil
	if old := n.Original(); old != n && !differs {
		differs = slices.ContainsFunc(layouts[n.Kind].slots, func(at place) bool {
			return at.field != FCtx && (!sameScalar(n, old, at) || !slices.EqualFunc(n.nodes(at), old.nodes(at), inPlace))
		})
	}
	mark := func(children []*Node) {
		for _, child := range children {
			if child != nil && child.Kind != Load && child.Kind != Store && child.Kind != Del {
				differs = markChanges(child, changed) || differs
			}
		}
	}
	if mark(n.kids); n.rest != nil {
		for _, list := range n.rest.lists {
			mark(list)
		}
	}
	if differs && !n.Made {
		changed[n] = true
	}
	return differs
}
