package dom

// Kind is an index into the Kinds of a [Schema].
type Kind uint16

// Item is kind 0 of every schema. It stands in a list for what is not a node:
// a string, held in its scalar slot 0, or a missing entry, when that is absent.
// It is shown as <item>text</item> or <item/>.
const Item Kind = 0

// Shape says what a field holds.
type Shape uint8

// The shapes of a field.
const (
	One      Shape = iota // a required node
	Optional              // a node or nothing
	List                  // any number of nodes
	Scalar                // text, shown as an attribute
)

// Field describes one slot of a kind.
type Field struct {
	Name  string
	Shape Shape
	// Of names the kind, or abstract kind, of the nodes that the slot holds.
	Of string
	// Paired names a list of the same kind that must stay as long as this one.
	Paired string
	// Sparse is set for a list, not a paired one, in which an entry may be missing.
	Sparse bool
}

// TakesItems reports whether an [Item] can stand in the field: as a string, or for a missing entry.
func (f *Field) TakesItems() bool {
	return f.Shape == List && (f.Of == "item" || f.Of == "" || f.Paired != "" || f.Sparse)
}

// KindInfo describes one concrete kind.
type KindInfo struct {
	Name string
	// Abstract names the abstract kinds that match this one, such as "expr".
	Abstract []string
	Fields   []Field
	// Positioned kinds have lineno, col_offset, end_lineno and end_col_offset.
	Positioned bool
}

// Schema describes the trees of one language.
type Schema struct {
	Namespace string // such as "pleach:python"
	Prefix    string // such as "p"
	Kinds     []KindInfo
	// New returns an empty node of a kind.
	New func(Kind) Node
	// Code, if set, returns source text for any node, for messages and diffs.
	Code func(Node) string
	// Commit, if set, is called when rules have changed a tree whose nodes only stand
	// for other values, to bring those up to date.
	Commit func(*Tree) error
}
