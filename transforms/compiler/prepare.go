package compiler

import (
	"cmp"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// Module is one of the modules of a build.
type Module struct {
	Tree *dom.Tree
	// Name is dotted.
	Name      string
	IsPackage bool
	// Observed is what a profile saw of it, or nil.
	Observed *facts.Observed
}

// preparedNote marks a root that has been through the stages before desugar.
const preparedNote = "compiler.prepared"

// Prepare takes the modules of a build through the stages before desugar, and infers their
// types together. [Run] then goes on from there with each. The result has an error for
// each module, which is nil unless it is faulty and so was left out.
func Prepare(modules []Module, options Options) []error {
	faults, minor := make([]error, len(modules)), cmp.Or(options.Minor, newestMinor)
	var sources []facts.Source
	for i, m := range modules {
		var module *scope.Scope
		if module, faults[i] = check(m.Tree, minor, options); faults[i] == nil {
			m.Tree.Root.Head().SetNote(preparedNote, true)
			sources = append(sources, facts.Source{Name: m.Name, IsPackage: m.IsPackage, Scope: module, Observed: m.Observed})
		}
	}
	noteFacts(sources...)
	return faults
}

func noteFacts(sources ...facts.Source) {
	facts.Prepare(sources...)
	for _, source := range sources {
		notePossibleArrays(source.Scope.Node)
	}
}

func check(tree *dom.Tree, minor int, options Options) (*scope.Scope, error) {
	// This refuses rules for another language.
	if _, err := listStages(tree, options); err != nil {
		return nil, err
	}
	for _, phase := range options.Rules {
		if _, err := phase.Run(tree, transforms.Options{Sequential: options.Sequential, Trace: options.Trace}); err != nil {
			return nil, err
		}
	}
	if err := python.CheckVersion(tree, minor); err != nil {
		return nil, err
	}
	return scope.Analyze(tree, minor)
}
