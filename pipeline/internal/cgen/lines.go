package cgen

import (
	"bytes"
	"fmt"
	"strings"
)

// markLine tells debuggers that the C which follows came from a line of the source.
func (w *bodyWriter) markLine(pos int32) {
	if w.LineDirectives && pos >= 0 && int(pos) < len(w.f.Positions) && w.f.Positions[pos].Line > 0 {
		fmt.Fprintf(&w.text, "#line %d\n", w.f.Positions[pos].Line)
	}
}

// repeatLines gives each line of a function's C, from start on, the last line that was marked.
// Left alone, the C compiler would count on from there.
func (w *moduleWriter) repeatLines(start, firstLine int) {
	text := bytes.Clone(w.code.Bytes()[start:])
	w.code.Truncate(start)
	directive := fmt.Appendf(nil, "#line %d\n", max(1, firstLine))
	// A path may not be broken over lines, as quote breaks a long text.
	fmt.Fprintf(&w.code, "\n#line 1 %s\n", strings.ReplaceAll(quote([]byte(w.sourcePath())), literalBreak, ""))
	for line := range bytes.Lines(text) {
		switch {
		case bytes.HasPrefix(line, []byte("#line")):
			directive = line
			continue
		case !bytes.HasPrefix(line, []byte(literalBreak[2:])):
			w.code.Write(directive)
		}
		w.code.Write(line)
	}
	w.code.WriteString("#line 1 \"generated.c\"\n")
}
