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
}

type shadowEntry struct {
	slot int32
	// A plain form has the word at index, and the others have size of them from word on.
	index, word, size int
	// programs has those of the forms that are not plain.
	programs []string
	// sole is the one plain form that the local is ever shadowed in, if there is one.
	sole plainForm
}

// plainForm is one that the runtime publishes without a program.
type plainForm struct {
	number      int
	name, field string
}

var plainForms = map[ir.Form]plainForm{ir.BoxedInt: {1, "int", "i"}, ir.BoxedFloat: {2, "float", "f"}, ir.BoxedChar: {3, "char", "i"}}

// A tag is a form, and above that the slot of a plain one.
const (
	firstProgram = 4
	formBits     = 16
	mostSlots    = 1 << 15
)

func newShadowLayout(f *ir.Func, numberOf constantNumbers) *shadowLayout {
	l := &shadowLayout{bySlot: map[int32]*shadowEntry{}, tags: map[*ir.ValueState]int{}}
	l.entries = make([]shadowEntry, 0, len(f.Locals))
	for _, b := range f.Blocks {
		for i := range b.Ops {
			if op := &b.Ops[i]; op.Shadows() {
				l.add(f, op, numberOf)
			}
		}
	}
	l.words = len(l.entries)
	for i := range l.entries {
		if entry := &l.entries[i]; entry.size > 1 {
			entry.word, l.words = l.words, l.words+entry.size
		}
	}
	return l
}

func (l *shadowLayout) add(f *ir.Func, op *ir.Op, numberOf constantNumbers) {
	slot, state := f.Values[op.Args[0]].Slot, f.ShadowOf(op)
	form, isPlain := plainForms[state.Form]
	if slot >= mostSlots || f.IsShownByScope(int(slot)) {
		form, isPlain = plainForm{}, false
	}
	entry := l.bySlot[slot]
	if entry == nil {
		l.entries = append(l.entries, shadowEntry{slot: slot, index: len(l.entries), word: len(l.entries), sole: form})
		entry = &l.entries[len(l.entries)-1]
		l.bySlot[slot] = entry
	}
	if entry.sole != form {
		entry.sole = plainForm{}
	}
	if isPlain {
		l.tags[state] = int(slot)<<formBits | form.number
		return
	}
	program := string(encodeValueState(state, numberOf))
	if !slices.Contains(entry.programs, program) {
		entry.programs = append(entry.programs, program)
	}
	entry.size, l.tags[state] = max(entry.size, len(op.Args)-2), firstProgram+slices.Index(entry.programs, program)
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
	for _, changed := range w.publishers {
		w.writePublisher(shadowed, changed)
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
	first := entry.word
	if w.shadows.tags[w.f.ShadowOf(op)]%(1<<formBits) < firstProgram {
		first = entry.index
	}
	for i, v := range op.Args[2:] {
		fmt.Fprintf(&text, "shadowed->words[%d].%s = %s; ", first+i, wordFields[w.f.Values[v].Type], w.value(v))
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
