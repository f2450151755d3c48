package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// define gives the function or class of a definition, without binding its name.
func (f *frame) define(n *python.Node, firstLine int) ir.Value {
	if n.Kind != python.ClassDef {
		return f.function(n, firstLine)
	}
	if scope.TypeParamsOf(n) == nil {
		return f.class(n, firstLine, nil)
	}
	return f.generic(n, firstLine, nil, func(g *frame, parameters ir.Value) ir.Value {
		g.store(g.at(n), g.host.Lookup(".type_params"), parameters)
		return g.class(n, firstLine, g.standIn(g.op(g.at(n), ir.GenericBase, parameters)))
	})
}

// closure makes a function object. n is the node that it stands for.
func (f *frame) closure(n *python.Node, c *code, defaults, keywordDefaults, annotations ir.Value) ir.Value {
	operands := []ir.Value{f.fn.CodeOf(c.fn), defaults, keywordDefaults, annotations}
	for _, origin := range c.closure {
		operands = append(operands, f.cellOf(origin))
	}
	// The hint on a def or a lambda is of what it returns, so it is not this value's.
	return f.op(f.at(n), ir.MakeFunction, operands...)
}

func (f *frame) function(n *python.Node, firstLine int) ir.Value {
	defaults := []ir.Value{f.positionalDefaults(n), f.keywordDefaults(n)}
	if scope.TypeParamsOf(n) == nil {
		annotations := f.signatureAnnotations(n, firstLine)
		return f.closure(n, f.functionCode(n, firstLine), defaults[0], defaults[1], annotations)
	}
	names := []string{".defaults", ".kwdefaults"}
	var passed []argument
	for i, value := range defaults {
		if value != f.fn.Null() {
			passed = append(passed, argument{names[i], value})
		}
	}
	return f.generic(n, firstLine, passed, func(g *frame, parameters ir.Value) ir.Value {
		annotations := g.signatureAnnotations(n, firstLine)
		for i, name := range names {
			if defaults[i] = g.fn.Null(); g.named[name] != ir.NoValue {
				defaults[i] = g.pure(ir.LoadBound, g.named[name])
			}
		}
		function := g.closure(n, g.functionCode(n, firstLine), defaults[0], defaults[1], annotations)
		g.op(g.at(n), ir.SetTypeParams, function, parameters)
		return function
	})
}

func (f *frame) positionalDefaults(n *python.Node) ir.Value {
	if defaults := n.Get(python.FArgs).List(python.FDefaults); len(defaults) > 0 {
		return f.tuple(n, defaults)
	}
	return f.fn.Null()
}

func (f *frame) keywordDefaults(n *python.Node) ir.Value {
	args := n.Get(python.FArgs)
	var pairs []ir.Value
	for i, value := range args.List(python.FKwDefaults) {
		if value.Kind != python.Item {
			pairs = append(pairs, f.mangled(args.List(python.FKwonlyargs)[i], python.FArg), f.expression(value))
		}
	}
	if len(pairs) == 0 {
		return f.fn.Null()
	}
	return f.op(f.at(n), ir.BuildDict, pairs...)
}

func (l *lowering) functionCode(n *python.Node, firstLine int) *code {
	return l.compile(l.layoutOf(scope.Of(n), firstLine), func(g *frame) ir.Value {
		args, fn := n.Get(python.FArgs), g.fn
		fn.PosOnlyCount, fn.KwOnlyCount = len(args.List(python.FPosonlyargs)), len(args.List(python.FKwonlyargs))
		fn.ArgCount = fn.PosOnlyCount + len(args.List(python.FArgs))
		if args.Get(python.FVararg) != nil {
			fn.Flags |= ir.FlagVarArgs
		}
		if args.Get(python.FKwarg) != nil {
			fn.Flags |= ir.FlagVarKeywords
		}
		if n.Kind != python.Lambda {
			g.statements(n.List(python.FBody))
			return g.none()
		}
		return g.expression(n.Get(python.FBody))
	})
}

func (f *frame) docstring(n *python.Node) {
	if !f.host.IsFunction() {
		f.store(f.at(n), f.implicit("__doc__"), f.fn.Const(f.docText(n)))
		return
	}
	f.fn.Doc = f.docText(n)
	if f.minor >= 14 {
		f.fn.Flags |= flagHasDocstring
	}
}

// class runs a class statement. genericBase, if not nil, follows the bases as written.
func (f *frame) class(n *python.Node, firstLine int, genericBase *python.Node) ir.Value {
	builder := f.op(f.at(n), ir.LoadBuildClass)
	body := f.closure(n, f.classCode(n, firstLine), f.fn.Null(), f.fn.Null(), f.fn.Null())
	args := slices.Concat([]*python.Node{f.standIn(body), python.NewConstant(n.Str(python.FName))}, n.List(python.FBases))
	if genericBase != nil {
		args = append(args, genericBase)
	}
	made := f.callValue(n, builder, args, n.List(python.FKeywords))
	if class := facts.ClassOf(scope.Of(n)); class != nil && len(class.Later) > 0 {
		names := slices.Concat([]string{class.Scope.QualName}, class.Hot, class.Later)
		f.op(f.at(n), ir.ReserveAttributes, made, f.fn.Const(f.fn.Module.Constants.Names(names)))
	}
	return made
}

func (l *lowering) classCode(n *python.Node, firstLine int) *code {
	class := scope.Of(n)
	shape := l.layoutOf(class, firstLine)
	reached := l.addReachedCell(&shape)
	return l.compile(shape, func(g *frame) ir.Value {
		at := g.lastPosition
		set := func(name string, value ir.Value) { g.store(at, g.implicit(name), value) }
		set("__module__", g.load(nil, at, g.implicit("__name__")))
		set("__qualname__", g.fn.Str(class.QualName))
		if g.minor >= 13 {
			set("__firstlineno__", g.integer(firstLine))
		}
		if parameters := class.Lookup(".type_params"); parameters != nil {
			set("__type_params__", g.load(nil, at, parameters))
		}
		if class.ClassDict != nil {
			g.store(at, class.ClassDict, g.pure(ir.Namespace))
		}
		g.reached = reached
		g.startAnnotations()
		g.statements(n.List(python.FBody))

		at = ir.NoPosition
		g.defineAnnotate("__annotate_func__")
		if g.minor >= 13 {
			set("__static_attributes__", g.fn.Const(g.pool.Names(class.StaticAttributes)))
		}
		if class.ClassDict != nil {
			set("__classdictcell__", g.cellOf(class.ClassDict))
		}
		if class.ClassCell == nil {
			return g.none()
		}
		set("__classcell__", g.cellOf(class.ClassCell))
		return g.cellOf(class.ClassCell)
	})
}
