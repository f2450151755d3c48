package refcount

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// loan says for how long a temporary object needs no reference of its own.
type loan struct {
	kind  ir.Loan
	local ir.Value // that lends it, for ir.FromLocal
}

// findLoans decides which temporaries stay borrowed: those that every
// assignment borrows in the same way, and that are never live when the loan ends.
func (c *counter) findLoans() {
	c.loans = make([]loan, len(c.f.Values))
	assigned := make([]bool, len(c.f.Values))
	for _, b := range c.index.Order {
		for i := range b.Ops {
			op := &b.Ops[i]
			for _, v := range op.Out {
				if given := c.loanOf(op); !assigned[v] || given == c.loans[v] {
					c.loans[v] = given
				} else {
					c.loans[v] = loan{}
				}
				assigned[v] = true
			}
		}
	}
	// A temporary that becomes owned needs a release, which may end other loans.
	for c.endedLoan = true; c.endedLoan; {
		c.endedLoan = false
		for _, b := range c.index.Order {
			c.endLoansIn(b)
		}
	}
}

func (c *counter) loanOf(op *ir.Op) loan {
	switch {
	case op.Prim == ir.Move && c.f.Values[op.Args[0]].Class != ir.Temp:
		return loan{kind: ir.ForCall}
	case op.Prim.Lends == ir.FromLocal:
		return loan{ir.FromLocal, op.Args[0]}
	}
	return loan{kind: op.Prim.Lends}
}

func (c *counter) isObjectTemp(v ir.Value) bool {
	return c.f.Values[v].Class == ir.Temp && c.f.Values[v].Type == ir.Object
}

func (c *counter) isOwned(v ir.Value) bool { return c.isObjectTemp(v) && c.loans[v].kind == ir.Owned }

func (c *counter) isBorrowed(v ir.Value) bool {
	return c.isObjectTemp(v) && c.loans[v].kind != ir.Owned
}

// mayFreeOthers reports whether releasing a temporary can end a loan from the heap.
func (c *counter) mayFreeOthers(v ir.Value) bool { return c.isOwned(v) && !c.f.Values[v].Inert }

func (c *counter) own(v ir.Value) {
	if c.isBorrowed(v) {
		c.loans[v], c.endedLoan = loan{}, true
	}
}

// liveLoans holds the borrowed temporaries that are live at a point of a block.
type liveLoans struct{ fromHeap, others []ir.Value }

func (l *liveLoans) add(c *counter, v ir.Value) {
	if c.isBorrowed(v) && c.loans[v].kind == ir.FromHeap {
		l.fromHeap = append(l.fromHeap, v)
	} else if c.isBorrowed(v) {
		l.others = append(l.others, v)
	}
}

func (l *liveLoans) remove(v ir.Value) {
	l.fromHeap, l.others = withoutLast(l.fromHeap, v), withoutLast(l.others, v)
}

// withoutLast searches from the end, where a dying temporary usually is.
func withoutLast(values []ir.Value, v ir.Value) []ir.Value {
	for i, held := range slices.Backward(values) {
		if held == v {
			return slices.Delete(values, i, i+1)
		}
	}
	return values
}

func (l *liveLoans) endHeapLoans(c *counter) {
	for _, v := range l.fromHeap {
		c.own(v)
	}
	l.fromHeap = l.fromHeap[:0]
}

func (c *counter) endLoansIn(b *ir.Block) {
	var live liveLoans
	c.live.Each(b, func(v ir.Value) { live.add(c, v) })
	deaths := c.deaths[b.Index]
	releaseIsDue := false
	for i := range b.Ops {
		op := &b.Ops[i]
		var dying []flow.Death
		dying, deaths = splitDeaths(deaths, i)
		if op.OnFail != nil {
			c.endLoansOnEdge(b, op.OnFail)
		}
		for _, death := range slices.Backward(dying) {
			// An operation that only writes has finished with its arguments by then.
			if c.isBorrowed(death.Value) && (op.Prim.Effect == ir.Writes || onlyStolen(op, death.Value) || onlyHeld(op, death.Value)) && !c.handlerNeeds(op, death.Value) {
				live.remove(death.Value)
			}
		}
		if op.Prim.Effect != ir.Pure && op.Prim != ir.Init {
			live.endHeapLoans(c)
		}
		for _, v := range live.others {
			if c.endsLoan(op, v, dying) {
				c.own(v)
			}
		}
		for _, v := range op.Out {
			live.add(c, v)
		}
		for _, death := range slices.Backward(dying) {
			if c.isBorrowed(death.Value) {
				live.remove(death.Value)
			} else if c.mayFreeOthers(death.Value) && !c.givesAway(op, death.Value) {
				releaseIsDue = true
			}
		}
		if releaseIsDue && !gluedAt(b, i+1) {
			releaseIsDue = false
			live.endHeapLoans(c)
		}
	}
	for _, next := range b.Next {
		if next != nil {
			c.endLoansOnEdge(b, next)
		}
	}
}

