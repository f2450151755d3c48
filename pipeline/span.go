package pipeline

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/notebook"
)

// Span is a piece of a file. Lines and columns start at 1, columns count
// characters, and the end is just past the last character.
type Span struct {
	Line, Col, EndLine, EndCol int
	// Cell is 0 except in a notebook, where it counts all cells from 1. Lines are
	// then those of the cell, and FileLine is where the first is in the notebook's JSON.
	Cell, FileLine int
	// Text is the source in the span. Before and After are the rest of its
	// first and last lines, cut to a few hundred bytes.
	Text, Before, After string
}

const spanContext = 256

// locator makes spans. It counts characters from the place that it was last
// asked for, so that many spans on one long line do not cost its length each.
type locator struct {
	tree       *dom.Tree
	notebook   *notebook.Notebook // or nil
	start, end linePlace
}

type linePlace struct{ line, col, offset int }

// moveTo returns the offset at which the line starts.
func (p *linePlace) moveTo(tree *dom.Tree, offset int) int {
	line, bytes := tree.Position(int32(offset))
	switch {
	case line != p.line:
		p.col = 1 + utf8.RuneCountInString(tree.Source[offset-bytes:offset])
	case offset >= p.offset:
		p.col += utf8.RuneCountInString(tree.Source[p.offset:offset])
	default:
		p.col -= utf8.RuneCountInString(tree.Source[offset:p.offset])
	}
	p.line, p.offset = line, offset
	return offset - bytes
}

func (l *locator) span(from, to int32) Span {
	source := l.tree.Source
	start := min(int(from), len(source))
	end := min(max(start, int(to)), len(source))
	lineStart := l.start.moveTo(l.tree, start)
	l.end.moveTo(l.tree, end)
	before, after := source[max(lineStart, start-spanContext):start], source[end:min(end+spanContext, len(source))]
	if lineEnd := strings.IndexAny(after, "\r\n"); lineEnd >= 0 {
		after = after[:lineEnd]
	}
	span := Span{
		Line: l.start.line, Col: l.start.col, EndLine: l.end.line, EndCol: l.end.col,
		Text: source[start:end], Before: strings.ToValidUTF8(before, ""), After: strings.ToValidUTF8(after, ""),
	}
	if l.notebook != nil {
		first, last := l.notebook.Locate(span.Line), l.notebook.Locate(span.EndLine)
		span.Cell, span.FileLine, span.Line, span.EndLine = first.Cell, first.FileLine, first.Line, last.Line
		if last.Cell != first.Cell { // the module as a whole
			span.EndLine, span.EndCol = span.Line, span.Col
		}
		span.Text, span.After = l.notebook.Unmask(span.Text), l.notebook.Unmask(span.After)
	}
	return span
}

// InCell names a cell of a notebook as messages do, or returns the path if cell is 0.
func InCell(path string, cell int) string {
	if cell == 0 {
		return path
	}
	return path + ":cell " + strconv.Itoa(cell)
}
