package transforms_test

import (
	"strings"
	"testing"

	"github.com/pleach/pleach/transforms"
)

func TestDialectsOfARuleFile(t *testing.T) {
	for _, text := range []string{
		"\uFEFF{\r\n\t\"rules\"\n:[{\"id\":\"a\",\"pattern\":\"f()\",\"priority\":2,\"message\":\"a\\/b \\ud83d\\ude00\"}]}",
		"# rules\n%YAML 1.2\n---\nrules: [{id: a, pattern: f(), priority: 2, message: a/b 😀}]",
		"{\"rules\": [{\"id\": \"a\", \"pattern\": \"f()\", \"priority\": 2, \"message\": \"a/b 😀\"},]} # only YAML allows this",
	} {
		_, rules, err := transforms.ReadRules("r.json", []byte(text))
		if err != nil || len(rules) != 1 || rules[0].Message != "a/b 😀" || rules[0].Priority != 2 {
			t.Errorf("%q gives %+v, %v", text, rules, err)
		}
	}
}

func TestWhatVersion1ReadIsStillRead(t *testing.T) {
	phase, err := transforms.Parse("r.yml", []byte(`rules:
  - {id: a, match: "p:Add", replace: -, vars: {signs: &signs [+, -]}, message: see:, where: "\'+\' = $signs"}
  - id: b
    pattern: |# a comment
      f()
    vars: {signs: *signs}
    message: "it"# too
`))
	if err != nil {
		t.Fatal(err)
	}
	a, b := phase.Rules[0], phase.Rules[1]
	if got := strings.Join([]string{*a.Replace, a.Message, a.Where, b.Pattern, b.Vars["signs"][1], b.Message}, "|"); got != "-|see:|'+' = $signs|f()\n|-|it" {
		t.Errorf("got %q", got)
	}
}

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	for line, want := range map[string]string{
		"   message: short":    "r.yml:6:4: rule b: invalid YAML: did not find expected '-' indicator (the line is not indented",
		"    replace: *args":   "r.yml:6:14: rule b: invalid YAML: unknown anchor",
		`    message: "a" b`:   "r.yml:6:18: ",
		`    message: "open`:   "r.yml:6:14: ",
		"    vars: {a: [open":  "r.yml:6:15: ",
		"    message":          "r.yml:6:5: ",
		"    message: é\xff":   "r.yml:6:15: ",
		"    fresh: &a [*a]":   "r.yml:6:16: the alias *a lies within",
		`    message: "a\q\n"`: "r.yml:6:16: ",
	} {
		text := "rules:\n  - id: a\n    pattern: f()\n  - id: b\n    pattern: g()\n" + line + "\n  - id: c\n    pattern: h()\n"
		for _, text := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if _, err := transforms.Parse("r.yml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", line, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"{\"rules\": [\n {\"id\": \"é\" \"pattern\": 1}]}": "r.json:2:13: invalid JSON",
		"{\"rules\": [\n {\"id\": \"é\", \"patern\": 1}]}": "r.json:2:14: rule é: unknown key",
	} {
		if _, err := transforms.Parse("r.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
