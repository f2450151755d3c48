package cgen

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A typed version publishes its shadow before each operation that runs unknown code. A forward
// analysis finds what may have changed since the last time, which is often nothing. An operation
// that has an attempt publishes only once that has declined, and so leaves the analysis as it was.

// changes has a bit for each entry of the shadow that may be unpublished.
type changes uint64

const (
	// ofCallers stands for the shadows of those who called directly.
	ofCallers changes = 1 << 63
	// ofLaterEntries stands for all those that have no bit of their own.
	ofLaterEntries changes = 1 << 62
)

func (l *shadowLayout) changeOf(slot int32) changes {
	if entry := l.bySlot[slot]; entry != nil {
		return changes(1) << min(entry.index, 62)
	}
	return 0
}

func (l *shadowLayout) allChanges() changes { return changes(1)<<min(len(l.entries), 63) - 1 }

// runsUnknownCode reports an operation that does not see to publishing itself, as a release and a poll do.
func runsUnknownCode(op *ir.Op) bool {
	prim := op.Prim
	return prim.Effect == ir.RunsCode && prim.Needs&ir.Shadows == 0 &&
		!slices.Contains([]*ir.Prim{ir.Release, ir.Store, ir.Poll, ir.PollAndTell, ir.Yield, ir.Traceback}, prim)
}

// publishesFirst reports an operation before which the shadow is published whatever its operands.
func publishesFirst(f *ir.Func, b *ir.Block, op *ir.Op) bool {
	if op.Prim == ir.CallTyped || op.Prim == ir.CallTypedForNumber {
		// The callee would do it more slowly, since it cannot know what has changed.
		target := f.Values[op.Args[0]].Symbol
		return target.Func.Versions[target.Index].IsNoisy
	}
	return runsUnknownCode(op) && !mayRunNothing(b, op)
}

// mayRunNothing reports an operation for which that can be told at run time.
func mayRunNothing(b *ir.Block, op *ir.Op) bool {
	return b.Hot && (op.Prim.Try || op.Prim.PlainOnAtoms || op.Prim.Quick)
}

func (w *bodyWriter) changesAfter(b *ir.Block, op *ir.Op, before changes) changes {
	switch {
	case op.Shadows():
		return before | w.shadows.changeOf(w.f.Values[op.Args[0]].Slot)
	case op.Binds():
		return before &^ (w.shadows.changeOf(w.f.Values[op.Args[0]].Slot) &^ ofLaterEntries)
	case op.Prim.IsGuard() && op.Prim.Needs&ir.Shadows != 0:
		return before | w.shadows.allChanges() // it may take back what was published
	case publishesFirst(w.f, b, op):
		return 0
	}
	return before
}

// findChanges returns those at the start of each block.
func (w *bodyWriter) findChanges(order []*ir.Block) []changes {
	atStart := make([]changes, len(w.f.Blocks))
	if w.ownsFrame {
		atStart[0] = ofCallers
	}
	for hasGrown := w.f.IsTyped; hasGrown; {
		hasGrown = false
		flowTo := func(next *ir.Block, changed changes) {
			if next != nil && changed&^atStart[next.Index] != 0 {
				atStart[next.Index], hasGrown = atStart[next.Index]|changed, true
			}
		}
		for _, b := range order {
			changed := atStart[b.Index]
			for i := range b.Ops {
				changed = w.changesAfter(b, &b.Ops[i], changed)
				flowTo(b.Ops[i].OnFail, changed)
			}
			flowTo(b.Next[0], changed)
			flowTo(b.Next[1], changed)
		}
	}
	return atStart
}

// mostPublishers bounds the functions that one version gets for publishing, and mostInPublisher the locals of each.
const mostPublishers, mostInPublisher = 4, 10

// publishText returns the statement that publishes what has changed. isUsual says that it is not on a slow path.
func (w *bodyWriter) publishText(isUsual bool) string {
	own := w.changed &^ ofCallers
	switch {
	case w.changed == 0:
		return ""
	case len(w.shadows.entries) == 0:
		return "pl_publish(shadow); "
	case own == 0:
		return "pl_publish_callers(shadow); "
	case own&ofLaterEntries != 0:
		return "pl_publish_all(shadow); "
	}
	isWorthWriting := isUsual && w.isTight() && bits.OnesCount64(uint64(own)) <= mostInPublisher && len(w.publishers) < mostPublishers
	if isWorthWriting && !slices.Contains(w.publishers, w.changed) {
		w.publishers = append(w.publishers, w.changed)
	}
	if number := slices.Index(w.publishers, w.changed); number >= 0 {
		return fmt.Sprintf("publish%d_%s(shadowed, fr); ", number, w.name)
	}
	return fmt.Sprintf("pl_publish_some(shadow, %#xu); ", own)
}

// writePublisher writes a function that publishes some entries without going by their tags' forms.
// That is twice as fast, mostly since the processor can predict its branches.
func (w *bodyWriter) writePublisher(shadowed string, changed changes) {
	out, others := &w.declarations, changes(0)
	fmt.Fprintf(out, "PL_APART static void publish%d_%s(%s *shadowed, PlFrame *fr) {\n", slices.Index(w.publishers, changed), w.name, shadowed)
	for _, entry := range w.shadows.entries {
		switch change := changed & w.shadows.changeOf(entry.slot); {
		case change == 0:
		case entry.sole == plainForm{}:
			others |= change
		default:
			fmt.Fprintf(out, "    if (shadowed->tags[%d] > 0) { shadowed->tags[%[1]d] *= -1; pl_publish_%s(fr, %d, shadowed->words[%[1]d].%[4]s); }\n",
				entry.index, entry.sole.name, entry.slot, entry.sole.field)
		}
	}
	if others != 0 {
		fmt.Fprintf(out, "    pl_publish_some((PlShadow *)shadowed, %#xu);\n", others)
	} else if changed&ofCallers != 0 {
		out.WriteString("    pl_publish_callers((PlShadow *)shadowed);\n")
	}
	out.WriteString("}\n")
}

// unpublished returns the C of the shadow that is to be published if other code comes to run.
func (w *bodyWriter) unpublished() string {
	switch {
	case w.changed == 0:
		return "NULL"
	case w.linkage != linked:
		// The shadow starts when the frame is linked. Until then, only what runs no code is released.
		return "linked ? shadow : NULL"
	}
	return "shadow"
}
