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

// Files has the runtime's .c and .h files at its top level.
var Files = must(fs.Sub(embedded, "c"))

// Version identifies the runtime's source. Modules of one version share their
// function and generator types, and so call each other directly.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, entry := range must(fs.ReadDir(Files, ".")) {
		fmt.Fprintf(hash, "%s %x\n", entry.Name(), sha256.Sum256(must(fs.ReadFile(Files, entry.Name()))))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
})

// must is for reads of embedded files, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
