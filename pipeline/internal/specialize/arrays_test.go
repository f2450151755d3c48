package specialize

import (
	"slices"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

const (
	withNumPy = "import math\nimport numpy as np\n"
	onVectors = withNumPy + "def f(a: NDArray[np.float64], b: NDArray[np.float64], k: NDArray[np.int32]):\n t = 0\n for i in range(1, len(a)):\n  "
)

func TestElementsAreReadInPlace(t *testing.T) {
	const generic = "get_item set_item call np_box may_fuse"
	for _, c := range []struct{ name, source, has, lacks string }{
		{"a sum that starts as an int has no box", onVectors + "t += a[i] * b[i]\n return float(t)", "np_load_float np_check_product", generic},
		{"an element is an index", onVectors + "a[k[i]] += 1", "np_load_int np_store_float", generic},
		{"and a bound of a range", onVectors + "for j in range(k[i]): b[j] = 0", "range_goes_on np_store_float", generic},
		{"functions of scalars make no call", onVectors + "b[i] = np.exp(a[i]) + math.sqrt(np.abs(a[i]))", "np_apply math_sqrt", generic},
		{"a row that is indexed at once is never made", withNumPy + "def f(m):\n for i in range(m.shape[0]):\n  m[i][0] = m[i][1]", "np_store", generic + " np_row"},
		{"nor is one with a name, while its array stays in a local", withNumPy + "def f(m: np.ndarray):\n for row in m:\n  row[0] = row[1]", "np_store", generic + " np_row"},
		{"but it is if the array may go", withNumPy + "def f(m: np.ndarray):\n for row in m:\n  row[0] = row[1]\n m = None", "np_store np_row", ""},
		{"two arrays are iterated together", withNumPy + "def f():\n t = 0\n for x, y in zip(np.ones(9), np.arange(9)):\n  t += x * y", "np_load_float np_load_int", "next new_zip"},
		{"versions of NumPy differ over a float32", withNumPy + "def f(a: NDArray[np.float32]):\n for i in range(9): a[i] *= 0.1", "np_is_version_1", generic},
		{"but not over a float64", onVectors + "a[i] *= 0.1", "float_mul", "np_is_version_1 np_look_up"},
		{"an unknown type is read from the array", "def f(a):\n for i in range(a.shape[0]): a[i] += 1", "np_dtype np_load_float", generic},
		{"a slice is left to NumPy", onVectors + "t += a[i:].sum()", "get_slice", ""},
		{"a memoryview has the same loads", "def f(data):\n v = memoryview(data).cast('d')\n for i in range(len(v)): v[i] *= 2.0", "view_type np_load_float", "get_item set_item"},
	} {
		t.Run(c.name, func(t *testing.T) { requireOps(t, function(specialized(t, c.source), "f"), 0, c.has, c.lacks) })
	}
}

func TestWhatAKernelChecksOnEachTurn(t *testing.T) {
	for _, c := range []struct {
		name, statement string
		guards, notes   int
	}{
		{"a stencil has one check, and no branch", "b[i] = (a[i - 1] + a[i]) * 0.5 - a[0]", 0, 1},
		{"a sum is checked afterwards", "t += a[i] * b[i]", 0, 0},
		{"a divisor is checked too", "b[i] = a[i] / (a[i] * a[i])", 0, 2},
		{"an index that is read stays checked", "t += a[k[i]]", 1, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			kernels := function(specialized(t, onVectors+c.statement+"\n return t"), "f").Versions[0].Body.Kernels
			if len(kernels) != 1 {
				t.Fatalf("%d kernels", len(kernels))
			}
			guards, notes := 0, 0
			for _, op := range expectedOps(kernels[0].Body, true) {
				if op.Prim.IsGuard() {
					guards++
				} else if op.Prim.Name == "kernel_note" {
					notes++
				}
			}
			if guards != c.guards || notes != c.notes {
				t.Errorf("%d guards and %d notes in\n%s", guards, notes, kernels[0].Body)
			}
		})
	}
}

func TestOnlyAQuietLoopHasAKernel(t *testing.T) {
	for statement, want := range map[string]int{
		"for j in range(i): b[j] += a[i]":             2,
		"for j in range(i): b[j] += a[i]\n  print(i)": 1,
		"print(a[i])": 0,
		"t += i":      0,
	} {
		if got := function(specialized(t, onVectors+statement), "f").Versions[0].Body.Kernels; len(got) != want {
			t.Errorf("%q: %d kernels, want %d", statement, len(got), want)
		}
	}
}

func TestAGuessedArrayMayBeAList(t *testing.T) {
	f := function(specialized(t, withNumPy+"def f(a):\n for i in range(1, len(a)): a[i] += a[i - 1]"), "f")
	requireOps(t, f, 0, "peek_list_item", "np_array")
	requireOps(t, f, 1, "np_array", "peek_list_item get_item")
	if want := []ir.Condition{{Builtin: "list"}}; !slices.Equal(f.Versions[0].Conditions, want) {
		t.Errorf("the first version asks for %v", f.Versions[0].Conditions)
	}
}

func TestConstructorsGiveLikelyTypes(t *testing.T) {
	for expression, want := range map[string]string{
		"np.zeros((n, n))":                              "numpy.float64.2d",
		"np.zeros(n, 'f4') * 0.5":                       "numpy.float32.1d",
		"np.empty_like(np.ones(n, dtype=np.uint8))":     "numpy.uint8.1d",
		"np.full((n, n, 3), 7)[0, :]":                   "numpy.int64.2d",
		"np.arange(n * n).reshape(n, n) / 2":            "numpy.float64.2d",
		"(np.arange(n) < 3).astype(np.int16)":           "numpy.int16.1d",
		"np.array([[1, 2.5], [3, 4]]).T":                "numpy.float64.2d",
		"np.ones((n, n), np.int8).sum(axis=0)":          "numpy.int64.1d",
		"np.ones((n, n))[np.ones(n) > 0]":               "numpy.float64.2d",
		"np.zeros(n, np.ones(1, bool).dtype)[:, None]":  "numpy.bool.2d",
		"np.random.default_rng(0).normal(size=(n, 3))":  "numpy.float64.2d",
		"np.ones((n, n)) @ np.ones(n)":                  "numpy.float64.1d",
		"np.sqrt(np.ones(n, np.int16)).max()":           "numpy.float32",
		"np.ones(n, np.int8)[0] + np.ones(n, 'u1')[-1]": "numpy.int16",
	} {
		f := function(specialized(t, withNumPy+"def f(n: int): return "+expression), "f")
		if got := f.Hints.Result.String(); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}
