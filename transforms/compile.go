package transforms

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// compiledRule is a Rule with its code parsed and its XPaths made.
type compiledRule struct {
	*Rule
	// cases has one entry for each of the rule's cases, and for each of their patterns.
	cases []*ruleCase
}

// ruleCase is one way in which a rule, or a rule for the items of a list, can match.
type ruleCase struct {
	// Rule holds the keys of this case, and top is the rule of the phase that it is in.
	*Rule
	top      *Rule
	host     *Language
	language *pattern.Language
	// list is the one whose items it is tried on, or nil.
	list *list

	pattern   *pattern.Pattern
	signature pattern.Signature
	template  []*pattern.Shape
	lists     []*list
	// subjectKind is set when a pattern that is an expression matches the statement that
	// consists of it. It is the expression's abstract kind. Conditions start from the expression.
	subjectKind string

	declared map[string]*declaration
	// lets are the captures of Let that a template, a message or a list uses.
	lets []string
	// xpaths holds the engine's rule without its Go functions and its parts.
	xpaths match.Rule
}

func compileRule(phase *Phase, rule *Rule) (*compiledRule, error) {
	if err := rule.checkOwnKeys(phase.Language); err != nil {
		return nil, err
	}
	cases, err := compileCases(ruleCase{top: rule, host: phase.Language, language: phase.Language.patterns()}, rule)
	return &compiledRule{rule, cases}, err
}

// checkOwnKeys checks those that only a whole rule has, and not a case of it.
func (r *Rule) checkOwnKeys(language *Language) error {
	switch {
	case r.ID == "":
		return r.errorAt("", 0, "a rule needs an id")
	case strings.ContainsFunc(r.ID, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",[]\x7f", r) }):
		return r.errorAt("id", 0, "an id cannot hold spaces, commas or brackets")
	case !slices.Contains([]string{"error", "warning", "note"}, r.Level()):
		return r.errorAt("severity", 0, "%q is not error, warning or note", r.Severity)
	case len(r.Imports) > 0 && !r.Rewrites():
		return r.errorAt("imports", 0, "a rule that replaces nothing needs no imports")
	case r.Unsafe != "" && !r.Rewrites():
		return r.errorAt("unsafe", 0, "a rule that replaces nothing cannot be unsafe")
	}
	for _, text := range r.Imports {
		if err := language.syntax().CheckImport(text); err != nil {
			return r.codeError("imports", err)
		}
	}
	return nil
}

func (r *Rule) checkCaseKeys() error {
	hasPattern := r.Pattern != "" || len(r.Patterns) > 0
	switch {
	case r.Match == "" && !hasPattern:
		return r.errorAt("", 0, "a rule needs a match or a pattern")
	case r.Match != "" && hasPattern:
		return r.errorAt("pattern", 0, "give a match or a pattern, not both; `where` adds an XPath to a pattern")
	case r.Replace != nil && r.Build != "":
		return r.errorAt("build", 0, "give `replace` or `build`, not both")
	case r.Apply != nil && (r.hasTemplate() || len(r.Each) > 0):
		return r.errorAt(r.templateKey(), 0, "give a template or a function, not both")
	}
	return nil
}

func (r *Rule) codeError(key string, err error) error {
	if positioned := (*dom.Error)(nil); errors.As(err, &positioned) {
		return r.errorAt(key, positioned.Line, "%s", positioned.Message)
	}
	return r.errorAt(key, 0, "%v", err)
}

// compileCases spells a rule out as cases, each of which starts as a copy of base.
func compileCases(base ruleCase, rule *Rule) (cases []*ruleCase, err error) {
	written, err := rule.writtenCases()
	if err != nil {
		return nil, err
	}
	for _, one := range written {
		for reading, readings := 0, 1; reading < readings; reading++ {
			c := base
			c.Rule = one
			if readings, err = c.compile(reading); err != nil {
				return nil, err
			}
			cases = append(cases, &c)
		}
	}
	return cases, nil
}

