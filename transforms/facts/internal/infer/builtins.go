package infer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/builtins"
	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// external returns what a qualified name from outside the program stands for.
func (in *inferrer) external(name string) set {
	if member, ok := strings.CutPrefix(name, "numpy."); ok {
		return in.numpyMember(member)
	}
	name = strings.TrimPrefix(name, "builtins.")
	switch signature := builtins.Lookup(name).Signature(); {
	case signature.Is != nil:
		return in.instantiate(signature.Is, &arguments{})
	case signature.Returns != nil:
		return in.named(Builtin, name).alone
	case builtins.HasMembers(name):
		return in.named(Unknown, name).alone
	}
	return in.opaque
}

// isKnown reports whether the table of builtins has a type for a qualified name.
func isKnown(name string) bool {
	row := builtins.Resolved(name)
	return row.Returns != "" || row.Is != ""
}

func (in *inferrer) builtinAttribute(v *value, name string, n *python.Node) set {
	if v.isShaped() {
		return in.shapedAttribute(v, name, n)
	}
	if v.contents != nil {
		if at := slices.Index(v.labels, name); at >= 0 && at < len(v.items) {
			return in.read(v.items[at])
		}
	}
	for _, owner := range [...]string{v.typeName(), v.family()} {
		signature := builtins.Lookup(owner + "." + name).Signature()
		if signature.Is != nil {
			return in.instantiate(signature.Is, &arguments{node: n, positional: []set{v.alone}})
		}
		if signature.Returns != nil {
			method, _ := in.intern(identity{kind: Builtin, name: owner + "." + name, self: v})
			return method.alone
		}
	}
	if v.kind > Tuple {
		return in.unknownAt(n)
	}
	return nil
}

// Callables that have no row, because no name stands for them.
const (
	namedTupleFactory = "namedtuple type"
	identityFunction  = "identity"
)

func (in *inferrer) callBuiltin(name string, args *arguments) set {
	if strings.HasPrefix(name, "numpy.") {
		return in.callNumPy(name, args)
	}
	switch name {
	case identityFunction:
		values, _ := args.lookup(0, "")
		return values
	case "super":
		return in.super()
	case "collections.namedtuple":
		return in.namedTupleType(args.node)
	case "array.array":
		if written := args.node.List(python.FArgs); len(written) > 0 && strings.ContainsAny(written[0].Str(python.FValue), "fd") {
			return in.filled(Other, name, args.node, in.scalars[Float])
		}
	case "memoryview":
		source, _ := args.lookup(0, "")
		if slices.ContainsFunc(operandsIn(in.iterate(source.only(1<<Other), args.node)), func(item dtype.Shaped) bool { return dtype.Floats.Has(item.Type) }) {
			return in.filled(Other, name, args.node, in.scalars[Float])
		}
	case "memoryview.cast":
		if written := args.node.List(python.FArgs); len(written) > 0 && strings.ContainsAny(written[0].Str(python.FValue), "fd") {
			return in.filled(Other, "memoryview", args.node, in.scalars[Float])
		}
	case "dict":
		dict := in.record(args.node)
		for _, k := range args.keywords {
			in.add(dict.key, in.scalars[Str])
			in.put(dict, dict.field(k.name), k.values)
		}
		source, _ := args.lookup(0, "")
		in.update(dict, source, args.node)
		return dict.alone
	case "functools.partial":
		if len(args.positional) > 0 {
			v := in.sequence(Other, name, args.node, nil, len(args.positional))
			for i, values := range args.positional {
				in.add(v.items[i], values)
			}
			return v.alone
		}
	case "getattr", "setattr", "object.__setattr__":
		if written := args.node.List(python.FArgs); len(written) >= 2 && len(args.positional) == len(written) {
			attribute, isConstant := stringConstant(written[1])
			if last, _ := args.lookup(2, ""); isConstant && name == "getattr" {
				return in.union(in.attribute(args.positional[0], attribute, args.node), last)
			} else if isConstant {
				in.setAttribute(args.positional[0], attribute, last, args.node)
			} else if methods := in.dispatched(args.positional[0], written[1]); name == "getattr" && methods != nil {
				return in.union(methods, last)
			}
		}
	}
	signature := builtins.Lookup(name).Signature()
	t := signature.ReturnsWith[len(args.positional)]
	if t == nil || args.spread != nil {
		t = signature.Returns
	}
	if t == nil {
		return in.unknownAt(args.node)
	}
	return in.instantiate(t, args)
}

// dispatched returns the methods that a computed name, such as "visit_" + kind, may mean.
func (in *inferrer) dispatched(owners set, name *python.Node) (methods set) {
	if d := in.graph.Reads.Of(name); d != nil && d.Value != nil {
		name = d.Value
	}
	first := name.Get(python.FLeft)
	if parts := name.List(python.FValues); name.Kind == python.JoinedStr && len(parts) > 0 {
		first = parts[0]
	}
	prefix, isConstant := stringConstant(first)
	if prefix, _, _ = strings.Cut(prefix, "%"); !isConstant || prefix == "" {
		return nil
	}
	for _, v := range owners.only(1 << Instance) {
		for _, class := range v.class.MRO {
			for _, symbol := range class.Scope.Symbols {
				if strings.HasPrefix(symbol.Name, prefix) && class.members[symbol.Name] != nil {
					methods = in.union(methods, in.instanceAttribute(v, symbol.Name, name))
				}
			}
		}
	}
	return methods
}

