package gather

import (
	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/facts"
)

// Observed returns the profile of a module, which may be nil, as inference takes it.
func Observed(m *hints.ModuleProfile) *facts.Observed {
	if m == nil {
		return nil
	}
	observed := &facts.Observed{Functions: map[string]facts.ObservedFunction{}, Attributes: map[string]map[string]*facts.Type{}}
	for name, f := range m.Functions {
		var parameters [][]hints.Seen
		for _, signature := range f.Signatures {
			for i, spelling := range signature.Types {
				if i == len(parameters) {
					parameters = append(parameters, nil)
				}
				parameters[i] = append(parameters[i], hints.Seen{Type: spelling, Count: signature.Count})
			}
		}
		function := facts.ObservedFunction{Variables: typesByName(f.Variables), Result: forInference(usual(f.Results))}
		for _, seen := range parameters {
			function.Parameters = append(function.Parameters, forInference(usual(seen)))
		}
		observed.Functions[name] = function
	}
	for class, attributes := range m.Attributes {
		observed.Attributes[class] = typesByName(attributes)
	}
	return observed
}

func typesByName(seen map[string][]hints.Seen) map[string]*facts.Type {
	types := map[string]*facts.Type{}
	for name, all := range seen {
		types[name] = forInference(usual(all))
	}
	return types
}

// forInference returns a type of a profile in the terms of package facts.
func forInference(t *hints.Type) *facts.Type {
	if t == nil {
		return nil
	}
	made := &facts.Type{Name: t.Name, Key: forInference(t.Key), Fixed: t.Items != nil}
	for theirs, ours := range kinds {
		if ours == t.Kind {
			made.Kind = theirs
		}
	}
	if t.Elem != hints.Nothing && !made.Fixed {
		made.Elem = forInference(t.Elem)
	}
	for _, item := range t.Items {
		made.Items = append(made.Items, forInference(item))
	}
	for _, member := range t.Members {
		made.Members = append(made.Members, forInference(member))
	}
	if t.Open && t.Kind != hints.Unknown {
		return &facts.Type{Kind: facts.Union, Members: []*facts.Type{made, {}}}
	}
	return made
}
