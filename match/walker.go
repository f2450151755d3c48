package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleach/pleach/dom"
)

// maxDepth keeps a walk far within the stack that Go allows.
const maxDepth = 200_000

// walker is what the fused walk and the sequential one have in common.
type walker struct {
	reading
	run *run
	// needsSnapshot is asked before the first write.
	needsSnapshot func() bool
	// writes counts the calls of Apply.
	writes int
}

func (r *run) newWalker() *walker {
	return &walker{reading: reading{vocabulary: r.vocabulary, tree: r.tree, readers: r.readers}, run: r}
}

// tooDeep is the panic that ends a run.
type tooDeep struct{ at *place }

func (p *place) checkDepth() {
	if p.depth > maxDepth {
		panic(tooDeep{p})
	}
}

func (w *walker) visit(p *place) {
	w.run.Visits++
	p.checkDepth()
}

func (w *walker) evaluate(r *rule, p *place) *evaluation {
	subject := item{at: p}
	if r.outward != "" {
		subject.at = w.snapshot.view(p)
	}
	return &evaluation{reading: &w.reading, subject: subject, origin: subject, walker: w, rule: r, at: p}
}

// allows is asked once, when the Match has passed. It moves the origin if the rule has a From.
func (r *rule) allows(e *evaluation) bool {
	if r.from != nil {
		origin, exists := r.from.first(e, e.start())
		if !exists || origin.what != nodeItem {
			return false
		}
		e.origin = origin
	}
	return r.where == nil || r.where(e, e.start())
}

// matchesAlone evaluates the XPaths of one case with no help from the automaton.
func (r *rule) matchesAlone(e *evaluation) bool {
	matches := func(a *alternative) bool { return a.match(e, len(a.steps)-1, e.origin) == matched }
	return slices.ContainsFunc(r.alternatives, matches) && r.allows(e)
}

// outcome is what came of trying a case of a rule on a node.
type outcome uint8

const (
	noMatch outcome = iota
	reported
	rewritten
)

// fire runs the Go functions of a case whose XPaths have matched.
func (w *walker) fire(e *evaluation) (nodes []dom.Node, result outcome) {
	r, p, m := e.rule, e.at, e.currentMatch()
	if r.Test != nil || r.Visit != nil || r.Apply != nil {
		e.catchUp()
	}
	if r.Test != nil && !r.Test(m) {
		return nil, noMatch
	}
	if r.Apply != nil { // a rule that changes nothing can wait until a let is read
		m.takeCaptures()
	}
	result = reported
	start, end := p.span()
	var err error
	if r.Visit != nil {
		err = r.Visit(m)
	} else if r.Apply == nil {
		m.ReportRange(start, end, "")
	}
	if err == nil && r.Apply != nil {
		nodes, err = w.apply(m, start, end)
		result = rewritten
	}
	switch {
	case errors.Is(err, Skip):
		return nil, noMatch
	case err != nil:
		w.run.fail(r, start, err)
	default:
		w.run.record(m, start, end)
	}
	return nodes, result
}

// apply runs an action. If that fails, the node keeps its place.
func (w *walker) apply(m *Match, start, end int32) ([]dom.Node, error) {
	reach := 0
	for _, c := range m.captures {
		reach = max(reach, c.depth)
	}
	m.copyOutsideCaptures()
	if w.writes == 0 && w.needsSnapshot() {
		w.snapshot, w.memory = w.takeSnapshot(w.tree.Root), memory{}
	}
	w.writes++
	adoption := w.newAdoption(m, start, end)
	nodes, err := m.rule.Apply(m)
	w.volatile, w.partPositions = nil, nil
	if errors.Is(err, Skip) {
		return nil, err
	}
	if err == nil {
		err = w.checkFit(m.at, nodes)
	}
	if err != nil {
		nodes = []dom.Node{m.Node}
	}
	return adoption.adopt(nodes, reach), err
}

// checkFit refuses a result that the node's place has no room for.
func (w *walker) checkFit(p *place, nodes []dom.Node) error {
	if slices.Contains(nodes, nil) {
		return errors.New("its result holds a nil node")
	}
	if len(nodes) == 1 {
		return nil
	}
	attempt := "delete"
	if len(nodes) > 1 {
		attempt = fmt.Sprintf("put %d nodes in place of", len(nodes))
	}
	if p.parent == nil {
		return fmt.Errorf("cannot %s the root", attempt)
	}
	owner := &w.schema.Kinds[p.parent.kind]
	switch f := owner.Fields[p.slot]; {
	case f.Paired != "":
		return fmt.Errorf("cannot %s one of the %s of %s, which are paired with its %s", attempt, f.Name, owner.Name, f.Paired)
	case f.Shape == dom.One && len(nodes) == 0:
		return fmt.Errorf("cannot delete the %s of %s, which is required", f.Name, owner.Name)
	case f.Shape != dom.List && len(nodes) > 1:
		return fmt.Errorf("cannot %s the %s of %s, which holds only one", attempt, f.Name, owner.Name)
	}
	return nil
}

// listEdits gathers the changes to one slot into a single Splice, since one for
// each would take quadratic time on a long list.
type listEdits struct {
	from, to int
	nodes    []dom.Node
}

// replace must be called with ascending indices.
func (l *listEdits) replace(parent dom.Node, slot, index int, nodes []dom.Node) {
	if len(nodes) == 1 && nodes[0] == parent.Child(slot, index) {
		return
	}
	if l.to == 0 {
		l.from, l.to = index, index
	}
	for ; l.to < index; l.to++ {
		l.nodes = append(l.nodes, parent.Child(slot, l.to))
	}
	l.nodes, l.to = append(l.nodes, nodes...), index+1
}

func (l *listEdits) apply(parent dom.Node, slot int) {
	if l.to > 0 {
		parent.Splice(slot, l.from, l.to, l.nodes...)
	}
}
