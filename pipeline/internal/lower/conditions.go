package lower

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// require goes on only if a test is true, and otherwise jumps. The owner is the
// construct that asks.
func (f *frame) require(test, owner *python.Node, otherwise *ir.Block) {
	next := f.newBlock()
	f.branch(test, owner, next, otherwise)
	f.start(next)
}

// branch ends the current block by going to yes or no. It asks each operand for its
// truth at most once.
func (f *frame) branch(n, owner *python.Node, yes, no *ir.Block) {
	switch {
	case n.Kind == python.Constant && isTrue(f.constant(n)):
		f.block.JumpTo(yes)
	case n.Kind == python.Constant:
		f.block.JumpTo(no)
	case n.Op() == python.Not:
		f.branch(n.Get(python.FOperand), owner, no, yes)
	case n.Kind == python.BoolOp:
		f.branchOnEach(n, owner, yes, no)
	case n.Kind == python.IfExp:
		otherwise := f.newBlock()
		f.require(n.Get(python.FTest), owner, otherwise)
		f.branch(n.Get(python.FBody), owner, yes, no)
		f.start(otherwise)
		f.branch(n.Get(python.FOrelse), owner, yes, no)
	case n.Kind == python.Block:
		f.statements(n.List(python.FBody))
		f.branch(n.Get(python.FValue), n.Get(python.FValue), yes, no)
	case n.Kind == python.Compare:
		f.branchOnChain(n, yes, no)
	case intrinsicName(n) == "present":
		f.block.BranchOn(ir.IfPresent, f.expression(n.List(python.FArgs)[0]), yes, no)
	default:
		truth := f.truth(n, f.blame(owner, n))
		f.block.BranchOn(ir.Branch, truth, yes, no)
	}
}

func (f *frame) branchOnEach(n, owner *python.Node, yes, no *ir.Block) {
	operands := n.List(python.FValues)
	last := len(operands) - 1
	for _, operand := range operands[:last] {
		next := f.newBlock()
		if n.Op() == python.And {
			f.branch(operand, owner, next, no)
		} else {
			f.branch(operand, owner, yes, next)
		}
		f.start(next)
	}
	f.branch(operands[last], owner, yes, no)
}

func (f *frame) branchOnChain(n *python.Node, yes, no *ir.Block) {
	left, ops := f.expression(n.Get(python.FLeft)), n.List(python.FOps)
	for i, op := range ops {
		right := f.comparator(n, i)
		truth, negated := f.test(n, op.Kind, left, right)
		next := yes
		if i < len(ops)-1 {
			next = f.newBlock()
		}
		if negated {
			f.block.BranchOn(ir.Branch, truth, no, next)
		} else {
			f.block.BranchOn(ir.Branch, truth, next, no)
		}
		if next != yes {
			f.start(next)
		}
		left = right
	}
}

func (f *frame) comparator(n *python.Node, i int) ir.Value {
	ops, operand := n.List(python.FOps), n.List(python.FComparators)[i]
	if i == len(ops)-1 && ops[i].Is(python.In, python.NotIn) {
		return f.readOnly(operand)
	}
	return f.expression(operand)
}

// test gives the truth of one comparison, or its opposite.
func (f *frame) test(n *python.Node, op dom.Kind, left, right ir.Value) (truth ir.Value, negated bool) {
	switch op {
	case python.Is, python.IsNot:
		truth = f.op(f.at(n), ir.Is, left, right)
	case python.In, python.NotIn:
		truth = f.op(f.at(n), ir.Contains, right, left)
	default:
		truth = f.op(f.at(n), ir.Test[operators[op]], left, right)
	}
	return truth, op == python.IsNot || op == python.NotIn
}

func (f *frame) plainTest(n *python.Node, op dom.Kind, left, right ir.Value) ir.Value {
	truth, negated := f.test(n, op, left, right)
	if negated {
		return f.pure(ir.Not, truth)
	}
	return truth
}

// truth gives the Bool of an expression's value.
func (f *frame) truth(n, blamed *python.Node) ir.Value {
	if ops := n.List(python.FOps); len(ops) == 1 {
		return f.plainTest(n, ops[0].Kind, f.expression(n.Get(python.FLeft)), f.comparator(n, 0))
	}
	if row := intrinsics[intrinsicName(n)]; row.prim != nil && row.prim.Result == ir.Bool {
		return f.applyIntrinsic(n, row)
	}
	value := f.expression(n)
	return f.op(f.at(blamed), ir.Truth, value)
}

