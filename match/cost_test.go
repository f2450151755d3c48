package match_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
)

// metered counts the reads of a tree, as a measure of work that no other process can disturb.
type metered struct {
	toy
	reads *int
}

func (n *metered) Head() *dom.Header         { *n.reads++; return &n.Header }
func (n *metered) Scalar(int) (string, bool) { *n.reads++; return n.value, true }
func (n *metered) Copy() dom.Node            { c := *n; return &c }

func (n *metered) Splice(slot, i, j int, nodes ...dom.Node) {
	*n.reads += n.Len(slot)
	n.toy.Splice(slot, i, j, nodes...)
}

// shapes are trees of about n nodes, which all have the value 1.
var shapes = map[string]func(n int, node func(dom.Kind, ...dom.Node) dom.Node) dom.Node{
	"wide": func(n int, node func(dom.Kind, ...dom.Node) dom.Node) dom.Node {
		children := make([]dom.Node, n)
		for i := range children {
			children[i] = node(kindA)
		}
		return node(kindC, children...)
	},
	"deep": func(n int, node func(dom.Kind, ...dom.Node) dom.Node) dom.Node {
		chain := node(kindA)
		for range n / 2 {
			chain = node(kindA, node(kindA), chain)
		}
		return node(kindC, chain)
	},
}

func readsFor(shape string, n int, work func(*dom.Tree)) (reads int) {
	work(&dom.Tree{Schema: toySchema, Root: shapes[shape](n, func(kind dom.Kind, xs ...dom.Node) dom.Node {
		return &metered{*newToy(kind, "1", xs...), &reads}
	})})
	return reads
}

func checkLinear(t *testing.T, name string, work func(*dom.Tree)) {
	for shape := range shapes {
		if small, large := readsFor(shape, 400, work), readsFor(shape, 1600, work); large > 5*small {
			t.Errorf("%s: a %s tree 4 times the size takes %.1f times the reads", name, shape, float64(large)/float64(small))
		}
	}
}

var linearPatterns = []string{
	"A[xs/A]", "A[xs/A/@v = '1']", "A[xs/A/xs/A/@v = '2']", "C//A//A", "C[@v = 2]//A", "B//A[@v = 1]", "A[1]", "A[last()]", "A[@v = 1][position() > 2]",
	"A[following-sibling::*[1]/@v = 1]", "A[count(preceding-sibling::*) > 3]", "A[count(../*) > 2]", "A[../*[last()]/@v = 1]",
	"C[not(.//B)]//A", "A[@v = //A/@v]", "A[not(/C//B)]", "A[not(ancestor::C[.//B])]", "A[not(ancestor::B)]", "A[not(ancestor::*[@v = 2])]",
	"A[not(preceding-sibling::B)]", "A[not(following-sibling::*[@v = 2])]", "A[not(../B)]", "A[not(.//B)]", "A[not(.//A/@v = 2)]", "A[not(following::B)]",
}

func TestRulesTakeLinearTime(t *testing.T) {
	keep := func(m *match.Match) ([]dom.Node, error) { return []dom.Node{m.Node}, nil }
	run := func(name string, rules ...match.Rule) {
		phase := compile(t, numbered(rules...)...)
		checkLinear(t, name, func(tree *dom.Tree) {
			if _, err := phase.Run(tree, match.Options{}); err != nil {
				t.Fatal(err)
			}
		})
	}
	for _, pattern := range linearPatterns {
		run(pattern, on(pattern, nil))
		// An action may change anything beneath it, so there a search of the subtree starts afresh.
		if !strings.HasPrefix(pattern, "A[not(.//") {
			run(pattern+", rewriting", on(pattern, keep), on(pattern, keep))
		}
	}
	run("delete", on("A", remove))
	run("wrap", on("A", wrap(kindB, "")), on("B", splice))
	run("duplicate", on("A[not(xs/*)]", duplicate))
}

func TestQueriesTakeLinearTime(t *testing.T) {
	queries := []string{"//A//A", "//A/ancestor::*", "//A/following::A", "//A/preceding::A", "//A/following-sibling::*", "//A/xs/*", "//A/.. | //xs"}
	for _, pattern := range linearPatterns {
		queries = append(queries, "//"+pattern)
	}
	for _, query := range queries {
		checkLinear(t, query, func(tree *dom.Tree) { selectIn(t, tree, toyFacts, query, nil) })
	}
}

func TestHashedRulesCostNothingEach(t *testing.T) {
	for _, form := range []string{"A[@v = '%d']", "A[xs/A/@v = '%d']", "A[@v = '1'][xs/*[1][@v = '%d']]", "C//A[@tags = '%d' or @tags = 'x']"} {
		reads := func(count int, shape string) int {
			var rules []match.Rule
			for i := range count {
				rules = append(rules, on(fmt.Sprintf(form, i+2), remove))
			}
			phase := compile(t, numbered(rules...)...)
			return readsFor(shape, 200, func(tree *dom.Tree) {
				if result, err := phase.Run(tree, match.Options{}); result.Visits != size(tree) || err != nil {
					t.Errorf("%s: %d visits to %d nodes, %v", form, result.Visits, size(tree), err)
				}
			})
		}
		for shape := range shapes {
			if few, many := reads(10, shape), reads(1000, shape); few != many {
				t.Errorf("%s, %s: %d reads under 10 rules and %d under 1,000", form, shape, few, many)
			}
		}
	}
}

// BenchmarkRules gives the cost per node of rules that each rewrite the calls of
// one function. Ten of the functions are called in the file.
func BenchmarkRules(b *testing.B) {
	data, err := os.ReadFile("../testdata/bench/kernels/ast_interpreter.py")
	if err != nil {
		b.Fatal(err)
	}
	tree, err := python.Parse("ast_interpreter.py", data)
	if err != nil {
		b.Fatal(err)
	}
	called := []string{"len", "range", "int", "isinstance", "print", "sum", "min", "max", "str", "list"}
	keep := func(m *match.Match) ([]dom.Node, error) { return []dom.Node{m.Node}, nil }
	for _, count := range []int{10, 1000, 10000} {
		rules := make([]match.Rule, count)
		for i := range rules {
			name := "f" + strconv.Itoa(i)
			if i%(count/10) == 0 {
				name = called[i/(count/10)]
			}
			rules[i] = on("p:Call[func/p:Name/@id = '"+name+"'][not(keywords/*)]", keep)
		}
		phase, err := match.Compile(python.Schema, dom.Facts{}, numbered(rules...))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := phase.Run(tree, match.Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*size(tree)), "ns/node")
		})
	}
}
