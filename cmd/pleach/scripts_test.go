package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the test program on PATH as pleach, for the tests that need it as a process.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pleach": main}) }

// targetPython returns the interpreter under test, and the suffix of its extension modules.
func targetPython(t *testing.T) (executable, suffix string) {
	const ask = "import sys, sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'), sys.executable, end='')"
	answer, err := exec.Command(cmp.Or(os.Getenv("PLEACH_TEST_PYTHON"), "python3"), "-c", ask).Output()
	if err != nil {
		t.Fatal("no Python to test with:", err)
	}
	suffix, executable, _ = strings.Cut(string(answer), " ")
	return executable, suffix
}

// compilerEnvironment makes python3 the interpreter under test. The tests share the
// user's cache, and are not optimised, so that few of them wait for the runtime.
func compilerEnvironment(t *testing.T) []string {
	python, suffix := targetPython(t)
	bin := t.TempDir()
	caches, err := os.UserCacheDir()
	if err != nil {
		caches = bin
	}
	for _, name := range []string{"python3", "python"} {
		if err := os.Symlink(python, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	return []string{
		"PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"PLEACH_CACHE=" + cmp.Or(os.Getenv("PLEACH_CACHE"), filepath.Join(caches, "pleach")),
		"CFLAGS=-O0", "VIRTUAL_ENV=", "PYTHONDONTWRITEBYTECODE=1", "SO=" + suffix,
	}
}

func TestScripts(t *testing.T) {
	environment := compilerEnvironment(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": expectStatus},
	})
}

// expectStatus is the script command "exits STATUS PROGRAM ARG...".
func expectStatus(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := script.Exec(args[1], args[2:]...); err != nil {
		exit, ran := err.(*exec.ExitError)
		if !ran {
			script.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestBuildAndRunCases(t *testing.T) {
	var cases map[string]struct {
		Args, Prints, Says []string
		Exit               int
		Files              map[string]string
	}
	if _, err := toml.DecodeFile("../../testdata/cases/command.toml", &cases); err != nil {
		t.Fatal(err)
	}
	environment := compilerEnvironment(t)
	for name, c := range cases {
		if c.Args[0] != "build" && c.Args[0] != "run" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			process := exec.Command("pleach", c.Args...)
			process.Dir, process.Env = t.TempDir(), append(os.Environ(), environment...)
			process.Stdout, process.Stderr = &stdout, &stderr
			for file, text := range c.Files {
				if err := os.WriteFile(filepath.Join(process.Dir, file), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if err := process.Run(); process.ProcessState.ExitCode() != c.Exit {
				t.Errorf("got %v, want exit status %d\n%s", err, c.Exit, &stderr)
			}
			for stream, wanted := range map[*strings.Builder][]string{&stdout: c.Prints, &stderr: c.Says} {
				for _, words := range wanted {
					if !strings.Contains(stream.String(), words) {
						t.Errorf("no %q in %q", words, stream)
					}
				}
			}
		})
	}
}
