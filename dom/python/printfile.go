package python

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// assembler puts the lines of code together with what stood around them in the source.
// A line's lead is the blank lines and comments above it, which stay in their place
// whatever becomes of the line. Its tail is the comment at its end, which follows its
// code. A comment that is left with nothing to follow gets a line of its own, above
// where its code was.
type assembler struct {
	*printer
	code []byte
	// old has an entry for each line of the source, and one for the file's end.
	old []oldLine
	// opensBlock means that the next line is the first of the file or of a block.
	opensBlock bool
}

// oldLine is what becomes of a line of the source.
type oldLine struct {
	// lead is the part of it that is still to be written.
	lead span
	// takers counts the output lines that have it as their origin, and tailTaker is
	// the one that gets its tail, or -1.
	takers, tailTaker int
	// leadTaken means that some output line will write its lead, or has.
	leadTaken bool
}

// assemble returns the file, and leaves in each line the offset where it begins there.
func (p *printer) assemble() string {
	count := len(p.source.lines)
	a := assembler{printer: p, code: p.out, old: slices.Grow(p.memory.old[:0], count+1)[:count+1], opensBlock: true}
	a.shareOut()
	a.dropDeletedDefinitions()
	p.out, p.seam = slices.Grow(p.memory.file[:0], len(p.source.text)+len(p.source.text)/8), false
	if len(p.lines) > 0 && p.lines[0].above < 0 {
		p.shift = shift{}
		a.header()
	}
	for i := range p.lines {
		a.line(i)
	}
	p.shift = shift{}
	a.lead(count, "")
	p.memory.code, p.memory.file, p.memory.output, p.memory.old = a.code, p.out, p.lines, a.old
	file := string(p.out)
	if text := p.source.text; count > 0 && lineEndLength(text, len(text)-1) == 0 {
		file = strings.TrimSuffix(file, p.source.lineEnd)
	}
	return file
}

// header writes what stays above new code at the top of a file: a shebang, a coding line
// or a licence. A later paragraph of comments that touches the first statement belongs to
// that, as its pragmas do.
func (a *assembler) header() {
	header := a.old[0].lead
	if len(a.source.lines) > 0 {
		header.end = a.source.pragmasAbove(0)
		if paragraphs := headerParagraphs.FindString(a.source.slice(header)); paragraphs != "" {
			header.end = header.start + int32(len(paragraphs))
		}
	}
	a.copyAll(header)
	a.old[0].lead.start = header.end
	a.endLine()
}

// headerParagraphs matches up to the last blank line that has a comment above it.
var headerParagraphs = regexp.MustCompile(`(?s)\A.*#.*(?:\n[ \t\f]*\r?\n|\r[ \t\f]*\r\n?)`)

// shareOut decides which output line takes the lead and the tail of each line of the source.
func (a *assembler) shareOut() {
	lines, end := a.source.lines, int32(0)
	for i, line := range lines {
		a.old[i], end = oldLine{lead: span{line.lead, line.margin}, tailTaker: -1}, line.next
	}
	a.old[len(lines)] = oldLine{lead: span{end, int32(len(a.source.text))}}
	for i := range a.lines {
		line := &a.lines[i]
		if line.above >= 0 {
			a.old[line.above].leadTaken = true
		}
		if line.origin >= 0 && line.node.Made && line.node.Kind == Pass && a.source.defines(line.origin) && line.indent == lines[line.origin].indent {
			line.origin = -1 // a pass does not carry a definition on
		}
		if line.origin < 0 {
			continue
		}
		old := &a.old[line.origin]
		old.leadTaken = true
		old.takers++
		if taker := old.tailTaker; taker < 0 || line.kept && !(a.lines[taker].kept && a.lines[taker].end >= line.end) {
			old.tailTaker = i
		}
	}
	for i, line := range a.lines {
		for index := line.origin; line.copied.end > 0 && index < len(lines) && lines[index].start < line.copied.end; index++ {
			if old := &a.old[index]; index > line.origin {
				*old = oldLine{takers: old.takers + 1, leadTaken: true}
			}
			a.old[index].tailTaker = i
		}
	}
}

