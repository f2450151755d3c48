package match

import "github.com/pleach/pleach/dom"

// reading is what all the evaluations of one walk or query share.
type reading struct {
	*vocabulary
	tree *dom.Tree
	// readers are the supplied functions, opened on the tree.
	readers []func(dom.Node) []string
	pool    placePool
	// snapshot is the tree as the walk found it, once that is needed.
	snapshot *snapshot
	memory
}

// evaluation is one rule being tried on one node, or one query being run.
type evaluation struct {
	*reading
	// subject is the node that the rule is tried on. origin is the same, but for a
	// part of a rule: there it is the part's node, and outer is what tried the part.
	subject, origin item
	outer           *evaluation
	// lets holds the captures that have been selected so far, and texts those computed.
	lets  map[*let][]item
	texts map[*let]string
	// In the fused walk, each node read is first advanced to the rule numbered advanceTo.
	fused       *fusedWalk
	advanceTo   uint32
	regexpMatch regexpMatch

	// The rest is unset in a query. at is the origin's place in the live tree.
	walker *walker
	rule   *rule
	at     *place
	match  *Match
}

// catchUp advances the subject's whole subtree, for Go code that is about to read it.
func (e *evaluation) catchUp() {
	if e.fused != nil {
		e.fused.advanceChildren(e.at, e.advanceTo, wholeSubtree)
		e.fused = nil
	}
}

// currentMatch returns what the rule's Go functions are given.
func (e *evaluation) currentMatch() *Match {
	if e.match == nil {
		e.match = &Match{Node: e.at.node, run: e.walker.run, rule: e.rule, at: e.at, evaluation: e}
	}
	return e.match
}

// count returns the number of nodes in a slot. Every read of children starts here.
func (e *evaluation) count(p *place, slot int) int {
	if e.fused != nil {
		e.fused.settle(p, slot, e.advanceTo)
	}
	return p.node.Len(slot)
}

// enter makes p the place of a child, and returns it.
func (e *evaluation) enter(p, parent *place, slot, index int, child dom.Node) *place {
	head := child.Head()
	p.moveTo(parent, slot, index, child, head.Kind)
	p.checkDepth()
	if e.fused != nil {
		e.fused.locate(p, head)
	}
	return p
}

func (e *evaluation) document() item {
	p := e.subject.at
	if p.inside {
		// Even the root, if it is the subject, must be seen as it was.
		return item{at: e.snapshot.root(e.tree), what: documentItem}
	}
	return item{at: p, what: documentItem}
}

// focus is the context of an expression. Its position and size are set only for
// a predicate that needs them.
type focus struct {
	item
	position, size int
}
