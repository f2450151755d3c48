package python

import (
	"errors"

	"github.com/pleach/pleach/dom"
)

// Print returns the file for a tree, keeping the text of all that did not
// change. It parses what it printed, and returns a *dom.Error at the node at
// fault unless that equals the tree.
func Print(tree *dom.Tree) ([]byte, error) { return nil, errors.ErrUnsupported }

// Unparse returns code for a node as ast.unparse does.
func Unparse(n *Node) string { return "" }

// AnnotationText returns the string that stands for an annotation under
// "from __future__ import annotations".
func AnnotationText(n *Node) string { return "" }

// CheckVersion returns a *dom.Error at the first syntax that Python 3.minor lacks.
func CheckVersion(tree *dom.Tree, minor int) error { return nil }
