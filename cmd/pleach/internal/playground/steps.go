package playground

import (
	"context"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/pipeline"
	"github.com/pleach/pleach/transforms"
)

// step is what one rule did to the code that the rules before it left.
type step struct {
	Rule   string `json:"rule"`
	Unsafe string `json:"unsafe,omitempty"`
	Fired  int    `json:"fired"`
	// Patch is the change to the code, and Changes the same change to the tree.
	Patch   string   `json:"patch"`
	Changes []change `json:"changes"`
	// Refusal says why the code cannot be shown as it is between this rule and the next.
	Refusal string `json:"refusal,omitempty"`
}

type change struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (e *evaluation) runRules(phase *transforms.Phase) error {
	e.Export = e.export(phase.Rules)
	if err := e.report(phase); err != nil {
		return err
	}
	if err := e.explain(phase); err != nil || e.request.Why > 0 {
		return err
	}
	final := e.rewrite(phase, nil)
	if final.Err != nil {
		return final.Err
	}
	e.Result, e.Patch = new(string(final.Text)), hunks(e.request.Source, string(final.Text))
	return e.addSteps(phase, final)
}

// addSteps rewrites the source again for each rule that fired, with the rules up to that one.
func (e *evaluation) addSteps(phase *transforms.Phase, final pipeline.RewriteResult) error {
	code, tree, soFar := e.request.Source, e.tree, map[*transforms.Rule]bool{}
	for _, walk := range phase.Walks() {
		for _, id := range walk.Rules {
			rule := phase.Rule(id)
			if soFar[rule] {
				continue
			}
			soFar[rule] = true
			e.Steps = append(e.Steps, step{Rule: id, Unsafe: rule.Unsafe, Fired: final.Fired[rule]})
			s := &e.Steps[len(e.Steps)-1]
			if s.Fired == 0 || !rule.Rewrites() {
				continue
			}
			result := e.rewrite(phase, func(rule *transforms.Rule, _ pipeline.Span) bool { return soFar[rule] })
			if result.Err != nil {
				s.Refusal = result.Err.Error()
				continue
			}
			after, err := e.parse(string(result.Text))
			if err != nil {
				return err
			}
			for _, c := range dom.Diff(tree, after) {
				s.Changes = append(s.Changes, change{c.Path, c.Before, c.After})
			}
			s.Patch, code, tree = hunks(code, string(result.Text)), string(result.Text), after
		}
	}
	return nil
}

// rewrite does to the source what "pleach rewrite --unsafe" would.
func (e *evaluation) rewrite(phase *transforms.Phase, only func(*transforms.Rule, pipeline.Span) bool) (result pipeline.RewriteResult) {
	sources := pipeline.Sources{Paths: []string{e.sourceName()}, Unsaved: map[string]string{e.sourceName(): e.request.Source}, Workers: 1}
	options := pipeline.RewriteOptions{Rules: []*transforms.Phase{phase}, Unsafe: true, AnyPath: true, Only: only}
	if err := pipeline.Rewrite(context.Background(), sources, options, func(file pipeline.RewriteResult) error { result = file; return nil }); err != nil {
		result.Err = err
	}
	return result
}

// hunks returns a unified diff without the names at its top.
func hunks(before, after string) string {
	patch := string(dom.UnifiedDiff("source", []byte(before), []byte(after)))
	return patch[max(strings.Index(patch, "@@"), 0):]
}

// report finds the rules' matches in the source as written, as "pleach check" would.
func (e *evaluation) report(phase *transforms.Phase) error {
	options := transforms.Options{ReportOnly: true, AnyPath: true}
	result, err := phase.Run(e.tree, options)
	if err != nil {
		return err
	}
	// A finding has only offsets, which several nodes can share. A second run tells which it was.
	nodes := map[match.Finding]dom.Node{}
	spies := slices.Clone(phase.Rules)
	for i := range spies {
		spies[i].Test = func(m *match.Match) bool {
			nodes[match.Finding{Rule: spies[i].ID, Start: m.Node.Head().Start, End: m.Node.Head().End}] = m.Node
			return false
		}
	}
	spying, err := transforms.NewPhase(phase.Name, phase.Language, spies)
	if err == nil {
		_, err = spying.Run(e.tree, options)
	}
	for _, f := range result.Findings {
		e.addMatch(nodes[match.Finding{Rule: f.Rule, Start: f.Start, End: f.End}], f.Start, f.End, f.Rule, f.Message)
	}
	return err
}