// dropDeletedDefinitions discards the comments inside each def or class of which no line is left.
func (a *assembler) dropDeletedDefinitions() {
	lines := a.source.lines
	for header := 0; header < len(lines); header++ {
		if a.old[header].takers > 0 || !a.source.defines(header) {
			continue
		}
		first, end, deleted := a.source.firstDecorator(header), a.source.endOfBlock(header), true
		for _, old := range a.old[first:end] {
			deleted = deleted && old.takers == 0
		}
		if !deleted {
			continue
		}
		for i := first + 1; i < end; i++ {
			a.old[i].lead = span{}
		}
		// The comments that end its body are in the lead of the next line.
		next := &a.old[end].lead
		for from, to := a.source.commentsIn(*next); from < to; from++ {
			comment := a.source.comments[from]
			if len(a.source.indentAt(comment.start)) <= len(lines[header].indent) {
				break
			}
			next.start = comment.end + int32(lineEndLength(a.source.text, int(comment.end)))
		}
		for from, to := a.source.commentsIn(span{lines[first].start, next.start}); from < to; from++ {
			a.lift(from)
		}
		header = end - 1
	}
}

// isUntouched reports whether a line of the source is written once, just as it was.
func (a *assembler) isUntouched(index int) bool {
	return a.old[index].takers == 1 && a.lines[a.old[index].tailTaker].untouched
}

func (a *assembler) line(i int) {
	line, end := &a.lines[i], len(a.code)
	if i+1 < len(a.lines) {
		end = a.lines[i+1].offset
	}
	code, indent := a.code[line.offset:end], line.indent
	for _, index := range [...]int{line.above, line.origin} {
		if index >= 0 {
			a.shift = shift{}
			if old := a.source.lines[index].indent; !sameIndent(old, line.indent) {
				a.shift = shift{old, line.indent}
			}
			a.lead(index, line.indent)
		}
	}
	takesTail := line.origin >= 0 && a.old[line.origin].tailTaker == i && line.copied.end == 0
	if takesTail && a.shift == (shift{}) {
		indent = a.source.slice(span{a.source.lines[line.origin].margin, a.source.lines[line.origin].start})
	}
	a.remarksAbove(line)
	line.offset = len(a.out)
	a.out = append(append(append(a.out, indent...), code...), a.source.slice(line.copied)...)
	if a.opensBlock = bytes.HasSuffix(code, []byte(":")); takesTail {
		a.tail(line)
	}
	if a.endLine(); takesTail && a.opensBlock {
		a.signatureComment(line)
	}
}

// signatureComment keeps a comment such as `# type: (int) -> str` directly below its def,
// whatever comes first in the body now.
func (a *assembler) signatureComment(header *outputLine) {
	lead := &a.old[header.origin+1].lead
	text := a.source.slice(span{lead.start, max(lead.start, lead.end)})
	comment := strings.TrimLeft(text, " \t")
	if !strings.HasPrefix(comment, "# type: (") || !header.node.Is(FunctionDef, AsyncFunctionDef) || !a.source.defines(header.origin) {
		return
	}
	end := endOfLine(text, 0)
	line := span{lead.start, lead.start + int32(end)}
	lead.start = line.end + int32(lineEndLength(text, end))
	line.start += int32(a.shiftMargin(line))
	a.copyAll(line)
	a.endLine()
}

func (a *assembler) tail(line *outputLine) {
	old := a.source.lines[line.origin]
	if a.opensBlock {
		if semicolon := a.source.tokens[a.source.tokenAt(old.end)]; semicolon.kind == tSemicolon {
			old.end = semicolon.end
		}
	}
	if !a.isUntouched(line.origin) {
		first, end := a.source.commentsIn(span{old.end, old.next})
		// A header that is still there keeps its pragma, wherever else its code has gone.
		if first < end {
			if omitted, ok := a.liftFromLine(first); ok && !(a.opensBlock && line.kept && a.source.text[old.end-1] == ':') {
				a.out, old.end = append(a.out, a.source.text[old.end:omitted.start]...), omitted.end
			}
		}
	}
	a.out = append(a.out, a.source.text[old.end:old.next]...)
}

