package transforms

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// runStarts is the capture that holds the statements at which a run's `where` is true.
const runStarts = "pleach-run-starts"

// compiledRule is a Rule with its code parsed and its XPaths made.
type compiledRule struct {
	*Rule
	phase    *Phase
	language *pattern.Language
	pattern  *pattern.Pattern
	template []*pattern.Shape
	// subject is set when a pattern that is an expression may stand for the statement
	// that consists of it. It is the path from the matched node to the expression.
	subject, subjectKind string
	// lets are the captures of Let that the template or the message uses.
	lets []string
	// xpaths holds the engine's rule without its actions.
	xpaths match.Rule
}

func compileRule(phase *Phase, rule *Rule) (*compiledRule, error) {
	c := &compiledRule{Rule: rule, phase: phase, language: phase.Language.patterns()}
	c.xpaths = match.Rule{
		ID: rule.ID, Priority: rule.Priority, Match: rule.Match, Where: rule.Where,
		Vars: rule.Vars, Let: maps.Clone(rule.Let), Facts: rule.Facts,
	}
	for _, step := range []func() error{c.checkKeys, c.parseCode, c.checkCaptures, c.makeXPaths} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *compiledRule) checkKeys() error {
	switch {
	case c.ID == "":
		return c.errorAt("", 0, "a rule needs an id")
	case strings.ContainsFunc(c.ID, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",[]\x7f", r) }):
		return c.errorAt("id", 0, "an id cannot hold spaces, commas or brackets")
	case c.Match == "" && c.Pattern == "":
		return c.errorAt("", 0, "a rule needs a match or a pattern")
	case c.Match != "" && c.Pattern != "":
		return c.errorAt("pattern", 0, "give a match or a pattern, not both; `where` adds an XPath to a pattern")
	case !slices.Contains([]string{"error", "warning", "note"}, c.Level()):
		return c.errorAt("severity", 0, "%q is not error, warning or note", c.Severity)
	case c.Replace != nil && c.Apply != nil:
		return c.errorAt("replace", 0, "give a template or a function, not both")
	case len(c.Imports) > 0 && c.Replace == nil && c.Apply == nil:
		return c.errorAt("imports", 0, "a rule that replaces nothing needs no imports")
	case c.Unsafe != "" && c.Replace == nil && c.Apply == nil:
		return c.errorAt("unsafe", 0, "a rule that replaces nothing cannot be unsafe")
	}
	for _, text := range c.Imports {
		if err := c.language.Syntax.CheckImport(text); err != nil {
			return c.codeError("imports", err)
		}
	}
	return nil
}

func (c *compiledRule) codeError(key string, err error) error {
	if positioned := (*dom.Error)(nil); errors.As(err, &positioned) {
		return c.errorAt(key, positioned.Line, "%s", positioned.Message)
	}
	return c.errorAt(key, 0, "%v", err)
}

func (c *compiledRule) parseCode() (err error) {
	l := c.language
	var pattern, template []dom.Node
	if c.Replace != nil {
		if template, err = l.Syntax.Fragment(*c.Replace); err != nil {
			return c.codeError("replace", err)
		}
		if len(template) == 0 && strings.TrimSpace(*c.Replace) != "" {
			return c.errorAt("replace", 0, `a comment needs some code to go with; to delete the match, write ""`)
		}
	}
	if c.Pattern != "" {
		if pattern, err = l.Syntax.Fragment(c.Pattern); err != nil {
			return c.codeError("pattern", err)
		}
		l.Syntax.Widen(pattern, template)
		if c.pattern, err = l.NewPattern(pattern); err != nil {
			return c.codeError("pattern", err)
		}
		c.xpaths.Match = c.pattern.XPath()
		if c.Replace != nil && len(pattern) == 1 && l.Syntax.Holder(pattern[0]) == "" {
			c.liftToStatement(pattern[0], template)
		}
	}
	if c.template, err = l.Shapes(template); err != nil {
		return c.codeError("replace", err)
	}
	return nil
}

// liftToStatement lets a pattern such as log($X) take the whole statement, if its
// template is statements. If the rule deletes, it takes the statement where there is one.
func (c *compiledRule) liftToStatement(expression dom.Node, template []dom.Node) {
	l, step := c.language, c.xpaths.Match
	statement := l.Fit(expression, l.Syntax.StatementKind())
	if statement == nil || statement == expression || len(template) > 0 && !l.Info(template[0]).Is(l.Syntax.StatementKind()) {
		return
	}
	c.subjectKind = l.Info(expression).Abstract[0]
	tag, field := l.Tag(statement), l.Info(statement).Fields[0].Name
	c.xpaths.Match, c.subject = tag+"["+field+"/"+step+"]", field+"/*"
	if len(template) == 0 {
		c.xpaths.Match += " | " + step + "[not(../parent::" + tag + ")]"
		c.subject = "(self::" + tag + "/" + c.subject + " | self::" + l.Schema.Prefix + ":" + c.subjectKind + ")"
	}
}

