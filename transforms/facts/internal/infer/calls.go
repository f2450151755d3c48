package infer

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// function is what has flowed into and out of a def or lambda. Its body is not
// looked at until something calls it.
type function struct {
	scope      *scope.Scope
	value      *value
	parameters []*parameter // the positional ones, then the keyword-only ones
	positional int
	// extra and extraKeywords are *args and **kwargs.
	extra, extraKeywords *value
	// passes has the returned names that are untouched parameters. They are left
	// out of result, so that each caller gets back only what it passed.
	passes              map[*python.Node]bool
	result, everyResult cell
	sent                cell
	entered, isHelper   bool
	// variants starts with the function itself. The others are copies, with states of their own.
	variants  []*function
	signature string
	states    map[*reach.Def]*cell
}

type parameter struct {
	node     *python.Node
	state    *cell
	fallback cell // the default
	returned bool
}

func (f *function) extraNode() *python.Node {
	return f.scope.Node.Get(python.FArgs).Get(python.FVararg)
}

// extraItems is how many of *args are followed one by one.
const extraItems = 6

func (in *inferrer) functionOf(n *python.Node) *function {
	if f := in.functions[n]; f != nil {
		return f
	}
	f := &function{scope: scope.Of(n), value: in.newValue(Function, ""), isHelper: isHelper(scope.Of(n))}
	f.value.function, f.result.into = f, []*cell{&f.everyResult}
	in.functions[n], in.unentered = f, append(in.unentered, f)
	signature, positional := n.Get(python.FArgs), reach.PositionalParameters(n)
	f.positional = len(positional)
	for _, node := range append(positional, signature.List(python.FKwonlyargs)...) {
		f.parameters = append(f.parameters, &parameter{node: node, state: in.stateIn(nil, in.graph.Writes.Of(node))})
	}
	if node := signature.Get(python.FVararg); node != nil {
		f.extra = in.sequence(Tuple, "", node, nil, extraItems)
		f.extra.fixed = false
		in.bind(node, f.extra.alone)
	}
	if node := signature.Get(python.FKwarg); node != nil {
		f.extraKeywords = in.record(node)
		in.add(f.extraKeywords.key, in.scalars[Str])
		in.bind(node, f.extraKeywords.alone)
	}
	return f
}

// define evaluates a def or lambda, but for its decorators.
func (in *inferrer) define(n *python.Node) *function {
	f, signature := in.functionOf(n), n.Get(python.FArgs)
	defaults := signature.List(python.FDefaults)
	for i, value := range slices.Concat(defaults, signature.List(python.FKwDefaults)) {
		if at := f.positional - len(defaults) + i; value.IsExpr() && at >= 0 && at < len(f.parameters) {
			in.add(&f.parameters[at].fallback, in.expression(value))
		}
	}
	return f
}

func (in *inferrer) enter(f *function) {
	if f.entered {
		return
	}
	f.entered = true
	n := f.scope.Node
	if n.Kind == python.Lambda {
		in.findPassed(f, n.Get(python.FBody))
		in.addUnit(&unit{node: n.Get(python.FBody), scope: f.scope, function: f})
		return
	}
	first := len(in.units)
	in.addBlock(n.List(python.FBody), f.scope, f)
	for _, u := range in.units[first:] {
		if u.node.Kind == python.Return && u.function == f {
			in.findPassed(f, u.node.Get(python.FValue))
		}
	}
	if in.graph.FallsOff[n] {
		in.add(&f.result, in.scalars[None])
	}
}

func (in *inferrer) findPassed(f *function, returned *python.Node) {
	d := in.graph.Reads.Of(returned)
	if d == nil || d.Kind != reach.Binding {
		return
	}
	for _, p := range f.parameters {
		if p.node == d.Node {
			if f.passes == nil {
				f.passes = map[*python.Node]bool{}
			}
			p.returned, f.passes[returned] = true, true
		}
	}
}

// generatorOf returns what calling a generator function gives.
func (in *inferrer) generatorOf(f *function) *value {
	v := in.container(Generator, "", nil, f)
	v.function = f
	return v
}

// wrapperName is the type of what an unknown decorator makes of a function. It
// is taken to call that function with its own arguments.
const wrapperName = "wrapper"

func (in *inferrer) decorate(n *python.Node, values set) set {
	for _, decorator := range slices.Backward(n.List(python.FDecoratorList)) {
		decorators := in.expression(decorator)
		decorated := in.call(decorators.only(^kinds(1<<Unknown)), &arguments{node: decorator, positional: []set{values}})
		if decorators.kinds().has(Unknown) {
			decorated = in.union(decorated, in.filled(Other, wrapperName, decorator, values))
		}
		values = decorated
	}
	return values
}

// arguments are those of one call.
type arguments struct {
	node       *python.Node
	positional []set
	keywords   []keyword
	// spread and spreadKeywords come from * and ** of unknown shape.
	spread, spreadKeywords set
}

type keyword struct {
	name   string
	values set
}

// after returns the arguments with one more in front.
func (a *arguments) after(first set) *arguments {
	longer := *a
	longer.positional = append(append(make([]set, 0, len(a.positional)+1), first), a.positional...)
	return &longer
}

