package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// layout is what a code object says of its variables.
type layout struct {
	identity
	// code is nil if the target has none, and the names are then the scope's own.
	code               *bytecode.Code
	firstLine          int
	varNames, cellVars []string
	closure            []*scope.Symbol
}

// identity tells functions apart. A rule may copy a comprehension and change the copy,
// so there the scope alone is not enough.
type identity struct {
	scope  *scope.Scope
	nested *python.Node
}

// code is a function that has been lowered, with the variables that it closes over.
type code struct {
	fn      *ir.Func
	closure []*scope.Symbol
}

// frame is the state of lowering one function or module body.
type frame struct {
	*lowering
	fn *ir.Func
	// host is the scope of fn, and scope that or an inline comprehension's.
	host, scope *scope.Scope
	named       map[string]ir.Value
	// slots has the local of each variable, by its origin.
	slots map[*scope.Symbol]ir.Value
	temps map[string]ir.Value

	block  *ir.Block
	placed []*ir.Block
	// inlineFrame is the Scope of the positions being made.
	inlineFrame  int32
	lastPosition int32

	handler *handler
	region  *region
	// caught and outermost are the values of the intrinsics of those names.
	caught, outermost ir.Value
	// sink, if set, takes the items of a generator expression that runs inline.
	sink func(item ir.Value)
	// drained counts those that are being lowered.
	drained int
	// tries counts the try statements around the code being lowered.
	tries int
}

func (l *lowering) layoutOf(s *scope.Scope, firstLine int) layout {
	return l.layoutAt(s, bytecode.SpanOf(l.tree, s.Node), firstLine)
}

// layoutAt is for a scope whose code the target loads at some span.
func (l *lowering) layoutAt(s *scope.Scope, definition bytecode.Span, firstLine int) layout {
	shape := layout{identity: identity{scope: s}, firstLine: firstLine, varNames: s.VarNames, cellVars: s.CellVars, closure: s.Closure}
	switch known := l.options.Bytecode; {
	case known == nil:
	case s.Kind == scope.Module:
		shape.code = known.Codes[0]
	default:
		shape.code = known.Find(s.Name, definition)
	}
	if shape.code == nil {
		return shape
	}
	shape.varNames, shape.cellVars, shape.closure = shape.code.VarNames, shape.code.CellVars, nil
	for _, name := range shape.code.FreeVars {
		at := slices.Index(s.FreeVars, name)
		if at < 0 {
			l.refuse(s.Node, "internal error in pleach: Python takes %s for a free variable here", name)
		}
		shape.closure = append(shape.closure, s.Closure[at])
	}
	return shape
}

// describe adds a function with no code yet.
func (l *lowering) describe(kind ir.FuncKind, shape layout) *ir.Func {
	s := shape.scope
	fn := l.module.NewFunc(kind, l.options.Hints.Function(s))
	fn.Name, fn.QualName, fn.FirstLine = s.Name, s.QualName, shape.firstLine
	fn.Flags, fn.Reflective = flagsOf(s), l.reflective[s]
	fn.Code, fn.VarNames, fn.CellVars = shape.code, shape.varNames, shape.cellVars
	for _, variable := range shape.closure {
		fn.FreeVars = append(fn.FreeVars, variable.Name)
	}
	return fn
}

// compile lowers a scope as a function of its own. body gives what it returns at its end.
func (l *lowering) compile(shape layout, body func(*frame) ir.Value) *code {
	s := shape.scope
	if known := l.codes[shape.identity]; known != nil {
		return known
	}
	kind := ir.Function
	if s.Kind == scope.Module {
		kind = ir.ModuleBody
	}
	f := &frame{
		lowering: l, fn: l.describe(kind, shape), host: s, scope: s, handler: &handler{},
		named: map[string]ir.Value{}, slots: map[*scope.Symbol]ir.Value{}, temps: map[string]ir.Value{},
	}
	l.codes[shape.identity] = &code{f.fn, shape.closure}
	if f.fn.Interpreted = l.whyInterpreted(shape); f.fn.Interpreted != "" && kind == ir.Function {
		return l.codes[shape.identity]
	}
	f.start(f.newBlock())
	line := int32(shape.firstLine)
	entry := f.position(ir.Position{Line: line, EndLine: line})
	f.declare(shape)
	f.makeCells(entry)
	f.returnValue(body(f))
	if f.handler.pending != nil {
		f.start(f.handler.pending)
		f.block.Exit = ir.Unwind
	}
	f.finish()
	return l.codes[shape.identity]
}

// declare gives each variable its slot, in the order of the code object.
func (f *frame) declare(shape layout) {
	var parameters []*python.Node
	if f.host.Kind == scope.Function || f.host.Kind == scope.Lambda {
		parameters = scope.Parameters(f.host.Node)
	}
	for i, name := range slices.Concat(shape.varNames, shape.cellVars) {
		switch {
		case i < len(parameters):
			f.named[name] = f.fn.NewLocal(name, f.options.Hints.TypeOf(parameters[i]))
		case f.named[name] == ir.NoValue:
			f.named[name] = f.fn.NewLocal(name, nil)
		}
	}
	for _, variable := range shape.closure {
		f.slots[variable] = f.fn.NewLocal(variable.Name, nil)
	}
	for _, symbol := range f.ownVariables() {
		// The code object lacks a variable that only unreachable code names.
		if f.slots[symbol] = f.named[symbol.Name]; f.slots[symbol] == ir.NoValue {
			f.slots[symbol] = f.fn.NewLocal(symbol.Name, nil)
		}
	}
}

// ownVariables are those that the frame holds. A module's are in its namespace.
func (f *frame) ownVariables() []*scope.Symbol {
	if f.host.IsFunction() {
		return variablesOf(f.host)
	}
	return nil
}

func variablesOf(s *scope.Scope) []*scope.Symbol {
	var own []*scope.Symbol
	for _, symbol := range s.Symbols {
		if symbol.Origin == symbol {
			own = append(own, symbol)
		}
	}
	return own
}

func (f *frame) makeCells(at int32) {
	for _, symbol := range f.ownVariables() {
		switch slot := f.slots[symbol]; {
		case !f.inCell[symbol]:
		case symbol.Param:
			f.op(at, ir.Store, slot, f.op(at, ir.MakeCell, f.op(at, ir.LoadBound, slot)))
		default:
			f.op(at, ir.Init, slot, f.op(at, ir.MakeCell, f.fn.Null()))
		}
	}
}

// finish keeps the blocks that can be reached, in the order in which they were written.
func (f *frame) finish() {
	const unreached, reached = 0, 1
	work := []*ir.Block{f.placed[0]}
	work[0].Index = reached
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		b.Successors(func(next *ir.Block) {
			if next.Index == unreached {
				next.Index, work = reached, append(work, next)
			}
		})
	}
	f.fn.Blocks = slices.DeleteFunc(f.placed, func(b *ir.Block) bool { return b.Index == unreached })
	for i, b := range f.fn.Blocks {
		b.Index = i
	}
}
