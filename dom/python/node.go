package python

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
)

// Node is a node of any kind. Reading a field that its kind lacks, or any field
// of a nil Node, gives the zero value; writing one panics.
//
// Every parsed node has offsets, even where the DOM shows no position.
type Node struct {
	dom.Header
	kids    []*Node // an entry for each single field, then the first list
	text    string  // the first scalar
	rest    *overflow
	present uint16 // a bit for each scalar
	literal literalType
	parens  uint8 // the pairs of grouping parentheses around it in the source
	bare    bool  // parsed with no brackets or quotes of its own, as a tuple or the text of an f-string can be
	// docstring marks the statement that was written as the docstring of a module, class or def.
	docstring bool
}

// overflow holds what few nodes need, which keeps the others small.
type overflow struct {
	lists [][]*Node // after the first
	texts []string  // after the first
	// original is the node as it was parsed, saved by the first write to it.
	original *Node
	spelling *literalSpelling
	remarks  []remark
}

// literalSpelling is how a fragment wrote a literal, and the value that it had then.
type literalSpelling struct {
	code, value string
	literal     literalType
}

// New returns a made node with empty fields, but for a ctx, which is Load.
func New(kind dom.Kind) *Node {
	n := newNode(kind)
	if n.Has(FCtx) {
		n.Set(FCtx, newNode(Load))
	}
	return n
}

func newNode(kind dom.Kind) *Node {
	return &Node{Header: dom.Header{Kind: kind, Made: true}, kids: make([]*Node, layouts[kind].singles)}
}

// NewName returns a made Name. Its ctx is [Load], [Store] or [Del].
func NewName(id string, ctx dom.Kind) *Node {
	return newNode(Name).SetStr(FID, id).Set(FCtx, newNode(ctx))
}

// At gives a made node the position of another, and returns it.
func (n *Node) At(other *Node) *Node {
	n.Start, n.End = other.Start, other.End
	return n
}

// Is reports whether n is not nil and has one of the kinds.
func (n *Node) Is(kinds ...dom.Kind) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// IsExpr reports whether n is an expression.
func (n *Node) IsExpr() bool { return n != nil && layouts[n.Kind].abstract == "expr" }

// IsStmt reports whether n is a statement.
func (n *Node) IsStmt() bool { return n != nil && layouts[n.Kind].abstract == "stmt" }

// IsString reports whether n is a statement that is only a string.
func (n *Node) IsString() bool {
	return n.Is(Expr) && n.Get(FValue).Is(Constant) && n.Get(FValue).literal == strLiteral
}

// WasDocstring reports whether n is a string that the source, or a def or class in a
// template, has as a docstring, wherever it stands now.
func (n *Node) WasDocstring() bool { return n != nil && n.docstring && n.IsString() }

// KindName returns the name that the node's kind has in the DOM.
func (n *Node) KindName() string { return kindInfos[n.Kind].Name }

// Has reports whether the node's kind has a field.
func (n *Node) Has(f Field) bool { return n.place(f).storage != nowhere }

func (n *Node) place(f Field) place {
	if n == nil {
		return place{}
	}
	return layouts[n.Kind].byField[f]
}

// Get returns the node in a field that is not a list, or nil.
func (n *Node) Get(f Field) *Node {
	if at := n.place(f); at.storage == inSingle {
		return n.kids[at.index]
	}
	return nil
}

// List returns the nodes in a list field. None is nil: see [Item]. The slice
// must not be written to. SetList leaves it as it is; Splice does not.
func (n *Node) List(f Field) []*Node {
	if at := n.place(f); at.storage == inList {
		return slices.Clip(n.list(at.index))
	}
	return nil
}

func (n *Node) list(index uint8) []*Node {
	if index == 0 {
		return n.kids[layouts[n.Kind].singles:]
	}
	if n.rest == nil || int(index) > len(n.rest.lists) {
		return nil
	}
	return n.rest.lists[index-1]
}

// Str returns a scalar field, or "" if it is absent.
func (n *Node) Str(f Field) string {
	text, _ := n.scalar(n.place(f))
	return text
}

// Strs returns a list of strings, such as the names of a Global.
func (n *Node) Strs(f Field) []string {
	var texts []string
	for _, item := range n.List(f) {
		texts = append(texts, item.text)
	}
	return texts
}

// Int returns an integer field, or 0 if it is absent.
func (n *Node) Int(f Field) int {
	value, _ := strconv.Atoi(n.Str(f))
	return value
}

