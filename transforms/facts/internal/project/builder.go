package project

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// builder makes the terms of one module, each when it is first asked for.
type builder struct {
	graph  *reach.Graph
	module *summary
	// parent is the package that relative imports start from.
	parent string

	defs []*term // by Def ID
	// applied has the terms with one operand, so that equal expressions are solved once.
	applied map[application]*term
	classes map[*scope.Scope]*class
	survey
}

type application struct {
	op   operation
	of   *term
	name string
}

func (p *project) newBuilder(graph *reach.Graph, path string) *builder {
	b := &builder{
		graph: graph, module: &summary{globals: map[string]*term{}, exports: map[string]bool{}},
		defs: make([]*term, len(graph.Defs)), applied: map[application]*term{}, classes: map[*scope.Scope]*class{},
	}
	b.module.name, b.parent = p.nameOf(path)
	b.surveyModule()
	for _, symbol := range graph.Module.Symbols {
		if symbol.Stores > 0 || b.declarations[symbol] != nil {
			b.module.globals[symbol.Name] = &term{op: either}
		}
	}
	for name, global := range b.module.globals {
		global.operands = b.final(graph.Module.Lookup(name))
	}
	return b
}

func (b *builder) summarize() *summary {
	var names []string
	names, b.module.hasAll = b.graph.Exports()
	for _, name := range names {
		b.module.exports[name] = true
	}
	return b.module
}

// final returns what a global may be once the module has run.
func (b *builder) final(symbol *scope.Symbol) (values []*term) {
	if symbol.Stores == 0 {
		return []*term{b.held(symbol, b.declared(symbol))}
	}
	for _, d := range b.graph.Final(symbol) {
		values = append(values, b.def(d))
	}
	return values
}

func (b *builder) apply(op operation, of *term, name string) *term {
	if of == unknown && (op != variable || name == "") {
		return unknown
	}
	key := application{op, of, name}
	t := b.applied[key]
	if t == nil {
		t = &term{op: op, of: of, name: name, module: b.module}
		b.applied[key] = t
	}
	return t
}

func fallback(first, second *term) *term {
	switch {
	case first == unknown:
		return second
	case second == unknown:
		return first
	}
	return &term{op: orElse, of: first, operands: []*term{second}}
}

func (b *builder) def(d *reach.Def) *term {
	if t := b.defs[d.ID]; t != nil {
		return t
	}
	// A Def in a loop depends on itself, and finds this term there.
	open := &term{op: either}
	b.defs[d.ID] = open
	t := unknown
	switch d.Kind {
	case reach.Unbound:
		t = nothing
	case reach.Builtin:
		t = constantTerm(outside("builtins." + d.Symbol.Name))
	case reach.Foreign:
		if d.Symbol != nil && !strings.HasSuffix(d.Symbol.Name, "__") && len(b.module.stars) > 0 {
			t = nothing
		}
	case reach.Binding:
		t = b.binding(d)
	case reach.Narrowed:
		if t = b.def(d.Inputs[0]); d.Outcome && d.Node.Kind == python.Call {
			t = fallback(t, b.annotation(d.Node.List(python.FArgs)[1], d.Symbol.Scope))
		}
	case reach.Merge:
		t = b.merge(d)
	}
	open.operands, b.defs[d.ID] = []*term{t}, t
	return t
}

func (b *builder) merge(d *reach.Def) *term {
	// Package reach merges what a variable held with a Foreign for each star import.
	if len(d.Inputs) == 2 && d.Inputs[1].Kind == reach.Foreign && d.Inputs[1].Node != nil && d.Node != nil {
		return b.star(b.sourceOf(d.Node), d.Symbol.Name, b.def(d.Inputs[0]))
	}
	merged := &term{op: either}
	for _, input := range d.Inputs {
		if input.Kind == reach.Foreign && input.Node != nil {
			merged.operands = append(merged.operands, b.star(b.sourceOf(input.Node), d.Symbol.Name, nothing))
		} else {
			merged.operands = append(merged.operands, b.def(input))
		}
	}
	return merged
}

