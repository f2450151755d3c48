package infer

import (
	"cmp"
	"slices"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// declaration names an annotated attribute of a class.
type declaration struct {
	class *Class
	name  string
}

type promise struct {
	cell   *cell
	values set
}

// declare reconciles values with their annotation. What is known to arrive
// outranks it, so it replaces only the unknown and fills only empty containers.
func (in *inferrer) declare(values set, annotation *python.Node) set {
	if annotation == nil {
		return values
	}
	declared := in.annotation(annotation)
	if !declared.known() {
		return values
	}
	for _, v := range values {
		at := slices.IndexFunc(declared, func(d *value) bool { return d.contents != nil && d.family() == v.family() })
		if v.contents != nil && at >= 0 && !v.fixed {
			in.promise(v.elem, declared[at].elem.values)
			if v.key != nil {
				in.promise(v.key, declared[at].key.values)
			}
		}
	}
	if values.kinds().has(Unknown) && !values.known() {
		return in.union(values.only(1<<None), in.union(declared, in.opaque))
	}
	return values
}

func (in *inferrer) promise(c *cell, values set) {
	if in.promised == nil {
		in.promised = map[*cell]bool{}
	}
	if !in.promised[c] {
		in.promised[c] = true
		in.promiseOrder = append(in.promiseOrder, promise{c, values})
	}
}

func (in *inferrer) promiseAttributes() {
	for _, d := range in.graph.Defs {
		if !d.Node.Is(python.ClassDef) || d.Node.Note(classNote) == nil {
			continue
		}
		class := d.Node.Note(classNote).(*Class)
		for _, ancestor := range class.MRO {
			for _, field := range ancestor.declared {
				name := ancestor.fieldName(field)
				in.promise(in.classOf(class).attribute(name), in.annotation(field.Get(python.FAnnotation)))
				in.stored[name] = true
			}
		}
	}
}

func (in *inferrer) keepPromises() {
	for len(in.promiseOrder) > 0 {
		promises := in.promiseOrder
		in.promiseOrder = nil
		for _, p := range promises {
			if !p.cell.values.known() {
				in.add(p.cell, p.values)
			}
		}
		in.solve()
	}
}

// annotation returns the values that an annotation describes. It goes by the
// spelling of names, so it needs no imports and reads quoted annotations too.
func (in *inferrer) annotation(n *python.Node) set {
	if n == nil {
		return nil
	}
	values, seen := in.annotations[n]
	if !seen {
		if in.annotations == nil {
			in.annotations = map[*python.Node]set{}
		}
		in.annotations[n] = nil // an alias may mention itself
		outer := in.home
		if symbol := scope.SymbolOf(n); symbol != nil {
			in.home = in.graph.moduleOf(symbol.Scope)
		} else if home := in.homes[n]; home != nil {
			in.home = home
		}
		values, in.home = in.readAnnotation(n), outer
		in.annotations[n] = values
	}
	return values
}

func (in *inferrer) readAnnotation(n *python.Node) (values set) {
	var parameters []*python.Node
	switch n.Kind {
	case python.Constant:
		if _, quoted := stringConstant(n); quoted {
			return in.annotation(reach.Unquote(n))
		}
		return in.constant(n).only(1 << None)
	case python.BinOp:
		return in.union(in.annotation(n.Get(python.FLeft)), in.annotation(n.Get(python.FRight)))
	case python.Subscript:
		if parameters = n.Get(python.FSlice).List(python.FElts); parameters == nil {
			parameters = []*python.Node{n.Get(python.FSlice)}
		}
		return in.generic(n, reach.LastName(n.Get(python.FValue)), parameters)
	case python.Name:
		if d := in.graph.Reads.Of(n); d != nil && d.Value.Is(python.Subscript, python.BinOp, python.Name) {
			return in.annotation(d.Value)
		}
	}
	return in.generic(n, reach.LastName(n), nil)
}

// concreteTypes maps the names in annotations to the types that most likely turn up.
var concreteTypes = map[string]string{
	"List": "list", "Sequence": "list", "MutableSequence": "list", "Iterable": "list", "Collection": "list",
	"Dict": "dict", "Mapping": "dict", "MutableMapping": "dict", "Set": "set", "AbstractSet": "set", "Tuple": "tuple",
	"FrozenSet": "frozenset", "Iterator": "iterator", "Generator": "iterator",
	"deque": "collections.deque", "Deque": "collections.deque", "Counter": "collections.Counter",
	"defaultdict": "collections.defaultdict", "DefaultDict": "collections.defaultdict", "OrderedDict": "collections.OrderedDict",
}

// indexAnnotations notes the module of each, which a quoted one has no symbol to tell.
func (in *inferrer) indexAnnotations() {
	in.home, in.homes = in.graph.modules[0], map[*python.Node]*module{}
	for _, m := range in.graph.modules[1:] {
		m.Graph.Module.Node.Walk(func(n *python.Node) bool {
			if annotation := cmp.Or(n.Get(python.FAnnotation), n.Get(python.FReturns)); annotation != nil {
				in.homes[annotation] = m
			}
			return !n.IsExpr()
		})
	}
}

// classCalled returns the class that the last name of an annotation most likely means: one
// that its module defines or imports, or else any of the program unless the name is typing's.
func (in *inferrer) classCalled(name string) *Class {
	classes := in.byName[name]
	for _, class := range slices.Backward(classes) {
		if in.graph.moduleOf(class.Scope) == in.home {
			return class
		}
	}
	if definition, _ := (&definitionSearch{in.graph, maxSteps}).binding(in.graph.global(in.home, name)); definition.Is(python.ClassDef) {
		return ClassOf(scope.Of(definition))
	}
	if len(classes) == 1 && in.home.Graph.Module.Lookup(name) == nil && concreteTypes[name] == "" && !isBuiltinType(name) {
		return classes[0]
	}
	return nil
}

func (in *inferrer) generic(n *python.Node, name string, parameters []*python.Node) (values set) {
	if class := in.classCalled(name); class != nil {
		return in.instances(class.family())
	}
	if array := in.annotatedArray(name, parameters); array != nil {
		return array
	}
	var parts []set
	for _, parameter := range parameters {
		if name == "Literal" && parameter.Kind == python.Constant {
			parts = append(parts, in.constant(parameter))
		} else {
			parts = append(parts, in.annotation(parameter))
		}
	}
	if concrete := concreteTypes[name]; concrete != "" {
		name = concrete
	} else if !isBuiltinType(name) {
		return in.qualifier(name, parts)
	}
	switch {
	case name == "tuple" && len(parts) > 0 && len(parts) <= maxItems && parameters[len(parts)-1].Str(python.FType) != "ellipsis":
		return in.tuple(n, "annotation", parts...).alone
	case name == "collections.Counter" && len(parts) == 1:
		parts = append(parts, in.scalars[Int])
	case len(parts) == 0:
		parts = []set{in.opaque, in.opaque}
	}
	return in.makeType(&builtins.Term{Name: name}, n, "annotation", parts...)
}

// qualifier reads the forms that only combine or qualify other types.
func (in *inferrer) qualifier(name string, parts []set) (values set) {
	switch name {
	case "Optional":
		values = in.scalars[None]
	case "Final", "ClassVar", "Annotated":
		parts = parts[:min(1, len(parts))]
	case "Union", "Literal":
	default:
		return in.opaque
	}
	for _, part := range parts {
		values = in.union(values, part)
	}
	return values
}
