package compiler

import (
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/builtins/fold"
	"github.com/pleach/pleach/transforms/facts"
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
	_, ok := foldOperator(matched(m))
	return ok || matched(m).Kind == python.BoolOp
}

func folded(s *site) []*python.Node {
	if s.node.Kind != python.BoolOp {
		value, _ := foldOperator(s.node)
		return one(s.typedConstant(value))
	}
	operands := s.node.List(python.FValues)
	for len(operands) > 1 && operands[0].Kind == python.Constant {
		if fold.Truth(operands[0].Value()) == (s.node.Op() == python.Or) {
			return operands[:1]
		}
		operands = operands[1:]
	}
	if len(operands) == 1 {
		return operands
	}
	return one(s.node.SetList(python.FValues, operands))
}

func foldOperator(n *python.Node) (value any, ok bool) {
	switch n.Kind {
	case python.BinOp:
		return fold.Binary(n.Op(), n.Get(python.FLeft).Value(), n.Get(python.FRight).Value())
	case python.UnaryOp:
		return fold.Unary(n.Op(), n.Get(python.FOperand).Value())
	case python.Subscript:
		return fold.Index(n.Get(python.FValue).Value(), n.Get(python.FSlice).Value())
	case python.Compare:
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
	return nil, false
}

// withBuiltins sets a rule's $builtins to those that can be folded.
func withBuiltins(rule transforms.Rule) transforms.Rule {
	rule.Vars = map[string][]string{"builtins": builtins.Names(func(row *builtins.Row) bool { return row.Fold != nil })}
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
	return builtins.Lookup(calleeName(call)).Fold(args)
}

func foldsBuiltin(m *match.Match) bool {
	_, ok := foldBuiltin(matched(m))
	return ok
}

func foldedBuiltin(s *site) []*python.Node {
	value, _ := foldBuiltin(s.node)
	return s.guarded(s.typedConstant(value))
}
