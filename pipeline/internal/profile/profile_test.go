package profile

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/project"
)

const cart = `def total(items):
    return sum(item.price for item in items)

def scale(x):
    return x * 2
`

// profileOfCart has entries for both functions of cart.
func profileOfCart(t *testing.T) (File, string) {
	t.Helper()
	o, err := outlineOf("cart.py", []byte(cart), 11)
	if err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprintf(`pleach profile 1

module cart
attribute Item.price 40 float
function scale %s 0
function total %s 10
  arguments 10 list[cart:Item]
  runs 0 60
  site 4 39 float
  site 4 1 def cart:free
  site 99 1 int
  variable item 40 cart:Item
`, o.functions[2].shape(), o.functions[1].shape())
	file, err := Parse("p", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file, text
}

func hintsOf(file File, text string) *hints.ModuleProfile {
	return file.Hints([]Source{{project.Module{Name: "cart", Source: "cart.py"}, []byte(text)}}, 11, nil)["cart"]
}

func TestTextSurvivesReadingAndOtherLineEnds(t *testing.T) {
	_, text := profileOfCart(t)
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, "  ", "\t") + "\n# a note"} {
		if file, err := Parse("p", []byte(saved)); err != nil || string(file.Text()) != text {
			t.Errorf("%q became %q, %v", saved, file.Text(), err)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                            "p:1:1: this is not a profile",
		"pleach profile 2\n":                          `p:1:1: this profile has version "2"`,
		"pleach profile 1\nfunction f 0 1":            "p:2:1: cannot read",
		"pleach profile 1\nmodule m\nruns 0 1":        "p:3:1: cannot read",
		"pleach profile 1\nmodule m\n<<<<<<< a":       "p:3:1: cannot read",
		"pleach profile 1\nmodule m\nattribute":       "p:3:1: cannot read",
		"pleach profile 1\nmodule m\nfunction f 0 -1": `p:3:1: "-1" is not a count`,
	} {
		if _, err := Parse("p", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEntriesFollowTheirCodeThroughLayout(t *testing.T) {
	file, _ := profileOfCart(t)
	moved := "import os\n\n" + strings.Replace(cart, "    return sum(item", "    # A note.\n    return sum(\n  item", 1)
	got := hintsOf(file, moved).Functions["total"]
	want := &hints.FunctionProfile{
		Calls:      10,
		Signatures: []hints.Signature{{Types: []string{"list[cart:Item]"}, Count: 10}},
		Variables:  map[string][]hints.Seen{"item": {{Type: "cart:Item", Count: 40}}},
		Sites:      map[hints.Site][]hints.Seen{{Line: 3, EndLine: 3, Col: 2, EndCol: 12}: {{Type: "float", Count: 39}, {Type: "def cart:free", Count: 1}}},
		Lines:      map[int32]int64{2: 60},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestUnreachedStatementsAndSeldomFunctionsAreMarked(t *testing.T) {
	const source = "def f(x):\n    if x:\n        g(1,\n          2)\n    return g(\n        x)\ndef g(x): return x\n"
	o, _ := outlineOf("cart.py", []byte(source), 11)
	text := fmt.Sprintf("pleach profile 1\nmodule cart\nfunction f %s 900\nruns 0 900\nruns 7 900\nfunction g %s 3\nruns 0 3\n",
		o.functions[1].shape(), o.functions[2].shape())
	file, _ := Parse("p", []byte(text))
	got := hintsOf(file, source).Functions
	if want := map[int32]int64{1: 900, 2: 0, 3: 0, 4: 900}; !reflect.DeepEqual(got["f"].Lines, want) || got["f"].Seldom || !got["g"].Seldom {
		t.Errorf("got %+v and %+v", got["f"], got["g"])
	}
}

func TestAnEditSpoilsOnlyItsFunction(t *testing.T) {
	file, _ := profileOfCart(t)
	got := hintsOf(file, strings.Replace(cart, "x * 2", "x + 2", 1))
	if got.Functions["scale"] != nil || got.Functions["total"] == nil || len(got.Attributes["Item"]["price"]) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAScriptsClassesAreInMain(t *testing.T) {
	file, _ := profileOfCart(t)
	got := file.Hints([]Source{{project.Module{Name: "__main__"}, []byte(cart)}}, 11, map[string]string{"cart": "__main__"})
	if typ := got["__main__"].Functions["total"].Signatures[0].Types[0]; typ != "list[__main__:Item]" {
		t.Errorf("got %s", typ)
	}
}

func TestAddingKeepsOnlyWhatIsCurrent(t *testing.T) {
	file, text := profileOfCart(t)
	shape := file["cart"].functions["total"].shape
	same, _ := Parse("p", []byte(text))
	if file.Add(same); file["cart"].functions["total"].calls != 20 {
		t.Errorf("got\n%s", file.Text())
	}
	edited, _ := Parse("p", []byte(strings.Replace(text, shape, "ffffffff", 1)))
	if file.Add(edited); file["cart"].functions["total"].calls != 10 {
		t.Errorf("got\n%s", file.Text())
	}
}

func TestStackDepthsAreTheCompilers(t *testing.T) {
	python := cmp.Or(os.Getenv("PLEACH_TEST_PYTHON"), "python3")
	output, err := exec.Command(python, "-B", "testdata/check_depths.py", "asyncio.base_events", "argparse", "dataclasses", "traceback").CombinedOutput()
	if checked, _ := strconv.Atoi(strings.TrimSpace(string(output))); err != nil || checked < 300 {
		t.Errorf("%v: %s", err, output)
	}
}
