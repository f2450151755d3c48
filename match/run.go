package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pleach/pleach/dom"
)

// Options adjust one run.
type Options struct {
	// Sequential makes one walk for each rule. The result is the same.
	Sequential bool
	// Until names the last rule to run.
	Until string
	// Watch, if set, is told of the nodes that rules do not match.
	Watch *Watch
	// Trace is told of each match, with its offsets, in no fixed order.
	Trace func(rule string, start, end int32)
	// Data is free for the rules' functions, which get it from [Match.RunData].
	Data any
}

// Result is what one run did.
type Result struct {
	// Findings are sorted by position, then rule.
	Findings []Finding
	// Declined holds the nodes that were given to [Match.Decline], sorted likewise.
	Declined []Finding
	// Fired counts the matches of each rule that had any.
	Fired map[string]int
	// Changed reports whether any Apply returned a result.
	Changed bool
	// Visits counts the times that a walk entered a node.
	Visits int
}

// run is one phase at work on one tree.
type run struct {
	*vocabulary
	*Result
	tree       *dom.Tree
	trace      func(rule string, start, end int32)
	data       any
	readers    []func(dom.Node) []string
	readerList readers
	watch      *Watch
	failures   []failure
	grown      int // see [Match.Grow]
	// usedSuffixes holds what looks like the end of a fresh name in the source.
	usedSuffixes map[string]bool
}

type failure struct {
	*dom.Error
	order int
}

// Run computes the facts that the rules name, then runs the rules on the tree, in place.
// Its error joins a [*dom.Error] for each action that failed; the result is never nil.
func (p *Phase) Run(tree *dom.Tree, options Options) (*Result, error) {
	r := &run{vocabulary: p.vocabulary, Result: &Result{Fired: map[string]int{}}, tree: tree, trace: options.Trace, data: options.Data}
	end := len(p.rules)
	if options.Until != "" {
		if end = 1 + slices.IndexFunc(p.rules, func(r *rule) bool { return r.ID == options.Until }); end == 0 {
			return r.Result, fmt.Errorf("there is no rule %q", options.Until)
		}
	}
	if err := p.prepare(tree, p.named); err != nil {
		return r.Result, err
	}
	var err error
	r.readerList, r.watch = p.readers, options.Watch
	if r.readers, err = p.readers.open(tree); err != nil {
		return r.Result, err
	}
	if err := guardDepth(tree, func() { r.walk(p, end, options.Sequential || r.watch != nil) }); err != nil {
		return r.Result, err
	}
	tree.Edited = tree.Edited || r.Changed
	SortFindings(r.Findings)
	SortFindings(r.Declined)
	slices.SortFunc(r.failures, func(a, b failure) int {
		return cmp.Or(a.Line-b.Line, a.Col-b.Col, a.order-b.order, cmp.Compare(a.Message, b.Message))
	})
	errs := make([]error, len(r.failures))
	for i, f := range r.failures {
		errs[i] = f.Error
	}
	if r.Changed && len(errs) == 0 && tree.Schema.Commit != nil {
		return r.Result, tree.Schema.Commit(tree)
	}
	return r.Result, errors.Join(errs...)
}

// SortFindings puts findings in order of position, and then of their rules.
func SortFindings(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), a.order-b.order, cmp.Compare(b.End, a.End), cmp.Compare(a.Message, b.Message))
	})
}

// prepare checks that a tree is in the language, and computes facts on it.
func (v *vocabulary) prepare(tree *dom.Tree, facts []string) error {
	if tree.Schema != v.schema {
		return fmt.Errorf("%s: a tree of %s cannot be matched as %s", tree.Name, tree.Schema.Namespace, v.schema.Namespace)
	}
	if len(facts) == 0 {
		return nil
	}
	tree.Recycle = nil // the facts of other trees may go on using its nodes
	return v.facts.Compute(tree, slices.Clone(facts))
}

// guardDepth runs work, and turns a [tooDeep] or a [tooLarge] into an error.
func guardDepth(tree *dom.Tree, work func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case tooDeep:
			start, _ := fault.at.span()
			err = tree.Errorf(start, "the tree is more than %d levels deep", maxDepth)
		case tooLarge:
			err = fault.in(tree)
		default:
			panic(fault)
		}
	}()
	work()
	return nil
}

// walk runs the rules before end.
func (r *run) walk(p *Phase, end int, sequential bool) {
	if sequential {
		for _, rule := range p.rules[:end] {
			r.walkAlone(rule)
		}
		return
	}
	for _, plan := range p.walks {
		if plan.end = min(plan.end, end); plan.first < plan.end {
			r.walkFused(p, plan)
		}
	}
}

func (r *run) record(m *Match, start, end int32) {
	r.Fired[m.rule.ID]++
	r.Findings = append(r.Findings, m.findings...)
	r.Changed = r.Changed || m.rule.Apply != nil
	if r.trace != nil {
		r.trace(m.rule.ID, start, end)
	}
}

// fail records an action's error. One that has a position in this file is kept as it is.
func (r *run) fail(rule *rule, start int32, err error) {
	positioned, isPositioned := errors.AsType[*dom.Error](err)
	if !isPositioned || positioned.File != r.tree.Name {
		positioned = r.tree.Errorf(start, "rule %s: %v", rule.ID, err)
	}
	r.failures = append(r.failures, failure{positioned, rule.order})
}
