package match_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/xpath"
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"pgregory.net/rapid"
)

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parsePython(t testing.TB, source string) *dom.Tree {
	tree, err := python.Parse("a.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// TestRecordedAnswers compares with libxml2: see testdata/record.py.
func TestRecordedAnswers(t *testing.T) {
	tree, numbers := parsePython(t, readFile(t, "testdata/sample.py.txt")), map[dom.Node]int{}
	dom.Walk(tree.Schema, tree.Root, func(n dom.Node) bool {
		numbers[n] = len(numbers)
		return true
	})
	for line := range strings.Lines(readFile(t, "testdata/answers.txt")) {
		query, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		var got []string
		for _, hit := range selectIn(t, tree, dom.Facts{}, query, nil) {
			switch {
			case hit.Values != nil && hit.End == 0:
				got = append(got, "="+hit.Values[0])
			case hit.Values != nil:
				got = append(got, fmt.Sprint(numbers[hit.Node], "@", hit.Attribute))
			default:
				got = append(got, strings.TrimSuffix(fmt.Sprint(numbers[hit.Node], ".", hit.Field), "."))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", query, strings.Join(got, " "), want)
		}
	}
}

// texts gives the source of each node, or each value.
func texts(tree *dom.Tree, hits []match.Hit) string {
	var all []string
	for _, hit := range hits {
		if hit.Values == nil {
			all = append(all, tree.Source[hit.Start:hit.End])
		} else {
			all = append(all, strings.Join(hit.Values, "+"))
		}
	}
	return strings.Join(all, "; ")
}

// viaNavigator is texts by way of antchfx/xpath.
func viaNavigator(t rapid.TB, tree *dom.Tree, query string) string {
	compiled, err := xpath.Compile(query)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	value := compiled.Evaluate(dom.NewNavigator(tree, "tags"))
	nodes, isSet := value.(*xpath.NodeIterator)
	if !isSet {
		return fmt.Sprint(value)
	}
	var all []string
	for nodes.MoveNext() {
		head := nodes.Current().(*dom.Navigator).Node().Head()
		all = append(all, tree.Source[head.Start:head.End])
	}
	return strings.Join(all, "; ")
}

// These are the reason that antchfx/xpath is never given a path. A row that
// an upgrade mends fails here, so that docs/xpath.md can be corrected.
func TestQueriesThatAntchfxGetsWrong(t *testing.T) {
	tree := parsePython(t, "f(g(a), b)\nh(c, c)\n")
	for query, want := range map[string]string{
		"//p:Call[args/*[1]/@id = args/*[2]/@id]":                "h(c, c)",
		"count(//p:Call[count(args/*[1]) = count(func)])":        "3",
		"//p:Name[following::p:Name/@id = @id]":                  "c",
		"count(//p:Call[(args/*)[1]])":                           "3",
		"string(//p:Name[@id='a']/ancestor::p:Call/@col_offset)": "0",
		"name((//p:Name[@id='a']/ancestor::*)[1])":               "p:Module",
		"/descendant::p:Call[args/p:Name/@id='a']//p:Name":       "g; a",
		"count(//p:*)":               "20",
		"number('1e3')":              "NaN",
		"replace('a', '(a)', '$$1')": "$1",
		"//args/*":                   "g(a); a; b; c; c",
	} {
		if got := texts(tree, selectIn(t, tree, dom.Facts{}, query, nil)); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
		if viaNavigator(t, tree, query) == want {
			t.Errorf("%s: antchfx/xpath now gets this right", query)
		}
	}
}

// Within the subset that antchfx/xpath gets right, it checks the engine, and the engine checks the navigator.
func TestAgreesWithAntchfx(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var condition func(depth int) string
		path := func(depth int) string {
			var steps []string
			for range pick(t, 1, 2, 2, 3) {
				step := pick(t, "", "", "", "self::", "parent::", "ancestor::", "following-sibling::", "preceding-sibling::") + pick(t, "*", "*", "*", "t:A", "xs", "one")
				if depth > 0 && pick(t, true, false, false) {
					step += "[" + condition(depth-1) + "]"
				}
				steps = append(steps, step)
			}
			return strings.Join(steps, "/")
		}
		condition = func(depth int) string {
			form := pick(t, "%s", "%s/@v = '1'", "%s/@tags = 'B'", "not(%s)", "count(%s) > 1", "%s or @v = 0", "@v = %s/@v")
			return fmt.Sprintf(form, path(depth))
		}
		tree, query := toyTree(randomTree(t, 3)), "count(//*["+condition(2)+"][@tags])"
		if got, want := texts(tree, selectIn(t, tree, toyFacts, query, nil)), viaNavigator(t, tree, query); got != want {
			t.Fatalf("%s on %v: got %s, want %s", query, tree.Root, got, want)
		}
	})
}

func TestBeyondXPath1(t *testing.T) {
	tree, vars := toyTree("C1[A2 B3{A1}]"), map[string][]string{"some": {"3", "2", "3"}, "none": nil}
	for query, want := range map[string]string{
		"//AB/@v":                           "2; 3; 1",
		"//*[@v = $some]":                   "A2; B3{A1}",
		"//*[@v = $none or @v != $none]":    "",
		"count($some[. > 2])":               "1",
		"$some":                             "3; 2",
		"//A/@tags":                         "2+A; 1+A",
		"//B/@tags[. != 'B']":               "3",
		"//*[@tags = /C/@tags]/@v":          "1; 1",
		"concat(/C/@tags, count(/C/@tags))": "1 C2",
		"count(/C/@*)":                      "1",
		"/C/xs":                             "A2 B3{A1}",
		"string-join(//@v, '-')":            "1-2-3-1",
		"//t:*[matches(name(), '^t:[BC]$')][ends-with(@v, 3)]":                                                                     "B3{A1}",
		"replace(upper-case('ab-cd'), '(\\w+)-(\\w+)', '$2x$1 $$')":                                                                "CDxAB $",
		"concat(1 div 0, 0 div 0, -0, 1 div 8, round(-2.5), 1000000 * 1000000 * 1000000000)":                                       "InfinityNaN00.125-21000000000000000000000",
		"concat(1 div round(-0.2), -1 div 0 + 1, 5 mod -2, 0.1 + 0.2, substring('abc', -1 div 0), substring('é日c', 1.5, 1 div 0))": "-Infinity-Infinity10.30000000000000004abc日c",
		"concat(translate('aéb', 'éa', \"'\"), normalize-space(' \ta\n b'), string-length('日\x00'), starts-with('', ''))":          "'ba b2true",
		"concat(number('1e3'), number('+1'), number(' -.5 '), number('.'))":                                                        "NaNNaN-0.5NaN",
	} {
		if got := texts(tree, selectIn(t, tree, toyFacts, query, vars)); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestFactsAreComputedOnlyWhenNamed(t *testing.T) {
	var asked []string
	facts := dom.Facts{Defs: []dom.FactDef{{Name: "a"}, {Name: "b"}}, Compute: func(_ *dom.Tree, names []string) error {
		asked = append(asked, fmt.Sprint(names))
		return nil
	}}
	for _, query := range []string{"//@*", "//A[@b]"} {
		selectIn(t, toyTree("A"), facts, query, nil)
	}
	if !slices.Equal(slices.Compact(asked), []string{"[b]"}) {
		t.Errorf("computed %v", asked)
	}
}

var faultyQueries = map[string]string{
	"//p:Call adn //p:Name":             `1:10: expected an operator or the end, found "adn"`,
	"//p:Call]":                         `1:9: expected an operator or the end, found "]"`,
	"//p:Call[":                         "1:10: expected an expression, but the XPath ends",
	"1e3":                               `1:2: expected an operator or the end, found "e3"`,
	"//p:Name[@id == 'é']":              "1:14: XPath has no ==; write =",
	"//p:Name[@id = 'é' and\n @id = 'x": "2:8: this string has no closing '",
	"//p:Cal":                           "1:3: there is no kind p:Cal; did you mean p:Call?",
	"//functiondef":                     `1:3: there is no field or kind "functiondef"; did you mean p:FunctionDef?`,
	"//p:Call/function":                 `1:10: there is no field or kind "function"; did you mean func?`,
	"//p:Call/p:args":                   "1:10: args is a field, not a kind; leave out the p:",
	"//p:Name/id":                       "1:10: id is an attribute; did you mean @id?",
	"//p:Call/@func":                    "1:11: func is a field, not an attribute; leave out the @",
	"//@linno":                          "1:4: no kind has an attribute @linno; did you mean @lineno?",
	"//go:Ident":                        `1:3: unknown prefix "go": the kinds of pleach:python have the prefix "p"`,
	"//p:Call/processing-instruction()": "1:10: a syntax tree has no processing-instruction() nodes",
	"//p:Call/name()":                   "1:10: a step cannot be a call; write name(path)",
	"//ancester::*":                     `1:3: there is no axis "ancester"; did you mean ancestor?`,
	"startswith('a', 'b')":              "1:1: there is no function startswith(); did you mean starts-with?",
	"count()":                           "1:1: too few arguments: count() needs 1, not 0",
	"count(1)":                          "1:7: count() needs nodes, not a number",
	"1 | 2":                             "1:1: | needs nodes, not a number",
	"matches('a', @id)":                 "1:14: matches() needs its regular expression in quotes",
	"group(1)":                          "1:1: group() belongs in the third argument of replace-each()",
	"replace-each(@id, 'a', group(1))":  "1:30: group() needs the number of a group, from 0 to 0",
	"replace('a', '(', '')":             "1:14: error parsing regexp: missing closing ): `(`",
	"1\u00A0+ 1":                        "1:2: a no-break space stands where a plain one should",
	"$x":                                "1:1: $x is not defined",
	strings.Repeat("(", 300):            "1:201: an XPath may nest at most 200 brackets",
}

func TestFaultyQueries(t *testing.T) {
	for query, want := range faultyQueries {
		if _, err := match.CompileQuery(python.Schema, dom.Facts{}, query, nil); fmt.Sprint(err) != "xpath:"+want {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}

// FuzzXPath gives any text to the engine as a query and as each part of a rule.
// It must be refused with a position, or run, fused just as sequentially.
func FuzzXPath(f *testing.F) {
	for _, form := range slices.Concat(downward, upward, sideways, inwardPaths, outwardPaths, linearPatterns) {
		f.Add(strings.NewReplacer("K", "A", "F", "xs", "V", "'1'", "P", "@v").Replace(form))
	}
	f.Add("$set[string-length(.) = last()] != substring(translate(name(..), 'a', ''), -1 mod 2, sum(@*)) or matches(text(), '.')")
	for query := range faultyQueries {
		f.Add(query)
	}
	vars := map[string][]string{"set": {"1", "2"}}
	f.Fuzz(func(t *testing.T, text string) {
		const tree = "C1(A2[B1])[A1(A1) B2{C0} A0]"
		if strings.Count(text, "[")+strings.Count(text, "(") > 6 {
			text = text[:len(text)/2] // nested searches cost exponential time, as in any XPath
		}
		accepted := func(err error) bool {
			if fault, _ := errors.AsType[*match.SyntaxError](err); err != nil && (fault == nil || fault.Line < 1 || fault.Col < 1) {
				t.Fatalf("an error without a position: %v", err)
			}
			return err == nil
		}
		if _, err := match.CompileQuery(toySchema, toyFacts, text, vars, toyFunctions...); accepted(err) {
			selectIn(t, toyTree(tree), toyFacts, text, vars)
		}
		report := func(m *match.Match) error {
			m.Report(m.Node, fmt.Sprint(m.Nodes("X"), m.Values("X")))
			return nil
		}
		for _, rule := range []match.Rule{{Match: text}, {Match: "t:*", Where: text}, {Match: "AB", Let: map[string]string{"X": text}}} {
			rule = withNames(rule)
			rule.Visit, rule.Apply = report, wrap(kindB, "1")
			phase, err := match.Compile(toySchema, toyFacts, numbered(on("B[@v = 1]", duplicate), rule, on("A[@v = 1]", remove)))
			if !accepted(err) {
				continue
			}
			got, _ := outcome(t, phase, toyTree(tree), match.Options{})
			if want, _ := outcome(t, phase, toyTree(tree), match.Options{Sequential: true}); got != want {
				t.Fatalf("%+v\nfused:\n%s\nsequential:\n%s", rule, got, want)
			}
		}
	})
}
