package pipeline

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/files"
)

// prepareRewrite settles what follows from the options for a whole run.
func prepareRewrite(sources Sources, options RewriteOptions) (Sources, RewriteOptions) {
	// A write reaches every hard link, and a second one would rewrite the result.
	sources.ownCodeOnly, sources.oneLink = true, options.Write
	if options.Confirm != nil {
		sources.Workers = 1
	}
	if options.Diff {
		options.patchFolder, _ = files.RealPath(sources.PatchFolder())
	}
	return sources, options
}

// Changes counts the matches that were rewritten, if the file changed.
func (r *RewriteResult) Changes() (count int) {
	if !r.Changed {
		return 0
	}
	for rule, matches := range r.Fired {
		if rule.Rewrites() {
			count += matches
		}
	}
	return max(count, 1)
}

// store turns the new code into the file's new content.
func (r *rewriting) store() (err error) {
	if !r.result.Changed {
		r.result.Text = r.file.stored
		return nil
	}
	r.result.Text, err = r.file.withCode(r.result.Text)
	r.result.Changed = !bytes.Equal(r.result.Text, r.file.stored)
	return err
}

// isOnDisk reports whether the file is one that a patch or a write could change.
func (f *sourceFile) isOnDisk() bool { return f.Path != files.Stdin && f.toEditor == nil }

// diff names the file itself rather than a link to it, which git will not patch.
func (r *rewriting) diff() error {
	if !r.result.Changed || !r.options.Diff {
		return nil
	}
	name := strings.TrimPrefix(filepath.Clean(r.file.name), "/")
	if info, err := os.Stat(r.file.Real); r.file.isOnDisk() && err == nil && info.Mode().IsRegular() {
		if name, _ = filepath.Rel(r.options.patchFolder, r.file.Real); !filepath.IsLocal(name) {
			return fmt.Errorf("%s: a patch cannot reach %s, to which this links; name that file too, or use --write", r.file.name, r.file.Real)
		}
	}
	r.result.Patch = dom.UnifiedDiff(filepath.ToSlash(name), r.file.stored, r.result.Text)
	return nil
}

func (r *rewriting) write() error {
	if !r.result.Changed || !r.options.Write || !r.file.isOnDisk() {
		return nil
	}
	r.file.workspace.Preserve(r.file.Path, r.file.stored)
	return files.Replace(r.file.File, r.file.stored, r.result.Text)
}

// PatchFolder returns the folder in which the patches for the sources apply, since
// no patch may climb out of its folder. If all of them lie in the working folder it is
// that, given as ".". Otherwise it is the top of the repository that holds them all,
// or else the nearest folder above the working folder that does.
func (s Sources) PatchFolder() string {
	here, _ := files.RealPath(".")
	common := ""
	for _, path := range s.Paths {
		if real, err := files.RealPath(path); err == nil && path != files.Stdin {
			common = commonFolder(cmp.Or(common, real), real)
		}
	}
	if common == "" || commonFolder(here, common) == here {
		return "."
	}
	return cmp.Or(files.RepositoryOf(common), commonFolder(here, common))
}

// commonFolder returns the longest absolute path that is, or is above, both a and b.
func commonFolder(a, b string) string {
	for ; a != filepath.Dir(a); a = filepath.Dir(a) {
		if relative, err := filepath.Rel(a, b); err == nil && filepath.IsLocal(relative) {
			break
		}
	}
	return a
}

// RepositoryPath returns a file's path from the top of the git repository that holds
// the working folder, which is how code hosts name it. A path that leads elsewhere
// is only cleaned. The result has slashes.
func RepositoryPath(path string) string {
	here, _ := files.RealPath(".")
	folder, err := files.RealPath(filepath.Dir(path))
	if top := files.RepositoryOf(here); top != "" && err == nil {
		if relative, _ := filepath.Rel(top, filepath.Join(folder, filepath.Base(path))); filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
