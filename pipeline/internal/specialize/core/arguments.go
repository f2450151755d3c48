package core

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

var (
	// DefaultValue(function, number from the last) and keywordDefault(function, name).
	DefaultValue   = ir.Guard("default", ir.Object, ir.Object, ir.Int)
	keywordDefault = ir.Guard("keyword_default", ir.Object, ir.Object, ir.Name)
)

// Arguments are those of a call. The last are named by keywords.
type Arguments struct {
	Values   []*Value
	Keywords []string
}

// ArgumentsOf returns false if it is not known whether there is a self.
func (b *Builder) ArgumentsOf(op *ir.Op) (args Arguments, known bool) {
	args.Values = b.Operands(op.Args[2:])
	if op.Prim == ir.CallMethod {
		if self := args.Values[0]; self.Kind == Null {
			args.Values = args.Values[1:]
		} else if self.Kind == Unknown && self.MayLack {
			return args, false
		}
	}
	if names := b.frame().source.Values[op.Args[1]].Constant; names != nil {
		for _, name := range names.Items {
			args.Keywords = append(args.Keywords, name.Text)
		}
	}
	return args, true
}

// Bind gives the argument for each parameter, and nil where its default is
// needed. It returns false for a call that it leaves to the runtime.
func (s *Source) Bind(args Arguments) (params []*Value, ok bool) {
	if s == nil {
		return nil, false
	}
	return args.BindTo(s.Func)
}

// BindTo is bind for a function of which only the parameters are known.
func (args Arguments) BindTo(f *ir.Func) (params []*Value, ok bool) {
	positional := len(args.Values) - len(args.Keywords)
	if f.Suspends() || f.Flags&(ir.FlagVarArgs|ir.FlagVarKeywords) != 0 || positional > f.ArgCount {
		return nil, false
	}
	params = make([]*Value, f.ParamCount())
	copy(params, args.Values[:positional])
	for i, name := range args.Keywords {
		slot := slices.Index(f.VarNames[:len(params)], name)
		if slot < f.PosOnlyCount || params[slot] != nil {
			return nil, false
		}
		params[slot] = args.Values[positional+i]
	}
	return params, true
}

// FillDefaults reads them from the function, whose code has been checked.
func (b *Builder) FillDefaults(target *Source, function ir.Value, params []*Value) {
	for slot, v := range params {
		switch {
		case v != nil:
			continue
		case slot < target.ArgCount:
			params[slot] = b.Borrowed(b.Emit(DefaultValue, function, b.Body.Int(target.ArgCount-slot)))
		default:
			params[slot] = b.Borrowed(b.Emit(keywordDefault, function, b.Body.Str(target.VarNames[slot])))
		}
		params[slot].Hint = target.hintOf(target.Locals[slot])
	}
}
