package infer

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// classState is what has flowed into a class and its instances.
type classState struct {
	*Class
	object, instance *value
	shared, own      map[string]*cell // by name: on the class, and on instances
	instantiated     bool
}

func (in *inferrer) classOf(class *Class) *classState {
	c := in.classes[class]
	if c == nil {
		c = &classState{Class: class, object: in.newValue(ClassType, ""), instance: in.newValue(Instance, ""),
			shared: map[string]*cell{}, own: map[string]*cell{}}
		c.object.class, c.instance.class = c, c
		in.classes[class] = c
	}
	return c
}

func (c *classState) member(name string) *cell    { return cellIn(c.shared, name) }
func (c *classState) attribute(name string) *cell { return cellIn(c.own, name) }

func cellIn(cells map[string]*cell, name string) *cell {
	if cells[name] == nil {
		cells[name] = &cell{}
	}
	return cells[name]
}

func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// instances returns what an object of a class most likely is: an instance of
// one of its family that the module makes, or else of one with no subclass.
func (in *inferrer) instances(family []*Class) (made set) {
	var leaves set
	for _, class := range family {
		if c := in.classOf(class); c.instantiated {
			made = append(made, c.instance)
		} else if len(class.Subclasses) == 0 || class.members["__init__"] != nil && class == family[0] {
			leaves = append(leaves, c.instance)
		}
	}
	switch {
	case made != nil:
		return made
	case leaves == nil && len(family) > 0:
		return in.classOf(family[0]).instance.alone
	}
	return leaves
}

// instancesOf returns the objects of some classes, or of tuples of classes.
func (in *inferrer) instancesOf(classes set, n *python.Node) (result set) {
	for _, v := range in.flatten(classes) {
		found := in.opaque
		if v.kind == ClassType {
			found = in.instances(v.class.family())
		} else if t := (&builtins.Term{Name: v.name}); v.kind == Builtin && isBuiltinType(v.name) {
			found = in.makeType(t, n, v.name, in.unknownAt(n), in.opaque)
		}
		result = in.union(result, found)
	}
	return result
}

func (in *inferrer) flatten(classes set) set {
	flat := classes.only(^kinds(1 << Tuple))
	for _, v := range classes.only(1 << Tuple) {
		flat = in.union(flat, in.read(v.elem))
	}
	return flat
}

// instancesAmong returns the values for which isinstance has an outcome.
func (in *inferrer) instancesAmong(values, classes set, outcome bool, n *python.Node) set {
	classes = in.flatten(classes)
	if len(classes) == 0 {
		return nil
	}
	if classes.kinds().has(Unknown) {
		return values
	}
	kept := values.filter(func(v *value) bool {
		return outcome == slices.ContainsFunc(classes, func(class *value) bool { return isInstance(v, class) })
	})
	if outcome && values.kinds().has(Unknown) {
		kept = in.union(kept, in.instancesOf(classes, n))
	}
	return kept
}

func isExactly(v, class *value) bool {
	if class.kind == ClassType {
		return v == class.class.instance
	}
	return class.kind == Builtin && class.name == v.typeName()
}

func isInstance(v, class *value) bool {
	if class.kind == ClassType {
		return v.kind == Instance && slices.Contains(v.class.MRO, class.class.Class)
	}
	return isExactly(v, class) || v.kind == Bool && class.name == "int" || class.name == "dict" && v.family() == "dict"
}

// attribute returns owners.name.
func (in *inferrer) attribute(owners set, name string, n *python.Node) (result set) {
	for _, v := range owners {
		var found set
		switch {
		case in.work > maxWork:
			return in.union(result, in.opaque)
		case v.kind == Instance:
			found = in.instanceAttribute(v, name, n)
		case v.kind == ClassType:
			found = in.classAttribute(v, name, n)
		case v.kind == Module:
			found = in.valuesOf(in.graph.member(v.name, name))
		case v.kind == Builtin && v.self == nil || v.kind == Unknown && v.name != "":
			found = in.external(v.name + "." + name)
		case v.kind == Unknown:
			found = in.attributeProjection(v, name, owners.known())
		case v.kind == Other && v.name == "super":
			found, _ = in.lookup(v.self.class.after(v.class.Class), name, v.self, n)
			if name == "__new__" && found == nil {
				found = in.named(Builtin, "object.__new__").alone
			}
		case v.kind != None:
			found = in.builtinAttribute(v, name, n)
		}
		result = in.union(result, found)
	}
	return result
}

func (in *inferrer) instanceAttribute(v *value, name string, n *python.Node) set {
	class := v.class
	switch {
	case name == "__class__":
		return class.object.alone
	case class.Enum && name == "name":
		return in.scalars[Str]
	case class.Enum && name == "value":
		return in.unknownAt(n)
	}
	shared, isMember := in.lookup(class.MRO, name, v, n)
	isField := slices.Contains(class.Fields, name)
	switch {
	case isField:
		// The class holds the field's default, which construction copies.
		shared = nil
	case isMember && !in.stored[name] && !strings.Contains(name, "__"):
		return shared
	case !isMember && !in.stored[name] && !strings.Contains(name, "__") && !slices.Contains(class.Hot, name):
		if class.Foreign || len(class.Subclasses) == 0 && !in.isMember[name] {
			return in.unknownAt(n)
		}
	}
	return in.union(in.read(class.attribute(name)), shared)
}

func (in *inferrer) classAttribute(v *value, name string, n *python.Node) set {
	found, isMember := in.lookup(v.class.MRO, name, v, n)
	switch {
	case v.class.Enum && v.class.Member(name).Is(python.Assign):
		return v.class.instance.alone
	case name == "__name__":
		return in.scalars[Str]
	case name == "__new__" && !isMember:
		return in.named(Builtin, "object.__new__").alone
	case !isMember && !in.stored[name]:
		return in.unknownAt(n)
	}
	return found
}