func (a *assembler) endLine() {
	if last := len(a.out) - 1; last >= 0 && a.out[last] != '\n' && a.out[last] != '\r' {
		a.out = append(a.out, a.source.lineEnd...)
	}
}

// lead writes, once, what comes before a line of the source or before its end. That
// begins with what is left of the lines that were deleted just above it.
func (a *assembler) lead(index int, indent string) {
	first := index
	for first > 0 && !a.old[first-1].leadTaken {
		a.old[first-1].leadTaken = true
		first--
	}
	lines, start := a.source.lines, len(a.out)
	outermost, own := "", a.shift
	for i := first; i < index; i++ {
		if a.shift = (shift{}); i == first || len(lines[i].indent) <= len(outermost) {
			outermost = lines[i].indent
			a.ownLead(i, i > first, start)
		}
		a.rescue(span{lines[i].lead, lines[i].next}, outermost)
	}
	a.shift = own
	a.ownLead(index, index > first, start)
	switch {
	case index == len(lines) && index > first:
		a.out = a.out[:max(start, a.blankLinesStart())]
	case index < len(lines) && !a.isUntouched(index):
		rest := span{lines[index].start, lines[index].end}
		if a.old[index].tailTaker < 0 {
			rest.end = lines[index].next
		}
		a.rescue(rest, indent)
	}
}

// ownLead writes the lead of one line. After a deleted line, its first blank lines merge
// with those that are there, and go altogether if nothing of the block has been written,
// which is so while the output is no longer than start.
func (a *assembler) ownLead(index int, followsDeleted bool, start int) {
	lead := a.old[index].lead
	if a.old[index].lead = (span{}); lead.start >= lead.end {
		return
	}
	if index < len(a.source.lines) && !a.isUntouched(index) {
		pragmas := span{max(lead.start, a.source.pragmasAbove(index)), lead.end}
		for first, end := a.source.commentsIn(pragmas); first < end; first++ {
			a.lift(first)
		}
		lead.end = pragmas.start
	}
	surplus := 0
	if followsDeleted {
		blanks := a.out[a.blankLinesStart():]
		surplus = max(bytes.Count(blanks, []byte("\n")), bytes.Count(blanks, []byte("\r")))
		if a.opensBlock && len(a.out) == start {
			surplus = len(a.source.text)
		}
	}
	for lead.start < lead.end {
		end := endOfLine(a.source.text, int(lead.start))
		line := span{lead.start, int32(end)}
		lead.start = int32(end + lineEndLength(a.source.text, end))
		if surplus--; surplus >= 0 && leadingSpace(a.source.slice(line)) == a.source.slice(line) {
			continue
		}
		surplus = 0
		line.start += int32(a.shiftMargin(line))
		a.copyAll(line)
		a.out = append(a.out, a.source.text[end:lead.start]...)
	}
}

// blankLinesStart returns where the blank lines start that the output ends with.
func (a *assembler) blankLinesStart() int {
	end := len(bytes.TrimRight(a.out, " \t\r\n"))
	if end == 0 {
		return 0
	}
	rest := string(a.out[end:])
	lineEnd := endOfLine(rest, 0)
	return end + lineEnd + lineEndLength(rest, lineEnd)
}

// rescue gives a line to each comment in a span that is not written yet, but for pragmas.
func (a *assembler) rescue(s span, indent string) {
	for first, end := a.source.commentsIn(s); first < end; first++ {
		if a.written[first] {
			continue
		}
		if prose := a.lift(first); prose.start < prose.end {
			a.write(indent)
			a.copyAll(prose)
			a.endLine()
		}
	}
}
