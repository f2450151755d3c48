package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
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
	var all []annotation
	for _, arg := range slices.Concat(positional, []*python.Node{args.Get(python.FVararg)}, args.List(python.FKwonlyargs), []*python.Node{args.Get(python.FKwarg)}) {
		if value := arg.Get(python.FAnnotation); value != nil {
			all = append(all, annotation{f.scope.Mangle(arg.Str(python.FArg)), value})
		}
	}
	if value := n.Get(python.FReturns); value != nil {
		all = append(all, annotation{"return", value})
	}
	switch {
	case len(all) == 0:
		return f.fn.Null()
	case f.minor >= 14:
		return f.plainClosure(n, f.auxiliary(f.layoutOf(f.annotationScope(n), firstLine)))
	}
	var pairs []ir.Value
	for _, a := range all {
		pairs = append(pairs, f.fn.Str(a.name), f.starrable(a.value))
	}
	return f.tupleOf(f.at(n), pairs)
}

func (f *frame) annotationScope(n *python.Node) *scope.Scope {
	if within := scope.AnnotationsOf(n); within != nil {
		return within
	}
	// Annotations that are kept as text need no names, so have no scope yet.
	return &scope.Scope{Kind: scope.Annotations, Name: "__annotate__", QualName: scope.Of(n).QualName + ".__annotate__", Node: n, Parent: f.scope}
}

// starrable evaluates an annotation, where *Ts stands for its one item.
func (f *frame) starrable(n *python.Node) ir.Value {
	if !isStarred(n) {
		return f.expression(n)
	}
	iterable := f.expression(n.Get(python.FValue))
	return f.results([]*python.Node{nil}, f.at(n), ir.Unpack, iterable)[0]
}

// annotate lowers the annotation of a variable.
func (f *frame) annotate(n *python.Node) {
	name := n.Str(python.FName)
	switch {
	case f.host.IsFunction():
	case f.minor >= 14 && !f.host.FutureAnnotations:
		if number, isListed := f.deferred[n]; isListed {
			f.op(f.at(n), ir.SetAdd, f.op(f.at(n), ir.LoadGlobal, f.fn.Str(reachedName)), f.integer(number))
		}
	case name == "":
		f.expression(n.Get(python.FAnnotation))
	default:
		value := f.expression(n.Get(python.FAnnotation))
		all := f.op(f.at(n), ir.LoadName, f.fn.Str("__annotations__"))
		f.op(f.at(n), ir.SetItem, all, f.mangled(n, python.FName), value)
	}
}

// reachedName is the global that has the numbers of the module's annotations that have run.
const reachedName = "__conditional_annotations__"

// startAnnotations binds the function that evaluates a module's annotations, from 3.14.
func (f *frame) startAnnotations() {
	if len(f.deferred) == 0 {
		return
	}
	at, module := f.lastPosition, f.host.Node
	function := f.plainClosure(module, f.auxiliary(f.layoutAt(scope.AnnotationsOf(module), bytecode.Span{}, 1)))
	f.op(at, ir.StoreGlobal, f.fn.Str("__annotate__"), function)
	f.op(at, ir.StoreGlobal, f.fn.Str(reachedName), f.op(at, ir.BuildSet))
}
