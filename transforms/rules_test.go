package transforms

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom/python"
)

func mustLoad(t testing.TB, name string) *Phase {
	t.Helper()
	phase, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return phase
}

// rewrite runs the text of a rule file on code.
func rewrite(rules, code string) (string, error) {
	phase, err := Parse("r.yml", []byte(rules))
	if err != nil {
		return "", err
	}
	return rewriteWith(phase, code, Options{})
}

func rewriteWith(phase *Phase, code string, options Options) (string, error) {
	tree, err := phase.Language.Parse("a.py", []byte(code))
	if err != nil {
		return "", err
	}
	if _, err := phase.Run(tree, options); err != nil {
		return "", err
	}
	text, err := phase.Language.Print(tree)
	return string(text), err
}

func TestRulesPassTheirOwnTests(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.yml")
	for _, name := range append(names, Packs()...) {
		results := mustLoad(t, name).Test()
		if len(results) == 0 {
			t.Errorf("%s has no tests", name)
		}
		for _, result := range results {
			if result.Failure != "" {
				t.Errorf("%s:%d: %s: %s", name, result.Line, result.Rule, result.Failure)
			}
		}
	}
}

func TestEveryRuleOfAPackHasAHitANearMissAndAnEntryInTheManual(t *testing.T) {
	for _, pack := range Packs() {
		manual, err := os.ReadFile("../docs/" + pack + ".md")
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range mustLoad(t, pack).Rules {
			hits := slices.ContainsFunc(rule.Tests, func(e Example) bool { return e.Out != nil })
			misses := slices.ContainsFunc(rule.Tests, func(e Example) bool { return e.Out == nil })
			if !hits || !misses || rule.Description == "" || !strings.Contains(string(manual), "| `"+rule.ID+"` |") {
				t.Errorf("%s of %s lacks one of those, or a description", rule.ID, pack)
			}
		}
	}
}

