package specialize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// textsKnowledge is of strs, and of those of one character in particular, which are held as code points.
var textsKnowledge = knowledge{
	Handlers: map[*ir.Prim]handler{ir.Format: (*builder).format, ir.Contains: (*builder).containsChar, ir.Truth: (*builder).truthOfText},
	Operator: (*builder).textOperator,
	Builtins: map[string]builtinForm{
		"ord": {Takes: eachLikely(isText), Apply: (*builder).ord},
		"chr": {Takes: allInts, Apply: (*builder).chr},
		"str": {Takes: hasPlainText, Apply: (*builder).textOf},
	},
}

var (
	joinTexts   = ir.Allocation("add_texts", ir.Pure, ir.Object, ir.Object)
	intToText   = ir.Allocation("int_to_text", ir.Pure, ir.Int)
	textsEqual  = ir.Computation("is_same_text", ir.Bool, ir.Object, ir.Object)
	textIsChar  = ir.Computation("text_is_char", ir.Bool, ir.Object, ir.Int)
	textHasChar = ir.Computation("text_has_char", ir.Bool, ir.Object, ir.Int)
	// hasBit(code point, low word, high word) tests a set of ASCII characters.
	hasBit    = ir.Computation("has_bit", ir.Bool, ir.Int, ir.Int, ir.Int)
	textTruth = ir.Guard("text_truth", ir.Bool, ir.Object)
)

func (b *builder) textOperator(op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.operands(op.Args)
	var result *value
	switch kinds := likelyOperands(operator, args); {
	case len(args) != 2 || !isText(kinds[0]) || !isText(kinds[1]):
	case operator == ir.Add:
		result = b.addTexts(op, args[0], args[1])
	default:
		result = b.compareTexts(operator, args[0], args[1])
	}
	return result != nil && b.answer(op, result)
}

func (b *builder) truthOfText(op *ir.Op) bool {
	switch v := b.operand(op.Args[0]); {
	case v.kind == char:
		return b.answer(op, b.knownBool(true))
	case v.kind == unknown && v.likelyAsIs() == str:
		return b.answer(op, b.newScalar(boolean, b.emit(textTruth, b.object(v))))
	}
	return false
}

func (b *builder) containsChar(op *ir.Op) bool {
	switch text, item := b.operand(op.Args[0]), b.operand(op.Args[1]); {
	case item.kind != char:
	case text.likely() == str:
		return b.answer(op, b.newScalar(boolean, b.hasChar(text, item)))
	case text.likely() == char:
		return b.answer(op, b.compare(ir.Eq, text, item))
	}
	return false
}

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
	return b.owned(str, b.emit(joinTexts, b.objects([]*value{left, right})...))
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
	isPlain := b.frame().source.Values[op.Args[1]].Int == 0 && args[2].kind == null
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
	return b.emit(hasBit, character.raw, b.f.Int64(members[0]), b.f.Int64(members[1]))
}

func (b *builder) ord(args []*value) *value {
	if v := args[0]; v.kind == char {
		return b.newInt(v.raw, v.bounds)
	}
	return b.newInt(b.emit(unbox[char], b.object(args[0])), boundsOfKind(char))
}

func (b *builder) chr(args []*value) *value {
	b.within(b.number(args[0]), boundsOfKind(char))
	return b.newScalar(char, args[0].raw)
}
