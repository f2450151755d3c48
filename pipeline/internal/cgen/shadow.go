package cgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A typed version keeps the values of its unboxed locals in a PlShadow, on the C
// stack or in the frame of a generator: a tag for each such local, which says what form the value has, and as
// many words as its largest form takes. See typed/shadows.h.

// shadowLayout places a function's shadowed locals.
type shadowLayout struct {
	entries []shadowEntry
	bySlot  map[int32]*shadowEntry
	words   int
	// tags has the tag of each of the function's Shadows.
	tags map[*ir.ValueState]int
	// unpublished has the mask of each Publish, once one is asked for.
	unpublished map[*ir.Op]uint64
}

type shadowEntry struct {
	slot              int32
	index, word, size int
	// programs has those of the forms other than an int and a float, by tag.
	programs []string
	// sole is Int or Float if the local is never shadowed as anything else.
	sole ir.Type
}

// The tags that the runtime knows without a program.
const (
	intTag = iota + 1
	floatTag
	firstProgramTag
)

var plainTypes = map[ir.Form]ir.Type{ir.BoxedInt: ir.Int, ir.BoxedFloat: ir.Float}

func newShadowLayout(f *ir.Func, numberOf constantNumbers) *shadowLayout {
	l := &shadowLayout{bySlot: map[int32]*shadowEntry{}, tags: map[*ir.ValueState]int{}}
	l.entries = make([]shadowEntry, 0, len(f.Locals))
	for _, b := range f.Blocks {
		for i := range b.Ops {
			if op := &b.Ops[i]; op.Shadows() {
				l.add(f.Values[op.Args[0]].Slot, f.ShadowOf(op), len(op.Args)-2, numberOf)
			}
		}
	}
	for i := range l.entries {
		l.entries[i].word = l.words
		l.words += l.entries[i].size
	}
	return l
}

func (l *shadowLayout) add(slot int32, state *ir.ValueState, words int, numberOf constantNumbers) {
	entry := l.bySlot[slot]
	if entry == nil {
		l.entries = append(l.entries, shadowEntry{slot: slot, index: len(l.entries), sole: plainTypes[state.Form]})
		entry = &l.entries[len(l.entries)-1]
		l.bySlot[slot] = entry
	}
	if entry.size = max(entry.size, words); entry.sole != plainTypes[state.Form] {
		entry.sole = ir.Void
	}
	switch state.Form {
	case ir.BoxedInt:
		l.tags[state] = intTag
	case ir.BoxedFloat:
		l.tags[state] = floatTag
	default:
		program := string(encodeValueState(state, numberOf))
		if !slices.Contains(entry.programs, program) {
			entry.programs = append(entry.programs, program)
		}
		l.tags[state] = firstProgramTag + slices.Index(entry.programs, program)
	}
}

// declareShadow writes the variable `shadow`, through which this frame and those
// of its direct callers are published. The caller's is a C expression.
func (w *bodyWriter) declareShadow(caller string) {
	l := w.shadows
	if len(l.entries) == 0 {
		fmt.Fprintf(&w.code, "    PL_SPARE PlShadow *const shadow = %s;\n", caller)
		return
	}
	name := "shadows_of_" + w.name
	var entries strings.Builder
	for _, entry := range l.entries {
		programs := "NULL"
		if len(entry.programs) > 0 {
			quoted := make([]string, len(entry.programs))
			for i, program := range entry.programs {
				quoted[i] = quote([]byte(program))
			}
			programs = "(const char *const[]){" + strings.Join(quoted, ", ") + "}"
		}
		fmt.Fprintf(&entries, "{%d, %d, %s, %s}, ", entry.slot, entry.word, programs, w.mirrorsOf(entry.slot))
	}
	fmt.Fprintf(&w.declarations, "PL_SPARE static const PlShadowMap %s = {K, %d, (const PlShadowEntry[]){%s}};\n", name, len(l.entries), entries.String())
	shadowed := "Shadowed_" + w.name
	fmt.Fprintf(&w.declarations, "typedef PL_SHADOWED(%d, %d) %s;\n", len(l.entries), l.words, shadowed)
	if w.ownsFrame {
		fmt.Fprintf(&w.code, "    %s shadowed[1];\n    pl_clear_shadow(shadowed);\n", shadowed)
	} else {
		place := fmt.Sprintf("PL_WORDS(fr, %d)", w.frame.slots+w.frame.shadow)
		fmt.Fprintf(&w.code, "    %s *const shadowed = (void *)%s;\n", shadowed, place)
		if w.f.Suspends() {
			fmt.Fprintf(&w.declarations, "%s { pl_publish_all((PlShadow *)%s); }\n", w.define("void ", "publish_frame_of_"+w.name, "(PlFrame *fr)", true), place)
		}
	}
	w.code.WriteString("    PL_SPARE PlShadow *const shadow = (PlShadow *)shadowed;\n")
	if w.hasOwnPublisher {
		w.writePublisher(shadowed)
	}
}

// anyNumber serves a layout of which only the size is wanted.
func anyNumber(c *ir.Constant) int { return c.Index }

// placeShadow gives the shadow of a version that does not own its frame a part of that frame.
func (frame *frame) placeShadow(body *ir.Func) {
	const headerWords, tagsInWord = 3, 2
	if l := newShadowLayout(body, anyNumber); len(l.entries) > 0 {
		frame.shadow = frame.words
		frame.words += headerWords + (len(l.entries)+tagsInWord)/tagsInWord + l.words
	}
}

// mostInOwnPublisher bounds the shadowed locals of a function that gets a publisher of its own.
const mostInOwnPublisher = 6

