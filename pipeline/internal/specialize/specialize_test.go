package specialize

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/irtest"
)

// specialized returns the function f of a module.
func specialized(t *testing.T, source string) *ir.Func {
	t.Helper()
	module := irtest.Lowered(t, "m", source, 11)
	Modules(module)
	return module.Funcs[slices.IndexFunc(module.Funcs, func(f *ir.Func) bool { return f.Name == "f" })]
}

func TestTypedVersionsDoWhatIsExpected(t *testing.T) {
	const loop = "def f(n):\n t = 0\n for i in range(n):\n  "
	// Each of has and lacks lists the starts of primitives' names.
	for _, c := range []struct{ name, source, has, lacks string }{
		{"a range needs no object, and a sum a guard", loop + "t += i\n return t", "range_goes_on checked_add", "get_iter call"},
		{"a counter is known not to be negative", loop + "t = i % 7\n return t", "safe_mod", "checked_mod"},
		{"a mask leaves room to multiply", loop + "t = (i & 255) * 3\n return t", "safe_mul", "checked_mul"},
		{"every loop polls", loop + "t += 1\n return t", "poll", ""},
		{"floats are unboxed", "import math\ndef f(xs):\n t = 0.0\n for x in xs:\n  t += math.sqrt(x * 0.5)\n return t", "float_mul math_sqrt float_add", "call"},
		{"recursion is direct", "def f(n):\n return n if n < 2 else f(n - 1) + f(n - 2)", "call_typed checked_add", "load_global"},
		{"a small function is inlined under a guard", "def g(x): return x * x\ndef f(n):\n return g(n + 1) + 1", "runs_code checked_mul", "call"},
		{"a passing instance is never made", "class P:\n def __init__(s, x): s.x = x\n" + loop + "t += P(i * 0.5).x\n return t", "float_add", "call"},
		{"zip and enumerate make no tuples", "def f(a, b):\n t = 0\n for i, (x, y) in enumerate(zip(a, b)):\n  t += i * x + y\n return t", "checked_mul", "unpack call"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := specialized(t, c.source+"\n")
			if len(f.Versions) == 0 {
				t.Fatal(f.Untyped)
			}
			if err := f.Versions[0].Body.Verify(); err != nil {
				t.Fatal(err)
			}
			uses := func(start string) bool {
				return slices.ContainsFunc(f.Versions[0].Body.Blocks, func(b *ir.Block) bool {
					return slices.ContainsFunc(b.Ops, func(op ir.Op) bool { return strings.HasPrefix(op.Prim.Name, start) })
				})
			}
			lacks := func(start string) bool { return !uses(start) }
			if slices.ContainsFunc(strings.Fields(c.has), lacks) || slices.ContainsFunc(strings.Fields(c.lacks), uses) {
				t.Errorf("want %q and none of %q in\n%s", c.has, c.lacks, f.Versions[0].Body)
			}
		})
	}
}

func TestAFunctionWithoutATypedVersionSaysWhy(t *testing.T) {
	for source, why := range map[string]string{
		"def f(a, b):\n return a.g(b)":                            "too little is known",
		"def f(n):\n" + strings.Repeat(" n += 1\n", largestTyped): "too long",
	} {
		if f := specialized(t, source+"\n"); len(f.Versions) > 0 || !strings.Contains(f.Untyped, why) {
			t.Errorf("%.40q: got %q, want %q", source, f.Untyped, why)
		}
	}
}