func TestMistakesInRuleFilesNameTheirLineAndRule(t *testing.T) {
	const rule = "rules:\n- id: r\n  pattern: f($X)\n"
	for text, want := range map[string]string{
		"":                                          "r.yml:1:1: the file is empty",
		"- id: r":                                   "r.yml:1:1: a rule file needs its list of rules",
		"rule: []":                                  `r.yml:1:1: unknown key "rule"`,
		"rules: {id: r}":                            "r.yml:1:8: rules: expected a list",
		"language: c\nrules: []":                    `r.yml:1:11: language: "c" is not`,
		"rules: []\n---\nrules: []":                 "one YAML document",
		"rules:\n- pattern: f()":                    "r.yml:2:3: a rule needs an id",
		"rules:\n- id: a b\n  match: p:Call":        "r.yml:2:7: rule a b: id: an id cannot hold",
		"rules:\n- id: r":                           "r.yml:2:3: rule r: a rule needs a match or a pattern",
		"rules:\n- id: r\n  match: p:Cal":           "r.yml:3:10: rule r: match: ",
		"rules:\n- id: r\n  pattern: f(":            "r.yml:3:12: rule r: pattern: ",
		"rules:\n- id: r\n  pattern: $$$A":          "r.yml:3:12: rule r: pattern: there is no code",
		"rules:\n- id: r\n  pattern: a$B":           "r.yml:3:12: rule r: pattern: ",
		"rules:\n- id: r\n  pattern: f($$$A, $$$B)": "nothing says where $$$A ends",
		"rules:\n- id: r\n  pattern: f($A, $$$A)":   "$A and $$$A cannot have the same name",
		rule + "  replace: a: b":                    "r.yml:4:13: rule r: invalid YAML",
		rule + "\treplace: g()":                     "rule r: invalid YAML",
		rule + "  where: @callee":                   "r.yml:4:10: rule r: invalid YAML: found character that cannot start any token (put a text in quotes",
		"rules:\n\t- id: r":                         "indent with spaces",
		"```yaml\n" + rule:                          "Markdown fence",
		rule + "  message: caf\xe9 noir":            "save the file as UTF-8",
		"rules:\n- id:\u00A0r\n  match: p:Call":     "no-break space",
		"rules:\n- id: r\n  pattern: import a.$B":   "a.$B cannot be matched in parts",
		rule + "  replace: 'except* E: pass'":       "r.yml:4:12: rule r: replace: ",
		rule + "  replace: '# gone'":                "a comment needs some code",
		rule + "  fix: g()":                         `r.yml:4:3: rule r: unknown key "fix"`,
		rule + "  pattern: g()":                     `r.yml:4:3: rule r: the key "pattern" is given twice`,
		rule + "  match: p:Call":                    "rule r: pattern: give a match or a pattern, not both",
		rule + "  replace:":                         `r.yml:4:11: rule r: replace: has no value; write ""`,
		rule + "  replace: [$X]":                    "r.yml:4:12: rule r: replace: expected text",
		rule + "  replace: g($X":                    "r.yml:4:12: rule r: replace: ",
		rule + "  replace: |\n    a\n    g(1 2)":    "r.yml:6:",
		rule + "  replace: g($Y)":                   "r.yml:4:12: rule r: replace: $Y is not bound",
		rule + "  replace: g($_)":                   "r.yml:4:12: rule r: replace: $_ is not bound",
		rule + "  message: no $Y":                   "r.yml:4:12: rule r: message: $Y is not bound",
		rule + "  where: $Y":                        "r.yml:4:10: rule r: where: ",
		rule + "  where: arg/*/@i = 1":              "r.yml:4:10: rule r: where: ",
		rule + "  let: {X: func}":                   "r.yml:4:8: rule r: let: $X is defined twice",
		rule + "  let:\n    A: func\n    B: fnuc":   "r.yml:6:8: rule r: let B: ",
		rule + "  priority: high":                   "r.yml:4:13: rule r: priority: expected a whole number",
		rule + "  severity: fatal":                  `r.yml:4:13: rule r: severity: "fatal" is not`,
		rule + "  imports: [import a]":              "a rule that replaces nothing needs no imports",
		rule + "  replace: a\n  imports: [os]":      "r.yml:5:12: rule r: imports: each entry must be one import",
		rule + "  tests: [{out: a}]":                "r.yml:4:11: rule r: a test needs its code",
		rule + "- id: r\n  pattern: g()":            "r.yml:4:7: rule r: id: already used by the rule at line 2",
		rule + "  replace: $Y\n- id: s\n  match: (": "not bound by the pattern or by `let`\nr.yml:6:10: rule s: match: ",
	} {
		if _, err := Parse("r.yml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestRewritesThatCannotStandAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`pattern: f(), replace: ""`, "x = f()", "a.py:1:5: rule r: "},
		{`match: keys/*, replace: ""`, "{1: 2}", "rule r: "},
		{`pattern: x, replace: f()`, "x = 1", "a.py:1:1: rule r: the result is not Python: f() cannot be assigned to"},
		{`match: "p:Call", replace: pass`, "x = f()", "rule r: the new code is of kind Pass, but its place takes expr"},
		{`pattern: "f($$$A)", replace: "-$$$A"`, "f(1, 2)", "$$$A holds 2 nodes, but its place takes one"},
		{`pattern: "f($$$A)", replace: "f($$$A, k=1)"`, "f(k=2)", "the keyword k is given twice"},
		{`pattern: "lambda $$$P: $E", replace: "lambda k, $$$P: $E"`, "lambda *k: 1", "the parameter k is there twice"},
		{`pattern: "f($$$A)", replace: 'f"{$$$A}"'`, "f(*a)", "can't use starred expression here"},
		{`pattern: "f($A)", replace: "x.$A"`, "f(1)", "$A must be one name"},
		{`pattern: f(), replace: re.x, imports: import re`, "def g(re):\n  f()", "a.py:1:7: rule r needs `import re`, but re is bound"},
		{`pattern: f(), replace: re.x, imports: import re`, "re = 1\nf()", "a.py:1:1: rule r needs `import re`"},
	} {
		if got, err := rewrite("rules: [{id: r, "+c[0]+"}]", c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s on %q: got %q and %v, want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestRuleFilesAsEditorsSaveThem(t *testing.T) {
	const rules = "rules:\n- id: r\n  pattern: |\n    é($X)\n  replace: |\n    if $X:\n        日本('''a\n    b''')\n"
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range rules {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	for _, text := range []string{rules, "\uFEFF" + rules, strings.ReplaceAll(rules, "\n", "\r\n"), string(utf16), "---\n" + rules + "---\n"} {
		if got, err := rewrite(text, "é(1)\n"); got != "if 1:\n    日本('''a\nb''')\n" {
			t.Errorf("%q: got %q and %v", text, got, err)
		}
	}
}

func TestAnImportGoesBelowTheHeaderButAboveAStatementsOwnComment(t *testing.T) {
	// The import belongs at the bar.
	for _, top := range []string{"|", "#!/bin/python\n|", "# licence\n\n|", "# licence\n\n# more\n\n|# about f\n", "\n# coding: utf-8\n|"} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			code := strings.NewReplacer("|", "", "\n", end).Replace(top + "f()\n")
			want := strings.NewReplacer("|", "import a"+end, "\n", end).Replace(top + "a.f()\n")
			if got, err := rewrite("rules: [{id: r, pattern: f(), replace: a.f(), imports: import a}]", code); got != want {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		}
	}
}

func TestFreshNamesAreDistinctAndUnused(t *testing.T) {
	got, err := rewrite(`rules: [{id: r, pattern: "f($X)", fresh: T, replace: "($T := $X) * $T"}]`, "f(f(a)), f(b)")
	if err != nil {
		t.Fatal(err)
	}
	tree, _ := python.Parse("", []byte(got))
	uses := map[string]int{}
	tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
		if n.Kind == python.Name {
			uses[n.Str(python.FID)]++
		}
		return true
	})
	if counts := slices.Sorted(maps.Values(uses)); !slices.Equal(counts, []int{1, 1, 2, 2, 2}) {
		t.Errorf("got %s", got)
	}
}

func TestTheSchemaHasTheKeysThatRuleFilesDo(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions struct{ Rule, Test, Case, ItemRule, Items object }
	}
	data, err := os.ReadFile("../docs/rules.schema.json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	got := [][]string{slices.Sorted(maps.Keys(schema.Properties))}
	for _, definition := range []object{schema.Definitions.Rule, schema.Definitions.Test, schema.Definitions.Case, schema.Definitions.ItemRule, schema.Definitions.Items} {
		got = append(got, slices.Sorted(maps.Keys(definition.Properties)))
	}
	for i, keys := range [][]string{fileKeys, ruleKeys, exampleKeys, caseKeys, itemKeys, eachKeys} {
		if want := slices.Sorted(slices.Values(keys)); !slices.Equal(got[i], want) {
			t.Errorf("the schema has %v, want %v", got[i], want)
		}
	}
}

// FuzzRule requires that no rule panics, and that fusing it with itself changes nothing.
func FuzzRule(f *testing.F) {
	for _, rule := range mustLoad(f, "testdata/python.yml").Rules {
		if rule.Pattern != "" && rule.Replace != nil {
			f.Add(rule.Pattern, rule.Where, *rule.Replace, rule.Tests[0].In)
		}
	}
	f.Fuzz(func(t *testing.T, pattern, where, replace, code string) {
		rules := []Rule{{ID: "a", Pattern: pattern, Where: where, Replace: &replace}, {ID: "b", Pattern: pattern, Replace: &replace}}
		phase, err := NewPhase("fuzz", Python(), rules)
		if err != nil || len(replace)+len(code) > 400 || strings.Count(replace, "$") > 6 {
			return
		}
		outcome := func(options Options) string {
			text, err := rewriteWith(phase, code, options)
			return fmt.Sprint(text, err != nil)
		}
		if fused, sequential := outcome(Options{}), outcome(Options{Sequential: true}); fused != sequential {
			t.Errorf("fused gives %q, sequential %q", fused, sequential)
		}
	})
}
