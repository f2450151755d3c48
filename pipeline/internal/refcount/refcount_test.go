package refcount

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/irtest"
	"github.com/pleach/pleach/pipeline/internal/selection"
	"github.com/pleach/pleach/pipeline/internal/specialize"
)

// ledger is what a function holds at one point, as the primitives' rows alone tell it.
type ledger struct {
	f          *ir.Func
	references map[ir.Value]int
	loans      map[ir.Value]loan
	nulls      map[ir.Value]bool // for which counting does nothing
	fault      *error
}

func (l ledger) clone() ledger {
	return ledger{l.f, maps.Clone(l.references), maps.Clone(l.loans), maps.Clone(l.nulls), l.fault}
}

func (l ledger) fail(what string, v ir.Value) {
	if *l.fault == nil {
		*l.fault = fmt.Errorf("%s %s", l.f.NameOf(v), what)
	}
}

func (l ledger) read(v ir.Value) {
	_, isLent := l.loans[v]
	if info := l.f.Values[v]; info.Class == ir.Temp && info.Type == ir.Object && l.references[v] == 0 && !isLent && !l.nulls[v] {
		l.fail("is used when it may have been freed", v)
	}
}

func (l ledger) spend(v ir.Value) {
	if l.f.Values[v].Type != ir.Object || l.nulls[v] {
		return
	}
	if l.references[v]--; l.references[v] < 0 {
		l.fail("is given up without a reference", v)
	} else if l.references[v] == 0 {
		delete(l.references, v)
	}
}

// start does what an operation does even when it fails.
func (l ledger) start(op *ir.Op) {
	runsCode := op.Prim.Effect == ir.RunsCode && (op.Prim != ir.Release || !l.f.Values[op.Args[0]].Inert)
	for _, v := range op.Args {
		l.read(v)
	}
	maps.DeleteFunc(l.loans, func(_ ir.Value, lent loan) bool { return lent.kind == ir.FromHeap && runsCode })
	for i, v := range op.Args {
		if op.Prim.Holds>>i&1 == 0 {
			l.read(v)
		}
	}
	for i, v := range op.Args {
		if op.Prim.StealsArg(i) || op.Prim == ir.Release {
			l.spend(v)
		}
	}
	maps.DeleteFunc(l.loans, func(_ ir.Value, lent loan) bool {
		return op.Prim == ir.Yield || op.Binds() && lent.local == op.Args[0]
	})
}

func (l ledger) succeed(op *ir.Op) {
	if op.Prim == ir.Retain && !l.nulls[op.Args[0]] {
		l.references[op.Args[0]]++
	}
	for _, v := range op.Out {
		if l.references[v] > 0 {
			l.fail("is overwritten while it holds a reference", v)
		}
		delete(l.loans, v)
		delete(l.nulls, v)
		switch {
		case l.f.Values[v].Type != ir.Object:
		case op.Prim == ir.Move && l.nulls[op.Args[0]]:
			l.nulls[v] = true
		case op.Prim == ir.Move && l.f.Values[op.Args[0]].Class != ir.Temp && l.references[op.Args[0]] == 0:
			l.loans[v] = loan{kind: ir.ForCall}
		case op.Prim == ir.Move:
			l.spend(op.Args[0])
			l.references[v]++
		case op.Prim.Lends == ir.FromLocal:
			l.loans[v] = loan{ir.FromLocal, op.Args[0]}
		case op.Prim.Lends != ir.Owned:
			l.loans[v] = loan{kind: op.Prim.Lends}
		default:
			l.references[v]++
		}
	}
}

// meet takes in another way to the same point, and reports whether less is now known.
func (l ledger) meet(other ledger) (changed bool) {
	for v := range l.nulls {
		if other.nulls[v] {
			continue
		}
		delete(l.nulls, v)
		if changed = true; other.references[v] > 0 {
			l.references[v] = other.references[v]
		}
		if lent, isLent := other.loans[v]; isLent {
			l.loans[v] = lent
		}
	}
	for _, held := range []map[ir.Value]int{l.references, other.references} {
		for v := range held {
			if l.references[v] != other.references[v] && !other.nulls[v] {
				l.fail("holds a reference on only some ways into the next block", v)
			}
		}
	}
	count := len(l.loans)
	maps.DeleteFunc(l.loans, func(v ir.Value, lent loan) bool { return other.loans[v] != lent && !other.nulls[v] })
	return changed || len(l.loans) < count
}

