package compiler

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/domtest"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms"
)

// compiled returns a module after the compiler's rules.
func compiled(t *testing.T, source string, options Options) *dom.Tree {
	t.Helper()
	tree, err := python.Parse("case.py", []byte(source))
	if err == nil {
		err = Run(tree, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func ownPhases(t *testing.T) []*transforms.Phase {
	t.Helper()
	phases, err := Phases(0)
	if err != nil {
		t.Fatal(err)
	}
	return phases
}

// Each file is tested by itself too, as `pleach test` would.
func TestRulesPassTheirOwnTests(t *testing.T) {
	phases := ownPhases(t)
	files, err := transforms.LoadAll("rules")
	if err != nil || len(files) == 0 {
		t.Fatal("no rule files:", err)
	}
	for _, phase := range slices.Concat(phases, files) {
		for _, result := range phase.Test() {
			if result.Failure != "" {
				t.Errorf("%s:%d: %s: %s", result.File, result.Line, result.Rule, result.Failure)
			}
		}
	}
}

func TestEveryRuleHasAReasonAHitAndANearMiss(t *testing.T) {
	isHit := func(e transforms.Example) bool { return e.Out != nil || len(e.Then) > 0 }
	for _, phase := range ownPhases(t) {
		for _, rule := range phase.Rules {
			misses := slices.DeleteFunc(slices.Clone(rule.Tests), isHit)
			if rule.Description == "" || len(misses) == 0 || len(misses) == len(rule.Tests) {
				t.Errorf("%s lacks one of those", rule.ID)
			}
		}
	}
}

func TestEachPhaseIsOneWalk(t *testing.T) {
	for _, phase := range ownPhases(t) {
		if walks := phase.Walks(); len(walks) != 1 {
			t.Errorf("%s takes %d walks: %v", phase.Name, len(walks), walks)
		}
	}
}

func TestProgramsLoseAllSugarAlikeFusedAndSequential(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/cases/compile/*.py")
	programs, _ := filepath.Glob("../../testdata/programs/*.py")
	if len(paths) == 0 || len(programs) == 0 {
		t.Fatal("found no programs")
	}
	for _, path := range append(paths, programs...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fused := compiled(t, string(source), Options{})
			sequential := compiled(t, string(source), Options{Sequential: true})
			domtest.On(t, fused).Absent(Sugar)
			domtest.On(t, fused).Equal(sequential)
		})
	}
}

func TestRunReportsFaults(t *testing.T) {
	for _, c := range []struct {
		source  string
		options Options
		want    string
	}{
		{"def f():\n nonlocal x\n", Options{}, "case.py:2:2: no binding for nonlocal 'x'"},
		{"\ntype A = int\n", Options{Minor: 11}, "case.py:2:1: "},
		{"pass\n", Options{Until: "desugaring"}, `no rule or phase is named "desugaring"`},
	} {
		tree, err := python.Parse("case.py", []byte(c.source))
		if err != nil {
			t.Fatal(err)
		}
		if err := Run(tree, c.options); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %s", c.source, err, c.want)
		}
	}
}

// Every build that translates a module pays for this once.
func BenchmarkCompilingTheRules(b *testing.B) {
	for b.Loop() {
		compiledPhases.Clear()
		if _, err := Phases(0); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	paths, _ := filepath.Glob("../../testdata/programs/*.py")
	for b.Loop() {
		for _, path := range paths {
			source, _ := os.ReadFile(path)
			tree, err := python.Parse(path, source)
			if err == nil {
				err = Run(tree, Options{Minor: newestMinor})
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
