package infer

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// Unit is one of the modules that are inferred together.
type Unit struct {
	// Name is dotted. It is "" for a module that is analysed alone.
	Name      string
	IsPackage bool
	Graph     *reach.Graph
	// Observed is what a profile saw of it, or nil.
	Observed *Observed
}

// Program is some modules with the imports among them resolved.
type Program struct {
	// Graph has the Defs of them all.
	*reach.Graph
	modules []*module
	// byName also has, as nil, each package that is only known from the modules in it.
	byName  map[string]*module
	byScope map[*scope.Scope]*module
	// starred remembers what star imports bring.
	starred map[starredName]binding
}

type module struct {
	Unit
	stars []string
	// exports is what __all__ lists, or nil if that is not known.
	exports []string
}

type starredName struct {
	module *module
	name   string
}

// binding is what a module has under a name: a variable of the program, or else a
// module or something from elsewhere, by its qualified name.
type binding struct {
	owner    *module
	variable *scope.Symbol
	name     string
	isModule bool
}

const moduleNote = "module"

// ModuleOf returns the name of the module that a scope is in, or "" if that was analysed alone.
func ModuleOf(s *scope.Scope) string {
	name, _ := rootOf(s).Node.Note(moduleNote).(string)
	return name
}

func rootOf(s *scope.Scope) *scope.Scope {
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

// Link joins the graphs of some modules. Analyses that keep tables by a Def's ID must be done with them.
func Link(units ...Unit) *Program {
	p := &Program{byName: map[string]*module{}, byScope: map[*scope.Scope]*module{}, starred: map[starredName]binding{}}
	var graphs []*reach.Graph
	for _, unit := range units {
		m := &module{Unit: unit}
		p.modules, p.byScope[unit.Graph.Module], graphs = append(p.modules, m), m, append(graphs, unit.Graph)
		if unit.Name == "" {
			continue
		}
		unit.Graph.Module.Node.SetNote(moduleNote, unit.Name)
		for i, c := range unit.Name {
			if _, known := p.byName[unit.Name[:i]]; c == '.' && !known {
				p.byName[unit.Name[:i]] = nil
			}
		}
		p.byName[unit.Name] = m
		for _, statement := range unit.Graph.StarImports {
			m.stars = append(m.stars, m.sourceOf(statement))
		}
		if names, complete := unit.Graph.Exports(); complete {
			m.exports = append([]string{}, names...)
		}
	}
	p.Graph = reach.Join(graphs)
	return p
}

func (m *module) sourceOf(statement *python.Node) string {
	parent := m.Name
	if !m.IsPackage {
		parent = m.Name[:max(strings.LastIndexByte(m.Name, '.'), 0)]
	}
	return reach.ImportSource(statement, parent)
}

// imported returns what an import binds.
func (p *Program) imported(d *reach.Def) binding {
	if d.Source.Kind == python.Import {
		return binding{name: d.Import, isModule: true}
	}
	if d.Symbol == nil || p.moduleOf(d.Symbol.Scope).Name == "" {
		return binding{name: d.Import}
	}
	m, name := p.moduleOf(d.Symbol.Scope), d.Node.Str(python.FName)
	source := m.sourceOf(d.Source)
	// A package's "from . import part" is not the variable that it is about to bind.
	if _, isPart := p.byName[source+"."+name]; isPart && source == m.Name {
		return binding{name: source + "." + name, isModule: true}
	}
	return p.member(source, name)
}

func (p *Program) moduleOf(s *scope.Scope) *module { return p.byScope[rootOf(s)] }

// member returns an attribute of the module with a name.
func (p *Program) member(module, name string) binding {
	if m := p.byName[module]; m != nil {
		if found := p.global(m, name); found != (binding{}) {
			return found
		}
	}
	qualified := strings.TrimPrefix(module+"."+name, ".")
	_, isModule := p.byName[qualified]
	return binding{name: qualified, isModule: isModule}
}

// global returns what a module binds itself or gets from a star import, or the zero binding.
func (p *Program) global(m *module, name string) binding {
	if symbol := m.Graph.Module.Lookup(name); symbol != nil && symbol.Stores > 0 {
		return binding{owner: m, variable: symbol}
	}
	if len(m.stars) == 0 {
		return binding{}
	}
	key := starredName{m, name}
	if found, known := p.starred[key]; known {
		return found
	}
	// A cycle of star imports finds nothing the second time round.
	p.starred[key] = binding{}
	for _, star := range slices.Backward(m.stars) {
		var found binding
		switch from := p.byName[star]; {
		case from == nil && isKnown(star+"."+name):
			found.name = star + "." + name
		case from == nil:
		case slices.Contains(from.exports, name):
			found = p.member(star, name)
		case from.exports == nil && !strings.HasPrefix(name, "_"):
			found = p.global(from, name)
		}
		if found != (binding{}) {
			p.starred[key] = found
			break
		}
	}
	return p.starred[key]
}

// starredFor returns what a star import puts in a global that its module never assigns.
func (p *Program) starredFor(d *reach.Def) binding {
	if d.Kind != reach.Builtin && d.Kind != reach.Foreign || d.Symbol == nil || d.Symbol.Stores > 0 || d.Symbol.Scope.Kind != scope.Module {
		return binding{}
	}
	return p.global(p.byScope[d.Symbol.Scope], d.Symbol.Name)
}

// maxSteps bounds the search that follows one name to what it stands for.
const maxSteps = 64

// Definition returns the def, class, lambda or parameter that an expression
// most likely names, or nil. It is a guess: of several it takes the last.
func (p *Program) Definition(n *python.Node) *python.Node {
	search := &definitionSearch{p, maxSteps}
	definition, _ := search.expression(n)
	return definition
}

// definitionSearch finds a definition, or the name of a module on the way to one.
type definitionSearch struct {
	*Program
	steps int
}

func (s *definitionSearch) expression(n *python.Node) (definition *python.Node, module string) {
	switch s.steps--; {
	case s.steps < 0:
	case n.Is(python.Lambda):
		return n, ""
	case n.Is(python.Attribute):
		if _, module := s.expression(n.Get(python.FValue)); module != "" {
			return s.binding(s.member(module, n.Str(python.FAttr)))
		}
	default:
		return s.defs(s.Reads.Of(n))
	}
	return nil, ""
}

func (s *definitionSearch) binding(b binding) (definition *python.Node, module string) {
	if b.variable != nil {
		return s.defs(b.owner.Graph.Final(b.variable)...)
	} else if b.isModule {
		return nil, b.name
	}
	return nil, ""
}

func (s *definitionSearch) defs(defs ...*reach.Def) (definition *python.Node, module string) {
	for _, d := range slices.Backward(defs) {
		switch s.steps--; {
		case d == nil || s.steps < 0:
		case d.Value != nil:
			definition, module = s.expression(d.Value)
		case d.Import != "":
			definition, module = s.binding(s.imported(d))
		case d.Kind == reach.Binding && d.Node.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef, python.Arg):
			definition = d.Node
		case len(d.Inputs) > 0:
			definition, module = s.defs(d.Inputs...)
		default:
			definition, module = s.binding(s.starredFor(d))
		}
		if definition != nil || module != "" {
			break
		}
	}
	return definition, module
}

// valuesOf returns what a module has under a name.
func (in *inferrer) valuesOf(b binding) (values set) {
	switch {
	case b.isModule:
		return in.named(Module, b.name).alone
	case b.variable == nil:
		return in.external(b.name)
	}
	for _, d := range b.owner.Graph.Final(b.variable) {
		values = in.union(values, in.read(&in.states[d.ID]))
	}
	return values
}

// linkStarred makes what a star import brings flow into a variable's cell.
func (in *inferrer) linkStarred(b binding, to *cell) {
	if b.variable == nil {
		in.add(to, in.valuesOf(b))
		return
	}
	for _, d := range b.owner.Graph.Final(b.variable) {
		in.follow(&in.states[d.ID], to)
	}
}

// setGlobal is an assignment to an attribute of a module, which any read of that variable may see.
func (in *inferrer) setGlobal(module, name string, values set) {
	if b := in.graph.member(module, name); b.variable != nil {
		for _, d := range b.owner.Graph.Bindings(b.variable) {
			in.add(&in.states[d.ID], values)
		}
	}
}
