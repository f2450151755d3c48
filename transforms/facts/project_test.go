package facts

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// inProject writes the files of an archive, and returns the trees of those that parse, with every fact.
func inProject(t *testing.T, archive *txtar.Archive) map[string]*dom.Tree {
	t.Helper()
	root, workspace, trees := t.TempDir(), new(dom.Workspace), map[string]*dom.Tree{}
	archive.Files = append(archive.Files, txtar.File{Name: "pyproject.toml"})
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		tree, err := python.Parse(filepath.Join(root, file.Name), file.Data)
		if err != nil && file.Name != "broken.py" {
			t.Fatal(err)
		} else if err == nil {
			tree.Workspace = workspace
			trees[file.Name] = withFacts(t, tree)
		}
	}
	return trees
}

// Each archive is a project, whose comments are as for [TestExpectedFacts].
func TestFactsAcrossFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/projects/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no projects")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for name, tree := range inProject(t, archive) {
			checkComments(t, filepath.Base(path)+"/"+name, tree)
		}
	}
}

func TestAFileIsSeenAsTheRunFoundIt(t *testing.T) {
	t.Chdir(t.TempDir())
	const before = "from elsewhere import fetch\n"
	workspace := new(dom.Workspace)
	if err := os.WriteFile("net.py", []byte("def fetch(): pass\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	workspace.Preserve("net.py", []byte(before))
	tree := parsed(t, "import net\nnet.fetch  # origin: elsewhere.fetch\n")
	tree.Workspace = workspace
	checkComments(t, "module.py", withFacts(t, tree))
}

func TestUses(t *testing.T) {
	// Each binding's count, in the order of the tree.
	for source, want := range map[string]string{
		"import os, sys\nsys.exit(sys.argv)":                              "0 2",
		"x = 1\nprint(x)\nif t: x = 2\nprint(x)\nx = 3":                   "2 1 0",
		"def f(a, b, *c): return a + a\nclass K: pass\nK()":               "0 2 0 0 1",
		"n = 0\nwhile t: n += 1":                                          "1 1",
		"import a, b\n__all__ = ['a']":                                    "1 0 0",
		"import a, b\n__all__ = []\n__all__.append('b')":                  "0 1 1",
		"from m import A, B, C\ndef f(x: 'list[A]') -> Literal['B']: 'C'": "1 0 0 0 0",
		"from m import A\nx = cast('A', y)":                               "1 0",
		"import a.b\nimport a.c\na.b.f()":                                 "1 1",
		"from d import date\nclass K:\n  date: date = None":               "1 0 1",
		"import a\ndef f():\n  a = 1\n  return a":                         "0 0 1",
		"import a\ndel a":                                                 "1",
		"def f():\n  global g\n  g = 1\ndef h(): return g":                "0 1 0",
		"try: import a\nexcept E as e: a = None\na":                       "1 0 1",
		"import a, b\nx = f'{a:{b}}'":                                     "1 1 0",
	} {
		var got []string
		analysed(t, source).Root.(*python.Node).Walk(func(n *python.Node) bool {
			got = append(got, n.Fact("uses")...)
			return true
		})
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("the uses are %v, not %s, in:\n%s", got, want, source)
		}
	}
}

// Allocation stands in for time. Every module uses the package, which re-exports from ten.
func TestCostGrowsWithTheFiles(t *testing.T) {
	cost := func(count int) uint64 {
		archive := &txtar.Archive{Files: []txtar.File{{Name: "p/__init__.py"}}}
		for i := range count {
			source := fmt.Appendf(nil, "import p\nfrom . import m%d as m\nclass C%d(m.C%[1]d):\n def f(s): return p.C1().f()\n", i/2, i)
			archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("p/m%d.py", i), Data: source})
			if i < 10 {
				archive.Files[0].Data = fmt.Appendf(archive.Files[0].Data, "from .m%d import *\n", i)
			}
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		inProject(t, archive)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := cost(30), cost(300); large > 12*small {
		t.Errorf("ten times the files took %d bytes, up from %d", large, small)
	}
}
