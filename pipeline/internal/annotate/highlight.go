package annotate

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
)

// token is a piece of one line. Its Class is "" for plain text.
type token python.Lexeme

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// highlight splits source into lines of tokens.
func highlight(source string) (lines [][]token) {
	var line []token
	for _, lexeme := range python.Lexemes(lineEnds.Replace(strings.TrimPrefix(source, "\ufeff"))) {
		for piece := range strings.Lines(lexeme.Text) {
			text, endsLine := strings.CutSuffix(piece, "\n")
			if last := len(line) - 1; last >= 0 && line[last].Class == lexeme.Class {
				line[last].Text += text
			} else if text != "" {
				line = append(line, token{lexeme.Class, text})
			}
			if endsLine {
				lines, line = append(lines, line), nil
			}
		}
	}
	if line != nil {
		lines = append(lines, line)
	}
	return lines
}
