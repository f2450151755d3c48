// Package infer finds the likely type of every expression. A type is a hint: the
// compiler picks a fast path by it and guards that path, so a wrong one costs only time.
//
// The method is abstract interpretation over sets of values, where a value is a scalar
// type, a function, a class, or the containers made at one place. Each variable, result
// and container has a cell that holds such a set. Each statement is a unit that reads
// cells and adds to others, and runs again when one that it read has grown.
//
//	def scale(xs, k): return [x * k for x in xs]
//	scale([1, 2], 0.5)
//
// The call adds the first list to the cell of xs and float to that of k. That runs the
// body, where x gets the list's int, and the new list gets the product's float.
//
// Evidence is taken in order of worth. First comes what the module's own code does,
// starting from its body. Then the functions that only other modules call are entered,
// with their annotations and defaults. A value whose origin is still unseen is a type
// variable, and last of all its uses vote on it: range(n) says that n is an int.
//
// The modules of one build are inferred together, so types cross their imports. A type
// that a profile observed takes the place of whatever is unknown where it was seen.
//
// A small function is analysed apart for each combination of argument types, as in the
// Cartesian product algorithm. Sets, variants and runs are all bounded, so the cost is
// close to linear.
package infer

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// inferrer is the state of one run over a program.
type inferrer struct {
	graph  *Program
	states []cell // by Def ID

	units   []*unit
	queue   []*unit
	current *unit
	// recording marks the last run of each unit, which notes the types and adds nothing.
	recording bool
	spell     bool
	// nesting counts the calls that are being followed within one expression.
	nesting int
	// work counts the values that the present run of a unit has merged, and the classes that it has searched.
	work int

	scalars  [Range + 1]set
	opaque   set // an Unknown that nothing is guessed of
	interned map[identity]*value
	values   int32
	mark     int32
	changed  []*cell

	functions map[*python.Node]*function
	unentered []*function
	locals    map[*scope.Scope][]*reach.Def
	classes   map[*Class]*classState
	// stored and loaded have the attribute names that the module assigns and reads.
	stored, loaded map[string]bool
	// imported has the names that from-imports ask for.
	imported map[string]bool

	guesser
	arrayGuesser
	observer
	typer
}

// The facts that the package sets.
const (
	InferredFact = "inferred"
	HotFact      = "hot"
)

// unit is a statement without its blocks, the body of a lambda, or a narrowing.
type unit struct {
	node     *python.Node
	narrowed *reach.Def
	scope    *scope.Scope
	function *function
	runs     int
	queued   bool
}

// These bound the cost of one unit, and so keep the whole linear. In a large program
// hundreds of types meet in a few places, where no hint would be of use anyway.
const (
	maxRuns = 64
	// A run counts once more for each workPerRun, and past maxWork it follows no more calls or attributes.
	workPerRun = 150
	maxWork    = 10000
)

// Types notes the likely types of a program, and with spell also @inferred.
func Types(graph *Program, classes []*Class, spell bool) {
	in := &inferrer{
		graph: graph, spell: spell, states: make([]cell, len(graph.Defs)),
		interned: map[identity]*value{}, functions: map[*python.Node]*function{}, classes: map[*Class]*classState{},
		stored: map[string]bool{}, loaded: map[string]bool{}, imported: map[string]bool{},
	}
	for kind := range in.scalars {
		in.scalars[kind] = in.newValue(Kind(kind), "").alone
	}
	in.opaque = in.scalars[Unknown]
	in.indexAttributes()
	in.indexAnnotations()
	in.indexClasses(classes)
	in.indexArrayUses()
	in.linkStates()
	in.applyProfiles()
	for _, m := range graph.modules {
		in.addBlock(m.Graph.Module.Node.List(python.FBody), m.Graph.Module, nil)
	}
	in.solve()
	in.enterRemainingFunctions()
	in.addUnforeseen()
	in.enterRemainingFunctions()
	in.guess()
	in.noteTypes(classes)
}

func (in *inferrer) indexAttributes() {
	for _, d := range in.graph.Defs {
		if d.Source.Is(python.ImportFrom) {
			in.imported[d.Node.Str(python.FName)] = true
		}
	}
	for _, n := range in.graph.StoredAttributes {
		in.stored[n.Str(python.FAttr)] = true
	}
	for _, n := range in.graph.LoadedAttributes {
		in.loaded[n.Str(python.FAttr)] = true
	}
}

