// Package files finds the source files that a command names, works on them in
// parallel and in order, and replaces them without losing anything but their text.
//
// [List] walks the folders, asking git what to ignore. [Each] hands the files to
// workers, and queues a slot for each result in the order of the walk, so the output
// is the same on every run. [Replace] puts a result in a file's place.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pleach/pleach/transforms/pathspec"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is one file to work on, or a path that could not be looked into.
type File struct {
	Path string // as the user would write it
	Real string // absolute, with no symbolic link
	// Named is set for a file that was given by name, and not only found in a folder.
	Named bool
	Err   error
}

// Filter chooses among the files in a folder. A file given by name is always taken.
type Filter struct {
	// Wanted judges a file by its path from the folder that was given, with slashes.
	Wanted func(path string) bool
	// Unsaved reports whether a path that is given need not exist. It may be nil.
	Unsaved func(path string) bool
	// OneLink takes only the first of several hard links to a file.
	OneLink bool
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
		l := lister{Filter: filter, excluded: excluded, seen: map[any]bool{}, named: map[string]bool{}, yield: yield}
		for _, path := range paths {
			if real, err := RealPath(path); err == nil && len(paths) > 1 {
				l.named[real] = true
			}
		}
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
	seen     map[any]bool // by real path, or by inode
	named    map[string]bool
	yield    func(File) bool
}

func (l *lister) argument(path string) bool {
	if path == Stdin || l.Unsaved != nil && l.Unsaved(path) {
		return l.file(File{Path: path, Real: path, Named: true})
	}
	info, err := os.Stat(path)
	if err != nil {
		return l.yield(File{Path: path, Err: Describe(path, err)})
	}
	real, err := RealPath(path)
	if err != nil {
		real = path // a pipe such as /dev/fd/63
	}
	if !info.IsDir() {
		return l.file(File{Path: path, Real: real, Named: true})
	}
	top := folder{path: path, real: real}
	if !l.NoIgnore {
		top.git = ignorerFor(real)
	}
	return l.folder(top)
}

func (l *lister) file(file File) bool {
	var identity any = file.Real
	if l.OneLink {
		// Only a file with several links keeps its inode when it is rewritten meanwhile.
		if info, err := os.Stat(file.Real); err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1 {
			inode := info.Sys().(*syscall.Stat_t)
			identity = [2]uint64{uint64(inode.Dev), inode.Ino}
		}
	}
	if l.seen[identity] {
		return true
	}
	l.seen[identity], file.Named = true, file.Named || l.named[file.Real]
	return l.yield(file)
}

// folder is a folder that the walk has reached.
type folder struct {
	path, real string
	below      string  // the way to it from the folder that was given, ending in a slash
	git        ignorer // nil to ignore nothing
}

func (l *lister) folder(in folder) bool {
	entries, err := os.ReadDir(in.path)
	if err != nil {
		return l.yield(File{Path: in.path, Err: Describe(in.path, err)})
	}
	for _, entry := range entries {
		if (entry.IsDir() || l.Wanted(in.below+entry.Name())) && !l.entry(in, entry) {
			return false
		}
	}
	return true
}

func (l *lister) entry(in folder, entry fs.DirEntry) bool {
	path, real := filepath.Join(in.path, entry.Name()), filepath.Join(in.real, entry.Name())
	switch {
	case in.git != nil && in.git.ignores(real, entry.IsDir()) || l.excluded.Match(real, entry.IsDir()):
	case entry.IsDir() && !l.isForeign(real):
		inner := folder{path: path, real: real, below: in.below + entry.Name() + "/"}
		if in.git != nil {
			inner.git = in.git.within(real)
		}
		return l.folder(inner)
	case entry.Type().IsRegular():
		return l.file(File{Path: path, Real: real})
	case entry.Type() == fs.ModeSymlink:
		// Editors leave dangling links as locks, and a link to a folder could loop.
		if target, err := filepath.EvalSymlinks(real); err == nil {
			if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
				return l.file(File{Path: path, Real: target})
			}
		}
	}
	return true
}

// isForeign recognises the folders of version control, Jupyter's backups, and virtual environments.
func (l *lister) isForeign(folder string) bool {
	if slices.Contains([]string{".git", ".hg", ".svn", ".ipynb_checkpoints"}, filepath.Base(folder)) {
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
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
