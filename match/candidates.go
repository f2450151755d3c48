package match

import "github.com/pleach/pleach/dom"

// candidate returns the first rule in the range from..limit that might match at
// p, or limit. It advances nothing.
func (w *fusedWalk) candidate(p *place, from, limit uint32) uint32 {
	for _, j := range p.state.ends {
		limit = j.unkeyed.first(from, limit)
	}
	for _, j := range p.state.ends {
		for _, t := range j.tables {
			if t.all.first(from, limit) < limit {
				limit = w.lookUp(t, p, t.path.hops, from, limit)
			}
		}
	}
	return limit
}

// anyCandidate reports whether a rule in the range might match in a subtree. To
// look is far cheaper than the snapshot that it often saves.
func (w *fusedWalk) anyCandidate(p *place, from, limit uint32) bool {
	if p.checkDepth(); w.candidate(p, from, limit) < limit {
		return true
	}
	child := w.pool.get()
	defer w.pool.put(child)
	for _, f := range w.walked[p.kind] {
		for i := range p.node.Len(f.slot) {
			node := p.node.Child(f.slot, i)
			child.moveTo(p, f.slot, i, node, node.Head().Kind)
			if w.locate(child, node.Head()); w.anyCandidate(child, from, limit) {
				return true
			}
		}
	}
	return false
}

// lookUp is candidate for one table, at a node partway along its path. What it
// finds holds only up to the first rule that might change a node on that path;
// from there on, any rule of the table might match.
func (w *fusedWalk) lookUp(t *table, p *place, hops []*nodeTest, from, limit uint32) uint32 {
	if len(hops) == 0 {
		along := search{evaluation: &w.still, test: t.path.attribute}
		along.attributes(item{at: p}, func(it item) bool {
			limit = t.byValue[it.text].first(from, limit)
			return true
		})
		return limit
	}
	child := w.pool.get()
	for _, f := range w.fields[p.kind] {
		if !hops[0].acceptsField(f.number) {
			continue
		}
		for i := range p.node.Len(f.slot) {
			node := p.node.Child(f.slot, i)
			child.moveTo(p, f.slot, i, node, node.Head().Kind)
			if limit > w.firstWriter {
				w.locate(child, node.Head())
				limit = t.all.first(max(from, w.firstChange(child)), limit)
			}
			if hops[1].acceptsKind(child.kind) {
				limit = w.lookUp(t, child, hops[2:], from, limit)
			}
		}
	}
	w.pool.put(child)
	return limit
}

// firstChange returns a rule before which the node at p certainly stays as it is.
func (w *fusedWalk) firstChange(p *place) uint32 {
	if len(p.state.ends) == 0 {
		return w.end
	}
	from := max(p.nextRule(), w.firstWriter)
	if len(w.fields[p.kind]) == 0 || w.lookahead < shallowLookahead {
		return w.lookAhead(p, from)
	}
	// Down a chain such as a().b().c(), each link would look at all the rest.
	if w.forecastsAt != w.writes {
		w.forecasts, w.forecastsAt = nil, w.writes
	}
	return remember(&w.forecasts, forecast{p.node, from}, func() uint32 { return w.lookAhead(p, from) })
}

// shallowLookahead is how deep firstChange goes before it remembers its answers.
const shallowLookahead = 2

type forecast struct {
	node dom.Node
	from uint32
}

func (w *fusedWalk) lookAhead(p *place, from uint32) uint32 {
	w.lookahead++
	rule := w.candidate(p, from, w.end)
	w.lookahead--
	return rule
}

// settlePath advances the nodes on a key's path, so that the next look-up sees further.
func (w *fusedWalk) settlePath(e *evaluation, from item, hops []*nodeTest) {
	if len(hops) > 0 {
		along := search{evaluation: e, test: hops[0]}
		along.children(from, func(it item) bool {
			w.settlePath(e, it, hops[1:])
			return true
		})
	}
}
