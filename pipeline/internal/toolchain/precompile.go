package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
)

// precompileAt is the module at which a header is precompiled. Doing so costs about as
// much as reading the header four times, and the result is too large to be worth caching.
const precompileAt = 4

var firstInclude = regexp.MustCompile(`(?m)^#include "(\w+\.h)"$`)

type headerUse struct {
	count      atomic.Int32
	precompile sync.Once
}

// noteHeader notes that a file is about to be compiled. Once enough of them have
// begun with one header, it precompiles that.
func (c *Compiler) noteHeader(ctx context.Context, source sourceFile, enough int32) {
	include := firstInclude.FindStringSubmatch(source.text)
	// A launcher sends the compiler preprocessed text, and debug information would show the difference.
	if include == nil || len(c.commands.stamps) > 1 || slices.ContainsFunc(c.commands.compile, wantsDebugInfo) {
		return
	}
	stored, _ := c.headerUses.LoadOrStore(include[1], new(headerUse))
	if use := stored.(*headerUse); use.count.Add(1) >= enough {
		use.precompile.Do(func() { c.precompile(ctx, include[1]) })
	}
}

// precompile puts a precompiled copy beside a header, where GCC finds it unasked.
// The objects are the same either way, so a failure is no error.
func (c *Compiler) precompile(ctx context.Context, header string) {
	argv := slices.Concat(c.commands.compile, []string{"-I../runtime", "-c", "precompiled.h"})
	made, err := c.run(ctx, "cc (headers)", argv, sourceFile{"precompiled.h", `#include "` + header + "\"\n"}, "precompiled.h.gch")
	if err != nil {
		return
	}
	// Other compilers are running, and must not see a part of it.
	place := filepath.Join(c.scratch, "runtime", header+".gch")
	if os.WriteFile(place+".part", made, 0o666) == nil {
		_ = os.Rename(place+".part", place)
	}
}
