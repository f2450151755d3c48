package dom

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Change is one difference between two trees.
type Change struct {
	// Path is the XPath of what changed: in the second tree for an insertion,
	// otherwise in the first.
	Path string
	// Old and New are the nodes, or the owners of the attribute. One is nil for
	// a node that was inserted or deleted.
	Old, New Node
	// Before and After are their code, cut to one line, and are empty where Old or New is nil.
	Before, After string
	// OldOffset and NewOffset are those of the nearest node that has a position.
	OldOffset, NewOffset int32
}

func (c Change) String() string {
	text := c.Path + "\n"
	if c.Old != nil {
		text += "- " + c.Before + "\n"
	}
	if c.New != nil {
		text += "+ " + c.After + "\n"
	}
	return text
}

// Diff lists how two trees of one schema differ, positions and facts aside.
func Diff(a, b *Tree) []Change {
	d := &differ{schema: a.Schema, shapes: map[string]int32{}, shapeOf: map[Node]int32{}, codes: map[Node]string{}}
	root := &step{} // the document
	d.compare(root.enter(d.schema, a.Root, 0), root.enter(d.schema, b.Root, 0))
	return d.changes
}

type differ struct {
	schema  *Schema
	shapes  map[string]int32
	shapeOf map[Node]int32
	codes   map[Node]string
	changes []Change
	// deepStart is how many changes there were when the comparison went below deepLevel.
	deepStart int
}

// Each change has its whole path, so listing all those of two long chains would
// cost the square of their length. A subtree at deepLevel, which counts nodes and
// fields, is therefore one change if it has more than maxDeepChanges.
const deepLevel, maxDeepChanges = 201, 8

// step is a node or a field, with the way to it.
type step struct {
	parent *step
	node   Node
	field  string
	index  int // from 1; 0 outside a list
	offset int32
	level  int
}

func (s *step) enter(schema *Schema, n Node, index int) *step {
	offset := s.offset
	if schema.Kinds[n.Head().Kind].Positioned {
		offset = n.Head().Start
	}
	return &step{parent: s, node: n, index: index, offset: offset, level: s.level + 1}
}

func (d *differ) path(s *step) string {
	var names []string
	for ; s.parent != nil; s = s.parent {
		switch {
		case s.node == nil:
			names = append(names, s.field)
		case s.index > 0:
			names = append(names, "*["+strconv.Itoa(s.index)+"]")
		default:
			names = append(names, d.tag(s.node))
		}
	}
	slices.Reverse(names)
	return "/" + strings.Join(names, "/")
}

func (d *differ) tag(n Node) string {
	if n.Head().Kind == Item {
		return "item"
	}
	return d.schema.Prefix + ":" + d.schema.Kinds[n.Head().Kind].Name
}

// shape numbers subtrees so that equal ones get the same number.
func (d *differ) shape(n Node) int32 {
	if shape, known := d.shapeOf[n]; known {
		return shape
	}
	key := binary.AppendUvarint(nil, uint64(n.Head().Kind))
	for slot, field := range d.schema.Kinds[n.Head().Kind].Fields {
		if field.Shape != Scalar {
			key = binary.AppendUvarint(key, uint64(n.Len(slot)))
			for i := range n.Len(slot) {
				key = binary.AppendUvarint(key, uint64(d.shape(n.Child(slot, i))))
			}
		} else if text, present := n.Scalar(slot); present {
			key = append(binary.AppendUvarint(key, uint64(len(text)+1)), text...)
		} else {
			key = append(key, 0)
		}
	}
	shape, known := d.shapes[string(key)]
	if !known {
		shape = int32(len(d.shapes))
		d.shapes[string(key)] = shape
	}
	d.shapeOf[n] = shape
	return shape
}

func (d *differ) compare(a, b *step) {
	if d.shape(a.node) == d.shape(b.node) || d.hasEnough(a) {
		return
	}
	if a.level == deepLevel {
		d.deepStart = len(d.changes)
	}
	if kind := a.node.Head().Kind; kind == b.node.Head().Kind && kind != Item {
		d.compareFields(a, b)
		if a.level != deepLevel || len(d.changes)-d.deepStart <= maxDeepChanges {
			return
		}
		d.changes = d.changes[:d.deepStart]
	}
	d.changes = append(d.changes, d.replacement(a, b))
}

