package cgen

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// isOwnEntry reports whether a function without a typed version may be called
// often enough to deserve making its own frame, in place of pl_run.
func isOwnEntry(f *ir.Func) bool {
	return f.Kind == ir.Function && len(f.Versions) == 0 && !f.IsTyped && !f.Suspends() &&
		slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Hot })
}

// generalEntry writes such a function.
func (w *bodyWriter) generalEntry(blocks []byte) {
	f, out := w.f, &w.code
	counts := fmt.Sprintf("%d, %d, %d", f.NamedSlots(), len(f.FreeVars), w.frame.slots)
	fmt.Fprintf(out, "\nPL_GENERAL %s {\n", w.define("PyObject *", w.bodyName(f), entryParameters, true))
	out.WriteString(w.openFrame("return pl_enter_otherwise(ts, fn, args);"))
	fmt.Fprintf(out, "    PyObject *result = NULL;\n    pl_frame_enter(ts, fr, fn, args, %d, %s);\n", f.ParamCount(), counts)
	w.declare()
	out.WriteString("    if (pl_unlikely(pl_must_poll(ts)) && pl_poll_on_entry(ts) < 0) goto leave;\n")
	out.Write(blocks)
	fmt.Fprintf(out, "leave:\n    pl_frame_exit(ts, fr, %s);\n    return result;\n}\n", counts)
}

// openFrame returns the statements with which a function that makes its own frame starts.
// It does something else if the call has to be interpreted, or the stack has no room.
func (w *bodyWriter) openFrame(otherwise string) string {
	return fmt.Sprintf("    if (!pl_can_enter(ts, fn, %d)) %s\n    PL_FRAME(fr, ts, %[1]d);\n", w.frame.slots+w.frame.words, otherwise)
}
