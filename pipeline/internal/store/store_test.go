package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// get asks for one entry, and counts how often it had to be made.
func get(t *testing.T, s *Store, made *atomic.Int32) {
	t.Helper()
	entry, err := s.Get(NewKey("k"), func() ([]byte, error) {
		made.Add(1)
		return []byte("value"), nil
	})
	onDisk, _ := os.ReadFile(entry.Path)
	if err != nil || string(entry.Data) != "value" || string(onDisk) != "value" {
		t.Errorf("got %q, %q on disk, error %v", entry.Data, onDisk, err)
	}
}

func TestKeysKeepTheirInputsApart(t *testing.T) {
	if NewKey("ab", "c") == NewKey("a", "bc") {
		t.Error("moving a boundary kept the key")
	}
}

func TestConcurrentBuildsDoTheWorkOnce(t *testing.T) {
	dir := t.TempDir()
	var made atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		s := open(t, dir)
		group.Go(func() { get(t, s, &made) })
	}
	group.Wait()
	if made.Load() != 1 {
		t.Errorf("made %d times", made.Load())
	}
}

func TestDamagedEntriesAreMadeAgain(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)-1] },
		"extended":  func(data []byte) []byte { return append(data, "more"...) },
		"flipped":   func(data []byte) []byte { data[1] ^= 1; return data },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := open(t, dir)
			var made atomic.Int32
			get(t, s, &made)
			err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := os.ReadFile(path)
				return errors.Join(err, os.WriteFile(path, damage(data), 0o666))
			})
			if err != nil {
				t.Fatal(err)
			}
			get(t, s, &made)
			get(t, s, &made)
			if made.Load() != 2 {
				t.Errorf("made %d times, want once before the damage and once after", made.Load())
			}
		})
	}
}

func TestFailuresAreNotKept(t *testing.T) {
	s, failure := open(t, t.TempDir()), errors.New("no")
	if _, err := s.Get(NewKey("k"), func() ([]byte, error) { return []byte("half"), failure }); err != failure {
		t.Fatalf("got %v", err)
	}
	get(t, s, new(atomic.Int32))
}

func TestRemoveSparesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	get(t, open(t, dir), new(atomic.Int32))
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "mine"), nil, 0o666), Remove(dir)); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "mine" {
		t.Errorf("left %v", left)
	}
}
