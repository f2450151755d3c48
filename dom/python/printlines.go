package python

import "strings"

// outputLine is a logical line that is being written.
type outputLine struct {
	node   *Node
	offset int // of its code in out
	indent string
	// origin is the line of the source that it was or that it replaces, and above the
	// one whose blank lines and comments come before it. Either may be -1.
	origin, above int
	kept          bool  // whether it has code of its origin's own
	end           int32 // where the code that it ends with ended in the source
	// untouched means that it is all of its origin's code, as that was.
	untouched bool
	// copied is set for a compound statement that is copied whole, with all its lines.
	copied  span
	remarks []remark
}

// margin is the indentation of a block, and how much a block in it adds.
type margin struct{ indent, step string }

// beginLine starts a line for a node that is, or replaces, the code at from.
func (p *printer) beginLine(n *Node, indent string, from span, kept bool) {
	line := outputLine{node: n, offset: len(p.out), indent: indent, origin: p.originOf(from), kept: kept, end: from.end}
	line.above, p.shift, p.broken = line.origin, shift{}, false
	if line.origin >= 0 {
		if old := p.source.lines[line.origin].indent; !sameIndent(old, indent) {
			p.shift = shift{old, indent}
		}
	}
	p.lines = append(p.lines, line)
}

func (p *printer) originOf(from span) int {
	if p.source == nil || from.start >= from.end {
		return -1
	}
	return p.source.lineAt(from.start)
}

func isCompound(n *Node) bool { return n.Has(FCases) || n.place(FBody).storage == inList }

// statements writes a block. One that the source had on the line of its header stays
// there if inline is set.
func (p *printer) statements(block []*Node, m margin, inline bool) {
	for i, n := range block {
		if isCompound(n) {
			if !p.copyCompound(n, m.indent) {
				p.compound(asParsed(n), m, false)
			}
			continue
		}
		switch {
		case i > 0 && p.sharesLine(block[i-1], n):
			p.continueLine(n, "; ")
		case i == 0 && inline:
			p.continueLine(n, " ")
		default:
			p.beginLine(n, m.indent, spanOf(n), p.parsed(n))
			p.takeDecoratorsLead(len(p.lines)-1, spanOf(n))
		}
		p.noteRemarks(n)
		if p.parsed(n) && !p.changed[n] {
			p.copyUntouched(spanOf(n))
			continue
		}
		s := p.spellerFor(n, spanOf(n))
		s.simpleStatement(n)
		p.writeSpelling(n, &s)
	}
}

// copyUntouched writes a simple statement or a header in which nothing has changed.
func (p *printer) copyUntouched(code span) {
	p.copyAll(code)
	line := &p.lines[len(p.lines)-1]
	line.untouched = line.origin >= 0 && code == span{p.source.lines[line.origin].start, p.source.lines[line.origin].end}
}

// copyCompound writes a compound statement in one piece, if neither it nor its
// indentation has changed. Most of a file is written this way.
func (p *printer) copyCompound(n *Node, indent string) bool {
	if !p.parsed(n) || p.changed[n] || !n.IsStmt() || p.wasElif(n) {
		return false
	}
	first := p.source.firstDecorator(p.source.lineAt(n.Start))
	top := p.source.lines[first]
	if p.source.slice(span{top.margin, top.start}) != indent {
		return false
	}
	last := p.source.lines[p.source.lineFrom(n.End)]
	p.shift = shift{}
	p.lines = append(p.lines, outputLine{
		node: n, offset: len(p.out), indent: indent, origin: first, above: first,
		kept: true, untouched: true, copied: span{top.start, last.next},
	})
	for first, end := p.source.commentsIn(span{top.start, last.next}); first < end; first++ {
		p.written[first] = true
	}
	return true
}

// copiedBodies returns the definitions that were copied whole and whose bodies cannot
// be at fault, and where those bodies are in the assembled output.
func (p *printer) copiedBodies() (definitions map[*Node]bool, bodies []span) {
	definitions = map[*Node]bool{}
	for _, line := range p.lines {
		n := line.node
		// A nonlocal needs a variable of the code around it.
		if line.copied.end == 0 || !n.Has(FDecoratorList) || strings.Contains(p.source.slice(line.copied), "nonlocal") {
			continue
		}
		if first := p.source.lineAt(n.Start) + 1; first < len(p.source.lines) && p.source.lines[first].start < n.End {
			moved := int32(line.offset+len(line.indent)) - line.copied.start
			definitions[n] = true
			bodies = append(bodies, span{p.source.lines[first].start + moved, p.source.lines[p.source.lineFrom(n.End)].end + moved})
		}
	}
	return definitions, bodies
}

// sharesLine reports whether two statements have the places of two on one line.
func (p *printer) sharesLine(a, b *Node) bool {
	line := p.originOf(spanOf(a))
	return line >= 0 && a.End <= b.Start && line == p.originOf(spanOf(b)) && !isCompound(a) && !isCompound(b) &&
		strings.Contains(p.source.text[a.End:b.Start], ";") // and not those of two arguments
}

func (p *printer) continueLine(n *Node, separator string) {
	line := &p.lines[len(p.lines)-1]
	if gap := (span{line.end, n.Start}); gap.start <= gap.end &&
		p.source.tokenAt(gap.end)-p.source.tokenAt(gap.start) == strings.Count(separator, ";") {
		p.copy(gap)
	} else {
		p.write(separator)
	}
	line.end, line.kept, line.untouched = n.End, line.kept || !n.Made, false
}

