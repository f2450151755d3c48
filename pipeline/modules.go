package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// fileCopy is a file that goes to the output as it is.
type fileCopy struct {
	from, to string
	mode     fs.FileMode
}

// layout is all that a build reads, and where each result goes.
type layout struct {
	units []*unit
	// plain files are not compiled: data, and Python that has to stay source.
	plain []fileCopy

	output    string
	exclude   []string
	emitsText bool
	claimed   map[string]string // output to source
}

// findModules lays out a build of files and folders. Without an output folder,
// every result goes beside its source.
func findModules(sources []string, options BuildOptions) (*layout, error) {
	if err := checkPatterns(options.Exclude); err != nil {
		return nil, err
	}
	l := &layout{output: options.Output, exclude: options.Exclude, emitsText: options.Emit != "", claimed: map[string]string{}}
	for _, source := range sources {
		info, err := os.Stat(source)
		switch {
		case err != nil:
			err = fileError(err)
		case info.IsDir():
			err = l.addFolder(source)
		default:
			err = l.addFile(source)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(l.units) == 0 && len(sources) > 0 {
		return nil, fmt.Errorf("%s: no module to compile; __main__.py and excluded modules stay source", sources[0])
	}
	return l, nil
}

func (l *layout) addFile(source string) error {
	if filepath.Ext(source) != ".py" {
		return fmt.Errorf("%s: not a Python file: its name must end in .py", source)
	}
	if !isModuleName(stem(source)) {
		return fmt.Errorf("%s: an extension module's name can hold only letters, digits, _ and -; rename the file", source)
	}
	dir := filepath.Dir(source)
	packages := enclosingPackages(dir)
	output := l.place(source, packages)
	if sameFile(dir, l.output) {
		output = source
	}
	if !l.compiles(filepath.Base(source), packages) {
		l.plain = append(l.plain, fileCopy{source, output, 0o666})
		return nil
	}
	return l.addModule(source, output, packages)
}

// addFolder takes a package, which without __init__.py is a namespace package.
// The current folder, src, and a folder that no import could name only hold modules.
func (l *layout) addFolder(dir string) error {
	packages := enclosingPackages(dir)
	if name := filepath.Base(dir); len(packages) == 0 && isIdentifier(name) && name != "src" {
		packages = []string{name}
	}
	return l.walk(dir, packages, true, nil)
}

// walk follows symbolic links as an import would; ancestors stops it from going in circles.
func (l *layout) walk(dir string, packages []string, importable bool, ancestors []string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fileError(err)
	}
	ancestors = append(slices.Clip(ancestors), dir)
	for _, entry := range entries {
		name, source := entry.Name(), filepath.Join(dir, entry.Name())
		info, statErr := os.Stat(source)
		switch {
		case strings.HasPrefix(name, ".") || name == "__pycache__" || isOwnOutput(source):
		case statErr != nil:
			if filepath.Ext(name) == ".py" {
				err = fileError(statErr)
			}
		case info.IsDir():
			circular := slices.ContainsFunc(ancestors, func(ancestor string) bool { return sameFile(ancestor, source) })
			if !circular && !sameFile(source, l.output) && !exists(filepath.Join(source, "pyvenv.cfg")) {
				err = l.walk(source, append(slices.Clip(packages), name), importable && isModuleName(name), ancestors)
			}
		case !info.Mode().IsRegular():
		case importable && l.compiles(name, packages):
			err = l.addModule(source, l.place(source, packages), packages)
		default:
			l.plain = append(l.plain, fileCopy{source, l.place(source, packages), info.Mode().Perm()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compiles reports whether a file becomes an extension module.
func (l *layout) compiles(name string, packages []string) bool {
	// "python -m" needs a code object, which an extension module does not have.
	return filepath.Ext(name) == ".py" && isModuleName(stem(name)) && (name != "__main__.py" || l.emitsText) &&
		!isExcluded(append(slices.Clip(packages), stem(name)), l.exclude)
}

func checkPatterns(exclude []string) error {
	for _, pattern := range exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("exclude %q: %w", pattern, err)
		}
	}
	return nil
}

// isExcluded reports whether a pattern matches a dotted name, or a package that holds it.
func isExcluded(parts, patterns []string) bool {
	for end := range parts {
		for _, pattern := range patterns {
			if matched, _ := path.Match(pattern, strings.Join(parts[:end+1], ".")); matched {
				return true
			}
		}
	}
	return false
}

func (l *layout) place(source string, packages []string) string {
	if l.output == "" {
		return source
	}
	return filepath.Join(l.output, filepath.Join(packages...), filepath.Base(source))
}

func (l *layout) addModule(source, output string, packages []string) error {
	output = filepath.Clean(output)
	if other, taken := l.claimed[output]; taken {
		if sameFile(source, other) {
			return nil
		}
		return fmt.Errorf("%s and %s would both be built into %s; build them into separate folders", other, source, filepath.Dir(output))
	}
	l.claimed[output] = source
	l.units = append(l.units, &unit{Module: moduleAt(source, packages), output: output})
	return nil
}

// moduleAt names the module in a file, given the packages that hold it.
func moduleAt(source string, packages []string) Module {
	isPackage := stem(source) == "__init__" && len(packages) > 0
	if !isPackage {
		packages = append(slices.Clip(packages), stem(source))
	}
	return Module{Name: strings.Join(packages, "."), Source: source, IsPackage: isPackage}
}

// enclosingPackages returns the parts of the dotted name of the regular package in dir, if it is one.
func enclosingPackages(dir string) []string {
	var packages []string
	dir, _ = filepath.Abs(dir)
	for isModuleName(filepath.Base(dir)) && exists(filepath.Join(dir, "__init__.py")) {
		packages = append(packages, filepath.Base(dir))
		dir = filepath.Dir(dir)
	}
	slices.Reverse(packages)
	return packages
}

// isOwnOutput reports whether an earlier build in place left this file.
func isOwnOutput(file string) bool {
	module, _, tagged := strings.Cut(filepath.Base(file), ".cpython-")
	return tagged && exists(filepath.Join(filepath.Dir(file), module+".py"))
}

// isModuleName reports whether CPython can derive an entry point from name.
// That is more than identifiers: migrations start with digits, and scripts have hyphens.
func isModuleName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

func isIdentifier(name string) bool {
	return isModuleName(name) && !strings.Contains(name, "-") && !unicode.IsDigit([]rune(name)[0])
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), ".py") }

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// fileError drops the name of the system call, which means nothing to a user.
func fileError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return err
}
