package python

import (
	"regexp"
	"slices"
	"strings"
)

// A pragma is a comment that tells a tool something about one line of code, as
// `# noqa` does. Unlike prose it cannot just stay near its old place: on the wrong line
// it silences the wrong code, and on a line of its own it may silence a whole file.
// The printer therefore lifts the pragmas off the lines that it changes, and
// placePragmas puts each on the lines where the code that it covered has landed.

// pragmaTraits says what a kind of pragma covers.
type pragmaTraits uint8

const (
	coversOwnLine  pragmaTraits = 1 << iota // when it follows code
	coversNextLine                          // when it has a line to itself
	coversBlock                             // when it follows the header of one
	neverRepeated                           // it describes the code, as a type comment does
)

type pragmaKind struct {
	// prefix is in lower case, with no space after its colon.
	prefix string
	traits pragmaTraits
}

// pragmaKinds is searched in order.
var pragmaKinds = []pragmaKind{
	{"noqa", coversOwnLine},
	{"type:ignore", coversOwnLine},
	{"type:", coversOwnLine | neverRepeated},
	{"pragma:", coversOwnLine | coversBlock},
	{"nocover", coversOwnLine | coversBlock},
	{"pylint:disable-next", coversNextLine},
	{"pylint:", coversOwnLine | coversBlock},
	{"pyright:ignore", coversOwnLine},
	{"pytype:", coversOwnLine},
	{"ty:ignore", coversOwnLine},
	{"nosec", coversOwnLine},
	{"nosonar", coversOwnLine},
	{"fmt:skip", coversOwnLine},
	{"isort:skip", coversOwnLine},
	{"yapf:disable", coversOwnLine},
	{"codespell:ignore", coversOwnLine},
	{"gitleaks:allow", coversOwnLine},
	{"noinspection", coversNextLine},
	{"pleach:ignore", coversOwnLine | coversNextLine},
	{"ruff:ignore", coversOwnLine | coversNextLine},
	{"pyrefly:ignore", coversOwnLine | coversNextLine},
	{"pyre-ignore", coversOwnLine | coversNextLine},
	{"pyre-fixme", coversOwnLine | coversNextLine},
	{"lint-ignore", coversOwnLine | coversNextLine},
	{"lint-fixme", coversOwnLine | coversNextLine},
	{"nosemgrep", coversOwnLine | coversNextLine},
	{"skipcq", coversOwnLine | coversNextLine},
}

// traitsOf returns those of the pragma that a comment starts with, or 0.
func traitsOf(comment string) pragmaTraits {
	text := strings.ToLower(strings.TrimLeft(comment, "# \t"))
	if tool, rest, found := strings.Cut(text, ":"); found {
		text = tool + ":" + strings.TrimLeft(rest, " \t")
	}
	for _, kind := range pragmaKinds {
		rest, found := strings.CutPrefix(text, kind.prefix)
		if found && (rest == "" || strings.HasSuffix(kind.prefix, ":") || !isWordByte(rest[0]) && rest[0] != '-') {
			return kind.traits
		}
	}
	return 0
}

// pragma is the end of a comment, from its first part that is a pragma, with the
// spaces before that. In `x = 1  # why  # noqa`, the part `# why` is prose.
type pragma struct {
	span
	traits pragmaTraits
	// above means that it has a line to itself, and whole that no prose comes before it.
	above, whole bool
}

// pragmaIn returns the pragma in a comment, if there is one.
func (m *sourceMap) pragmaIn(comment span) (found pragma, ok bool) {
	afterCode := func(offset int32) int32 { return int32(len(strings.TrimRight(m.text[:offset], " \t\f"))) }
	if m.inString(comment.start) {
		return found, false
	}
	if margin := afterCode(comment.start); margin == 0 || lineEndLength(m.text, int(margin)-1) > 0 {
		traits := traitsOf(m.slice(comment))
		return pragma{span{margin, comment.end}, traits, true, true}, traits&coversNextLine != 0
	}
	for start := comment.start; start < comment.end; start++ {
		if m.text[start] != '#' || m.text[start-1] == '#' {
			continue
		}
		const longestPrefix = 40
		if traits := traitsOf(m.text[start:min(comment.end, start+longestPrefix)]); traits&coversOwnLine != 0 {
			return pragma{span{afterCode(start), comment.end}, traits, false, start == comment.start}, true
		}
	}
	return found, false
}

