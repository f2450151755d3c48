package python

import "strings"

// prefixFlags returns what the letters before a quote mean, if they are a prefix.
func prefixFlags(prefix string) (flags stringFlags, valid bool) {
	for i := range len(prefix) {
		var flag stringFlags
		switch prefix[i] | 0x20 {
		case 'r':
			flag = rawFlag
		case 'b':
			flag = bytesFlag
		case 'f':
			flag = formatFlag
		case 't':
			flag = formatFlag | templateFlag
		case 'u':
			flag = unicodeFlag
		default:
			return 0, false
		}
		if i > 0 && ((flags == rawFlag) == (flag == rawFlag) || (flags|flag)&unicodeFlag != 0) {
			return 0, false
		}
		flags |= flag
	}
	return flags, true
}

// openString is a literal that is being scanned.
type openString struct {
	start  int
	quotes string
	flags  stringFlags
}

func (o openString) unterminated() {
	what := "string"
	if o.flags&formatFlag != 0 {
		what = o.flags.formatName()
	}
	if o.flags&tripleFlag != 0 {
		what = "triple-quoted " + what
	}
	fail(o.start, "unterminated %s literal", what)
}

func (f stringFlags) formatName() string {
	if f&templateFlag != 0 {
		return "t-string"
	}
	return "f-string"
}

// quotesAt returns the one or three quotes that open a literal.
func quotesAt(text string, i int) string {
	if i+2 < len(text) && text[i+1] == text[i] && text[i+2] == text[i] {
		return text[i : i+3]
	}
	return text[i : i+1]
}

var stringStops = [256]bool{'"': true, '\'': true, '\\': true, '\n': true, '\r': true}

// scanString scans a literal whose prefix is at start and whose quote is at i.
func (s *scanner) scanString(start, i int, flags stringFlags) int {
	source := s.source
	literal := openString{start, quotesAt(source, i), flags}
	if len(literal.quotes) == 3 {
		literal.flags |= tripleFlag
	}
	i += len(literal.quotes)
	if flags&formatFlag != 0 {
		return s.scanFormatted(literal, i)
	}
	for ; i < len(source); i++ {
		switch c := source[i]; {
		case !stringStops[c]:
		case c == '\\':
			literal.flags |= escapedFlag
			i += max(1, lineEndLength(source, i+1))
		case c == '\n' || c == '\r':
			if literal.flags&tripleFlag == 0 {
				literal.unterminated()
			}
			if c == '\r' {
				literal.flags |= escapedFlag
			}
		case strings.HasPrefix(source[i:], literal.quotes):
			i += len(literal.quotes)
			s.emitDetail(tString, uint8(literal.flags), start, i)
			return i
		}
	}
	literal.unterminated()
	return i
}

func (s *scanner) scanFormatted(literal openString, i int) int {
	if s.formatDepth++; s.formatDepth >= maxFormatDepth {
		fail(literal.start, "too many nested f-strings or t-strings")
	}
	s.emitDetail(tFormatStart, uint8(literal.flags), literal.start, i)
	i = s.scanFormatParts(literal, i, 0)
	s.emit(tFormatEnd, i, i+len(literal.quotes))
	s.formatDepth--
	return i + len(literal.quotes)
}

// scanFormatParts scans text and fields up to the closing quotes or, within
// some depth of format specifiers, up to the closing brace.
func (s *scanner) scanFormatParts(literal openString, i, specs int) int {
	for {
		start := i
		if i = s.skipFormatText(literal, i, specs > 0); i > start {
			s.emit(tFormatText, start, i)
		}
		switch c := s.source[i]; {
		case c == '{':
			i = s.scanField(literal, i, specs)
		case c == '}' && specs == 0:
			fail(i, "%s: single '}' is not allowed", literal.flags.formatName())
		case c != '}' && specs > 0:
			fail(i, "%s: expecting '}'", literal.flags.formatName())
		default:
			return i
		}
	}
}

func (s *scanner) skipFormatText(literal openString, i int, inSpec bool) int {
	for ; i < len(s.source); i++ {
		switch c, next := s.source[i], s.at(i+1); c {
		case '{', '}':
			if inSpec || next != c {
				return i
			}
			i++
		case '\n', '\r':
			if literal.flags&tripleFlag == 0 {
				literal.unterminated()
			}
		case '\\':
			if next == 'N' && s.at(i+2) == '{' && literal.flags&rawFlag == 0 {
				for i += 2; !stringStops[s.at(i+1)] && i < len(s.source) && s.at(i) != '}'; {
					i++
				}
			} else if next != '{' && next != '}' {
				i += max(1, lineEndLength(s.source, i+1))
			}
		case literal.quotes[0]:
			if strings.HasPrefix(s.source[i:], literal.quotes) {
				return i
			}
		}
	}
	literal.unterminated()
	return i
}

func (s *scanner) scanField(literal openString, i, specs int) int {
	if specs > 2 {
		fail(i, "%s: expressions nested too deeply", literal.flags.formatName())
	}
	i = s.scanCode(s.open(i), true)
	if s.source[i] == ':' {
		s.emit(tFormatSpec, i, i+1)
		i = s.scanFormatParts(literal, i+1, specs+1)
	}
	return s.close(i)
}
