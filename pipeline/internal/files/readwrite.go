package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// maxSize is the most that is read of any file.
const maxSize = 256 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", maxSize>>20)

// Read returns a file's bytes. The path [Stdin] reads stdin.
func Read(path string, stdin io.Reader) ([]byte, error) {
	data, err := read(path, stdin)
	if err != nil {
		return nil, Describe(path, err)
	}
	return data, nil
}

func read(path string, source io.Reader) ([]byte, error) {
	var size int64
	if path != Stdin || source == nil {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
		source = file
	}
	if size > maxSize {
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(source, maxSize+1))
	if buffer.Len() > maxSize {
		return nil, errTooLarge
	}
	return buffer.Bytes(), err
}

// Replace swaps a file's content in one step, unless it no longer is before. The
// file keeps its mode, its owner where that is allowed, and the links to it.
func Replace(file File, before, after []byte) error {
	if err := replace(file.Real, before, after); err != nil {
		return Describe(file.Path, err)
	}
	return nil
}

func replace(path string, before, after []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("only a regular file can be written")
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer pending.Cleanup()
	if owner, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = pending.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
	}
	_, err = pending.Write(after)
	if err = errors.Join(err, pending.Chmod(info.Mode())); err != nil {
		return err
	}
	if now, err := read(path, nil); err != nil || !bytes.Equal(now, before) {
		return errors.New("the file changed while pleach was working on it, and is left alone")
	}
	return pending.CloseAtomicallyReplace()
}
