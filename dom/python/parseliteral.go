package python

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
)

const (
	// maxDigits is CPython's limit on a decimal integer.
	maxDigits = 4300
	// maxPrefixedDigits bounds one in another base, which takes more than linear time to convert.
	maxPrefixedDigits = 1_000_000
)

func (n *Node) withValue(literal literalType, text string) *Node {
	n.literal = literal
	return n.withText(text)
}

// singleton parses None, True or False.
func (p *parser) singleton(kind dom.Kind) *Node {
	literal, text := boolLiteral, keywords[p.tok.kind]
	if p.tok.kind == tNone {
		literal = noneLiteral
	}
	return p.tokenLeaf(kind).withValue(literal, text)
}

func (p *parser) number() *Node {
	literal, text := literalType(p.tok.detail), strings.ReplaceAll(p.spelling(p.tok), "_", "")
	switch {
	case literal != intLiteral:
		// The only error is overflow, which gives infinity, as in Python.
		value, _ := strconv.ParseFloat(strings.TrimRight(text, "jJ"), 64)
		if literal == floatLiteral {
			text = floatRepr(value)
		} else {
			text = complexRepr(complex(0, value))
		}
	case text[0] == '0' && len(text) > 1:
		if len(text) > maxDigits {
			// Finding the decimal digits costs more than in proportion, so the long ones share a limit.
			if p.longDigits += len(text) - len("0x"); p.longDigits > maxPrefixedDigits {
				fail(p.tok.start, "the long integers of the file exceed the limit of %d digits in all", maxPrefixedDigits)
			}
		}
		if small, err := strconv.ParseUint(text, 0, 64); err == nil {
			text = strconv.FormatUint(small, 10)
		} else {
			value, _ := new(big.Int).SetString(text, 0)
			text = value.String()
		}
	case len(text) > maxDigits:
		fail(p.tok.start, "an integer of %d digits exceeds the limit of %d; write it in hexadecimal", len(text), maxDigits)
	}
	return p.tokenLeaf(Constant).withValue(literal, text)
}

// strings parses adjacent string literals, which make one node.
func (p *parser) strings() *Node {
	start, mark := p.tok.start, p.mark()
	first, all := stringFlags(p.tok.detail), stringFlags(0)
	for p.tok.kind == tString || p.tok.kind == tFormatStart {
		flags := stringFlags(p.tok.detail)
		if (flags^first)&templateFlag != 0 {
			fail(start, "cannot mix t-string literals with string or bytes literals")
		}
		if (flags^first)&bytesFlag != 0 {
			fail(start, "cannot mix bytes and nonbytes literals")
		}
		if all |= flags; p.tok.kind == tString {
			p.push(p.plainString(flags))
			continue
		}
		p.next()
		p.formatParts(flags)
		if !p.accept(tFormatEnd) {
			p.unexpected("invalid syntax")
		}
	}
	p.joinConstants(mark, all&formatFlag != 0)
	switch {
	case all&templateFlag != 0:
		return p.listNode(TemplateStr, start, mark)
	case all&formatFlag != 0:
		return p.listNode(JoinedStr, start, mark)
	}
	n := p.pending[mark]
	p.pending = p.pending[:mark]
	if all&bytesFlag != 0 {
		n.withValue(bytesLiteral, bytesRepr(n.text))
	}
	return n
}

func (p *parser) plainString(flags stringFlags) *Node {
	start, end := p.tok.start, p.tok.end
	for p.source[start] != p.source[end-1] {
		start++
	}
	if start, end = start+1, end-1; flags&tripleFlag != 0 {
		start, end = start+2, end-2
	}
	text := p.source[start:end]
	if flags&(escapedFlag|bytesFlag) != 0 {
		text = p.unescape(start, end, flags)
	}
	n := p.tokenLeaf(Constant).withValue(strLiteral, text)
	if p.source[n.Start] == 'u' {
		n.withTexts("", "u")
	}
	return n
}

