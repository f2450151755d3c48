package dom

import (
	"fmt"
	"slices"
	"strings"
)

const diffContext = 3

// UnifiedDiff returns the patch from one text of a file to another, as
// `git apply` and `patch -p1` take it. It is empty if the two are equal.
func UnifiedDiff(name string, before, after []byte) []byte {
	a, b := splitLines(string(before)), splitLines(string(after))
	edits := align(a, b)
	if len(edits) == 0 {
		return nil
	}
	patch := fmt.Appendf(nil, "--- %s\n+++ %s\n", patchName("a/"+name), patchName("b/"+name))
	for len(edits) > 0 {
		count := 1
		for count < len(edits) && edits[count].fromA-edits[count-1].toA <= 2*diffContext {
			count++
		}
		patch = appendHunk(patch, a, b, edits[:count])
		edits = edits[count:]
	}
	return patch
}

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// TextEdit replaces the bytes of a text from Start up to End.
type TextEdit struct {
	Start, End int
	Text       string
}

// LineEdits returns the edits, of whole lines and in order, that turn one text into another.
func LineEdits(before, after string) []TextEdit {
	a, b := splitLines(before), splitLines(after)
	starts := make([]int, len(a)+1)
	for i, line := range a {
		starts[i+1] = starts[i] + len(line)
	}
	var edits []TextEdit
	for _, e := range align(a, b) {
		edits = append(edits, TextEdit{starts[e.fromA], starts[e.toA], strings.Join(b[e.fromB:e.toB], "")})
	}
	return edits
}

func appendHunk(patch []byte, a, b []string, edits []edit) []byte {
	first, last := edits[0], edits[len(edits)-1]
	above, below := min(diffContext, first.fromA), min(diffContext, len(a)-last.toA)
	patch = fmt.Appendf(patch, "@@ -%s +%s @@\n",
		lineRange(first.fromA-above, last.toA+below), lineRange(first.fromB-above, last.toB+below))
	next := first.fromA - above
	for _, e := range edits {
		patch = appendLines(patch, ' ', a[next:e.fromA])
		patch = appendLines(patch, '-', a[e.fromA:e.toA])
		patch = appendLines(patch, '+', b[e.fromB:e.toB])
		next = e.toA
	}
	return appendLines(patch, ' ', a[next:next+below])
}

func lineRange(from, to int) string {
	if from == to {
		return fmt.Sprintf("%d,0", from)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

func appendLines(patch []byte, mark byte, lines []string) []byte {
	for _, line := range lines {
		patch = append(append(patch, mark), line...)
		if !strings.HasSuffix(line, "\n") {
			patch = append(patch, "\n\\ No newline at end of file\n"...)
		}
	}
	return patch
}

// patchName quotes a name as git does, so that it cannot be read as more of the patch.
func patchName(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == 0x7F }) {
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c < ' ' || c == '"' || c == '\\' || c == 0x7F {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
