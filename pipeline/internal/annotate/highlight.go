package annotate

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// token is a piece of one line. Its Class is "" for plain text.
type token struct{ Class, Text string }

// highlight splits source into lines of tokens.
func highlight(source string) (lines [][]token) {
	source = strings.TrimPrefix(source, "\ufeff")
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexers.Get("python")), nil, source)
	if err != nil {
		tokens = []chroma.Token{{Value: source}}
	}
	for _, pieces := range chroma.SplitTokensIntoLines(tokens) {
		var line []token
		for _, piece := range pieces {
			class, text := classOf(piece.Type), strings.TrimSuffix(piece.Value, "\n")
			if last := len(line) - 1; last >= 0 && line[last].Class == class {
				line[last].Text += text
			} else if text != "" {
				line = append(line, token{class, text})
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func classOf(kind chroma.TokenType) string {
	switch {
	case kind.InCategory(chroma.Comment):
		return "comment"
	case kind.InSubCategory(chroma.LiteralString):
		return "string"
	case kind.InSubCategory(chroma.LiteralNumber):
		return "number"
	case kind.InCategory(chroma.Keyword) || kind == chroma.OperatorWord:
		return "keyword"
	case kind == chroma.NameFunction || kind == chroma.NameFunctionMagic || kind == chroma.NameClass:
		return "defined"
	}
	return ""
}
