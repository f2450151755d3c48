package python

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/pleach/pleach/dom"
)

// landing pairs a node of the edited tree with where its code stands in the output.
type landing struct {
	node *Node
	at   span
}

// codeLines are the stretches of code that one comment can follow: physical lines,
// joined where a string or a backslash leaves no room for a comment.
type codeLines []span

func (m *sourceMap) codeLines() (lines codeLines) {
	ended := true
	for _, t := range m.tokens {
		switch last := len(lines) - 1; {
		case t.kind == tNewline || t.kind == tEOF:
			ended = true
		case ended || breaksLine(m.text[lines[last].end:t.start]) && !m.inString(lines[last].end):
			lines, ended = append(lines, span{t.start, t.end}), false
		default:
			lines[last].end = t.end
		}
	}
	return lines
}

// from returns the index of the line that holds an offset, or else of the next.
func (lines codeLines) from(offset int32) int {
	return sort.Search(len(lines), func(i int) bool { return lines[i].end > offset })
}

// placement tracks lines of the source to the lines of the output that hold their code.
type placement struct {
	source, output     *sourceMap
	oldLines, newLines codeLines
	// By line of the source: the lines that have its own nodes, and the first node
	// that a rule made in the place of one of those.
	survivors    map[int][]int
	replacements map[int]landing
	// statements are the parsed ones, in the order of the source.
	statements []landing
	// By line of the output: the comments to put above it, and the one to end it with.
	above map[int][]string
	after map[int]string
}

// placePragmas returns the output with the lifted pragmas on the lines that hold the code
// they covered, and the comments of templates on the lines of their nodes. A pragma
// whose code is gone is left out.
func (p *printer) placePragmas(result *dom.Tree, landings []landing) string {
	pl := placement{
		source: p.source, output: newSourceMap(result),
		survivors: map[int][]int{}, replacements: map[int]landing{}, above: map[int][]string{}, after: map[int]string{},
	}
	pl.oldLines, pl.newLines = pl.source.codeLines(), pl.output.codeLines()
	for _, l := range landings {
		pl.track(l)
	}
	slices.SortStableFunc(pl.statements, func(a, b landing) int { return cmp.Compare(a.node.Start, b.node.Start) })
	for _, index := range slices.Sorted(maps.Keys(p.lifted)) {
		found := p.lifted[index]
		for _, line := range pl.linesCoveredBy(found) {
			pl.add(line, p.source.slice(found.span), found.above, found.whole)
		}
	}
	for _, l := range landings {
		pl.addRemarks(l)
	}
	return pl.text()
}

func (pl *placement) track(l landing) {
	n := l.node
	if n.Start >= n.End || !kindInfos[n.Kind].Positioned && n.Kind != MatchCase {
		return
	}
	survives := func(old, now int32) {
		line, target := pl.oldLines.from(old), pl.newLines.from(now)
		if lines := pl.survivors[line]; len(lines) == 0 || lines[len(lines)-1] != target {
			pl.survivors[line] = append(lines, target)
		}
	}
	switch {
	case n.Made:
		if line := pl.oldLines.from(n.Start); pl.replacements[line].node == nil {
			pl.replacements[line] = l
		}
	case n.IsStmt() || isCompound(n):
		survives(n.Start, l.at.start)
		pl.statements = append(pl.statements, l)
	default:
		survives(n.Start, l.at.start)
		survives(n.End-1, l.at.end-1)
	}
}

// linesCoveredBy returns the lines of the output that a pragma belongs on.
func (pl *placement) linesCoveredBy(found pragma) []int {
	line := pl.oldLines.from(found.end)
	if !found.above {
		line--
	}
	lines := slices.Compact(slices.Sorted(slices.Values(pl.survivors[line])))
	replacement := pl.replacements[line]
	if len(lines) == 0 && replacement.node != nil {
		lines = []int{pl.newLines.from(replacement.at.start)}
	}
	opensBlock := func(line int) bool { return pl.output.text[pl.newLines[line].end-1] == ':' }
	if found.traits&coversBlock != 0 && !slices.ContainsFunc(lines, opensBlock) {
		lines = append(lines, pl.linesOfBlock(pl.oldLines[line].end)...)
	}
	if found.traits&neverRepeated != 0 {
		return lines[:min(1, len(lines))]
	}
	return lines
}

// linesOfBlock returns where the outermost statements have landed that stood in the
// block whose header ends at an offset. It returns nothing if no header ends there.
func (pl *placement) linesOfBlock(headerEnd int32) (lines []int) {
	header := pl.source.lineAt(headerEnd - 1)
	if header < 0 || pl.source.lines[header].end != headerEnd {
		return nil
	}
	from, end := headerEnd, pl.source.lines[pl.source.endOfBlock(header)-1].end
	first := sort.Search(len(pl.statements), func(i int) bool { return pl.statements[i].node.Start >= from })
	for _, l := range pl.statements[first:] {
		if l.node.Start >= end {
			break
		}
		if l.node.Start >= from {
			lines, from = append(lines, pl.newLines.from(l.at.start)), l.node.End
		}
	}
	return lines
}

// addRemarks places a template's comments, but for the prose that goes above a statement.
// Tools report a node on its first line, so that is where a pragma goes.
func (pl *placement) addRemarks(l landing) {
	for _, r := range l.node.remarks() {
		offset := l.at.end - 1
		if isCompound(l.node) || traitsOf(r.text) != 0 {
			offset = l.at.start
		}
		if !r.goesAboveStatement() {
			pl.add(pl.newLines.from(offset), "  "+r.text, r.above, true)
		}
	}
}

func (pl *placement) add(line int, comment string, above, mayLead bool) {
	if above {
		comment = strings.TrimLeft(comment, " \t\f")
		if !slices.Contains(pl.above[line], comment) && !strings.HasSuffix(strings.TrimSpace(pl.output.text[:pl.newLines[line].start]), comment) {
			pl.above[line] = append(pl.above[line], comment)
		}
		return
	}
	present := cmp.Or(pl.after[line], pl.output.slice(pl.commentAfter(line)))
	pl.after[line] = joinComments(present, comment, mayLead)
}

// commentAfter returns the comment that ends a line of the output, with the spaces before it.
func (pl *placement) commentAfter(line int) span {
	rest := span{pl.newLines[line].end, int32(endOfLine(pl.output.text, int(pl.newLines[line].end)))}
	if !strings.Contains(pl.output.slice(rest), "#") {
		rest.end = rest.start
	}
	return rest
}

func (pl *placement) text() string {
	var text strings.Builder
	old, from := pl.output.text, int32(0)
	for i, line := range pl.newLines {
		if comments := pl.above[i]; comments != nil {
			indent := pl.output.indentAt(line.start)
			margin := line.start - int32(len(indent))
			if logical := pl.output.lineAt(line.start); logical >= 0 && pl.output.lines[logical].start == line.start {
				margin = pl.output.lines[logical].margin
			}
			text.WriteString(old[from:margin])
			for _, comment := range comments {
				text.WriteString(indent + comment + pl.source.lineEnd)
			}
			from = margin
		}
		if comment, changes := pl.after[i]; changes {
			present := pl.commentAfter(i)
			text.WriteString(old[from:present.start] + comment)
			from = present.end
		}
	}
	return text.String() + old[from:]
}
