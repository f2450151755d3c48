package python

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// oldPiece is a token or a child, with its parentheses, in the source of a node.
// Commas are not pieces but part of the gaps. The last piece is empty.
type oldPiece struct {
	span
	kind  tokenKind
	child *Node
	// bracketed means that it stands between the node's own brackets.
	bracketed, taken bool
	entry            int // which one it is part of, from 1; or 0
}

// oldChildren returns those of a parsed node that are pieces of it, in source order.
func oldChildren(n *Node, extent span) []*Node {
	var children []*Node
	for field, child := range n.Children() {
		switch {
		case child.Kind == Arguments:
			children = append(children, oldChildren(child.Original(), extent)...)
		case field == FCtx || field == FOp || field == FOps || child.Kind == Item && field != FNames:
		case extent.contains(spanOf(child)):
			children = append(children, child)
		}
	}
	slices.SortFunc(children, func(a, b *Node) int { return cmp.Compare(a.Start, b.Start) })
	return children
}

// piecesOf appends to an empty slice the pieces of some source that has these children.
func (m *sourceMap) piecesOf(pieces []oldPiece, extent span, children []*Node) []oldPiece {
	offset := extent.start
	for _, child := range children {
		outer := m.grouped(child, child.parens)
		pieces = append(m.appendTokens(pieces, span{offset, outer.start}), oldPiece{span: outer, child: child})
		offset = outer.end
	}
	pieces = append(m.appendTokens(pieces, span{offset, extent.end}), oldPiece{span: span{extent.end, extent.end}})
	for i := 1; i < len(pieces); i++ {
		pieces[i].bracketed = isOpener(pieces[i-1].kind) || pieces[i-1].bracketed && !isCloser(pieces[i].kind)
	}
	return pieces
}

func (m *sourceMap) appendTokens(pieces []oldPiece, s span) []oldPiece {
	if s.start >= s.end {
		return pieces
	}
	for i := m.tokenAt(s.start); m.tokens[i].start < s.end; i++ {
		switch t := m.tokens[i]; t.kind {
		case tComma:
		case tEllipsis: // the level of an import
			for dot := t.start; dot < t.end; dot++ {
				pieces = append(pieces, oldPiece{span: span{dot, dot + 1}, kind: tDot})
			}
		default:
			pieces = append(pieces, oldPiece{span: span{t.start, t.end}, kind: t.kind})
		}
	}
	return pieces
}

// layout writes the gaps between the pieces of one node. How the pieces are lined up
// with the old ones decides only how the code looks, never what it means.
type layout struct {
	*printer
	owner *Node
	old   []oldPiece
	// entryGap is the gap before the latest member of a list that had one in the source.
	entryGap            span
	entries, oldEntries []entry
	// onePerLine means that each old entry started a line.
	onePerLine bool
}

// align lines up children by where they come from, and then each other piece with
// the one beside its neighbour.
func (l *layout) align(pieces []piece) {
	var previous *piece
	for i := range pieces {
		c := &pieces[i]
		if c.child == nil {
			continue
		}
		switch index := l.indexOf(c.child); {
		case index < 0:
		case !l.pair(c, &l.old[index]):
			l.share(c, &l.old[index])
		case !l.old[index].taken:
			l.take(c, index, true)
		case previous != nil && previous.after == index:
			c.after, previous.after = index, -1 // the two share the place of one
		}
		previous = c
	}
	l.take(&pieces[len(pieces)-1], len(l.old)-1, true)
	for _, exact := range []bool{true, false} {
		next := 0
		for i := range pieces {
			l.tryTake(&pieces[i], next, exact)
			if pieces[i].after >= 0 {
				next = pieces[i].after + 1
			} else if exact {
				next = -1
			}
		}
		for i := len(pieces) - 2; i >= 0; i-- {
			l.tryTake(&pieces[i], pieces[i+1].before-1, exact)
		}
	}
	l.frameEntries(pieces)
}

