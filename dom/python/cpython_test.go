package python

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

var mutants = flag.Int("mutants", 5000, "how many damaged statements to compare with CPython")

// describeTree writes what testdata/describe.py does.
func describeTree(out *strings.Builder, tree *dom.Tree, n *Node, positions bool, minor int) {
	out.WriteString(n.KindName())
	if positions && kindInfos[n.Kind].Positioned {
		line, column := tree.Position(n.Start)
		endLine, endColumn := tree.Position(n.End)
		fmt.Fprintf(out, "[%d, %d, %d, %d]", line, column, endLine, endColumn)
	}
	positions = positions && (n.Kind != JoinedStr || minor >= 12)
	out.WriteByte('(')
	for _, at := range layouts[n.Kind].slots {
		if text, _ := n.scalar(at); at.field == FValue && at.storage == inText {
			fmt.Fprintf(out, "value=%x;", text)
		} else if text != "" && (!at.integer || text != "0") {
			fmt.Fprintf(out, "%s=%s;", at.field, text)
		}
		for _, child := range n.nodes(at) {
			fmt.Fprintf(out, "%s=", at.field)
			describeTree(out, tree, child, positions, minor)
			out.WriteByte(';')
		}
	}
	out.WriteByte(')')
}

// compareWithCPython requires that Parse and CheckVersion together accept what the
// interpreter's ast.parse does, with the same tree.
func compareWithCPython(t *testing.T, files []corpusFile) {
	t.Helper()
	sources := make([][]byte, len(files))
	for i, file := range files {
		sources[i] = file.data
	}
	input, _ := json.Marshal(sources)
	program, err := os.ReadFile("testdata/describe.py")
	if err != nil {
		t.Fatal(err)
	}
	var cpython struct {
		Minor int
		Trees []string
	}
	if err := json.Unmarshal([]byte(runPython(t, string(program), string(input))), &cpython); err != nil {
		t.Fatal(err)
	}
	for i, file := range files {
		tree, err := Parse(file.name, file.data)
		if err == nil {
			err = CheckVersion(tree, cpython.Minor)
		}
		switch want := cpython.Trees[i]; {
		case err == nil && want == "":
			t.Errorf("%s: accepted, but Python 3.%d refuses it", file.name, cpython.Minor)
		case err != nil && want != "":
			t.Errorf("%v, but Python 3.%d accepts it", err, cpython.Minor)
		case err == nil:
			var got strings.Builder
			if describeTree(&got, tree, rootOf(tree), true, cpython.Minor); got.String() != want {
				t.Errorf("%s: %s", file.name, firstDifference(got.String(), want))
			}
		}
	}
}

func TestTreesAreCPythons(t *testing.T) { compareWithCPython(t, corpus(t)) }

func snippets(sources ...string) (files []corpusFile) {
	for _, source := range sources {
		files = append(files, corpusFile{fmt.Sprintf("%q", source), []byte(source)})
	}
	return files
}

func TestFilesAreReadAsCPythonReadsThem(t *testing.T) {
	compareWithCPython(t, snippets(
		"", "\n", "# c", "\ufeffa", "\ufeff# coding: utf-8\na", "\ufeff# coding: latin-1\na", "\ufeff# coding: utf8\na", "a\x00", "'\xff'", "\xff\xfea\x00",
		"# coding: latin-1\n'\xe9'", "#!/bin/python\n# -*- coding: Latin_1-unix -*-\n\xe9 = 1", "\n\n# coding: latin-1\n'\xe9'",
		"a\n# coding: latin-1\n'\xe9'", "# vim: set fileencoding=cp1252 :\r\n'\x80'", "# coding: cp1252\n'\x81'", "# coding: nonesuch\na",
		"# coding: ascii\n'\xe9'", "# coding: iso8859_15\n'\xa4'", "# coding: koi8-u\n'\xae\xc1'", "# coding: cp437\n'\x82'",
		"# coding: shift_jis\n'\x95\x5c\x81\x60'", "# coding: cp932\n'\x81\x60'", "# coding: euc-jp\n'\xa1\xc1\xa4\xa2'",
		"# coding: gb2312\n'\xa1\xaa\xd6\xd0'", "# coding: gbk\n'\xa1\xaa'", "# coding: big5\n'\xa4\xa4\xa1\x45'", "# coding: euc-kr\n'\xb0\xa1'",
		"if a:\n\tb\n        c", "if a:\n  \fb", "if a:\n  b\n c", " a", "a\\\n", "a \\\n + b", "a\r\nb\rc", "'a\rb'", "a\u00a0b",
		`"\N{line feed}\N{HANGUL SYLLABLE GAG}\N{CJK UNIFIED IDEOGRAPH-4E00}"`, `"\N{NO SUCH}"`, `"\U00110000"`, `b"\777\N{x}"`, `b"é"`,
		"1e999, 1e999j, 0_0, 00, 1e-7, 1e16, 0x"+strings.Repeat("f", 5000), "01", "1_", "1__0", "0b2", "1else", "1if a else b",
	))
}

