// Package dom shows a syntax tree as an XML document without copying it.
//
// Levels alternate: a node, named for its kind, then its fields, then the nodes
// in each field. Scalars are attributes. A language takes part by describing its
// kinds in a [Schema] and implementing [Node]. Python's f(1) is seen as
//
//	<p:Call>
//	  <func><p:Name id="f">...</p:Name></func>
//	  <args><p:Constant type="int" value="1"/></args>
//	</p:Call>
//
// Kinds and fields are small integers, and a position is a byte offset, so that a walk
// compares no names. [Reflect] derives all this from plain Go structs. [WriteXML] and
// [ReadXML] make the document real, and [Diff] compares two trees by numbering equal
// subtrees alike and aligning each pair of lists.
package dom

// Node is one node of a syntax tree. A slot is an index into the Fields of the
// node's [KindInfo]. Implementations are pointers, so == is identity, and no
// node stands at two places in a tree.
type Node interface {
	// Head returns the bookkeeping that every node embeds.
	Head() *Header
	// Len counts the nodes in a slot: 0 or 1 unless the slot is a list.
	Len(slot int) int
	// Child returns the i-th node in a slot. It is never nil: see [Item].
	Child(slot, i int) Node
	// Splice replaces the nodes from i up to j in a slot.
	Splice(slot, i, j int, nodes ...Node)
	// Scalar returns the text of a scalar slot, and whether it is present.
	Scalar(slot int) (text string, present bool)
	// SetScalar stores what Scalar would return.
	SetScalar(slot int, text string, present bool) error
	// Copy returns a new node with the same header, scalars and children.
	Copy() Node
}

// Header is the part of a node that does not depend on its language.
type Header struct {
	Kind Kind
	// Made marks a node that was not parsed from the tree's source. Its
	// offsets are those of the node that it replaced.
	Made bool
	// Start and End are byte offsets into the tree's Source.
	Start, End int32
	// Progress is scratch space for the rule engine.
	Progress [2]uint32
	// Lineage tells apart the nodes that rules have put at one position.
	Lineage uint32
	notes   *note
}

// Head implements that method of [Node] for every type that embeds a Header.
func (h *Header) Head() *Header { return h }

// note is a cell of an immutable list, so that copies of a node can share it.
type note struct {
	key   string
	value any
	next  *note
}

// Note returns what an analysis attached under key, or nil. A fact is a note
// under the fact's name whose value is a []string, sorted if it is a set.
func (h *Header) Note(key string) any {
	for n := h.notes; n != nil; n = n.next {
		if n.key == key {
			return n.value
		}
	}
	return nil
}

// SetNote attaches value under key. A nil value removes the note.
func (h *Header) SetNote(key string, value any) {
	h.notes = h.notes.without(key)
	if value != nil {
		h.notes = &note{key, value, h.notes}
	}
}

func (n *note) without(key string) *note {
	if n == nil {
		return nil
	}
	if n.key == key {
		return n.next
	}
	if rest := n.next.without(key); rest != n.next {
		return &note{n.key, n.value, rest}
	}
	return n
}

// Fact returns the values of a fact, or nil if it is absent.
func (h *Header) Fact(name string) []string {
	values, _ := h.Note(name).([]string)
	return values
}

// SetFact sets a fact, or removes it if there are no values.
func (h *Header) SetFact(name string, values []string) {
	if len(values) == 0 {
		h.SetNote(name, nil)
	} else {
		h.SetNote(name, values)
	}
}

// Facts are attributes that are computed only when something names them.
type Facts struct {
	Defs []FactDef
	// Compute sets the named facts on every node of the tree that has them,
	// and removes their stale values from the rest.
	Compute func(tree *Tree, names []string) error
}

// FactDef declares one fact.
type FactDef struct {
	Name string
	Set  bool
	// Derive, if set, gives the fact on demand, from a node's own scalars and notes.
	Derive func(Node) []string
}

// Of returns the values that a node has for the fact.
func (d *FactDef) Of(n Node) []string {
	if d.Derive != nil {
		return d.Derive(n)
	}
	return n.Head().Fact(d.Name)
}

// Names returns the name of every fact.
func (f Facts) Names() []string {
	names := make([]string, len(f.Defs))
	for i, def := range f.Defs {
		names[i] = def.Name
	}
	return names
}
