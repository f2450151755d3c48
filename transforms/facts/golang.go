package facts

import (
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/transforms/facts/internal/gotypes"
)

// Go is the facts of a Go tree: those of [golang.Facts], and those that need its types.
var Go = func() dom.Facts {
	defs := slices.Clone(golang.Facts.Defs)
	for _, name := range gotypes.Names {
		defs = append(defs, dom.FactDef{Name: name})
	}
	return dom.Facts{Defs: defs, Compute: computeGo}
}()

func computeGo(tree *dom.Tree, names []string) error {
	if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(gotypes.Names, name) }) {
		if err := gotypes.Annotate(tree); err != nil {
			return err
		}
	}
	return golang.Facts.Compute(tree, names)
}
