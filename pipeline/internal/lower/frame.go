package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// layout is what a code object says of its variables. It starts as the scope's
// own, to which a definition may add names that no source spells.
type layout struct {
	identity
	firstLine          int
	varNames, cellVars []string
	// cells are the cell variables that the scope has no symbols for.
	cells, closure []*scope.Symbol
	// positional counts the parameters of code that has no def or lambda.
	positional int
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

// frame is the state of lowering one function, class body or module body.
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
	// reached is the variable that lists the conditional annotations that have run.
	reached *scope.Symbol
}

func (l *lowering) layoutOf(s *scope.Scope, firstLine int) layout {
	shape := layout{identity: identity{scope: s}, firstLine: firstLine, varNames: s.VarNames, cellVars: s.CellVars, closure: s.Closure}
	for _, cell := range [...]*scope.Symbol{s.ClassCell, s.ClassDict} {
		if cell != nil {
			shape.cells = append(shape.cells, cell)
		}
	}
	shows := func(inner *scope.Scope) bool { return inner.Inlined && l.reflective[inner] }
	if !s.IsFunction() && !slices.ContainsFunc(s.Children, shows) {
		// Only comprehensions have variables here, and they will use hidden slots.
		shape.varNames, shape.cellVars = nil, nil
		for _, cell := range shape.cells {
			shape.cellVars = append(shape.cellVars, cell.Name)
		}
	}
	if s.IsFunction() && s.Kind != scope.Function && s.Kind != scope.Lambda {
		for _, symbol := range s.Symbols {
			if symbol.Param {
				shape.positional++
			}
		}
	}
	return shape
}

// describe adds a function with no code yet.
func (l *lowering) describe(kind ir.FuncKind, shape layout) *ir.Func {
	s := shape.scope
	fn := l.module.NewFunc(kind, s.Node)
	fn.Name, fn.QualName, fn.FirstLine = s.Name, s.QualName, shape.firstLine
	fn.Flags, fn.Reflective = l.flagsOf(s), l.reflective[s]
	fn.VarNames, fn.CellVars, fn.ArgCount = shape.varNames, shape.cellVars, shape.positional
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
	switch s.Kind {
	case scope.Module:
		kind = ir.ModuleBody
	case scope.Class:
		kind = ir.ClassBody
	}
	f := &frame{
		lowering: l, fn: l.describe(kind, shape), host: s, scope: s, handler: &handler{},
		named: map[string]ir.Value{}, slots: map[*scope.Symbol]ir.Value{}, temps: map[string]ir.Value{},
	}
	l.codes[shape.identity] = &code{f.fn, shape.closure}
	f.start(f.newBlock())
	line := int32(shape.firstLine)
	entry := f.position(ir.Position{Line: line, EndLine: line})
	f.declare(shape)
	f.makeCells(shape, entry)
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
			f.named[name] = f.fn.NewLocal(name, parameters[i])
		case f.named[name] == ir.NoValue:
			f.named[name] = f.fn.NewLocal(name, nil)
		}
	}
	for _, symbol := range f.ownVariables(shape) {
		if slot := f.named[symbol.Name]; slot != ir.NoValue {
			f.slots[symbol] = slot
		}
	}
	for _, variable := range shape.closure {
		f.slots[variable] = f.fn.NewLocal(variable.Name, nil)
	}
}

func (f *frame) ownVariables(shape layout) []*scope.Symbol {
	if f.host.IsFunction() {
		return variablesOf(f.host)
	}
	return shape.cells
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

func (f *frame) makeCells(shape layout, at int32) {
	for _, symbol := range f.ownVariables(shape) {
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
