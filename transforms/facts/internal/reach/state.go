package reach

import (
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/scope"
)

// walker follows the code in order and keeps the Def that each variable has.
//
// No state is ever copied. Every change goes in a log, so going back to a fork
// and merging at a join both cost as much as what changed on the way.
type walker struct {
	*Graph
	ignoreStars bool
	log         []change
	stamp       int32
	nothing     *Def
	// unreachable is set after a jump, until the next join.
	unreachable bool
	exits       []*exit
	loops       int
	// madeFunction says that some function exists which may read globals later.
	madeFunction bool
}

type variable struct {
	symbol           *scope.Symbol
	current, initial *Def
	// every merges all that the variable is ever bound to.
	every *Def
	// later is the last result of anyTime.
	later *Def
	// final is what a class's variable holds at the end of its body.
	final *Def
	stamp int32
}

type change struct {
	variable *variable
	from, to *Def
}

// mark is a point of the walk that can be returned to.
type mark struct {
	logged      int
	unreachable bool
}

func (w *walker) newDef(kind Kind, symbol *scope.Symbol, inputs ...*Def) *Def {
	d := &Def{Kind: kind, ID: int32(len(w.Defs)), Symbol: symbol, Inputs: inputs}
	w.Defs = append(w.Defs, d)
	return d
}

func (w *walker) variable(symbol *scope.Symbol) *variable {
	symbol = symbol.Origin
	for int(symbol.ID) >= len(w.variables) {
		w.variables = append(w.variables, nil)
	}
	if v := w.variables[symbol.ID]; v != nil {
		return v
	}
	v := &variable{symbol: symbol}
	w.variables[symbol.ID] = v
	switch owner := symbol.Scope; {
	case owner.Kind == scope.Class && w.Module.Lookup(symbol.Name) != nil:
		v.initial = w.anyTime(w.variable(w.Module.Lookup(symbol.Name)))
	case !owner.IsFunction() && builtins.IsBuiltin(symbol.Name):
		v.initial = w.newDef(Builtin, symbol)
	case !owner.IsFunction() && (symbol.Stores == 0 || strings.HasSuffix(symbol.Name, "__")):
		// The interpreter binds names such as __name__, and other modules may bind any.
		v.initial = w.newDef(Merge, symbol, w.newDef(Foreign, symbol), w.unbound())
	default:
		v.initial = w.unbound()
	}
	v.current = v.initial
	return v
}

// unbound returns the one Def that all unbound variables share.
func (w *walker) unbound() *Def {
	if w.nothing == nil {
		w.nothing = w.newDef(Unbound, nil)
	}
	return w.nothing
}

func (w *walker) everyBinding(v *variable) *Def {
	if v.every == nil {
		v.every = w.newDef(Merge, v.symbol)
		if v.symbol.Deleted {
			v.every.Inputs = append(v.every.Inputs, v.initial)
		}
	}
	return v.every
}

// anyTime returns what a variable may hold from now on.
func (w *walker) anyTime(v *variable) *Def {
	symbol, now := v.symbol, v.current.Plain()
	starred := symbol.Scope.ImportsStar && !w.ignoreStars
	if !symbol.Deleted && !starred && (symbol.Stores == 0 || symbol.Stores == 1 && now.Kind == Binding) {
		return now
	}
	if v.later == nil || v.later.Inputs[0] != now {
		v.later = w.newDef(Merge, symbol, now, w.everyBinding(v))
	}
	return v.later
}

// Activation returns the function or module during whose run a scope's code runs.
func Activation(s *scope.Scope) *scope.Scope {
	for s.Kind == scope.Comprehension || s.Kind == scope.Class || s.Kind == scope.TypeParams {
		s = s.Parent
	}
	return s
}

// followed reports whether the walk knows every change to a name's variable.
func followed(symbol *scope.Symbol) bool {
	origin := symbol.Origin
	if kind := origin.Scope.Kind; (kind == scope.Comprehension || kind == scope.GeneratorExp) && origin.Stores > 1 {
		return false
	}
	return !origin.Shared && Activation(symbol.Scope) == Activation(origin.Scope)
}

func (w *walker) read(n *python.Node) {
	symbol := scope.SymbolOf(n)
	switch {
	case symbol == nil:
		w.Reads.set(n, w.newDef(Foreign, nil))
	case symbol.Scope.SeesClass && symbol != symbol.Origin && boundByClass(symbol):
		w.Reads.set(n, w.newDef(Merge, symbol, w.newDef(Foreign, symbol), w.unbound()))
	case followed(symbol) && !w.unfinishedClause(symbol):
		w.Reads.set(n, w.variable(symbol).current)
	default:
		w.Reads.set(n, w.anyTime(w.variable(symbol)))
	}
}

