package python

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
)

// A string is a docstring only by standing first, so a rule that adds, wraps or deletes
// other statements could make or unmake one. The parser marks the docstrings that it
// reads, in files and in templates, and these repairs hold the tree to those marks.

func takesDocstring(n *python.Node) bool {
	return n.Is(python.Module, python.ClassDef, python.FunctionDef, python.AsyncFunctionDef)
}

func firstStatement(n *python.Node) *python.Node {
	if body := n.List(python.FBody); len(body) > 0 {
		return body[0]
	}
	return nil
}

// hasDocstring reports whether the first statement of a module, class or def is meant as
// its docstring: it was one, or a template spells it out.
func hasDocstring(n *python.Node) bool {
	first, old := firstStatement(n), firstStatement(n.Original())
	switch {
	case !first.IsString():
		return false
	case first.Made && (first.WasDocstring() || first.Get(python.FValue).Made):
		return true
	case n.Made:
		return first.WasDocstring() && n.Start < first.Start
	}
	return old.Original().WasDocstring() && old.Start == first.Start
}

// restoreDocstrings moves each docstring beneath n back to the head of its owner, unless a
// template has given that another. owners are the module and the definitions around n.
func restoreDocstrings(n *python.Node, owners []*python.Node) {
	if takesDocstring(n) {
		owners = append(owners, n)
	}
	for _, field := range blockFields {
		for _, statement := range n.List(field) {
			if hasBlocks(statement) {
				restoreDocstrings(statement, owners)
			}
			if !statement.WasDocstring() {
				continue
			}
			if owner := ownerOf(statement, owners); owner != nil && !hasDocstring(owner) {
				deleteFrom(n, field, func(other *python.Node) bool { return other == statement })
				owner.SetList(python.FBody, slices.Insert(owner.List(python.FBody), 0, statement))
			}
		}
	}
}

// ownerOf returns what a docstring documents, or nil if that is gone. A definition that a
// template made stands for the one that it replaced.
func ownerOf(docstring *python.Node, owners []*python.Node) *python.Node {
	for _, owner := range owners {
		if old := firstStatement(owner.Original()); !owner.Made && !docstring.Made && old != nil && old.Start == docstring.Start {
			return owner
		}
	}
	if docstring.Made && len(owners) > 1 {
		return owners[len(owners)-1]
	}
	// One that stands where the docstring did only wraps it.
	for _, owner := range slices.Backward(owners) {
		if !owner.Made {
			break
		}
		if owner.Start < docstring.Start {
			return owner
		}
	}
	return nil
}

// shieldFirstString puts `pass` before a string that has come first without being a docstring.
func shieldFirstString(n *python.Node) {
	first := firstStatement(n)
	if !first.IsString() || hasDocstring(n) {
		return
	}
	pass := python.New(python.Pass)
	pass.Start, pass.End = first.Start, first.Start
	n.SetList(python.FBody, slices.Insert(n.List(python.FBody), 0, pass))
}
