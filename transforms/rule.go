package transforms

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// Rule is one rule of a rule file, whose keys its fields are named for, or one
// written in Go.
type Rule struct {
	ID          string
	Description string
	Priority    int
	// One of Match, an XPath, and Pattern, which is code, says what to look for.
	Match, Pattern string
	// Patterns are several, of which the first that matches counts.
	Patterns []string
	Where    string
	// Signature is a parameter list, to which the arguments of the matched call are bound.
	Signature string
	// Vars are sets of strings, and Maps are those of `vars` that are mappings.
	Vars map[string][]string
	Maps map[string]map[string]string
	Let  map[string]string
	// Compute gives captures by the names of the language's Computations.
	Compute map[string]string
	// Fresh lists captures that stand for new, unused names.
	Fresh []string
	// Each rewrites the items of list captures, in this order.
	Each []Each
	// Replace is a template. "" deletes the match, and nil leaves it.
	Replace *string
	// Build is a template in XML, in place of Replace.
	Build string
	// Cases take the place of Match, Pattern and all that goes with those. At each
	// node, the first case that matches acts. They share Vars, Let, Fresh and Message.
	Cases   []Rule
	Imports []string
	// Unsafe says how the replacement may change behaviour. A rule that has it is
	// always reported, but is applied only with [Options.Unsafe].
	Unsafe string
	// Paths says in which files the rule applies, as lines of a .gitignore file; none means all.
	Paths   []string
	Message string
	// Severity is "error", "warning" or "note". "" means "warning".
	Severity string
	Tests    []Example

	// Facts, Test and Apply are those of [match.Rule]. Apply takes the place of Replace.
	Facts []string
	Test  func(*match.Match) bool
	Apply func(*match.Match) ([]dom.Node, error)

	places places
}

// Example is one of a rule's own tests.
type Example struct {
	In string
	// Out is what the rule must make of In. If it is nil, and neither Matches
	// nor Then is given, the rule must not match.
	Out *string
	// Matches, unless 0, is how often the rule must match.
	Matches int
	// Then lists XPaths, each of which must be true of the tree once the rule has matched.
	Then []string
	// After lists other rules of the phase, to run with this one.
	After []string

	place place
}

// place is where something is written in a rule file.
type place struct {
	line, column int
	// block is set for a text whose lines follow, each on a line of the file.
	block bool
}

// places locates a rule, under "", and the values of its keys.
type places struct {
	file  string
	byKey map[string]place
}

// with returns a copy in which a key is at another place.
func (p places) with(key string, at place) places {
	if p.byKey = maps.Clone(p.byKey); p.byKey != nil {
		p.byKey[key] = at
	}
	return p
}

// Rewrites reports whether the rule changes what it matches, and does not only report it.
func (r *Rule) Rewrites() bool {
	return r.hasTemplate() || r.Apply != nil || len(r.Each) > 0 || slices.ContainsFunc(r.Cases, func(c Rule) bool { return c.Rewrites() })
}

func (r *Rule) hasTemplate() bool { return r.Replace != nil || r.Build != "" }

// templates returns the text of all that a rule has, a line apart.
func (r *Rule) templates() string {
	texts, inner := []string{r.Build}, r.Cases
	if r.Replace != nil {
		texts[0] = *r.Replace
	}
	for _, each := range r.Each {
		texts, inner = append(texts, each.Join, each.Nest), slices.Concat(inner, each.Rules)
	}
	for i := range inner {
		texts = append(texts, inner[i].templates())
	}
	return strings.Join(texts, "\n")
}

func (r *Rule) templateKey() string {
	if r.Build != "" {
		return "build"
	}
	return "replace"
}

// errorAt reports a mistake in the value of a key; line counts from 1 within it.
func (r *Rule) errorAt(key string, line int, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if key != "" {
		message = key + ": " + message
	}
	if r.ID != "" {
		message = "rule " + r.ID + ": " + message
	}
	at, known := r.places.byKey[key]
	if !known {
		at = r.places.byKey[""]
	}
	if at.line == 0 {
		return fmt.Errorf("%s", message)
	}
	if at.block && line > 0 {
		at.line += line
	}
	return &dom.Error{File: r.places.file, Line: at.line, Col: at.column, Message: message}
}

// Level returns the rule's severity, with the default filled in.
func (r *Rule) Level() string {
	if r.Severity == "" {
		return "warning"
	}
	return r.Severity
}
