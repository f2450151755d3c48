package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
)

// A directive is a comment that tells a tool something about one declaration or line, as
// //go:embed and //nolint do. Left near its old place it would apply to other code. So the
// printer does not copy those beside code that has changed, and placeComments puts each
// by the lines on which the code that it covered has landed.

var (
	// declarationDirective matches those that only a declaration can have.
	declarationDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^//(go:|export |extern )`) })
	// fileDirective matches those of them that concern no declaration in particular.
	fileDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^//go:(build|generate|debug|cgo_\w+)\b`) })
	lineDirective = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^// ?(nolint\b|lint:ignore |#nosec\b|gosec:disable|nosemgrep\b|NOSONAR\b|skipcq\b|pleach: ?ignore|` +
			`revive:disable-(next-)?line|(coverage|exhaustive|gocyclo|gocognit):(ignore|enforce))`)
	})
)

func isDirective(comment string) bool {
	return lineDirective().MatchString(comment) || declarationDirective().MatchString(comment) && !fileDirective().MatchString(comment)
}

// isTied reports whether a comment of the source is a directive that placeComments can track.
// A //go:linkname names its function, and so is tied to it only if it stands directly above.
// One that follows only brackets has no node to follow, and is left to stay as prose does.
func (t sourceText) isTied(c span) bool {
	text, code := t.slice(c), t.source[t.lineStart(c.start):c.start]
	switch {
	case !isDirective(text):
		return false
	case strings.TrimSpace(code) != "":
		return strings.ContainsFunc(code, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '"' || r == '`' })
	}
	next := t.codeFrom(c.end)
	if next == int32(len(t.source)) || strings.ContainsRune(")]}", rune(t.source[next])) || strings.HasPrefix(t.source[next:], "package ") {
		return false
	}
	between := strings.ReplaceAll(t.source[c.end:next], "\r", "")
	return !strings.Contains(between, "\n\n") || declarationDirective().MatchString(text) && !strings.HasPrefix(text, "//go:linkname")
}

// landing pairs a node of the edited tree with the same node as the draft has it.
type landing struct{ node, printed *Node }

// draftLine is a line of the draft; or several, where a raw string or a comment spans them.
type draftLine struct {
	span
	// lineComment is where a // comment starts that ends it, or else its end.
	lineComment int32
	added       [3][]string // by side
}

func draftLines(draft string) (lines []draftLine) {
	line, from := draftLine{lineComment: -1}, int32(0)
	breakUntil := func(limit int32) {
		for i := from; i < limit; i++ {
			if draft[i] == '\n' {
				line.end = int32(len(strings.TrimSuffix(draft[:i], "\r")))
				if line.lineComment < 0 {
					line.lineComment = line.end
				}
				lines, line = append(lines, line), draftLine{span: span{start: i + 1}, lineComment: -1}
			}
		}
	}
	eachToken(draft, func(kind token.Token, at span) {
		if breakUntil(at.start); kind == token.COMMENT && draft[at.start+1] == '/' {
			line.lineComment = at.start
		}
		from = at.end
	})
	breakUntil(int32(len(draft)))
	return lines
}

// placeComments returns a draft, which ends with a line end, with the directives that are not
// written yet and the comments of templates. A directive whose code is gone is left out.
func (p *printer) placeComments(draft string, landings []landing) string {
	lines := draftLines(draft)
	add := func(offset int32, where side, text string) {
		index := sort.Search(len(lines)-1, func(i int) bool { return lines[i].end >= offset })
		line, present := &lines[index], span{lines[index].start, lines[index].end}
		if where == above && index > 0 {
			present = lines[index-1].span
		}
		if !slices.Contains(line.added[where], text) && !strings.HasSuffix(draft[present.start:present.end], text) {
			line.added[where] = append(line.added[where], text)
		}
	}
	tracks := trackLines(landings)
	for i, c := range p.comments {
		if p.written[i] || !p.isTied(c) {
			continue
		}
		where, covered := after, span{p.lineStart(c.start), c.start}
		if strings.TrimSpace(p.slice(covered)) == "" {
			covered.start = p.codeFrom(c.end)
			line, _, _ := strings.Cut(p.source[covered.start:], "\n")
			where, covered.end = above, covered.start+int32(len(line))
		}
		for _, offset := range tracks.from(covered, declarationDirective().MatchString(p.slice(c))) {
			add(offset, where, p.slice(c))
		}
	}
	for _, l := range landings {
		for _, r := range l.node.remarks {
			if r.atEnd {
				add(l.printed.End, r.side, r.text)
			} else {
				add(l.printed.Start, r.side, r.text)
			}
		}
	}
	return joinLines(draft, lines)
}

func joinLines(draft string, lines []draftLine) string {
	var text strings.Builder
	for _, line := range lines {
		for _, comment := range line.added[above] {
			text.WriteString(comment + "\n")
		}
		// A directive is read only at the start of a comment.
		text.WriteString(draft[line.start:line.lineComment])
		comments := line.added[after]
		if line.lineComment < line.end {
			comments = slices.Insert(comments, 0, draft[line.lineComment:line.end])
		}
		for _, directives := range []bool{true, false} {
			for i, comment := range comments {
				if isDirective(comment) == directives {
					if len(comments) > 1 || i < len(line.added[after]) {
						text.WriteByte(' ')
					}
					text.WriteString(comment)
				}
			}
		}
		text.WriteByte('\n')
		for _, comment := range line.added[below] {
			text.WriteString(comment + "\n")
		}
	}
	return text.String()
}

// track ties an offset of the source, where a node starts or ends, to one of the draft.
type track struct {
	source, draft int32
	node          *Node
}

type tracks []track

func trackLines(landings []landing) (all tracks) {
	for _, l := range landings {
		n := l.node
		// Of `import "a"` it is the spec that counts, for the two part if it gets company.
		if n.Start >= n.End || n.is("DeclStmt") || n.is("GenDecl") && !n.Made && !n.syntax.(*ast.GenDecl).Lparen.IsValid() {
			continue
		}
		all = append(all, track{n.Start, l.printed.Start, n})
		if !n.Made && n.is("Expr") {
			all = append(all, track{n.End - 1, l.printed.End, n})
		}
	}
	slices.SortStableFunc(all, func(a, b track) int { return cmp.Compare(a.source, b.source) })
	return all
}

// from returns where the code in a stretch of the source is in the draft: all that
// survives of it, or else the first that replaces it. A declaration's directive goes only
// to that declaration.
func (all tracks) from(covered span, declaration bool) (offsets []int32) {
	var replacement []int32
	for _, t := range all[sort.Search(len(all), func(i int) bool { return all[i].source >= covered.start }):] {
		if t.source >= covered.end {
			break
		}
		switch {
		case declaration && !t.node.is("Decl", "Spec"):
		case !t.node.Made:
			offsets = append(offsets, t.draft)
		case replacement == nil:
			replacement = []int32{t.draft}
		}
	}
	if offsets == nil {
		return replacement
	}
	return offsets
}
