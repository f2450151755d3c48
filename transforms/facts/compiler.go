package facts

import (
	"github.com/pleach/pleach/transforms/facts/internal/infer"
	"github.com/pleach/pleach/transforms/facts/internal/prove"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/facts/internal/resolve"
	"github.com/pleach/pleach/transforms/scope"
)

// This file is what the compiler uses. It is unstable.

// Source is one module of a build.
type Source struct {
	// Name is dotted, or "" for a module whose imports are not to be followed.
	Name      string
	IsPackage bool
	// Scope is what [scope.Analyze] gave for its tree.
	Scope *scope.Scope
	// Observed is what a profile saw of it, or nil.
	Observed *Observed
}

// Prepare notes on the nodes of some modules all that the compiler reads. Their types are
// inferred together, so a [Type] may name a function or class of any of them.
//
// The compiler checks each name at run time, so here "import *" is taken to hide none.
// Its @pure is stricter than that of [Python]: it holds whatever other code does
// to the module's globals or the builtins, and so needs no guard.
func Prepare(modules ...Source) {
	if len(modules) == 0 {
		return
	}
	var units []infer.Unit
	for _, m := range modules {
		graph := reach.Build(m.Scope, true)
		resolve.New(graph).Annotate(m.Scope.Node)
		prove.NoteProofs(graph)
		units = append(units, infer.Unit{Name: m.Name, IsPackage: m.IsPackage, Graph: graph, Observed: m.Observed})
	}
	program := infer.Link(units...)
	infer.Types(program, infer.Classes(program), false)
}

type (
	// Type is a likely type: a hint, which only a check at run time can confirm.
	Type = infer.Type
	// Kind is the outermost part of a [Type].
	Kind = infer.Kind
	// Class describes a class as written.
	Class = infer.Class
	// Observed is the types that a profile saw in one module.
	Observed = infer.Observed
	// ObservedFunction is those of one function.
	ObservedFunction = infer.ObservedFunction
)

// The kinds of type.
const (
	Unknown   = infer.Unknown
	None      = infer.None
	Bool      = infer.Bool
	Int       = infer.Int
	Float     = infer.Float
	Str       = infer.Str
	Bytes     = infer.Bytes
	Range     = infer.Range
	List      = infer.List
	Set       = infer.Set
	Dict      = infer.Dict
	Tuple     = infer.Tuple
	Instance  = infer.Instance
	Function  = infer.Function
	Method    = infer.Method
	ClassType = infer.ClassType
	Generator = infer.Generator
	Module    = infer.Module
	Builtin   = infer.Builtin
	Other     = infer.Other
	Union     = infer.Union
)

// Likely types and classes, which package infer documents.
var (
	TypeOf         = infer.TypeOf
	TypeOfConstant = infer.TypeOfConstant
	SetType        = infer.SetType
	ResultOf       = infer.ResultOf
	VariableType   = infer.VariableType
	ModuleOf       = infer.ModuleOf
	ClassOf        = infer.ClassOf
)

// Proofs that need no guard, which package prove documents.
var (
	Truth      = prove.Truth
	PositionOf = prove.PositionOf
	IsInteger  = prove.IsInteger
)
