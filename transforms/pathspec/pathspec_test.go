package pathspec

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	files := []string{"a.py", "src/a.py", "src/cli.py", "src/tests/a.py", "lib/src/a.py"}
	for lines, want := range map[string]string{
		"":                   "a.py src/a.py src/cli.py src/tests/a.py lib/src/a.py",
		"src/ !src/cli.py":   "src/a.py src/tests/a.py lib/src/a.py",
		"./src !tests":       "src/a.py src/cli.py",
		"!src/ cli.py":       "a.py src/cli.py",
		"src/**/a.py /a.py":  "a.py src/a.py src/tests/a.py",
		"project home a.py/": "",
	} {
		patterns, err := Parse("/home/project", strings.Fields(lines))
		var got []string
		for _, file := range files {
			if patterns.Select("/home/project/" + file) {
				got = append(got, file)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q selects %q, not %q; %v", lines, got, want, err)
		}
	}
}
