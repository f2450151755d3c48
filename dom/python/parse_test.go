package python

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

func TestErrorsGiveThePlaceAndTheCause(t *testing.T) {
	for source, want := range map[string]string{
		"a\ndef (:":                  "2:5: invalid syntax: expected a name",
		"def f(:\n":                  "1:7: invalid syntax",
		"f(a,\n  b\nc = 1":           "1:2: '(' was never closed",
		"é = 'x":                     "1:5: unterminated string literal",
		"a\r\nb = “x”":               "2:5: invalid character '“' (U+201C)",
		"if a:\nb":                   "2:1: expected an indented block",
		"a\n  b":                     "2:3: unexpected indent",
		"if a:\n\tb\n        c":      "3:9: inconsistent use of tabs and spaces",
		"if a\n  b":                  "1:5: expected ':'",
		"print 'a'":                  "1:1: Missing parentheses in call to 'print'",
		"f(a=1, b)":                  "1:8: positional argument follows keyword argument",
		"a, f() = b":                 "1:4: cannot assign to function call",
		"[a\n b]":                    "2:2: invalid syntax. Perhaps you forgot a comma?",
		"f'{a=":                      "1:3: '{' was never closed",
		"f'{a!x}'":                   "1:6: f-string: expected 's', 'r' or 'a'",
		"x = '\\N{NO}'":              "1:6: unknown Unicode character name",
		"\xff\xfea\x00":              "1:1: the file is UTF-16",
		"a\n'caf\xe9'":               "2:5: byte 0xe9 is not valid UTF-8",
		"# coding: big5\n'\x87\x40'": "2:2: this byte cannot be read as big5",
		strings.Repeat("0x"+strings.Repeat("0", 600_000)+"\n", 2): "2:1: the long integers of the file exceed the limit",
		"# coding: rot13": "1:11: unknown or unsupported encoding: rot13",
	} {
		if _, err := Parse("case.py", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), "case.py:"+want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestCheckVersion(t *testing.T) {
	for source, minor := range map[string]int{
		`f"{a['k']:{b}} {'#'}\n" f'''{"a"}{'b'` + "\n}'''": 11,
		"type A = int":                 12,
		"def f[T](): pass":             12,
		`f"{a["k"]}"`:                  12,
		`f"{'\n'}"`:                    12,
		`f"{f'\n'}"`:                   12,
		"f'{a\n}'":                     12,
		"f'''{a # c\n}'''":             12,
		`f"{a:{b:{c}}}"`:               12,
		`f"{a!r }"`:                    12,
		"class A[T = int]: pass":       13,
		`t"a"`:                         14,
		"try: a\nexcept A, B: b":       14,
		"lazy import a":                15,
		"[*a for a in b]":              15,
		"{**a for a in b}":             15,
		"match a:\n case +1 + 2j: ...": 15,
	} {
		tree := mustParse(t, source)
		if err := CheckVersion(tree, minor); err != nil {
			t.Errorf("%q: %v", source, err)
		}
		if minor > oldestMinor && CheckVersion(tree, minor-1) == nil {
			t.Errorf("%q passes for Python 3.%d", source, minor-1)
		}
	}
	const want = "case.py:2:5: a t-string needs Python 3.14 or later, but the target is 3.12"
	if err := CheckVersion(mustParse(t, "type A = int\nx = t''\nlazy import a"), 12); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// TestDeepCode requires that what is past a limit is refused, and that what is
// within it can be walked and printed.
func TestDeepCode(t *testing.T) {
	for _, c := range []struct {
		before, middle, after string
		within                int
	}{
		{"", "a", "+a", maxHeight - 10}, {"", "a", ".b", maxHeight / 10}, {"", "a", "()", maxHeight / 10},
		{"-", "a", "", maxRecursion - 10}, {"not ", "a", "", 6000}, {"a**", "a", "", 6000}, {"lambda:", "a", "", maxLambdas},
		{"lambda a=", "a", ":a", 6000}, {"a if a else ", "a", "", 6000}, {"(", "a", ")", maxBrackets}, {"[", "a", "]", maxBrackets},
		{"f'{", "a", "}'", maxFormatDepth - 1}, {"", "if a: a\n", "elif a: a\n", 6000},
	} {
		code := func(depth int) string {
			return strings.Repeat(c.before, depth) + c.middle + strings.Repeat(c.after, depth)
		}
		if got, err := respelled(mustParse(t, code(c.within))); err != nil || string(got) != code(c.within) {
			t.Errorf("%s: not printed back: %v", code(2), err)
		}
		if _, err := Parse("case.py", []byte(code(maxHeight+1))); err == nil || !strings.Contains(err.Error(), "nested") {
			t.Errorf("%s: got %v", code(2), err)
		}
	}
}

func TestFragments(t *testing.T) {
	for _, code := range []string{
		"$A ** $B", "f($$$A, $$$B, k=$X)", "def $F($$$P, a=1):\n    $$$BODY", "from $M import $A as $B", "$X.$Y", "f'{$A}'",
	} {
		tree, err := ParseFragment("rule", code)
		if err != nil {
			t.Fatal(err)
		}
		rootOf(tree).Walk(func(n *Node) bool {
			if !n.Made {
				t.Errorf("%s: a %s is not made", code, n.KindName())
			}
			return true
		})
		if got := Unparse(rootOf(tree)); got != code {
			t.Errorf("got %s, want %s", got, code)
		}
	}
	if _, err := Parse("case.py", []byte("$A")); err == nil {
		t.Error("a file may have no capture")
	}
}

// FuzzParse requires a position for a fault, and of anything else that it prints back.
func FuzzParse(f *testing.F) {
	for _, file := range corpus(f) {
		for lines := bytes.SplitAfter(file.data, []byte("\n")); strings.HasPrefix(file.name, "testdata") && len(lines) > 0; lines = lines[1:] {
			f.Add(bytes.Join(lines[:min(4, len(lines))], nil), uint64(len(lines)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		_, _ = ParseFragment("rule", string(data))
		tree, err := Parse("case.py", data)
		if err != nil {
			if fault := (*dom.Error)(nil); !errors.As(err, &fault) || fault.Line < 1 || fault.Col < 1 {
				t.Fatalf("no position: %v", err)
			}
			return
		}
		if tree.Layout.(*fileFormat).encoding != nil {
			return // not every legacy encoding writes back the bytes that it read
		}
		if got, err := respelled(tree); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("printed back as %q: %v", got, err)
		}
		if _, err := (&verifier{tree: tree}).readBack(Unparse(rootOf(tree))); err != nil {
			t.Fatalf("unparsed as %q: %v", Unparse(rootOf(tree)), err)
		}
		if err := editAtRandom(corpusFile{"case.py", data}, seed); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	files, size := corpus(b), 0
	for _, file := range files {
		size += len(file.data)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			_, _ = Parse(file.name, file.data)
		}
	}
}

// BenchmarkPrint includes parsing the result, as Print does.
func BenchmarkPrint(b *testing.B) {
	var trees []*dom.Tree
	size := 0
	for _, file := range corpus(b) {
		if tree, err := Parse(file.name, file.data); err == nil {
			rootOf(tree).Walk(func(n *Node) bool {
				if n.Str(FID) == "len" {
					n.SetStr(FID, "size")
				}
				return true
			})
			trees, size = append(trees, tree), size+len(file.data)
		}
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, tree := range trees {
			if _, err := Print(tree); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestLongDecimalsAreReadByHalves(t *testing.T) {
	for _, text := range []string{strings.Repeat("9081", 5000), "-1" + strings.Repeat("0", 9000) + "7"} {
		if number, ok := parseDecimal(text); !ok || number.String() != text {
			t.Errorf("%.20s... is misread", text)
		}
	}
}
