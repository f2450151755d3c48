package cruntime

import (
	"io/fs"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers starts with the lowest. The files of the top folder may include any.
var layers = []string{"cpython", "core", "numpy", "objects", "statements", "formulas", "typed", "stdlib", "loader", "."}

var include = regexp.MustCompile(`(?m)^#\s*include "([^"]+)"`)

// includes returns the runtime's own headers that each of its files includes.
func includes(t *testing.T) map[string][]string {
	graph := map[string][]string{}
	err := fs.WalkDir(Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		graph[name] = nil
		for _, match := range include.FindAllSubmatch(must(fs.ReadFile(Files, name)), -1) {
			if _, err := fs.Stat(Files, string(match[1])); err == nil {
				graph[name] = append(graph[name], string(match[1]))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestIncludesPointDownwards(t *testing.T) {
	graph := includes(t)
	var follow func(chain []string)
	follow = func(chain []string) {
		name := chain[len(chain)-1]
		for _, included := range graph[name] {
			if slices.Contains(chain, included) {
				t.Fatalf("a cycle of includes: %v, %s", chain, included)
			}
			follow(append(chain, included))
		}
	}
	for name, headers := range graph {
		layer := slices.Index(layers, path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, header := range headers {
			if slices.Index(layers, path.Dir(header)) > layer {
				t.Errorf("%s includes %s, from a layer above it", name, header)
			}
		}
		follow([]string{name})
	}
}

// A build has every file read the whole of Header first, which would hide the use of a higher layer.
func TestEachFileCompilesWithItsOwnIncludes(t *testing.T) {
	headers, err := exec.Command("python3", "-c", "import sysconfig; print(sysconfig.get_path('include'), end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command("cc", "-fsyntax-only", "-Werror=implicit-function-declaration", "-DNDEBUG", "-Ic", "-I"+string(headers))
	for name := range includes(t) {
		if strings.HasSuffix(name, ".c") {
			command.Args = append(command.Args, path.Join("c", name))
		}
	}
	if log, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, log)
	}
}

// A declaration that is hidden outright could not be reached in the shared library.
func TestOnlyOneHeaderSetsVisibility(t *testing.T) {
	for name := range includes(t) {
		if text := string(must(fs.ReadFile(Files, name))); name != "cpython/cpython.h" && strings.Contains(text, "GCC visibility") {
			t.Errorf("%s: put declarations between PL_BEGIN_RUNTIME and PL_END_RUNTIME", name)
		}
	}
}
