package files

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/pathspec"
)

// An ignorer says which entries of a folder git ignores.
type ignorer interface {
	// ignores judges an entry of the folder, by its absolute path.
	ignores(absolute string, isFolder bool) bool
	// within returns the ignorer for an entry that is itself a folder.
	within(folder string) ignorer
}

// ignorerFor returns the ignorer for a folder that was asked for by name.
//
// Git's answer depends on its index, its configuration and files in several
// places, so git itself is asked. It has no answer outside a repository, or about
// the inside of a folder that it ignores as a whole. There the .gitignore files
// alone decide.
func ignorerFor(folder string) ignorer {
	top := RepositoryOf(folder)
	if top == "" {
		return ignoreFiles{}.with(folder)
	}
	if listing, answered := askGit(folder); answered {
		return listing
	}
	var folders []string
	for ; folder != top; folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	patterns := ignoreFiles{}.withFile(top, ".git/info/exclude").with(top)
	for _, folder := range slices.Backward(folders) {
		patterns = patterns.with(folder)
	}
	return patterns
}

// IgnoredBelow returns a function that reports whether git ignores a file or folder
// below a folder, as [List] judges it. Its argument is a path from that folder. A
// tracked file is never ignored. The function is not safe for concurrent use.
func IgnoredBelow(folder string) (func(relative string, isFolder bool) bool, error) {
	top, err := RealPath(folder)
	if err != nil {
		return nil, Describe(folder, err)
	}
	ignorers := map[string]ignorer{top: ignorerFor(top)}
	return func(relative string, isFolder bool) bool {
		names, path := strings.Split(filepath.Clean(relative), string(filepath.Separator)), top
		for i, name := range names {
			parent, isParent := ignorers[path], i < len(names)-1
			if path = filepath.Join(path, name); path != top && parent.ignores(path, isFolder || isParent) {
				return true
			}
			if isParent && ignorers[path] == nil {
				ignorers[path] = parent.within(path)
			}
		}
		return false
	}, nil
}

// RepositoryOf returns the top of the git working tree that holds an absolute
// path, or "" if there is none.
func RepositoryOf(path string) string {
	for !isRepository(path) {
		if path == filepath.Dir(path) {
			return ""
		}
		path = filepath.Dir(path)
	}
	return path
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// gitListing is the set of the files and folders that git ignores. It lists those, and
// not the others, so that a name which git spells otherwise than the disk is still taken.
type gitListing map[string]bool

func askGit(folder string) (_ gitListing, answered bool) {
	names, err := runGit(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, false
	}
	listing := gitListing{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name != "" {
			listing[filepath.Join(folder, name)] = true
		}
	}
	if listing[folder] { // git ignores the folder itself, or else each thing in it
		if _, err := runGit(folder, "check-ignore", "--quiet", "--", folder); err == nil {
			return nil, false
		}
	}
	return listing, true
}

// runGit runs git on the repository around a folder. It drops the variables by
// which a hook's git names another, and turns off the one setting with which a
// repository could have these commands start a program.
func runGit(folder string, args ...string) ([]byte, error) {
	git := exec.Command("git", append([]string{"-C", folder, "-c", "core.fsmonitor="}, args...)...)
	git.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	return git.Output()
}

func (listing gitListing) ignores(absolute string, _ bool) bool {
	return listing[absolute] || listing[filepath.Dir(absolute)]
}

func (listing gitListing) within(folder string) ignorer {
	if isRepository(folder) { // a submodule, or a repository of its own
		return ignorerFor(folder)
	}
	return listing
}

// ignoreFiles are the lines of the .gitignore files of a folder and those above it.
type ignoreFiles pathspec.Patterns

func (lines ignoreFiles) ignores(absolute string, isFolder bool) bool {
	return pathspec.Patterns(lines).Match(absolute, isFolder)
}

func (lines ignoreFiles) within(folder string) ignorer {
	if isRepository(folder) {
		return ignorerFor(folder)
	}
	return lines.with(folder)
}

func (lines ignoreFiles) with(folder string) ignoreFiles { return lines.withFile(folder, ".gitignore") }

// withFile adds the lines of a file, which as for git need not exist or be readable.
func (lines ignoreFiles) withFile(folder, file string) ignoreFiles {
	data, _ := os.ReadFile(filepath.Join(folder, file))
	return ignoreFiles(pathspec.Patterns(lines).WithFile(folder, string(data)))
}
