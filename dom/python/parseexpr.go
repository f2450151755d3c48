package python

import "github.com/pleach/pleach/dom"

var infixKinds = [256]dom.Kind{
	tOr: Or, tAnd: And, tEq: Eq, tNotEq: NotEq, tLt: Lt, tLtE: LtE, tGt: Gt, tGtE: GtE, tIs: Is, tIn: In, tNot: NotIn,
	tPipe: BitOr, tCaret: BitXor, tAmpersand: BitAnd, tLShift: LShift, tRShift: RShift, tPlus: Add, tMinus: Sub,
	tStar: Mult, tAt: MatMult, tSlash: Div, tPercent: Mod, tDoubleSlash: FloorDiv, tDoubleStar: Pow,
}

var prefixKinds = [256]dom.Kind{tNot: Not, tTilde: Invert, tPlus: UAdd, tMinus: USub}

var startsExpression = [256]bool{
	tName: true, tNumber: true, tString: true, tFormatStart: true, tLParen: true, tLBracket: true, tLBrace: true,
	tEllipsis: true, tTilde: true, tPlus: true, tMinus: true, tStar: true, tFalse: true, tNone: true, tTrue: true,
	tAwait: true, tLambda: true, tNot: true,
}

// yieldOrExpressions parses what may stand on the right of an assignment.
func (p *parser) yieldOrExpressions() *Node {
	start := p.tok.start
	switch {
	case !p.accept(tYield):
		return p.starExpressions()
	case p.accept(tFrom):
		return p.node(YieldFrom, start, p.expression())
	case startsExpression[p.tok.kind]:
		return p.node(Yield, start, p.starExpressions())
	}
	return p.node(Yield, start, nil)
}

func (p *parser) starExpressions() *Node { return p.bareTuple(p.starExpression) }

// bareTuple parses one element, or a tuple without parentheses.
func (p *parser) bareTuple(element func() *Node) *Node {
	start := p.tok.start
	first := element()
	if p.tok.kind != tComma {
		return first
	}
	mark := p.mark()
	p.push(first)
	for p.accept(tComma) && startsExpression[p.tok.kind] {
		p.push(element())
	}
	return p.endBareTuple(start, mark)
}

func (p *parser) endBareTuple(start int32, mark int) *Node {
	n := p.listNode(Tuple, start, mark, p.leaf(Load, start))
	n.bare = true
	return n
}

