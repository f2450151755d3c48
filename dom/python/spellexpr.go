package python

import "slices"

// node spells anything but a statement, a string or a constant.
func (s *speller) node(n *Node, at position) {
	switch {
	case n.Kind >= firstCompilerKind:
		s.foreignKind(n)
	case n.IsExpr():
		s.expression(n, at)
	case layouts[n.Kind].abstract == "pattern":
		s.pattern(n)
	default:
		s.part(n)
	}
}

// foreignKind shows a node that has no syntax as a call.
func (s *speller) foreignKind(n *Node) {
	var children []*Node
	for _, child := range n.Children() {
		if child.IsExpr() {
			children = append(children, child)
		}
	}
	s.name(n.KindName())
	s.bracketed("(", children, anArgument, ")")
}

func (s *speller) expression(n *Node, at position) {
	value := n.Get(FValue)
	switch n.Kind {
	case Name:
		s.name(n.Str(FID))
	case BoolOp, BinOp, UnaryOp, Compare:
		s.operation(n)
	case NamedExpr:
		s.child(n.Get(FTarget), position{precAtom, neverGroups})
		s.childAfter(" := ", value, s.choose(anExpression, aPrimary))
	case Lambda:
		parameters := n.Get(FArgs)
		s.text("lambda")
		s.next.space = s.style != annotationStyle || len(parameters.List(FPosonlyargs))+len(parameters.List(FArgs)) > 0
		s.parameters(parameters)
		s.next.space = false
		s.childAfter(": ", n.Get(FBody), anExpression)
	case IfExp:
		s.child(n.Get(FBody), position{lowest: precOr})
		s.childAfter(" if ", n.Get(FTest), position{lowest: precOr})
		s.childAfter(" else ", n.Get(FOrelse), anExpression)
	case Await:
		s.childAfter("await ", value, aPrimary)
	case Yield:
		s.text("yield")
		s.childAfter(" ", value, aTuple)
	case YieldFrom:
		s.childAfter("yield from ", value, anExpression)
	case Call:
		s.call(n)
	case Attribute:
		s.child(value, position{precAtom, beforeDot})
		s.next.space = s.style == annotationStyle && isInteger(value)
		s.nameAfter(".", n.Str(FAttr))
	case Subscript:
		s.child(value, aPrimary)
		s.childAfter("[", n.Get(FSlice), position{precTest, allowNamed | allowTuple | preferBare | inSubscript})
		s.text("]")
	case Slice:
		s.child(n.Get(FLower), anExpression)
		s.text(":")
		s.child(n.Get(FUpper), anExpression)
		if n.Get(FStep) != nil || s.old.Get(FStep) == nil && s.hadTwoColons() {
			s.text(":")
		}
		s.child(n.Get(FStep), anExpression)
	case Starred:
		s.childAfter("*", value, s.unpacked(at))
	default:
		s.display(n, at)
	}
}

// choose returns the position that the grammar has, or the stricter one that
// CPython's compiler uses in an annotation.
func (s *speller) choose(grammar, annotation position) position {
	if s.style == annotationStyle {
		return annotation
	}
	return grammar
}

// unpacked returns the position of the operand of a star.
func (s *speller) unpacked(at position) position {
	if at.allows&allowLooseStar != 0 && s.style != annotationStyle {
		return anExpression
	}
	return position{lowest: precBitOr}
}

func (s *speller) hadTwoColons() bool {
	colons := 0
	for _, old := range s.oldPieces {
		if old.kind == tColon {
			colons++
		}
	}
	return colons == 2
}

func isInteger(n *Node) bool { return n.Is(Constant) && n.literal == intLiteral }

func (s *speller) operation(n *Node) {
	op := operatorOf(n.Get(FOp))
	switch {
	case n.Kind == Compare:
		operand := position{lowest: precBitOr}
		s.child(n.Get(FLeft), operand)
		for i, comparator := range n.List(FComparators) {
			s.operator(operatorOf(nth(n.List(FOps), i)).text)
			s.child(comparator, operand)
		}
	case n.Kind == BoolOp:
		s.joined(n.List(FValues), op.text, position{lowest: op.prec + 1})
	case n.Kind == UnaryOp:
		s.text(op.text)
		s.next.space = n.Op() == Not
		s.child(n.Get(FOperand), position{lowest: op.prec})
	case n.Op() == Pow:
		s.child(n.Get(FLeft), position{lowest: precAwait})
		s.childAfter(" ** ", n.Get(FRight), s.choose(position{lowest: precFactor}, position{lowest: precPower}))
	default:
		s.child(n.Get(FLeft), position{lowest: op.prec})
		s.operator(op.text)
		s.child(n.Get(FRight), position{lowest: op.prec + 1})
	}
}

