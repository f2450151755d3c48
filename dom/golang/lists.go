package golang

import "strings"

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
		p.write("\n")
		anchor := p.addAnchor(n.Start, n.End)
		// Of the nodes that replace one, only the first takes over the space above it.
		inPlace := n.Start > owner.Start && !placed[n.Start]
		if inPlace && p.breaksBefore(n.Start) > 1 && (i > 0 || p.followsComment(n.Start)) || !inPlace && owner.is("File") {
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

// commaList keeps the line breaks before the nodes, and before a closing bracket.
func (p *printer) commaList(nodes []*Node, at setting) {
	owner := at.parent
	bracketed := owner.is("FieldList") || isBracketed(owner, at.field)
	startsLine := func(i int) bool {
		return (bracketed || i > 0) && nodes[i].Start > owner.Start && nodes[i].End <= owner.End && p.breaksBefore(nodes[i].Start) > 0 &&
			(i == 0 || nodes[i].Start != nodes[i-1].Start)
	}
	broken := false
	for i, n := range nodes {
		anchor := -1
		if startsLine(i) {
			p.write("\n")
			anchor, broken = p.addAnchor(n.Start, n.End), true
			p.write(strings.Repeat("\n", min(i, 1, p.breaksBefore(n.Start)-1)))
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

// textBefore returns the source before an offset, up to the last that is not white space.
func (p *printer) textBefore(offset int32) string {
	return strings.TrimRight(p.source[:min(int(offset), len(p.source))], " \t\r\n")
}

// breaksBefore counts the line breaks in the white space before an offset.
func (p *printer) breaksBefore(offset int32) int {
	if offset < 0 || int(offset) > len(p.source) {
		return 0
	}
	return strings.Count(p.source[len(p.textBefore(offset)):offset], "\n")
}
