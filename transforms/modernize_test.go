package transforms

import (
	"cmp"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleach/pleach/transforms/internal/cpython"
)

func TestModernizeRulesWorkTogether(t *testing.T) {
	const before = `import socket, subprocess
from typing import List, Optional, Type, Union
class A(object):
    type: Type[int]
    def f(self, a: Optional[Union[str, List[int]]] = list()):
        try:
            subprocess.run(u"{}".format(a), stdout=subprocess.PIPE, stderr=subprocess.PIPE, universal_newlines=True)
        except (IOError, socket.error):
            return super(A, self).f(set(x for x in range(0, 9)), not self in a)
`
	const after = `import socket, subprocess
from typing import List, Optional, Type, Union
class A:
    type: Type[int]
    def f(self, a: str | list[int] | None = []):
        try:
            subprocess.run(f"{a}", capture_output=True, text=True)
        except OSError:
            return super().f({x for x in range(9)}, self not in a)
`
	phase := mustLoad(t, "modernize")
	for _, options := range []Options{{}, {Sequential: true}} {
		if got, err := rewriteWith(phase, before, options); got != after {
			t.Errorf("%+v: got %v\n%s", options, err, got)
		}
	}
}

func TestModernizedProgramsPrintTheSame(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/modernize/*.py")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	// A copy of the file has to do all that the built-in pack does.
	phase := mustLoad(t, "packs/modernize.yml")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rewritten, err := rewriteWith(phase, string(source), Options{})
		if err != nil {
			t.Errorf("%s: %v", path, err)
		} else if before, after := printed(t, string(source)), printed(t, rewritten); before != after {
			t.Errorf("%s printed\n%s\nand now prints\n%s", path, before, after)
		}
	}
}

func printed(t *testing.T, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program.py")
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PLEACH_TEST_PYTHON"), "python3"), "-Wignore", path).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return string(output)
}

// formatting makes random expressions out of some fields, each with the values that it may take.
type formatting struct {
	operator string
	fields   map[string]string
	order    []string
}

func (f formatting) probe(random *rand.Rand) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var literal string
	var values []string
	for range 1 + random.IntN(2) {
		quotes := pick(`"`, `"`, `'`, `"""`)
		literal += pick(" ", "\n        ") + pick("", "", "", "r", "u") + quotes
		for range random.IntN(3) {
			field := pick(f.order...)
			literal += pick("", "", "x ", "{{", "}}", "%%", `\n`, `\\`, `\x41`, "é", "#") + field
			values = append(values, pick(strings.Split(f.fields[field], ";")...))
		}
		literal += quotes
	}
	operand := "(" + strings.Join(values, ", ") + ")"
	if len(values) == 1 && random.IntN(2) == 0 {
		operand = "(" + values[0] + ",)"
	}
	return "def probe(a, b, pair, n, x, s):\n    return (" + literal + f.operator + operand + ")\n"
}

func TestFormattingAgreesWithCPython(t *testing.T) {
	const anything = `a;b;a;b;n;pair;a.part;b();a("k");b('k');repr(a);s if a else b;1;"q"`
	kinds := func(operator string, valuesByFields ...string) formatting {
		f := formatting{operator: operator, fields: map[string]string{}}
		for i := 0; i < len(valuesByFields); i += 2 {
			for field := range strings.SplitSeq(valuesByFields[i], " ") {
				f.fields[field], f.order = valuesByFields[i+1], append(f.order, field)
			}
		}
		return f
	}
	for name, c := range map[string]struct {
		formatting
		unsafe bool
	}{
		"percent": {kinds(" % ", "%s %s %r %a %9s %-9r %.2s %5.1s %05s %d %c", anything), false},
		"format":  {kinds(".format", "{} {} {} {!r} {:>9} {!s:.2} {.part} {0} {1} {0.part!a} {0[0]} {", anything), false},
		// The unsafe rules are right for numbers and strings.
		"numbers": {kinds(" % ", "%s %r %7s %-7s", "n;x;s", "%d %i %5d %-5d %05d %+d %x %#X %#06x %o %.3d", "n;n + 1", "%f %.2f %8.1f %-8.1f %+e %g", "x;n"), true},
	} {
		random, phase := rand.New(rand.NewPCG(1, 2)), mustLoad(t, "modernize")
		var sources []string
		const tries = 500
		for range tries {
			source := c.probe(random)
			rewritten, err := rewriteWith(phase, source, Options{Unsafe: c.unsafe})
			if err != nil {
				t.Fatalf("%v\n%s", err, source)
			} else if rewritten != source {
				sources = append(sources, source, rewritten)
			}
		}
		if len(sources)/2 < tries/5 {
			t.Errorf("%s: only %d of %d expressions were rewritten", name, len(sources)/2, tries)
		}
		var outcomes []string
		cpython.Ask(t, sources, &outcomes, "testdata/formats.py")
		for i := 0; i < len(sources); i += 2 {
			if outcomes[i] != outcomes[i+1] {
				t.Errorf("%s\ngives %s, but\n%s\ngives %s", sources[i], outcomes[i], sources[i+1], outcomes[i+1])
			}
		}
	}
}
