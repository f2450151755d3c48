package python

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// Complete implements [pattern.Completer]. A context follows from the field that
// an expression stands in, and `simple` from an annotation's target.
func (Syntax) Complete(node dom.Node) error {
	n := node.(*python.Node)
	if n.Has(python.FCtx) && n.Get(python.FCtx) == nil {
		n.Set(python.FCtx, python.New(python.Load).At(n))
	}
	if n.Kind == python.AnnAssign && n.Str(python.FSimple) == "" {
		if n.SetInt(python.FSimple, 0); n.Get(python.FTarget).Is(python.Name) {
			n.SetInt(python.FSimple, 1)
		}
	}
	for field, child := range n.Children() {
		if !child.IsExpr() {
			continue
		}
		if err := setContext(child, contextOf(n, field)); err != nil {
			return err
		}
	}
	return nil
}

func contextOf(owner *python.Node, field python.Field) dom.Kind {
	switch {
	case owner.Kind == python.Delete:
		return python.Del
	case field == python.FTarget, field == python.FTargets, field == python.FOptionalVars, field == python.FName:
		return python.Store
	case field == python.FElts && owner.Has(python.FCtx), owner.Kind == python.Starred:
		return owner.Ctx()
	}
	return python.Load
}
