package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// reusesTuple reports an iterator that holds on to the last tuple that it gave, and so to its items.
func (v *value) reusesTuple() bool {
	return v.kind == enumerator || v.kind == zipper || v.kind == itemIterator
}

// keepsItemsInVariables reports whether the loop over an iterator unpacks each tuple into
// variables that it assigns nowhere else. Nothing then shows whether the iterator holds the items too.
func (s *source) keepsItemsInVariables(temp ir.Value, iterator *value) bool {
	for _, block := range s.order {
		if last := len(block.Ops) - 1; last >= 0 && block.Ops[last].Prim == ir.Next && block.Ops[last].Args[0] == temp {
			return s.keepsItem(block.Next[0], block.Ops[last].Out[0], iterator)
		}
	}
	return false
}

// keepsItem follows one item through the start of a loop's body. Its source is the iterator that gave it, or nil.
func (s *source) keepsItem(body *ir.Block, item ir.Value, source *value) bool {
	if source != nil && (source.kind == rangeIterator || len(source.parts) > 0 && source.parts[0].isInert() && !source.reusesTuple()) {
		return true
	}
	at := slices.IndexFunc(body.Ops, func(op ir.Op) bool { return slices.Contains(op.Args, item) })
	switch {
	case at < 0:
		return false
	case body.Ops[at].Binds():
		return (source == nil || !source.reusesTuple()) && s.assigned[s.loops[body.Index]][body.Ops[at].Args[0]] <= 1
	case body.Ops[at].Prim != ir.Unpack:
		return false
	}
	for i, part := range body.Ops[at].Out {
		var from *value
		switch {
		case source == nil:
		case source.kind == enumerator && i == 0:
			continue
		case source.kind == enumerator:
			from = source.parts[0]
		case source.kind == zipper && i < len(source.parts):
			from = source.parts[i]
		}
		if !s.keepsItem(body, part, from) {
			return false
		}
	}
	return true
}