func (in *inferrer) state(d *reach.Def) *cell {
	if in.current == nil {
		return &in.states[d.ID]
	}
	return in.stateIn(in.current.function, d)
}

// linkState connects a Def's cell to those of its inputs, in a variant of its function or in none.
func (in *inferrer) linkState(d *reach.Def, variant *function) {
	c := in.stateIn(variant, d)
	c.transient = !d.Node.Is(python.Arg)
	for _, input := range d.Inputs {
		if from := in.stateIn(variant, input); d.Kind == reach.Narrowed {
			from.readers = append(from.readers, &unit{narrowed: d, scope: d.Symbol.Scope, function: variant})
		} else if input.Kind != reach.Unbound {
			from.into = append(from.into, c)
		}
	}
	if d.Kind == reach.Binding && d.Symbol != nil && d.Symbol.Scope.Kind == scope.Class && ClassOf(d.Symbol.Scope) != nil {
		c.into = append(c.into, in.classOf(ClassOf(d.Symbol.Scope)).member(d.Symbol.Name))
	}
}

func (in *inferrer) linkStates() {
	for _, d := range in.graph.Defs {
		in.linkState(d, nil)
	}
	for _, d := range in.graph.Defs {
		switch starred := in.graph.starredFor(d); {
		case starred != binding{}:
			in.linkStarred(starred, in.state(d))
		case d.Kind == reach.Builtin && d.Symbol.Stores == 0:
			in.add(in.state(d), in.named(Builtin, d.Symbol.Name).alone)
		case d.Kind == reach.Foreign && d.Symbol != nil && (d.Symbol.Name == "__name__" || d.Symbol.Name == "__file__"):
			in.add(in.state(d), in.scalars[Str])
		case d.Kind == reach.Foreign:
			in.add(in.state(d), in.opaque)
		}
	}
}

func (in *inferrer) addBlock(block []*python.Node, s *scope.Scope, f *function) {
	for _, n := range block {
		in.addUnit(&unit{node: n, scope: s, function: f})
		switch n.Kind {
		case python.FunctionDef, python.AsyncFunctionDef, python.Assign, python.Expr:
		case python.ClassDef:
			in.addBlock(n.List(python.FBody), scope.Of(n), nil)
		default:
			for _, field := range [...]python.Field{python.FBody, python.FHandlers, python.FCases, python.FOrelse, python.FFinalbody} {
				in.addBlock(n.List(field), s, f)
			}
		}
	}
}

func (in *inferrer) addUnit(u *unit) {
	in.units = append(in.units, u)
	in.schedule(u)
}

func (in *inferrer) schedule(u *unit) {
	if !u.queued && u.runs < maxRuns {
		u.queued = true
		in.queue = append(in.queue, u)
	}
}

func (in *inferrer) solve() {
	for len(in.queue) > 0 {
		u := in.queue[0]
		in.queue, u.queued = in.queue[1:], false
		u.runs++
		in.run(u)
		u.runs += in.work / workPerRun
	}
}

func (in *inferrer) run(u *unit) {
	in.current, in.work = u, 0
	switch {
	case u.narrowed != nil:
		in.add(in.state(u.narrowed), in.narrow(u.narrowed))
	case u.node.IsExpr():
		in.returns(u.node)
	default:
		in.statement(u.node)
	}
	in.current = nil
}

// enterRemainingFunctions calls, as another module would, each function that
// nothing has called. Likely callers go first, so that they supply the arguments
// of the others.
func (in *inferrer) enterRemainingFunctions() {
	for len(in.unentered) > 0 {
		waiting := in.unentered
		in.unentered = nil
		slices.Reverse(waiting)
		for _, mentioned := range [...]bool{false, true} {
			for _, f := range waiting {
				if !f.entered && in.isMentioned(f) == mentioned {
					in.callFromOutside(f)
					in.solve()
				}
			}
		}
	}
}

func (in *inferrer) isMentioned(f *function) bool {
	symbol := scope.SymbolOf(f.scope.Node)
	if symbol == nil {
		return true
	}
	if symbol.Origin.Scope.Kind == scope.Class {
		return in.loaded[f.scope.Name] || isSpecial(f.scope.Name)
	}
	loads := symbol.Origin.Loads
	if recursive := f.scope.Lookup(symbol.Name); recursive != nil {
		loads -= recursive.Loads
	}
	return loads > 0 || len(in.graph.modules) > 1 && (in.loaded[symbol.Name] || in.imported[symbol.Name])
}

