package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// commentKeeper finds places for the comments that lay in source which the draft does not copy.
type commentKeeper struct {
	sourceText
	written []bool
	anchors []anchor
	// openings maps the source offset after a { or the like to that in the draft.
	openings map[int32]int
}

// anchor ties a stretch of the source to offsets in the draft at which a comment is harmless.
type anchor struct {
	span
	// lead is the start of the comments directly before it.
	lead int32
	// before is the start of the node's line, and after is its end, or 0.
	before, after int
	// block is set for the owner of a list of lines. Its before is the end of the last one.
	block bool
	// documented is set for a definition of the source, which keeps its doc comment
	// even if new ones take its place with it.
	documented bool
}

func (k *commentKeeper) markWritten(start, end int32) {
	for i := k.firstCommentFrom(start); i < len(k.comments) && k.comments[i].end <= end; i++ {
		k.written[i] = true
	}
}

func (p *printer) addAnchor(start, end int32) int {
	p.anchors = append(p.anchors, anchor{span: span{start, end}, lead: p.leadStart(start), before: len(p.out)})
	return len(p.anchors) - 1
}

// addBlock is called just after what opens a list of lines.
func (p *printer) addBlock(owner *Node) int {
	if end := openingEnd(owner); end > 0 {
		p.openings[end] = len(p.out)
	}
	i := p.addAnchor(owner.Start, owner.End)
	p.anchors[i].block = true
	return i
}

// openingEnd returns the offset after the token that opens a parsed node's lines, or 0.
func openingEnd(n *Node) int32 {
	var last token.Pos
	switch syntax := n.syntax.(type) {
	case *ast.File:
		last = syntax.Name.End() - 1
	case *ast.BlockStmt, *ast.FieldList:
		last = syntax.Pos()
	case *ast.GenDecl:
		last = syntax.Lparen
	case *ast.CaseClause:
		last = syntax.Colon
	case *ast.CommClause:
		last = syntax.Colon
	}
	return int32(last + 1 - fileBase)
}

// origin returns the offset in the source of the line that holds an offset in the draft.
func (p *printer) origin(offset int) (start int32) {
	for _, a := range p.anchors {
		if !a.block && a.before <= offset && a.end > 0 {
			start = a.start
		}
	}
	return start
}

// withLostComments returns the draft with the missing prose put in. One that
// ended a line goes after that line's node; one inside a changed statement goes
// above it; one between lines goes above the next, or at the end of their block.
func (p *printer) withLostComments() []byte {
	anchors, lineEnds := slices.Clone(p.anchors), maps.Clone(p.openings)
	for _, a := range anchors {
		lineEnds[a.end] = max(lineEnds[a.end], a.after)
	}
	rank := func(a anchor) int {
		if a.documented {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(rank(a), rank(b)))
	})
	type insertion struct {
		at   int
		text string
	}
	var insertions []insertion
	var open []anchor // those that start before the comment, innermost last
	for i, c := range p.comments {
		if p.written[i] || p.isTied(c) {
			continue
		}
		for ; len(anchors) > 0 && anchors[0].start <= c.start; anchors = anchors[1:] {
			open = append(open, anchors[0])
		}
		for len(open) > 0 && open[len(open)-1].end < c.end {
			open = open[:len(open)-1]
		}
		text, holder := p.source[c.start:c.end], anchor{span: span{0, int32(len(p.source))}, before: len(p.out), block: true}
		if len(open) > 0 {
			holder = open[len(open)-1]
		}
		if strings.HasPrefix(text, "//line ") && c.start > 0 && p.source[c.start-1] != '\n' {
			text = "\t" + text // In the first column it would become a directive.
		}
		blank := strings.Repeat("\n", min(1, max(0, p.breaksBefore(c.start)-1)))
		switch lineEnd := lineEnds[int32(len(strings.TrimRight(p.source[:c.start], " \t,;")))]; {
		case lineEnd > 0:
			insertions = append(insertions, insertion{lineEnd, " " + text})
		case len(anchors) > 0 && !anchors[0].block && (holder.block && anchors[0].start < holder.end || c.start >= anchors[0].lead):
			// A blank line below it keeps it from becoming the doc comment of what now follows.
			below := p.source[c.end : len(p.source)-len(strings.TrimLeft(p.source[c.end:], " \t\r\n"))]
			insertions = append(insertions, insertion{anchors[0].before, blank + text + strings.Repeat("\n", min(2, max(1, strings.Count(below, "\n"))))})
		case !holder.block:
			insertions = append(insertions, insertion{holder.before, text + "\n"})
		default:
			insertions = append(insertions, insertion{holder.before, "\n" + blank + text})
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.at - b.at })
	draft, from := []byte(nil), 0
	for i, in := range insertions {
		draft, from = append(append(draft, p.out[from:in.at]...), in.text...), in.at
		isLastHere := i+1 == len(insertions) || insertions[i+1].at > from
		if isLastHere && !strings.HasSuffix(in.text, "\n") && !bytes.HasPrefix(p.out[from:], []byte("\n")) {
			draft = append(draft, '\n')
		}
	}
	return append(draft, p.out[from:]...)
}
