package python

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
)

func (p *parser) module() *Node {
	for p.tok.kind != tEOF {
		first, mark := p.index, p.mark()
		p.statement()
		if p.index-first > maxHeight/2 { // a level takes a token, but for a few per bracket or block
			for _, statement := range p.pending[mark:] {
				checkHeight(statement, 0)
			}
		}
	}
	if p.end = int32(len(p.source)); !p.dollars {
		p.markDocstring(0)
	}
	return p.listNode(Module, 0, 0)
}

// statement leaves pending a compound statement or a line of simple ones.
func (p *parser) statement() {
	switch p.tok.kind {
	case tAt:
		p.push(p.decorated())
	case tDef:
		p.push(p.function(nil))
	case tClass:
		p.push(p.class(nil))
	case tIf:
		p.push(p.ifStatement())
	case tWhile:
		p.push(p.whileStatement())
	case tFor:
		p.push(p.forStatement())
	case tWith:
		p.push(p.withStatement())
	case tTry:
		p.push(p.tryStatement())
	case tAsync:
		switch p.peek() {
		case tFor:
			p.push(p.forStatement())
		case tWith:
			p.push(p.withStatement())
		default:
			p.push(p.function(nil))
		}
	default:
		if p.atWord("match") && p.lineEndsInColon() {
			p.push(p.matchStatement())
		} else {
			p.simpleStatements()
		}
	}
}

func (p *parser) simpleStatements() {
	p.push(p.simpleStatement())
	for p.accept(tSemicolon) && p.tok.kind != tNewline {
		p.push(p.simpleStatement())
	}
	p.endLine()
}

func (p *parser) endLine() {
	if p.tok.kind != tNewline {
		p.unexpected("invalid syntax")
	}
	p.skip()
}

func (p *parser) simpleStatement() *Node {
	start := p.tok.start
	switch p.tok.kind {
	case tPass:
		return p.tokenLeaf(Pass)
	case tBreak:
		return p.tokenLeaf(Break)
	case tContinue:
		return p.tokenLeaf(Continue)
	case tReturn:
		if p.next(); startsExpression[p.tok.kind] {
			return p.node(Return, start, p.starExpressions())
		}
		return p.node(Return, start, nil)
	case tRaise:
		if p.next(); startsExpression[p.tok.kind] {
			return p.node(Raise, start, p.expression(), p.expressionAfter(tFrom))
		}
		return p.node(Raise, start, nil, nil)
	case tAssert:
		p.next()
		return p.node(Assert, start, p.expression(), p.expressionAfter(tComma))
	case tDel:
		return p.deleteStatement()
	case tGlobal:
		return p.declaration(Global)
	case tNonlocal:
		return p.declaration(Nonlocal)
	case tImport, tFrom:
		return p.importStatement(start, "0")
	case tName:
		switch next := p.peek(); {
		case next == tName && p.atWord("type"):
			return p.typeAlias()
		case (next == tImport || next == tFrom) && p.atWord("lazy"):
			p.next()
			return p.importStatement(start, "1")
		}
	}
	return p.assignmentOrExpression()
}

func (p *parser) assignmentOrExpression() *Node {
	start := p.tok.start
	first := p.yieldOrExpressions()
	switch p.tok.kind {
	case tAssign:
		mark, value := p.mark(), first
		for p.accept(tAssign) {
			makeTarget(value, Store)
			p.push(value)
			value = p.yieldOrExpressions()
		}
		return p.listNode(Assign, start, mark, value)
	case tAugmented:
		if !first.Is(Name, Attribute, Subscript) {
			fail(first.Start, "'%s' is an illegal expression for augmented assignment", describe(first))
		}
		makeTarget(first, Store)
		return p.node(AugAssign, start, first, p.tokenLeaf(infixKinds[p.tok.detail]), p.yieldOrExpressions())
	case tColon:
		return p.annotated(start, first)
	case tName, tString, tNumber:
		if first.Kind == Name && (first.text == "print" || first.text == "exec") {
			fail(start, "Missing parentheses in call to '%s'. Did you mean %[1]s(...)?", first.text)
		}
	}
	return p.node(Expr, start, first)
}

