package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
)

// precompileAt is the use of a header at which it is precompiled. Doing so costs about as
// much as reading the header four times, and the result is too large to be worth caching.
const precompileAt = 4

var firstInclude = regexp.MustCompile(`(?m)^#include "(\w+\.h)"$`)

// precompile notes that a file is about to be compiled. Once enough of them have begun with
// one header, it puts a precompiled copy beside that header, where GCC finds it unasked.
// The objects are the same either way, so a failure is no error.
func (c *Compiler) precompile(ctx context.Context, source sourceFile) {
	include := firstInclude.FindStringSubmatch(source.text)
	// A launcher sends the compiler preprocessed text, and debug information would show the difference.
	if include == nil || len(c.commands.stamps) > 1 || slices.ContainsFunc(c.commands.compile, wantsDebugInfo) {
		return
	}
	uses, _ := c.headerUses.LoadOrStore(include[1], new(atomic.Int32))
	if uses.(*atomic.Int32).Add(1) != precompileAt {
		return
	}
	argv := slices.Concat(c.commands.compile, []string{"-I../runtime", "-c", "precompiled.h"})
	made, err := c.run(ctx, "cc (headers)", argv, sourceFile{"precompiled.h", include[0] + "\n"}, "precompiled.h.gch")
	if err != nil {
		return
	}
	// Other compilers are running, and must not see a part of it.
	place := filepath.Join(c.scratch, "runtime", include[1]+".gch")
	if os.WriteFile(place+".part", made, 0o666) == nil {
		_ = os.Rename(place+".part", place)
	}
}
