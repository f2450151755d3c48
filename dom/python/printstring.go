package python

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fieldState says what the enclosing f-strings forbid. Before Python 3.12 a field
// can hold no backslash, comment, line break or quote of a string around it.
type fieldState struct {
	quotes []string // of the enclosing f-strings
	depth  int      // of brackets at the start of the innermost field
	// flat means that the code is new to its field, so those limits must be seen to.
	flat bool
	// needsNewer means that some string could not be written within the limits.
	needsNewer bool
}

// admits reports whether a literal can stand in the enclosing fields.
func (f *fieldState) admits(literal string) bool {
	return len(f.quotes) == 0 || !strings.ContainsAny(literal, "\\\r\n") &&
		!slices.ContainsFunc(f.quotes, func(quotes string) bool { return strings.Contains(literal, quotes) })
}

// spellingOf returns the text that a literal had in the source or in a template,
// and whether it still has that value.
func (p *printer) spellingOf(n *Node) (code string, current bool) {
	switch {
	case p.source == nil || n.bare:
		return "", false
	case !n.Made:
		old := n.Original()
		return p.source.slice(spanOf(n)), old.text == n.text && old.literal == n.literal
	case n.rest != nil && n.rest.spelling != nil:
		s := n.rest.spelling
		// Unlike the source, a template may hold what the file cannot: a comment or a character.
		current = s.value == n.text && s.literal == n.literal && p.format.canEncode(s.code) &&
			!strings.Contains(betweenLiterals(s.code), "#")
		return withLineEnds(s.code, p.source.lineEnd), current
	}
	return "", false
}

// betweenLiterals returns what separates the tokens of adjacent literals.
func betweenLiterals(code string) string {
	if !strings.ContainsAny(code, "\r\n") {
		return ""
	}
	s := scanner{source: "(" + code + ")"}
	s.scan()
	var gaps strings.Builder
	for i := 1; i < len(s.tokens) && int(s.tokens[i].start) <= len(code); i++ {
		gaps.WriteString(s.source[s.tokens[i-1].end:s.tokens[i].start])
	}
	return gaps.String()
}

// spells reports whether the text that a new f-string was made from still gives it.
func spells(code string, n *Node) bool {
	tree, err := Parse("", []byte("("+code+")"))
	return err == nil && Equal(tree.Root.(*Node).List(FBody)[0].Get(FValue), n) && CheckVersion(tree, oldestMinor) == nil
}

// writeLiterals writes new adjacent literals, which may be on lines of their own.
func (p *printer) writeLiterals(code string) {
	p.writeNew(code)
	p.broken = p.broken || p.depth == 0 && breaksLine(betweenLiterals(code))
}

func (p *printer) constant(n *Node) {
	code, current := p.spellingOf(n)
	switch {
	case current && !n.Made && (!p.field.flat || p.field.admits(code)):
		p.copyLiterals(spanOf(n))
	case current && p.field.admits(code):
		p.writeLiterals(code)
	case n.literal == strLiteral:
		prefix := n.Str(FKind)
		p.writeNew(p.quoted(prefix, n.text, openingQuotes(code)))
	case n.literal == bytesLiteral:
		data, _ := n.Value().([]byte)
		p.writeNew(p.quoted("b", string(data), openingQuotes(code)))
	case n.literal == ellipsisLiteral:
		p.writeNew("...")
	case n.literal == intLiteral && len(n.text) > maxDigits:
		p.writeNew(fmt.Sprintf("%#x", n.Value()))
	default:
		p.writeNew(strings.Replace(n.text, "inf", "1e309", 1))
	}
}

// copyLiterals copies adjacent literals, which may be on lines of their own.
func (p *printer) copyLiterals(s span) {
	p.copy(s)
	p.noteBreaks(s)
}

func (p *printer) noteBreaks(s span) {
	tokens := p.source.tokens
	for i := p.source.tokenAt(s.start); p.depth == 0 && tokens[i].end < s.end; i++ {
		if gap := (span{tokens[i].end, tokens[i+1].start}); !p.source.inString(gap.start) && breaksLine(p.source.slice(gap)) {
			p.broken = true
		}
	}
}

