package python

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// printer writes code. It copies the text of a subtree that did not change. Any
// other node it spells afresh, and takes the layout between the pieces from the
// source wherever they line up with the old ones.
type printer struct {
	style   style
	source  *sourceMap // nil unless the style is fileStyle
	format  *fileFormat
	changed map[*Node]bool
	memory  *scratch

	out     []byte // the code of all lines, without their indentation and ends
	lines   []outputLine
	written []bool         // for each comment of the source
	lifted  map[int]pragma // by comment: those that placePragmas is to put back
	reused  map[int32]bool // opening brackets whose layout some node has taken

	// owesRemarks means that some comment of a template is left to placePragmas.
	owesRemarks bool

	shift shift
	depth int // of open brackets
	// seam means that the next text did not follow the last in the source.
	seam bool
	// broken means that a line was broken outside brackets, and parentheses are owed.
	broken bool
	field  fieldState
}

// shift is a change in the indentation of the lines that are being copied.
type shift struct{ from, to string }

func (p *printer) write(text string) {
	if text == "" {
		return
	}
	if p.seam && len(p.out) > p.lineOffset() {
		if endsInWord(p.out) && (isWordByte(text[0]) || text[0] == '"' || text[0] == '\'') {
			p.out = append(p.out, ' ')
		}
	}
	p.out, p.seam = append(p.out, text...), false
}

func isWordByte(c byte) bool { return nameBytes[c] || c >= utf8.RuneSelf }

// endsInWord reports whether a letter would join the last token: a name, or a number, which may end in a point.
func endsInWord(text []byte) bool {
	whole, hasPoint := bytes.CutSuffix(text, []byte("."))
	if !hasPoint {
		return isWordByte(text[len(text)-1])
	}
	start := len(whole)
	for start > 0 && (isWordByte(whole[start-1]) || whole[start-1] == '.') {
		start--
	}
	return start < len(whole) && whole[start] != '_' && len(bytes.TrimLeft(whole[start:], "0123456789_")) == 0
}

// writeNew writes text that is not a copy.
func (p *printer) writeNew(text string) {
	p.seam = true
	p.write(text)
	p.seam = true
}

// lineOffset returns where the code of the current logical line starts.
func (p *printer) lineOffset() int {
	if len(p.lines) == 0 {
		return 0
	}
	return p.lines[len(p.lines)-1].offset
}

// copy writes part of a line that has changed, without its pragmas.
func (p *printer) copy(s span) {
	for first, end := p.source.commentsIn(s); first < end; first++ {
		if omitted, ok := p.liftFromLine(first); ok {
			p.copyAll(span{s.start, max(s.start, omitted.start)})
			p.written[first], s.start = true, omitted.end
		}
	}
	p.copyAll(s)
}

// copyAll writes part of the source, and shifts the lines that do not begin in a string.
func (p *printer) copyAll(s span) {
	for first, end := p.source.commentsIn(s); first < end; first++ {
		p.written[first] = true
	}
	text := p.source.text[:s.end]
	i := int(s.start)
	for p.shift.from != p.shift.to {
		end := endOfLine(text, i)
		if end == len(text) {
			break
		}
		end += lineEndLength(text, end)
		p.write(text[i:end])
		i = end + p.shiftMargin(span{int32(end), s.end})
	}
	p.write(text[i:])
}

// shiftMargin writes the new indentation of a line, and returns the length of the old one.
func (p *printer) shiftMargin(line span) int {
	blank := lineEndLength(p.source.text, int(line.start)) > 0
	if blank || !strings.HasPrefix(p.source.slice(line), p.shift.from) || p.source.inString(line.start) {
		return 0
	}
	p.write(p.shift.to)
	return len(p.shift.from)
}

// moveFrom shifts what is copied next from the line that holds an offset to the current one.
func (p *printer) moveFrom(offset int32) {
	p.shift = shift{p.source.indentAt(offset), p.lines[len(p.lines)-1].indent}
	code := p.out[p.lineOffset():]
	for i := len(code) - 1; i >= 0; i-- {
		if code[i] == '\n' || code[i] == '\r' {
			line := code[i+1:]
			p.shift.to = string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
			return
		}
	}
}

// inPlace reports whether n is the node that the source has in some place, or a copy of it.
func inPlace(n, was *Node) bool {
	return n != nil && was != nil && !n.Made && n.Kind == was.Kind && spanOf(n) == spanOf(was)
}

