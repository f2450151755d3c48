package flow

import "github.com/pleach/pleach/pipeline/internal/ir"

// Bindings says which locals hold an object at the start of each block.
type Bindings struct {
	index             *Index
	certain, possible []*set
}

// Bindings finds the locals that must be bound, and those that may be.
func (x *Index) Bindings() *Bindings {
	f := x.f
	var atEntry *set
	named := f.NamedSlots()
	for slot, local := range f.Locals {
		if slot < f.ParamCount() || f.IsFree(local, named) {
			atEntry = atEntry.with(x.size, x.bitOf[local], true)
		}
	}
	analyse := func(certainly bool, meet func(a, b *set) *set) []*set {
		return x.record(func(*script, *ir.Op) {}, func(s *script, op *ir.Op) {
			if bound, tells := x.boundAfter(op, certainly); tells && bound {
				s.add(gen, op.Args[0])
			} else if tells {
				s.add(kill, op.Args[0])
			}
		}, func(*script, *ir.Block) {}).forward(atEntry, meet)
	}
	return &Bindings{x, analyse(true, intersection), analyse(false, union)}
}

// boundAfter says whether an operation tells anything of the local that it
// names, and if so whether that is now certainly, or else possibly, bound.
func (x *Index) boundAfter(op *ir.Op, certainly bool) (bound, tells bool) {
	switch {
	case op.Prim == ir.Load:
		return true, certainly
	case !op.Binds():
		return false, false
	}
	value := &x.f.Values[op.Args[1]]
	return !value.Nullable || x.tested[op.Args[1]] || !certainly && value.Class == ir.Temp, true
}

// May reports whether a local may be bound at the start of a block.
func (d *Bindings) May(b *ir.Block, local ir.Value) bool {
	return d.possible[b.Index].has(d.index.size, d.index.bitOf[local])
}

// Must reports whether a local is certainly bound at the start of a block.
func (d *Bindings) Must(b *ir.Block, local ir.Value) bool {
	return d.certain[b.Index].has(d.index.size, d.index.bitOf[local])
}

// DropIdleChecks removes the check from each Load of a local that must be
// bound, and the release from each Store to one that cannot be.
func DropIdleChecks(f *ir.Func) {
	x := NewIndex(f)
	bindings, named := x.Bindings(), f.NamedSlots()
	for _, b := range x.Order {
		certain, possible := bindings.certain[b.Index], bindings.possible[b.Index]
		for i := range b.Ops {
			op := &b.Ops[i]
			if op.Prim != ir.Load && !op.Binds() {
				continue
			}
			bit := x.bitOf[op.Args[0]]
			if op.Prim == ir.Load && certain.has(x.size, bit) {
				op.Prim, op.Args, op.OnFail = ir.LoadBound, op.Args[:1], nil
			} else if op.Prim == ir.Store && !possible.has(x.size, bit) && !f.Reflective && !f.IsWritable(op.Args[0], named) {
				op.Prim = ir.Init
			}
			if bound, tells := x.boundAfter(op, true); tells {
				certain = certain.with(x.size, bit, bound)
			}
			if bound, tells := x.boundAfter(op, false); tells {
				possible = possible.with(x.size, bit, bound)
			}
		}
	}
}
