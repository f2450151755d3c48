package match

import (
	"slices"

	"github.com/pleach/pleach/match/internal/xpath"
)

// step is one compiled step of a path.
type step struct {
	axis xpath.Axis
	test *nodeTest
	// The predicates are divided before the first one that is positional.
	filters, positional []*predicate
	// overlaps is set if two contexts can lead to one item.
	overlaps bool
	// onlyLast is set for *[last()], whose predicate is then dropped.
	onlyLast bool
}

type path struct {
	from     *expr // or nil
	absolute bool
	steps    []*step
	overlaps bool
	// probing is set in the copy that serves as an expr's probe.
	probing bool
}

func (c *compiler) step(syntax *xpath.Step, from level) (*step, level) {
	s := &step{axis: syntax.Axis, test: c.nodeTest(syntax)}
	if from.strings && (s.axis != xpath.Self || !s.test.everything) {
		xpath.Fail(syntax, "a member of a variable is a string, which has nothing around it; write . for its text")
	}
	if s.test.attribute >= firstFact {
		c.named[syntax.Name] = true
	}
	to := c.move(from, s.axis)
	s.setPredicates(c.predicates(syntax.Predicates, to))
	if s.isWildcard(xpath.Child) && len(s.filters) == 0 && len(s.positional) > 0 && isCall(syntax.Predicates[0], "last") {
		s.onlyLast, s.positional = true, s.positional[1:]
	}
	return s, to
}

func (s *step) setPredicates(predicates []*predicate) {
	s.filters, s.positional = predicates, nil
	if i := slices.IndexFunc(predicates, func(p *predicate) bool { return p.positional }); i >= 0 {
		s.filters, s.positional = predicates[:i], predicates[i:]
	}
}

func (s *step) isWildcard(axis xpath.Axis) bool { return s.axis == axis && s.test.anyElement }

func (s *step) isPlain() bool { return len(s.filters)+len(s.positional) == 0 && !s.onlyLast }

func (c *compiler) path(syntax *xpath.Path, at level) *expr {
	p, x := &path{absolute: syntax.Absolute}, &expr{order: oneItem, level: at}
	subjectUses := c.subjectUses
	if syntax.Absolute {
		c.readsOutward("an absolute path")
		x.level = level{depth: -1}
	} else if syntax.From != nil {
		p.from = c.set(syntax.From, at, "/")
		x.order, x.level = p.from.order, p.from.level
	}
	for i := range syntax.Steps {
		var s *step
		s, x.level = c.step(&syntax.Steps[i], x.level)
		if i > 0 && syntax.Steps[i-1].IsGap() && s.axis == xpath.Child && len(s.positional) == 0 && !s.onlyLast {
			s.axis, p.steps = xpath.Descendant, p.steps[:len(p.steps)-1]
		}
		p.steps = append(p.steps, s)
	}
	for _, s := range p.steps {
		x.order = s.plan(x.order)
		p.overlaps = p.overlaps || s.overlaps
	}
	x.each, x.size = p.each, p.counter()
	if c.subjectUses == subjectUses {
		probing := *p
		probing.probing = true
		x.probe = probing.each
	}
	if !syntax.Absolute || c.subjectUses > subjectUses || c.isQuery && c.nesting == 0 {
		return x
	}
	return constantExpr(func(e *evaluation) *constantSet {
		return remember(&e.constants, x, func() *constantSet { return &constantSet{items: x.items(e, focus{})} })
	}, x.level)
}

// plan notes whether the step must remove duplicates, and returns the order of its results.
func (s *step) plan(in order) order {
	out := order{single: in.single && slices.ContainsFunc(s.positional, func(p *predicate) bool { return p.lastPosition <= 1 })}
	switch s.axis {
	case xpath.Self:
		return in
	case xpath.Attribute:
		out.sorted, out.flat = in.sorted, true
	case xpath.Child:
		out.sorted, out.flat = in.sorted && in.flat, in.flat
		out.single = out.single || in.single && (s.test.field >= 0 || s.onlyLast)
	case xpath.Descendant, xpath.DescendantOrSelf:
		s.overlaps, out.sorted = !in.flat, in.sorted && in.flat
	default:
		s.overlaps, out.sorted = !in.single, in.single && s.axis < xpath.Parent
		out.flat = in.single && (s.axis == xpath.FollowingSibling || s.axis == xpath.PrecedingSibling)
		out.single = out.single || in.single && s.axis == xpath.Parent
	}
	if out.single {
		return oneItem
	}
	return out
}

func (p *path) each(e *evaluation, f focus, yield func(item) bool) bool {
	var seen [][encounters]itemSet
	if p.overlaps {
		seen = make([][encounters]itemSet, len(p.steps))
	}
	switch {
	case p.absolute:
		f.item = e.document()
	case p.from != nil:
		return p.from.each(e, f, func(it item) bool { return p.follow(e, 0, it, seen, yield) })
	}
	return p.follow(e, 0, f.item, seen, yield)
}

// follow takes the steps from the i-th on.
func (p *path) follow(e *evaluation, i int, from item, seen [][encounters]itemSet, yield func(item) bool) bool {
	if i == len(p.steps) {
		return yield(from)
	}
	s := p.steps[i]
	next := func(it item) bool { return p.follow(e, i+1, it, seen, yield) }
	if len(s.positional) == 0 && !s.onlyLast {
		along := search{evaluation: e, test: s.test, filters: s.filters}
		if s.overlaps {
			along.seen = &seen[i]
		}
		if p.probing {
			along.asker = s
		}
		return along.along(s.axis, from, next)
	}
	// Positions count from each context, so here duplicates can only be dropped afterwards.
	for _, it := range s.selectByPosition(e, from) {
		if (!s.overlaps || seen[i][offered].add(e, it)) && !next(it) {
			return false
		}
	}
	return true
}

func (s *step) selectByPosition(e *evaluation, from item) (items []item) {
	e.sift(func(yield func(item) bool) bool {
		along := search{evaluation: e, test: s.test, filters: s.filters}
		if s.onlyLast {
			return along.lastChild(from, yield)
		}
		return along.along(s.axis, from, yield)
	}, s.positional, appendTo(&items))
	return items
}

// counter counts a path such as args/* or preceding-sibling::* from the lengths
// of lists. It is nil for other paths.
func (p *path) counter() func(*evaluation, focus) int {
	if len(p.steps) == 0 || p.overlaps {
		return nil
	}
	last, leading := p.steps[len(p.steps)-1], *p
	leading.steps = p.steps[:len(p.steps)-1]
	if !last.isPlain() || !slices.ContainsFunc([]xpath.Axis{xpath.Child, xpath.FollowingSibling, xpath.PrecedingSibling}, last.isWildcard) {
		return nil
	}
	return func(e *evaluation, f focus) (count int) {
		leading.each(e, f, func(from item) bool {
			listed := from.what == nodeItem && from.at.parent != nil
			switch {
			case last.axis == xpath.Child && from.what == fieldItem:
				count += e.count(from.at, int(from.slot))
			case last.axis == xpath.PrecedingSibling && listed:
				count += int(from.at.index)
			case last.axis == xpath.FollowingSibling && listed:
				count += e.count(from.at.parent, int(from.at.slot)) - int(from.at.index) - 1
			default:
				count += len(last.selectByPosition(e, from))
			}
			return true
		})
		return count
	}
}