var mutantTokens = strings.Fields(`( ) [ ] { } , : ; . ... = := * ** / -> @ + - ~ < != | ! a _ 1 1j 's' b's' f'{a}' " \ # if else for in
	is not and as lambda yield await async from import None del match case type lazy print`)

// TestDamagedCodeFaresAsInCPython deletes, adds and swaps the tokens of small statements.
func TestDamagedCodeFaresAsInCPython(t *testing.T) {
	var statements []string
	eachTree(t, func(file corpusFile, tree *dom.Tree) {
		rootOf(tree).Walk(func(n *Node) bool {
			if n.IsStmt() && n.End-n.Start < 400 && (strings.HasPrefix(file.name, "testdata") || n.Start%40 == 0) {
				code := tree.Source[n.Start:n.End]
				if !strings.ContainsAny(code, "#\n") || n.Start == 0 || tree.Source[n.Start-1] == '\n' {
					statements = append(statements, code)
				} else {
					statements = append(statements, Unparse(n))
				}
			}
			if n.Kind == MatchCase {
				statements = append(statements, "match a:\n case "+Unparse(n.Get(FPattern))+": pass")
			}
			if n.IsExpr() && !n.Is(Name, Constant) && strings.HasPrefix(file.name, "testdata") {
				statements = append(statements, Unparse(n))
			}
			return true
		})
	})
	random := rand.New(rand.NewPCG(1, 2))
	sources := make([]string, *mutants)
	for i := range sources {
		sources[i] = statements[random.IntN(len(statements))]
		for range 1 + random.IntN(2) {
			sources[i] = damage(sources[i], random)
		}
	}
	// From 3.12 on, f"{*a}" is refused only when it is compiled.
	sources = slices.DeleteFunc(sources, regexp.MustCompile(`\{\* ?\w+[}!:]`).MatchString)
	slices.Sort(sources)
	compareWithCPython(t, snippets(slices.Compact(sources)...))
}

func damage(code string, random *rand.Rand) string {
	s := scanner{source: code}
	s.scan()
	tokens := s.tokens[:max(1, len(s.tokens)-3)]
	a, b := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
	word := mutantTokens[random.IntN(len(mutantTokens))]
	switch random.IntN(5) {
	case 0:
		return code[:a.start] + code[a.end:]
	case 1:
		return code[:a.start] + word + " " + code[a.start:]
	case 2:
		return code[:a.start] + word + code[a.end:]
	case 3:
		return code[:a.start] + code[b.start:b.end] + code[a.end:]
	}
	start, end := min(a.start, b.start), max(a.end, b.end)
	return code[:start] + "(" + code[start:end] + ")" + code[end:]
}

func TestAnnotationTextIsCPythons(t *testing.T) {
	annotations := []string{
		"dict[str, (a, b)]", "x[(a, b)]", "x[*a]", "x[a,]", "x[a:b, ::c]", "x[()]", "(a, b)", "A | None", `"it's" '"'`, `u"é\x00\u200b\ud800"`, `b"\xff'"`,
		"-a ** -b", "(-a) ** (b ** c)", "(a ** b) ** c", "not (a and (b and c) or d)", "(a < b) < c is not d", "a - (b - c) * ~d",
		"lambda: 0", "lambda *a, b=1, **c: 0", "lambda a, /, b=(1, 2), *, c: (lambda: 0)", "(a if b else c) if (lambda: d) else (e, f)",
		"f(x for x in y)", "f(k=1, *a or b, **c or d)", "[(a, b) for (a, b) in (c if d else e) if (lambda: 0)]", "{**(a or b), 1: {2}}",
		"{a: b for a in c}", "1 .real", "1.0.real", "1e999 + 1e999j + 0xFF + 1e16", "...", "(a + b).c[d](e)", "[*(a or b), *c | d]",
		`f"{a!r:>{b}} {{c}} {d['k']} { {1} } {e=} {(a if b else c)} {(lambda: 0)}\n"`, "*Ts",
	}
	const program = `
import json, sys
def text(annotation):
    exec(f"from __future__ import annotations\ndef f(*a: {annotation}): pass", scope := {})
    return scope["f"].__annotations__["a"]
json.dump([text(annotation) for annotation in json.load(sys.stdin)], sys.stdout)`
	input, _ := json.Marshal(annotations)
	var want []string
	if err := json.Unmarshal([]byte(runPython(t, program, string(input))), &want); err != nil {
		t.Fatal(err)
	}
	for i, annotation := range annotations {
		function := rootOf(mustParse(t, "def f(*a: "+annotation+"): pass")).List(FBody)[0]
		if got := AnnotationText(function.Get(FArgs).Get(FVararg).Get(FAnnotation)); got != want[i] {
			t.Errorf("%s: got %s, want %s", annotation, got, want[i])
		}
	}
}
