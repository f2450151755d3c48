package compiler

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/facts"
)

// Folding works on the values of [python.Node.Value]. Whatever would raise or
// warn, be huge, or depend on the platform's maths library is left to run time.
const (
	maxFoldedBits   = 1024
	maxFoldedLength = 4096
)

const foldable = `p:BinOp[left/p:Constant][right/p:Constant] | p:UnaryOp[operand/p:Constant]
	| p:Compare[left/p:Constant] | p:BoolOp[values/*[1]/self::p:Constant]
	| p:Subscript[ctx/p:Load][value/p:Constant][slice/p:Constant]`

// typedConstant returns a Constant that stands for the matched expression.
func (s *site) typedConstant(value any) *python.Node {
	n := python.NewConstant(value).At(s.node)
	facts.SetType(n, facts.TypeOfConstant(n))
	return n
}

func folds(m *match.Match) bool {
	_, ok := fold(matched(m))
	return ok || matched(m).Kind == python.BoolOp
}

func folded(s *site) []*python.Node {
	if s.node.Kind != python.BoolOp {
		value, _ := fold(s.node)
		return one(s.typedConstant(value))
	}
	operands := s.node.List(python.FValues)
	for len(operands) > 1 && operands[0].Kind == python.Constant {
		if isTrue(operands[0].Value()) == (s.node.Op() == python.Or) {
			return operands[:1]
		}
		operands = operands[1:]
	}
	if len(operands) == 1 {
		return operands
	}
	return one(s.node.SetList(python.FValues, operands))
}

func fold(n *python.Node) (value any, ok bool) {
	switch n.Kind {
	case python.BinOp:
		return foldBinary(n.Op(), n.Get(python.FLeft).Value(), n.Get(python.FRight).Value())
	case python.UnaryOp:
		return foldUnary(n.Op(), n.Get(python.FOperand).Value())
	case python.Subscript:
		return foldIndex(n.Get(python.FValue).Value(), n.Get(python.FSlice).Value())
	case python.Compare:
		left := n.Get(python.FLeft)
		for i, right := range n.List(python.FComparators) {
			if right.Kind != python.Constant {
				return nil, false
			}
			if holds, ok := foldComparison(n.List(python.FOps)[i].Kind, left.Value(), right.Value()); !ok || !holds {
				return false, ok
			}
			left = right
		}
		return true, true
	}
	return nil, false
}

func isTrue(value any) bool {
	switch v := value.(type) {
	case nil:
		return false
	case bool:
		return v
	case *big.Int:
		return v.Sign() != 0
	case float64:
		return v != 0
	case complex128:
		return v != 0
	case string:
		return v != ""
	case []byte:
		return len(v) > 0
	}
	return true
}

// asInteger returns the value of an int or a bool, or nil.
func asInteger(value any) *big.Int {
	if b, isBool := value.(bool); isBool && b {
		return big.NewInt(1)
	} else if isBool {
		return new(big.Int)
	}
	i, _ := value.(*big.Int)
	return i
}

// asFloat returns the value of a float, or of an integer that one holds exactly.
func asFloat(value any) (float64, bool) {
	if i := asInteger(value); i != nil {
		f, accuracy := i.Float64()
		return f, accuracy == big.Exact
	}
	f, isFloat := value.(float64)
	return f, isFloat && !math.IsNaN(f)
}

// asCount returns the value of an integer within some bounds.
func asCount(value any, low, high int) (int, bool) {
	i := asInteger(value)
	if i == nil || !i.IsInt64() || i.Int64() < int64(low) || i.Int64() > int64(high) {
		return 0, false
	}
	return int(i.Int64()), true
}

func foldUnary(op dom.Kind, operand any) (any, bool) {
	i := asInteger(operand)
	f, isFloat := operand.(float64)
	_, isInt := operand.(*big.Int)
	switch {
	case op == python.Not:
		return !isTrue(operand), true
	case op == python.Invert && isInt:
		return new(big.Int).Not(i), true
	case op == python.USub && i != nil:
		return new(big.Int).Neg(i), true
	case op == python.UAdd && i != nil:
		return i, true
	case op == python.USub:
		return -f, isFloat
	}
	return f, isFloat && op == python.UAdd
}

