package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pleach/pleach/pipeline/internal/files"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
)

// findSources makes a unit of each module in the build's files and folders.
func findSources(ctx context.Context, b *build) (err error) {
	defer b.timeSince("read", time.Now())
	b.layout, err = project.Find(b.sources, project.Options{
		Output: b.Output, Exclude: b.Exclude, Suffix: b.target.Suffix, ForReading: b.Emit != "", NoIgnore: b.NoIgnore,
	})
	if err != nil {
		return err
	}
	for _, file := range b.layout.Handwritten {
		b.notice("%s: pleach did not make this extension module, so the source beside it is not compiled", file)
	}
	if ignored := b.layout.Ignored; len(ignored) > 0 {
		b.notice("git ignores these, so they are left out: %s; name one after its package to take it, or pass --no-ignore", firstNames(ignored))
	}
	depths := b.layout.SharedRuntime()
	for _, module := range b.layout.Modules {
		u := &unit{Module: module.Module}
		if toolchain.CanShareRuntime {
			u.linkage.Depth, u.linkage.Shared = depths[module]
		}
		b.units = append(b.units, u)
	}
	return b.each(ctx, b.units, (*unit).read)
}

func firstNames(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (u *unit) read() (err error) {
	u.text, err = files.Read(u.Source, nil)
	return err
}

// install puts the results in their places.
func install(ctx context.Context, b *build) error {
	defer b.timeSince("write", time.Now())
	products := make([]project.Product, len(b.units))
	var runtime project.Runtime
	if b.Emit == "" && slices.ContainsFunc(b.units, func(u *unit) bool { return u.linkage.Shared }) {
		library, err := b.compiler.RuntimeLibrary(ctx)
		if err != nil {
			return err
		}
		runtime = project.Runtime{Name: b.compiler.RuntimeName(), File: library.Path}
	}
	for i, u := range b.units {
		products[i] = project.Product{Placed: b.layout.Modules[i], Text: u.text, File: u.extension}
		if b.Emit != "" {
			products[i].File = u.translated
		} else if u.linkage.Shared {
			products[i].Runtime = runtime
		}
	}
	if b.Emit != "" {
		return b.layout.InstallText(products, "."+b.Emit)
	}
	return b.layout.Install(products, !b.NoSources)
}
