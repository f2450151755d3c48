package golang

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom/golang"
)

var soundFolder = flag.String("folder", "text", "the part of Go's own source to look at")

// A fault that is found in code that compiles would refuse a sound rewrite.
func TestCodeThatCompilesHasNoFault(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root, files := filepath.Join(strings.TrimSpace(string(goroot)), "src", *soundFolder), 0
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || golang.SkipsPath(path[len(root):]) {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil || golang.IsGenerated(data) {
			return err
		}
		tree, err := golang.Parse(path, data)
		if err != nil {
			return err
		}
		r, err := resolveTree(tree)
		if err != nil {
			return err
		}
		if files++; r.firstFault() != nil {
			t.Error(tree.Errorf(r.Origin(r.firstFault().Pos), "%s", r.firstFault().Msg))
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("%d files in %s: %v", files, root, err)
	}
}

func TestLikelyNameOfAPackage(t *testing.T) {
	for path, want := range map[string]string{
		"os": "os", "math/rand/v2": "rand", "gopkg.in/yaml.v3": "yaml", "example.com/a/go-diff": "diff", "example.com/a/b/v12": "b",
	} {
		if got := (goImport{path: path}).name(nil, want+".F()"); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
