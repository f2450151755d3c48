package python

import (
	"regexp"
	"strings"
)

// assembler puts the lines of code together with what stood around them in the
// source. Blank lines and comments above a line stay in their place whatever becomes
// of the line. The comment at its end follows its code. A comment that is left with
// nothing to follow gets a line of its own, above where its code was.
type assembler struct {
	*printer
	code []byte
	// For each line of the source: the output line that takes its tail, or -1; whether
	// an output line takes its lead; and whether that is written yet.
	tailTaker       []int
	leadTaken, done []bool
}

// assemble returns the file, and leaves in each line the offset where it begins there.
func (p *printer) assemble() string {
	count := len(p.source.lines)
	a := assembler{printer: p, code: p.out, tailTaker: make([]int, count), leadTaken: make([]bool, count), done: make([]bool, count+1)}
	a.shareOut()
	p.out, p.seam = make([]byte, 0, len(p.source.text)+len(p.source.text)/8), false
	if len(p.lines) > 0 && p.lines[0].above < 0 {
		p.shift = shift{}
		a.header()
	}
	for i := range p.lines {
		a.line(i)
	}
	p.shift = shift{}
	a.lead(count, "")
	file := string(p.out)
	if text := p.source.text; count > 0 && lineEndLength(text, len(text)-1) == 0 {
		file = strings.TrimSuffix(file, p.source.lineEnd)
	}
	return file
}

// header writes what stays above new code at the top of a file: a shebang, a coding line
// or a licence. A later paragraph of comments that touches the first statement belongs to that.
func (a *assembler) header() {
	if lines := a.source.lines; len(lines) > 0 {
		if header := headerParagraphs.FindString(a.source.slice(span{lines[0].lead, lines[0].margin})); header != "" {
			a.out = append(a.out, header...)
			lines[0].lead += int32(len(header))
			return
		}
	}
	a.ownLead(0)
}

// headerParagraphs matches up to the last blank line that has a comment above it.
var headerParagraphs = regexp.MustCompile(`(?s)\A.*#.*(?:\n[ \t\f]*\r?\n|\r[ \t\f]*\r\n?)`)

func (a *assembler) shareOut() {
	for i := range a.tailTaker {
		a.tailTaker[i] = -1
	}
	for i, line := range a.lines {
		if line.above >= 0 {
			a.leadTaken[line.above] = true
		}
		if line.origin >= 0 {
			a.leadTaken[line.origin] = true
			if taker := &a.tailTaker[line.origin]; *taker < 0 || line.kept && !(a.lines[*taker].kept && a.lines[*taker].end >= line.end) {
				*taker = i
			}
		}
	}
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
	takesTail := line.origin >= 0 && a.tailTaker[line.origin] == i
	if takesTail && a.shift == (shift{}) {
		indent = a.source.slice(span{a.source.lines[line.origin].margin, a.source.lines[line.origin].start})
	}
	a.remarksAbove(line)
	line.offset = len(a.out)
	a.out = append(append(a.out, indent...), code...)
	var tail string
	if takesTail {
		old := a.source.lines[line.origin]
		if semicolon := a.source.tokens[a.source.tokenAt(old.end)]; semicolon.kind == tSemicolon && a.out[len(a.out)-1] == ':' {
			old.end = semicolon.end
		}
		tail = a.source.slice(span{old.end, old.next})
	}
	comment := strings.TrimRight(tail, "\r\n")
	a.out = append(a.out, comment...)
	a.remarksAfter(line, comment)
	a.out = append(a.out, tail[len(comment):]...)
	a.endLine()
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
	for first > 0 && !a.leadTaken[first-1] {
		a.leadTaken[first-1] = true
		first--
	}
	lines := a.source.lines
	outermost, own := "", a.shift
	for i := first; i < index; i++ {
		if a.shift = (shift{}); i == first || len(lines[i].indent) <= len(outermost) {
			outermost = lines[i].indent
			a.ownLead(i)
		}
		a.rescue(span{lines[i].lead, lines[i].next}, outermost)
	}
	a.shift = own
	a.ownLead(index)
	if index < len(lines) {
		rest := span{lines[index].start, lines[index].end}
		if a.tailTaker[index] < 0 {
			rest.end = lines[index].next
		}
		a.rescue(rest, indent)
	}
}

func (a *assembler) ownLead(index int) {
	if a.done[index] {
		return
	}
	a.done[index] = true
	lines := a.source.lines
	lead := span{0, int32(len(a.source.text))}
	if index < len(lines) {
		lead = span{lines[index].lead, lines[index].margin}
	} else if index > 0 {
		lead.start = lines[index-1].next
	}
	for lead.start < lead.end {
		end := endOfLine(a.source.text, int(lead.start))
		line := span{lead.start, int32(end)}
		line.start += int32(a.shiftMargin(line))
		a.copy(line)
		lead.start = int32(end + lineEndLength(a.source.text, end))
		a.out = append(a.out, a.source.text[end:lead.start]...)
	}
	if len(lines) == 0 && len(a.lines) > 0 {
		a.endLine()
	}
}

// rescue gives a line to each comment in a span that is not written yet.
func (a *assembler) rescue(s span, indent string) {
	for first, end := a.source.commentsIn(s); first < end; first++ {
		if !a.written[first] {
			a.write(indent)
			a.copy(a.source.comments[first])
			a.endLine()
		}
	}
}
