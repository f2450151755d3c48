// Package arrays works on the elements of NumPy's arrays, and of other buffers, in place.
//
// In `out[i, j] = a[i, j] * 0.5`, where the hints say that a holds float32s, one guard
// checks for an exact ndarray of that type with two dimensions. Its data, extents and strides
// then hold until other code runs. An element is an index check on each axis and a load.
//
// What is loaded stays unboxed: a number, and a tag that says which of NumPy's scalars it
// stands for. An operator works out its result's tag by NumPy's rules of promotion, at compile
// time if they leave one answer, and else from a table at run time. That is how one module
// serves NumPy 1 and 2, which differ over the product above, and arrays whose type is unknown.
//
// Wherever NumPy would warn, wrap or raise, a guard fails and NumPy does the operation itself.
// Package kernels later takes the guards out of the loops.
package arrays

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of arrays of numbers, and of NumPy's scalars.
var Knowledge = core.Knowledge{
	Handlers: map[*ir.Prim]core.Handler{
		ir.GetItem: firstOf(getElement, getFromBuffer, withPlainIndex), ir.SetItem: firstOf(setElement, setInBuffer, withPlainIndex),
		ir.GetAttr: getAttribute, ir.Unpack: unpackElements, ir.Truth: truthOfScalar, ir.SumStep: sumStep, ir.SumEnd: sumEnd,
		ir.Call: call, ir.CallMethod: call,
	},
	Operator: operator,
	Builtins: map[string]core.BuiltinForm{
		"len": {
			Takes: func(args []*core.Value) bool { return isArray(args[0]) || isBuffer(args[0], false) },
			Apply: func(b *core.Builder, args []*core.Value) *core.Value {
				if isArray(args[0]) {
					return Length(b, args[0])
				}
				return lengthOfBuffer(b, args[0])
			},
		},
		"abs": {Takes: someScalar, Apply: func(b *core.Builder, args []*core.Value) *core.Value {
			return absolute(b, b.Number(args[0]), keepsType)
		}},
		"min": {Takes: someScalar, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return extreme(b, ir.Lt, args) }},
		"max": {Takes: someScalar, Apply: func(b *core.Builder, args []*core.Value) *core.Value { return extreme(b, ir.Gt, args) }},
	},
}

func firstOf(handlers ...core.Handler) core.Handler {
	return func(b *core.Builder, op *ir.Op) bool {
		for _, handle := range handlers {
			if handle(b, op) {
				return true
			}
		}
		return false
	}
}

func readingNumbers(prim *ir.Prim) *ir.Prim {
	prim.ReadsNumbers = true
	return prim
}
