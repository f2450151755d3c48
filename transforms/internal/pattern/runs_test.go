package pattern_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/internal/pattern"
	pythonsyntax "github.com/pleach/pleach/transforms/internal/python"
)

func runOf(t *testing.T, code, block string) (*pattern.Pattern, []dom.Node) {
	t.Helper()
	l := &pattern.Language{Schema: python.Schema, Syntax: pythonsyntax.Syntax{}}
	nodes, err := l.Syntax.Fragment(code)
	if err != nil {
		t.Fatal(err)
	}
	p, err := l.NewPattern(nodes)
	if err != nil {
		t.Fatal(code, err)
	}
	tree, err := python.Parse("a.py", []byte(block))
	if err != nil {
		t.Fatal(err)
	}
	return p, l.List(tree.Root, 0)
}

func TestRunsAreThoseThatPlainBacktrackingFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	matches := 0
	for range 3000 {
		var code, block string
		for range 2 + random.IntN(2) {
			code += pick("", "$$$_\n", "$$$A\n", "$$$B\n")
			code += pick("$X = $Y", "$Y = $_", "f($X)", "f($$$_, $Y, $$$_)", "$X", "$Y", "def $X($Y): pass", "f($$$P)") + "\n"
		}
		code += pick("", "", "$$$A", "$$$C")
		for range 12 {
			x, y := pick("a", "b"), pick("a", "b", "a.b")
			block += pick(x+" = "+y, y+" = "+x, "f("+y+")", "f("+x+", "+y+")", y, "def "+x+"(b): pass") + "\n"
		}
		p, statements := runOf(t, code, block)
		finder := p.RunsIn(statements)
		for start := range statements {
			want, wantLength := p.BacktrackRun(statements[start:])
			got, length := finder.At(start)
			if length != wantLength || len(got) > 0 && !reflect.DeepEqual(got, want) {
				t.Fatalf("%q from statement %d of %q: took %d with %v, want %d with %v", code, start, block, length, got, wantLength, want)
			}
			matches += min(length, 1)
		}
	}
	if matches < 3000 {
		t.Errorf("only %d runs matched", matches)
	}
}

// countedNode counts how often a matcher looks at a statement.
type countedNode struct {
	dom.Node
	looks *int
}

func (n countedNode) Head() *dom.Header {
	*n.looks++
	return n.Node.Head()
}

func TestARunThatFailsLooksAtEachStatementAFewTimes(t *testing.T) {
	const repeats = 500
	for code, step := range map[string]string{
		"$F = open()\n$$$A\n$F.close()":                  "f# = open()\ng#.close()\n",
		"$F = open()\n$$$A\n$F.read()\n$$$B\n$F.close()": "f = open()\nf.read()\ng.close()\n",
		"$F = open()\n$$$A\n$F.read()\n$$$B\nclose()":    "f# = open()\nf#.read()\n",
		"$$$A\n$F = open()\n$$$B\n$F.close()":            "f# = open()\n",
	} {
		var block strings.Builder
		for i := range repeats {
			block.WriteString(strings.ReplaceAll(step, "#", fmt.Sprint(i)))
		}
		p, statements := runOf(t, code, block.String())
		looks := 0
		for i, n := range statements {
			statements[i] = countedNode{n, &looks}
		}
		finder := p.RunsIn(statements)
		for start := range statements {
			if _, length := finder.At(start); length > 0 {
				t.Fatalf("%q matched at %d", code, start)
			}
		}
		if looks < len(statements) || looks > 5*len(statements) {
			t.Errorf("%q: %d looks at %d statements", code, looks, len(statements))
		}
	}
}
