package project

import (
	"cmp"
	"path/filepath"

	"github.com/pleach/pleach/pipeline/internal/files"
)

// ignorer asks git about each repository once, by its top folder.
type ignorer map[string]func(relative string, isFolder bool) bool

// ignores reports whether git ignores a file or folder, or what a symbolic link of that
// name leads to. Outside a repository the .gitignore files below source decide.
func (known ignorer) ignores(name string, isFolder bool, source string) bool {
	link := filepath.Join(resolved(filepath.Dir(name)), filepath.Base(name))
	target := resolved(name)
	return known.ignoresReal(target, isFolder, source) || link != target && known.ignoresReal(link, false, source)
}

func (known ignorer) ignoresReal(name string, isFolder bool, source string) bool {
	top := cmp.Or(files.RepositoryOf(filepath.Dir(name)), source)
	if name == top || !holds(top, name) || isFolder && name == source && files.RepositoryOf(name) == name {
		return false
	}
	if _, asked := known[top]; !asked {
		known[top], _ = files.IgnoredBelow(top)
	}
	relative, _ := filepath.Rel(top, name)
	return known[top] != nil && known[top](relative, isFolder)
}
