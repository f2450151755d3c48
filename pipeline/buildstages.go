package pipeline

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/pleach/pleach/pipeline/internal/cruntime"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/store"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
	"github.com/pleach/pleach/transforms/facts"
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

// reuseCached finds the modules that were built before from the same inputs, which include the sources of their groups.
func reuseCached(ctx context.Context, b *build) error {
	if b.NoCache {
		return nil
	}
	defer b.timeSince("cache", time.Now())
	shared := []string{"extension", ownIdentity(), b.compiler.ID(), b.profileKey.String(), fmt.Sprint(b.RequireSources), os.Getenv("PLEACH_GENERAL")}
	for _, phase := range b.Rules {
		if phase.Source == nil || facts.ReadOtherFiles(phase.Facts()) {
			// Rules written in Go have no text to compare, and some facts may come from any file
			// of the project. The C that they lead to is still cached.
			shared = append(shared, time.Now().String())
		}
		shared = append(shared, string(phase.Source))
	}
	settings := store.NewKey(shared...).String()
	for _, group := range b.groups {
		inputs := []string{settings}
		for _, u := range group {
			inputs = append(inputs, u.Name, u.profiledName(), fmt.Sprint(u.IsPackage), string(u.text))
		}
		whole := store.NewKey(inputs...).String()
		for _, u := range group {
			u.key = store.NewKey(whole, u.Name, fmt.Sprint(u.linkage))
		}
	}
	return b.each(ctx, b.units, func(u *unit) error {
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
	return slices.DeleteFunc(slices.Clone(b.units), func(u *unit) bool { return !u.isPending() })
}

func (u *unit) isPending() bool { return u.extension == "" }

// moduleCache is for what is made of the modules. It is nil, and so keeps nothing, under NoCache.
func (b *build) moduleCache() *store.Store {
	if b.NoCache {
		return nil
	}
	return b.cache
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
	cache := b.moduleCache()
	entry, err := cache.Get(u.key, func() ([]byte, error) { return b.compiler.Extension(ctx, code, u.linkage, cache) })
	if u.extension = entry.Path; err == nil && cache == nil {
		u.extension, err = b.keep(entry.Data)
	}
	return err
}
