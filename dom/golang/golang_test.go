package golang_test

import (
	"bytes"
	"errors"
	"go/format"
	"go/scanner"
	"go/token"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/golang"
	"github.com/pleach/pleach/match"
)

func parse(t testing.TB, source string) *dom.Tree {
	t.Helper()
	tree, err := golang.Parse("a.go", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func rewrite(t testing.TB, tree *dom.Tree, rule match.Rule) (string, error) {
	t.Helper()
	rule.ID = "test"
	phase, err := match.Compile(golang.Schema, golang.Facts, []match.Rule{rule})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := phase.Run(tree, match.Options{}); err != nil {
		t.Fatal(err)
	}
	text, err := golang.Print(tree)
	return string(text), err
}

// template replaces a match with code, in which $A stands for what the XPath a selects.
func template(t *testing.T, pattern, a, code string) match.Rule {
	var fill func(n dom.Node, m *match.Match) []dom.Node
	fill = func(n dom.Node, m *match.Match) []dom.Node {
		if golang.Unparse(n) == "$A" {
			return m.Nodes("A")
		}
		for slot, field := range golang.Schema.Kinds[n.Head().Kind].Fields {
			for i := n.Len(slot) - 1; i >= 0 && field.Shape != dom.Scalar; i-- {
				n.Splice(slot, i, i+1, fill(n.Child(slot, i), m)...)
			}
		}
		return []dom.Node{n}
	}
	return match.Rule{Match: pattern, Let: map[string]string{"A": a}, Apply: func(m *match.Match) (result []dom.Node, _ error) {
		nodes, err := golang.ParseFragment(code)
		if err != nil {
			t.Fatal(err)
		}
		for _, n := range nodes {
			result = append(result, fill(n, m)...)
		}
		return result, nil
	}}
}

func inFunction(body string) string {
	text, err := format.Source([]byte("package a\n\nfunc _() {\n" + body + "\n}\n"))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func TestRewrites(t *testing.T) {
	const call, statement = "go:CallExpr[fun/*/@name = 'old']", "go:ExprStmt[x/*/fun/*/@name = 'old']"
	for name, c := range map[string]struct{ pattern, a, code, in, out string }{
		"operand":        {call, "args/*", "$A * 2", "x = old(a + b)", "x = (a + b) * 2"},
		"right operand":  {call, "args/*", "$A", "x = a - old(b - c) - old(d * e)", "x = a - (b - c) - d*e"},
		"selector":       {call, "args/*", "$A.f", "x = old(*p) + old(1)", "x = (*p).f + 1 .f"},
		"joining tokens": {call, "args/*", "$A", "x = -old(-y) + a/old(*p)", "x = - -y + a / *p"},
		"conversion":     {call, "args/*", "$A(x)", "_ = old(<-chan int)", "_ = (<-chan int)(x)"},
		"header":         {call, "args/*", "$A", "if v := old(T{}); v == old(T{}) && f(old(T{})) {\n}", "if v := (T{}); v == (T{}) && f(T{}) {\n}"},
		"arguments keep their lines": {
			call, "args/*", "new(ctx, $A)",
			"old(\na, // first\n\n// second\nb, // last\n)", "new(\nctx,\na, // first\n\n// second\nb, // last\n)",
		},
		"a comment inside a match goes above": {call, "args/*[2]", "$A", "a()\nx = old(a /* why */, b) // kept", "a()\n/* why */\nx = b // kept"},
		"deletion keeps comments": {
			statement, ".", "",
			"a() // a\n\n// setup\nold()\nb() // b\n\nold() // gone\n// end", "a() // a\n\n// setup\nb() // b\n// gone\n// end",
		},
		"comments in what is deleted": {statement, ".", "", "a()\nold(\n// inner\n)\n\n// next\nb()", "a()\n// inner\n\n// next\nb()"},
		"an emptied block":            {statement, ".", "", "if x {\n// one\n// two\nold()\n}", "if x {\n// one\n// two\n}"},
		"one for two":                 {statement, ".", "lock(); $A", "a()\n\n// above\nold() // beside\nb()", "a()\n\n// above\nlock()\nold() // beside\nb()"},
		"wrapping":                    {statement, ".", "if debug { $A }", "// above\nold(1 /* one */)\nb()", "// above\nif debug {\nold(1 /* one */)\n}\nb()"},
		"unwrapping": {
			"go:IfStmt", "body/*/list/*", "$A;",
			"// above\nif debug {\n// first\na() // a\n\nb()\n}\nc()", "// above\n// first\na() // a\n\nb()\nc()",
		},
		"a case's body": {
			statement, ".", "a(); b()",
			"switch x {\ncase 1: // one\nold()\n\t// two\ncase 2:\n}", "switch x {\ncase 1: // one\na()\nb()\n\t// two\ncase 2:\n}",
		},
		"raw strings": {statement, ".", "if y { $A }", "old(`a\n  b`)", "if y {\nold(`a\n  b`)\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := rewrite(t, parse(t, inFunction(c.in)), template(t, c.pattern, c.a, c.code))
			if want := inFunction(c.out); got != want || err != nil {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}

func TestMovedNodesTakeTheirComments(t *testing.T) {
	swap := func(m *match.Match) ([]dom.Node, error) {
		owners, pair := m.Nodes("owners"), m.Nodes("pair")
		if len(owners) == 1 {
			owners[0].Splice(1, 0, 2, pair[1], pair[0])
		} else {
			owners[0].Splice(0, 0, 1, pair[1])
			owners[1].Splice(0, 0, 1, pair[0])
		}
		return []dom.Node{m.Node}, nil
	}
	for _, c := range []struct{ pattern, owners, pair, in, out string }{
		{"go:IfStmt", "*/go:BlockStmt", "*/*/list/*", "if x {\na() // a\n} else {\n// b\nb()\n}", "if x {\n// b\nb()\n} else {\na() // a\n}"},
		{"go:CallExpr", ".", "args/*", "f(\na, // a\nb, // b\n)", "f(\nb, // b\na, // a\n)"},
	} {
		rule := match.Rule{Match: c.pattern, Let: map[string]string{"owners": c.owners, "pair": c.pair}, Apply: swap}
		if got, err := rewrite(t, parse(t, inFunction(c.in)), rule); got != inFunction(c.out) || err != nil {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, inFunction(c.out))
		}
	}
}

// Deleting, repeating and moving the lines of real files must lose no prose, and put none where it harms.
func TestRandomEdits(t *testing.T) {
	random, count := rand.New(rand.NewPCG(1, 2)), 0
	edit := func(m *match.Match) ([]dom.Node, error) {
		switch inner := m.Nodes("inner"); random.IntN(16) {
		case 0:
			return nil, nil
		case 1:
			slices.Reverse(inner)
			return append(inner, m.Node), nil
		case 2:
			if len(inner) > 0 {
				return inner, nil
			}
		}
		return nil, match.Skip
	}
	rule := match.Rule{
		Match: "go:BlockStmt/list/* | go:CaseClause/body/* | elts/*", Where: "not(self::go:LabeledStmt or .//go:Field or .//go:Spec)",
		Let: map[string]string{"inner": "self::go:IfStmt/body/*/list/*[not(self::go:LabeledStmt)]"}, Apply: edit,
	}
	eachStandardFile(t, func(path, source string) {
		if count++; count%4 != 1 && os.Getenv("PLEACH_ALL_GO") == "" || strings.Contains(path, "testdata") {
			return
		}
		text, err := rewrite(t, parse(t, source), rule)
		if err != nil || !slices.Equal(slices.Compact(commentWords(text)), slices.Compact(commentWords(source))) {
			t.Errorf("%s: %v, or a comment is lost", path, err)
		}
		if again, _ := format.Source([]byte(text)); text != source && string(again) != text {
			t.Errorf("%s: gofmt would change the result", path)
		}
	})
}

func TestDeclarationsKeepTheirComments(t *testing.T) {
	const head = "//go:build linux\n\n// Package a is a test.\npackage a // import \"a\"\n\n"
	in := head + "var old int\n\n// F does it.\n//\n//go:noinline\nfunc F() {}\n\n// The end.\n"
	want := head + "type A int\n\nfunc B() {}\n\n// F does it.\n//\n//go:noinline\nfunc F() {}\n\n// The end.\n"
	rule := template(t, "go:GenDecl", ".", "type A int; func B() {}")
	if got, err := rewrite(t, parse(t, in), rule); got != want || err != nil {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
	windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	if got, err := rewrite(t, parse(t, windows(in)), rule); got != windows(want) || err != nil {
		t.Errorf("with CRLF and a BOM got %v, %q", err, got)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ pattern, code, want string }{
		{"go:BasicLit", "return", "a.go:4:6: the rhs of AssignStmt must be Expr, not ReturnStmt"},
		{"go:BasicLit", "", "a.go:4:2: the result is not valid Go"},
		{"go:BasicLit", "k: v", "a.go:4:2: the result is not valid Go"},
	} {
		_, err := rewrite(t, parse(t, inFunction("x = 1")), template(t, c.pattern, ".", c.code))
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.code, err, c.want)
		}
	}
	if _, err := golang.Parse("a.go", []byte("package a\nvar é = )")); err == nil || !strings.HasPrefix(err.Error(), "a.go:2:9: ") {
		t.Errorf("a bad file gave %v", err)
	}
	_, err := golang.ParseFragment("if $A {\n$B +\n}")
	if fault, _ := errors.AsType[*dom.Error](err); fault == nil || fault.Line != 3 {
		t.Errorf("a bad fragment gave %v", err)
	}
}

func TestFragments(t *testing.T) {
	for code, want := range map[string]string{
		"$F($$$A, \"$x\")":        "CallExpr",
		"func() {}":               "FuncLit",
		"func $F() {}":            "FuncDecl",
		"var x = 1":               "GenDecl",
		"x := 1":                  "AssignStmt",
		"case 1:\nreturn":         "CaseClause",
		"case x := <-c:":          "CommClause",
		"{\n\tf()\n}":             "BlockStmt",
		"k: 1":                    "KeyValueExpr",
		"A int `json:\"a\"`":      "Field",
		"for range 3 {\n\tf()\n}": "RangeStmt",
	} {
		nodes, err := golang.ParseFragment(code)
		if err != nil || len(nodes) != 1 {
			t.Errorf("%q: %d nodes, %v", code, len(nodes), err)
		} else if kind, text := golang.Schema.Kinds[nodes[0].Head().Kind].Name, golang.Unparse(nodes[0]); kind != want || text != code {
			t.Errorf("%q: got %s %q, want %s", code, kind, text, want)
		}
	}
}

func TestDocFact(t *testing.T) {
	query, err := match.CompileQuery(golang.Schema, golang.Facts, "//go:FuncDecl[not(starts-with(@doc, name/*/@name))]/name/*/@name", nil)
	if err != nil {
		t.Fatal(err)
	}
	hits, err := query.Select(parse(t, "package a\n// A is.\nfunc A()\nfunc B()\n"))
	if err != nil || len(hits) != 1 || hits[0].Values[0] != "B" {
		t.Errorf("got %v, %v", hits, err)
	}
}

// eachStandardFile visits Go's own src/go, or all of src if PLEACH_ALL_GO is set.
func eachStandardFile(t *testing.T, visit func(path, source string)) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root, files := filepath.Join(strings.TrimSpace(string(goroot)), "src"), 0
	if os.Getenv("PLEACH_ALL_GO") == "" {
		root = filepath.Join(root, "go")
	}
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		data, err := os.ReadFile(path)
		if _, fault := golang.Parse(path, data); fault == nil {
			files++
			visit(path, string(data))
		} else if !strings.Contains(path, "testdata") {
			t.Error(fault)
		}
		return err
	})
	if err != nil || files < 100 {
		t.Fatalf("%d files in %s: %v", files, root, err)
	}
}

func TestIdentityChangesNoByte(t *testing.T) {
	identity := match.Rule{Match: "go:Expr", Apply: func(m *match.Match) ([]dom.Node, error) { return []dom.Node{m.Node.Copy()}, nil }}
	eachStandardFile(t, func(path, source string) {
		if got, err := rewrite(t, parse(t, source), identity); got != source || err != nil {
			t.Errorf("%s changed: %v", path, err)
		}
	})
}

// commentWords leaves out the layout of comments, which gofmt may change.
func commentWords(source string) (words []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, scanner.ScanComments)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.COMMENT {
			words = append(words, strings.FieldsFunc(text, func(r rune) bool { return r < 'A' || r > 'z' || r == '`' })...)
		}
	}
	slices.Sort(words)
	return words
}

