package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// builtinPrims has a primitive for each row whose typed form is one.
var builtinPrims = func() map[*builtins.Row]*ir.Prim {
	types := map[builtins.Class]ir.Type{builtins.Bool: ir.Bool, builtins.Char: ir.Int, builtins.Int: ir.Int, builtins.Float: ir.Float}
	prims := map[*builtins.Row]*ir.Prim{}
	for row := range builtins.All() {
		typed := row.Typed
		if args := slices.Repeat(ir.Takes(types[typed.Takes]), typed.Most); typed.Guarded {
			prims[row] = ir.Guard(typed.Primitive, types[typed.Gives], args...)
		} else if typed.Primitive != "" {
			prims[row] = ir.Computation(typed.Primitive, types[typed.Gives], args...)
		}
	}
	return prims
}()

// TakesArguments reports whether a row's typed form applies to arguments of their likely kinds.
func (b *Builder) TakesArguments(row *builtins.Row, args []*Value) bool {
	switch typed := row.Typed; {
	case len(args) < typed.Least || len(args) > typed.Most:
		return false
	case typed.Form != "":
		return b.builtinFormFor(typed.Form, args) != nil
	case typed.Takes == builtins.Int:
		return AllInts(args)
	case typed.Takes == builtins.Char:
		return !slices.ContainsFunc(args, func(v *Value) bool { return v.Kind != Char })
	}
	return AllNumbers(args)
}

// ApplyTypedForm unboxes the arguments as a row says, and applies its primitive or its form.
func (b *Builder) ApplyTypedForm(row *builtins.Row, args []*Value) *Value {
	if row.Typed.Form != "" {
		return b.builtinFormFor(row.Typed.Form, args).Apply(b, args)
	}
	typed, raws := row.Typed, make([]ir.Value, len(args))
	for i, v := range args {
		if typed.Takes != builtins.Char {
			b.Number(v)
		}
		if typed.KeepsInts && IsWholeKind(v.Kind) {
			return b.AsInt(v)
		}
		if typed.Domain != nil {
			b.Within(v, *typed.Domain)
		}
		if raws[i] = v.Raw; typed.Takes == builtins.Float {
			raws[i] = b.AsFloat(v)
		}
	}
	switch result := b.Emit(builtinPrims[row], raws...); {
	case typed.Gives == builtins.Bool:
		return b.NewScalar(Boolean, result)
	case typed.Gives == builtins.Float:
		return b.NewScalar(Float, result)
	case typed.Range != nil:
		return b.NewInt(result, *typed.Range)
	default:
		return b.NewScalar(Integer, result)
	}
}
