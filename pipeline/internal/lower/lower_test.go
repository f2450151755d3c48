package lower

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/compiler"
)

func parsed(t *testing.T, source string) *dom.Tree {
	t.Helper()
	tree, err := python.Parse("case.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// lowered returns the verified IR of a module.
func lowered(t *testing.T, source string, minor int) *ir.Module {
	t.Helper()
	tree := parsed(t, source)
	if err := compiler.Run(tree, compiler.Options{Minor: minor}); err != nil {
		t.Fatal(err)
	}
	module, err := Module(tree, Options{Name: "case", Minor: minor})
	if err != nil {
		t.Fatal(err)
	}
	for _, fn := range module.Funcs {
		if !fn.HasBlocks() {
			continue
		}
		if err := fn.Verify(); err != nil {
			t.Fatal(err)
		}
	}
	return module
}

func primsOf(funcs ...*ir.Func) (names []string) {
	for _, fn := range funcs {
		for _, b := range fn.Blocks {
			for _, op := range b.Ops {
				names = append(names, op.Prim.Name)
			}
		}
	}
	return names
}

func TestProgramsVerifyOnEveryVersion(t *testing.T) {
	paths, _ := filepath.Glob("../../../testdata/programs/*.py")
	if len(paths) == 0 {
		t.Fatal("found no programs")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for minor := 11; minor <= 15; minor++ {
			if python.CheckVersion(parsed(t, string(source)), minor) == nil {
				t.Run(fmt.Sprint(filepath.Base(path), "/", minor), func(t *testing.T) { lowered(t, string(source), minor) })
			}
		}
	}
}

func TestCheapForms(t *testing.T) {
	for _, c := range []struct {
		name, body string
		minor      int
		has, lacks string
	}{
		{"a swap builds no tuple", "a, b = b, a; return a, -1", 11, "store", "unpack"},
		{"a condition makes no bool", "if a < b and not a is b: a()", 11, "test_lt", "box_bool"},
		{"a search builds no set", "return a in {1, 2}", 11, "contains", "build_set"},
		{"a comprehension shares a variable without a cell", "return [a + x for x in b]", 11, "enter_scope", "make_cell"},
		{"a comprehension has no frame from 3.12", "return [a + x for x in b]", 12, "list_append", "enter_scope"},
		{"a comprehension that sees its frame is a function", "return [locals() for x in b]", 11, "make_function", "enter_scope"},
		{"a joined generator is never made", "return ''.join(x for x in b)", 11, "list_append", "make_function"},
		{"a slice is no object", "return a[1:b]", 11, "get_slice", "build_slice"},
	} {
		t.Run(c.name, func(t *testing.T) {
			prims := primsOf(lowered(t, "def f(a, b):\n "+c.body+"\n", c.minor).Funcs[1])
			if !slices.Contains(prims, c.has) || slices.Contains(prims, c.lacks) {
				t.Errorf("want %s and no %s in %v", c.has, c.lacks, prims)
			}
		})
	}
}

// nestedClauses puts each try in the finally clause of the one before, with every way out.
func nestedClauses(depth int) string {
	source := "def f(a):\n for x in a:\n"
	for i := range depth {
		for _, line := range []string{"try:", " if a(): return a", " if a(): break", " if a(): continue", "finally:", " a()"} {
			source += strings.Repeat(" ", i+2) + line + "\n"
		}
	}
	return source
}

func TestSizeGrowsInStepWithTheSource(t *testing.T) {
	for name, grow := range map[string]func(int) string{
		"nested finally clauses": nestedClauses,
		"returns through a long clause": func(n int) string {
			return "def f(a):\n try:\n" + strings.Repeat("  if a(): return a\n", 10*n) + " finally:\n" + strings.Repeat("  a()\n", 10*n)
		},
		"cases": func(n int) string {
			return "def f(a):\n match a:\n" + strings.Repeat("  case [x, 1] | {'k': x} if x: return x\n", 10*n)
		},
		"nested generators": func(n int) string {
			return "def f(a):\n return " + strings.Repeat("any(", 4*n) + "a" + strings.Repeat(" for x in a)", 4*n) + "\n"
		},
	} {
		perByte := func(source string) float64 {
			return float64(len(primsOf(lowered(t, source, 11).Funcs...))) / float64(len(source))
		}
		if small, large := perByte(grow(4)), perByte(grow(16)); large > 1.5*small {
			t.Errorf("%s: operations for each byte rise from %.2f to %.2f", name, small, large)
		}
	}
}

func TestLongChains(t *testing.T) {
	for _, source := range []string{
		"a" + strings.Repeat(" + a", 20_000),
		"a" + strings.Repeat(".b()", 10_000),
		"if a: pass\n" + strings.Repeat("elif a: a()\n", 2_000),
	} {
		if got := len(primsOf(lowered(t, source+"\n", 11).Funcs...)); got < 2_000 {
			t.Errorf("%.20s... has only %d operations", source, got)
		}
	}
}

func TestSugarIsRefusedWithItsPosition(t *testing.T) {
	tree := parsed(t, "x = 1\nwith x: pass\n")
	if err := compiler.Run(tree, compiler.Options{Minor: 11, Until: "assert"}); err != nil {
		t.Fatal(err)
	}
	const want = "case.py:2:1: With is not part of the core language"
	if _, err := Module(tree, Options{Minor: 11}); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