// quoteChoices returns the quotes to try, best first.
func (p *printer) quoteChoices(preferred string) []string {
	choices := []string{"'", `"`, `'''`, `"""`}
	if p.source != nil && p.source.quote == `"` {
		choices = []string{`"`, "'", `"""`, `'''`}
	}
	if i := slices.Index(choices, preferred); i > 0 {
		choices = slices.Insert(slices.Delete(choices, i, i+1), 0, preferred)
	}
	return choices
}

// quoted returns a literal for a string or, with the prefix b, for bytes.
func (p *printer) quoted(prefix, value, preferred string) string {
	choices := p.quoteChoices(preferred)
	if len(choices[0]) == 1 && strings.Contains(value, choices[0]) && !strings.Contains(value, choices[1]) {
		choices[0], choices[1] = choices[1], choices[0]
	}
	literal := func(quotes string) string { return prefix + quotes + p.escaped(value, quotes, prefix == "b") + quotes }
	for _, quotes := range choices {
		if code := literal(quotes); p.field.admits(code) {
			return code
		}
	}
	p.field.needsNewer = true
	return literal(choices[0])
}

// escaped returns the text that stands for a value between some quotes.
func (p *printer) escaped(value, quotes string, isBytes bool) string {
	text := make([]byte, 0, len(value))
	for i := 0; i < len(value); {
		r, size := decodeCodePoint(value[i:])
		switch c := value[i]; {
		case c == '\n' && len(quotes) == 3 && p.source != nil && len(p.field.quotes) == 0:
			text = append(text, p.source.lineEnd...)
		case c == quotes[0] && len(quotes) == 3 && i+1 < len(value) && value[i+1] != c:
			text = append(text, c)
		case c < utf8.RuneSelf || isBytes:
			text, size = appendEscapedByte(text, c, quotes[0]), 1
		case unicode.IsPrint(r) && p.format.canEncode(value[i:i+size]):
			text = append(text, value[i:i+size]...)
		case r <= 0xFF:
			text = fmt.Appendf(text, `\x%02x`, r)
		case r <= 0xFFFF:
			text = fmt.Appendf(text, `\u%04x`, r)
		default:
			text = fmt.Appendf(text, `\U%08x`, r)
		}
		i += size
	}
	return string(text)
}

// formatted writes an f-string or a t-string.
func (p *printer) formatted(n *Node) {
	var fields []*Node
	if p.parsed(n) && !n.bare && !p.field.flat && p.keepsText(n, &fields) {
		p.patchFields(n, fields)
		return
	}
	prefix := "f"
	if n.Kind == TemplateStr {
		prefix = "t"
	}
	if p.style == annotationStyle {
		p.writeNew(prefix + p.quoted("", p.aside(func() { p.formatParts(n, "", false) }), ""))
		return
	}
	old, current := p.spellingOf(n)
	if current && n.Made && len(p.field.quotes) == 0 && spells(old, n) {
		p.writeLiterals(old)
		return
	}
	outer, fallback := p.field.needsNewer, ""
	for _, quotes := range p.quoteChoices(openingQuotes(old)) {
		p.field.needsNewer = false
		code := prefix + quotes + p.aside(func() { p.formatParts(n, quotes, false) }) + quotes
		if !p.field.needsNewer && p.field.admits(code) {
			p.field.needsNewer = outer
			p.writeNew(code)
			return
		}
		if fallback == "" {
			fallback = code
		}
		if len(p.field.quotes) >= 3 { // no choice is left, and trying all would take exponential time
			break
		}
	}
	p.field.needsNewer = true
	p.writeNew(fallback)
}

// aside returns what a function writes, and leaves it out of the output.
func (p *printer) aside(write func()) string {
	start, seam := len(p.out), p.seam
	p.seam = false
	write()
	text := string(p.out[start:])
	p.out, p.seam = p.out[:start], seam
	return text
}

