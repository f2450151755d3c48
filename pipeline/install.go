package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// install puts the results in their places.
func install(ctx context.Context, b *build) error {
	defer b.timeSince("write", time.Now())
	if err := b.each(ctx, b.units, b.checkOverwrite); err != nil {
		return err
	}
	if b.Emit != "" {
		return b.each(ctx, b.units, func(u *unit) error { return copyFile(u.translated, u.outputAs("."+b.Emit), 0o666) })
	}
	err := b.each(ctx, b.units, func(u *unit) error {
		if err := copyFile(u.extension, u.outputAs(b.target.Suffix), 0o777); err != nil || !b.copiesSource(u) {
			return err
		}
		return replaceFile(u.output, u.text, 0o666)
	})
	for _, file := range b.plain {
		if err == nil && !sameFile(file.from, file.to) {
			err = copyFile(file.from, file.to, file.mode|0o600)
		}
	}
	return err
}

func (u *unit) outputAs(suffix string) string { return strings.TrimSuffix(u.output, ".py") + suffix }

func (b *build) copiesSource(u *unit) bool {
	return b.Emit == "" && !b.NoSources && !sameFile(u.Source, u.output)
}

// checkOverwrite protects a file that somebody wrote, where a build would put one of its own.
func (b *build) checkOverwrite(u *unit) error {
	if b.Emit == "c" {
		old, err := os.ReadFile(u.outputAs(".c"))
		if err == nil && !bytes.Contains(old, []byte(`#include "pleach.h"`)) {
			return fmt.Errorf("%s: pleach did not write this file, and will not replace it; choose another output folder", u.outputAs(".c"))
		}
	}
	if b.copiesSource(u) {
		old, err := os.ReadFile(u.output)
		if err == nil && !bytes.Equal(old, u.text) && !hasExtension(u.output) {
			return fmt.Errorf("%s: a copy of %s would replace this file; choose another output folder", u.output, u.Source)
		}
	}
	return nil
}

// hasExtension reports whether an extension module of the same name lies beside a source.
func hasExtension(source string) bool {
	entries, _ := os.ReadDir(filepath.Dir(source))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), stem(source)+".cpython-")
	})
}

func copyFile(from, to string, mode fs.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return fileError(err)
	}
	return replaceFile(to, data, mode)
}

// replaceFile never shows a part of the data, nor disturbs a process that has
// the old file loaded. It leaves a file that is already right untouched.
func replaceFile(name string, data []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(name); err == nil && bytes.Equal(old, data) {
		return nil
	}
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fileError(err)
	}
	err := renameio.WriteFile(name, data, mode, renameio.WithTempDir(dir))
	if cause := errors.Unwrap(err); cause != nil {
		return fmt.Errorf("%s: %w", name, cause) // and not the temporary file's name
	}
	return err
}
