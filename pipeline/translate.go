package pipeline

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/annotate"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/cgen"
	"github.com/pleach/pleach/pipeline/internal/cruntime"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/lower"
	"github.com/pleach/pleach/pipeline/internal/refcount"
	"github.com/pleach/pleach/pipeline/internal/selection"
	"github.com/pleach/pleach/pipeline/internal/specialize"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/compiler"
	"github.com/pleach/pleach/transforms/scope"
)

type translateOptions struct {
	Module    string // dotted
	IsPackage bool
	Target    *toolchain.Interpreter
	// Source is the file as it was read.
	Source []byte
	// Rules run before the compiler's own.
	Rules []*transforms.Phase
	// Profile is what runs of the program showed, or nil.
	Profile hints.Profile
	// EmitIR asks for the IR's text instead of C.
	EmitIR bool
	// ForReading asks for C in one file. DebugInfo ties it to the lines of the source.
	ForReading, DebugInfo bool
	// Notes, if set, is told what becomes of each line.
	Notes *annotate.Notes
	// Timing, if set, is told how long each stage took.
	Timing func(stage string, took time.Duration)
}

type translation struct {
	C  cgen.Output
	IR string
}

// translate turns a parsed module into C. It changes the tree.
func translate(ctx context.Context, tree *dom.Tree, options translateOptions) (*translation, error) {
	result := &translation{}
	front := compiler.Options{Minor: options.Target.Minor, Rules: options.Rules, Timing: options.Timing}
	back := cgen.Options{Source: options.Source, IsPackage: options.IsPackage, RuntimeVersion: cruntime.Version(), InOnePart: options.ForReading, LineDirectives: options.DebugInfo}
	if options.Notes != nil {
		front.Trace, back.Trace = options.Notes.RuleFired, options.Notes.WroteC
	}
	input := bytecode.Source(tree)
	front.Rewritten = func() { input = bytecode.Tree(tree) }
	if err := compiler.Run(tree, front); err != nil {
		return nil, err
	}

	var module *ir.Module
	stages := []struct {
		name string
		run  func() error
	}{
		{"bytecode", func() (err error) {
			back.Bytecode, err = bytecode.Compile(ctx, options.Target, input)
			return err
		}},
		{"lower", func() (err error) {
			module, err = lower.Module(tree, lower.Options{Name: options.Module, IsPackage: options.IsPackage, Minor: options.Target.Minor, Bytecode: back.Bytecode,
				KeepsBytecode: coldCode(options.Profile[options.Module], scope.Of(tree.Root.(*python.Node)))})
			return err
		}},
		{"verify", func() error { return eachVersion(tree, module, (*ir.Func).Verify) }},
		{"bindings", func() error {
			return eachVersion(tree, module, infallible(flow.DropIdleChecks, flow.MarkHot, flow.Tidy))
		}},
		{"specialize", func() error {
			// The general versions alone tell whether a fault is in typed code.
			if os.Getenv("PLEACH_GENERAL") != "" {
				return nil
			}
			specialize.Modules(module)
			return eachVersion(tree, module, (*ir.Func).Verify)
		}},
		{"select", func() error {
			defer options.Notes.Selected(module)
			return eachVersion(tree, module, infallible(selection.For(module)))
		}},
		{"refcount", func() error { return eachVersion(tree, module, refcount.Run) }},
		{"emit", func() error {
			if options.EmitIR {
				result.IR = module.String()
			} else {
				result.C = cgen.Write(module, back)
			}
			return nil
		}},
	}
	for _, stage := range stages {
		start := time.Now()
		if err := stage.run(); err != nil {
			return nil, err
		}
		if options.Timing != nil {
			options.Timing(stage.name, time.Since(start))
		}
	}
	return result, nil
}

// eachVersion runs a pass on every function and on its typed versions. A pass
// fails only on IR that is wrong, which is never the user's fault.
func eachVersion(tree *dom.Tree, module *ir.Module, pass func(*ir.Func) error) error {
	for _, f := range module.Funcs {
		if !f.HasBlocks() {
			continue
		}
		for _, body := range f.Bodies() {
			if err := pass(body); err != nil {
				return &dom.Error{File: tree.Name, Line: max(f.FirstLine, 1), Col: 1, Message: fmt.Sprintf("internal error in pleach: %v", err)}
			}
		}
	}
	return nil
}

func infallible(passes ...func(*ir.Func)) func(*ir.Func) error {
	return func(f *ir.Func) error {
		for _, pass := range passes {
			pass(f)
		}
		return nil
	}
}
