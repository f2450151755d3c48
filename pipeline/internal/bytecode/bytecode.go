// Package bytecode asks the target interpreter for a module's own code objects,
// which a compiled module carries beside its native code.
//
// The code objects are what Python's tools read, and they run whenever native code
// would be wrong or blind. Native code uses them too: its frames have their variables
// in the same slots, and show a place in the source by pointing at an instruction
// that came from that place.
//
// Code that runs once is left to the interpreter: class bodies, and most module
// bodies. The functions that it defines must still get their native code, so such a
// body is compiled a second time with a hook on each definition. The body of
//
//	class Shape:
//	    @property
//	    def area(self): ...
//
// runs as if it had been written
//
//	class Shape:
//	    @property
//	    @HOOK
//	    def area(self): ...
//
// where HOOK is a constant that the runtime replaces when it loads the module.
//
// A code object is known by its name and by the span of the definition that loads
// it, which is the same in the target's compiler and in ours.
package bytecode

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/pipeline/internal/store"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
)

//go:embed compile.py
var script string

// Module is what the target's compiler made of one file.
type Module struct {
	// Codes starts with the module's body.
	Codes []*Code
	// Packed has the marshalled code objects as python, python -O and python -OO need them; see pack.
	Packed []byte
	byKey  map[key]*Code
}

// Span is a first line, a last line, and the columns on them in bytes.
type Span [4]int32

type key struct {
	name string
	span Span
}

// Find returns the code object of a definition. It is nil for one that the target's
// compiler found to be unreachable.
func (m *Module) Find(name string, definition Span) *Code { return m.byKey[key{name, definition}] }

// Input is a module as it stands after the user's rules.
type Input struct {
	tree *dom.Tree
	form string // "source" or "tree", for compile.py
	text []byte
}

// Source stands for a tree that is still as it was parsed.
func Source(tree *dom.Tree) Input { return Input{tree, "source", []byte(tree.Source)} }

// Compile runs the target's compiler. If that refuses the module, the error is a *dom.Error.
// Its answer is kept in the cache, which may be nil.
func Compile(ctx context.Context, target *toolchain.Interpreter, input Input, cache *store.Store) (*Module, error) {
	entry, err := cache.Get(store.NewKey("bytecode", script, target.Version, target.Suffix, input.form, string(input.text)), func() ([]byte, error) {
		return ask(ctx, target, input)
	})
	if err != nil {
		return nil, err
	}
	return read(entry.Data, target, input)
}

func ask(ctx context.Context, target *toolchain.Interpreter, input Input) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, target.Executable, "-S", "-P", "-W", "ignore", "-c", script, input.form)
	command.Env = append(slices.DeleteFunc(slices.Clone(target.Environ), changesCompiler), "PYTHONHASHSEED=0")
	command.Stdin, command.Stderr = bytes.NewReader(input.text), &complaint
	output, err := command.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
		return nil, fmt.Errorf("%s: %s could not compile it (%w): %s", input.tree.Name, target.Executable, err, lines[len(lines)-1])
	}
	return output, nil
}

func read(output []byte, target *toolchain.Interpreter, input Input) (*Module, error) {
	var answer struct {
		Module
		// A level is empty if it equals the one before. compile.py describes the contents.
		Levels  [3][]byte
		Refusal *dom.Error
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		return nil, fmt.Errorf("%s: %s gave no bytecode: %w", input.tree.Name, target.Executable, err)
	}
	if answer.Refusal != nil {
		answer.Refusal.File = input.tree.Name
		return nil, answer.Refusal
	}
	module := &answer.Module
	module.byKey = make(map[key]*Code, len(module.Codes))
	for i, code := range module.Codes {
		code.Index, module.byKey[key{code.Name, code.Definition}] = i, code
	}
	module.Packed = pack(answer.Levels)
	return module, nil
}

// changesCompiler reports whether an environment variable could make the output depend on who builds.
func changesCompiler(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.HasPrefix(name, "PYTHON") && name != "PYTHONHOME" && name != "PYTHONPLATLIBDIR"
}

// pack returns where each level ends, in four bytes with the lowest first, and then all three as one
// block of S2. The later levels are mostly repeats of the first, and so take little room.
func pack(levels [3][]byte) (packed []byte) {
	var all []byte
	for _, level := range levels {
		all = append(all, level...)
		packed = binary.LittleEndian.AppendUint32(packed, uint32(len(all)))
	}
	return append(packed, s2.EncodeBest(nil, all)...)
}