// unfinishedClause reports a comprehension's variable that is read ahead of its
// for clause, and so holds what an earlier turn left.
func (w *walker) unfinishedClause(symbol *scope.Symbol) bool {
	kind := symbol.Origin.Scope.Kind
	return (kind == scope.Comprehension || kind == scope.GeneratorExp) && w.variable(symbol).current.Kind == Unbound
}

func boundByClass(symbol *scope.Symbol) bool {
	class := symbol.Scope
	for class.Kind != scope.Class {
		class = class.Parent
	}
	own := class.Lookup(symbol.Name)
	return own != nil && own.Binding == scope.Local
}

func (w *walker) write(n, value *python.Node) *Def {
	symbol := scope.SymbolOf(n)
	d := w.newDef(Binding, nil)
	d.Node, d.Value = n, value
	w.Writes.set(n, d)
	if symbol == nil {
		return d
	}
	v := w.variable(symbol)
	d.Symbol = v.symbol
	if origin := v.symbol; origin.Captured || origin.Scope.Kind != scope.Function || origin.Shared {
		every := w.everyBinding(v)
		every.Inputs = append(every.Inputs, d)
	}
	if Activation(symbol.Scope) == Activation(v.symbol.Scope) {
		w.set(v, d)
	}
	return d
}

func (w *walker) unbind(n *python.Node) {
	if symbol := scope.SymbolOf(n); symbol != nil && Activation(symbol.Scope) == Activation(symbol.Origin.Scope) {
		v := w.variable(symbol)
		w.set(v, v.initial)
	}
}

func (w *walker) set(v *variable, d *Def) {
	if v.current != d {
		w.log = append(w.log, change{v, v.current, d})
		v.current = d
	}
}

func (w *walker) mark() mark { return mark{len(w.log), w.unreachable} }

// changedSince visits each variable that was set since a place in the log, with
// the Def that it had there.
func (w *walker) changedSince(logged int, visit func(v *variable, before *Def)) {
	w.stamp++
	for _, c := range w.log[logged:] {
		if c.variable.stamp != w.stamp {
			c.variable.stamp = w.stamp
			visit(c.variable, c.from)
		}
	}
}

func (w *walker) restore(m mark) {
	w.changedSince(m.logged, w.set)
	w.unreachable = m.unreachable
}

// join is a place where paths meet.
type join struct {
	logged  int // at the last arrival
	reached bool
	inputs  map[*variable]int // an index into merges
	merges  []pendingMerge
}

type pendingMerge struct {
	variable *variable
	inputs   []*Def
}

func (j *join) add(v *variable, before, d *Def) {
	at, known := j.inputs[v]
	if !known {
		if j.inputs == nil {
			j.inputs = map[*variable]int{}
		}
		at = len(j.merges)
		j.inputs[v] = at
		j.merges = append(j.merges, pendingMerge{v, append(make([]*Def, 0, 2), before)})
	}
	if m := &j.merges[at]; m.inputs[len(m.inputs)-1] != d && m.inputs[0] != d {
		m.inputs = append(m.inputs, d)
	}
}

// arrive adds the present state to those that meet at j.
func (w *walker) arrive(j *join) {
	if w.unreachable {
		return
	}
	if j.reached {
		w.changedSince(j.logged, func(v *variable, before *Def) {
			if v.current != before {
				j.add(v, before, v.current)
			}
		})
	}
	j.logged, j.reached = len(w.log), true
}

// resume goes on from j.
func (w *walker) resume(j *join) {
	if !j.reached {
		w.unreachable = true
		return
	}
	w.restore(mark{logged: j.logged})
	for _, m := range j.merges {
		w.set(m.variable, w.merge(m.variable, m.inputs))
	}
}

func (w *walker) merge(v *variable, inputs []*Def) *Def {
	// Both outcomes of a test together say nothing.
	if len(inputs) == 2 {
		a, b := inputs[0], inputs[1]
		switch {
		case a.Kind == Narrowed && a.Inputs[0] == b:
			return b
		case b.Kind == Narrowed && b.Inputs[0] == a:
			return a
		case a.Kind == Narrowed && b.Kind == Narrowed && a.Node == b.Node && a.Inputs[0] == b.Inputs[0]:
			return a.Inputs[0]
		}
	}
	return w.newDef(Merge, v.symbol, inputs...)
}

// interrupt goes on from any moment between two marks, as an exception does.
func (w *walker) interrupt(from, to mark) {
	var j join
	for _, c := range w.log[from.logged:to.logged] {
		if c.to.Kind != Narrowed {
			j.add(c.variable, c.from, c.to)
		}
	}
	w.restore(from)
	for _, m := range j.merges {
		w.set(m.variable, w.merge(m.variable, append(m.inputs[1:], m.variable.current)))
	}
}
