package python

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/pleach/pleach/dom"
)

// span is a range of offsets.
type span struct{ start, end int32 }

func spanOf(n *Node) span { return span{n.Start, n.End} }

func (s span) contains(inner span) bool { return s.start <= inner.start && inner.end <= s.end }

// sourceMap holds what the tree does not say about a file. It is built only to print one.
type sourceMap struct {
	tree     *dom.Tree
	text     string
	tokens   []token // without indents and dedents
	comments []span
	strings  []span // the outermost literals
	lines    []logicalLine

	// The file's habits, which new code follows.
	lineEnd, indentStep, quote string
}

// logicalLine locates the parts of one, which follow each other in this order:
// the blank lines and comments above it, its indentation, its code, and its tail,
// which is any semicolon and comment and the line end.
type logicalLine struct {
	lead, margin, start, end, next int32
	indent                         string // the margin without form feeds and continuations
}

func newSourceMap(tree *dom.Tree) *sourceMap { return new(scratch).sourceMap(tree) }

func (memory *scratch) sourceMap(tree *dom.Tree) *sourceMap {
	s := scanner{source: tree.Source, tokens: slices.Grow(memory.tokens[:0], len(tree.Source)/bytesPerToken), dollars: true}
	s.scan()
	m := &sourceMap{tree: tree, text: tree.Source, lines: memory.lines[:0]}
	m.tokens = slices.DeleteFunc(s.tokens, func(t token) bool { return t.kind == tIndent || t.kind == tDedent })
	m.findComments()
	m.findStrings()
	m.findLines()
	memory.tokens, memory.lines = m.tokens, m.lines
	first := endOfLine(m.text, 0)
	m.lineEnd = cmp.Or(m.text[first:first+lineEndLength(m.text, first)], "\n")
	return m
}

func (m *sourceMap) findComments() {
	offset := 0
	for _, t := range m.tokens {
		for ; offset < int(t.start); offset++ {
			if m.text[offset] == '#' {
				end := endOfLine(m.text, offset)
				m.comments = append(m.comments, span{int32(offset), int32(end)})
				offset = end
			}
		}
		offset = int(t.end)
	}
}

func (m *sourceMap) findStrings() {
	var depth, singles int
	for _, t := range m.tokens {
		if depth == 0 && (t.kind == tString || t.kind == tFormatStart) {
			m.strings = append(m.strings, span{t.start, t.end})
			switch openingQuotes(m.text[t.start:t.end]) {
			case "'":
				singles++
			case `"`:
				singles--
			}
		}
		switch t.kind {
		case tFormatStart:
			depth++
		case tFormatEnd:
			depth--
			m.strings[len(m.strings)-1].end = t.end
		}
	}
	if m.quote = `"`; singles > 0 {
		m.quote = "'"
	}
}

// openingQuotes returns those of the first literal in some text, or "".
func openingQuotes(text string) string {
	if i := strings.IndexAny(text, `'"`); i >= 0 {
		return quotesAt(text, i)
	}
	return ""
}

func (m *sourceMap) findLines() {
	first, lead := 0, int32(0)
	for i, t := range m.tokens {
		if t.kind != tNewline || i == first {
			continue
		}
		line := logicalLine{lead: lead, start: m.tokens[first].start, end: m.tokens[i-1].end, next: t.end}
		if m.tokens[i-1].kind == tSemicolon {
			line.end = m.tokens[i-2].end
		}
		line.margin = lead + int32(marginStart(m.text[lead:line.start]))
		line.indent = indentOf(m.text[line.margin:line.start])
		m.indentStep = cmp.Or(m.indentStep, line.indent)
		m.lines = append(m.lines, line)
		first, lead = i+1, t.end
	}
	m.indentStep = cmp.Or(m.indentStep, "    ")
}

// indentOf returns a margin without its form feeds and continuations.
func indentOf(margin string) (indent string) {
	if strings.IndexByte(margin, '\\') < 0 && strings.IndexByte(margin, '\f') < 0 {
		return margin
	}
	for part := range strings.FieldsFuncSeq(margin, func(r rune) bool { return r == '\\' || r == '\n' || r == '\r' }) {
		indent = cmp.Or(indent, part[strings.LastIndexByte(part, '\f')+1:])
	}
	return indent
}

