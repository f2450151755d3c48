// Package fold evaluates Python's operators and builtins on constants, at compile time.
//
// Values are those of [python.Node.Value]: nil, bool, *big.Int, float64, complex128,
// string and []byte. Each function gives what CPython would, or declines with false.
// Whatever would raise or warn, be huge, or depend on the platform's maths library is
// declined, and so left to run time: 7 // 2 gives 3, but 7 // 0 and 2.0 ** 0.5 stay.
package fold

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
)

// A larger result would cost more in the binary than it saves at run time.
const (
	maxFoldedBits   = 1024
	maxFoldedLength = 4096
)

// Truth returns the truth of a constant.
func Truth(value any) bool {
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

// Unary applies a unary operator.
func Unary(op dom.Kind, operand any) (any, bool) {
	i := asInteger(operand)
	f, isFloat := operand.(float64)
	_, isInt := operand.(*big.Int)
	switch {
	case op == python.Not:
		return !Truth(operand), true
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

// Binary applies a binary operator.
func Binary(op dom.Kind, left, right any) (any, bool) {
	a, b := asInteger(left), asInteger(right)
	if a != nil && b != nil && op != python.Div {
		result := onIntegers(op, a, b)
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
			return onFloats(op, x, y)
		}
	}
	if a != nil && op == python.Mult {
		left, right = right, left
	}
	switch text := left.(type) {
	case string:
		return onText(op, text, right)
	case []byte:
		return onText(op, text, right)
	}
	return nil, false
}

func onText[T string | []byte](op dom.Kind, text T, right any) (any, bool) {
	if other, ok := right.(T); ok && op == python.Add && len(text)+len(other) <= maxFoldedLength {
		return T(string(text) + string(other)), true
	}
	if count, ok := asCount(right, -maxFoldedLength, maxFoldedLength/max(len(text), 1)); ok && op == python.Mult {
		return T(strings.Repeat(string(text), max(count, 0))), true
	}
	return nil, false
}

// onIntegers returns nil where it gives up.
func onIntegers(op dom.Kind, a, b *big.Int) *big.Int {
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

func onFloats(op dom.Kind, x, y float64) (any, bool) {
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

// Index returns an item of a str or of bytes.
func Index(sequence, index any) (any, bool) {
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

// Compare applies one comparison operator.
func Compare(op dom.Kind, left, right any) (holds, ok bool) {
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
