package cgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// numberName is the C parameter that holds a parameter's number.
func numberName(param int) string { return "number" + strconv.Itoa(param) }

// ownsFrame reports whether a function's typed versions make their own frames. Those of a generator and of a module's body are given one.
func ownsFrame(f *ir.Func) bool { return f.Kind == ir.Function && !f.Suspends() }

// transfer passes the call to another version of the function.
func (w *bodyWriter) transfer(state *ir.FrameState) {
	for i, v := range state.Carried() {
		w.line(w.word(i, v), " = ", w.value(v), ";")
	}
	point := strconv.Itoa(state.Point)
	if !w.f.IsTyped {
		w.line("fr->point = ", point, "; return PL_REENTER;")
		return
	}
	w.line("fr->point = ", point, "; program = ", quote(encodeFrameState(state, w.constantNumber)), "; goto deoptimise;")
}

func deoptimises(body *ir.Func) bool {
	return slices.ContainsFunc(body.Blocks, func(b *ir.Block) bool { return b.Exit == ir.Transfer })
}

// callsDirectly reports whether a body calls a typed version of a function.
func callsDirectly(body, callee *ir.Func) bool {
	return slices.ContainsFunc(body.Values, func(info ir.ValueInfo) bool {
		return info.Symbol != nil && info.Symbol.Kind == ir.VersionSymbol && info.Symbol.Func == callee
	})
}

// parameterList is that of a typed version's C function.
func parameterList(version *ir.Version) string {
	list := "(PyThreadState *ts, PlShadow *caller, PlFunction *fn"
	for i, of := range version.Params {
		if list += ", PyObject *arg" + strconv.Itoa(i); of != ir.Object {
			list += ", " + cTypes[of] + numberName(i)
		}
	}
	return list + ")"
}

// directCall writes a CallTyped or a CallTypedForNumber. A version in another module is reached through the function.
func (w *bodyWriter) directCall(op *ir.Op) call {
	target, function := w.f.Values[op.Args[0]].Symbol, "(PlFunction *)"+w.value(op.Args[1])
	var callee string
	if target.Func.Module == w.f.Module {
		callee = w.symbol(target)
	} else {
		callee = fmt.Sprintf("((PlResult (*)%s)(%s)->code->versions[%d])", parameterList(target.Func.Versions[target.Index]), function, target.Index)
	}
	text := callee + "(ts, " + w.unpublished() + ", " + function
	for _, v := range op.Args[2:] {
		text += ", " + w.value(v)
	}
	if op.Prim == ir.CallTyped {
		return call{text: text + ").object"}
	}
	return call{text: "pl_take_result(" + text + "), &" + w.value(op.Out[0]) + ", &returned)", assigns: true}
}

// typedFunction writes a version that makes its own frame.
func (w *bodyWriter) typedFunction(f *ir.Func, version *ir.Version, blocks []byte) {
	signature := w.define("PlResult ", w.name, parameterList(version), f.Fingerprint != 0 || w.calledFromAfar[f])
	out := &w.code
	fmt.Fprintf(out, "\n%s {\n", signature)
	w.admit(version)
	out.WriteString("    PlResult result = {0};\n    PL_SPARE int linked = 0;\n")
	w.declare()
	w.declareShadow("caller")
	firstFree := f.NamedSlots() - len(f.FreeVars)
	for slot := range f.Locals {
		initial := "NULL"
		if slot < len(version.Params) {
			initial = "arg" + strconv.Itoa(slot)
		} else if free := slot - firstFree; free >= 0 && free < len(f.FreeVars) {
			initial = fmt.Sprintf("pl_closure(fn)[%d]", free)
		}
		fmt.Fprintf(out, "    PL_SPARE PyObject *slot%d = %s;\n", slot, initial)
	}
	if w.deoptimises {
		out.WriteString("    const char *program = NULL;\n    int64_t turns = 0;\n")
	}
	out.WriteString("    PL_AT(fr, at, " + instruction(f, ir.Position{}) + ");\n")
	if w.linkages == nil {
		out.WriteString("    " + w.linkOnEntry(len(version.Params), firstFree) + "\n")
	}
	if len(w.resumptions) > 0 {
		out.WriteString("    pl_start_typed(words);\n")
	}
	out.Write(blocks)
	if w.deoptimises {
		w.deoptimiseFunction(f)
	}
	if w.hasLeaves {
		out.WriteString("leave:\n" + w.leaveText(f, version))
	}
	if w.hasLeaves || w.deoptimises {
		out.WriteString("leave_slowly:\n")
	}
	out.WriteString("    pl_frame_leave_in(ts, fr, shadow, caller);\n    return result;\n}\n")
}

