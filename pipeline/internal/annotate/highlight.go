package annotate

import (
	"regexp"
	"slices"
	"strings"
)

// token is a piece of one line. Its Class is "" for plain text.
type token struct{ Class, Text string }

var keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// highlight splits source into lines of tokens. It only colours: a string nested
// in an f-string may get the wrong class, but no text is ever lost.
func highlight(source string) [][]token {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\ufeff"))
	source = strings.TrimSuffix(source, "\n")
	const quoted = `[rRbBuUfFtT]{0,2}(?s:"""(?:\\.|.)*?"""|'''(?:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`
	pieces := regexp.MustCompile(`#.*|` + quoted + `|\d[\w.]*|[\pL_][\pL\pN\pM_]*`)

	lines := [][]token{nil}
	add := func(class, text string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if part != "" {
				lines[len(lines)-1] = append(lines[len(lines)-1], token{class, part})
			}
		}
	}
	done, previous := 0, ""
	for _, at := range pieces.FindAllStringIndex(source, -1) {
		text := source[at[0]:at[1]]
		if class := classify(text, previous); class != "" {
			add("", source[done:at[0]])
			add(class, text)
			done = at[1]
		}
		previous = text
	}
	add("", source[done:])
	return lines
}

func classify(text, previous string) string {
	switch {
	case text[0] == '#':
		return "comment"
	case strings.ContainsAny(text, `"'`):
		return "string"
	case '0' <= text[0] && text[0] <= '9':
		return "number"
	case slices.Contains(keywords, text):
		return "keyword"
	case previous == "def" || previous == "class":
		return "defined"
	}
	return ""
}
