package transforms

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts"
	gosyntax "github.com/pleach/pleach/transforms/internal/golang"
	"github.com/pleach/pleach/transforms/internal/pattern"
	pythonsyntax "github.com/pleach/pleach/transforms/internal/python"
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
	// fails unless parsing that text gives the tree, and the text compiles if the source did.
	Print func(tree *dom.Tree) ([]byte, error)

	// The rest may be nil, and so may Parse and Print for a tree that has no text.

	// Syntax is what code patterns and templates need to know. Without it, rules
	// have only `match` and `build`.
	Syntax Syntax
	// PrintExample takes the place of Print for the examples of a rule, which need not compile.
	PrintExample func(tree *dom.Tree) ([]byte, error)
	// PruneImports removes the imports whose last use the rules have removed.
	// matched yields the source of the code that they rewrote.
	PruneImports func(tree *dom.Tree, matched iter.Seq[string])
	// Comments lists those of a tree's source, in order.
	Comments func(tree *dom.Tree) []dom.Comment
	// Vars are variables that every rule has.
	Vars map[string][]string
	// Computations are the functions that a rule's `compute` can name. Each is given
	// the matched node, and changes nothing. It returns a new node, or nil for no match.
	Computations map[string]func(dom.Node) dom.Node
	// SkipsPath and IsGenerated recognise the files that the language's own tools
	// pass over in a folder: by the path from that folder, with slashes, and by content.
	SkipsPath   func(path string) bool
	IsGenerated func(data []byte) bool
	// Decode and FromEditor serve a language whose files can name their own encoding.
	// Decode returns the text of a file, which need not parse.
	Decode func(name string, data []byte) (string, error)
	// FromEditor returns
	// the bytes for Parse to read as a text that is already decoded, and a function that
	// turns what Print makes of them back into such a text. The bytes may differ from
	// the text by one insertion, within a comment.
	FromEditor func(text string) (data []byte, restore func(printed []byte) string)
}

// Syntax is what code patterns and templates need to know beyond the schema.
type Syntax = pattern.Syntax

// BasicSyntax has a default for every method of [Syntax]. A language embeds it, and
// implements Fragment and Identifier to get code patterns and templates.
type BasicSyntax = pattern.Basic

var pythonLanguage = Language{
	Name:         "python",
	Extensions:   []string{".py", ".pyi"},
	Schema:       python.Schema,
	Facts:        pythonsyntax.Facts(),
	Parse:        python.Parse,
	Print:        pythonsyntax.Print,
	PrintExample: python.Print,
	PruneImports: pythonsyntax.PruneImports,
	Syntax:       pythonsyntax.Syntax{},
	Decode:       python.Decode,
	FromEditor:   python.FromEditor,
	Comments:     python.Comments,
}

var goLanguage = Language{
	Name:         "go",
	Extensions:   []string{".go"},
	Schema:       golang.Schema,
	Facts:        gosyntax.Facts(facts.Go),
	Parse:        golang.Parse,
	Print:        gosyntax.Print,
	PrintExample: golang.Print,
	PruneImports: gosyntax.PruneImports,
	Syntax:       gosyntax.Syntax{},
	Comments:     golang.Comments,
	SkipsPath:    golang.SkipsPath,
	IsGenerated:  golang.IsGenerated,
}

// Python returns that language.
func Python() *Language { return &pythonLanguage }

// Go returns that language.
func Go() *Language { return &goLanguage }

// registry holds the languages that rule files and paths can name.
var registry = struct {
	sync.RWMutex
	languages []*Language
}{languages: []*Language{&pythonLanguage, &goLanguage}}

// Register adds a language, so that rule files can name it and, if it has Extensions,
// package pipeline takes its files.
func Register(language *Language) error {
	registry.Lock()
	defer registry.Unlock()
	switch {
	case language.Name == "" || language.Schema == nil:
		return errors.New("a language needs a name and a schema")
	case len(language.Extensions) > 0 && (language.Parse == nil || language.Print == nil):
		return fmt.Errorf("the language %s has files, and so needs Parse and Print", language.Name)
	}
	for _, other := range registry.languages {
		if other.Name == language.Name || slices.ContainsFunc(language.Extensions, other.hasExtension) {
			return fmt.Errorf("the language %s has the name or an extension of %s, which is already registered", language.Name, other.Name)
		}
	}
	registry.languages = append(registry.languages, language)
	return nil
}

func registered() []*Language {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.languages)
}

// Languages returns every language that has files, the default first.
func Languages() []*Language {
	return slices.DeleteFunc(registered(), func(l *Language) bool { return len(l.Extensions) == 0 })
}

// LanguageNames spells out the names of those, for a message.
func LanguageNames() string {
	var names []string
	for _, language := range Languages() {
		names = append(names, language.Name)
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func (l *Language) hasExtension(extension string) bool {
	return slices.ContainsFunc(l.Extensions, func(own string) bool { return strings.EqualFold(own, extension) })
}

// LanguageOf returns the language that a file's extension implies, or nil.
func LanguageOf(path string) *Language {
	for _, language := range registered() {
		if language.hasExtension(filepath.Ext(path)) {
			return language
		}
	}
	return nil
}

// LanguageNamed returns the language with a name, or nil.
func LanguageNamed(name string) *Language {
	for _, language := range registered() {
		if language.Name == name {
			return language
		}
	}
	return nil
}

// Code returns source text for a node, in no particular layout.
func (l *Language) Code(n dom.Node) string { return l.patterns().Code(n) }

func (l *Language) syntax() Syntax {
	if l.Syntax == nil {
		return BasicSyntax{}
	}
	return l.Syntax
}

// patterns returns the language as package pattern sees it.
func (l *Language) patterns() *pattern.Language {
	return &pattern.Language{Schema: l.Schema, Syntax: l.syntax(), Facts: l.Facts.Defs}
}
