package project

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

func (b *builder) class(s *scope.Scope) *class {
	if c := b.classes[s]; c != nil {
		return c
	}
	c := &class{origin: b.originOf(s), members: map[string]*term{}, declared: map[string]*term{}, assigned: map[string]*term{}}
	c.mro = &term{op: linearize, entity: &entity{kind: classKind, origin: c.origin, class: c}}
	b.classes[s] = c
	for _, base := range s.Node.List(python.FBases) {
		if base.Kind == python.Subscript {
			base = base.Get(python.FValue)
		}
		c.bases = append(c.bases, b.expression(base))
	}
	for _, symbol := range s.Symbols {
		if b.declarations[symbol] != nil {
			c.declared[symbol.Name] = b.declared(symbol)
		}
		if value := b.member(symbol); value != nil {
			c.members[symbol.Name] = value
		} else if b.declarations[symbol] != nil {
			c.members[symbol.Name] = b.held(symbol, b.declared(symbol))
		}
	}
	for _, target := range b.selfStores[s] {
		name := attributeName(target)
		if annotation := b.annotations[target]; annotation != nil && c.declared[name] == nil {
			c.declared[name] = b.annotation(annotation, scopeAround(target))
		}
		if value := b.stored(target); value != nothing || c.declared[name] != nil {
			if c.assigned[name] == nil {
				c.assigned[name] = &term{op: either}
			}
			c.assigned[name].operands = append(c.assigned[name].operands, value)
		}
	}
	return c
}

// member returns what a class's body leaves in one of its variables, or nil. Where that
// is unbound the graph falls back on a global, which is no member.
func (b *builder) member(symbol *scope.Symbol) *term {
	if symbol.Origin != symbol || symbol.Stores == 0 {
		return nil
	}
	var values []*term
	seen := map[*reach.Def]bool{}
	for pending := b.graph.Final(symbol); len(pending) > 0; pending = pending[1:] {
		if d := pending[0]; d.Symbol == symbol && !seen[d] {
			if seen[d], pending = true, append(pending, d.Inputs...); d.Kind == reach.Binding {
				values = append(values, b.def(d))
			}
		}
	}
	if values == nil {
		return nil
	}
	return &term{op: either, operands: values}
}

// isDecorated goes by the last name of a decorator, however that was imported.
func isDecorated(definition *python.Node, names ...string) bool {
	return slices.ContainsFunc(definition.List(python.FDecoratorList), func(decorator *python.Node) bool {
		return slices.Contains(names, reach.LastName(decorator))
	})
}

func (b *builder) function(n *python.Node) *term {
	for _, decorator := range n.List(python.FDecoratorList) {
		if name := decorator.Str(python.FAttr); (name == "setter" || name == "deleter") && decorator.Get(python.FValue).Str(python.FID) == n.Str(python.FName) {
			return b.expression(decorator.Get(python.FValue))
		}
	}
	s, result := scope.Of(n), n.Get(python.FReturns)
	f := &function{
		isAsync:         n.Kind == python.AsyncFunctionDef && !s.Generator,
		isProperty:      isDecorated(n, "property", "cached_property", "abstractproperty"),
		isManager:       isDecorated(n, "contextmanager", "asynccontextmanager"),
		returnsReceiver: returnsReceiver(n),
	}
	if f.isManager {
		// It is annotated as Iterator[T] or Generator[T, ...], and gives the T.
		if result = unquoted(result).Get(python.FSlice); result.Is(python.Tuple) && len(result.List(python.FElts)) > 0 {
			result = result.List(python.FElts)[0]
		}
	}
	f.result = b.annotation(result, s.Parent)
	return constantTerm(entity{kind: functionKind, origin: b.originOf(s), function: f})
}

func unquoted(annotation *python.Node) *python.Node {
	if inner := reach.Unquote(annotation); inner != nil {
		return inner
	}
	return annotation
}

// returnsReceiver reports a method that is annotated to give Self, or that only ever returns self.
func returnsReceiver(method *python.Node) bool {
	parameters := reach.PositionalParameters(method)
	if len(parameters) == 0 || scope.Of(method).Generator {
		return false
	}
	owner, isClass := receiverOf(parameters[0])
	if owner == nil {
		return false
	}
	if result := method.Get(python.FReturns); reach.LastName(result) == "Self" || result.Str(python.FValue) == "Self" {
		return true
	}
	self, returns, others := scope.SymbolOf(parameters[0]), 0, 0
	method.Walk(func(n *python.Node) bool {
		if n.Kind == python.Return && scope.SymbolOf(n.Get(python.FValue)) == self {
			returns++
		} else if n.Kind == python.Return {
			others++
		}
		return others == 0 && !n.IsExpr() && (n == method || scope.Of(n) == nil)
	})
	return returns > 0 && others == 0 && self.Stores == 1 && !isClass
}

