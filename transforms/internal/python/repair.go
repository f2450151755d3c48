package python

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// blockFields are the fields through which every statement can be reached.
var blockFields = [...]python.Field{python.FBody, python.FHandlers, python.FOrelse, python.FFinalbody, python.FCases}

func hasBlocks(n *python.Node) bool { return n.Has(python.FBody) || n.Kind == python.Match }

// Repair puts docstrings back in their place, and fills the blocks that were emptied.
func (Syntax) Repair(tree *dom.Tree) {
	module := tree.Root.(*python.Node)
	restoreDocstrings(module, nil)
	repairBlocks(module)
}

// repairBlocks gives `pass` to each emptied block that Python requires. An emptied
// else needs none: in the tree it is no else.
func repairBlocks(n *python.Node) {
	for _, field := range blockFields {
		deleteFrom(n, field, namesNothing)
		for _, child := range n.List(field) {
			if hasBlocks(child) {
				repairBlocks(child)
			}
		}
	}
	needsPass := func(field python.Field) {
		if len(n.List(field)) == 0 {
			n.SetList(field, []*python.Node{python.New(python.Pass).At(n)})
		}
	}
	switch n.Kind {
	case python.Try, python.TryStar:
		if len(n.List(python.FHandlers)) == 0 {
			needsPass(python.FFinalbody)
		}
		needsPass(python.FBody)
	case python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.For, python.AsyncFor, python.While,
		python.If, python.With, python.AsyncWith, python.ExceptHandler, python.MatchCase:
		needsPass(python.FBody)
	}
	if takesDocstring(n) {
		shieldFirstString(n)
	}
}

// deleteFrom removes some members of a list, and leaves it unwritten if there are none.
func deleteFrom(n *python.Node, field python.Field, unwanted func(*python.Node) bool) {
	if slices.ContainsFunc(n.List(field), unwanted) {
		n.SetList(field, slices.DeleteFunc(slices.Clone(n.List(field)), unwanted))
	}
}

// namesNothing recognises an import or the like whose last name was deleted.
func namesNothing(n *python.Node) bool {
	switch n.Kind {
	case python.Import, python.ImportFrom, python.Global, python.Nonlocal:
		return len(n.List(python.FNames)) == 0
	}
	return n.Kind == python.Delete && len(n.List(python.FTargets)) == 0
}
