package transforms

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
)

// maxPatternTests bounds the predicates made from one pattern. They only have to
// be selective, since bind has the last word.
const maxPatternTests = 6

// xpath returns a match for every node that the pattern could match: for a run,
// every node that holds such a block.
func (p *pattern) xpath() string {
	l := p.language
	if !p.isRun() {
		return strings.TrimPrefix(l.syntax.holder(p.shapes[0].node)+"/", "/") + l.step(p.shapes[0])
	}
	var tests string
	for _, s := range p.shapes {
		if !s.hole.exists() {
			tests += "[*/" + l.step(s) + "]"
		}
	}
	var owners []string
	for kind := range l.Schema.Kinds {
		if info := &l.Schema.Kinds[kind]; slices.ContainsFunc(info.Fields, l.isBlock) {
			owners = append(owners, l.Schema.Prefix+":"+info.Name+tests)
		}
	}
	return strings.Join(owners, " | ")
}

func (l *Language) isBlock(field dom.Field) bool {
	return field.Shape == dom.List && field.Of == l.syntax.statementKind()
}

// step returns a kind test and predicates. Equalities on plain child paths come
// first, because those are what the automaton hashes.
func (l *Language) step(s *shape) string {
	if s.hole.exists() {
		if l.info(s.node).Is(l.syntax.statementKind()) {
			return l.Schema.Prefix + ":" + l.syntax.statementKind()
		}
		return l.Schema.Prefix + ":" + l.syntax.expressionKind()
	}
	var tests patternTests
	l.collectTests(s, "", &tests)
	step := l.tag(s.node)
	all := append(tests.equalities, tests.kinds...)
	for _, test := range all[:min(len(all), maxPatternTests)] {
		step += "[" + test + "]"
	}
	return step
}

type patternTests struct{ equalities, kinds []string }

func (l *Language) tag(n dom.Node) string { return l.Schema.Prefix + ":" + l.info(n).Name }

func (l *Language) collectTests(s *shape, path string, tests *patternTests) {
	fields := l.info(s.node).Fields
	before := len(tests.equalities) + len(tests.kinds)
	// The last scalar tends to say most: a constant's value follows its type.
	for _, scalar := range slices.Backward(s.scalars) {
		if literal, ok := xpathLiteral(scalar.text); ok && scalar.present && !scalar.hole.exists() {
			tests.equalities = append(tests.equalities, path+"@"+fields[scalar.slot].Name+" = "+literal)
		}
	}
	for _, list := range s.lists {
		for _, item := range list.items {
			if field := l.fieldHolding(s, list, item); field != "" && !item.hole.exists() && item.node.Head().Kind != dom.Item {
				l.collectTests(item, path+field+"/"+l.tag(item.node)+"/", tests)
			}
		}
	}
	if path != "" && before == len(tests.equalities)+len(tests.kinds) {
		tests.kinds = append(tests.kinds, strings.TrimSuffix(path, "/"))
	}
}

// fieldHolding names the field that an item is in, or "" if it is an entry made
// up for a joint list.
func (l *Language) fieldHolding(s *shape, list listShape, item *shape) string {
	fields := l.info(s.node).Fields
	if list.slot != jointSlot {
		return fields[list.slot].Name
	}
	for slot, field := range fields {
		if field.Shape != dom.Scalar && slices.Contains(l.list(s.node, slot), item.node) {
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

// capturePaths returns an XPath for each capture whose place does not depend on how
// a list is divided. start leads to the pattern's node, or the first statement of a run.
func (p *pattern) capturePaths(start string) map[string]string {
	paths := map[string]string{}
	for i, s := range p.shapes {
		if s.hole.many {
			break
		}
		path := start
		if i > 0 {
			path = fmt.Sprintf("following-sibling::*[%d]", i)
		}
		p.language.collectPaths(s, path, paths)
	}
	return paths
}

func (l *Language) collectPaths(s *shape, path string, paths map[string]string) {
	record := func(h hole, path string) {
		if h.exists() && paths[h.name] == "" {
			paths[h.name] = path
		}
	}
	record(s.hole, path)
	prefix := strings.TrimPrefix(path+"/", "./")
	for _, scalar := range s.scalars {
		record(scalar.hole, prefix+"@"+l.info(s.node).Fields[scalar.slot].Name)
	}
	for _, list := range s.lists {
		for i, item := range list.items {
			if steps := l.itemPath(s, list, i); steps != "" {
				steps = strings.ReplaceAll(steps, " | ", " | "+prefix)
				l.collectPaths(item, prefix+steps, paths)
			}
		}
	}
}

func (l *Language) itemPath(s *shape, list listShape, index int) string {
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
		return l.syntax.jointPath(s.node, item.node, position)
	}
	field := l.info(s.node).Fields[list.slot]
	switch {
	case field.Shape != dom.List:
		return field.Name + "/*"
	case position == "":
		return ""
	}
	return field.Name + "/*[" + position + "]"
}

// countPlaces counts the items that have a position, and reports a $$$ among them.
func (l *Language) countPlaces(list listShape, items []*shape) (count int, gap bool) {
	for _, item := range items {
		switch {
		case item.hole.many:
			gap = true
		case list.slot != jointSlot || l.syntax.positional(item.node):
			count++
		}
	}
	return count, gap
}

// isRelativePath reports whether an XPath is only steps from its context node.
func isRelativePath(xpath string) bool {
	steps := regexp.MustCompile(`'[^']*'|"[^"]*"`).ReplaceAllString(strings.TrimSpace(xpath), "''")
	for predicate := regexp.MustCompile(`\[[^][]*\]`); predicate.MatchString(steps); {
		steps = predicate.ReplaceAllString(steps, "")
	}
	return regexp.MustCompile(`^[A-Za-z_.@*][\w.@*:/-]*$`).MatchString(steps)
}

// eachVariable calls replace for each $name in an XPath, outside its literals, and
// puts what it returns in that place. nested is set inside a predicate.
func eachVariable(xpath string, replace func(name string, nested bool) string) string {
	var out strings.Builder
	depth := 0
	for i := 0; i < len(xpath); {
		end := i + 1
		switch c := xpath[i]; c {
		case '\'', '"':
			if length := strings.IndexByte(xpath[end:], c); length >= 0 {
				end += length + 1
			}
		case '[':
			depth++
		case ']':
			depth--
		case '$':
			end += identifierLength(xpath[end:])
			out.WriteString(replace(xpath[i+1:end], depth > 0))
			i = end
			continue
		}
		out.WriteString(xpath[i:end])
		i = end
	}
	return out.String()
}
