package files

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func git(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test"}, args...)...).Output()
	must(t, err)
	return string(output)
}

func inNewRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	git(t, "init", "-q")
}

func requireListed(t *testing.T, root, want string) {
	t.Helper()
	if got := strings.Join(listed(t, Filter{}, root), " "); got != want {
		t.Errorf("in %s:\n got %s\nwant %s", root, got, want)
	}
}

// The patterns serve where git cannot be asked, so git is their oracle.
func TestPatternsAgreeWithGit(t *testing.T) {
	inNewRepository(t)
	for _, folder := range []string{"", "build/", "src/", "src/build/", "src/gen/", "src/gen/deep/", "docs/src/", "{a,b}/", ".hidden/"} {
		for _, name := range []string{"a.py", "b_pb2.py", "#c.py", "!d.py", "E1.py"} {
			create(t, folder+name, "")
		}
	}
	create(t, "src/gen/.gitignore", "!b_pb2.py\n/a.py\n")
	create(t, ".git/info/exclude", "docs/src/a.py\n")
	path := os.Getenv("PATH")
	for _, patterns := range []string{
		"", "build", "/build", "build/", "a.py/", "*_pb2.py", "src/*.py", "**/gen", "src/**/a.py", "src/**\n!src/a.py",
		"*\n!*/\n!a.py", "*.py\n!/src/", "src\n!src/a.py", "\\#c.py\n\\!d.py", "#c.py", "{a,b}", "{a,b}.py", "[ab]*.py", "[!a].py",
		"\uFEFFbuild  \r\n?.py\r\n", "[", "/*\n!/src\n/src/*\n!/src/gen", "[[:upper:]][[:digit:]].py", "[[:punct:]]*.py", "[![:alpha:]]*.py",
	} {
		create(t, ".gitignore", patterns)
		for _, root := range []string{".", "docs"} {
			t.Setenv("PATH", path)
			want := slices.DeleteFunc(strings.Split(git(t, "ls-files", "-z", "--others", "--exclude-standard", root), "\x00"),
				func(name string) bool { return !strings.HasSuffix(name, ".py") })
			if root != "." && len(want) == 0 {
				continue // a folder that is asked for by name is searched, ignored or not
			}
			for _, programs := range []string{path, ""} {
				t.Setenv("PATH", programs)
				if got := listed(t, Filter{}, root); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
					t.Errorf("%q in %s, with PATH=%s:\n got %q\nwant %q", patterns, root, programs, got, want)
				}
			}
		}
	}
}

func TestListFollowsGit(t *testing.T) {
	inNewRepository(t)
	for _, name := range []string{"a.py", "mine.py", "scratch.py", "build/kept.py", "build/out.py", "dist/x.py", "inner/scratch.py", "inner/no.py"} {
		create(t, name, "")
	}
	create(t, ".gitignore", "build/\ndist/\n")
	create(t, ".git/info/exclude", "scratch.py\n")
	create(t, filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "git/ignore"), "mine.py\n")
	create(t, "inner/.gitignore", "no.py\n")
	git(t, "-C", "inner", "init", "-q")
	git(t, "add", "--force", "a.py", "build/kept.py")
	git(t, "commit", "-q", "-m", "Start")
	requireListed(t, ".", "a.py build/kept.py inner/scratch.py")
	requireListed(t, "dist", "dist/x.py")
	create(t, "dist/deep/y.py", "")
	requireListed(t, "dist/deep", "dist/deep/y.py")
	create(t, "own/mine.py", "")
	requireListed(t, "own", "")

	ignored, err := IgnoredBelow(".")
	must(t, err)
	for name, want := range map[string]bool{"a.py": false, "build/kept.py": false, "build/out.py": true, "dist/x.py": true, "inner/no.py": true, "inner/scratch.py": false} {
		if ignored(name, false) != want {
			t.Errorf("%s: ignored is not %v", name, want)
		}
	}

	linked := filepath.Join(t.TempDir(), "linked")
	git(t, "worktree", "add", "-q", linked)
	t.Chdir(linked)
	create(t, "scratch.py", "")
	requireListed(t, ".", "a.py build/kept.py")

	t.Setenv("GIT_DIR", strings.TrimSpace(git(t, "rev-parse", "--absolute-git-dir"))) // as in a hook
	create(t, ".gitignore", "out.py\n")
	create(t, "build/out.py", "")
	requireListed(t, "build", "build/kept.py")
}
