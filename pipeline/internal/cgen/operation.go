package cgen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

var wordFields = [...]string{ir.Object: "o", ir.Int: "i", ir.Float: "f", ir.Bool: "i", ir.Address: "p"}

func (w *bodyWriter) slot(local ir.Value) string { return strconv.Itoa(int(w.f.Values[local].Slot)) }

func (w *bodyWriter) operation(op *ir.Op) {
	start := w.text.Len()
	if op.Prim.Lends == ir.FromLocal {
		w.loadedFrom[op.Out[0]] = op.Args[0]
	}
	if mayRunNothing(w.block, op) && runsUnknownCode(op) {
		w.applyUnlessPlain(op)
		w.trace(op, start)
		return
	}
	w.linkIfNeeded(op)
	if w.changed != 0 && publishesFirst(w.f, w.block, op) {
		w.line(w.publishText(true))
		w.changed = 0
	}
	switch {
	case op.Prim == ir.Keep:
	case op.Prim == ir.Retain, op.Prim == ir.Release:
		w.count(op)
		return
	case op.Binds():
		w.bind(op)
	case op.Prim == ir.Yield:
		w.yield(op)
	case op.Shadows():
		w.shadow(op)
	case op.Prim == ir.Poll, op.Prim == ir.PollAndTell:
		w.poll(op)
	case op.Prim == ir.PollIsDue:
		w.line(w.countTurn(), w.value(op.Out[0]), " = pl_unlikely(pl_must_poll(ts));")
	case op.Prim == ir.EnterScope:
		w.enterScope(op)
	case op.Prim == ir.LeaveScope:
		w.line("pl_scope_leave(ts, scope", strconv.Itoa(scopeNumber(w.f, op)), ");")
	case op.Prim == ir.Receive:
		w.line(w.value(op.Out[0]), " = ", w.word(int(w.f.Values[op.Args[0]].Int), op.Out[0]), ";")
	default:
		w.apply(op)
	}
	w.trace(op, start)
}

// applyUnlessPlain writes an operation that needs the frame linked and published only if it comes to run code.
func (w *bodyWriter) applyUnlessPlain(op *ir.Op) {
	prim := op.Prim
	if prim.Needs&ir.Frame != 0 {
		w.linkIfNeeded(op)
	}
	var attempts []string
	if prim.Quick && w.inlines(prim) {
		attempts = append(attempts, "!"+w.attempt(op, prim, "_quick"))
	}
	prepare := w.lateLink(op) + w.publishText(false)
	if prim.Try && prepare != "" {
		attempts = append(attempts, "!"+w.attempt(op, cmp.Or(prim.Base, prim), "_try"))
	} else if prim.PlainOnAtoms && prepare != "" {
		operands := slices.DeleteFunc(slices.Clone(op.Args), func(v ir.Value) bool { return w.f.Values[v].Type != ir.Object })
		prepare = "if (!pl_are_atoms(" + w.value(operands[0]) + ", " + w.value(operands[1]) + ")) { " + prepare + "}"
	}
	if len(attempts) > 0 {
		w.line("if (", strings.Join(attempts, " && "), ") {")
	}
	if prepare != "" {
		w.line(prepare)
	}
	if w.apply(op); len(attempts) > 0 {
		w.line("}")
		w.at = -1
	}
}

func (w *bodyWriter) trace(op *ir.Op, start int) {
	if w.traced && op.Pos >= 0 && int(op.Pos) < len(w.f.Positions) {
		w.Trace(int(w.f.Positions[op.Pos].Line), string(w.text.Bytes()[start:]), w.isUsual)
	}
}

// word names the part of the frame that carries a value across a transfer or a yield.
func (w *bodyWriter) word(number int, v ir.Value) string {
	return "words[" + strconv.Itoa(ir.FirstCarriedWord+number) + "]." + wordFields[w.f.Values[v].Type]
}

func (w *bodyWriter) poll(op *ir.Op) {
	test, serve, count := "pl_must_poll(ts)", "pl_poll(ts)", ""
	if len(op.Out) == 1 {
		test, count = "("+w.value(op.Out[0])+" = "+test+")", w.countTurn()
	}
	if w.f.IsTyped {
		serve = "pl_serve_requests_in(ts, shadow)"
	}
	w.line(count, "if (pl_unlikely(", test, ")) { ", w.mark(op.Pos), "if (", serve, " < 0) goto ", w.label(op.OnFail), "; }")
	w.at = -1
}

func (w *bodyWriter) count(op *ir.Op) {
	v, info := w.value(op.Args[0]), &w.f.Values[op.Args[0]]
	switch {
	case op.Prim == ir.Release:
		w.line(w.release(v, info.Nullable, info.Inert))
	case info.Nullable:
		w.line("pl_xretain(", v, ");")
	default:
		w.line("pl_retain(", v, ");")
	}
}

// release returns the statement that releases an object. In a typed version one
// that is not inert publishes the frame, if it comes to run a finaliser.
func (w *bodyWriter) release(object string, nullable, inert bool) string {
	verb := "drop"
	if w.block.Hot {
		verb = "release"
	}
	if nullable {
		verb = "x" + verb
	}
	if inert || w.changed == 0 {
		return "pl_" + verb + "(" + object + ");"
	}
	return "pl_" + verb + "_in(" + object + ", " + w.unpublished() + ");"
}

