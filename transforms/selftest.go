package transforms

import (
	"fmt"
	"strings"

	"github.com/pleach/pleach/dom"
)

// TestResult is the outcome of one of a rule's own tests.
type TestResult struct {
	Rule string
	// Line and Col locate the test in the rule file.
	Line, Col int
	// Failure is empty if the test passed.
	Failure string
}

// Test runs the tests of each rule, on that rule alone.
func (p *Phase) Test() []TestResult {
	var results []TestResult
	for i, rule := range p.Rules {
		if len(rule.Tests) == 0 {
			continue
		}
		alone, err := compilePhase(&Phase{Name: p.Name, Language: p.Language, Rules: p.Rules[i : i+1], heedsComments: p.heedsComments})
		for _, example := range rule.Tests {
			result := TestResult{Rule: rule.ID, Line: example.place.line, Col: example.place.column}
			failure := err
			if failure == nil {
				failure = alone.try(example)
			}
			if failure != nil {
				result.Failure = failure.Error()
			}
			results = append(results, result)
		}
	}
	return results
}

func (p *Phase) try(example Example) error {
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
	rule := &p.Rules[0]
	matches := result.Fired[rule.ID]
	switch {
	case example.Matches > 0 && matches != example.Matches:
		return fmt.Errorf("expected %d matches, found %d", example.Matches, matches)
	case example.Matches == 0 && example.Out == nil && matches > 0:
		return fmt.Errorf("expected no match, found %d", matches)
	case example.Out == nil:
		return nil
	case matches == 0 && (rule.Replace == nil || *example.Out != example.In):
		return fmt.Errorf("the rule does not match")
	}
	got, err := p.Language.Print(tree)
	if err != nil {
		return err
	}
	if patch := dom.UnifiedDiff("out", terminated(*example.Out), terminated(string(got))); patch != nil {
		hunks := string(patch[strings.Index(string(patch), "@@"):])
		return fmt.Errorf("the result (+) is not what was expected (-)\n%s", strings.TrimSuffix(hunks, "\n"))
	}
	return nil
}
