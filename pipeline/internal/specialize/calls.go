package specialize

import (
	"slices"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/pipeline/internal/ir"
)

// callsKnowledge is of functions, both those of the build and builtins.
var callsKnowledge = knowledge{Handlers: map[*ir.Prim]handler{ir.Call: (*builder).call, ir.CallMethod: (*builder).call}}

var (
	callFunction = &ir.Prim{
		Name: "call_function", Args: ir.Takes(ir.Object), Rest: ir.Object, Needs: ir.Thread,
		Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(1), Direct: true,
	}
	// returnedNumber gives the number that the last direct call left beside its result.
	returnedNumber = map[kind]*ir.Prim{integer: ir.Computation("returned_int", ir.Int), float: ir.Computation("returned_float", ir.Float)}
)

// mostTargets bounds the functions that one call site tests for.
const mostTargets = 3

func (b *builder) call(op *ir.Op) bool {
	callee := b.operand(op.Args[0])
	args, known := b.argumentsOf(op)
	switch hint := callee.hint.Sole(); {
	case !known:
	case callee.kind != unknown:
	case hint.Kind == hints.Builtin:
		isPositional := args.keywords == nil || hint.Name == "enumerate" && len(args.values) == 2 && slices.Equal(args.keywords, []string{"start"})
		return isPositional && b.callBuiltin(op, callee, hint.Name, args.values)
	case hint.Kind == hints.Func:
		return b.callKnown(op, callee, b.sourceOf(hint.Function), args) || b.callThroughEntry(op, callee, args)
	case !b.isInlining():
		return b.callAnyOf(op, callee.hint.Present()) || b.callThroughEntry(op, callee, args)
	}
	return false
}

func (b *builder) callKnown(op *ir.Op, callee *value, target *source, args arguments) bool {
	params, ok := target.bind(args)
	switch {
	case ok && b.canInline(target):
		return b.answer(op, b.inline(target, b.object(callee), params))
	case op.Prim == ir.CallMethod && (!ok || target.isHook() || len(args.values) == 0 || !isHomeMade(args.values[0])):
		// A subclass from elsewhere may override it.
		return !b.isInlining() && b.callAnyOf(op, callee.hint.Present())
	case ok && !b.isInlining() && target.versionFor(params) != nil:
		b.emit(require, b.isCodeOf(b.object(callee), target))
		if b.mayPeel(target, params) {
			return b.callUnlessBaseCase(op, target.versionFor(params), params)
		}
		return b.callDirectly(op, callee, target.versionFor(params), params)
	}
	return false
}

// callThroughEntry calls what is likely to be some function of the module.
func (b *builder) callThroughEntry(op *ir.Op, callee *value, args arguments) bool {
	likely := callee.hint.Present()
	isOther := func(hint *hints.Type) bool { return hint.Kind != hints.Func }
	if b.isInlining() || args.keywords != nil || len(likely) == 0 || slices.ContainsFunc(likely, isOther) {
		return false
	}
	objects := b.objects(append([]*value{callee}, args.values...))
	b.beforeCall()
	return b.answer(op, b.owned(unknown, b.emit(callFunction, objects...)))
}

// callDirectly calls a typed version of a function whose code has been checked.
func (b *builder) callDirectly(op *ir.Op, callee *value, target *version, params []*value) bool {
	b.fillDefaults(target.source, b.object(callee), params)
	b.unboxArguments(target, params)
	args := []ir.Value{b.f.Symbol(ir.Address, ir.Symbol{Kind: ir.VersionSymbol, Func: target.Func, Index: target.number}), b.object(callee)}
	for slot, v := range params {
		switch {
		case target.params[slot] == ir.Object:
			args = append(args, b.object(v))
		case target.escapes[slot]:
			args = append(args, b.boxIfAny(v), v.raw)
		default:
			args = append(args, b.f.Null(), v.raw)
		}
	}
	b.beforeDirectCall(target)
	b.called = append(b.called, target)
	prim := ir.CallTyped
	if target.result != ir.Object {
		prim = ir.CallTypedForNumber
	}
	result := b.owned(unknown, b.emit(prim, args...))
	result.large = target.isWide && numberIn(target.Hints.Result) == integer
	if target.result != ir.Object {
		result.kind, result.unsure = kindOfRaw(target.result), true
		result.raw, result.bounds = b.emit(returnedNumber[result.kind]), boundsOfKind(result.kind)
	}
	return b.answer(op, result)
}

// unboxArguments guards that the arguments are the numbers that a version takes.
func (b *builder) unboxArguments(target *version, params []*value) {
	for slot, v := range params {
		if of := target.params[slot]; of != ir.Object {
			b.expect(v, kindOfRaw(of))
		}
	}
}

// callAnyOf tests for each of a few functions before it makes a generic call,
// where that saves boxing a number.
func (b *builder) callAnyOf(op *ir.Op, likely []*hints.Type) bool {
	var targets []*version
	args, _ := b.argumentsOf(op)
	for _, hint := range likely {
		target := b.sourceOf(hint.Function)
		params, ok := target.bind(args)
		if hint.Kind != hints.Func || !ok || target.versionFor(params) == nil {
			return false
		}
		targets = append(targets, target.versionFor(params))
	}
	unboxes := func(v *version) bool {
		return v.result != ir.Object || slices.ContainsFunc(v.params, func(of ir.Type) bool { return of != ir.Object })
	}
	if len(targets) > mostTargets || !slices.ContainsFunc(targets, unboxes) {
		return false
	}
	b.mayInline = false
	var paths []*path
	for _, target := range targets {
		others := b.fork(ir.Branch, b.isCodeOf(b.object(b.operand(op.Args[0])), target.source))
		args, _ = b.argumentsOf(op)
		params, _ := target.bind(args)
		b.callDirectly(op, b.operand(op.Args[0]), target, params)
		b.dropSpentTemps()
		paths, b.path = append(paths, b.path), others
	}
	b.block.Hot = false
	b.generic(op)
	b.dropSpentTemps()
	b.meet(append(paths, b.path))
	return true
}
