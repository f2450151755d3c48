package transforms

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// Phase is a list of rules that run together. It is safe for concurrent use, and
// its fields must not be changed.
type Phase struct {
	Name     string
	Language *Language
	// Rules are in the order given; see Walks for the order in which they run.
	Rules []Rule
	// Repeat runs the rules again, with fresh facts, until they change nothing.
	Repeat bool
	// Source is the rule file, if there is one.
	Source []byte

	byID      map[string]*compiledRule
	rewriting *match.Phase
	reporting func() (*match.Phase, error)
	// safe is rewriting without the unsafe rules.
	safe func() (*match.Phase, error)
	// heedsComments is set for the phases that `pleach: ignore` comments concern.
	heedsComments bool
}

// Options adjust one run.
type Options struct {
	// Sequential makes one walk for each rule. The result is the same.
	Sequential bool
	// ReportOnly applies no replacement, and reports every match.
	ReportOnly bool
	// Unsafe also applies the rules that are marked unsafe.
	Unsafe bool
	// Until names the last rule to run. An unsafe one implies Unsafe.
	Until string
	// Folder is where the rules' Paths start from; "" is the working folder. The
	// tree's Name is taken for its path. AnyPath runs the rules whatever their Paths.
	Folder  string
	AnyPath bool
	// Only, if set, has the last word on each match. It is given its offsets, in no fixed order.
	Only func(rule *Rule, start, end int32) bool
	// Trace is told of each match, with its offsets, in no fixed order.
	Trace func(rule string, start, end int32)

	inquiry *inquiry // see [Phase.Why]
}

// NewPhase checks rules and compiles them. Its error joins one for each faulty rule.
func NewPhase(name string, language *Language, rules []Rule) (*Phase, error) {
	return compilePhase(&Phase{Name: name, Language: language, Rules: slices.Clone(rules)})
}

func compilePhase(p *Phase) (*Phase, error) {
	if p.Language == nil || p.Language.Schema == nil {
		return nil, errors.New("a phase needs a language, with a schema")
	}
	p.byID = make(map[string]*compiledRule, len(p.Rules))
	var compiled []*compiledRule
	var faults []error
	for i := range p.Rules {
		rule := &p.Rules[i]
		if earlier := p.byID[rule.ID]; earlier != nil {
			faults = append(faults, rule.errorAt("id", 0, "already used by the rule at line %d", earlier.places.byKey[""].line))
		} else if err := rule.checkPaths(); err != nil {
			faults = append(faults, err)
		} else if c, err := compileRule(p, rule); err != nil {
			faults = append(faults, err)
		} else {
			compiled, p.byID[rule.ID] = append(compiled, c), c
		}
	}
	compile := func(reportOnly bool) (*match.Phase, error) {
		rules := make([]match.Rule, len(compiled))
		for i, c := range compiled {
			rules[i] = c.engineRule(reportOnly)
		}
		return match.Compile(p.Language.Schema, p.Language.Facts, rules)
	}
	var err error
	p.rewriting, err = compile(false)
	for _, fault := range dom.Faults(err) {
		if syntax := (*match.SyntaxError)(nil); errors.As(fault, &syntax) {
			fault = explainXPathError(syntax)
		}
		faults = append(faults, fault)
	}
	if len(faults) > 0 {
		return nil, joinByLine(faults)
	}
	p.reporting = sync.OnceValues(func() (*match.Phase, error) { return compile(true) })
	p.safe = sync.OnceValues(func() (*match.Phase, error) {
		var rules []match.Rule
		for _, c := range compiled {
			if c.Unsafe == "" {
				rules = append(rules, c.engineRule(false))
			}
		}
		if len(rules) == len(compiled) {
			return p.rewriting, nil
		}
		return match.Compile(p.Language.Schema, p.Language.Facts, rules)
	})
	return p, nil
}

// engine returns the compiled rules that a run with these options uses.
func (p *Phase) engine(options Options) (*match.Phase, error) {
	switch last := p.Rule(options.Until); {
	case options.ReportOnly:
		return p.reporting()
	case options.Unsafe || last != nil && last.Unsafe != "":
		return p.rewriting, nil
	}
	return p.safe()
}

func joinByLine(faults []error) error {
	line := func(err error) int {
		if positioned, ok := err.(*dom.Error); ok {
			return positioned.Line
		}
		return 0
	}
	slices.SortStableFunc(faults, func(a, b error) int { return line(a) - line(b) })
	return errors.Join(faults...)
}

// Rule returns the rule with an id, or nil.
func (p *Phase) Rule(id string) *Rule {
	if c := p.byID[id]; c != nil {
		return c.Rule
	}
	return nil
}

// XPath returns the match that the engine is given for a rule, which for a code
// pattern is made from it.
func (p *Phase) XPath(id string) string {
	var matches []string
	if c := p.byID[id]; c != nil {
		for _, one := range c.cases {
			matches = append(matches, one.xpaths.Match)
		}
	}
	return strings.Join(slices.Compact(matches), " | ")
}

// Walks returns the rules in the order that they run, grouped by walk.
func (p *Phase) Walks() []match.Walk { return p.rewriting.Walks() }

// Facts returns the facts that the rules name, sorted.
func (p *Phase) Facts() []string { return p.rewriting.Facts() }

// Run computes the facts that the rules name and runs the rules on a tree, in
// place. It then mends emptied blocks and adds missing imports. After an error
// the tree is in no defined state.
func (p *Phase) Run(tree *dom.Tree, options Options) (*match.Result, error) {
	if p.Repeat && options.Until == "" {
		return p.runRounds(tree, options)
	}
	return p.runRound(tree, options)
}

func (p *Phase) runRound(tree *dom.Tree, options Options) (*match.Result, error) {
	engine, err := p.engine(options)
	if err != nil {
		return nil, err
	}
	result, err := engine.Run(tree, match.Options{Sequential: options.Sequential, Until: options.Until, Trace: options.Trace, Watch: options.inquiry.watch(), Data: p.newFilter(tree, options)})
	if err != nil {
		return result, err
	}
	p.countRuns(result)
	if !result.Changed {
		return result, nil
	}
	p.Language.syntax().Repair(tree)
	if imports := p.neededImports(result); len(imports) > 0 {
		err = p.Language.syntax().AddImports(tree, imports)
	}
	return result, err
}

// countRuns corrects the counts of the engine, which sees one match for all the
// runs that a node holds.
func (p *Phase) countRuns(result *match.Result) {
	for id := range result.Fired {
		if p.byID[id].hasRuns() {
			result.Fired[id] = 0
		}
	}
	for _, finding := range result.Findings {
		if p.byID[finding.Rule].hasRuns() {
			result.Fired[finding.Rule]++
		}
	}
}

// neededImports lists imports in the order of their first use.
func (p *Phase) neededImports(result *match.Result) []pattern.Import {
	var imports []pattern.Import
	for _, finding := range result.Findings {
		for _, text := range p.byID[finding.Rule].Imports {
			i := slices.IndexFunc(imports, func(needed pattern.Import) bool { return needed.Text == text })
			if i < 0 {
				i, imports = len(imports), append(imports, pattern.Import{Text: text, Rule: finding.Rule, Code: p.Rule(finding.Rule).templates()})
			}
			imports[i].Uses = imports[i].Uses.Add(finding.Start, finding.End)
		}
	}
	return imports
}
