package files

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pkg/xattr"
)

var (
	errReadOnly = errors.New("the file is read-only, and is left alone")
	errChanged  = errors.New("the file changed while pleach was working on it, and is left alone")
	// errNoTwin says that no new file can be made that equals the old but for its text.
	errNoTwin = errors.New("the file cannot be replaced by a copy")
)

// Replace changes a file's content, unless it no longer is before. The file keeps its
// mode, owner, extended attributes and links.
//
// Where it can, Replace swaps in a new file, so that an interruption leaves the file
// wholly old or wholly new. A file with other hard links, or whose owner or attributes
// this user may not give to a new file, is overwritten in place instead.
func Replace(file File, before, after []byte) error {
	if err := replace(file.Real, before, after); err != nil {
		return Describe(file.Path, err)
	}
	return nil
}

func replace(path string, before, after []byte) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("only a regular file can be written")
	case info.Mode()&0o222 == 0: // which would not stop root
		return errReadOnly
	}
	// A swap needs only the folder to be writable, so ask about the file first.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return errReadOnly
	} else if err != nil {
		return err
	}
	defer old.Close()
	if info.Sys().(*syscall.Stat_t).Nlink == 1 {
		if err := swap(path, info, before, after); err != errNoTwin {
			return err
		}
	}
	if !holds(path, before) {
		return errChanged
	}
	return overwrite(old, info.Mode(), len(before), after)
}

func holds(path string, data []byte) bool {
	now, err := read(path, nil)
	return err == nil && bytes.Equal(now, data)
}

func swap(path string, info fs.FileInfo, before, after []byte) error {
	// The name is short, since the file's own may be as long as a name can be.
	twin, err := os.CreateTemp(filepath.Dir(path), ".pleach-")
	if errors.Is(err, fs.ErrPermission) {
		return errNoTwin
	} else if err != nil {
		return err
	}
	defer os.Remove(twin.Name())
	defer twin.Close()
	if _, err := twin.Write(after); err != nil {
		return err
	}
	// Writing and changing the owner each clear some of what follows them.
	owner := info.Sys().(*syscall.Stat_t)
	if twin.Chown(int(owner.Uid), int(owner.Gid)) != nil || copyAttributes(path, twin.Name()) != nil || twin.Chmod(info.Mode()) != nil {
		return errNoTwin
	}
	if err := errors.Join(twin.Sync(), twin.Close()); err != nil {
		return err
	}
	if !holds(path, before) {
		return errChanged
	}
	err = os.Rename(twin.Name(), path)
	if errors.Is(err, syscall.EBUSY) { // the file is itself a mount point, as in a container
		return errNoTwin
	}
	return err
}

// copyAttributes also removes those that a new file got from its folder, such as a
// default access control list.
func copyAttributes(from, to string) error {
	wanted, err := attributes(from)
	if err != nil {
		return err
	}
	present, err := attributes(to)
	if err != nil || maps.Equal(wanted, present) {
		return err
	}
	for name := range present {
		if _, kept := wanted[name]; !kept {
			err = errors.Join(err, xattr.Remove(to, name))
		}
	}
	for name, value := range wanted {
		if had, has := present[name]; !has || had != value {
			err = errors.Join(err, xattr.Set(to, name, []byte(value)))
		}
	}
	return err
}

func attributes(path string) (map[string]string, error) {
	names, err := xattr.List(path)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	values := map[string]string{}
	for _, name := range names {
		value, fault := xattr.Get(path, name)
		values[name], err = string(value), errors.Join(err, fault)
	}
	return values, err
}

// overwrite first writes what goes past the old end, so that a full disk is met
// while the old text is still whole.
func overwrite(file *os.File, mode fs.FileMode, oldSize int, data []byte) error {
	shared := min(oldSize, len(data))
	if _, err := file.WriteAt(data[shared:], int64(shared)); err != nil {
		return errors.Join(err, file.Truncate(int64(oldSize)))
	}
	if _, err := file.WriteAt(data[:shared], 0); err != nil {
		return err
	}
	err := errors.Join(file.Truncate(int64(len(data))), file.Sync())
	if mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		_ = file.Chmod(mode) // writing cleared these, and only the owner may set them again
	}
	return err
}
