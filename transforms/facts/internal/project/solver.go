package project

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleach/pleach/transforms/builtins"
)

// solver evaluates terms on demand. Each has a cell, which starts empty and only grows,
// and is evaluated again whenever a cell that it read has grown.
type solver struct {
	*project
	cells   map[*term]*cell
	queue   []*cell
	current *cell
	// stalled has the MROs that wait for a base of which nothing is known yet.
	stalled []*cell
	// modules and starred remember the answers of summary and provider.
	modules map[string]*summary
	starred map[[2]string]provision
}

type cell struct {
	term *term
	// values is a set, except that for an MRO it is in order.
	values  []entity
	readers []*cell
	queued  bool
	// forced makes an MRO do without the bases that never got a value.
	forced bool
	runs   int
}

const (
	// maxEntities bounds a set. Past it, the value is unknown.
	maxEntities = 8
	// maxNameLength keeps a chain of a million attributes from taking quadratic room.
	maxNameLength = 1000
)

func newSolver(p *project) *solver {
	return &solver{project: p, cells: map[*term]*cell{}, modules: map[string]*summary{}, starred: map[[2]string]provision{}}
}

// solve returns all that a term may be.
func (s *solver) solve(t *term) []entity {
	if t.op == constant {
		return []entity{*t.entity}
	}
	c := s.cell(t)
	for len(s.queue)+len(s.stalled) > 0 {
		if len(s.queue) == 0 {
			last := s.stalled[len(s.stalled)-1]
			if s.stalled = s.stalled[:len(s.stalled)-1]; last.values == nil {
				last.forced = true
				s.schedule(last)
			}
			continue
		}
		// Last in, first out: the operands that a term has just asked for come before it.
		next := s.queue[len(s.queue)-1]
		s.queue, next.queued = s.queue[:len(s.queue)-1], false
		s.update(next)
	}
	return c.values
}

func (s *solver) cell(t *term) *cell {
	c := s.cells[t]
	if c == nil {
		c = &cell{term: t}
		s.cells[t] = c
		s.schedule(c)
	}
	return c
}

func (s *solver) schedule(c *cell) {
	if !c.queued {
		c.queued, s.queue = true, append(s.queue, c)
	}
}

// read returns what is known of a term so far, and has the present one evaluated again if that grows.
func (s *solver) read(t *term) []entity {
	if t.op == constant {
		return []entity{*t.entity}
	}
	if s.cells[t] == nil {
		// Waiting beneath all its new operands, a wide union is evaluated twice, not once for each.
		s.schedule(s.current)
	}
	c := s.cell(t)
	if len(c.readers) == 0 || c.readers[len(c.readers)-1] != s.current {
		c.readers = append(c.readers, s.current)
	}
	return c.values
}

func (s *solver) update(c *cell) {
	s.current = c
	var changed bool
	if c.term.op == linearize {
		changed = s.updateMRO(c)
	} else {
		s.evaluate(c.term, func(e entity) { changed = c.add(e) || changed })
	}
	if changed {
		for _, reader := range c.readers {
			s.schedule(reader)
		}
		c.readers = nil
	}
}

func (c *cell) add(e entity) (isNew bool) {
	if len(c.values) >= maxEntities && !slices.Contains(c.values, e) {
		e = entity{}
	}
	if isNew = !slices.Contains(c.values, e); isNew {
		c.values = append(c.values, e)
	}
	return isNew
}

// each gives what some terms may be.
func (s *solver) each(give func(entity), terms ...*term) {
	for _, t := range terms {
		for _, e := range s.read(t) {
			give(e)
		}
	}
}

func (s *solver) evaluate(t *term, give func(entity)) {
	switch t.op {
	case either:
		s.each(give, t.operands...)
	case imported:
		give(s.module(t.name))
	case starImport:
		s.starImport(t, give)
	default:
		s.each(func(e entity) { s.apply(t, e, give) }, t.of)
	}
}

// apply gives what a term makes of one value of its operand.
func (s *solver) apply(t *term, e entity, give func(entity)) {
	switch t.op {
	case orElse:
		if e.kind == unknownKind {
			s.each(give, t.operands...)
		} else {
			give(e)
		}
	case variable:
		if !e.isDefinition() {
			e.origin = t.name
		}
		give(e)
	case importFrom:
		s.importFrom(t, e, give)
	case member:
		s.member(e, t.name, give)
	case call:
		s.call(e, give)
	case await:
		s.await(e, give)
	case enter:
		s.enter(e, t.name, give)
	case instances:
		s.instances(e, give)
	case generic:
		s.generic(e, t.operands, give)
	case subscript:
		// Box[int] is the class Box, but Colour["RED"] is no class.
		if e.kind != classKind {
			give(entity{})
		} else if mro := s.read(e.class.mro); slices.ContainsFunc(mro, mayBeEnum) {
			give(entity{})
		} else if mro != nil {
			give(e)
		}
	}
}

