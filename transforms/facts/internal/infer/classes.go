package infer

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/c3"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/facts/internal/resolve"
	"github.com/pleach/pleach/transforms/scope"
)

// Classes notes a [Class] on each class of a program that has @resolved, and returns
// them, outer ones first.
func Classes(graph *Program) []*Class {
	var classes []*Class
	var collect func(s *scope.Scope)
	collect = func(s *scope.Scope) {
		if s.Kind == scope.Class {
			class := &Class{Scope: s, members: map[string]*python.Node{}}
			s.Node.SetNote(classNote, class)
			classes = append(classes, class)
		}
		for _, child := range s.Children {
			collect(child)
		}
	}
	for _, m := range graph.modules {
		collect(m.Graph.Module)
	}
	for _, class := range classes {
		class.readBody(class.Scope.Node.List(python.FBody))
	}
	for _, class := range classes {
		class.readHeader(graph)
	}
	for _, assignment := range graph.AttributeAssignments {
		for _, target := range assignment.List(python.FTargets) {
			if target.Str(python.FAttr) != "__init__" {
				continue
			}
			class, init := classNamed(graph, target.Get(python.FValue)), graph.Definition(assignment.Get(python.FValue))
			if class != nil && init.Is(python.FunctionDef, python.Lambda) {
				class.inits = append(class.inits, init)
			}
		}
	}
	for _, class := range classes {
		class.Hot = hotSymbols(graph, class)
	}
	return classes
}

func resolvedName(n *python.Node) string { return strings.Join(n.Fact(resolve.ResolvedFact), "") }

func classNamed(graph *Program, n *python.Node) *Class {
	if n.Is(python.Subscript) {
		n = n.Get(python.FValue)
	}
	if definition := graph.Definition(n); definition.Is(python.ClassDef) {
		return ClassOf(scope.Of(definition))
	}
	return nil
}

func (c *Class) readBody(statements []*python.Node) {
	for _, statement := range statements {
		bind := func(n *python.Node) {
			if symbol := scope.SymbolOf(n); symbol != nil && symbol.Origin.Scope == c.Scope {
				c.members[symbol.Name] = statement
			}
		}
		bind(statement)
		targets := statement.List(python.FTargets)
		if target := statement.Get(python.FTarget); statement.Kind == python.AnnAssign && statement.Get(python.FValue) == nil {
			c.declareField(statement)
		} else if target != nil {
			c.declareField(statement)
			targets = []*python.Node{target}
		}
		for _, target := range slices.Concat(targets, statement.List(python.FNames)) {
			if target.Str(python.FID) == "__slots__" {
				c.Slots = c.readSlots(statement.Get(python.FValue))
			}
			target.Walk(func(n *python.Node) bool {
				if n.Ctx() != python.Load {
					bind(n)
				}
				return true
			})
		}
		if scope.Of(statement) == nil {
			for _, field := range [...]python.Field{python.FBody, python.FHandlers, python.FOrelse, python.FFinalbody, python.FCases} {
				c.readBody(statement.List(field))
			}
		}
	}
}

func (c *Class) declareField(statement *python.Node) {
	annotation := statement.Get(python.FAnnotation)
	if annotation.Is(python.Subscript) {
		annotation = annotation.Get(python.FValue)
	}
	if name := reach.LastName(annotation); annotation != nil && name != "ClassVar" && name != "KW_ONLY" && statement.Get(python.FTarget).Is(python.Name) {
		c.declared = append(c.declared, statement)
	}
}

func (c *Class) readSlots(value *python.Node) (slots []string) {
	for _, name := range slices.Concat([]*python.Node{value}, value.List(python.FElts), value.List(python.FKeys)) {
		if text, ok := stringConstant(name); ok {
			slots = append(slots, c.Scope.Mangle(text))
		}
	}
	return slots
}

func stringConstant(n *python.Node) (string, bool) {
	return n.Str(python.FValue), n.Is(python.Constant) && n.Str(python.FType) == "str"
}

// readHeader links a class to its bases, whose headers it reads first.
func (c *Class) readHeader(graph *Program) {
	if c.MRO != nil {
		return
	}
	c.MRO = []*Class{c}
	node := c.Scope.Node
	c.Foreign = len(node.List(python.FKeywords)) > 0
	for _, expression := range node.List(python.FBases) {
		base := classNamed(graph, expression)
		if base == nil {
			name := resolvedName(expression)
			c.Foreign = c.Foreign || name != "builtins.object"
			c.OnBuiltin = c.OnBuiltin || name != "builtins.object" && strings.HasPrefix(name, "builtins.")
			c.Enum = c.Enum || strings.HasPrefix(name, "enum.")
			c.NamedTuple = c.NamedTuple || name == "typing.NamedTuple"
			continue
		}
		if base.readHeader(graph); base.linked {
			c.Bases = append(c.Bases, base)
			base.Subclasses = append(base.Subclasses, c)
			c.Foreign, c.Enum, c.NamedTuple = c.Foreign || base.Foreign, c.Enum || base.Enum, c.NamedTuple || base.NamedTuple
			c.OnBuiltin = c.OnBuiltin || base.OnBuiltin
		}
	}
	var lineages [][]*Class
	for _, base := range c.Bases {
		lineages = append(lineages, base.MRO)
	}
	c.MRO = c3.Linearize(c, lineages)
	c.linked = true
	c.readFields()
}

func (c *Class) readFields() {
	for _, decorator := range c.Scope.Node.List(python.FDecoratorList) {
		if decorator.Kind == python.Call {
			decorator = decorator.Get(python.FFunc)
		}
		c.decorated = c.decorated || resolvedName(decorator) == "dataclasses.dataclass"
	}
	for _, class := range c.MRO {
		if c.Dataclass = class.decorated && class.members["__init__"] == nil; c.Dataclass || class.members["__init__"] != nil {
			break
		}
	}
	seen := map[string]bool{}
	for _, class := range slices.Backward(c.MRO) {
		if !(c.Dataclass && class.decorated || class.NamedTuple) {
			continue
		}
		for _, field := range class.declared {
			if name := class.fieldName(field); !seen[name] {
				seen[name] = true
				c.Fields = append(c.Fields, name)
			}
		}
	}
}

func (c *Class) fieldName(declaration *python.Node) string {
	return c.Scope.Mangle(declaration.Get(python.FTarget).Str(python.FID))
}

// after returns the classes that super() searches in a method of owner.
func (c *Class) after(owner *Class) []*Class {
	if at := slices.Index(c.MRO, owner); at >= 0 {
		return c.MRO[at+1:]
	}
	return owner.MRO[1:]
}

// family returns a class and its descendants, up to a limit.
func (c *Class) family() []*Class {
	family := []*Class{c}
	for i := 0; i < len(family); i++ {
		for _, subclass := range family[i].Subclasses {
			if len(family) < maxNamed && !slices.Contains(family, subclass) {
				family = append(family, subclass)
			}
		}
	}
	return family
}

// enclosingClass returns the class in whose body or methods a scope lies, or nil.
func enclosingClass(s *scope.Scope) *Class {
	for s != nil && s.Kind != scope.Class {
		s = s.Parent
	}
	return ClassOf(s)
}
