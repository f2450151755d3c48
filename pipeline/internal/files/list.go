// Package files finds the source files that a command names, works on them in
// parallel and in order, and replaces them atomically.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/pleach/pleach/transforms/pathspec"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is one file to work on, or a path that could not be looked into.
type File struct {
	Path string // as the user would write it
	Real string // absolute, with no symbolic link
	Err  error
}

// Filter chooses among the files in a folder. A file given by name is always taken.
type Filter struct {
	// Wanted judges a file by its name.
	Wanted func(name string) bool
	// Exclude has patterns as in a .gitignore file of the working folder.
	Exclude []string
	// NoIgnore also takes what git ignores, and virtual environments.
	NoIgnore bool
}

// List yields the files in the order given, and those of a folder by name. It
// yields each only once, whatever links lead to it, so that none is rewritten twice.
func List(paths []string, filter Filter) (iter.Seq[File], error) {
	here, err := RealPath(".")
	if err != nil {
		return nil, err
	}
	excluded, err := pathspec.Parse(here, filter.Exclude)
	if err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	return func(yield func(File) bool) {
		l := lister{Filter: filter, excluded: excluded, seen: map[string]bool{}, yield: yield}
		for _, path := range paths {
			if !l.argument(path) {
				return
			}
		}
	}, nil
}

// lister's methods return false once yield has.
type lister struct {
	Filter
	excluded pathspec.Patterns
	seen     map[string]bool
	yield    func(File) bool
}

func (l *lister) argument(path string) bool {
	if path == Stdin {
		return l.file(path, path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return l.yield(File{Path: path, Err: Describe(path, err)})
	}
	real, err := RealPath(path)
	if err != nil {
		real = path // a pipe such as /dev/fd/63
	}
	switch {
	case !info.IsDir():
		return l.file(path, real)
	case l.NoIgnore:
		return l.folder(path, real, nil)
	}
	return l.folder(path, real, ignorerFor(real))
}

func (l *lister) file(path, real string) bool {
	if l.seen[real] {
		return true
	}
	l.seen[real] = true
	return l.yield(File{Path: path, Real: real})
}

// folder lists what git does not ignore, or everything if git is nil.
func (l *lister) folder(path, real string, git ignorer) bool {
	entries, err := os.ReadDir(path)
	if err != nil {
		return l.yield(File{Path: path, Err: Describe(path, err)})
	}
	for _, entry := range entries {
		if (entry.IsDir() || l.Wanted(entry.Name())) &&
			!l.entry(entry, filepath.Join(path, entry.Name()), filepath.Join(real, entry.Name()), git) {
			return false
		}
	}
	return true
}

func (l *lister) entry(entry fs.DirEntry, path, real string, git ignorer) bool {
	switch {
	case git != nil && git.ignores(real, entry.IsDir()) || l.excluded.Match(real, entry.IsDir()):
	case entry.IsDir():
		if l.isForeign(real) {
			break
		}
		if git != nil {
			git = git.within(real)
		}
		return l.folder(path, real, git)
	case entry.Type().IsRegular():
		return l.file(path, real)
	case entry.Type() == fs.ModeSymlink:
		// Editors leave dangling links as locks, and a link to a folder could loop.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return l.argument(path)
		}
	}
	return true
}

// isForeign recognises the folders of version control, and virtual environments.
func (l *lister) isForeign(folder string) bool {
	if slices.Contains([]string{".git", ".hg", ".svn"}, filepath.Base(folder)) {
		return true
	}
	_, err := os.Lstat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil && !l.NoIgnore
}

// RealPath returns an absolute path with no symbolic link in it.
func RealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Describe words an error of the system as "path: cause".
func Describe(path string, err error) error {
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
