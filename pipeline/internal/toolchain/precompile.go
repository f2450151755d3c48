package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// precompileAt is the module at which a header is precompiled. Doing so costs about as
// much as reading the header four times, and the result is too large to be worth caching.
const precompileAt = 4

// readHeader returns the flags that have the compiler read the header first. Once it has
// been asked often enough, it precompiles that.
func (c *Compiler) readHeader(ctx context.Context, enough int32) []string {
	if c.Header == "" {
		return nil
	}
	// A launcher sends the compiler preprocessed text, and debug information would show the difference.
	if len(c.commands.stamps) == 1 && !slices.ContainsFunc(c.commands.compile, wantsDebugInfo) && c.headerUses.Add(1) >= enough {
		c.precompileOnce.Do(func() { c.precompile(ctx, c.Header) })
	}
	return []string{"-include", c.Header}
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
