package dom_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

func parsePython(t testing.TB, code string) *dom.Tree {
	t.Helper()
	tree, err := python.Parse("a.py", []byte(code))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func dumpOf(t testing.TB, tree *dom.Tree, options dom.XMLOptions) string {
	t.Helper()
	var text bytes.Buffer
	if err := dom.WriteXML(&text, tree, options); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func loadDump(text string, facts ...dom.FactDef) (*dom.Tree, error) {
	return dom.ReadXML("a.xml", []byte(text), []*dom.Schema{python.Schema}, facts)
}

func TestLoadingADumpGivesTheSameTree(t *testing.T) {
	sources := []string{
		"",
		`x = "\0\x1b\f\r\n\t \\x41 \ud800\udc00 \ufffe\ufffd <&>]]>'\" é日本", b"\xff", u"", 1e999, 2j, ...`,
		"def f(*, a, b=1):\r\n\tglobal g, h\r\n\treturn {**a, b: f'{b!r:>{a}}'}\r\n",
		"x = " + strings.Repeat("1 + ", 3000) + "1",
	}
	programs, _ := filepath.Glob("../testdata/bench/kernels/*.py")
	if len(programs) == 0 {
		t.Fatal("no programs to dump")
	}
	for _, path := range programs {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(data))
	}
	for _, source := range sources {
		tree := parsePython(t, source)
		dump := dumpOf(t, tree, dom.XMLOptions{})
		// An editor on Windows may have saved it.
		loaded, err := loadDump("\uFEFF" + strings.ReplaceAll(dump, "\n", "\r\n"))
		if err != nil {
			t.Fatalf("%.40q: %v", source, err)
		}
		if !dom.Equal(python.Schema, tree.Root, loaded.Root) {
			t.Errorf("%.40q: the loaded tree differs: %v", source, dom.Diff(tree, loaded))
		}
		if dumpOf(t, loaded, dom.XMLOptions{}) != dump {
			t.Errorf("%.40q: positions did not survive", source)
		}
	}
}

func TestDumpEscapesWhatXMLCannotHold(t *testing.T) {
	dump := dumpOf(t, parsePython(t, `"\\ \0 \ud800 \n <"`), dom.XMLOptions{NoPositions: true})
	if want := `<p:Constant type="str" value="\\ \x00 \ud800 &#xA; &lt;"/>`; !strings.Contains(dump, want) {
		t.Errorf("no %s in\n%s", want, dump)
	}
}

func TestFactsSurviveADump(t *testing.T) {
	tree := parsePython(t, "x")
	members := []string{"dict[str, int]", "list[int]", `|['a\b']=c|`}
	tree.Root.Head().SetNote("inferred", members)
	loaded, err := loadDump(dumpOf(t, tree, dom.XMLOptions{Facts: []string{"inferred"}}), dom.FactDef{Name: "inferred", Set: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := loaded.Root.Head().Fact("inferred"); strings.Join(got, ";") != strings.Join(members, ";") {
		t.Errorf("got %q, want %q", got, members)
	}
}

func TestBadDumpsAreRefusedWithAPosition(t *testing.T) {
	module := func(body string) string {
		return "<p:Module xmlns:p=\"pleach:python\"><body>\n" + body + "</body></p:Module>"
	}
	for text, want := range map[string]string{
		"":                                      "a.xml:1:1: invalid XML",
		"plain text":                            "a.xml:1:1: invalid XML",
		"<a/>":                                  "a.xml:1:1: this is not a dump",
		module("<p:Pass>"):                      "a.xml:2:",
		module("<p:Pas/>"):                      "a.xml:2:1: <p:Pas> is not a kind",
		module("<p:Add/>"):                      "a.xml:2:1: <p:Add> cannot stand in <body>",
		module("<item/>"):                       "a.xml:2:1: <item> cannot stand in <body>",
		module("<p:Expr/>"):                     "a.xml:2:1: <p:Expr> needs a node in <value>",
		module("<p:Pass><body/></p:Pass>"):      "a.xml:2:9: Pass has no field <body>",
		module(`<p:Pass colour="red"/>`):        "a.xml:2:1: @colour of Pass",
		module(`<p:Pass lineno="-1"/>`):         "a.xml:2:1: the position",
		module(`<p:Pass lineno="9999999999"/>`): "a.xml:2:1: the position",
		module(`<p:ImportFrom module="\q"/>`):   "is not an escape",
		module(`<p:Expr><value><p:Constant type="int" value="x"/></value></p:Expr>`): "a.xml:2:16: @value",
		module("") + module(""): "invalid XML",
	} {
		if _, err := loadDump(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzReadXML(f *testing.F) {
	f.Add(dumpOf(f, parsePython(f, "def f(a, *, b=1):\n  global c\n  return {**a}[0] < 'x'"), dom.XMLOptions{}))
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := loadDump(text)
		if err != nil {
			return
		}
		again, err := loadDump(dumpOf(t, tree, dom.XMLOptions{NoPositions: true}))
		if err != nil || len(dom.Diff(tree, again)) > 0 {
			t.Errorf("a loaded tree does not survive its own dump: %v", err)
		}
	})
}
