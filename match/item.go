package match

import (
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// place is a node and the way to it. Nodes do not know their parents.
type place struct {
	node   dom.Node
	parent *place
	kind   dom.Kind
	// inside is set within the subtree that an outward rule is being tried on.
	inside             bool
	slot, index, depth int32

	// The rest serves the fused walk, which sets state and passed itself.
	state *state
	// passed is the first rule that some node of the subtree may have yet to face.
	passed uint32
	// The children in the slots of settledSlots have been advanced to settledTo.
	settledTo    uint32
	settledSlots uint64
}

func rootPlace(root dom.Node) *place { return &place{node: root, kind: root.Head().Kind} }

// moveTo makes p the place of a child of parent.
func (p *place) moveTo(parent *place, slot, index int, child dom.Node, kind dom.Kind) {
	p.node, p.parent, p.kind, p.inside = child, parent, kind, parent.inside
	p.slot, p.index, p.depth, p.settledTo = int32(slot), int32(index), parent.depth+1, 0
}

// span returns the node's offsets, or those of a near ancestor if it has none.
func (p *place) span() (start, end int32) {
	// A tree may have no offsets at all, and then the climb must be short.
	const furthest = 8
	for i := 0; i < furthest && p.node.Head().End == 0 && p.parent != nil; i++ {
		p = p.parent
	}
	return p.node.Head().Start, p.node.Head().End
}

// placePool recycles the places that a traversal has done with.
type placePool []*place

func (pool *placePool) get() *place {
	last := len(*pool) - 1
	if last < 0 {
		return new(place)
	}
	p := (*pool)[last]
	*pool = (*pool)[:last]
	return p
}

func (pool *placePool) put(p *place) { *pool = append(*pool, p) }

// item is what XPath calls a node: any member of a node-set.
type item struct {
	// at is the node itself or the one that owns the item. It is the root for
	// the document, and nil for a string.
	at   *place
	text string
	what itemType
	// slot is the slot of a field, or the number of an attribute.
	slot int16
	// member counts the items that a set's attribute is made of.
	member int32
}

type itemType uint8

const (
	nodeItem itemType = iota
	fieldItem
	documentItem
	attributeItem
	textItem   // the text in an <item>
	stringItem // a member of a variable
)

func (it item) hasText() bool { return it.what >= attributeItem }

func (it item) parent() (parent item, exists bool) {
	switch {
	case it.what == documentItem || it.what == stringItem:
		return item{}, false
	case it.what != nodeItem:
		return item{at: it.at}, true
	case it.at.parent == nil:
		return item{at: it.at, what: documentItem}, true
	}
	return item{at: it.at.parent, what: fieldItem, slot: int16(it.at.slot)}, true
}

// identity is the same for two items only if they are one.
type identity struct {
	node   dom.Node
	what   itemType
	slot   int16
	member int32
}

func (e *evaluation) identify(it item) identity {
	id := identity{nil, it.what, it.slot, it.member}
	if it.at != nil {
		id.node = e.snapshot.original(it.at.node)
	}
	return id
}

// itemSet is a set of items. It needs no map while it is small.
type itemSet struct {
	few  []identity
	many map[identity]struct{}
}

// add reports whether the item is new.
func (s *itemSet) add(e *evaluation, it item) bool {
	const mostScanned = 8
	id := e.identify(it)
	for _, known := range s.few {
		if known == id {
			return false
		}
	}
	if len(s.few) < mostScanned {
		s.few = append(s.few, id)
		return true
	}
	if s.many == nil {
		s.many = map[identity]struct{}{}
	}
	before := len(s.many)
	s.many[id] = struct{}{}
	return len(s.many) > before
}

var textTest = &nodeTest{name: xpath.Text, text: true, field: -1}

// stringValue is an item's own text, or all the text beneath it.
func (e *evaluation) stringValue(it item) string {
	if it.hasText() {
		return it.text
	}
	var all strings.Builder
	s := search{evaluation: e, test: textTest}
	s.descendants(it, func(text item) bool {
		all.WriteString(text.text)
		return true
	})
	return all.String()
}

// localName is the name of an element or attribute, without its prefix.
func (v *vocabulary) localName(it item) string {
	switch {
	case it.what == nodeItem && it.at.kind == dom.Item:
		return itemName
	case it.what == nodeItem:
		return v.schema.Kinds[it.at.kind].Name
	case it.what != fieldItem && it.what != attributeItem:
		return ""
	case it.slot >= firstFact:
		return v.facts.Defs[it.slot-firstFact].Name
	case it.slot >= firstPosition:
		return positionNames[it.slot-firstPosition]
	}
	return v.schema.Kinds[it.at.kind].Fields[it.slot].Name
}

// inNamespace reports whether the item's name has the schema's prefix.
func (it item) inNamespace() bool { return it.what == nodeItem && it.at.kind != dom.Item }

// inSet reports whether the item is a member of a fact that is a set.
func (v *vocabulary) inSet(it item) bool {
	return it.what == attributeItem && it.slot >= firstFact && v.facts.Defs[it.slot-firstFact].Set
}