// lookup returns the argument at an index, which may be -1, or else of a name.
func (a *arguments) lookup(index int, name string) (values set, given bool) {
	if index >= 0 && index < len(a.positional) {
		return a.positional[index], true
	}
	for _, k := range a.keywords {
		if k.name == name {
			return k.values, true
		}
	}
	if index >= 0 && a.spread != nil {
		return a.spread, true
	}
	return a.spreadKeywords, a.spreadKeywords != nil
}

func (in *inferrer) arguments(call *python.Node) *arguments {
	args := &arguments{node: call, positional: make([]set, 0, len(call.List(python.FArgs)))}
	for _, arg := range call.List(python.FArgs) {
		if arg.Kind == python.Starred {
			in.spread(args, in.expression(arg.Get(python.FValue)))
		} else if values := in.expression(arg); args.spread != nil {
			args.spread = in.union(args.spread, values)
		} else {
			args.positional = append(args.positional, values)
		}
	}
	for _, k := range call.List(python.FKeywords) {
		values := in.expression(k.Get(python.FValue))
		if name := k.Str(python.FArg); name != "" {
			args.keywords = append(args.keywords, keyword{name, values})
			continue
		}
		for _, v := range values {
			if v.contents != nil {
				args.spreadKeywords = in.union(args.spreadKeywords, in.read(v.elem))
			}
		}
	}
	return args
}

func (in *inferrer) spread(args *arguments, iterables set) {
	first := len(args.positional)
	for _, v := range iterables {
		if v.kind != Tuple || v.items == nil {
			args.spread = in.union(args.spread, in.iterate(v.alone, args.node))
			continue
		}
		for i, item := range v.items {
			values := in.read(item)
			if values == nil && !v.fixed {
				break
			}
			if first+i == len(args.positional) {
				args.positional = append(args.positional, nil)
			}
			args.positional[first+i] = in.union(args.positional[first+i], values)
		}
		args.spread = in.union(args.spread, in.read(v.loose))
	}
}

// maxNesting bounds calls that lead straight to calls, as of a wrapper of itself.
const maxNesting = 5

func (in *inferrer) call(callees set, args *arguments) (result set) {
	if in.nesting >= maxNesting {
		return nil
	}
	in.nesting++
	for _, v := range callees {
		if in.work > maxWork {
			result = in.union(result, in.opaque)
			break
		}
		result = in.union(result, in.callOne(v, args))
	}
	in.nesting--
	return result
}

func (in *inferrer) callOne(v *value, args *arguments) set {
	if v.self != nil {
		args = args.after(v.self.alone)
	}
	switch {
	case v.kind == Function || v.kind == Method:
		return in.callFunction(v.function, args)
	case v.kind == ClassType:
		return in.construct(v.class, args)
	case v.kind == Builtin:
		return in.callBuiltin(v.name, args)
	case v.kind == Instance:
		methods, _ := in.lookup(v.class.MRO, "__call__", v, args.node)
		return in.call(methods, args)
	case v.kind == Other && v.name == wrapperName:
		return in.call(in.read(v.elem), args)
	case v.kind == Other && v.name == "functools.partial" && v.contents != nil:
		for _, item := range slices.Backward(v.items[1:]) {
			args = args.after(in.read(item))
		}
		return in.call(in.read(v.items[0]), args)
	case v.kind == Other && v.name == namedTupleFactory:
		return in.makeNamedTuple(v, args)
	case v.kind == Unknown || v.kind == Other:
		return in.unknownAt(args.node)
	}
	return nil
}

func (in *inferrer) callFunction(f *function, args *arguments) set {
	var room [4]set
	given := room[:0]
	for i, p := range f.parameters {
		if i >= f.positional {
			i = -1
		}
		values, found := args.lookup(i, p.node.Str(python.FArg))
		if !found {
			values = in.read(&p.fallback)
		}
		given = append(given, in.declare(in.admit(p.state, values), p.node.Get(python.FAnnotation)))
	}
	f = in.variantFor(f, given)
	in.enter(f)
	result := in.read(&f.result)
	for i, p := range f.parameters {
		in.add(p.state, given[i])
		if p.returned {
			result = in.union(result, given[i])
		}
	}
	in.passExtras(f, args)
	return in.outcome(f, result)
}

// outcome returns what calling a function gives, if its body returns result.
func (in *inferrer) outcome(f *function, result set) set {
	switch {
	case f.scope.Generator:
		return in.generatorOf(f).alone
	case f.scope.Coroutine:
		coroutine := in.container(Other, "coroutine", nil, f)
		in.add(coroutine.elem, result)
		return coroutine.alone
	}
	return result
}

func (in *inferrer) passExtras(f *function, args *arguments) {
	if f.extra != nil {
		for i := f.positional; i < len(args.positional); i++ {
			in.add(f.extra.items[min(i-f.positional, extraItems-1)], args.positional[i])
		}
		in.add(f.extra.loose, args.spread)
	}
	if f.extraKeywords != nil {
		for _, k := range args.keywords {
			if symbol := f.scope.Lookup(k.name); symbol == nil || !symbol.Param {
				in.put(f.extraKeywords, f.extraKeywords.field(k.name), k.values)
			}
		}
		in.add(f.extraKeywords.loose, args.spreadKeywords)
	}
}
