package project

import (
	"slices"
	"strings"

	"github.com/pleach/pleach/transforms/builtins"
)

func (s *solver) summaryOf(module string) *summary {
	m, known := s.modules[module]
	if !known {
		m = s.summary(module)
		s.modules[module] = m
	}
	return m
}

// module returns what importing a name gives. It reads no file yet.
func (s *solver) module(name string) entity {
	path := s.fileOf(name)
	if path == "" {
		return outside(name)
	}
	origin, _ := s.nameOf(path)
	return entity{kind: moduleKind, origin: origin, name: name}
}

// importFrom differs from reading an attribute only in a package's own "from . import part".
func (s *solver) importFrom(t *term, from entity, give func(entity)) {
	if part := qualify(from.name, t.name); from.origin == t.module.name && s.fileOf(part) != "" {
		give(s.module(part))
	} else {
		s.member(from, t.name, give)
	}
}

// moduleMember gives a global, what a star import brought, or a submodule. A name that
// the module is not seen to have stays as it was imported.
func (s *solver) moduleMember(module, name string, give func(entity)) {
	m, part := s.summaryOf(module), qualify(module, name)
	if m != nil && m.globals[name] != nil {
		s.each(give, m.globals[name])
		return
	}
	var found provision
	if m != nil {
		found = s.throughStars(m, name)
	}
	switch {
	case found.provider != "":
		s.inProvider(found.provider, name, give)
	case s.fileOf(part) == "" && len(found.outsiders) == 1:
		give(outside(qualify(found.outsiders[0], name)))
	default:
		give(s.module(part))
	}
}

// provision says where a star import gets a name.
type provision struct {
	// provider is the module of the project that defines it, or that lists it in __all__.
	provider string
	// outsiders are the modules from elsewhere that may have it, if there is no provider.
	outsiders []string
}

func (s *solver) inProvider(module, name string, give func(entity)) {
	if m := s.summaryOf(module); m.globals[name] != nil {
		s.each(give, m.globals[name])
	} else if found := s.throughStars(m, name); s.fileOf(qualify(module, name)) == "" && len(found.outsiders) == 1 {
		give(outside(qualify(found.outsiders[0], name)))
	} else {
		give(s.module(qualify(module, name)))
	}
}

// exported says where "from module import *" gets a name.
func (s *solver) exported(module, name string) provision {
	key := [2]string{module, name}
	found, known := s.starred[key]
	if known {
		return found
	}
	// A cycle of star imports finds nothing more the second time round.
	s.starred[key] = found
	switch m := s.summaryOf(module); {
	case m == nil && strings.HasPrefix(name, "_"):
	case m == nil:
		found.outsiders = []string{module}
	case !m.exports[name] && (m.hasAll || strings.HasPrefix(name, "_")):
	case m.globals[name] != nil:
		found.provider = module
	default:
		if found = s.throughStars(m, name); found.provider == "" && m.exports[name] {
			found = provision{provider: module}
		}
	}
	s.starred[key] = found
	return found
}

// throughStars says where a module's star imports get a name. The last that has it wins.
func (s *solver) throughStars(m *summary, name string) (all provision) {
	for _, module := range slices.Backward(m.stars) {
		found := s.exported(module, name)
		if found.provider != "" {
			return found
		}
		for _, outsider := range found.outsiders {
			if !slices.Contains(all.outsiders, outsider) {
				all.outsiders = append(all.outsiders, outsider)
			}
		}
	}
	return all
}

// starImport gives what a variable holds after one star import. A module from elsewhere
// may bind any name, but is not taken to replace one that the project defines.
func (s *solver) starImport(t *term, give func(entity)) {
	found := s.exported(t.of.name, t.name)
	// A name that comes back round a cycle of star imports is what it was.
	if found.provider != "" && found.provider != t.module.name {
		s.inProvider(found.provider, t.name, give)
		return
	}
	s.each(give, t.operands...)
	if t.module.globals[t.name] != nil || s.throughStars(t.module, t.name).provider != "" {
		return
	}
	for _, outsider := range found.outsiders {
		if builtins.IsBuiltin(t.name) {
			give(entity{})
		} else {
			give(outside(qualify(outsider, t.name)))
		}
	}
}
