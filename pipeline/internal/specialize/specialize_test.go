package specialize

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/irtest"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins"
)

// specialized returns a module whose typed versions have been made and verified.
func specialized(t *testing.T, source string) *ir.Module {
	t.Helper()
	module := irtest.Lowered(t, "m", source+"\n", 11)
	Modules(module)
	for _, f := range irtest.Versions(module) {
		if err := f.Verify(); err != nil {
			t.Fatal(err)
		}
	}
	return module
}

func function(module *ir.Module, name string) *ir.Func {
	return module.Funcs[slices.IndexFunc(module.Funcs, func(f *ir.Func) bool { return f.Name == name })]
}

// expectedOps lists the operations that run while no guard fails, or only those in loops.
func expectedOps(body *ir.Func, inLoops bool) (ops []ir.Op) {
	graph := flow.NewGraph(body)
	expected, loops := graph.Expected(), graph.Loops()
	for _, block := range body.Blocks {
		if expected[block.Index] && block.Hot && (!inLoops || loops[block.Index] != nil) {
			ops = append(ops, block.Ops...)
		}
	}
	return ops
}

// requireOps checks that for each word of has some primitive's name starts with it, and for each of lacks none.
func requireOps(t *testing.T, f *ir.Func, version int, has, lacks string) {
	t.Helper()
	if version >= len(f.Versions) {
		t.Fatalf("%d versions: %s", len(f.Versions), f.Untyped)
	}
	ops := expectedOps(f.Versions[version].Body, false)
	uses := func(start string) bool {
		return slices.ContainsFunc(ops, func(op ir.Op) bool { return strings.HasPrefix(op.Prim.Name, start) })
	}
	isMissing := func(start string) bool { return !uses(start) }
	if slices.ContainsFunc(strings.Fields(has), isMissing) || slices.ContainsFunc(strings.Fields(lacks), uses) {
		t.Errorf("want %q and none of %q in\n%s", has, lacks, f.Versions[version].Body)
	}
}

const (
	loop  = "def f(n):\n t = 0\n for i in range(n):\n  "
	point = "class P:\n def __init__(s, x): s.x = x\n"
)

func TestTypedVersionsDoWhatIsExpected(t *testing.T) {
	for _, c := range []struct{ name, source, has, lacks string }{
		{"a range needs no object, and a sum a guard", loop + "t += i\n return t", "range_goes_on checked_add", "get_iter call"},
		{"a counter is known not to be negative", loop + "t = i % 7\n return t", "safe_mod", "checked_mod"},
		{"a mask leaves room to multiply", loop + "t = (i & 255) * 3\n return t", "safe_mul", "checked_mul"},
		{"every loop polls", loop + "t += 1\n return t", "poll", ""},
		{"floats are unboxed", "import math\ndef f(xs):\n t = 0.0\n for x in xs:\n  t += math.sqrt(x * 0.5)\n return t", "float_mul math_sqrt float_add", "call"},
		{"recursion is direct", "def f(n):\n return n if n < 2 else f(n - 1) + f(n - 2)", "call_typed checked_add", "load_global"},
		{"a small function is inlined under a guard", "def g(x): return x * x\ndef f(n):\n return g(n + 1) + 1", "runs_code checked_mul", "call"},
		{"a passing instance is never made", point + loop + "t += P(i * 0.5).x\n return t", "float_add", "call new_instance new_in_order"},
		{"nor is one in a local", point + loop + "p = P(i * 0.5)\n  t += p.x\n return t", "shadow", "call new_instance new_in_order"},
		{"unless unknown code may find it", point + loop + "p = P(i * 0.5)\n  print()\n return t", "new_in_order", ""},
		{"zip and enumerate make no tuples", "def f(a, b):\n t = 0\n for i, (x, y) in enumerate(zip(a, b)):\n  t += i * x + y\n return t", "checked_mul", "unpack call"},
		{"enumerate is real if it may hold the last reference", "def f(a):\n for i, x in enumerate(a):\n  x = None\n  a[i] = i + 1", "new_enumerate", ""},
		{"a loop of numbers boxes nothing for its frame", loop + "t += i\n return t", "shadow", "new_int"},
		{"a function that reads its own frame is typed too", loop + "t += i\n return locals()", "checked_add", ""},
		{"a dict is searched once", "def f(words):\n d = {}\n for w in words:\n  w = w.lower()\n  d[w] = d.get(w, 0) + 1", "find_entry store_int", "call_method"},
		{"a character is a code point", "def f(s: str):\n return [c in '+-' for c in s]", "code_point has_bit", "contains"},
		{"a pattern makes no tuple", "from dataclasses import dataclass\n@dataclass\nclass P:\n x: int\ndef f(p, n):\n match p, n:\n  case P(x), 0: return x + 1", "is_instance_of checked_add", "match_class build_tuple has_length"},
		{"members of an enum are compared by identity", "import enum\nclass E(enum.Enum):\n A = 1\ndef f(e):\n return 1 if e == E.A else 2", "peek_class_attr plain_equality", "test_eq get_attr"},
		{"guards on globals leave a loop that runs no unknown code", "def g(x): return x + 1\n" + loop + "t = g(t)\n return t", "poll_is_due", ""},
		{"but not one that does", "def g(x): return x + 1\n" + loop + "t = g(t)\n  print()\n return t", "runs_code", "poll_is_due"},
		{"reads leave a loop that writes nothing", "def f(n):\n rows, t = [[1.0], [2.0]], 0.0\n for i in range(n):\n  t += rows[1][i]\n return t", "poll_is_due", ""},
		{"but not one that writes", "def f(n):\n rows = [[1.0], [2.0]]\n for i in range(n):\n  rows[0].append(rows[1][i])", "list_append", "poll_is_due"},
		{"__bool__ is inlined", point + " def __bool__(s): return s.x > 0\n" + loop + "t += 1 if P(i) else 2\n return t", "runs_code", "truth"},
		{"copying a list runs no code", "def f(n):\n xs = [1]\n for i in range(n):\n  xs = list(xs)", "list_slice", "call"},
		{"a hash has two words", "def f(h, n):\n for i in range(n):\n  h = (h ^ i) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF\n return h", "low_mul", "mul"},
	} {
		t.Run(c.name, func(t *testing.T) { requireOps(t, function(specialized(t, c.source), "f"), 0, c.has, c.lacks) })
	}
}

