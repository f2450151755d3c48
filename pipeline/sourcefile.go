package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/notebook"
	"github.com/pleach/pleach/transforms"
)

// sourceFile is a file that has been read.
type sourceFile struct {
	files.File
	name     string
	language *transforms.Language
	// stored is the file, and data the code in it, for the language to parse. The
	// two differ for a notebook, and can for an editor's text.
	stored, data []byte
	notebook     *notebook.Notebook
	// toEditor is set for an editor's text. It turns printed code back into such text.
	toEditor func(printed []byte) string
	// workspace is that of the whole run.
	workspace *dom.Workspace
}

func (f *sourceFile) parse() (*dom.Tree, error) {
	tree, err := f.language.Parse(f.name, f.data)
	if err == nil {
		tree.Workspace = f.workspace
	}
	return tree, err
}

// LanguageOf returns the language of a file's code by its extension, or nil. Unlike
// [transforms.LanguageOf], it knows that a notebook holds Python.
func LanguageOf(path string) *transforms.Language {
	if isNotebook(path) {
		return transforms.Python()
	}
	return transforms.LanguageOf(path)
}

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// errPassedOver is for a file in a folder that its content shows not to be wanted.
var errPassedOver = errors.New("passed over")

// load reads the file. It is in the language otherwise if its name does not say.
func (f *sourceFile) load(s Sources, otherwise *transforms.Language) (err error) {
	stated := LanguageOf(f.Path)
	f.language = cmp.Or(stated, otherwise)
	text, unsaved := s.Unsaved[f.Path]
	if unsaved {
		f.stored, f.toEditor = []byte(text), func(printed []byte) string { return string(printed) }
	} else if f.stored, err = files.Read(f.Path, s.Stdin); err != nil {
		return err
	}
	switch f.data = f.stored; {
	case isNotebook(f.Path) || stated == nil && notebook.Looks(f.stored):
		return f.loadNotebook()
	case unsaved && f.language.FromEditor != nil:
		f.data, f.toEditor = f.language.FromEditor(text)
	case s.ownCodeOnly && !f.Named && f.language.IsGenerated != nil && f.language.IsGenerated(f.data):
		return errPassedOver
	}
	return nil
}

func (f *sourceFile) loadNotebook() (err error) {
	f.notebook, err = notebook.Read(f.name, f.stored)
	switch _, positioned := errors.AsType[*dom.Error](err); {
	case err == nil:
		f.language, f.data = transforms.Python(), f.notebook.Code
	case errors.Is(err, notebook.ErrOtherLanguage) && !f.Named:
		err = errPassedOver
	case !positioned:
		err = fmt.Errorf("%s: %w", f.name, err)
	}
	return err
}

// withCode returns what the file would store if its code were printed.
func (f *sourceFile) withCode(printed []byte) ([]byte, error) {
	switch {
	case f.notebook != nil:
		stored, err := f.notebook.WithCode(printed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		return stored, nil
	case f.toEditor != nil:
		return []byte(f.toEditor(printed)), nil
	}
	return printed, nil
}

// admits reports whether the code between two offsets may be a hit or a match.
func (f *sourceFile) admits(start, end int32) bool {
	return f.notebook == nil || f.notebook.Admits(int(start), int(end))
}

func (f *sourceFile) locator(tree *dom.Tree) *locator {
	return &locator{tree: tree, notebook: f.notebook}
}

// locateError moves the places of errors in a notebook's code to their cells.
func (f *sourceFile) locateError(err error) error {
	if f.notebook == nil {
		return err
	}
	faults := dom.Faults(err)
	for i, fault := range faults {
		if fault, ok := fault.(*dom.Error); ok && fault.File == f.name {
			at := f.notebook.Locate(fault.Line)
			faults[i] = &dom.Error{File: InCell(f.name, at.Cell), Line: at.Line, Col: fault.Col, Message: fault.Message}
		}
	}
	return errors.Join(faults...)
}
