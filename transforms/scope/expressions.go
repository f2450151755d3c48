package scope

import "github.com/pleach/pleach/dom/python"

func (b *builder) expressions(list []*python.Node) {
	for _, n := range list {
		b.expression(n)
	}
}

func (b *builder) expression(n *python.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case python.Constant, python.Load, python.Store:
	case python.Name:
		b.name(n)
	case python.Attribute:
		b.attribute(n)
	case python.Call:
		b.expression(n.Get(python.FFunc))
		b.arguments(n.List(python.FArgs), n.List(python.FKeywords))
	case python.List, python.Tuple, python.Set:
		b.display(n)
	case python.Dict:
		values := n.List(python.FValues)
		for i, key := range n.List(python.FKeys) {
			b.expression(key)
			b.expression(values[i])
		}
	case python.Starred:
		if n.Ctx() == python.Store {
			b.fail(generating, n, "starred assignment target must be in a list or tuple")
		} else {
			b.fail(generating, n, "can't use starred expression here")
		}
		b.expression(n.Get(python.FValue))
	case python.NamedExpr:
		b.namedExpression(n)
	case python.Lambda:
		b.lambda(n)
	case python.ListComp:
		b.comprehension(n, Comprehension, "<listcomp>")
	case python.SetComp:
		b.comprehension(n, Comprehension, "<setcomp>")
	case python.DictComp:
		b.comprehension(n, Comprehension, "<dictcomp>")
	case python.GeneratorExp:
		b.comprehension(n, GeneratorExp, "<genexpr>")
	case python.Yield, python.YieldFrom:
		b.yield(n)
	case python.Await:
		b.await(n)
	default:
		b.children(n)
	}
}

// starrable visits an expression in a place that allows *value.
func (b *builder) starrable(n *python.Node) {
	if n.Is(python.Starred) {
		n = n.Get(python.FValue)
	}
	b.expression(n)
}

func (b *builder) name(n *python.Node) {
	id := n.Str(python.FID)
	if b.ignoresNames && id != "__debug__" {
		return
	}
	switch n.Ctx() {
	case python.Store:
		b.store(n, id, assigned)
	case python.Del:
		if id == "__debug__" {
			b.fail(generating, n, "cannot delete __debug__")
		}
		b.mention(n, id, assigned).Deleted = true
	default:
		b.mention(n, id, read).Loads++
		if id == "super" && b.scope.IsFunction() {
			b.hidden("__class__", read)
		}
	}
}

func (b *builder) attribute(n *python.Node) {
	owner := n.Get(python.FValue)
	b.expression(owner)
	if n.Ctx() != python.Store {
		return
	}
	b.checkAssignable(n, n.Str(python.FAttr))
	if b.checksOnly || !owner.Is(python.Name) || owner.Str(python.FID) != "self" {
		return
	}
	for s := b.scope.frame().Parent; s != nil; s = s.Parent {
		if s.Kind == Class {
			s.StaticAttributes = append(s.StaticAttributes, n.Str(python.FAttr))
			return
		}
	}
}

func (b *builder) arguments(positional, keywords []*python.Node) {
	for _, arg := range positional {
		b.starrable(arg)
	}
	seen := map[string]bool{}
	for _, keyword := range keywords {
		name := keyword.Str(python.FArg)
		b.checkAssignable(keyword, name)
		if name != "" && seen[name] {
			b.fail(generating, keyword, "keyword argument repeated: %s", name)
		}
		seen[name] = true
		b.expression(keyword.Get(python.FValue))
	}
}

// maxBeforeStar is the most targets that CPython's bytecode can put before a starred one.
const maxBeforeStar = 255

func (b *builder) display(n *python.Node) {
	seenStar := false
	for i, element := range n.List(python.FElts) {
		if element.Kind == python.Starred && n.Ctx() == python.Store {
			if seenStar {
				b.fail(generating, n, "multiple starred expressions in assignment")
			} else if i > maxBeforeStar {
				b.fail(generating, n, "too many expressions in star-unpacking assignment")
			}
			seenStar = true
		}
		b.starrable(element)
	}
}

// checkPlace refuses yield, await and := in annotations and their like.
func (b *builder) checkPlace(n *python.Node, what string) {
	b.dependsOnVersion = b.dependsOnVersion || b.inAnnotation
	switch {
	case b.within == "":
	case b.minor == 11:
		b.fail(collecting, n, "'%s' can not be used within %s", what, b.within)
	default:
		b.fail(collecting, n, "%s cannot be used within %s", what, b.within)
	}
}

