package cgen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// A primitive is a call of the runtime's function or macro pl_NAME. Its row decides the
// arguments, which come in this order:
//
//	ts, fr, shadow, globals and builtins, words    those that it Needs
//	the operands of Args; for a local, what its slot holds
//	an array of the other operands, and their count, if it has a Rest
//	the address of its Cache
//	the count of its results, if it needs that, and an array for them, if it has Outs
//	the address of its result, if its own value says whether it failed
//
// The callee may overwrite the array of operands, and the element before it.
//
// Where the code may run often, a Hot primitive calls pl_NAME_hot instead. A Quick one
// first calls pl_NAME_quick with the address of each result, which gives true if it has done the work.
// pl_NAME_try is called in the same way.

// call is the C of an operation.
type call struct {
	text         string
	setup, after string // statements to put around it
	assigns      bool   // the text sets the result itself
}

var contextNames = []struct {
	need ir.Context
	name string
}{{ir.Thread, "ts"}, {ir.Frame, "fr"}, {ir.Shadows, "shadow"}, {ir.Namespaces, "globals, builtins"}, {ir.Words, "words"}}

// arguments returns those up to the cache, and the statements that prepare them.
func (w *bodyWriter) arguments(prim *ir.Prim, op *ir.Op) (arguments []string, setup string) {
	for _, context := range contextNames {
		if prim.Needs&context.need != 0 {
			arguments = append(arguments, context.name)
		}
	}
	for _, v := range op.Args[:len(prim.Args)] {
		arguments = append(arguments, w.operand(v))
	}
	if prim.Rest != ir.Void {
		rest := op.Args[len(prim.Args):]
		arguments, setup = append(arguments, "argv + 1", strconv.Itoa(len(rest))), w.fillArguments(rest)
	}
	if prim.Cache.Kind != "" {
		arguments = append(arguments, "&"+w.cache(prim.Cache, op))
	}
	return arguments, setup
}

func applied(name string, arguments []string) string {
	return "pl_" + name + "(" + strings.Join(arguments, ", ") + ")"
}

// attempt returns the call of a primitive's attempt.
func (w *bodyWriter) attempt(op *ir.Op, prim *ir.Prim, suffix string) string {
	arguments, _ := w.arguments(prim, op)
	for _, v := range op.Out {
		arguments = append(arguments, "&"+w.value(v))
	}
	return applied(prim.Name+suffix, arguments)
}

func (w *bodyWriter) callOf(op *ir.Op) (c call) {
	prim := op.Prim
	switch {
	case prim == ir.Move, prim == ir.LoadBound, prim == ir.Peek:
		return call{text: w.value(op.Args[0])}
	case prim == ir.CallTyped, prim == ir.CallTypedForNumber:
		return w.directCall(op)
	case prim == ir.RunKernel:
		return w.kernelCall(op)
	case prim.Base != nil:
		prim = prim.Base
	}
	name := prim.Name
	if prim.Hot && w.inlines(prim) {
		name += "_hot"
	}
	arguments, setup := w.arguments(prim, op)
	if c.setup = setup; prim.Needs&ir.ResultCount != 0 {
		arguments = append(arguments, strconv.Itoa(len(op.Out)))
	}
	if prim.Outs {
		arguments = append(arguments, "out")
		w.takeResults(op, &c)
	} else if c.assigns = prim.Fails == ir.IfFalse && prim.Result != ir.Void || prim.Fails == ir.IfNegative && prim.Result == ir.Object; c.assigns {
		arguments = append(arguments, "&"+w.value(op.Out[0]))
	}
	c.text = applied(name, arguments)
	return c
}

func (w *bodyWriter) fillArguments(args []ir.Value) string {
	w.argCount = max(w.argCount, len(args)+1)
	var text strings.Builder
	for i, v := range args {
		text.WriteString("argv[" + strconv.Itoa(i+1) + "] = " + w.value(v) + "; ")
	}
	return text.String()
}

