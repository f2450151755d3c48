package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func listed(t *testing.T, filter Filter, paths ...string) []string {
	t.Helper()
	filter.Wanted = func(name string) bool { return strings.HasSuffix(name, ".py") }
	list, err := List(paths, filter)
	must(t, err)
	var names []string
	for file := range list {
		must(t, file.Err)
		names = append(names, file.Path)
	}
	return names
}

func TestListTakesEachFileOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"src/a.py", "src/notes.txt", "src/old/b.py", "env/pyvenv.cfg", "env/c.py", "ignored.py"} {
		create(t, name, "")
	}
	create(t, ".gitignore", "ignored.py")
	must(t, os.Symlink("a.py", "src/link.py"))
	must(t, os.Symlink("..", "src/loop"))
	must(t, os.Symlink("nowhere", "src/.#lock.py"))
	for _, c := range []struct {
		filter      Filter
		paths, want string
	}{
		{Filter{}, ".", "src/a.py src/old/b.py"},
		{Filter{}, "src/link.py src ./src/a.py ignored.py src/notes.txt", "src/link.py src/old/b.py ignored.py src/notes.txt"},
		{Filter{Exclude: []string{"./src/old"}}, ".", "src/a.py"},
		{Filter{Exclude: []string{"b.py"}, NoIgnore: true}, ".", "env/c.py ignored.py src/a.py"},
	} {
		if got := strings.Join(listed(t, c.filter, strings.Fields(c.paths)...), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.paths, got, c.want)
		}
	}
}

func TestAFileThatIsReplacedMeanwhileIsNotListedAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, "alone.py", "old")
	create(t, "linked.py", "old")
	must(t, os.Link("linked.py", "twin.py"))
	list, err := List([]string{"alone.py", "twin.py", "."}, Filter{Wanted: func(string) bool { return true }, OneLink: true})
	must(t, err)
	for file := range list {
		must(t, Replace(file, []byte("old"), []byte("newer")))
	}
	for _, name := range []string{"alone.py", "linked.py", "twin.py"} {
		if text, _ := os.ReadFile(name); string(text) != "newer" {
			t.Errorf("%s holds %q", name, text)
		}
	}
}

func TestEachKeepsTheOrderAndStopsAtAnError(t *testing.T) {
	numbers := func(yield func(File) bool) {
		for i := 0; yield(File{Path: strconv.Itoa(i)}); i++ {
		}
	}
	work := func(file File) string {
		if strings.HasSuffix(file.Path, "00") {
			time.Sleep(time.Millisecond)
		}
		return file.Path
	}
	enough := errors.New("enough")
	for _, workers := range []int{0, 1, 8} {
		next := 0
		err := Each(context.Background(), numbers, workers, work, func(path string) error {
			if path != strconv.Itoa(next) {
				t.Fatalf("got %s, want %d", path, next)
			}
			if next++; next == 500 {
				return enough
			}
			return nil
		})
		if err != enough || next != 500 {
			t.Errorf("stopped after %d with %v", next, err)
		}
	}
}

func TestReplaceKeepsTheModeAndLinksAndOthersEdits(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, "real/tool.py", "old")
	must(t, os.Chmod("real/tool.py", 0o751))
	must(t, os.Symlink("real/tool.py", "link.py"))
	real, err := RealPath("link.py")
	must(t, err)
	file := File{Path: "link.py", Real: real}
	must(t, Replace(file, []byte("old"), []byte("new")))
	if err := Replace(file, []byte("old"), []byte("newer")); err == nil || !strings.Contains(err.Error(), "link.py: the file changed") {
		t.Errorf("got %v for a file that was edited meanwhile", err)
	}
	text, _ := os.ReadFile("link.py")
	target, _ := os.Readlink("link.py")
	info, _ := os.Stat("link.py")
	entries, _ := os.ReadDir("real")
	if string(text) != "new" || target != "real/tool.py" || info.Mode() != 0o751 || len(entries) != 1 {
		t.Errorf("got %q through a link to %q, with mode %v, among %v", text, target, info.Mode(), entries)
	}
}

func TestReadRefusesAHugeFileUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.py")
	create(t, path, "")
	must(t, os.Truncate(path, maxSize+1))
	if _, err := Read(path, nil); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
