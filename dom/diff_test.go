package dom_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
)

func TestDiffNamesEachChangeByItsXPath(t *testing.T) {
	for _, c := range [][3]string{
		{"x = (1 + 2)  # c", "\nx=1+2", ""},
		{"x = 1 + 2", "x = 1 - 2", "/p:Module/body/*[1]/value/p:BinOp/op/p:Add\n- 1 + 2  (p:Add)\n+ 1 - 2  (p:Sub)\n"},
		{"f(a, b)", "f(a, c)", "/p:Module/body/*[1]/value/p:Call/args/*[2]/@id\n- b\n+ c\n"},
		{"a\nb", "a\nif c:\n  d\nb", "/p:Module/body/*[2]\n+ if c: ...\n"},
		{"import a\ndef f(): return 1", "def f(): return", "/p:Module/body/*[1]\n- import a\n/p:Module/body/*[2]/body/*[1]/value/p:Constant\n- 1\n"},
		{"import a", "import a as b", "/p:Module/body/*[1]/names/*[1]/@asname\n- a\n+ a as b\n"},
		{"@d\ndef f(): 1", "@d\ndef g(): 1", "/p:Module/body/*[1]/@name\n- @d ...  (name=\"f\")\n+ @d ...  (name=\"g\")\n"},
		{"global a", "global b", "/p:Module/body/*[1]/names/*[1]\n- \"a\"\n+ \"b\"\n"},
	} {
		a, b := parsePython(t, c[0]), parsePython(t, c[1])
		got := ""
		for _, change := range dom.Diff(a, b) {
			got += change.String()
			tree, node := a, change.Old
			if node == nil {
				tree, node = b, change.New
			}
			query, err := match.CompileQuery(python.Schema, dom.Facts{}, strings.TrimSuffix(change.Path, "/@asname"), nil)
			if err != nil {
				t.Fatal(err)
			}
			if hits, _ := query.Select(tree); len(hits) != 1 || hits[0].Node != node {
				t.Errorf("%s does not select what changed", change.Path)
			}
		}
		if got != c[2] {
			t.Errorf("%q against %q: got\n%s\nwant\n%s", c[0], c[1], got, c[2])
		}
	}
}

func TestDiffMergesManyChangesDeepInAChain(t *testing.T) {
	chain := parsePython(t, "a"+strings.Repeat(" + a", 3000))
	if changes := dom.Diff(chain, parsePython(t, "b"+strings.Repeat(" + a", 3000))); len(changes) != 1 || !strings.HasSuffix(changes[0].Path, "/@id") {
		t.Errorf("one deep change is given as %d, or without its place", len(changes))
	}
	if count := len(dom.Diff(chain, parsePython(t, "b"+strings.Repeat(" + b", 3000)))); count < 90 || count > 110 {
		t.Errorf("got %d changes, want about a hundred", count)
	}
}

func TestGitAppliesUnifiedDiffs(t *testing.T) {
	line := rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "\n", "\xff\xfe\n", "-- a\n", "@@ -1 +1 @@\n", "\\\n", "unended", "\r"})
	text := rapid.Map(rapid.SliceOfN(line, 0, 40), func(lines []string) string { return strings.Join(lines, "") })
	pairs := map[string][2]string{}
	for i, name := range []string{"plain", "with space", "日本", "quote\"", "new\nline", "back\\slash"} {
		for seed := range 40 {
			pairs[fmt.Sprintf("%s%d.py", name, seed)] = [2]string{text.Example(i*100 + seed), text.Example(i*100 + seed + 1)}
		}
	}
	// Far more lines than are aligned at once, all repeated and some moved.
	var before, after strings.Builder
	for i := range 30_000 {
		fmt.Fprintln(&before, i%5000)
		fmt.Fprintln(&after, (i+i/7000*3)%5000)
	}
	pairs["long.py"] = [2]string{before.String(), after.String()}

	folder := t.TempDir()
	var patch []byte
	for name, pair := range pairs {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(pair[0]), 0o666); err != nil {
			t.Fatal(err)
		}
		patch = append(patch, dom.UnifiedDiff(name, []byte(pair[0]), []byte(pair[1]))...)
	}
	git := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = folder, strings.NewReader(string(patch))
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s", err, output)
	}
	for name, pair := range pairs {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != pair[1] {
			t.Errorf("%q: got %.80q, want %.80q", name, got, pair[1])
		}
	}
}

func TestUnifiedDiffShowsThreeLinesOfContext(t *testing.T) {
	got := string(dom.UnifiedDiff("a.py", []byte("1\n2\n3\n4\n5\n6"), []byte("1\n2\n3\n4\nfive\n6")))
	want := "--- a/a.py\n+++ b/a.py\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
