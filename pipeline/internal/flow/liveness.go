package flow

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// Liveness says which values may still be read.
type Liveness struct {
	index *Index
	in    []*set
	live  []bool // scratch, by value
}

// LiveTemps finds where each temporary is live.
func (x *Index) LiveTemps() *Liveness {
	isTemp := func(v ir.Value) bool { return x.f.Values[v].Class == ir.Temp }
	s := x.record(
		func(s *script, op *ir.Op) {
			for _, v := range op.Args {
				if isTemp(v) {
					s.add(gen, v)
				}
			}
		},
		func(s *script, op *ir.Op) {
			for _, v := range op.Out {
				s.add(kill, v)
			}
		},
		func(s *script, b *ir.Block) { b.ExitUses(func(v ir.Value) { s.add(gen, v) }) })
	return &Liveness{x, s.backward(), make([]bool, len(x.f.Values))}
}

// LiveLocals finds where the function's own code may still read each local.
func (x *Index) LiveLocals() *Liveness {
	s := x.record(
		func(s *script, op *ir.Op) {
			for _, v := range op.Args {
				if x.f.Values[v].Class == ir.Local && !op.Binds() {
					s.add(gen, v)
				}
			}
		},
		func(s *script, op *ir.Op) {
			if op.Binds() {
				s.add(kill, op.Args[0])
			}
		},
		func(*script, *ir.Block) {})
	return &Liveness{index: x, in: s.backward()}
}

// Has reports whether a value is live at the start of a block.
func (l *Liveness) Has(b *ir.Block, v ir.Value) bool {
	bit := l.index.bitOf[v]
	return bit >= 0 && l.in[b.Index].has(l.index.size, bit)
}

// Each visits the values that are live at the start of a block, oldest first.
func (l *Liveness) Each(b *ir.Block, visit func(ir.Value)) {
	l.in[b.Index].each(l.index.size, 0, func(bit int32) { visit(l.index.values[bit]) })
}

// Death says that a temporary is no longer needed once an operation has succeeded.
type Death struct {
	Op    int
	Value ir.Value
}

// Deaths lists those within a block, by operation and then in the order of its
// arguments. What lives until the exit is left out.
func (l *Liveness) Deaths(b *ir.Block) []Death {
	var deaths []Death
	var marked []ir.Value
	at := len(b.Ops)
	use := func(v ir.Value) {
		if !l.live[v] && l.index.f.Values[v].Class == ir.Temp {
			l.live[v], marked = true, append(marked, v)
			if at < len(b.Ops) {
				deaths = append(deaths, Death{at, v})
			}
		}
	}
	b.ExitUses(use)
	for _, next := range b.Next {
		if next != nil {
			l.Each(next, use)
		}
	}
	for at--; at >= 0; at-- {
		op := &b.Ops[at]
		for _, v := range slices.Backward(op.Out) {
			use(v)
			l.live[v] = false
		}
		for _, v := range slices.Backward(op.Args) {
			use(v)
		}
		if op.OnFail != nil {
			l.Each(op.OnFail, use)
		}
	}
	for _, v := range marked {
		l.live[v] = false
	}
	slices.Reverse(deaths)
	return deaths
}

// Verify checks what only liveness can tell: that each temporary is assigned
// before it is read, and that no handler needs one that its operation assigns.
func (l *Liveness) Verify() (err error) {
	f := l.index.f
	for _, b := range l.index.Order {
		if b.Index == 0 || b.Point != 0 {
			l.Each(b, func(v ir.Value) {
				err = fmt.Errorf("%s: %s may be read before it is assigned", f.QualName, f.NameOf(v))
			})
		}
		for _, op := range b.Ops {
			for _, v := range op.Out {
				if op.OnFail != nil && l.Has(op.OnFail, v) {
					err = fmt.Errorf("%s: the handler of %s needs its result %s", f.QualName, op.Prim.Name, f.NameOf(v))
				}
			}
		}
	}
	return err
}
