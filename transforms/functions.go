package transforms

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// Functions returns the XPath functions like(), source() and comments(), for
// [match.CompileQuery].
func (l *Language) Functions() []match.Function { return l.functions(nil) }

// functions returns those for a case of a rule, or with nil for a query.
func (l *Language) functions(c *ruleCase) []match.Function {
	return []match.Function{
		{Name: "like", Condition: func(code string) (match.Condition, error) { return l.like(c, code) }},
		{Name: "source", Read: l.readSource},
		{Name: "comments", Read: l.readComments, Set: true},
	}
}

// like tests a node against a code pattern, in which a capture of the rule stands
// for what it holds.
func (l *Language) like(c *ruleCase, code string) (condition match.Condition, err error) {
	language := l.patterns()
	nodes, err := language.Syntax.Fragment(code)
	if positioned, isPositioned := err.(*dom.Error); isPositioned {
		return condition, errors.New(positioned.Message)
	} else if err != nil {
		return condition, err
	}
	language.Syntax.Widen(nodes, nil)
	readings, err := language.Readings(nodes)
	if err != nil {
		return condition, err
	}
	for _, reading := range readings {
		if !reading.IsHole() {
			condition.Implies = append(condition.Implies, language.Step(reading.Shapes[0]))
		}
	}
	var shared []string
	pattern.EachHole(readings[0].Shapes, func(h pattern.Hole) {
		if c == nil || c.lookUp(h.Name) == nil || slices.Contains(shared, h.Name) {
			return
		}
		switch shared = append(shared, h.Name); c.lookUp(h.Name).key {
		case "pattern", "signature":
		case "let":
			condition.Lets = append(condition.Lets, h.Name)
		default:
			err = fmt.Errorf("%s is made only once the rule has matched", h)
		}
	})
	condition.UsesMatch = len(shared) > 0
	condition.Holds = func(n dom.Node, m *match.Match) bool {
		var bound pattern.Captures
		for _, name := range shared {
			value, found := c.bind(m).find(name)
			if !found {
				return false
			}
			bound = append(bound, value)
		}
		return slices.ContainsFunc(readings, func(p *pattern.Pattern) bool { return p.MatchesWith(n, bound) })
	}
	return condition, err
}

// foundNote is, on a node of an edited tree, the header of its twin in the text that
// the phase found.
const foundNote = "transforms.found"

// asFound returns a tree's text as it now stands, and a function that locates nodes
// in that text. It gives nil for a node that the phase has since made.
//
// Once rules have changed a tree its Source is out of date, so it is printed and
// parsed again, and each node is tied to its twin.
func (l *Language) asFound(tree *dom.Tree) (text *dom.Tree, locate func(dom.Node) *dom.Header, err error) {
	if !tree.Edited || l.Print == nil || l.Parse == nil {
		return tree, func(n dom.Node) *dom.Header {
			if head := n.Head(); !head.Made && head.Start < head.End && int(head.End) <= len(tree.Source) {
				return head
			}
			return nil
		}, nil
	}
	printed, err := l.Print(tree)
	if err == nil {
		text, err = l.Parse(tree.Name, printed)
	}
	if err != nil {
		return nil, nil, err
	}
	tieTwins(l.Schema, tree.Root, text.Root)
	return text, func(n dom.Node) *dom.Header {
		head, _ := n.Head().Note(foundNote).(*dom.Header)
		return head
	}, nil
}

func tieTwins(schema *dom.Schema, n, twin dom.Node) {
	fields := schema.Kinds[twin.Head().Kind].Fields
	if n.Head().Kind != twin.Head().Kind {
		// The printer may have put parentheses around it that are a node of their own.
		if len(fields) == 1 && fields[0].Shape == dom.One {
			tieTwins(schema, n, twin.Child(0, 0))
		}
		return
	}
	if n.Head().SetNote(foundNote, nil); twin.Head().Start < twin.Head().End {
		n.Head().SetNote(foundNote, twin.Head())
	}
	for slot, field := range fields {
		if field.Shape != dom.Scalar {
			for i := range min(n.Len(slot), twin.Len(slot)) {
				tieTwins(schema, n.Child(slot, i), twin.Child(slot, i))
			}
		}
	}
}

func (l *Language) readSource(tree *dom.Tree) (func(dom.Node) []string, error) {
	text, locate, err := l.asFound(tree)
	hasReturns := err == nil && strings.Contains(text.Source, "\r")
	return func(n dom.Node) []string {
		if at := locate(n); at != nil {
			if !hasReturns { // the usual case copies nothing, which matters on a long chain
				return []string{text.Source[at.Start:at.End]}
			}
			return []string{lineEnds.Replace(text.Source[at.Start:at.End])}
		}
		return nil
	}, err
}

// lineEnds lets a rule read a file in the same way however it was saved.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// placedComment is a comment with its lines. One that is alone has no code beside it.
type placedComment struct {
	text        string
	first, last int
	alone       bool
}

func (l *Language) readComments(tree *dom.Tree) (func(dom.Node) []string, error) {
	if l.Comments == nil {
		return func(dom.Node) []string { return nil }, nil
	}
	text, locate, err := l.asFound(tree)
	// Few files have a node that a rule asks about.
	all := sync.OnceValue(func() []placedComment { return placeComments(text, l.Comments(text)) })
	return func(n dom.Node) (texts []string) {
		at := locate(n)
		if at == nil {
			return nil
		}
		comments := all()
		first, _ := text.Position(at.Start)
		last, _ := text.Position(at.End - 1)
		from := sort.Search(len(comments), func(i int) bool { return comments[i].last >= first })
		for ; from > 0 && comments[from-1].alone && comments[from-1].last >= first-1; from-- {
			first = comments[from-1].first
		}
		for ; from < len(comments) && comments[from].first <= last; from++ {
			texts = append(texts, comments[from].text)
		}
		return texts
	}, err
}

func placeComments(tree *dom.Tree, comments []dom.Comment) []placedComment {
	placed := make([]placedComment, len(comments))
	for i, comment := range comments {
		first, column := tree.Position(comment.Start)
		last, _ := tree.Position(comment.End)
		before := tree.Source[int(comment.Start)-column : comment.Start]
		after := strings.TrimLeft(tree.Source[comment.End:], " \t")
		alone := strings.TrimSpace(before) == "" && (after == "" || after[0] == '\n' || after[0] == '\r')
		placed[i] = placedComment{lineEnds.Replace(comment.Text), first, last, alone}
	}
	return placed
}