func TestGuessedNumbersGetASecondVersion(t *testing.T) {
	f := function(specialized(t, "def f(xs, k):\n t = 0\n for i in range(k):\n  t += xs[i] - 1\n return t"), "f")
	requireOps(t, f, 0, "unbox_int checked_sub", "unbox_mixed")
	requireOps(t, f, 1, "unbox_mixed range_goes_on", "sub add get_item")
	if want := []ir.Condition{{Param: 0, FirstItem: true, Builtin: "int"}}; !slices.Equal(f.Versions[0].Conditions, want) {
		t.Errorf("the first version asks for %v", f.Versions[0].Conditions)
	}
}

func TestGuardsShareADeoptimisationPoint(t *testing.T) {
	f := function(specialized(t, "def f(a: int, b: int, c: list[int]):\n return a * b + c[a] * c[b]"), "f")
	var states []*ir.FrameState
	for _, block := range f.Versions[0].Body.Blocks {
		if block.State != nil && !block.State.Unwinds {
			states = append(states, block.State)
		}
	}
	if len(states) != 1 || len(states[0].Locals) != 2 || states[0].Locals[0].Value.Form != ir.BoxedInt {
		t.Errorf("want one that boxes the two ints in\n%s", f.Versions[0].Body)
	}
}

func TestAFunctionWithoutATypedVersionSaysWhy(t *testing.T) {
	for source, why := range map[string]string{
		"def f(a, b):\n return a.g(b)":                    "too little is known",
		"def f(n):\n" + strings.Repeat(" n += 1\n", 3000): "too long",
	} {
		if f := function(specialized(t, source), "f"); len(f.Versions) > 0 || !strings.Contains(f.Untyped, why) {
			t.Errorf("%.40q: got %q, want %q", source, f.Untyped, why)
		}
	}
}

func TestEveryFormThatTheTableNamesIsBuilt(t *testing.T) {
	named, built := map[string]bool{}, map[string]bool{}
	for row := range builtins.All() {
		if row.Typed.Form != "" && core.HasTypedForm(row.Name) {
			named[row.Typed.Form] = true
		}
	}
	for _, known := range knowledge {
		for name := range known.Builtins {
			built[name] = true
		}
	}
	if !maps.Equal(named, built) {
		t.Errorf("the table names %v, and the forms are %v", slices.Sorted(maps.Keys(named)), slices.Sorted(maps.Keys(built)))
	}
}

