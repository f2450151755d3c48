package project

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/facts/internal/c3"
)

// member gives an attribute of one value.
func (s *solver) member(owner entity, name string, give func(entity)) {
	switch {
	case owner.kind == noneKind:
	case len(owner.name) > maxNameLength:
		give(entity{})
	case owner.kind == moduleKind, owner.kind == outsideKind:
		// A folder without __init__.py counts as outside, though modules within it are not.
		s.moduleMember(owner.name, name, give)
	case owner.kind == instanceKind && owner.class == nil:
		give(outside(qualify(owner.name, name)))
	case owner.kind == instanceKind && name == "__class__":
		give(entity{kind: classKind, class: owner.class})
	case owner.kind == instanceKind, owner.kind == classKind, owner.kind == superKind:
		s.classMember(owner, name, give)
	default:
		give(entity{})
	}
}

// classMember looks a name up along the MRO. The classes of the project come first,
// since nothing is known of the members of the others.
func (s *solver) classMember(owner entity, name string, give func(entity)) {
	mro := s.read(owner.class.mro)
	if mro == nil {
		return
	}
	if owner.kind == superKind {
		mro = mro[1:]
	}
	var bound, declared *term
	var assigned []*term
	var origin string
	var others []entity
	for _, ancestor := range mro {
		c := ancestor.class
		if c == nil {
			if !slices.Contains(memberless, ancestor.name) {
				others = append(others, ancestor)
			}
			continue
		}
		// An attribute belongs to the first class whose body has it, or else to the last that assigns it.
		if bound == nil && (c.members[name] != nil || c.assigned[name] != nil) {
			bound, origin = c.members[name], qualify(c.origin, name)
		}
		if declared == nil {
			declared = c.declared[name]
		}
		if c.assigned[name] != nil {
			assigned = append(assigned, c.assigned[name])
		}
	}
	switch {
	case origin != "":
		s.attribute(owner, origin, bound, declared, assigned, give)
	case len(others) == 1 && others[0].kind == outsideKind:
		give(outside(qualify(others[0].name, name)))
	default:
		give(entity{})
	}
}

// memberless has the bases that add no members worth looking for.
var memberless = []string{"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol", "typing_extensions.Protocol"}

// attribute gives a member that the project defines: what a class's body binds, what an
// annotation declares, or else all that methods assign. The first two may be nil.
func (s *solver) attribute(owner entity, origin string, bound, declared *term, assigned []*term, give func(entity)) {
	held := func(e entity) {
		e.origin = origin
		give(e)
	}
	var values []entity
	if bound != nil {
		if values = s.read(bound); len(values) == 0 {
			return
		}
	}
	// A method or a nested class stays itself, even if some instance replaces it.
	if len(values) > 0 && !slices.ContainsFunc(values, func(e entity) bool { return !e.isDefinition() }) {
		for _, e := range values {
			if e.kind == functionKind {
				e.class = owner.class
			}
			if e.kind == functionKind && e.function.isProperty && owner.kind != classKind {
				s.result(e, held)
			} else {
				give(e)
			}
		}
		return
	}
	if declared != nil {
		allowed := s.read(declared)
		if !slices.Contains(allowed, entity{}) {
			s.each(held, declared)
			return
		}
	}
	for _, e := range values {
		held(e)
	}
	s.each(held, assigned...)
}

// maxRounds bounds the changes to one MRO, which only classes that inherit from each other reach.
const maxRounds = 64

// updateMRO orders the ancestors of a class. A base that is outside the project has none
// of its own, and one that is not known to be just one class is an unknown entity.
func (s *solver) updateMRO(c *cell) (changed bool) {
	self := *c.term.entity
	var lineages [][]entity
	waits := false
	for _, base := range self.class.bases {
		values := slices.DeleteFunc(slices.Clone(s.read(base)), func(e entity) bool { return e.kind == noneKind })
		lineage := []entity{{}}
		switch {
		case len(values) == 0:
			waits = true
		case len(values) == 1 && values[0].kind == outsideKind:
			lineage = []entity{outside(values[0].name)}
		case len(values) == 1 && values[0].kind == classKind:
			if inherited := s.read(values[0].class.mro); inherited == nil {
				waits, lineage = true, []entity{*values[0].class.mro.entity}
			} else if !slices.Contains(inherited, self) {
				lineage = inherited
			}
		}
		lineages = append(lineages, lineage)
	}
	if waits && !c.forced && c.values == nil {
		s.stalled = append(s.stalled, c)
		return false
	}
	mro := c3.Linearize(self, lineages)
	if changed = !slices.Equal(mro, c.values) && c.runs < maxRounds; changed {
		c.values, c.runs = mro, c.runs+1
	}
	return changed
}

func mayBeEnum(class entity) bool {
	return class.kind == unknownKind || strings.HasPrefix(class.origin, "enum.")
}
