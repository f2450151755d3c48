package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/annotate"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/profile"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
	"github.com/pleach/pleach/transforms"
)

// CompileOptions are shared by everything that compiles Python. The zero value is ready to use.
type CompileOptions struct {
	// Python names the interpreter to build for. The default is that of the
	// active virtual environment, and else python3.
	Python string
	// Rules run in order, before the compiler's own.
	Rules []*transforms.Phase
	// Profile is a file that [StartProfile] wrote. It guides the compiler, and cannot change a result.
	Profile string
	// CFlags go to the C compiler after those of $CFLAGS, split as a shell would.
	CFlags string
	// Exclude has patterns, as for [path.Match], of the dotted names of modules and
	// packages that stay source.
	Exclude []string
	// Workers caps the work done at once. The default is the number of processors.
	Workers int
	// Timing is told how long a stage took, once for each file that went through it.
	// Its calls do not overlap, nor do those of Progress.
	Timing func(stage string, took time.Duration)
	// Progress is told how many of the modules that need work are finished.
	Progress func(done, total int)
	// Notice is told, a sentence at a time, what was passed over that a user may miss.
	Notice func(message string)
}

// BuildOptions adjust [Build]. The zero value builds in place.
type BuildOptions struct {
	CompileOptions
	// Output is a folder to import the results from. It also gets a copy of the
	// packages' other files. Without it each result goes beside its source.
	Output string
	// Emit is "c" or "ir" to write that text instead of extension modules.
	Emit string
	// NoSources keeps the compiled sources, which tracebacks quote, out of Output.
	NoSources bool
	// RequireSources makes a module that is imported without its source beside it raise ModuleNotFoundError.
	RequireSources bool
	// NoIgnore also puts what git ignores into Output.
	NoIgnore bool
	// NoCache translates and compiles every module afresh, and stores none.
	// The compiled runtime is still shared.
	NoCache bool
}

// Module is a Python file that a build compiles.
type Module = project.Module

// Build compiles Python files and packages to extension modules. It writes
// nothing unless all of them compile, and its error joins those of each. It replaces
// and removes only what earlier builds wrote.
func Build(ctx context.Context, sources []string, options BuildOptions) error {
	b := newBuild(sources, options)
	if options.RequireSources && options.NoSources {
		return errors.New("modules cannot both require their sources and go without them")
	}
	switch options.Emit {
	case "":
		return b.run(ctx, findPython, findSources, readProfile, formGroups, findCompiler, reuseCached, translateToC, compileRuntime, compileC, install)
	case "c", "ir":
		return b.run(ctx, findPython, findSources, readProfile, formGroups, translateToC, install)
	}
	return fmt.Errorf("cannot emit %q: choose c or ir", options.Emit)
}

// ListModules returns the modules that [Build] would compile.
func ListModules(sources []string, options BuildOptions) ([]Module, error) {
	b := newBuild(sources, options)
	if err := b.run(context.Background(), findPython, findSources); err != nil {
		return nil, err
	}
	modules := make([]Module, len(b.units))
	for i, u := range b.units {
		modules[i] = u.Module
	}
	return modules, nil
}

// Clean empties the build cache, and returns the folder that held it.
func Clean() (string, error) {
	dir, err := store.Dir()
	if err != nil {
		return "", err
	}
	return dir, store.Remove(dir)
}

// stage is one step of a build, which it takes for all of the modules.
type stage func(context.Context, *build) error

// build is what the stages pass on to each other.
type build struct {
	BuildOptions
	sources []string

	cache      *store.Store
	target     *toolchain.Interpreter
	compiler   *toolchain.Compiler
	profile    profile.File
	profileKey store.Key
	// workspace holds what the facts of the user's rules have read of other files.
	workspace dom.Workspace
	layout    *project.Layout
	units     []*unit
	groups    [][]*unit // of the units that are translated together
	// scratch holds the C, so that memory does not grow with the number of modules.
	scratch func() (string, error)

	cleanups  []func()
	reporting sync.Mutex
}

// unit is a module on its way through a build.
type unit struct {
	Module
	// text is read once, so that an edit during the build cannot reach the cache under the old key.
	text    []byte
	key     store.Key
	linkage toolchain.Linkage
	imports []string
	// profile is what the build's profile says of it, or nil.
	profile *hints.ModuleProfile
	// notes, if set, is told what becomes of the module.
	notes *annotate.Notes
	// translated and extension are files, and "" until they are made.
	translated, extension string
}

func newBuild(sources []string, options BuildOptions) *build {
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	b := &build{BuildOptions: options, sources: sources}
	b.scratch = sync.OnceValues(func() (string, error) {
		dir, err := os.MkdirTemp("", "pleach-")
		b.cleanups = append(b.cleanups, func() { os.RemoveAll(dir) })
		return dir, err
	})
	return b
}

func (b *build) run(ctx context.Context, stages ...stage) error {
	defer func() {
		for _, cleanup := range b.cleanups {
			cleanup()
		}
	}()
	for _, stage := range stages {
		if err := stage(ctx, b); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// each does some work for every unit, in parallel, and joins the errors in the units' order.
func (b *build) each(ctx context.Context, units []*unit, work func(*unit) error) error {
	faults := make([]error, len(units))
	queue := make(chan int, len(units))
	for _, i := range largestFirst(units) {
		queue <- i
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(b.Workers, len(units)) {
		workers.Go(func() {
			for i := range queue {
				if ctx.Err() == nil {
					faults[i] = work(units[i])
				}
			}
		})
	}
	workers.Wait()
	return errors.Join(faults...)
}

func (b *build) timed(stage string, took time.Duration) {
	if b.Timing != nil {
		b.reporting.Lock()
		defer b.reporting.Unlock()
		b.Timing(stage, took)
	}
}

func (b *build) notice(format string, args ...any) {
	if b.Notice != nil {
		b.reporting.Lock()
		defer b.reporting.Unlock()
		b.Notice(fmt.Sprintf(format, args...))
	}
}

func (b *build) timeSince(stage string, start time.Time) { b.timed(stage, time.Since(start)) }

// progress reports that none of total modules is finished, and returns what reports the next one.
func (b *build) progress(total int) (finishOne func()) {
	if b.Progress == nil || total == 0 {
		return func() {}
	}
	done := 0
	b.Progress(done, total)
	return func() {
		b.reporting.Lock()
		defer b.reporting.Unlock()
		done++
		b.Progress(done, total)
	}
}
