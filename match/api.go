package match

import (
	"errors"

	"github.com/pleach/pleach/dom"
)

type (
	run   struct{ tree *dom.Tree }
	place struct{}
	rule  struct {
		Rule
		order int
		lets  []struct{ name string }
	}
)

func (*place) span() (start, end int32)             { return }
func (*run) freshName(*rule, *place, string) string { return "" }

var errUnfinished = errors.New("match: the walk is not written yet")

// Phase is a compiled list of rules. It is safe for concurrent use.
type Phase struct{}

// Compile checks rules against a language. Its error joins a [*SyntaxError] for each faulty rule.
func Compile(schema *dom.Schema, facts dom.Facts, rules []Rule) (*Phase, error) { return &Phase{}, nil }

// Walk is one pass over the tree.
type Walk struct {
	// Rules are the IDs of the rules that share the walk, in the order that they run.
	Rules []string
	// Reason says why the first rule cannot join the walk before; "" for the first walk.
	Reason string
}

// Walks returns the passes that a fused run makes.
func (p *Phase) Walks() []Walk { return nil }

// Facts returns the facts that the rules name, sorted.
func (p *Phase) Facts() []string { return nil }

// Options adjust one run.
type Options struct {
	// Sequential makes one walk for each rule. The result is the same.
	Sequential bool
	// Until names the last rule to run.
	Until string
	// Trace is told of each match, with its offsets, in no fixed order.
	Trace func(rule string, start, end int32)
}

// Result is what one run did.
type Result struct {
	// Findings are sorted by position, then rule.
	Findings []Finding
	// Fired counts the matches of each rule that had any.
	Fired map[string]int
	// Changed reports whether any Apply returned a result.
	Changed bool
	// Visits counts the times that a walk entered a node.
	Visits int
}

// Run computes the facts that the rules name, then runs the rules on the tree, in place.
// Its error joins a [*dom.Error] for each action that failed; the result is never nil.
func (p *Phase) Run(tree *dom.Tree, options Options) (*Result, error) {
	return &Result{}, errUnfinished
}

// Query is a compiled XPath. It is safe for concurrent use.
type Query struct{}

// CompileQuery checks an XPath against a language. Its error is a [*SyntaxError].
func CompileQuery(schema *dom.Schema, facts dom.Facts, xpath string, vars map[string][]string) (*Query, error) {
	return &Query{}, nil
}

// Facts returns the facts that the query names, sorted.
func (q *Query) Facts() []string { return nil }

// Hit is one result of a query: a node, a field, an attribute or a computed value.
type Hit struct {
	// Node is the node, or the one that owns the field or attribute. For a computed value it is the root.
	Node dom.Node
	// Field or Attribute is the name of the field or attribute, if the hit is one.
	Field, Attribute string
	// Values is nil for a node or field. Otherwise it holds one text or, if Set, any number.
	Values []string
	Set    bool
	// Start and End are byte offsets into the tree's Source.
	Start, End int32
}

// Select computes the facts that the query names, and returns its hits in document order.
func (q *Query) Select(tree *dom.Tree) ([]Hit, error) { return nil, errUnfinished }
