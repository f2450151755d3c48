package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

var (
	// defaultValue(function, number from the last) and keywordDefault(function, name).
	defaultValue   = ir.Guard("default", ir.Object, ir.Object, ir.Int)
	keywordDefault = ir.Guard("keyword_default", ir.Object, ir.Object, ir.Name)
)

// arguments are those of a call. The last are named by keywords.
type arguments struct {
	values   []*value
	keywords []string
}

// argumentsOf returns false if it is not known whether there is a self.
func (b *builder) argumentsOf(op *ir.Op) (args arguments, known bool) {
	args.values = b.operands(op.Args[2:])
	if op.Prim == ir.CallMethod {
		if self := args.values[0]; self.kind == null {
			args.values = args.values[1:]
		} else if self.kind == unknown && self.mayLack {
			return args, false
		}
	}
	if names := b.frame().source.Values[op.Args[1]].Constant; names != nil {
		for _, name := range names.Items {
			args.keywords = append(args.keywords, name.Text)
		}
	}
	return args, true
}

// bind gives the argument for each parameter, and nil where its default is
// needed. It returns false for a call that it leaves to the runtime.
func (s *source) bind(args arguments) (params []*value, ok bool) {
	if s == nil {
		return nil, false
	}
	return args.bindTo(s.Func)
}

// bindTo is bind for a function of which only the parameters are known.
func (args arguments) bindTo(f *ir.Func) (params []*value, ok bool) {
	positional := len(args.values) - len(args.keywords)
	if f.Suspends() || f.Flags&(ir.FlagVarArgs|ir.FlagVarKeywords) != 0 || positional > f.ArgCount {
		return nil, false
	}
	params = make([]*value, f.ParamCount())
	copy(params, args.values[:positional])
	for i, name := range args.keywords {
		slot := slices.Index(f.VarNames[:len(params)], name)
		if slot < f.PosOnlyCount || params[slot] != nil {
			return nil, false
		}
		params[slot] = args.values[positional+i]
	}
	return params, true
}

// fillDefaults reads them from the function, whose code has been checked.
func (b *builder) fillDefaults(target *source, function ir.Value, params []*value) {
	for slot, v := range params {
		switch {
		case v != nil:
			continue
		case slot < target.ArgCount:
			params[slot] = b.borrowed(b.emit(defaultValue, function, b.f.Int(target.ArgCount-slot)))
		default:
			params[slot] = b.borrowed(b.emit(keywordDefault, function, b.f.Str(target.VarNames[slot])))
		}
		params[slot].hint = target.hintOf(target.Locals[slot])
	}
}
