package cgen

import (
	"fmt"
	"hash/fnv"
	"strings"
)

// A module's constants, its bytecode with the line tables, and the checksum of its source
// are a file of C apart from its functions. A comment changes all that it changes there,
// and that file needs no header, so it costs the C compiler next to nothing.

// dataDeclarations is what the module's own C knows of that file.
const dataDeclarations = `
#pragma GCC visibility push(hidden)
extern const unsigned long long source_hash;
extern const char runtime_version[], constant_bytes[], bytecode_bytes[];
extern const int requires_source;
extern const long constant_size;
#pragma GCC visibility pop
`

// dataAssignments are the statements that put the data into the PlModule.
const dataAssignments = `    module.source_hash = source_hash;
    module.requires_source = requires_source;
    module.data = (PlBytes){constant_size, constant_bytes};
    module.bytecode = bytecode_bytes;
`

func (w *moduleWriter) data() string {
	var text strings.Builder
	source := fnv.New64a()
	source.Write(w.Source)
	fmt.Fprintf(&text, "\nconst unsigned long long source_hash = %#xu;\n", source.Sum64())
	requires := 0
	if w.RequiresSource {
		requires = 1
	}
	fmt.Fprintf(&text, "const int requires_source = %d;\n", requires)
	fmt.Fprintf(&text, "const char runtime_version[] = %s;\n", quote([]byte(w.RuntimeVersion)))
	for _, p := range w.parts {
		fmt.Fprintf(&text, "const int indices_of_%s[] = {", p.name)
		for _, index := range p.constants {
			fmt.Fprint(&text, index, ", ")
		}
		text.WriteString("-1};\n")
	}
	constants, packed := marshal(w.module.Constants.All), []byte(nil)
	if w.Bytecode != nil {
		packed = w.Bytecode.Packed
	}
	fmt.Fprintf(&text, "const long constant_size = %d;\nconst char constant_bytes[] = %s;\n", len(constants), quote(constants))
	fmt.Fprintf(&text, "const char bytecode_bytes[] = %s;\n", quote(packed))
	return text.String()
}