// Ctx returns the kind of the node's ctx, or [Item] if it has none.
func (n *Node) Ctx() dom.Kind { return n.Get(FCtx).kind() }

// Op returns the kind of the node's op, or [Item] if it has none.
func (n *Node) Op() dom.Kind { return n.Get(FOp).kind() }

func (n *Node) kind() dom.Kind {
	if n == nil {
		return Item
	}
	return n.Kind
}

func (n *Node) scalar(at place) (string, bool) {
	switch {
	case at.storage == inLiteral:
		return literalNames[n.literal], true
	case at.storage != inText || n.present&(1<<at.index) == 0:
		return "", false
	case at.index == 0:
		return n.text, true
	}
	return n.rest.texts[at.index-1], true
}

// nodes returns what a single or list field holds.
func (n *Node) nodes(at place) []*Node {
	switch {
	case at.storage == inList:
		return n.list(at.index)
	case at.storage == inSingle && n.kids[at.index] != nil:
		return n.kids[at.index : at.index+1]
	}
	return nil
}

// Children yields the node's children in field order, with the field of each.
// Contexts, operators and items are children too.
func (n *Node) Children() iter.Seq2[Field, *Node] {
	return func(yield func(Field, *Node) bool) {
		for _, at := range layouts[n.Kind].slots {
			for _, child := range n.nodes(at) {
				if !yield(at.field, child) {
					return
				}
			}
		}
	}
}

// Walk calls visit on n and then, unless it returns false, walks each child.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	if len(n.kids) == 0 && n.rest == nil {
		return
	}
	for _, at := range layouts[n.Kind].slots {
		for _, child := range n.nodes(at) {
			child.Walk(visit)
		}
	}
}

// Original returns a parsed node as it was before any write to it, which must not be
// written to. Its children are the old ones, in their present state.
func (n *Node) Original() *Node {
	if n != nil && n.rest != nil && n.rest.original != nil {
		return n.rest.original
	}
	return n
}

// Set stores a node, or nil, in a field that is not a list, and returns n.
func (n *Node) Set(f Field, child *Node) *Node {
	n.kids[n.writable(f, inSingle).index] = child
	return n
}

// SetList stores a copy of a list in a field, and returns n.
func (n *Node) SetList(f Field, children []*Node) *Node {
	if at := n.writable(f, inList); at.index == 0 {
		n.kids = slices.Concat(n.kids[:layouts[n.Kind].singles], children)
	} else {
		*n.laterList(at.index) = slices.Clone(children)
	}
	return n
}

// SetStr stores a scalar, and returns n. "" removes one that is optional.
func (n *Node) SetStr(f Field, text string) *Node {
	at := n.writable(f, inText)
	n.setText(at.index, text, text != "" || !at.optional)
	return n
}

// SetStrs stores a list of strings, and returns n.
func (n *Node) SetStrs(f Field, texts []string) *Node {
	items := make([]*Node, len(texts))
	for i, text := range texts {
		items[i] = newNode(Item).At(n).SetStr(FText, text)
	}
	return n.SetList(f, items)
}

// SetInt stores an integer, and returns n.
func (n *Node) SetInt(f Field, value int) *Node { return n.SetStr(f, strconv.Itoa(value)) }

func (n *Node) writable(f Field, want storage) place {
	at := n.place(f)
	if at.storage != want {
		panic(fmt.Sprintf("python: %s has no field %s of that shape", n.KindName(), f))
	}
	n.saveOriginal()
	return at
}

// saveOriginal comes before every write, so that the printer can tell what changed.
func (n *Node) saveOriginal() {
	if !n.Made && (n.rest == nil || n.rest.original == nil) {
		original := n.shallowCopy()
		n.overflow().original = original
	}
}

func (n *Node) overflow() *overflow {
	if n.rest == nil {
		n.rest = &overflow{}
	}
	return n.rest
}

func (n *Node) laterList(index uint8) *[]*Node {
	rest := n.overflow()
	if rest.lists == nil {
		rest.lists = make([][]*Node, layouts[n.Kind].lists-1)
	}
	return &rest.lists[index-1]
}

func (n *Node) setText(index uint8, text string, present bool) {
	n.present &^= 1 << index
	if present {
		n.present |= 1 << index
	} else {
		text = ""
	}
	if index == 0 {
		n.text = text
		return
	}
	rest := n.overflow()
	if rest.texts == nil {
		rest.texts = make([]string, layouts[n.Kind].texts-1)
	}
	rest.texts[index-1] = text
}

