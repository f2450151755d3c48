package project

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Product is what a build made of one module.
type Product struct {
	Placed
	// Text is the source as it was compiled.
	Text []byte
	// File holds the extension module, or the C or IR.
	File string
	// Runtime is the library that it needs, if it is one of [Layout.SharedRuntime].
	Runtime Runtime
}

// InstallText writes C or IR for reading, with a suffix such as ".c". Such a file says in
// its first line that it is generated, and nothing imports it, so it needs no record.
func (l *Layout) InstallText(products []Product, suffix string) error {
	var outputs []*output
	var faults []error
	for _, product := range products {
		o := &output{Placed: product.Placed, path: product.placeAs(suffix), from: product.File}
		if _, err := os.Lstat(o.path); err == nil && !isGeneratedText(o.path) {
			faults = append(faults, notOurs(o.path))
		}
		faults, outputs = append(faults, o.measure()), append(outputs, o)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, o := range outputs {
		o.mode = o.mode&0o666 | 0o200
		if err := o.write(); err != nil {
			return err
		}
	}
	return nil
}

func (p Placed) placeAs(suffix string) string { return strings.TrimSuffix(p.place, ".py") + suffix }

func notOurs(file string) error {
	return fmt.Errorf("%s: pleach did not write this file, and will not replace it; move it away, or choose another output folder", file)
}

// Install puts the extension modules and the plain files in their places, with a copy of
// each module's source if that is asked for, and removes what earlier builds of these
// sources left over. If a file that no build wrote is in the way, it changes nothing.
func (l *Layout) Install(products []Product, withSources bool) error {
	wanted, err := l.outputsByRecord(products, withSources)
	if err != nil {
		return err
	}
	everywhere := map[string]bool{}
	for _, outputs := range wanted {
		for _, o := range outputs {
			everywhere[resolved(o.path)] = true
		}
	}
	var updates []*update
	var faults []error
	// Every build takes its locks in the same order.
	for _, dir := range slices.Sorted(maps.Keys(wanted)) {
		unlock, err := lockFolder(dir)
		if err != nil {
			return err
		}
		defer unlock()
		old, err := readRecord(dir)
		if err != nil {
			return err
		}
		u := &update{layout: l, record: old, outputs: wanted[dir], everywhere: everywhere}
		updates, faults = append(updates, u), append(faults, u.plan()...)
	}
	if len(faults) > 0 {
		return firstFew(faults)
	}
	for _, u := range updates {
		if err := u.apply(); err != nil {
			return err
		}
	}
	return l.removeLeftovers()
}

func firstFew(faults []error) error {
	const most = 20
	if len(faults) > most {
		faults = append(faults[:most:most], fmt.Errorf("and %d more files", len(faults)-most))
	}
	return errors.Join(faults...)
}

// outputsByRecord lists the files that are wanted, by the folder whose record they belong in.
func (l *Layout) outputsByRecord(products []Product, withSources bool) (map[string][]*output, error) {
	var outputs []*output
	runtimes := map[string]*output{}
	for _, product := range products {
		extension := &output{
			Placed: product.Placed, path: product.placeAs(l.options.Suffix), from: product.File, isLibrary: true, input: sumOfText(string(product.Text)),
		}
		outputs = append(outputs, extension)
		if product.Runtime.File != "" {
			runtime := runtimeFor(product)
			if runtimes[runtime.path] == nil {
				runtimes[runtime.path], outputs = runtime, append(outputs, runtime)
			}
			extension.needs = runtimes[runtime.path]
		}
		if withSources && !sameFile(product.Source, product.place) {
			outputs = append(outputs, &output{Placed: product.Placed, path: product.place, text: product.Text})
		}
	}
	for _, file := range l.plain {
		if !sameFile(file.Source, file.place) {
			outputs = append(outputs, &output{Placed: file, path: file.place, from: file.Source})
		}
	}
	wanted := map[string][]*output{}
	if l.options.Output == "" {
		// A package all of whose modules are gone still has its record.
		for _, dir := range l.records {
			wanted[dir] = nil
		}
	}
	for _, o := range outputs {
		if err := o.measure(); err != nil {
			return nil, err
		}
		dir := l.recordFolder(o.Placed)
		if o.needs != nil {
			dir = l.recordFolder(o.needs.Placed)
		}
		wanted[dir] = append(wanted[dir], o)
	}
	return wanted, nil
}

// recordFolder is the output folder, or in place the top folder of the regular package around a file.
func (l *Layout) recordFolder(file Placed) string {
	if l.options.Output != "" {
		return resolved(l.options.Output)
	}
	dir := resolved(filepath.Dir(file.Source))
	for range len(enclosingPackages(dir)) - 1 {
		dir = filepath.Dir(dir)
	}
	return dir
}

// removeLeftovers lets a module that a build in place excludes run as source, even if
// no record lists its extension module. Nothing is lost, since the source is there.
func (l *Layout) removeLeftovers() error {
	for _, file := range l.plain {
		if extension := file.placeAs(l.options.Suffix); sameFile(file.Source, file.place) && filepath.Ext(file.Source) == ".py" && isGeneratedLibrary(extension) {
			if err := os.Remove(extension); err != nil {
				return fileError(err)
			}
		}
	}
	return nil
}
