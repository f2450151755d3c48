package selection

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// hasKeywords reports whether a Call or a CallMethod names any argument.
func (s *selector) hasKeywords(call *ir.Op) bool { return s.f.Values[call.Args[1]].Class != ir.Null }

// withoutKeywords returns the callee and the arguments of a Call or a CallMethod.
func withoutKeywords(call *ir.Op) []ir.Value { return slices.Concat(call.Args[:1], call.Args[2:]) }

// signatureOf gives the name of the global that a Call without keywords calls.
func (s *selector) signatureOf(call *ir.Op) signature {
	if symbol := s.f.Values[call.Args[0]].Symbol; symbol != nil && !s.hasKeywords(call) {
		return signature{symbol.Name, len(call.Args) - 2}
	}
	load := cmp.Or(s.madeBy(call.Args[0], ir.LoadGlobal), s.madeBy(call.Args[0], loadBuiltin))
	if load == nil || s.hasKeywords(call) {
		return signature{}
	}
	return signature{s.f.Values[load.Args[0]].Constant.Text, len(call.Args) - 2}
}

// explicitSuper makes no proxy for super(class, self).method.
func (s *selector) explicitSuper(b *ir.Block, i int) bool {
	call, load := &b.Ops[i], opAt(b, i+1)
	if s.signatureOf(call) != (signature{"super", 2}) || load.Prim != ir.LoadMethod {
		return false
	}
	if load.Args[0] != call.Out[0] || !s.private(call.Out[0]) || load.OnFail != call.OnFail {
		return false
	}
	load.Prim, load.Args = ir.LoadSuperMethod, append(withoutKeywords(call), load.Args[1])
	remove(call)
	return true
}

// instanceTest makes no bool for isinstance() in a condition, and no tuple for classes that it lists.
func (s *selector) instanceTest(b *ir.Block, i int) bool {
	call, truth := &b.Ops[i], opAt(b, i+1)
	if s.signatureOf(call) != (signature{"isinstance", 2}) || truth.Prim != ir.Truth {
		return false
	}
	if truth.Args[0] != call.Out[0] || !s.private(call.Out[0]) || truth.OnFail != call.OnFail {
		return false
	}
	call.Prim, call.Args, call.Out = testInstance, withoutKeywords(call), truth.Out
	remove(truth)
	if tuple := opAt(b, i-1); tuple.Prim == ir.BuildTuple && tuple.Out[0] == call.Args[2] && s.private(tuple.Out[0]) {
		call.Prim, call.Args = testInstanceOfAny, slices.Concat(call.Args[:2], tuple.Args)
		remove(tuple)
	}
	return true
}

// builtinCall goes straight to the builtin that a global's name suggests.
func (s *selector) builtinCall(b *ir.Block, i int) bool {
	call := &b.Ops[i]
	prim := builtinCalls[s.signatureOf(call)]
	if prim != nil {
		call.Prim, call.Args = prim, withoutKeywords(call)
	}
	return prim != nil
}

// shortCall passes a few arguments in registers.
func (s *selector) shortCall(b *ir.Block, i int) bool {
	return s.passInRegisters(&b.Ops[i], shortCalls[:])
}

func (s *selector) shortMethodCall(b *ir.Block, i int) bool {
	return s.passInRegisters(&b.Ops[i], shortMethodCalls[:])
}

func (s *selector) passInRegisters(call *ir.Op, byCount []*ir.Prim) bool {
	count := len(call.Args) - 2
	if count >= len(byCount) || s.hasKeywords(call) {
		return false
	}
	call.Prim, call.Args = byCount[count], withoutKeywords(call)
	return true
}

// builtinMethod skips the lookup of a method when its owner has the type that the name suggests.
func (s *selector) builtinMethod(b *ir.Block, i int) bool {
	call := &b.Ops[i]
	load := s.madeBy(call.Args[0], ir.LoadMethod)
	if load == nil || s.hasKeywords(call) || !s.private(call.Args[0]) || call.Args[2] != load.Out[1] {
		return false
	}
	method, known := builtinMethods[signature{s.f.Values[load.Args[1]].Constant.Text, len(call.Args) - 3}]
	if known {
		load.Prim, call.Prim, call.Args = method.load, method.call, withoutKeywords(call)
	}
	return known
}