// writtenCases returns a rule for each of its Cases, and for each of their Patterns.
func (r *Rule) writtenCases() (written []*Rule, err error) {
	if len(r.Cases) > 0 {
		if r.Match != "" || r.Pattern != "" || len(r.Patterns) > 0 || r.Where != "" || r.Signature != "" || r.hasTemplate() || len(r.Each)+len(r.Compute) > 0 {
			return nil, r.errorAt("cases", 0, "a rule with cases leaves what to match and what to make to them")
		}
		if r.Test != nil || r.Apply != nil {
			return nil, r.errorAt("cases", 0, "a rule with cases leaves its functions to them")
		}
		for i := range r.Cases {
			more, err := r.Cases[i].sharing(r).writtenCases()
			if err != nil {
				return nil, err
			}
			written = append(written, more...)
		}
		return written, nil
	}
	if err := r.checkCaseKeys(); err != nil || len(r.Patterns) == 0 {
		return []*Rule{r}, err
	}
	if r.Pattern != "" {
		written = append(written, r)
	}
	for i, code := range r.Patterns {
		one := *r
		one.Pattern, one.places = code, r.places.with("pattern", r.places.byKey["pattern "+strconv.Itoa(i)])
		written = append(written, &one)
	}
	return written, nil
}

// within returns a case, or a rule for items, with the name and variables of its rule.
func (r Rule) within(outer *Rule) *Rule {
	r.ID, r.Vars, r.Maps = outer.ID, merged(outer.Vars, r.Vars), merged(outer.Maps, r.Maps)
	return &r
}

// sharing returns a case with all that its rule declares for every case.
func (r Rule) sharing(outer *Rule) *Rule {
	for name := range outer.Let {
		if _, overrides := r.Let[name]; !overrides {
			r.places = r.places.with("let "+name, outer.places.byKey["let "+name])
		}
	}
	r.Let, r.Fresh, r.Message = merged(outer.Let, r.Let), slices.Concat(outer.Fresh, r.Fresh), cmp.Or(r.Message, outer.Message)
	return r.within(outer)
}

// merged returns a map with the entries of both. It may be one of them.
func merged[V any](outer, inner map[string]V) map[string]V {
	switch {
	case len(outer) == 0:
		return inner
	case len(inner) == 0:
		return outer
	}
	both := maps.Clone(outer)
	maps.Copy(both, inner)
	return both
}

// compile makes the case for one reading of its pattern, and says how many there are.
func (c *ruleCase) compile(reading int) (readings int, err error) {
	c.xpaths = match.Rule{
		ID: c.ID, Priority: c.top.Priority, Match: c.Match, Where: c.Where, Let: map[string]string{},
		Vars: merged(c.host.Vars, c.Vars), Maps: c.Maps, Functions: c.host.functions(c), Facts: c.Facts, Origin: c,
	}
	if readings, err = c.parseCode(reading); err != nil {
		return 0, err
	}
	for _, step := range []func() error{c.declareCaptures, c.compileLists, c.checkUses, c.makeXPaths} {
		if err := step(); err != nil {
			return 0, err
		}
	}
	return readings, nil
}

func (c *ruleCase) parseCode(reading int) (readings int, err error) {
	l := c.language
	var source, target pattern.Place
	if c.list != nil {
		source, target = c.list.source, c.list.target
	}
	var code, template []dom.Node
	var areEntries bool
	if c.Replace != nil {
		if template, _, err = l.FragmentIn(target, *c.Replace); err != nil {
			return 0, c.codeError("replace", err)
		}
		if len(template) == 0 && strings.TrimSpace(*c.Replace) != "" {
			return 0, c.errorAt("replace", 0, `a comment needs some code to go with; to delete the match, write ""`)
		}
	}
	if c.Pattern != "" {
		if code, areEntries, err = l.FragmentIn(source, c.Pattern); err != nil {
			return 0, c.codeError("pattern", err)
		}
		c.widen(code, template)
	}
	if c.template, err = l.Shapes(template); c.Build != "" {
		c.template, err = l.Build(c.Build)
	}
	if err != nil {
		return 0, c.codeError(c.templateKey(), err)
	}
	if readings = 1; c.Pattern != "" {
		readings, err = c.setPattern(code, areEntries, reading)
	}
	if err != nil {
		return 0, c.codeError("pattern", err)
	}
	return readings, c.parseSignature()
}

