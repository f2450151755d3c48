package transforms

import (
	"iter"
	"path/filepath"
	"strings"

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
	// PruneImports, if set, removes the imports whose last use the rules have removed.
	// matched yields the source of the code that they rewrote.
	PruneImports func(tree *dom.Tree, matched iter.Seq[string])
	// Syntax is what code patterns and templates need to know.
	Syntax Syntax

	// The rest may be nil.

	// SkipsPath and IsGenerated recognise the files that the language's own tools
	// pass over in a folder: by the path from that folder, with slashes, and by content.
	SkipsPath   func(path string) bool
	IsGenerated func(data []byte) bool
	// FromEditor serves a language whose files can name their own encoding. It returns
	// the bytes for Parse to read as a text that is already decoded, and a function that
	// turns what Print makes of them back into such a text. The bytes may differ from
	// the text by one insertion, within a comment.
	FromEditor func(text string) (data []byte, restore func(printed []byte) string)
}

// Syntax is what code patterns and templates need to know beyond the schema.
type Syntax = pattern.Syntax

var pythonLanguage = Language{
	Name:         "python",
	Extensions:   []string{".py", ".pyi"},
	Schema:       python.Schema,
	Facts:        pythonsyntax.Facts(),
	Parse:        python.Parse,
	Print:        pythonsyntax.Print,
	PruneImports: pythonsyntax.PruneImports,
	Syntax:       pythonsyntax.Syntax{},
	FromEditor:   python.FromEditor,
}

var goLanguage = Language{
	Name:        "go",
	Extensions:  []string{".go"},
	Schema:      golang.Schema,
	Facts:       facts.Go,
	Parse:       golang.Parse,
	Print:       golang.Print,
	Syntax:      gosyntax.Syntax{},
	SkipsPath:   golang.SkipsPath,
	IsGenerated: golang.IsGenerated,
}

// Python returns that language.
func Python() *Language { return &pythonLanguage }

// Go returns that language.
func Go() *Language { return &goLanguage }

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
func (l *Language) Code(n dom.Node) string { return l.Syntax.Code(n) }

// patterns returns the language as package pattern sees it.
func (l *Language) patterns() *pattern.Language {
	return &pattern.Language{Schema: l.Schema, Syntax: l.Syntax}
}