// admit writes the start of a typed version. It turns a call away if anything has to be seen to first, or if
// its guards keep failing. Otherwise it keeps its function alive, which a direct caller only borrows.
func (w *bodyWriter) admit(version *ir.Version) {
	var boxed []string
	for i, of := range version.Params {
		if boxed = append(boxed, "arg"+strconv.Itoa(i)); of != ir.Object {
			boxed[i] = fmt.Sprintf("arg%d ? arg%[1]d : pl_new_%s(%s)", i, of, numberName(i))
		}
	}
	polls, record := 0, "NULL"
	if slices.ContainsFunc(w.f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Ops, isCall) }) {
		polls = 1
	}
	test := fmt.Sprintf("!pl_is_clear(ts, fn, %d, %d)", w.frame.slots+w.frame.words, polls)
	if w.deoptimises {
		fmt.Fprintf(&w.declarations, "static PlRecord record_of_%s;\n", w.name)
		record = "&record_of_" + w.name
		test += " || !pl_admits(" + record + ")"
	}
	fmt.Fprintf(&w.code, "    if (%s) return (PlResult){pl_turn_away(ts, caller, fn, (PyObject *[]){%s}, %s)};\n", test, strings.Join(append(boxed, "NULL"), ", "), record)
	fmt.Fprintf(&w.code, "    PL_FRAME(fr, ts, %d);\n    pl_retain((PyObject *)fn);\n", w.frame.slots+w.frame.words)
}

// isCall reports an operation that runs other code and is given the thread for it.
func isCall(op ir.Op) bool {
	return op.Prim.Effect == ir.RunsCode && op.Prim.Needs&ir.Thread != 0 && len(op.Args) > 0
}

func (w *bodyWriter) deoptimiseFunction(f *ir.Func) {
	out := &w.code
	out.WriteString("deoptimise:\n")
	if w.linkages != nil {
		out.WriteString("    if (!linked) { " + w.linkText(false) + " }\n")
	}
	if len(w.resumptions) == 0 {
		fmt.Fprintf(out, "    pl_charge(&record_of_%s, turns);\n", w.name)
		fmt.Fprintf(out, "    result.object = pl_deoptimise(ts, fr, shadow, %s, program, 0);\n    goto leave_slowly;\n", w.codeOf(f))
		return
	}
	fmt.Fprintf(out, "    words[PL_TYPED_TURNS].i = turns;\n    result.object = pl_deoptimise(ts, fr, shadow, %s, program, 1);\n", w.codeOf(f))
	fmt.Fprintf(out, "    if (result.object != PL_REENTER) { pl_charge(&record_of_%s, words[PL_ALL_TYPED_TURNS].i); goto leave_slowly; }\n    turns = 0;\n", w.name)
	w.resume("")
	out.WriteString("    goto leave_slowly;\n")
}