func (s *speller) call(n *Node) {
	s.child(n.Get(FFunc), aPrimary)
	arguments, keywords := n.List(FArgs), n.List(FKeywords)
	if len(arguments) == 1 && len(keywords) == 0 && arguments[0].Kind == GeneratorExp {
		// A lone generator lends the call its parentheses, unless the source had both pairs.
		old := s.old.List(FArgs)
		if len(old) != 1 || !inPlace(arguments[0], old[0]) || len(s.old.List(FKeywords)) > 0 || !s.had(tLParen) {
			s.child(arguments[0], position{precAtom, neverGroups})
			return
		}
	}
	s.arguments(arguments, keywords)
}

// arguments keeps a keyword before a starred argument where the source had it so.
func (s *speller) arguments(arguments, keywords []*Node) {
	plain := len(arguments)
	for plain > 0 && arguments[plain-1].Kind == Starred {
		plain--
	}
	all := slices.Clone(arguments[:plain])
	for _, starred := range arguments[plain:] {
		for s.old != nil && len(keywords) > 0 && keywords[0].Str(FArg) != "" && keywords[0].End <= starred.Start {
			all, keywords = append(all, keywords[0]), keywords[1:]
		}
		all = append(all, starred)
	}
	s.bracketed("(", append(all, keywords...), anArgument, ")")
}

func (s *speller) display(n *Node, at position) {
	switch n.Kind {
	case List:
		s.bracketed("[", n.List(FElts), anElement, "]")
	case Set:
		s.bracketed("{", n.List(FElts), anElement, "}")
	case Tuple:
		s.tuple(n, at)
	case Dict:
		s.text("{")
		start := len(s.pieces)
		for i, value := range n.List(FValues) {
			s.entry(start)
			s.dictEntry(nth(n.List(FKeys), i), value, anElement)
		}
		s.endList(start)
		s.text("}")
	case DictComp:
		if s.text("{"); n.Get(FValue) == nil {
			s.dictEntry(nil, n.Get(FKey), anArgument)
		} else {
			s.dictEntry(n.Get(FKey), n.Get(FValue), anElement)
		}
		s.generators(n, "}")
	case ListComp:
		s.childAfter("[", n.Get(FElt), anElement)
		s.generators(n, "]")
	case SetComp:
		s.childAfter("{", n.Get(FElt), anElement)
		s.generators(n, "}")
	case GeneratorExp:
		s.childAfter("(", n.Get(FElt), anArgument)
		s.generators(n, ")")
	}
}

func (s *speller) dictEntry(key, value *Node, at position) {
	if key.kind() == Item {
		s.childAfter("**", value, s.unpacked(at))
		return
	}
	s.child(key, anExpression)
	s.childAfter(": ", value, anExpression)
}

func (s *speller) generators(n *Node, closer string) {
	for _, generator := range n.List(FGenerators) {
		s.childAfter(" ", generator, anExpression)
	}
	s.text(closer)
}

// goesBare reports whether a tuple or sequence pattern is written without brackets of its own.
func (st style) goesBare(n *Node, at position) bool {
	elements := n.List(FElts)
	switch {
	case n.Kind == MatchSequence:
		return st == fileStyle && n.bare && len(n.List(FPatterns)) > 0
	case len(elements) == 0:
		return false
	case at.allows&preferBare != 0 && (n.Made || st != fileStyle):
		return true
	case at.allows&inSubscript != 0 && slices.ContainsFunc(elements, func(e *Node) bool { return e.Kind == Slice }):
		return true
	}
	return st == fileStyle && n.bare
}

func (s *speller) tuple(n *Node, at position) {
	elements := n.List(FElts)
	if !s.style.goesBare(n, at) {
		s.text("(")
		s.sequence(elements, anElement)
		s.text(")")
		return
	}
	if at.allows&inSubscript == 0 {
		s.sequence(elements, position{precTest, at.allows & allowNamed})
		return
	}
	s.sequence(elements, anArgument)
	if len(elements) == 1 && elements[0].Kind == Starred && s.old != nil {
		s.next.comma = optionalComma
	}
}

// sequence is a list in which a lone member needs a comma.
func (s *speller) sequence(members []*Node, at position) {
	s.endList(s.list(members, at))
	if len(members) == 1 {
		s.next.comma = requiredComma
	}
}

