package scope

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
)

// block is an entry of the stack that break, continue and return unwind.
type block uint8

const (
	plainBlock block = iota
	loopBlock
	groupHandlerBlock // an except* clause
)

func (b *builder) statements(list []*python.Node) {
	for _, n := range list {
		b.statement(n)
	}
}

func (b *builder) statement(n *python.Node) {
	switch n.Kind {
	case python.FunctionDef, python.AsyncFunctionDef:
		b.function(n)
	case python.ClassDef:
		b.class(n)
	case python.TypeAlias:
		b.typeAlias(n)
	case python.Return:
		b.returnStatement(n)
	case python.Break, python.Continue:
		b.jump(n)
	case python.Assign:
		b.expression(n.Get(python.FValue))
		b.expressions(n.List(python.FTargets))
	case python.AugAssign:
		b.augmentedAssignment(n)
	case python.AnnAssign:
		b.annotatedAssignment(n)
	case python.For, python.AsyncFor, python.ForRange, python.While:
		b.loop(n)
	case python.With, python.AsyncWith:
		b.with(n)
	case python.Try, python.TryStar:
		b.try(n)
	case python.Match:
		b.match(n)
	case python.Import, python.ImportFrom:
		b.importStatement(n)
	case python.Global:
		b.declare(n, "global", declaredGlobal)
	case python.Nonlocal:
		b.declare(n, "nonlocal", declaredNonlocal)
	default:
		b.children(n)
	}
}

func (b *builder) children(n *python.Node) {
	for _, child := range n.Children() {
		if child.IsStmt() {
			b.statement(child)
		} else {
			b.expression(child)
		}
	}
}

func (b *builder) push(at *python.Node, kind block) {
	limit := 20
	if b.minor >= 13 && !b.inAsyncFunction() && !b.scope.Generator {
		limit++ // the room for the block that wraps the body of a generator
	}
	if len(b.blocks) >= limit {
		b.fail(generating, at, "too many statically nested blocks")
	}
	b.blocks = append(b.blocks, kind)
}

func (b *builder) pop(count int) { b.blocks = b.blocks[:len(b.blocks)-count] }

func (b *builder) inAsyncFunction() bool {
	return b.scope.Kind == Function && b.scope.Node.Kind == python.AsyncFunctionDef
}

const leavesGroupHandler = "'break', 'continue' and 'return' cannot appear in an except* block"

func (b *builder) returnStatement(n *python.Node) {
	if !b.scope.IsFunction() {
		b.fail(generating, n, "'return' outside function")
	}
	b.expression(n.Get(python.FValue))
	if slices.Contains(b.blocks, groupHandlerBlock) {
		b.fail(generating, n, leavesGroupHandler)
	}
	if n.Get(python.FValue) != nil && b.valueReturned == nil {
		b.valueReturned = n
	}
}

func (b *builder) jump(n *python.Node) {
	for _, enclosing := range slices.Backward(b.blocks) {
		if enclosing == groupHandlerBlock {
			b.fail(generating, n, leavesGroupHandler)
		}
		if enclosing != plainBlock {
			return
		}
	}
	if n.Kind == python.Break {
		b.fail(generating, n, "'break' outside loop")
	} else {
		b.fail(generating, n, "'continue' not properly in loop")
	}
}

func (b *builder) augmentedAssignment(n *python.Node) {
	if target := n.Get(python.FTarget); target.Kind == python.Name {
		b.store(target, target.Str(python.FID), assigned).Loads++
	} else {
		b.targetParts(target)
	}
	b.expression(n.Get(python.FValue))
}

// targetParts visits what an attribute or subscript evaluates.
func (b *builder) targetParts(target *python.Node) {
	b.expression(target.Get(python.FValue))
	b.expression(target.Get(python.FSlice))
}

func (b *builder) annotatedAssignment(n *python.Node) {
	target, value := n.Get(python.FTarget), n.Get(python.FValue)
	b.expression(value)
	switch {
	case value != nil:
		b.expression(target)
	case target.Kind == python.Name:
		b.checkAssignable(target, target.Str(python.FID))
		Bind(target, b.symbol(target.Str(python.FID)))
	default:
		b.checkAssignable(target, target.Str(python.FAttr))
		b.targetParts(target)
	}
	if symbol := SymbolOf(target); symbol != nil && n.Int(python.FSimple) != 0 {
		if b.scope.Kind != Module && symbol.uses&declaredGlobal != 0 {
			b.fail(collecting, n, "annotated name '%s' can't be global", target.Str(python.FID))
		} else if b.scope.Kind != Module && symbol.uses&declaredNonlocal != 0 {
			b.fail(collecting, n, "annotated name '%s' can't be nonlocal", target.Str(python.FID))
		}
		symbol.uses |= annotated | assigned
	}
	b.variableAnnotation(n.Get(python.FAnnotation))
}