func foldBinary(op dom.Kind, left, right any) (any, bool) {
	a, b := asInteger(left), asInteger(right)
	if a != nil && b != nil && op != python.Div {
		result := foldIntegers(op, a, b)
		if result == nil || result.BitLen() > maxFoldedBits {
			return nil, false
		}
		_, leftIsBool := left.(bool)
		_, rightIsBool := right.(bool)
		if leftIsBool && rightIsBool && (op == python.BitAnd || op == python.BitOr || op == python.BitXor) {
			return result.Sign() != 0, true
		}
		return result, true
	}
	if x, ok := asFloat(left); ok {
		if y, ok := asFloat(right); ok {
			return foldFloats(op, x, y)
		}
	}
	if a != nil && op == python.Mult {
		left, right = right, left
	}
	switch text := left.(type) {
	case string:
		return foldText(op, text, right)
	case []byte:
		return foldText(op, text, right)
	}
	return nil, false
}

func foldText[T string | []byte](op dom.Kind, text T, right any) (any, bool) {
	if other, ok := right.(T); ok && op == python.Add && len(text)+len(other) <= maxFoldedLength {
		return T(string(text) + string(other)), true
	}
	if count, ok := asCount(right, -maxFoldedLength, maxFoldedLength/max(len(text), 1)); ok && op == python.Mult {
		return T(strings.Repeat(string(text), max(count, 0))), true
	}
	return nil, false
}

// foldIntegers returns nil where it gives up.
func foldIntegers(op dom.Kind, a, b *big.Int) *big.Int {
	if max(a.BitLen(), b.BitLen()) > maxFoldedBits {
		return nil
	}
	result := new(big.Int)
	count, isCount := asCount(b, 0, maxFoldedBits)
	switch {
	case op == python.Add:
		return result.Add(a, b)
	case op == python.Sub:
		return result.Sub(a, b)
	case op == python.Mult:
		return result.Mul(a, b)
	case op == python.BitAnd:
		return result.And(a, b)
	case op == python.BitOr:
		return result.Or(a, b)
	case op == python.BitXor:
		return result.Xor(a, b)
	case op == python.LShift && isCount:
		return result.Lsh(a, uint(count))
	case op == python.RShift && isCount:
		return result.Rsh(a, uint(count))
	case op == python.Pow && isCount && (a.BitLen()-1)*count <= maxFoldedBits:
		return result.Exp(a, b, nil)
	case (op == python.FloorDiv || op == python.Mod) && b.Sign() != 0:
		quotient, remainder := result.QuoRem(a, b, new(big.Int))
		if remainder.Sign()*b.Sign() < 0 {
			quotient.Sub(quotient, big.NewInt(1))
			remainder.Add(remainder, b)
		}
		if op == python.Mod {
			return remainder
		}
		return quotient
	}
	return nil
}

func foldFloats(op dom.Kind, x, y float64) (any, bool) {
	result := math.NaN()
	switch {
	case op == python.Add:
		result = x + y
	case op == python.Sub:
		result = x - y
	case op == python.Mult:
		result = x * y
	case op == python.Div && y != 0:
		result = x / y
	}
	// Each NaN is an object of its own, with a sign that depends on the machine.
	return result, !math.IsNaN(result)
}

// characters splits a string into its code points, lone surrogates included.
func characters(text string) (points []string) {
	for start, end := 0, 1; start < len(text); end++ {
		if end == len(text) || text[end]&0xC0 != 0x80 {
			points, start = append(points, text[start:end]), end
		}
	}
	return points
}

func foldIndex(sequence, index any) (any, bool) {
	switch text := sequence.(type) {
	case string:
		points := characters(text)
		if at, ok := asCount(index, -len(points), len(points)-1); ok {
			return points[(at+len(points))%len(points)], true
		}
	case []byte:
		if at, ok := asCount(index, -len(text), len(text)-1); ok {
			return int(text[(at+len(text))%len(text)]), true
		}
	}
	return nil, false
}

// order compares two numbers, two strings or two byte strings.
func order(left, right any) (sign int, ok bool) {
	exact := func(value any) *big.Float {
		if i := asInteger(value); i != nil {
			return new(big.Float).SetInt(i)
		} else if f, ok := asFloat(value); ok {
			return big.NewFloat(f)
		}
		return nil
	}
	switch a := left.(type) {
	case string:
		// UTF-8 sorts as its code points do.
		b, ok := right.(string)
		return strings.Compare(a, b), ok
	case []byte:
		b, ok := right.([]byte)
		return bytes.Compare(a, b), ok
	}
	if a, b := exact(left), exact(right); a != nil && b != nil {
		return a.Cmp(b), true
	}
	return 0, false
}

