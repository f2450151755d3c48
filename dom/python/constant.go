package python

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Ellipsis is the value of the constant "...".
type Ellipsis struct{}

// literalType is the type of a constant. Its value is held as its str(), which
// loses nothing but the sign and payload of a NaN.
type literalType uint8

const (
	noneLiteral literalType = iota
	boolLiteral
	intLiteral
	floatLiteral
	complexLiteral
	strLiteral
	bytesLiteral
	ellipsisLiteral
)

var literalNames = [...]string{"NoneType", "bool", "int", "float", "complex", "str", "bytes", "ellipsis"}

// Value returns the value of a Constant or MatchSingleton: nil for None, or a
// bool, *big.Int, float64, complex128, string, []byte or [Ellipsis].
//
// A string is UTF-8 in which a surrogate takes three bytes like its neighbours,
// as Python's "surrogatepass" has it. Str(FType) is Python's name for the type
// and Str(FValue) the str() of the value.
func (n *Node) Value() any {
	if !n.Is(Constant, MatchSingleton) {
		return nil
	}
	value, _ := n.literal.parse(n.text)
	return value
}

// NewConstant returns a made Constant. The value is an int, an int64, or of a
// type that [Node.Value] returns.
func NewConstant(value any) *Node {
	n := newNode(Constant)
	n.literal, n.text = formatLiteral(value)
	n.present = 1
	return n
}

func formatLiteral(value any) (literalType, string) {
	switch v := value.(type) {
	case nil:
		return noneLiteral, "None"
	case bool:
		if v {
			return boolLiteral, "True"
		}
		return boolLiteral, "False"
	case int, int64, *big.Int:
		return intLiteral, fmt.Sprint(v)
	case float64:
		return floatLiteral, floatRepr(v)
	case complex128:
		return complexLiteral, complexRepr(v)
	case string:
		return strLiteral, v
	case []byte:
		return bytesLiteral, bytesRepr(string(v))
	case Ellipsis:
		return ellipsisLiteral, "Ellipsis"
	}
	panic(fmt.Sprintf("python: a constant cannot be a %T", value))
}

// parse undoes formatLiteral.
func (t literalType) parse(text string) (value any, valid bool) {
	switch t {
	case boolLiteral:
		return text == "True", text == "True" || text == "False"
	case intLiteral:
		if number, ok := parseDecimal(text); ok {
			return number, true
		}
		return new(big.Int), false
	case floatLiteral:
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	case complexLiteral:
		number, err := strconv.ParseComplex(strings.Replace(text, "j", "i", 1), 128)
		return number, err == nil
	case strLiteral:
		return text, true
	case bytesLiteral:
		if len(text) < 3 || text[0] != 'b' || text[1] != text[len(text)-1] {
			return []byte{}, false
		}
		data, fault := appendUnescaped([]byte{}, text[2:len(text)-1], bytesFlag)
		return data, fault == nil
	case ellipsisLiteral:
		return Ellipsis{}, text == "Ellipsis"
	}
	return nil, text == "None"
}

// parseDecimal reads a long number by halves, since big.Int's own way is quadratic.
func parseDecimal(text string) (*big.Int, bool) {
	if len(text) <= maxDigits {
		return new(big.Int).SetString(text, 10)
	}
	half := len(text) / 2
	high, highOK := parseDecimal(text[:len(text)-half])
	low, lowOK := parseDecimal(text[len(text)-half:])
	if !highOK || !lowOK || text[len(text)-half] < '0' {
		return nil, false
	}
	if text[0] == '-' {
		low.Neg(low)
	}
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(half)), nil)
	return high.Add(high.Mul(high, scale), low), true
}

func floatRepr(v float64) string {
	text := shortestFloat(v)
	if !strings.ContainsAny(text, ".en") {
		text += ".0"
	}
	return text
}

// shortestFloat is repr without the ".0", as the parts of a complex are shown.
func shortestFloat(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "nan"
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

func complexRepr(v complex128) string {
	imaginary := shortestFloat(imag(v)) + "j"
	if real(v) == 0 && !math.Signbit(real(v)) {
		return imaginary
	}
	if imaginary[0] != '-' {
		imaginary = "+" + imaginary
	}
	return "(" + shortestFloat(real(v)) + imaginary + ")"
}

func bytesRepr(data string) string {
	quote := reprQuote(data)
	text := append(make([]byte, 0, len(data)+3), 'b', quote)
	for i := range len(data) {
		text = appendEscapedByte(text, data[i], quote)
	}
	return string(append(text, quote))
}

// reprQuote returns the quote that repr puts around a string.
func reprQuote(text string) byte {
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return '"'
	}
	return '\''
}

func appendEscapedByte(text []byte, c, quote byte) []byte {
	const hex = "0123456789abcdef"
	switch {
	case c == '\t':
		return append(text, `\t`...)
	case c == '\n':
		return append(text, `\n`...)
	case c == '\r':
		return append(text, `\r`...)
	case c < ' ' || c > '~':
		return append(text, '\\', 'x', hex[c>>4], hex[c&15])
	case c == '\\' || c == quote:
		return append(text, '\\', c)
	}
	return append(text, c)
}