// lookup finds a name among some classes, and binds it to an instance or a class.
func (in *inferrer) lookup(classes []*Class, name string, self *value, n *python.Node) (result set, isMember bool) {
	for _, class := range classes {
		in.work++
		isMember = class.members[name] != nil
		if !isMember && !in.stored[name] {
			continue
		}
		for _, v := range in.read(in.classOf(class).member(name)) {
			result = in.union(result, in.describe(v, self, n))
		}
		if isMember {
			break
		}
	}
	return result, isMember
}

// describe applies the descriptor protocol.
func (in *inferrer) describe(v, self *value, n *python.Node) (result set) {
	switch {
	case v.kind == Function && self.kind == Instance:
		return in.bound(v, self)
	case v.kind != Other || v.contents == nil:
	case v.name == "staticmethod":
		return in.read(v.elem)
	case v.name == "classmethod":
		for _, wrapped := range in.read(v.elem) {
			result = in.union(result, in.bound(wrapped, self.class.object))
		}
		return result
	case self.kind != Instance:
	case v.name == "property":
		return in.call(in.read(v.elem), &arguments{node: n, positional: []set{self.alone}})
	case v.name == wrapperName:
		return in.bound(v, self)
	}
	return v.alone
}

func (in *inferrer) bound(callable, self *value) set {
	kind := Method
	if callable.kind == Other && callable.name == wrapperName {
		kind = Other
	} else if callable.kind != Function {
		return in.opaque
	}
	v, isNew := in.intern(identity{kind: kind, name: callable.name, part: callable, self: self})
	if isNew {
		v.function, v.contents = callable.function, callable.contents
	}
	return v.alone
}

// special calls a method that an operation looks up on an instance's class.
func (in *inferrer) special(v *value, name string, n *python.Node, args ...set) set {
	methods, _ := in.lookup(v.class.MRO, name, v, n)
	if methods == nil {
		return nil
	}
	return in.call(methods, &arguments{node: n, positional: slices.Clone(args)})
}

func (in *inferrer) setAttribute(owners set, name string, values set, n *python.Node) {
	for _, v := range owners {
		switch v.kind {
		case Module:
			in.setGlobal(v.name, name, values)
		case ClassType:
			in.add(v.class.member(name), values)
		case Unknown:
			in.attributeProjection(v, name, owners.known())
		case Instance:
			member := v.class.Member(name)
			if decorators := member.List(python.FDecoratorList); len(decorators) > 0 && reach.LastName(decorators[0]) == "setter" {
				in.call(in.functionOf(member).value.alone, &arguments{node: n, positional: []set{v.alone, values}})
			} else {
				in.add(v.class.attribute(name), values)
			}
		}
	}
}

func (in *inferrer) construct(class *classState, args *arguments) set {
	class.instantiated = true
	if class.Member("__new__") != nil {
		allocators, _ := in.lookup(class.MRO, "__new__", class.object, args.node)
		in.call(allocators, args.after(class.object.alone))
	}
	if class.Dataclass || class.NamedTuple {
		in.fillFields(class, args)
		in.special(class.instance, "__post_init__", args.node)
	} else {
		initializers, _ := in.lookup(class.MRO, "__init__", class.instance, args.node)
		in.call(initializers, args)
	}
	return class.instance.alone
}

func (in *inferrer) fillFields(class *classState, args *arguments) {
	for i, name := range class.Fields {
		values, given := args.lookup(i, name)
		if !given {
			values, _ = in.lookup(class.MRO, name, class.object, args.node)
		}
		in.add(class.attribute(name), in.declare(values, in.declarations[declaration{class.Class, name}]))
	}
}

// callFromOutside calls a function with what its definition says of its arguments.
func (in *inferrer) callFromOutside(f *function) {
	in.enter(f)
	for i, parameter := range f.parameters {
		values := in.annotation(parameter.node.Get(python.FAnnotation))
		if i == 0 && f.positional > 0 && scope.SymbolOf(f.scope.Node) != nil {
			if receivers := in.receivers(f); receivers != nil {
				values = receivers
			}
		}
		if observed := parameter.state.observed; observed != nil {
			values = observed.values
		} else if !values.known() {
			values = parameter.fallback.values
			if !values.known() {
				values = in.union(values, in.unknownAt(parameter.node))
			} else {
				values = in.union(values, in.opaque)
			}
		}
		in.add(parameter.state, values)
	}
	if f.extra != nil {
		in.add(f.extra.loose, in.declare(in.unknownAt(f.extraNode()), f.extraNode().Get(python.FAnnotation)))
	}
	if f.extraKeywords != nil {
		in.add(f.extraKeywords.loose, in.opaque)
	}
}

// receivers returns what a method's first parameter may be, or nil for a plain function.
func (in *inferrer) receivers(f *function) (receivers set) {
	symbol := scope.SymbolOf(f.scope.Node).Origin
	class := ClassOf(symbol.Scope)
	if class == nil {
		return nil
	}
	onClass := symbol.Name == "__new__" || symbol.Name == "__init_subclass__" || symbol.Name == "__class_getitem__"
	for _, decorator := range f.scope.Node.List(python.FDecoratorList) {
		if reach.LastName(decorator) == "staticmethod" {
			return nil
		}
		onClass = onClass || reach.LastName(decorator) == "classmethod"
	}
	heirs := slices.DeleteFunc(class.family(), func(heir *Class) bool { return heir.Member(symbol.Name) != class.members[symbol.Name] })
	for _, v := range in.instances(heirs) {
		if onClass {
			v = v.class.object
		}
		receivers = append(receivers, v)
	}
	return receivers
}
