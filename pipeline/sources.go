package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/transforms"
)

// stdinName is what messages call standard input.
const stdinName = "<stdin>"

// Sources are the files for [Search] or [Rewrite].
type Sources struct {
	// Paths are files and folders. "-" is Stdin.
	Paths []string
	Stdin io.Reader
	// Unsaved has the text that an editor holds for some of the Paths, which then need
	// not exist. It is already decoded, whatever encoding it names, and so is the
	// result. Such a file is never written.
	Unsaved map[string]string
	// Exclude has patterns, as in a .gitignore file, for what to skip in folders.
	Exclude []string
	// NoIgnore also takes what git ignores, virtual environments, and the files
	// that a language's own tools pass over.
	NoIgnore bool
	// Workers is how many files are worked on at once; 0 means one for each core.
	Workers int

	// ownCodeOnly passes over vendored and generated files in folders, and oneLink
	// over further hard links to a file.
	ownCodeOnly, oneLink bool
}

// eachSource runs work on every file that is in one of the languages, the first
// of which is that of a file with an unknown extension. It gives emit the results
// in order, with a file's error in the place of its result.
func eachSource[R any](ctx context.Context, s Sources, languages []*transforms.Language,
	work func(*sourceFile) (R, error), emit func(name string, result R, err error) error,
) error {
	s.ownCodeOnly = s.ownCodeOnly && !s.NoIgnore
	list, err := files.List(s.Paths, files.Filter{
		Wanted: func(path string) bool {
			language := LanguageOf(path)
			return slices.Contains(languages, language) && !(s.ownCodeOnly && language.SkipsPath != nil && language.SkipsPath(path))
		},
		Unsaved: func(path string) bool { _, unsaved := s.Unsaved[path]; return unsaved },
		Exclude: s.Exclude, NoIgnore: s.NoIgnore, OneLink: s.oneLink,
	})
	if err != nil {
		return err
	}
	type outcome struct {
		name   string
		result R
		err    error
	}
	workspace := new(dom.Workspace)
	return files.Each(ctx, list, s.Workers, func(file files.File) (o outcome) {
		if o.name, o.err = displayName(file.Path), file.Err; o.err != nil {
			return o
		}
		defer recoverAsError(o.name, &o.err)
		source := &sourceFile{File: file, name: o.name, workspace: workspace}
		if o.err = source.load(s, languages[0]); o.err == nil {
			o.result, o.err = work(source)
			o.err = source.locateError(o.err)
		}
		return o
	}, func(o outcome) error {
		if errors.Is(o.err, errPassedOver) {
			return nil
		}
		return emit(o.name, o.result, o.err)
	})
}

func displayName(path string) string {
	if path == files.Stdin {
		return stdinName
	}
	return path
}

// recoverAsError keeps a bug that one file meets from costing the others.
func recoverAsError(name string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: internal error, a bug in pleach: %v", name, cause)
	}
}