func (b *builder) star(module, name string, otherwise *term) *term {
	return &term{op: starImport, of: b.apply(imported, nil, module), name: name, operands: []*term{otherwise}, module: b.module}
}

func (b *builder) sourceOf(statement *python.Node) string {
	return reach.ImportSource(statement, b.parent)
}

func (b *builder) binding(d *reach.Def) *term {
	switch n := d.Node; {
	case d.Symbol == nil:
		return unknown
	case d.Source.Is(python.Import):
		return b.apply(imported, nil, d.Import)
	case d.Source.Is(python.ImportFrom):
		return b.apply(importFrom, b.apply(imported, nil, b.sourceOf(d.Source)), n.Str(python.FName))
	case n.Kind == python.ClassDef:
		c := b.class(scope.Of(n))
		return constantTerm(entity{kind: classKind, origin: c.origin, class: c})
	case n.Is(python.FunctionDef, python.AsyncFunctionDef):
		return b.function(n)
	case n.Kind == python.Arg:
		return b.parameter(n)
	case n.Kind == python.ExceptHandler:
		return b.annotation(n.Get(python.FType), d.Symbol.Scope)
	case d.Source.Is(python.AnnAssign):
		return b.held(d.Symbol, fallback(b.annotation(d.Source.Get(python.FAnnotation), scope.SymbolOf(n).Scope), b.assignedValue(d)))
	}
	return b.held(d.Symbol, fallback(b.assignedValue(d), b.declared(d.Symbol)))
}

func (b *builder) assignedValue(d *reach.Def) *term {
	value := d.Value
	if value == nil {
		return b.stored(d.Node)
	}
	// Such as Optional[Client] or Client | None, which an annotation may name.
	if d.Symbol.Scope.Kind == scope.Module && value.Is(python.Subscript, python.BinOp) {
		return fallback(b.expression(value), b.alias(value, d.Symbol.Scope))
	}
	return b.expression(value)
}

// held gives a value the origin of the variable that holds it. A local has none.
func (b *builder) held(symbol *scope.Symbol, value *term) *term {
	if symbol.Scope.IsFunction() {
		return b.apply(variable, value, "")
	}
	return b.apply(variable, value, qualify(b.originOf(symbol.Scope), symbol.Name))
}

func (b *builder) originOf(s *scope.Scope) string {
	if s.Kind == scope.Module {
		return b.module.name
	}
	return qualify(b.module.name, s.QualName)
}

// global returns what a name is in the module once that has run.
func (b *builder) global(name string) *term {
	if t := b.module.globals[name]; t != nil {
		return t
	}
	t := unknown
	if builtins.IsBuiltin(name) {
		t = constantTerm(outside("builtins." + name))
	} else if len(b.module.stars) > 0 {
		t = nothing
	}
	for _, module := range b.module.stars {
		t = b.star(module, name, t)
	}
	return t
}

func builtinInstance(name string) *term {
	return constantTerm(entity{kind: instanceKind, name: "builtins." + name})
}

// The terms of displays by their kind, and of constants by their type.
var (
	displays = map[string]*term{
		"JoinedStr": builtinInstance("str"), "Tuple": builtinInstance("tuple"), "List": builtinInstance("list"), "ListComp": builtinInstance("list"),
		"Dict": builtinInstance("dict"), "DictComp": builtinInstance("dict"), "Set": builtinInstance("set"), "SetComp": builtinInstance("set"),
	}
	literals = map[string]*term{
		"NoneType": none, "bool": builtinInstance("bool"), "int": builtinInstance("int"), "float": builtinInstance("float"),
		"complex": builtinInstance("complex"), "str": builtinInstance("str"), "bytes": builtinInstance("bytes"), "ellipsis": unknown,
	}
)

func (b *builder) expression(n *python.Node) *term { return b.compose(n, b.expression) }

