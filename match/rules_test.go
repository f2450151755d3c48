package match_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

func numbered(rules ...match.Rule) []match.Rule {
	for i := range rules {
		rules[i].ID = "r" + strconv.Itoa(i)
	}
	return rules
}

func on(pattern string, apply action) match.Rule { return match.Rule{Match: pattern, Apply: apply} }

func TestWhatRulesMean(t *testing.T) {
	captured := func(m *match.Match) ([]dom.Node, error) { return []dom.Node{newToy(kindC, "", m.Nodes("X")...)}, nil }
	for name, c := range map[string]struct {
		in, out string
		rules   []match.Rule
	}{
		"a parent sees its children rewritten":   {"A[A[A[B]]]", "B[B[B[B]]]", []match.Rule{on("A[xs/B]", rename(kindB, ""))}},
		"a child sees its parent as it was":      {"A[A[A]]", "A[B[B]]", []match.Rule{on("A/xs/A", rename(kindB, ""))}},
		"a rule is not tried on what it made":    {"C[A]", "C[A1[A]]", []match.Rule{on("A", wrap(kindA, "1"))}},
		"a later rule sees what an earlier made": {"C[A]", "C[C2[A]]", []match.Rule{on("A", wrap(kindB, "")), on("B", rename(kindC, "2"))}},
		"an earlier rule does not":               {"C[A]", "C[B[A]]", []match.Rule{on("B", rename(kindC, "2")), on("A", wrap(kindB, ""))}},
		"priority comes before order": {
			"C[A]", "C[C2[A]]", []match.Rule{on("B", rename(kindC, "2")), {Match: "A", Priority: 1, Apply: wrap(kindB, "")}},
		},
		"a child is seen in place before it moves": {"C[A[B]]", "C[B1]", []match.Rule{on("A/xs/B", rename(kindB, "1")), on("A", splice)}},
		"siblings are seen as they were":           {"C[A A A]", "C[A B B]", []match.Rule{on("A[preceding-sibling::*[1][self::A]]", rename(kindB, ""))}},
		"positions are counted as they were":       {"C[A1 A2 A3]", "C[A2 A3]", []match.Rule{on("A[1]", remove)}},
		"an absolute path reads the old tree":      {"C[A1 A1 B[A1]]", "C[A2 A2 B[A2]]", []match.Rule{on("A[//B[xs/A/@v = 1]]", rename(kindA, "2"))}},
		"and goes on doing so from what it found": {
			"C[B[A1] A1]", "C[B[A2] A2]", []match.Rule{on("A[(//B)/xs/A/@v = 1]", rename(kindA, "2"))},
		},
		"a deleted child takes its field along": {"C[A(B)]", "C[A1]", []match.Rule{on("B", remove), on("A[not(one)]", rename(kindA, "1"))}},
		"a copy is a node of its own":           {"C[A[B]]", "C[A[B] A[B1]]", []match.Rule{on("A", duplicate), on("A[2]/xs/B", rename(kindB, "1"))}},
		"a capture from outside is a copy": {
			"B[A1 A2]", "B[C[A2] C]", []match.Rule{{Match: "A", Let: map[string]string{"X": "following-sibling::*"}, Apply: captured}},
		},
		"where reads a capture": {
			"B[A1[B1 B2] A2[B1]]", "B[C[B1] A2[B1]]",
			[]match.Rule{{Match: "A", Let: map[string]string{"V": "@v", "X": "xs/*[@v = $V]"}, Where: "$X", Apply: captured}},
		},
		"a new node has no facts, and a moved one keeps them": {
			"C[A]", "C[A1[A2]]", []match.Rule{on("A", wrap(kindA, "1")), on("A[@tags = 'A']", rename(kindA, "2"))},
		},
	} {
		for _, sequential := range []bool{false, true} {
			tree := toyTree(c.in)
			_, err := compile(t, numbered(c.rules...)...).Run(tree, match.Options{Sequential: sequential})
			if got := fmt.Sprint(tree.Root); got != c.out || err != nil {
				t.Errorf("%s (sequential: %v): got %s, %v; want %s", name, sequential, got, err, c.out)
			}
		}
	}
}

func TestWalksAndTheirReasons(t *testing.T) {
	for _, c := range []struct {
		rule   match.Rule
		reason string
	}{
		{match.Rule{Match: "C[@v = 1]//A[ancestor::B/@tags][xs/*[2]/following-sibling::B/..]"}, ""},
		{match.Rule{Match: "A", Let: map[string]string{"V": "../../@v", "N": "name(..)"}}, ""},
		{match.Rule{Match: "A[following-sibling::B]"}, "its match reads following-sibling::"},
		{match.Rule{Match: "xs/A[1]"}, "its match reads a position among siblings"},
		{match.Rule{Match: "C[one]//A"}, "its match reads an ancestor's other children"},
		{match.Rule{Match: "A", Where: "//B"}, "its where reads an absolute path"},
		{match.Rule{Match: "A", Where: ".. = 'x'"}, "its where reads the text beneath an ancestor"},
		{match.Rule{Match: "A", Let: map[string]string{"X": "ancestor::B"}}, "its let X reads a node outside the match"},
	} {
		want := []match.Walk{{Rules: []string{"r0", "r1", "r2", "r3"}}}
		if c.reason != "" {
			want = []match.Walk{{Rules: []string{"r0", "r1"}}, {[]string{"r2", "r3"}, "r2 must wait until r1 has rewritten the whole tree: " + c.reason}}
		}
		if got := compile(t, numbered(c.rule, on("B", remove), c.rule, c.rule)...).Walks(); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", c.rule.Match, got, want)
		}
	}
}

