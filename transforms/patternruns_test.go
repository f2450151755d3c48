package transforms

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pleach/pleach/dom"
)

func runOf(t *testing.T, code, block string) (*pattern, []dom.Node) {
	t.Helper()
	l := Python()
	nodes, err := l.syntax.fragment(code)
	if err != nil {
		t.Fatal(err)
	}
	p, err := l.newPattern(nodes)
	if err != nil {
		t.Fatal(code, err)
	}
	tree, err := l.Parse("a.py", []byte(block))
	if err != nil {
		t.Fatal(err)
	}
	return p, l.list(tree.Root, 0)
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
		finder, endsInGap := p.runsIn(statements), p.shapes[len(p.shapes)-1].hole.many
		for start := range statements {
			plain, wantLength := binder{pattern: p}, 0
			plain.sequence(p.shapes, statements[start:], false, func(left []dom.Node) bool {
				if !endsInGap || len(left) == 0 {
					wantLength = len(statements) - start - len(left)
				}
				return wantLength > 0
			}, new(bool))
			got, length := finder.at(start)
			if length != wantLength || len(got) > 0 && !reflect.DeepEqual(got, plain.captures) {
				t.Fatalf("%q from statement %d of %q: took %d with %v, want %d with %v", code, start, block, length, got, wantLength, plain.captures)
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
		finder := p.runsIn(statements)
		for start := range statements {
			if _, length := finder.at(start); length > 0 {
				t.Fatalf("%q matched at %d", code, start)
			}
		}
		if looks < len(statements) || looks > 5*len(statements) {
			t.Errorf("%q: %d looks at %d statements", code, looks, len(statements))
		}
	}
}
