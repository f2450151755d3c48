package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Options say which files [Find] takes, and where their results go.
type Options struct {
	// Output is the folder to import the results from, or "" to put each beside its source.
	Output string
	// Exclude has patterns, as for [path.Match], of the dotted names that stay source.
	Exclude []string
	// Suffix is that of the target interpreter's extension modules.
	Suffix string
	// ForReading takes every module, also __main__.py and the fallbacks of hand-written
	// extension modules, because the results are text that no import will find.
	ForReading bool
	// NoIgnore also puts what git ignores into Output.
	NoIgnore bool
}

// Layout is all that a build reads, and where each result goes.
type Layout struct {
	Modules []Placed
	// Ignored has the files and folders that stay out of the output because git ignores them.
	Ignored []string
	// Handwritten has the extension modules whose fallbacks in Python are not compiled.
	Handwritten []string

	options Options
	// sources are the user's arguments, resolved.
	sources []string
	// plain files are copied and not compiled: data, and Python that has to stay source.
	plain []Placed
	// claimed gives the source for each place in the output.
	claimed map[string]string
	// wholePackages are the output's folders for the regular packages of which every file was seen.
	wholePackages []string
	// records are the folders in which the walk met a record.
	records []string
	// derived has the resolved paths of the files that a record says were built from the sources.
	derived map[string]bool
	git     ignorer
}

// Placed is a file of the project with its place in the output. A plain file's Name means nothing.
type Placed struct {
	Module
	// place is the path that a copy of the file has. In a build in place it is the source's own.
	place string
	// depth counts the packages whose folders lie around the file.
	depth int
}

// folder is a step of the walk.
type folder struct {
	path     string
	packages []string
	// importable is false below a folder that no import could name.
	importable bool
	// judged is the source that the walk began at, or "" if what git ignores is taken too.
	judged string
	// ancestors stop the walk from following symbolic links in circles.
	ancestors []string
}

// Find lays out a build of files and folders.
func Find(sources []string, options Options) (*Layout, error) {
	if err := exclusions(options.Exclude).check(); err != nil {
		return nil, err
	}
	l := &Layout{options: options, claimed: map[string]string{}, derived: map[string]bool{}, git: ignorer{}}
	for _, source := range sources {
		l.sources = append(l.sources, resolved(source))
	}
	for _, source := range sources {
		if err := l.addSource(source, sources); err != nil {
			return nil, err
		}
	}
	l.Ignored = slices.DeleteFunc(l.Ignored, func(name string) bool { return slices.Contains(l.sources, resolved(name)) })
	switch {
	case len(l.Modules) > 0 || len(sources) == 0:
		return l, nil
	case len(l.Handwritten) > 0:
		return nil, fmt.Errorf("%s: pleach did not make this extension module, and will not replace or hide it", l.Handwritten[0])
	case len(l.Ignored) > 0:
		return nil, fmt.Errorf("%s: no module to compile that git does not ignore; --no-ignore takes those too", sources[0])
	}
	return nil, fmt.Errorf("%s: no module to compile; __main__.py and excluded modules stay source", sources[0])
}

// addSource takes one of the user's arguments, even if git ignores it.
func (l *Layout) addSource(source string, sources []string) error {
	info, err := os.Stat(source)
	if err != nil {
		return fileError(err)
	}
	// What the walk of a folder passed over, and is named after it, gets the place that it would have had.
	outer, isInner := packagesWithin(source, sources)
	isInner = isInner && slices.ContainsFunc(l.Ignored, func(name string) bool { return holds(resolved(name), resolved(source)) })
	switch {
	case info.IsDir() && isInner:
		return l.walk(folder{path: source, packages: append(outer, filepath.Base(source)), importable: IsModuleName(filepath.Base(source))})
	case info.IsDir():
		start := folder{path: source, packages: packagesOfFolder(source), importable: true}
		if l.options.Output != "" && !l.options.NoIgnore && !l.git.ignores(source, true, resolved(source)) {
			start.judged = resolved(source)
		}
		return l.walk(start)
	case filepath.Ext(source) != ".py" && l.hasPlain(source):
		return nil
	case filepath.Ext(source) != ".py" && isInner:
		return l.addFile(source, outer, false)
	case filepath.Ext(source) != ".py":
		return fmt.Errorf("%s: not a Python file: its name must end in .py", source)
	case !IsModuleName(stem(source)):
		return fmt.Errorf("%s: an extension module's name can hold only letters, digits, _ and -; rename the file", source)
	case isInner:
		return l.addFile(source, outer, true)
	case sameFile(filepath.Dir(source), l.options.Output):
		return l.addFileAt(source, source, enclosingPackages(filepath.Dir(source)), true)
	}
	return l.addFile(source, enclosingPackages(filepath.Dir(source)), true)
}

func (l *Layout) hasPlain(source string) bool {
	return slices.ContainsFunc(l.plain, func(file Placed) bool { return sameFile(file.Source, source) })
}

// packagesOfFolder takes a folder for a package, which without __init__.py is a namespace package.
// The current folder, src, and a folder that no import could name only hold modules.
func packagesOfFolder(dir string) []string {
	packages := enclosingPackages(dir)
	if name := filepath.Base(dir); len(packages) == 0 && isIdentifier(name) && name != "src" {
		return []string{name}
	}
	return packages
}

