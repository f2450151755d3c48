package project

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	older = ".cpython-311.so"
	newer = ".cpython-313.so"
)

// write creates files from pairs of a name and a text.
func write(t *testing.T, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		must(t, os.MkdirAll(filepath.Dir(pair[0]), 0o777))
		must(t, os.WriteFile(pair[0], []byte(pair[1]), 0o666))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inShop starts a test in a folder that holds the package src/shop.
func inShop(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "src/shop/__init__.py", "", "src/shop/cart.py", "cart", "src/shop/prices.csv", "tea,1")
}

// build installs for each module a stand-in for its extension module: the mark and the source.
func build(t *testing.T, options Options, sources ...string) error {
	return buildSharing(t, "", options, sources...)
}

// buildSharing also gives packages a stand-in for a runtime of some version.
func buildSharing(t *testing.T, runtime string, options Options, sources ...string) error {
	if options.Suffix == "" {
		options.Suffix = older
	}
	layout, err := Find(sources, options)
	if err != nil {
		return err
	}
	var products []Product
	shared := layout.SharedRuntime()
	for i, module := range layout.Modules {
		text, _ := os.ReadFile(module.Source)
		file := filepath.Join(t.TempDir(), fmt.Sprint(i))
		write(t, file, Mark+string(text))
		products = append(products, Product{Placed: module, Text: text, File: file})
		if _, isShared := shared[module]; isShared && runtime != "" {
			products[i].Runtime = Runtime{"libpleach." + runtime + ".so", file}
		}
	}
	return layout.Install(products, true)
}

var intoOut = Options{Output: "out"}

// expectFiles compares what is below a folder, but for records, with names in which SO is the older suffix.
func expectFiles(t *testing.T, dir, want string) {
	t.Helper()
	var got []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if inside, _ := os.ReadDir(filepath.Join(dir, name)); len(inside) == 0 && filepath.Base(name) != RecordName {
			got = append(got, strings.ReplaceAll(name, older, ".SO"))
		}
		return err
	}))
	wanted := strings.Fields(want)
	slices.Sort(got)
	if slices.Sort(wanted); !slices.Equal(got, wanted) {
		t.Errorf("%s holds %v, want %v", dir, got, wanted)
	}
}

func expectText(t *testing.T, file, want string) {
	t.Helper()
	if got, err := os.ReadFile(file); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", file, got, err, want)
	}
}

func expectRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

const shopFiles = " __init__.py __init__.SO cart.py cart.SO prices.csv "

func TestWhatIsGoneLeavesTheOutput(t *testing.T) {
	inShop(t)
	write(t, "src/shop/old/deep/a.py", "a", "src/shop/caf\xe9.txt", "", "src/shop/edited.txt", "ours", "src/gone/__init__.py", "")
	must(t, build(t, intoOut, "src"))
	write(t, "out/shop/mine.py", "", "out/shop/edited.txt", "mine", "out/shop/old/deep/__pycache__/a.cpython-311.pyc", "")
	for _, name := range []string{"shop/old", "shop/caf\xe9.txt", "shop/edited.txt", "gone"} {
		must(t, os.RemoveAll("src/"+name))
	}
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles+"mine.py edited.txt")
	if exists("out/gone") {
		t.Error("an empty folder is left, which imports as a namespace package")
	}
}

func TestBuildsShareAnOutputFolder(t *testing.T) {
	inShop(t)
	write(t, "a.py", "", "b.py", "", "c.py", "", "one/ns/x.py", "", "two/ns/y.py", "")
	for _, sources := range [][]string{{"a.py", "b.py"}, {"c.py"}, {"one/ns"}, {"two/ns"}} {
		must(t, build(t, intoOut, sources...))
	}
	must(t, os.Remove("b.py"))
	must(t, os.Remove("c.py")) // which was built on its own, so that out has the only copy
	must(t, build(t, intoOut, "a.py"))
	expectFiles(t, "out", "a.py a.SO c.py c.SO ns/x.py ns/x.SO ns/y.py ns/y.SO")
}

func TestAPackageMayComeFromAnotherCheckout(t *testing.T) {
	inShop(t)
	must(t, os.CopyFS("later", os.DirFS("src")))
	write(t, "src/shop/legacy.py", "")
	must(t, build(t, intoOut, "src/shop"))
	must(t, build(t, intoOut, "later/shop"))
	expectFiles(t, "out/shop", shopFiles)
}

func TestOtherInterpretersKeepTheirModulesWhileTheyAreCurrent(t *testing.T) {
	inShop(t)
	must(t, build(t, Options{Output: "out", Suffix: newer}, "src"))
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles+"__init__"+newer+" cart"+newer)
	write(t, "src/shop/cart.py", "edited")
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles+"__init__"+newer)
}