// parseAsNew returns a tree whose nodes all count as made by a rule.
func parseAsNew(t *testing.T, source string) *dom.Tree {
	tree := parse(t, source)
	dom.Walk(golang.Schema, tree.Root, func(n dom.Node) bool {
		n.Head().Made = n != tree.Root
		return true
	})
	return tree
}

// With every node new, nothing can be copied: each form is used, and each comment must find a place.
func TestRegeneratedFilesKeepCodeAndComments(t *testing.T) {
	count := 0
	eachStandardFile(t, func(path, source string) {
		if count++; count%4 != 0 && os.Getenv("PLEACH_ALL_GO") == "" || strings.Contains(path, "testdata") {
			return
		}
		tree := parseAsNew(t, source)
		text, err := golang.Print(tree)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			return
		}
		if !slices.Equal(commentWords(string(text)), commentWords(source)) {
			t.Errorf("%s: the comments changed", path)
		}
		if again, _ := format.Source(text); !bytes.Equal(again, text) {
			t.Errorf("%s: gofmt would change the result", path)
		}
	})
}

func TestOnlyALineDirectiveStaysOne(t *testing.T) {
	source := "package a\n\nfunc f() {\n\t//line file:line:col\n\tg()\n\t//line b.go:7\n\tg()\n//line c.go:9\n\tg()\n}\n"
	tree := parseAsNew(t, source)
	if text, err := golang.Print(tree); string(text) != source {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestDumpLoadsAndPrints(t *testing.T) {
	source := inFunction("for i := range f[int](xs...) {\nc <- a[1:i:3].(T)\n}")
	var dump bytes.Buffer
	if err := dom.WriteXML(&dump, parse(t, source), dom.XMLOptions{}); err != nil {
		t.Fatal(err)
	}
	loaded, err := dom.ReadXML("a.xml", dump.Bytes(), []*dom.Schema{golang.Schema}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := golang.Print(loaded); string(text) != source || err != nil {
		t.Errorf("got %v\n%s", err, text)
	}
}
