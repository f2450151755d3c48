package match

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	library "github.com/antchfx/xpath"

	"github.com/pleach/pleach/match/internal/xpath"
)

// Arithmetic and the functions of strings and numbers are left to antchfx/xpath. It is
// given single values that have already been selected, and never a path, since it is
// wrong on some paths (see docs/xpath.md). For
//
//	starts-with(func/*/@id, 'get_')
//
// this package follows the path, and the library evaluates
//
//	starts-with(string(@v0), 'get_')
//
// on a document of one element, whose attributes are the operands.

// scalarType is the type of an operand or a result.
type scalarType byte

const (
	stringType  scalarType = 's'
	numberType  scalarType = 'n'
	booleanType scalarType = 'b'
)

// delegated returns what compiles a call of one of the library's functions. Its
// parameters have a letter each, and the last stands for any further ones too.
func delegated(parameters string, result scalarType) func(arguments) *expr {
	return func(a arguments) *expr {
		call, texts := &libraryCall{}, make([]string, max(len(a.Args), 1))
		for i := range texts {
			texts[i] = a.operand(call, a.syntax(i), a.at, scalarType(parameters[min(i, len(parameters)-1)]))
		}
		return call.finish(a.Name+"("+strings.Join(texts, ", ")+")", result)
	}
}

func (c *compiler) arithmetic(x *xpath.Binary, at level) *expr {
	call := &libraryCall{}
	return call.finish(c.operand(call, x.Left, at, numberType)+" "+x.Op+" "+c.operand(call, x.Right, at, numberType), numberType)
}

// numberAsString spells a number as XPath does.
func numberAsString(number numberFunc) stringFunc {
	call := &libraryCall{}
	return call.finish("string("+call.addNumber(number)+")", stringType).text
}

// libraryCall is one expression for the library to evaluate.
type libraryCall struct {
	operands []stringFunc
	// compiled holds a *library.Expr for each goroutine, since one cannot be shared.
	compiled sync.Pool
}

// operand returns how the library's expression spells an operand.
func (c *compiler) operand(call *libraryCall, syntax xpath.Expr, at level, want scalarType) string {
	if want == numberType {
		return call.addNumber(c.asNumber(c.compile(syntax, at)))
	}
	// The library's scanner is trusted with plain text only.
	isOdd := func(r rune) bool { return r < ' ' || r > '~' }
	if literal, isLiteral := syntax.(*xpath.Literal); isLiteral && !strings.ContainsFunc(literal.Value, isOdd) {
		return xpath.Format(literal)
	}
	return "string(" + call.add(c.asString(c.compile(syntax, at))) + ")"
}

func (call *libraryCall) add(operand stringFunc) string {
	call.operands = append(call.operands, operand)
	return "@" + operandName(len(call.operands)-1)
}

func operandName(index int) string { return "v" + strconv.Itoa(index) }

// addNumber passes a number as text that the library reads back exactly, which
// XPath's own spelling is not for an infinity or for minus zero.
func (call *libraryCall) addNumber(number numberFunc) string {
	return "number(" + call.add(func(e *evaluation, f focus) string {
		x := number(e, f)
		if math.IsInf(x, 0) {
			return fmt.Sprint(math.Copysign(1, x), "e999")
		}
		return strconv.FormatFloat(x, 'g', -1, 64)
	}) + ")"
}

func (call *libraryCall) finish(text string, result scalarType) *expr {
	call.compiled.New = func() any {
		compiled, err := library.Compile(text)
		if err != nil {
			panic(fmt.Sprintf("antchfx/xpath refuses %s: %v", text, err))
		}
		return compiled
	}
	switch result {
	case stringType:
		return &expr{text: func(e *evaluation, f focus) string { return call.evaluate(e, f).(string) }}
	case numberType:
		return &expr{number: func(e *evaluation, f focus) float64 { return call.evaluate(e, f).(float64) }}
	}
	return &expr{boolean: func(e *evaluation, f focus) bool { return call.evaluate(e, f).(bool) }}
}

// application is a call with the values of its operands, if it has few.
type application struct {
	call   *libraryCall
	values [2]string
}

// mostResults bounds how many results one walk remembers.
const mostResults = 4096

// evaluate remembers its results, since the library takes far longer than a look-up,
// and a file has the same names again and again.
func (call *libraryCall) evaluate(e *evaluation, f focus) any {
	key := application{call: call}
	if len(call.operands) > len(key.values) {
		values := make([]string, len(call.operands))
		for i, operand := range call.operands {
			values[i] = operand(e, f)
		}
		return call.apply(values)
	}
	for i, operand := range call.operands {
		key.values[i] = operand(e, f)
	}
	if len(e.results) >= mostResults {
		clear(e.results)
	}
	return remember(&e.results, key, func() any { return call.apply([]string{key.values[0], key.values[1]}) })
}

func (call *libraryCall) apply(values []string) any {
	compiled := call.compiled.Get().(*library.Expr)
	defer call.compiled.Put(compiled)
	return compiled.Evaluate(&operandNavigator{values, -1})
}

// operandNavigator shows the library one element, with an attribute for each operand.
type operandNavigator struct {
	values []string
	// at is the index of the current attribute, or -1 on the element.
	at int
}

func (n *operandNavigator) NodeType() library.NodeType {
	if n.at < 0 {
		return library.ElementNode
	}
	return library.AttributeNode
}

func (n *operandNavigator) Value() string {
	if n.at < 0 {
		return ""
	}
	return n.values[n.at]
}

func (n *operandNavigator) MoveToNextAttribute() bool {
	if n.at+1 == len(n.values) {
		return false
	}
	n.at++
	return true
}

func (n *operandNavigator) MoveToParent() bool {
	moved := n.at >= 0
	n.at = -1
	return moved
}

func (n *operandNavigator) MoveTo(other library.NodeNavigator) bool {
	*n = *other.(*operandNavigator)
	return true
}

func (n *operandNavigator) Copy() library.NodeNavigator { return new(*n) }
func (n *operandNavigator) LocalName() string           { return operandName(n.at) }
func (n *operandNavigator) Prefix() string              { return "" }
func (n *operandNavigator) MoveToRoot()                 { n.at = -1 }
func (n *operandNavigator) MoveToChild() bool           { return false }
func (n *operandNavigator) MoveToFirst() bool           { return false }
func (n *operandNavigator) MoveToNext() bool            { return false }
func (n *operandNavigator) MoveToPrevious() bool        { return false }
