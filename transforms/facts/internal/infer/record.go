package infer

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom/python"
	"github.com/pleach/pleach/transforms/facts/internal/reach"
	"github.com/pleach/pleach/transforms/scope"
)

// typer is the part of the inferrer that turns sets of values into types.
type typer struct {
	types map[string]*Type // by depth and value IDs
	key   []byte
	// merged gathers what a node comes to in each variant of its function.
	merged map[*python.Node]set
}

const (
	// maxTypeDepth is how deep containers nest in a type.
	maxTypeDepth = 4
	// A place that holds more than maxTypeValues, a whole family of classes and then some, holds anything.
	maxTypeValues = maxNamed + 2*maxContainers
)

// noteTypes runs every unit once more, now to note what each node came to.
func (in *inferrer) noteTypes(classes []*Class) {
	in.recording, in.types, in.merged = true, map[string]*Type{}, map[*python.Node]set{}
	for _, u := range in.units {
		in.run(u)
	}
	for n, f := range in.functions {
		results := in.outcome(f, f.everyResult.values)
		for _, variant := range f.variants {
			results = in.union(results, in.outcome(variant, variant.everyResult.values))
			for d, c := range variant.states {
				in.state(d).values = in.union(in.state(d).values, c.values)
			}
		}
		SetType(n, in.typeOf(results, 0))
	}
	variables := map[*scope.Symbol]set{}
	for _, d := range in.graph.Defs {
		if d.Kind == reach.Binding && d.Symbol != nil {
			variables[d.Symbol] = in.union(variables[d.Symbol], in.state(d).values)
			if d.Node.Kind == python.Arg {
				SetType(d.Node, in.typeOf(in.state(d).values, 0))
			}
		}
	}
	byScope := map[*scope.Scope]map[*scope.Symbol]*Type{}
	for symbol, values := range variables {
		if byScope[symbol.Scope] == nil {
			byScope[symbol.Scope] = map[*scope.Symbol]*Type{}
			symbol.Scope.Node.SetNote(variablesNote, byScope[symbol.Scope])
		}
		byScope[symbol.Scope][symbol] = in.typeOf(values, 0)
	}
	for _, class := range classes {
		class.attributes = map[string]*Type{}
		for name, c := range in.classOf(class).own {
			class.attributes[name] = in.typeOf(c.values, 0)
			if len(c.values) > 0 && !slices.Contains(class.Hot, name) && !isSpecial(name) && !class.Member(name).Is(python.FunctionDef) {
				class.Later = append(class.Later, name)
			}
		}
		slices.Sort(class.Later)
	}
}

func (in *inferrer) note(n *python.Node, values set) {
	if !in.recording {
		return
	}
	if in.current.hasVariants() {
		values = in.union(in.merged[n], values)
		in.merged[n] = values
	}
	t := in.typeOf(values, 0)
	if t != unknownType || n.Note(typeNote) != nil {
		SetType(n, t)
	}
	if in.spell && n.IsExpr() {
		n.SetFact(InferredFact, t.fact)
	}
}

func (in *inferrer) typeOf(values set, depth int) *Type {
	if depth > maxTypeDepth || len(values) > maxTypeValues || values.kinds()&^(1<<Unknown) == 0 {
		return unknownType
	}
	in.key = append(in.key[:0], byte(depth))
	for _, v := range values {
		id := v.id
		if v.kind == Unknown {
			id = 0
		}
		in.key = binary.LittleEndian.AppendUint32(in.key, uint32(id))
	}
	if t := in.types[string(in.key)]; t != nil {
		return t
	}
	key, open := string(in.key), values.kinds().has(Unknown)
	var members []*Type
	for rest := values.only(^kinds(1 << Unknown)); len(rest) > 0; {
		first := rest[0]
		member := in.memberType(rest.filter(func(v *value) bool { return sameType(v, first) }), depth)
		member.Open = open
		members = append(members, member)
		rest = rest.filter(func(v *value) bool { return !sameType(v, first) })
	}
	t := members[0]
	if len(members) > 1 {
		slices.SortStableFunc(members, func(a, b *Type) int { return cmp.Compare(a.spelling, b.spelling) })
		t = &Type{Kind: Union, Open: open, Members: members}
		for _, member := range members {
			t.fact = append(t.fact, member.spelling)
		}
		t.fact = slices.Compact(t.fact)
		t.spelling = strings.Join(t.fact, "|")
	}
	in.types[key] = t
	return t
}

func sameType(a, b *value) bool {
	if a.kind == Method {
		return a == b
	}
	if a.kind == Generator && b.kind == Generator {
		return a.function.scope == b.function.scope
	}
	return a.kind == b.kind && a.name == b.name && a.function == b.function && (a.class == b.class || a.kind == Other)
}

// memberType returns the one type of some values.
func (in *inferrer) memberType(values set, depth int) *Type {
	v := values[0]
	t := &Type{Kind: v.kind, Name: v.name}
	if v.function != nil && v.kind != Other {
		t.Func = v.function.scope
	}
	name := v.typeName()
	switch v.kind {
	case Instance:
		t.Class, name = v.class.Class, v.class.Scope.Name
	case ClassType:
		t.Class, name = v.class.Class, "type["+v.class.Scope.Name+"]"
	case Function:
		name = "function " + t.Func.QualName
	case Method:
		t.Class, name = v.self.class.Class, "method "+t.Func.QualName
	case Module:
		name = "module " + v.name
	case Builtin:
		name = "builtin " + v.name
	}
	t.spelling = name
	if values = values.filter(func(v *value) bool { return v.contents != nil }); len(values) > 0 {
		t.spelling += "[" + abridge(in.describeContents(t, values, depth+1)) + "]"
	}
	t.fact = []string{t.spelling}
	return t
}

// describeContents fills in what some containers of one type hold, and spells it.
func (in *inferrer) describeContents(t *Type, containers set, depth int) string {
	merged := func(part func(v *value) *cell) *Type {
		var all set
		for _, v := range containers {
			all = in.union(all, part(v).values)
		}
		return in.typeOf(all, depth)
	}
	first := containers[0]
	t.Elem = merged(func(v *value) *cell { return v.elem })
	if first.key != nil {
		t.Key = merged(func(v *value) *cell { return v.key })
		return t.Key.spelling + ", " + t.Elem.spelling
	}
	if t.Fields = first.labels; t.Kind != Tuple && (t.Fields == nil || first.items == nil) {
		return t.Elem.spelling
	}
	if slices.ContainsFunc(containers, func(v *value) bool { return !v.fixed || len(v.items) != len(first.items) }) {
		return t.Elem.spelling + ", ..."
	}
	t.Fixed = true
	var spellings []string
	for i := range first.items {
		t.Items = append(t.Items, merged(func(v *value) *cell { return v.items[i] }))
		spellings = append(spellings, t.Items[i].spelling)
	}
	return cmp.Or(strings.Join(spellings, ", "), "()")
}

// maxSpelling keeps the spelling of deeply nested unions short.
const maxSpelling = 200

func abridge(spelling string) string {
	if len(spelling) > maxSpelling {
		return "..."
	}
	return spelling
}