func (p *parser) starExpression() *Node {
	if p.tok.kind == tStar {
		return p.starred(p.bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() *Node {
	if p.tok.kind == tStar {
		return p.starred(p.bitwiseOr)
	}
	return p.namedExpression()
}

func (p *parser) starred(operand func() *Node) *Node {
	start := p.tok.start
	p.next()
	return p.node(Starred, start, operand(), p.leaf(Load, start))
}

func (p *parser) namedExpression() *Node {
	start := p.tok.start
	if p.tok.kind == tName && p.peek() == tWalrus {
		target := p.name(Store)
		p.next()
		return p.node(NamedExpr, start, target, p.expression())
	}
	n := p.expression()
	if p.tok.kind == tWalrus {
		fail(n.Start, "cannot use assignment expressions with %s", describe(n))
	}
	return n
}

func (p *parser) expression() *Node {
	start := p.tok.start
	if p.tok.kind == tLambda {
		return p.lambda()
	}
	body := p.operation(precOr)
	if !p.accept(tIf) {
		return body
	}
	test := p.operation(precOr)
	if !p.accept(tElse) {
		p.unexpected("expected 'else' after 'if' expression")
	}
	p.enter()
	orelse := p.expression()
	p.leave()
	return p.node(IfExp, start, test, body, orelse)
}

func (p *parser) lambda() *Node {
	start := p.tok.start
	p.enter()
	p.next()
	parameters := p.parameters(tColon)
	p.expect(tColon, ":")
	if p.lambdas++; p.lambdas > maxLambdas {
		fail(start, "too deeply nested: the limit is %d lambdas", maxLambdas)
	}
	body := p.expression()
	p.lambdas--
	p.leave()
	return p.node(Lambda, start, parameters, body)
}

func (p *parser) bitwiseOr() *Node { return p.operation(precBitOr) }

// operation parses operators that bind at least as tightly as lowest.
func (p *parser) operation(lowest precedence) *Node {
	start := p.tok.start
	left := p.operand(lowest)
	for {
		kind := infixKinds[p.tok.kind]
		switch prec := operators[kind].prec; {
		case prec < lowest:
			return left
		case prec == precCompare:
			left = p.comparison(start, left)
		case prec < precCompare:
			left = p.boolOperation(start, left, kind)
		case prec == precPower:
			op := p.tokenLeaf(kind)
			p.enter()
			left = p.node(BinOp, start, left, op, p.operation(precFactor))
			p.leave()
		default:
			left = p.node(BinOp, start, left, p.tokenLeaf(kind), p.operation(prec+1))
		}
	}
}

func (p *parser) operand(lowest precedence) *Node {
	start := p.tok.start
	if kind := prefixKinds[p.tok.kind]; kind != 0 && operators[kind].prec >= lowest {
		p.enter()
		n := p.node(UnaryOp, start, p.tokenLeaf(kind), p.operation(operators[kind].prec))
		p.leave()
		return n
	}
	if p.accept(tAwait) {
		return p.node(Await, start, p.primary())
	}
	return p.primary()
}

func (p *parser) boolOperation(start int32, first *Node, kind dom.Kind) *Node {
	mark, separator := p.mark(), p.tok
	p.push(first)
	for p.accept(separator.kind) {
		p.push(p.operation(operators[kind].prec + 1))
	}
	op := p.leaf(kind, separator.start)
	op.End = separator.end
	return p.listNode(BoolOp, start, mark, op)
}

func (p *parser) comparison(start int32, left *Node) *Node {
	mark := p.mark()
	for operators[infixKinds[p.tok.kind]].prec == precCompare {
		kind, first := infixKinds[p.tok.kind], p.tok
		if kind == NotEq && (p.spelling(first) == "<>") != p.barry {
			p.unexpected("invalid syntax")
		}
		p.next()
		if kind == NotIn {
			p.expect(tIn, "in")
		} else if kind == Is && p.accept(tNot) {
			kind = IsNot
		}
		p.push(p.leaf(kind, first.start))
		p.push(p.bitwiseOr())
	}
	comparators := p.takeSeconds(mark)
	return p.listNode(Compare, start, mark, left).withLists(comparators)
}

func (p *parser) primary() *Node {
	start := p.tok.start
	n := p.atom()
	for {
		switch p.tok.kind {
		case tDot:
			n = p.attribute(start, n)
		case tLParen:
			mark := p.mark()
			keywords := p.arguments(true)
			n = p.listNode(Call, start, mark, n).withLists(keywords)
		case tLBracket:
			p.next()
			index := p.slices()
			p.closeBracket(tRBracket)
			n = p.node(Subscript, start, n, index, p.leaf(Load, start))
		default:
			return n
		}
	}
}

func (p *parser) attribute(start int32, value *Node) *Node {
	p.next()
	name := p.identifier()
	return p.node(Attribute, start, value, p.leaf(Load, start)).withText(name)
}

// arguments parses the parentheses of a call or a class. It leaves the
// positional arguments pending and returns the keywords.
func (p *parser) arguments(isCall bool) []*Node {
	open, mark := p.tok.start, p.mark()
	var named, unpacked bool
	p.next()
	for p.tok.kind != tRParen {
		start := p.tok.start
		var argument *Node
		switch {
		case p.accept(tDoubleStar):
			argument, unpacked = p.node(Keyword, start, p.expression()), true
		case p.tok.kind == tName && p.peek() == tAssign:
			name := p.identifier()
			p.next()
			argument, named = p.node(Keyword, start, p.expression()).withText(name), true
		case p.tok.kind == tStar:
			if unpacked {
				fail(start, "iterable argument unpacking follows keyword argument unpacking")
			}
			argument = p.starred(p.expression)
		default:
			misplaced := (named || unpacked) && !p.atMany()
			if argument = p.namedExpression(); p.tok.kind == tAssign {
				fail(start, `expression cannot contain assignment, perhaps you meant "=="?`)
			}
			if misplaced && (p.tok.kind == tComma || p.tok.kind == tRParen) {
				fail(start, "positional argument follows keyword argument")
			} else if misplaced {
				p.closeBracket(tRParen)
			}
		}
		if p.atComprehension() && isCall && argument.Kind != Keyword {
			alone := p.mark() == mark
			p.generators()
			if !alone || p.tok.kind == tComma {
				fail(start, "Generator expression must be parenthesized")
			}
			p.closeBracket(tRParen)
			p.push(p.listNode(GeneratorExp, open, mark, argument))
			return nil
		}
		p.push(argument)
		if !p.accept(tComma) {
			break
		}
	}
	p.closeBracket(tRParen)
	if !named && !unpacked {
		return nil
	}
	return p.takeIf(mark, func(_ int, n *Node) bool { return n.Kind == Keyword })
}

func (p *parser) slices() *Node {
	start := p.tok.start
	first := p.slice()
	if p.tok.kind != tComma && first.Kind != Starred {
		return first
	}
	mark := p.mark()
	p.push(first)
	for p.accept(tComma) && p.tok.kind != tRBracket {
		p.push(p.slice())
	}
	return p.endBareTuple(start, mark)
}

func (p *parser) slice() *Node {
	start := p.tok.start
	if p.tok.kind == tStar {
		return p.starred(p.expression)
	}
	var lower, step *Node
	if p.tok.kind != tColon {
		lower = p.namedExpression()
		if p.tok.kind != tColon || lower.Kind == NamedExpr && lower.parens == 0 {
			return lower
		}
	}
	p.next()
	upper := p.optionalExpression()
	if p.accept(tColon) {
		step = p.optionalExpression()
	}
	return p.node(Slice, start, lower, upper, step)
}

func (p *parser) optionalExpression() *Node {
	if !startsExpression[p.tok.kind] {
		return nil
	}
	return p.expression()
}

// expressionAfter parses an expression if a given token introduces one.
func (p *parser) expressionAfter(kind tokenKind) *Node {
	if !p.accept(kind) {
		return nil
	}
	return p.expression()
}

func (p *parser) name(ctx dom.Kind) *Node {
	start := p.tok.start
	id := p.identifier()
	return p.node(Name, start, p.leaf(ctx, start)).withText(id)
}

func (p *parser) atom() *Node {
	switch p.tok.kind {
	case tName:
		return p.name(Load)
	case tString, tFormatStart:
		return p.strings()
	case tNumber:
		return p.number()
	case tNone, tTrue, tFalse:
		return p.singleton(Constant)
	case tEllipsis:
		return p.tokenLeaf(Constant).withValue(ellipsisLiteral, "Ellipsis")
	case tLParen:
		return p.parenthesized()
	case tLBracket:
		start := p.tok.start
		if p.next(); p.accept(tRBracket) {
			return p.node(List, start, p.leaf(Load, start))
		}
		return p.display(List, ListComp, start, p.starNamedExpression(), tRBracket)
	case tLBrace:
		return p.braced()
	}
	p.unexpected("invalid syntax")
	return nil
}

func (p *parser) parenthesized() *Node {
	start := p.tok.start
	if p.next(); p.accept(tRParen) {
		return p.node(Tuple, start, p.leaf(Load, start))
	}
	var inner *Node
	if p.tok.kind == tYield {
		inner = p.yieldOrExpressions()
	} else if inner = p.firstElement(); p.tok.kind == tComma || p.atComprehension() {
		return p.display(Tuple, GeneratorExp, start, inner, tRParen)
	}
	p.closeBracket(tRParen)
	if inner.Kind == Starred {
		fail(inner.Start, "cannot use starred expression here")
	}
	inner.parens++
	return inner
}

// firstElement parses what begins a tuple or a generator expression. Only in the
// latter may a star take a whole expression.
func (p *parser) firstElement() *Node {
	if p.tok.kind != tStar {
		return p.namedExpression()
	}
	n := p.starred(p.expression)
	p.checkUnpacked(n.Get(FValue))
	return n
}

func (p *parser) checkUnpacked(value *Node) {
	if value.parens == 0 && precedenceOf(value) < precBitOr && !p.atComprehension() {
		fail(value.Start, "invalid syntax: this operand of a star needs parentheses")
	}
}

// display parses the rest of a list, set or tuple, or of its comprehension.
func (p *parser) display(kind, comprehension dom.Kind, start int32, first *Node, closer tokenKind) *Node {
	mark := p.mark()
	if p.atComprehension() {
		p.generators()
		p.closeBracket(closer)
		return p.listNode(comprehension, start, mark, first)
	}
	p.push(first)
	if p.accept(tComma) {
		p.commaList(closer, p.starNamedExpression)
	} else {
		p.closeBracket(closer)
	}
	if kind == Set {
		return p.listNode(kind, start, mark)
	}
	return p.listNode(kind, start, mark, p.leaf(Load, start))
}

func (p *parser) braced() *Node {
	start, mark := p.tok.start, p.mark()
	if p.next(); p.accept(tRBrace) {
		return p.leaf(Dict, start)
	}
	var key, value *Node
	switch {
	case p.tok.kind == tDoubleStar:
		key, value = p.tokenLeaf(Item), p.expression()
		p.checkUnpacked(value)
	case p.atMany() && p.peek() == tComma && p.entryFollows():
		key, value = p.leaf(Item, p.end), p.name(Load)
	default:
		key = p.starNamedExpression()
		if p.tok.kind != tColon || key.Is(Starred, NamedExpr) && key.parens == 0 {
			return p.display(Set, SetComp, start, key, tRBrace)
		}
		value = p.expressionAfter(tColon)
	}
	if p.atComprehension() {
		if key.Kind == Item {
			key, value = value, nil
		}
		p.generators()
		p.closeBracket(tRBrace)
		return p.listNode(DictComp, start, mark, key, value)
	}
	p.push(key)
	p.push(value)
	for p.accept(tComma) && p.tok.kind != tRBrace {
		p.dictEntry()
	}
	p.closeBracket(tRBrace)
	values := p.takeSeconds(mark)
	return p.listNode(Dict, start, mark).withLists(values)
}

// entryFollows reports whether the rest of the braces has a dict's colon or stars.
func (p *parser) entryFollows() bool {
	return p.inBrackets(func(i int) bool {
		return p.tokens[i].kind == tColon || p.tokens[i].kind == tDoubleStar && p.tokens[i-1].kind == tComma
	})
}

// inBrackets reports whether a token is found from here to the end of the
// enclosing brackets, passing over inner ones.
func (p *parser) inBrackets(found func(i int) bool) bool {
	for i, depth := p.index, 0; depth >= 0 && p.tokens[i].kind != tEOF; i++ {
		switch p.tokens[i].kind {
		case tLParen, tLBracket, tLBrace:
			depth++
		case tRParen, tRBracket, tRBrace:
			depth--
		default:
			if depth == 0 && found(i) {
				return true
			}
		}
	}
	return false
}

func (p *parser) dictEntry() {
	switch {
	case p.tok.kind == tDoubleStar:
		p.push(p.tokenLeaf(Item))
		p.push(p.bitwiseOr())
	case p.atMany() && p.peek() != tColon:
		p.push(p.leaf(Item, p.end))
		p.push(p.name(Load))
	default:
		p.push(p.expression())
		p.expect(tColon, ":")
		p.push(p.expression())
	}
}

func (p *parser) atComprehension() bool {
	return p.tok.kind == tFor || p.tok.kind == tAsync && p.peek() == tFor
}

// generators leaves the clauses of a comprehension pending.
func (p *parser) generators() {
	for p.atComprehension() {
		start, isAsync := p.tok.start, "0"
		if p.accept(tAsync) {
			isAsync = "1"
		}
		p.next()
		target := p.loopTarget()
		iterable, mark := p.operation(precOr), p.mark()
		for p.accept(tIf) {
			p.push(p.operation(precOr))
		}
		p.push(p.listNode(Comprehension, start, mark, target, iterable).withText(isAsync))
	}
}
