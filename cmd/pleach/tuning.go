package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// withHeapFloor runs work with fewer garbage collections. Only a file or two is
// live at a time, so left alone Go would collect every few megabytes, for a third
// of the run. The collector counts the ballast as live; since it is never touched,
// it takes no memory. Unlike a higher GOGC, it costs a large file no more than a small one.
func withHeapFloor(work func() int) int {
	// Making the ballast starts a collection, which a cached "pleach run" has no time for.
	if len(os.Args) > 1 && os.Args[1] == "run" {
		return work()
	}
	const floor = 32 << 20
	ballast := make([]byte, floor)
	defer runtime.KeepAlive(ballast)
	return work()
}

// limitCores makes -j hold for the garbage collector too, which otherwise takes every idle core.
func limitCores(workers int) {
	if workers > 0 && workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(workers)
	}
}

// collectLess is for translation, which keeps most of what it allocates until a module
// is written. A collection frees little there, and a large module pays for each in full.
func collectLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}
