package facts

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
)

// valuesByLine returns what each assignment or expression statement evaluates.
func valuesByLine(tree *dom.Tree) map[int]dom.Node {
	values := map[int]dom.Node{}
	dom.Walk(tree.Schema, tree.Root, func(n dom.Node) bool {
		if kind := tree.Schema.Kinds[n.Head().Kind]; kind.Name == "AssignStmt" || kind.Name == "ExprStmt" {
			line, _ := tree.Position(n.Head().Start)
			values[line] = n.Child(len(kind.Fields)-1, 0)
		}
		return true
	})
	return values
}

func checkedGo(t *testing.T, workspace *dom.Workspace, path string, source []byte) *dom.Tree {
	t.Helper()
	tree, err := golang.Parse(path, source)
	if err == nil {
		tree.Workspace = workspace
		err = Go.Compute(tree, Go.Names())
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestGoFacts(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	archive, err := txtar.ParseFile("testdata/projects/golang.txt")
	root, workspace := t.TempDir(), new(dom.Workspace)
	if err = cmp.Or(err, txtar.Write(archive, root)); err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files[1:] {
		tree := checkedGo(t, workspace, filepath.Join(root, file.Name), file.Data)
		if version := strings.Join(tree.Root.Head().Fact("go_version"), ""); version != "1.22" {
			t.Errorf("%s is for Go %q", file.Name, version)
		}
		values := valuesByLine(tree)
		for i, line := range strings.Split(tree.Source, "\n") {
			if _, comment, found := strings.Cut(line, " // "); found {
				fact, want, _ := strings.Cut(comment, ": ")
				if got := cmp.Or(strings.Join(values[i+1].Head().Fact(fact), ""), "-"); got != want {
					t.Errorf("%s: %s: @%s is %s", file.Name, strings.TrimSpace(line), fact, got)
				}
			}
		}
	}
}

func TestGoFactsFollowAChangeToCodeOutsideAnyModule(t *testing.T) {
	t.Chdir(t.TempDir())
	tree := checkedGo(t, nil, "<stdin>", []byte("package p\nimport \"errors\"\nfunc f(a int) {\n_ = a\n_ = errors.New(\"\")\n}\n"))
	values := valuesByLine(tree)
	if got := values[5].Head().Fact("type"); len(got) != 1 || got[0] != "error" {
		t.Errorf("errors.New gives %v", got)
	}
	if err := cmp.Or(values[4].SetScalar(0, "f", true), Go.Compute(tree, Go.Names())); err != nil {
		t.Fatal(err)
	}
	if got := values[4].Head().Fact("type"); len(got) != 1 || got[0] != "func(a int)" {
		t.Errorf("the renamed identifier has the type %v", got)
	}
}