// audit follows every edge. All ways into a block must hold the same references, and
// all ways out of the function none, so every path balances.
func audit(f *ir.Func) (fault error) {
	known := map[*ir.Block]ledger{}
	var pending []*ir.Block
	reach := func(b *ir.Block, l ledger) {
		if before, isKnown := known[b]; !isKnown {
			known[b], pending = l.clone(), append(pending, b)
		} else if before.meet(l) {
			pending = append(pending, b)
		}
	}
	for _, b := range f.Blocks {
		if b.Index == 0 || b.Point != 0 {
			reach(b, ledger{f, map[ir.Value]int{}, map[ir.Value]loan{}, map[ir.Value]bool{f.Null(): true}, &fault})
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		b := pending[0]
		l := known[b].clone()
		for i := range b.Ops {
			if l.start(&b.Ops[i]); b.Ops[i].OnFail != nil {
				reach(b.Ops[i].OnFail, l)
			}
			l.succeed(&b.Ops[i])
		}
		switch b.Exit {
		case ir.Return, ir.Transfer, ir.Unwind:
			b.ExitUses(l.spend)
			for v := range l.references {
				l.fail("leaks", v)
			}
		case ir.IfPresent:
			if !l.nulls[b.Arg] {
				reach(b.Next[0], l)
			}
			delete(l.references, b.Arg)
			l.nulls[b.Arg] = true
			reach(b.Next[1], l)
		case ir.Jump, ir.Branch:
			for _, next := range b.Next {
				if next != nil {
					reach(next, l)
				}
			}
		}
		if fault != nil {
			return fmt.Errorf("%s (typed: %t): b%d: %w", f.QualName, f.IsTyped, b.Index, fault)
		}
	}
	return nil
}

func counted(t *testing.T, source string, minor int) []*ir.Func {
	t.Helper()
	module := irtest.Lowered(t, "m", source, minor)
	specialize.Modules(module)
	versions, choose := irtest.Versions(module), selection.For(module)
	for _, f := range versions {
		choose(f)
	}
	for _, f := range versions {
		if err := Run(f); err != nil {
			t.Fatal(err)
		}
	}
	return versions
}

func TestEveryPathBalances(t *testing.T) {
	for folder, minor := range map[string]int{"programs": 15, "cases/compile": 15, "bench/kernels": 11} {
		for name, source := range irtest.Sources(t, "../../../testdata/"+folder+"/*.py") {
			t.Run(name, func(t *testing.T) {
				for _, f := range counted(t, source, minor) {
					if err := audit(f); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
}

func TestEveryRetainAndReleaseIsNeeded(t *testing.T) {
	const source = `
def f(a, b):
    for x in a:
        try:
            a, b = b, g(x.y, a.z(b))
        except E:
            yield [a, h(b)]
    return a
`
	f, tried := counted(t, source, 11)[1], 0
	for _, b := range f.Blocks {
		whole := b.Ops
		for i, op := range whole {
			if op.Prim != ir.Retain && op.Prim != ir.Release || b.Exit == ir.Unreachable {
				continue
			}
			b.Ops, tried = slices.Delete(slices.Clone(whole), i, i+1), tried+1
			if audit(f) == nil {
				t.Errorf("b%d balances without its %s of %s", b.Index, op.Prim.Name, f.NameOf(op.Args[0]))
			}
		}
		b.Ops = whole
	}
	if tried < 10 {
		t.Errorf("found only %d", tried)
	}
}

func TestLocalsAreBorrowed(t *testing.T) {
	for _, b := range counted(t, "def f(a, b):\n return a[b]\n", 11)[1].Blocks {
		if slices.ContainsFunc(b.Ops, func(op ir.Op) bool { return op.Prim == ir.Retain || op.Prim == ir.Release }) {
			t.Errorf("b%d counts references", b.Index)
		}
	}
}

func TestFailuresShareTheirReleases(t *testing.T) {
	size := func(items int) int {
		return counted(t, "def f(g):\n return g("+strings.Repeat("g(), ", items)+")\n", 11)[1].Size()
	}
	if small, large := size(50), size(200); large > 5*small {
		t.Errorf("four times the arguments take %d operations, from %d", large, small)
	}
}

func TestAReadBeforeAnyAssignmentIsRefused(t *testing.T) {
	f := new(ir.Module).NewFunc(ir.Function, nil)
	entry := f.NewBlock()
	entry.Exit, entry.Arg = ir.Return, f.NewTemp(ir.Object, nil)
	if err := Run(f); err == nil || !strings.Contains(err.Error(), "may be read before it is assigned") {
		t.Errorf("got %v", err)
	}
}
