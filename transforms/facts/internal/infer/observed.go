package infer

import (
	"maps"
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Observed is the types that runs of a program showed in one module. Any part may be
// missing, stale or wrong. A [Type] here has only a Kind and its contents, and names a
// class, function or generator of the program as "module:qualified.name" in Name.
type Observed struct {
	// Functions is by qualified name, with "<module>" for the module's body. The second
	// and later definitions of one name end in "#2", "#3" and so on.
	Functions map[string]ObservedFunction
	// Attributes is by the qualified name of a class, and then by the attribute's mangled name.
	Attributes map[string]map[string]*Type
}

// ObservedFunction is the types that one function met.
type ObservedFunction struct {
	// Parameters are in the order of their slots in the frame.
	Parameters []*Type
	Variables  map[string]*Type
	// Result is what it returned or, if it is a generator, yielded.
	Result *Type
}

// observation ties a cell to what a profile saw in it. That takes the place of any
// unknown value, so nothing need be guessed there.
type observation struct {
	values set
	// complete says that the profile saw this very place, not a whole variable of which it
	// is one binding. What the code allows but the profile never saw is then left out.
	complete bool
}

// observer is the part of the inferrer that applies profiles.
type observer struct {
	// scopes has the functions and classes of the program, by "module:qualified.name".
	scopes map[string]*scope.Scope
	// awaited has the cells with a complete observation, each with its function or nil.
	awaited []awaitedCell
}

type awaitedCell struct {
	cell     *cell
	function *function
	index    int
}

// admit returns the values that enter a cell when some others arrive.
func (in *inferrer) admit(c *cell, values set) set {
	seen := c.observed
	if seen == nil {
		return values
	}
	admitted := values.filter(func(v *value) bool {
		return v.kind != Unknown && (!seen.complete || slices.ContainsFunc(seen.values, func(o *value) bool { return mayBe(v, o) }))
	})
	if values.kinds().has(Unknown) {
		return in.union(admitted, seen.values)
	}
	return admitted
}

// mayBe reports whether a value may be one that a profile saw.
func mayBe(v, observed *value) bool {
	if observed.kind == Unknown {
		// A profile names only what is builtin or in the program, and no int that outgrows a word.
		return v.kind == Int || v.kind >= Function
	}
	return v.kind == observed.kind && v.name == observed.name && (v.kind != Instance || v.class == observed.class)
}

func (in *inferrer) applyProfiles() {
	if !slices.ContainsFunc(in.graph.modules, func(m *module) bool { return m.Observed != nil }) {
		return
	}
	in.scopes = map[string]*scope.Scope{}
	for _, m := range in.graph.modules {
		in.indexScopes(m)
	}
	for _, m := range in.graph.modules {
		if m.Observed == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(m.Observed.Functions)) {
			if s := in.scopes[m.Name+":"+name]; s != nil && s.Kind != scope.Class {
				in.observeFunction(m, s, m.Observed.Functions[name])
			}
		}
		for _, name := range slices.Sorted(maps.Keys(m.Observed.Attributes)) {
			if class := ClassOf(in.scopes[m.Name+":"+name]); class != nil {
				in.observeAttributes(in.classOf(class), m.Observed.Attributes[name])
			}
		}
	}
}

func (in *inferrer) indexScopes(m *module) {
	in.scopes[m.Name+":<module>"] = m.Graph.Module
	var definitions []*python.Node
	m.Graph.Module.Node.Walk(func(n *python.Node) bool {
		if n.Is(python.FunctionDef, python.AsyncFunctionDef, python.Lambda, python.ClassDef) && scope.Of(n) != nil {
			definitions = append(definitions, n)
		}
		return true
	})
	slices.SortStableFunc(definitions, func(a, b *python.Node) int { return int(a.Start - b.Start) })
	counts := map[string]int{}
	for _, n := range definitions {
		key := m.Name + ":" + scope.Of(n).QualName
		if counts[key]++; counts[key] > 1 {
			key += "#" + strconv.Itoa(counts[key])
		}
		in.scopes[key] = scope.Of(n)
	}
}

