package lower

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// define gives the function or class of a definition, without binding its name.
func (f *frame) define(n *python.Node, firstLine int) ir.Value {
	if n.Kind != python.ClassDef {
		return f.function(n, firstLine)
	}
	var made ir.Value
	body := f.classCode(n, firstLine)
	if scope.TypeParamsOf(n) != nil {
		made = f.generic(n, firstLine)
	} else {
		builder := f.op(f.at(n), ir.LoadBuildClass)
		leading := []*python.Node{f.standIn(f.plainClosure(n, body)), python.NewConstant(n.Str(python.FName))}
		made = f.callValue(n, builder, slices.Concat(leading, n.List(python.FBases)), n.List(python.FKeywords))
	}
	if names := body.fn.Reserved; names != nil {
		f.op(f.at(n), ir.ReserveAttributes, made, f.fn.Const(names))
	}
	return made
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

// plainClosure makes a function without defaults or annotations.
func (f *frame) plainClosure(n *python.Node, c *code) ir.Value {
	return f.closure(n, c, f.fn.Null(), f.fn.Null(), f.fn.Null())
}

func (f *frame) function(n *python.Node, firstLine int) ir.Value {
	defaults := []ir.Value{f.positionalDefaults(n), f.keywordDefaults(n)}
	if scope.TypeParamsOf(n) == nil {
		annotations := f.signatureAnnotations(n, firstLine)
		return f.closure(n, f.functionCode(n, firstLine), defaults[0], defaults[1], annotations)
	}
	passed := slices.DeleteFunc(defaults, func(v ir.Value) bool { return v == f.fn.Null() })
	made := f.generic(n, firstLine, passed...)
	return f.op(f.at(n), ir.Attach, f.fn.CodeOf(f.functionCode(n, firstLine).fn), made)
}

// generic calls the function in which a definition's type parameters live, and which
// gives the thing defined. It takes the defaults of a def, which are evaluated outside.
func (f *frame) generic(n *python.Node, firstLine int, defaults ...ir.Value) ir.Value {
	function := f.plainClosure(n, f.auxiliary(f.layoutOf(scope.TypeParamsOf(n), firstLine)))
	return f.op(f.at(n), ir.Call, append([]ir.Value{function, f.fn.Null()}, defaults...)...)
}

// valueFormat is annotationlib.Format.VALUE.
const valueFormat = 1

func (f *frame) typeAlias(n *python.Node) ir.Value {
	if scope.TypeParamsOf(n) != nil {
		return f.generic(n, f.lineOf(n))
	}
	value := f.auxiliary(f.layoutAt(scope.Of(n.Get(python.FValue)), bytecode.SpanOf(f.tree, n), f.lineOf(n)))
	defaults := f.fn.Null()
	if f.minor >= 14 {
		defaults = f.fn.Const(f.pool.Tuple(f.pool.Int(valueFormat)))
	}
	function := f.closure(n, value, defaults, f.fn.Null(), f.fn.Null())
	return f.op(f.at(n), ir.MakeTypeAlias, f.fn.Str(n.Get(python.FName).Str(python.FID)), function)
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

// docstring binds that of a module. A function's is in its code object.
func (f *frame) docstring(n *python.Node) {
	if !f.host.IsFunction() {
		f.op(f.at(n), ir.StoreGlobal, f.fn.Str("__doc__"), f.op(f.at(n), ir.ModuleDoc))
	}
}
