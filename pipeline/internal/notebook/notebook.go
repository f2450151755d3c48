// Package notebook shows a Jupyter notebook as one Python module, and carries a
// change to that module back into the notebook's JSON.
//
// The module is the code cells in order, so that facts cross from one to the next.
// A comment marks where each begins. IPython's magics are not Python, so each is
// masked: by a comment if it stands at the margin, and otherwise by a name. Two cells
//
//	%matplotlib inline        files = !ls
//	import os                 %time os.stat(files[0])
//
// become, leaving out blank lines:
//
//	#_pleach_cell
//	#_pleach_0_
//	import os
//	#_pleach_cell
//	files = _pleach_1_
//	#_pleach_2_
//	#_pleach_cell
//	os, files,
//
// The last line reads the names that the magics mention, so that no import seems
// unused. Rules are kept from matching a mask or across a mark. Afterwards the module
// is cut at the marks and unmasked, and only the JSON strings of changed lines are
// written anew.
package notebook

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Notebook is a notebook that has been read.
type Notebook struct {
	// Code is the module.
	Code []byte

	data  []byte
	cells []cell
	// stem begins every mark and mask, and occurs nowhere in the cells.
	stem   string
	magics []magic
	// mentions is the module's last statement, or "" if it needs none.
	mentions string
	lines    []line
}

// cell is a cell of Python.
type cell struct {
	number int // among all the notebook's cells, from 1
	source source
	// header is a cell magic such as "%%time", which is kept out of the module.
	header string
	code   string // the rest, masked
}

// Place is a line of a notebook.
type Place struct {
	// Cell counts all cells, Line the lines of that cell, and FileLine those of
	// the JSON. Each starts at 1.
	Cell, Line, FileLine int
}

// line is a line of the module.
type line struct {
	Place
	offset int
	hidden bool // it is none of the user's Python
}

// ErrOtherLanguage is the error for a sound notebook whose code is not Python.
var ErrOtherLanguage = errors.New("pleach reads only notebooks of Python")

// Read reads a notebook of format 4. An error does not name the file, unless it is
// a *dom.Error.
func Read(name string, data []byte) (*Notebook, error) {
	sources, err := readCells(name, data)
	if err != nil {
		return nil, err
	}
	n := &Notebook{data: data, stem: "_pleach_"}
	for slices.ContainsFunc(sources, func(s source) bool { return strings.Contains(s.text, n.stem) }) {
		n.stem += "x"
	}
	var opaque []string // the texts that are not Python
	for _, s := range sources {
		header, isPython := cellMagic(s.text)
		if !isPython {
			opaque = append(opaque, s.text)
			continue
		}
		opaque = append(opaque, header)
		n.addCell(cell{number: s.cell, source: s, header: header})
	}
	for _, m := range n.magics {
		opaque = append(opaque, m.text)
	}
	if n.mentions = mentions(opaque, string(n.Code)); n.mentions != "" {
		for _, text := range []string{n.mark(), "\n", n.mentions + "\n"} {
			n.addLine(text, n.lines[len(n.lines)-1].Place, true)
		}
	}
	return n, nil
}

func (n *Notebook) mark() string { return "#" + n.stem + "cell\n" }

func (n *Notebook) addLine(text string, at Place, hidden bool) {
	n.lines = append(n.lines, line{at, len(n.Code), hidden})
	n.Code = append(n.Code, text...)
}

// addCell puts blank lines around the mark, so that it belongs to no statement.
func (n *Notebook) addCell(c cell) {
	lines := splitLines(c.source.text)
	next, offset := len(splitLines(c.header)), len(c.header)
	at := Place{c.number, next + 1, c.source.fileLine(offset)}
	n.addLine(n.mark(), at, true)
	n.addLine("\n", at, true)
	start := len(n.Code)
	var scanner lineScanner
	for next < len(lines) {
		at = Place{c.number, next + 1, c.source.fileLine(offset)}
		text, taken, masked := lines[next], 1, false
		if scanner.atStatement() {
			text, taken, masked = n.mask(lines[next:])
		}
		scanner.scan(text)
		n.addLine(text, at, masked)
		for range taken {
			next, offset = next+1, offset+len(lines[next])
		}
	}
	c.code = string(n.Code[start:])
	if c.code == "" || strings.HasSuffix(c.code, "\n") {
		n.addLine("\n", at, true)
	} else {
		n.Code = append(n.Code, '\n')
	}
	n.addLine("\n", at, true)
	n.cells = append(n.cells, c)
}

var textLine = regexp.MustCompile(`[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+`)

// splitLines cuts after each of the line ends that Python knows.
func splitLines(text string) []string { return textLine.FindAllString(text, -1) }

// Locate returns the place of a line of the module, which counts from 1.
func (n *Notebook) Locate(line int) Place {
	if len(n.lines) == 0 {
		return Place{1, 1, 1}
	}
	return n.lines[min(max(line, 1), len(n.lines))-1].Place
}

// Admits reports whether the module between two offsets is the user's own Python, in
// one cell. The module as a whole is admitted too.
func (n *Notebook) Admits(start, end int) bool {
	if start == 0 {
		return true
	}
	lineAt := func(offset int) line {
		after, _ := slices.BinarySearchFunc(n.lines, offset+1, func(l line, offset int) int { return l.offset - offset })
		return n.lines[after-1]
	}
	first, last := lineAt(start), lineAt(max(start, end-1))
	inMentions := n.mentions != "" && last.offset == n.lines[len(n.lines)-1].offset
	return !first.hidden && !inMentions && first.Cell == last.Cell
}

// WithCode returns the notebook with the cells of a rewritten module.
func (n *Notebook) WithCode(code []byte) ([]byte, error) {
	pieces := strings.Split("\n"+string(code), "\n"+n.mark())
	above, pieces := strings.TrimLeft(pieces[0], "\n"), pieces[1:]
	if last := len(pieces) - 1; n.mentions != "" && last == len(n.cells) && strings.TrimSpace(pieces[last]) == n.mentions {
		pieces = pieces[:last]
	} else if n.mentions == "" && last >= 0 {
		pieces[last] = strings.TrimSuffix(pieces[last], "\n") // as if a mark followed
	}
	if len(pieces) != len(n.cells) || len(pieces) == 0 {
		return nil, errors.New("the rules move code from one cell to another, so the notebook is left alone")
	}
	if err := n.checkMasks(string(code)); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	copied := 0
	for i, c := range n.cells {
		text := strings.TrimSuffix(strings.TrimPrefix(pieces[i], "\n"), "\n")
		if i == 0 && above != "" {
			text = above + "\n" + text
		}
		if strings.Trim(text, "\r\n") == strings.Trim(c.code, "\r\n") {
			continue
		}
		if c.header != "" && strings.TrimSpace(text) == "" {
			text = "pass" // IPython refuses a cell magic with nothing after it
		}
		out.Write(n.data[copied:c.source.start])
		out.WriteString(c.source.respell(n.data, c.header+n.Unmask(text)))
		copied = c.source.end
	}
	out.Write(n.data[copied:])
	return out.Bytes(), nil
}

// checkMasks requires each magic once, on a line that is otherwise as it was.
func (n *Notebook) checkMasks(code string) error {
	found := map[string]int{}
	for _, text := range splitLines(code) {
		if strings.Contains(text, n.stem) {
			found[strings.TrimSpace(text)]++
		}
	}
	for _, m := range n.magics {
		if found[m.line] != 1 {
			return fmt.Errorf("the rules would change the magic %q, so the notebook is left alone", strings.TrimSpace(splitLines(m.text)[0]))
		}
	}
	return nil
}