func (in *inferrer) statement(n *python.Node) {
	value, target := n.Get(python.FValue), n.Get(python.FTarget)
	switch n.Kind {
	case python.Assign:
		values := in.expression(value)
		for _, target := range n.List(python.FTargets) {
			in.assign(target, values)
		}
	case python.AnnAssign:
		if value != nil {
			in.assign(target, in.declare(in.expression(value), n.Get(python.FAnnotation)))
		}
	case python.AugAssign:
		in.augmentedAssignment(n)
	case python.Return:
		in.returns(value)
	case python.For, python.AsyncFor, python.ForRange:
		in.assign(target, in.iterate(in.expression(n.Get(python.FIter)), n))
	case python.With, python.AsyncWith:
		for _, item := range n.List(python.FItems) {
			in.assign(item.Get(python.FOptionalVars), in.enterContext(in.expression(item.Get(python.FContextExpr)), item))
		}
	case python.FunctionDef, python.AsyncFunctionDef:
		in.bind(n, in.decorate(n, in.define(n).value.alone))
	case python.ClassDef:
		in.expressions(n.List(python.FBases))
		class := in.classOf(ClassOf(scope.Of(n))).object.alone
		in.decorate(n, class)
		in.bind(n, class)
	case python.Import, python.ImportFrom:
		for _, alias := range n.List(python.FNames) {
			if d := in.graph.Writes.Of(alias); d != nil {
				in.bind(alias, in.valuesOf(in.graph.imported(d)))
			}
		}
	case python.ExceptHandler:
		in.bind(n, in.instancesOf(in.expression(n.Get(python.FType)), n))
	case python.Match:
		subject := in.expression(n.Get(python.FSubject))
		for _, clause := range n.List(python.FCases) {
			in.pattern(clause.Get(python.FPattern), subject)
		}
	default:
		in.operands(n)
	}
}

func (in *inferrer) bind(n *python.Node, values set) {
	if d := in.graph.Writes.Of(n); d != nil {
		in.add(in.state(d), values)
	}
}

func (in *inferrer) assign(target *python.Node, values set) {
	if target == nil {
		return
	}
	in.note(target, in.observedIn(in.graph.Writes.Of(target), values))
	in.store(target, values)
}

func (in *inferrer) store(target *python.Node, values set) {
	switch target.Kind {
	case python.Name:
		in.bind(target, values)
	case python.Attribute:
		in.setAttribute(in.expression(target.Get(python.FValue)), in.attributeName(target), values, target)
	case python.Subscript:
		in.setItem(in.expression(target.Get(python.FValue)), in.expression(target.Get(python.FSlice)), values, target)
	case python.Tuple, python.List:
		in.unpack(target.List(python.FElts), values, target, in.assign)
	case python.Starred:
		in.assign(target.Get(python.FValue), values)
	}
}

// unpack hands each of some targets or patterns its share of an iterable.
func (in *inferrer) unpack(targets []*python.Node, values set, n *python.Node, assign func(*python.Node, set)) {
	star := slices.IndexFunc(targets, func(n *python.Node) bool { return n.Is(python.Starred, python.MatchStar) })
	for i, target := range targets {
		var share set
		for _, v := range values {
			items := in.itemsOf(v)
			at := i
			if star >= 0 && i > star {
				at += len(items) - len(targets)
			}
			switch {
			case v.typeVariable != nil && i != star:
				share = in.union(share, in.projection(v, itemProjection(i)))
			case items == nil:
				share = in.union(share, in.iterate(v.alone, n))
			case i == star:
				for _, item := range items[min(i, len(items)):max(min(i, len(items)), len(items)-len(targets)+i+1)] {
					share = in.union(share, item)
				}
			case len(items) == len(targets) || star >= 0 && len(items) >= len(targets)-1:
				share = in.union(share, items[at])
			case v.kind == List:
				share = in.union(share, in.iterate(v.alone, n))
			}
		}
		if i == star {
			share = in.filled(List, "", target, share)
		}
		assign(target, share)
	}
	if star < 0 && len(targets) <= maxItems {
		in.voteTuple(values, len(targets))
	}
}