// parsed reports whether a node has text in the source that is being printed.
func (p *printer) parsed(n *Node) bool { return p.source != nil && !n.Made }

// child writes the node of a piece, in parentheses if it needs or had them.
func (p *printer) child(c *piece, parent *Node) {
	n, outerShift, outerFlat := asParsed(c.child), p.shift, p.field.flat
	p.noteRemarks(c.child)
	moved := !inPlace(n, c.was)
	if moved {
		p.field.flat = len(p.field.quotes) > 0
	}
	seam := moved || c.was.parens > 0
	p.seam = p.seam || seam
	needed := p.needsParentheses(n, c.at)
	if !seam && !p.field.flat && isInteger(n) && isInteger(n.Original()) {
		needed = false // the source has a space before the dot
	}
	group, pairs := p.keptParentheses(n, c, needed)
	switch {
	case pairs > 0:
		outer := p.source.grouped(group, pairs)
		p.follow(n, outer, moved && group == n)
		p.copy(span{outer.start, group.Start})
		p.nested(n, c.at, moved && group != n)
		p.copy(span{group.End, outer.end})
	case needed:
		p.writeNew("(")
		p.nested(n, c.at, moved)
		p.writeNew(")")
	default:
		p.follow(n, spanOf(n), moved)
		p.unbracketed(n, c.at, moved || !takesParentheses(parent))
	}
	p.shift, p.field.flat, p.seam = outerShift, outerFlat, p.seam || seam
}

// follow makes the later lines of a node that has moved follow its first.
func (p *printer) follow(n *Node, extent span, moved bool) {
	if moved && p.parsed(n) && !p.field.flat && p.source.spansLines(extent) {
		p.moveFrom(extent.start)
		p.alignUnder(extent)
	}
}

// alignUnder shifts the later lines of some code as far as its first has moved, if they
// were aligned under a part of it rather than indented.
func (p *printer) alignUnder(code span) {
	_, column := p.source.tree.Position(code.start)
	before, end := p.source.text[int(code.start)-column:code.start], endOfLine(p.source.text, int(code.start))
	second := int32(end + lineEndLength(p.source.text, end))
	margin := strings.Repeat(" ", utf8.RuneCountInString(before))
	lastToken := p.source.tokens[p.source.tokenAt(int32(end))-1]
	if len(before) == len(leadingSpace(before)) || isOpener(lastToken.kind) || lastToken.kind == tNewline ||
		!strings.HasPrefix(p.source.text[second:], margin) || p.source.inString(second) {
		return
	}
	p.shiftToColumn(margin)
}

// shiftToColumn makes the lines that start with a margin start under what is written next.
func (p *printer) shiftToColumn(margin string) {
	line := p.out[p.lineOffset():]
	lineStart := bytes.LastIndexAny(line, "\r\n") + 1
	before := string(line[lineStart:])
	if lineStart == 0 {
		before = p.lines[len(p.lines)-1].indent + before
	}
	if !strings.Contains(before, "\t") {
		p.shift = shift{margin, strings.Repeat(" ", utf8.RuneCountInString(before))}
	}
}

// nested writes a node within parentheses.
func (p *printer) nested(n *Node, at position, moved bool) {
	outerShift := p.shift
	p.follow(n, spanOf(n), moved)
	p.depth++
	p.node(n, position{precTest, at.allows&preferBare | allowNamed})
	p.depth--
	p.shift = outerShift
}

// unbracketed writes a node that needs parentheses only if it breaks a line. Only
// the outermost of the nodes that moved together adds them.
func (p *printer) unbracketed(n *Node, at position, outermost bool) {
	start, brokenBefore := len(p.out), p.broken
	p.broken = false
	p.node(n, at)
	if p.broken && outermost && takesParentheses(n) {
		p.out, p.broken = append(slices.Insert(p.out, start, '('), ')'), false
	}
	p.broken = p.broken || brokenBefore
}

func takesParentheses(n *Node) bool {
	return n != nil && !n.Is(Starred, Slice, MatchStar) && (n.IsExpr() || layouts[n.Kind].abstract == "pattern")
}

