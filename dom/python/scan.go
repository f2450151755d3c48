package python

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CPython's own limits: it refuses more.
const (
	maxBrackets    = 200
	maxIndents     = 100
	maxFormatDepth = 150
)

// scanner turns a whole source into tokens, which lets the parser look ahead
// freely. A fault ends the tokens with tError.
type scanner struct {
	source      string
	tokens      []token
	brackets    []int // offsets of those that are open
	indents     []indentation
	formatDepth int
	dollars     bool // whether names may begin with $
	// skips are blocks, in order, for each of which there is just a pass.
	skips    []span
	fault    *syntaxFault
	unclosed bool // the fault is a bracket that was never closed
}

// indentation is measured with tabs of 8 and of 1, and the two must agree.
type indentation struct{ wide, narrow int }

func (s *scanner) scan() {
	s.indents = append(s.indents[:0], indentation{})
	s.fault = catchFault(func() {
		end := s.scanCode(s.scanIndentation(0), false)
		if last := len(s.tokens) - 1; last >= 0 && s.tokens[last].kind > tDedent {
			s.emit(tNewline, end, end)
		}
		for range s.indents[1:] {
			s.emit(tDedent, end, end)
		}
	})
	if s.fault != nil {
		s.emit(tError, len(s.source), len(s.source))
	}
	for range 3 { // so that looking ahead needs no check
		s.emit(tEOF, len(s.source), len(s.source))
	}
}

// catchFault runs a function that gives up by calling fail.
func catchFault(run func()) (fault *syntaxFault) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if fault, ours = r.(*syntaxFault); !ours {
				panic(r)
			}
		}
	}()
	run()
	return nil
}

func fail[Offset int | int32](offset Offset, format string, args ...any) {
	panic(&syntaxFault{int(offset), fmt.Sprintf(format, args...)})
}

func (s *scanner) emit(kind tokenKind, start, end int) { s.emitDetail(kind, 0, start, end) }

func (s *scanner) emitDetail(kind tokenKind, detail uint8, start, end int) {
	s.tokens = append(s.tokens, token{int32(start), int32(end), kind, detail})
}

// at returns the byte at an offset, or 0, which no source holds, past the end.
func (s *scanner) at(i int) byte {
	if i < len(s.source) {
		return s.source[i]
	}
	return 0
}

// scanCode scans to the end of the source or, in the field of an f-string, up
// to the colon or brace that ends its expression.
func (s *scanner) scanCode(i int, inField bool) int {
	source, base := s.source, len(s.brackets)
	for i < len(source) {
		switch c := source[i]; c {
		case ' ', '\t', '\f':
			i++
		case '#':
			i = endOfLine(source, i)
		case '\n', '\r':
			next := i + lineEndLength(source, i)
			if len(s.brackets) == 0 {
				s.emit(tNewline, i, next)
				next = s.skipBlock(s.scanIndentation(next))
			}
			for i = next; i < len(source) && source[i] == ' '; {
				i++
			}
		case '\\':
			i = s.scanContinuation(i)
		case '"', '\'':
			i = s.scanString(i, i, 0)
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			i = s.scanNumber(i)
		case '(', '[', '{':
			i = s.open(i)
		case ')', ']', '}':
			if inField && len(s.brackets) == base && c == '}' {
				return i
			}
			i = s.close(i)
		case ',':
			s.emit(tComma, i, i+1)
			i++
		default:
			switch {
			case c == ':' && inField && len(s.brackets) == base:
				return i
			case punctuation[c] != 0:
				i = s.scanOperator(i)
			default:
				i = s.scanWord(i)
			}
		}
	}
	if len(s.brackets) > 0 {
		s.unclosed = true
		last := s.brackets[len(s.brackets)-1]
		fail(last, "'%c' was never closed", source[last])
	}
	return i
}

