package python

import (
	"errors"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Entries implements [pattern.EntryParser].
func (s Syntax) Entries(code string, owner dom.Node) []dom.Node {
	before, after := "_(", "\n)"
	switch owner.Head().Kind {
	case python.Subscript:
		before, after = "_[", ",]"
	case python.Dict:
		before, after = "{", "\n}"
	case python.Arguments:
		before, after = "def _(", "\n): pass"
	}
	statements, _ := ParseStatements(before + strings.TrimSpace(code) + after)
	if len(statements) != 1 {
		return nil
	}
	list := statements[0].Get(python.FValue)
	switch {
	case statements[0].Kind == python.FunctionDef:
		list = statements[0].Get(python.FArgs)
	case list.Is(python.Subscript):
		return AsNodes(list.Get(python.FSlice).List(python.FElts))
	case !list.Is(python.Call, python.Dict):
		return nil
	}
	return s.JointList(list)
}

// The items of a subscript are a joint list where a $$$ stands among them: in the
// tree, one item is the slice itself, and any other number is a tuple.

func hasGapAmongItems(subscript *python.Node) bool {
	slice := subscript.Get(python.FSlice)
	for _, item := range slice.List(python.FElts) {
		if slice.Kind == python.Tuple && isGap(item) {
			return true
		}
	}
	return isGap(slice)
}

func subscriptItems(subscript *python.Node) []*python.Node {
	if slice := subscript.Get(python.FSlice); slice.Kind == python.Tuple {
		return slice.List(python.FElts)
	}
	return []*python.Node{subscript.Get(python.FSlice)}
}

// setSubscriptItems keeps x[i,] a tuple, where the subscript was one.
func (s Syntax) setSubscriptItems(subscript *python.Node, entries []*python.Node) error {
	items := make([]*python.Node, len(entries))
	for i, entry := range entries {
		if items[i] = s.expressionOf(entry); items[i] == nil {
			return errors.New("a node of kind " + entry.KindName() + " cannot be an item of a subscript")
		}
	}
	old := subscript.Get(python.FSlice)
	wasSingleton := old.Kind == python.Tuple && len(old.List(python.FElts)) == 1
	switch {
	case len(items) == 1 && items[0].Kind != python.Starred && !wasSingleton:
		subscript.Set(python.FSlice, items[0])
	case old.Kind == python.Tuple && !old.Made:
		tuple := old.Copy().(*python.Node)
		setList(tuple, python.FElts, items)
		subscript.Set(python.FSlice, tuple)
	default:
		subscript.Set(python.FSlice, python.New(python.Tuple).At(subscript).SetList(python.FElts, items))
	}
	return nil
}

func subscriptPath(position string) string {
	if position == "" {
		return ""
	}
	return "slice/p:Tuple/elts/*[" + position + "] | slice/*[not(self::p:Tuple)][" + position + "]"
}
