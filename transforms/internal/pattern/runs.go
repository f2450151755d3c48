package pattern

import (
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
)

// RunFinder matches a run of statements at one start after another in a block.
// What it learns of each $$$ serves all later starts, so that a capture repeated
// across one does not make every start search the rest of the block.
type RunFinder struct {
	binder
	block []dom.Node
	gaps  []*gap // by shape
	end   int    // of the last match
}

// gap is what is known of a $$$ that has statements after it.
type gap struct {
	// Of the names that are bound before the gap, needed has those that stand
	// after it, and shared those in the very next statement.
	needed, shared []string
	// repeated is set if what the gap takes matters to what follows.
	repeated bool
	// ends has the statements that could come next, by the key of shared.
	ends map[string][]int
	// failures is by the key of needed.
	failures map[string]failure
}

// failure says that with these captures, a gap matches from no later statement either.
type failure struct {
	from     int
	captures Captures
}

// RunsIn returns a finder for one block.
func (p *Pattern) RunsIn(block []dom.Node) *RunFinder {
	return &RunFinder{binder: binder{Pattern: p}, block: block, gaps: make([]*gap, len(p.Shapes))}
}

// At returns the run that starts at a statement. Its length is 0 if there is none.
func (r *RunFinder) At(start int) (bound Captures, length int) {
	if r.captures = nil; !r.rest(0, start) {
		return nil, 0
	}
	return r.captures, r.end - start
}

// rest matches the shapes from the i-th on. Each $$$ takes as few as it can, or all if it is last.
func (r *RunFinder) rest(i, from int) bool {
	if i == len(r.Shapes) {
		r.end = from
		return true
	}
	s := r.Shapes[i]
	if !s.hole.many {
		return from < len(r.block) && r.node(s, r.block[from], func() bool { return r.rest(i+1, from+1) })
	}
	takeUntil := func(end int) bool {
		return r.capture(s.hole, Capture{Nodes: r.block[from:end:end]}, func() bool { return r.rest(i+1, end) })
	}
	if i == len(r.Shapes)-1 {
		return takeUntil(len(r.block))
	}
	g := r.gap(i)
	key, limit := r.keyOf(r.captures, g.needed), len(r.block)
	if known, failed := g.failures[key]; failed && r.agree(known.captures, g.needed) {
		limit = known.from
	}
	ends := g.ends[r.keyOf(r.captures, g.shared)]
	first, _ := slices.BinarySearch(ends, from)
	last, _ := slices.BinarySearch(ends, limit)
	if first >= last {
		return false
	}
	if slices.ContainsFunc(ends[first:last], takeUntil) {
		return true
	}
	if !g.repeated {
		g.failures[key] = failure{from, slices.Clone(r.captures)}
	}
	return false
}

func (r *RunFinder) agree(earlier Captures, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return !r.sameCapture(*earlier.Find(name), *r.captures.Find(name))
	})
}

// gap indexes the block for the $$$ that is the i-th shape, the first time that it is reached.
func (r *RunFinder) gap(i int) *gap {
	if r.gaps[i] != nil {
		return r.gaps[i]
	}
	before, after, own := captureNames(r.Shapes[:i]), captureNames(r.Shapes[i+1:]), r.Shapes[i].hole.Name
	unbound := func(name string) bool { return !slices.Contains(before, name) }
	g := &gap{
		repeated: slices.Contains(before, own) || slices.Contains(after, own),
		needed:   slices.DeleteFunc(after, unbound),
		shared:   slices.DeleteFunc(captureNames(r.Shapes[i+1:i+2]), unbound),
		ends:     map[string][]int{},
		failures: map[string]failure{},
	}
	for place, statement := range r.block {
		alone := binder{Pattern: r.Pattern}
		alone.node(r.Shapes[i+1], statement, func() bool {
			key := r.keyOf(alone.captures, g.shared)
			if ends := g.ends[key]; len(ends) == 0 || ends[len(ends)-1] != place {
				g.ends[key] = append(ends, place)
			}
			// A statement may match in several ways, each with its own key.
			return len(g.shared) == 0
		})
	}
	r.gaps[i] = g
	return g
}

func captureNames(shapes []*Shape) (names []string) {
	EachHole(shapes, func(h Hole) {
		if !h.Anonymous() && !slices.Contains(names, h.Name) {
			names = append(names, h.Name)
		}
	})
	return names
}

// keyOf returns a text that is equal for captures that are the same, and seldom for others.
func (r *RunFinder) keyOf(bound Captures, names []string) string {
	var key []byte
	for _, name := range names {
		value := bound.Find(name)
		key = append(append(key, ';'), value.Text...)
		for _, n := range value.Nodes {
			key = r.language.appendKey(key, n)
		}
	}
	return string(key)
}

func (l *Language) appendKey(key []byte, n dom.Node) []byte {
	if name, isName := l.Syntax.Identifier(n); isName {
		return append(key, name...)
	}
	if expression := l.Fit(n, l.Syntax.ExpressionKind()); expression != nil && expression != n {
		return l.appendKey(key, expression)
	}
	key = strconv.AppendInt(append(key, '('), int64(n.Head().Kind), 10)
	for slot, field := range l.Info(n).Fields {
		switch {
		case field.Name == "ctx":
		case field.Shape == dom.Scalar:
			text, _ := n.Scalar(slot)
			key = append(append(key, ' '), text...)
		default:
			for i := range n.Len(slot) {
				key = l.appendKey(append(key, ' '), n.Child(slot, i))
			}
		}
	}
	return append(key, ')')
}
