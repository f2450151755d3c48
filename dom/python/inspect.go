package python

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/dom"
)

// InspectSource calls a function with a tree as it was before any edit, by parsing its
// Source again. The nodes are valid only during the call. If matters is not nil, a function
// for whose body it does not hold may have pass instead.
func InspectSource(tree *dom.Tree, matters func(body string) bool, inspect func(original *dom.Tree)) error {
	var skips []span
	if matters != nil {
		skips = slices.DeleteFunc(appendBodies(nil, tree.Root.(*Node)), func(body span) bool { return matters(tree.Source[body.start:body.end]) })
		slices.SortFunc(skips, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	}
	original, err := parseTree(&dom.Tree{Name: tree.Name, Schema: Schema, Source: tree.Source, Layout: tree.Layout}, scanner{skips: skips})
	if err == nil {
		inspect(original)
		original.Release()
	}
	return err
}

// appendBodies appends where the source has the bodies of a module's or a class's functions.
func appendBodies(bodies []span, owner *Node) []span {
	for _, n := range owner.List(FBody) {
		switch {
		case n.Kind == ClassDef:
			bodies = appendBodies(bodies, n)
		case n.Is(FunctionDef, AsyncFunctionDef) && !n.Made:
			// A definition does not start where its decorators do.
			if first := n.Original().List(FBody)[0]; !first.Has(FDecoratorList) {
				bodies = append(bodies, span{first.Start, n.End})
			}
		}
	}
	return bodies
}