// hasEnough reports whether the changes at a step will be merged with those around it.
func (d *differ) hasEnough(s *step) bool {
	return s.level > deepLevel && len(d.changes)-d.deepStart > maxDeepChanges
}

func (d *differ) compareFields(a, b *step) {
	kind := a.node.Head().Kind
	for slot, field := range d.schema.Kinds[kind].Fields {
		if field.Shape != Scalar {
			d.compareField(a, b, slot, field)
		} else if !sameScalar(a.node, b.node, slot) && !d.hasEnough(a) {
			before, after := d.describe(a), d.describe(b)
			if before == after {
				before, after = before+"  ("+describeScalar(a.node, slot, field)+")", after+"  ("+describeScalar(b.node, slot, field)+")"
			}
			d.changes = append(d.changes, Change{d.path(a) + "/@" + field.Name, a.node, b.node, before, after, a.offset, b.offset})
		}
	}
}

func (d *differ) compareField(a, b *step, slot int, field Field) {
	childrenA, shapesA := d.children(a, slot, field)
	childrenB, shapesB := d.children(b, slot, field)
	for _, e := range align(shapesA, shapesB) {
		d.compareRuns(a, b, childrenA[e.fromA:e.toA], childrenB[e.fromB:e.toB])
	}
}

// compareRuns looks inside the nodes of a changed run that line up by kind.
func (d *differ) compareRuns(ownerA, ownerB *step, a, b []*step) {
	nextA, nextB := 0, 0
	for _, e := range append(align(kindsOf(a), kindsOf(b)), edit{len(a), len(a), len(b), len(b)}) {
		paired := e.fromA - nextA + min(e.toA-e.fromA, e.toB-e.fromB)
		for k := range paired {
			d.compare(a[nextA+k], b[nextB+k])
		}
		for _, s := range a[nextA+paired : e.toA] {
			if d.hasEnough(s) {
				return
			}
			d.changes = append(d.changes, Change{d.path(s), s.node, nil, d.describe(s), "", s.offset, ownerB.offset})
		}
		for _, s := range b[nextB+paired : e.toB] {
			if d.hasEnough(s) {
				return
			}
			d.changes = append(d.changes, Change{d.path(s), nil, s.node, "", d.describe(s), ownerA.offset, s.offset})
		}
		nextA, nextB = e.toA, e.toB
	}
}

func kindsOf(steps []*step) []Kind {
	kinds := make([]Kind, len(steps))
	for i, s := range steps {
		kinds[i] = s.node.Head().Kind
	}
	return kinds
}

func (d *differ) children(owner *step, slot int, field Field) (steps []*step, shapes []int32) {
	holder := &step{parent: owner, field: field.Name, offset: owner.offset, level: owner.level + 1}
	for i := range owner.node.Len(slot) {
		index := 0
		if field.Shape == List {
			index = i + 1
		}
		child := owner.node.Child(slot, i)
		steps, shapes = append(steps, holder.enter(d.schema, child, index)), append(shapes, d.shape(child))
	}
	return steps, shapes
}

// replacement is the change of a whole node. It names the kinds if the code does not tell them apart.
func (d *differ) replacement(a, b *step) Change {
	before, after := d.describe(a), d.describe(b)
	if before == after {
		before, after = before+"  ("+d.tag(a.node)+")", after+"  ("+d.tag(b.node)+")"
	}
	return Change{d.path(a), a.node, b.node, before, after, a.offset, b.offset}
}

// describe gives the start of a node's code. An operator or the like means little by
// itself, and so is shown within its parent.
func (d *differ) describe(s *step) string {
	n := s.node
	info := &d.schema.Kinds[n.Head().Kind]
	if n.Head().Kind == Item {
		return outlineOf(d.schema, n)
	}
	if d.schema.Code != nil && len(info.Fields) == 0 && !info.Positioned && s.parent.parent != nil {
		return d.describe(s.parent.parent) + "  (" + d.tag(n) + ")"
	}
	if d.codes[n] == "" {
		d.codes[n] = cmp.Or(Abridge(Code(d.schema, n)), d.tag(n))
	}
	return d.codes[n]
}

func describeScalar(n Node, slot int, field Field) string {
	if text, present := n.Scalar(slot); present {
		return fmt.Sprintf("%s=%q", field.Name, text)
	}
	return "no " + field.Name
}
