package compiler

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins/dtype"
	"github.com/pleach/pleach/transforms/facts"
)

const possibleArrayNote = "compiler.possibleArray"

// isArrayLike is the fact @array_like: a name, attribute or subscript may well be a whole array.
func isArrayLike(n *python.Node) bool {
	isArray := func(t *facts.Type) bool { return t.Kind == facts.Other && dtype.NamesArray(t.Name) }
	return n.Note(possibleArrayNote) != nil ||
		n.Is(python.Name, python.Attribute, python.Subscript) && slices.ContainsFunc(facts.TypeOf(n).Alternatives(), isArray)
}

// notePossibleArrays takes any operand whose type is only guessed for an array, if its
// module imports NumPy. What an index gives, unlike a slice, is more likely an element.
func notePossibleArrays(module *python.Node) {
	if !importsNumpy(module) {
		return
	}
	module.Walk(func(n *python.Node) bool {
		isOperand := n.Is(python.Name, python.Attribute) || n.Kind == python.Subscript && hasSlice(n.Get(python.FSlice))
		if likely := facts.TypeOf(n); isOperand && likely.Open && likely.Kind != facts.Module && !isNumPys(likely) {
			n.SetNote(possibleArrayNote, true)
		}
		return true
	})
}

// isNumPys reports a scalar or an array of NumPy's, of which inference can tell which it is.
func isNumPys(t *facts.Type) bool {
	_, ok := dtype.Parse(t.Name)
	return ok && t.Kind == facts.Other
}

func hasSlice(key *python.Node) bool {
	return key.Kind == python.Slice || key.Kind == python.Tuple && slices.ContainsFunc(key.List(python.FElts), hasSlice)
}

func importsNumpy(module *python.Node) (found bool) {
	module.Walk(func(n *python.Node) bool {
		var imported string
		switch n.Kind {
		case python.ImportFrom:
			imported = n.Str(python.FModule)
		case python.Alias:
			imported = n.Str(python.FName)
		}
		top, _, _ := strings.Cut(imported, ".")
		found = found || top == "numpy"
		return !found && !n.IsExpr()
	})
	return found
}
