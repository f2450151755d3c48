package specialize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/pipeline/internal/ir"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

// mostTargets bounds the functions that one call site tests for.
const mostTargets = 3

func (p *plan) sourceOf(def *scope.Scope) *source {
	if def == nil {
		return nil
	}
	return p.byNode[def.Node]
}

// arguments are those of a call. The last are named by keywords.
type arguments struct {
	values   []*value
	keywords []string
}

// argumentsOf returns false if it is not known whether there is a self.
func (b *builder) argumentsOf(op *ir.Op) (args arguments, known bool) {
	args.values = b.operands(op.Args[2:])
	if op.Prim == ir.CallMethod {
		if self := args.values[0]; self.kind == null {
			args.values = args.values[1:]
		} else if self.kind == unknown && self.mayLack {
			return args, false
		}
	}
	if names := b.frame().source.Values[op.Args[1]].Constant; names != nil {
		for _, name := range names.Items {
			args.keywords = append(args.keywords, name.Text)
		}
	}
	return args, true
}

func (b *builder) call(op *ir.Op) bool {
	callee := b.operand(op.Args[0])
	args, known := b.argumentsOf(op)
	switch hint := sole(callee.hint); {
	case !known:
	case callee.kind == nativeMethod:
		return args.keywords == nil && b.callNative(op, callee.names[0], args.values)
	case callee.kind != unknown && callee.kind != virtualInstance:
	case hint.Kind == facts.Builtin:
		isPositional := args.keywords == nil || hint.Name == "enumerate" && len(args.values) == 2 && slices.Equal(args.keywords, []string{"start"})
		return isPositional && b.callBuiltin(op, callee, hint.Name, args.values)
	case hint.Kind == facts.ClassType:
		return b.construct(op, callee, hint.Class, args)
	case hint.Kind == facts.Function:
		return b.callKnown(op, callee, b.sourceOf(hint.Func), args) || b.callThroughEntry(op, callee, args)
	case hint.Kind == facts.Instance && args.keywords == nil:
		return b.inlineSpecial(op, "__call__", append([]*value{callee}, args.values...)...)
	case !b.isInlining():
		return b.callAnyOf(op, present(callee.hint)) || b.callThroughEntry(op, callee, args)
	}
	return false
}

// bind gives the argument for each parameter, and nil where its default is
// needed. It returns false for a call that it leaves to the runtime.
func (s *source) bind(args arguments) (params []*value, ok bool) {
	positional := len(args.values) - len(args.keywords)
	if s == nil || s.Suspends() || s.Flags&(ir.FlagVarArgs|ir.FlagVarKeywords) != 0 || positional > s.ArgCount {
		return nil, false
	}
	params = make([]*value, s.ParamCount())
	copy(params, args.values[:positional])
	for i, name := range args.keywords {
		slot := slices.Index(s.VarNames[:len(params)], name)
		if slot < s.PosOnlyCount || params[slot] != nil {
			return nil, false
		}
		params[slot] = args.values[positional+i]
	}
	return params, true
}

// fillDefaults reads them from the function, whose code has been checked.
func (b *builder) fillDefaults(target *source, function ir.Value, params []*value) {
	for slot, v := range params {
		switch {
		case v != nil:
			continue
		case slot < target.ArgCount:
			params[slot] = b.borrowed(b.emit(defaultValue, function, b.f.Int(target.ArgCount-slot)))
		default:
			params[slot] = b.borrowed(b.emit(keywordDefault, function, b.f.Str(target.VarNames[slot])))
		}
		params[slot].hint = target.hintOf(target.Locals[slot])
	}
}

func (b *builder) isCodeOf(function ir.Value, target *source) ir.Value {
	return b.emit(runsCode, function, b.f.CodeOf(target.Func))
}

func (b *builder) callKnown(op *ir.Op, callee *value, target *source, args arguments) bool {
	params, ok := target.bind(args)
	switch {
	case ok && b.canInline(target):
		return b.answer(op, b.inline(target, b.object(callee), params))
	case op.Prim == ir.CallMethod && (!ok || target.isHook() || len(args.values) == 0 || !isHomeMade(args.values[0])):
		// A subclass from elsewhere may override it.
		return !b.isInlining() && b.callAnyOf(op, present(callee.hint))
	case ok && !b.isInlining() && target.takesDirectly(params):
		b.emit(require, b.isCodeOf(b.object(callee), target))
		if b.mayPeel(target, params) {
			return b.callUnlessBaseCase(op, target, params)
		}
		return b.callDirectly(op, callee, target, params)
	}
	return false
}

// callThroughEntry calls what is likely to be some function of the module.
func (b *builder) callThroughEntry(op *ir.Op, callee *value, args arguments) bool {
	hints := present(callee.hint)
	isOther := func(hint *facts.Type) bool { return hint.Kind != facts.Function }
	if b.isInlining() || args.keywords != nil || len(hints) == 0 || slices.ContainsFunc(hints, isOther) {
		return false
	}
	objects := b.objects(append([]*value{callee}, args.values...))
	b.beforeCall()
	return b.answer(op, b.owned(unknown, b.emit(callFunction, objects...)))
}

