package scope

import (
	"slices"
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

// mayIgnoreNames reports whether it is of no concern to Check which names the code of a
// node reads and assigns. Those can be at fault only together with a declaration or a :=.
func (b *builder) mayIgnoreNames(n *python.Node) bool {
	if !b.checksOnly || b.ignoresNames || !n.Is(python.Module, python.ClassDef, python.FunctionDef, python.AsyncFunctionDef) {
		return b.ignoresNames
	}
	code := b.tree.Source[n.Start:n.End]
	return !strings.Contains(code, "global") && !strings.Contains(code, "nonlocal") && !strings.Contains(code, ":=")
}

// surelyDistinct reports whether a function's parameters are few, and plainly none is at fault.
func surelyDistinct(parameters []*python.Node) bool {
	const few = 16
	for i, parameter := range parameters {
		name := parameter.Str(python.FArg)
		if i == few || strings.HasPrefix(name, "__") || slices.ContainsFunc(parameters[:i], func(other *python.Node) bool { return other.Str(python.FArg) == name }) {
			return false
		}
	}
	return true
}
