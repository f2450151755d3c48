package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// update brings the files of one record to what a build wants. The package comment has its table.
type update struct {
	layout  *Layout
	record  *record
	outputs []*output
	// everywhere has the resolved paths of the build's outputs, also those of other records.
	everywhere map[string]bool

	// wanted has the outputs that the record will list.
	wanted map[escapedPath]*output
	// stale entries leave the record, with their files where the value is true.
	stale map[escapedPath]bool
	// adopts is set for a folder that was built into but has no record of it. Files there
	// that equal their sources are then taken for copies.
	adopts bool
}

// nameOf is an output's key in the record. It follows no link below the record's folder,
// so that an output folder may hold links to other disks.
func (u *update) nameOf(o *output) escapedPath {
	if root := u.layout.options.Output; root != "" {
		if name, err := filepath.Rel(root, o.path); err == nil && filepath.IsLocal(name) {
			return escapedPath{name}
		}
	}
	return u.record.relative(o.path)
}

// plan decides what to write and remove, and returns a fault for each file that is in the way.
func (u *update) plan() (faults []error) {
	u.wanted = map[escapedPath]*output{}
	for _, o := range u.outputs {
		name := u.nameOf(o)
		u.wanted[name] = o
		if _, recorded := u.record.Files[name]; !recorded && o.input != "" && isGeneratedLibrary(o.path) {
			u.adopts = true
		}
	}
	u.findStale()
	for _, o := range u.outputs {
		if err := u.claim(o); err != nil {
			faults = append(faults, err)
		}
	}
	if u.adopts && u.layout.options.Output != "" {
		faults = append(faults, u.unrecordedModules()...)
	}
	return faults
}

// findStale finds the entries that this build answers for, and no longer wants.
func (u *update) findStale() {
	u.stale = map[escapedPath]bool{}
	builds := map[string]bool{}   // the earlier ones that this one repeats
	inputs := map[string]string{} // by the path of a module's copy
	for name, o := range u.wanted {
		builds[u.record.Files[name].Build] = true
		if o.input != "" {
			inputs[sourceBeside(name.path)] = o.input
		}
	}
	for name, e := range u.record.Files {
		file, source := u.record.pathOf(name), u.record.pathOf(e.Source)
		// Another interpreter's module stays for as long as its source does not change.
		input, isCompiled := inputs[sourceBeside(name.path)]
		if u.wanted[name] != nil || isRuntime(file) && !u.isCopy(name) || isCompiled && input == e.Input {
			continue
		}
		if isCompiled || u.inScope(file, source, builds[e.Build]) {
			u.stale[name] = e.describes(file) && !sameFile(file, source) && !u.isSource(file) && !u.everywhere[file]
		}
	}
	// A runtime stays for as long as a module needs it.
	needed := map[escapedPath]bool{}
	for name, e := range u.record.Files {
		if _, isStale := u.stale[name]; !isStale && u.wanted[name] == nil {
			needed[e.Needs] = true
		}
	}
	for name, e := range u.record.Files {
		if isRuntime(name.path) && !u.isCopy(name) && !needed[name] && u.wanted[name] == nil {
			u.stale[name] = e.describes(u.record.pathOf(name))
		}
	}
}

// isCopy tells a runtime that a package brought with it, as data, from one that a build linked.
func (u *update) isCopy(name escapedPath) bool { return isRuntime(u.record.Files[name].Source.path) }

// inScope reports whether this build answers for a file that an earlier one made from a
// source. isRepeat says that the earlier one also made some of what this one wants.
func (u *update) inScope(file, source string, isRepeat bool) bool {
	l := u.layout
	if l.options.Output != "" && slices.ContainsFunc(l.wholePackages, func(dir string) bool { return holds(dir, file) }) {
		return true
	}
	wasInPlace := filepath.Dir(file) == filepath.Dir(source)
	isInPlace := l.options.Output == "" || slices.Contains(l.sources, u.record.dir)
	return wasInPlace == isInPlace && (l.covers(source) || isRepeat && !exists(source))
}

// isSource reports whether a path in the output leads to one of the build's own sources, as through a link.
func (u *update) isSource(file string) bool {
	name, _ := filepath.Rel(u.record.dir, file)
	source, claimed := u.layout.claimed[filepath.Join(u.layout.options.Output, name)]
	return claimed && sameFile(source, file)
}

