package compiler

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/builtins/fold"
	"github.com/pleach/pleach/transforms/facts"
)

// computations are all the Go that the rules have. Each works out a constant.
var computations = map[string]func(dom.Node) dom.Node{
	"annotation-text": constantOf(func(n *python.Node) (any, bool) { return python.AnnotationText(n), true }),
	"fold-operator":   constantOf(foldOperator),
	"fold-builtin":    constantOf(foldBuiltin),
}

func constantOf(evaluate func(*python.Node) (value any, ok bool)) func(dom.Node) dom.Node {
	return func(n dom.Node) dom.Node {
		if value, ok := evaluate(n.(*python.Node)); ok {
			return typedConstant(value).At(n.(*python.Node))
		}
		return nil
	}
}

func typedConstant(value any) *python.Node {
	n := python.NewConstant(value)
	facts.SetType(n, facts.TypeOfConstant(n))
	return n
}

// foldOperator takes an operation whose operands are constants, or for a comparison the first.
func foldOperator(n *python.Node) (value any, ok bool) {
	switch n.Kind {
	case python.BinOp:
		return fold.Binary(n.Op(), n.Get(python.FLeft).Value(), n.Get(python.FRight).Value())
	case python.UnaryOp:
		return fold.Unary(n.Op(), n.Get(python.FOperand).Value())
	case python.Subscript:
		return fold.Index(n.Get(python.FValue).Value(), n.Get(python.FSlice).Value())
	}
	left := n.Get(python.FLeft)
	for i, right := range n.List(python.FComparators) {
		if right.Kind != python.Constant {
			return nil, false
		}
		if holds, ok := fold.Compare(n.List(python.FOps)[i].Kind, left.Value(), right.Value()); !ok || !holds {
			return false, ok
		}
		left = right
	}
	return true, true
}

// foldBuiltin takes a call of one of $foldable, whose arguments are constants.
func foldBuiltin(call *python.Node) (value any, ok bool) {
	var args []any
	for _, arg := range call.List(python.FArgs) {
		args = append(args, arg.Value())
	}
	return builtins.Resolved(call.Fact("callee")[0]).Fold(args)
}
