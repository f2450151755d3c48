package transforms

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
)

// TestResult is the outcome of one of a rule's own tests.
type TestResult struct {
	Rule string
	// File, Line and Col locate the test.
	File      string
	Line, Col int
	// Failure is empty if the test passed.
	Failure string
}

// Test runs the tests of each rule, on that rule alone or with those that a test names.
func (p *Phase) Test() []TestResult {
	var results []TestResult
	for i := range p.Rules {
		rule := &p.Rules[i]
		alone := sync.OnceValues(func() (*Phase, error) { return p.subset([]string{rule.ID}) })
		for _, example := range rule.Tests {
			phase, err := alone()
			if len(example.After) > 0 {
				phase, err = p.subset(slices.Concat(example.After, []string{rule.ID}))
			}
			if err == nil {
				err = phase.try(rule, example)
			}
			result := TestResult{Rule: rule.ID, File: cmp.Or(rule.places.file, p.Name), Line: example.place.line, Col: example.place.column}
			if err != nil {
				result.Failure = err.Error()
			}
			results = append(results, result)
		}
	}
	return results
}

// subset returns a phase of some of the rules.
func (p *Phase) subset(ids []string) (*Phase, error) {
	subset := &Phase{Name: p.Name, Language: p.Language, Repeat: p.Repeat, heedsComments: p.heedsComments}
	for _, id := range ids {
		if p.Rule(id) == nil {
			return nil, fmt.Errorf("after: there is no rule %q", id)
		}
	}
	for _, rule := range p.Rules {
		if slices.Contains(ids, rule.ID) {
			subset.Rules = append(subset.Rules, rule)
		}
	}
	return compilePhase(subset)
}

func (p *Phase) try(rule *Rule, example Example) error {
	if p.Language.Parse == nil || p.Language.Print == nil && example.Out != nil {
		return fmt.Errorf("the language %s has no text, so a test cannot be written in it", p.Language.Name)
	}
	// Whether a YAML text ends its last line is an accident of its style.
	terminated := func(text string) []byte { return []byte(strings.TrimRight(text, "\n") + "\n") }
	tree, err := p.Language.Parse("in", terminated(example.In))
	if err != nil {
		return err
	}
	result, err := p.Run(tree, Options{Unsafe: true, AnyPath: true})
	if err != nil {
		return err
	}
	matches, expectsMatch := result.Fired[rule.ID], example.Matches > 0 || example.Out != nil || len(example.Then) > 0
	switch {
	case example.Matches > 0 && matches != example.Matches:
		return fmt.Errorf("expected %d matches, found %d", example.Matches, matches)
	case !expectsMatch && matches > 0:
		return fmt.Errorf("expected no match, found %d", matches)
	case expectsMatch && matches == 0 && (!rule.Rewrites() || example.Out == nil || *example.Out != example.In):
		return errors.New("the rule does not match")
	}
	if err := p.Language.checkAll(tree, example.Then); err != nil || example.Out == nil {
		return err
	}
	printExample := p.Language.PrintExample
	if printExample == nil {
		printExample = p.Language.Print
	}
	got, err := printExample(tree)
	if err != nil {
		return err
	}
	if patch := dom.UnifiedDiff("out", terminated(*example.Out), terminated(string(got))); patch != nil {
		hunks := string(patch[strings.Index(string(patch), "@@"):])
		return fmt.Errorf("the result (+) is not what was expected (-)\n%s", strings.TrimSuffix(hunks, "\n"))
	}
	return nil
}

// checkAll requires that each XPath is true of a tree.
func (l *Language) checkAll(tree *dom.Tree, xpaths []string) error {
	for _, xpath := range xpaths {
		query, err := match.CompileQuery(l.Schema, l.Facts, "boolean("+xpath+")", l.Vars, l.Functions()...)
		if err != nil {
			return fmt.Errorf("then: %s: %s", xpath, err.(*match.SyntaxError).Message)
		}
		if hits, err := query.Select(tree); err != nil {
			return err
		} else if hits[0].Values[0] != "true" {
			return fmt.Errorf("%s is not true of the result:\n%s", strings.TrimSpace(xpath), strings.TrimSpace(l.Code(tree.Root)))
		}
	}
	return nil
}
