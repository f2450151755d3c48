package specialize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

var (
	addTexts  = allocation("add_texts", "pl_add_texts($0, $1)", ir.Pure)
	intToText = allocation("int_to_text", "pl_int_to_text($0)", ir.Pure)
)

func isText(k kind) bool { return k == str || k == char }

func (b *builder) compareTexts(operator ir.Operator, left, right *value) *value {
	if left.kind == char && right.kind == char && isComparison(operator) {
		return b.compare(operator, left, right)
	}
	if operator != ir.Eq && operator != ir.Ne {
		return nil
	}
	if left.kind == char {
		left, right = right, left
	}
	var equal ir.Value
	if b.expect(left, str); right.kind == char {
		equal = b.emit(textIsChar, b.object(left), right.raw)
	} else {
		b.expect(right, str)
		equal = b.emit(textsEqual, b.object(left), b.object(right))
	}
	if operator == ir.Ne {
		equal = b.emit(ir.Not, equal)
	}
	return b.newScalar(boolean, equal)
}

// addTexts leaves alone a sum that a local gets back, which may grow in place.
func (b *builder) addTexts(op *ir.Op, left, right *value) *value {
	if slot, home := b.homeOf(left); home != empty && slices.Equal(b.following().Args, []ir.Value{b.top.Locals[slot], op.Out[0]}) {
		return nil
	}
	for _, v := range []*value{left, right} {
		if v.kind != char {
			b.expect(v, str)
		}
	}
	return b.owned(str, b.emit(addTexts, b.objects([]*value{left, right})...))
}

// textOf is str() of an int or a str.
func (b *builder) textOf(args []*value) *value {
	if v := args[0]; v.likely() == integer {
		return b.owned(str, b.emit(intToText, b.number(v).raw))
	}
	return args[0]
}

func hasPlainText(args []*value) bool {
	v := args[0]
	return !v.unsure && (v.kind == integer || isText(v.kind))
}

// format writes an int or a str into an f-string that gives no conversion or spec.
func (b *builder) format(op *ir.Op) bool {
	args := b.operands(op.Args)
	isPlain := b.frame().source.Values[op.Args[1]].Text == "0" && args[2].kind == null
	return isPlain && hasPlainText(args) && b.answer(op, b.textOf(args))
}

func (b *builder) hasChar(text, character *value) ir.Value {
	c := b.constantOf(text)
	if c == nil || strings.ContainsFunc(c.Text, func(r rune) bool { return r > unicode.MaxASCII }) {
		b.expect(text, str)
		return b.emit(textHasChar, b.object(text), character.raw)
	}
	var members [2]int64
	for _, code := range []byte(c.Text) {
		members[code/64] |= 1 << (code % 64)
	}
	return b.emit(hasBit, character.raw, b.intLiteral(members[0]), b.intLiteral(members[1]))
}