// keepsText reports whether only the expressions of a parsed f-string changed,
// and lists the fields that hold those.
func (p *printer) keepsText(n *Node, fields *[]*Node) bool {
	return slices.EqualFunc(n.List(FValues), n.Original().List(FValues), func(part, was *Node) bool {
		if !inPlace(part, was) {
			return false
		}
		old := part.Original()
		if !p.changed[part] || part.Kind == Constant {
			return part.text == old.text && part.literal == old.literal
		}
		value, oldValue := part.Get(FValue), old.Get(FValue)
		if value == nil || part.Int(FConversion) != old.Int(FConversion) {
			return false
		}
		if !inPlace(value, oldValue) || p.changed[value] {
			// The text before {x=} is x's own, so it must be spelled out once x changes.
			if end := p.source.grouped(oldValue, oldValue.parens).end; p.source.tokens[p.source.tokenAt(end)].kind == tAssign {
				return false
			}
			*fields = append(*fields, part)
		}
		spec, oldSpec := part.Get(FFormatSpec), old.Get(FFormatSpec)
		return spec == nil && oldSpec == nil || inPlace(spec, oldSpec) && p.keepsText(spec, fields)
	})
}

// patchFields copies a parsed f-string but for the expressions of some fields.
func (p *printer) patchFields(n *Node, fields []*Node) {
	offset, index := n.Start, p.source.tokenAt(n.Start)
	var open []string
	for _, field := range fields {
		was := field.Original().Get(FValue)
		outer := p.source.grouped(was, was.parens)
		for ; p.source.tokens[index].start < outer.start; index++ {
			if t := p.source.tokens[index]; t.kind == tFormatStart {
				open = append(open, openingQuotes(p.source.text[t.start:t.end]))
			} else if t.kind == tFormatEnd {
				open = open[:len(open)-1]
			}
		}
		p.copy(span{offset, outer.start})
		p.fieldValue(field, was, open[len(open)-1])
		offset = outer.end
	}
	p.copy(span{offset, n.End})
	p.noteBreaks(spanOf(n))
}

// fieldValue writes the expression of a field, right after its brace or some space.
func (p *printer) fieldValue(field, was *Node, quotes string) {
	outer, start := p.field, len(p.out)
	at := position{precTest, allowTuple | allowYield}
	if p.depth++; p.style == annotationStyle {
		at = position{lowest: precOr}
	} else if quotes != "" {
		p.field.quotes, p.field.depth = append(slices.Clip(outer.quotes), quotes), p.depth
	}
	if value := field.Get(FValue); value != nil {
		p.child(&piece{child: value, at: at, was: was}, field)
	}
	p.depth--
	if start < len(p.out) && p.out[start] == '{' && p.out[start-1] == '{' {
		if p.out = slices.Insert(p.out, start, ' '); p.style != annotationStyle {
			p.write(" ")
		}
	}
	outer.needsNewer = p.field.needsNewer
	p.field, p.seam = outer, false
}

// formatParts writes the inside of an f-string or of a format specifier. Without
// quotes, it leaves the text unescaped.
func (p *printer) formatParts(n *Node, quotes string, inSpec bool) {
	for _, part := range formatPartsOf(n) {
		if part.Kind != Constant {
			p.replacementField(part, quotes)
			continue
		}
		text, braces := part.text, doubledBraces
		if quotes != "" {
			if text = p.escaped(text, quotes, false); inSpec {
				braces = escapedBraces
			}
		}
		p.write(braces.Replace(text))
	}
}

var (
	doubledBraces = strings.NewReplacer("{", "{{", "}", "}}")
	escapedBraces = strings.NewReplacer("{", `\x7b`, "}", `\x7d`)
)

func (p *printer) replacementField(n *Node, quotes string) {
	p.write("{")
	if code := n.Str(FStr); p.style == annotationStyle && code != "" {
		p.write(code)
	} else {
		p.fieldValue(n, nil, quotes)
	}
	if conversion := n.Int(FConversion); conversion > 0 {
		p.write("!" + string(rune(conversion)))
	}
	if spec := n.Get(FFormatSpec); spec != nil {
		p.write(":")
		p.formatParts(spec, quotes, true)
	}
	p.write("}")
}