// itemsOf returns the items of a sequence of known length, or nil.
func (in *inferrer) itemsOf(v *value) []set {
	var items []set
	if v.kind == Instance && v.class.NamedTuple {
		for _, name := range v.class.Fields {
			items = append(items, in.read(v.class.attribute(name)))
		}
	} else if v.contents != nil && v.fixed {
		items = make([]set, len(v.items))
		for i, item := range v.items {
			items[i] = in.fetch(v, item)
		}
	}
	return items
}

func (in *inferrer) augmentedAssignment(n *python.Node) {
	target := n.Get(python.FTarget)
	old := in.expression(target)
	result := in.binary(n, old, in.expression(n.Get(python.FValue)))
	in.store(target, result)
	in.note(n, result)
}

func (in *inferrer) returns(value *python.Node) {
	values := in.scalars[None]
	if value != nil {
		values = in.expression(value)
	}
	if f := in.current.function; f != nil {
		if f.passes[value] {
			in.add(&f.everyResult, values)
		} else {
			in.add(&f.result, in.declare(values, f.scope.Node.Get(python.FReturns)))
		}
	}
}

func (in *inferrer) enterContext(managers set, n *python.Node) (entered set) {
	for _, v := range managers {
		switch v.kind {
		case Instance:
			entered = in.union(entered, in.special(v, "__enter__", n))
			entered = in.union(entered, in.await(in.special(v, "__aenter__", n)))
		case Generator:
			entered = in.union(entered, in.read(v.elem))
		default:
			entered = in.union(entered, v.alone)
		}
	}
	return entered
}

func (in *inferrer) pattern(n *python.Node, subject set) set {
	patterns := n.List(python.FPatterns)
	switch n.Kind {
	case python.MatchValue:
		values := in.expression(n.Get(python.FValue))
		in.voteLike(subject, values, likely)
		return values
	case python.MatchAs, python.MatchStar:
		if inner := n.Get(python.FPattern); inner != nil {
			subject = in.pattern(inner, subject)
		}
		in.bind(n, subject)
	case python.MatchOr:
		var matched set
		for _, alternative := range patterns {
			matched = in.union(matched, in.pattern(alternative, subject))
		}
		return matched
	case python.MatchSequence:
		subject = subject.only(1<<List | 1<<Tuple | 1<<Unknown)
		in.unpack(patterns, subject, n, func(part *python.Node, share set) { in.pattern(part, share) })
	case python.MatchMapping:
		subject = subject.filter(func(v *value) bool { return v.family() == "dict" || v.kind == Unknown })
		for i, key := range n.List(python.FKeys) {
			in.pattern(patterns[i], in.item(subject, in.expression(key), key, n))
		}
		in.bind(n, subject)
	case python.MatchClass:
		subject = in.instancesAmong(subject, in.expression(n.Get(python.FCls)), true, n)
		for i, part := range patterns {
			in.pattern(part, in.matchArgument(subject, i, n))
		}
		for i, name := range n.Strs(python.FKwdAttrs) {
			in.pattern(n.List(python.FKwdPatterns)[i], in.attribute(subject, name, n))
		}
	}
	return subject
}

// matchArgument returns what the positional sub-pattern at an index is matched against.
func (in *inferrer) matchArgument(subject set, index int, n *python.Node) (values set) {
	for _, v := range subject {
		if v.kind != Instance {
			values = in.union(values, v.alone)
			continue
		}
		names := v.class.Fields
		if member := v.class.Member("__match_args__"); member != nil {
			names = v.class.readSlots(member.Get(python.FValue))
		}
		if index < len(names) {
			values = in.union(values, in.attribute(v.alone, names[index], n))
		}
	}
	return values
}

// narrow returns the values of a variable that give a test its outcome.
func (in *inferrer) narrow(d *reach.Def) set {
	values, test, outcome := in.read(in.state(d.Inputs[0])), d.Node, d.Outcome
	switch test.Kind {
	case python.Call:
		return in.instancesAmong(values, in.expression(test.List(python.FArgs)[1]), outcome, test)
	case python.Compare:
		if test.List(python.FOps)[0].Is(python.IsNot, python.NotEq) {
			outcome = !outcome
		}
		if test.Get(python.FLeft).Kind == python.Call {
			classes := in.expression(test.List(python.FComparators)[0])
			if outcome {
				return in.instancesAmong(values, classes, true, test)
			}
			return values.filter(func(v *value) bool {
				return !slices.ContainsFunc(classes, func(class *value) bool { return isExactly(v, class) })
			})
		}
		if outcome {
			return in.scalars[None]
		}
	}
	return values.only(^kinds(1 << None))
}
