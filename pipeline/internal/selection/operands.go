package selection

import (
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// digitBits is the size of one digit of CPython's ints.
const digitBits = 30

// short returns the value of a constant int of one digit.
func (s *selector) short(v ir.Value) (value int, ok bool) {
	c := s.constant(v, ir.IntConstant)
	if c == nil || c.Int.BitLen() > digitBits {
		return 0, false
	}
	return int(c.Int.Int64()), true
}

// withValue switches to a primitive that takes the value of the second operand too, if that is a short constant.
func (s *selector) withValue(op *ir.Op, prim *ir.Prim) bool {
	value, ok := s.short(op.Args[1])
	if ok {
		op.Prim, op.Args = prim, []ir.Value{op.Args[0], op.Args[1], s.f.Int(value)}
	}
	return ok
}

func (s *selector) constantIndex(b *ir.Block, i int) bool {
	index, _ := s.short(b.Ops[i].Args[1])
	return b.Hot && index >= 0 && s.withValue(&b.Ops[i], getItemAt)
}

func (s *selector) constantStep(b *ir.Block, i int) bool {
	return b.Hot && s.withValue(&b.Ops[i], steps[b.Ops[i].Prim])
}

func (s *selector) constantTest(b *ir.Block, i int) bool {
	op := &b.Ops[i]
	if !b.Hot {
		return false
	}
	if c := s.constant(op.Args[1], ir.StrConstant); c != nil && textTests[op.Prim] != nil && isASCII(c.Text) {
		op.Prim = textTests[op.Prim]
		return true
	}
	return s.withValue(op, shortTests[op.Prim])
}

func (s *selector) constantText(b *ir.Block, i int) bool {
	op := &b.Ops[i]
	c := s.constant(op.Args[0], ir.StrConstant)
	if c == nil || !b.Hot {
		return false
	}
	low, high := c.ASCIIMembers()
	op.Prim, op.Args = containsChar, []ir.Value{op.Args[0], op.Args[1], s.f.Int64(low), s.f.Int64(high)}
	return true
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return false
		}
	}
	return true
}

// growingText lets `text += more` grow a local's str in place, as CPython does.
func (s *selector) growingText(b *ir.Block, i int) bool {
	sum, store := &b.Ops[i], opAt(b, i+1)
	if s.f.IsTyped || store.Prim != ir.Store || store.Args[1] != sum.Out[0] {
		return false
	}
	if c := s.f.Values[sum.Args[1]].Constant; c != nil && c.Kind != ir.StrConstant {
		return false
	}
	load := s.temps[sum.Args[0]].source
	if load == nil || load.Prim == nil || load.Prim.Lends != ir.FromLocal || load.Args[0] != store.Args[0] {
		return false
	}
	general := s.f.Symbol(ir.Address, ir.Symbol{Kind: ir.PrimSymbol, Name: sum.Prim.Name})
	sum.Prim, sum.Args = ir.AddToLocal, []ir.Value{s.f.Int(int(s.f.Values[store.Args[0]].Slot)), sum.Args[0], sum.Args[1], general}
	return true
}