// endsLoan reports whether an operation ends a loan that is not from the heap.
func (c *counter) endsLoan(op *ir.Op, v ir.Value, dying []flow.Death) bool {
	switch lender := c.loans[v].local; {
	case op.Prim == ir.Yield:
		return true // a suspended frame owns all that it keeps
	case op.Binds() || op.Shadows():
		return lender == op.Args[0]
	case lender == ir.NoValue || op.Prim.Effect != ir.RunsCode:
		return false
	}
	// The code that runs may assign the local through its frame. From 3.14 the frame
	// then keeps the old value alive. Before 3.13 it takes a call of the C API, and
	// the operands of the operation that led to that call are left borrowed.
	minor := c.f.Module.Minor
	isOperand := slices.ContainsFunc(dying, func(death flow.Death) bool { return death.Value == v })
	return minor == ir.FirstWritableFrames || minor < ir.FirstWritableFrames && !isOperand
}

// endLoansOnEdge ends the loans from the heap that would cross an edge on which
// something may be released.
func (c *counter) endLoansOnEdge(from, to *ir.Block) {
	var crossing []ir.Value
	c.live.Each(to, func(v ir.Value) {
		if c.isBorrowed(v) && c.loans[v].kind == ir.FromHeap {
			crossing = append(crossing, v)
		}
	})
	if len(crossing) == 0 {
		return
	}
	// What takes over from here retains its objects before anything is released.
	if len(to.Ops) == 0 && to.Exit == ir.Transfer {
		return
	}
	releases := false
	check := func(v ir.Value) { releases = releases || c.mayFreeOthers(v) && !c.live.Has(to, v) }
	if to == from.Next[0] || to == from.Next[1] {
		from.ExitUses(check)
		for _, next := range from.Next {
			if next != nil {
				c.live.Each(next, check)
			}
		}
	} else {
		c.live.Each(from, check)
		for _, op := range from.Ops {
			for _, v := range op.Out {
				check(v)
			}
		}
	}
	if releases {
		for _, v := range crossing {
			c.own(v)
		}
	}
}

func splitDeaths(deaths []flow.Death, op int) (here, later []flow.Death) {
	count := 0
	for count < len(deaths) && deaths[count].Op == op {
		count++
	}
	return deaths[:count], deaths[count:]
}

func gluedAt(b *ir.Block, i int) bool { return i < len(b.Ops) && b.Ops[i].Glued }

// onlyStolen reports whether an operation uses a value, and only by taking its reference.
func onlyStolen(op *ir.Op, v ir.Value) bool {
	if op.Prim.Steals == 0 {
		return false
	}
	// Past the mask's last bit, all arguments are treated alike.
	const distinct = 16
	for i, arg := range op.Args[:min(len(op.Args), distinct)] {
		if arg == v && !op.Prim.StealsArg(i) {
			return false
		}
	}
	return slices.Contains(op.Args[:min(len(op.Args), distinct)], v) ||
		op.Prim.StealsArg(distinct) && slices.Contains(op.Args, v)
}

// onlyHeld reports whether an operation uses a value, and needs it kept alive only until it starts.
func onlyHeld(op *ir.Op, v ir.Value) bool {
	if op.Prim.Holds == 0 {
		return false
	}
	for i, arg := range op.Args {
		if arg == v && op.Prim.Holds>>min(i, 8)&1 == 0 && !op.Prim.StealsArg(i) {
			return false
		}
	}
	return slices.Contains(op.Args, v)
}

func (c *counter) handlerNeeds(op *ir.Op, v ir.Value) bool {
	return op.OnFail != nil && c.live.Has(op.OnFail, v)
}

// givesAway reports whether an operation takes the reference of an owned temporary that dies there.
func (c *counter) givesAway(op *ir.Op, v ir.Value) bool {
	if op.Prim == ir.Move {
		return op.Args[0] == v
	}
	return onlyStolen(op, v) && !c.handlerNeeds(op, v)
}
