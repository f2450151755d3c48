package lower

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

func isMapping(keyword *python.Node) bool { return keyword.Str(python.FArg) == "" }

func hasStars(args, keywords []*python.Node) bool {
	return slices.ContainsFunc(args, isStarred) || slices.ContainsFunc(keywords, isMapping)
}

func (f *frame) call(n *python.Node) ir.Value {
	callee, args, keywords := n.Get(python.FFunc), n.List(python.FArgs), n.List(python.FKeywords)
	switch {
	case callee.Kind == python.Intrinsic:
		return f.intrinsic(n)
	case callee.Kind == python.Attribute && !hasStars(args, keywords):
		return f.methodCall(n)
	}
	return f.callValue(n, f.expression(callee), args, keywords)
}

// callValue evaluates the arguments of a call or a class statement, and calls.
func (f *frame) callValue(n *python.Node, callee ir.Value, args, keywords []*python.Node) ir.Value {
	if hasStars(args, keywords) {
		return f.starCall(n, callee, args, keywords)
	}
	return f.value(n, ir.Call, f.appendArguments([]ir.Value{callee, f.keywordNames(keywords)}, args, keywords)...)
}

func (f *frame) keywordNames(keywords []*python.Node) ir.Value {
	if len(keywords) == 0 {
		return f.fn.Null()
	}
	names := make([]string, len(keywords))
	for i, keyword := range keywords {
		names[i] = keyword.Str(python.FArg)
	}
	return f.fn.Const(f.pool.Names(names))
}

func (f *frame) appendArguments(operands []ir.Value, args, keywords []*python.Node) []ir.Value {
	for _, arg := range args {
		operands = append(operands, f.expression(arg))
	}
	for _, keyword := range keywords {
		operands = append(operands, f.expression(keyword.Get(python.FValue)))
	}
	return operands
}

func (f *frame) methodCall(n *python.Node) ir.Value {
	attribute, args, keywords := n.Get(python.FFunc), n.List(python.FArgs), n.List(python.FKeywords)
	owner, name := attribute.Get(python.FValue), f.mangled(attribute, python.FAttr)
	prim, operands := ir.LoadSuperMethod, f.superOperands(owner)
	if operands == nil {
		prim, operands = ir.LoadMethod, []ir.Value{f.expression(owner)}
	}
	method := f.results([]*python.Node{attribute, nil}, f.atName(attribute, attribute), prim, append(operands, name)...)
	operands = f.appendArguments([]ir.Value{method[0], f.keywordNames(keywords), method[1]}, args, keywords)

	// CPython blames the whole call where it does not expect a method.
	count := len(args) + len(keywords) + min(1, len(keywords))
	if count >= manyOperands || owner.Kind == python.Name && f.imported[owner.Str(python.FID)] {
		return f.value(n, ir.CallMethod, operands...)
	}
	return f.valueAt(n, f.atName(n, attribute), ir.CallMethod, operands...)
}

// superOperands evaluates super, the class and self if n is a plain super() in a
// method. Otherwise it evaluates nothing.
func (f *frame) superOperands(n *python.Node) []ir.Value {
	callee := n.Get(python.FFunc)
	if !isNamed(callee, "super") || len(n.List(python.FArgs))+len(n.List(python.FKeywords)) > 0 ||
		f.host.Kind != scope.Function || f.scope != f.host || f.fn.ArgCount == 0 {
		return nil
	}
	super, class, self := f.symbolOf(callee), f.host.Lookup("__class__"), f.host.Symbols[0]
	if !super.IsGlobal() || super.Origin.Stores > 0 || class == nil || class.Binding != scope.Free || self.Deleted {
		return nil
	}
	function := f.load(callee, f.at(callee), super)
	name := f.fn.Str(class.Name)
	loadClass := ir.Op{Prim: ir.LoadCell, Args: []ir.Value{f.cellOf(class), name, f.fn.Bool(true)}, Pos: f.at(n)}
	if f.minor == 11 {
		loadClass.OnFail = f.reworded(name, ir.EmptyClassCell)
	}
	return []ir.Value{function, f.result(nil, loadClass), f.loadVariable(scope.Parameters(f.host.Node)[0], f.at(n), self)}
}

func (f *frame) starCall(n *python.Node, callee ir.Value, args, keywords []*python.Node) ir.Value {
	var positional ir.Value
	if len(args) == 1 && isStarred(args[0]) {
		positional = f.expression(args[0].Get(python.FValue))
	} else {
		positional = f.tuple(n, args)
	}
	switch {
	case len(keywords) == 0:
		return f.value(n, ir.CallStar, callee, positional, f.fn.Null())
	case len(keywords) == 1 && isMapping(keywords[0]):
		return f.value(n, ir.CallForward, callee, positional, f.expression(keywords[0].Get(python.FValue)))
	}
	entries := make([]entry, len(keywords))
	for i, keyword := range keywords {
		if entries[i].value = keyword.Get(python.FValue); !isMapping(keyword) {
			entries[i].key = python.NewConstant(keyword.Str(python.FArg))
		}
	}
	named := f.mergeEntries(n, entries, func(result, mapping ir.Value) { f.op(f.at(n), ir.MergeKeywords, result, mapping, callee) })
	return f.value(n, ir.CallStar, callee, positional, named)
}

// standIn returns an expression for a value that has already been computed.
func (f *frame) standIn(value ir.Value) *python.Node {
	id := strconv.Itoa(int(value))
	f.temps[id] = value
	return python.New(python.Temp).SetStr(python.FID, id)
}
