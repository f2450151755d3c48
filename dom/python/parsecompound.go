package python

import "github.com/pleach/pleach/dom"

// block parses a colon and leaves the statements after it pending. It returns their mark.
func (p *parser) block() int {
	mark := p.mark()
	p.expect(tColon, ":")
	if p.tok.kind != tNewline {
		p.simpleStatements()
		return mark
	}
	p.indent()
	for p.tok.kind != tDedent {
		p.statement()
	}
	p.skip()
	return mark
}

// markDocstring notes the docstring of the body that is pending since mark, and returns mark.
func (p *parser) markDocstring(mark int) int {
	if mark < len(p.pending) {
		p.pending[mark].docstring = p.pending[mark].IsString()
	}
	return mark
}

func (p *parser) indent() {
	if p.endLine(); p.tok.kind != tIndent {
		p.unexpected("expected an indented block")
	}
	p.skip()
}

// clause parses an else or a finally, if there is one.
func (p *parser) clause(keyword tokenKind) []*Node {
	if !p.accept(keyword) {
		return nil
	}
	return p.take(p.block())
}

// asyncOr takes the keyword of a statement that may be async, and returns its kind.
func (p *parser) asyncOr(keyword tokenKind, plain, async dom.Kind) dom.Kind {
	kind := plain
	if p.accept(tAsync) {
		kind = async
	}
	p.expect(keyword, keywords[keyword])
	return kind
}

func (p *parser) ifStatement() *Node {
	start := p.tok.start
	p.next()
	test := p.namedExpression()
	body := p.block()
	var orelse []*Node
	if p.tok.kind == tElif {
		p.enter()
		orelse = []*Node{p.ifStatement()}
		p.leave()
	} else {
		orelse = p.clause(tElse)
	}
	return p.listNode(If, start, body, test).withLists(orelse)
}

func (p *parser) whileStatement() *Node {
	start := p.tok.start
	p.next()
	test := p.namedExpression()
	body := p.block()
	orelse := p.clause(tElse)
	return p.listNode(While, start, body, test).withLists(orelse)
}

func (p *parser) forStatement() *Node {
	start := p.tok.start
	kind := p.asyncOr(tFor, For, AsyncFor)
	target := p.loopTarget()
	iterable := p.starExpressions()
	body := p.block()
	orelse := p.clause(tElse)
	return p.listNode(kind, start, body, target, iterable).withLists(orelse)
}

func (p *parser) withStatement() *Node {
	start, mark := p.tok.start, p.mark()
	kind := p.asyncOr(tWith, With, AsyncWith)
	if !p.parenthesizedItems() {
		p.separated(p.withItem)
	}
	body := p.take(p.block())
	return p.listNode(kind, start, mark).withLists(body)
}

// parenthesizedItems parses the items of a with statement if parentheses
// surround them all. That is known only afterwards, so it may have to go back.
func (p *parser) parenthesizedItems() bool {
	if p.tok.kind != tLParen || p.peek() == tRParen {
		return false
	}
	index, depth, mark := p.index, p.depth, p.mark()
	p.next()
	certain := p.inBrackets(func(i int) bool { return p.tokens[i].kind == tAs })
	fault := catchFault(func() { p.commaList(tRParen, p.withItem) })
	if fault != nil && certain {
		panic(fault)
	}
	if fault == nil && (certain || p.tok.kind == tColon) {
		return true
	}
	p.index, p.tok, p.depth, p.pending = index, p.tokens[index], depth, p.pending[:mark]
	return false
}

func (p *parser) withItem() *Node {
	start := p.tok.start
	manager := p.expression()
	var target *Node
	if p.accept(tAs) {
		target = p.starTarget()
		makeTarget(target, Store)
	}
	return p.node(WithItem, start, manager, target)
}

func (p *parser) tryStatement() *Node {
	start := p.tok.start
	p.next()
	body := p.block()
	if p.tok.kind != tExcept && p.tok.kind != tFinally {
		p.unexpected("expected 'except' or 'finally' block")
	}
	kind, mark := Try, p.mark()
	if p.tok.kind == tExcept && p.peek() == tStar {
		kind = TryStar
	}
	for p.tok.kind == tExcept {
		p.push(p.handler(kind == TryStar))
	}
	handlers := p.take(mark)
	orelse := p.clause(tElse)
	finalbody := p.clause(tFinally)
	return p.listNode(kind, start, body).withLists(handlers, orelse, finalbody)
}

func (p *parser) handler(starred bool) *Node {
	start := p.tok.start
	if p.next(); p.accept(tStar) != starred {
		fail(start, "cannot have both 'except' and 'except*' on the same 'try'")
	}
	var types *Node
	var name string
	if starred || p.tok.kind != tColon {
		types = p.bareTuple(p.expression)
		if p.tok.kind == tAs && isBareTuple(types) {
			fail(types.Start, "multiple exception types must be parenthesized when using 'as'")
		}
		name = p.nameAfterAs()
	}
	return p.listNode(ExceptHandler, start, p.block(), types).withTexts(name)
}

// isBareTuple reports whether n was parsed from a tuple without parentheses.
func isBareTuple(n *Node) bool { return n.Is(Tuple) && n.bare }

