// Package transforms turns rule files into phases of rules for package match. It
// adds what the engine leaves to each language: code patterns, templates, imports
// and the repairs at the end of a phase.
//
// docs/rules.md describes the format.
package transforms

import (
	"fmt"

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
	Where          string
	Vars           map[string][]string
	Let            map[string]string
	// Fresh lists captures that stand for new, unused names.
	Fresh []string
	// Replace is a template. "" deletes the match, and nil leaves it.
	Replace *string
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
	// Out is what the rule must make of In. If it is nil, and Matches is 0, the
	// rule must not match.
	Out *string
	// Matches, unless 0, is how often the rule must match.
	Matches int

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
