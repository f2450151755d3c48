package hints

import (
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/compiler"
	"github.com/pleach/pleach/transforms/facts"
)

func TestAProfileTakesThePlaceOfGuesses(t *testing.T) {
	tree, err := python.Parse("shop.py", []byte(`
class Cart:
    def __init__(self, items): self.items = items
    def first(self): return self.items[0]
def scaled(n): return n + 1
def never_called_so(): return scaled("text")
def load(source):
    table = source.read()
    return table
def pair(p): return p[1]
def listed(carts): return carts[0].first()
def stale(x): return x
def result(): return unknown()
def caller(): return result()
`))
	if err != nil {
		t.Fatal(err)
	}
	called := func(types ...string) *FunctionProfile {
		return &FunctionProfile{Signatures: []Signature{{Types: types, Count: 100}}}
	}
	profile := &ModuleProfile{
		Functions: map[string]*FunctionProfile{
			"scaled": {Signatures: []Signature{{Types: []string{"float"}, Count: 1000}, {Types: []string{"int"}, Count: 1}}},
			"load":   {Variables: map[string][]Seen{"table": {{"dict[str,int|None]", 1}}}},
			"pair":   called("tuple[int,tuple[bytes,...]]"),
			"listed": called("list[shop:Cart]"),
			"stale":  called("gone:Class", "list[", "dict[]"),
			"result": {Results: []Seen{{"bool", 1}}},
			"gone":   called("int"),
		},
		Attributes: map[string]map[string][]Seen{"Cart": {"items": {{"list", 90}, {"list[float]", 1}}}},
	}
	if faults := compiler.Prepare([]compiler.Module{{Tree: tree, Name: "shop", Observed: profile.Observed()}}, compiler.Options{}); faults[0] != nil {
		t.Fatal(faults[0])
	}
	want := map[string]string{
		"first": "float", "scaled": "float", "load": "dict[str, None|int]", "pair": "tuple[bytes, ...]", "listed": "float", "stale": "?", "caller": "bool",
	}
	tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
		if spelling, isListed := want[n.Str(python.FName)]; isListed {
			if got := facts.TypeOf(n); got.String() != spelling || got.Open != (spelling == "?") {
				t.Errorf("%s gives %s (open: %t), not %s", n.Str(python.FName), got, got.Open, spelling)
			}
		}
		return true
	})
}
