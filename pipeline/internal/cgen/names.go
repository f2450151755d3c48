package cgen

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
)

// nameFunctions gives each function the stem of its C names: the end of its qualified name, and a number if another has that too.
func (w *moduleWriter) nameFunctions() {
	const longest = 40
	taken := map[string]int{}
	for _, f := range w.module.Funcs {
		name := identifier(f.QualName)
		name = name[max(0, len(name)-longest):]
		w.stems = append(w.stems, strconv.Itoa(taken[name])+"_"+name)
		taken[name]++
	}
}

// bodyName is the C function that runs a function's general version.
func (w *moduleWriter) bodyName(f *ir.Func) string { return "body" + w.stems[f.Index] }

// typedName is the C function that runs one of a function's typed versions.
func (w *moduleWriter) typedName(f *ir.Func, version int) string {
	return "typed" + w.stems[f.Index] + "_" + strconv.Itoa(version)
}

// entryName is the C function that chooses a typed version for a call from outside.
func (w *moduleWriter) entryName(f *ir.Func) string { return "entry" + w.stems[f.Index] }

// codeName is the variable that holds a function's PlCode.
func (w *moduleWriter) codeName(f *ir.Func) string { return "code" + w.stems[f.Index] }

// sourcePath is the path of the module's source from the folder that it is imported from.
func (w *moduleWriter) sourcePath() string {
	file := strings.ReplaceAll(w.module.Name, ".", "/")
	if w.IsPackage {
		return path.Join(file, "__init__.py")
	}
	return file + ".py"
}

// profilersNames returns for each C function a name such as py::Cart.total:shop/cart.py:12,
// in the style of those that CPython itself gives to perf.
func (w *moduleWriter) profilersNames() map[string]string {
	names := map[string]string{}
	for _, f := range w.module.Funcs {
		if !f.IsNative() {
			continue
		}
		name := func(note string) string {
			return fmt.Sprintf("py::%s%s:%s:%d", f.QualName, note, w.sourcePath(), max(1, f.FirstLine))
		}
		names[w.bodyName(f)] = name("")
		for number := range f.Versions {
			names[w.bodyName(f)], names[w.entryName(f)], names[w.typedName(f, number)] = name("[general]"), name("[entry]"), name("")
			if number > 0 {
				names[w.typedName(f, number)] = name(fmt.Sprintf("[version %d]", number+1))
			}
		}
	}
	return names
}