func (in *inferrer) observeFunction(m *module, s *scope.Scope, seen ObservedFunction) {
	for _, name := range slices.Sorted(maps.Keys(seen.Variables)) {
		symbol := s.Lookup(name)
		if symbol == nil || symbol.Origin != symbol {
			continue
		}
		o := in.observation(seen.Variables[name], false)
		for _, d := range m.Graph.Bindings(symbol) {
			in.states[d.ID].observed = o
		}
	}
	if s.Kind == scope.Module {
		return
	}
	f := in.functionOf(s.Node)
	for i, p := range f.parameters[:min(len(f.parameters), len(seen.Parameters))] {
		if o := in.observation(seen.Parameters[i], true); o != nil {
			p.state.observed, in.awaited = o, append(in.awaited, awaitedCell{p.state, f, i})
		}
	}
	if o := in.observation(seen.Result, false); s.Generator {
		in.generatorOf(f).elem.observed = o
	} else {
		f.result.observed = o
	}
}

func (in *inferrer) observeAttributes(class *classState, seen map[string]*Type) {
	class.instantiated = true
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		if o := in.observation(seen[name], true); o != nil {
			c := class.attribute(name)
			c.observed, in.stored[name], in.awaited = o, true, append(in.awaited, awaitedCell{cell: c})
		}
	}
}

// addUnforeseen adds what a profile saw and the program's own code has not brought. Doing
// so last keeps the containers that do flow, whose contents are followed, and keeps variants apart.
func (in *inferrer) addUnforeseen() {
	for _, a := range in.awaited {
		present := a.cell.values
		if a.function != nil {
			in.enter(a.function)
			for _, variant := range a.function.variants {
				present = in.union(present, variant.parameters[a.index].state.values)
			}
		}
		for _, o := range a.cell.observed.values {
			at := slices.IndexFunc(present, func(v *value) bool { return mayBe(v, o) })
			if at < 0 || o.contents != nil && present[at].contents != nil && o.kind != Generator && !present[at].elem.values.known() {
				in.add(a.cell, o.alone)
			}
		}
	}
	in.awaited = nil
	in.solve()
}

func (in *inferrer) observation(t *Type, complete bool) *observation {
	if values := in.valuesLike(t); values.kinds()&^(1<<Unknown) != 0 {
		return &observation{values, complete}
	}
	return nil
}

// valuesLike returns values of an observed type.
func (in *inferrer) valuesLike(t *Type) (values set) {
	if t == nil {
		return in.opaque
	}
	s := in.scopes[t.Name]
	isFunction := s != nil && (s.Kind == scope.Function || s.Kind == scope.Lambda)
	switch {
	case t.Kind <= Range:
		return in.scalars[t.Kind]
	case t.Kind == Union:
		for _, member := range t.Members {
			values = in.union(values, in.valuesLike(member))
		}
		return values
	case t.Kind == Tuple && t.Fixed && len(t.Items) <= maxItems:
		var items []set
		for _, item := range t.Items {
			items = append(items, in.valuesLike(item))
		}
		return in.tuple(nil, t, items...).alone
	case t.Kind <= Tuple:
		v := in.container(t.Kind, "", nil, t)
		in.fill(v.elem, t.Elem)
		if v.key != nil {
			in.fill(v.key, t.Key)
		}
		return v.alone
	case t.Kind == Module || t.Kind == Builtin || t.Kind == Other:
		return in.named(t.Kind, t.Name).alone
	case t.Kind == Instance && ClassOf(s) != nil:
		in.classOf(ClassOf(s)).instantiated = true
		return in.classOf(ClassOf(s)).instance.alone
	case t.Kind == ClassType && ClassOf(s) != nil:
		return in.classOf(ClassOf(s)).object.alone
	case t.Kind == Generator && isFunction && s.Generator:
		return in.generatorOf(in.functionOf(s.Node)).alone
	case t.Kind == Function && isFunction && s.Parent.Kind != scope.Class:
		// A method is left out, since a profile does not say whether it was bound.
		return in.functionOf(s.Node).value.alone
	}
	return in.opaque
}

// fill gives an observed container its contents. Unseen ones are unknown only if nothing else turns up.
func (in *inferrer) fill(c *cell, t *Type) {
	if o := in.observation(t, false); o != nil {
		c.observed = o
		in.add(c, o.values)
	} else {
		in.promise(c, in.opaque)
	}
}

// observedIn returns what a name that is being assigned some values comes to hold.
func (in *inferrer) observedIn(d *reach.Def, values set) set {
	if d == nil {
		return values
	}
	return in.admit(&in.states[d.ID], values)
}
