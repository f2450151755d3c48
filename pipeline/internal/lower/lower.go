// Package lower turns the core language that transforms/compiler leaves into IR.
//
// Each function and module body is a frame, lowered in one pass that emits
// operations in the order in which CPython evaluates them. Nothing here
// counts references or knows a type. Errors go to one pair of blocks for each
// protected region, and a large finally clause is emitted once, so the IR grows
// in step with the source.
//
// Code that runs once is not lowered, since its bytecode does as well: class bodies,
// and the scopes of type parameters and annotations. See package bytecode.
package lower

import (
	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/scope"
)

// Options describe the module and its target.
type Options struct {
	Name      string // dotted
	IsPackage bool
	Minor     int // of the target CPython
	// Bytecode gives each frame its layout. Without it the result can be studied, but not run.
	Bytecode *bytecode.Module
	// Hints has those of the build that the module is in. Without it the module stands alone.
	Hints *gather.Build
	// KeepsBytecode, if set, may give a reason to leave a function or the module's body interpreted.
	KeepsBytecode func(*scope.Scope) string
}

// lowering is what the frames of one module share.
type lowering struct {
	*survey
	options Options
	tree    *dom.Tree
	module  *ir.Module
	pool    *ir.Pool
	minor   int
	// codes has the functions lowered so far. Code that is emitted twice still
	// defines each of them once.
	codes map[identity]*code
}

// refusal carries an error out of the recursion.
type refusal struct{ err *dom.Error }

func (l *lowering) refuse(at *python.Node, format string, args ...any) {
	panic(refusal{l.tree.Errorf(at.Start, format, args...)})
}

// Module lowers a tree that compiler.Run has prepared. Its error is a *dom.Error.
func Module(tree *dom.Tree, options Options) (module *ir.Module, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case refusal:
			module, err = nil, fault.err
		default:
			panic(fault)
		}
	}()
	root := tree.Root.(*python.Node)
	module = &ir.Module{Name: options.Name, Minor: options.Minor, Methods: map[string]bool{}, Slots: map[string]bool{}}
	l := &lowering{options: options, tree: tree, module: module, pool: &module.Constants, minor: options.Minor, codes: map[identity]*code{}}
	if scope.Of(root) == nil {
		l.refuse(root, "the module's scopes have not been found")
	}
	if options.Hints == nil {
		l.options.Hints = gather.New(nil)
		l.options.Hints.Add(options.Name, scope.Of(root))
	}
	l.survey = surveyModule(root, options.Minor)
	l.compile(l.layoutOf(scope.Of(root), 1), func(f *frame) ir.Value {
		f.startAnnotations()
		f.statements(root.List(python.FBody))
		return f.none()
	})
	return module, nil
}
