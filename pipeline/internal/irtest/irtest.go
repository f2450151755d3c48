// Package irtest makes IR from Python for the tests of the passes that follow lowering.
package irtest

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/lower"
	"github.com/pleach/pleach/transforms/compiler"
	"github.com/pleach/pleach/transforms/scope"
)

// Lowered returns a module for Python 3.minor as the specialiser is given it.
func Lowered(t testing.TB, name, source string, minor int) *ir.Module {
	t.Helper()
	return LoweredTogether(t, map[string]string{name: source}, nil, minor)[0]
}

// LoweredTogether is Lowered for the modules of one build, which it returns in the order of their names.
func LoweredTogether(t testing.TB, sources map[string]string, profile hints.Profile, minor int) (modules []*ir.Module) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var build []compiler.Module
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		tree, err := python.Parse(name+".py", []byte(sources[name]))
		check(err)
		build = append(build, compiler.Module{Tree: tree, Name: name, Observed: gather.Observed(profile[name])})
	}
	options, likely := compiler.Options{Minor: minor}, gather.New(profile)
	check(errors.Join(compiler.Prepare(build, options)...))
	for _, m := range build {
		check(compiler.Run(m.Tree, options))
		likely.Add(m.Name, scope.Of(m.Tree.Root.(*python.Node)))
	}
	for _, m := range build {
		module, err := lower.Module(m.Tree, lower.Options{Name: m.Name, Minor: minor, Hints: likely})
		check(err)
		for _, f := range Versions(module) {
			flow.DropIdleChecks(f)
			flow.MarkHot(f)
			flow.Tidy(f)
		}
		modules = append(modules, module)
	}
	return modules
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
