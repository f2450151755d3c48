package python

import (
	"errors"

	"github.com/pleach/pleach/dom"
)

// Parse parses the bytes of a file. The root is a *Node of kind Module, and a
// fault in the file is a *dom.Error.
func Parse(name string, data []byte) (*dom.Tree, error) { return nil, errors.ErrUnsupported }

// ParseFragment parses the code of a pattern or template into a Module whose
// nodes are all made. An expression is the value of a lone Expr. $X and $$$XS
// are identifiers, dollars included, wherever one may stand. $$$XS may also
// follow keyword arguments (it joins args) or parameters with defaults, and
// stand for entries of a dict (as a value whose key is an Item).
func ParseFragment(name, code string) (*dom.Tree, error) { return nil, errors.ErrUnsupported }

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

func lookupCharacter(string) (rune, bool) { return 0, false }
