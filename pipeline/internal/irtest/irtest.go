// Package irtest makes IR from Python for the tests of the passes that follow lowering.
package irtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/lower"
	"github.com/pleach/pleach/transforms/compiler"
)

// Lowered returns a module for Python 3.minor as the specialiser is given it.
func Lowered(t testing.TB, name, source string, minor int) *ir.Module {
	t.Helper()
	tree, err := python.Parse(name+".py", []byte(source))
	if err == nil {
		err = compiler.Run(tree, compiler.Options{Minor: minor})
	}
	if err != nil {
		t.Fatal(err)
	}
	module, err := lower.Module(tree, lower.Options{Name: name, Minor: minor})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range Versions(module) {
		flow.DropIdleChecks(f)
		flow.MarkHot(f)
		flow.Tidy(f)
	}
	return module
}

// Versions lists the functions that have code, each followed by its typed versions.
func Versions(module *ir.Module) (versions []*ir.Func) {
	for _, f := range module.Funcs {
		if f.HasBlocks() {
			versions = append(versions, f.Bodies()...)
		}
	}
	return versions
}

// Sources reads the files that a pattern names, by their base names.
func Sources(t testing.TB, pattern string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	sources := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(path)] = string(text)
	}
	return sources
}
