package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pleach/pleach/pipeline/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want an error with %q", err, word)
		}
	}
}

func script(t *testing.T, path, body string) string {
	t.Helper()
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o777))
	return path
}

func fakePython(t *testing.T, path, records string) string {
	return script(t, path, `printf '%s\0' '' `+records)
}

func TestRefusedInterpreters(t *testing.T) {
	for records, want := range map[string]string{
		"implementation=pypy major=3 minor=11":                       "is pypy, not CPython",
		"implementation=cpython major=2 minor=7":                     "is Python 2.7",
		"implementation=cpython major=3 minor=10":                    "is Python 3.10",
		"implementation=cpython major=3 minor=16":                    "is Python 3.16",
		"implementation=cpython major=3 minor=14 free-threaded=True": "is a free-threaded build",
		"hello": "does not work as a Python interpreter",
	} {
		_, err := FindInterpreter(t.Context(), fakePython(t, filepath.Join(t.TempDir(), "python"), records), nil)
		wantError(t, err, want)
	}
	_, err := FindInterpreter(t.Context(), "no-such-python", nil)
	wantError(t, err, "no-such-python", "install")
}

func TestTheVirtualEnvironmentIsTheDefault(t *testing.T) {
	venv := t.TempDir()
	fakePython(t, filepath.Join(venv, "bin", "python"), "implementation=cpython major=3 minor=13 include=/nowhere")
	t.Setenv("VIRTUAL_ENV", venv)
	target := must(FindInterpreter(t.Context(), "", nil))
	if target.Minor != 13 {
		t.Errorf("found 3.%d", target.Minor)
	}
	_, err := NewCompiler(Config{Target: target})
	wantError(t, err, "Python.h", "python3.13-dev")
}

func TestRefusedCompilers(t *testing.T) {
	_, err := newCommands(&Interpreter{}, "-O3 -ffast-math")
	wantError(t, err, "--cflags", "-ffast-math")
	_, err = newCommands(&Interpreter{}, "'-O3")
	wantError(t, err, "--cflags", "quote")
	t.Setenv("CC", "no-such-cc -m64")
	_, err = newCommands(&Interpreter{}, "")
	wantError(t, err, "no-such-cc", "install")
	t.Setenv("CC", "")
	t.Setenv("PATH", t.TempDir())
	_, err = newCommands(&Interpreter{}, "")
	wantError(t, err, "no C compiler", "install")
}

func TestOnlyWhatChangedIsCompiledAgain(t *testing.T) {
	cache := must(store.Open(t.TempDir()))
	target := must(FindInterpreter(t.Context(), os.Getenv("PLEACH_TEST_PYTHON"), cache))
	log := filepath.Join(t.TempDir(), "log")
	t.Setenv("CC", script(t, filepath.Join(t.TempDir(), "launcher"), `echo "$@" >>'`+log+`'; exec "$@"`)+" cc")
	runtime := fstest.MapFS{
		"api.h": {Data: []byte("int one(void);\n")},
		"one.c": {Data: []byte("int one(void) { return 1; }\n")},
		"two.c": {Data: []byte("int two(void) { return 2; }\n")},
	}
	build := func(cflags string, want ...string) []byte {
		t.Helper()
		must(0, os.WriteFile(log, nil, 0o666))
		compiler := must(NewCompiler(Config{Target: target, Runtime: runtime, RuntimeVersion: string(runtime["two.c"].Data), Cache: cache, CFlags: cflags, Workers: 2, Timed: func(string, time.Duration) {}}))
		defer compiler.Close()
		must(0, compiler.Prepare(t.Context()))
		made := must(compiler.Extension(t.Context(), Code{Parts: []string{"#include \"api.h\"\nint f(void) { return one(); }\n"}}, Linkage{}, cache))
		compiled := slices.DeleteFunc(strings.Fields(string(must(os.ReadFile(log)))), func(word string) bool {
			return filepath.Ext(word) != ".c" || word == "data.c"
		})
		if slices.Sort(compiled); !slices.Equal(compiled, want) {
			t.Errorf("compiled %v, want %v", compiled, want)
		}
		return made
	}
	build("", "generated.c", "one.c", "two.c")
	build("")
	runtime["two.c"].Data = []byte("int two(void) { return 3; }\n")
	build("", "two.c")
	runtime["api.h"].Data = []byte("extern int one(void);\n")
	build("", "generated.c", "one.c", "two.c")

	first := build("-g", "generated.c", "one.c", "two.c")
	cache = must(store.Open(t.TempDir()))
	if !bytes.Equal(first, build("-g", "generated.c", "one.c", "two.c")) {
		t.Error("two builds with debug information differ")
	}
}

func TestPrecompilingChangesNothing(t *testing.T) {
	cache := must(store.Open(t.TempDir()))
	target := must(FindInterpreter(t.Context(), os.Getenv("PLEACH_TEST_PYTHON"), cache))
	runtime := fstest.MapFS{"api.h": {Data: []byte("#ifndef API\n#define API\nstatic inline int twice(int n) { return 2 * n; }\n#endif\n")}}
	t.Setenv("CC", "")
	compiler := must(NewCompiler(Config{Target: target, Runtime: runtime, Header: "api.h", Cache: cache, Workers: 1, Timed: func(string, time.Duration) {}}))
	defer compiler.Close()
	must(0, compiler.Prepare(t.Context()))
	source := Code{Parts: []string{"#include \"api.h\"\n__attribute__((visibility(\"default\"))) int PyInit_f(int n) { return twice(n); }\n"}}
	first := must(compiler.Extension(t.Context(), source, Linkage{}, nil))
	for range precompileAt {
		if !bytes.Equal(first, must(compiler.Extension(t.Context(), source, Linkage{}, nil))) {
			t.Fatal("two builds differ")
		}
	}
	if _, err := os.Stat(filepath.Join(compiler.scratch, "lone", "api.h.gch")); err != nil {
		t.Error(err)
	}
}
