// Package cruntime holds the C that every compiled module is linked with.
// pleach.h is the place to start reading.
package cruntime

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"sync"
)

//go:embed c
var embedded embed.FS

// Files has the runtime's .c and .h files, which name each other by their paths in it.
var Files = must(fs.Sub(embedded, "c"))

// Header includes all of the runtime that a module needs.
const Header = "pleach.h"

// Version identifies the runtime's source. Modules of one version share their
// function and generator types, and so call each other directly.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	must(0, fs.WalkDir(Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			fmt.Fprintf(hash, "%s %x\n", name, sha256.Sum256(must(fs.ReadFile(Files, name))))
		}
		return err
	}))
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
})

// must is for reads of embedded files, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