// indexOf returns the old child that a node was, replaced or came out of; or -1.
func (l *layout) indexOf(n *Node) int {
	from := spanOf(n)
	for range 2 {
		i := sort.Search(len(l.old), func(i int) bool { return l.old[i].end > from.start })
		if i < len(l.old) && l.old[i].child != nil && from.start < from.end && l.old[i].contains(from) {
			return i
		}
		if !n.Made {
			break
		}
		from = l.capturedSpan(n, maxWrappers)
	}
	if n.Made && n.Is(Arg, Keyword, Alias) && len(l.old) <= maxNamesakes {
		return slices.IndexFunc(l.old, func(old oldPiece) bool { return old.child.Is(n.Kind) && old.child.text == n.text })
	}
	return -1
}

// maxNamesakes bounds the search for an old parameter or keyword of the same name as a new one.
const maxNamesakes = 256

// maxWrappers bounds the search for source under made nodes, to keep printing linear.
const maxWrappers = 4

// capturedSpan returns the extent of the parsed nodes in a subtree, or an empty span.
func (p *printer) capturedSpan(n *Node, levels int) (extent span) {
	if !n.Made {
		return p.source.grouped(n, n.parens)
	}
	for field, child := range n.Children() {
		if levels == 0 || field == FCtx {
			break
		}
		if inner := p.capturedSpan(child, levels-1); extent.end == 0 {
			extent = inner
		} else if inner.end > 0 {
			extent = span{min(extent.start, inner.start), max(extent.end, inner.end)}
		}
	}
	return extent
}

func (l *layout) take(c *piece, index int, exact bool) {
	old := &l.old[index]
	c.before, c.after, c.exact, c.was, old.taken = index, index, exact, old.child, true
}

func (l *layout) tryTake(c *piece, index int, exact bool) {
	if c.before >= 0 || c.after >= 0 || index < 0 || index >= len(l.old) || l.old[index].taken {
		return
	}
	old := l.old[index]
	text := l.source.slice(old.span)
	oldToken := piece{text: text}
	isExact := true
	switch {
	case c.child != nil || old.child != nil:
		if c.child == nil || old.child == nil || old.child.Kind == Pass {
			return
		}
	case c.text == text || c.text == "!=" && old.kind == tNotEq || c.name && norm.NFKC.String(text) == c.text:
		c.text = text
	case c.name && old.kind == tName:
	case !exact && c.opens() == oldToken.opens() && c.closes() == oldToken.closes():
		isExact = false
	default:
		return
	}
	if l.pair(c, &l.old[index]) {
		l.take(c, index, isExact)
	}
}

func isOpener(kind tokenKind) bool { return kind == tLParen || kind == tLBracket || kind == tLBrace }
func isCloser(kind tokenKind) bool { return isOpener(kind - 1) }

// gapBefore returns the layout and any comma before an old piece.
func (l *layout) gapBefore(index int) span {
	if index <= 0 || index >= len(l.old) {
		return span{}
	}
	return span{l.old[index-1].end, l.old[index].start}
}

func (l *layout) hasComma(gap span) bool {
	t := l.source.tokens[l.source.tokenAt(gap.start)]
	return t.kind == tComma && t.start < gap.end
}

// gap writes what stands between two pieces.
func (l *layout) gap(a, b *piece) {
	if a.opens() && a.exact {
		l.reused[l.old[a.after].start] = true
	}
	if (a.opens() || b.comma == requiredComma) && b.before >= 0 {
		l.entryGap = l.gapBefore(b.before)
	}
	if a.exact && b.exact && a.after >= 0 && a.after+1 == b.before && l.copyGap(l.gapBefore(b.before), b.comma) {
		return
	}
	if l.old != nil && b.before != len(l.old)-1 && l.mayBreak() && l.breakGap(a, b) {
		l.broken = l.broken || l.depth == 0
		return
	}
	if b.comma == requiredComma {
		l.write(",")
	}
	if l.seam = true; b.space || l.padsBracket(a, b) {
		l.write(" ")
	}
}

// padsBracket reports whether the source had a space inside a bracket, as in f( x ).
func (l *layout) padsBracket(a, b *piece) bool {
	switch {
	case a.opens() == b.closes():
		return false
	case a.opens():
		return a.exact && l.source.slice(l.gapBefore(a.after+1)) == " "
	}
	return b.exact && l.source.slice(l.gapBefore(b.before)) == " "
}

