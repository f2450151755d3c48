package pipeline

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/annotate"
	"github.com/pleach/pleach/pipeline/internal/project"
)

// Annotate returns a self-contained HTML page that shows what the compiler makes
// of each line of a Python file. It needs no C compiler.
func Annotate(ctx context.Context, source string, options CompileOptions) (page []byte, err error) {
	render := func(_ context.Context, b *build) error {
		u := &unit{Module: project.ModuleOf(source)}
		b.units = []*unit{u}
		if err := u.read(); err != nil {
			return err
		}
		result, err := b.translate(ctx, u, translateOptions{Annotate: true})
		if err != nil {
			return err
		}
		// The parser is what knows the file's encoding.
		tree, err := python.Parse(source, u.text)
		if err != nil {
			return err
		}
		reports := map[int]annotate.Report{}
		for number, line := range result.Lines {
			reports[number] = annotate.Report{Generic: line.Generic, Specialised: line.Specialised, Types: line.Types, Rules: line.Rules, Reasons: line.Reasons, C: line.C}
		}
		release, _, _ := strings.Cut(b.target.Version, " ")
		page, err = annotate.Page(filepath.Base(source), release, tree.Source, reports)
		return err
	}
	err = newBuild(nil, BuildOptions{CompileOptions: options}).run(ctx, findPython, readProfile, render)
	return page, err
}
