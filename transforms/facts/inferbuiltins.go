package facts

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/pleach/pleach/dom/python"
)

//go:embed signatures.txt
var signatureText string

// term is a parsed expression of signatures.txt, which explains them.
type term struct {
	name string
	args []*term
}

type signatureTable struct {
	calls, constants map[string]*term
	// prefixes has what stands before a dot in any name.
	prefixes map[string]bool
}

var signatures = sync.OnceValue(func() *signatureTable {
	table := &signatureTable{map[string]*term{}, map[string]*term{}, map[string]bool{}}
	prefix := ""
	for line := range strings.Lines(signatureText) {
		names, result, isCall := strings.Cut(line, " -> ")
		entries := table.calls
		switch {
		case line[0] == '#' || line[0] == '\n':
			continue
		case line[0] == '[':
			prefix = strings.Trim(line, "[]\n")
			for i, c := range prefix {
				if c == '.' {
					table.prefixes[prefix[:i]] = true
				}
			}
			continue
		case !isCall:
			names, result, _ = strings.Cut(line, " = ")
			entries = table.constants
		}
		parsed, _ := parseTerm(strings.Join(strings.Fields(result), ""))
		for name := range strings.FieldsSeq(names) {
			entries[prefix+name] = parsed
		}
	}
	return table
})

func parseTerm(text string) (t *term, rest string) {
	end := strings.IndexAny(text+"]", "[],|")
	t, rest = &term{name: text[:end]}, text[end:]
	if strings.HasPrefix(rest, "[") {
		for rest[0] != ']' {
			var arg *term
			arg, rest = parseTerm(rest[1:])
			t.args = append(t.args, arg)
		}
		rest = rest[1:]
	}
	if strings.HasPrefix(rest, "|") {
		other, rest := parseTerm(rest[1:])
		return &term{"|", []*term{t, other}}, rest
	}
	return t, rest
}

// external returns what a qualified name from outside the module stands for.
func (in *inferrer) external(name string) set {
	name = strings.TrimPrefix(name, "builtins.")
	table := signatures()
	switch {
	case table.constants[name] != nil:
		return in.instantiate(table.constants[name], &arguments{})
	case table.calls[name] != nil:
		return in.named(Builtin, name).alone
	case table.prefixes[name]:
		return in.named(Unknown, name).alone
	}
	return in.stranger
}

func (in *inferrer) builtinAttribute(v *value, name string, n *python.Node) set {
	if v.contents != nil {
		if at := slices.Index(v.labels, name); at >= 0 && at < len(v.items) {
			return in.read(v.items[at])
		}
	}
	table := signatures()
	for _, owner := range [...]string{v.typeName(), v.family()} {
		if t := table.constants[owner+"."+name]; t != nil {
			return in.instantiate(t, &arguments{node: n, positional: []set{v.alone}})
		}
		if table.calls[owner+"."+name] != nil {
			method, _ := in.intern(identity{kind: Builtin, name: owner + "." + name, self: v})
			return method.alone
		}
	}
	if v.kind > Tuple {
		return in.puzzle(n)
	}
	return nil
}

const namedTupleFactory = "namedtuple type"

func (in *inferrer) callBuiltin(name string, args *arguments) set {
	table := signatures().calls
	switch name {
	case "super":
		return in.super()
	case "collections.namedtuple":
		return in.namedTupleType(args.node)
	case "array.array":
		if written := args.node.List(python.FArgs); len(written) > 0 && strings.ContainsAny(written[0].Str(python.FValue), "fd") {
			return in.filled(Other, name, args.node, in.scalars[Float])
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
	t := table[name+"/"+strconv.Itoa(len(args.positional))]
	if t == nil || args.spread != nil {
		t = table[name]
	}
	if t == nil {
		return in.puzzle(args.node)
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
		return in.stranger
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
func (in *inferrer) instantiate(t *term, args *arguments) set {
	n := args.node
	if t.name[0] == '$' {
		values, _ := in.argument(t.name[1:], args)
		return values
	}
	if t.name == "or" {
		if values, given := in.argument(t.args[0].name[1:], args); given {
			return values
		}
		return in.instantiate(t.args[1], args)
	}
	var room [3]set
	parts := room[:0]
	for _, arg := range t.args {
		parts = append(parts, in.instantiate(arg, args))
	}
	switch t.name {
	case "|":
		return in.union(parts[0], parts[1])
	case "?":
		return in.puzzle(n)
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
	case "builtin":
		return in.named(Builtin, "identity").alone
	case "type", "new", "put", "putkey", "update", "send", "sized":
		return in.affect(t.name, parts, n)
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
			result = in.union(result, in.stranger)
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
func (in *inferrer) makeType(t *term, n *python.Node, part any, parts ...set) set {
	kind, name := Other, t.name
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