// marginStart returns the end of the last line of some layout that is not continued.
func marginStart(layout string) (start int) {
	if strings.IndexByte(layout, '\\') < 0 {
		for start = len(layout); start > 0 && layout[start-1] != '\n' && layout[start-1] != '\r'; {
			start--
		}
		return start
	}
	for i := 0; ; {
		end := endOfLine(layout, i)
		if end == len(layout) {
			return start
		}
		next := end + lineEndLength(layout, end)
		if strings.TrimLeft(layout[i:end], " \t\f") != `\` {
			start = next
		}
		i = next
	}
}

func (m *sourceMap) slice(s span) string { return m.text[s.start:s.end] }

// tokenAt returns the index of the first token that starts at or after an offset.
func (m *sourceMap) tokenAt(offset int32) int {
	return sort.Search(len(m.tokens)-1, func(i int) bool { return m.tokens[i].start >= offset })
}

// lineAt returns the index of the logical line whose code holds an offset, or -1.
func (m *sourceMap) lineAt(offset int32) int {
	i := sort.Search(len(m.lines), func(i int) bool { return m.lines[i].end > offset })
	if i == len(m.lines) || offset < m.lines[i].start {
		return -1
	}
	return i
}

// lineFrom returns the index of the first logical line that ends at or after an offset.
func (m *sourceMap) lineFrom(offset int32) int {
	return sort.Search(len(m.lines), func(i int) bool { return m.lines[i].next >= offset })
}

// endOfBlock returns the index of the first line after one that is not in a block of it.
func (m *sourceMap) endOfBlock(header int) int {
	end := header + 1
	for end < len(m.lines) && len(m.lines[end].indent) > len(m.lines[header].indent) {
		end++
	}
	return end
}

// defines reports whether a line is the header of a def or a class.
func (m *sourceMap) defines(line int) bool {
	i := m.tokenAt(m.lines[line].start)
	if m.tokens[i].kind == tAsync {
		i++
	}
	return m.tokens[i].kind == tDef || m.tokens[i].kind == tClass
}

// firstDecorator returns the line that begins the definition on a line.
func (m *sourceMap) firstDecorator(line int) int {
	for line > 0 && m.text[m.lines[line-1].start] == '@' {
		line--
	}
	return line
}

// colonBefore returns the index of the colon that opens the block of a first statement.
func (m *sourceMap) colonBefore(first *Node) int {
	if line := m.lineAt(first.Start); m.lines[line].start == first.Start {
		return m.tokenAt(m.lines[m.firstDecorator(line)].start) - 2
	}
	return m.tokenAt(first.Start) - 1
}

// grouped returns the span of a parsed node with some pairs of its parentheses.
func (m *sourceMap) grouped(n *Node, pairs uint8) span {
	if pairs == 0 {
		return spanOf(n)
	}
	return span{m.tokens[m.tokenAt(n.Start)-int(pairs)].start, m.tokens[m.tokenAt(n.End)+int(pairs)-1].end}
}

func (m *sourceMap) spansLines(s span) bool {
	first, _ := m.tree.Position(s.start)
	last, _ := m.tree.Position(s.end)
	return first != last
}

// indentAt returns the indentation of the physical line that holds an offset.
func (m *sourceMap) indentAt(offset int32) string {
	_, column := m.tree.Position(offset)
	return leadingSpace(m.text[int(offset)-column : offset])
}

// startsLine reports whether only indentation comes before an offset on its physical line.
func (m *sourceMap) startsLine(offset int32) bool {
	margin := len(strings.TrimRight(m.text[:offset], " \t"))
	return margin == 0 || lineEndLength(m.text, margin-1) > 0
}

func leadingSpace(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// commentsIn returns the range of indices of the comments that start in a span.
func (m *sourceMap) commentsIn(s span) (first, end int) {
	first = sort.Search(len(m.comments), func(i int) bool { return m.comments[i].start >= s.start })
	for end = first; end < len(m.comments) && m.comments[end].start < s.end; {
		end++
	}
	return first, end
}

func (m *sourceMap) inString(offset int32) bool {
	i := sort.Search(len(m.strings), func(i int) bool { return m.strings[i].end > offset })
	return i < len(m.strings) && m.strings[i].start < offset
}

// breaksLine reports whether the layout between two tokens needs brackets around it.
func breaksLine(layout string) bool {
	for i := 0; i < len(layout); i++ {
		switch layout[i] {
		case '#', '\n', '\r':
			return true
		case '\\':
			i += lineEndLength(layout, i+1)
		}
	}
	return false
}

// sameIndent reports whether Python takes two indentations for the same.
func sameIndent(a, b string) bool {
	width := func(indent string) (columns int) {
		for i := range len(indent) {
			if columns++; indent[i] == '\t' {
				columns = (columns + 7) / 8 * 8
			}
		}
		return columns
	}
	return a == b || len(a) == len(b) && width(a) == width(b)
}
