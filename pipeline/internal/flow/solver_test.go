package flow

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

var mayFail = &ir.Prim{Name: "may_fail", Result: ir.Object, Fails: ir.IfNull}

// randomFunc has any shape of graph, loops with several ways in included.
func randomFunc(seed uint64) *ir.Func {
	random := rand.New(rand.NewPCG(seed, 0))
	f := new(ir.Module).NewFunc(ir.Function, nil)
	f.ArgCount = 1
	// Values that nothing uses spread the others over several words.
	var temps, locals []ir.Value
	for range 5 {
		locals, temps = append(locals, f.NewLocal("x", nil)), append(temps, f.NewTemp(ir.Object, nil))
		for range random.IntN(40) {
			f.NewLocal("unused", nil)
		}
	}
	for range 2 + random.IntN(12) {
		f.NewBlock()
	}
	one := func(values []ir.Value) ir.Value { return values[random.IntN(len(values))] }
	target := func() *ir.Block { return f.Blocks[1+random.IntN(len(f.Blocks)-1)] }
	for _, b := range f.Blocks {
		for range random.IntN(5) {
			choices := []ir.Op{
				{Prim: mayFail, Args: []ir.Value{one(temps)}, Out: []ir.Value{one(temps)}, OnFail: target()},
				{Prim: ir.Move, Args: []ir.Value{f.Str("c")}, Out: []ir.Value{one(temps)}},
				{Prim: ir.Load, Args: []ir.Value{one(locals), f.Str("x")}, Out: []ir.Value{one(temps)}, OnFail: target()},
				{Prim: ir.Store, Args: []ir.Value{one(locals), one(temps)}},
				{Prim: ir.Store, Args: []ir.Value{one(locals), f.Null()}},
			}
			b.Ops = append(b.Ops, choices[random.IntN(len(choices))])
		}
		switch random.IntN(5) {
		case 0:
			b.Exit, b.Arg = ir.Return, one(temps)
		case 1, 2:
			b.JumpTo(target())
		default:
			b.BranchOn(ir.Branch, f.Bool(true), target(), target())
		}
	}
	return f
}

// isReadFrom searches for a path on which a value is read before it is assigned.
func isReadFrom(b *ir.Block, v ir.Value, seen map[*ir.Block]bool) bool {
	if b == nil || seen[b] {
		return false
	}
	seen[b] = true
	for _, op := range b.Ops {
		switch {
		case op.Binds() && op.Args[0] == v:
			return false
		case slices.Contains(op.Args, v) || isReadFrom(op.OnFail, v, seen):
			return true
		case slices.Contains(op.Out, v):
			return false
		}
	}
	return b.Arg == v || isReadFrom(b.Next[0], v, seen) || isReadFrom(b.Next[1], v, seen)
}

func TestLivenessAgreesWithASearchOfPaths(t *testing.T) {
	for seed := range uint64(300) {
		f := randomFunc(seed)
		x := NewIndex(f)
		for class, live := range map[ir.Class]*Liveness{ir.Temp: x.LiveTemps(), ir.Local: x.LiveLocals()} {
			for _, b := range x.Order {
				var got, want []ir.Value
				live.Each(b, func(v ir.Value) { got = append(got, v) })
				for v, info := range f.Values {
					if info.Class == class && isReadFrom(b, ir.Value(v), map[*ir.Block]bool{}) {
						want = append(want, ir.Value(v))
					}
				}
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d: live at b%d are %v, want %v", seed, b.Index, got, want)
				}
			}
		}
	}
}

// arrival is a way to reach a block, or with op set an operation in it.
type arrival struct {
	block *ir.Block
	op    *ir.Op
	bound bool
}

// arrivals follows one local along every path. With loadsBind, a Load binds it if it
// succeeds: the analysis of what may be bound does not know that a Load can only fail.
func arrivals(f *ir.Func, local ir.Value, loadsBind bool) map[arrival]bool {
	seen := map[arrival]bool{}
	var visit func(b *ir.Block, bound bool)
	visit = func(b *ir.Block, bound bool) {
		if b == nil || seen[arrival{b, nil, bound}] {
			return
		}
		seen[arrival{b, nil, bound}] = true
		for i := range b.Ops {
			op := &b.Ops[i]
			seen[arrival{b, op, bound}] = true
			visit(op.OnFail, bound)
			if op.Args[0] == local {
				bound = op.Binds() && op.Args[1] != f.Null() || op.Prim == ir.Load && (bound || loadsBind)
			}
		}
		visit(b.Next[0], bound)
		visit(b.Next[1], bound)
	}
	visit(f.Blocks[0], local == f.Locals[0])
	return seen
}

func TestBindingsAgreeWithASearchOfPaths(t *testing.T) {
	for seed := range uint64(300) {
		f := randomFunc(seed)
		x := NewIndex(f)
		bindings, wantPrims := x.Bindings(), map[*ir.Op]*ir.Prim{}
		for _, local := range f.Locals {
			certain, possible := arrivals(f, local, true), arrivals(f, local, false)
			for _, b := range x.Order {
				if bindings.Must(b, local) == certain[arrival{b, nil, false}] || bindings.May(b, local) != possible[arrival{b, nil, true}] {
					t.Fatalf("seed %d: wrong about value %d at b%d", seed, local, b.Index)
				}
				for i := range b.Ops {
					switch op := &b.Ops[i]; {
					case op.Args[0] != local:
					case op.Prim == ir.Load && !certain[arrival{b, op, false}]:
						wantPrims[op] = ir.LoadBound
					case op.Prim == ir.Store && !possible[arrival{b, op, true}]:
						wantPrims[op] = ir.Init
					default:
						wantPrims[op] = op.Prim
					}
				}
			}
		}
		DropIdleChecks(f)
		for op, want := range wantPrims {
			if op.Prim != want {
				t.Fatalf("seed %d: %s should be %s", seed, op.Prim.Name, want.Name)
			}
		}
	}
}

func TestLoopsNest(t *testing.T) {
	f := new(ir.Module).NewFunc(ir.Function, nil)
	entry, outer, inner, body, latch, end := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	entry.JumpTo(outer)
	outer.BranchOn(ir.Branch, f.Bool(true), inner, end)
	inner.BranchOn(ir.Branch, f.Bool(true), body, latch)
	body.JumpTo(inner)
	latch.JumpTo(outer)
	end.Exit = ir.Unwind
	var depths []int
	for _, loop := range NewIndex(f).Loops() {
		depths = append(depths, loop.Depth())
	}
	if want := []int{0, 1, 2, 2, 1, 0}; !slices.Equal(depths, want) {
		t.Errorf("got depths %v, want %v", depths, want)
	}
}
