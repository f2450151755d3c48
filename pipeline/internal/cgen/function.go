package cgen

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// bodyWriter writes one version of a function.
type bodyWriter struct {
	*moduleWriter
	f     *ir.Func
	frame *frame
	text  bytes.Buffer
	// ownsFrame is set for the typed version of a function that does not
	// suspend. Until it links its frame, it keeps each slot in a C variable.
	ownsFrame bool
	// name is that of a typed version's C function.
	name    string
	shadows *shadowLayout
	// kernel is set while one is being written.
	kernel *ir.Kernel
	// changed has what may be unpublished here, and publishers what the version has a function for.
	changed    changes
	publishers []changes
	inLoop     []bool // by block
	// isTightThroughout is set if hot blocks are tight outside loops too.
	isTightThroughout bool
	// loadedFrom has the local of each temporary that was read from one.
	loadedFrom map[ir.Value]ir.Value
	// linkages is by block, and nil unless the frame is linked late.
	linkages []linkage
	linkage  linkage
	// isLaterVersion is set for a typed version other than the first.
	isLaterVersion bool
	isEntry        bool // see isOwnEntry
	// runsSeldom is set if no block is hot.
	runsSeldom bool

	block *ir.Block
	open  *openScope
	// traced says whether Trace hears of the block, and isUsual what it is told.
	traced, isUsual bool
	at              int32 // the position that the frame is known to show, or -1
	used            []bool
	targeted        []bool // by block
	// resumptions are the cases of the switch on the frame's point.
	resumptions            []resumption
	lastPoint              *int
	argCount, outCount     int
	deoptimises, hasLeaves bool
}

type resumption struct {
	point int
	label string
}

// The parameters of a PlBody and of a PlCode's entry.
const (
	bodyParameters  = "(PyThreadState *ts, PlFrame *fr, PyObject *sent)"
	entryParameters = "(PyThreadState *ts, PlFunction *fn, PyObject **args)"
)

var cTypes = [...]string{ir.Object: "PyObject *", ir.Int: "int64_t ", ir.Float: "double ", ir.Bool: "int ", ir.Address: "void *"}

func (m *moduleWriter) function(f *ir.Func) {
	if m.LineDirectives {
		defer m.repeatLines(m.code.Len(), f.FirstLine)
	}
	versions := f.Bodies()
	frame := &m.frames[f.Index]
	lastPoint := 0
	for _, version := range versions {
		lastPoint = max(lastPoint, frame.makeRoomFor(version))
	}
	if frame.placeScopes(f); len(f.Versions) > 0 && !ownsFrame(f) {
		frame.placeShadow(f.Versions[0].Body)
	}
	for i, version := range versions {
		w := &bodyWriter{
			moduleWriter: m, f: version, frame: frame, lastPoint: &lastPoint, ownsFrame: version.IsTyped && ownsFrame(f),
			used: make([]bool, len(version.Values)), targeted: make([]bool, len(version.Blocks)), loadedFrom: map[ir.Value]ir.Value{},
		}
		w.isEntry, w.name, w.shadows = isOwnEntry(version), m.typedName(f, i-1), newShadowLayout(version, m.constantNumber)
		w.deoptimises, w.isLaterVersion = version.IsTyped && deoptimises(version), i > 1
		w.runsSeldom = !slices.ContainsFunc(version.Blocks, func(b *ir.Block) bool { return b.Hot })
		w.isTightThroughout = w.isProfiled() || version.Size() <= largestTight || callsDirectly(version, f)
		w.kernels()
		blocks := w.blocks()
		m.code.Grow(len(blocks) * 3 / 2)
		switch {
		case w.ownsFrame:
			w.typedFunction(f, f.Versions[i-1], blocks)
		case version.IsTyped:
			w.typedBody(f, blocks)
		case w.isEntry:
			w.generalEntry(blocks)
		default:
			w.generalBody(blocks)
		}
	}
	if len(f.Versions) > 0 && ownsFrame(f) {
		m.entry(f)
	}
}

// makeRoomFor grows the frame to fit a version, and returns its highest point.
func (frame *frame) makeRoomFor(f *ir.Func) (lastPoint int) {
	frame.slots = max(frame.slots, len(f.Locals))
	for _, b := range f.Blocks {
		lastPoint = max(lastPoint, b.Point)
		if b.State != nil {
			frame.words = max(frame.words, ir.FirstCarriedWord+len(b.State.Carried()))
		}
		if b.Point != 0 {
			frame.words = max(frame.words, ir.FirstCarriedWord+len(b.Ops))
		}
		for _, op := range b.Ops {
			if op.Prim == ir.Yield {
				objects, others := splitKept(f, &op)
				frame.slots = max(frame.slots, len(f.Locals)+len(objects))
				if len(others) > 0 {
					frame.words = max(frame.words, ir.FirstCarriedWord+len(others))
				}
			}
		}
	}
	return lastPoint
}

