package lsp

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

const byteOrderMark = "\uFEFF"

// document is one version of a text that the editor has open. An edit makes a new one.
type document struct {
	uri     uri.URI
	version int32
	// path is the file, or a bare name for a text that has none.
	path     string
	language *transforms.Language // nil if it is not code
	*text
	// found keeps the findings, which both the checker and each request for fixes need.
	found *found
}

// found is what one set of rules found in one document.
type found struct {
	sync.Mutex
	rules    *ruleSet
	findings []pipeline.Finding
	err      error
}

// newDocument copies its strings, which the library may have only lent.
func newDocument(item protocol.TextDocumentItem) *document {
	d := &document{uri: uri.URI(strings.Clone(string(item.URI))), version: item.Version, path: "untitled", text: newText(strings.Clone(item.Text)), found: new(found)}
	if d.uri.IsFile() {
		d.path = d.uri.FsPath()
	}
	if d.language = transforms.LanguageOf(d.path); d.language == nil && !strings.HasSuffix(d.path, ".ipynb") {
		d.language = transforms.LanguageNamed(string(item.LanguageID))
	}
	return d
}

// edited returns the document after some changes, each of which is to the result of the last.
func (d document) edited(version int32, changes []protocol.TextDocumentContentChangeEvent) *document {
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d.text = newText(strings.Clone(change.Text))
		case *protocol.TextDocumentContentChangePartial:
			start := d.offset(change.Range.Start)
			d.text = newText(d.content[:start] + strings.Clone(change.Text) + d.content[max(start, d.offset(change.Range.End)):])
		}
	}
	d.version, d.found = version, new(found)
	return &d
}

// text converts between three ways to name a place: a byte offset, pleach's line and
// column in characters from 1, and the protocol's line and column in UTF-16 units from 0.
type text struct {
	content    string
	lineStarts func() []int
}

func newText(content string) *text {
	return &text{content, sync.OnceValue(func() []int {
		starts := []int{0}
		for i := range len(content) {
			if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
				starts = append(starts, i+1)
			}
		}
		return starts
	})}
}

// line returns where a line starts and its text without the line end. Past the last
// line there is an empty one at the end.
func (t *text) line(number int) (start int, line string) {
	starts := t.lineStarts()
	if number >= len(starts) {
		return len(t.content), ""
	}
	if line = t.content[starts[number]:]; number+1 < len(starts) {
		line = t.content[starts[number]:starts[number+1]]
	}
	return starts[number], strings.TrimRight(line, "\r\n")
}

func (t *text) offset(at protocol.Position) int {
	start, line := t.line(int(at.Line))
	units := 0
	for i, r := range line {
		if units >= int(at.Character) {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return start + len(line)
}

func (t *text) position(offset int) protocol.Position {
	after, _ := slices.BinarySearch(t.lineStarts(), offset+1)
	at := protocol.Position{Line: uint32(after - 1)}
	for _, r := range t.content[t.lineStarts()[after-1]:offset] {
		at.Character += uint32(utf16.RuneLen(r))
	}
	return at
}

// place converts pleach's line and column, which do not count a byte order mark.
func (t *text) place(line, column int) protocol.Position {
	start, characters := t.line(max(line-1, 0))
	if start == 0 && strings.HasPrefix(characters, byteOrderMark) {
		column++
	}
	for i := range characters {
		if column--; column <= 0 {
			return t.position(start + i)
		}
	}
	return t.position(start + len(characters))
}
