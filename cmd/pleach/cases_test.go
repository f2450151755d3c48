package main

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/charmap"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/dom/python"
)

// acceptanceCase is one table of a file in testdata/cases, whose README describes it.
type acceptanceCase struct {
	Args, Flags, Prints, Omits, Says, Includes []string
	Files, Leaves                              map[string]string
	Rules, Query, Input, Encoding              string
	Output                                     *string
	Exit                                       *int
	Want                                       []any
	AnyLayout                                  bool `toml:"any_layout"`
}

// eachCase runs a test for each case of a file, in an empty working folder.
func eachCase(t *testing.T, file string, test func(*testing.T, acceptanceCase)) {
	var cases map[string]acceptanceCase
	if _, err := toml.DecodeFile("../../testdata/cases/"+file, &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for name, c := range cases {
		// TestBuildAndRunCases has the ones that need a C compiler.
		if len(c.Args) == 0 || c.Args[0] != "build" && c.Args[0] != "run" {
			t.Run(name, func(t *testing.T) {
				t.Chdir(t.TempDir())
				test(t, c)
			})
		}
	}
}

// runInProcess returns a command's exit status and what it printed.
func runInProcess(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&errs)
	return execute(root), out.String(), errs.String()
}

// run checks how the command ends, and returns its standard output.
func (c acceptanceCase) run(t *testing.T, wantStatus int, args ...string) string {
	t.Helper()
	if c.Exit != nil {
		wantStatus = *c.Exit
	}
	status, stdout, stderr := runInProcess(args...)
	if status != wantStatus {
		t.Errorf("exit status %d, want %d: %s", status, wantStatus, stderr)
	}
	requireWords(t, stdout, c.Prints)
	requireWords(t, stderr, c.Says)
	return stdout
}

func requireWords(t *testing.T, text string, wanted []string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("no %q in %q", words, text)
		}
	}
}

func TestCommandCases(t *testing.T) { runCommandCases(t, "command.toml") }

func TestOriginCases(t *testing.T) { runCommandCases(t, "origins.toml") }

func TestGoCases(t *testing.T) { runCommandCases(t, "golang.toml") }

func runCommandCases(t *testing.T, file string) {
	eachCase(t, file, func(t *testing.T, c acceptanceCase) {
		writeFiles(t, ".", c.Files)
		printed := c.run(t, 0, c.Args...)
		for _, words := range c.Omits {
			if strings.Contains(printed, words) {
				t.Errorf("%q is in %q", words, printed)
			}
		}
		for name, want := range c.Leaves {
			if got, err := os.ReadFile(name); string(got) != want {
				t.Errorf("%s is %q, want %q (%v)", name, got, want, err)
			}
		}
	})
}

func TestRewriteCases(t *testing.T)  { runRewriteCases(t, "rewrite.toml") }
func TestSafetyCases(t *testing.T)   { runRewriteCases(t, "safety.toml") }
func TestLanguageCases(t *testing.T) { runRewriteCases(t, "language.toml") }

func runRewriteCases(t *testing.T, file string) {
	eachCase(t, file, func(t *testing.T, c acceptanceCase) {
		want := c.Input
		if c.Output != nil {
			want = *c.Output
		}
		if c.Encoding == "latin-1" {
			c.Input, _ = charmap.ISO8859_1.NewEncoder().String(c.Input)
			want, _ = charmap.ISO8859_1.NewEncoder().String(want)
		}
		if c.Encoding == "" && !c.AnyLayout && !strings.ContainsAny(c.Input, "\r\uFEFF") && strings.Contains(c.Input, "\n") {
			writeFiles(t, ".", map[string]string{"rules.yml": "rules:\n" + c.Rules, "case.py": asOnWindows(c.Input)})
			c.run(t, 0, "rewrite", "--rules", "rules.yml", "--write", "case.py")
			if got, _ := os.ReadFile("case.py"); string(got) != asOnWindows(want) {
				t.Errorf("as saved on Windows: got %q, want %q", got, asOnWindows(want))
			}
		}
		for _, mode := range []string{"--sequential=false", "--sequential"} {
			writeFiles(t, ".", map[string]string{"rules.yml": "rules:\n" + c.Rules, "case.py": c.Input})
			c.run(t, 0, "rewrite", "--rules", "rules.yml", "--write", mode, "case.py")
			got, _ := os.ReadFile("case.py")
			if c.AnyLayout {
				domtest.On(t, parseCase(t, string(got))).Equal(parseCase(t, want))
			} else if string(got) != want {
				t.Errorf("%s: got %q, want %q", mode, got, want)
			}
		}
	})
}

func asOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestGoCasesAsSavedOnWindows(t *testing.T) {
	eachCase(t, "golang.toml", func(t *testing.T, c acceptanceCase) {
		c.Files["a.go"] = asOnWindows(c.Files["a.go"])
		writeFiles(t, ".", c.Files)
		c.run(t, 0, c.Args...)
		want := c.Files["a.go"]
		if left, changes := c.Leaves["a.go"]; changes {
			want = asOnWindows(left)
		}
		if got, _ := os.ReadFile("a.go"); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func parseCase(t *testing.T, code string) *dom.Tree {
	tree, err := python.Parse("case.py", []byte(code))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestQueryCases(t *testing.T) {
	for _, file := range []string{"xpath.toml", "facts.toml"} {
		eachCase(t, file, func(t *testing.T, c acceptanceCase) {
			writeFiles(t, ".", map[string]string{"case.py": c.Input})
			status := 0
			if c.Want != nil && len(c.Want) == 0 {
				status = 1
			}
			hits := []any{}
			for line := range strings.Lines(c.run(t, status, slices.Concat([]string{"query", "--json"}, c.Flags, []string{c.Query, "case.py"})...)) {
				var hit struct{ Text, Value any }
				if err := json.Unmarshal([]byte(line), &hit); err != nil {
					t.Fatal(err)
				}
				if hit.Value == nil {
					hit.Value = hit.Text
				}
				hits = append(hits, hit.Value)
			}
			if c.Want != nil && !reflect.DeepEqual(hits, c.Want) {
				t.Errorf("got %q, want %q", hits, c.Want)
			}
			for _, member := range c.Includes {
				if len(hits) != 1 || !slices.Contains(hits[0].([]any), any(member)) {
					t.Errorf("got %q, want one set with %q", hits, member)
				}
			}
		})
	}
}
