// Package gather makes hints of what inference has noted on syntax trees and of
// what a profile recorded. It is the only part of the back end that reads either.
//
// A profile comes in twice. Its types seed inference, so that they spread to every
// expression that they lead to. And its counts, its signatures and the types that
// it saw at a site are given as they are.
package gather

import (
	"sync"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// Build gives the hints of the modules that are compiled together. It makes each when it
// is first asked for, from any module's tree, so all must be added and desugared by then.
type Build struct {
	mutex     sync.Mutex
	profile   hints.Profile
	modules   map[*scope.Scope]string
	profiled  map[*scope.Scope]*hints.FunctionProfile
	byName    map[string]*scope.Scope // as module:qualname
	types     map[*facts.Type]*hints.Type
	functions map[*scope.Scope]*hints.Function
	classes   map[*facts.Class]*hints.Class
}

// New starts a build. The profile may be nil.
func New(profile hints.Profile) *Build {
	return &Build{
		profile: profile, modules: map[*scope.Scope]string{}, profiled: map[*scope.Scope]*hints.FunctionProfile{}, byName: map[string]*scope.Scope{},
		types: map[*facts.Type]*hints.Type{}, functions: map[*scope.Scope]*hints.Function{}, classes: map[*facts.Class]*hints.Class{},
	}
}

// Add enters a module, by its dotted name and its outermost scope.
func (b *Build) Add(name string, module *scope.Scope) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for pending := []*scope.Scope{module}; len(pending) > 0; pending = append(pending[1:], pending[0].Children...) {
		b.modules[pending[0]], b.byName[name+":"+pending[0].QualName] = name, pending[0]
	}
	if profiled := b.profile[name]; profiled != nil {
		for s, key := range Keys(module) {
			b.profiled[s] = profiled.Functions[key]
		}
	}
}

// TypeOf returns the likely type of an expression, a target or a parameter, which may be nil.
func (b *Build) TypeOf(n *python.Node) *hints.Type { return b.TypeAt(n, nil, nil) }

// TypeAt is TypeOf for an expression at a site of a function, which a profile may have seen.
func (b *Build) TypeAt(n *python.Node, function *scope.Scope, site func() hints.Site) *hints.Type {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	inferred := b.convert(facts.TypeOf(n))
	if profiled := b.profiled[function]; profiled != nil && len(profiled.Sites) > 0 && inferred.Open {
		if seen := b.resolve(usual(profiled.Sites[site()]), false); seen.Kind != hints.Unknown {
			return seen
		}
	}
	return inferred
}

var kinds = map[facts.Kind]hints.Kind{
	facts.None: hints.None, facts.Bool: hints.Bool, facts.Int: hints.Int, facts.Float: hints.Float, facts.Str: hints.Str,
	facts.Bytes: hints.Bytes, facts.Range: hints.Range, facts.List: hints.List, facts.Set: hints.Set, facts.Dict: hints.Dict,
	facts.Tuple: hints.Tuple, facts.Instance: hints.Instance, facts.Function: hints.Func, facts.Method: hints.Method,
	facts.ClassType: hints.ClassType, facts.Generator: hints.Generator, facts.Module: hints.Module, facts.Builtin: hints.Builtin,
	facts.Other: hints.Other, facts.Union: hints.Union,
}

func (b *Build) convert(t *facts.Type) *hints.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == facts.Unknown:
		return hints.Nothing
	case b.types[t] != nil:
		return b.types[t]
	}
	made := &hints.Type{Kind: kinds[t.Kind], Open: t.Open, Name: t.Name, Fields: t.Fields}
	b.types[t] = made
	made.Elem, made.Key, made.Function, made.Class = b.convert(t.Elem), b.convert(t.Key), b.function(t.Func), b.class(t.Class)
	for _, item := range t.Items {
		made.Items = append(made.Items, b.convert(item))
	}
	for _, member := range t.Members {
		made.Members = append(made.Members, b.convert(member))
	}
	return made
}

// Function returns the hints of a scope's code.
func (b *Build) Function(s *scope.Scope) *hints.Function {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.function(s)
}

func (b *Build) function(s *scope.Scope) *hints.Function {
	if s == nil || b.functions[s] != nil {
		return b.functions[s]
	}
	made := &hints.Function{Module: b.modules[s], QualName: s.QualName}
	b.functions[s] = made
	made.Result, made.Class = b.convert(facts.TypeOf(s.Node)), b.class(facts.ClassOf(s.Parent))
	if profiled := b.profiled[s]; profiled != nil {
		made.Profiled, made.Calls = true, profiled.Calls
		made.Signatures, made.HasOtherCalls = b.signatures(profiled)
		made.Seldom, made.Lines = profiled.Seldom, profiled.Lines
	}
	return made
}