func (w *bodyWriter) line(parts ...string) {
	w.text.WriteString("    ")
	for _, part := range parts {
		w.text.WriteString(part)
	}
	w.text.WriteByte('\n')
}

func (w *bodyWriter) label(b *ir.Block) string {
	w.targeted[b.Index] = true
	return "b" + strconv.Itoa(b.Index)
}

// blocks returns the C of the function's blocks.
func (w *bodyWriter) blocks() []byte {
	graph := flow.NewGraph(w.f)
	expected := graph.Expected()
	// The entry comes first, and what only a failure leads to comes last.
	order := slices.Clone(graph.Order)
	slices.SortStableFunc(order, func(a, b *ir.Block) int {
		return rank(b, expected) - rank(a, expected)
	})
	if w.ownsFrame {
		w.linkages = planLinkage(w.f, graph.Order)
	}
	for _, loop := range graph.Loops() {
		w.inLoop = append(w.inLoop, loop != nil)
	}
	changedAtStart := w.findChanges(graph.Order)
	const usualLine = 48
	w.text.Grow(w.f.Size() * usualLine)
	starts, scopes := make([]int, len(order)+1), findOpenScopes(w.f, graph.Order)
	for i, b := range order {
		w.block, w.at, w.linkage, w.open, w.changed = b, -1, linked, scopes[b.Index], changedAtStart[b.Index]
		if w.linkages != nil {
			w.linkage = w.linkages[b.Index]
		}
		w.isUsual = expected[b.Index] && len(w.f.Versions) == 0 && !w.isLaterVersion
		w.traced = w.Trace != nil && (w.isUsual || !w.f.IsTyped && !b.Hot)
		if b.Point != 0 {
			w.resumptions = append(w.resumptions, resumption{b.Point, w.label(b)})
		}
		for j := range b.Ops {
			w.markLine(b.Ops[j].Pos)
			w.operation(&b.Ops[j])
			w.open, w.changed = w.open.after(w.f, &b.Ops[j]), w.changesAfter(b, &b.Ops[j], w.changed)
		}
		var following *ir.Block
		if i+1 < len(order) {
			following = order[i+1]
		}
		w.exit(b, following)
		starts[i+1] = w.text.Len()
	}
	labelled := make([]byte, 0, w.text.Len()+len(order)*10)
	for i, b := range order {
		if w.targeted[b.Index] {
			labelled = append(append(labelled, w.label(b)...), ":;\n"...)
		}
		labelled = append(labelled, w.text.Bytes()[starts[i]:starts[i+1]]...)
	}
	w.text = bytes.Buffer{}
	return labelled
}

// isTight reports whether the present block is worth long fast paths inline. Elsewhere those are
// calls of the runtime, which are a little slower and a third as long.
func (w *bodyWriter) isTight() bool {
	return w.block.Hot && (w.inLoop[w.block.Index] || w.isTightThroughout)
}

func (w *bodyWriter) isProfiled() bool { return w.f.Hints != nil && w.f.Hints.Profiled }

// inlines reports whether a primitive gets its fast path inline here. Those of attributes are the long ones.
func (w *bodyWriter) inlines(prim *ir.Prim) bool {
	kind := cmp.Or(prim.Base, prim).Cache.Kind
	isLong := prim.Effect == ir.Allocates || strings.HasPrefix(kind, ir.AttrCache.Kind) || strings.HasPrefix(kind, ir.MethodCache.Kind) && !prim.Quick
	return w.block.Hot && (!isLong || w.isTight())
}

// largestTight is the most operations that a function may have and be tight outside its loops.
const largestTight = 30

func rank(b *ir.Block, expected []bool) int {
	if expected[b.Index] && b.Exit != ir.Transfer {
		return 1
	}
	return 0
}

func (w *bodyWriter) exit(b, following *ir.Block) {
	jump := func(target *ir.Block) {
		if target != following {
			w.line("goto ", w.label(target), ";")
		}
	}
	switch b.Exit {
	case ir.Jump:
		jump(b.Next[0])
	case ir.Branch, ir.IfPresent:
		test, taken, other := w.value(b.Arg), b.Next[0], b.Next[1]
		if taken == following || !other.Hot && taken.Hot {
			test, taken, other = "!"+test, other, taken
		}
		if other.Hot && !taken.Hot && w.f.IsTyped {
			test = "pl_unlikely(" + test + ")"
		}
		w.line("if (", test, ") goto ", w.label(taken), ";")
		jump(other)
	case ir.Return:
		w.leaveWith(b.Arg)
	case ir.Unwind:
		w.leaveWith(ir.NoValue)
	case ir.Transfer:
		w.transfer(b.State)
	}
}