func (w *bodyWriter) takeResults(op *ir.Op, c *call) {
	var after strings.Builder
	for i, v := range op.Out {
		after.WriteString(" " + w.value(v) + " = out[" + strconv.Itoa(i) + "];")
	}
	c.after = after.String()
	size := max(len(op.Out), 1)
	if op.Prim.Hot && w.inlines(op.Prim) {
		// An array of its own can stay in registers.
		c.setup, c.after = "{ PyObject *out["+strconv.Itoa(size)+"]; "+c.setup, c.after+" }"
	} else {
		w.outCount = max(w.outCount, size)
	}
}

type cacheKey struct {
	kind     string
	constant *ir.Constant
	owner    int    // the index of a function, or -1
	op       *ir.Op // for a cache that is not shared
	// ofSelf tells self.name from other.name, which is likely to be of another class.
	ofSelf bool
}

// cache returns the variable that holds an operation's cache, and declares it if it is new.
func (w *bodyWriter) cache(cache ir.Cache, op *ir.Op) string {
	key := cacheKey{kind: cache.Kind, owner: w.f.Index}
	if cache.ModuleWide {
		key.owner = -1
	} else {
		key.ofSelf = cache.Key > 1 && w.isFirstParameter(op.Args[0])
	}
	if cache.Key != 0 {
		key.constant = w.f.Values[op.Args[cache.Key-1]].Constant
	}
	if key.constant == nil {
		key.op = op
	}
	name := w.caches[key]
	if name == "" {
		w.cacheCount++
		name = "cache" + strconv.Itoa(w.cacheCount)
		fmt.Fprintf(&w.declarations, "static Pl%sCache %s;\n", key.kind, name)
		w.caches[key] = name
	}
	return name
}

// isFirstParameter reports whether a temporary was read from that.
func (w *bodyWriter) isFirstParameter(v ir.Value) bool {
	return w.f.ArgCount > 0 && w.loadedFrom[v] == w.f.Locals[0]
}

func (w *bodyWriter) value(v ir.Value) string {
	switch info := &w.f.Values[v]; info.Class {
	case ir.Temp:
		w.used[v] = true
		return w.f.NameOf(v)
	case ir.Local:
		return w.slotContent(w.slot(v))
	case ir.Const:
		if info.Constant.Kind <= ir.EllipsisConstant {
			return [...]string{"Py_None", "Py_True", "Py_False", "Py_Ellipsis"}[info.Constant.Kind]
		}
		return "K[" + strconv.Itoa(w.constantNumber(info.Constant)) + "]"
	case ir.Immediate:
		return immediate(info)
	case ir.Symbolic:
		if info.Symbol.Kind == ir.KernelSymbol {
			return "&" + w.kernelName(info.Symbol.Index)
		}
		return w.symbol(info.Symbol)
	}
	return "NULL"
}

func immediate(info *ir.ValueInfo) string {
	switch x := info.Float(); {
	case info.Type == ir.Bool:
		return strconv.FormatInt(info.Int, 10)
	case info.Type != ir.Float && info.Int == math.MinInt64:
		return "INT64_MIN"
	case info.Type != ir.Float:
		return strconv.FormatInt(info.Int, 10) + "L"
	case math.IsInf(x, 0):
		return fmt.Sprintf("(%.0f * HUGE_VAL)", math.Copysign(1, x))
	case x == -1 || x == 0 && math.Signbit(x):
		// The C compiler would make a negation of a product with -1 or a difference from -0, and so change the sign of a NaN.
		return fmt.Sprintf("pl_hidden(%x)", x)
	default:
		return fmt.Sprintf("%x", x)
	}
}

func (w *moduleWriter) symbol(s *ir.Symbol) string {
	switch s.Kind {
	case ir.BuiltinSymbol:
		return "PL_BUILTIN(" + s.Name + ")"
	case ir.CodeSymbol:
		return w.codeOf(s.Func)
	case ir.DigestSymbol:
		return fmt.Sprintf("%#xu", s.Func.Fingerprint)
	case ir.VersionSymbol:
		return w.use(w.typedName(s.Func, s.Index))
	case ir.ArgumentSymbol:
		return numberName(s.Index)
	case ir.PrimSymbol:
		return "pl_" + s.Name
	}
	return "PL_" + strings.ToUpper(s.Name)
}
