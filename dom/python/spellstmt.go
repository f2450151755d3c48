package python

import "slices"

func (s *speller) simpleStatement(n *Node) {
	value := n.Get(FValue)
	switch n.Kind {
	case Expr:
		s.child(value, aValue)
	case Assign:
		for _, target := range n.List(FTargets) {
			s.child(target, aTuple)
			s.text(" = ")
		}
		s.child(value, aValue)
	case AugAssign:
		s.child(n.Get(FTarget), anExpression)
		s.operator(operatorOf(n.Get(FOp)).text + "=")
		s.child(value, aValue)
	case AnnAssign:
		s.annotatedTarget(n)
		s.childAfter(": ", n.Get(FAnnotation), anExpression)
		s.childAfter(" = ", value, aValue)
	case TypeAlias:
		s.childAfter("type ", n.Get(FName), position{precAtom, neverGroups})
		s.typeParameters(n)
		s.childAfter(" = ", value, anExpression)
	case Return:
		s.text("return")
		s.childAfter(" ", value, aTuple)
	case Delete:
		s.text("del ")
		s.endList(s.list(n.List(FTargets), anExpression))
	case Raise:
		s.text("raise")
		s.childAfter(" ", n.Get(FExc), anExpression)
		s.childAfter(" from ", n.Get(FCause), anExpression)
	case Assert:
		s.childAfter("assert ", n.Get(FTest), anExpression)
		if message := n.Get(FMsg); message != nil {
			s.entry(0)
			s.child(message, anExpression)
		}
	case Import, ImportFrom:
		s.importStatement(n)
	case Global:
		s.text("global ")
		s.list(n.List(FNames), anExpression)
	case Nonlocal:
		s.text("nonlocal ")
		s.list(n.List(FNames), anExpression)
	case Pass:
		s.text("pass")
	case Break:
		s.text("break")
	case Continue:
		s.text("continue")
	default:
		s.foreignKind(n)
	}
}

// annotatedTarget writes the parentheses that keep a name out of __annotations__.
func (s *speller) annotatedTarget(n *Node) {
	target := n.Get(FTarget)
	switch {
	case n.Int(FSimple) != 0:
		s.child(target, position{precAtom, neverGroups})
	case target.Is(Name) && s.style != fileStyle:
		s.childAfter("(", target, anExpression)
		s.text(")")
	default:
		s.child(target, anExpression)
	}
}

func (s *speller) importStatement(n *Node) {
	names := n.List(FNames)
	if n.Int(FIsLazy) != 0 {
		s.text("lazy ")
	}
	if n.Kind == ImportFrom {
		s.text("from ")
		for range n.Int(FLevel) {
			s.text(".")
		}
		s.dottedName(n.Str(FModule))
		s.text(" ")
	}
	s.text("import ")
	if n.Kind == ImportFrom && s.had(tLParen) && nth(names, 0).Str(FName) != "*" {
		s.bracketed("(", names, anExpression, ")")
	} else {
		s.list(names, anExpression)
	}
}

func (s *speller) typeParameters(n *Node) {
	if parameters := n.List(FTypeParams); len(parameters) > 0 {
		s.bracketed("[", parameters, anExpression, "]")
	}
}

// header spells the first line of a compound statement or a clause. With
// variant, an if is an elif and an except has a star.
func (s *speller) header(n *Node, variant bool) {
	if n.Is(AsyncFunctionDef, AsyncFor, AsyncWith) {
		s.text("async ")
	}
	switch n.Kind {
	case FunctionDef, AsyncFunctionDef:
		s.nameAfter("def ", n.Str(FName))
		s.typeParameters(n)
		s.text("(")
		s.parameters(n.Get(FArgs))
		s.text(")")
		s.childAfter(" -> ", n.Get(FReturns), anExpression)
	case ClassDef:
		s.nameAfter("class ", n.Str(FName))
		s.typeParameters(n)
		hasBases := func(class *Node) bool { return len(class.List(FBases))+len(class.List(FKeywords)) > 0 }
		if hasBases(n) || s.had(tLParen) && !hasBases(s.old) {
			s.arguments(n.List(FBases), n.List(FKeywords))
		}
	case For, AsyncFor, ForRange:
		s.childAfter("for ", n.Get(FTarget), aLoopTarget)
		s.childAfter(" in ", n.Get(FIter), aTuple)
	case While:
		s.childAfter("while ", n.Get(FTest), anElement)
	case If:
		if variant {
			s.childAfter("elif ", n.Get(FTest), anElement)
		} else {
			s.childAfter("if ", n.Get(FTest), anElement)
		}
	case With, AsyncWith:
		s.withItems(n.List(FItems))
	case Try, TryStar:
		s.text("try")
	case ExceptHandler:
		s.handler(n, variant)
	case Match:
		s.childAfter("match ", n.Get(FSubject), position{precTest, allowNamed | allowTuple})
	case MatchCase:
		s.childAfter("case ", n.Get(FPattern), aTuple)
		s.childAfter(" if ", n.Get(FGuard), anElement)
	default:
		s.foreignKind(n)
	}
	s.text(":")
}

func (s *speller) withItems(items []*Node) {
	s.text("with ")
	if s.had(tLParen) || len(items) == 1 && readsAsItems(items[0]) {
		s.bracketed("(", items, anExpression, ")")
	} else {
		s.list(items, anExpression)
	}
}

// readsAsItems reports whether the parentheses of a lone tuple would be taken for
// those of the with statement.
func readsAsItems(item *Node) bool {
	manager := asParsed(item.Get(FContextExpr))
	elements := manager.List(FElts)
	return manager.Is(Tuple) && item.Get(FOptionalVars) == nil && len(elements) > 0 &&
		!slices.ContainsFunc(elements, func(e *Node) bool { return e.Kind == Starred || e.Kind == NamedExpr && !e.Made && e.parens == 0 })
}

func (s *speller) handler(n *Node, starred bool) {
	s.text("except")
	if starred {
		s.text("*")
	}
	at := anExpression
	if isBareTuple(s.old.Get(FType)) && n.Str(FName) == "" { // only where the source needed 3.14 already
		at = aTuple
	}
	s.childAfter(" ", n.Get(FType), at)
	s.nameAfter(" as ", n.Str(FName))
}
