package transforms

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
)

const ignoreMarker = "pleach:"

// ignoreComment is searched for in a comment's text, where it may follow another, as in
// "noqa  # pleach: ignore".
var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|#|//)[ \t]*pleach:[ \t]*ignore(?:[ \t]*\[([^\]\n]*)\]|\s|$)`)
})

// ignoreComments maps a line to the ids ignored on it; "" stands for every rule.
type ignoreComments map[int][]string

// findIgnoreComments reads `# pleach: ignore[id, ...]`. A comment on a line of
// its own concerns the next line.
func (l *Language) findIgnoreComments(tree *dom.Tree) ignoreComments {
	if l.Comments == nil || !strings.Contains(tree.Source, ignoreMarker) {
		return nil
	}
	ignored := ignoreComments{}
	for _, comment := range placeComments(tree, l.Comments(tree)) {
		line := comment.first
		if comment.alone {
			line = comment.last + 1
		}
		for _, found := range ignoreComment().FindAllStringSubmatchIndex(comment.text, -1) {
			ids := []string{""}
			if found[2] >= 0 {
				ids = strings.Fields(strings.ReplaceAll(comment.text[found[2]:found[3]], ",", " "))
			}
			ignored[line] = append(ignored[line], ids...)
		}
	}
	return ignored
}

// silence looks on a node's first line and, for an expression, on its last.
func (comments ignoreComments) silence(tree *dom.Tree, id string, n dom.Node, isExpression bool) bool {
	offsets := []int32{n.Head().Start}
	if isExpression {
		offsets = append(offsets, n.Head().End)
	}
	return slices.ContainsFunc(offsets, func(offset int32) bool {
		line, _ := tree.Position(offset)
		return slices.Contains(comments[line], id) || slices.Contains(comments[line], "")
	})
}
