// Package compiler turns a module into the small core language that is lowered to
// native code. It does so with ordinary rules, which are in rules/*.yml, a topic a file.
//
// Scopes and facts are found once, on the module as it was written, and ride along on
// the nodes. Two phases follow, each of which is one walk. The first, desugar, leaves no
// node that [Sugar] selects:
//
//	assert ready, "too soon"      if $debug():
//	                                  if ready:
//	                                      pass
//	                                  else:
//	                                      $raise_assertion("too soon")
//
// The second, optimize, makes what is left cheaper. A call with a dollar is an
// intrinsic, which lowering turns into a primitive; notation.go has the rest of what
// these rules can write beyond Python. Nothing here is particular to one rule but the
// three functions in compute.go, which work out constants.
//
// The package serves pleach's commands and is unstable: any release may change it.
package compiler

import (
	"fmt"
	"slices"
	"time"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// Options adjust one run.
type Options struct {
	// Minor is that of the target CPython. 0 means the newest.
	Minor int
	// Rules are the user's, and run first.
	Rules []*transforms.Phase
	// Until names the last phase or rule to run. "" runs them all.
	Until string
	// Sequential makes one walk for each rule. The result is the same.
	Sequential bool
	// Trace is told of each match, with its offsets, in no fixed order.
	Trace func(rule string, start, end int32)
	// Timing is told how long each stage took.
	Timing func(stage string, took time.Duration)
}

const newestMinor = 15

// factsStage is the last before the compiler's own rules.
const factsStage = "facts"

// stage is one step of [Run]. A phase of rules has no run of its own.
type stage struct {
	name  string
	phase *transforms.Phase
	run   func() error
}

// Run takes a parsed module to the core language, in place. A fault in the module
// is a *dom.Error.
func Run(tree *dom.Tree, options Options) error {
	if options.Minor == 0 {
		options.Minor = newestMinor
	}
	stages, err := listStages(tree, options)
	if err != nil {
		return err
	}
	for _, s := range stages {
		start := time.Now()
		if s.phase == nil {
			err = s.run()
		} else {
			settings := transforms.Options{Sequential: options.Sequential, Trace: options.Trace}
			if s.phase.Rule(options.Until) != nil {
				settings.Until = options.Until
			}
			_, err = s.phase.Run(tree, settings)
		}
		if err != nil {
			return err
		}
		if options.Timing != nil {
			options.Timing(s.name, time.Since(start))
		}
	}
	return nil
}

func listStages(tree *dom.Tree, options Options) ([]stage, error) {
	own, err := Phases(options.Minor)
	if err != nil {
		return nil, err
	}
	var stages []stage
	for _, phase := range options.Rules {
		if phase.Language != transforms.Python() {
			return nil, fmt.Errorf("%s: the rules of a build must be for python, not %s", phase.Name, phase.Language.Name)
		}
		stages = append(stages, stage{name: "rules", phase: phase})
	}
	var module *scope.Scope
	stages = append(stages,
		stage{name: "version", run: func() error { return python.CheckVersion(tree, options.Minor) }},
		stage{name: "scopes", run: func() (err error) { module, err = scope.Analyze(tree, options.Minor); return err }},
		stage{name: factsStage, run: func() error { noteFacts(facts.Source{Scope: module}); return nil }},
	)
	if tree.Root.Head().Note(preparedNote) != nil {
		stages = nil
	}
	for _, phase := range own {
		stages = append(stages, stage{name: phase.Name, phase: phase})
	}
	if options.Until == "" {
		return stages, nil
	}
	last := slices.IndexFunc(stages, func(s stage) bool {
		return s.name == options.Until || s.phase != nil && (s.phase.Name == options.Until || s.phase.Rule(options.Until) != nil)
	})
	if last < 0 {
		return nil, fmt.Errorf("no rule or phase is named %q; the compiler's phases are desugar and optimize", options.Until)
	}
	return stages[:last+1], nil
}