func instanceOf(class entity) entity {
	return entity{kind: instanceKind, class: class.class, name: class.name}
}

func (s *solver) call(callee entity, give func(entity)) {
	switch {
	case callee.kind == noneKind:
	case callee.kind == classKind, callee.kind == outsideKind && isClassName(callee.name):
		give(instanceOf(callee))
	case callee.kind == functionKind && callee.function.isManager:
		callee.kind, callee.origin = managerKind, ""
		give(callee)
	case callee.kind == functionKind && callee.function.isAsync:
		callee.kind, callee.origin = coroutineKind, ""
		give(callee)
	case callee.kind == functionKind:
		s.result(callee, give)
	default:
		give(entity{})
	}
}

// isClassName reports whether something outside the project is a class: the table of
// builtins says so, or it is written as one, with a capital and then some small letter.
func isClassName(qualified string) bool {
	if row := builtins.Resolved(qualified); row.IsClass {
		return true
	}
	name := qualified[strings.LastIndexByte(qualified, '.')+1:]
	return strings.IndexFunc(name, unicode.IsUpper) == 0 && strings.ContainsFunc(name, unicode.IsLower)
}

// result gives what a function returns.
func (s *solver) result(f entity, give func(entity)) {
	if f.function.returnsReceiver && f.class != nil {
		give(entity{kind: instanceKind, class: f.class})
		return
	}
	s.each(give, f.function.result)
}

func (s *solver) await(e entity, give func(entity)) {
	if e.kind == coroutineKind {
		s.result(e, give)
	} else {
		give(entity{})
	}
}

// enter gives what "with" binds. A manager whose method is outside the project is taken
// to give itself, as most do, unless the table of builtins knows better.
func (s *solver) enter(manager entity, method string, give func(entity)) {
	manager.origin = ""
	switch manager.kind {
	case noneKind:
	case managerKind:
		s.result(manager, give)
	case instanceKind:
		s.member(manager, method, func(found entity) {
			switch {
			case found.kind == functionKind:
				s.result(found, give)
			case builtins.Resolved(found.name).Returns != "":
				give(entity{})
			default:
				give(manager)
			}
		})
	default:
		give(entity{})
	}
}

// typingName returns the name of something in the typing module or its backport, or "".
func typingName(e entity) string {
	name := e.name
	if e.kind != outsideKind {
		// The project may be, or hold a copy of, the standard library.
		name = e.origin
	}
	if module, rest, _ := strings.Cut(name, "."); module == "typing" || module == "typing_extensions" {
		return rest
	}
	return ""
}

// typingAliases has the classes that names of the typing module stand for.
var typingAliases = map[string]string{
	"List": "builtins.list", "Dict": "builtins.dict", "Set": "builtins.set", "FrozenSet": "builtins.frozenset", "Tuple": "builtins.tuple",
	"Text": "builtins.str", "Deque": "collections.deque", "DefaultDict": "collections.defaultdict",
	"OrderedDict": "collections.OrderedDict", "Counter": "collections.Counter", "Pattern": "re.Pattern", "Match": "re.Match",
}

// instances gives the values that a type allows.
func (s *solver) instances(t entity, give func(entity)) {
	switch special := typingName(t); {
	case typingAliases[special] != "":
		give(entity{kind: instanceKind, name: typingAliases[special]})
	case special != "", t.kind == outsideKind && t.name == "builtins.object":
		give(entity{})
	case t.kind == classKind, t.kind == outsideKind:
		give(instanceOf(t))
	case t.kind == aliasKind:
		s.each(give, t.alias)
	case t.kind != noneKind:
		give(entity{})
	}
}

func (s *solver) generic(t entity, arguments []*term, give func(entity)) {
	switch special := typingName(t); {
	case len(arguments) == 0:
		s.instances(t, give)
	case special == "Optional" || special == "Union":
		s.each(give, arguments...)
	case slices.Contains([]string{"Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly"}, special):
		s.each(give, arguments[0])
	case special == "Type" || t.name == "builtins.type":
		s.each(func(e entity) {
			if e.kind == instanceKind && e.class != nil {
				give(entity{kind: classKind, class: e.class})
			} else {
				give(entity{})
			}
		}, arguments[0])
	default:
		s.instances(t, give)
	}
}
