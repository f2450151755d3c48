package hints

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for spelling, want := range map[string]string{
		"int":                         "int",
		"list[int|float]":             "list[int|float]",
		"list|list[float]":            "list[float]",
		"dict[str,list[None|bytes]]":  "dict[str, list[None|bytes]]",
		"tuple[str,...]":              "tuple[str]",
		"tuple[int,float]":            "tuple[int|float]",
		"builtin math.sqrt":           "math.sqrt",
		"?":                           "?",
		"list[":                       "list",
		"int]":                        "?",
		strings.Repeat("list[", 1000): "?",
	} {
		if got := Parse(spelling).String(); got != want {
			t.Errorf("%.30s: got %s, want %s", spelling, got, want)
		}
	}
}

func TestParseKeepsItemsAndNames(t *testing.T) {
	pair := Parse("tuple[int,shop.cart:Cart]")
	if len(pair.Items) != 2 || pair.Items[1].Kind != Instance || pair.Items[1].Name != "shop.cart:Cart" {
		t.Errorf("got %+v", pair)
	}
	if Parse("tuple[int,...]").Items != nil || !Parse("int|?").Open {
		t.Error("a tuple of any length has no items, and an unknown member makes a type open")
	}
}
