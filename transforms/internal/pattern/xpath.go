package pattern

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
)

// maxPatternTests bounds the predicates made from one pattern. They only have to
// be selective, since Bind has the last word.
const maxPatternTests = 6

// XPath returns a match for every node that the pattern could match: for a run,
// every node that holds such a block.
func (p *Pattern) XPath() string {
	l := p.language
	if !p.IsRun() {
		return strings.TrimPrefix(l.Syntax.Holder(p.Shapes[0].node)+"/", "/") + l.Step(p.Shapes[0])
	}
	var tests string
	for _, s := range p.Shapes {
		if !s.hole.exists() {
			tests += "[*/" + l.Step(s) + "]"
		}
	}
	var owners []string
	for kind := range l.Schema.Kinds {
		if info := &l.Schema.Kinds[kind]; slices.ContainsFunc(info.Fields, l.IsBlock) {
			owners = append(owners, l.Schema.Prefix+":"+info.Name+tests)
		}
	}
	return strings.Join(owners, " | ")
}

// IsBlock reports whether a field is a list of statements.
func (l *Language) IsBlock(field dom.Field) bool {
	return field.Shape == dom.List && field.Of != "" && field.Of == l.Syntax.StatementKind()
}

// Step returns a kind test and predicates. Equalities on plain child paths come
// first, because those are what the automaton hashes.
func (l *Language) Step(s *Shape) string {
	if s.hole.exists() {
		if l.Syntax.ExpressionKind() == "" {
			return l.Schema.Prefix + ":*"
		}
		if l.Info(s.node).Is(l.Syntax.StatementKind()) {
			return l.Schema.Prefix + ":" + l.Syntax.StatementKind()
		}
		return l.Schema.Prefix + ":" + l.Syntax.ExpressionKind()
	}
	var tests patternTests
	l.collectTests(s, "", &tests)
	step := l.Tag(s.node)
	all := append(tests.equalities, tests.kinds...)
	for _, test := range all[:min(len(all), maxPatternTests)] {
		step += "[" + test + "]"
	}
	return step
}

type patternTests struct{ equalities, kinds []string }

// Tag returns the name of a node in XPath, such as p:Call.
func (l *Language) Tag(n dom.Node) string { return l.Schema.Prefix + ":" + l.Info(n).Name }

func (l *Language) collectTests(s *Shape, path string, tests *patternTests) {
	fields := l.Info(s.node).Fields
	before := len(tests.equalities) + len(tests.kinds)
	// The last scalar tends to say most: a constant's value follows its type.
	for _, scalar := range slices.Backward(s.scalars) {
		if literal, ok := xpathLiteral(scalar.text); ok && scalar.present && !scalar.hole.exists() {
			tests.equalities = append(tests.equalities, path+"@"+fields[scalar.slot].Name+" = "+literal)
		}
	}
	for _, list := range s.lists {
		// A few items say enough, and finding each one's field costs the length of the list.
		for _, item := range list.items[:min(len(list.items), 64)] {
			if field := l.fieldHolding(s, list, item); field != "" && !item.hole.exists() && item.node.Head().Kind != dom.Item {
				l.collectTests(item, path+field+"/"+l.Tag(item.node)+"/", tests)
			}
		}
	}
	if path != "" && before == len(tests.equalities)+len(tests.kinds) {
		tests.kinds = append(tests.kinds, strings.TrimSuffix(path, "/"))
	}
}

// fieldHolding names the field that an item is in, or "" if it is an entry made
// up for a joint list.
func (l *Language) fieldHolding(s *Shape, list listShape, item *Shape) string {
	fields := l.Info(s.node).Fields
	if list.slot != jointSlot {
		return fields[list.slot].Name
	}
	for slot, field := range fields {
		if field.Shape != dom.Scalar && slices.Contains(l.List(s.node, slot), item.node) {
			return field.Name
		}
	}
	return ""
}

func xpathLiteral(text string) (string, bool) {
	if len(text) > 200 || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) || r == '\uFFFD' }) {
		return "", false
	}
	if !strings.Contains(text, "'") {
		return "'" + text + "'", true
	}
	return `"` + text + `"`, !strings.Contains(text, `"`)
}

// CapturePaths returns an XPath for each capture whose place does not depend on how
// a list is divided. It starts from the pattern's node, or the first statement of a run.
func (p *Pattern) CapturePaths() map[string]string {
	paths := map[string]string{}
	for i, s := range p.Shapes {
		if s.hole.many {
			break
		}
		path := "."
		if i > 0 {
			path = fmt.Sprintf("following-sibling::*[%d]", i)
		}
		p.language.collectPaths(s, path, paths)
	}
	return paths
}

func (l *Language) collectPaths(s *Shape, path string, paths map[string]string) {
	record := func(h Hole, path string) {
		if h.exists() && paths[h.Name] == "" {
			paths[h.Name] = path
		}
	}
	record(s.hole, path)
	prefix := strings.TrimPrefix(path+"/", "./")
	for _, scalar := range s.scalars {
		record(scalar.hole, prefix+"@"+l.Info(s.node).Fields[scalar.slot].Name)
	}
	for _, list := range s.lists {
		for i, item := range list.items {
			captures := false // an item's path costs the length of the list
			if EachHole(list.items[i:i+1], func(Hole) { captures = true }); !captures {
				continue
			}
			if steps := l.itemPath(s, list, i); steps != "" {
				steps = strings.ReplaceAll(steps, " | ", " | "+prefix)
				l.collectPaths(item, prefix+steps, paths)
			}
		}
	}
}

func (l *Language) itemPath(s *Shape, list listShape, index int) string {
	item := list.items[index]
	before, gapBefore := l.countPlaces(list, list.items[:index])
	after, gapAfter := l.countPlaces(list, list.items[index+1:])
	var position string
	switch {
	case item.hole.many && !gapBefore && !gapAfter:
		position = fmt.Sprintf("position() > %d and position() <= last() - %d", before, after)
	case item.hole.many:
		return ""
	case !gapBefore:
		position = strconv.Itoa(before + 1)
	case !gapAfter:
		position = fmt.Sprintf("last() - %d", after)
	}
	if list.slot == jointSlot {
		return l.Syntax.JointPath(s.node, item.node, position)
	}
	field := l.Info(s.node).Fields[list.slot]
	switch {
	case field.Shape != dom.List:
		return field.Name + "/*"
	case position == "" && list.items[0].hole.isImplied():
		// It is the first that looks like it, after the items before it that do so too.
		step, rank := l.Step(item), 1
		for _, earlier := range list.items[:index] {
			if !earlier.hole.many && l.Step(earlier) == step {
				rank++
			}
		}
		return fmt.Sprintf("%s/%s[%d]", field.Name, step, rank)
	case position == "":
		return ""
	}
	return field.Name + "/*[" + position + "]"
}

// countPlaces counts the items that have a position, and reports a $$$ among them.
func (l *Language) countPlaces(list listShape, items []*Shape) (count int, gap bool) {
	for _, item := range items {
		switch {
		case item.hole.many:
			gap = true
		case list.slot != jointSlot || l.Syntax.Positional(item.node):
			count++
		}
	}
	return count, gap
}

// Variables yields the name of each $name in an XPath, outside its literals.
func Variables(xpath string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(xpath); i++ {
			switch c, rest := xpath[i], xpath[i+1:]; c {
			case '\'', '"':
				i += 1 + strings.IndexByte(rest, c)
			case '$':
				if !yield(rest[:IdentifierLength(rest)]) {
					return
				}
			}
		}
	}
}
