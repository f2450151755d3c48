package transforms

import (
	"fmt"
	"strings"
	"testing"
)

func TestMistakesInListsAndXMLNameTheirLine(t *testing.T) {
	const rule = "rules:\n- id: r\n  pattern: f($X, $$$A)\n"
	const items = rule + "  replace: g($$$A)\n  each:\n    A:\n"
	for text, want := range map[string]string{
		"rules:\n- id: r\n  pattern:\n  - f()\n  - g(":                             "r.yml:5:5: rule r: pattern: ",
		"rules:\n- id: r\n  pattern: [$A, $B]":                                     "r.yml:3:12: rule r: pattern: this is a list of patterns",
		"rules:\n- id: r\n  pattern: [f($X), g()]\n  replace: $X":                  "r.yml:4:12: rule r: replace: $X is not bound",
		"rules:\n- id: r\n  cases:\n  - {pattern: f()}\n  - {match: p:Cal}":        "r.yml:5:13: rule r: match: there is no kind",
		"rules:\n- id: r\n  cases: [{pattern: f(), imports: os}]":                  `unknown key "imports"; a case has`,
		"repeat: often\nrules: []":                                                 "r.yml:1:9: repeat: expected true or false",
		"language: go\n" + rule + "  signature: (a)":                               "calls in go have no named arguments",
		rule + "  cases: [{pattern: f()}]":                                         "a rule with cases leaves",
		rule + "  signature: a, b":                                                 "r.yml:4:14: rule r: signature: expected a parameter list",
		rule + "  signature: (x)":                                                  "signature: $X is defined twice",
		rule + "  signature: (url, URL)":                                           "two parameters would both be $URL",
		rule + "  where: like('g(')":                                               "r.yml:4:10: rule r: where: like(): ",
		rule + "  where: like($X)":                                                 "like() needs its argument in quotes",
		rule + "  where: like('a; b')":                                             "not a run of statements",
		rule + "  where: \"@lineno[like('a')]\"":                                   "like() tests a node, not text",
		rule + "  where: like('$T')\n  fresh: T":                                   "$T is made only once the rule has matched",
		rule + "  let: {Y: \".//*[like('$Y')]\"}":                                  "$Y depends on itself",
		rule + "  where: lookup($v, 'a')\n  vars: {v: [a]}":                        "lookup() needs a variable that is a mapping",
		rule + "  compute: {Y: fold}":                                              `the language python has no function "fold"`,
		rule + "  replace: g()\n  each: {B: {join: $LEFT}}":                        "r.yml:5:13: rule r: each B: the rule has no list $B",
		rule + "  replace: g()\n  each: {A: {join: $LEFT}}":                        "each A: no template uses $A",
		items + "      join: $LEFT + $MIDDLE":                                      "r.yml:7:13: rule r: each A join: $MIDDLE is not bound",
		items + "      nest: x":                                                    "give `rules`, `join` or both",
		items + "      rules:\n      - {pattern: $Y, where: fnuc}":                 "r.yml:8:30: rule r: where: ",
		items + "      rules:\n      - {pattern: $Y, replace: $INNER}":             "r.yml:8:32: rule r: replace: $INNER is not bound",
		rule + "  build: <p:Name id='a'/>\n  replace: a":                           "give `replace` or `build`",
		rule + "  build: <p:Nam/>":                                                 "r.yml:4:10: rule r: build: <p:Nam> is not a kind",
		rule + "  build: <go:Name/>":                                               "have the prefix p",
		rule + "  build: <p:Name name='a'/>":                                       "Name does not have an attribute name; it has id",
		rule + "  build: <p:Name id='$Y'/>":                                        "build: $Y is not bound",
		rule + "  build: <p:Await/>":                                               "<p:Await> needs a node in <value>",
		rule + "  build: <p:Await>$X</p:Await>":                                    "put it in one of its fields",
		rule + "  build: <p:Await><value><p:Add/></value></p:Await>":               "<value> of Await takes expr, not Add",
		rule + "  build: <copy/>":                                                  "<copy> needs a node",
		rule + "  build: a < b":                                                    "in code, write < as &lt;",
		rule + "  build: |\n    <p:Await>\n      <value>$X</valu>\n    </p:Await>": "r.yml:6:10: rule r: build: invalid XML: </valu> closes nothing",
		rule + "  build: |\n    <p:Await><value>\n\n      g(1 2)\n    </value>":    "r.yml:7:10: rule r: build: ",
	} {
		if _, err := Parse("r.yml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestWhatListsAndXMLCannotMakeIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`pattern: f($$$A), build: <p:Await><value>$$$A</value></p:Await>`, "f(a, b)", "<value> of Await takes one node, not 2"},
		{`pattern: f($A), build: <p:Dict><keys>$A</keys></p:Dict>`, "f(a)", "Dict needs as many keys as values"},
		{`pattern: f($A), build: <p:Constant type="int" value="$A"/>`, "f(a)", `"a" is not a value of type int`},
		{`pattern: f($A), build: <p:Name/>`, "x = f(a)", "not Python"},
		{`pattern: f($A), build: <p:BoolOp><op><p:And/></op></p:BoolOp>`, "x = f(a)", "not Python"},
		{`pattern: f($A), build: <p:Thunk><value>$A</value></p:Thunk>`, "x = f(a)", "not Python"},
		{`pattern: f($A), build: <copy of="$A"><elts/></copy>`, "f(a)", "Name has no field <elts>"},
		{`match: p:Dict, let: {K: keys/*}, each: {K: {rules: [{pattern: $_, replace: ""}]}}`, "{1: 2}", "as many keys as values"},
		{`match: p:Name, let: {K: ../../args/*}, each: {K: {rules: [{pattern: a, replace: b}]}}`, "f(a)", "not within the match"},
		{`pattern: $O.$N, each: {N: {rules: [{pattern: a}]}}, replace: $N`, "a.b", "holds text, not nodes"},
	} {
		if got, err := rewrite("rules: [{id: r, "+c[0]+"}]", c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s on %q: got %q and %v, want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestRepeatStopsARuleThatDoubles(t *testing.T) {
	_, err := rewrite(`{repeat: true, rules: [{id: triple, pattern: f($X), replace: "f([$X, $X, $X])"}]}`, "f(x)")
	if err == nil || !strings.Contains(err.Error(), "triple") {
		t.Errorf("got %v", err)
	}
	if got, err := rewrite(`{repeat: true, rules: [{id: same, pattern: f($X), replace: f($X)}]}`, "f(x)"); got != "f(x)" {
		t.Errorf("a rule that changes nothing gives %q and %v", got, err)
	}
}

func TestALaterPhaseReadsTheTextThatTheEarlierLeft(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"python", "x = g( f( 1 ) ) * 2  # two\r\n", "x = ok * 2  # two\r\n"},
		{"go", "package p\n\nvar x = g(f(1)) * 2 // two\n", "package p\n\nvar x = ok * 2 // two\n"},
	} {
		language := LanguageNamed(c.language)
		tree, err := language.Parse("a", []byte(c.code))
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range []string{
			`pattern: f($X), replace: $X + 0x10`,
			`pattern: g($X), where: "translate(source($X), ' ', '') = '1+0x10' and comments() = 'two'", replace: ok`,
		} {
			var phase *Phase
			if phase, err = language.ParseRules("r.yml", []byte("rules: [{id: r, "+rule+"}]")); err == nil {
				_, err = phase.Run(tree, Options{})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if got, err := language.Print(tree); string(got) != c.want {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}

func TestListsAndXMLInGo(t *testing.T) {
	for _, c := range [][3]string{
		{`pattern: sum($$$A), each: {A: {rules: [{pattern: int($X), replace: $X}], join: $LEFT + $RIGHT}}, replace: $A`, "x = sum(int(a), b, c) * 2", "x = (a + b + c) * 2"},
		{`pattern: $M.Unlock(), where: "not(ancestor::go:DeferStmt) and ../../preceding-sibling::*[like('$M.Lock()')]", replace: $M.Release()`, "a.Lock()\n\tb.Unlock()\n\ta.Unlock()", "a.Lock()\n\tb.Unlock()\n\ta.Release()"},
		{`pattern: neg($X), build: <go:UnaryExpr op="-"><x>$X</x></go:UnaryExpr>`, "x = neg(a + b)", "x = -(a + b)"},
		{`match: "go:ExprStmt[comments() = 'drop']", replace: ""`, "a() /* drop */\n\tb()", "/* drop */\n\tb()"},
	} {
		file := func(body string) string { return "package p\n\nfunc f() {\n\t" + body + "\n}\n" }
		if got, err := rewrite("{language: go, rules: [{id: r, "+c[0]+"}]}", file(c[1])); got != file(c[2]) {
			t.Errorf("%s: got %q and %v", c[0], got, err)
		}
	}
}

func TestALanguageIsCheckedWhenItIsRegistered(t *testing.T) {
	twin := *Go()
	twin.Name = "other"
	for want, language := range map[string]*Language{
		"a name and a schema":   {Name: "empty"},
		"needs Parse and Print": {Name: "mute", Schema: twin.Schema, Extensions: []string{".mute"}},
		"already registered":    &twin,
	} {
		if err := Register(language); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzBuild requires that no XML panics, whether it is read, built or printed.
func FuzzBuild(f *testing.F) {
	for _, rule := range mustLoad(f, "testdata/build.yml").Rules {
		f.Add(rule.Build)
	}
	for _, kind := range Python().Schema.Kinds {
		f.Add(fmt.Sprintf("<p:%s/>", kind.Name))
		f.Add(fmt.Sprintf("<p:%s><value>$X</value></p:%[1]s>", kind.Name))
		f.Add(fmt.Sprintf("<p:%s><body>$X</body></p:%[1]s>", kind.Name))
	}
	f.Fuzz(func(t *testing.T, xml string) {
		for _, match := range []string{"p:Call", "p:Expr"} {
			let := map[string]string{"X": ".//args/*[1]", "TARGET": ".//args/*[1]", "VALUE": ".//args/*", "NAME": ".//func/*/@id", "BODY": ".", "OTHERS": "args/p:List"}
			if phase, err := NewPhase("fuzz", Python(), []Rule{{ID: "r", Match: match, Let: let, Build: xml}}); err == nil {
				if _, err := rewriteWith(phase, "f(a, 1)\n", Options{}); err != nil && !strings.HasPrefix(err.Error(), "a.py:1:") {
					t.Errorf("an error without a position: %v", err)
				}
			}
		}
	})
}