// Len implements [dom.Node].
func (n *Node) Len(slot int) int { return len(n.nodes(layouts[n.Kind].slots[slot])) }

// Child implements [dom.Node].
func (n *Node) Child(slot, i int) dom.Node { return n.nodes(layouts[n.Kind].slots[slot])[i] }

// Splice implements [dom.Node].
func (n *Node) Splice(slot, i, j int, nodes ...dom.Node) {
	at := layouts[n.Kind].slots[slot]
	children := make([]*Node, len(nodes))
	for k, node := range nodes {
		children[k] = node.(*Node)
	}
	if slices.Equal(n.nodes(at)[i:j], children) {
		return
	}
	n.saveOriginal()
	switch {
	case at.storage == inSingle && len(children) == 0:
		n.kids[at.index] = nil
	case at.storage == inSingle:
		n.kids[at.index] = children[0]
	case at.index == 0:
		first := layouts[n.Kind].singles
		n.kids = slices.Replace(n.kids, first+i, first+j, children...)
	default:
		list := n.laterList(at.index)
		*list = slices.Replace(*list, i, j, children...)
	}
}

// Scalar implements [dom.Node].
func (n *Node) Scalar(slot int) (string, bool) { return n.scalar(layouts[n.Kind].slots[slot]) }

// SetScalar implements [dom.Node]. A constant's type is set before its value.
func (n *Node) SetScalar(slot int, text string, present bool) error {
	at := layouts[n.Kind].slots[slot]
	if at.storage == inLiteral {
		literal := slices.Index(literalNames[:], text)
		if literal < 0 {
			return fmt.Errorf("%q is not the type of a constant", text)
		}
		n.saveOriginal()
		n.literal = literalType(literal)
		return nil
	}
	if present && at.integer {
		if _, err := strconv.Atoi(text); err != nil {
			return fmt.Errorf("%s must be an integer, not %q", at.field, text)
		}
	}
	if present && at.field == FValue && n.Is(Constant, MatchSingleton) {
		if _, valid := n.literal.parse(text); !valid {
			return fmt.Errorf("%q is not a value of type %s", text, literalNames[n.literal])
		}
	}
	n.saveOriginal()
	n.setText(at.index, text, present)
	return nil
}

// Copy implements [dom.Node].
func (n *Node) Copy() dom.Node { return n.shallowCopy() }

func (n *Node) shallowCopy() *Node {
	c := *n
	c.kids = slices.Clone(n.kids)
	if n.rest != nil {
		rest := *n.rest
		rest.lists, rest.texts = slices.Clone(rest.lists), slices.Clone(rest.texts)
		c.rest = &rest
		for i, list := range c.rest.lists {
			c.rest.lists[i] = slices.Clone(list)
		}
	}
	return &c
}

// Clone returns a deep copy, with the same positions and notes.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := n.shallowCopy()
	for _, at := range layouts[c.Kind].slots {
		children := c.nodes(at)
		for i, child := range children {
			children[i] = child.Clone()
		}
	}
	return c
}

// SetContext sets the ctx of an expression, and of the targets within it, to
// [Load], [Store] or [Del]. It leaves alone a node that has no ctx.
func (n *Node) SetContext(ctx dom.Kind) {
	if !n.Has(FCtx) {
		return
	}
	if n.Ctx() != ctx {
		// No text spells a context, so this is not a change to the printer.
		n.kids[n.place(FCtx).index] = newNode(ctx).At(n)
	}
	if n.Kind == Starred {
		n.Get(FValue).SetContext(ctx)
	}
	for _, element := range n.List(FElts) {
		element.SetContext(ctx)
	}
}

// Equal reports whether two trees are the same, positions and ctx aside.
func Equal(a, b *Node) bool {
	if a == nil || b == nil || a.Kind != b.Kind {
		return a == b
	}
	for _, at := range layouts[a.Kind].slots {
		if at.field != FCtx && !(sameScalar(a, b, at) && slices.EqualFunc(a.nodes(at), b.nodes(at), Equal)) {
			return false
		}
	}
	return true
}

// sameScalar compares one field of two nodes of a kind. It takes an absent
// integer for 0, and does not care how a string was prefixed.
func sameScalar(a, b *Node, at place) bool {
	x, _ := a.scalar(at)
	y, _ := b.scalar(at)
	return x == y || at.integer && a.Int(at.field) == b.Int(at.field) || at.field == FKind && a.Kind == Constant
}
