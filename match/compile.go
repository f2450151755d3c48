package match

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// compiler turns the XPaths of one rule or query into expressions.
type compiler struct {
	*vocabulary
	scope
	// named collects the facts that are read, and readers the supplied functions.
	named   map[string]bool
	readers *readers
	// implied holds the steps that each call of a supplied condition implies.
	implied map[*xpath.Call][]*xpath.Path
	// part is the part of the rule being compiled.
	part string
	// outward says what the rule reads beyond its subtree and its ancestors' own
	// kinds and attributes, or is "".
	outward string
	// isQuery is set when there is no rule, and so no subtree to leave.
	isQuery bool
	// These count the uses of what ties an expression to the rule's subject, and
	// the steps that can be slow.
	subjectUses, scans int
	// groups counts those of the replace-each() whose replacement is being compiled, or is 0.
	groups  int
	nesting int // of predicates
}

// scope is what the XPaths of one case or part of a rule can name.
type scope struct {
	current   *rule
	vars      map[string][]string
	tables    map[string]map[string]string
	functions []Function
	// lets has its own captures, and then those of the rules that it is a part of.
	lets []*let
	// origin is the level of the node that it is tried on.
	origin level
	// descent is the path from the matched node to that one, if they differ.
	descent []xpath.Step
}

const atStart = xpath.Offset(0)

// parse reads one part of a rule.
func (c *compiler) parse(part, text string) xpath.Expr {
	c.part = part
	syntax, fault := xpath.Parse(text)
	if fault != nil {
		xpath.Fail(fault, "%s", fault.Message)
	}
	return syntax
}

func (c *compiler) rule(given Rule, repeated bool) *rule {
	if c.current, c.part = (&rule{Rule: given}), "id"; given.ID == "" {
		xpath.Fail(atStart, "a rule needs an id")
	} else if repeated {
		xpath.Fail(atStart, "another rule has this id")
	}
	first, writes := c.cases(given, given.ID, nil, subjectLevel), false
	first.eachCase(func(r *rule) { writes = writes || r.Apply != nil })
	first.eachCase(func(r *rule) { r.outward, r.writes = c.outward, writes })
	return first
}

// cases compiles a rule or a part, and chains its further cases to it.
func (c *compiler) cases(given Rule, id string, outer []*let, origin level) (first *rule) {
	link := &first
	for _, one := range append([]Rule{given}, given.Or...) {
		one.ID = id
		r := &rule{Rule: one, hash: hashString(id)}
		c.scope = scope{r, one.Vars, one.Maps, one.Functions, outer, origin, nil}
		c.declare(r)
		c.conditions(r)
		r.scope = c.scope
		for _, part := range r.Parts {
			r.parts = append(r.parts, c.cases(part, id, r.scope.lets, partLevel))
		}
		*link, link = r, &r.next
	}
	return first
}

func (c *compiler) declare(r *rule) {
	for _, name := range r.Facts {
		if c.part, c.named[name] = "facts", true; !slices.Contains(c.factNames(), name) {
			xpath.Fail(atStart, "there is no fact %q%s", name, xpath.Suggest(name, c.factNames()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Let)) {
		r.lets = append(r.lets, &let{name: name, owner: r, syntax: c.parse("let "+name, r.Let[name])})
		if _, isVar := c.members(name); isVar {
			xpath.Fail(atStart, "$%s is a variable too", name)
		}
	}
	c.lets = slices.Concat(r.lets, c.lets)
}

func (c *compiler) conditions(r *rule) {
	for _, path := range branches(c.parse("match", r.Match)) {
		r.alternatives = append(r.alternatives, c.alternative(path))
	}
	if r.From != "" {
		from, isPath := c.parse("from", r.From).(*xpath.Path)
		if !isPath || from.Absolute || from.From != nil {
			xpath.Fail(atStart, "this must be a plain path")
		}
		r.from = c.compile(from, c.origin)
		c.origin, c.descent = r.from.level, from.Steps
	}
	var where xpath.Expr
	if strings.Trim(r.Where, spaces) != "" {
		where = c.parse("where", r.Where)
		r.where = asBoolean(c.compile(where, c.origin))
	}
	for _, l := range r.lets {
		c.compileLet(l)
	}
	r.kinds = make([]bool, len(c.schema.Kinds))
	for _, a := range r.alternatives {
		test := a.steps[len(a.steps)-1].test
		a.keys = append(a.keys, c.keys(test, where)...)
		for kind := range r.kinds {
			r.kinds[kind] = r.kinds[kind] || test.acceptsKind(dom.Kind(kind))
		}
	}
}

func (c *compiler) syntaxError(index int, fault *xpath.Error) *SyntaxError {
	r := c.current
	part, name, _ := strings.Cut(c.part, " ")
	err := newSyntaxError(map[string]string{"match": r.Match, "from": r.From, "where": r.Where, "let": r.Let[name]}[part], fault)
	err.Rule, err.Index, err.Part, err.Name, err.Origin = r.ID, index, part, name, r.Origin
	return err
}

func newSyntaxError(text string, fault *xpath.Error) *SyntaxError {
	before := text[:min(int(fault.Offset), len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{Line: strings.Count(before, "\n") + 1, Col: utf8.RuneCountInString(line) + 1, Message: fault.Message}
}
