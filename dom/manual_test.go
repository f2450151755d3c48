package dom_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// kindTable lists the stable kinds, which end with TypeVarTuple. Neighbours that
// have the same fields share a row.
func kindTable() string {
	table := "| Kind | Is a | Fields |\n|---|---|---|"
	var names []string
	kinds := python.Schema.Kinds[python.Module : python.TypeVarTuple+1]
	for i, kind := range kinds {
		names = append(names, kind.Name)
		if i+1 == len(kinds) || describeKind(kinds[i+1]) != describeKind(kind) {
			table += fmt.Sprintf("\n| %s | %s |", codeSpans(names), describeKind(kind))
			names = nil
		}
	}
	return table
}

func describeKind(kind dom.KindInfo) string {
	var fields []string
	for _, field := range kind.Fields {
		form := map[dom.Shape]string{dom.One: "%s", dom.Optional: "%s?", dom.List: "%s*", dom.Scalar: "@%s"}[field.Shape]
		fields = append(fields, fmt.Sprintf(form, field.Name))
	}
	return codeSpans(kind.Abstract) + " | " + codeSpans(fields)
}

func codeSpans(words []string) string {
	return strings.TrimSuffix("`"+strings.Join(words, "` `")+"`", "``")
}

func TestTheManualListsEveryKind(t *testing.T) {
	const path, start, end = "../docs/dom.md", "<!-- kinds -->\n", "<!-- end -->"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(data), start)
	_, after, _ := strings.Cut(rest, end)
	want := before + start + kindTable() + "\n" + end + after
	if os.Getenv("PLEACH_UPDATE") == "1" {
		data, err = []byte(want), os.WriteFile(path, []byte(want), 0o666)
	}
	if patch := dom.UnifiedDiff(path, data, []byte(want)); patch != nil || err != nil {
		t.Errorf("%v; set PLEACH_UPDATE=1 to apply\n%s", err, patch)
	}
}