// widen keeps a pattern from matching more than it spells out where XML, which
// cannot carry the rest over, would drop it.
func (c *ruleCase) widen(code, template []dom.Node) {
	if c.Build != "" {
		if name, err := c.language.Syntax.Named("_"); err == nil {
			template = []dom.Node{name}
		}
	}
	c.language.Syntax.Widen(code, template)
}

func (c *ruleCase) setPattern(code []dom.Node, areEntries bool, reading int) (readings int, err error) {
	l := c.language
	if c.list == nil {
		if c.pattern, err = l.NewPattern(code); err != nil {
			return 0, err
		}
		c.xpaths.Match = c.pattern.XPath()
		if c.hasTemplate() && len(code) == 1 && l.Syntax.Holder(code[0]) == "" {
			return c.liftToStatement(code[0], reading), nil
		}
		return 1, nil
	}
	all, err := l.Readings(code)
	if err != nil {
		return 0, err
	}
	if areEntries {
		all = all[:1]
	}
	if c.pattern, c.xpaths.Match = all[reading], "*"; !c.pattern.IsHole() {
		c.xpaths.Match = l.Step(c.pattern.Shapes[0])
	}
	if reading > 0 && l.Info(code[0]).Is(l.Syntax.ExpressionKind()) {
		if statement := l.Fit(code[0], l.Syntax.StatementKind()); statement != nil && strings.HasPrefix(c.xpaths.Match+"[", l.Tag(statement)+"[") {
			c.pattern, c.xpaths.From, c.subjectKind = all[0], l.Info(statement).Fields[0].Name+"/*", l.Syntax.ExpressionKind()
		}
	}
	return len(all), nil
}

// liftToStatement lets a pattern such as log($X) take the whole statement, if its template
// is statements. A rule that deletes has a second reading, for where there is no statement.
func (c *ruleCase) liftToStatement(expression dom.Node, reading int) (readings int) {
	l, step := c.language, c.xpaths.Match
	statement := l.Fit(expression, l.Syntax.StatementKind())
	if statement == nil || statement == expression || len(c.template) > 0 && !l.StartsWithStatement(c.template) {
		return 1
	}
	tag, field := l.Tag(statement), l.Info(statement).Fields[0].Name
	if reading == 0 {
		c.xpaths.Match, c.xpaths.From, c.subjectKind = tag+"["+field+"/"+step+"]", field+"/*", l.Info(expression).Abstract[0]
	} else {
		c.xpaths.Match += "[not(../parent::" + tag + ")]"
	}
	if len(c.template) == 0 {
		return 2
	}
	return 1
}

func (c *ruleCase) parseSignature() (err error) {
	parser, parses := c.language.Syntax.(pattern.SignatureParser)
	switch {
	case c.Signature == "":
		return nil
	case !parses:
		return c.errorAt("signature", 0, "calls in %s have no named arguments; use a pattern", c.host.Name)
	case c.isRun():
		return c.errorAt("signature", 0, "a run of statements is not a call")
	}
	if c.signature, err = parser.Signature(c.Signature); err != nil {
		return c.codeError("signature", err)
	}
	return nil
}

func (c *ruleCase) isRun() bool { return c.pattern != nil && c.pattern.IsRun() }

func (c *compiledRule) hasRuns() bool { return slices.ContainsFunc(c.cases, (*ruleCase).isRun) }

// explainXPathError moves an error of the engine to its place in the rule file.
func explainXPathError(err *match.SyntaxError) error {
	c, key := err.Origin.(*ruleCase), err.Part
	switch {
	case key == "let":
		key = "let " + err.Name
	case key == "match" && c.pattern != nil:
		key = "pattern"
	}
	return c.errorAt(key, err.Line, "%s", err.Message)
}
