// Package cgen writes a module of the IR as C. Each operation becomes a line
// or two, from its primitive's template.
package cgen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"golang.org/x/net/idna"
)

// Options adjust the output.
type Options struct {
	IsPackage bool
	// Source is the file as it was read, by which the module knows whether it is stale.
	Source []byte
	// RequiresSource makes it an error to import the module once that file is gone.
	RequiresSource bool
	Bytecode       *bytecode.Module
	// RuntimeVersion tells which other modules this one may share types with.
	RuntimeVersion string
	// InOnePart keeps even a large module in one file of C.
	InOnePart bool
	// LineDirectives ties the C to the lines of the source, for debug information.
	LineDirectives bool
	// Trace, if set, is given the C of each operation, with its line of source. isUsual says that it
	// is on the path that is expected to run. The others are those of exception handlers.
	Trace func(line int, c string, isUsual bool)
}

type moduleWriter struct {
	Options
	module *ir.Module
	frames []frame  // by function
	stems  []string // of their C names

	// part is the one that is being written. tables defines the module, and parts has the others.
	*part
	tables *part
	parts  []*part
	partOf map[*ir.Func]*part
	// calledFromAfar has the functions whose typed versions other parts call.
	calledFromAfar map[*ir.Func]bool
	// prototypes declares each function and PlCode, by its name.
	prototypes map[string]string
}

// frame is the room that a function's versions need.
type frame struct {
	slots, words int
	// scopes has the word at which each inline scope's frame starts.
	scopes []int
	// shadow is the word at which a generator's shadow starts.
	shadow int
}

// Output is the C of a module. If it has one part, that and its data together are also one file of C.
type Output struct {
	Parts []string
	Data  string
	// Names gives each C function's Python name and place, for profilers.
	Names map[string]string
}

func (o Output) String() string { return strings.Join(o.Parts, "") + o.Data }

// Write returns the C of a module whose references have been counted.
func Write(module *ir.Module, options Options) Output {
	w := &moduleWriter{Options: options, module: module, frames: make([]frame, len(module.Funcs)), prototypes: map[string]string{}}
	w.nameFunctions()
	w.divide()
	for _, f := range module.Funcs {
		if w.part = w.partOf[f]; f.IsNative() {
			w.function(f)
		}
	}
	w.part = w.tables
	w.writeCodes()
	w.writeModule()

	output := Output{Data: w.data(), Names: w.profilersNames()}
	for _, p := range append(w.parts, w.tables) {
		output.Parts = append(output.Parts, w.text(p))
	}
	return output
}

// field is one of a PlCode's, with its value as C.
type field struct {
	name  string
	value any
}

// writeCodes writes the PlCode of each function, and a function that fills in and lists them.
// That takes a third of the room of initialisers and their relocations.
func (w *moduleWriter) writeCodes() {
	var filling strings.Builder
	w.code.WriteByte('\n')
	for _, f := range w.module.Funcs {
		entry, body := "pl_run", w.bodyName(f)
		switch {
		case !f.IsNative():
			entry, body = "", ""
		case f.Suspends():
			entry = "pl_make_generator"
		case len(f.Versions) > 0 && ownsFrame(f):
			entry = w.entryName(f)
		case isOwnEntry(f):
			entry, body = body, "pl_body_is_entry"
		}
		if len(f.Versions) > 0 && !ownsFrame(f) {
			body = w.typedName(f, 0)
		}
		index := -1
		if f.Code != nil {
			index = f.Code.Index
		}
		for _, name := range []string{entry, body} {
			if w.prototypes[name] != "" {
				w.use(name)
			}
		}
		w.prototypes[w.codeName(f)] = "PL_ACROSS_PARTS extern PlCode " + w.codeName(f)
		fmt.Fprintf(&w.code, "PlCode %s;\n", w.codeName(f))
		fmt.Fprintf(&filling, "    code = codes[%d] = &%s; code->index = %d;", f.Index, w.codeName(f), index)
		for _, field := range append(w.codeFields(f), field{"entry", entry}, field{"body", body}) {
			if field.value != "" && field.value != 0 {
				fmt.Fprintf(&filling, " code->%s = %v;", field.name, field.value)
			}
		}
		filling.WriteByte('\n')
	}
	fmt.Fprintf(&w.code, "static PlCode *codes[%d];\n\nPL_SELDOM static void describe_codes(void) {\n    PL_SPARE PlCode *code;\n%s}\n", len(w.module.Funcs), &filling)
}

// codeFields returns the fields of a PlCode that only some kinds of function have.
func (w *moduleWriter) codeFields(f *ir.Func) []field {
	switch frame := &w.frames[f.Index]; {
	case f.IsNative():
		constants := "K"
		if w.partOf[f] != w.tables {
			constants = "constants_of_" + w.partOf[f].name
		}
		fields := append(w.versionFields(f, constants), field{"slot_count", frame.slots}, field{"word_count", frame.words})
		if closesUnseen(f) {
			fields = append(fields, field{"has_no_handlers", 1})
		}
		return fields
	case f.Kind == ir.InlineScope:
		return []field{{"bare_variables", bareVariables(f)}}
	case f.Reserved != nil:
		return []field{{"reserved", fmt.Sprintf("&K[%d]", f.Reserved.Index)}}
	}
	return nil
}

// closesUnseen reports a generator that can be closed without being resumed.
func closesUnseen(f *ir.Func) bool {
	handles := func(op ir.Op) bool { return op.Prim == ir.Catch || op.Prim == ir.EndsAsyncFor }
	return f.Suspends() && !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Ops, handles) })
}

func (w *moduleWriter) writeModule() {
	name := w.module.Name
	short := name[strings.LastIndexByte(name, '.')+1:]
	fileName, isPackage := short+".py", 0
	if w.IsPackage {
		fileName, isPackage = "__init__.py", 1
	}
	parts := w.writeParts()
	fmt.Fprintf(&w.code, "%s\nstatic PlModule module = {\n    .name = %s,\n    .file_name = %s,\n    .is_package = %d,\n"+
		"    .constants = K,\n    .constant_count = %d,\n    .codes = codes,\n    .code_count = %d,\n    .parts = %s,\n    .runtime_version = runtime_version,\n};\n",
		dataDeclarations, quote([]byte(name)), quote([]byte(fileName)), isPackage, len(w.module.Constants.All), len(w.module.Funcs),
		parts)
	fmt.Fprintf(&w.code, "\nPyMODINIT_FUNC %s(void) {\n%s    describe_codes();\n    return pl_module_init(&module);\n}\n", initSymbol(short), dataAssignments)
}

// initSymbol is the name under which CPython looks for a module's initialiser.
// CPython keeps other punctuation, but then no import statement can name the module.
func initSymbol(name string) string {
	prefix := "PyInit_"
	if strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		encoded, _ := idna.Punycode.ToASCII(name)
		prefix, name = "PyInitU_", strings.TrimPrefix(encoded, "xn--")
	}
	return prefix + identifier(name)
}

// identifier replaces what C does not allow in a name.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 128 && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name)
}

// literalBreak is how a long string literal goes on in the next line.
const literalBreak = "\"\n        \""

// quote makes a C string literal that holds any bytes as data.
func quote(data []byte) string {
	const lineLength = 110
	var text strings.Builder
	text.WriteByte('"')
	lineStart := 0
	for _, c := range data {
		if text.Len()-lineStart > lineLength {
			text.WriteString(literalBreak)
			lineStart = text.Len()
		}
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' {
			text.Write([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
		} else {
			text.WriteByte(c)
		}
	}
	text.WriteByte('"')
	return text.String()
}
