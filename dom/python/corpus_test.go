package python

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

var (
	corpusFolder = flag.String("corpus", "", "test on all the Python files in this folder, not on a sample of the standard library")
	interpreter  = flag.String("python", "python3", "the CPython to compare with")
)

type corpusFile struct {
	name string
	data []byte
}

// corpus returns the files in testdata and part of python3's standard library.
func corpus(t testing.TB) []corpusFile {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txt")
	if *corpusFolder != "" {
		err = filepath.WalkDir(*corpusFolder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "site-packages" {
				return fs.SkipDir
			}
			if strings.HasSuffix(name, ".py") {
				names = append(names, name)
			}
			return err
		})
	} else {
		folder := strings.TrimSpace(runPython(t, "import sysconfig; print(sysconfig.get_path('stdlib'))", ""))
		for _, module := range []string{"argparse", "ast", "dataclasses", "difflib", "enum", "textwrap", "typing", "asyncio/tasks"} {
			names = append(names, filepath.Join(folder, module+".py"))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	files := make([]corpusFile, len(names))
	for i, name := range names {
		if files[i].data, err = os.ReadFile(name); err != nil {
			t.Fatal(err)
		}
		files[i].name = name
	}
	return files
}

// eachTree visits the files of the corpus. Only a whole library has some that do not parse.
func eachTree(t *testing.T, visit func(file corpusFile, tree *dom.Tree)) {
	t.Helper()
	for _, file := range corpus(t) {
		if tree, err := Parse(file.name, file.data); err == nil {
			visit(file, tree)
		} else if *corpusFolder == "" {
			t.Error(err)
		}
	}
}

func runPython(t testing.TB, program, input string) string {
	t.Helper()
	command := exec.Command(*interpreter, "-X", "utf8", "-W", "ignore", "-c", program)
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", *interpreter, err)
	}
	return string(output)
}

func mustParse(t testing.TB, source string) *dom.Tree {
	t.Helper()
	tree, err := Parse("case.py", []byte(source))
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return tree
}

func rootOf(tree *dom.Tree) *Node { return tree.Root.(*Node) }

// firstDifference shows where two texts part.
func firstDifference(got, want string) string {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	around := func(text string) string { return text[max(0, i-100):min(len(text), i+100)] }
	return "got:\n" + around(got) + "\nwant:\n" + around(want)
}
