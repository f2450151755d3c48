package dom

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Reflection shows trees of ordinary Go structs as DOMs. It is safe for concurrent use,
// on different trees.
type Reflection struct {
	// Schema describes the trees. Its Code may be set, for messages and diffs.
	Schema *Schema

	kinds  []reflectedKind
	byType map[reflect.Type]Kind
}

// reflectedKind says where the struct of one kind keeps each slot.
type reflectedKind struct {
	structType reflect.Type
	fields     []reflect.StructField // by slot
	// start and end are the index of a field that holds that offset, or nil.
	start, end []int
	// byValue is set if an interface holds the struct itself, and not a pointer to it.
	byValue bool
}

// Reflect derives a schema from Go types. It is given the prefix of the kinds' names,
// and a value of each struct, or pointer to one, that an interface in the tree can hold.
//
// Each struct is a kind, as are those that its fields lead to. Each named interface
// among the fields' types is an abstract kind. An exported field is shown, in lower case,
//
//   - as a field, if it holds a struct, a pointer to one, an interface other than any,
//     or a slice of those or of strings;
//   - as an attribute, if it holds a string, a bool, a number, a value that marshals as
//     text, or a pointer to one. An integer type with a String method is shown by name.
//
// Other fields are not shown, but are kept. A tag can adjust a field:
//
//	Left   Expr  `dom:"lhs"`       // by another name
//	Test   Expr  `dom:",required"` // no rule may leave it nil
//	Parent *Node `dom:"-"`         // not shown
//	Pos    int   `dom:",start"`    // the node's offset in the source; likewise end
func Reflect(prefix string, samples ...any) (*Reflection, error) {
	r := &Reflection{kinds: make([]reflectedKind, 1), byType: map[reflect.Type]Kind{}}
	r.Schema = &Schema{Namespace: "pleach:" + prefix, Prefix: prefix, Kinds: []KindInfo{itemKind}, New: r.newNode, Commit: r.commitTree}
	for _, sample := range samples {
		t := reflect.TypeOf(sample)
		if t == nil || structOf(t) == nil {
			return nil, fmt.Errorf("dom.Reflect: %T is neither a struct nor a pointer to one", sample)
		}
		r.kinds[r.addKind(structOf(t))].byValue = t.Kind() == reflect.Struct
	}
	var interfaces []reflect.Type
	for kind := 1; kind < len(r.kinds); kind++ { // describing one may add others
		if err := r.describe(Kind(kind), &interfaces); err != nil {
			return nil, fmt.Errorf("dom.Reflect: %s: %w", r.kinds[kind].structType, err)
		}
	}
	for kind := 1; kind < len(r.kinds); kind++ {
		for _, abstract := range interfaces {
			if reflect.PointerTo(r.kinds[kind].structType).Implements(abstract) {
				r.Schema.Kinds[kind].Abstract = append(r.Schema.Kinds[kind].Abstract, abstract.Name())
			}
		}
	}
	return r, nil
}

var itemKind = KindInfo{Name: "item", Fields: []Field{{Name: "text", Shape: Scalar}}}

// structOf returns the struct that a type is or points to, or nil.
func structOf(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t.Name() == "" {
		return nil
	}
	return t
}

func (r *Reflection) addKind(t reflect.Type) Kind {
	if _, known := r.byType[t]; !known {
		r.byType[t], r.kinds = Kind(len(r.kinds)), append(r.kinds, reflectedKind{structType: t})
		name, _, _ := strings.Cut(t.Name(), "[") // of a generic type
		r.Schema.Kinds = append(r.Schema.Kinds, KindInfo{Name: name})
	}
	return r.byType[t]
}

func (r *Reflection) describe(kind Kind, interfaces *[]reflect.Type) error {
	described, info := r.kinds[kind], r.Schema.Kinds[kind]
	if slices.ContainsFunc(r.Schema.Kinds[:kind], func(other KindInfo) bool { return other.Name == info.Name }) {
		return errors.New("another kind has that name")
	}
	for _, member := range shownMembers(described.structType, nil) {
		name, option, _ := strings.Cut(member.Tag.Get("dom"), ",")
		if name == "" {
			name = strings.ToLower(member.Name)
		}
		switch isOffset := reflect.Zero(member.Type).CanInt(); {
		case option == "start" && isOffset:
			described.start, info.Positioned = member.Index, true
			continue
		case option == "end" && isOffset:
			described.end = member.Index
			continue
		case option != "" && option != "required":
			return fmt.Errorf("the tag of %s has the option %q; there are required, and for an integer start and end", member.Name, option)
		case slices.ContainsFunc(info.Fields, func(f Field) bool { return f.Name == name }):
			return fmt.Errorf("two fields would be named %s; give one a tag", name)
		}
		if field, shown := r.describeField(member.Type, option == "required", interfaces); shown {
			field.Name = name
			described.fields, info.Fields = append(described.fields, member), append(info.Fields, field)
		}
	}
	r.kinds[kind], r.Schema.Kinds[kind] = described, info
	return nil
}

// shownMembers lists the exported fields of a struct, with those of the structs that it embeds.
func shownMembers(t reflect.Type, path []int) (members []reflect.StructField) {
	for member := range t.Fields() {
		switch member.Index = slices.Concat(path, member.Index); {
		case member.Tag.Get("dom") == "-":
		case member.Anonymous && member.Type.Kind() == reflect.Struct && !isScalar(member.Type):
			members = append(members, shownMembers(member.Type, member.Index)...)
		case member.IsExported():
			members = append(members, member)
		}
	}
	return members
}

func (r *Reflection) describeField(t reflect.Type, required bool, interfaces *[]reflect.Type) (field Field, shown bool) {
	switch field.Shape = Optional; {
	case isScalar(t):
		return Field{Shape: Scalar}, true
	case t.Kind() == reflect.Slice:
		t = t.Elem()
		field.Shape, field.Sparse = List, t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface
	case required || t.Kind() == reflect.Struct:
		field.Shape = One
	}
	switch {
	case t.Kind() == reflect.String:
		field.Of = itemKind.Name
	case t.Kind() == reflect.Interface && (t.NumMethod() > 0 || t.Name() != ""): // an `any` may hold all sorts
		if field.Of = t.Name(); field.Of != "" && !slices.Contains(*interfaces, t) {
			*interfaces = append(*interfaces, t)
		}
	case structOf(t) != nil && !isScalar(t):
		kind := r.addKind(structOf(t))
		field.Of = r.Schema.Kinds[kind].Name
	default:
		return field, false
	}
	return field, true
}