// claim checks that an output's path is free, or holds what a build wrote.
func (u *update) claim(o *output) error {
	name := u.nameOf(o)
	info, err := os.Lstat(o.path)
	if err != nil {
		return u.claimFolders(name)
	}
	if info.IsDir() && u.willBeEmpty(name.path) {
		return nil
	}
	e, recorded := u.record.Files[name]
	sum := ""
	if info.Mode().IsRegular() || exists(o.path) && info.Mode().Type() == fs.ModeSymlink {
		sum, _ = sumOfFile(o.path)
	}
	o.isThere = sum == o.sum
	switch {
	case info.Mode().IsRegular() && (slices.Contains(e.Sums, sum) || o.isLibrary && isGeneratedLibrary(o.path)):
	case o.isThere && info.Mode().IsRegular() && (recorded || u.adopts):
	case o.isThere:
		delete(u.wanted, name) // It serves, and stays its owner's.
	case recorded:
		return fmt.Errorf("%s: this file was changed after pleach wrote it, and will not be replaced; move it away, or delete it", o.path)
	default:
		return notOurs(o.path)
	}
	return nil
}

// claimFolders checks that no file that stays has the name of a folder that an output needs.
func (u *update) claimFolders(name escapedPath) error {
	for dir := filepath.Dir(name.path); dir != "."; dir = filepath.Dir(dir) {
		path := u.record.pathOf(escapedPath{dir})
		if _, err := os.Lstat(path); err != nil || u.stale[escapedPath{dir}] {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			return notOurs(path)
		}
	}
	return nil
}

// willBeEmpty reports whether removing the stale files removes a folder.
func (u *update) willBeEmpty(dir string) bool {
	entries, _ := os.ReadDir(u.record.pathOf(escapedPath{dir}))
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := filepath.Join(dir, entry.Name())
		return !u.stale[escapedPath{name}] && !(entry.IsDir() && u.willBeEmpty(name))
	})
}

// unrecordedModules names the extension modules that an unrecorded build left in the
// packages' folders, and that would still be imported. They may be the only copies.
func (u *update) unrecordedModules() (faults []error) {
	for _, dir := range u.layout.wholePackages {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			file := filepath.Join(dir, entry.Name())
			name := u.record.relative(file)
			_, recorded := u.record.Files[name]
			if strings.HasSuffix(file, u.layout.options.Suffix) && !recorded && u.wanted[name] == nil && !u.isSource(sourceBeside(file)) && isGeneratedLibrary(file) {
				faults = append(faults, fmt.Errorf("%s: a build that kept no record made this module, which is now gone or excluded; delete it", file))
			}
		}
	}
	return faults
}

// removeStale removes either the stale runtimes or the other stale files.
func (u *update) removeStale(runtimes bool) error {
	for name, isOurs := range u.stale {
		if isRuntime(name.path) != runtimes {
			continue
		}
		if isOurs {
			if err := remove(u.record.pathOf(name), u.record.dir); err != nil {
				return err
			}
		}
		delete(u.record.Files, name)
	}
	return nil
}

func (u *update) apply() error {
	r := u.record
	sources := make([]string, len(u.layout.sources))
	for i, source := range u.layout.sources {
		sources[i] = r.relative(source).path
	}
	build := sumOfText(strings.Join(sources, "\x00"))[:12]
	for name, o := range u.wanted {
		sums := append(slices.DeleteFunc(r.Files[name].Sums, func(sum string) bool { return sum == o.sum }), o.sum)
		e := entry{Source: r.relative(o.Source), Sums: sums, Input: o.input, Build: build}
		if o.needs != nil {
			e.Needs = u.nameOf(o.needs)
		}
		r.Files[name] = e
	}
	if err := r.save(); err != nil {
		return err
	}
	// An import at any moment finds the runtime that its module needs: a new one comes first, and an old one goes last.
	if err := u.removeStale(false); err != nil {
		return err
	}
	for _, runtimes := range []bool{true, false} {
		for _, o := range u.outputs {
			name := u.nameOf(o)
			if u.wanted[name] == nil || isRuntime(o.path) != runtimes {
				continue
			}
			if err := o.write(); err != nil {
				return err
			}
			e := r.Files[name]
			e.Sums = []string{o.sum}
			r.Files[name] = e
		}
	}
	if err := u.removeStale(true); err != nil {
		return err
	}
	err := r.save()
	if len(r.Files) == 0 && u.layout.options.Output == "" && !slices.Contains(u.layout.sources, r.dir) {
		os.Remove(r.dir) // if that was all that was left of a package
	}
	return err
}
