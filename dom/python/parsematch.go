package python

// lineEndsInColon tells a match statement from a use of the name match.
func (p *parser) lineEndsInColon() bool {
	i := p.index
	for p.tokens[i].kind > tNewline {
		i++
	}
	if p.tokens[i].kind == tError {
		panic(p.fault)
	}
	return p.tokens[i-1].kind == tColon
}

func (p *parser) matchStatement() *Node {
	start, mark := p.tok.start, p.mark()
	p.next()
	subject := p.bareTuple(p.starNamedExpression)
	if subject.Kind == Starred {
		fail(subject.Start, "cannot use starred expression here")
	}
	p.expect(tColon, ":")
	p.indent()
	for p.tok.kind != tDedent {
		p.push(p.matchCase())
	}
	p.skip()
	return p.listNode(Match, start, mark, subject)
}

func (p *parser) matchCase() *Node {
	start := p.tok.start
	if !p.atWord("case") {
		p.unexpected("expected 'case'")
	}
	p.next()
	first, mark := p.tok.start, p.mark()
	pattern := p.starPattern()
	if p.tok.kind == tComma {
		p.push(pattern)
		for p.accept(tComma) && p.tok.kind != tColon && p.tok.kind != tIf {
			p.push(p.starPattern())
		}
		pattern = p.listNode(MatchSequence, first, mark)
		pattern.bare = true
	}
	refuseStarPattern(pattern)
	var guard *Node
	if p.accept(tIf) {
		guard = p.namedExpression()
	}
	return p.listNode(MatchCase, start, p.block(), pattern, guard)
}

func refuseStarPattern(pattern *Node) {
	if pattern.Kind == MatchStar {
		fail(pattern.Start, "a starred pattern must be in a sequence")
	}
}

func (p *parser) starPattern() *Node {
	start := p.tok.start
	if !p.accept(tStar) {
		return p.pattern()
	}
	name := p.captureOrWildcard()
	return p.leaf(MatchStar, start).withTexts(name)
}

// captureOrWildcard returns a name, or "" for _.
func (p *parser) captureOrWildcard() string {
	if p.atWord("_") {
		p.next()
		return ""
	}
	return p.identifier()
}

func (p *parser) capture() string {
	if p.atWord("_") {
		p.unexpected("cannot use '_' as a target")
	}
	return p.identifier()
}

func (p *parser) pattern() *Node {
	start, mark := p.tok.start, p.mark()
	pattern := p.closedPattern()
	if p.tok.kind == tPipe {
		p.push(pattern)
		for p.accept(tPipe) {
			p.push(p.closedPattern())
		}
		pattern = p.listNode(MatchOr, start, mark)
	}
	if !p.accept(tAs) {
		return pattern
	}
	name := p.capture()
	return p.node(MatchAs, start, pattern).withText(name)
}

func (p *parser) closedPattern() *Node {
	start, mark := p.tok.start, p.mark()
	switch p.tok.kind {
	case tNone, tTrue, tFalse:
		return p.singleton(MatchSingleton)
	case tName:
		if p.atWord("_") || p.peek() != tDot && p.peek() != tLParen {
			name := p.captureOrWildcard()
			return p.node(MatchAs, start, nil).withTexts(name)
		}
		value := p.dottedValue()
		if p.accept(tLParen) {
			return p.classPattern(value)
		}
		return p.node(MatchValue, start, value)
	case tLBrace:
		return p.mappingPattern()
	case tLBracket:
		p.next()
		p.commaList(tRBracket, p.starPattern)
		return p.listNode(MatchSequence, start, mark)
	case tLParen:
		p.next()
		p.commaList(tRParen, p.starPattern)
		if p.mark() != mark+1 || p.tokens[p.index-2].kind == tComma {
			return p.listNode(MatchSequence, start, mark)
		}
		inner := p.take(mark)[0]
		refuseStarPattern(inner)
		inner.parens++
		return inner
	}
	return p.node(MatchValue, start, p.patternLiteral())
}

func (p *parser) dottedValue() *Node {
	value := p.name(Load)
	for p.tok.kind == tDot {
		value = p.attribute(value.Start, value)
	}
	return value
}

// patternLiteral parses a string, a signed number or a complex number.
func (p *parser) patternLiteral() *Node {
	if p.tok.kind == tString || p.tok.kind == tFormatStart {
		return p.strings()
	}
	start := p.tok.start
	var sign *Node
	if p.tok.kind == tMinus || p.tok.kind == tPlus {
		sign = p.tokenLeaf(prefixKinds[p.tok.kind])
	}
	value := p.patternNumber()
	isReal := value.literal != complexLiteral
	if sign != nil {
		value = p.node(UnaryOp, start, sign, value)
	}
	if p.tok.kind != tMinus && p.tok.kind != tPlus {
		return value
	}
	if !isReal {
		fail(start, "real number required in complex literal")
	}
	op, imaginary := p.tokenLeaf(infixKinds[p.tok.kind]), p.patternNumber()
	if imaginary.literal != complexLiteral {
		fail(imaginary.Start, "imaginary number required in complex literal")
	}
	return p.node(BinOp, start, value, op, imaginary)
}

func (p *parser) patternNumber() *Node {
	if p.tok.kind != tNumber {
		p.unexpected("invalid syntax: expected a pattern")
	}
	return p.number()
}

func (p *parser) mappingPattern() *Node {
	start, mark, rest := p.tok.start, p.mark(), ""
	for p.next(); p.tok.kind != tRBrace && rest == ""; {
		if p.accept(tDoubleStar) {
			rest = p.capture()
		} else {
			p.push(p.mappingKey())
			p.expect(tColon, ":")
			p.push(p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace, "}")
	patterns := p.takeSeconds(mark)
	return p.listNode(MatchMapping, start, mark).withLists(patterns).withTexts(rest)
}

func (p *parser) mappingKey() *Node {
	switch kind := p.tok.kind; {
	case kind == tNone || kind == tTrue || kind == tFalse:
		return p.singleton(Constant)
	case kind == tName && (p.peek() == tDot || p.dollars):
		return p.dottedValue()
	}
	return p.patternLiteral()
}

func (p *parser) classPattern(class *Node) *Node {
	mark := p.mark()
	var names, patterns []*Node
	for p.tok.kind != tRParen {
		if p.tok.kind == tName && p.peek() == tAssign {
			names = append(names, p.nameItem())
			p.next()
			patterns = append(patterns, p.pattern())
		} else if len(names) > 0 {
			p.unexpected("positional patterns follow keyword patterns")
		} else {
			p.push(p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.closeBracket(tRParen)
	return p.listNode(MatchClass, class.Start, mark, class).withLists(names, patterns)
}
