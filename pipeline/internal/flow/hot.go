package flow

import "github.com/pleach/pleach/pipeline/internal/ir"

// largestInline is the most operations that a function may have and still get
// inline fast paths outside its loops. The C compiler's time grows faster than
// a function's size.
const largestInline = 3000

// MarkHot marks the blocks that may run often: those of loops and of functions
// of a usual size, unless they handle an exception or raise one. With a profile, only
// those are hot that it saw run, in a function that ran more than seldom.
func MarkHot(f *ir.Func) {
	g := NewGraph(f)
	expected, loops := g.Expected(), g.Loops()
	runsOften := f.Kind == ir.Function && f.Size() <= largestInline
	for _, b := range g.Order {
		b.Hot = expected[b.Index] && b.Exit != ir.Unreachable && (runsOften || loops[b.Index] != nil)
	}
	if f.Hints == nil || !f.Hints.Profiled {
		return
	}
	reached := make([]bool, len(f.Blocks))
	reached[0] = !f.Hints.Seldom
	for _, b := range g.Order {
		if !reached[b.Index] || neverRan(f, b) {
			b.Hot = false
			continue
		}
		b.Successors(func(next *ir.Block) { reached[next.Index] = true })
	}
}

// neverRan reports whether a block has operations, and all come from lines that the profile never reached.
func neverRan(f *ir.Func, b *ir.Block) (never bool) {
	for _, op := range b.Ops {
		if op.Prim != ir.Poll && op.Pos >= 0 && int(op.Pos) < len(f.Positions) {
			if runs, known := f.Hints.Lines[f.Positions[op.Pos].Line-int32(max(1, f.FirstLine))]; !known || runs > 0 {
				return false
			}
			never = true
		}
	}
	return never
}
