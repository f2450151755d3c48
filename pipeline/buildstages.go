package pipeline

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/cruntime"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
)

func findPython(ctx context.Context, b *build) error {
	defer b.timeSince("find python", time.Now())
	dir, err := store.Dir()
	if err != nil {
		return err
	}
	if b.cache, err = store.Open(dir); err != nil {
		return err
	}
	b.target, err = toolchain.FindInterpreter(ctx, b.Python, b.cache)
	return err
}

func findCompiler(_ context.Context, b *build) (err error) {
	b.compiler, err = toolchain.NewCompiler(toolchain.Config{
		Target: b.target, Runtime: cruntime.Files, RuntimeVersion: cruntime.Version(), Header: cruntime.Header, Mark: project.Mark,
		Cache: b.cache, CFlags: b.CFlags, Workers: b.Workers, Timed: b.timed,
	})
	if err == nil {
		b.cleanups = append(b.cleanups, b.compiler.Close)
	}
	return err
}

// reuseCached finds the modules that were built before from the same inputs.
func reuseCached(ctx context.Context, b *build) error {
	if b.NoCache {
		return nil
	}
	defer b.timeSince("cache", time.Now())
	shared := []string{"extension", ownIdentity(), b.compiler.ID(), b.profileKey.String(), os.Getenv("PLEACH_GENERAL")}
	for _, phase := range b.Rules {
		if phase.Source == nil {
			// Rules written in Go have no text to compare. The C that they lead to is still cached.
			shared = append(shared, time.Now().String())
		}
		shared = append(shared, string(phase.Source))
	}
	settings := store.NewKey(shared...).String()
	return b.each(ctx, b.units, func(u *unit) error {
		u.key = store.NewKey(settings, u.Name, fmt.Sprint(u.IsPackage, u.linkage), string(u.text))
		if entry, found := b.cache.Lookup(u.key); found {
			u.extension = entry.Path
		}
		return nil
	})
}

// ownIdentity changes with every build of pleach, not only with its releases.
func ownIdentity() string {
	program, err := os.Executable()
	if err != nil {
		return time.Now().String()
	}
	return store.Stamp(program)
}

// pending returns the units that the cache did not have.
func (b *build) pending() []*unit {
	return slices.DeleteFunc(slices.Clone(b.units), func(u *unit) bool { return u.extension != "" })
}

// largestFirst orders the indices of units so that no worker starts a long job as the others finish.
func largestFirst(units []*unit) []int {
	order := make([]int, len(units))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return len(units[j].text) - len(units[i].text) })
	return order
}

func translateToC(ctx context.Context, b *build) error {
	pending := b.pending()
	finishOne := func() {}
	if b.Emit != "" {
		finishOne = b.progress(len(pending))
	}
	return b.each(ctx, pending, func(u *unit) error {
		defer finishOne()
		result, err := b.translate(ctx, u, translateOptions{EmitIR: b.Emit == "ir", Notes: u.notes, ForReading: b.Emit != "", DebugInfo: b.Emit == "" && b.compiler.WantsDebugInfo()})
		if err != nil {
			return err
		}
		var text bytes.Buffer
		switch b.Emit {
		case "ir":
			text.WriteString("# " + project.TextMark + "\n\n" + result.IR)
		case "c":
			text.WriteString(result.C.String())
		default:
			err = gob.NewEncoder(&text).Encode(toolchain.Code(result.C))
		}
		if err == nil {
			u.translated, err = b.keep(text.Bytes())
		}
		return err
	})
}

// translate parses a unit and hands it to the compiler, filling in the options that the build knows.
func (b *build) translate(ctx context.Context, u *unit, options translateOptions) (result *translation, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = internalError(u.Source, fault)
		}
	}()
	for _, phase := range b.Rules {
		if phase.Language.Schema != python.Schema {
			return nil, fmt.Errorf("%s: these rules are for %s, not Python", phase.Name, phase.Language.Name)
		}
	}
	start := time.Now()
	tree, err := python.Parse(u.Source, u.text)
	if err != nil {
		return nil, err
	}
	b.timeSince("parse", start)
	options.Module, options.IsPackage, options.Source, options.Target = u.Name, u.IsPackage, u.text, b.target
	options.Rules, options.Timing, options.Profile = b.Rules, b.timed, b.hintsFor(u)
	return translate(ctx, tree, options)
}

func internalError(file string, fault any) error {
	if os.Getenv("PLEACH_DEBUG") != "" {
		return fmt.Errorf("%s: internal error: %v\n%s", file, fault, debug.Stack())
	}
	return fmt.Errorf("%s: internal error: %v; this is a bug in pleach, and PLEACH_DEBUG=1 shows where", file, fault)
}

// keep writes data to a file that lasts as long as the build.
func (b *build) keep(data []byte) (string, error) {
	dir, err := b.scratch()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

func compileRuntime(ctx context.Context, b *build) error {
	pending := b.pending()
	if len(pending) == 0 {
		return nil
	}
	b.progress(len(pending))
	b.cleanups = append(b.cleanups, b.cache.Trim)
	return b.compiler.Prepare(ctx)
}

func compileC(ctx context.Context, b *build) error {
	pending := b.pending()
	finishOne := b.progress(len(pending))
	return b.each(ctx, pending, func(u *unit) error {
		defer finishOne()
		if err := b.compile(ctx, u); err != nil {
			return fmt.Errorf("%s: %w", u.Source, err)
		}
		return nil
	})
}

func (b *build) compile(ctx context.Context, u *unit) error {
	var code toolchain.Code
	text, err := os.ReadFile(u.translated)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(text)).Decode(&code)
	}
	if err != nil {
		return err
	}
	if b.NoCache {
		extension, err := b.compiler.Extension(ctx, code, u.linkage, nil)
		if err == nil {
			u.extension, err = b.keep(extension)
		}
		return err
	}
	entry, err := b.cache.Get(u.key, func() ([]byte, error) { return b.compiler.Extension(ctx, code, u.linkage, b.cache) })
	u.extension = entry.Path
	return err
}
