package dom

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// reflectedNode is a struct with its slots read out. Rules change the slots, and
// commit then stores them, from the leaves up, since a parent may hold a child by value.
type reflectedNode struct {
	Header
	owner *Reflection
	// value is the struct, which is addressable. An item has none.
	value reflect.Value
	// slots is never written in place, so copies share it.
	slots []reflectedSlot
}

type reflectedSlot struct {
	nodes   []Node
	text    string
	present bool
}

func (r *Reflection) newNode(kind Kind) Node {
	n := &reflectedNode{Header: Header{Kind: kind, Made: true}, owner: r, slots: make([]reflectedSlot, len(r.Schema.Kinds[kind].Fields))}
	if kind != Item {
		n.value = reflect.New(r.kinds[kind].structType).Elem()
		n.readScalars()
	}
	return n
}

func (n *reflectedNode) member(slot int) reflect.Value {
	return n.value.FieldByIndex(n.owner.kinds[n.Kind].fields[slot].Index)
}

func (n *reflectedNode) fields() []Field { return n.owner.Schema.Kinds[n.Kind].Fields }

func (n *reflectedNode) readScalars() {
	for slot, field := range n.fields() {
		if field.Shape == Scalar {
			n.slots[slot].text, n.slots[slot].present = formatScalar(n.member(slot))
		}
	}
}

func (n *reflectedNode) Len(slot int) int       { return len(n.slots[slot].nodes) }
func (n *reflectedNode) Child(slot, i int) Node { return n.slots[slot].nodes[i] }

func (n *reflectedNode) Scalar(slot int) (string, bool) {
	return n.slots[slot].text, n.slots[slot].present
}

func (n *reflectedNode) Splice(slot, i, j int, nodes ...Node) {
	old := n.slots[slot].nodes
	n.slots = slices.Clone(n.slots)
	n.slots[slot].nodes = slices.Concat(old[:i], nodes, old[j:])
}

func (n *reflectedNode) SetScalar(slot int, text string, present bool) error {
	if n.Kind != Item {
		if err := parseScalar(n.member(slot), text, present); err != nil {
			return fmt.Errorf("%q cannot be the %s of %s: %w", text, n.fields()[slot].Name, n.value.Type().Name(), err)
		}
		text, present = formatScalar(n.member(slot))
	}
	n.slots = slices.Clone(n.slots)
	n.slots[slot].text, n.slots[slot].present = text, present
	return nil
}

func (n *reflectedNode) Copy() Node {
	twin := *n
	if n.Kind != Item {
		twin.value = copyOf(n.value)
	}
	return &twin
}

func copyOf(v reflect.Value) reflect.Value {
	twin := reflect.New(v.Type()).Elem()
	twin.Set(v)
	return twin
}

// Tree returns the DOM of some structs. root points to the topmost, or to the variable
// that holds it, which lets rules put another in its place. When a phase has run on the
// tree, the structs hold the result. Changes that are made to them directly are not seen.
func (r *Reflection) Tree(root any) (*Tree, error) {
	variable := reflect.ValueOf(root)
	if variable.Kind() != reflect.Pointer || variable.IsNil() {
		return nil, fmt.Errorf("dom: the root must be given by a pointer, not as %T", root)
	}
	if variable.Elem().Kind() != reflect.Struct {
		root = variable.Elem().Interface()
	}
	top, err := r.Node(root)
	if err != nil {
		return nil, err
	}
	return &Tree{Schema: r.Schema, Root: top, Layout: variable.Elem()}, nil
}

// Node returns the node for a struct, or a pointer to one, and all beneath it.
func (r *Reflection) Node(value any) (Node, error) {
	w := wrapper{r, map[any]bool{}, 0}
	n, err := w.wrap(reflect.ValueOf(value))
	if n == nil && err == nil {
		err = errors.New("dom: the node is nil")
	}
	return n, err
}

type wrapper struct {
	*Reflection
	// open has each pointer that has been met, and is true for those being wrapped.
	open  map[any]bool
	count uint32
}

// wrap returns nil for a nil value.
func (w *wrapper) wrap(v reflect.Value) (Node, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, nil
	}
	kind, known := w.byType[structOf(v.Type())]
	if !known {
		return nil, fmt.Errorf("dom: the tree holds a %s, which Reflect was not given", v.Type())
	}
	if v.Kind() != reflect.Pointer {
		return w.wrapStruct(kind, copyOf(v))
	}
	pointer := v.Interface()
	isOpen, isShared := w.open[pointer]
	if isOpen {
		return nil, fmt.Errorf("dom: a %s lies within itself; tag the field that leads back to it with `dom:\"-\"`", v.Type())
	}
	w.open[pointer] = true
	defer func() { w.open[pointer] = false }()
	if isShared { // a rule may change one of its places and not the other
		return w.wrapStruct(kind, copyOf(v.Elem()))
	}
	return w.wrapStruct(kind, v.Elem())
}

