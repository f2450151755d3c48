package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
)

// Root is a folder that Python imports from, such as the one that holds a script.
type Root struct {
	Dir string
	// Exclude and Suffix are as in [Options].
	Exclude []string
	Suffix  string
}

// Locate returns the module of a dotted name, if the root holds its source and it is to be compiled.
func (r Root) Locate(name string) (Module, bool) {
	parts := strings.Split(name, ".")
	if slices.ContainsFunc(parts, func(part string) bool { return !IsModuleName(part) }) || exclusions(r.Exclude).match(parts) {
		return Module{}, false
	}
	base := filepath.Join(r.Dir, filepath.Join(parts...))
	module := Module{Name: name, Source: filepath.Join(base, "__init__.py"), IsPackage: true}
	if !exists(module.Source) {
		module = Module{Name: name, Source: base + ".py"}
	}
	return module, exists(module.Source) && handwrittenExtension(module.Source, r.Suffix) == ""
}

// Reach returns the entries, and after them every module of the root that import statements
// lead to from those. importsOf gives the [ImportedNames] of a module, and is called once for each.
func (r Root) Reach(entries []Module, importsOf func(Module) ([]string, error)) ([]Module, error) {
	if err := exclusions(r.Exclude).check(); err != nil {
		return nil, err
	}
	modules := slices.Clone(entries)
	seen := map[string]bool{"__main__": true}
	for _, entry := range entries {
		seen[entry.Name] = true
	}
	for i := 0; i < len(modules); i++ {
		names, err := importsOf(modules[i])
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			if module, found := r.Locate(name); found {
				modules = append(modules, module)
			}
		}
	}
	return modules, nil
}

// ImportedNames returns the absolute name of everything that an import statement
// may load, with the packages above it. Not all of them need be modules.
func ImportedNames(root *python.Node, importer Module) []string {
	enclosing := importer.Packages()
	var names []string
	root.Walk(func(n *python.Node) bool {
		if !n.Is(python.Import, python.ImportFrom) {
			return !n.IsExpr()
		}
		var from []string
		if level := n.Int(python.FLevel); level > len(enclosing) {
			return false
		} else if level > 0 {
			from = enclosing[:len(enclosing)-level+1]
		}
		for _, alias := range n.List(python.FNames) {
			dotted := n.Str(python.FModule) + "." + alias.Str(python.FName)
			names = append(names, WithParents(slices.Concat(from, strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' || r == '*' })))...)
		}
		return false
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// WithParents returns the dotted names that an import of one loads, the outermost first.
func WithParents(parts []string) []string {
	names := make([]string, len(parts))
	for end := range parts {
		names[end] = strings.Join(parts[:end+1], ".")
	}
	return names
}
