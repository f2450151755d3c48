package python

import (
	"slices"

	"github.com/pleach/pleach/dom"
)

// remark is a comment of a fragment. It travels with a node, to be printed above the
// line that the node lands on, or at its end.
type remark struct {
	text  string
	above bool
}

// goesAboveStatement tells prose on a line of its own from what placePragmas sees to.
func (r remark) goesAboveStatement() bool { return r.above && traitsOf(r.text)&coversNextLine == 0 }

func (n *Node) remarks() []remark {
	if n.rest == nil {
		return nil
	}
	return n.rest.remarks
}

// AdoptComments gives n the comments that [ParseFragment] found at another node, for
// when n stands in for that part of a template. Copies have them already. Of several
// nodes that stand in for one, the first takes the prose, and each takes the pragmas.
func (n *Node) AdoptComments(from *Node, first bool) {
	for _, r := range from.remarks() {
		if (first || traitsOf(r.text) != 0) && !slices.Contains(n.remarks(), r) {
			n.saveOriginal()
			n.overflow().remarks = append(slices.Clip(n.remarks()), r)
		}
	}
}

// attachRemarks gives each comment of a fragment to the statement or clause of its
// line, or else of the next.
func attachRemarks(tree *dom.Tree, root *Node) {
	source := newSourceMap(tree)
	comments := source.comments
	var last *Node
	attach := func(n *Node, count int, lineStart int32) {
		for _, comment := range comments[:count] {
			n.overflow().remarks = append(n.remarks(), remark{source.slice(comment), comment.start < lineStart})
		}
		if comments = comments[count:]; n.Kind == Expr {
			n.Get(FValue).AdoptComments(n, true) // a template may be taken for its expression
		}
	}
	root.Walk(func(n *Node) bool {
		if n.IsStmt() || isCompound(n) && n != root {
			line, count := source.lines[source.lineAt(n.Start)], 0
			for count < len(comments) && comments[count].start < line.next {
				count++
			}
			attach(n, count, line.start)
			last = n
		}
		return !n.IsExpr()
	})
	if last != nil {
		attach(last, len(comments), 0)
	}
}

// noteRemarks adds those of a node to the line that is being written.
func (p *printer) noteRemarks(n *Node) {
	for _, r := range n.remarks() {
		if p.source == nil {
			return
		}
		if line := &p.lines[len(p.lines)-1]; !r.goesAboveStatement() {
			p.owesRemarks = true
		} else if !slices.Contains(line.remarks, r) {
			line.remarks = append(line.remarks, r)
		}
	}
}

// remarksAbove writes those of a line that go above it, unless they are there already.
func (a *assembler) remarksAbove(line *outputLine) {
	for _, r := range line.remarks {
		if text := line.indent + r.text + a.source.lineEnd; string(a.out[max(0, len(a.out)-len(text)):]) != text {
			a.out = append(a.out, text...)
		}
	}
}
