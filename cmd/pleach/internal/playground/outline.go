package playground

import (
	"strings"
	"unicode/utf16"

	"github.com/pleach/pleach/dom"
)

// span counts UTF-16 units, as JavaScript's strings do.
type span struct {
	Start int32 `json:"start"`
	End   int32 `json:"end"`
}

// row is one node. Rows are in document order, so no depth of tree nests the JSON.
type row struct {
	span
	// Parent is -1 for the root.
	Parent int `json:"parent"`
	// Field holds the node. Index is its place there from 1, or 0 unless that is a list.
	Field      string      `json:"field"`
	Index      int         `json:"index"`
	Tag        string      `json:"tag"`
	Attributes [][2]string `json:"attributes"`
}

type outline struct {
	schema *dom.Schema
	rows   []row
	rowOf  map[dom.Node]int
	// starting lists the rows of the positioned nodes that start at a place, outermost first.
	starting map[int32][]int
	// units maps the offset of each character, and of the end, to UTF-16.
	units []int32
}

// newOutline is given the editor's text, to which the tree's source may add a few
// bytes in one place: see Language.FromEditor.
func newOutline(tree *dom.Tree, text string) *outline {
	o := &outline{schema: tree.Schema, rowOf: map[dom.Node]int{}, starting: map[int32][]int{}, units: make([]int32, len(tree.Source)+1)}
	added, at := max(len(tree.Source)-len(text), 0), 0
	for added > 0 && at < len(text) && text[at] == tree.Source[at] {
		at++
	}
	var count int32
	if strings.HasPrefix(text, "\uFEFF") && !strings.HasPrefix(tree.Source, "\uFEFF") {
		count++
	}
	for offset, character := range tree.Source {
		if o.units[offset] = count; offset < at || offset >= at+added {
			count += int32(utf16.RuneLen(character))
		}
	}
	o.units[len(tree.Source)] = count
	o.add(tree.Root, row{Parent: -1})
	return o
}

func (o *outline) span(start, end int32) span { return span{o.units[start], o.units[end]} }

func (o *outline) add(n dom.Node, r row) {
	head, self := n.Head(), len(o.rows)
	kind := o.schema.Kinds[head.Kind]
	r.span, r.Tag, r.Attributes = o.span(head.Start, head.End), o.schema.Prefix+":"+kind.Name, [][2]string{}
	if head.Kind == dom.Item {
		r.Tag = "item"
	}
	if kind.Positioned {
		o.starting[r.Start] = append(o.starting[r.Start], self)
	}
	o.rows, o.rowOf[n] = append(o.rows, r), self
	for slot, field := range kind.Fields {
		if field.Shape == dom.Scalar {
			if text, present := n.Scalar(slot); present {
				o.rows[self].Attributes = append(o.rows[self].Attributes, [2]string{field.Name, text})
			}
			continue
		}
		for i := range n.Len(slot) {
			child := row{Parent: self, Field: field.Name}
			if field.Shape == dom.List {
				child.Index = i + 1
			}
			o.add(n.Child(slot, i), child)
		}
	}
}

// rowsFor returns the row of a node. Without one it takes the innermost node with
// those offsets, or else the run of statements between them.
func (o *outline) rowsFor(n dom.Node, start, end int32) []int {
	if index, known := o.rowOf[n]; known {
		return []int{index}
	}
	wanted := o.span(start, end)
	rows := []int{}
	for _, index := range o.starting[wanted.Start] {
		if o.rows[index].End == wanted.End {
			rows = []int{index}
		}
	}
	if len(rows) > 0 {
		return rows
	}
	for at := wanted.Start; at < wanted.End; at++ {
		for _, index := range o.starting[at] {
			if r := o.rows[index]; r.End <= wanted.End {
				rows, at = append(rows, index), max(at, r.End-1)
				break
			}
		}
	}
	return rows
}