// parameters spells them among the pieces of their def or lambda, whose list they are.
func (s *speller) parameters(n *Node) {
	start := len(s.pieces)
	parameter := func(prefix string, arg, fallback *Node) {
		s.entry(start)
		s.text(prefix)
		s.child(arg, anExpression)
		if arg.Get(FAnnotation) != nil {
			s.childAfter(" = ", fallback, anExpression)
		} else {
			s.childAfter("=", fallback, anExpression)
		}
	}
	positionalOnly, defaults := n.List(FPosonlyargs), n.List(FDefaults)
	positional := slices.Concat(positionalOnly, n.List(FArgs))
	for i, arg := range positional {
		parameter("", arg, nth(defaults, i-len(positional)+len(defaults)))
		if i+1 == len(positionalOnly) {
			parameter("/", nil, nil)
		}
	}
	if n.Get(FVararg) != nil || len(n.List(FKwonlyargs)) > 0 {
		parameter("*", n.Get(FVararg), nil)
	}
	for i, arg := range n.List(FKwonlyargs) {
		parameter("", arg, nth(n.List(FKwDefaults), i))
	}
	if n.Get(FKwarg) != nil {
		parameter("**", n.Get(FKwarg), nil)
	}
	s.endList(start)
}

// part spells the kinds that are neither statement, expression nor pattern.
func (s *speller) part(n *Node) {
	switch n.Kind {
	case Item:
		s.name(n.Str(FText))
	case Arguments:
		s.parameters(n)
	case Arg:
		s.name(n.Str(FArg))
		s.childAfter(": ", n.Get(FAnnotation), anExpression)
	case Keyword:
		if s.name(n.Str(FArg)); n.Str(FArg) == "" {
			s.childAfter("**", n.Get(FValue), anExpression)
		} else {
			s.childAfter("=", n.Get(FValue), anExpression)
		}
	case Alias:
		s.dottedName(n.Str(FName))
		s.nameAfter(" as ", n.Str(FAsname))
	case WithItem:
		s.child(n.Get(FContextExpr), anExpression)
		s.childAfter(" as ", n.Get(FOptionalVars), anExpression)
	case Comprehension:
		if n.Int(FIsAsync) != 0 {
			s.text("async ")
		}
		s.childAfter("for ", n.Get(FTarget), aLoopTarget)
		s.childAfter(" in ", n.Get(FIter), position{lowest: precOr})
		for _, condition := range n.List(FIfs) {
			s.childAfter(" if ", condition, position{lowest: precOr})
		}
	case TypeVar, TypeVarTuple, ParamSpec:
		if n.Kind == TypeVarTuple {
			s.text("*")
		} else if n.Kind == ParamSpec {
			s.text("**")
		}
		s.name(n.Str(FName))
		s.childAfter(": ", n.Get(FBound), anExpression)
		s.childAfter(" = ", n.Get(FDefaultValue), anExpression)
	default:
		s.text(operatorOf(n).text)
	}
}

func (s *speller) pattern(n *Node) {
	literal, patterns := position{precTest, neverGroups}, n.List(FPatterns)
	switch n.Kind {
	case MatchValue:
		s.child(n.Get(FValue), literal)
	case MatchSingleton:
		s.text(n.text)
	case MatchStar:
		s.nameAfter("*", captureName(n))
	case MatchAs:
		if inner := n.Get(FPattern); inner != nil {
			s.child(inner, position{lowest: precBitOr})
			s.text(" as ")
		}
		s.name(captureName(n))
	case MatchOr:
		s.joined(patterns, "|", aPrimary)
	case MatchSequence:
		switch {
		case s.style.goesBare(n, anExpression):
			s.sequence(patterns, anExpression)
		case s.had(tLParen):
			s.text("(")
			s.sequence(patterns, anExpression)
			s.text(")")
		default:
			s.bracketed("[", patterns, anExpression, "]")
		}
	case MatchMapping:
		s.text("{")
		start := len(s.pieces)
		for i, key := range n.List(FKeys) {
			s.entry(start)
			s.child(key, literal)
			s.childAfter(": ", nth(patterns, i), anExpression)
		}
		if rest := n.Str(FRest); rest != "" {
			s.entry(start)
			s.nameAfter("**", rest)
		}
		s.endList(start)
		s.text("}")
	case MatchClass:
		s.child(n.Get(FCls), literal)
		s.text("(")
		start := s.list(patterns, anExpression)
		for i, name := range n.Strs(FKwdAttrs) {
			s.entry(start)
			s.name(name)
			s.childAfter("=", nth(n.List(FKwdPatterns), i), anExpression)
		}
		s.endList(start)
		s.text(")")
	}
}

func captureName(n *Node) string {
	if name := n.Str(FName); name != "" {
		return name
	}
	return "_"
}