// leaveWith ends the call with a result, or with none if it failed.
func (w *bodyWriter) leaveWith(v ir.Value) {
	result := "NULL"
	if v != ir.NoValue {
		result = w.value(v)
	}
	switch {
	case w.kernel != nil:
		w.line("return ", result, ";")
	case w.ownsFrame:
		if v != ir.NoValue && w.f.Values[v].Type != ir.Object {
			w.line("result.number.", wordFields[w.f.Values[v].Type], " = ", result, ";")
			result = "PL_UNBOXED"
		}
		w.hasLeaves = true
		w.line("result.object = ", result, "; goto leave;")
	case w.isEntry:
		w.line("result = ", result, "; goto leave;")
	case w.f.Suspends():
		if len(w.shadows.entries) > 0 {
			w.line("if (pl_frame_is_observed(fr)) pl_publish(shadow);")
		}
		w.line("fr->point = PL_FINISHED; return ", result, ";")
	default:
		w.line("return ", result, ";")
	}
}

func (w *bodyWriter) generalBody(blocks []byte) {
	attribute := "PL_GENERAL "
	if w.runsSeldom {
		attribute = "PL_SELDOM "
	}
	fmt.Fprintf(&w.code, "\n%s%s {\n", attribute, w.define("PyObject *", w.bodyName(w.f), bodyParameters, true))
	w.declare()
	w.resume("")
	if slices.ContainsFunc(w.f.Blocks, func(b *ir.Block) bool { return b.Exit == ir.Transfer }) {
		w.code.WriteString("    pl_stay_general(words);\n")
	}
	w.code.Write(blocks)
	w.code.WriteString("}\n")
}

// resume writes the switch on the frame's point.
func (w *bodyWriter) resume(otherCases string) {
	if len(w.resumptions) == 0 && otherCases == "" {
		return
	}
	w.code.WriteString("    switch (fr->point) {\n")
	for _, r := range w.resumptions {
		fmt.Fprintf(&w.code, "    case %d: goto %s;\n", r.point, r.label)
	}
	w.code.WriteString(otherCases + "    }\n")
}

// declare writes the variables that the blocks use.
func (w *bodyWriter) declare() {
	out := &w.code
	if w.ownsFrame {
		out.WriteString("    PL_SPARE PlPosition at = pl_code_positions(fn->frame_code);\n")
		out.WriteString("    PL_SPARE PyObject *globals = fn->base.func_globals, *builtins = fn->base.func_builtins;\n")
	} else {
		out.WriteString("    PL_SPARE PlPosition at = pl_positions(fr);\n")
	}
	if w.frame.words > 0 {
		fmt.Fprintf(out, "    PL_SPARE PlWord *words = PL_WORDS(fr, %d);\n", w.frame.slots)
	}
	if w.f.IsTyped {
		out.WriteString("    PL_SPARE PlWord returned = {0};\n")
	}
	if w.f.IsTyped && !w.ownsFrame {
		out.WriteString("    PL_SPARE PyObject *globals = pl_frame_globals(fr), *builtins = pl_frame_builtins(fr);\n")
	}
	if w.argCount > 0 {
		fmt.Fprintf(out, "    PyObject *argv[%d];\n", w.argCount)
	}
	if w.outCount > 0 {
		fmt.Fprintf(out, "    PyObject *out[%d];\n", w.outCount)
	}
	for i, word := range w.frame.scopes {
		fmt.Fprintf(out, "    PL_SPARE PlFrame *scope%d = (PlFrame *)(words + %d);\n", i+1, word)
	}
	const perLine = 10
	for of, cType := range cTypes {
		count := 0
		for v, used := range w.used {
			if !used || w.f.Values[v].Type != ir.Type(of) {
				continue
			}
			switch {
			case count%perLine == 0 && count > 0:
				out.WriteString(";\n    PL_SPARE " + cType)
			case count == 0:
				out.WriteString("    PL_SPARE " + cType)
			case cType[len(cType)-1] == '*':
				out.WriteString(", *")
			default:
				out.WriteString(", ")
			}
			out.WriteString(w.f.NameOf(ir.Value(v)) + " = 0")
			count++
		}
		if count > 0 {
			out.WriteString(";\n")
		}
	}
}
