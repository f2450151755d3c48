package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pleach/pleach/pipeline/internal/store"
)

// Config says how a [Compiler] works.
type Config struct {
	Target *Interpreter
	// Runtime holds the headers that modules include and the C files that they link.
	Runtime fs.FS
	// RuntimeVersion changes whenever those do.
	RuntimeVersion string
	// Header, if set, is one of them that is read before any C, and so is worth precompiling.
	Header string
	// Mark is the name of a symbol for every library to export, by which a later build knows it.
	Mark string
	// Cache keeps the runtime's objects.
	Cache  *store.Store
	CFlags string
	// Workers caps the compiler processes that run at once.
	Workers int
	// Timed is told how long each of them took.
	Timed func(stage string, elapsed time.Duration)
}

// Compiler makes extension modules for one interpreter. It is safe for concurrent use.
//
// Each command runs in a fresh folder and names its files by relative paths, so
// neither the output nor ccache's idea of the command depends on where it ran.
type Compiler struct {
	Config
	commands *commands
	slots    chan struct{}

	prepareOnce sync.Once
	prepareErr  error
	scratch     string
	headers     string // one digest of all the runtime's
	sources     []sourceFile
	objects     []string

	libraryOnce sync.Once
	libraryErr  error

	runtimeSource, loneModule, sharingModule sourceKind
}

type sourceFile struct{ name, text string }

// NewCompiler finds the C compiler and the target's headers. The caller must Close it.
func NewCompiler(config Config) (*Compiler, error) {
	commands, err := newCommands(config.Target, config.CFlags)
	if err != nil {
		return nil, err
	}
	if err := config.Target.checkHeaders(); err != nil {
		return nil, err
	}
	c := &Compiler{
		Config: config, commands: commands, slots: make(chan struct{}, config.Workers),
		// If one of the runtime's objects is not in the cache, the others are unlikely to be.
		runtimeSource: sourceKind{name: "own", stage: "cc (runtime)", precompileFrom: 1},
		loneModule:    sourceKind{name: "lone", stage: "cc", precompileFrom: precompileAt},
		sharingModule: sourceKind{name: "sharing", stage: "cc", flags: []string{"-DPL_SHARED_RUNTIME"}, precompileFrom: precompileAt},
	}
	if CanShareRuntime {
		c.runtimeSource.flags = []string{"-DPL_BUILDING_RUNTIME", "-fvisibility=protected"}
	}
	return c, nil
}

// Close removes the compiler's temporary files.
func (c *Compiler) Close() {
	if c.scratch != "" {
		os.RemoveAll(c.scratch)
	}
}

// ID changes whenever the compiler, the flags or the interpreter do.
func (c *Compiler) ID() string {
	commands := c.commands
	return store.NewKey(slices.Concat([]string{c.Target.Version, c.Target.Suffix},
		commands.stamps, commands.compile, commands.link, commands.libraries)...).String()
}

// Prepare compiles the runtime, the first time that it is called.
func (c *Compiler) Prepare(ctx context.Context) error {
	c.prepareOnce.Do(func() {
		if c.prepareErr = c.unpack(); c.prepareErr == nil {
			c.objects, c.prepareErr = c.compileRuntime(ctx)
		}
	})
	return c.prepareErr
}

// unpack writes the runtime's headers where the compiler can read them.
func (c *Compiler) unpack() (err error) {
	if c.scratch, err = os.MkdirTemp("", "pleach-"); err != nil {
		return err
	}
	var headers []string
	err = fs.WalkDir(c.Runtime, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		unpacked := filepath.Join(c.scratch, "runtime", name)
		if entry.IsDir() {
			return os.Mkdir(unpacked, 0o777)
		}
		text, err := fs.ReadFile(c.Runtime, name)
		if err != nil {
			return err
		}
		if strings.HasSuffix(name, ".c") {
			c.sources = append(c.sources, sourceFile{strings.ReplaceAll(name, "/", "_"), string(text)})
			return nil
		}
		headers = append(headers, name, string(text))
		return os.WriteFile(unpacked, text, 0o666)
	})
	c.headers = store.NewKey(headers...).String()
	return err
}

// compileRuntime returns the runtime's objects, as paths from a command's folder.
func (c *Compiler) compileRuntime(ctx context.Context) ([]string, error) {
	objects := make([]string, len(c.sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Workers)
	for i, source := range c.sources {
		group.Go(func() error {
			object, err := c.compile(ctx, &c.runtimeSource, source, c.Cache)
			if err != nil {
				return err
			}
			name := objectName(source.name)
			objects[i] = filepath.Join("..", "runtime", name)
			return os.WriteFile(filepath.Join(c.scratch, "runtime", name), object.Data, 0o666)
		})
	}
	return objects, group.Wait()
}

func (c *Compiler) compile(ctx context.Context, kind *sourceKind, source sourceFile, cache *store.Store) (store.Entry, error) {
	key := store.NewKey("object", c.ID(), c.headers, kind.name, source.name, source.text)
	return cache.Get(key, func() ([]byte, error) {
		argv := slices.Concat(c.commands.compile, kind.flags, c.readHeader(ctx, kind), []string{"-I../runtime", "-c", source.name})
		return c.run(ctx, kind.stage, argv, objectName(source.name), source)
	})
}

func objectName(source string) string { return strings.TrimSuffix(source, ".c") + ".o" }

// run executes one command in a new folder that holds the inputs, and returns the file that it made.
func (c *Compiler) run(ctx context.Context, stage string, argv []string, output string, inputs ...sourceFile) ([]byte, error) {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	defer func(start time.Time) { c.Timed(stage, time.Since(start)) }(time.Now())

	dir, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, input := range inputs {
		if err := os.WriteFile(filepath.Join(dir, input.name), []byte(input.text), 0o666); err != nil {
			return nil, err
		}
	}
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Args = append(command.Args, "-o", output)
	if c.WantsDebugInfo() {
		command.Args = append(command.Args, "-fdebug-prefix-map="+dir+"=.")
	}
	command.Dir = dir
	command.WaitDelay = time.Second
	if log, err := command.CombinedOutput(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("the C compiler failed to make %s (%w):\n%s", output, err, excerpt(string(log)))
	}
	made, err := os.ReadFile(filepath.Join(dir, output))
	if err != nil {
		return nil, fmt.Errorf("%s made no %s: is it a C compiler?", argv[0], output)
	}
	return made, nil
}

// WantsDebugInfo reports whether the user's flags ask for it.
func (c *Compiler) WantsDebugInfo() bool {
	return slices.ContainsFunc(c.commands.usersFlags, func(flag string) bool { return strings.HasPrefix(flag, "-g") && flag != "-g0" })
}

// excerpt keeps the start of a log, where the cause is.
func excerpt(log string) string {
	const most = 40
	lines := strings.Split(strings.TrimSpace(log), "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("(%d more lines)", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}
