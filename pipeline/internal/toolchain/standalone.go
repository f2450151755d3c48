package toolchain

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/store"
)

// Standalone compiles an extension module that needs no runtime, from one C file
// of a folder and the headers beside it. The result is cached.
func (c *Compiler) Standalone(ctx context.Context, sources fs.FS, main string) ([]byte, error) {
	inputs := []string{"standalone", c.ID(), main}
	names, err := fs.Glob(sources, "*")
	for _, name := range names {
		text, _ := fs.ReadFile(sources, name)
		inputs = append(inputs, name, string(text))
	}
	if err != nil {
		return nil, err
	}
	entry, err := c.Cache.Get(store.NewKey(inputs...), func() ([]byte, error) {
		dir, err := os.MkdirTemp("", "pleach-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		if err := os.CopyFS(dir, sources); err != nil {
			return nil, err
		}
		object, err := c.run(ctx, "cc", slices.Concat(c.commands.compile, []string{"-c", filepath.Join(dir, main)}), "standalone.o")
		if err != nil {
			return nil, err
		}
		argv := slices.Concat(c.commands.link, []string{"standalone.o"}, c.commands.libraries)
		return c.run(ctx, "link", argv, "standalone.so", sourceFile{"standalone.o", string(object)})
	})
	return entry.Data, err
}
