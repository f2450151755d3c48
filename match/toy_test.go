package match_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// The toy language has three kinds of one shape, so that any node can stand anywhere.
var toySchema = &dom.Schema{
	Namespace: "pleach:toy", Prefix: "t",
	Kinds: []dom.KindInfo{
		{Name: "item"},
		{Name: "A", Abstract: []string{"AB"}, Fields: toyFields},
		{Name: "B", Abstract: []string{"AB"}, Fields: toyFields},
		{Name: "C", Fields: toyFields},
	},
	New: func(kind dom.Kind) dom.Node { return newToy(kind, "") },
}

var toyFields = []dom.Field{{Name: "v", Shape: dom.Scalar}, {Name: "one", Shape: dom.Optional}, {Name: "xs", Shape: dom.List}, {Name: "ys", Shape: dom.List}}

const (
	kindA dom.Kind = 1 + iota
	kindB
	kindC
)

const (
	slotOne = 1 + iota
	slotXs
	slotYs
)

// toyFacts gives @tags: a node's kind and value when the phase began.
var toyFacts = dom.Facts{
	Defs: []dom.FactDef{{Name: "tags", Set: true}},
	Compute: func(tree *dom.Tree, _ []string) error {
		dom.Walk(toySchema, tree.Root, func(n dom.Node) bool {
			value, _ := n.Scalar(0)
			n.Head().SetNote("tags", []string{value, toySchema.Kinds[n.Head().Kind].Name})
			return true
		})
		return nil
	},
}

type toy struct {
	dom.Header
	value string
	slots [4][]dom.Node
}

func newToy(kind dom.Kind, value string, xs ...dom.Node) *toy {
	return &toy{Header: dom.Header{Kind: kind, Made: true}, value: value, slots: [4][]dom.Node{slotXs: xs}}
}

func (n *toy) Len(slot int) int           { return len(n.slots[slot]) }
func (n *toy) Child(slot, i int) dom.Node { return n.slots[slot][i] }
func (n *toy) Scalar(int) (string, bool)  { return n.value, true }
func (n *toy) Copy() dom.Node             { c := *n; return &c }

func (n *toy) Splice(slot, i, j int, nodes ...dom.Node) {
	n.slots[slot] = slices.Concat(n.slots[slot][:i], nodes, n.slots[slot][j:])
}

func (n *toy) SetScalar(_ int, text string, _ bool) error {
	n.value = text
	return nil
}

// String gives the kind and value, then (one), [xs] and {ys}.
func (n *toy) String() string {
	text := toySchema.Kinds[n.Kind].Name + n.value
	for slot, brackets := range []string{slotOne: "()", slotXs: "[]", slotYs: "{}"} {
		if len(n.slots[slot]) > 0 {
			text += brackets[:1] + show(n.slots[slot]) + brackets[1:]
		}
	}
	return text
}

func show(nodes []dom.Node) string {
	text := fmt.Sprint(nodes)
	return text[1 : len(text)-1]
}

// toyTree reads what String writes.
func toyTree(text string) *dom.Tree {
	at := 0
	var node func() *toy
	node = func() *toy {
		n := &toy{Header: dom.Header{Kind: dom.Kind(text[at]-'A') + kindA, Start: int32(at)}}
		length := strings.IndexAny(text[at:]+" ", " ()[]{}")
		n.value, at = text[at+1:at+length], at+length
		for at < len(text) && strings.IndexByte("([{", text[at]) >= 0 {
			slot := slotOne + strings.IndexByte("([{", text[at])
			for strings.IndexByte(")]}", text[at]) < 0 {
				at++
				n.slots[slot] = append(n.slots[slot], node())
			}
			at++
		}
		n.End = int32(at)
		return n
	}
	return &dom.Tree{Name: "toy", Schema: toySchema, Root: node(), Source: text}
}

type action = func(*match.Match) ([]dom.Node, error)

func rename(kind dom.Kind, value string) action {
	return func(m *match.Match) ([]dom.Node, error) {
		renamed := newToy(kind, value)
		renamed.slots = m.Node.(*toy).slots
		return []dom.Node{renamed}, nil
	}
}

func wrap(kind dom.Kind, value string) action {
	return func(m *match.Match) ([]dom.Node, error) { return []dom.Node{newToy(kind, value, m.Node)}, nil }
}

func splice(m *match.Match) ([]dom.Node, error)    { return m.Node.(*toy).slots[slotXs], nil }
func remove(*match.Match) ([]dom.Node, error)      { return nil, nil }
func duplicate(m *match.Match) ([]dom.Node, error) { return []dom.Node{m.Node, m.Node}, nil }
