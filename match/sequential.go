package match

import (
	"github.com/pleach/pleach/dom"
)

// walkAlone is what a rule means: one walk over the tree, children before
// parents. It uses no automaton and no keys, and the fused walk is tested against it.
func (r *run) walkAlone(rule *rule) {
	w := r.newWalker()
	w.needsSnapshot = func() bool { return rule.outward != "" }
	if nodes, replaced := w.rewrite(rule, rootPlace(r.tree.Root)); replaced {
		r.tree.Root = nodes[0]
	}
}

func (w *walker) rewrite(r *rule, p *place) (nodes []dom.Node, replaced bool) {
	w.visit(p)
	child := w.pool.get()
	for _, f := range w.fields[p.kind] {
		var edits listEdits
		for i := range p.node.Len(f.slot) {
			node := p.node.Child(f.slot, i)
			child.moveTo(p, f.slot, i, node, node.Head().Kind)
			if nodes, replaced := w.rewrite(r, child); replaced {
				edits.replace(p.node, f.slot, i, nodes)
			}
		}
		edits.apply(p.node, f.slot)
	}
	w.pool.put(child)
	for c := r; c != nil; c = c.next {
		if !c.kinds[p.kind] {
			continue
		}
		if e := w.evaluate(c, p); c.matchesAlone(e) {
			if nodes, result := w.fire(e); result != noMatch {
				return nodes, result == rewritten
			}
		}
	}
	if watch := w.run.watch; watch != nil && watch.Wants(p.node) {
		for c := r; c != nil; c = c.next {
			watch.Missed(w.evaluate(c, p).currentMatch())
		}
	}
	return nil, false
}
