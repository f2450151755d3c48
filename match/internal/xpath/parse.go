package xpath

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// These limits keep the recursion of whatever reads an Expr shallow.
const (
	maxNesting = 200
	maxTokens  = 100_000
)

// Parse reads the whole of an XPath.
func Parse(text string) (expr Expr, err *Error) {
	err = Catch(func() {
		p := &parser{text: text}
		p.next()
		expr = p.expression()
		if p.token.kind != end {
			p.unexpected("an operator or the end")
		}
	})
	return expr, err
}

// Fail stops the work that [Catch] is running.
func Fail(at Expr, format string, args ...any) {
	panic(&Error{Offset(at.Pos()), fmt.Sprintf(format, args...)})
}

// Catch runs work, and returns the fault that it gave to [Fail], if any.
func Catch(work func()) (err *Error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	work()
	return nil
}

type parser struct {
	text            string
	token           token
	nesting, tokens int
}

func (p *parser) peek() token { return p.scan(p.token.Pos() + len(p.token.text)) }

// next moves on, and returns the token that it left.
func (p *parser) next() token {
	if p.tokens++; p.tokens > maxTokens {
		Fail(p.token, "an XPath may have at most %d tokens; put long lists of names in a variable", maxTokens)
	}
	left := p.token
	p.token = p.peek()
	return left
}

func (p *parser) accept(text string) bool {
	found := p.token.text == text
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(text)
	}
}

func (p *parser) unexpected(wanted string) {
	if p.token.kind == end {
		Fail(p.token, "expected %s, but the XPath ends", wanted)
	}
	Fail(p.token, "expected %s, found %q", wanted, p.token.text)
}

// operators are listed from the loosest binding to the tightest.
var operators = [][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}}

func (p *parser) expression() Expr {
	if p.nesting++; p.nesting > maxNesting {
		Fail(p.token, "an XPath may nest at most %d brackets", maxNesting)
	}
	defer func() { p.nesting-- }()
	return p.binary(0)
}

func (p *parser) binary(level int) Expr {
	if level == len(operators) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for slices.Contains(operators[level], p.token.text) {
		op := p.next()
		left = &Binary{op.Offset, op.text, left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() Expr {
	if at := p.token.Offset; p.accept("-") {
		return &Binary{at, "*", &Number{at, -1}, p.unary()}
	}
	left := p.path()
	for p.token.text == "|" {
		left = &Binary{p.next().Offset, "|", left, p.path()}
	}
	return left
}

func (p *parser) atSlash() bool { return p.token.text == "/" || p.token.text == "//" }

func (p *parser) atStep() bool {
	return p.token.kind == name || slices.Contains([]string{".", "..", "@", "*"}, p.token.text)
}

func (p *parser) path() Expr {
	path := &Path{Offset: p.token.Offset, Absolute: p.atSlash()}
	if !path.Absolute {
		if path.From = p.filter(); path.From == nil {
			path.Steps = []Step{p.step()}
		} else if !p.atSlash() {
			return path.From
		}
	}
	for p.atSlash() {
		if slash := p.next(); slash.text == "//" {
			path.Steps = append(path.Steps, Step{Offset: slash.Offset, Axis: DescendantOrSelf, Name: AnyNode})
		} else if slash.Offset == path.Offset && !p.atStep() {
			break
		}
		path.Steps = append(path.Steps, p.step())
	}
	return path
}

// filter returns nil where a step stands.
func (p *parser) filter() Expr {
	first := p.token
	var primary Expr
	switch {
	case first.kind == literal:
		primary = &Literal{p.next().Offset, first.text[1 : len(first.text)-1]}
	case first.kind == number:
		// The only possible error is overflow, for which the value is rightly infinite.
		value, _ := strconv.ParseFloat(first.text, 64)
		primary = &Number{p.next().Offset, value}
	case first.kind == variable:
		primary = &Variable{p.next().Offset, first.text[1:]}
	case p.accept("("):
		primary = p.expression()
		p.expect(")")
	case first.kind == name && p.peek().text == "(" && !isNodeType(first.text):
		primary = p.call()
	case p.atStep():
		return nil
	default:
		p.unexpected("an expression")
	}
	if predicates := p.predicates(); predicates != nil {
		return &Filter{first.Offset, primary, predicates}
	}
	return primary
}

func isNodeType(text string) bool {
	return text == "node" || text == "text" || text == "comment" || text == "processing-instruction"
}

func (p *parser) call() Expr {
	function := p.next()
	call := &Call{Offset: function.Offset, Name: function.text}
	p.expect("(")
	for more := p.token.text != ")"; more; more = p.accept(",") {
		call.Args = append(call.Args, p.expression())
	}
	p.expect(")")
	return call
}

func (p *parser) predicates() (predicates []Expr) {
	for p.accept("[") {
		predicates = append(predicates, p.expression())
		p.expect("]")
	}
	return predicates
}

func (p *parser) step() Step {
	step := Step{Offset: p.token.Offset, Name: AnyNode}
	switch {
	case p.accept("."):
		step.Axis = Self
	case p.accept(".."):
		step.Axis = Parent
	default:
		step.Axis = p.axis()
		step.Offset = p.token.Offset
		step.Prefix, step.Name = p.nodeTest()
	}
	step.Predicates = p.predicates()
	return step
}

func (p *parser) axis() Axis {
	if p.accept("@") {
		return Attribute
	}
	if p.token.kind != name || p.peek().text != "::" {
		return Child
	}
	written := p.next()
	axis := slices.Index(axisNames, written.text)
	if axis < 0 {
		Fail(written, "there is no axis %q%s", written.text, Suggest(written.text, axisNames))
	}
	p.next()
	return Axis(axis)
}

func (p *parser) nodeTest() (prefix, local string) {
	if p.token.kind != name && p.token.text != "*" {
		p.unexpected("a name or *")
	}
	test := p.next()
	if p.accept("(") {
		switch {
		case !isNodeType(test.text):
			Fail(test, "a step cannot be a call; write %s(path)", test.text)
		case test.text != "node" && test.text != "text":
			Fail(test, "a syntax tree has no %s() nodes", test.text)
		}
		p.expect(")")
		return "", test.text + "()"
	}
	if prefix, local, found := strings.Cut(test.text, ":"); found {
		return prefix, local
	}
	return "", test.text
}
