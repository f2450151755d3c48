package flow

import "github.com/pleach/pleach/pipeline/internal/ir"

// largestInline is the most operations that a function may have and still get
// inline fast paths outside its loops. The C compiler's time grows faster than
// a function's size.
const largestInline = 3000

// MarkHot marks the blocks that may run often: those of loops and of functions
// of a usual size, unless they handle an exception or raise one.
func MarkHot(f *ir.Func) {
	g := NewGraph(f)
	expected, loops := g.Expected(), g.Loops()
	runsOften := f.Kind == ir.Function && f.Size() <= largestInline
	for _, b := range g.Order {
		b.Hot = expected[b.Index] && b.Exit != ir.Unreachable && (runsOften || loops[b.Index] != nil)
	}
}
