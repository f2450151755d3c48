package transforms_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/internal/cpython"
)

var (
	guaranteeSeed   = flag.Uint64("seed", 1, "the seed of the random rules")
	guaranteeRounds = flag.Int("rounds", 4, "how many sets of random rules to try on each module")
	guaranteeFiles  = flag.Int("modules", 20, "how many of Python's modules to try them on")
)

// trial is what some rules made of one file.
type trial struct {
	what string
	// Old and New are its texts. If the rewrite was Refused as not compiling, New is what it would have been.
	Old, New string
	Refused  bool
}

// tryRandomRules applies a few rules of a pool to some of their matches, as `pleach rewrite` does.
// It reports false if they were refused before printing.
func tryRandomRules(t *testing.T, pool *transforms.Phase, random *rand.Rand, name, source string) (trial, bool) {
	t.Helper()
	language, result := pool.Language, trial{what: name + " with", Old: source}
	var rules []transforms.Rule
	for _, i := range random.Perm(len(pool.Rules))[:1+random.IntN(4)] {
		rules, result.what = append(rules, pool.Rules[i]), result.what+" "+pool.Rules[i].ID
	}
	phase, err := transforms.NewPhase("random", language, rules)
	tree, parseErr := language.Parse(name, []byte(source))
	if err != nil || parseErr != nil {
		t.Fatal(err, parseErr)
	}
	rarity, salt := uint64(1)<<random.IntN(5), random.Uint64()
	var matched []string
	_, err = phase.Run(tree, transforms.Options{
		Only: func(rule *transforms.Rule, start, _ int32) bool {
			return rand.NewPCG(salt, uint64(start)<<8|uint64(len(rule.ID))).Uint64()%rarity == 0
		},
		Trace: func(_ string, start, end int32) { matched = append(matched, source[start:end]) },
	})
	if err != nil {
		if !strings.Contains(err.Error(), ": rule ") {
			t.Errorf("%s: the refusal names no rule: %v", result.what, err)
		}
		return result, false
	}
	language.PruneImports(tree, slices.Values(matched))
	text, err := language.Print(tree)
	if result.Refused = err != nil && strings.Contains(err.Error(), "does not compile"); result.Refused {
		text, err = language.PrintExample(tree)
	}
	if err != nil && (strings.Contains(err.Error(), "no code stands for") || strings.Contains(err.Error(), "no room")) {
		t.Errorf("%s: the printer failed: %v", result.what, err)
	}
	result.New = string(text)
	return result, err == nil
}

func loadPool(t *testing.T, name string) *transforms.Phase {
	pool, err := transforms.Load("testdata/guarantee/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return pool
}

// report fails a test with a trial's faults, and saves its texts for a closer look.
func (r trial) report(t *testing.T, faults any) {
	t.Helper()
	patch, err := os.CreateTemp(t.ArtifactDir(), "*.patch")
	if err != nil {
		t.Fatal(err)
	}
	defer patch.Close()
	t.Errorf("%s: %v; -artifacts keeps the patch as %s", r.what, faults, filepath.Base(patch.Name()))
	if _, err := patch.Write(dom.UnifiedDiff("file", []byte(r.Old), []byte(r.New))); err != nil {
		t.Error(err)
	}
}

func requireMostlyRewritten(t *testing.T, trials []trial, attempts int) {
	t.Helper()
	rewritten := len(slices.DeleteFunc(slices.Clone(trials), func(r trial) bool { return r.Refused || r.New == r.Old }))
	if t.Logf("%d of %d trials changed their file", rewritten, attempts); rewritten < attempts/5 {
		t.Error("too few to show anything")
	}
}

// Each outcome must be a refusal that is called for, or a module that compiles, with its
// comments, pragmas, docstrings and imports accounted for. CPython is the judge.
func TestRandomRulesKeepTheGuarantee(t *testing.T) {
	const judge = "testdata/guarantee/judge.py"
	var modules []struct{ Name, Source string }
	cpython.Ask(t, map[string]any{"Seed": *guaranteeSeed, "Count": *guaranteeFiles, "MostBytes": 20_000}, &modules, judge, "sample")
	pool, random := loadPool(t, "python.yml"), rand.New(rand.NewPCG(*guaranteeSeed, 0))
	var trials []trial
	for _, module := range modules {
		for range *guaranteeRounds {
			if result, printed := tryRandomRules(t, pool, random, module.Name, module.Source); printed {
				trials = append(trials, result)
			}
		}
	}
	var faults [][]string
	cpython.Ask(t, trials, &faults, judge, "judge")
	for i, result := range trials {
		if len(faults[i]) > 0 {
			result.report(t, faults[i][:min(3, len(faults[i]))])
		}
	}
	requireMostlyRewritten(t, trials, len(modules)**guaranteeRounds)
}

// Each outcome must be a refusal that is called for, or a package that still has no type error.
func TestRandomRulesKeepGoCompiling(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	build.Default.GOROOT = strings.TrimSpace(string(goroot)) // which a build with -trimpath lacks
	files, pool, random := token.NewFileSet(), loadPool(t, "go.yml"), rand.New(rand.NewPCG(*guaranteeSeed, 0))
	config := types.Config{Importer: importer.ForCompiler(files, "source", nil)}
	var trials []trial
	attempts := 0
	for _, folder := range []string{"container/list", "encoding/csv", "encoding/hex", "text/scanner", "text/tabwriter"} {
		paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", folder, "*.go"))
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") })
		for _, path := range paths {
			source, _ := os.ReadFile(path)
			for range 2 * *guaranteeRounds {
				attempts++
				result, printed := tryRandomRules(t, pool, random, path, string(source))
				if !printed {
					continue
				}
				if err := typeCheck(config, files, paths, path, result.New); (err != nil) != result.Refused {
					result.report(t, fmt.Sprintf("refused: %v, type error: %v", result.Refused, err))
				}
				trials = append(trials, result)
			}
		}
	}
	requireMostlyRewritten(t, trials, attempts)
}

// typeCheck checks the files of a package, of which one has a new text.
func typeCheck(config types.Config, files *token.FileSet, paths []string, changed, text string) error {
	var syntax []*ast.File
	for _, path := range paths {
		var source any
		if path == changed {
			source = text
		}
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		syntax = append(syntax, file)
	}
	_, err := config.Check("p", files, syntax, nil)
	return err
}
