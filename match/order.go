package match

import (
	"cmp"
	"slices"
)

// edge orders what lies directly beneath one node.
type edge struct{ slot, index int32 }

func (a edge) compare(b edge) int {
	return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.index, b.index))
}

func (p *place) edge() edge { return edge{p.slot, p.index} }

// edge places the item among the things that its node owns, and that node itself.
func (it item) edge() edge {
	const beforeFields = -1 << 20
	switch it.what {
	case documentItem:
		return edge{beforeFields - 2, 0}
	case nodeItem:
		return edge{beforeFields - 1, 0}
	case attributeItem:
		return edge{beforeFields + int32(it.slot), it.member}
	}
	return edge{int32(it.slot), -1}
}

// compareItems takes time in proportion to the distance between the items.
func compareItems(a, b item) int {
	p, q, toA, toB := a.at, b.at, a.edge(), b.edge()
	for p.depth > q.depth {
		p, toA = p.parent, p.edge()
	}
	for q.depth > p.depth {
		q, toB = q.parent, q.edge()
	}
	order := toA.compare(toB)
	// Two places can stand for one node, so it is the highest difference that counts.
	for ; p != q; p, q = p.parent, q.parent {
		order = cmp.Or(p.edge().compare(q.edge()), order)
	}
	return order
}

// sortItems puts items in document order.
func sortItems(items []item) {
	const few, shallow = 16, 64
	if len(items) <= few || !slices.ContainsFunc(items, func(it item) bool { return it.at.depth > shallow }) {
		slices.SortStableFunc(items, compareItems)
		return
	}
	// Comparing would cost the depth each time. Gather the paths into a tree, and read that off.
	o := outline{&branch{}, map[*place]*branch{}, map[fork]*branch{}}
	for _, it := range items {
		leaf := o.follow(o.branchAt(it.at), it.edge())
		leaf.items = append(leaf.items, it)
	}
	o.root.appendItems(items[:0])
}

// outline is the part of a tree that leads to some items.
type outline struct {
	root    *branch
	byPlace map[*place]*branch
	byFork  map[fork]*branch
}

type branch struct {
	edge     edge
	items    []item
	children []*branch
}

type fork struct {
	from *branch
	edge edge
}

func (o outline) branchAt(p *place) *branch {
	if p.parent == nil {
		return o.root
	}
	if o.byPlace[p] == nil {
		o.byPlace[p] = o.follow(o.branchAt(p.parent), p.edge())
	}
	return o.byPlace[p]
}

func (o outline) follow(from *branch, along edge) *branch {
	to := o.byFork[fork{from, along}]
	if to == nil {
		to = &branch{edge: along}
		o.byFork[fork{from, along}], from.children = to, append(from.children, to)
	}
	return to
}

func (b *branch) appendItems(items []item) []item {
	items = append(items, b.items...)
	slices.SortFunc(b.children, func(x, y *branch) int { return x.edge.compare(y.edge) })
	for _, child := range b.children {
		items = child.appendItems(items)
	}
	return items
}
