package hints

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/facts"
)

// rarest is the share of a place's values, as one in so many, below which a type is
// left to the general version.
const rarest = 50

// Observed returns the profile of a module, which may be nil, as inference takes it.
func (m *ModuleProfile) Observed() *facts.Observed {
	if m == nil {
		return nil
	}
	observed := &facts.Observed{Functions: map[string]facts.ObservedFunction{}, Attributes: map[string]map[string]*facts.Type{}}
	for name, f := range m.Functions {
		var parameters [][]Seen
		for _, signature := range f.Signatures {
			for i, spelling := range signature.Types {
				if i == len(parameters) {
					parameters = append(parameters, nil)
				}
				parameters[i] = append(parameters[i], Seen{spelling, signature.Count})
			}
		}
		function := facts.ObservedFunction{Variables: typesByName(f.Variables), Result: commonTypes(f.Results)}
		for _, seen := range parameters {
			function.Parameters = append(function.Parameters, commonTypes(seen))
		}
		observed.Functions[name] = function
	}
	for class, attributes := range m.Attributes {
		observed.Attributes[class] = typesByName(attributes)
	}
	return observed
}

func typesByName(seen map[string][]Seen) map[string]*facts.Type {
	types := map[string]*facts.Type{}
	for name, all := range seen {
		types[name] = commonTypes(all)
	}
	return types
}

// commonTypes returns the union of the types that are not rare. An empty container
// counts as one of its kind that is not.
func commonTypes(seen []Seen) *facts.Type {
	counts, total := map[string]int64{}, int64(0)
	for _, s := range seen {
		counts[s.Type], total = counts[s.Type]+s.Count, total+s.Count
	}
	union := &facts.Type{Kind: facts.Union}
	for _, s := range seen {
		count := counts[s.Type]
		if bare, _, hasItems := strings.Cut(s.Type, "["); hasItems && count > 0 {
			count += counts[bare]
		}
		isFilled := func(other Seen) bool { return strings.HasPrefix(other.Type, s.Type+"[") }
		if count > 0 && (count >= total/rarest || s.Type == "None") && !slices.ContainsFunc(seen, isFilled) {
			t, _ := parseSeen(s.Type, 0)
			union.Members, counts[s.Type] = append(union.Members, t), 0
		}
	}
	return union
}

// seenKinds has the kinds by the word that a spelling starts with.
var seenKinds = map[string]facts.Kind{
	"None": facts.None, "bool": facts.Bool, "int": facts.Int, "float": facts.Float, "str": facts.Str, "bytes": facts.Bytes,
	"range": facts.Range, "list": facts.List, "set": facts.Set, "dict": facts.Dict, "tuple": facts.Tuple,
	"class": facts.ClassType, "def": facts.Function, "generator": facts.Generator, "module": facts.Module, "builtin": facts.Builtin,
}

// maxSeenDepth bounds the nesting of a spelling, which comes from a file.
const maxSeenDepth = 32

// parseSeen reads a type as [Seen] spells it. What it cannot read is unknown.
func parseSeen(text string, depth int) (t *facts.Type, rest string) {
	if depth > maxSeenDepth {
		return &facts.Type{}, ""
	}
	end := strings.IndexAny(text+"]", "[],|")
	word, name, _ := strings.Cut(text[:end], " ")
	t, rest = &facts.Type{Kind: seenKinds[word], Name: name}, text[end:]
	if strings.Contains(word, ":") {
		t.Kind, t.Name = facts.Instance, word
	}
	if strings.HasPrefix(rest, "[") {
		var parts []*facts.Type
		for rest != "" && rest[0] != ']' {
			var part *facts.Type
			isLast := strings.HasPrefix(rest, ",...")
			if part, rest = parseSeen(rest[1:], depth+1); !isLast {
				parts = append(parts, part)
			}
			t.Fixed = t.Kind == facts.Tuple && !isLast
		}
		if rest = strings.TrimPrefix(rest, "]"); t.Fixed {
			t.Items = parts
		} else if t.Elem = parts[len(parts)-1]; t.Kind == facts.Dict {
			t.Key = parts[0]
		}
	}
	if strings.HasPrefix(rest, "|") {
		other, rest := parseSeen(rest[1:], depth+1)
		return &facts.Type{Kind: facts.Union, Members: []*facts.Type{t, other}}, rest
	}
	return t, rest
}