// holdsAt lists the signs of a comparison for which each operator holds.
var holdsAt = map[dom.Kind][]int{
	python.Eq: {0}, python.NotEq: {-1, 1}, python.Lt: {-1}, python.LtE: {-1, 0}, python.Gt: {1}, python.GtE: {0, 1},
}

func foldComparison(op dom.Kind, left, right any) (holds, ok bool) {
	switch op {
	case python.Is, python.IsNot:
		return (left == nil && right == nil) == (op == python.Is), left == nil || right == nil
	case python.In, python.NotIn:
		part, partIsText := left.(string)
		whole, wholeIsText := right.(string)
		return strings.Contains(whole, part) == (op == python.In), partIsText && wholeIsText
	}
	sign, ok := order(left, right)
	return slices.Contains(holdsAt[op], sign), ok
}

// builtinFolders holds the pure builtins, for constant arguments of which there is at least one.
var builtinFolders = map[string]func(args []any) (any, bool){
	"min": func(args []any) (any, bool) { return foldExtreme(args, -1) },
	"max": func(args []any) (any, bool) { return foldExtreme(args, 1) },
	"pow": func(args []any) (any, bool) {
		if len(args) != 2 {
			return nil, false
		}
		return foldBinary(python.Pow, args[0], args[1])
	},
	"bool":  onOne(func(arg any) (any, bool) { return isTrue(arg), true }),
	"float": onOne(func(arg any) (any, bool) { return asFloat(arg) }),
	"int": onOne(func(arg any) (any, bool) {
		if f, isFloat := arg.(float64); isFloat && math.Abs(f) < 1<<62 {
			return int64(f), true
		}
		return asInteger(arg), asInteger(arg) != nil
	}),
	"abs": onOne(func(arg any) (any, bool) {
		if i := asInteger(arg); i != nil {
			return new(big.Int).Abs(i), true
		}
		f, ok := asFloat(arg)
		return math.Abs(f), ok
	}),
	"len": onOne(func(arg any) (any, bool) {
		if text, ok := arg.(string); ok {
			return len(characters(text)), true
		}
		data, ok := arg.([]byte)
		return len(data), ok
	}),
	"ord": onOne(func(arg any) (any, bool) {
		// A lone surrogate decodes to several runes, and so is left alone.
		text, _ := arg.(string)
		if points := []rune(text); len(points) == 1 {
			return int(points[0]), true
		}
		return nil, false
	}),
	"chr": onOne(func(arg any) (any, bool) {
		point, ok := asCount(arg, 0, 0x10FFFF)
		return string(rune(point)), ok && (point < 0xD800 || point > 0xDFFF)
	}),
}

func onOne(folder func(any) (any, bool)) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		if len(args) != 1 {
			return nil, false
		}
		return folder(args[0])
	}
}

// foldExtreme returns the first argument that no other beats by having a sign against it.
func foldExtreme(args []any, sign int) (any, bool) {
	best := args[0]
	for _, arg := range args[1:] {
		if outcome, ok := order(arg, best); !ok {
			return nil, false
		} else if outcome == sign {
			best = arg
		}
	}
	return best, len(args) > 1
}

// withBuiltins sets a rule's $builtins to those that can be folded.
func withBuiltins(rule transforms.Rule) transforms.Rule {
	var names []string
	for name := range builtinFolders {
		names = append(names, "builtins."+name)
	}
	slices.Sort(names)
	rule.Vars = map[string][]string{"builtins": names}
	return rule
}

func foldBuiltin(call *python.Node) (any, bool) {
	var args []any
	for _, arg := range call.List(python.FArgs) {
		if arg.Kind != python.Constant {
			return nil, false
		}
		args = append(args, arg.Value())
	}
	if args == nil {
		return nil, false
	}
	return builtinFolders[calleeName(call)](args)
}

func foldsBuiltin(m *match.Match) bool {
	_, ok := foldBuiltin(matched(m))
	return ok
}

func foldedBuiltin(s *site) []*python.Node {
	value, _ := foldBuiltin(s.node)
	return s.guarded(s.typedConstant(value))
}
