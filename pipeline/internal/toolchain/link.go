package toolchain

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/pleach/pleach/pipeline/internal/store"
)

// CanShareRuntime says whether several modules can use one copy of the runtime. It takes ELF's symbol versions.
const CanShareRuntime = runtime.GOOS != "darwin"

// Code is the C of one module.
type Code struct {
	// Parts are compiled apart and cached apart, so that an edit costs only those that it changes.
	Parts []string
	// Data defines what changes with every edit, such as line tables. It includes no header, and so costs next to nothing.
	Data string
	// Names gives the symbols of C functions the names that profilers and debuggers are to show.
	Names map[string]string
}

// Linkage says where a module finds the runtime. The zero value puts a copy into the module.
type Linkage struct {
	// Shared modules use the library that [Compiler.RuntimeLibrary] makes.
	Shared bool
	// Depth is how many folders above the module that lies.
	Depth int
}

// Extension compiles and links one module, after [Compiler.Prepare]. Its objects are kept in cache, which may be nil.
func (c *Compiler) Extension(ctx context.Context, code Code, linkage Linkage, cache *store.Store) ([]byte, error) {
	// An edit to one module has its whole group translated again, mostly to the same C.
	inputs := slices.Concat([]string{"library", c.ID(), c.runtimeID(), c.headers, c.Mark, fmt.Sprint(linkage, code.Names), code.Data}, code.Parts)
	entry, err := cache.Get(store.NewKey(inputs...), func() ([]byte, error) { return c.compileAndLink(ctx, code, linkage, cache) })
	return entry.Data, err
}

func (c *Compiler) compileAndLink(ctx context.Context, code Code, linkage Linkage, cache *store.Store) ([]byte, error) {
	kind := &c.loneModule
	if linkage.Shared {
		kind = &c.sharingModule
	}
	inputs := make([]sourceFile, len(code.Parts))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(c.Workers)
	for i, part := range code.Parts {
		group.Go(func() error {
			object, err := c.compile(groupCtx, kind, sourceFile{"generated.c", part}, cache)
			inputs[i] = sourceFile{fmt.Sprintf("part%d.o", i), string(object.Data)}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	inputs = append(inputs, sourceFile{"data.c", code.Data + c.markDefinition()})
	runtime := c.objects
	if linkage.Shared {
		if err := c.unpackLibrary(ctx); err != nil {
			return nil, err
		}
		runtime = []string{path.Join("..", "runtime", c.RuntimeName()), "-Wl,-rpath,$ORIGIN" + strings.Repeat("/..", linkage.Depth)}
	}
	linked, err := c.link(ctx, inputs, runtime, "{ global: PyInit*; "+c.markPattern()+"local: *; };")
	if err != nil {
		return nil, err
	}
	return renameSymbols(linked, code.Names), nil
}

// RuntimeName is the file name of the runtime as a shared library. Libraries of one name
// can stand in for each other, so packages that agree on it share one in a process. No
// import can name it.
func (c *Compiler) RuntimeName() string { return "libpleach." + c.runtimeID() + ".so" }

// runtimeID leaves out the paths of the compiler and the headers, so that it is the same on every machine.
func (c *Compiler) runtimeID() string {
	return store.NewKey(slices.Concat([]string{c.RuntimeVersion, c.Target.Version, c.Target.Suffix}, c.commands.usersFlags)...).String()[:12]
}

// RuntimeLibrary returns the runtime as a shared library. It needs no [Compiler.Prepare].
func (c *Compiler) RuntimeLibrary(ctx context.Context) (store.Entry, error) {
	return c.Cache.Get(store.NewKey("runtime library", c.ID(), c.runtimeID(), c.Mark), func() ([]byte, error) {
		if err := c.Prepare(ctx); err != nil {
			return nil, err
		}
		// A version on each symbol keeps different runtimes apart, even in a program that loads with RTLD_GLOBAL.
		exports := "PLEACH_" + c.runtimeID() + " { global: *; };"
		linked, err := c.link(ctx, []sourceFile{{"data.c", c.markDefinition()}}, append(slices.Clone(c.objects), "-Wl,-soname,"+c.RuntimeName()), exports)
		return renameSymbols(linked, nil), err
	})
}

// unpackLibrary puts the shared runtime where the linker can read it.
func (c *Compiler) unpackLibrary(ctx context.Context) error {
	c.libraryOnce.Do(func() {
		var library store.Entry
		if library, c.libraryErr = c.RuntimeLibrary(ctx); c.libraryErr == nil {
			c.libraryErr = os.WriteFile(filepath.Join(c.scratch, "runtime", c.RuntimeName()), library.Data, 0o666)
		}
	})
	return c.libraryErr
}

// link makes a library of some files and further arguments. exports is a linker's version script.
func (c *Compiler) link(ctx context.Context, inputs []sourceFile, arguments []string, exports string) ([]byte, error) {
	argv := slices.Clone(c.commands.link)
	for _, input := range inputs {
		argv = append(argv, input.name)
	}
	if CanShareRuntime {
		argv, inputs = append(argv, "-Wl,--version-script=exports.map"), append(inputs, sourceFile{"exports.map", exports})
	}
	return c.run(ctx, "link", slices.Concat(argv, arguments, c.commands.libraries), "generated.so", inputs...)
}

func (c *Compiler) markDefinition() string {
	if c.Mark == "" {
		return ""
	}
	return "\n__attribute__((visibility(\"default\"))) const char " + c.Mark + " = 1;\n"
}

func (c *Compiler) markPattern() string {
	if c.Mark == "" {
		return ""
	}
	return c.Mark + "; "
}