func (b *builder) yield(n *python.Node) {
	b.checkPlace(n, "yield expression")
	b.expression(n.Get(python.FValue))
	switch {
	case b.scope.isComprehension():
		b.fail(collecting, n, "'yield' inside %s", comprehensionNouns[b.scope.Name])
	case !b.scope.IsFunction() && n.Kind == python.YieldFrom && b.minor >= 12:
		b.fail(generating, n, "'yield from' outside function")
	case !b.scope.IsFunction():
		b.fail(generating, n, "'yield' outside function")
	case n.Kind == python.YieldFrom && b.inAsyncFunction():
		b.fail(generating, n, "'yield from' inside async function")
	default:
		b.scope.Generator = true
	}
}

var comprehensionNouns = map[string]string{
	"<listcomp>": "list comprehension", "<setcomp>": "set comprehension",
	"<dictcomp>": "dict comprehension", "<genexpr>": "generator expression",
}

func (s *Scope) isComprehension() bool { return s.Kind == Comprehension || s.Kind == GeneratorExp }

func (b *builder) await(n *python.Node) {
	b.checkPlace(n, "await expression")
	switch {
	case !b.scope.IsFunction():
		b.fail(generating, n, "'await' outside function")
	case !b.inAsyncFunction() && !b.scope.isComprehension():
		b.fail(generating, n, "'await' outside async function")
	default:
		b.scope.Coroutine = true
	}
	b.expression(n.Get(python.FValue))
}

func (b *builder) comprehension(n *python.Node, kind Kind, name string) {
	clauses := n.List(python.FGenerators)
	if len(clauses) > 0 {
		b.iterable(clauses[0])
	}
	outer := b.open(kind, name, n)
	s := b.scope
	Attach(n, s)
	s.Generator = kind == GeneratorExp
	if s.Inlined = kind == Comprehension && b.minor >= 12 && !outer.scope.SeesClass; s.Inlined {
		b.emit(emission{inlined: s})
	} else {
		b.hidden(".0", parameter)
	}
	for i, clause := range clauses {
		if i > 0 {
			b.iterable(clause)
		}
		b.inTarget = true
		b.expression(clause.Get(python.FTarget))
		b.inTarget = false
		b.expressions(clause.List(python.FIfs))
		s.Coroutine = s.Coroutine || clause.Int(python.FIsAsync) != 0
	}
	b.starrable(n.Get(python.FElt))
	b.expression(n.Get(python.FKey))
	b.expression(n.Get(python.FValue))
	b.context = outer
	if s.Coroutine && kind == Comprehension {
		if b.inAsyncFunction() || b.scope.isComprehension() {
			b.scope.Coroutine = true
		} else {
			b.fail(generating, n, "asynchronous comprehension outside of an asynchronous function")
		}
	}
}

func (b *builder) iterable(clause *python.Node) {
	was := b.inIterable
	b.inIterable = true
	b.expression(clause.Get(python.FIter))
	b.inIterable = was
}

func (b *builder) namedExpression(n *python.Node) {
	b.checkPlace(n, "named expression")
	if b.inIterable {
		b.fail(collecting, n, "assignment expression cannot be used in a comprehension iterable expression")
	}
	target := n.Get(python.FTarget)
	if b.scope.isComprehension() {
		b.bindOutside(target)
	}
	b.expression(n.Get(python.FValue))
	b.expression(target)
}

// bindOutside gives the target of := in a comprehension to the scope around it.
func (b *builder) bindOutside(target *python.Node) {
	const misplaced = "assignment expression within a comprehension cannot be used "
	id := target.Str(python.FID)
	inner := b.symbol(id)
	owner := b.scope
	for ; owner.isComprehension() || owner.Kind == Annotations; owner = owner.Parent {
		if symbol := owner.Lookup(inner.Name); symbol != nil && symbol.uses&(iterated|assigned) == iterated|assigned {
			b.fail(collecting, target, "assignment expression cannot rebind comprehension iteration variable '%s'", id)
			return
		}
	}
	switch {
	case owner.Kind == Class:
		b.fail(collecting, target, misplaced+"in a class body")
	case owner.Kind == TypeParams:
		b.fail(collecting, target, misplaced+"within the definition of a generic")
	case owner.Kind == Lazy && owner.Parent.Kind == TypeParams && owner.Parent.Node.Get(python.FValue) != owner.Node:
		b.fail(collecting, target, misplaced+"in a TypeVar bound")
	case owner.Kind == Lazy:
		b.fail(collecting, target, misplaced+"in a type alias")
	case owner.Kind == Module || b.symbolIn(owner, inner.Name).uses&declaredGlobal != 0:
		b.redirect(target, inner, declaredGlobal)
	default:
		b.redirect(target, inner, declaredNonlocal)
		b.symbolIn(owner, inner.Name).uses |= assigned
	}
}
