package annotate

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Notes gathers what the compiler does to one module. This file is all that reads the IR.
type Notes struct {
	functions map[functionID]*compiledFunction
	// hints has the likely type of each expression.
	hints map[span]*hints.Type
	rules []firing
	// usualC is by line, for the path that is expected to run. otherC has that of exception handlers.
	usualC, otherC map[int]*strings.Builder
}

// NewNotes returns empty notes.
func NewNotes() *Notes {
	return &Notes{
		functions: map[functionID]*compiledFunction{}, hints: map[span]*hints.Type{},
		usualC: map[int]*strings.Builder{}, otherC: map[int]*strings.Builder{},
	}
}

type span struct{ line, column, endLine, endColumn int32 }

type functionID struct {
	qualName  string
	firstLine int
}

type compiledFunction struct {
	versions   int
	isBytecode bool
	note       string
	operations []operation
}

type operation struct {
	span span
	// isGuard is set for a check that deoptimises, and isStep for what takes the next item of a loop.
	isGeneric, isGuard, isStep bool
}

type firing struct {
	rule  string
	start int32
}

// RuleFired notes a match of the user's rules or the compiler's.
func (n *Notes) RuleFired(rule string, start, end int32) {
	if start >= 0 && end > start { // A node that an earlier rule made has no place.
		n.rules = append(n.rules, firing{rule, start})
	}
}

// WroteC notes the C of an operation. isUsual says that it is on the path that is expected to run.
func (n *Notes) WroteC(line int, c string, isUsual bool) {
	texts := n.otherC
	if isUsual {
		texts = n.usualC
	}
	if texts[line] == nil {
		texts[line] = &strings.Builder{}
	}
	texts[line].WriteString(c)
}

func (n *Notes) cOf(line int) string {
	for _, texts := range []map[int]*strings.Builder{n.usualC, n.otherC} {
		if texts[line] != nil {
			return texts[line].String()
		}
	}
	return ""
}

// Selected notes a module whose primitives have been chosen. Nil notes ignore it.
func (n *Notes) Selected(module *ir.Module) {
	if n == nil {
		return
	}
	for _, f := range module.Funcs {
		if f.Kind != ir.Function && f.Kind != ir.ModuleBody {
			continue
		}
		id := functionID{f.QualName, f.FirstLine}
		if f.Kind == ir.ModuleBody {
			id = moduleBody
		}
		if n.functions[id] == nil { // Lambdas that share a line share an entry.
			n.functions[id] = &compiledFunction{versions: len(f.Versions), isBytecode: !f.IsNative(), note: f.Untyped}
		}
		if f.Interpreted != "" {
			n.functions[id].note = f.Interpreted
		}
		if f.IsNative() {
			n.noteHints(f)
			n.functions[id].operations = append(n.functions[id].operations, operationsOf(f)...)
		}
	}
}

// eachOperation visits those that have a place in the source.
func eachOperation(f *ir.Func, visit func(b *ir.Block, op *ir.Op, at span)) {
	for _, b := range f.Blocks {
		for i := range b.Ops {
			if op := &b.Ops[i]; op.Pos >= 0 && int(op.Pos) < len(f.Positions) {
				p := f.Positions[op.Pos]
				visit(b, op, span{p.Line, p.Col, p.EndLine, p.EndCol})
			}
		}
	}
}

func (n *Notes) noteHints(f *ir.Func) {
	eachOperation(f, func(_ *ir.Block, op *ir.Op, at span) {
		values := op.Out
		if op.Binds() {
			values = op.Args[1:]
		}
		// The first operation at a span makes the expression's value, and later ones test it or iterate over it.
		if len(values) > 0 && f.Values[values[0]].Hint != nil && n.hints[at] == nil {
			n.hints[at] = f.Values[values[0]].Hint
		}
	})
}

// operationsOf lists those of the version that is expected to run. For the lines that this
// lacks, such as exception handlers, it lists those of the general version.
func operationsOf(f *ir.Func) (operations []operation) {
	add := func(op *ir.Op, at span) {
		prim := op.Prim
		if prim == ir.Move || prim == ir.Keep || prim == ir.Poll || prim == ir.Traceback {
			return
		}
		operations = append(operations, operation{
			span: at, isStep: prim == ir.Next || prim.Base == ir.Next, isGuard: prim.Fails == ir.IfFalse,
			isGeneric: prim.Effect == ir.RunsCode && op.OnFail != nil && !prim.Direct && prim.Fails != ir.Always && !strings.HasPrefix(prim.Name, "poll"),
		})
	}
	first := f.Bodies()[min(1, len(f.Versions))]
	expected, covered := flow.NewGraph(first).Expected(), map[int32]bool{}
	eachOperation(first, func(b *ir.Block, op *ir.Op, at span) {
		if expected[b.Index] {
			covered[at.line] = true
			add(op, at)
		}
	})
	usual := flow.NewGraph(f).Expected()
	eachOperation(f, func(b *ir.Block, op *ir.Op, at span) {
		// A typed version leaves out what it folds away, and deoptimises before a raise.
		if !covered[at.line] && (!usual[b.Index] || !b.Hot) {
			add(op, at)
		}
	})
	return operations
}