// pragmasAbove returns where the pragmas start that stand directly above a line.
// Without any, that is where the line starts.
func (m *sourceMap) pragmasAbove(line int) int32 {
	start := m.lines[line].margin
	first, end := m.commentsIn(span{m.lines[line].lead, start})
	for _, comment := range slices.Backward(m.comments[first:end]) {
		found, ok := m.pragmaIn(comment)
		if !ok || int(comment.end)+lineEndLength(m.text, int(comment.end)) != int(start) {
			break
		}
		start = found.start
	}
	return start
}

// followsOperand reports whether the line that ends with a comment has a name or a
// literal. Other lines, such as `else:` and `):`, may have no node to track, so their
// pragmas follow them as prose does.
func (m *sourceMap) followsOperand(comment span) bool {
	_, column := m.tree.Position(comment.start)
	for i := m.tokenAt(comment.start) - 1; i >= 0 && m.tokens[i].end > comment.start-int32(column); i-- {
		if kind := m.tokens[i].kind; tName <= kind && kind <= tFormatEnd {
			return true
		}
	}
	return false
}

// lift takes the pragma out of a comment, for placePragmas, and returns the prose that is left.
func (p *printer) lift(index int) (prose span) {
	prose = p.source.comments[index]
	if found, ok := p.source.pragmaIn(prose); ok {
		p.lifted[index], prose.end = found, max(prose.start, found.start)
	}
	p.written[index] = true
	return prose
}

// liftFromLine is lift for a comment whose line is being written. It returns what to
// leave out of that line, if anything.
func (p *printer) liftFromLine(index int) (omitted span, ok bool) {
	comment := p.source.comments[index]
	found, ok := p.source.pragmaIn(comment)
	if ok = ok && !found.above && p.source.followsOperand(comment); ok {
		p.lifted[index] = found
	}
	return found.span, ok
}

// codeLists match the pragmas that take a list of codes, and of which tools read only
// the first on a line. The groups are the list with its punctuation, and the codes.
var codeLists = []*regexp.Regexp{
	regexp.MustCompile(`#\s*(?i:noqa)\b(:\s*([A-Z]+[0-9]+(?:[,\s]+[A-Z]+[0-9]+)*))?`),
	regexp.MustCompile(`#\s*type:\s*ignore\b(\[([^\]]*)\])?`),
}

// joinComments adds a comment to the one that ends a line. Both have the spaces before
// them. A type comment goes first, where alone it is read, if mayLead is set.
func joinComments(present, added string, mayLead bool) string {
	if strings.Contains(present+" ", strings.TrimSpace(added)+" ") {
		return present
	}
	for _, list := range codeLists {
		old, other := list.FindStringSubmatchIndex(present), list.FindStringSubmatchIndex(added)
		if old != nil && other != nil && (other[1] == len(added) || strings.HasPrefix(strings.TrimSpace(added[other[1]:]), "#")) {
			present, added = mergeCodes(present, old, added, other), strings.TrimRight(added[:other[0]], " \t")+added[other[1]:]
		}
	}
	if mayLead && strings.HasPrefix(strings.TrimLeft(added, "# \t"), "type:") {
		return added + present
	}
	return present + added
}

// mergeCodes returns present with the codes of added in its list, given where one of
// codeLists matches each. A pragma without a list covers every code.
func mergeCodes(present string, old []int, added string, other []int) string {
	switch {
	case old[2] < 0:
		return present
	case other[2] < 0:
		return present[:old[2]] + present[old[3]:]
	}
	split := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
	codes := split(present[old[4]:old[5]])
	for _, code := range split(added[other[4]:other[5]]) {
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	return present[:old[4]] + strings.Join(codes, ", ") + present[old[5]:]
}
