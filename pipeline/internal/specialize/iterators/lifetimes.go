package iterators

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// reusesTuple reports an iterator that holds on to the last tuple that it gave, and so to its items.
func reusesTuple(v *core.Value) bool {
	return v.Kind == core.Enumerator || v.Kind == core.Zipper || v.Kind == core.ItemIterator
}

// keepsItemsInVariables reports whether the loop over an iterator unpacks each tuple into
// variables that it assigns nowhere else. Nothing then shows whether the iterator holds the items too.
func keepsItemsInVariables(s *core.Source, temp ir.Value, iterator *core.Value) bool {
	for _, block := range s.Blocks {
		if last := len(block.Ops) - 1; last >= 0 && block.Ops[last].Prim == ir.Next && block.Ops[last].Args[0] == temp {
			return keepsItem(s, block.Next[0], block.Ops[last].Out[0], iterator)
		}
	}
	return false
}

// keepsItem follows one item through the start of a loop's body. Its source is the iterator that gave it, or nil.
func keepsItem(s *core.Source, body *ir.Block, item ir.Value, source *core.Value) bool {
	if source != nil && (source.Kind == core.RangeIterator || len(source.Parts) > 0 && source.Parts[0].IsInert() && !reusesTuple(source)) {
		return true
	}
	at := slices.IndexFunc(body.Ops, func(op ir.Op) bool { return slices.Contains(op.Args, item) })
	switch {
	case at < 0:
		return false
	case body.Ops[at].Binds():
		return (source == nil || !reusesTuple(source)) && s.AssignmentsInLoop(body, body.Ops[at].Args[0]) <= 1
	case body.Ops[at].Prim != ir.Unpack:
		return false
	}
	for i, part := range body.Ops[at].Out {
		var from *core.Value
		switch {
		case source == nil:
		case source.Kind == core.Enumerator && i == 0:
			continue
		case source.Kind == core.Enumerator:
			from = source.Parts[0]
		case source.Kind == core.Zipper && i < len(source.Parts):
			from = source.Parts[i]
		}
		if !keepsItem(s, body, part, from) {
			return false
		}
	}
	return true
}