// mayBreak reports whether a line may end here, if need be in parentheses added later.
func (l *layout) mayBreak() bool {
	return !l.field.flat && (l.depth > 0 || !l.owner.Made && takesParentheses(l.owner))
}

// copyGap copies the gap between two pieces that were neighbours, if it still fits.
func (l *layout) copyGap(gap span, comma commaRule) bool {
	text := l.source.slice(gap)
	breaks := breaksLine(text)
	if comma != optionalComma && l.hasComma(gap) != (comma == requiredComma) ||
		breaks && !l.mayBreak() || l.field.flat && strings.Contains(text, `\`) {
		return false
	}
	l.copy(gap)
	l.broken = l.broken || breaks && l.depth == 0
	return true
}

// breakGap writes a line break between two pieces if the source suggests one. The
// comment at the end of a line follows the piece before it, and those on lines of
// their own precede the piece after them.
func (l *layout) breakGap(a, b *piece) bool {
	after, before := l.gapBefore(a.after+1), l.gapBefore(b.before)
	model, found := l.breakModel(a, b, after, before)
	if !found {
		return false
	}
	if b.comma == requiredComma || b.comma == optionalComma && l.hasComma(before) {
		l.write(",")
	}
	if first, end := l.source.commentsIn(l.restOfLine(after)); first < end && !l.written[first] {
		comment := l.source.comments[first]
		spaces := len(strings.TrimRight(l.source.text[:comment.start], " \t"))
		l.copy(span{int32(spaces), comment.end})
	}
	// The comments around members that were deleted stay where those were.
	for i := a.after + 1; a.after >= 0 && i < b.before && !l.old[i].taken; i++ {
		l.strandedComments(l.gapBefore(i))
		l.strandedComments(l.restOfLine(l.gapBefore(i + 1)))
	}
	if lines := (span{l.restOfLine(before).end, before.end}); lines.start < lines.end && !l.hasComma(lines) {
		l.copy(lines)
	} else {
		l.breakLike(model.end)
	}
	return true
}

// breakModel returns the old gap whose last line shows how far to indent after a break.
func (l *layout) breakModel(a, b *piece, after, before span) (model span, found bool) {
	breaks := func(gap span) bool { return breaksLine(l.source.slice(gap)) }
	commented := func(gap span) bool { return strings.Contains(l.source.slice(gap), "#") }
	switch {
	case a.opens() && b.closes() && !commented(after) && !commented(before):
		return span{}, false
	case breaks(before) && (!a.opens() || breaks(after) || commented(span{l.restOfLine(before).end, before.end})):
		return before, true
	case l.onePerLine && (b.comma == requiredComma && b.entry > 0 || a.opens() && !b.closes()):
		start := l.old[l.oldEntries[0].first].start
		return span{start, start}, true
	case b.closes():
		return after, commented(l.restOfLine(after))
	case breaks(after) && !isCloser(l.old[a.after+1].kind):
		return after, true
	case b.comma == requiredComma && b.before < 0 && breaks(l.entryGap):
		return l.entryGap, true
	}
	return after, commented(l.restOfLine(after))
}

// restOfLine returns the part of a gap before its first line end.
func (l *layout) restOfLine(gap span) span {
	return span{gap.start, int32(endOfLine(l.source.text[:gap.end], int(gap.start)))}
}

// strandedComments writes those in a gap that are not written yet, each on a new line.
func (l *layout) strandedComments(gap span) {
	for first, end := l.source.commentsIn(gap); first < end; first++ {
		if l.written[first] {
			continue
		}
		if prose := l.lift(first); prose.start < prose.end {
			l.breakLike(prose.start)
			l.copyAll(prose)
		}
	}
}

// breakLike begins a line with the indentation of the one that holds an offset.
func (l *layout) breakLike(offset int32) {
	indent := l.source.indentAt(offset)
	if rest, shifts := strings.CutPrefix(indent, l.shift.from); shifts {
		indent = l.shift.to + rest
	}
	l.write(l.source.lineEnd + indent)
}
