package cgen

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// isOwnEntry reports whether a function without a typed version may be called
// often enough to deserve making its own frame, in place of pl_run.
func isOwnEntry(f *ir.Func) bool {
	return f.Kind == ir.Function && f.Typed == nil && !f.IsTyped && !f.Suspends() &&
		slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Hot })
}

// generalEntry writes such a function.
func (w *bodyWriter) generalEntry(blocks []byte) {
	f, out := w.f, &w.code
	counts := fmt.Sprintf("%d, %d, %d", f.NamedSlots(), len(f.FreeVars), w.frame.slots)
	fmt.Fprintf(out, "\nPL_GENERAL static PyObject *%s(PyThreadState *ts, PlFunction *fn, PyObject **args) {\n", bodyName(f))
	fmt.Fprintf(out, "    PL_FRAME(fr, %d, %d);\n    PyObject *result = NULL;\n", w.frame.slots, w.frame.words)
	fmt.Fprintf(out, "    if (pl_unlikely(pl_frame_enter(ts, fr, fn, args, %d, %s) < 0)) return NULL;\n", f.ParamCount(), counts)
	w.declare()
	out.WriteString("    if (pl_unlikely(pl_must_poll(ts)) && pl_poll_on_entry(ts) < 0) goto leave;\n")
	out.Write(blocks)
	fmt.Fprintf(out, "leave:\n    pl_frame_exit(ts, fr, %s);\n    return result;\n}\n", counts)
}