// beforeCall polls once on each path, since recursion is the other way to run for ever.
func (b *builder) beforeCall() {
	b.runsCode()
	b.pollOnce()
}

func (b *builder) pollOnce() {
	if !b.polled && !b.top.Suspends() {
		b.emit(ir.Poll)
		b.polled = true
	}
}

// beforeDirectCall leaves it to the callee to publish this frame, if it comes to run unknown code.
func (b *builder) beforeDirectCall(target *source) {
	uses := map[*value]int{}
	b.eachValue(func(v *value) { uses[v]++ })
	b.materialiseInstances(func(v *value) bool {
		if target.isNoisy || uses[v] > 1 {
			return true
		}
		b.takenForQuiet = append(b.takenForQuiet, target)
		return false
	})
	b.mayInline = false
	b.expose(exposure{certainly: true})
	b.effect()
	b.pollOnce()
}

// takesDirectly reports whether the typed version is likely to accept the arguments.
func (s *source) takesDirectly(params []*value) bool {
	for slot, v := range params {
		if of := s.params[slot]; of != ir.Object && v != nil && v.likelyAsIs() != kindOfRaw(of) {
			return false
		}
	}
	return s.hasVersion
}

func kindOfRaw(of ir.Type) kind {
	if of == ir.Float {
		return float
	}
	return integer
}

// callDirectly calls the typed version of a function whose code has been checked.
func (b *builder) callDirectly(op *ir.Op, callee *value, target *source, params []*value) bool {
	b.fillDefaults(target, b.object(callee), params)
	var numbers, objects []ir.Value
	for slot, v := range params {
		if of := target.params[slot]; of != ir.Object {
			b.expect(v, kindOfRaw(of))
			numbers = append(numbers, v.raw)
		}
	}
	for slot, v := range params {
		switch {
		case target.params[slot] == ir.Object:
			objects = append(objects, b.object(v))
		case target.escapes[slot]:
			objects = append(objects, b.boxIfAny(v))
		default:
			objects = append(objects, b.f.Null())
		}
	}
	function := b.object(callee)
	b.beforeDirectCall(target)
	b.called = append(b.called, target)
	object := b.emit(target.directCall(), slices.Concat([]ir.Value{function}, numbers, objects)...)
	result := b.owned(unknown, object)
	result.large = target.isWide && numberIn(facts.TypeOf(target.definition())) == integer
	if target.result != ir.Object {
		result.kind, result.unsure = kindOfRaw(target.result), true
		result.raw, result.bounds = b.emit(returnedNumber[result.kind]), boundsOfKind(result.kind)
	}
	return b.answer(op, result)
}

// directCall is the primitive that takes the function, the unboxed arguments and then the objects.
func (s *source) directCall() *ir.Prim {
	unboxed := 0
	for _, of := range s.params {
		if of != ir.Object {
			unboxed++
		}
	}
	var c strings.Builder
	c.WriteString(s.TypedName() + "(ts, shadow, (PlFunction *)$0")
	number := 0
	for slot, of := range s.params {
		if fmt.Fprintf(&c, ", $%d", 1+unboxed+slot); of != ir.Object {
			number++
			fmt.Fprintf(&c, ", $%d", number)
		}
	}
	prim := &ir.Prim{Name: "call_" + s.TypedName(), C: c.String() + ").object", Result: ir.Object, Fails: ir.IfNull, Steals: ir.StealsFrom(1 + unboxed), Direct: true}
	if s.result != ir.Object {
		prim.C, prim.Fails, prim.Nullable = "pl_take_result("+c.String()+"), &$r, &returned)", ir.IfNegative, true
	}
	return prim
}

// callAnyOf tests for each of a few functions before it makes a generic call,
// where that saves boxing a number.
func (b *builder) callAnyOf(op *ir.Op, hints []*facts.Type) bool {
	var targets []*source
	args, _ := b.argumentsOf(op)
	for _, hint := range hints {
		target := b.sourceOf(hint.Func)
		params, ok := target.bind(args)
		if hint.Kind != facts.Function || !ok || !target.takesDirectly(params) {
			return false
		}
		targets = append(targets, target)
	}
	unboxes := func(s *source) bool {
		return s.result != ir.Object || slices.ContainsFunc(s.params, func(of ir.Type) bool { return of != ir.Object })
	}
	if len(targets) > mostTargets || !slices.ContainsFunc(targets, unboxes) {
		return false
	}
	b.mayInline = false
	var paths []*path
	for _, target := range targets {
		others := b.fork(ir.Branch, b.isCodeOf(b.object(b.operand(op.Args[0])), target))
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

// dropSpentTemps lets the temporaries that die at this operation go, before paths meet.
func (b *builder) dropSpentTemps() {
	for _, death := range b.top.deaths[b.here.block.Index] {
		if death.Op == b.here.op {
			delete(b.frame().temps, death.Value)
		}
	}
	b.releaseDead()
	b.spent = b.spent[:0]
}
