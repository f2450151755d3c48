package scope

import (
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// The oldest and the newest Python 3 that Check answers for.
const oldestMinor, newestMinor = 11, 15

// Check returns the error of [Analyze] for any supported Python that refuses the module.
// It costs less, as it leaves out what cannot be at fault, so the notes that it leaves
// are incomplete. The tree must be as it was parsed.
func Check(tree *dom.Tree) error {
	b := &builder{tree: tree, minor: oldestMinor, checksOnly: true}
	_, err := b.analyze()
	if err == nil && b.dependsOnVersion {
		_, err = (&builder{tree: tree, minor: newestMinor, checksOnly: true}).analyze()
	}
	return err
}

// mayIgnoreReads reports whether it is of no concern to Check which names the code of a
// node reads. A read is at fault only before a declaration of its name.
func (b *builder) mayIgnoreReads(n *python.Node) bool {
	if !b.checksOnly || !n.Is(python.Module, python.ClassDef, python.FunctionDef, python.AsyncFunctionDef) {
		return b.checksOnly
	}
	code := b.tree.Source[n.Start:n.End]
	return !strings.Contains(code, "global") && !strings.Contains(code, "nonlocal")
}