func (p *printer) needsParentheses(n *Node, at position) bool {
	switch n.Kind {
	case NamedExpr:
		if p.style == annotationStyle {
			return at.allows&preferBare == 0
		}
		return at.allows&allowNamed == 0
	case Tuple, MatchSequence:
		return p.style.goesBare(n, at) && at.allows&allowTuple == 0
	case Yield, YieldFrom:
		return at.allows&allowYield == 0
	case Constant:
		return at.allows&beforeDot != 0 && isInteger(n) && p.style != annotationStyle
	case Lambda:
		if p.depth == p.field.depth && len(p.field.quotes) > 0 {
			return true // its colon would begin a format specifier
		}
	}
	return precedenceOf(n) < at.lowest
}

// keptParentheses returns the node whose parentheses in the source are to be copied
// around n, and how many pairs. Those of a place stay unless only the node that
// left needed them. A node that moves brings its own if they hold lines.
func (p *printer) keptParentheses(n *Node, c *piece, needed bool) (group *Node, pairs uint8) {
	if p.source == nil || p.field.flat || !takesParentheses(n) || c.at.allows&neverGroups != 0 {
		return nil, 0
	}
	holdsLines := func(group *Node, pairs uint8) bool {
		outer := p.source.grouped(group, pairs)
		return p.source.spansLines(span{outer.start, group.Start}) || p.source.spansLines(span{group.End, outer.end})
	}
	if was := c.was; was != nil && was.parens > 0 {
		switch {
		case n.Kind == Tuple && c.at.allows&inSubscript != 0 && p.style.goesBare(n, c.at):
			return nil, 0
		case inPlace(n, was):
			return n, was.parens
		case needed || holdsLines(was, was.parens) || !n.Is(Tuple, GeneratorExp) && !p.needsParentheses(was.Original(), c.at):
			return was, was.parens
		}
	}
	if !n.Made && n.parens > 0 && (needed || p.depth == 0 && holdsLines(n, 1)) {
		return n, 1
	}
	return nil, 0
}

// node writes anything but a statement.
func (p *printer) node(n *Node, at position) {
	switch {
	case n.Kind == Constant:
		p.constant(n)
	case n.Is(JoinedStr, TemplateStr):
		p.formatted(n)
	case n.Is(FormattedValue, Interpolation):
		p.replacementField(n, "")
	case p.canCopy(n, at):
		p.copy(spanOf(n))
	default:
		s := p.spellerFor(n, spanOf(n))
		s.node(n, at)
		p.writeSpelling(n, &s)
	}
}

// canCopy reports whether a node's text is right wherever it stands.
func (p *printer) canCopy(n *Node, at position) bool {
	if !p.parsed(n) || p.changed[n] || p.field.flat || n.bare || n.Is(Starred, Item) {
		return false
	}
	return n.Kind == Name || (p.depth > 0 || !p.source.spansLines(spanOf(n))) && (n.Kind != Tuple || !p.style.goesBare(n, at))
}

// spellerFor returns one that knows the old text of a node, which is in extent.
func (p *printer) spellerFor(n *Node, extent span) speller {
	s := speller{style: p.style, pieces: takeLast(&p.memory.pieces)}
	if p.parsed(n) {
		s.old = n.Original()
		s.oldPieces = p.source.piecesOf(takeLast(&p.memory.oldPieces), extent, oldChildren(s.old, extent))
	}
	return s
}

func (p *printer) writeSpelling(n *Node, s *speller) {
	s.add(piece{})
	outerShift := p.shift
	layout := layout{printer: p, owner: n, old: s.oldPieces}
	if s.old != nil {
		layout.findEntries(s.pieces)
	}
	if s.old != nil && (len(p.field.quotes) > 0 || !layout.unwrapsList(s.pieces)) {
		layout.align(s.pieces)
	} else if p.source != nil && len(p.field.quotes) == 0 {
		layout.old, layout.entries, layout.oldEntries, layout.onePerLine = nil, nil, nil, false
		layout.borrow(s.pieces)
	}
	p.seam = p.seam || s.pieces[0].before != 0
	for i := range s.pieces {
		c := &s.pieces[i]
		if i > 0 {
			layout.gap(&s.pieces[i-1], c)
		}
		switch {
		case c.child != nil:
			p.child(c, n)
		case c.exact:
			p.write(c.text)
		default:
			p.writeNew(c.text)
		}
		if c.opens() {
			p.depth++
			layout.realign(&s.pieces[i+1])
		} else if c.closes() {
			p.depth--
		}
	}
	p.shift, p.memory.pieces = outerShift, append(p.memory.pieces, s.pieces)
	if s.oldPieces != nil {
		p.memory.oldPieces = append(p.memory.oldPieces, s.oldPieces)
	}
}
