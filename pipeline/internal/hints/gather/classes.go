package gather

import (
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/facts"
	"github.com/pleach/pleach/transforms/scope"
)

func (b *Build) class(c *facts.Class) *hints.Class {
	if c == nil || b.classes[c] != nil {
		return b.classes[c]
	}
	made := &hints.Class{
		Module: b.modules[c.Scope], QualName: c.Scope.QualName, Foreign: c.Foreign, Hot: c.Hot, Fields: c.Fields, Dataclass: c.Dataclass,
		NamedTuple: c.NamedTuple, Enum: c.Enum, OnBuiltin: c.OnBuiltin,
		Members: map[string]*hints.Member{}, Attributes: map[string]*hints.Type{},
	}
	b.classes[c] = made
	for _, ancestor := range c.MRO {
		made.MRO = append(made.MRO, b.class(ancestor))
	}
	for _, decorator := range c.Scope.Node.List(python.FDecoratorList) {
		for _, keyword := range decorator.List(python.FKeywords) {
			made.Options = append(made.Options, keyword.Str(python.FArg))
		}
	}
	for _, symbol := range c.Scope.Symbols {
		if statement := c.Member(symbol.Name); statement != nil && symbol.Stores > 0 {
			made.Members[symbol.Name] = b.member(c, symbol.Name, statement)
		}
	}
	for _, name := range slices.Concat(c.Hot, c.Later, c.Fields, c.Slots) {
		if t := b.convert(c.Attribute(name)); t != hints.Nothing {
			made.Attributes[name] = t
		}
	}
	return made
}

var decorators = map[string]hints.MemberKind{"staticmethod": hints.StaticMethod, "classmethod": hints.ClassMethod, "property": hints.Property}

func (b *Build) member(c *facts.Class, name string, statement *python.Node) *hints.Member {
	if !statement.Is(python.FunctionDef, python.AsyncFunctionDef, python.ClassDef) {
		value := statement.Get(python.FValue)
		if !statement.Is(python.Assign, python.AnnAssign) {
			value = nil
		} else if value.Is(python.Call) {
			return &hints.Member{Kind: hints.Computed, Type: b.convert(facts.TypeOf(value))}
		}
		return &hints.Member{Kind: hints.Data, Type: b.convert(facts.TypeOf(value))}
	}
	if def := c.Method(name); def != nil {
		return &hints.Member{Kind: hints.PlainMethod, Function: b.function(def)}
	}
	// A property's setter binds the name again, so the def may not be the last statement to do so.
	for _, child := range c.Scope.Children {
		applied := child.Node.List(python.FDecoratorList)
		if child.Kind != scope.Function || c.Scope.Mangle(child.Name) != name || len(applied) != 1 {
			continue
		}
		if kind, known := decorators[applied[0].Str(python.FID)]; known {
			return &hints.Member{Kind: kind, Function: b.function(child)}
		}
	}
	return &hints.Member{Kind: hints.OtherCode}
}
