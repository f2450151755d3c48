package dom

import (
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
)

// Navigator shows a tree to github.com/antchfx/xpath, for programs that already
// use that library. Package match is faster, checks names, and is right on
// queries where that library is not: see docs/xpath.md.
//
// A Navigator sees the shape that the tree had when it was made.
type Navigator struct {
	*outline
	at int
	// attribute is the number of the current attribute, from 1, or 0 on an element.
	attribute int
}

// outline lists a tree's elements and texts in document order, after the document itself.
type outline struct {
	tree    *Tree
	facts   []string
	entries []outlineEntry
}

type outlineEntry struct {
	node Node // the node itself, or the owner of a field or text
	slot int  // of a field, or one of the values below
	// The rest are indices of entries. A subtree stops before end, and previous is 0 for a first child.
	parent, previous, end int
}

const (
	nodeEntry = -1 - iota
	textEntry
	documentEntry
)

// NewNavigator returns a navigator at the document, whose child is the tree's
// root. It shows the named facts as attributes, with one for each member of a set.
func NewNavigator(tree *Tree, facts ...string) *Navigator {
	o := &outline{tree: tree, facts: facts}
	o.add(outlineEntry{node: tree.Root, slot: documentEntry})
	return &Navigator{outline: o}
}

func (o *outline) add(e outlineEntry) (index int) {
	index, o.entries = len(o.entries), append(o.entries, e)
	previous := 0
	child := func(n Node, slot int) {
		previous = o.add(outlineEntry{node: n, slot: slot, parent: index, previous: previous})
	}
	switch kind := e.node.Head().Kind; {
	case e.slot == documentEntry:
		child(e.node, nodeEntry)
	case e.slot >= 0:
		for i := range e.node.Len(e.slot) {
			child(e.node.Child(e.slot, i), nodeEntry)
		}
	case e.slot == nodeEntry && kind == Item:
		if text, _ := e.node.Scalar(0); text != "" {
			child(e.node, textEntry)
		}
	case e.slot == nodeEntry:
		for slot, field := range o.tree.Schema.Kinds[kind].Fields {
			if field.Shape == List || field.Shape != Scalar && e.node.Len(slot) > 0 {
				child(e.node, slot)
			}
		}
	}
	o.entries[index].end = len(o.entries)
	return index
}

// Node returns the current node, or the one that owns the current field, attribute or text.
func (n *Navigator) Node() Node { return n.entries[n.at].node }

func (n *Navigator) onKind() bool {
	return n.entries[n.at].slot == nodeEntry && n.Node().Head().Kind != Item
}

func (n *Navigator) info() *KindInfo { return &n.tree.Schema.Kinds[n.Node().Head().Kind] }

// attributeAt counts attributes from 1, through the scalars, the positions and the facts.
func (n *Navigator) attributeAt(number int) (name, text string, exists bool) {
	head := n.Node().Head()
	for slot, field := range n.info().Fields {
		if field.Shape != Scalar {
			continue
		}
		if text, present := n.Node().Scalar(slot); present {
			if number--; number == 0 {
				return field.Name, text, true
			}
		}
	}
	if n.info().Positioned {
		if i := number - 1; i < len(PositionAttributes) {
			line, column := n.tree.Position([]int32{head.Start, head.End}[i/2])
			return PositionAttributes[i], strconv.Itoa([]int{line, column}[i%2]), true
		}
		number -= len(PositionAttributes)
	}
	for _, fact := range n.facts {
		values := head.Fact(fact)
		if number <= len(values) {
			return fact, values[number-1], true
		}
		number -= len(values)
	}
	return "", "", false
}

// NodeType implements [xpath.NodeNavigator].
func (n *Navigator) NodeType() xpath.NodeType {
	switch slot := n.entries[n.at].slot; {
	case n.attribute > 0:
		return xpath.AttributeNode
	case slot == documentEntry:
		return xpath.RootNode
	case slot == textEntry:
		return xpath.TextNode
	}
	return xpath.ElementNode
}

// LocalName implements [xpath.NodeNavigator].
func (n *Navigator) LocalName() string {
	switch slot := n.entries[n.at].slot; {
	case n.attribute > 0:
		name, _, _ := n.attributeAt(n.attribute)
		return name
	case slot >= 0:
		return n.info().Fields[slot].Name
	case n.onKind():
		return n.info().Name
	case slot == nodeEntry:
		return "item"
	}
	return ""
}

// Prefix implements [xpath.NodeNavigator].
func (n *Navigator) Prefix() string {
	if n.attribute == 0 && n.onKind() {
		return n.tree.Schema.Prefix
	}
	return ""
}

// NamespaceURL serves [xpath.CompileWithNS].
func (n *Navigator) NamespaceURL() string {
	if n.attribute == 0 && n.onKind() {
		return n.tree.Schema.Namespace
	}
	return ""
}

// Value implements [xpath.NodeNavigator].
func (n *Navigator) Value() string {
	if n.attribute > 0 {
		_, text, _ := n.attributeAt(n.attribute)
		return text
	}
	var all strings.Builder
	for _, e := range n.entries[n.at:n.entries[n.at].end] {
		if e.slot == textEntry {
			text, _ := e.node.Scalar(0)
			all.WriteString(text)
		}
	}
	return all.String()
}

// Identity implements [xpath.NodeIdentity].
func (n *Navigator) Identity() uint64 { return uint64(n.at)<<32 | uint64(n.attribute) }

// Copy implements [xpath.NodeNavigator].
func (n *Navigator) Copy() xpath.NodeNavigator {
	c := *n
	return &c
}

// MoveTo implements [xpath.NodeNavigator].
func (n *Navigator) MoveTo(other xpath.NodeNavigator) bool {
	target, isOurs := other.(*Navigator)
	if !isOurs || target.outline != n.outline {
		return false
	}
	*n = *target
	return true
}

// MoveToRoot implements [xpath.NodeNavigator].
func (n *Navigator) MoveToRoot() { n.at, n.attribute = 0, 0 }

// MoveToParent implements [xpath.NodeNavigator].
func (n *Navigator) MoveToParent() bool {
	if n.attribute > 0 {
		n.attribute = 0
		return true
	}
	return n.moveIf(n.at > 0, n.entries[n.at].parent)
}

// MoveToNextAttribute implements [xpath.NodeNavigator].
func (n *Navigator) MoveToNextAttribute() bool {
	if !n.onKind() {
		return false
	}
	_, _, exists := n.attributeAt(n.attribute + 1)
	if exists {
		n.attribute++
	}
	return exists
}

// MoveToChild implements [xpath.NodeNavigator].
func (n *Navigator) MoveToChild() bool { return n.moveIf(n.at+1 < n.entries[n.at].end, n.at+1) }

// MoveToFirst implements [xpath.NodeNavigator].
func (n *Navigator) MoveToFirst() bool {
	return n.moveIf(n.entries[n.at].previous > 0, n.entries[n.at].parent+1)
}

// MoveToNext implements [xpath.NodeNavigator].
func (n *Navigator) MoveToNext() bool {
	here := n.entries[n.at]
	return n.moveIf(here.end < n.entries[here.parent].end, here.end)
}

// MoveToPrevious implements [xpath.NodeNavigator].
func (n *Navigator) MoveToPrevious() bool {
	previous := n.entries[n.at].previous
	return n.moveIf(previous > 0, previous)
}

// moveIf goes to another entry, but never from an attribute.
func (n *Navigator) moveIf(possible bool, to int) bool {
	if possible = possible && n.attribute == 0; possible {
		n.at = to
	}
	return possible
}
