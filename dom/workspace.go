package dom

import (
	"os"
	"path/filepath"
	"sync"
)

// Workspace is the file system as one run over many trees sees it, with what facts have
// worked out from files other than their tree's own. A run may rewrite files meanwhile,
// in any order, so the workspace goes on showing each as the run found it.
//
// The zero value is ready, and safe for concurrent use. It notices no outside change
// to a file that was already read, so make a new one for each run.
type Workspace struct {
	shared sync.Map
	// writing keeps a file from being replaced between a look at originals and a read.
	writing   sync.RWMutex
	originals map[string][]byte
}

// Shared returns the value that a workspace keeps under a key, which the first caller computes.
// As with a context, the key should be of a type of the caller's own.
func Shared[K comparable, V any](w *Workspace, key K, compute func() V) V {
	once, found := w.shared.Load(key)
	if !found {
		once, _ = w.shared.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}

// Preserve must be called with the content of a file before the run replaces it.
func (w *Workspace) Preserve(path string, data []byte) {
	w.writing.Lock()
	defer w.writing.Unlock()
	if w.originals == nil {
		w.originals = map[string][]byte{}
	}
	w.originals[RealPath(path)] = data
}

// ReadFile returns a file as the run found it.
func (w *Workspace) ReadFile(path string) ([]byte, error) {
	w.writing.RLock()
	defer w.writing.RUnlock()
	if len(w.originals) > 0 {
		if data, replaced := w.originals[RealPath(path)]; replaced {
			return data, nil
		}
	}
	return os.ReadFile(path)
}

// RealPath returns the absolute path of a file, with symbolic links resolved if it exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
