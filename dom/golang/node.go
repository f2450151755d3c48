package golang

import (
	"go/ast"
	"slices"

	"github.com/pleach/pleach/dom"
)

// Node is a node of go/ast, together with the changes that rules have made to it.
type Node struct {
	dom.Header
	syntax ast.Node
	// slots is parsed until the first write. It is never written in place, so copies share it.
	slots, parsed []slot
	remarks       []remark
}

// slot holds the nodes of a field, or the text of a scalar, which is "" when absent.
type slot struct {
	nodes []*Node
	text  string
}

func newNode(kind dom.Kind) *Node {
	return &Node{Header: dom.Header{Kind: kind, Made: true}, slots: make([]slot, len(kindInfos[kind].Fields))}
}

// Syntax returns the node as go/parser gave it, or nil if a rule made it. It
// does not show later changes.
func (n *Node) Syntax() ast.Node { return n.syntax }

// Len implements [dom.Node].
func (n *Node) Len(slot int) int { return len(n.slots[slot].nodes) }

// Child implements [dom.Node].
func (n *Node) Child(slot, i int) dom.Node { return n.slots[slot].nodes[i] }

// Splice implements [dom.Node].
func (n *Node) Splice(slot, i, j int, nodes ...dom.Node) {
	old := n.slots[slot].nodes
	children := append(make([]*Node, 0, len(old)-(j-i)+len(nodes)), old[:i]...)
	for _, node := range nodes {
		children = append(children, node.(*Node))
	}
	n.slots = slices.Clone(n.slots)
	n.slots[slot].nodes = append(children, old[j:]...)
}

// Scalar implements [dom.Node].
func (n *Node) Scalar(slot int) (string, bool) { return n.slots[slot].text, n.slots[slot].text != "" }

// SetScalar implements [dom.Node]. Text that Go has no place for is refused by [Print].
func (n *Node) SetScalar(slot int, text string, present bool) error {
	if !present {
		text = ""
	}
	n.slots = slices.Clone(n.slots)
	n.slots[slot].text = text
	return nil
}

// Copy implements [dom.Node].
func (n *Node) Copy() dom.Node {
	c := *n
	return &c
}

func (n *Node) info() *dom.KindInfo { return &kindInfos[n.Kind] }

// is reports whether n is not nil and has one of the kinds or abstract kinds.
func (n *Node) is(kinds ...string) bool { return n != nil && slices.ContainsFunc(kinds, n.info().Is) }

// field returns a slot by name. It is empty if the kind has no such field.
func (n *Node) field(name string) slot {
	if i := slotNamed(n.Kind, name); i >= 0 {
		return n.slots[i]
	}
	return slot{}
}

// get returns the first node in a field, or nil.
func (n *Node) get(name string) *Node {
	if nodes := n.field(name).nodes; len(nodes) > 0 {
		return nodes[0]
	}
	return nil
}
