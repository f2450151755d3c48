package transforms

import (
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
)

// Language is a programming language that rules can be written for.
type Language struct {
	// Name is how a rule file's `language` key spells it.
	Name string
	// Extensions are those of its source files, with the dot.
	Extensions []string
	Schema     *dom.Schema
	Facts      dom.Facts
	// Parse reads a file's bytes. A fault in them is a *dom.Error.
	Parse func(name string, data []byte) (*dom.Tree, error)
	// Print writes a tree back, keeping the text of whatever did not change. It
	// fails unless parsing that text gives the tree.
	Print func(tree *dom.Tree) ([]byte, error)

	syntax syntax
}

// Languages returns every language, the default first.
func Languages() []*Language { return []*Language{Python(), Go()} }

// LanguageOf returns the language that a file's extension implies, or nil.
func LanguageOf(path string) *Language {
	for _, language := range Languages() {
		for _, extension := range language.Extensions {
			if strings.EqualFold(filepath.Ext(path), extension) {
				return language
			}
		}
	}
	return nil
}

// LanguageNamed returns the language with a name, or nil.
func LanguageNamed(name string) *Language {
	for _, language := range Languages() {
		if language.Name == name {
			return language
		}
	}
	return nil
}

// Code returns source text for a node, in no particular layout.
func (l *Language) Code(n dom.Node) string { return l.syntax.code(n) }

func (l *Language) info(n dom.Node) *dom.KindInfo { return &l.Schema.Kinds[n.Head().Kind] }

// syntax is what patterns and templates need to know beyond the schema.
type syntax interface {
	// fragment parses the code of a pattern or template. Captures are
	// identifiers that start with $. A lone expression is not made a statement.
	fragment(code string) ([]dom.Node, error)
	// statementKind and expressionKind name those two abstract kinds.
	statementKind() string
	expressionKind() string
	// holder names the one field in which a fragment's node can stand, if its
	// spelling says so, as that of a decorator does.
	holder(n dom.Node) string
	// identifier returns the name of a node that is only a name, however wrapped.
	identifier(n dom.Node) (string, bool)
	// named returns the expression for an identifier, dotted name or number.
	named(text string) (dom.Node, error)
	// convert returns n as a node of another kind or abstract kind, or nil. It
	// leaves n as it is.
	convert(n dom.Node, kind string) dom.Node
	// literalSlot returns the slot of the text of a literal, or -1 for other nodes.
	literalSlot(n dom.Node) int
	// ignores reports whether patterns pay no heed to a field.
	ignores(kind dom.Kind, field string) bool
	// joined reports whether a field is part of the kind's joint list: fields that
	// code writes as one list, such as a call's arguments and keywords.
	joined(n dom.Node, field string) bool
	// jointList returns that list, and setJointList deals it out to its fields.
	jointList(n dom.Node) []dom.Node
	setJointList(n dom.Node, entries []dom.Node) error
	// jointPath returns the XPath from n of the entry that stands at a position,
	// such as "1" or "last()", among the positional ones; or "" if there is none.
	jointPath(n, entry dom.Node, position string) string
	// positional reports whether an entry of a joint list counts in such positions.
	positional(entry dom.Node) bool
	// plain reports whether $X may stand for an entry of a joint list.
	plain(entry dom.Node) bool
	// standIn readies n for the place that model has, in a template or a tree.
	standIn(n, model dom.Node) error
	// inherits reports whether a template's node can take over the layout of an
	// old one of its kind.
	inherits(template, old dom.Node) bool
	// finish completes a node made from a template's, in the fields that
	// patterns ignore, and returns it or what it amounts to.
	finish(n, template dom.Node) dom.Node
	// widen lets a pattern match more than it spells out, carrying the rest into
	// the template, which is nil or empty for a rule that reports or deletes.
	widen(pattern, template []dom.Node)
	// code returns source text for a node, for messages.
	code(n dom.Node) string
	// checkImport refuses text that is not an import, and addImports adds the
	// missing ones. A use is an offset at which a rule needed that import.
	checkImport(text string) error
	addImports(tree *dom.Tree, imports []neededImport) error
	// repair mends what deletions have left incomplete, such as an empty block.
	repair(tree *dom.Tree)
}

type neededImport struct {
	text, rule string
	uses       []int32
}
