package match_test

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// The kinds of a small calculator. Kind 0 is always dom.Item.
const (
	number dom.Kind = 1 + iota
	sum
)

var calculator = &dom.Schema{
	Namespace: "example:calculator",
	Prefix:    "c",
	Kinds: []dom.KindInfo{
		dom.Item: {Name: "item"},
		number:   {Name: "Number", Abstract: []string{"term"}, Fields: []dom.Field{{Name: "value", Shape: dom.Scalar}}},
		sum:      {Name: "Sum", Abstract: []string{"term"}, Fields: []dom.Field{{Name: "terms", Shape: dom.List, Of: "term"}}},
	},
	New: func(kind dom.Kind) dom.Node { return &term{Header: dom.Header{Kind: kind, Made: true}} },
}

// term is the calculator's own node. Each kind has one field, so the slot is always 0.
type term struct {
	dom.Header
	value int
	terms []dom.Node
}

func (t *term) Len(slot int) int               { return len(t.terms) }
func (t *term) Child(slot, i int) dom.Node     { return t.terms[i] }
func (t *term) Scalar(slot int) (string, bool) { return strconv.Itoa(t.value), true }
func (t *term) Copy() dom.Node                 { return &term{t.Header, t.value, slices.Clone(t.terms)} }

func (t *term) Splice(slot, i, j int, nodes ...dom.Node) {
	t.terms = slices.Replace(t.terms, i, j, nodes...)
}

func (t *term) SetScalar(slot int, text string, present bool) (err error) {
	t.value, err = strconv.Atoi(text)
	return err
}

func (t *term) String() string {
	if t.Kind == number {
		return strconv.Itoa(t.value)
	}
	return fmt.Sprint(t.terms)
}

func num(value int) dom.Node         { return &term{Header: dom.Header{Kind: number}, value: value} }
func add(terms ...dom.Node) dom.Node { return &term{Header: dom.Header{Kind: sum}, terms: terms} }

// Any tree can be queried and rewritten, once it has a schema and implements dom.Node.
func Example_ownTree() {
	tree := &dom.Tree{Schema: calculator, Root: add(num(1), add(num(0), add(num(2), num(3))), num(0))}

	query, err := match.CompileQuery(calculator, dom.Facts{}, "sum(//Number/@value)", nil)
	if err != nil {
		panic(err)
	}
	hits, err := query.Select(tree)
	fmt.Println(hits[0].Values[0], err)

	phase, err := match.Compile(calculator, dom.Facts{}, []match.Rule{{
		ID: "drop-zero", Match: "terms/Number[@value = 0]",
		Apply: func(*match.Match) ([]dom.Node, error) { return nil, nil },
	}, {
		ID: "flatten", Match: "terms/Sum", Let: map[string]string{"inner": "terms/*"},
		Apply: func(m *match.Match) ([]dom.Node, error) { return m.Nodes("inner"), nil },
	}})
	if err != nil {
		panic(err)
	}
	result, err := phase.Run(tree, match.Options{})
	fmt.Println(tree.Root, result.Fired, len(phase.Walks()), err)
	// Output:
	// 6 <nil>
	// [1 2 3] map[drop-zero:2 flatten:2] 1 <nil>
}
