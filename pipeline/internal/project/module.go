package project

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

// Module is a Python file that a build compiles.
type Module struct {
	// Name is the dotted name that imports it.
	Name      string `json:"name"`
	Source    string `json:"file"`
	IsPackage bool   `json:"package"`
}

// ModuleOf names the module in a file by the regular packages around it.
func ModuleOf(source string) Module {
	return moduleAt(source, enclosingPackages(filepath.Dir(source)))
}

// moduleAt names the module in a file, given the packages that hold it.
func moduleAt(source string, packages []string) Module {
	isPackage := stem(source) == "__init__" && len(packages) > 0
	if !isPackage {
		packages = append(slices.Clip(packages), stem(source))
	}
	return Module{Name: strings.Join(packages, "."), Source: source, IsPackage: isPackage}
}

// Packages returns the parts of the dotted name of the package whose folder holds the module's file.
func (m Module) Packages() []string {
	parts := strings.Split(m.Name, ".")
	if m.IsPackage {
		return parts
	}
	return parts[:len(parts)-1]
}

// enclosingPackages returns the parts of the dotted name of the regular package in dir, if it is one.
func enclosingPackages(dir string) []string {
	var packages []string
	dir, _ = filepath.Abs(dir)
	for IsModuleName(filepath.Base(dir)) && exists(filepath.Join(dir, "__init__.py")) {
		packages = append(packages, filepath.Base(dir))
		dir = filepath.Dir(dir)
	}
	slices.Reverse(packages)
	return packages
}

// IsModuleName reports whether CPython can derive an entry point from name.
// That is more than identifiers: migrations start with digits, and scripts have hyphens.
func IsModuleName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

func isIdentifier(name string) bool {
	return IsModuleName(name) && !strings.Contains(name, "-") && !unicode.IsDigit([]rune(name)[0])
}

// exclusions are patterns, as for [path.Match], of the dotted names that stay source.
type exclusions []string

func (patterns exclusions) check() error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("exclude %q: %w", pattern, err)
		}
	}
	return nil
}

// match reports whether a pattern matches a dotted name, or a package that holds it.
func (patterns exclusions) match(parts []string) bool {
	for end := range parts {
		for _, pattern := range patterns {
			if matched, _ := path.Match(pattern, strings.Join(parts[:end+1], ".")); matched {
				return true
			}
		}
	}
	return false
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

// resolved makes a path absolute, and follows the symbolic links in as much of it as exists.
func resolved(name string) string {
	name, _ = filepath.Abs(name)
	if real, err := filepath.EvalSymlinks(name); err == nil || name == filepath.Dir(name) {
		return real
	}
	return filepath.Join(resolved(filepath.Dir(name)), filepath.Base(name))
}

// holds reports whether a path is a folder or lies below it. Both are absolute.
func holds(folder, name string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(relative)
}

// fileError drops the name of the system call, which means nothing to a user.
func fileError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return err
}