// publish writes a Publish or a PublishIfObserved.
func (w *bodyWriter) publish(op *ir.Op) {
	switch count := len(w.shadows.entries); {
	case op.Prim == ir.PublishIfObserved:
		w.line("if (pl_unlikely(pl_frame_is_observed(fr))) pl_publish(shadow);")
	case w.inLoop[w.block.Index] && w.block.Hot && count > 0 && count <= mostInOwnPublisher && w.unpublishedAt(op) != 0:
		w.hasOwnPublisher = true
		w.line("publish_", w.name, "(shadowed, fr);")
	case count == 0 || count > maskBits || !w.block.Hot:
		w.line("pl_publish(shadow);")
	case w.unpublishedAt(op) == 0:
		w.line("pl_publish_callers(shadow);")
	default:
		w.line(fmt.Sprintf("pl_publish_some(shadow, %#xu);", w.unpublishedAt(op)))
	}
}

// maskBits bounds the entries that a mask of them can name.
const maskBits = 64

// unpublishedAt returns a mask of the entries that may have changed since the Publish before a given one.
func (w *bodyWriter) unpublishedAt(publish *ir.Op) uint64 {
	l := w.shadows
	if l.unpublished != nil {
		return l.unpublished[publish]
	}
	l.unpublished = map[*ir.Op]uint64{}
	all, atStart := uint64(1)<<len(l.entries)-1, make([]uint64, len(w.f.Blocks))
	for hasGrown := true; hasGrown; {
		hasGrown = false
		flowTo := func(next *ir.Block, mask uint64) {
			if next != nil && mask&^atStart[next.Index] != 0 {
				atStart[next.Index], hasGrown = atStart[next.Index]|mask, true
			}
		}
		for _, b := range w.f.Blocks {
			mask := atStart[b.Index]
			if b.Point != 0 {
				mask = all
			}
			for i := range b.Ops {
				switch op := &b.Ops[i]; {
				case op.Prim == ir.Publish:
					l.unpublished[op], mask = mask, 0
				case op.Shadows():
					mask |= 1 << l.bySlot[w.f.Values[op.Args[0]].Slot].index
				case op.Binds() && l.bySlot[w.f.Values[op.Args[0]].Slot] != nil:
					mask &^= 1 << l.bySlot[w.f.Values[op.Args[0]].Slot].index
				case op.Prim.IsGuard() && op.Prim.Needs&ir.Shadows != 0:
					mask = all // it may take back what was published
				}
				flowTo(b.Ops[i].OnFail, mask)
			}
			flowTo(b.Next[0], mask)
			flowTo(b.Next[1], mask)
		}
	}
	return l.unpublished[publish]
}

// writePublisher writes a function that publishes each int and float without going by the
// map. That is several times as fast, mostly since the processor can predict its branches.
func (w *bodyWriter) writePublisher(shadowed string) {
	out, rest := &w.declarations, "((PlShadow *)shadowed)->caller != NULL"
	fmt.Fprintf(out, "PL_APART static void publish_%s(%s *shadowed, PlFrame *fr) {\n", w.name, shadowed)
	for _, entry := range w.shadows.entries {
		tag := fmt.Sprintf("shadowed->tags[%d]", entry.index)
		if of := entry.sole; of == ir.Void || w.mirrorsOf(entry.slot) != "NULL" {
			rest += " || " + tag + " > 0"
		} else {
			fmt.Fprintf(out, "    if (%s > 0) { %[1]s = -%[1]s; pl_publish_%s(fr, %d, shadowed->words[%d].%s); }\n", tag, of, entry.slot, entry.word, wordFields[of])
		}
	}
	fmt.Fprintf(out, "    if (%s) pl_publish_all((PlShadow *)shadowed);\n}\n", rest)
}

// mirrorsOf lists the places in the frames of inline scopes that show a slot.
func (w *bodyWriter) mirrorsOf(slot int32) string {
	var mirrors string
	for i, scope := range w.f.Scopes {
		if at := slices.Index(scope.Shown, int(slot)); at >= 0 {
			mirrors += fmt.Sprintf("{%d, %d}, ", w.frame.slots+w.frame.scopes[i], at)
		}
	}
	if mirrors == "" {
		return "NULL"
	}
	return "(const PlMirror[]){" + mirrors + "{0}}"
}

// startShadow returns the statement that ties the shadow, if there is one, to the frame.
func (w *bodyWriter) startShadow(caller string) string {
	if len(w.shadows.entries) == 0 {
		return ""
	}
	return fmt.Sprintf("pl_start_shadow(shadow, %s, fr, &shadows_of_%s); ", caller, w.name)
}

// shadow writes a Shadow or a ShadowIfEmpty.
func (w *bodyWriter) shadow(op *ir.Op) {
	entry := w.shadows.bySlot[w.f.Values[op.Args[0]].Slot]
	var text strings.Builder
	for i, v := range op.Args[2:] {
		fmt.Fprintf(&text, "shadowed->words[%d].%s = %s; ", entry.word+i, wordFields[w.f.Values[v].Type], w.value(v))
	}
	tag := strconv.Itoa(w.shadows.tags[w.f.ShadowOf(op)])
	if op.Prim == ir.ShadowIfEmpty {
		tag = w.value(op.Args[0]) + " == NULL ? " + tag + " : 0"
	}
	w.line(text.String(), "shadowed->tags[", strconv.Itoa(entry.index), "] = ", tag, ";")
}

// unshadow returns the statement which notes that a local's slot has its value.
func (w *bodyWriter) unshadow(local ir.Value) string {
	if entry := w.shadows.bySlot[w.f.Values[local].Slot]; entry != nil {
		return " shadowed->tags[" + strconv.Itoa(entry.index) + "] = 0;"
	}
	return ""
}