func TestFailuresAreSortedAndLeaveTheNode(t *testing.T) {
	refuse := func(*match.Match) ([]dom.Node, error) { return nil, errors.New("no") }
	tree := toyTree("C(A)[B]")
	result, err := compile(t, numbered(on("B", refuse), on("A", duplicate), on("C", remove))...).Run(tree, match.Options{})
	want := "toy:1:1: rule r2: cannot delete the root\n" +
		"toy:1:3: rule r1: cannot put 2 nodes in place of the one of C, which holds only one\n" +
		"toy:1:6: rule r0: no"
	if fmt.Sprint(err) != want || fmt.Sprint(tree.Root) != "C(A)[B]" || result.Changed {
		t.Errorf("got %v and\n%v", tree.Root, err)
	}
	if _, err := compile(t).Run(tree, match.Options{Until: "x"}); fmt.Sprint(err) != `there is no rule "x"` {
		t.Errorf("an unknown Until gave %v", err)
	}
}

func TestFreshNames(t *testing.T) {
	names := func(source string) (names []string) {
		note := func(m *match.Match) error {
			names = append(names, m.Fresh("tmp"))
			return nil
		}
		tree := toyTree("C[A[B] A[B]]")
		tree.Source += source
		if _, err := compile(t, numbered(on("A", duplicate), match.Rule{Match: "B", Visit: note}, match.Rule{Match: "B", Visit: note})...).Run(tree, match.Options{}); err != nil {
			t.Fatal(err)
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	first := names("")
	if len(first) != 8 || !slices.Equal(first, names("")) {
		t.Errorf("want 8 names, the same on each run; got %v", first)
	}
	if slices.Contains(names(" "+first[0]), first[0]) {
		t.Errorf("%s is given although the source has it", first[0])
	}
}

func TestFaultyRules(t *testing.T) {
	for want, rule := range map[string]match.Rule{
		"match:1:3: a rule matches nodes, and xs is not one; write xs/* for the nodes in that field":   {Match: "A/xs"},
		"match:1:4: a rule matches nodes, not attributes; write [@v]":                                  {Match: "A/@v"},
		"match:1:3: a match can only step down; put parent:: in square brackets or in `where`":         {Match: "A/.."},
		"match:1:4: a match must be a path to nodes; put a condition in square brackets or in `where`": {Match: "@v = 1"},
		"match:1:9: in a match, a position can only count among siblings":                              {Match: "(A | B)[1]"},
		"match:1:1: this matches no node; end it with a kind or *":                                     {Match: "/"},
		"match:1:1: expected an expression, but the XPath ends":                                        {},
		"where:2:2: $nams is not defined; did you mean $names?":                                        {Match: "A", Where: "@v =\n $nams", Vars: map[string][]string{"names": nil}},
		"let Y:1:1: $X depends on itself":                                                              {Match: "A", Let: map[string]string{"X": "$Y", "Y": "$X"}},
		`facts:1:1: there is no fact "tag"; did you mean tags?`:                                        {Match: "A", Facts: []string{"tag"}},
		"id:1:1: another rule has this id":                                                             {ID: "good", Match: "A"},
	} {
		if rule.ID == "" {
			rule.ID = "bad"
		}
		_, err := match.Compile(toySchema, toyFacts, []match.Rule{{ID: "good", Match: "A"}, rule})
		if fault, _ := errors.AsType[*match.SyntaxError](err); fault == nil || fault.Index != 1 || fault.Error() != "rule "+rule.ID+": "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOnePhaseServesManyTrees(t *testing.T) {
	phase := compile(t, numbered(on("C//A[xs/B/@v = '1']", splice), on("B[@v = //C/@v]", rename(kindA, "")))...)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			tree := toyTree("C1[A[B1 B2] A]")
			if _, err := phase.Run(tree, match.Options{}); fmt.Sprint(tree.Root) != "C1[A B2 A]" || err != nil {
				t.Errorf("got %v, %v", tree.Root, err)
			}
		})
	}
	group.Wait()
}

func TestTooDeepATreeIsRefused(t *testing.T) {
	root := newToy(kindA, "")
	for range 200_001 {
		root = newToy(kindA, "", root)
	}
	_, err := compile(t, numbered(on("B", remove))...).Run(&dom.Tree{Name: "toy", Schema: toySchema, Root: root}, match.Options{})
	if !strings.Contains(fmt.Sprint(err), "more than 200000 levels deep") {
		t.Errorf("got %v", err)
	}
}
