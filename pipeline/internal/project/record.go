package project

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// RecordName is the file in which builds list what they wrote in a folder and below it.
const RecordName = ".pleach-outputs.json"

const recordVersion = 1

type record struct {
	Version int `json:"version"`
	// Files is keyed by the path from dir.
	Files map[escapedPath]entry `json:"files"`

	dir   string // resolved
	saved []byte // what the file holds
}

// entry describes one file that a build wrote.
type entry struct {
	// Source is the path, from the record's folder, of what the file was made from.
	Source escapedPath `json:"source"`
	// Sums has the file's checksum. While a build replaces the file, it has both the old and the new.
	Sums []string `json:"sha256"`
	// Input is the checksum of an extension module's source, and "" for a copy.
	Input string `json:"input,omitempty"`
	// Needs is the shared runtime that an extension module is linked to.
	Needs escapedPath `json:"needs,omitzero"`
	// Build is the same for all that one list of sources led to.
	Build string `json:"build"`
}

// escapedPath is written with percent signs, because a file's name need not be UTF-8 and JSON must be.
type escapedPath struct{ path string }

func (p escapedPath) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Path: p.path}).EscapedPath()), nil
}

func (p *escapedPath) UnmarshalText(text []byte) (err error) {
	p.path, err = url.PathUnescape(string(text))
	return err
}

// readRecord returns an empty record for a folder that has none.
func readRecord(dir string) (*record, error) {
	r := &record{Version: recordVersion, dir: dir}
	file := filepath.Join(dir, RecordName)
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fileError(err)
	}
	if r.saved = data; data != nil {
		if err = json.Unmarshal(data, r); err == nil && r.Version != recordVersion {
			err = fmt.Errorf("it has version %d", r.Version)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: cannot read this record of earlier builds (%w); delete it and build again", file, err)
		}
	}
	if r.Files == nil {
		r.Files = map[escapedPath]entry{}
	}
	maps.DeleteFunc(r.Files, func(name escapedPath, _ entry) bool { return !filepath.IsLocal(name.path) })
	return r, nil
}

func (r *record) save() error {
	file := filepath.Join(r.dir, RecordName)
	if len(r.Files) == 0 {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return fileError(err)
		}
		return nil
	}
	data, err := json.MarshalIndent(r, "", " ")
	if data = append(data, '\n'); err != nil || slices.Equal(data, r.saved) {
		return err
	}
	r.saved = data
	return describeWrite(file, renameio.WriteFile(file, data, 0o666, renameio.WithTempDir(r.dir)))
}

// relative names a path, whose folder it resolves, from the record's folder.
func (r *record) relative(name string) escapedPath {
	path, _ := filepath.Rel(r.dir, filepath.Join(resolved(filepath.Dir(name)), filepath.Base(name)))
	return escapedPath{path}
}

func (r *record) pathOf(name escapedPath) string { return filepath.Join(r.dir, name.path) }

// describes reports whether a file is still what the build wrote.
func (e entry) describes(file string) bool {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	sum, _ := sumOfFile(file)
	return slices.Contains(e.Sums, sum) || (e.Input != "" || isRuntime(file)) && isGeneratedLibrary(file)
}

func sumOfFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", fileError(err)
	}
	defer file.Close()
	return sumOf(file)
}

func sumOf(content io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), fileError(err)
}

func sumOfText(text string) string {
	sum, _ := sumOf(strings.NewReader(text))
	return sum
}

// lockFolder makes builds that share a record take turns. Where a file system has no
// locks they do not, and the worst outcome is an entry that is lost.
func lockFolder(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fileError(err)
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, fileError(err)
	}
	for syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) == syscall.EINTR {
	}
	return func() { folder.Close() }, nil
}
