package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// output is a file that a build wants to be there.
type output struct {
	Placed
	path string
	// The content is that of the file from, or else text.
	from string
	text []byte
	sum  string
	mode fs.FileMode
	// isLibrary is set for an extension module and for the runtime that it needs.
	isLibrary bool
	needs     *output
	// input is the checksum of the source, for an extension module.
	input string
	// isThere says that the path holds this content already.
	isThere bool
}

func (o *output) open() (io.ReadCloser, error) {
	if o.from == "" {
		return io.NopCloser(bytes.NewReader(o.text)), nil
	}
	file, err := os.Open(o.from)
	return file, fileError(err)
}

// measure finds the content's checksum, and the mode. A copy has that of its source. So has
// an extension module, which holds all that the source does, but its readers may execute it.
func (o *output) measure() error {
	info, err := os.Stat(o.Source)
	if err != nil {
		return fileError(err)
	}
	if o.mode = info.Mode().Perm(); o.input != "" {
		o.mode |= o.mode&0o444>>2 | 0o200
	} else if o.isLibrary {
		o.mode = 0o755
	}
	content, err := o.open()
	if err != nil {
		return err
	}
	defer content.Close()
	o.sum, err = sumOf(content)
	return err
}

// write never shows a part of the content, nor disturbs a process that has the old file
// loaded. It leaves the time of a file that is already right.
func (o *output) write() error {
	if o.isThere {
		if info, err := os.Stat(o.path); err != nil || info.Mode().Perm() == o.mode {
			return fileError(err)
		}
		return fileError(os.Chmod(o.path, o.mode))
	}
	dir := filepath.Dir(o.path)
	if err := makeFolders(dir, filepath.Dir(o.Source), o.depth); err != nil {
		return err
	}
	content, err := o.open()
	if err != nil {
		return err
	}
	defer content.Close()
	pending, err := renameio.NewPendingFile(o.path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(o.mode))
	if err != nil {
		return describeWrite(o.path, err)
	}
	defer pending.Cleanup()
	if _, err = io.Copy(pending, content); err == nil {
		err = pending.CloseAtomicallyReplace()
	}
	dropBytecode(o.path)
	return describeWrite(o.path, err)
}

// makeFolders creates a folder. It and those above it, up to depth, are as private as their sources.
func makeFolders(dir, source string, depth int) error {
	if exists(dir) || depth == 0 {
		return fileError(os.MkdirAll(dir, 0o777))
	}
	info, err := os.Stat(source)
	if err == nil {
		source, _ = filepath.Abs(source)
		err = makeFolders(filepath.Dir(dir), filepath.Dir(source), depth-1)
	}
	if err == nil {
		err = os.MkdirAll(dir, info.Mode().Perm()|0o700)
	}
	return fileError(err)
}

// dropBytecode removes what Python cached of a copy. Python judges that by the source's
// size and its time in whole seconds, so it can miss a quick change.
func dropBytecode(file string) {
	if filepath.Ext(file) != ".py" {
		return
	}
	cache := filepath.Join(filepath.Dir(file), "__pycache__")
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, stem(file)+".cpython-") && filepath.Ext(name) == ".pyc" {
			os.Remove(filepath.Join(cache, name))
		}
	}
	os.Remove(cache)
}

// remove deletes a file, and the folders below top that this leaves empty, which Python
// would otherwise import as namespace packages.
func remove(file, top string) error {
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fileError(err)
	}
	dropBytecode(file)
	for dir := filepath.Dir(file); dir != top && holds(top, dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// describeWrite names the file that was to be written, and not its temporary stand-in.
func describeWrite(name string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return fmt.Errorf("%s: %w", name, cause)
	}
	return err
}
