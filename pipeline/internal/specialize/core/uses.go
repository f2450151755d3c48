package core

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins"
)

// uses is what a function does with its values, which decides how they are best held.
type uses struct {
	// These say, by slot, whether a local is ever an operand of arithmetic, whether it
	// is ever indexed, searched or iterated over, and whether its object is ever needed.
	computed, isSearched, Escapes []bool
	// loadedFrom has the slot of each temporary that is read from a local.
	loadedFrom map[ir.Value]int32
	// isIndex has the temporaries and locals that have to be ints, and what those are computed from.
	isIndex map[ir.Value]bool
	// indexesArrays says that it meets NumPy's arrays of several dimensions, whose indices are tuples of ints.
	indexesArrays bool
	// IsWide says that it names a constant of about 64 bits and cuts numbers back, as a
	// hash function does. isMasked has the results that go on, within their block, to & or %.
	IsWide   bool
	IsMasked map[ir.Value]bool
}

func (s *Source) findUses(constants map[string]*ir.Constant) {
	count := len(s.Locals)
	s.uses = uses{computed: make([]bool, count), isSearched: make([]bool, count), Escapes: make([]bool, count), isIndex: map[ir.Value]bool{}, IsMasked: map[ir.Value]bool{}}
	s.indexesArrays = slices.ContainsFunc(s.Values, func(info ir.ValueInfo) bool {
		shaped, ok := ShapedOf(info.Hint.Sole())
		return ok && shaped.Dimensions > 1
	})
	s.classifyLocals()
	s.IsWide = s.namesWideConstant(constants)
	for _, block := range s.order {
		s.findMasked(block)
	}
	// The second round follows a local from where it is used round a loop to where it is assigned.
	for range 2 {
		for _, block := range slices.Backward(s.order) {
			s.findIndices(block)
		}
	}
}

func (s *Source) classifyLocals() {
	loadedFrom := map[ir.Value]int32{}
	s.loadedFrom = loadedFrom
	for _, b := range s.order {
		if !s.isExpected(b) {
			continue
		}
		for _, op := range b.Ops {
			if op.Prim.Lends == ir.FromLocal {
				loadedFrom[op.Out[0]] = s.slotOf(op.Args[0])
			}
			for i, v := range op.Args {
				if slot, loaded := loadedFrom[v]; loaded && op.Prim != ir.MayFuse && op.Prim != ir.Formula {
					isItem := op.Prim == ir.GetItem || op.Prim == ir.SetItem
					s.computed[slot] = s.computed[slot] || op.Prim.Operator != 0 || i == 1 && isItem || op.Prim == ir.BuildTuple && s.indexesArrays || s.callsKnownCode(&op)
					s.isSearched[slot] = s.isSearched[slot] || i == 0 && (isItem || op.Prim == ir.GetIter || op.Prim == ir.Contains) || s.callsKnownCode(&op)
					s.Escapes[slot] = s.Escapes[slot] || op.Prim.Operator == 0 && op.Prim != ir.Truth
				}
			}
		}
		if slot, loaded := loadedFrom[b.Arg]; loaded {
			s.Escapes[slot] = true
		}
	}
}

// callsKnownCode reports whether an operation is a call that may take numbers unboxed.
func (s *Source) callsKnownCode(op *ir.Op) bool {
	if op.Prim != ir.Call && op.Prim != ir.CallMethod {
		return false
	}
	callee := s.hintOf(op.Args[0]).Sole()
	return callee.Kind == hints.Func || callee.Kind == hints.Method || callee.Kind == hints.Builtin && (HasTypedForm(callee.Name) || strings.HasPrefix(callee.Name, "numpy."))
}

// HasTypedForm reports a builtin or a function of math that needs no call.
func HasTypedForm(name string) bool {
	row := builtins.Lookup(name)
	return row.Typed.Known() && (row.Owner == "" || row.Owner == "math")
}

func (s *Source) findIndices(block *ir.Block) {
	for _, op := range slices.Backward(block.Ops) {
		var ints []ir.Value
		switch operator := op.Prim.Operator; {
		case op.Prim == ir.GetItem, op.Prim == ir.SetItem:
			ints = op.Args[1:2]
		case op.Prim == ir.BuildTuple && s.isIndex[op.Out[0]] && s.indexesArrays:
			ints = op.Args
		case op.Prim == ir.GetSlice, op.Prim == ir.SetSlice:
			ints = op.Args[1:4]
		case op.Prim == ir.Call && s.hintOf(op.Args[0]).Name == "range":
			ints = op.Args[2:]
		case operator >= ir.LShift && operator <= ir.Xor, operator == ir.Invert:
			ints = op.Args
		case op.Binds() && s.isIndex[op.Args[0]]:
			ints = op.Args[1:]
		case (operator != 0 || op.Prim.Lends == ir.FromLocal || op.Prim == ir.Move) && s.isIndex[op.Out[0]]:
			ints = op.Args
		}
		for _, v := range ints {
			s.isIndex[v] = true
		}
	}
}

// The sizes of unboxed ints.
const (
	WordBits = 64
	WideBits = 128
)

// BitsOfConstant is 0 for anything but an int that two words hold.
func BitsOfConstant(c *ir.Constant) int {
	if c == nil || c.Kind != ir.IntConstant || c.Int.Sign() < 0 || c.Int.BitLen() > WideBits {
		return 0
	}
	return c.Int.BitLen()
}

func (s *Source) namesWideConstant(globals map[string]*ir.Constant) bool {
	isWide := func(c *ir.Constant) bool { return BitsOfConstant(c) == WordBits || BitsOfConstant(c) == WordBits+1 }
	hasMask, hasWide := false, slices.ContainsFunc(s.Values, func(info ir.ValueInfo) bool { return isWide(info.Constant) })
	for _, block := range s.Blocks {
		for _, op := range block.Ops {
			hasMask = hasMask || op.Prim.Operator == ir.And || op.Prim.Operator == ir.Mod
			hasWide = hasWide || op.Prim == ir.LoadGlobal && isWide(globals[s.Values[op.Args[0]].Constant.Text])
		}
	}
	return hasMask && hasWide
}

func (s *Source) findMasked(block *ir.Block) {
	locals := map[ir.Value]bool{}
	for _, op := range slices.Backward(block.Ops) {
		switch operator := op.Prim.Operator; {
		case operator == ir.Mod:
			s.IsMasked[op.Args[0]] = true
		case operator == ir.And, slices.Contains([]ir.Operator{ir.Add, ir.Mul, ir.Or, ir.Xor, ir.RShift}, operator) && s.IsMasked[op.Out[0]]:
			s.IsMasked[op.Args[0]], s.IsMasked[op.Args[1]] = true, true
		case op.Prim.Lends == ir.FromLocal && s.IsMasked[op.Out[0]]:
			locals[op.Args[0]] = true
		case op.Binds():
			s.IsMasked[op.Args[1]], locals[op.Args[0]] = locals[op.Args[0]], false
		}
	}
}
