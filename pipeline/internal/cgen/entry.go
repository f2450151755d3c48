package cgen

import (
	"fmt"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// hasGeneralEntry reports whether a function without a typed version may be
// called often enough to deserve an entry of its own, in place of pl_run.
func hasGeneralEntry(f *ir.Func) bool {
	return f.Kind == ir.Function && f.Typed == nil && !f.Suspends() &&
		slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Hot })
}

// generalEntry writes that entry and returns its name.
func (w *moduleWriter) generalEntry(f *ir.Func) string {
	frame := &w.frames[f.Index]
	fmt.Fprintf(&w.declarations, "static PyObject *%s(PyThreadState *, PlFrame *, PyObject *);\nPL_ENTRY(%s, %[1]s, %[3]d, %d, %d, %d, %d)\n",
		bodyName(f), f.EntryName(), f.ParamCount(), f.NamedSlots(), len(f.FreeVars), frame.slots, frame.words)
	return f.EntryName()
}