// comparison gives the object that a comparison or a chain of them evaluates to.
func (f *frame) comparison(n *python.Node) ir.Value {
	left, ops := f.expression(n.Get(python.FLeft)), n.List(python.FOps)
	link := func(i int) (value ir.Value) {
		right := f.comparator(n, i)
		if operator, isRich := operators[ops[i].Kind]; isRich {
			value = f.value(n, ir.Binary[operator], left, right)
		} else {
			value = f.box(n, f.plainTest(n, ops[i].Kind, left, right))
		}
		left = right
		return value
	}
	last := len(ops) - 1
	if last == 0 {
		return link(0)
	}
	result, done := f.temp(ir.Object, n), f.newBlock()
	for i := range last {
		f.shortCircuit(n, link(i), false, result, done)
	}
	f.move(result, link(last))
	f.leadTo(done)
	return result
}

// shortCircuit makes a value the result, and jumps, if its truth is the one given.
func (f *frame) shortCircuit(n *python.Node, value ir.Value, when bool, result ir.Value, done *ir.Block) {
	stop, next := f.newBlock(), f.newBlock()
	if truth := f.op(f.at(n), ir.Truth, value); when {
		f.block.BranchOn(ir.Branch, truth, stop, next)
	} else {
		f.block.BranchOn(ir.Branch, truth, next, stop)
	}
	f.start(stop)
	f.move(result, value)
	f.block.JumpTo(done)
	f.start(next)
}

// outcomes says where to go once an and or an or has settled on a false or a true
// value. That value is the result only if the place is done.
type outcomes struct {
	result                ir.Value
	done, ifFalse, ifTrue *ir.Block
}

func (f *frame) boolOp(n *python.Node) ir.Value {
	result, done := f.temp(ir.Object, n), f.newBlock()
	f.move(result, f.lastOperand(n, outcomes{result, done, done, done}))
	f.leadTo(done)
	return result
}

// lastOperand lowers the operands of an and or an or. It gives the last one, on the
// path where none of the others settled the matter.
func (f *frame) lastOperand(n *python.Node, to outcomes) ir.Value {
	operands, settlesIf := n.List(python.FValues), n.Op() == python.Or
	last := len(operands) - 1
	for _, operand := range operands[:last] {
		next, inner, settled := f.newBlock(), to, to.ifFalse
		if settlesIf {
			inner.ifFalse, settled = next, to.ifTrue
		} else {
			inner.ifTrue = next
		}
		value := f.operand(operand, n, inner)
		switch {
		case settled == to.done:
			f.shortCircuit(n, value, settlesIf, to.result, settled)
			f.block.JumpTo(next)
		case settlesIf:
			f.block.BranchOn(ir.Branch, f.op(f.at(n), ir.Truth, value), settled, next)
		default:
			f.block.BranchOn(ir.Branch, f.op(f.at(n), ir.Truth, value), next, settled)
		}
		f.start(next)
	}
	return f.operand(operands[last], n, to)
}

// operand lowers one operand of an and or an or. In `a and b or c`, CPython 3.12 and
// 3.13 ask a false a for its truth twice, and so does 3.11 across lines.
func (f *frame) operand(n, parent *python.Node, to outcomes) ir.Value {
	if n.Kind == python.BoolOp && (f.minor >= 14 || f.minor == 11 && f.lineOf(n) == f.lineOf(parent)) {
		return f.lastOperand(n, to)
	}
	return f.expression(n)
}

func (f *frame) conditional(n *python.Node) ir.Value {
	result, done := f.temp(ir.Object, n), f.newBlock()
	for ; n.Kind == python.IfExp; n = n.Get(python.FOrelse) {
		otherwise := f.newBlock()
		f.require(n.Get(python.FTest), n, otherwise)
		f.move(result, f.expression(n.Get(python.FBody)))
		f.block.JumpTo(done)
		f.start(otherwise)
	}
	f.move(result, f.expression(n))
	f.leadTo(done)
	return result
}
