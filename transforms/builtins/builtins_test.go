package builtins

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/transforms/internal/cpython"
)

func TestEachNameHasOneWellFormedRow(t *testing.T) {
	for row := range All() {
		if Lookup(row.Name) != row || Resolved(row.Qualified()) != row {
			t.Errorf("%s has two rows", row.Name)
		}
		signature := row.Signature()
		for text, term := range map[string]*Term{row.Returns: signature.Returns, row.Is: signature.Is} {
			if text != "" && spell(term) != text {
				t.Errorf("%s: %q is read as %q", row.Name, text, spell(term))
			}
		}
		if typed := row.Typed; typed.Known() && ((typed.Form == "") == (typed.Primitive == "") || row.Returns == "") {
			t.Errorf("%s: a typed form needs a signature, and either Form or C", row.Name)
		}
		if pure := row.Pure; pure.Known() && (pure.Model == 0) == (pure.Gives == 0) {
			t.Errorf("%s: purity needs either Model or Gives", row.Name)
		}
	}
}

func spell(t *Term) string {
	var args []string
	for _, arg := range t.Args {
		args = append(args, spell(arg))
	}
	switch {
	case t.Name == "|":
		return strings.Join(args, "|")
	case args == nil:
		return t.Name
	}
	return t.Name + "[" + strings.Join(args, ", ") + "]"
}

func TestAModuleIsNotTakenForABuiltin(t *testing.T) {
	for _, name := range []string{"len", "list.append", "builtins.math.sqrt"} {
		if row := Resolved(name); row.Name != "" {
			t.Errorf("%s is taken for %s", name, row.Qualified())
		}
	}
}

func TestTheTableAgreesWithCPython(t *testing.T) {
	// These came after the oldest supported version, or are inference's own names.
	absent := []string{"math.fma", "itertools.batched", "typing.override"}
	required := Names(func(row *Row) bool {
		return !row.Optional && row.Owner != "file" && row.Owner != "generator" && !slices.Contains(absent, row.Name)
	})
	var answer struct{ Missing, Builtins []string }
	cpython.Ask(t, required, &answer, "testdata/names.py")
	if len(answer.Missing) > 0 || len(answer.Builtins) < 100 {
		t.Errorf("CPython has %d builtins, and lacks %v", len(answer.Builtins), answer.Missing)
	}
	for _, name := range answer.Builtins {
		if !IsBuiltin(name) {
			t.Errorf("the builtin %s has no row", name)
		}
	}
}
