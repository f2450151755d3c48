package pipeline

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// lineReport says what became of one line of source.
type lineReport struct {
	// Generic and Specialised count the operations on the path that is expected to run.
	Generic, Specialised int
	// Types has entries such as "total: float".
	Types []string
	// Rules are the ids of those that fired.
	Rules []string
	// Reasons say why operations stayed generic.
	Reasons []string
	C       string
}

// lineNotes gathers reports while a module is translated.
type lineNotes struct {
	tree  *dom.Tree
	lines map[int]*lineReport
}

func newLineNotes(tree *dom.Tree) *lineNotes { return &lineNotes{tree, map[int]*lineReport{}} }

func (n *lineNotes) line(number int) *lineReport {
	if n.lines[number] == nil {
		n.lines[number] = &lineReport{}
	}
	return n.lines[number]
}

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (n *lineNotes) ruleFired(rule string, start, _ int32) {
	number, _ := n.tree.Position(max(start, 0))
	addOnce(&n.line(number).Rules, rule)
}

func (n *lineNotes) wroteC(number int, c string) { n.line(number).C += c }

// countOperations describes the version of a function that is expected to run.
func (n *lineNotes) countOperations(f *ir.Func) {
	if n == nil {
		return
	}
	expected := flow.NewGraph(f).Expected()
	for _, b := range f.Blocks {
		for i := range b.Ops {
			op := &b.Ops[i]
			if !expected[b.Index] || op.Pos < 0 || int(op.Pos) >= len(f.Positions) {
				continue
			}
			report := n.line(int(f.Positions[op.Pos].Line))
			if !f.IsTyped {
				noteTypes(report, f, op)
			}
			switch {
			case len(f.Versions) > 0:
			case op.Prim.Effect == ir.RunsCode && op.OnFail != nil && op.Prim != ir.Poll && !op.Prim.Direct:
				report.Generic++
				addOnce(&report.Reasons, op.Prim.Name+": "+whyGeneric(f, op))
			case op.Prim != ir.Move && op.Prim != ir.LoadBound && op.Prim != ir.Keep:
				report.Specialised++
			}
		}
	}
}

func hintOf(f *ir.Func, v ir.Value) *hints.Type { return cmp.Or(f.Values[v].Hint, hints.Nothing) }

func noteTypes(report *lineReport, f *ir.Func, op *ir.Op) {
	var value ir.Value
	switch {
	case op.Binds():
		value = op.Args[1]
	case op.Prim.Lends == ir.FromLocal:
		value = op.Out[0]
	default:
		return
	}
	if hint := hintOf(f, value); hint.Kind != hints.Unknown {
		addOnce(&report.Types, f.Values[op.Args[0]].Name+": "+hint.String())
	}
}

func whyGeneric(f *ir.Func, op *ir.Op) string {
	if !f.IsTyped {
		return f.Untyped
	}
	for _, v := range op.Args {
		if f.Values[v].Class != ir.Temp || f.Values[v].Hint == nil {
			continue
		}
		switch hint := hintOf(f, v); hint.Kind {
		case hints.Unknown:
			return "the type of an operand is not known"
		case hints.Union:
			return "an operand may be any of " + hint.String()
		}
	}
	return "it has no faster form for these types"
}
