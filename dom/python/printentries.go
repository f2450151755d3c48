package python

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An entry is what stands between two commas of a list: one child, or several pieces, as
// `key: value` is. Line breaks and comments belong to entries, not to their pieces. So each
// new entry is paired with at most one old one, its pieces line up only with the pieces of
// that, and its two ends take over what stood around it.

// entry locates one among the pieces of a node, new or old.
type entry struct {
	first, last int
	// partner is the index of the entry on the other side, or -1.
	partner int
}

// findEntries numbers the entries of both sides. A tuple needs no brackets to have some.
func (l *layout) findEntries(pieces []piece) {
	isBare := l.owner.Kind == Tuple && !pieces[0].opens()
	inList := isBare
	for i := range pieces[:len(pieces)-1] {
		c := &pieces[i]
		if c.opens() || c.closes() {
			inList = c.opens()
		} else if inList {
			if i == 0 || pieces[i-1].opens() || c.comma == requiredComma {
				l.entries = append(l.entries, entry{i, i, -1})
			}
			c.entry, l.entries[len(l.entries)-1].last = len(l.entries), i
		}
	}
	isBare = l.owner.Kind == Tuple && !isOpener(l.old[0].kind)
	for i := range l.old[:len(l.old)-1] {
		if old := &l.old[i]; old.bracketed || isBare {
			if i == 0 || l.old[i-1].entry == 0 || l.hasComma(l.gapBefore(i)) {
				l.oldEntries = append(l.oldEntries, entry{i, i, -1})
			}
			old.entry, l.oldEntries[len(l.oldEntries)-1].last = len(l.oldEntries), i
		}
	}
	l.onePerLine = len(l.oldEntries) > 0 && !slices.ContainsFunc(l.oldEntries, func(e entry) bool { return !l.source.startsLine(l.old[e.first].start) })
}

// pair reports whether a piece may take the place of an old one, and if so pairs their entries.
// Outside of lists it always may, but an argument that becomes the callee has left its list.
func (l *layout) pair(c *piece, old *oldPiece) bool {
	if c.entry == 0 || old.entry == 0 {
		return c.entry == old.entry || len(l.entries) == 0 || len(l.oldEntries) == 0
	}
	own, other := &l.entries[c.entry-1], &l.oldEntries[old.entry-1]
	if own.partner < 0 && other.partner < 0 {
		own.partner, other.partner = old.entry-1, c.entry-1
	}
	return own.partner == old.entry-1
}

// share lets an entry that also stems from the partner of the one before it take over the end of that.
func (l *layout) share(c *piece, old *oldPiece) {
	if c.entry > 1 && old.entry > 0 && l.entries[c.entry-1].partner < 0 && l.entries[c.entry-2].partner == old.entry-1 {
		l.entries[c.entry-1].partner = old.entry - 1
	}
}

// frameEntries moves what stood around each old entry to the ends of its partner.
func (l *layout) frameEntries(pieces []piece) {
	for i, e := range l.entries {
		if e.partner < 0 {
			continue
		}
		old := l.oldEntries[e.partner]
		for j := e.first; j <= e.last; j++ {
			if pieces[j].before == old.first || j == e.first {
				pieces[j].before = -1
			}
			if pieces[j].after == old.last || j == e.last {
				pieces[j].after = -1
			}
		}
		if old.partner == i {
			pieces[e.first].before = old.first
		}
		if i+1 == len(l.entries) || l.entries[i+1].partner != e.partner {
			pieces[e.last].after = old.last
		}
		for j := old.first; j <= old.last; j++ {
			l.old[j].taken = true
		}
	}
}

// unwrapsList reports whether a parsed node has lost the display that was its only entry,
// but kept members of that, as in f([a, b]) to f(a, b). The layout to keep is then the display's.
func (l *layout) unwrapsList(pieces []piece) bool {
	if len(l.oldEntries) != 1 || !l.owner.IsExpr() {
		return false
	}
	only := l.old[l.oldEntries[0].first]
	if !only.child.Is(List, Tuple, Set, Dict) || l.oldEntries[0].first != l.oldEntries[0].last || !l.source.spansLines(only.span) {
		return false
	}
	return slices.ContainsFunc(pieces, func(c piece) bool {
		if c.child == nil || c.entry == 0 || c.child.Is(List, Tuple, Set, Dict, Call) && c.child.Made {
			return false
		}
		from := l.capturedSpan(c.child, maxWrappers)
		return from.start > only.child.Start && from.end < only.child.End
	})
}

// realign keeps the entries of a list under its first, if they were so and the list has
// been rebuilt. It is called after the opening bracket. A list that only has a new callee
// keeps its bytes.
func (l *layout) realign(first *piece) {
	if first.entry != 1 || len(l.oldEntries) < 2 || l.entries[0].partner == 0 && !l.owner.Made {
		return
	}
	start := l.old[l.oldEntries[0].first].start
	if l.source.startsLine(start) {
		return
	}
	_, column := l.source.tree.Position(start)
	margin := strings.Repeat(" ", utf8.RuneCountInString(l.source.text[int(start)-column:start]))
	if slices.ContainsFunc(l.oldEntries[1:], func(e entry) bool { return l.source.indentAt(l.old[e.first].start) == margin }) {
		l.shiftToColumn(margin)
	}
}
