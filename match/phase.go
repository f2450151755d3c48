package match

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// Phase is a compiled list of rules. It is safe for concurrent use.
type Phase struct {
	*vocabulary
	rules     []*rule // in the order that they run
	walks     []walkPlan
	automaton *automaton
	named     []string
}

// rule is a compiled Rule.
type rule struct {
	Rule
	order        int
	hash         uint64
	alternatives []*alternative
	// kinds says which kinds of node it can match.
	kinds []bool
	where booleanFunc
	lets  []*let
	// outward is as in the compiler.
	outward string
}

// Compile checks rules against a language. Its error joins a [*SyntaxError] for each faulty rule.
func Compile(schema *dom.Schema, facts dom.Facts, rules []Rule) (*Phase, error) {
	p := &Phase{vocabulary: newVocabulary(schema, facts)}
	named, taken := map[string]bool{}, map[string]bool{}
	var faults []error
	for i, given := range rules {
		r := &rule{Rule: given, hash: hashString(given.ID)}
		c := &compiler{vocabulary: p.vocabulary, vars: given.Vars, named: named}
		if fault := xpath.Catch(func() { c.rule(r, taken[r.ID]) }); fault != nil {
			faults = append(faults, r.syntaxError(i, c.part, fault))
		}
		p.rules, taken[r.ID] = append(p.rules, r), true
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	slices.SortStableFunc(p.rules, func(a, b *rule) int { return cmp.Compare(b.Priority, a.Priority) })
	for order, r := range p.rules {
		r.order = order
	}
	p.named, p.walks, p.automaton = slices.Sorted(maps.Keys(named)), planWalks(p.rules), newAutomaton(p.vocabulary, p.rules)
	return p, nil
}

// parse reads one part of a rule.
func (c *compiler) parse(part, text string) xpath.Expr {
	c.part = part
	syntax, fault := xpath.Parse(text)
	if fault != nil {
		xpath.Fail(fault, "%s", fault.Message)
	}
	return syntax
}

func (c *compiler) rule(r *rule, repeated bool) {
	const atStart = xpath.Offset(0)
	if c.part = "id"; r.ID == "" {
		xpath.Fail(atStart, "a rule needs an id")
	} else if repeated {
		xpath.Fail(atStart, "another rule has this id")
	}
	for _, name := range r.Facts {
		if c.part, c.named[name] = "facts", true; !slices.Contains(c.factNames(), name) {
			xpath.Fail(atStart, "there is no fact %q%s", name, xpath.Suggest(name, c.factNames()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Let)) {
		c.lets = append(c.lets, &let{name: name, syntax: c.parse("let "+name, r.Let[name])})
		if _, isVar := r.Vars[name]; isVar {
			xpath.Fail(atStart, "$%s is a variable too", name)
		}
	}
	for _, path := range branches(c.parse("match", r.Match)) {
		r.alternatives = append(r.alternatives, c.alternative(path))
	}
	var whereKeys []*key
	if strings.Trim(r.Where, spaces) != "" {
		syntax := c.parse("where", r.Where)
		r.where, whereKeys = asBoolean(c.compile(syntax, subjectLevel)), c.keys(syntax)
	}
	for _, l := range c.lets {
		c.compileLet(l)
	}
	r.lets, r.outward, r.kinds = c.lets, c.outward, make([]bool, len(c.schema.Kinds))
	for _, a := range r.alternatives {
		a.keys = append(a.keys, whereKeys...)
		for kind := range r.kinds {
			r.kinds[kind] = r.kinds[kind] || a.steps[len(a.steps)-1].test.acceptsKind(dom.Kind(kind))
		}
	}
}

func (r *rule) syntaxError(index int, part string, fault *xpath.Error) *SyntaxError {
	part, name, _ := strings.Cut(part, " ")
	err := newSyntaxError(map[string]string{"match": r.Match, "where": r.Where, "let": r.Let[name]}[part], fault)
	err.Rule, err.Index, err.Part, err.Name = r.ID, index, part, name
	return err
}

func newSyntaxError(text string, fault *xpath.Error) *SyntaxError {
	before := text[:fault.Offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{Line: strings.Count(before, "\n") + 1, Col: utf8.RuneCountInString(line) + 1, Message: fault.Message}
}

// walkPlan is the rules from first up to end, which share a walk.
type walkPlan struct {
	first, end int
	// firstWriter is the first of them with an Apply, or is beyond them all.
	firstWriter int
	// outwardEnd is one past the last of them that is outward, or 0.
	outwardEnd int
	reason     string
}

// planWalks starts a walk for each rule that reads outward after another has
// written, since it must see the tree as that one left it.
func planWalks(rules []*rule) (walks []walkPlan) {
	for i, r := range rules {
		if i == 0 {
			walks = append(walks, walkPlan{firstWriter: len(rules)})
		} else if writer := walks[len(walks)-1].firstWriter; r.outward != "" && writer < i {
			reason := fmt.Sprintf("%s must wait until %s has rewritten the whole tree: %s", r.ID, lastWriter(rules[:i]).ID, r.outward)
			walks = append(walks, walkPlan{first: i, firstWriter: len(rules), reason: reason})
		}
		walk := &walks[len(walks)-1]
		if walk.end = i + 1; r.outward != "" {
			walk.outwardEnd = walk.end
		}
		if r.Apply != nil {
			walk.firstWriter = min(walk.firstWriter, i)
		}
	}
	return walks
}

func lastWriter(rules []*rule) *rule {
	for rules[len(rules)-1].Apply == nil {
		rules = rules[:len(rules)-1]
	}
	return rules[len(rules)-1]
}

// Walk is one pass over the tree.
type Walk struct {
	// Rules are the IDs of the rules that share the walk, in the order that they run.
	Rules []string
	// Reason says why the first rule cannot join the walk before; "" for the first walk.
	Reason string
}

// Walks returns the passes that a fused run makes.
func (p *Phase) Walks() []Walk {
	walks := make([]Walk, len(p.walks))
	for i, plan := range p.walks {
		walks[i].Reason = plan.reason
		for _, r := range p.rules[plan.first:plan.end] {
			walks[i].Rules = append(walks[i].Rules, r.ID)
		}
	}
	return walks
}

// Facts returns the facts that the rules name, sorted.
func (p *Phase) Facts() []string { return slices.Clone(p.named) }
