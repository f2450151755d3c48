// Package calls makes calls cheaper where the callee is likely to be known.
//
// Each way starts with a guard that the callee is the expected code. The best is to inline
// it. The next is to call one of its typed versions directly, with numbers unboxed. A site
// with a few likely callees tests for each in turn. A builtin gets the form that its row in
// the table of builtins names, so `len(xs)` is a load. The callee may be in any module of the build.
package calls

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/pipeline/internal/specialize/core"
)

// Knowledge is of functions, both those of the build and builtins.
var Knowledge = core.Knowledge{Handlers: map[*ir.Prim]core.Handler{ir.Call: call, ir.CallMethod: call}}

var (
	callFunction = &ir.Prim{
		Name: "call_function", Args: ir.Takes(ir.Object), Rest: ir.Object, Needs: ir.Thread,
		Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(1), Direct: true,
	}
	// returnedNumber gives the number that the last direct call left beside its result.
	returnedNumber = map[core.Kind]*ir.Prim{core.Integer: ir.Computation("returned_int", ir.Int), core.Float: ir.Computation("returned_float", ir.Float)}
)

// mostTargets bounds the functions that one call site tests for. Those of up to largestSlight operations count as half, if they are inlined.
const mostTargets, largestSlight = 4, 4

func call(b *core.Builder, op *ir.Op) bool {
	callee := b.Operand(op.Args[0])
	args, known := b.ArgumentsOf(op)
	switch hint := callee.Hint.Sole(); {
	case !known:
	case callee.Kind != core.Unknown:
	case hint.Kind == hints.Builtin:
		isPositional := args.Keywords == nil || hint.Name == "enumerate" && len(args.Values) == 2 && slices.Equal(args.Keywords, []string{"start"})
		return isPositional && callBuiltin(b, op, callee, hint.Name, args.Values)
	case hint.Kind == hints.Func:
		return callKnown(b, op, callee, b.SourceOf(hint.Function), args) || callThroughEntry(b, op, callee, args)
	case !b.IsInlining():
		return callAnyOf(b, op, callee.Hint.Present()) || callThroughEntry(b, op, callee, args)
	}
	return false
}

func callKnown(b *core.Builder, op *ir.Op, callee *core.Value, target *core.Source, args core.Arguments) bool {
	params, ok := target.Bind(args)
	switch {
	case ok && b.CanInline(target):
		return b.Answer(op, b.Inline(target, b.Object(callee), params))
	case op.Prim == ir.CallMethod && (!ok || target.IsHook() || len(args.Values) == 0 || !core.IsHomeMade(args.Values[0])):
		// A subclass from elsewhere may override it.
		return !b.IsInlining() && callAnyOf(b, op, callee.Hint.Present())
	case ok && !b.IsInlining() && target.VersionFor(params) != nil:
		peels := mayPeel(b, target, params)
		if b.Emit(core.Require, b.IsCodeOf(b.Object(callee), target, peels)); peels {
			return callUnlessBaseCase(b, op, target.VersionFor(params), params)
		}
		return callDirectly(b, op, callee, target.VersionFor(params), params)
	}
	return false
}

// callThroughEntry calls what is likely to be some function of the build.
func callThroughEntry(b *core.Builder, op *ir.Op, callee *core.Value, args core.Arguments) bool {
	likely := callee.Hint.Present()
	isOther := func(hint *hints.Type) bool { return hint.Kind != hints.Func }
	if b.IsInlining() || args.Keywords != nil || len(likely) == 0 || slices.ContainsFunc(likely, isOther) {
		return false
	}
	objects := b.Objects(append([]*core.Value{callee}, args.Values...))
	b.RunsCode()
	return b.Answer(op, b.Owned(core.Unknown, b.Emit(callFunction, objects...)))
}

// callDirectly calls a typed version of a function whose code has been checked.
func callDirectly(b *core.Builder, op *ir.Op, callee *core.Value, target *core.Version, params []*core.Value) bool {
	b.FillDefaults(target.Source, b.Object(callee), params)
	unboxArguments(b, target, params)
	args := []ir.Value{b.Body.Symbol(ir.Address, ir.Symbol{Kind: ir.VersionSymbol, Func: target.Func, Index: target.Number}), b.Object(callee)}
	for slot, v := range params {
		switch {
		case target.Params[slot] == ir.Object:
			args = append(args, b.Object(v))
		case target.Escapes[slot]:
			args = append(args, b.BoxIfAny(v), v.Raw)
		default:
			args = append(args, b.Body.Null(), v.Raw)
		}
	}
	b.BeforeDirectCall(target)
	prim := ir.CallTyped
	if target.Result != ir.Object {
		prim = ir.CallTypedForNumber
	}
	result := b.Owned(core.Unknown, b.Emit(prim, args...))
	result.Large = target.IsWide && core.NumberIn(target.Hints.Result) == core.Integer
	if target.Result != ir.Object {
		result.Kind, result.Unsure = core.KindOfRaw(target.Result), true
		result.Raw, result.Bounds = b.Emit(returnedNumber[result.Kind]), core.BoundsOfKind(result.Kind)
	}
	return b.Answer(op, result)
}

// unboxArguments guards that the arguments are the numbers that a version takes.
func unboxArguments(b *core.Builder, target *core.Version, params []*core.Value) {
	for slot, v := range params {
		if of := target.Params[slot]; of != ir.Object {
			b.Expect(v, core.KindOfRaw(of))
		}
	}
}

// callAnyOf is a polymorphic call: it tests for each of a few functions before it makes a
// generic call. That pays where one of them is inlined, or takes or gives a number unboxed.
func callAnyOf(b *core.Builder, op *ir.Op, likely []*hints.Type) bool {
	var targets []*core.Source
	args, _ := b.ArgumentsOf(op)
	pays, slight := false, 0
	for _, hint := range likely {
		target := b.SourceOf(hint.Function)
		params, ok := target.Bind(args)
		if hint.Kind != hints.Func || !ok {
			return false
		}
		version := target.VersionFor(params)
		if isInlined := b.CanInline(target); isInlined || version != nil {
			targets, pays = append(targets, target), pays || isInlined || unboxes(version)
			if isInlined && target.Size() <= largestSlight {
				slight++
			}
		}
	}
	if len(targets)-slight/2 > mostTargets || !pays {
		return false
	}
	// An attempt to inline can be undone only until the first real call.
	slices.SortStableFunc(targets, func(x, y *core.Source) int { return rank(b, x) - rank(b, y) })
	var paths []*core.Path
	for _, target := range targets {
		others := b.Fork(ir.Branch, b.IsCodeOf(b.Object(b.Operand(op.Args[0])), target, b.CanInline(target)))
		args, _ = b.ArgumentsOf(op)
		if params, _ := target.Bind(args); b.CanInline(target) {
			b.Answer(op, b.InlineOneOf(target, b.Object(b.Operand(op.Args[0])), params))
		} else {
			callDirectly(b, op, b.Operand(op.Args[0]), target.VersionFor(params), params)
		}
		if b.GaveUp {
			return true
		}
		b.DropSpentTemps()
		paths, b.Path = append(paths, b.Path), others
	}
	b.StopInlining()
	if len(targets) == len(likely) {
		b.MarkCold()
	}
	b.Generic(op)
	b.DropSpentTemps()
	b.Meet(append(paths, b.Path))
	return true
}

func rank(b *core.Builder, target *core.Source) int {
	if b.CanInline(target) {
		return 0
	}
	return 1
}

func unboxes(v *core.Version) bool {
	return v.Result != ir.Object || slices.ContainsFunc(v.Params, func(of ir.Type) bool { return of != ir.Object })
}
