package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A typed function keeps its slots in C variables too, so it need not fill in
// and link its frame until it runs code that might look. A call that returns
// before then, such as a getter or the base of a recursion, never has one.

// linkage is what is known of the frame at a point of the code.
type linkage uint8

const (
	unlinked linkage = 1 << iota
	linked
	// Where both are possible, the C variable `linked` tells.
)

// mostLateLinks bounds the places at which one function links its frame inline.
const mostLateLinks = 2

func needsFrame(op *ir.Op) bool {
	prim := op.Prim
	if prim.Binds || prim == ir.Release || prim == ir.Keep {
		return false
	}
	return prim.Effect == ir.RunsCode || prim == ir.EnterScope || strings.Contains(prim.C+prim.Hot, "fr")
}

// linkageAfter is for an operation that needs the frame, unless its operands are plain.
func linkageAfter(op *ir.Op, before linkage) linkage {
	if op.Prim.Plain != "" {
		return before | linked
	}
	return linked
}

// planLinkage returns the state at the start of each block, or nil if the frame
// may as well be linked on entry.
func planLinkage(f *ir.Func, order []*ir.Block) []linkage {
	states := make([]linkage, len(f.Blocks))
	var links, freeReturns int
	for changed := true; changed; {
		changed, links, freeReturns = false, 0, 0
		for _, b := range order {
			if b.Index == 0 {
				states[0] = unlinked
			} else if b.Point != 0 {
				states[b.Index] = linked
			}
			state := states[b.Index]
			reach := func(next *ir.Block) {
				if next != nil && states[next.Index]|state != states[next.Index] {
					states[next.Index], changed = states[next.Index]|state, true
				}
			}
			for i := range b.Ops {
				if op := &b.Ops[i]; needsFrame(op) && state != linked {
					if state = linkageAfter(op, state); b.Hot {
						links++
					}
				}
				reach(b.Ops[i].OnFail)
			}
			if b.Exit == ir.Return && state&unlinked != 0 {
				freeReturns++
			}
			reach(b.Next[0])
			reach(b.Next[1])
		}
	}
	if freeReturns == 0 || links > mostLateLinks {
		return nil
	}
	return states
}

// linkText returns the statements that fill in the frame and link it.
func (w *bodyWriter) linkText(inline bool) string {
	var text strings.Builder
	for slot := range w.f.Locals {
		fmt.Fprintf(&text, "PL_SET_SLOT(fr, %d, slot%[1]d); ", slot)
	}
	how := "pl_frame_link_apart"
	if inline {
		how = "pl_frame_link"
	}
	fmt.Fprintf(&text, "%s(ts, fr, fn, %d); linked = 1;", how, w.f.NamedSlots())
	return text.String()
}

func (w *bodyWriter) linkIfNeeded(op *ir.Op) {
	switch {
	case w.linkage == linked || !needsFrame(op):
		return
	case op.Prim.Plain != "":
		w.line("if (!linked && !(", w.fill(op, op.Prim.Plain).text, ")) { ", w.linkText(false), " }")
	case w.linkage == unlinked:
		w.line(w.linkText(w.block.Hot))
	default:
		w.line("if (!linked) { ", w.linkText(w.block.Hot), " }")
	}
	w.linkage = linkageAfter(op, w.linkage)
}

// leaveText returns the statements that end a call which made no handover.
func (w *bodyWriter) leaveText() string {
	const mostInlineReleases = 8
	// Slots that are never bound stay out of the count.
	isBound := make([]bool, len(w.f.Locals))
	for _, b := range w.f.Blocks {
		for _, op := range b.Ops {
			if op.Binds() {
				isBound[w.f.Values[op.Args[0]].Slot] = true
			}
		}
	}
	var forwards []string
	named := w.f.NamedSlots()
	for slot, local := range w.f.Locals {
		if !w.f.IsFree(local, named) && (isBound[slot] || slot < w.f.ParamCount() || len(w.resumptions) > 0) {
			forwards = append(forwards, fmt.Sprintf("pl_xrelease(slot%d);", slot))
		}
	}
	if len(forwards) > mostInlineReleases && w.linkages == nil {
		return ""
	}
	backwards := slices.Clone(forwards)
	slices.Reverse(backwards)
	text := "    if (linked && pl_unlikely(!pl_frame_unlink(ts, fr))) goto leave_slowly;\n"
	if len(forwards) > 1 {
		text += "    if (PL_RELEASES_BACKWARDS) { " + strings.Join(backwards, " ") + " return result; }\n"
	}
	return text + "    " + strings.Join(forwards, " ") + "\n    return result;\n"
}
