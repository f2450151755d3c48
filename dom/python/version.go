package python

import (
	"strings"

	"github.com/pleach/pleach/dom"
)

// oldestMinor is the oldest Python 3 whose syntax the parser knows.
const oldestMinor = 11

// CheckVersion returns a *dom.Error at the first syntax that Python 3.minor lacks.
func CheckVersion(tree *dom.Tree, minor int) error {
	if newer := firstNewerSyntax(tree, minor); newer != nil {
		return tree.Errorf(newer.offset, "%s needs Python 3.%d or later, but the target is 3.%d", newer.what, newer.minor, minor)
	}
	return nil
}

// newerSyntax is a use of something that arrived in Python 3.minor.
type newerSyntax struct {
	offset int32
	minor  int
	what   string
}

func firstNewerSyntax(tree *dom.Tree, target int) *newerSyntax {
	var first *newerSyntax
	found := func(offset int32, minor int, what string) {
		if minor > target && (first == nil || offset < first.offset) {
			first = &newerSyntax{offset, minor, what}
		}
	}
	tree.Root.(*Node).Walk(func(n *Node) bool {
		if n.Kind == Name || n.Kind == Constant {
			return false
		}
		findNewerNode(n, found)
		if n.Kind == JoinedStr && target < 12 && !n.Made && !n.bare && int(n.End) <= len(tree.Source) {
			findNewerFields(tree.Source, spanOf(n), found)
		}
		return true
	})
	return first
}

func findNewerNode(n *Node, found func(offset int32, minor int, what string)) {
	switch n.Kind {
	case TypeAlias:
		found(n.Start, 12, "a type statement")
	case TypeVar, TypeVarTuple, ParamSpec:
		found(n.Start, 12, "a type parameter")
		if fallback := n.Get(FDefaultValue); fallback != nil {
			found(fallback.Start, 13, "a default for a type parameter")
		}
	case TemplateStr:
		found(n.Start, 14, "a t-string")
	case ExceptHandler:
		if types := n.Get(FType); isBareTuple(types) && !types.Made {
			found(types.Start, 14, "a list of exception types without parentheses")
		}
	case Import, ImportFrom:
		if n.Int(FIsLazy) != 0 {
			found(n.Start, 15, "a lazy import")
		}
	case ListComp, SetComp, GeneratorExp, DictComp:
		if n.Get(FElt).Is(Starred) || n.Kind == DictComp && n.Get(FValue) == nil {
			found(n.Start, 15, "unpacking in a comprehension")
		}
	case MatchValue, MatchMapping:
		for _, value := range append(n.List(FKeys), n.Get(FValue)) {
			if value.Op() == UAdd || value.Get(FLeft).Op() == UAdd {
				found(value.Start, 15, "a plus sign in a pattern")
			}
		}
	}
}

// findNewerFields looks in the text of an f-string for what Python 3.11 refuses,
// as it reads the literal like a plain one before it looks at the fields.
func findNewerFields(source string, literal span, found func(offset int32, minor int, what string)) {
	s := scanner{source: "(" + source[literal.start:literal.end] + ")"}
	s.scan()
	var open []openFormat
	for i, t := range s.tokens {
		if len(open) > 0 {
			previous := s.tokens[i-1]
			if what := newerInField(open, s.source[previous.end:t.start], t, s.source[t.start:t.end]); what != "" {
				found(literal.start+previous.end-1, 12, what)
			}
			if i > 1 && s.tokens[i-2].kind == tBang && previous.end < t.start {
				found(literal.start+previous.end-1, 12, "a space after the conversion in an f-string")
			}
		}
		last := len(open) - 1
		switch {
		case t.kind == tFormatStart:
			open = append(open, openFormat{quotes: openingQuotes(s.source[t.start:t.end])})
		case t.kind == tFormatEnd:
			open = open[:last]
		case last < 0:
		case t.kind == tFormatSpec:
			open[last].specs++
		case t.kind == tLBrace:
			open[last].braces++
		case t.kind == tRBrace:
			open[last].braces--
			open[last].specs = min(open[last].specs, open[last].braces)
		}
	}
}

// openFormat is an f-string that is being looked at. It is in the code of a field
// while more braces than format specifiers are open.
type openFormat struct {
	quotes        string
	braces, specs int
}

// newerInField names what is new about a token of an f-string and the gap before it, or returns "".
func newerInField(open []openFormat, gap string, t token, text string) string {
	inner := open[len(open)-1]
	switch {
	case strings.Contains(gap, "#"):
		return "a comment in an f-string"
	case t.kind == tLBrace && inner.braces == inner.specs && inner.specs > 1:
		return "a field this deep in a format specifier"
	case inner.braces == inner.specs: // in its text
		open = open[:len(open)-1]
	}
	for _, outer := range open {
		switch code := gap + text; {
		case strings.Contains(code, `\`):
			return "a backslash in the field of an f-string"
		case strings.Contains(code, outer.quotes):
			return "reusing the quotes of an f-string in its field"
		case len(outer.quotes) == 1 && strings.ContainsAny(code, "\r\n"):
			return "a line break in the field of a single-quoted f-string"
		}
	}
	return ""
}
