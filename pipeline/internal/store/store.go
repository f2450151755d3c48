// Package store keeps the results of builds under the hash of their inputs.
//
// Every read is checked against the entry's checksum, so an entry that a killed
// build or a bad disk left damaged is simply made again. Builds that want the
// same entry at once take turns, and only the first does the work.
package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/rogpeppe/go-internal/cache"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// The store uses these folders of its directory, which may hold other things.
const (
	entriesFolder = "entries"
	locksFolder   = "locks"
)

// Key names an entry.
type Key [sha256.Size]byte

// NewKey hashes everything that an entry depends on.
func NewKey(inputs ...string) Key {
	hash := sha256.New()
	for _, input := range inputs {
		hash.Write(binary.AppendUvarint(nil, uint64(len(input))))
		io.WriteString(hash, input)
	}
	return Key(hash.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// Entry is a stored result.
type Entry struct {
	Data []byte
	// Path is a file that holds Data, for other programs to read.
	Path string
}

// Store is an open cache. It is safe for concurrent use, by several processes too.
type Store struct {
	dir     string
	entries *cache.Cache
}

// Dir returns the user's cache directory for pleach, which PLEACH_CACHE overrides.
func Dir() (string, error) {
	if dir := os.Getenv("PLEACH_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "pleach"), nil
	}
	// Build sandboxes often unset HOME.
	account, err := user.Current()
	if err != nil {
		return "", unusable(err)
	}
	return filepath.Join(account.HomeDir, ".cache", "pleach"), nil
}

// Open returns the store in dir, creating it if need be.
func Open(dir string) (*Store, error) {
	for _, folder := range []string{entriesFolder, locksFolder} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return nil, unusable(err)
		}
	}
	entries, err := cache.Open(filepath.Join(dir, entriesFolder))
	if err != nil {
		return nil, unusable(err)
	}
	return &Store{dir, entries}, nil
}

// ownPath matches the paths, from a store's directory, of the files and folders that it makes.
var ownPath = regexp.MustCompile(`^(` + entriesFolder + `(/trim\.txt|/[0-9a-f]{2}(/[0-9a-f]{64}-[ad])?)?|` + locksFolder + `(/[0-9a-f]{64})?)$`)

// Remove deletes the store in dir, and dir too unless something else is in it. Whatever dir
// names, only files that are named as the store names its own are deleted.
func Remove(dir string) error {
	// Every store has all 256 folders of entries, which tells it from a folder that happens to look like one.
	if _, err := os.Stat(filepath.Join(dir, entriesFolder, "ff")); err != nil {
		return nil
	}
	var own []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case ownPath.MatchString(name) && (entry.IsDir() || entry.Type().IsRegular()):
			own = append(own, name)
		case name != "." && entry.IsDir():
			return fs.SkipDir
		}
		return err
	})
	for _, name := range slices.Backward(own) {
		failure := os.Remove(filepath.Join(dir, name))
		// A folder that is not empty holds somebody's file, or that of a build which is running.
		if failure != nil && !errors.Is(failure, fs.ErrExist) && !errors.Is(failure, fs.ErrNotExist) && err == nil {
			err = failure
		}
	}
	_ = syscall.Rmdir(dir)
	return err
}

// Lookup returns the entry for key if it is there and whole.
func (s *Store) Lookup(key Key) (Entry, bool) {
	data, found, err := s.entries.GetBytes(cache.ActionID(key))
	if err != nil {
		return Entry{}, false
	}
	return Entry{data, s.entries.OutputFile(found.OutputID)}, true
}

// Get returns the entry for key, calling produce to make it if there is none.
// A nil store keeps nothing, and its entries have no Path.
func (s *Store) Get(key Key, produce func() ([]byte, error)) (Entry, error) {
	if s == nil {
		data, err := produce()
		return Entry{Data: data}, err
	}
	if entry, ok := s.Lookup(key); ok {
		return entry, nil
	}
	// The lock only saves work. Losing it, as a waiter on a removed file does, is harmless.
	lock := filepath.Join(s.dir, locksFolder, key.String())
	if unlock, err := lockedfile.MutexAt(lock).Lock(); err == nil {
		defer unlock()
		defer os.Remove(lock)
		if entry, ok := s.Lookup(key); ok {
			return entry, nil
		}
	}
	data, err := produce()
	if err != nil {
		return Entry{}, err
	}
	if err := s.entries.PutBytes(cache.ActionID(key), data); err != nil {
		return Entry{}, unusable(err)
	}
	return Entry{data, s.entries.OutputFile(sha256.Sum256(data))}, nil
}

// Trim drops the entries that have not been used for five days. It looks at most once a day.
func (s *Store) Trim() {
	// A store that cannot be trimmed still works.
	_ = s.entries.Trim()
}

func unusable(err error) error {
	return fmt.Errorf("cannot use the build cache: %w; set PLEACH_CACHE to a folder that you can write to", err)
}

// Stamp identifies the present contents of a program without reading it.
func Stamp(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return path
	}
	return fmt.Sprint(resolved, " ", info.Size(), " ", info.ModTime().UnixNano())
}