func TestInPlaceAndOutputBuildsLeaveEachOtherAlone(t *testing.T) {
	inShop(t)
	write(t, "vendored.py", "", "src/shop/gone.py", "", "src/shop/plain.py", "", "src/old/__init__.py", "")
	must(t, build(t, Options{Output: "src/shop/vendor"}, "vendored.py"))
	must(t, os.Remove("src/shop/vendor/vendored.py"))
	must(t, build(t, Options{}, "src"))
	must(t, os.Remove("src/shop/gone.py"))
	must(t, os.Remove("src/old/__init__.py"))
	for _, output := range []string{"src/first", "src/second", ""} {
		must(t, build(t, Options{Output: output, Exclude: []string{"shop.plain"}}, "src"))
	}
	for _, dir := range []string{"src/first/shop", "src/second/shop", "src/shop"} {
		expectFiles(t, dir, shopFiles+"plain.py vendor/vendored.SO")
	}
	if exists("src/second/first") || exists("src/old") {
		t.Error("an output was taken for a source, or a package that is gone was left")
	}
}

func TestNothingChangesIfAFileIsInTheWay(t *testing.T) {
	for name, obstruct := range map[string]func(*testing.T){
		"data":      func(t *testing.T) { write(t, "out/shop/prices.csv", "mine") },
		"source":    func(t *testing.T) { write(t, "out/shop/cart.py", "mine") },
		"extension": func(t *testing.T) { write(t, "out/shop/cart"+older, "mine") },
		"folder":    func(t *testing.T) { write(t, "out/shop/cart.py/mine", "") },
		"file":      func(t *testing.T) { write(t, "out/shop", "mine") },
		"link": func(t *testing.T) {
			write(t, "out/shop/mine", "")
			must(t, os.Symlink("mine", "out/shop/prices.csv"))
		},
		"source that was built in place": func(t *testing.T) {
			write(t, "out/shop/cart.py", "mine")
			must(t, build(t, Options{}, "out/shop/cart.py"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inShop(t)
			obstruct(t)
			expectRefusal(t, build(t, intoOut, "src"), "pleach did not write this file")
			if exists("out/shop/__init__.py") {
				t.Error("a file was written")
			}
		})
	}
}

func TestAnEditedCopyIsKeptButAStrippedModuleIsReplaced(t *testing.T) {
	inShop(t)
	must(t, build(t, intoOut, "src"))
	write(t, "out/shop/cart"+older, Mark)
	must(t, build(t, intoOut, "src"))
	expectText(t, "out/shop/cart"+older, Mark+"cart")
	write(t, "out/shop/cart.py", "a fix")
	expectRefusal(t, build(t, intoOut, "src"), "was changed after pleach wrote it")
}

func TestAnEqualFileStaysItsOwners(t *testing.T) {
	inShop(t)
	write(t, "out/shop/prices.csv", "tea,1")
	must(t, build(t, intoOut, "src"))
	must(t, os.Remove("src/shop/prices.csv"))
	must(t, build(t, intoOut, "src"))
	expectText(t, "out/shop/prices.csv", "tea,1")
}

func TestOutputsOfTheFirstReleaseAreTakenOver(t *testing.T) {
	inShop(t)
	must(t, os.CopyFS("out", os.DirFS("src")))
	write(t, "out/shop/cart"+older, earlierMark, "out/shop/legacy"+older, earlierMark)
	expectRefusal(t, build(t, intoOut, "src"), "legacy"+older)
	must(t, os.Remove("out/shop/legacy"+older))
	must(t, build(t, intoOut, "src"))
	write(t, "src/shop/prices.csv", "tea,2")
	must(t, build(t, intoOut, "src"))
	expectText(t, "out/shop/prices.csv", "tea,2")

	write(t, "src/shop/cart"+older, earlierMark, "src/shop/legacy"+older, earlierMark)
	expectRefusal(t, build(t, Options{}, "src"), "legacy"+older)
	must(t, os.Remove("src/shop/legacy"+older))
	must(t, build(t, Options{Exclude: []string{"shop.cart"}}, "src"))
	expectFiles(t, "src/shop", "__init__.py __init__.SO cart.py prices.csv")
}

func TestAFileMayBecomeAFolderAndBack(t *testing.T) {
	inShop(t)
	for _, name := range []string{"data", "data/part", "data"} {
		must(t, os.RemoveAll("src/shop/data"))
		write(t, "src/shop/"+name, name)
		must(t, build(t, intoOut, "src"))
		expectFiles(t, "out/shop", shopFiles+name)
	}
}

func TestALinkFromTheOutputToTheSourcesCostsNoSource(t *testing.T) {
	inShop(t)
	must(t, build(t, intoOut, "src"))
	must(t, os.RemoveAll("out/shop"))
	must(t, os.Symlink("../src/shop", "out/shop"))
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "src/shop", shopFiles)
}

func TestARecordCannotReachOutsideItsFolder(t *testing.T) {
	inShop(t)
	write(t, "mine", "", "out/"+RecordName, `{"version": 1, "files": {"../mine": {"source": "../src/x", "sha256": ["`+sumOfText("")+`"]}}}`)
	must(t, build(t, intoOut, "src"))
	if !exists("mine") {
		t.Error("it was deleted")
	}
	write(t, "out/"+RecordName, "<<<<<<< HEAD")
	expectRefusal(t, build(t, intoOut, "src"), "cannot read this record")
}

