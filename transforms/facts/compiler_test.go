package facts

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms/scope"
)

func TestTypesCrossTheModulesOfABuild(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/projects/build.txt")
	if err != nil {
		t.Fatal(err)
	}
	var sources []Source
	var trees []*dom.Tree
	for _, file := range archive.Files {
		tree := parsed(t, string(file.Data))
		module, _ := scope.Analyze(tree, newestMinor)
		name, isPackage := strings.CutSuffix(strings.ReplaceAll(strings.TrimSuffix(file.Name, ".py"), "/", "."), ".__init__")
		sources, trees = append(sources, Source{Name: name, IsPackage: isPackage, Scope: module}), append(trees, tree)
	}
	Prepare(sources...)
	for i, tree := range trees {
		if err := Prepared.Compute(tree, []string{"inferred"}); err != nil {
			t.Fatal(err)
		}
		checkComments(t, sources[i].Name, tree)
	}
	circle := ClassOf(sources[3].Scope.Children[0])
	if circle.Foreign || !slices.Equal(circle.Hot, []string{"x", "radius"}) || len(circle.MRO) != 2 || ModuleOf(circle.MRO[1].Scope) != "shop.geometry" {
		t.Errorf("Circle is %+v", circle)
	}
}
