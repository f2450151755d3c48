package cgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// expansion is a primitive's template with an operation's operands filled in.
type expansion struct {
	text         string
	setup, after string // statements to put around it
	assigns      bool   // the text sets the result itself
}

// moduleWideCaches do not depend on which function uses them.
var moduleWideCaches = []string{"Global", "Shape", "Math", "Init", "Attrs", "Methods", "Stores"}

type cacheKey struct {
	kind     string
	constant *ir.Constant
	owner    int // the index of a function, or -1
}

// expand follows the notation that [ir.Prim] describes.
func (w *bodyWriter) expand(op *ir.Op) (e expansion) {
	template := op.Prim.C
	if w.block.Hot && op.Prim.Hot != "" {
		template = op.Prim.Hot
	}
	e = w.fill(op, template)
	if op.Prim.Outs {
		w.takeResults(op, &e)
	}
	return e
}

func (w *bodyWriter) fill(op *ir.Op, template string) (e expansion) {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "$")
		text.WriteString(before)
		if !found {
			break
		}
		length := 1
		switch mark := rest[0]; {
		case mark == '*':
			length, e.setup = 2, e.setup+w.fillArguments(op.Args[rest[1]-'0':])
			text.WriteString("argv + 1")
		case mark == '#':
			length = 2
			text.WriteString(strconv.Itoa(len(op.Args) - int(rest[1]-'0')))
		case mark == 's':
			length = 2
			text.WriteString(w.slot(op.Args[rest[1]-'0']))
		case mark == 'o':
			length = len("out")
			text.WriteString("out")
		case mark == 'n':
			text.WriteString(strconv.Itoa(len(op.Out)))
		case mark == 'r':
			e.assigns = true
			text.WriteString(w.value(op.Out[0]))
		case mark == 'R':
			length = 2
			text.WriteString(w.value(op.Out[rest[1]-'0']))
		case mark == '@':
			var cache string
			cache, length = w.cache(op, rest)
			text.WriteString("&" + cache)
		default:
			length = len(rest) - len(strings.TrimLeft(rest, "0123456789"))
			number, _ := strconv.Atoi(rest[:length])
			text.WriteString(w.value(op.Args[number]))
		}
		template = rest[length:]
	}
	e.text = text.String()
	return e
}

func (w *bodyWriter) fillArguments(args []ir.Value) string {
	w.argCount = max(w.argCount, len(args)+1)
	var text strings.Builder
	for i, v := range args {
		text.WriteString("argv[" + strconv.Itoa(i+1) + "] = " + w.value(v) + "; ")
	}
	return text.String()
}

func (w *bodyWriter) takeResults(op *ir.Op, e *expansion) {
	var after strings.Builder
	for i, v := range op.Out {
		after.WriteString(" " + w.value(v) + " = out[" + strconv.Itoa(i) + "];")
	}
	e.after = after.String()
	size := max(len(op.Out), 1)
	if w.block.Hot && op.Prim.Hot != "" {
		// An array of its own can stay in registers.
		e.setup, e.after = "{ PyObject *out["+strconv.Itoa(size)+"]; "+e.setup, e.after+" }"
	} else {
		w.outCount = max(w.outCount, size)
	}
}

// cache returns the variable for a reference such as @Attr1, and the reference's length.
func (w *bodyWriter) cache(op *ir.Op, reference string) (name string, length int) {
	length = 1
	for length < len(reference) && reference[length]|0x20 >= 'a' && reference[length]|0x20 <= 'z' {
		length++
	}
	key := cacheKey{kind: reference[1:length], owner: w.f.Index}
	if slices.Contains(moduleWideCaches, key.kind) {
		key.owner = -1
	}
	if length < len(reference) && reference[length] >= '0' && reference[length] <= '9' {
		key.constant = w.f.Values[op.Args[reference[length]-'0']].Constant
		length++
	}
	if name = w.caches[key]; name == "" {
		w.cacheCount++
		name = "cache" + strconv.Itoa(w.cacheCount)
		fmt.Fprintf(&w.declarations, "static Pl%sCache %s;\n", key.kind, name)
		if key.constant != nil {
			w.caches[key] = name
		}
	}
	return name, length
}
