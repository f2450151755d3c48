package pattern

import (
	"sort"

	"github.com/pleach/pleach/dom"
)

// Language is the part of a language that patterns and templates work with.
type Language struct {
	Schema *dom.Schema
	Syntax Syntax
	// Facts are those that the XML of a `build` can carry over.
	Facts []dom.FactDef
}

// Info describes the kind of a node.
func (l *Language) Info(n dom.Node) *dom.KindInfo { return &l.Schema.Kinds[n.Head().Kind] }

// Syntax is what patterns and templates need to know beyond the schema.
type Syntax interface {
	// Fragment parses the code of a pattern or template. Captures are
	// identifiers that start with $. A lone expression is not made a statement.
	Fragment(code string) ([]dom.Node, error)
	// StatementKind and ExpressionKind name those two abstract kinds.
	StatementKind() string
	ExpressionKind() string
	// Holder names the one field in which a fragment's node can stand, if its
	// spelling says so, as that of a decorator does.
	Holder(n dom.Node) string
	// Identifier returns the name of a node that is only a name, however wrapped.
	Identifier(n dom.Node) (string, bool)
	// Named returns the expression for an identifier, dotted name or number.
	Named(text string) (dom.Node, error)
	// Convert returns n as a node of another kind or abstract kind, or nil. It
	// leaves n as it is.
	Convert(n dom.Node, kind string) dom.Node
	// LiteralSlot returns the slot of the text of a literal, or -1 for other nodes.
	LiteralSlot(n dom.Node) int
	// Ignores reports whether patterns pay no heed to a field.
	Ignores(kind dom.Kind, field string) bool
	// Joined reports whether a field is part of the kind's joint list: fields that
	// code writes as one list, such as a call's arguments and keywords.
	Joined(n dom.Node, field string) bool
	// JointList returns that list, and SetJointList deals it out to its fields.
	JointList(n dom.Node) []dom.Node
	SetJointList(n dom.Node, entries []dom.Node) error
	// JointPath returns the XPath from n of the entry that stands at a position,
	// such as "1" or "last()", among the positional ones; or "" if there is none.
	JointPath(n, entry dom.Node, position string) string
	// Positional reports whether an entry of a joint list counts in such positions.
	Positional(entry dom.Node) bool
	// Plain reports whether $X may stand for an entry of a joint list.
	Plain(entry dom.Node) bool
	// StandIn readies n for the place that model has, in a template or a tree. Of
	// several nodes that share one place, first is set for the first.
	StandIn(n, model dom.Node, first bool) error
	// Inherits reports whether a template's node can take over the layout of an
	// old one of its kind.
	Inherits(template, old dom.Node) bool
	// Finish completes a node made from a template's, in the fields that
	// patterns ignore, and returns it or what it amounts to.
	Finish(n, template dom.Node) dom.Node
	// Widen lets a pattern match more than it spells out, carrying the rest into
	// the template, which is nil or empty for a rule that reports or deletes.
	Widen(pattern, template []dom.Node)
	// Code returns source text for a node, for messages.
	Code(n dom.Node) string
	// CheckImport refuses text that is not an import, and AddImports adds the
	// missing ones. A use is an offset at which a rule needed that import.
	CheckImport(text string) error
	AddImports(tree *dom.Tree, imports []Import) error
	// Repair mends what deletions have left incomplete, such as an empty block.
	Repair(tree *dom.Tree)
}

// Import is an import that a rule's new code needs.
type Import struct {
	Text, Rule string
	// Code is the rule's template.
	Code string
	// Uses is where the rule fired.
	Uses Extents
}

// Extents are stretches of a source, in order and apart.
type Extents []struct{ Start, End int32 }

// Add returns the extents with one more, which must not start before the last.
func (e Extents) Add(start, end int32) Extents {
	if last := len(e) - 1; last >= 0 && start < e[last].End {
		e[last].End = max(e[last].End, end)
		return e
	}
	return append(e, struct{ Start, End int32 }{start, max(end, start+1)})
}

// Made reports whether a template made a node within one of the extents.
func (e Extents) Made(n dom.Node) bool {
	head := n.Head()
	i := sort.Search(len(e), func(i int) bool { return e[i].End > head.Start })
	return head.Made && i < len(e) && e[i].Start <= head.Start
}