func (w *bodyWriter) bind(op *ir.Op) {
	slot, value := w.slot(op.Args[0]), w.value(op.Args[1])
	set := w.mirror(op.Args[0], value) + w.setSlot(slot, value) + w.unshadow(op.Args[0])
	switch {
	case op.Prim == ir.Init:
		w.line(set)
	case op.Prim == ir.Exchange:
		w.line(w.value(op.Out[0]), " = ", w.value(op.Args[0]), "; ", set)
	case w.block.Hot || w.f.IsTyped:
		w.line("{ PyObject *old = ", w.value(op.Args[0]), "; ", set, " ", w.release("old", true, op.Prim != ir.Store), " }")
	default:
		w.line(w.mirror(op.Args[0], value), "pl_store(fr, ", slot, ", ", value, ");")
	}
}

// mark returns the statement that makes the frame show a position, if it may show another.
func (w *bodyWriter) mark(pos int32) string {
	if pos < 0 || w.at >= 0 && w.f.Positions[pos] == w.f.Positions[w.at] {
		return ""
	}
	position := w.f.Positions[pos]
	if position.Scope == 0 {
		return "PL_AT(fr, at, " + instruction(w.f, position) + "); "
	}
	scope := "scope" + strconv.Itoa(int(position.Scope))
	return "PL_AT(" + scope + ", pl_positions(" + scope + "), " + instruction(w.f.Scopes[position.Scope-1], position) + "); "
}

// instruction returns the index of the instruction by which a function's frame shows a position.
func instruction(f *ir.Func, p ir.Position) string {
	if f.Code == nil {
		return "0"
	}
	return strconv.Itoa(f.Code.InstructionAt(bytecode.Span{p.Line, p.EndLine, p.Col, p.EndCol}))
}

// apply writes an operation as a call. The position is stored before
// one that may run code, and otherwise only once it has failed.
func (w *bodyWriter) apply(op *ir.Op) {
	prim := op.Prim
	call := w.callOf(op)
	var before, failure string
	if op.OnFail != nil {
		failure = "goto " + w.label(op.OnFail) + ";"
		if !prim.IsGuard() {
			if before = w.mark(op.Pos); prim.Effect == ir.RunsCode || prim.Fails == ir.Always {
				if op.Pos >= 0 {
					w.at = op.Pos
				}
			} else if before != "" {
				before, failure = "", "{ "+before+failure+" }"
			}
		}
	}
	step, back := w.stepOutOfScope(op)
	before, call.after = before+step+call.setup, call.after+back
	result, c := "", call.text
	if !prim.Outs && len(op.Out) == 1 && !call.assigns {
		result = w.value(op.Out[0])
		c = "(" + result + " = " + c + ")"
	}
	var failed string
	switch prim.Fails {
	case ir.Never:
		if result != "" {
			c = result + " = " + call.text
		}
		w.line(before, c, ";", call.after)
		return
	case ir.Always:
		w.line(before, c, "; ", failure, call.after)
		return
	case ir.IfNull, ir.IfAbsent:
		failed = "!" + c
	case ir.IfNullSet:
		failed = "!" + c + " && PyErr_Occurred()"
	case ir.IfNegative:
		failed = c + " < 0"
		if result == "" {
			failed = "(" + c + ") < 0"
		}
	case ir.IfFalse:
		if failed = "!(" + call.text + ")"; prim.Needs&ir.Frame != 0 && w.linkage != linked {
			// Nobody can have seen a frame that has not been linked.
			failed = "linked && " + failed
		}
	}
	if w.runsSeldom {
		// Hints would add a third to the C compiler's time.
		w.line(before, "if (", failed, ") ", failure)
	} else {
		w.line(before, "if (pl_unlikely(", failed, ")) ", failure)
	}
	if call.after != "" {
		w.line(call.after[1:])
	}
}

// splitKept sorts the temporaries that a suspended frame keeps.
func splitKept(f *ir.Func, yield *ir.Op) (objects, others []ir.Value) {
	for _, v := range yield.Args[1:] {
		if f.Values[v].Type == ir.Object {
			objects = append(objects, v)
		} else {
			others = append(others, v)
		}
	}
	return objects, others
}

// yield keeps objects in spare slots, where the collector sees them, and numbers in words.
func (w *bodyWriter) yield(op *ir.Op) {
	objects, others := splitKept(w.f, op)
	if w.changed != 0 {
		// A suspended frame is published when it is asked for.
		w.line("if (pl_unlikely(pl_frame_is_observed(fr))) pl_publish(shadow);")
	}
	spare := func(i int) string { return strconv.Itoa(len(w.f.Locals) + i) }
	for i, v := range objects {
		w.line("PL_SET_SLOT(fr, ", spare(i), ", ", w.value(v), ");")
	}
	for i, v := range others {
		w.line(w.word(i, v), " = ", w.value(v), ";")
	}
	*w.lastPoint++
	point := strconv.Itoa(*w.lastPoint)
	w.resumptions = append(w.resumptions, resumption{*w.lastPoint, "resume" + point})
	w.line(w.mark(op.Pos), "fr->point = ", point, "; return ", w.value(op.Args[0]), ";")
	w.at = op.Pos
	w.text.WriteString("resume" + point + ":\n")
	for i, v := range objects {
		w.line(w.value(v), " = PL_SLOT(fr, ", spare(i), "); PL_SET_SLOT(fr, ", spare(i), ", NULL);")
	}
	for i, v := range others {
		w.line(w.value(v), " = ", w.word(i, v), ";")
	}
	w.line("if (pl_unlikely(!(", w.value(op.Out[0]), " = sent))) goto ", w.label(op.OnFail), ";")
}