// packagesWithin returns the packages around a source as the walk of another one would name them.
func packagesWithin(source string, sources []string) (packages []string, found bool) {
	dir, _ := filepath.Abs(source)
	dir = filepath.Dir(dir)
	for _, other := range sources {
		if absolute, _ := filepath.Abs(other); holds(absolute, dir) {
			relative, _ := filepath.Rel(absolute, dir)
			below := slices.DeleteFunc(strings.Split(relative, string(filepath.Separator)), func(name string) bool { return name == "." })
			return slices.Concat(packagesOfFolder(other), below), true
		}
	}
	return nil, false
}

// walk follows symbolic links, as an import would.
func (l *Layout) walk(f folder) error {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return fileError(err)
	}
	if err := errors.Join(l.noteRecord(f.path), checkOrphans(f.path, entries)); err != nil {
		return err
	}
	if len(f.packages) > 0 && exists(filepath.Join(f.path, "__init__.py")) {
		l.wholePackages = append(l.wholePackages, resolved(filepath.Dir(l.place(filepath.Join(f.path, "__init__.py"), f.packages))))
	}
	f.ancestors = append(slices.Clip(f.ancestors), f.path)
	for _, entry := range entries {
		if name := entry.Name(); !isHidden(name) {
			if err := l.visit(f, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__pycache__" }

func (l *Layout) visit(in folder, name string) error {
	source := filepath.Join(in.path, name)
	info, err := os.Stat(source)
	switch {
	case err != nil && filepath.Ext(name) == ".py":
		return fileError(err)
	case err != nil || l.isNotInput(in, source, info):
		return nil
	case in.judged != "" && l.git.ignores(source, info.IsDir(), in.judged):
		if holdsVisibleFile(source) {
			l.Ignored = append(l.Ignored, source)
		}
		return nil
	case info.IsDir():
		in.path, in.packages, in.importable = source, append(slices.Clip(in.packages), name), in.importable && IsModuleName(name)
		return l.walk(in)
	}
	return l.addFile(source, in.packages, in.importable)
}

// isNotInput recognises what is no part of a package: outputs of builds, virtual environments and devices.
func (l *Layout) isNotInput(in folder, source string, info fs.FileInfo) bool {
	if info.IsDir() {
		circular := slices.ContainsFunc(in.ancestors, func(ancestor string) bool { return sameFile(ancestor, source) })
		return circular || sameFile(source, l.options.Output) || exists(filepath.Join(source, "pyvenv.cfg"))
	}
	builtFrom := sourceBeside(source)
	if isRuntime(source) {
		builtFrom = filepath.Join(in.path, "__init__.py")
	}
	if builtFrom != "" && exists(builtFrom) && isGeneratedLibrary(source) {
		return true
	}
	return !info.Mode().IsRegular() || len(l.derived) > 0 && l.derived[resolved(source)]
}

// holdsVisibleFile tells what a user may miss from an empty folder, which git never lists.
func holdsVisibleFile(name string) bool {
	entries, err := os.ReadDir(name)
	return err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !isHidden(entry.Name()) && holdsVisibleFile(filepath.Join(name, entry.Name()))
	})
}

// noteRecord keeps the walk from taking what earlier builds made of these sources for more sources.
func (l *Layout) noteRecord(dir string) error {
	if !exists(filepath.Join(dir, RecordName)) {
		return nil
	}
	found, err := readRecord(resolved(dir))
	if err != nil {
		return err
	}
	l.records = append(l.records, found.dir)
	for name, e := range found.Files {
		if file, source := found.pathOf(name), found.pathOf(e.Source); l.covers(source) && e.describes(file) && !sameFile(file, source) {
			l.derived[file] = true
		}
	}
	return nil
}

// covers reports whether a resolved path is one of the sources, or lies in one.
func (l *Layout) covers(name string) bool {
	return slices.ContainsFunc(l.sources, func(source string) bool { return holds(source, name) })
}

func (l *Layout) place(source string, packages []string) string {
	if l.options.Output == "" {
		return filepath.Clean(source)
	}
	return filepath.Join(l.options.Output, filepath.Join(packages...), filepath.Base(source))
}

func (l *Layout) addFile(source string, packages []string, importable bool) error {
	return l.addFileAt(source, l.place(source, packages), packages, importable)
}

func (l *Layout) addFileAt(source, place string, packages []string, importable bool) error {
	place = filepath.Clean(place)
	if other, taken := l.claimed[place]; taken {
		if sameFile(source, other) {
			return nil
		}
		return fmt.Errorf("%s and %s would both be built into %s; build them into separate folders", other, source, filepath.Dir(place))
	}
	l.claimed[place] = source
	file := Placed{moduleAt(source, packages), place, len(packages)}
	if importable && l.compiles(source, packages) {
		l.Modules = append(l.Modules, file)
	} else {
		l.plain = append(l.plain, file)
	}
	return nil
}

// compiles reports whether a file becomes an extension module.
func (l *Layout) compiles(source string, packages []string) bool {
	name := filepath.Base(source)
	if filepath.Ext(name) != ".py" || !IsModuleName(stem(name)) || name == "__main__.py" && !l.options.ForReading ||
		exclusions(l.options.Exclude).match(append(slices.Clip(packages), stem(name))) {
		return false
	}
	if l.options.ForReading {
		return true
	}
	extension := handwrittenExtension(source, l.options.Suffix)
	if extension != "" {
		l.Handwritten = append(l.Handwritten, extension)
	}
	return extension == ""
}
