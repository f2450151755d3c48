package cgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// transfer passes the call to the function's other version.
func (w *bodyWriter) transfer(state *ir.FrameState) {
	for i, v := range state.Carried() {
		w.line(w.word(i, v), " = ", w.value(v), ";")
	}
	point := strconv.Itoa(state.Point)
	if !w.f.IsTyped {
		w.line("fr->point = ", point, "; return PL_REENTER;")
		return
	}
	w.deoptimises = true
	w.line("fr->point = ", point, "; program = ", quote(encodeFrameState(state)), "; goto deoptimise;")
}

// typedFunction writes the version that makes its own frame, and the entry that unboxes its arguments.
func (w *bodyWriter) typedFunction(f *ir.Func, blocks []byte) {
	parameters, objects := "", []string{}
	for i, of := range f.Typed.Params {
		objects = append(objects, "arg"+strconv.Itoa(i))
		parameters += ", PyObject *" + objects[i]
		if of != ir.Object {
			parameters += ", " + cTypes[of] + ir.UnboxedName(i)
		}
	}
	signature := "static PlResult " + f.TypedName() + "(PyThreadState *ts, PlShadow *caller, PlFunction *fn" + parameters + ")"
	fmt.Fprintf(&w.declarations, "%s;\nstatic PyObject *%s(PyThreadState *, PlFunction *, PyObject **);\n", signature, f.EntryName())

	out := &w.code
	boxed := slices.Clone(objects)
	for i, of := range f.Typed.Params {
		if of != ir.Object {
			boxed[i] = fmt.Sprintf("%s ? %[1]s : pl_new_%s(%s)", objects[i], of, ir.UnboxedName(i))
		}
	}
	otherwise := "return pl_publish(caller), (PlResult){pl_enter_otherwise(ts, fn, (PyObject *[]){" + strings.Join(append(boxed, "NULL"), ", ") + "})};"
	fmt.Fprintf(out, "\n/* %s */\n%s {\n%s    PlResult result = {0};\n    PL_SPARE int linked = 0;\n", bodyName(f), signature, w.openFrame(otherwise))
	w.declare()
	firstFree := f.NamedSlots() - len(f.FreeVars)
	w.declareShadow("caller")
	for slot := range f.Locals {
		initial := "NULL"
		if slot < len(objects) {
			initial = objects[slot]
		} else if free := slot - firstFree; free >= 0 && free < len(f.FreeVars) {
			initial = fmt.Sprintf("pl_closure(fn)[%d]", free)
		}
		fmt.Fprintf(out, "    PL_SPARE PyObject *slot%d = %s;\n", slot, initial)
	}
	w.declareProgram()
	out.WriteString("    PL_AT(fr, at, " + instruction(f, ir.Position{}) + ");\n")
	if w.linkages == nil {
		out.WriteString("    " + w.linkText(true) + "\n")
	}
	if len(w.resumptions) > 0 {
		w.startTyped()
	}
	out.Write(blocks)
	if w.deoptimises {
		out.WriteString("deoptimise:\n")
		if w.isRationed() {
			fmt.Fprintf(&w.declarations, "static int64_t credit%d;\n", f.Index)
			fmt.Fprintf(out, "    pl_charge_deoptimisation(&credit%d);\n", f.Index)
		}
		if w.linkages != nil {
			out.WriteString("    if (!linked) { " + w.linkText(false) + " }\n")
		}
		fmt.Fprintf(out, "    result.object = pl_deoptimise(ts, fr, shadow, &codes[%d], %s, program, %d);\n", f.Index, bodyName(f), min(len(w.resumptions), 1))
		if len(w.resumptions) > 0 {
			out.WriteString("    if (result.object != PL_REENTER) goto leave_slowly;\n")
			w.resume("")
		}
		out.WriteString("    goto leave_slowly;\n")
	}
	leave := w.leaveText()
	if w.hasLeaves {
		out.WriteString("leave:\n" + leave)
	}
	if w.hasLeaves && leave != "" || w.deoptimises {
		out.WriteString("leave_slowly:\n")
	}
	out.WriteString("    pl_frame_leave_in(ts, fr, shadow, caller);\n    return result;\n}\n")
	w.entry(f)
}

// isRationed reports whether calls skip the typed version while it keeps failing.
// One that has a loop loses too much by that, and little by trying.
func (w *bodyWriter) isRationed() bool {
	hasLoop := slices.ContainsFunc(flow.NewGraph(w.f).Loops(), func(loop *flow.Loop) bool { return loop != nil })
	return w.deoptimises && !hasLoop
}

func (w *bodyWriter) declareProgram() {
	if w.deoptimises {
		w.code.WriteString("    const char *program = NULL;\n")
	}
}

func (w *bodyWriter) startTyped() {
	if w.deoptimises {
		w.code.WriteString("    pl_start_typed(words);\n")
	}
}

func (w *bodyWriter) entry(f *ir.Func) {
	out := &w.code
	fmt.Fprintf(out, "\nstatic PyObject *%s(PyThreadState *ts, PlFunction *fn, PyObject **args) {\n", f.EntryName())
	if w.isRationed() {
		fmt.Fprintf(out, "    if (pl_unlikely(++credit%d < 0)) return pl_run(ts, fn, args);\n", f.Index)
	}
	arguments := ""
	for i, of := range f.Typed.Params {
		arguments += fmt.Sprintf(", args[%d]", i)
		if of != ir.Object {
			name := ir.UnboxedName(i)
			arguments += ", " + name
			fmt.Fprintf(out, "    %s%s;\n    if (pl_unlikely(!pl_unbox_%s(args[%d], &%[2]s))) return pl_run(ts, fn, args);\n", cTypes[of], name, of, i)
		}
	}
	call := f.TypedName() + "(ts, NULL, fn" + arguments + ")"
	if of := f.Typed.Result; of == ir.Int || of == ir.Float {
		fmt.Fprintf(out, "    PlResult result = %s;\n    return result.object == PL_UNBOXED ? pl_box_%s(result.number.%s) : result.object;\n}\n", call, of, wordFields[of])
	} else {
		fmt.Fprintf(out, "    return %s.object;\n}\n", call)
	}
}

// typedGenerator writes the body that a generator resumes. It passes on to the
// general version every point that is not its own.
func (w *bodyWriter) typedGenerator(f *ir.Func, blocks []byte) {
	out := &w.code
	fmt.Fprintf(out, "\n/* %s */\nstatic PyObject *%s(PyThreadState *ts, PlFrame *fr, PyObject *sent) {\n    PyObject *result;\n", bodyName(f), f.TypedName())
	w.declare()
	w.declareProgram()
	if w.declareShadow("NULL"); len(w.shadows.entries) > 0 {
		out.WriteString("    " + w.startShadow("NULL") + "PL_RESUME_SHADOW();\n")
	}
	out.WriteString("dispatch:\n")
	w.resume(fmt.Sprintf("    case 0: break;\n    default: result = %s(ts, fr, sent); goto ran;\n", bodyName(f)))
	w.startTyped()
	out.Write(blocks)
	if w.deoptimises {
		fmt.Fprintf(out, "deoptimise:\n    result = pl_deoptimise(ts, fr, shadow, &codes[%d], %s, program, 1);\n", f.Index, bodyName(f))
	}
	out.WriteString("ran:\n    if (result == PL_REENTER) goto dispatch;\n    return result;\n}\n")
}