func TestModulesOfOneBuildReachIntoEachOther(t *testing.T) {
	modules := irtest.LoweredTogether(t, map[string]string{
		"a": "import b\nfrom b import P, total\n" + loop + "t += b.scaled(P(i * 0.5).x) + total(i)\n return t\n",
		"b": point + "K = 2.0\ndef scaled(x): return x * K\ndef total(n):\n while n > 9: n -= 9\n return n\n",
	}, nil, 11)
	Modules(modules...)
	requireOps(t, function(modules[0], "f"), 0, "runs_foreign_code peek_global_of float_mul call_typed", "call_method call_function new_instance new_in_order")
	if function(modules[1], "scaled").Fingerprint == 0 || function(modules[0], "f").Fingerprint != 0 {
		t.Error("just the functions that another module relies on have a fingerprint")
	}
}

func TestAProfileGivesAVersionToEachSignature(t *testing.T) {
	signatures := []hints.Signature{
		{Types: []string{"list[float]", "float"}, Count: 500}, {Types: []string{"list[int]", "int"}, Count: 400}, {Types: []string{"str", "str"}, Count: 1},
	}
	profile := hints.Profile{"m": {Functions: map[string]*hints.FunctionProfile{"f": {Calls: 901, Signatures: signatures}}}}
	module := irtest.LoweredTogether(t, map[string]string{"m": "def f(xs, t):\n for x in xs:\n  t = t + x\n return t\n"}, profile, 11)[0]
	Modules(module)
	f := function(module, "f")
	requireOps(t, f, 0, "unbox_float float_add", "unbox_mixed add")
	requireOps(t, f, 1, "unbox_int checked_add", "unbox_mixed add")
	if len(f.Versions) != 2 {
		t.Errorf("%d versions", len(f.Versions))
	}
}

func TestLoopsAtTopLevelAreTyped(t *testing.T) {
	module := specialized(t, "x = 0.5\nfor i in range(9):\n x += i * 0.25\n y = x * x\nprint(x)")
	requireOps(t, module.Funcs[0], 0, "store_global_float store_global_int float_mul", "inplace_add mul next")
	reads := slices.DeleteFunc(expectedOps(module.Funcs[0].Versions[0].Body, true), func(op ir.Op) bool { return op.Prim.Name != "peek_global" })
	if len(reads) != 1 {
		t.Errorf("only the first read of x needs the dict, not %d", len(reads))
	}
	if body := specialized(t, "for name in 'ab':\n print(name)").Funcs[0]; len(body.Versions) > 0 {
		t.Errorf("a loop that gains nothing is typed:\n%s", body.Versions[0].Body)
	}
}

func TestWideInstancesAreReadByEntry(t *testing.T) {
	source := "class W:\n def __init__(s):\n"
	for i := range 40 {
		source += fmt.Sprintf("  s.a%d = 0.5\n", i)
	}
	f := function(specialized(t, source+" def f(s):\n  s.a39 += s.a1\n  s.a2 = s.a39 * 2.0\nW().f()"), "f")
	requireOps(t, f, 0, "find_entries entry_place store_float_over_leaf", "get_attr set_attr peek_attr")
}

func TestASiteThatSeesSeveralClassesInlinesEach(t *testing.T) {
	const shapes = "class A:\n def v(s): return 1\nclass B:\n def v(s): return 2\n"
	f := function(specialized(t, shapes+"def f():\n t = 0\n for s in [A(), B()]:\n  t += s.v()\n return t"), "f")
	requireOps(t, f, 0, "peek_any_method runs_code", "call_method call_typed")
}

// A lost optimisation shows here as more dispatches in the loops of a kernel.
func TestLoopsOfKernelsHaveFewGenericOperations(t *testing.T) {
	most := map[string]int{"ast_interpreter.py": 3, "closures.py": 1, "generators.py": 17, "matrix.py": 1, "word_count.py": 8}
	for name, source := range irtest.Sources(t, "../../../testdata/bench/kernels/*.py") {
		var generic []string
		for _, f := range specialized(t, source).Funcs {
			if bodies := f.Bodies(); f.IsNative() && !strings.Contains(f.Untyped, "replaced") {
				for _, op := range expectedOps(bodies[min(1, len(bodies)-1)], true) {
					if op.Prim.Effect == ir.RunsCode && op.OnFail != nil && !op.Prim.Direct && !strings.HasPrefix(op.Prim.Name, "poll") {
						generic = append(generic, f.Name+":"+op.Prim.Name)
					}
				}
			}
		}
		if len(generic) > most[name] {
			t.Errorf("%s has %d, not at most %d: %s", name, len(generic), most[name], generic)
		}
	}
}