// takeDecoratorsLead puts what stood above a definition's decorators above a line.
func (p *printer) takeDecoratorsLead(line int, statement span) {
	if origin := p.originOf(statement); origin >= 0 {
		p.lines[line].above = p.source.firstDecorator(origin)
	}
}

// compound writes a statement or a clause with its blocks. See [speller.header] for variant.
func (p *printer) compound(n *Node, m margin, variant bool) {
	first := len(p.lines)
	var old *Node
	if p.parsed(n) {
		old = n.Original()
	}
	for _, decorator := range n.List(FDecoratorList) {
		p.decorator(decorator, n, old, m.indent)
	}
	field := FBody
	if n.Kind == Match {
		field = FCases
	}
	p.header(n, nth(old.List(field), 0), m.indent, variant)
	p.takeDecoratorsLead(first, spanOf(n))
	p.block(n, n.List(field), old.List(field), m)
	for _, handler := range n.List(FHandlers) {
		p.compound(handler, m, n.Kind == TryStar)
	}
	if orelse := n.List(FOrelse); n.Kind == If && len(orelse) == 1 && p.isElif(orelse[0], old) {
		p.compound(orelse[0], m, true)
	} else {
		p.clause("else:", n, orelse, old.List(FOrelse), m)
	}
	p.clause("finally:", n, n.List(FFinalbody), old.List(FFinalbody), m)
}

// isElif reports whether the only statement in an else is written as an elif.
func (p *printer) isElif(n, oldOwner *Node) bool {
	if n.Kind != If || p.parsed(n) {
		return n.Kind == If && p.wasElif(n)
	}
	old := oldOwner.List(FOrelse)
	return len(old) == 0 || p.wasElif(old[0])
}

func (p *printer) wasElif(n *Node) bool {
	return n.Kind == If && strings.HasPrefix(p.source.text[n.Start:], "elif")
}

func (p *printer) header(n, oldFirst *Node, indent string, variant bool) {
	from := spanOf(n)
	if oldFirst != nil {
		from.end = p.source.tokens[p.source.colonBefore(oldFirst)].end
	}
	p.beginLine(n, indent, from, oldFirst != nil)
	p.noteRemarks(n)
	if oldFirst != nil && !p.changed[n] && !n.Is(ExceptHandler, TryStar) && variant == p.wasElif(n) {
		p.copyUntouched(from)
		return
	}
	s := p.spellerFor(n, from)
	s.header(n, variant)
	p.writeSpelling(n, &s)
}

func (p *printer) decorator(n, owner, oldOwner *Node, indent string) {
	s := speller{style: p.style, pieces: takeLast(&p.memory.pieces)}
	from, kept := span{}, false
	if origin := p.originOf(spanOf(n)); origin >= 0 && p.source.text[p.source.lines[origin].start] == '@' {
		from, kept = span{p.source.lines[origin].start, p.source.lines[origin].end}, true
		for _, old := range oldOwner.List(FDecoratorList) {
			if from.contains(spanOf(old)) {
				s.old, s.oldPieces = oldOwner, p.source.piecesOf(takeLast(&p.memory.oldPieces), from, []*Node{old})
			}
		}
	}
	p.beginLine(owner, indent, from, kept)
	s.childAfter("@", n, anElement)
	p.writeSpelling(owner, &s)
}

// clause writes an else or a finally, unless it is empty.
func (p *printer) clause(keyword string, owner *Node, block, old []*Node, m margin) {
	if len(block) == 0 {
		return
	}
	if len(old) == 0 || p.wasElif(old[0]) {
		p.beginLine(owner, m.indent, span{}, false)
		p.write(keyword)
		p.block(owner, block, nil, m)
		return
	}
	colon := p.source.colonBefore(old[0])
	from := span{p.source.tokens[colon-1].start, p.source.tokens[colon].end}
	p.beginLine(owner, m.indent, from, true)
	p.copyUntouched(from)
	p.block(owner, block, old, m)
}

// block writes the statements after the header that was just written, whose margin is m.
func (p *printer) block(owner *Node, block, old []*Node, m margin) {
	if len(block) == 0 {
		block = []*Node{newNode(Pass).At(owner)}
	}
	if len(old) == 0 {
		p.statements(block, margin{m.indent + m.step, m.step}, false)
		return
	}
	if only := block[0]; len(block) == 1 && only.Made && only.Start == owner.Start && !isCompound(only) {
		// It stands for the whole of the old block, as the pass of an emptied one does.
		block = []*Node{only.shallowCopy().At(old[0])}
	}
	header, first := p.lines[len(p.lines)-1].origin, p.source.lineAt(old[0].Start)
	oldOuter, oldInner := p.source.lines[header].indent, p.source.lines[first].indent
	if step, nests := strings.CutPrefix(oldInner, oldOuter); nests && step != "" {
		m.step = step
	}
	if header != first && sameIndent(oldOuter, m.indent) {
		m.indent = oldInner
	} else {
		m.indent += m.step
	}
	inline := header == first && p.originOf(spanOf(block[0])) == header && !isCompound(block[0])
	for i := 1; inline && i < len(block); i++ {
		inline = p.sharesLine(block[i-1], block[i])
	}
	p.statements(block, m, inline)
}
