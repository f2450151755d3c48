package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A typed function starts with its slots in C variables, and need not fill in
// and link its frame until it runs code that might look. A call that returns
// before then, such as a getter or the base of a recursion, never has one.

// linkage is what is known of the frame at a point of the code.
type linkage uint8

const (
	unlinked linkage = 1 << iota
	linked
	// Where both are possible, the C variable `linked` tells.
)

// mostLateLinks bounds the places at which one function links its frame inline, and mostSlowLinks
// the slots that it fills on slow paths, with two more for each such path.
const mostLateLinks, mostSlowLinks = 2, 24

// releasedBy returns the object or local whose release by an operation may run a finaliser, or NoValue.
func releasedBy(f *ir.Func, op *ir.Op) ir.Value {
	if op.Prim == ir.Store || op.Prim == ir.Release && !f.Values[op.Args[0]].Inert {
		return op.Args[0]
	}
	return ir.NoValue
}

func needsFrame(op *ir.Op) bool {
	prim := op.Prim
	if prim.Binds || prim == ir.Release || prim == ir.Keep || prim.IsGuard() {
		return false
	}
	return prim.NeedsFrame()
}

// linkageAfter is for an operation that needs the frame, unless it turns out to run no code.
func linkageAfter(b *ir.Block, op *ir.Op, before linkage) linkage {
	if mayRunNothing(b, op) && op.Prim.Needs&ir.Frame == 0 {
		return before | linked
	}
	return linked
}

