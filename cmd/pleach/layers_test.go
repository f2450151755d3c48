package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/pleach/pleach/"

// layers lists the module's folders from the bottom up. A package belongs to the longest
// folder that holds it. It may import from that folder and from lower lines, but not from
// its neighbours on a line. So match and pattern, which stand below the languages, name none.
var layers = []string{
	"dom",
	"match",
	"dom/domtest transforms/internal/pattern transforms/internal/cpython transforms/interval transforms/pathspec",
	"dom/python dom/golang",
	"transforms/scope transforms/builtins",
	"transforms/facts",
	"transforms/internal/python transforms/internal/golang",
	"transforms",
	"transforms/compiler",

	"pipeline/internal/store pipeline/internal/files pipeline/internal/notebook pipeline/internal/cruntime pipeline/internal/hints",
	"pipeline/internal/toolchain pipeline/internal/project",
	"pipeline/internal/bytecode pipeline/internal/profile",
	"pipeline/internal/ir",
	"pipeline/internal/flow",
	"pipeline/internal/lower pipeline/internal/specialize pipeline/internal/selection pipeline/internal/refcount pipeline/internal/cgen",
	"pipeline/internal/annotate pipeline/internal/irtest",
	"pipeline",

	"cmd/pleach/internal/lsp cmd/pleach/internal/playground",
	"cmd",
}

// layerOf returns the folder that a package belongs to, and its line.
func layerOf(pkg string) (folder string, line int) {
	for i, folders := range layers {
		for candidate := range strings.FieldsSeq(folders) {
			if strings.HasPrefix(pkg+"/", candidate+"/") && len(candidate) > len(folder) {
				folder, line = candidate, i
			}
		}
	}
	return folder, line
}

func mayImport(pkg, imported string) bool {
	from, fromLine := layerOf(pkg)
	to, toLine := layerOf(imported)
	return from == to || toLine < fromLine
}

func TestImportsPointDown(t *testing.T) {
	const root = "../.."
	var seen []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == root {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || strings.HasPrefix(name, ".") {
			return fs.SkipDir
		}
		found, _ := build.ImportDir(path, 0)
		pkg := filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
		folder, _ := layerOf(pkg)
		if seen = append(seen, pkg); folder == "" && len(found.GoFiles) > 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range found.Imports {
			if imported, isOwn := strings.CutPrefix(imported, modulePath); isOwn && !mayImport(pkg, imported) {
				t.Errorf("%s imports %s, which is not in a layer below it", pkg, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range strings.Fields(strings.Join(layers, " ")) {
		if !slices.Contains(seen, folder) {
			t.Errorf("there is no folder %s", folder)
		}
	}
}

func TestTheLayersForbidWhatTheyShould(t *testing.T) {
	for _, pair := range [][2]string{
		{"match", "dom/python"}, {"transforms/internal/pattern", "dom/golang"}, {"dom/python", "dom/golang"},
		{"transforms/facts/internal/infer", "transforms"}, {"pipeline/internal/specialize", "pipeline/internal/cgen"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
