package hints

import (
	"strings"

	"github.com/pleach/pleach/transforms/builtins/dtype"
)

// Parse reads a type as [Seen] spells it, and gives [Nothing] for what it cannot
// read. A class or a function has only its Name, as module:qualname.
func Parse(spelling string) *Type {
	t, rest := parseUnion(spelling, mostNesting)
	if rest != "" {
		return Nothing
	}
	return t
}

// mostNesting bounds the containers within one another that a profile can describe.
const mostNesting = 8

// Join returns the union of some types, which holds no container twice.
func Join(types ...*Type) *Type {
	var members []*Type
	open := false
	for _, t := range types {
		for _, member := range t.Alternatives() {
			open = open || member.Kind == Unknown
			members = include(members, member)
		}
	}
	switch len(members) {
	case 0:
		return Nothing
	case 1:
		sole := *members[0]
		sole.Open = open
		return &sole
	}
	return &Type{Kind: Union, Open: open, Members: members}
}

func include(members []*Type, t *Type) []*Type {
	if t.Kind == Unknown {
		return members
	}
	for i, member := range members {
		if member.Kind != t.Kind || member.Name != t.Name || member.Class != t.Class || member.Function != t.Function {
			continue
		}
		merged := *member
		merged.Elem, merged.Key, merged.Items = joinParts(member.Elem, t.Elem), joinParts(member.Key, t.Key), nil
		if len(member.Items) == len(t.Items) {
			for j, item := range member.Items {
				merged.Items = append(merged.Items, Join(item, t.Items[j]))
			}
		}
		members[i] = &merged
		return members
	}
	return append(members, t)
}

// joinParts takes a container of unknown items for an empty one.
func joinParts(a, b *Type) *Type {
	switch {
	case a == nil || b == nil || b == Nothing:
		return a
	case a == Nothing:
		return b
	}
	return Join(a, b)
}

func parseUnion(text string, depth int) (*Type, string) {
	var members []*Type
	for more := true; more; text, more = strings.CutPrefix(text, "|") {
		var member *Type
		member, text = parseOne(text, depth)
		members = append(members, member)
	}
	return Join(members...), text
}

var kindsByPrefix = map[string]Kind{"class": ClassType, "def": Func, "generator": Generator, "module": Module, "builtin": Builtin}

func parseOne(text string, depth int) (*Type, string) {
	end := strings.IndexAny(text+",", "[],|")
	name, rest := text[:end], text[end:]
	var parts []*Type
	for separator := "["; depth > 0 && strings.HasPrefix(rest, separator); separator = "," {
		var part *Type
		part, rest = parseUnion(rest[1:], depth-1)
		parts = append(parts, part)
	}
	isOpenEnded := strings.HasSuffix(text[:len(text)-len(rest)], ",...")
	if parts != nil {
		rest = strings.TrimPrefix(rest, "]")
	}
	part := func(i int) *Type { return append(parts[min(i, len(parts)):], Nothing)[0] }

	if prefix, named, found := strings.Cut(name, " "); found && kindsByPrefix[prefix] != Unknown {
		t := &Type{Kind: kindsByPrefix[prefix], Name: named}
		if t.Kind == Generator {
			t.Elem = Nothing
		}
		return t, rest
	}
	if _, isNumPys := dtype.Parse(name); isNumPys {
		return &Type{Kind: Other, Name: name}, rest
	}
	if strings.Contains(name, ":") {
		return &Type{Kind: Instance, Name: name}, rest
	}
	t := &Type{}
	for kind, known := range kindNames {
		if known == name && kind != Generator {
			t.Kind = kind
		}
	}
	switch {
	case t.Kind == Unknown:
		return Nothing, rest
	case t.Kind == Dict:
		t.Key, t.Elem = part(0), part(1)
	case t.Kind == Tuple && !isOpenEnded:
		t.Elem, t.Items = Join(parts...), parts
	case t.Kind >= List:
		t.Elem = part(0)
	}
	return t, rest
}
