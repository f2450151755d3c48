package cgen

import (
	"fmt"
	"path"
	"strings"
)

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
		names[bodyName(f)] = name("")
		for number := range f.Versions {
			names[bodyName(f)], names[entryName(f)], names[typedName(f, number)] = name("[general]"), name("[entry]"), name("")
			if number > 0 {
				names[typedName(f, number)] = name(fmt.Sprintf("[version %d]", number+1))
			}
		}
	}
	return names
}