func (in *inferrer) super() (result set) {
	class, f := enclosingClass(in.current.scope), in.current.function
	if class == nil || f == nil || len(f.parameters) == 0 {
		return in.opaque
	}
	for _, self := range in.read(f.parameters[0].state).only(1<<Instance | 1<<ClassType) {
		v, _ := in.intern(identity{kind: Other, name: "super", part: class, self: self})
		v.class = in.classOf(class)
		result = append(result, v)
	}
	return result
}

func (in *inferrer) namedTupleType(call *python.Node) set {
	factory := in.container(Other, namedTupleFactory, call, nil)
	if written := call.List(python.FArgs); factory.labels == nil && len(written) >= 2 {
		for _, n := range append([]*python.Node{written[1]}, written[1].List(python.FElts)...) {
			text, _ := stringConstant(n)
			factory.labels = append(factory.labels, strings.FieldsFunc(text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })...)
		}
	}
	return factory.alone
}

func (in *inferrer) makeNamedTuple(factory *value, args *arguments) set {
	v := in.sequence(Other, "namedtuple", nil, factory, len(factory.labels))
	v.labels = factory.labels
	for i, label := range v.labels {
		values, _ := args.lookup(i, label)
		in.add(v.items[i], values)
	}
	return v.alone
}

// argument returns what $0, $name or $* stands for.
func (in *inferrer) argument(name string, args *arguments) (values set, given bool) {
	if name == "*" {
		values = args.spread
		for _, arg := range args.positional {
			values = in.union(values, arg)
		}
		return values, true
	}
	if index, err := strconv.Atoi(name); err == nil {
		return args.lookup(index, "")
	}
	return args.lookup(-1, name)
}

// instantiate evaluates a term for one call.
func (in *inferrer) instantiate(t *builtins.Term, args *arguments) set {
	n := args.node
	if t.Name[0] == '$' {
		values, _ := in.argument(t.Name[1:], args)
		return values
	}
	if t.Name == "or" {
		if values, given := in.argument(t.Args[0].Name[1:], args); given {
			return values
		}
		return in.instantiate(t.Args[1], args)
	}
	var room [3]set
	parts := room[:0]
	for _, arg := range t.Args {
		parts = append(parts, in.instantiate(arg, args))
	}
	switch t.Name {
	case "|":
		return in.union(parts[0], parts[1])
	case "?":
		return in.unknownAt(n)
	case "drop":
		return nil
	case "each":
		return in.iterate(parts[0], n)
	case "across":
		var items []set
		for _, arg := range args.positional[:min(len(args.positional), maxItems)] {
			items = append(items, in.iterate(arg, n))
		}
		if args.spread != nil {
			return in.filled(Tuple, "", n, in.iterate(args.spread, n))
		}
		return in.tuple(n, t, items...).alone
	case "values":
		return in.item(parts[0], nil, nil, n)
	case "call":
		return in.call(parts[0], &arguments{node: n, positional: slices.Clone(parts[1:])})
	case "add":
		return in.operate(python.Add, n, parts[0], parts[1])
	case "floordiv":
		return in.operate(python.FloorDiv, n, parts[0], parts[1])
	case "abs":
		return in.signed(parts[0], "__abs__", n)
	case "expect":
		in.voteLike(parts[0], parts[1], certain)
		return nil
	case "suspect":
		in.voteLike(parts[0], parts[1], plausible)
		return nil
	case identityFunction:
		return in.named(Builtin, identityFunction).alone
	case "type", "new", "put", "putkey", "update", "send", "sized":
		return in.affect(t.Name, parts, n)
	case "pair":
		return in.tuple(n, t, parts...).alone
	}
	return in.makeType(t, n, t, parts...)
}

// affect evaluates the terms that act on each value of their first part.
func (in *inferrer) affect(action string, parts []set, n *python.Node) (result set) {
	for _, v := range parts[0] {
		switch {
		case action == "type" && v.kind == Instance:
			result = in.union(result, v.class.object.alone)
		case action == "new" && v.kind == ClassType:
			v.class.instantiated = true
			result = in.union(result, v.class.instance.alone)
		case action == "type" || action == "new":
			result = in.union(result, in.opaque)
		case action == "sized" && v.kind == Instance:
			in.special(v, "__len__", n)
		case action == "sized":
			in.vote(parts[0], List, possible)
		case v.contents == nil:
		case action == "put" && v.name != "array.array":
			in.add(v.loose, parts[1])
		case action == "putkey" && v.key != nil:
			in.add(v.key, parts[1])
		case action == "update" && v.key != nil:
			in.update(v, parts[1], n)
			result = in.union(result, v.alone)
		case action == "send" && v.function != nil:
			in.add(&v.function.sent, parts[1])
		}
	}
	return result
}

func isBuiltinType(name string) bool {
	return slices.Contains(kindNames[Bool:Tuple+1], name) || name == "complex" || name == "bytearray" || name == "frozenset"
}

// makeType returns a value of a named type. The parts are a container's
// contents: its elements, or a mapping's keys and values.
func (in *inferrer) makeType(t *builtins.Term, n *python.Node, part any, parts ...set) set {
	kind, name := Other, t.Name
	if at := slices.Index(kindNames[:Tuple+1], name); at >= 0 {
		kind, name = Kind(at), ""
	}
	switch {
	case kind <= Range:
		return in.scalars[kind]
	case kind == Other && (len(parts) == 0 || name == "complex" || name == "bytearray"):
		return in.named(Other, name).alone
	}
	v := in.container(kind, name, n, part)
	if v.key != nil && len(parts) == 2 {
		in.add(v.key, parts[0])
		parts = parts[1:]
	}
	if len(parts) > 0 {
		in.add(v.loose, parts[0])
	}
	return v.alone
}
