package pipeline_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline"
)

// importProgram imports a program and checks that it came from the kind of file expected.
const importProgram = `
import sys
sys.path.insert(0, sys.argv[1])
module = __import__(sys.argv[2])
assert module.__spec__.origin.endswith(sys.argv[3]), module.__spec__
`

var versionMark = regexp.MustCompile(`(?m)(?:_3|^# Needs Python 3\.)(1\d)(?:\.py)?$`)

// neededMinor finds the oldest Python that a program is for, in a name such as
// type_parameters_312.py or in a line such as "# Needs Python 3.12".
func neededMinor(source string) (minor int) {
	text, _ := os.ReadFile(source)
	if mark := versionMark.FindStringSubmatch(source + "\n" + string(text)); mark != nil {
		minor, _ = strconv.Atoi(mark[1])
	}
	return minor
}

// TestPrograms requires each program to print the same compiled as interpreted.
// testdata/README.md says how to add one, and how to choose the interpreter and flags.
func TestPrograms(t *testing.T) {
	python, minor := pythonForPrograms(t)
	options := pipeline.CompileOptions{Python: python, CFlags: "-Wall -Werror " + os.Getenv("PLEACH_TEST_CFLAGS")}
	for _, source := range listPrograms(t) {
		name := strings.TrimSuffix(filepath.Base(source), ".py")
		t.Run(name, func(t *testing.T) {
			if needed := neededMinor(source); needed > minor {
				t.Skipf("it needs Python 3.%d, and PLEACH_TEST_PYTHON is 3.%d", needed, minor)
			}
			t.Parallel()
			want := printedByProgram(t, python, filepath.Dir(source), name, ".py")
			if len(want) == 0 {
				t.Fatal("the program prints nothing to compare")
			}
			output := t.TempDir()
			if err := pipeline.Build(t.Context(), []string{source}, pipeline.BuildOptions{CompileOptions: options, Output: output}); err != nil {
				t.Fatal(err)
			}
			if got := printedByProgram(t, python, output, name, ".so"); !bytes.Equal(got, want) {
				t.Errorf("compiled (+) differs from interpreted (-):\n%s", dom.UnifiedDiff(name, want, got))
			}
		})
	}
}

// pythonForPrograms looks through a wrapper such as pyenv's, which is slow to start.
func pythonForPrograms(t *testing.T) (executable string, minor int) {
	name := os.Getenv("PLEACH_TEST_PYTHON")
	if name == "" {
		name = "python3"
	}
	answer, err := exec.Command(name, "-c", "import sys; print(sys.version_info[1], sys.executable, end='')").Output()
	number, executable, _ := strings.Cut(string(answer), " ")
	if minor, _ = strconv.Atoi(number); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return executable, minor
}

func listPrograms(t *testing.T) (sources []string) {
	for _, folder := range []string{"../testdata/cases/compile", "../testdata/programs"} {
		folder, _ = filepath.Abs(folder)
		entries, err := os.ReadDir(folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if name := entry.Name(); filepath.Ext(name) == ".py" || entry.IsDir() && name != "__pycache__" {
				sources = append(sources, filepath.Join(folder, name))
			}
		}
	}
	return sources
}

func printedByProgram(t *testing.T, python, folder, name, suffix string) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, python, "-B", "-X", "faulthandler", "-c", importProgram, folder, name, suffix)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "PYTHONHASHSEED=0", "PYTHONUTF8=1", "PLEACH_STRICT=1")
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		last := func(text []byte) []byte { return text[max(0, len(text)-1500):] }
		t.Fatalf("%s%s: %v\n%s\n%s", name, suffix, err, last(printed), last(complaints.Bytes()))
	}
	return printed
}