// skipBlock scans a block that starts at an offset as a pass, if it is among the skips.
func (s *scanner) skipBlock(i int) int {
	for len(s.skips) > 0 && int(s.skips[0].start) < i {
		s.skips = s.skips[1:]
	}
	if len(s.skips) == 0 || int(s.skips[0].start) != i {
		return i
	}
	s.emit(tPass, i, int(s.skips[0].end))
	return int(s.skips[0].end)
}

// endOfLine returns the offset of the next line end, or else of the text's end.
func endOfLine(text string, i int) int {
	for ; i < len(text); i++ {
		if c := text[i]; c <= '\r' && (c == '\n' || c == '\r') {
			break
		}
	}
	return i
}

func (s *scanner) scanContinuation(i int) int {
	length := lineEndLength(s.source, i+1)
	if i+1+length == len(s.source) && len(s.brackets) == 0 {
		fail(i, "unexpected end of file after a line continuation")
	}
	if length == 0 && i+1 < len(s.source) {
		fail(i+1, "unexpected character after line continuation character")
	}
	return i + 1 + length
}

// scanIndentation skips blank lines and the indentation of the next.
func (s *scanner) scanIndentation(i int) int {
	var level indentation
	continued := 0 // the column of the first backslash, which then decides
	for ; i < len(s.source); i++ {
		switch s.source[i] {
		case ' ':
			level.wide++
			level.narrow++
		case '\t':
			level = indentation{level.wide/8*8 + 8, level.narrow + 1}
		case '\f':
			level = indentation{}
		case '\n', '\r':
			level, continued = indentation{}, 0
		case '#':
			i = endOfLine(s.source, i) - 1
		case '\\':
			if continued == 0 {
				continued = level.wide
			}
			i = s.scanContinuation(i) - 1
		default:
			if continued != 0 {
				level = indentation{continued, continued}
			}
			s.indentTo(level, i)
			return i
		}
	}
	return i
}

func (s *scanner) indentTo(level indentation, i int) {
	const inconsistent = "inconsistent use of tabs and spaces in indentation"
	top := s.indents[len(s.indents)-1]
	if level.wide > top.wide {
		if len(s.indents) >= maxIndents {
			fail(i, "too many levels of indentation")
		}
		if level.narrow <= top.narrow {
			fail(i, inconsistent)
		}
		s.indents = append(s.indents, level)
		s.emit(tIndent, i, i)
		return
	}
	for level.wide < top.wide {
		s.indents = s.indents[:len(s.indents)-1]
		if top = s.indents[len(s.indents)-1]; level.wide > top.wide {
			fail(i, "unindent does not match any outer indentation level")
		}
		s.emit(tDedent, i, i)
	}
	if level.narrow != top.narrow {
		fail(i, inconsistent)
	}
}

func (s *scanner) open(i int) int {
	if len(s.brackets) >= maxBrackets {
		fail(i, "too many nested parentheses")
	}
	s.brackets = append(s.brackets, i)
	s.emit(punctuation[s.source[i]], i, i+1)
	return i + 1
}

func (s *scanner) close(i int) int {
	closer, last := s.source[i], len(s.brackets)-1
	if last < 0 {
		fail(i, "unmatched '%c'", closer)
	}
	if opener := s.source[s.brackets[last]]; punctuation[opener]+1 != punctuation[closer] {
		fail(i, "closing parenthesis '%c' does not match opening parenthesis '%c'", closer, opener)
	}
	s.brackets = s.brackets[:last]
	s.emit(punctuation[closer], i, i+1)
	return i + 1
}

func (s *scanner) scanOperator(i int) int {
	kind, end, next := punctuation[s.source[i]], i+1, s.at(i+1)
	if kind == tDot {
		if isDigit(next) {
			return s.scanNumber(i)
		}
		if next == '.' && s.at(i+2) == '.' {
			kind, end = tEllipsis, i+3
		}
	} else if punctuation[next] != 0 {
		if pair := pairKind(s.source[i : i+2]); pair != 0 {
			kind, end = pair, i+2
		}
	}
	if tPlus <= kind && kind <= tDoubleSlash && s.at(end) == '=' {
		s.emitDetail(tAugmented, uint8(kind), i, end+1)
		return end + 1
	}
	s.emit(kind, i, end)
	return end
}

