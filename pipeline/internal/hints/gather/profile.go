package gather

import (
	"strings"

	"github.com/pleach/pleach/pipeline/internal/hints"
	"github.com/pleach/pleach/transforms/facts"
)

// A type or a signature counts only if at least one value or call in so many had it.
const rarestType, rarestSignature = 50, 20

// usual returns the union of the types that were seen, but for the rare ones. A container
// counts by its kind, since an empty one does not show its items, and None always counts.
func usual(seen []hints.Seen) *hints.Type {
	kindOf := func(entry hints.Seen) string {
		kind, _, _ := strings.Cut(entry.Type, "[")
		return kind
	}
	var total int64
	counts := map[string]int64{}
	for _, entry := range seen {
		total += entry.Count
		counts[kindOf(entry)] += entry.Count
	}
	var types []*hints.Type
	for _, entry := range seen {
		if count := counts[kindOf(entry)]; count > 0 && (count >= total/rarestType || entry.Type == "None") {
			types = append(types, hints.Parse(entry.Type))
		}
	}
	return hints.Join(types...)
}

func (b *Build) signatures(profiled *hints.FunctionProfile) (signatures [][]*hints.Type, hasOthers bool) {
	var total, others int64
	for _, signature := range profiled.Signatures {
		total += signature.Count
	}
	for _, signature := range profiled.Signatures {
		if signature.Count < total/rarestSignature {
			others += signature.Count
			continue
		}
		types := make([]*hints.Type, len(signature.Types))
		for i, spelling := range signature.Types {
			types[i] = b.resolve(hints.Parse(spelling), true)
		}
		signatures = append(signatures, types)
	}
	return signatures, others > total/rarestSignature
}

// resolve finds the classes and functions that a type of a profile names. Those
// from outside the build are unknown.
func (b *Build) resolve(t *hints.Type, given bool) *hints.Type {
	if t == nil || t.Kind == hints.Unknown {
		return t
	}
	made := &hints.Type{Kind: t.Kind, Open: t.Open, Given: given, Elem: b.resolve(t.Elem, given), Key: b.resolve(t.Key, given)}
	switch named := b.byName[t.Name]; t.Kind {
	case hints.Instance, hints.ClassType:
		if made.Class = b.class(facts.ClassOf(named)); made.Class == nil {
			return hints.Nothing
		}
	case hints.Func, hints.Generator:
		if made.Function = b.function(named); named == nil {
			return hints.Nothing
		}
	case hints.Union:
		members := make([]*hints.Type, len(t.Members))
		for i, member := range t.Members {
			members[i] = b.resolve(member, given)
		}
		if made = hints.Join(members...); made != hints.Nothing {
			made.Open, made.Given = made.Open || t.Open, given
		}
	default:
		made.Name = t.Name
	}
	for _, item := range t.Items {
		made.Items = append(made.Items, b.resolve(item, given))
	}
	return made
}
