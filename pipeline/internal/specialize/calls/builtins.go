package calls

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
	"github.com/pleach/pleach/transforms/builtins"
)

// requireMath(function, name) checks for the original function of that module.
var requireMath = ir.Guard("is_math", ir.Void, ir.Object, ir.Name).With(ir.Cache{Kind: "Math", ModuleWide: true}.By(1)).AsSteady()

func callBuiltin(b *core.Builder, op *ir.Op, callee *core.Value, name string, args []*core.Value) bool {
	row := builtins.Lookup(name)
	if !core.HasTypedForm(name) || !b.TakesArguments(row, args) {
		return false
	}
	if row.InBuiltins {
		b.RequireBuiltin(callee, name)
	} else {
		b.Emit(requireMath, b.Object(callee), b.Body.Str(row.Member()))
	}
	b.OutlivesUse(callee)
	return b.Answer(op, b.ApplyTypedForm(row, args))
}
