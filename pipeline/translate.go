package pipeline

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/bytecode"
	"github.com/pleach/pleach/pipeline/internal/cgen"
	"github.com/pleach/pleach/pipeline/internal/cruntime"
	"github.com/pleach/pleach/pipeline/internal/flow"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/hints/gather"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/lower"
	"github.com/pleach/pleach/pipeline/internal/project"
	"github.com/pleach/pleach/pipeline/internal/refcount"
	"github.com/pleach/pleach/pipeline/internal/selection"
	"github.com/pleach/pleach/pipeline/internal/specialize"
	"github.com/pleach/pleach/pipeline/internal/toolchain"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/compiler"
	"github.com/pleach/pleach/transforms/scope"
)

// step is one stage of the way from source to C. It takes either each module, or each group of
// modules at once. It is done for all of them before the next begins, because a module's hints
// and inlined code come from the others.
type step struct {
	// name is for --timings, and is "" for a step that reports its own.
	name     string
	ofModule func(*translation) error
	ofGroup  func([]*translation) error
}

// frontEnd finds every fault of the user's. It goes on with the modules that have none, so that one build reports them all.
var frontEnd = []step{
	{name: "parse", ofModule: (*translation).parse},
	{name: "rules", ofModule: (*translation).applyRules},
	{name: "facts", ofGroup: inferTypes},
	{ofModule: (*translation).desugarAndOptimize},
	{name: "bytecode", ofModule: (*translation).compileBytecode},
}

var backEnd = []step{
	{name: "hints", ofGroup: gatherHints},
	{name: "lower", ofModule: (*translation).lower},
	{name: "verify", ofModule: onEachVersion((*ir.Func).Verify)},
	{name: "bindings", ofModule: onEachVersion(infallible(flow.DropIdleChecks, flow.MarkHot, flow.Tidy))},
	{name: "specialize", ofGroup: makeTypedVersions},
	{name: "verify", ofModule: onEachVersion((*ir.Func).Verify)},
	{name: "select", ofModule: (*translation).selectPrimitives},
	{name: "refcount", ofModule: onEachVersion(refcount.Run)},
	{name: "emit", ofModule: (*translation).emit},
}

// translation is what the steps pass on to each other of one module.
type translation struct {
	*unit
	ctx   context.Context
	build *build
	fault error

	tree     *dom.Tree
	input    bytecode.Input
	bytecode *bytecode.Module
	// profiles and likely are those of its group.
	profiles hints.Profile
	likely   *gather.Build
	module   *ir.Module
}

// translateToC takes the modules that the cache lacks, and the others of their groups, from source to C or IR.
func translateToC(ctx context.Context, b *build) error {
	for _, phase := range b.Rules {
		if phase.Language.Schema != python.Schema {
			return fmt.Errorf("%s: these rules are for %s, not Python", phase.Name, phase.Language.Name)
		}
	}
	faults := map[*unit]error{}
	for _, batch := range b.batches() {
		groups := make([][]*translation, len(batch))
		for i, group := range batch {
			for _, u := range group {
				groups[i] = append(groups[i], &translation{unit: u, ctx: ctx, build: b})
			}
		}
		for i, s := range slices.Concat(frontEnd, backEnd) {
			if i >= len(frontEnd) && len(faults) > 0 {
				break
			}
			b.take(ctx, s, groups)
			for _, t := range slices.Concat(groups...) {
				if t.fault != nil {
					faults[t.unit] = t.fault
				}
			}
		}
	}
	inOrder := make([]error, len(b.units))
	for i, u := range b.units {
		inOrder[i] = faults[u]
	}
	return errors.Join(inOrder...)
}

// take does one step in parallel, for the modules that have no fault so far.
func (b *build) take(ctx context.Context, s step, groups [][]*translation) {
	jobs := map[*unit][]*translation{}
	var leaders []*unit
	for _, group := range groups {
		group = slices.DeleteFunc(slices.Clone(group), func(t *translation) bool { return t.fault != nil })
		size := 1
		if s.ofGroup != nil {
			size = max(1, len(group))
		}
		for job := range slices.Chunk(group, size) {
			jobs[job[0].unit], leaders = job, append(leaders, job[0].unit)
		}
	}
	_ = b.each(ctx, leaders, func(leader *unit) (err error) {
		job := jobs[leader]
		defer func(start time.Time) {
			if cause := recover(); cause != nil {
				err = internalError(leader.Source, cause)
			}
			if err != nil {
				job[0].fault = err
			}
			if s.name != "" {
				b.timeSince(s.name, start)
			}
		}(time.Now())
		if s.ofGroup != nil {
			return s.ofGroup(job)
		}
		return s.ofModule(job[0])
	})
}

func internalError(file string, fault any) error {
	if os.Getenv("PLEACH_DEBUG") != "" {
		return fmt.Errorf("%s: internal error: %v\n%s", file, fault, debug.Stack())
	}
	return fmt.Errorf("%s: internal error: %v; this is a bug in pleach, and PLEACH_DEBUG=1 shows where", file, fault)
}