func (p *parser) annotated(start int32, target *Node) *Node {
	annotation := p.expressionAfter(tColon)
	if !target.Is(Name, Attribute, Subscript) {
		fail(target.Start, "illegal target for annotation: only a single name, attribute or subscript can have one")
	}
	if target.parens == 0 && beginsWithGroupedTarget(target) {
		fail(target.Start, "illegal target for annotation: remove its first parentheses")
	}
	makeTarget(target, Store)
	var value *Node
	if p.accept(tAssign) {
		value = p.yieldOrExpressions()
	}
	simple := "0"
	if target.Kind == Name && target.parens == 0 {
		simple = "1"
	}
	return p.node(AnnAssign, start, target, annotation, value).withText(simple)
}

// beginsWithGroupedTarget recognises (a).b, where CPython takes (a) for the whole target.
func beginsWithGroupedTarget(n *Node) bool {
	for n.parens == 0 && n.Is(Attribute, Subscript, Call) {
		n = cmp.Or(n.Get(FValue), n.Get(FFunc))
	}
	return n.parens > 0 && n.Is(Name, Attribute, Subscript)
}

func (p *parser) deleteStatement() *Node {
	start, mark := p.tok.start, p.mark()
	for p.next(); ; {
		target := p.starExpression()
		makeTarget(target, Del)
		p.push(target)
		if !p.accept(tComma) || !startsExpression[p.tok.kind] {
			return p.listNode(Delete, start, mark)
		}
	}
}

func (p *parser) declaration(kind dom.Kind) *Node {
	start, mark := p.tok.start, p.mark()
	p.next()
	p.separated(p.nameItem)
	return p.listNode(kind, start, mark)
}

// separated leaves pending one or more members with commas only between them.
func (p *parser) separated(member func() *Node) {
	p.push(member())
	for p.accept(tComma) {
		p.push(member())
	}
}

func (p *parser) nameItem() *Node {
	start := p.tok.start
	name := p.identifier()
	return p.leaf(Item, start).withText(name)
}

func (p *parser) typeAlias() *Node {
	start, mark := p.tok.start, p.mark()
	p.next()
	name := p.name(Store)
	p.typeParameters()
	p.expect(tAssign, "=")
	return p.listNode(TypeAlias, start, mark, name, p.expression())
}

func (p *parser) importStatement(start int32, isLazy string) *Node {
	mark := p.mark()
	if p.accept(tImport) {
		p.separated(func() *Node { return p.alias(p.dottedName) })
		return p.listNode(Import, start, mark).withText(isLazy)
	}
	level, module := 0, ""
	for p.next(); p.tok.kind == tDot || p.tok.kind == tEllipsis; p.next() {
		level += len(p.spelling(p.tok))
	}
	if level == 0 || p.tok.kind != tImport {
		module = p.dottedName()
	}
	p.expect(tImport, "import")
	member := func() *Node { return p.alias(p.identifier) }
	switch {
	case p.tok.kind == tStar:
		p.push(p.tokenLeaf(Alias).withText("*"))
	case p.peek() != tRParen && p.accept(tLParen):
		p.commaList(tRParen, member)
	default:
		p.separated(member)
	}
	if level == 0 && module == "__future__" {
		if isLazy == "1" {
			fail(start, "lazy from __future__ import is not allowed")
		}
		for _, alias := range p.pending[mark:] {
			p.barry = p.barry || alias.text == "barry_as_FLUFL"
		}
	}
	return p.listNode(ImportFrom, start, mark).withTexts(module, strconv.Itoa(level), isLazy)
}

func (p *parser) alias(imported func() string) *Node {
	start := p.tok.start
	name := imported()
	asname := p.nameAfterAs()
	return p.leaf(Alias, start).withTexts(name, asname)
}

func (p *parser) nameAfterAs() string {
	if !p.accept(tAs) {
		return ""
	}
	return p.identifier()
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier()}
	for p.accept(tDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}
