package python

import "strings"

// Lexeme is a piece of source, with its class for highlighting: "keyword", "string", "number",
// "comment", "defined" for the name of a def or a class, or else "".
type Lexeme struct{ Class, Text string }

// Lexemes cuts source into pieces that make up all of it. Whatever follows a fault is one plain piece.
func Lexemes(source string) (lexemes []Lexeme) {
	done := 0
	add := func(class string, end int) {
		if end > done {
			lexemes, done = append(lexemes, Lexeme{class, source[done:end]}), end
		}
	}
	s := scanner{source: source}
	s.scan()
	previous := tEOF
	for _, t := range s.tokens {
		// Only space and comments lie between tokens.
		for t.kind != tError && done < int(t.start) {
			comment := strings.IndexByte(source[done:t.start], '#')
			if comment < 0 {
				break
			}
			add("", done+comment)
			add("comment", endOfLine(source, done))
		}
		add("", int(t.start))
		add(lexemeClass(t.kind, previous), int(t.end))
		previous = t.kind
	}
	return lexemes
}

func lexemeClass(kind, previous tokenKind) string {
	switch {
	case kind >= tFalse:
		return "keyword"
	case kind >= tString && kind <= tFormatEnd:
		return "string"
	case kind == tNumber:
		return "number"
	case kind == tName && (previous == tDef || previous == tClass):
		return "defined"
	}
	return ""
}
