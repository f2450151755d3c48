package facts

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/prove"
	"github.com/pleach/pleach/transforms/internal/cpython"
)

var (
	firstSeed = flag.Int("seed", 0, "the seed of the first random program")
	programs  = flag.Int("programs", 60, "how many random programs to run")
)

type claim struct {
	Aliases []string
	Pure    bool
}

type claimed struct {
	Source string
	Claims map[string]claim
}

func claimsOf(t *testing.T, source string) claimed {
	tree := analysed(t, source)
	claims := map[string]claim{}
	tree.Root.(*python.Node).Walk(func(n *python.Node) bool {
		if n.IsExpr() {
			line, column := tree.Position(n.Start)
			endLine, endColumn := tree.Position(n.End)
			key := fmt.Sprint(n.KindName(), " ", line, column, endLine, endColumn)
			claims[key] = claim{append([]string{}, n.Fact(aliasesFact)...), n.Fact(prove.PureFact) != nil}
		}
		return n.Kind != python.JoinedStr
	})
	return claimed{source, claims}
}

type observation struct {
	Faults        []string
	Aliases, Pure int
}

func observe(t *testing.T, all []claimed) (observed []observation) {
	cpython.Ask(t, all, &observed, "testdata/observe.py")
	return observed
}

func TestAliasesAndPurityHoldWhenProgramsRun(t *testing.T) {
	var sources []string
	cpython.Ask(t, nil, &sources, "testdata/programs.py", strconv.Itoa(*firstSeed), strconv.Itoa(*programs))
	var all []claimed
	for _, source := range sources {
		all = append(all, claimsOf(t, source))
	}
	var total observation
	for i, seen := range observe(t, all) {
		if len(seen.Faults) > 0 {
			t.Errorf("seed %d:\n%s", *firstSeed+i, strings.Join(seen.Faults, "\n"))
		}
		total.Aliases, total.Pure = total.Aliases+seen.Aliases, total.Pure+seen.Pure
	}
	t.Logf("checked %d values and %d pure evaluations", total.Aliases, total.Pure)
	if least := 100 * len(sources); total.Aliases < least || total.Pure < least {
		t.Errorf("the programs put too few facts to the test")
	}
}

func TestFalseClaimsAreNoticed(t *testing.T) {
	const source = "def f0(p, q): return [q]\ndef f1(p, q): return 1 // 0\ndef f2(p, q): return -p\ndef f3(p, q): pass\n"
	program := claimsOf(t, source)
	program.Claims["List 1 21 1 24"] = claim{Aliases: []string{"|f0|"}}
	program.Claims["BinOp 2 21 2 27"] = claim{Aliases: []string{}, Pure: true}
	program.Claims["UnaryOp 3 21 3 23"] = claim{Aliases: []string{"<unbound-value>"}, Pure: true}
	faults := strings.Join(observe(t, []claimed{program})[0].Faults, "\n")
	for _, want := range []string{"not ['|f0|']", "raised ZeroDivisionError", "had an effect"} {
		if !strings.Contains(faults, want) {
			t.Errorf("no fault says %q:\n%s", want, faults)
		}
	}
}
