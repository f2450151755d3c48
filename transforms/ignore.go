package transforms

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
)

const ignoreMarker = "pleach:"

var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:#|//)[ \t]*pleach:[ \t]*ignore(?:[ \t]*\[([^\]\r\n]*)\]|[ \t]|\r|\n|$)`)
})

// ignoreComments maps a line to the ids ignored on it; "" stands for every rule.
type ignoreComments map[int][]string

// findIgnoreComments reads `# pleach: ignore[id, ...]`. A comment on a line of
// its own concerns the next line.
func findIgnoreComments(tree *dom.Tree) ignoreComments {
	if !strings.Contains(tree.Source, ignoreMarker) {
		return nil
	}
	literals := literalsWithMarker(tree)
	comments := ignoreComments{}
	for _, found := range ignoreComment().FindAllStringSubmatchIndex(tree.Source, -1) {
		start := int32(found[0])
		for len(literals) > 0 && literals[0].End <= start {
			literals = literals[1:]
		}
		if len(literals) > 0 && literals[0].Start <= start {
			continue
		}
		line, column := tree.Position(start)
		if strings.TrimSpace(tree.Source[found[0]-column:found[0]]) == "" {
			line++
		}
		ids := []string{""}
		if found[2] >= 0 {
			ids = strings.Fields(strings.ReplaceAll(tree.Source[found[2]:found[3]], ",", " "))
		}
		comments[line] = append(comments[line], ids...)
	}
	return comments
}

// literalsWithMarker finds the strings whose text only looks like such a comment,
// in the order of the source.
func literalsWithMarker(tree *dom.Tree) (literals []*dom.Header) {
	dom.Walk(tree.Schema, tree.Root, func(n dom.Node) bool {
		info := &tree.Schema.Kinds[n.Head().Kind]
		for slot, field := range info.Fields {
			if field.Shape != dom.Scalar || field.Name != "value" || n.Head().Made {
				continue
			}
			if text, _ := n.Scalar(slot); strings.Contains(text, ignoreMarker) {
				literals = append(literals, n.Head())
			}
		}
		return true
	})
	slices.SortFunc(literals, func(a, b *dom.Header) int { return int(a.Start - b.Start) })
	return literals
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
