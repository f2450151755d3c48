package lower

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

func (f *frame) statements(list []*python.Node) {
	for _, n := range list {
		f.statement(n)
	}
}

func (f *frame) statement(n *python.Node) {
	switch n.Kind {
	case python.Pass, python.Global, python.Nonlocal:
	case python.Expr:
		f.expression(n.Get(python.FValue))
	case python.Assign:
		f.assignment(n)
	case python.AugAssign:
		f.augmentedAssignment(n)
	case python.Delete:
		f.deleteTargets(n.List(python.FTargets))
	case python.If:
		f.ifStatement(n)
	case python.While:
		f.whileLoop(n)
	case python.For, python.ForRange, python.AsyncFor:
		f.forLoop(n)
	case python.Return:
		f.jump(returning, f.orNone(n.Get(python.FValue)))
	case python.Break:
		f.jump(breaking, ir.NoValue)
	case python.Continue:
		f.jump(continuing, ir.NoValue)
	case python.Raise:
		f.raiseStatement(n)
	case python.Try:
		f.try(n)
	case python.Managed:
		f.managed(n)
	case python.Import:
		f.importModules(n)
	case python.ImportFrom:
		f.importNames(n)
	case python.FunctionDef, python.AsyncFunctionDef, python.ClassDef:
		value := f.define(n, f.lineOf(n))
		f.store(f.at(n), f.symbolOf(n), value)
	case python.TypeAlias:
		f.assign(n.Get(python.FName), f.typeAlias(n))
	case python.Annotate:
		f.annotate(n)
	case python.Docstring:
		f.docstring(n)
	default:
		f.refuse(n, "%s is not part of the core language", n.KindName())
	}
}

// ifStatement follows a chain of elifs in a loop, so that they share one end.
func (f *frame) ifStatement(n *python.Node) {
	done := f.newBlock()
	rest := []*python.Node{n}
	for len(rest) == 1 && rest[0].Kind == python.If {
		n = rest[0]
		otherwise := f.newBlock()
		f.require(n.Get(python.FTest), n, otherwise)
		f.statements(n.List(python.FBody))
		f.block.JumpTo(done)
		f.start(otherwise)
		rest = n.List(python.FOrelse)
	}
	f.statements(rest)
	f.leadTo(done)
}

func (f *frame) whileLoop(n *python.Node) {
	header, exhausted, done := f.newBlock(), f.newBlock(), f.newBlock()
	f.leadTo(header)
	f.op(f.at(n), ir.Poll)
	if n.Get(python.FTest).Kind == python.Constant {
		f.keepHeld()
	}
	f.require(n.Get(python.FTest), n, exhausted)
	f.within(region{next: header, done: done}, func() { f.statements(n.List(python.FBody)) })
	f.block.JumpTo(header)
	f.start(exhausted)
	f.statements(n.List(python.FOrelse))
	f.leadTo(done)
}

func (f *frame) forLoop(n *python.Node) {
	iterable, isAsync := n.Get(python.FIter), n.Kind == python.AsyncFor
	iterator := f.iterator(iterable, n, isAsync)
	header, exhausted, done := f.newBlock(), f.newBlock(), f.newBlock()
	f.leadTo(header)
	at := f.at(f.blame(n, iterable))
	f.op(at, ir.Poll)
	var item ir.Value
	if isAsync {
		item = f.awaitNext(iterator, f.at(n), exhausted)
	} else {
		item = f.valueAt(n.Get(python.FTarget), at, ir.Next, iterator)
		body := f.newBlock()
		f.block.BranchOn(ir.IfPresent, item, body, exhausted)
		f.start(body)
	}
	f.within(region{next: header, done: done, held: iterator}, func() {
		f.assign(n.Get(python.FTarget), item)
		f.statements(n.List(python.FBody))
	})
	f.block.JumpTo(header)
	f.start(exhausted)
	f.statements(n.List(python.FOrelse))
	f.leadTo(done)
}

// iterator evaluates the iterable of a loop or comprehension.
func (f *frame) iterator(iterable, whole *python.Node, isAsync bool) ir.Value {
	if intrinsicName(iterable) == "outermost" {
		return f.outermost
	}
	prim := ir.GetIter
	if isAsync {
		prim = ir.GetAsyncIter
	}
	value := f.readOnly(iterable)
	return f.op(f.at(f.blame(whole, iterable)), prim, value)
}

func (f *frame) awaitNext(iterator ir.Value, at int32, exhausted *ir.Block) (item ir.Value) {
	failed := f.protect(func() { item = f.op(at, ir.Yield, f.op(at, ir.AwaitNext, iterator)) })
	f.aside(failed, func() { f.block.BranchOn(ir.Branch, f.tidy(ir.EndsAsyncFor), exhausted, f.pending()) })
	return item
}

func (f *frame) importModule(n *python.Node, name string, names ir.Value) ir.Value {
	args := []ir.Value{f.fn.Str(f.scope.Mangle(name)), names, f.integer(n.Int(python.FLevel))}
	hasStar := n.List(python.FNames)[0].Str(python.FName) == "*"
	if f.minor >= 15 && f.host.Kind == scope.Module && f.tries == 0 && !hasStar {
		return f.op(f.at(n), ir.ImportLazily, append(args, f.fn.Bool(n.Int(python.FIsLazy) != 0))...)
	}
	return f.op(f.at(n), ir.ImportName, args...)
}

func (f *frame) importModules(n *python.Node) {
	for _, alias := range n.List(python.FNames) {
		name := alias.Str(python.FName)
		module := f.importModule(n, name, f.none())
		if alias.Str(python.FAsname) != "" {
			for _, part := range strings.Split(name, ".")[1:] {
				module = f.op(f.at(n), ir.ImportFrom, module, f.fn.Str(f.scope.Mangle(part)))
			}
		}
		f.store(f.at(n), f.symbolOf(alias), module)
	}
}

func (f *frame) importNames(n *python.Node) {
	var names []string
	for _, alias := range n.List(python.FNames) {
		names = append(names, alias.Str(python.FName))
	}
	module := f.importModule(n, n.Str(python.FModule), f.fn.Const(f.pool.Names(names)))
	if names[0] == "*" {
		f.op(f.at(n), ir.ImportStar, module)
		return
	}
	for _, alias := range n.List(python.FNames) {
		f.store(f.at(n), f.symbolOf(alias), f.op(f.at(n), ir.ImportFrom, module, f.mangled(alias, python.FName)))
	}
}