func (b *builder) loop(n *python.Node) {
	if n.Kind == python.AsyncFor && !b.inAsyncFunction() {
		b.fail(generating, n, "'async for' outside async function")
	}
	b.push(n, loopBlock)
	b.expression(n.Get(python.FTest))
	b.expression(n.Get(python.FIter))
	b.expression(n.Get(python.FTarget))
	b.statements(n.List(python.FBody))
	b.pop(1)
	b.statements(n.List(python.FOrelse))
}

func (b *builder) with(n *python.Node) {
	if n.Kind == python.AsyncWith && !b.inAsyncFunction() {
		b.fail(generating, n, "'async with' outside async function")
	}
	for _, item := range n.List(python.FItems) {
		b.expression(item.Get(python.FContextExpr))
		b.push(n, plainBlock)
		b.expression(item.Get(python.FOptionalVars))
	}
	b.statements(n.List(python.FBody))
	b.pop(len(n.List(python.FItems)))
}

func (b *builder) try(n *python.Node) {
	wasInTry := b.inTry
	b.inTry = true
	handlers, final := n.List(python.FHandlers), n.List(python.FFinalbody)
	if len(final) > 0 {
		b.push(n, plainBlock)
	}
	if len(handlers) > 0 {
		b.push(n, plainBlock)
	}
	b.statements(n.List(python.FBody))
	if len(handlers) > 0 {
		b.pop(1)
	}
	if n.Kind == python.Try {
		b.statements(n.List(python.FOrelse))
	}
	for i, handler := range handlers {
		if handler.Get(python.FType) == nil && i < len(handlers)-1 {
			b.fail(generating, handler, "default 'except:' must be last")
		}
		b.handler(handler, n.Kind == python.TryStar)
	}
	if n.Kind == python.TryStar {
		b.statements(n.List(python.FOrelse))
	}
	if len(final) > 0 {
		b.statements(final)
		b.pop(1)
	}
	b.inTry = wasInTry
}

func (b *builder) handler(n *python.Node, ofGroup bool) {
	if ofGroup {
		b.push(n, groupHandlerBlock)
	} else {
		b.push(n, plainBlock)
	}
	b.expression(n.Get(python.FType))
	if name := n.Str(python.FName); name != "" {
		b.store(n, name, assigned).Deleted = true
	}
	b.push(n, plainBlock)
	b.statements(n.List(python.FBody))
	b.pop(2)
}

func (b *builder) importStatement(n *python.Node) {
	if n.Int(python.FIsLazy) != 0 {
		b.checkLazyImport(n)
	}
	if b.isFutureImport(n) && n.End > b.futuresEnd {
		b.fail(generating, n, "from __future__ imports must occur at the beginning of the file")
	}
	for _, alias := range n.List(python.FNames) {
		name := alias.Str(python.FAsname)
		if name == "" {
			name, _, _ = strings.Cut(alias.Str(python.FName), ".")
		}
		switch {
		case name != "*":
			b.define(alias, name, imported)
		case b.scope.Kind == Module:
			b.scope.ImportsStar = true
		default:
			b.fail(collecting, alias, "import * only allowed at module level")
		}
	}
}

func (b *builder) checkLazyImport(n *python.Node) {
	form := "import"
	if n.Kind == python.ImportFrom {
		form = "from ... import"
	}
	switch names := n.List(python.FNames); {
	case b.inTry:
		b.fail(collecting, n, "lazy %s not allowed inside try/except blocks", form)
	case b.scope.Kind == Function:
		b.fail(collecting, n, "lazy %s not allowed inside functions", form)
	case b.scope.Kind == Class:
		b.fail(collecting, n, "lazy %s not allowed inside classes", form)
	case len(names) > 0 && names[0].Str(python.FName) == "*":
		b.fail(collecting, n, "lazy from ... import * is not allowed")
	case b.isFutureImport(n):
		b.fail(collecting, n, "lazy from __future__ import is not allowed")
	}
}

// declare visits a global or nonlocal statement.
func (b *builder) declare(n *python.Node, keyword string, how use) {
	for _, name := range n.Strs(python.FNames) {
		symbol := b.symbol(name)
		switch {
		case symbol.uses&parameter != 0:
			b.fail(collecting, n, "name '%s' is parameter and %s", name, keyword)
		case symbol.uses&read != 0:
			b.fail(collecting, n, "name '%s' is used prior to %s declaration", name, keyword)
		case symbol.uses&annotated != 0:
			b.fail(collecting, n, "annotated name '%s' can't be %s", name, keyword)
		case symbol.uses&assigned != 0:
			b.fail(collecting, n, "name '%s' is assigned to before %s declaration", name, keyword)
		}
		b.redirect(n, symbol, how)
	}
}

// redirect declares a symbol global or nonlocal.
func (b *builder) redirect(at *python.Node, symbol *Symbol, how use) {
	if symbol.uses&(declaredGlobal|declaredNonlocal) == 0 {
		symbol.declaredAt = at.Start
	}
	symbol.uses |= how
	if how == declaredGlobal {
		b.symbolIn(b.scopes[0], symbol.Name).uses |= declaredGlobal
	}
}