func (w *wrapper) wrapStruct(kind Kind, v reflect.Value) (Node, error) {
	// Where there are no offsets, only the lineage tells apart the fresh names of two nodes.
	w.count++
	n := &reflectedNode{Header: Header{Kind: kind, Lineage: w.count}, owner: w.Reflection, value: v}
	n.slots = make([]reflectedSlot, len(n.fields()))
	n.readScalars()
	if index := w.kinds[kind].start; index != nil {
		n.Start = int32(max(v.FieldByIndex(index).Int(), 0))
		n.End = n.Start + 1
	}
	if index := w.kinds[kind].end; index != nil {
		n.End = max(int32(v.FieldByIndex(index).Int()), n.Start)
	}
	for slot, field := range n.fields() {
		var err error
		switch field.Shape {
		case Scalar:
		case List:
			n.slots[slot].nodes, err = w.wrapList(n.member(slot))
		default:
			var child Node
			if child, err = w.wrap(n.member(slot)); child != nil {
				n.slots[slot].nodes = []Node{child}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return n, nil
}

// wrapList gives an item for each string, and an empty one for each nil.
func (w *wrapper) wrapList(list reflect.Value) (nodes []Node, err error) {
	nodes = make([]Node, list.Len())
	for i := range nodes {
		element := list.Index(i)
		if element.Kind() != reflect.String {
			if nodes[i], err = w.wrap(element); err != nil {
				return nil, err
			}
		}
		if nodes[i] == nil {
			nodes[i] = &reflectedNode{owner: w.Reflection, slots: make([]reflectedSlot, 1)}
		}
		if element.Kind() == reflect.String {
			nodes[i].(*reflectedNode).slots[0] = reflectedSlot{text: element.String(), present: true}
		}
	}
	return nodes, nil
}

// Value returns the struct of a node, with all that rules have done beneath it, as an
// interface of the tree would hold it. It returns nil if some node there does not fit its field.
func (r *Reflection) Value(node Node) any {
	n := node.(*reflectedNode)
	if n.Kind == Item {
		return n.slots[0].text
	}
	var value any
	if err := n.commit(reflect.ValueOf(&value).Elem()); err != nil {
		return nil
	}
	return value
}

func (r *Reflection) commitTree(tree *Tree) error {
	variable, isReflected := tree.Layout.(reflect.Value)
	if !isReflected {
		variable = reflect.ValueOf(new(any)).Elem()
	}
	return tree.Root.(*reflectedNode).commit(variable)
}

// commit stores the slots of a subtree in its structs, and the node itself in a variable.
func (n *reflectedNode) commit(into reflect.Value) error {
	if n.Kind == Item {
		if into.SetZero(); into.Kind() == reflect.String {
			into.SetString(n.slots[0].text)
		}
		return nil
	}
	for slot, field := range n.fields() {
		if field.Shape != Scalar {
			if err := n.commitField(slot, field.Shape); err != nil {
				return err
			}
		}
	}
	described := &n.owner.kinds[n.Kind]
	if n.Made && described.start != nil {
		n.value.FieldByIndex(described.start).SetInt(int64(n.Start))
	}
	if n.Made && described.end != nil {
		n.value.FieldByIndex(described.end).SetInt(int64(n.End))
	}
	switch fitsByValue := n.value.Type().AssignableTo(into.Type()); {
	case fitsByValue && (described.byValue || into.Kind() == reflect.Struct):
		into.Set(n.value)
	case n.value.Addr().Type().AssignableTo(into.Type()):
		into.Set(n.value.Addr())
	default:
		return fmt.Errorf("a rule has put a %s where a %s must stand", n.value.Type(), into.Type())
	}
	return nil
}

func (n *reflectedNode) commitField(slot int, shape Shape) error {
	member, children := n.member(slot), n.slots[slot].nodes
	switch {
	case shape != List && len(children) == 0:
		member.SetZero()
	case shape != List:
		return children[0].(*reflectedNode).commit(member)
	case len(children) > 0 || member.Len() > 0:
		// A copy of the struct may share the old slice.
		list := reflect.MakeSlice(member.Type(), len(children), len(children))
		for i, child := range children {
			if err := child.(*reflectedNode).commit(list.Index(i)); err != nil {
				return err
			}
		}
		member.Set(list)
	}
	return nil
}
