package match

import (
	"math"
	"slices"

	"github.com/pleach/pleach/match/internal/xpath"
)

// predicate is what stands in one pair of square brackets.
type predicate struct {
	holds booleanFunc
	// positional is set if it reads its position or, with sized, the last one.
	positional, sized bool
	// lastPosition is the last position at which it can hold.
	lastPosition int
	// personal is set if it reads a capture or current().
	personal bool
}

func (c *compiler) predicates(list []xpath.Expr, at level) []*predicate {
	predicates := make([]*predicate, len(list))
	for i, syntax := range list {
		predicates[i] = c.predicate(syntax, at)
	}
	return predicates
}

func (c *compiler) predicate(syntax xpath.Expr, at level) *predicate {
	subjectUses, scans := c.subjectUses, c.scans
	c.nesting++
	x := c.compile(syntax, at)
	c.nesting--
	p := &predicate{holds: asBoolean(x), sized: calls(syntax, "last"), lastPosition: math.MaxInt, personal: c.subjectUses > subjectUses}
	p.positional = p.sized || x.number != nil || calls(syntax, "position")
	if x.number != nil {
		p.holds = func(e *evaluation, f focus) bool { return x.number(e, f) == float64(f.position) }
	}
	if bound, bounded := positionBound(syntax); bounded {
		p.lastPosition = int(min(bound, math.MaxInt32))
	}
	if decide := p.holds; at.revisited && !at.strings && c.scans > scans && !p.positional && !p.personal {
		p.holds = func(e *evaluation, f focus) bool {
			return e.ask(p, offered, f.item, func() bool { return decide(e, f) })
		}
	}
	return p
}

// calls reports whether an expression calls a function in its own context.
func calls(syntax xpath.Expr, name string) bool {
	switch x := syntax.(type) {
	case *xpath.Call:
		return x.Name == name || slices.ContainsFunc(x.Args, func(arg xpath.Expr) bool { return calls(arg, name) })
	case *xpath.Binary:
		return calls(x.Left, name) || calls(x.Right, name)
	}
	return false
}

func isCall(syntax xpath.Expr, name string) bool {
	call, isCall := syntax.(*xpath.Call)
	return isCall && call.Name == name
}

// positionBound recognises [3] and [position() < 3].
func positionBound(syntax xpath.Expr) (bound float64, bounded bool) {
	if x, isBinary := syntax.(*xpath.Binary); isBinary && isCall(x.Left, "position") && slices.Contains([]string{"=", "<", "<="}, x.Op) {
		syntax = x.Right
	}
	if number, isNumber := syntax.(*xpath.Number); isNumber {
		return number.Value, true
	}
	return 0, false
}

// sift yields the items of a sequence that pass every predicate. It reads no more
// of the sequence than it must.
func (e *evaluation) sift(sequence func(func(item) bool) bool, predicates []*predicate, yield func(item) bool) bool {
	if len(predicates) == 0 {
		return sequence(yield)
	}
	earlier, p := predicates[:len(predicates)-1], predicates[len(predicates)-1]
	f, wanted := focus{}, true
	consider := func(it item) bool {
		f.item, f.position = it, f.position+1
		wanted = !p.holds(e, f) || yield(it)
		return wanted && f.position < p.lastPosition
	}
	if p.sized {
		var items []item
		e.sift(sequence, earlier, appendTo(&items))
		f.size = len(items)
		yieldAll(items, consider)
	} else {
		e.sift(sequence, earlier, consider)
	}
	return wanted
}

func (c *compiler) filter(syntax *xpath.Filter, at level) *expr {
	set := c.compile(syntax.Set, at)
	if set.each == nil {
		xpath.Fail(syntax, "a predicate needs nodes, not %s", set.typeName())
	}
	predicates := c.predicates(syntax.Predicates, set.level)
	x := &expr{order: set.order, level: set.level}
	sorting := !set.sorted && slices.ContainsFunc(predicates, func(p *predicate) bool { return p.positional })
	x.sorted = x.sorted || sorting
	x.each = func(e *evaluation, f focus, yield func(item) bool) bool {
		return e.sift(func(yield func(item) bool) bool {
			if sorting {
				return yieldAll(set.items(e, f), yield)
			}
			return set.each(e, f, yield)
		}, predicates, yield)
	}
	return x
}
