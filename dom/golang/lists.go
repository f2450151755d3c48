package golang

import (
	"slices"
	"sort"
	"strings"
)

// list writes the nodes of a list field. Its owner stands at ownerAt.
func (p *printer) list(nodes []*Node, at, ownerAt setting) {
	owner := at.parent
	switch {
	case owner.is("GenDecl") && len(nodes) == 1 && !p.endsWith(owner, ')'):
		p.node(nodes[0], at)
	case owner.is("GenDecl"):
		p.write("(")
		p.lines(nodes, at)
		p.write(")")
	case at.holdsLines(), owner.is("FieldList") && (ownerAt.field == "fields" || ownerAt.field == "methods"):
		p.lines(nodes, at)
	default:
		p.commaList(nodes, at)
	}
}

// endsWith reports whether a parsed node's own text, not a child's, ends with a bracket.
func (p *printer) endsWith(n *Node, bracket byte) bool {
	if n.Made || p.source == "" || p.source[n.End-1] != bracket {
		return false
	}
	last := n.parsed[len(n.parsed)-1].nodes
	return len(last) == 0 || last[len(last)-1].End < n.End
}

// lines writes one node to a line, with the blank lines that the source had.
func (p *printer) lines(nodes []*Node, at setting) {
	owner, placed := at.parent, map[int32]bool{}
	block := p.addBlock(owner)
	for i, n := range nodes {
		// Of the nodes that replace one, only the first takes over the space above it.
		inPlace := n.Start > owner.Start && !placed[n.Start]
		if p.write("\n"); !inPlace && owner.is("File") || i > 0 && p.lostParagraph(at, nodes[i-1], n) {
			p.write("\n")
		}
		anchor := p.addAnchor(n.Start, n.End)
		p.anchors[anchor].documented = !n.Made && n.is("Decl", "Spec", "Field")
		if inPlace && p.breaksBefore(n.Start) > 1 && (i > 0 || p.followsComment(n.Start)) {
			p.write("\n")
		}
		placed[n.Start] = true
		p.node(n, at)
		p.anchors[anchor].after = len(p.out)
	}
	p.anchors[block].before = len(p.out)
	if len(nodes) > 0 && !owner.is("CaseClause", "CommClause") {
		p.write("\n")
	}
}

// lostParagraph reports whether a blank line stood above a member of a list that was between two others.
func (p *printer) lostParagraph(at setting, previous, next *Node) bool {
	if at.parent.Made || p.source == "" || previous.End == 0 {
		return false
	}
	old := at.parent.parsed[slotNamed(at.parent.Kind, at.field)].nodes
	for _, n := range old[sort.Search(len(old), func(i int) bool { return old[i].Start >= previous.End }):] {
		if n.End > next.Start {
			break
		}
		if strings.Contains(strings.ReplaceAll(p.source[len(p.textBefore(p.leadStart(n.Start))):n.Start], "\r", ""), "\n\n") {
			return true
		}
	}
	return false
}

// commaList keeps the line breaks before the nodes, and before a closing bracket. If each
// had a line of its own, so have new ones.
func (p *printer) commaList(nodes []*Node, at setting) {
	owner := at.parent
	bracketed := owner.is("FieldList") || isBracketed(owner, at.field)
	places, onePerLine := p.formerPlaces(nodes, at)
	startsLine := func(i int) bool {
		return (bracketed || i > 0) && (onePerLine || places[i].end > 0 && p.breaksBefore(places[i].start) > 0)
	}
	broken := false
	for i, n := range nodes {
		anchor := -1
		if startsLine(i) {
			p.write("\n")
			if broken = true; places[i].end > 0 {
				anchor = p.addAnchor(places[i].start, places[i].end)
				p.write(strings.Repeat("\n", max(0, min(i, 1, p.breaksBefore(places[i].start)-1))))
			}
		}
		p.node(n, at)
		last := i == len(nodes)-1
		if last && owner.field("ellipsis").text != "" {
			p.write("...")
		}
		endsLine := last && broken && bracketed && p.breaksBefore(owner.End-1) > 0 || !last && startsLine(i+1)
		if !last || endsLine {
			p.write(", ")
		}
		if endsLine && anchor >= 0 {
			p.anchors[anchor].after = len(p.out)
		}
		if endsLine && last {
			p.write("\n")
		}
	}
}

// formerPlaces returns where each member of a list stood in its owner's source, or an empty
// span, and whether every member of that list started a line.
func (p *printer) formerPlaces(nodes []*Node, at setting) (places []span, onePerLine bool) {
	owner, places := at.parent, make([]span, len(nodes))
	if p.source == "" {
		return places, false
	}
	var old []*Node
	if !owner.Made {
		old = owner.parsed[slotNamed(owner.Kind, at.field)].nodes
	}
	var starts []int32
	for _, n := range old {
		starts = append(starts, n.Start)
	}
	taken := map[int32]bool{}
	for i, n := range nodes {
		place := originIn(owner, n, maxWrappers)
		if j := sort.Search(len(old), func(j int) bool { return old[j].End > place.start }); j < len(old) && old[j].Start <= place.start {
			place = span{old[j].Start, old[j].End}
		}
		if place.end == 0 || taken[place.start] || owner.Made && (p.claimed[place.start] || !p.wasListed(place)) {
			continue
		}
		places[i], taken[place.start], p.claimed[place.start] = place, true, true
		if owner.Made {
			starts = append(starts, place.start)
		}
	}
	return places, len(starts) > 0 && !slices.ContainsFunc(starts, func(start int32) bool { return p.breaksBefore(start) == 0 })
}

// wasListed reports whether some source was a member of a list with commas, or the key of one.
func (p *printer) wasListed(code span) bool {
	before, after := p.textBefore(p.leadStart(code.start)), p.source[p.codeFrom(code.end):]
	return before != "" && after != "" && strings.Contains("([{,", before[len(before)-1:]) &&
		(strings.Contains(",)", after[:1]) || after[0] == ':' && !strings.HasPrefix(after, ":=") || strings.HasPrefix(after, "..."))
}

// maxWrappers bounds the search for source under made nodes, to keep printing linear.
const maxWrappers = 4

// originIn returns the source inside an owner's that a node is, replaces or starts with; or an empty span.
func originIn(owner, n *Node, levels int) span {
	if n.Start > owner.Start && n.End <= owner.End {
		return span{n.Start, n.End}
	}
	for _, s := range n.slots {
		for _, child := range s.nodes {
			if n.Made && levels > 0 {
				if origin := originIn(owner, child, levels-1); origin.end > 0 {
					return origin
				}
			}
		}
	}
	return span{}
}
