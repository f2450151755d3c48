package facts

import (
	"github.com/pleach/pleach/transforms/facts/internal/infer"
	"github.com/pleach/pleach/transforms/facts/internal/prove"
)

// This file is what the compiler reads of a tree that [Prepare] has seen. It is unstable.

type (
	// Type is a likely type: a hint, which only a check at run time can confirm.
	Type = infer.Type
	// Kind is the outermost part of a [Type].
	Kind = infer.Kind
	// Class describes a class of the module as written.
	Class = infer.Class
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
	ClassOf        = infer.ClassOf
)

// Proofs that need no guard, which package prove documents.
var (
	Truth     = prove.Truth
	IsInteger = prove.IsInteger
)
