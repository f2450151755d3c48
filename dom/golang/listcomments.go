package golang

import (
	"strings"

	"github.com/pleach/pleach/dom"
)

// Comments lists those of a tree's source, in order.
func Comments(tree *dom.Tree) (comments []dom.Comment) {
	saved, parsed := tree.Layout.(*layout)
	if !parsed {
		return nil
	}
	for _, at := range saved.comments {
		text, isLine := strings.CutPrefix(tree.Source[at.start:at.end], "//")
		if !isLine {
			text = text[len("/*") : len(text)-len("*/")]
		}
		comments = append(comments, dom.Comment{Start: at.start, End: at.end, Text: strings.TrimSpace(text)})
	}
	return comments
}
