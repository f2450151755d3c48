package python

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// stringFlags are what the prefix and quotes of a string literal say.
type stringFlags uint8

const (
	rawFlag stringFlags = 1 << iota
	bytesFlag
	formatFlag // f or t
	templateFlag
	unicodeFlag
	tripleFlag
	escapedFlag // the text between the quotes is not yet the value
)

// syntaxFault is an error at an offset.
type syntaxFault struct {
	offset  int
	message string
}

// appendUnescaped appends the value of the text between a literal's quotes.
func appendUnescaped(value []byte, body string, flags stringFlags) ([]byte, *syntaxFault) {
	for i := 0; i < len(body); {
		switch c := body[i]; {
		case c == '\r':
			value = append(value, '\n')
			i += lineEndLength(body, i)
		case c == '\\' && flags&rawFlag == 0 && i+1 < len(body):
			var length int
			var problem string
			if value, length, problem = appendEscape(value, body[i:], flags); problem != "" {
				return value, &syntaxFault{i, problem}
			}
			i += length
		case c >= utf8.RuneSelf && flags&bytesFlag != 0:
			return value, &syntaxFault{i, "bytes can only contain ASCII literal characters"}
		case (c == '{' || c == '}') && flags&formatFlag != 0:
			value = append(value, c)
			i += 2
		default:
			value = append(value, c)
			i++
		}
	}
	return value, nil
}

// appendEscape appends the value of the escape that text begins with.
func appendEscape(value []byte, text string, flags stringFlags) (_ []byte, length int, problem string) {
	isBytes := flags&bytesFlag != 0
	c := text[1]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return append(value, "\\'\"\a\b\f\n\r\t\v"[i]), 2, ""
	}
	var code rune
	switch {
	case c == '\n' || c == '\r':
		return value, 1 + lineEndLength(text, 1), ""
	case '0' <= c && c <= '7':
		for length = 1; length < min(4, len(text)) && '0' <= text[length] && text[length] <= '7'; length++ {
			code = code*8 + rune(text[length]-'0')
		}
	case c == 'x' || !isBytes && (c == 'u' || c == 'U'):
		digits := 2 << strings.IndexByte("xuU", c)
		length = 2 + digits
		number, err := strconv.ParseUint(text[2:min(length, len(text))], 16, 32)
		if err != nil || length > len(text) {
			return value, 0, fmt.Sprintf(`truncated \%c%s escape`, c, strings.Repeat("X", digits))
		}
		if number > utf8.MaxRune {
			return value, 0, "illegal Unicode character"
		}
		code = rune(number)
	case c == 'N' && !isBytes:
		length = strings.IndexByte(text, '}') + 1
		if length < 5 || text[2] != '{' {
			return value, 0, `malformed \N character escape`
		}
		var known bool
		if code, known = lookupCharacter(text[3 : length-1]); !known {
			return value, 0, "unknown Unicode character name"
		}
	default:
		return append(value, '\\'), 1, ""
	}
	if isBytes {
		return append(value, byte(code)), length, ""
	}
	return appendCodePoint(value, code), length, ""
}

// appendCodePoint is utf8.AppendRune, but it encodes surrogates too.
func appendCodePoint(text []byte, r rune) []byte {
	if 0xD800 <= r && r <= 0xDFFF {
		return append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(text, r)
}

// lineEndLength returns the length of the line end at text[i], or 0.
func lineEndLength(text string, i int) int {
	switch {
	case i >= len(text) || text[i] != '\n' && text[i] != '\r':
		return 0
	case strings.HasPrefix(text[i:], "\r\n"):
		return 2
	}
	return 1
}

// decodeCodePoint undoes appendCodePoint.
func decodeCodePoint(text string) (r rune, size int) {
	if len(text) >= 3 && text[0] == 0xED && text[1] >= 0xA0 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(text)
}
