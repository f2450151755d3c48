package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
)

func (r *rewriting) diff() error {
	if r.result.Changed && r.options.Diff {
		r.result.Patch = dom.UnifiedDiff(patchPath(r.file), r.file.data, r.result.Text)
	}
	return nil
}

// patchPath names the file itself rather than a link to it, which git will not patch.
func patchPath(file *sourceFile) string {
	if here, err := files.RealPath("."); err == nil && file.Path != files.Stdin {
		if relative, err := filepath.Rel(here, file.Real); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(file.name)), "/")
}

func (r *rewriting) write() error {
	if !r.result.Changed || !r.options.Write || r.file.Path == files.Stdin {
		return nil
	}
	r.file.workspace.Preserve(r.file.Path, r.file.data)
	return files.Replace(r.file.File, r.file.data, r.result.Text)
}
