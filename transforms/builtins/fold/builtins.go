package fold

import (
	"math"
	"math/big"

	"github.com/pleach/pleach/dom/python"
)

// The builtins of these names, on positional arguments of which there is at least one.
var (
	Min = extreme(-1)
	Max = extreme(1)
	Pow = func(args []any) (any, bool) {
		if len(args) != 2 {
			return nil, false
		}
		return Binary(python.Pow, args[0], args[1])
	}
	Bool  = onOne(func(arg any) (any, bool) { return Truth(arg), true })
	Float = onOne(func(arg any) (any, bool) { return asFloat(arg) })
	Int   = onOne(func(arg any) (any, bool) {
		if f, isFloat := arg.(float64); isFloat && math.Abs(f) < 1<<62 {
			return int64(f), true
		}
		return asInteger(arg), asInteger(arg) != nil
	})
	Abs = onOne(func(arg any) (any, bool) {
		if i := asInteger(arg); i != nil {
			return new(big.Int).Abs(i), true
		}
		f, ok := asFloat(arg)
		return math.Abs(f), ok
	})
	Len = onOne(func(arg any) (any, bool) {
		if text, ok := arg.(string); ok {
			return len(characters(text)), true
		}
		data, ok := arg.([]byte)
		return len(data), ok
	})
	Ord = onOne(func(arg any) (any, bool) {
		// A lone surrogate decodes to several runes, and so is left alone.
		text, _ := arg.(string)
		if points := []rune(text); len(points) == 1 {
			return int(points[0]), true
		}
		return nil, false
	})
	Chr = onOne(func(arg any) (any, bool) {
		point, ok := asCount(arg, 0, 0x10FFFF)
		return string(rune(point)), ok && (point < 0xD800 || point > 0xDFFF)
	})
)

func onOne(folder func(any) (any, bool)) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		if len(args) != 1 {
			return nil, false
		}
		return folder(args[0])
	}
}

// extreme finds the first argument that no other beats by having a sign against it.
func extreme(sign int) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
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
}