func (p *parser) unescape(start, end int32, flags stringFlags) string {
	var fault *syntaxFault
	if p.scratch, fault = appendUnescaped(p.scratch[:0], p.source[start:end], flags); fault != nil {
		fail(int(start)+fault.offset, "%s", fault.message)
	}
	return string(p.scratch)
}

// joinConstants merges each run of constants in a list into its first.
func (p *parser) joinConstants(mark int, inFormat bool) {
	parts := p.pending[mark:]
	p.pending = p.pending[:mark]
	for len(parts) > 0 {
		n, run := parts[0], 1
		for n.Kind == Constant && run < len(parts) && parts[run].Kind == Constant {
			run++
		}
		if run > 1 {
			p.scratch = p.scratch[:0]
			for _, part := range parts[:run] {
				p.scratch = append(p.scratch, part.text...)
			}
			n.text, n.End = string(p.scratch), parts[run-1].End
		}
		n.bare = inFormat && n.Kind == Constant
		if parts = parts[run:]; !inFormat || n.Kind != Constant || n.text != "" {
			p.push(n)
		}
	}
}

// formatParts leaves pending the text and fields of an f-string or a specifier.
func (p *parser) formatParts(flags stringFlags) {
	for {
		switch p.tok.kind {
		case tFormatText:
			text := p.spelling(p.tok)
			if strings.ContainsAny(text, "\\{}\r") {
				text = p.unescape(p.tok.start, p.tok.end, flags)
			}
			if n := p.tokenLeaf(Constant).withValue(strLiteral, text); text != "" {
				p.push(n)
			}
		case tLBrace:
			p.field(flags)
		default:
			return
		}
	}
}

// field leaves a replacement field pending, after the text that an = asks for.
func (p *parser) field(flags stringFlags) {
	start, first := p.tok.start, p.index
	p.next()
	if !startsExpression[p.tok.kind] && p.tok.kind != tYield {
		p.unexpected(flags.formatName() + ": expecting a valid expression after '{'")
	}
	value := p.yieldOrExpressions()
	var code string
	if flags&templateFlag != 0 {
		code = p.fieldText(first)
	}
	conversion := -1
	if p.accept(tAssign) {
		label := p.leaf(Constant, start+1).withValue(strLiteral, p.fieldText(first))
		label.End = p.tok.start
		p.push(label)
		if p.tok.kind == tRBrace {
			conversion = 'r'
		}
	}
	if p.accept(tBang) {
		if p.tok.start != p.end || !p.atWord("s") && !p.atWord("r") && !p.atWord("a") {
			p.unexpected(flags.formatName() + ": expected 's', 'r' or 'a' right after '!'")
		}
		conversion = int(p.identifier()[0])
	}
	var spec *Node
	if colon, mark := p.tok.start, p.mark(); p.accept(tFormatSpec) {
		p.formatParts(flags &^ templateFlag)
		p.joinConstants(mark, true)
		spec = p.listNode(JoinedStr, colon, mark)
		spec.bare = true
	}
	if !p.accept(tRBrace) {
		p.unexpected(flags.formatName() + ": expecting '}'")
	}
	if flags&templateFlag != 0 {
		p.push(p.node(Interpolation, start, value, spec).withTexts(code, conversionText(conversion)))
	} else {
		p.push(p.node(FormattedValue, start, value, spec).withText(conversionText(conversion)))
	}
}

func conversionText(conversion int) string {
	if conversion < 0 {
		return "-1"
	}
	return strconv.Itoa(conversion)
}

// fieldText returns the source between a token and the current one, without comments.
func (p *parser) fieldText(after int) string {
	var text strings.Builder
	for i := after + 1; i <= p.index; i++ {
		for gap := p.source[p.tokens[i-1].end:p.tokens[i].start]; gap != ""; {
			space, comment, _ := strings.Cut(gap, "#")
			text.WriteString(space)
			gap = comment[endOfLine(comment, 0):]
		}
		if i < p.index {
			text.WriteString(p.spelling(p.tokens[i]))
		}
	}
	return withLineEnds(text.String(), "\n")
}

// withLineEnds returns text with every line end replaced.
func withLineEnds(text, lineEnd string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return strings.ReplaceAll(text, "\n", lineEnd)
}
