package transforms

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhyNamesThePartThatFailsAndWhatItFound(t *testing.T) {
	const run = `pattern: "$F = open()\n$$$B\n$F.close()"`
	for _, c := range []struct{ rule, code, want string }{
		{`pattern: $F($P), where: "@callee = 'os.path.exists'"`, "import posixpath; posixpath.exists(p)", "where: @callee = 'os.path.exists' is false: @callee is 'posixpath.exists'"},
		{`pattern: log.warn($X)`, "log.warm(a)", "pattern: expected `log.warn`, found `log.warm`"},
		{`pattern: log.warn($X)`, "warn(a), log.warn(a, b)", "pattern: the pattern has no place for `b`"},
		{`pattern: log.warn($X)`, "log.warn()", "pattern: expected $X, but the list is empty"},
		{`pattern: log.warn($X)`, "log.warn(*a)", "pattern: $X takes only a plain positional item, not `*a`"},
		{`pattern: $X = $X + $N`, "a = b + 1", "pattern: $X is `a` in one place and `b` in another"},
		{`pattern: "f($$$A, timeout=$T, $$$B)"`, "f(h, a=1, timeot=3)", "pattern: expected `timeout=$T`, found `timeot=3`"},
		{`pattern: f($N), where: "$N/@type = 'int'"`, "f('a')", "where: $N/@type = 'int' is false: $N/@type is 'str'"},
		{`pattern: f($N), where: "count(args/*) = 1 and not(ancestor::p:For)"`, "for i in x: f(i)", "where: not(ancestor::p:For) is false: ancestor::p:For is p:For `for i in x: f(i)`"},
		{`pattern: f($N), where: "$N/@id = 'a'", replace: assert $N`, "f(b)", "where: $N/@id = 'a' is false: $N/@id is 'b'"},
		{`pattern: f($X), replace: assert $X`, "y = f(z)", "replace: the template is statements"},
		{`match: "p:Call[func/p:Name/@id = 'f'][args/*[like('$_ + 1')]]"`, "f(a + 2)", "match: like('$_ + 1') is false: found p:BinOp `a + 2`"},
		{`match: "p:ClassDef//p:Call"`, "f()", "match: p:ClassDef//p:Call is false: it stands at /p:Module/body/p:Expr/value/p:Call[1]"},
		{`pattern: f($$$_), signature: (a)`, "f(1, 2)", "signature: the call cannot be bound: it has too many"},
		{`pattern: f($$$A), each: {A: {join: $LEFT + $RIGHT}}, replace: $A`, "f()", "each: there is no item to join"},
		{`pattern: f(), paths: [src/]`, "f()", "paths: they leave this file out"},
		{`pattern: f()`, "f()  # pleach: ignore", "ignore: "},
		{run, "f = open()\ng = open()\ng.close()", "pattern: $F is `f` in one place and `g` in another"},
		{run + `, where: "not(following-sibling::*[like('use($F)')])"`, "f = open()\nuse(f)\nf.close()", "where: not(following-sibling::*[like('use($F)')]) is false: "},
		{run, "f = open()\nf.close()", "matches"},
		{`pattern: f($X), replace: assert $X`, "f(z)", "matches"},
	} {
		verdicts := whyOnFirstLine(t, "rules: [{id: r, "+c.rule+"}]", c.code)
		if len(verdicts) != 1 || !strings.HasPrefix(verdicts[0], "r near "+c.want) {
			t.Errorf("%s on %q:\n got %q\nwant %s", c.rule, c.code, verdicts, c.want)
		}
	}
}

func TestWhySeesWhatEarlierRulesMadeAndRanksTheMisses(t *testing.T) {
	got := whyOnFirstLine(t, `rules:
- {id: first, pattern: a($X), replace: "fetch($X, 1)"}
- {id: unrelated, pattern: other($X)}
- {id: second, pattern: "fetch($X, 2)"}
- {id: other-kind, pattern: $X + 1}`, "a(x)\na(y)")
	want := []string{"first near matches", "second near pattern: expected `2`, found `1`", "unrelated far pattern: expected `other`, found `fetch`"}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func whyOnFirstLine(t *testing.T, rules, code string) (texts []string) {
	t.Helper()
	phase, err := Parse("r.yml", []byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := phase.Language.Parse("a.py", []byte(code))
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := phase.Why(tree, 1, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range verdicts {
		nearness, outcome := "near", v.Key+": "+v.Reason
		if v.Nearness < NearMiss {
			nearness = "far"
		}
		if v.Key == "" {
			outcome = "matches"
		}
		texts = append(texts, v.Rule.ID+" "+nearness+" "+outcome)
	}
	return texts
}
