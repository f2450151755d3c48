package pipeline

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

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
	// Exclude has patterns, as in a .gitignore file, for what to skip in folders.
	Exclude []string
	// NoIgnore also takes what .gitignore files name, and virtual environments.
	NoIgnore bool
	// Workers is how many files are worked on at once; 0 means one for each core.
	Workers int
}

// sourceFile is a file that has been read.
type sourceFile struct {
	files.File
	name     string
	data     []byte
	language *transforms.Language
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

// eachSource runs work on every file that is in one of the languages, the first
// of which is that of a file with an unknown extension. It gives emit the results
// in order, with a file's error in the place of its result.
func eachSource[R any](ctx context.Context, s Sources, languages []*transforms.Language,
	work func(*sourceFile) (R, error), emit func(name string, result R, err error) error,
) error {
	wanted := func(name string) bool { return slices.Contains(languages, transforms.LanguageOf(name)) }
	list, err := files.List(s.Paths, files.Filter{Wanted: wanted, Exclude: s.Exclude, NoIgnore: s.NoIgnore})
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
		source := &sourceFile{File: file, name: displayName(file.Path), language: transforms.LanguageOf(file.Path), workspace: workspace}
		if o.name, o.err = source.name, file.Err; o.err != nil {
			return o
		}
		if source.language == nil {
			source.language = languages[0]
		}
		defer recoverAsError(source.name, &o.err)
		if source.data, o.err = files.Read(file.Path, s.Stdin); o.err == nil {
			o.result, o.err = work(source)
		}
		return o
	}, func(o outcome) error { return emit(o.name, o.result, o.err) })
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

// Span is a piece of a file. Lines and columns start at 1, columns count
// characters, and the end is just past the last character.
type Span struct {
	Line, Col, EndLine, EndCol int
	// Text is the source in the span. Before and After are the rest of its
	// first and last lines, cut to a few hundred bytes.
	Text, Before, After string
}

const spanContext = 256

// locator makes spans. It counts characters from the place that it was last
// asked for, so that many spans on one long line do not cost its length each.
type locator struct {
	tree       *dom.Tree
	start, end linePlace
}

type linePlace struct{ line, col, offset int }

// moveTo returns the offset at which the line starts.
func (p *linePlace) moveTo(tree *dom.Tree, offset int) int {
	line, bytes := tree.Position(int32(offset))
	switch {
	case line != p.line:
		p.col = 1 + utf8.RuneCountInString(tree.Source[offset-bytes:offset])
	case offset >= p.offset:
		p.col += utf8.RuneCountInString(tree.Source[p.offset:offset])
	default:
		p.col -= utf8.RuneCountInString(tree.Source[offset:p.offset])
	}
	p.line, p.offset = line, offset
	return offset - bytes
}

func (l *locator) span(from, to int32) Span {
	source := l.tree.Source
	start := min(int(from), len(source))
	end := min(max(start, int(to)), len(source))
	lineStart := l.start.moveTo(l.tree, start)
	l.end.moveTo(l.tree, end)
	before, after := source[max(lineStart, start-spanContext):start], source[end:min(end+spanContext, len(source))]
	if lineEnd := strings.IndexAny(after, "\r\n"); lineEnd >= 0 {
		after = after[:lineEnd]
	}
	return Span{
		l.start.line, l.start.col, l.end.line, l.end.col,
		source[start:end], strings.ToValidUTF8(before, ""), strings.ToValidUTF8(after, ""),
	}
}
