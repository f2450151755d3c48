package notebook

import (
	"fmt"
	"strings"
	"testing"
)

func withSources(sources ...string) []byte {
	cells := make([]string, len(sources))
	for i, source := range sources {
		cells[i] = `{"cell_type": "code", "source": ` + source + `}`
	}
	return fmt.Appendf(nil, "\uFEFF{\"nbformat\": 4,\r\n\"cells\": [%s]}", strings.Join(cells, ", "))
}

func TestOnlyTheChangedStringsAreWrittenAnew(t *testing.T) {
	for _, c := range []struct{ source, old, new, want string }{
		{`["a = '\u00e9\/'\n","old('\u00e9<')"]`, "old", "new", `["a = '\u00e9\/'\n","new('\u00e9<')"]`},
		{"[\n  \"old('é')\"\n ]", "old", "import a\nnew", "[\n  \"import a\\n\",\n  \"new('é')\"\n ]"},
		{`"a\r\nold()\r\n"`, "old", "new", `"a\r\nnew()\r\n"`},
		{`["a\n", "old()"]`, "old()\n", "", `["a"]`},
		{`["old()"]`, "old()\n", "", `[]`},
		{`["%%time\n", "old()"]`, "old()\n", "", `["%%time\n", "pass"]`},
		{`["_pleach_0_ = !ls\n", "old()"]`, "old", "new", `["_pleach_0_ = !ls\n", "new()"]`},
	} {
		for _, after := range [][]string{nil, {`["b"]`}, {`["b\n", "%time b"]`}} {
			n, err := Read("a.ipynb", withSources(append([]string{c.source}, after...)...))
			if err != nil {
				t.Fatal(err)
			}
			got, err := n.WithCode([]byte(strings.Replace(string(n.Code), c.old, c.new, 1)))
			if want := withSources(append([]string{c.want}, after...)...); string(got) != string(want) {
				t.Errorf("got %s, want %s; %v", got, want, err)
			}
		}
	}
}

func TestMagicsAreToldFromPython(t *testing.T) {
	for text, want := range map[string]int{
		"%time f()": 0, "  !ls": 2, "?len": 0, "os.path??": 0, "a, b = !ls": 7, "x = %timeit -o f()": 4, "pip install a": 0, "cd ..": 0, "ls -l": 0,
		"x = a %b": -1, "x = a != b": -1, "x = 1  # why?": -1, "ls = 1": -1, "time - start": -1, "env -= 1": -1, "cat if a else b": -1, "run (1)": -1,
	} {
		if got := findMagic(text + "\n"); got != want {
			t.Errorf("%q: the magic is at %d, not %d", text, got, want)
		}
	}
}
