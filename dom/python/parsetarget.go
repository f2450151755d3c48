package python

import "github.com/pleach/pleach/dom"

// loopTarget parses what stands between for and in, and the in.
func (p *parser) loopTarget() *Node {
	target := p.bareTuple(p.starTarget)
	makeTarget(target, Store)
	p.expect(tIn, "in")
	return target
}

func (p *parser) starTarget() *Node {
	if p.tok.kind == tStar {
		return p.starred(p.bitwiseOr)
	}
	return p.bitwiseOr()
}

// makeTarget turns what was parsed as an expression into a target.
func makeTarget(n *Node, ctx dom.Kind) {
	switch {
	case ctx == Del && (!n.Has(FCtx) || n.Kind == Starred):
		fail(n.Start, "cannot delete %s", describe(n))
	case !n.Has(FCtx):
		fail(n.Start, "cannot assign to %s", describe(n))
	case n.Kind == Starred:
		makeTarget(n.Get(FValue), ctx)
	}
	n.Get(FCtx).Kind = ctx
	for _, element := range n.List(FElts) {
		makeTarget(element, ctx)
	}
}

var descriptions = map[dom.Kind]string{
	Attribute: "attribute", Subscript: "subscript", Starred: "starred", Name: "name", List: "list", Tuple: "tuple",
	Lambda: "lambda", Call: "function call", GeneratorExp: "generator expression", Yield: "yield expression",
	YieldFrom: "yield expression", Await: "await expression", ListComp: "list comprehension",
	SetComp: "set comprehension", DictComp: "dict comprehension", Dict: "dict literal", Set: "set display",
	JoinedStr: "f-string expression", TemplateStr: "t-string expression", Constant: "literal",
	Compare: "comparison", IfExp: "conditional expression", NamedExpr: "named expression",
}

// describe names an expression for a message.
func describe(n *Node) string {
	if n.Kind == Constant && n.literal <= boolLiteral {
		return n.text
	}
	if description, known := descriptions[n.Kind]; known {
		return description
	}
	return "expression"
}
