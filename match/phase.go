package match

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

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
	readers   readers
	// walked lists the fields in or beneath which some rule can match.
	walked [][]field
}

// rule is a compiled Rule.
type rule struct {
	Rule
	order        int
	hash         uint64
	alternatives []*alternative
	// kinds says which kinds of node it can match.
	kinds []bool
	from  *expr
	where booleanFunc
	lets  []*let
	parts []*rule
	scope scope
	// next is the case that is tried if this one does not match.
	next *rule
	// outward is as in the compiler, and writes is set if there is an Apply. Each
	// holds for all the cases together.
	outward string
	writes  bool
}

// Compile checks rules against a language. Its error joins a [*SyntaxError] for each faulty rule.
func Compile(schema *dom.Schema, facts dom.Facts, rules []Rule) (*Phase, error) {
	p := &Phase{vocabulary: newVocabulary(schema, facts)}
	named, taken := map[string]bool{}, map[string]bool{}
	var faults []error
	for i, given := range rules {
		c := &compiler{vocabulary: p.vocabulary, named: named, readers: &p.readers}
		if fault := xpath.Catch(func() { p.rules = append(p.rules, c.rule(given, taken[given.ID])) }); fault != nil {
			faults = append(faults, c.syntaxError(i, fault))
		}
		taken[given.ID] = true
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	slices.SortStableFunc(p.rules, func(a, b *rule) int { return cmp.Compare(b.Priority, a.Priority) })
	matched := make([]bool, len(schema.Kinds))
	for order, r := range p.rules {
		for c := r; c != nil; c = c.next {
			for kind, matches := range c.kinds {
				matched[kind] = matched[kind] || matches
			}
		}
		r.eachCase(func(c *rule) { c.order = order })
	}
	p.walked = p.fieldsLeadingTo(matched)
	p.named, p.walks, p.automaton = slices.Sorted(maps.Keys(named)), planWalks(p.rules), newAutomaton(p.vocabulary, p.rules)
	return p, nil
}

// eachCase visits a rule's cases, and those of their parts.
func (r *rule) eachCase(visit func(*rule)) {
	for ; r != nil; r = r.next {
		visit(r)
		for _, part := range r.parts {
			part.eachCase(visit)
		}
	}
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
		if r.writes {
			walk.firstWriter = min(walk.firstWriter, i)
		}
	}
	return walks
}

func lastWriter(rules []*rule) *rule {
	for !rules[len(rules)-1].writes {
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
