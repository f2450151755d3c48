package prove

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Any code that a function runs may assign its variables through the frame. So the compiler
// can count on their values only in its opening: the statements before the first that may run any.

const positionalNote = "positional"

// noteOpenings notes what more is proved in the openings of the functions within a scope.
func (p *Prover) noteOpenings(s *scope.Scope) {
	for _, child := range s.Children {
		p.noteOpenings(child)
	}
	if s.Kind != scope.Function {
		return
	}
	noting, result := &frame{Prover: p, visit: noteProof, skipsFunctions: true}, nothing
	for _, n := range s.Node.List(python.FBody) {
		if pure, _ := p.root.statement(n, &result); !pure || rebinds(n) {
			p.notePositions(n.Get(python.FValue))
			return
		}
		noting.within(n)
	}
}

// rebinds reports a statement that may replace a variable's value, whose finaliser could then run.
func rebinds(statement *python.Node) (found bool) {
	statement.Walk(func(n *python.Node) bool {
		symbol := scope.SymbolOf(n)
		found = found || symbol != nil && n.Ctx() != python.Load && (symbol.Origin.Stores > 1 || symbol.Origin != symbol) || n.Kind == python.For
		return !found && !n.Is(python.FunctionDef, python.Lambda)
	})
	return found
}

// notePositions is for the expression that ends an opening. If that is a call with pure
// arguments, nothing has run before the callee that could change it.
func (p *Prover) notePositions(call *python.Node) {
	keywords := call.List(python.FKeywords)
	if !call.Is(python.Call) || len(keywords) == 0 {
		return
	}
	operands := append([]*python.Node{call.Get(python.FFunc)}, call.List(python.FArgs)...)
	for _, keyword := range keywords {
		operands = append(operands, keyword.Get(python.FValue))
	}
	values, pure := p.root.all(operands)
	if !pure || values[0].types != function || len(values[0].functions) != 1 {
		return
	}
	callee, given := values[0].functions[0], len(operands)-1
	bound, ok := reach.Bind(callee, call)
	if !ok || given > len(reach.PositionalParameters(callee)) || slices.ContainsFunc(bound[:given], func(a reach.Argument) bool { return a.IsDefault }) {
		return
	}
	for _, keyword := range keywords {
		keyword.SetNote(positionalNote, slices.IndexFunc(bound, func(a reach.Argument) bool { return a.Value == keyword.Get(python.FValue) }))
	}
}

// PositionOf returns the position of the parameter that a keyword argument is proved to fill.
// It is known for all of a call's keywords or for none. If it is, every argument is pure, and
// together with the positional ones they leave no gap.
func PositionOf(keyword *python.Node) (position int, known bool) {
	position, known = keyword.Note(positionalNote).(int)
	return position, known
}
