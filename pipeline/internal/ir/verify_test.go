package ir

import (
	"strings"
	"testing"
)

// sample is `return x if x is x else raise`, with its parts at hand for a test to damage.
type sample struct {
	*Func
	entry, yes, handler *Block
	load, is            *Op
}

func newSample() sample {
	f := new(Module).NewFunc(Function, nil)
	f.QualName, f.VarNames, f.ArgCount = "f", []string{"x"}, 1
	s := sample{Func: f, entry: f.NewBlock(), yes: f.NewBlock(), handler: f.NewBlock()}
	local, object, same := f.NewLocal("x", nil), f.NewTemp(Object, nil), f.NewTemp(Bool, nil)
	s.entry.Ops = []Op{
		{Prim: Load, Args: []Value{local, f.Str("x")}, Out: []Value{object}, OnFail: s.handler, Pos: f.At(Position{Line: 1})},
		{Prim: Is, Args: []Value{object, object}, Out: []Value{same}},
	}
	s.load, s.is = &s.entry.Ops[0], &s.entry.Ops[1]
	s.entry.BranchOn(Branch, same, s.yes, s.handler)
	s.yes.Exit, s.yes.Arg = Return, object
	s.handler.Exit = Unwind
	return s
}

func TestVerifyRefusesEachKindOfFault(t *testing.T) {
	if err := newSample().Verify(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		says   string
		damage func(s sample)
	}{
		{"no entry block", func(s sample) { s.Blocks = nil }},
		{"fewer slots than names", func(s sample) { s.FreeVars = []string{"y"} }},
		{"a failure edge belongs", func(s sample) { s.load.OnFail = nil }},
		{"a failure edge belongs", func(s sample) { s.is.OnFail = s.handler }},
		{"no position", func(s sample) { s.load.Pos = 1 }},
		{"too few arguments", func(s sample) { s.is.Args = s.is.Args[:1] }},
		{"does not suspend", func(s sample) { s.load.Prim, s.load.Args = Yield, s.load.Args[1:] }},
		{"an argument is no value", func(s sample) { s.is.Args[1] = NoValue }},
		{"an argument is no value", func(s sample) { s.is.Args[1] = 99 }},
		{"argument 0 is no object", func(s sample) { s.is.Args[0] = s.Locals[0] }},
		{"argument 0 is no local", func(s sample) { s.load.Args[0] = s.Str("x") }},
		{"argument 1 is no constant", func(s sample) { s.load.Args[1] = s.Null() }},
		{"argument 0 is no bool", func(s sample) { s.is.Prim, s.is.Args = Not, []Value{s.Float(0.5)} }},
		{"too many arguments", func(s sample) { s.is.Prim = Move }},
		{"only a typed version has guards", func(s sample) { s.is.Prim, s.is.OnFail = Guard("same", Bool, Object, Object), s.handler }},
		{"argument 1 is no object", func(s sample) { *s.is = Op{Prim: Store, Args: []Value{s.Locals[0], s.Int(1)}} }},
		{"wrong number of results", func(s sample) { s.is.Out = nil }},
		{"a result must be a temporary", func(s sample) { s.is.Out[0] = s.NewTemp(Int, nil) }},
		{"a result must be a temporary", func(s sample) { s.load.Out[0] = s.Locals[0] }},
		{"a result must be a temporary", func(s sample) { s.load.Out[0] = 99 }},
		{"a result must be a temporary", func(s sample) { s.is.Prim, s.is.Args = Move, s.is.Args[:1] }},
		{"reads its own result", func(s sample) { s.is.Prim, s.is.Args = Not, s.is.Out }},
		{"the last operation may succeed", func(s sample) { s.handler.Exit = Unreachable }},
		{"wrong operand", func(s sample) { s.yes.Arg = NoValue }},
		{"wrong operand", func(s sample) { s.yes.Arg = s.Locals[0] }},
		{"wrong operand", func(s sample) { s.handler.Arg = s.yes.Arg }},
		{"the operand is no", func(s sample) { s.entry.Arg = s.yes.Arg }},
		{"the operand is no", func(s sample) { s.yes.Arg = s.Int(1) }},
		{"wrong number of targets", func(s sample) { s.entry.Next[1] = nil }},
		{"wrong number of targets", func(s sample) { s.yes.Next[0] = s.handler }},
		{"leads to the entry", func(s sample) { s.handler.JumpTo(s.entry) }},
		{"out of the function", func(s sample) { s.load.OnFail = newSample().handler }},
	} {
		s := newSample()
		c.damage(s)
		if err := s.Verify(); err == nil || !strings.HasPrefix(err.Error(), "f: ") || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}
