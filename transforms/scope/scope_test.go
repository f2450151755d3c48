package scope

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/cpython"
)

var library = flag.String("library", "[a-c]*.py", "the files of the standard library to compare with CPython")

// description is what testdata/describe.py says of a module.
type description struct {
	Unparsed       bool
	Error          string
	Codes, Symbols []string
}

// spelt leaves out the variables that each compiler makes for itself.
func spelt(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '.' || name == "format" || name == "__classdict__" })
}

func describe(name, source string, minor int) (d description) {
	tree, err := python.Parse(name, []byte(source))
	if err != nil {
		return description{Unparsed: true}
	}
	module, err := Analyze(tree, minor)
	if fault, ok := errors.AsType[*dom.Error](err); ok {
		return description{Error: fmt.Sprintf("%d: %s", fault.Line, fault.Message)}
	}
	var visit func(s *Scope)
	visit = func(s *Scope) {
		if s != module && !s.Inlined {
			name, variables := s.QualName, s.VarNames
			if s.Kind == Class {
				variables = nil
			} else if s.Name == "__annotate__" {
				name = s.Name
			}
			d.Codes = append(d.Codes, fmt.Sprintf("%s generator=%t coroutine=%t variables=%v cells=%v free=%v",
				name, s.Generator, s.Coroutine, spelt(variables), spelt(s.CellVars), spelt(s.FreeVars)))
		}
		// CPython merges the symbols of an inlined comprehension into its parent's.
		if s.Kind == Function && !slices.ContainsFunc(s.Children, func(child *Scope) bool { return child.Inlined }) {
			line, _ := tree.Position(s.Node.Start)
			for _, symbol := range s.Symbols {
				if binding := [...]string{"local", "local", "free", "global", "global"}[symbol.Binding]; symbol.uses&read != 0 {
					d.Symbols = append(d.Symbols, fmt.Sprintf("%s:%d %s %s", s.Name, line, symbol.Name, binding))
				}
			}
		}
		for _, child := range s.Children {
			visit(child)
		}
	}
	visit(module)
	return d
}

func compareWithCPython(t *testing.T, names, sources []string) {
	var answer struct {
		Minor   int
		Modules []description
	}
	cpython.Ask(t, sources, &answer, "testdata/describe.py")
	compared := 0
	for i, want := range answer.Modules {
		if want.Unparsed {
			continue
		}
		compared++
		got := describe(names[i], sources[i], answer.Minor)
		if got.Error != want.Error || got.Unparsed {
			t.Errorf("%s: the error is %q, not %q", names[i], got.Error, want.Error)
			continue
		}
		if tree, _ := python.Parse(names[i], []byte(sources[i])); (Check(tree) != nil) != refusedByAny(names[i], sources[i]) {
			t.Errorf("%s: Check gives %v, and so differs from Analyze", names[i], Check(tree))
		}
		// CPython makes no code for what cannot be reached, so ours may be more.
		for _, code := range missing(want.Codes, got.Codes) {
			name, _, _ := strings.Cut(code, " generator=")
			ours := slices.DeleteFunc(missing(got.Codes, want.Codes), func(c string) bool { return !strings.HasPrefix(c, name+" ") })
			t.Errorf("%s:\nwant %s\n got %s", names[i], code, strings.Join(ours, "\n     "))
		}
		for _, symbol := range missing(got.Symbols, want.Symbols) {
			t.Errorf("%s: CPython has no %s", names[i], symbol)
		}
	}
	if compared < len(sources)*3/4 {
		t.Errorf("CPython parsed only %d of %d modules", compared, len(sources))
	}
}

func refusedByAny(name, source string) bool {
	return describe(name, source, oldestMinor).Error != "" || describe(name, source, newestMinor).Error != ""
}

func missing(wanted, among []string) []string {
	present := map[string]bool{}
	for _, item := range among {
		present[item] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(item string) bool { return present[item] })
}

func TestSmallModulesAgreeWithCPython(t *testing.T) {
	data, err := os.ReadFile("testdata/modules.txt")
	if err != nil {
		t.Fatal(err)
	}
	sources := strings.Split(string(data), "--\n")
	compareWithCPython(t, sources, sources)
}

func TestLibraryAgreesWithCPython(t *testing.T) {
	var folder string
	cpython.Ask(t, nil, &folder, "-c", "import json, sysconfig; print(json.dumps(sysconfig.get_path('stdlib')))")
	paths, _ := filepath.Glob(filepath.Join(folder, *library))
	var names, sources []string
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil && utf8.Valid(data) {
			names, sources = append(names, filepath.Base(path)), append(sources, string(data))
		}
	}
	if len(sources) == 0 {
		t.Fatalf("no %s in %s", *library, folder)
	}
	compareWithCPython(t, names, sources)
}
