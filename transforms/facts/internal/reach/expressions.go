package reach

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/scope"
)

func (w *walker) expressions(list []*python.Node) {
	for _, n := range list {
		w.expression(n)
	}
}

func (w *walker) children(n *python.Node) {
	for _, child := range n.Children() {
		if child.IsStmt() {
			w.statement(child)
		} else {
			w.expression(child)
		}
	}
}

func (w *walker) expression(n *python.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case python.Constant:
	case python.Name:
		switch n.Ctx() {
		case python.Store:
			w.write(n, nil)
		case python.Del:
			w.unbind(n)
		default:
			w.read(n)
		}
	case python.Attribute:
		w.expression(n.Get(python.FValue))
		if n.Ctx() != python.Load {
			w.StoredAttributes = append(w.StoredAttributes, n)
		} else {
			w.LoadedAttributes = append(w.LoadedAttributes, n)
		}
	case python.NamedExpr:
		w.expression(n.Get(python.FValue))
		w.write(n.Get(python.FTarget), n.Get(python.FValue))
	case python.Dict:
		values := n.List(python.FValues)
		for i, key := range n.List(python.FKeys) {
			w.expression(key)
			w.expression(values[i])
		}
	case python.BoolOp:
		w.shortCircuit(n.List(python.FValues), func(value *python.Node) { w.assume(value, n.Op() == python.And) })
	case python.Compare:
		w.expression(n.Get(python.FLeft))
		w.shortCircuit(n.List(python.FComparators), func(*python.Node) {})
	case python.IfExp:
		w.conditional(n)
	case python.Lambda:
		w.signature(n)
		w.body(n)
	case python.ListComp, python.SetComp, python.DictComp, python.GeneratorExp:
		w.comprehension(n)
	default:
		w.children(n)
	}
}

// shortCircuit walks operands after any of which evaluation may stop.
func (w *walker) shortCircuit(operands []*python.Node, goOn func(operand *python.Node)) {
	var end join
	for i, operand := range operands {
		w.expression(operand)
		w.arrive(&end)
		if i < len(operands)-1 {
			goOn(operand)
		}
	}
	w.resume(&end)
}

func (w *walker) conditional(n *python.Node) {
	var end join
	for ; n.Is(python.IfExp); n = n.Get(python.FOrelse) {
		test := n.Get(python.FTest)
		w.expression(test)
		fork := w.mark()
		w.assume(test, true)
		w.expression(n.Get(python.FBody))
		w.arrive(&end)
		w.restore(fork)
		w.assume(test, false)
	}
	w.expression(n)
	w.arrive(&end)
	w.resume(&end)
}

func (w *walker) comprehension(n *python.Node) {
	clauses := n.List(python.FGenerators)
	if len(clauses) > 0 {
		w.expression(clauses[0].Get(python.FIter))
	}
	turn := func() {
		for i, clause := range clauses {
			if i > 0 {
				w.expression(clause.Get(python.FIter))
			}
			w.assign(clause, clause.Get(python.FTarget), nil)
			for _, test := range clause.List(python.FIfs) {
				w.expression(test)
				w.assume(test, true)
			}
		}
		w.expression(n.Get(python.FElt))
		w.expression(n.Get(python.FKey))
		w.expression(n.Get(python.FValue))
	}
	if n.Kind == python.GeneratorExp {
		w.apart(turn)
		return
	}
	// Only := can change what is outside, and a turn may end after any test.
	heads := w.openLoop(n)
	start := w.mark()
	turn()
	w.interrupt(start, w.mark())
	w.closeLoop(heads)
	w.restore(start)
}

// assume records that a test, which has just been walked, had an outcome.
func (w *walker) assume(test *python.Node, outcome bool) {
	if test == nil {
		return
	}
	switch test.Kind {
	case python.Constant:
		if text := test.Str(python.FValue); !outcome && test.Str(python.FType) != "str" && (text == "True" || text == "1") {
			w.unreachable = true
		}
	case python.UnaryOp:
		if test.Op() == python.Not {
			w.assume(test.Get(python.FOperand), !outcome)
		}
	case python.BoolOp:
		if outcome == (test.Op() == python.And) {
			for _, value := range test.List(python.FValues) {
				w.assume(value, outcome)
			}
		}
	default:
		subject := Subject(test)
		if subject == nil || subject == test && !outcome {
			return
		}
		symbol := scope.SymbolOf(subject)
		if symbol == nil || !followed(symbol) || !symbol.Origin.Scope.IsFunction() {
			return
		}
		v := w.variable(symbol)
		// A later operand may have rebound the name with :=.
		if tested := w.Reads.Of(subject); tested != nil && tested.Plain() == v.current.Plain() && v.current.depth < maxNarrowing {
			d := w.newDef(Narrowed, v.symbol, v.current)
			d.Node, d.Outcome, d.depth = test, outcome, v.current.depth+1
			w.set(v, d)
		}
	}
}

// maxNarrowing bounds the tests that are remembered of one value.
const maxNarrowing = 8

// Subject returns the name whose type a test tells about, or nil. The tests are
// x, x is None, isinstance(x, T) and type(x) is T, and their negations.
func Subject(test *python.Node) *python.Node {
	subject := test
	firstArgument := func(call *python.Node, function string, count int) *python.Node {
		if args := call.List(python.FArgs); len(args) == count && call.Get(python.FFunc).Str(python.FID) == function {
			return args[0]
		}
		return nil
	}
	switch test.Kind {
	case python.Call:
		subject = firstArgument(test, "isinstance", 2)
	case python.Compare:
		ops, left := test.List(python.FOps), test.Get(python.FLeft)
		switch {
		case len(ops) != 1:
		case left.Kind == python.Call && ops[0].Is(python.Is, python.IsNot, python.Eq, python.NotEq):
			subject = firstArgument(left, "type", 1)
		case ops[0].Is(python.Is, python.IsNot) && test.List(python.FComparators)[0].Str(python.FType) == "NoneType":
			subject = left
		}
	}
	if subject.Is(python.Name) {
		return subject
	}
	return nil
}
