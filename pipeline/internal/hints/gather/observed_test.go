package gather

import (
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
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
	called := func(types ...string) *hints.FunctionProfile {
		return &hints.FunctionProfile{Signatures: []hints.Signature{{Types: types, Count: 100}}}
	}
	profile := &hints.ModuleProfile{
		Functions: map[string]*hints.FunctionProfile{
			"scaled": {Signatures: []hints.Signature{{Types: []string{"float"}, Count: 1000}, {Types: []string{"int"}, Count: 1}}},
			"load":   {Variables: map[string][]hints.Seen{"table": {{Type: "dict[str,int|None]", Count: 1}}}},
			"pair":   called("tuple[int,tuple[bytes,...]]"),
			"listed": called("list[shop:Cart]"),
			"stale":  called("gone:Class", "list[", "dict[]"),
			"result": {Results: []hints.Seen{{Type: "bool", Count: 1}}},
			"gone":   called("int"),
		},
		Attributes: map[string]map[string][]hints.Seen{"Cart": {"items": {{Type: "list", Count: 90}, {Type: "list[float]", Count: 1}}}},
	}
	if faults := compiler.Prepare([]compiler.Module{{Tree: tree, Name: "shop", Observed: Observed(profile)}}, compiler.Options{}); faults[0] != nil {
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
