package toolchain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

// precompileAt is the module at which a header is precompiled. Doing so costs about as
// much as reading the header four times, and the result is too large to be worth caching.
const precompileAt = 4

// sourceKind is a way of compiling: for the runtime itself, or for a module that holds or shares it.
type sourceKind struct {
	name, stage string
	flags       []string
	// precompileFrom is the use at which the header is precompiled for this kind.
	precompileFrom int32

	uses        atomic.Int32
	precompiled sync.Once
}

// readHeader returns the flags that have the compiler read the header first. Once it has
// been asked often enough, it precompiles that.
func (c *Compiler) readHeader(ctx context.Context, kind *sourceKind) []string {
	if c.Header == "" {
		return nil
	}
	// A launcher sends the compiler preprocessed text, and debug information would show the difference.
	if len(c.commands.stamps) == 1 && !c.WantsDebugInfo() && kind.uses.Add(1) >= kind.precompileFrom {
		kind.precompiled.Do(func() { c.precompile(ctx, kind) })
	}
	return []string{"-I" + filepath.Join("..", kind.name), "-include", c.Header}
}

// precompile puts a precompiled copy of the header in the kind's folder, where GCC finds it unasked.
// The objects are the same either way, so a failure is no error.
func (c *Compiler) precompile(ctx context.Context, kind *sourceKind) {
	argv := slices.Concat(c.commands.compile, kind.flags, []string{"-I../runtime", "-c", "precompiled.h"})
	made, err := c.run(ctx, "cc (headers)", argv, "precompiled.h.gch", sourceFile{"precompiled.h", `#include "` + c.Header + "\"\n"})
	// Other compilers are running, and must not see a part of it. GCC needs the header beside its copy.
	part := filepath.Join(c.scratch, kind.name+".part")
	header := filepath.Join(part, c.Header)
	if errors.Join(err, os.Mkdir(part, 0o777), os.WriteFile(header+".gch", made, 0o666), os.Symlink(filepath.Join("..", "runtime", c.Header), header)) == nil {
		_ = os.Rename(part, filepath.Join(c.scratch, kind.name))
	}
}
