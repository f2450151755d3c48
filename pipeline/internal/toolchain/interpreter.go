// Package toolchain finds the target interpreter and the C compiler, and turns
// C into extension modules with them.
package toolchain

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/store"
)

// The versions of CPython 3 whose layouts the runtime knows.
const (
	OldestMinor = 11
	NewestMinor = 15
)

//go:embed probe.py
var probeScript string

// Interpreter is a CPython that pleach can build for.
type Interpreter struct {
	Executable string
	Minor      int
	Version    string // all of sys.version, which names the very build
	Includes   []string
	Suffix     string // of extension modules
	Debug      bool
	// Environ is the environment to start Executable in.
	Environ []string
}

// FindInterpreter describes the interpreter called name. Without a name it
// takes that of the active virtual environment, and else python3.
func FindInterpreter(ctx context.Context, name string, cache *store.Store) (*Interpreter, error) {
	if name == "" {
		name = defaultInterpreter()
	}
	path, err := findProgram(name)
	if err != nil {
		return nil, fmt.Errorf("%s: no such Python interpreter; install CPython 3.%d to 3.%d, or name one with --python",
			name, OldestMinor, NewestMinor)
	}
	// A wrapper, such as pyenv's, picks an interpreter and its environment anew each time.
	if isScript(path) {
		report, err := probe(ctx, path)
		if err != nil {
			return nil, err
		}
		return describe(name, report)
	}
	key := store.NewKey("interpreter", probeScript, path, store.Stamp(path), os.Getenv("PYTHONHOME"))
	entry, err := cache.Get(key, func() ([]byte, error) {
		report, err := probe(ctx, path)
		withoutEnviron, _, _ := bytes.Cut(report, []byte("\x00environ="))
		return withoutEnviron, err
	})
	if err != nil {
		return nil, err
	}
	interpreter, err := describe(name, entry.Data)
	if err != nil {
		return nil, err
	}
	interpreter.Environ = os.Environ()
	return interpreter, nil
}

func defaultInterpreter() string {
	if venv := os.Getenv("VIRTUAL_ENV"); venv != "" {
		return filepath.Join(venv, "bin", "python")
	}
	return "python3"
}

// findProgram returns an absolute path. It keeps symbolic links, which are what
// tells a virtual environment from its base, and ccache from the compiler.
func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == "#!"
}

func probe(ctx context.Context, path string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, path, "-S", "-c", probeScript)
	command.Stderr = &complaint
	report, err := command.Output()
	if err == nil && bytes.Contains(report, []byte("\x00implementation=")) {
		return report, nil
	}
	cause := "it gave no answer"
	if line, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n"); line != "" {
		cause = line
	} else if err != nil {
		cause = err.Error()
	}
	return nil, fmt.Errorf("%s does not work as a Python interpreter: %s", path, cause)
}

// describe reads the probe's report, and refuses an interpreter that the runtime would corrupt.
func describe(name string, report []byte) (*Interpreter, error) {
	var interpreter Interpreter
	facts := map[string]string{}
	for record := range strings.SplitSeq(string(report), "\x00") {
		switch key, value, _ := strings.Cut(record, "="); key {
		case "include":
			interpreter.Includes = slices.Compact(append(interpreter.Includes, value))
		case "environ":
			interpreter.Environ = append(interpreter.Environ, value)
		default:
			facts[key] = value
		}
	}
	interpreter.Executable = facts["executable"]
	interpreter.Minor, _ = strconv.Atoi(facts["minor"])
	interpreter.Version = facts["version"]
	interpreter.Suffix = facts["suffix"]
	interpreter.Debug = facts["debug"] == "True"

	var found string
	switch {
	case facts["implementation"] != "cpython":
		found = facts["implementation"] + ", not CPython"
	case facts["major"] != "3" || interpreter.Minor < OldestMinor || interpreter.Minor > NewestMinor:
		found = "Python " + facts["major"] + "." + facts["minor"]
	case facts["free-threaded"] == "True":
		found = "a free-threaded build"
	default:
		return &interpreter, nil
	}
	return nil, fmt.Errorf("%s is %s; pleach builds for CPython 3.%d to 3.%d with the GIL: name one with --python",
		name, found, OldestMinor, NewestMinor)
}

// checkHeaders reports what to install if the interpreter has no Python.h.
func (i *Interpreter) checkHeaders() error {
	for _, dir := range i.Includes {
		if _, err := os.Stat(filepath.Join(dir, "Python.h")); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s has no Python.h in %s; install its headers (python3.%[3]d-dev on Debian and Ubuntu, python3.%[3]d-devel on Fedora)",
		i.Executable, strings.Join(i.Includes, " or "), i.Minor)
}