// entry writes the function that starts a call in the first version that suits its arguments.
func (w *moduleWriter) entry(f *ir.Func) {
	out := &w.code
	fmt.Fprintf(out, "\n%s {\n", w.define("PyObject *", w.entryName(f), entryParameters, true))
	for number, version := range f.Versions {
		tests, arguments, numbers := []string{"1"}, "", ""
		for i, of := range version.Params {
			if arguments += fmt.Sprintf(", args[%d]", i); of != ir.Object {
				arguments, numbers = arguments+", "+numberName(i), numbers+cTypes[of]+numberName(i)+"; "
				tests = append(tests, fmt.Sprintf("pl_unbox_%s(args[%d], &%s)", of, i, numberName(i)))
			}
		}
		for _, condition := range version.Conditions {
			if array, ok := dtype.Parse(condition.Array); ok {
				tests = append(tests, fmt.Sprintf("pl_np_has_layout(args[%d], %d, %d)", condition.Param, array.Types(), max(array.Dimensions, 0)))
				continue
			}
			test := "pl_has_type"
			if condition.FirstItem {
				test = "pl_starts_with_type"
			}
			tests = append(tests, fmt.Sprintf("%s(args[%d], PL_BUILTIN(%s))", test, condition.Param, condition.Builtin))
		}
		if number < len(f.Versions)-1 && deoptimises(version.Body) {
			tests = append(tests, "pl_is_worth_trying(&record_of_"+w.typedName(f, number)+")")
		}
		result := w.typedName(f, number) + "(ts, NULL, fn" + arguments + ")"
		if version.Result == ir.Object {
			result += ".object"
		} else {
			result = "pl_boxed_" + version.Result.String() + "_result(" + result + ")"
		}
		fmt.Fprintf(out, "    { %sif (pl_likely(%s)) return %s; }\n", numbers, strings.Join(tests, " && "), result)
	}
	out.WriteString("    return pl_run(ts, fn, args);\n}\n")
}

// typedBody writes a version that is given its frame. It passes on to the general
// version every point that is not its own.
func (w *bodyWriter) typedBody(f *ir.Func, blocks []byte) {
	out := &w.code
	fmt.Fprintf(out, "\n%s {\n    PyObject *result;\n", w.define("PyObject *", w.name, bodyParameters, true))
	w.declare()
	if w.deoptimises {
		out.WriteString("    const char *program = NULL;\n")
	}
	w.declareShadow("NULL")
	out.WriteString("dispatch:\n")
	w.resume(fmt.Sprintf("    case 0: break;\n    default: result = %s(ts, fr, sent); goto ran;\n", w.bodyName(f)))
	if len(w.shadows.entries) > 0 {
		out.WriteString("    pl_clear_shadow(shadowed); " + w.startShadow("NULL") + "\n")
	}
	if w.deoptimises {
		out.WriteString("    pl_start_typed(words);\n")
	}
	out.Write(blocks)
	if w.deoptimises {
		fmt.Fprintf(out, "deoptimise:\n    result = pl_deoptimise(ts, fr, shadow, %s, program, 1);\n", w.codeOf(f))
	}
	out.WriteString("ran:\n    if (result == PL_REENTER) goto dispatch;\n    return result;\n}\n")
}

// countTurn returns the statement by which a typed version counts a turn of a loop,
// which tells later how far it got before it deoptimised.
func (w *bodyWriter) countTurn() string {
	switch {
	case !w.deoptimises:
		return ""
	case w.ownsFrame:
		return "PL_COUNT(turns); "
	}
	return "words[PL_TYPED_TURNS].i++; "
}

// versionFields returns the fields of a PlCode that lead to its typed versions.
func (w *moduleWriter) versionFields(f *ir.Func, constants string) (fields []field) {
	if len(f.Versions) > 0 {
		fields = []field{{"general", w.use(w.bodyName(f))}, {"constants", constants}}
	}
	if len(f.Versions) > 0 && f.Suspends() && len(newShadowLayout(f.Versions[0].Body, anyNumber).entries) > 0 {
		fields = append(fields, field{"publish", w.use("publish_frame_of_" + w.typedName(f, 0))})
	}
	if f.Fingerprint == 0 {
		return fields
	}
	var names string
	for number := range f.Versions {
		names += w.use(w.typedName(f, number)) + ", "
	}
	fmt.Fprintf(&w.code, "static void *const versions_of_%s[] = {%sNULL};\n", w.codeName(f), names)
	return append(fields, field{"fingerprint", fmt.Sprintf("%#xu", f.Fingerprint)}, field{"versions", "versions_of_" + w.codeName(f)})
}
