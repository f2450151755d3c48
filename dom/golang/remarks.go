package golang

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
)

// side says where a comment stands in relation to a line.
type side uint8

const (
	above side = iota
	after
	below
)

// remark is a comment of a fragment. It travels with a node, to be printed by the line on
// which that starts, or on which it ends if atEnd is set.
type remark struct {
	text  string
	side  side
	atEnd bool
}

// AdoptComments gives n the comments that [ParseFragment] found at another node, for
// when n stands in for that part of a template. Copies have them already. Of several
// nodes that stand in for one, the first takes the prose, and each takes the directives.
func (n *Node) AdoptComments(from *Node, first bool) {
	for _, r := range from.remarks {
		if (first || isDirective(r.text)) && !slices.Contains(n.remarks, r) {
			n.remarks = append(slices.Clip(n.remarks), r)
		}
	}
}

// attachRemarks gives each comment of a fragment to the code on its line, or else on the
// next. The last of a block goes below the code before it.
func attachRemarks(code string, comments []span, roots []*Node) {
	if len(comments) == 0 {
		return
	}
	var nodes []*Node // parents first
	for _, root := range roots {
		dom.Walk(Schema, root, func(n dom.Node) bool {
			nodes = append(nodes, n.(*Node))
			return true
		})
	}
	text := sourceText{code, comments}
	for _, c := range comments {
		r := remark{text: strings.ReplaceAll(code[c.start:c.end], dollar, "$"), side: above}
		previous, next := int32(len(strings.TrimRight(text.textBefore(text.leadStart(c.start)), ",;"))), text.codeFrom(c.end)
		owner := slices.IndexFunc(nodes, func(n *Node) bool { return n.Start == next })
		if trails := previous > text.lineStart(c.start); trails || owner < 0 {
			if r.side = below; trails {
				r.side = after
			}
			line := text.lineStart(previous)
			owner = slices.IndexFunc(nodes, func(n *Node) bool { return n.End == previous })
			r.atEnd = owner >= 0 && (nodes[owner].Start < line || !isDirective(r.text))
			if !r.atEnd {
				owner = slices.IndexFunc(nodes, func(n *Node) bool { return n.Start >= line })
			}
		}
		// A statement may be taken for its expression, and the other way round.
		for i := owner; owner >= 0 && i < len(nodes) && samePlace(nodes[i], nodes[owner]); i++ {
			nodes[i].remarks = append(nodes[i].remarks, r)
		}
	}
}