// compose returns the term of an expression, and gets those of its operands from a function.
func (b *builder) compose(n *python.Node, operand func(*python.Node) *term) *term {
	var t *term
	switch n.Kind {
	case python.Name:
		t = b.name(n)
	case python.Constant:
		t = literals[n.Str(python.FType)]
	case python.Attribute:
		t = b.apply(member, operand(n.Get(python.FValue)), attributeName(n))
	case python.Subscript:
		t = b.apply(subscript, operand(n.Get(python.FValue)), "")
	case python.Await:
		t = b.apply(await, operand(n.Get(python.FValue)), "")
	case python.NamedExpr:
		t = operand(n.Get(python.FValue))
	case python.Call:
		if t = b.specialCall(n); t == nil {
			t = b.apply(call, operand(n.Get(python.FFunc)), "")
		}
	case python.IfExp:
		t = &term{op: either, operands: []*term{operand(n.Get(python.FBody)), operand(n.Get(python.FOrelse))}}
	case python.BoolOp:
		t = &term{op: either}
		for _, value := range n.List(python.FValues) {
			t.operands = append(t.operands, operand(value))
		}
	default:
		if n.Ctx() != python.Store {
			t = displays[n.KindName()]
		}
	}
	if t == nil {
		return unknown
	}
	return t
}

func (b *builder) name(n *python.Node) *term {
	if symbol := scope.SymbolOf(n); symbol != nil && symbol.Scope.SeesClass && n.Ctx() == python.Load {
		return b.typeName(n, symbol.Scope)
	}
	if d := b.graph.Reads.Of(n); d != nil {
		return b.def(d)
	}
	if d := b.graph.Writes.Of(n); d != nil {
		return b.def(d)
	}
	// It is deleted, or only declared.
	if symbol := scope.SymbolOf(n); symbol != nil && symbol.Origin.Stores == 0 && b.declarations[symbol.Origin] != nil {
		return b.held(symbol.Origin, b.declared(symbol.Origin))
	} else if symbol != nil {
		return b.anyBinding(symbol.Origin)
	}
	return unknown
}

func (b *builder) anyBinding(symbol *scope.Symbol) *term {
	t := b.anyBindings[symbol]
	if t == nil {
		t = &term{op: either}
		b.anyBindings[symbol] = t
		for _, d := range b.graph.Bindings(symbol) {
			t.operands = append(t.operands, b.def(d))
		}
	}
	return t
}

// specialCall returns the term of super() or of typing.cast(T, x), or nil.
func (b *builder) specialCall(n *python.Node) *term {
	function, args := n.Get(python.FFunc), n.List(python.FArgs)
	switch reach.LastName(function) {
	case "super":
		if d := b.graph.Reads.Of(function); d == nil || d.Symbol == nil || d.Symbol.Stores > 0 {
			return nil
		}
		s := scope.SymbolOf(function).Scope
		for s != nil && s.Kind != scope.Class {
			s = s.Parent
		}
		if s != nil && (len(args) == 0 || args[0].Str(python.FID) == s.Name) {
			return constantTerm(entity{kind: superKind, class: b.class(s)})
		}
		return unknown
	case "cast":
		if s := scopeAround(function); s != nil && len(args) == 2 && b.importsTyping(function) {
			return b.annotation(args[0], s)
		}
	}
	return nil
}

// importsTyping reports whether a name, or the first of a dotted one, is imported from the typing module.
func (b *builder) importsTyping(n *python.Node) bool {
	if n.Kind == python.Attribute {
		n = n.Get(python.FValue)
	}
	symbol := scope.SymbolOf(n)
	return symbol != nil && slices.ContainsFunc(b.graph.Bindings(symbol.Origin), func(d *reach.Def) bool {
		return d.Import == "typing" || d.Import == "typing.cast"
	})
}

// scopeAround returns the scope that a chain of attributes, calls and subscripts is written in, or nil.
func scopeAround(n *python.Node) *scope.Scope {
	for n.Is(python.Attribute, python.Call, python.Subscript, python.Await) {
		if n.Kind == python.Call {
			n = n.Get(python.FFunc)
		} else {
			n = n.Get(python.FValue)
		}
	}
	if symbol := scope.SymbolOf(n); symbol != nil {
		return symbol.Scope
	}
	return nil
}

// attributeName returns the name of an attribute, mangled if it is private.
func attributeName(n *python.Node) string {
	name := n.Str(python.FAttr)
	if strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") {
		if s := scopeAround(n); s != nil {
			return s.Mangle(name)
		}
	}
	return name
}
