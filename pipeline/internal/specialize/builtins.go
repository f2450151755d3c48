package specialize

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// requireMath(function, name) checks for the original function of that module.
var requireMath = ir.Guard("is_math", ir.Void, ir.Object, ir.Name).With(ir.Cache{Kind: "Math", ModuleWide: true}.By(1))

func (b *builder) callBuiltin(op *ir.Op, callee *value, name string, args []*value) bool {
	row := builtins.Lookup(name)
	if !hasTypedForm(name) || !b.takesArguments(row, args) {
		return false
	}
	if row.InBuiltins {
		b.emit(require, b.emit(ir.Is, b.object(callee), b.f.Builtin(name)))
	} else {
		b.emit(requireMath, b.object(callee), b.f.Str(row.Member()))
	}
	b.outlivesUse(callee)
	return b.answer(op, b.applyTypedForm(row, args))
}