func (p *parser) decorated() *Node {
	mark := p.mark()
	for p.accept(tAt) {
		p.push(p.namedExpression())
		p.endLine()
	}
	if p.tok.kind == tClass {
		return p.class(p.take(mark))
	}
	return p.function(p.take(mark))
}

func (p *parser) function(decorators []*Node) *Node {
	start, mark := p.tok.start, p.mark()
	kind := p.asyncOr(tDef, FunctionDef, AsyncFunctionDef)
	name := p.identifier()
	p.typeParameters()
	typeParameters := p.take(mark)
	p.expect(tLParen, "(")
	parameters := p.parameters(tRParen)
	p.closeBracket(tRParen)
	returns := p.expressionAfter(tArrow)
	return p.listNode(kind, start, p.markDocstring(p.block()), parameters, returns).withLists(decorators, typeParameters).withText(name)
}

func (p *parser) class(decorators []*Node) *Node {
	start, mark := p.tok.start, p.mark()
	p.next()
	name := p.identifier()
	p.typeParameters()
	typeParameters := p.take(mark)
	var keywords []*Node
	if p.tok.kind == tLParen {
		keywords = p.arguments(false)
	}
	body := p.take(p.markDocstring(p.block()))
	return p.listNode(ClassDef, start, mark).withLists(keywords, body, decorators, typeParameters).withText(name)
}

// typeParameters leaves pending those in brackets, if there are any.
func (p *parser) typeParameters() {
	if !p.accept(tLBracket) {
		return
	}
	if p.tok.kind == tRBracket {
		p.unexpected("Type parameter list cannot be empty")
	}
	p.commaList(tRBracket, p.typeParameter)
}

func (p *parser) typeParameter() *Node {
	start := p.tok.start
	switch {
	case p.accept(tStar):
		name := p.identifier()
		var fallback *Node
		if p.accept(tAssign) {
			fallback = p.starExpression()
		}
		return p.node(TypeVarTuple, start, fallback).withText(name)
	case p.accept(tDoubleStar):
		name := p.identifier()
		return p.node(ParamSpec, start, p.expressionAfter(tAssign)).withText(name)
	}
	name := p.identifier()
	return p.node(TypeVar, start, p.expressionAfter(tColon), p.expressionAfter(tAssign)).withText(name)
}

// parameters parses those of a def, which a parenthesis ends, or of a lambda,
// which a colon ends.
func (p *parser) parameters(closer tokenKind) *Node {
	if p.tok.kind == closer {
		return p.node(Arguments, p.end, nil, nil)
	}
	start, mark, annotated := p.tok.start, p.mark(), closer == tRParen
	positionalOnly, defaults := p.positionalParameters(annotated)
	positional := p.take(mark + positionalOnly)
	var vararg, kwarg *Node
	var keywordOnly, keywordDefaults []*Node
	if star := p.tok.start; p.separatorTaken() && p.accept(tStar) {
		if p.tok.kind == tName {
			vararg = p.parameter(annotated, p.starExpression)
		}
		keywordOnly, keywordDefaults = p.keywordParameters(annotated)
		if vararg == nil && len(keywordOnly) == 0 {
			fail(star, "named parameters must follow bare *")
		}
	}
	if p.separatorTaken() && p.accept(tDoubleStar) {
		kwarg = p.parameter(annotated, p.expression)
		if p.accept(tComma) && p.tok.kind != closer {
			p.unexpected("parameters cannot follow var-keyword parameter")
		}
	}
	return p.listNode(Arguments, start, mark, vararg, kwarg).withLists(positional, keywordOnly, keywordDefaults, defaults)
}

// separatorTaken reports whether another parameter may begin here.
func (p *parser) separatorTaken() bool {
	last := p.tokens[p.index-1].kind
	return last == tComma || last == tLParen || last == tLambda
}

// positionalParameters leaves them pending, and counts those before a slash.
func (p *parser) positionalParameters(annotated bool) (positionalOnly int, defaults []*Node) {
	for mark := p.mark(); p.tok.kind == tName || p.tok.kind == tSlash; {
		if p.tok.kind == tSlash {
			if positionalOnly > 0 || p.mark() == mark {
				p.unexpected("/ may appear only once, after at least one parameter")
			}
			positionalOnly = p.mark() - mark
			p.next()
		} else {
			start, many := p.tok.start, p.atMany()
			p.push(p.parameter(annotated, p.expression))
			if value := p.expressionAfter(tAssign); value != nil {
				defaults = append(defaults, value)
			} else if len(defaults) > 0 && !many {
				fail(start, "parameter without a default follows parameter with a default")
			}
		}
		if !p.accept(tComma) {
			break
		}
	}
	return positionalOnly, defaults
}

func (p *parser) keywordParameters(annotated bool) (parameters, defaults []*Node) {
	for p.accept(tComma) && p.tok.kind == tName {
		parameters = append(parameters, p.parameter(annotated, p.expression))
		value := p.expressionAfter(tAssign)
		if value == nil {
			value = p.leaf(Item, p.end)
		}
		defaults = append(defaults, value)
	}
	return parameters, defaults
}

func (p *parser) parameter(annotated bool, annotation func() *Node) *Node {
	start := p.tok.start
	name := p.identifier()
	if annotated && p.accept(tColon) {
		return p.node(Arg, start, annotation()).withText(name)
	}
	return p.node(Arg, start, nil).withText(name)
}
