package xpath

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	symbol
	name // with its prefix, if any; "p:*" too
	variable
	literal
	number
)

type token struct {
	Offset
	kind tokenKind
	text string // as written
}

var symbols = []string{"//", "::", "..", "!=", "<=", ">=", "/", ".", "=", "<", ">", "(", ")", "[", "]", "@", ",", "|", "+", "-", "*"}

// foreign maps what other languages write to what XPath wants.
var foreign = [][2]string{{"==", "="}, {"&&", "and"}, {"||", "or"}, {"%", "mod"}}

func (p *parser) scan(from int) token {
	rest := strings.TrimLeft(p.text[from:], " \t\r\n")
	at := Offset(len(p.text) - len(rest))
	switch {
	case rest == "":
		return token{at, end, ""}
	case rest[0] == '\'' || rest[0] == '"':
		length := strings.IndexByte(rest[1:], rest[0])
		if length < 0 {
			Fail(at, "this string has no closing %c", rest[0])
		}
		return token{at, literal, rest[:length+2]}
	case rest[0] == '$':
		length := nameLength(rest[1:])
		if length == 0 {
			Fail(at, "expected a name after $")
		}
		return token{at, variable, rest[:length+1]}
	case NumberLength(rest) > 0:
		return token{at, number, rest[:NumberLength(rest)]}
	case nameLength(rest) > 0:
		return token{at, name, rest[:qualifiedLength(rest)]}
	}
	for _, pair := range foreign {
		if strings.HasPrefix(rest, pair[0]) {
			Fail(at, "XPath has no %s; write %s", pair[0], pair[1])
		}
	}
	for _, text := range symbols {
		if strings.HasPrefix(rest, text) {
			return token{at, symbol, text}
		}
	}
	r, _ := utf8.DecodeRuneInString(rest)
	if r == '\u00A0' {
		Fail(at, "a no-break space stands where a plain one should")
	}
	Fail(at, "unexpected character %q", r)
	return token{}
}

// NumberLength measures the number that text starts with: digits and at most one point.
func NumberLength(text string) int {
	const digits = "0123456789"
	rest := strings.TrimLeft(text, digits)
	if fraction, found := strings.CutPrefix(rest, "."); found {
		rest = strings.TrimLeft(fraction, digits)
	}
	if written := text[:len(text)-len(rest)]; written != "." {
		return len(written)
	}
	return 0
}

func nameLength(text string) int {
	for i, r := range text {
		later := r == '-' || r == '.' || unicode.IsDigit(r) || unicode.IsMark(r)
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !later) {
			return i
		}
	}
	return len(text)
}

func qualifiedLength(text string) int {
	length := nameLength(text)
	local, prefixed := strings.CutPrefix(text[length:], ":")
	switch {
	case prefixed && strings.HasPrefix(local, "*"):
		return length + 2
	case prefixed && nameLength(local) > 0:
		return length + 1 + nameLength(local)
	}
	return length
}