func TestABuildThatStopsHalfWayLeavesOnlyKnownFiles(t *testing.T) {
	inShop(t)
	must(t, build(t, intoOut, "src"))
	write(t, "src/shop/cart.py", "second", "src/shop/added.txt", "", "src/shop/prices.csv", "tea,2")
	layout, err := Find([]string{"src"}, Options{Output: "out", Suffix: older})
	must(t, err)
	wanted, err := layout.outputsByRecord(nil, true)
	must(t, err)
	old, err := readRecord(resolved("out"))
	must(t, err)
	u := &update{layout: layout, record: old, outputs: wanted[old.dir]}
	u.plan()
	must(t, os.Rename("src/shop/prices.csv", "away"))
	if u.apply() == nil {
		t.Fatal("the build did not stop")
	}
	write(t, "src/shop/prices.csv", "tea,3")
	must(t, os.Remove("src/shop/added.txt"))
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles)
	expectText(t, "out/shop/prices.csv", "tea,3")
}

func TestConcurrentBuildsLoseNoEntry(t *testing.T) {
	t.Chdir(t.TempDir())
	var builds sync.WaitGroup
	for i := range 8 {
		name := fmt.Sprintf("m%d.py", i)
		write(t, name, "")
		builds.Go(func() {
			if err := build(t, intoOut, name); err != nil {
				t.Error(err)
			}
		})
	}
	builds.Wait()
	if r, err := readRecord("out"); err != nil || len(r.Files) != 16 {
		t.Errorf("got %v, %v; want 16 entries", r, err)
	}
}

func TestARuntimeStaysWhileAModuleNeedsIt(t *testing.T) {
	for _, output := range []string{"out", ""} {
		inShop(t)
		write(t, "src/shop/loose/a.py", "", "src/space/one/__init__.py", "", "src/space/two/__init__.py", "", "src/space/two/b.py", "")
		root, options := cmp.Or(output, "src"), Options{Output: output}
		must(t, buildSharing(t, "1", options, "src"))
		expectFiles(t, root+"/space", "one/__init__.py one/__init__.SO two/__init__.py two/__init__.SO two/b.py two/b.SO two/libpleach.1.so")
		must(t, buildSharing(t, "2", options, "src/shop/__init__.py", "src/shop/cart.py"))
		expectFiles(t, root+"/shop", shopFiles+"loose/a.py loose/a.SO libpleach.1.so libpleach.2.so")
		must(t, build(t, Options{}, "src/shop/loose/a.py"))
		must(t, buildSharing(t, "3", options, "src"))
		expectFiles(t, root+"/shop", shopFiles+"loose/a.py loose/a.SO libpleach.3.so")
	}
}

func TestModesFollowTheSources(t *testing.T) {
	inShop(t)
	write(t, "src/shop/keys/tool.sh", "")
	must(t, os.Chmod("src/shop/keys", 0o700))
	must(t, build(t, intoOut, "src"))
	must(t, os.Chmod("src/shop/cart.py", 0o600))
	must(t, os.Chmod("src/shop/keys/tool.sh", 0o550))
	must(t, build(t, intoOut, "src"))
	for name, want := range map[string]fs.FileMode{"cart.py": 0o600, "cart" + older: 0o700, "keys": 0o700, "keys/tool.sh": 0o550} {
		if info, err := os.Stat("out/shop/" + name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v, %v; want mode %v", name, info.Mode(), err, want)
		}
	}
}

func TestAHandwrittenExtensionKeepsItsFallbackAsSource(t *testing.T) {
	inShop(t)
	write(t, "src/shop/speedups.py", "", "src/shop/speedups.abi3.so", "by hand")
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles+"speedups.py speedups.abi3.so")
	expectRefusal(t, build(t, Options{}, "src/shop/speedups.py"), "speedups.abi3.so")
}

func TestWhatGitIgnoresStaysOutUnlessItIsNamed(t *testing.T) {
	inShop(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	must(t, exec.Command("git", "init", "-q").Run())
	write(t, ".gitignore", "*.key\nlocal.py\nstatic/\n/out\n/staged\n", "signing.key", "", "src/shop/local.py", "", "src/shop/static/app.js", "",
		"src/shop/public.key", "", "linked/data.txt", "", "linked/secret.key", "")
	must(t, os.Symlink("../../signing.key", "src/shop/innocent.txt"))
	must(t, os.Symlink("../../linked", "src/shop/shared"))
	must(t, build(t, Options{Output: "out", NoIgnore: true}, "src"))
	must(t, build(t, intoOut, "src"))
	expectFiles(t, "out/shop", shopFiles+"shared/data.txt")
	must(t, build(t, intoOut, "src", "src/shop/public.key", "src/shop/static", "src/shop/local.py"))
	expectFiles(t, "out/shop", shopFiles+"shared/data.txt public.key static/app.js local.py local.SO")

	// Of a folder that is ignored as a whole, git has nothing to say.
	write(t, "staged/lib/__init__.py", "", "staged/lib/local.py", "")
	must(t, build(t, intoOut, "staged/lib"))
	expectFiles(t, "out/lib", "__init__.py __init__.SO local.py local.SO")
}
