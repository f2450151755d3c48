package resolve

import (
	"maps"
	"regexp"
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
)

// PatchedFact is on a module, and has the qualified names that it may replace.
const PatchedFact = "patched"

var dottedName = regexp.MustCompile(`^\w+(\.\w+)+$`)

// NotePatched sets @patched. Besides assignments, it takes the forms of setattr and of
// mocking: a call that starts with an object and a string, or with a dotted name in a string.
func (r *Names) NotePatched() {
	patched, module := map[string]bool{}, r.graph.Module.Node
	maps.Copy(patched, r.patched)
	module.Walk(func(n *python.Node) bool {
		args := n.List(python.FArgs)
		if function := reach.LastName(n.Get(python.FFunc)); len(args) == 0 || function == "getattr" || function == "hasattr" {
			return true
		}
		if text := args[0].Str(python.FValue); args[0].Str(python.FType) == "str" && dottedName.MatchString(text) {
			patched[text] = true
		} else if len(args) > 1 && args[1].Str(python.FType) == "str" && r.Of(args[0]) != "" {
			patched[r.Of(args[0])+"."+args[1].Str(python.FValue)] = true
		}
		return true
	})
	module.SetFact(PatchedFact, slices.Sorted(maps.Keys(patched)))
}
