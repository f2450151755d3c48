// Package annotate draws the page that shows what became of each line of a module.
package annotate

import (
	"bytes"
	_ "embed"
	"html/template"
	"math/bits"
	"slices"
	"strings"
)

//go:embed page.html
var pageTemplate string

// Report says what became of one line.
type Report struct {
	// Generic and Specialised count the operations on the path that is expected to run.
	Generic, Specialised  int
	Types, Rules, Reasons []string
	C                     string
}

const (
	darkestShade = 4
	mostListed   = 8
)

type line struct {
	Report
	Number int
	Tokens []token
	// Opens is false for a line that made no code.
	Opens bool
}

// Shade goes up by one each time that the generic work doubles.
func (l line) Shade() int { return min(bits.Len(uint(l.Generic)), darkestShade) }

// Page returns the HTML for a source, given the reports on its lines by their numbers.
func Page(name, pythonVersion, source string, reports map[int]Report) ([]byte, error) {
	page := struct {
		Name, Python         string
		Lines, MostGeneric   []line
		Generic, Specialised int
	}{Name: name, Python: pythonVersion}
	for i, tokens := range highlight(source) {
		report, opens := reports[i+1]
		report.C = dedent(report.C)
		page.Lines = append(page.Lines, line{report, i + 1, tokens, opens})
		page.Generic += report.Generic
		page.Specialised += report.Specialised
		if report.Generic > 0 {
			page.MostGeneric = append(page.MostGeneric, page.Lines[i])
		}
	}
	slices.SortStableFunc(page.MostGeneric, func(a, b line) int { return b.Generic - a.Generic })
	page.MostGeneric = page.MostGeneric[:min(len(page.MostGeneric), mostListed)]

	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = layout.Execute(&html, page)
	return html.Bytes(), err
}

// dedent takes away the indentation that C has for being inside a function.
func dedent(code string) string {
	lines := strings.Split(strings.TrimRight(code, "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, " \t")
	}
	return strings.Join(lines, "\n")
}