// planLinkage returns the state at the start of each block, or nil if the frame
// may as well be linked on entry.
func planLinkage(f *ir.Func, order []*ir.Block) []linkage {
	states := make([]linkage, len(f.Blocks))
	var links, slowLinks, freeReturns int
	for changed := true; changed; {
		changed, links, slowLinks, freeReturns = false, 0, 0, 0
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
					if state = linkageAfter(b, op, state); state != linked {
						slowLinks += 2 + len(f.Locals)
					} else if b.Hot {
						links++
					}
				} else if releasedBy(f, op) != ir.NoValue {
					state |= linked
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
	if freeReturns == 0 || links > mostLateLinks || slowLinks > mostSlowLinks {
		return nil
	}
	return states
}

// linkText returns the statements that fill in the frame and link it.
func (w *bodyWriter) linkText(inline bool) string {
	return fillSlots(0, len(w.f.Locals)) + w.linkFilled(inline)
}

// linkOnEntry is linkText for where only the parameters and the free variables have values.
func (w *bodyWriter) linkOnEntry(params, firstFree int) string {
	named, clearing := w.f.NamedSlots(), "pl_clear_slots(fr, %d, %d); "
	return fillSlots(0, params) + fmt.Sprintf(clearing, params, firstFree) + fillSlots(firstFree, named) + fmt.Sprintf(clearing, named, len(w.f.Locals)) + w.linkFilled(true)
}

func fillSlots(first, end int) string {
	var text strings.Builder
	for slot := first; slot < end; slot++ {
		fmt.Fprintf(&text, "PL_SET_SLOT(fr, %d, slot%[1]d); ", slot)
	}
	return text.String()
}

func (w *bodyWriter) linkFilled(inline bool) string {
	how := "pl_frame_link_apart"
	if inline {
		how = "pl_frame_link"
	}
	return fmt.Sprintf("%s(ts, fr, fn, %d); %slinked = 1;", how, w.f.NamedSlots(), w.startShadow("caller"))
}

func (w *bodyWriter) linkIfNeeded(op *ir.Op) {
	switch released := releasedBy(w.f, op); {
	case w.linkage == linked:
		return
	case released != ir.NoValue:
		w.line("if (!linked && pl_unlikely(!pl_releases_quietly(", w.value(released), "))) { ", w.linkText(false), " }")
		w.linkage |= linked
		return
	case !needsFrame(op):
		return
	case w.linkage == unlinked:
		w.line(w.linkText(w.block.Hot))
	default:
		w.line("if (!linked) { ", w.linkText(w.block.Hot), " }")
	}
	w.linkage = linked
}

// lateLink returns the statement that links the frame on the slow path of an operation.
func (w *bodyWriter) lateLink(op *ir.Op) (text string) {
	if w.linkage != linked {
		text = "if (!linked) { " + w.linkText(false) + " } "
	}
	w.linkage = linkageAfter(w.block, op, w.linkage)
	return text
}

// slotContent returns the C of what a slot holds.
func (w *bodyWriter) slotContent(slot string) string {
	switch w.linkage {
	case linked:
		return "PL_SLOT(fr, " + slot + ")"
	case unlinked:
		return "slot" + slot
	}
	return "(linked ? PL_SLOT(fr, " + slot + ") : slot" + slot + ")"
}

// setSlot returns the statement that overwrites a slot.
func (w *bodyWriter) setSlot(slot, value string) string {
	inFrame, inVariable := "PL_SET_SLOT(fr, "+slot+", "+value+");", "slot"+slot+" = "+value+";"
	switch w.linkage {
	case linked:
		return inFrame
	case unlinked:
		return inVariable
	}
	return "if (linked) " + inFrame + " else " + inVariable
}

// leaveText returns the statements that end a call which did not deoptimise.
func (w *bodyWriter) leaveText(general *ir.Func, version *ir.Version) string {
	const mostInlineReleases = 8
	// Slots that are never bound stay out of the count.
	isBound := make([]bool, len(w.f.Locals))
	markBound(isBound, w.f)
	if len(w.resumptions) > 0 {
		markBound(isBound, general)
	}
	var reloads, forwards []string
	named := w.f.NamedSlots()
	for slot, local := range w.f.Locals {
		if !w.f.IsFree(local, named) && (isBound[slot] || slot < w.f.ParamCount() || len(w.resumptions) > 0) {
			reloads = append(reloads, fmt.Sprintf("slot%d = PL_SLOT(fr, %[1]d);", slot))
			verb := "xrelease"
			if slot < len(version.Params) && version.Params[slot] == ir.Object && !isBound[slot] && len(w.f.CellVars) == 0 {
				verb = "release"
			}
			forwards = append(forwards, fmt.Sprintf("pl_%s_in(slot%d, caller);", verb, slot))
		}
	}
	const end = "    pl_release_in((PyObject *)fn, caller);\n    return result;\n"
	const unlink = "if (pl_unlikely(!pl_frame_unlink(ts, fr))) goto leave_slowly; "
	if len(forwards) > mostInlineReleases && w.linkages == nil && !w.isProfiled() {
		text := "    " + unlink + "\n"
		if len(w.f.FreeVars) == 0 {
			named = 0
		}
		if named < len(w.f.Locals) {
			text += fmt.Sprintf("    pl_release_slots_in(pl_slots(fr) + %d, %d, caller);\n", named, len(w.f.Locals)-named)
		}
		if named > 0 {
			text += fmt.Sprintf("    pl_release_slots_in(pl_slots(fr), %d, caller);\n", named-len(w.f.FreeVars))
		}
		return text + end
	}
	text := "    if (linked) { " + unlink + strings.Join(reloads, " ") + " }\n"
	if len(forwards) > 1 {
		backwards := slices.Clone(forwards)
		slices.Reverse(backwards)
		return text + "    if (PL_RELEASES_BACKWARDS) { " + strings.Join(backwards, " ") + " } else { " + strings.Join(forwards, " ") + " }\n" + end
	}
	return text + "    " + strings.Join(forwards, " ") + "\n" + end
}

func markBound(isBound []bool, f *ir.Func) {
	for _, b := range f.Blocks {
		for _, op := range b.Ops {
			if op.Binds() || op.Shadows() {
				isBound[f.Values[op.Args[0]].Slot] = true
			}
		}
	}
}
