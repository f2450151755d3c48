// Package texts handles strs. One of a single character, such as an item of another, is held
// as its code point, so `if text[i] in "+-"` makes no object and tests one bit.
package texts

import (
	"strings"
	"unicode"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of strs, and of those of one character in particular, which are held as code points.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{ir.Format: format, ir.Contains: containsChar, ir.Truth: truthOfText},
	Operator: textOperator,
	Builtins: map[string]core.BuiltinForm{
		"ord": {Takes: core.EachLikely(core.IsText), Apply: ord},
		"chr": {Takes: core.AllInts, Apply: chr},
		"str": {Takes: hasPlainText, Apply: textOf},
	},
}

var (
	joinTexts   = ir.Allocation("add_texts", ir.Pure, ir.Object, ir.Object)
	intToText   = ir.Allocation("int_to_text", ir.Pure, ir.Int)
	textsEqual  = ir.Computation("is_same_text", ir.Bool, ir.Object, ir.Object)
	textIsChar  = ir.Computation("text_is_char", ir.Bool, ir.Object, ir.Int)
	textHasChar = ir.Computation("text_has_char", ir.Bool, ir.Object, ir.Int)
	// hasBit(code point, low word, high word) tests a set of ASCII characters.
	hasBit = ir.Computation("has_bit", ir.Bool, ir.Int, ir.Int, ir.Int)
	// hasBitOrChar takes the str too, for other characters.
	hasBitOrChar = ir.Computation("has_bit_or_char", ir.Bool, ir.Int, ir.Int, ir.Int, ir.Object)
	textTruth    = ir.Guard("text_truth", ir.Bool, ir.Object)
)

func textOperator(b *core.Builder, op *ir.Op) bool {
	operator, args := op.Prim.Operator, b.Operands(op.Args)
	var result *core.Value
	switch kinds := core.LikelyOperands(operator, args); {
	case len(args) != 2 || !core.IsText(kinds[0]) || !core.IsText(kinds[1]):
	case operator == ir.Add:
		result = addTexts(b, op, args[0], args[1])
	default:
		result = compareTexts(b, operator, args[0], args[1])
	}
	return result != nil && b.Answer(op, result)
}

func truthOfText(b *core.Builder, op *ir.Op) bool {
	switch v := b.Operand(op.Args[0]); {
	case v.Kind == core.Char:
		return b.Answer(op, b.KnownBool(true))
	case v.Kind == core.Unknown && v.LikelyAsIs() == core.Str:
		return b.Answer(op, b.NewScalar(core.Boolean, b.Emit(textTruth, b.Object(v))))
	}
	return false
}

func containsChar(b *core.Builder, op *ir.Op) bool {
	switch text, item := b.Operand(op.Args[0]), b.Operand(op.Args[1]); {
	case item.Kind != core.Char:
	case text.Likely() == core.Str:
		return b.Answer(op, b.NewScalar(core.Boolean, hasChar(b, text, item)))
	case text.Likely() == core.Char:
		return b.Answer(op, b.Compare(ir.Eq, text, item))
	}
	return false
}

func compareTexts(b *core.Builder, operator ir.Operator, left, right *core.Value) *core.Value {
	if left.Kind == core.Char && right.Kind == core.Char && core.IsComparison(operator) {
		return b.Compare(operator, left, right)
	}
	if operator != ir.Eq && operator != ir.Ne {
		return nil
	}
	if left.Kind == core.Char {
		left, right = right, left
	}
	var equal ir.Value
	if b.Expect(left, core.Str); right.Kind == core.Char {
		equal = b.Emit(textIsChar, b.Object(left), right.Raw)
	} else {
		b.Expect(right, core.Str)
		equal = b.Emit(textsEqual, b.Object(left), b.Object(right))
	}
	if operator == ir.Ne {
		equal = b.Emit(ir.Not, equal)
	}
	return b.NewScalar(core.Boolean, equal)
}

// addTexts leaves alone a sum that a local gets back, which may grow in place.
func addTexts(b *core.Builder, op *ir.Op, left, right *core.Value) *core.Value {
	if _, grows := b.GrowsLocal(op); grows {
		return nil
	}
	for _, v := range []*core.Value{left, right} {
		if v.Kind != core.Char {
			b.Expect(v, core.Str)
		}
	}
	return b.Owned(core.Str, b.Emit(joinTexts, b.Objects([]*core.Value{left, right})...))
}

// textOf is str() of an int or a str.
func textOf(b *core.Builder, args []*core.Value) *core.Value {
	if v := args[0]; v.Likely() == core.Integer {
		return b.Owned(core.Str, b.Emit(intToText, b.Number(v).Raw))
	}
	return args[0]
}

func hasPlainText(args []*core.Value) bool {
	v := args[0]
	return !v.Unsure && (v.Kind == core.Integer || core.IsText(v.Kind))
}

// format writes an int or a str into an f-string that gives no conversion or spec.
func format(b *core.Builder, op *ir.Op) bool {
	args := b.Operands(op.Args)
	isPlain := b.Walked().Values[op.Args[1]].Int == 0 && args[2].Kind == core.Null
	return isPlain && hasPlainText(args) && b.Answer(op, textOf(b, args))
}

func hasChar(b *core.Builder, text, character *core.Value) ir.Value {
	c := b.ConstantOf(text)
	if c == nil {
		b.Expect(text, core.Str)
		return b.Emit(textHasChar, b.Object(text), character.Raw)
	}
	low, high := c.ASCIIMembers()
	if strings.ContainsFunc(c.Text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return b.Emit(hasBitOrChar, character.Raw, b.Body.Int64(low), b.Body.Int64(high), b.Object(text))
	}
	return b.Emit(hasBit, character.Raw, b.Body.Int64(low), b.Body.Int64(high))
}

func ord(b *core.Builder, args []*core.Value) *core.Value {
	if v := args[0]; v.Kind == core.Char {
		return b.NewInt(v.Raw, v.Bounds)
	}
	return b.NewInt(b.Emit(core.Unbox[core.Char], b.Object(args[0])), core.BoundsOfKind(core.Char))
}

func chr(b *core.Builder, args []*core.Value) *core.Value {
	b.Within(b.Number(args[0]), core.BoundsOfKind(core.Char))
	return b.NewScalar(core.Char, args[0].Raw)
}
