package lower

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// argument is a value that the scope of type parameters gets from outside.
type argument struct {
	name  string
	value ir.Value
}

// generic calls the function in which a definition's type parameters live. body
// gives the thing defined, from the tuple of those parameters.
func (f *frame) generic(n *python.Node, firstLine int, passed []argument, body func(g *frame, parameters ir.Value) ir.Value) ir.Value {
	shape := f.layoutOf(scope.TypeParamsOf(n), firstLine)
	var names []string
	var values []ir.Value
	for _, arg := range passed {
		names, values = append(names, arg.name), append(values, arg.value)
	}
	shape.varNames, shape.positional = append(names, shape.varNames...), len(passed)
	c := f.compile(shape, func(g *frame) ir.Value {
		var parameters []ir.Value
		for _, parameter := range n.List(python.FTypeParams) {
			parameters = append(parameters, g.typeParameter(parameter))
		}
		return body(g, g.tupleOf(g.at(n), parameters))
	})
	function := f.closure(n, c, f.fn.Null(), f.fn.Null(), f.fn.Null())
	return f.op(f.at(n), ir.Call, append([]ir.Value{function, f.fn.Null()}, values...)...)
}

func (f *frame) typeParameter(n *python.Node) ir.Value {
	name := f.fn.Str(n.Str(python.FName))
	var parameter ir.Value
	switch bound := n.Get(python.FBound); {
	case n.Kind == python.ParamSpec:
		parameter = f.op(f.at(n), ir.MakeParamSpec, name)
	case n.Kind == python.TypeVarTuple:
		parameter = f.op(f.at(n), ir.MakeTypeVarTuple, name)
	case bound == nil:
		parameter = f.op(f.at(n), ir.MakeTypeVar, name, f.fn.Null(), f.fn.Bool(false))
	default:
		thunk := f.thunk(bound)
		parameter = f.op(f.at(n), ir.MakeTypeVar, name, thunk, f.fn.Bool(scope.Of(bound).Node.Kind == python.Tuple))
	}
	if value := n.Get(python.FDefaultValue); value != nil {
		thunk := f.thunk(value)
		f.op(f.at(n), ir.SetTypeDefault, parameter, thunk)
	}
	f.store(f.at(n), f.symbolOf(n), parameter)
	return parameter
}

// valueFormat is annotationlib.Format.VALUE.
const valueFormat = 1

func (f *frame) thunk(n *python.Node) ir.Value {
	c := f.compile(f.layoutOf(scope.Of(n), f.lineOf(n)), func(g *frame) ir.Value {
		if g.minor >= 14 {
			g.checkFormat()
		}
		return g.starrable(n.Get(python.FValue))
	})
	defaults := f.fn.Null()
	if f.minor >= 14 {
		defaults = f.fn.Const(f.pool.Tuple(f.pool.Int(valueFormat)))
	}
	return f.closure(n, c, defaults, f.fn.Null(), f.fn.Null())
}

// starrable evaluates an annotation or a default, where *Ts stands for its one item.
func (f *frame) starrable(n *python.Node) ir.Value {
	if !isStarred(n) {
		return f.expression(n)
	}
	iterable := f.expression(n.Get(python.FValue))
	return f.results([]*python.Node{nil}, f.at(n), ir.Unpack, iterable)[0]
}

func (f *frame) typeAlias(n *python.Node) ir.Value {
	alias := func(g *frame, parameters ir.Value) ir.Value {
		thunk := g.thunk(n.Get(python.FValue))
		return g.op(g.at(n), ir.MakeTypeAlias, g.fn.Str(n.Get(python.FName).Str(python.FID)), parameters, thunk)
	}
	if scope.TypeParamsOf(n) == nil {
		return alias(f, f.none())
	}
	return f.generic(n, f.lineOf(n), nil, alias)
}