// receiverOf returns the class whose method has a parameter as its self, or with isClass as its cls.
func receiverOf(parameter *python.Node) (owner *scope.Scope, isClass bool) {
	symbol := scope.SymbolOf(parameter)
	if symbol == nil || symbol.Scope.Kind != scope.Function {
		return nil, false
	}
	method := symbol.Scope.Node
	if owner = symbol.Scope.Parent; owner.Kind == scope.TypeParams {
		owner = owner.Parent
	}
	if owner.Kind != scope.Class {
		return nil, false
	}
	name := method.Str(python.FName)
	if parameters := reach.PositionalParameters(method); len(parameters) == 0 || parameters[0] != parameter || isDecorated(method, "staticmethod") && name != "__new__" {
		return nil, false
	}
	return owner, isDecorated(method, "classmethod") || name == "__new__" || name == "__init_subclass__" || name == "__class_getitem__"
}

func (b *builder) parameter(n *python.Node) *term {
	s := scope.SymbolOf(n).Scope
	switch owner, isClass := receiverOf(n); {
	case isClass:
		return constantTerm(entity{kind: classKind, class: b.class(owner)})
	case owner != nil:
		return constantTerm(entity{kind: instanceKind, class: b.class(owner)})
	case n == s.Node.Get(python.FArgs).Get(python.FVararg):
		return displays["Tuple"]
	case n == s.Node.Get(python.FArgs).Get(python.FKwarg):
		return displays["Dict"]
	}
	return b.annotation(n.Get(python.FAnnotation), s.Parent)
}

// declared returns the values that a variable's annotation allows.
func (b *builder) declared(symbol *scope.Symbol) *term {
	return b.annotation(b.declarations[symbol], symbol.Scope)
}

func (b *builder) alias(value *python.Node, s *scope.Scope) *term {
	return constantTerm(entity{kind: aliasKind, alias: b.annotation(value, s)})
}

// annotation returns the values that a type allows. A tuple is a union, as it is to except and isinstance.
func (b *builder) annotation(n *python.Node, s *scope.Scope) *term {
	if n == nil {
		return unknown
	}
	all := func(types ...*python.Node) (terms []*term) {
		for _, part := range types {
			terms = append(terms, b.annotation(part, s))
		}
		return terms
	}
	switch n.Kind {
	case python.Name, python.Attribute:
		return b.apply(instances, b.typeName(n, s), "")
	case python.Constant:
		if n.Str(python.FType) == "NoneType" {
			return none
		}
		return b.annotation(reach.Unquote(n), s)
	case python.Tuple:
		return &term{op: either, operands: all(n.List(python.FElts)...)}
	case python.BinOp:
		if n.Op() == python.BitOr {
			return &term{op: either, operands: all(n.Get(python.FLeft), n.Get(python.FRight))}
		}
	case python.Subscript:
		arguments := []*python.Node{n.Get(python.FSlice)}
		if arguments[0].Kind == python.Tuple {
			arguments = arguments[0].List(python.FElts)
		}
		return &term{op: generic, of: b.typeName(n.Get(python.FValue), s), operands: all(arguments...)}
	}
	return unknown
}

// typeName returns what a name or dotted name in an annotation stands for. It may be
// quoted or bound further down, so it is looked up in the scopes, not in the graph.
func (b *builder) typeName(n *python.Node, s *scope.Scope) *term {
	if n.Kind == python.Attribute {
		return b.apply(member, b.typeName(n.Get(python.FValue), s), n.Str(python.FAttr))
	}
	if n.Kind != python.Name {
		return unknown
	}
	isType := func(d *reach.Def) bool {
		return d.Node.Kind == python.ClassDef || d.Import != "" || b.sources[d.Node].by.Is(python.TypeAlias)
	}
	for _, symbol := range reach.Visible(s, n.Str(python.FID)) {
		// In "date: date = None" the field does not hide the class.
		if symbol.Scope.IsFunction() || symbol.Scope.Kind == scope.Class && slices.ContainsFunc(b.graph.Bindings(symbol), isType) {
			return b.anyBinding(symbol)
		}
	}
	return b.global(n.Str(python.FID))
}
