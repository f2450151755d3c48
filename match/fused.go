package match

import (
	"slices"

	"github.com/pleach/pleach/dom"
)

// A node's Progress holds the next rule that it has to face, and the first that
// some node of its subtree has yet to. The second holds for all that lies
// beneath, whatever is written there. Outside a walk both are zero.
const (
	nextRule = iota
	passedRule
)

func (p *place) nextRule() uint32 { return max(p.node.Head().Progress[nextRule], p.passed) }

// extent says how much of a subtree to advance.
type extent uint8

const (
	nodeOnly extent = iota
	wholeSubtree
	// finally is wholeSubtree for the last time, which clears each node's Progress.
	finally
)

// fusedWalk runs several rules in one traversal. The package comment explains it.
type fusedWalk struct {
	*walker
	automaton *automaton
	rules     []*rule
	walked    [][]field // as in the phase
	// No rule before firstWriter changes the tree. The walk stops before end.
	firstWriter, end uint32
	// still reads attributes and advances nothing.
	still evaluation

	lookahead   int
	forecasts   map[forecast]uint32
	forecastsAt int
}

func (r *run) walkFused(phase *Phase, plan walkPlan) {
	w := &fusedWalk{
		walker: r.newWalker(), automaton: phase.automaton, rules: phase.rules, walked: phase.walked,
		firstWriter: uint32(plan.firstWriter), end: uint32(plan.end),
	}
	w.still.reading = &w.reading
	w.needsSnapshot = func() bool {
		root, outwardEnd := rootPlace(r.tree.Root), uint32(min(plan.outwardEnd, plan.end))
		root.state = w.automaton.intoNode(w.automaton.start, root.kind)
		return outwardEnd > 0 && w.anyCandidate(root, uint32(plan.first), outwardEnd)
	}
	root := rootPlace(r.tree.Root)
	root.passed = uint32(plan.first)
	if nodes, replaced := w.advance(root, r.tree.Root.Head(), w.automaton.start, w.end, finally); replaced {
		r.tree.Root = nodes[0]
	}
}

// locate gives a place that an XPath has reached its state and its progress.
func (w *fusedWalk) locate(p *place, head *dom.Header) {
	field := w.automaton.intoField(p.parent.state, w.fieldAt(p.parent.kind, int(p.slot)).number)
	p.state, p.passed = w.automaton.intoNode(field, p.kind), max(head.Progress[passedRule], p.parent.passed)
}

// advance has the node at p face every rule before limit. It returns what takes
// the node's place, if a rule fired.
func (w *fusedWalk) advance(p *place, head *dom.Header, field *state, limit uint32, how extent) (nodes []dom.Node, replaced bool) {
	p.passed = max(p.passed, head.Progress[passedRule])
	next := max(p.passed, head.Progress[nextRule])
	if how == nodeOnly && next >= limit || how == wholeSubtree && p.passed >= limit {
		return nil, false
	}
	w.visit(p)
	p.state = w.automaton.intoNode(field, p.kind)
	for ; next < limit && len(p.state.ends) > 0; next++ {
		if next = w.candidate(p, next, limit); next == limit {
			break
		}
		if nodes, replaced = w.try(w.rules[next], p); replaced {
			return w.advanceResult(p, nodes, field, next+1, limit, how), true
		}
	}
	head.Progress[nextRule] = limit
	if how != nodeOnly {
		w.advanceChildren(p, limit, how)
	}
	if how == finally {
		head.Progress = [2]uint32{}
	}
	return nil, false
}

// advanceResult goes on with the nodes that a rule has put at p.
func (w *fusedWalk) advanceResult(p *place, nodes []dom.Node, field *state, next, limit uint32, how extent) (result []dom.Node) {
	for _, node := range nodes {
		head := node.Head()
		head.Progress = [2]uint32{next, next}
		p.node, p.kind, p.settledTo = node, head.Kind, 0
		p.passed = next
		if later, replaced := w.advance(p, head, field, limit, how); replaced {
			result = append(result, later...)
		} else {
			result = append(result, node)
		}
	}
	return result
}

func (w *fusedWalk) advanceChildren(p *place, limit uint32, how extent) {
	for _, f := range w.walked[p.kind] {
		if count := p.node.Len(f.slot); count > 0 {
			w.advanceField(p, f, count, limit, how)
		}
	}
	if how == wholeSubtree {
		p.passed, p.node.Head().Progress[passedRule] = limit, limit
	}
}

func (w *fusedWalk) advanceField(p *place, f field, count int, limit uint32, how extent) {
	var edits listEdits
	child, state := w.pool.get(), w.automaton.intoField(p.state, f.number)
	for i := range count {
		node := p.node.Child(f.slot, i)
		head := node.Head()
		child.moveTo(p, f.slot, i, node, head.Kind)
		child.passed = p.passed
		if nodes, replaced := w.advance(child, head, state, limit, how); replaced {
			edits.replace(p.node, f.slot, i, nodes)
		}
	}
	w.pool.put(child)
	edits.apply(p.node, f.slot)
}

// settle advances the nodes in a slot that an XPath is about to read.
func (w *fusedWalk) settle(p *place, slot int, limit uint32) {
	if p.settledTo != limit {
		p.settledTo, p.settledSlots = limit, 0
	}
	if bit := uint64(1) << slot; p.passed < limit && p.settledSlots&bit == 0 {
		p.settledSlots |= bit
		if i := slices.IndexFunc(w.walked[p.kind], func(f field) bool { return f.slot == slot }); i >= 0 {
			w.advanceField(p, w.walked[p.kind][i], p.node.Len(slot), limit, nodeOnly)
		}
	}
}

// try has the node at p face one rule.
func (w *fusedWalk) try(r *rule, p *place) (nodes []dom.Node, replaced bool) {
	past := uint32(r.order) + 1
	// Until some rule writes, it does not matter how far the descendants have come.
	lagging := past > w.firstWriter
	if lagging && p.passed < past && r.outward != "" {
		w.advanceChildren(p, past, wholeSubtree)
	}
	for ; r != nil; r = r.next {
		if !r.kinds[p.kind] {
			continue
		}
		e := w.evaluate(r, p)
		if lagging && p.passed < past {
			e.fused, e.advanceTo = w, past
		}
		if slices.ContainsFunc(r.alternatives, func(a *alternative) bool { return w.matches(e, a, p) }) && r.allows(e) {
			if nodes, result := w.fire(e); result != noMatch {
				return nodes, result == rewritten
			}
		}
	}
	return nil, false
}

func (w *fusedWalk) matches(e *evaluation, a *alternative, p *place) bool {
	if !slices.Contains(p.state.ends, a.end) {
		return false
	}
	if a.key != nil && e.fused != nil {
		w.settlePath(e, e.subject, a.key.path.hops)
	}
	last := len(a.steps) - 1
	if a.guarded {
		return a.match(e, last, e.subject) == matched
	}
	return a.steps[last].passes(e, e.subject)
}
