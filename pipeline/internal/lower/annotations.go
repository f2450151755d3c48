package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// annotation is one entry of __annotations__.
type annotation struct {
	name  string
	value *python.Node
}

// signatureAnnotations gives what MakeFunction takes for the annotations of a def.
func (f *frame) signatureAnnotations(n *python.Node, firstLine int) ir.Value {
	args := n.Get(python.FArgs)
	positional := slices.Concat(args.List(python.FArgs), args.List(python.FPosonlyargs))
	if f.minor >= 15 {
		positional = slices.Concat(args.List(python.FPosonlyargs), args.List(python.FArgs))
	}
	var all []annotation
	for _, arg := range slices.Concat(positional, []*python.Node{args.Get(python.FVararg)}, args.List(python.FKwonlyargs), []*python.Node{args.Get(python.FKwarg)}) {
		if value := arg.Get(python.FAnnotation); value != nil {
			all = append(all, annotation{f.scope.Mangle(arg.Str(python.FArg)), value})
		}
	}
	if value := n.Get(python.FReturns); value != nil {
		all = append(all, annotation{"return", value})
	}
	pairs := func(g *frame) (values []ir.Value) {
		for _, a := range all {
			values = append(values, g.fn.Str(a.name), g.starrable(a.value))
		}
		return values
	}
	switch {
	case len(all) == 0:
		return f.fn.Null()
	case f.minor < 14:
		values := pairs(f)
		return f.tupleOf(f.at(n), values)
	}
	within := scope.AnnotationsOf(n)
	if within == nil {
		// Annotations that are kept as text need no names, so have no scope yet.
		within = &scope.Scope{
			Kind: scope.Annotations, Name: "__annotate__", QualName: scope.Of(n).QualName + ".__annotate__",
			Node: n, Parent: f.scope, VarNames: []string{".format"},
		}
	}
	return f.annotateFunction(n, f.layoutOf(within, firstLine), func(g *frame) ir.Value {
		values := pairs(g)
		return g.op(g.at(n), ir.BuildDict, values...)
	})
}

func (f *frame) annotateFunction(n *python.Node, shape layout, body func(*frame) ir.Value) ir.Value {
	shape.positional = 1
	c := f.compile(shape, func(g *frame) ir.Value {
		g.checkFormat()
		// Its signature shows a name that no annotation could have read it by.
		g.fn.VarNames = append([]string{"format"}, g.fn.VarNames[1:]...)
		return body(g)
	})
	return f.closure(n, c, f.fn.Null(), f.fn.Null(), f.fn.Null())
}

func (f *frame) checkFormat() {
	f.fn.PosOnlyCount = 1
	f.op(f.lastPosition, ir.CheckAnnotateFormat, f.pure(ir.LoadBound, f.named[".format"]))
}

// annotate lowers the annotation of a variable.
func (f *frame) annotate(n *python.Node) {
	name := n.Str(python.FName)
	switch {
	case f.host.IsFunction():
	case f.minor >= 14 && !f.host.FutureAnnotations:
		if number, conditional := f.conditionals[n]; conditional {
			f.op(f.at(n), ir.SetAdd, f.loadReached(f.at(n), f.reached), f.integer(number))
		}
	case name == "":
		f.expression(n.Get(python.FAnnotation))
	default:
		value := f.expression(n.Get(python.FAnnotation))
		all := f.op(f.at(n), ir.LoadName, f.fn.Str("__annotations__"))
		f.op(f.at(n), ir.SetItem, all, f.mangled(n, python.FName), value)
	}
}

// reachedName is the set of the numbers of the conditional annotations that have run.
// It is a global of a module and a cell of a class.
const reachedName = "__conditional_annotations__"

// addReachedCell gives a class that cell, if it needs it.
func (l *lowering) addReachedCell(shape *layout) *scope.Symbol {
	if !slices.ContainsFunc(l.deferred[shape.scope], func(n *python.Node) bool { _, is := l.conditionals[n]; return is }) {
		return nil
	}
	cell := &scope.Symbol{Name: reachedName, Scope: shape.scope, Binding: scope.Cell}
	cell.Origin, l.inCell[cell] = cell, true
	shape.cells, shape.cellVars = append(shape.cells, cell), append(slices.Clone(shape.cellVars), cell.Name)
	return cell
}

func (f *frame) startAnnotations() {
	if f.host.Kind == scope.Module && len(f.deferred[f.host]) > 0 {
		f.reached = f.implicit(reachedName)
	}
	if f.reached != nil {
		f.store(f.lastPosition, f.reached, f.op(f.lastPosition, ir.BuildSet))
	}
}

func (f *frame) loadReached(at int32, reached *scope.Symbol) ir.Value {
	if f.inCell[reached] {
		return f.loadVariable(nil, at, reached)
	}
	return f.op(at, ir.LoadGlobal, f.fn.Str(reachedName))
}

// defineAnnotate binds the function that evaluates the annotations of a class or module.
func (f *frame) defineAnnotate(name string) {
	all := f.deferred[f.host]
	if len(all) == 0 {
		return
	}
	shape := f.layoutOf(scope.AnnotationsOf(f.host.Node), f.fn.FirstLine)
	if f.inCell[f.reached] {
		shape.closure = append(slices.Clone(shape.closure), f.reached)
	}
	function := f.annotateFunction(all[0], shape, func(g *frame) ir.Value {
		result := g.op(g.lastPosition, ir.BuildDict)
		for _, n := range all {
			next := g.newBlock()
			if number, conditional := g.conditionals[n]; conditional {
				g.when(g.op(g.at(n), ir.Contains, g.loadReached(g.at(n), f.reached), g.integer(number)), next)
			}
			value := g.expression(n.Get(python.FAnnotation))
			g.op(g.at(n), ir.DictAdd, result, g.mangled(n, python.FName), value)
			g.leadTo(next)
		}
		return result
	})
	f.store(f.lastPosition, f.implicit(name), function)
}