func (c *compiledRule) checkCaptures() (err error) {
	bound := map[string]bool{}
	if c.pattern != nil {
		pattern.EachHole(c.pattern.Shapes, func(h pattern.Hole) { bound[h.Name] = !h.Anonymous() })
	}
	declare := func(key string, names []string) {
		for _, name := range names {
			if _, isVar := c.Vars[name]; bound[name] || isVar && key != "vars" {
				err = c.errorAt(key, 0, "$%s is defined twice", name)
			} else if name == "" || key != "vars" && pattern.IdentifierLength(name) < len(name) {
				err = c.errorAt(key, 0, "%q is not a name; write it without the $", name)
			}
			bound[name] = key != "vars"
		}
	}
	declare("vars", slices.Sorted(maps.Keys(c.Vars)))
	declare("let", slices.Sorted(maps.Keys(c.Let)))
	declare("fresh", c.Fresh)
	use := func(name string) {
		if _, isLet := c.Let[name]; isLet && !slices.Contains(c.lets, name) {
			c.lets = append(c.lets, name)
		}
	}
	pattern.EachHole(c.template, func(h pattern.Hole) {
		if use(h.Name); !bound[h.Name] && err == nil {
			err = c.errorAt("replace", 0, "%s is not bound by the pattern or by `let`", h)
		}
	})
	for _, text := range []*string{c.Replace, &c.Message} {
		if text == nil {
			continue
		}
		pattern.Interpolate(*text, func(name string) (string, bool) {
			// Prose may speak of $5 or $home, but $NAME is surely a capture.
			looksLikeCapture := name != "" && name[0] >= 'A' && name == strings.ToUpper(name)
			if use(name); text == &c.Message && looksLikeCapture && !bound[name] && err == nil {
				err = c.errorAt("message", 0, "$%s is not bound by the pattern or by `let`; write \\$ for a plain dollar", name)
			}
			return "", bound[name]
		})
	}
	return err
}

// makeXPaths gives the engine the places of the pattern's captures that `where`
// and `let` read.
func (c *compiledRule) makeXPaths() (err error) {
	if c.pattern == nil || c.Where == "" && len(c.Let) == 0 {
		return nil
	}
	if c.pattern.IsRun() && len(c.Let) > 0 {
		return c.errorAt("let", 0, "a run of statements has no one node to start from; capture it in the pattern")
	}
	captured, paths := map[string]bool{}, c.pattern.CapturePaths(cmp.Or(c.subject, "."))
	pattern.EachHole(c.pattern.Shapes, func(h pattern.Hole) { captured[h.Name] = !h.Anonymous() })
	if c.xpaths.Let == nil {
		c.xpaths.Let = map[string]string{}
	}
	// A capture is handed to the engine as a variable where that is possible, and
	// otherwise replaced by its path, which is right only outside predicates.
	resolve := func(key, xpath string, asVariable bool) string {
		return pattern.EachVariable(xpath, func(name string, nested bool) string {
			switch {
			case !captured[name]:
			case paths[name] == "":
				err = c.errorAt(key, 0, "$%s has no fixed place in the pattern, so XPath cannot read it; write a path from the matched node", name)
			case asVariable:
				c.xpaths.Let[name] = paths[name]
			case nested:
				err = c.errorAt(key, 0, "$%s can be read here only outside square brackets", name)
			default:
				return "(" + paths[name] + ")"
			}
			return "$" + name
		})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Let)) {
		xpath := c.Let[name]
		if c.subject != "" && pattern.IsRelativePath(xpath) {
			xpath = c.subject + "/" + xpath
		} else if c.subject != "" && !strings.Contains(xpath, "$") {
			return c.errorAt("let "+name, 0, "as this rule replaces a whole statement, write a plain path, or start from a capture")
		}
		c.xpaths.Let[name] = resolve("let", xpath, false)
	}
	where := resolve("where", c.Where, !c.pattern.IsRun())
	switch {
	case c.pattern.IsRun():
		c.xpaths.Where = ""
		c.xpaths.Let[runStarts] = "*/" + c.language.Step(c.pattern.Shapes[0]) + "[boolean(" + where + ")]"
	case c.subject != "" && where != "":
		c.xpaths.Where = c.subject + "[boolean(" + where + ")]"
	}
	return err
}

// explainXPathError moves an error of the engine to its place in the rule file.
func (c *compiledRule) explainXPathError(err *match.SyntaxError) error {
	key := err.Part
	switch {
	case key == "let" && err.Name == runStarts:
		key = "where"
	case key == "let":
		return c.errorAt("let "+err.Name, err.Line, "%s", err.Message)
	case key == "match" && c.pattern != nil:
		key = "pattern"
	}
	return c.errorAt(key, err.Line, "%s", err.Message)
}
