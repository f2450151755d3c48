package facts

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

func parsed(t testing.TB, source string) *dom.Tree {
	t.Helper()
	tree, err := python.Parse("module.py", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// analysed returns a module with every fact computed.
func analysed(t testing.TB, source string) *dom.Tree {
	t.Helper()
	return withFacts(t, parsed(t, source))
}

func withFacts(t testing.TB, tree *dom.Tree) *dom.Tree {
	t.Helper()
	var names []string
	for _, def := range Python.Defs {
		names = append(names, def.Name)
	}
	if err := Python.Compute(tree, names); err != nil {
		t.Fatal(err)
	}
	return tree
}

// In the files, a comment "# fact: members" says what the fact is on the value of
// the statement that starts on that line, or on the class. "-" is its absence.
func TestExpectedFacts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/expected/*.py")
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checkComments(t, path, analysed(t, string(source)))
	}
}

func checkComments(t *testing.T, path string, tree *dom.Tree) {
	t.Helper()
	subjects := map[int]*python.Node{}
	tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
		if line, _ := tree.Position(n.Start); n.IsStmt() && subjects[line] == nil {
			subjects[line] = cmp.Or(n.Get(python.FValue), n)
		}
		return !n.IsExpr()
	})
	for i, line := range strings.Split(tree.Source, "\n") {
		if _, comment, found := strings.Cut(line, "  # "); found {
			fact, want, _ := strings.Cut(comment, ": ")
			if got := cmp.Or(strings.Join(subjects[i+1].Fact(fact), "; "), "-"); got != want {
				t.Errorf("%s:%d: %s: @%s is %s", path, i+1, strings.TrimSpace(line), fact, got)
			}
		}
	}
}

// The kernels are unannotated, and the specialiser needs a type for all that they compute.
func TestKernelsAreFullyTyped(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/bench/kernels/*.py")
	if len(paths) == 0 {
		t.Fatal("no kernels")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tree := analysed(t, string(source))
		tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
			if typed := TypeOf(n); n.IsExpr() && (typed.Open || strings.Contains(typed.String(), "?")) && !n.Is(python.List, python.Tuple, python.Starred, python.Yield) {
				t.Error(tree.Errorf(n.Start, "%s is only known to be %s", python.Unparse(n), typed))
			}
			return n.Kind != python.Raise
		})
	}
}

func TestTypesAndClassesForTheCompiler(t *testing.T) {
	tree, err := python.Parse("module.py", []byte(`
class Base:
    def __init__(self): self.z = self.a = 0.5
    def size(self): return len(self.__dict__)
class Leaf(Base):
    def __init__(self, n):
        self.__first = [n]
        super().__init__()
def outside(n): return range(n)
Leaf(1)
`))
	if err != nil {
		t.Fatal(err)
	}
	module, _ := scope.Analyze(tree, 11)
	Prepare(Source{Scope: module})
	base, leaf, outside := ClassOf(module.Children[0]), ClassOf(module.Children[1]), module.Children[2]
	if want := []string{"_Leaf__first", "z", "a"}; !slices.Equal(leaf.Hot, want) {
		t.Errorf("hot symbols are %v, not %v", leaf.Hot, want)
	}
	if !slices.Equal(leaf.MRO, []*Class{leaf, base}) || leaf.Method("size") != base.Scope.Children[1] {
		t.Error("Leaf does not inherit from Base")
	}
	if first := leaf.Attribute("_Leaf__first"); first.Kind != List || first.Elem.Kind != Int || first.Open || leaf.Attribute("z").Kind != Float {
		t.Errorf("the attributes are %s and %s", first, leaf.Attribute("z"))
	}
	if n := VariableType(outside.Lookup("n")); n.Kind != Int || !n.Open || ResultOf(outside).Kind != Range {
		t.Errorf("outside takes %+v and gives %s", n, ResultOf(outside))
	}
}

var scrambles = flag.Int("scrambles", 300, "how many modules to analyse with their expressions swapped about")

// Code that could never run, such as a sum of generators, must be analysed all the same.
func TestNonsenseIsAnalysed(t *testing.T) {
	var sources []string
	paths, _ := filepath.Glob("testdata/expected/*.py")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(source))
	}
	forms := strings.Split("X;X;X;X + X;X * X;X | X;X(X);X(*X, **X);X[X];X[1:];X.pop(X);X.__init__;X.x;classmethod(X);super();super;(X for x in X);(yield X);dict(X)", ";")
	for seed := range uint64(*scrambles) {
		random := rand.New(rand.NewPCG(seed, 0))
		source := sources[random.IntN(len(sources))]
		var loads []*python.Node
		parsed(t, source).Root.(*python.Node).Walk(func(n *python.Node) bool {
			if n.Is(python.Name, python.Call, python.Tuple, python.List) && n.Ctx() != python.Store {
				loads = append(loads, n)
			}
			return !n.Is(python.JoinedStr, python.MatchClass)
		})
		scrambled, done := "", int32(0)
		for _, n := range loads {
			if n.Start >= done && random.IntN(6) == 0 {
				pieces := strings.Split(forms[random.IntN(len(forms))], "X")
				form := pieces[0]
				for _, piece := range pieces[1:] {
					other := loads[random.IntN(len(loads))]
					form += "(" + source[other.Start:other.End] + ")" + piece
				}
				scrambled, done = scrambled+source[done:n.Start]+"("+form+")", n.End
			}
		}
		tree := analysed(t, scrambled+source[done:])
		if module, err := scope.Analyze(tree, newestMinor); err == nil {
			Prepare(Source{Scope: module})
		}
	}
}

// Allocation stands in for time, which a busy machine cannot measure.
func TestCostGrowsLinearly(t *testing.T) {
	for name, shape := range map[string]struct{ head, step string }{
		"branches":  {"def big(xs):\n last = 0\n", " v%[1]d = xs[0] + %[1]d\n if v%[1]d: last = v%[1]d\n"},
		"loop":      {"def big(xs):\n v0 = []\n while xs:\n", "  v%[2]d = [v%[1]d] if xs else v%[2]d\n"},
		"handlers":  {"def big(xs):\n", " try: v%[1]d = last = xs(%[1]d)\n except E: xs(last)\n"},
		"calls":     {"def f0(x): return [x]\n", "def f%[2]d(x): return f%[1]d(x), f%[1]d(1)\n"},
		"classes":   {"class C0: pass\n", "class C%[2]d(C0):\n def __init__(s, o): s.x = o.x; o.m()\n def m(s): return C%[1]d(s)\n"},
		"container": {"table = {}\n", "table[%[1]d] = lambda x: table[x](%[1]d), [%[1]d]\n"},
		"global":    {"", "def f%[1]d():\n global g\n g = (g, %[1]d)\n"},
	} {
		cost := func(steps int) uint64 {
			source := []byte(shape.head)
			for i := range steps {
				source = fmt.Appendf(source, shape.step, i, i+1)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			analysed(t, string(source))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := cost(200), cost(1000); large > 8*small {
			t.Errorf("%s: five times the code took %d bytes, up from %d", name, large, small)
		}
	}
}