func pairKind(pair string) tokenKind {
	switch pair {
	case "==":
		return tEq
	case "!=", "<>":
		return tNotEq
	case "<=":
		return tLtE
	case ">=":
		return tGtE
	case "<<":
		return tLShift
	case ">>":
		return tRShift
	case "**":
		return tDoubleStar
	case "//":
		return tDoubleSlash
	case "->":
		return tArrow
	case ":=":
		return tWalrus
	}
	return 0
}

// scanWord scans a name, a keyword, or a string with a prefix.
func (s *scanner) scanWord(start int) int {
	source, i := s.source, start
	for s.dollars && s.at(i) == '$' {
		i++
	}
	for i < len(source) && nameBytes[source[i]] {
		i++
	}
	switch next := s.at(i); {
	case next >= utf8.RuneSelf || i == start:
		return s.scanWideName(start, i)
	case (next == '"' || next == '\'') && i-start <= 2:
		if flags, isPrefix := prefixFlags(source[start:i]); isPrefix {
			return s.scanString(start, i, flags)
		}
	}
	s.emit(wordKind(source[start:i]), start, i)
	return i
}

func (s *scanner) scanWideName(start, i int) int {
	for i == start || nameBytes[s.at(i)] || s.at(i) >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s.source[i:])
		switch {
		case isNameCharacter(r, i == start):
			i += size
		case unicode.IsPrint(r):
			fail(i, "invalid character '%c' (%U)", r, r)
		default:
			fail(i, "invalid non-printable character %U", r)
		}
	}
	s.emitDetail(tName, 1, start, i)
	return i
}

func (s *scanner) scanNumber(start int) int {
	if s.source[start] == '0' {
		switch s.at(start+1) | 0x20 {
		case 'x':
			return s.scanPrefixed(start, "hexadecimal", "0123456789abcdefABCDEF")
		case 'o':
			return s.scanPrefixed(start, "octal", "01234567")
		case 'b':
			return s.scanPrefixed(start, "binary", "01")
		}
	}
	literal, i := intLiteral, s.skipDigits(start)
	if s.at(i) == '.' {
		literal, i = floatLiteral, s.skipDigits(i+1)
	}
	if s.at(i)|0x20 == 'e' {
		exponent := i + 1
		if c := s.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(s.at(exponent)) {
			literal, i = floatLiteral, s.skipDigits(exponent)
		}
	}
	if s.at(i)|0x20 == 'j' {
		return s.endNumber(complexLiteral, "imaginary", start, i+1)
	}
	if literal == intLiteral && s.source[start] == '0' && strings.Trim(s.source[start:i], "0_") != "" {
		fail(start, "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
	}
	return s.endNumber(literal, "decimal", start, i)
}

func (s *scanner) skipDigits(i int) int {
	for isDigit(s.at(i)) {
		if i++; s.at(i) == '_' && isDigit(s.at(i+1)) {
			i++
		}
	}
	return i
}

func (s *scanner) scanPrefixed(start int, base, digits string) int {
	i := start + 2
	for {
		next := i
		if s.at(next) == '_' {
			next++
		}
		if strings.IndexByte(digits, s.at(next)) < 0 {
			break
		}
		i = next + 1
	}
	if i == start+2 {
		fail(start, "invalid %s literal", base)
	}
	return s.endNumber(intLiteral, base, start, i)
}

// endNumber refuses a number that runs into a name, but for a few keywords.
func (s *scanner) endNumber(literal literalType, base string, start, end int) int {
	if nameBytes[s.at(end)] {
		word := end
		for nameBytes[s.at(word)] {
			word++
		}
		switch wordKind(s.source[end:word]) {
		case tAnd, tElse, tFor, tIf, tIn, tIs, tNot, tOr:
		default:
			fail(start, "invalid %s literal", base)
		}
	}
	s.emitDetail(tNumber, uint8(literal), start, end)
	return end
}
