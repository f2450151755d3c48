package dom

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Tree is one parsed file.
type Tree struct {
	Name   string
	Schema *Schema
	Root   Node
	// Source is the UTF-8 text that the nodes' offsets point into.
	Source string
	// Layout is whatever the language needs to write the file back as it was.
	Layout any
	// Workspace is shared by the trees of one run, for the facts that read other files. It may be nil.
	Workspace *Workspace
	// Recycle, if set, hands the memory of the nodes back to the parser. See [Tree.Release].
	Recycle func()
	// Edited is set once rules have changed the tree, so that Source is out of date.
	Edited bool

	indexOnce  sync.Once
	lineStarts []int32
}

// Release lets the parser use the memory of the nodes again, which speeds up a run over
// many files. It need not be called. If it is, no node of the tree may be used afterwards.
func (t *Tree) Release() {
	if t.Root = nil; t.Recycle != nil {
		t.Recycle()
	}
}

// Position turns an offset into a line, from 1, and a column in bytes, from 0.
func (t *Tree) Position(offset int32) (line, column int) {
	t.indexOnce.Do(t.indexLines)
	line, atStart := slices.BinarySearch(t.lineStarts, offset)
	if atStart {
		line++
	}
	return line, int(offset - t.lineStarts[line-1])
}

func (t *Tree) indexLines() {
	source := t.Source
	if strings.Contains(source, "\r") {
		// Each line end keeps its length, and ends in the one byte that is searched for.
		source = strings.NewReplacer("\r\n", " \n", "\r", "\n").Replace(source)
	}
	t.lineStarts = make([]int32, 1, 1+strings.Count(source, "\n"))
	for start := 0; ; {
		length := strings.IndexByte(source[start:], '\n') + 1
		if length == 0 {
			return
		}
		start += length
		t.lineStarts = append(t.lineStarts, int32(start))
	}
}

// Errorf returns an error at an offset into the source.
func (t *Tree) Errorf(offset int32, format string, args ...any) *Error {
	line, column := t.Position(offset)
	if int(offset) <= len(t.Source) {
		column = utf8.RuneCountInString(t.Source[int(offset)-column : offset])
	}
	return &Error{t.Name, line, column + 1, fmt.Sprintf(format, args...)}
}

// Comment is one comment in a tree's Source.
type Comment struct {
	Start, End int32
	// Text is without its markers, and trimmed.
	Text string
}

// Error is a fault at a place in a file. Lines and columns start at 1, and
// columns count characters.
type Error struct {
	File      string
	Line, Col int
	Message   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Col, e.Message)
}

// Faults returns the errors that err joins, at any depth, or err alone.
func Faults(err error) (faults []error) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !isJoined:
		return []error{err}
	}
	for _, part := range joined.Unwrap() {
		faults = append(faults, Faults(part)...)
	}
	return faults
}
