package pipeline

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/compiler"
)

// Stage says how far a tree is taken before it is looked at. The zero Stage
// leaves it as it was parsed.
type Stage struct {
	// Rules are phases to run, before the compiler's own.
	Rules []*transforms.Phase
	// After names the last thing to run: a rule's id, a phase of Rules, or the
	// compiler's "desugar" or "optimize". If it is empty, all of Rules run.
	After string
}

// names reports whether a phase is, or holds, what the stage ends with.
func (s Stage) names(phase *transforms.Phase) bool {
	return phase.Name == s.After || phase.Rule(s.After) != nil
}

// compiles reports whether the stage lies within the compiler.
func (s Stage) compiles() bool { return s.After != "" && !slices.ContainsFunc(s.Rules, s.names) }

// Code returns source text for a node of a tree at this stage, in no particular layout.
func (s Stage) Code(language *transforms.Language, n dom.Node) string {
	if s.compiles() {
		return compiler.Listing(n)
	}
	return dom.Code(language.Schema, n)
}

func (s Stage) check() error {
	if !s.compiles() {
		return nil
	}
	phases, err := compiler.Phases(0)
	if err == nil && !slices.ContainsFunc(phases, s.names) {
		err = fmt.Errorf("no rule or phase is named %q; `pleach explain` lists the compiler's", s.After)
	}
	return err
}

func (s Stage) reach(tree *dom.Tree, language *transforms.Language) error {
	phases := slices.DeleteFunc(slices.Clone(s.Rules), func(p *transforms.Phase) bool { return p.Language != language })
	if s.compiles() {
		if language != transforms.Python() {
			return fmt.Errorf("%s: %s is a step of the compiler, which takes only Python", tree.Name, s.After)
		}
		return compiler.Run(tree, compiler.Options{Rules: phases, Until: s.After})
	}
	for _, phase := range phases {
		var options transforms.Options
		if phase.Rule(s.After) != nil {
			options.Until = s.After
		}
		if _, err := phase.Run(tree, options); err != nil || s.After != "" && s.names(phase) {
			return err
		}
	}
	return nil
}

// ReadOptions adjust [ReadTree].
type ReadOptions struct {
	Stage
	// Language is that of a file whose extension does not say; nil means Python.
	Language *transforms.Language
	// Facts computes every fact.
	Facts bool
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// ReadTree returns the tree of a source file, or of an XML dump.
func ReadTree(path string, options ReadOptions) (tree *dom.Tree, language *transforms.Language, err error) {
	defer recoverAsError(displayName(path), &err)
	if err := options.check(); err != nil {
		return nil, nil, err
	}
	file := &sourceFile{File: files.File{Path: path, Named: true}, name: displayName(path)}
	if err := file.load(Sources{Stdin: options.Stdin}, cmp.Or(options.Language, transforms.Python())); err != nil {
		return nil, nil, err
	}
	if LanguageOf(path) == nil && isDump(path, file.data) {
		tree, language, err = readDump(file.name, file.data)
	} else {
		language = file.language
		tree, err = language.Parse(file.name, file.data)
	}
	if err == nil {
		err = options.reach(tree, language)
	}
	// The compiler's facts are those that rode along from the source.
	if err == nil && options.Facts && !options.compiles() && language.Facts.Compute != nil {
		err = language.Facts.Compute(tree, language.Facts.Names())
	}
	return tree, language, file.locateError(err)
}

// isDump relies on no program in any of our languages starting with "<".
func isDump(path string, data []byte) bool {
	return filepath.Ext(path) == ".xml" || bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF \t\r\n"), []byte("<"))
}

func readDump(name string, data []byte) (*dom.Tree, *transforms.Language, error) {
	languages := transforms.Languages()
	var schemas []*dom.Schema
	var facts []dom.FactDef
	for _, language := range languages {
		schemas, facts = append(schemas, language.Schema), append(facts, language.Facts.Defs...)
	}
	tree, err := dom.ReadXML(name, data, schemas, facts)
	if err != nil {
		return nil, nil, err
	}
	return tree, languages[slices.Index(schemas, tree.Schema)], nil
}
