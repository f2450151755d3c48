package python

import (
	"cmp"
	"slices"
)

// borrow gives the brackets of a made node the line breaks of those that held its
// members in the source, as when dict(...) becomes {...}.
func (l *layout) borrow(pieces []piece) {
	open := slices.IndexFunc(pieces, func(c piece) bool { return c.opens() })
	if open < 0 || l.owner.Start >= l.owner.End || int(l.owner.End) > len(l.source.text) || !l.source.spansLines(spanOf(l.owner)) {
		return
	}
	length := slices.IndexFunc(pieces[open:], func(c piece) bool { return c.closes() })
	list := append(slices.Clone(pieces[open:open+length+1]), piece{})
	if length == 2 && list[1].child.Is(Call, List, Tuple, Set, Dict) && list[1].child.Made {
		return // its only member is new and has brackets, which those members are nearer to
	}
	if l.old = l.bracketsAround(l.formerMembers(list)); l.old == nil {
		return
	}
	l.moveFrom(l.old[0].start)
	l.findEntries(list)
	l.align(list)
	for i, c := range list[:length+1] {
		pieces[open+i].before, pieces[open+i].after, pieces[open+i].entry = c.before, c.after, c.entry
	}
}

// formerMembers returns stand-ins for where the children among some pieces were.
func (l *layout) formerMembers(pieces []piece) []*Node {
	var members []*Node
	for _, c := range pieces {
		if c.child == nil {
			continue
		}
		from := spanOf(c.child)
		if !c.child.Made || from == spanOf(l.owner) {
			from = l.capturedSpan(c.child, maxWrappers)
			if i := l.source.tokenAt(from.start); i >= 2 && l.source.tokens[i-1].kind == tFor {
				from.start = l.source.tokens[i-1].start
			}
		}
		if from.start < from.end && spanOf(l.owner).contains(from) {
			members = append(members, standIn(from))
		}
	}
	slices.SortStableFunc(members, func(a, b *Node) int { return cmp.Compare(a.Start, b.Start) })
	end := int32(0)
	return slices.DeleteFunc(members, func(n *Node) bool {
		overlaps := n.Start < end
		end = max(end, n.End)
		return overlaps
	})
}

// bracketsAround returns the pieces of the brackets that hold some members, or nil if there
// are none. Members that had lines of their own may be some of a list that another node is laid
// out like too. Any others must be all of one that is not in use.
func (l *layout) bracketsAround(members []*Node) []oldPiece {
	if len(members) == 0 {
		return nil
	}
	tokens, first, last := l.source.tokens, members[0], members[len(members)-1]
	before, after := l.source.tokenAt(first.Start)-1, l.source.tokenAt(last.End)
	extent, haveOwnLines := spanOf(l.owner), l.source.spansLines(span{first.Start, last.Start})
	if !haveOwnLines {
		const nearby = 32 // tokens, which spares a search of a long list for each of its members
		extent = span{max(extent.start, tokens[max(before-nearby, 0)].start), min(extent.end, tokens[min(after+nearby, len(tokens)-1)].end)}
	}
	opener, closer := l.source.enclosingBrackets(before, after, extent)
	if opener < 0 {
		return nil
	}
	entries := l.source.entries(opener, closer, members)
	if !haveOwnLines && (l.reused[tokens[opener].start] || !slices.Equal(entries, members)) {
		return nil
	}
	l.reused[tokens[opener].start] = true
	return l.source.piecesOf(nil, span{tokens[opener].start, tokens[closer].end}, entries)
}

// enclosingBrackets returns the indices of the innermost brackets within an extent that
// lie outside or at two tokens. The first is -1 if there are none.
func (m *sourceMap) enclosingBrackets(first, last int, extent span) (opener, closer int) {
	var open []int
	for i := m.tokenAt(extent.start); m.tokens[i].start < extent.end; i++ {
		if isOpener(m.tokens[i].kind) {
			open = append(open, i)
		} else if depth := len(open) - 1; isCloser(m.tokens[i].kind) && depth >= 0 {
			if open[depth] <= first && i >= last {
				return open[depth], i
			}
			open = open[:depth]
		}
	}
	return -1, last
}

// entries returns the members of a list between two brackets, with a stand-in for each
// entry that has none of them, or has them only in brackets of its own.
func (m *sourceMap) entries(opener, closer int, members []*Node) (all []*Node) {
	for i := opener + 1; i < closer; i++ {
		start, depth, buried := i, 0, false
		var own []*Node
		for ; i < closer && (depth > 0 || m.tokens[i].kind != tComma); i++ {
			switch t := m.tokens[i]; {
			case len(members) > 0 && t.start >= members[0].Start:
				own, buried = append(own, members[0]), buried || depth > 0
				i, members = max(i, m.tokenAt(members[0].End)-1), members[1:]
			case isOpener(t.kind):
				depth++
			case isCloser(t.kind):
				depth--
			}
		}
		if own == nil || buried {
			entry := standIn(span{m.tokens[start].start, m.tokens[max(start, min(i, closer)-1)].end})
			if own = []*Node{entry}; !buried {
				entry.Kind = Pass // its place is not for a new piece to take
			}
		}
		all = append(all, own...)
	}
	return all
}

// standIn returns a node that is only a place in the source.
func standIn(at span) *Node {
	n := newNode(Name)
	n.Start, n.End = at.start, at.end
	return n
}
