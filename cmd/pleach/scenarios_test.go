package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runScenarios runs each shell script in a folder of testdata/cases as check.py does:
// in an empty folder, with the helpers of scenario.sh. A script passes by exiting 0.
func runScenarios(t *testing.T, folder string) {
	cases, _ := filepath.Abs("../../testdata/cases")
	scripts, _ := filepath.Glob(filepath.Join(cases, folder, "*.sh"))
	pleach, err := exec.LookPath("pleach")
	if len(scripts) == 0 || err != nil {
		t.Fatalf("%d scenarios in %s; pleach: %v", len(scripts), folder, err)
	}
	python, _ := targetPython(t)
	environment := append(append(os.Environ(), compilerEnvironment(t)...), "PLEACH="+pleach, "PYTHON="+python)
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".sh"), func(t *testing.T) {
			t.Parallel()
			shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", `. "$0"; . "$1"`, filepath.Join(cases, "scenario.sh"), script)
			shell.Dir, shell.Env = t.TempDir(), environment
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestBuildScenarios(t *testing.T) { runScenarios(t, "builds") }

func TestFileScenarios(t *testing.T) { runScenarios(t, "files") }
