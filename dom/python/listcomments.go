package python

import (
	"strings"

	"github.com/pleach/pleach/dom"
)

// Comments lists those of a tree's source, in order.
func Comments(tree *dom.Tree) []dom.Comment {
	if !strings.Contains(tree.Source, "#") {
		return nil
	}
	var comments []dom.Comment
	for _, at := range newSourceMap(tree).comments {
		text := strings.TrimLeft(tree.Source[at.start:at.end], "#")
		comments = append(comments, dom.Comment{Start: at.start, End: at.end, Text: strings.TrimSpace(text)})
	}
	return comments
}