func (t *translation) parse() (err error) {
	t.tree, err = python.Parse(t.Source, t.text)
	return err
}

// traceRules returns what is to be told of each rule that fires, or nil.
func (t *translation) traceRules() func(rule string, start, end int32) {
	if t.notes == nil {
		return nil
	}
	return t.notes.RuleFired
}

// applyRules runs the user's. The target's own compiler is given the module as they leave it.
func (t *translation) applyRules() error {
	changed := false
	t.tree.Workspace = &t.build.workspace
	for _, phase := range t.build.Rules {
		result, err := phase.Run(t.tree, transforms.Options{Trace: t.traceRules()})
		if err != nil {
			return err
		}
		changed = changed || result.Changed
	}
	if t.input = bytecode.Source(t.tree); changed {
		t.input = bytecode.Tree(t.tree)
	}
	return nil
}

func inferTypes(group []*translation) error {
	b, units := group[0].build, make([]*unit, len(group))
	for i, t := range group {
		units[i] = t.unit
	}
	profiles, modules := b.hintsFor(units), make([]compiler.Module, len(group))
	for i, t := range group {
		t.profiles, t.profile = profiles, profiles[t.Name]
		modules[i] = compiler.Module{Tree: t.tree, Name: t.Name, IsPackage: t.IsPackage, Observed: gather.Observed(t.profile)}
	}
	for i, fault := range compiler.Prepare(modules, compiler.Options{Minor: b.target.Minor}) {
		group[i].fault = fault
	}
	return nil
}

func (t *translation) desugarAndOptimize() error {
	return compiler.Run(t.tree, compiler.Options{Minor: t.build.target.Minor, Trace: t.traceRules(), Timing: t.build.timed})
}

func (t *translation) compileBytecode() (err error) {
	t.bytecode, err = bytecode.Compile(t.ctx, t.build.target, t.input, t.build.moduleCache())
	return err
}

func (t *translation) scope() *scope.Scope { return scope.Of(t.tree.Root.(*python.Node)) }

func gatherHints(group []*translation) error {
	likely := gather.New(group[0].profiles)
	for _, t := range group {
		t.likely = likely
		likely.Add(t.Name, t.scope())
	}
	return nil
}

func (t *translation) lower() (err error) {
	t.module, err = lower.Module(t.tree, lower.Options{
		Name: t.Name, IsPackage: t.IsPackage, Minor: t.build.target.Minor, Bytecode: t.bytecode, Hints: t.likely,
		KeepsBytecode: coldCode(t.profile, t.scope()),
	})
	return err
}

func makeTypedVersions(group []*translation) error {
	// The general versions alone tell whether a fault is in typed code.
	if os.Getenv("PLEACH_GENERAL") == "" {
		modules := make([]*ir.Module, len(group))
		for i, t := range group {
			modules[i] = t.module
		}
		specialize.Modules(modules...)
	}
	return nil
}

func (t *translation) selectPrimitives() error {
	defer t.notes.Selected(t.module)
	return onEachVersion(infallible(selection.For(t.module)))(t)
}

// emit writes the module's text to a file, so that memory does not grow with the number of modules.
func (t *translation) emit() (err error) {
	if !t.isPending() {
		return nil
	}
	b := t.build
	options := cgen.Options{Source: t.text, RequiresSource: b.RequireSources, IsPackage: t.IsPackage, Bytecode: t.bytecode, RuntimeVersion: cruntime.Version()}
	if t.notes != nil {
		options.Trace = t.notes.WroteC
	}
	var text bytes.Buffer
	switch b.Emit {
	case "ir":
		text.WriteString("# " + project.TextMark + "\n\n" + t.module.String())
	case "c":
		options.InOnePart = true
		text.WriteString(cgen.Write(t.module, options).String())
	default:
		options.LineDirectives = b.compiler.WantsDebugInfo()
		err = gob.NewEncoder(&text).Encode(toolchain.Code(cgen.Write(t.module, options)))
	}
	if err == nil {
		t.translated, err = b.keep(text.Bytes())
	}
	return err
}

// onEachVersion runs a pass on every function of a module and on its typed versions. A pass
// fails only on IR that is wrong, which is never the user's fault.
func onEachVersion(pass func(*ir.Func) error) func(*translation) error {
	return func(t *translation) error {
		for _, f := range t.module.Funcs {
			if !f.HasBlocks() {
				continue
			}
			for _, body := range f.Bodies() {
				if err := pass(body); err != nil {
					return &dom.Error{File: t.Source, Line: max(f.FirstLine, 1), Col: 1, Message: fmt.Sprintf("internal error in pleach: %v", err)}
				}
			}
		}
		return nil
	}
}

func infallible(passes ...func(*ir.Func)) func(*ir.Func) error {
	return func(f *ir.Func) error {
		for _, pass := range passes {
			pass(f)
		}
		return nil
	}
}
