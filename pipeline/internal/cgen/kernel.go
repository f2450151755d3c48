package cgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A kernel is written once, as an inline function. Two others call that: one for when all is as
// the kernel expects, which is compiled for vector instructions, and one for the rest. See typed/kernels.h.

func (w *bodyWriter) kernelName(number int) string { return w.name + "_kernel" + strconv.Itoa(number) }

// kernels writes those of a typed version, ahead of it.
func (w *bodyWriter) kernels() {
	for number, kernel := range w.f.Kernels {
		body := kernel.Body
		inner := &bodyWriter{
			moduleWriter: w.moduleWriter, f: body, name: w.name, kernel: kernel,
			used: make([]bool, len(body.Values)), targeted: make([]bool, len(body.Blocks)),
		}
		blocks := inner.blocks()
		var parameters, arguments, variables strings.Builder
		for _, v := range kernel.Inputs {
			parameters.WriteString(", " + cTypes[body.Values[v].Type] + inner.value(v))
			arguments.WriteString(", " + inner.value(v))
			inner.used[v] = false
		}
		for v, used := range inner.used {
			if cType := cTypes[body.Values[v].Type]; kernel.Singles[ir.Value(v)] {
				fmt.Fprintf(&variables, "    PL_SPARE float %s = 0;\n", body.NameOf(ir.Value(v)))
			} else if used {
				fmt.Fprintf(&variables, "    PL_SPARE %s%s = 0;\n", cType, body.NameOf(ir.Value(v)))
			}
		}
		name := w.kernelName(number)
		fmt.Fprintf(&w.declarations, "static PlKernel %s;\n", name)
		fmt.Fprintf(&w.code, "\nPL_FAST int64_t %s_body(int is_expected%s) {\n    PL_START_KERNEL(%[1]s);\n%[3]s%[4]s}\n", name, &parameters, &variables, blocks)
		list := strings.TrimPrefix(parameters.String(), ", ")
		fmt.Fprintf(&w.code, "PL_VECTOR_KERNEL int64_t %s_vector(%s) { return %[1]s_body(1%[3]s); }\n", name, list, &arguments)
		fmt.Fprintf(&w.code, "PL_PLAIN_KERNEL int64_t %s_plain(%s) { return %[1]s_body(0%[3]s); }\n", name, list, &arguments)
	}
}

// kernelCall writes a RunKernel.
func (w *bodyWriter) kernelCall(op *ir.Op) call {
	var inputs []string
	for _, v := range op.Args[2:] {
		inputs = append(inputs, w.value(v))
	}
	name := w.kernelName(w.f.Values[op.Args[0]].Symbol.Index)
	return call{
		text: fmt.Sprintf("(%s && pl_has_vectors() ? %s_vector : %[2]s_plain)(%s)", w.value(op.Args[1]), name, strings.Join(inputs, ", ")),
		// A run counts as enough turns to pay for a later deoptimisation.
		after: " " + strings.Repeat(w.countTurn(), turnsOfKernel),
	}
}

const turnsOfKernel = 4

// operand is value for what an operation reads. A float32 takes part as a double.
func (w *bodyWriter) operand(v ir.Value) string {
	if w.kernel != nil && w.kernel.Singles[v] {
		return "(double)" + w.value(v)
	}
	return w.value(v)
}
