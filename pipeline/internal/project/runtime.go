package project

import (
	"path/filepath"
	"strings"
)

// SharedRuntime returns, for each of the layout's modules that shares a runtime with others, how
// many folders above it that library lies. It lies in the outermost regular package: a namespace
// package may belong to several distributions, each of which would install and remove it.
func (l *Layout) SharedRuntime() map[Placed]int {
	members := map[string][]Placed{}
	depths := map[Placed]int{}
	for _, module := range l.Modules {
		if top, depth, found := module.outermostPackage(); found {
			members[top], depths[module] = append(members[top], module), depth
		}
	}
	for _, modules := range members {
		if len(modules) == 1 {
			delete(depths, modules[0]) // A lone module stays one file.
		}
	}
	return depths
}

// outermostPackage returns the source folder of the outermost regular package around a file,
// and how many folders above the file that is. It does not look beyond a symbolic link, from
// whose far side ".." leads elsewhere.
func (p Placed) outermostPackage() (top string, depth int, found bool) {
	dir, _ := filepath.Abs(filepath.Dir(p.Source))
	for up := range p.depth {
		if exists(filepath.Join(dir, "__init__.py")) {
			top, depth, found = dir, up, true
		}
		if resolved(filepath.Dir(dir)) != filepath.Dir(resolved(dir)) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return top, depth, found
}

// runtimeFor returns the output that is the shared runtime of a module.
func runtimeFor(product Product) *output {
	top, depth, _ := product.outermostPackage()
	dir := filepath.Join(filepath.Dir(product.place), strings.Repeat("../", depth))
	owner := Placed{Module{Source: filepath.Join(top, "__init__.py")}, filepath.Join(dir, "__init__.py"), product.depth - depth}
	return &output{Placed: owner, path: filepath.Join(dir, product.Runtime.Name), from: product.Runtime.File, isLibrary: true}
}

// Runtime is the library that the modules of a package share.
type Runtime struct{ Name, File string }

// isRuntime reports whether a file is named as such a library is.
func isRuntime(file string) bool {
	matched, _ := filepath.Match("libpleach.*.so", filepath.Base(file))
	return matched
}
