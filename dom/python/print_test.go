package python

import (
	"math"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

// replaceX prints a file in which some code takes the place of each name x.
func replaceX(t *testing.T, source string, replacement func(at *Node) *Node) (string, error) {
	t.Helper()
	tree := mustParse(t, source)
	var replaceIn func(n *Node)
	replaceIn = func(n *Node) {
		for slot, at := range layouts[n.Kind].slots {
			for i, child := range n.nodes(at) {
				if child.Str(FID) == "x" {
					n.Splice(slot, i, i+1, replacement(child))
				} else {
					replaceIn(child)
				}
			}
		}
	}
	replaceIn(rootOf(tree))
	data, err := Print(tree)
	return string(data), err
}

func template(code string) func(at *Node) *Node {
	return func(at *Node) *Node { return fill(code, at, nil)[0].Get(FValue) }
}

func TestNewCodeFitsTheFile(t *testing.T) {
	for _, c := range []struct{ source, code, want string }{
		{"\ufeffx\r\n", "'''a\nb'''", "\ufeff'''a\r\nb'''\r\n"},
		{"# coding: latin-1\nx  # \xe9", "'é日'", "# coding: latin-1\n'\xe9\\u65e5'  # \xe9"},
		{"# coding: shift_jis\nx  # \x81\x60", "'〜'", "# coding: shift_jis\n'\x81\x60'  # \x81\x60"},
		{`f"{x}"`, `"it's"`, `f"{'''it's'''}"`},
		{`f"{x}" f"{a["k"]}"`, `"\n"`, `f"{"\n"}" f"{a["k"]}"`},
		{"try: a\nexcept x: b", "A, B", "try: a\nexcept (A, B): b"},
		{"a[x]; a[x, 1]; f(*x); [*x]", "b, c", "a[b, c]; a[(b, c), 1]; f(*(b, c)); [*(b, c)]"},
		{"f(*x); [*x]; x ** x; -x", "b or c", "f(*b or c); [*(b or c)]; (b or c) ** (b or c); -(b or c)"},
		{"x ** x; f(x); f(k=x)", "-b", "(-b) ** -b; f(-b); f(k=-b)"},
		{"f(x); f(k=x); a = x", "(b := c)", "f(b := c); f(k=(b := c)); a = (b := c)"},
	} {
		if got, err := replaceX(t, c.source, template(c.code)); err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.source, got, err, c.want)
		}
	}
}

func TestMadeConstants(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{-1, "(-1).real"}, {1, "(1).real"}, {math.Inf(-1), "(-1e309).real"}, {math.NaN(), "(1e309 - 1e309).real"},
		{complex(1, -2), "(1.0 - 2j).real"}, {"a\"\x00\xed\xa0\x80", `'a"\x00\ud800'.real`}, {[]byte{255}, `b"\xff".real`},
		{Ellipsis{}, "....real"}, {nil, "None.real"},
	} {
		if got, err := replaceX(t, "x.real", func(at *Node) *Node { return NewConstant(c.value).At(at) }); err != nil || got != c.want {
			t.Errorf("%v: got %q, %v; want %q", c.value, got, err, c.want)
		}
	}
}

func TestResultsThatAreRefused(t *testing.T) {
	for _, c := range []struct{ source, code, want string }{
		{"a\nif b:\n  x = 1", "f()", "3:3: the result is not Python: cannot assign to function call"},
		{"match a:\n case x.b: pass", "f()", "2:2: the result is not Python"},
		{"a\nf'{x}'", `"\n"`, "2:1: the result would need Python 3.12, which the file does not: it has a backslash"},
		{"a\nx", `t"a"`, "2:1: the result would need Python 3.14"},
		{"# coding: latin-1\nx", "日", "2:1: the result has a character that the file's encoding, latin-1, lacks"},
		{"# coding: cp932\nx  # \x87\x90\x81\xe0", "a", "1:1: writing the file as cp932 would change bytes"},
	} {
		if _, err := replaceX(t, c.source, template(c.code)); err == nil || !strings.HasPrefix(err.Error(), "case.py:"+c.want) {
			t.Errorf("%q: got %v, want %s", c.source, err, c.want)
		}
	}
}

// TestIncompleteNodesAreRefused gives Print a node of each kind with nothing in it.
func TestIncompleteNodesAreRefused(t *testing.T) {
	for kind := range kindInfos {
		n := New(dom.Kind(kind))
		Unparse(n)
		if _, err := replaceX(t, "a + x", n.At); err == nil && !n.IsExpr() {
			t.Errorf("a %s passes for an expression", n.KindName())
		}
	}
}
