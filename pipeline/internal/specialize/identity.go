package specialize

import "github.com/pleach/pleach/pipeline/internal/ir"

func (b *builder) not(op *ir.Op) bool {
	v := b.operand(op.Args[0])
	if v.bounds.IsExact() {
		return b.define(op.Out[0], b.knownBool(v.bounds.Low == 0))
	}
	return b.define(op.Out[0], b.newScalar(boolean, b.emit(ir.Not, v.raw)))
}

func (b *builder) is(op *ir.Op) bool {
	left, right := b.operand(op.Args[0]), b.operand(op.Args[1])
	if left.kind == none {
		left, right = right, left
	}
	isKnown := func(v *value) bool { return v.kind != unknown && !v.unsure }
	var result *value
	switch {
	case left == right:
		result = b.knownBool(true)
	case right.kind == none && isKnown(left):
		result = b.knownBool(left.kind == none)
	case right.kind == none:
		result = b.newScalar(boolean, b.emit(ir.Is, b.boxIfAny(left), right.object))
	case left.kind == boolean && right.kind == boolean:
		result = b.compare(ir.Eq, left, right)
	default:
		result = b.newScalar(boolean, b.emit(ir.Is, b.object(left), b.object(right)))
	}
	return b.define(op.Out[0], result)
}

// isBuiltin takes it that a builtin has not been patched.
func (b *builder) isBuiltin(op *ir.Op) bool {
	b.emit(require, b.emit(ir.Is, b.objects(b.operands(op.Args))...))
	return b.define(op.Out[0], b.knownBool(true))
}
