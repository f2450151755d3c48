package match

import (
	"errors"
	"fmt"

	"github.com/pleach/pleach/dom"
)

// Rule is a pattern and what to do at each node that matches it. A rule with
// neither Visit nor Apply reports every match, with an empty message.
//
// Test, Visit and Apply get the matched subtree and its captures, and must
// depend on nothing else: the order of their calls differs between the fused
// walk and the sequential one, and one phase may run on many trees at once.
type Rule struct {
	ID string
	// Priority orders the rules of a phase, highest first; ties keep their order.
	Priority int
	// Match is an XSLT pattern: an XPath with // implied in front.
	Match string
	// From, if set, is a path down to one node of the match, from which Where, Let
	// and current() then start. Match cannot read the captures of such a rule.
	From string
	// Where is a further condition, an XPath from the matched node.
	Where string
	// Vars are sets of strings that the rule's XPaths read as $name.
	Vars map[string][]string
	// Maps are variables too: each is the set of its keys, and a table for lookup().
	Maps map[string]map[string]string
	// Functions are further XPath functions.
	Functions []Function
	// Let declares captures, each an XPath from the matched node. Where and
	// the predicates of Match can read them as $name.
	Let map[string]string
	// Facts names the facts that the rule's Go functions read.
	Facts []string
	// Test is a last condition, for what XPath cannot say. It changes nothing.
	Test func(*Match) bool
	// Visit looks at a match, and may report it. It changes nothing.
	Visit func(*Match) error
	// Apply runs after Visit and returns what takes the node's place: nothing
	// to delete it, or the node itself after changing it in place. A node that
	// the result holds twice is copied, and a new node with no offsets takes
	// those of the match. Both are done down to 32 levels beneath the deepest
	// capture; an action that digs further must see to them itself.
	Apply func(*Match) ([]dom.Node, error)

	// Or lists further cases of the rule, with no ID or Priority of their own. At
	// each node, the first case that matches is the only one to act.
	Or []Rule
	// Parts are conditions for [Match.Try] to test on nodes within the match. They
	// have no Visit or Apply, and can read the rule's captures.
	Parts []Rule
	// Reach is how many levels of nodes beneath the match Try looks through.
	Reach int
	// Origin is the caller's own, and is handed back in a [SyntaxError].
	Origin any
}

// Skip is what Visit or Apply returns, having changed nothing, to say that the
// node is no match after all. What they reported is dropped.
var Skip = errors.New("no match") //lint:ignore ST1012 a signal, like fs.SkipDir

// Match is one node that a rule's pattern matched. It is valid only during the
// call that it is passed to.
type Match struct {
	Node dom.Node
	// Data is free for Test to leave something in, for Visit and Apply.
	Data any

	run        *run
	rule       *rule
	at         *place
	evaluation *evaluation
	// captures is nil until all have been taken, just before the rule acts.
	captures []capture
	places   map[dom.Node]*place // see [Match.Try]
	findings []Finding
}

// Tree returns the tree, for its name, schema, source and positions. Its Root
// is in no defined state while rules run.
func (m *Match) Tree() *dom.Tree { return m.run.tree }

// RunData returns the Data of the run's [Options].
func (m *Match) RunData() any { return m.run.data }

// Nodes returns the nodes that a capture selected, in document order. A field
// stands for the nodes in it. Apply gets copies of those outside the match.
func (m *Match) Nodes(name string) []dom.Node { return m.capture(name).nodes }

// Values returns the text of each attribute that a capture selected, or the
// string, number or boolean that it computed.
func (m *Match) Values(name string) []string { return m.capture(name).values }

// Owner returns the node of the first attribute that a capture selected, or nil.
func (m *Match) Owner(name string) dom.Node { return m.capture(name).owner }

// Field describes the field that holds the node. For the root it is empty.
func (m *Match) Field() dom.Field {
	if m.at.parent == nil {
		return dom.Field{}
	}
	return m.run.schema.Kinds[m.at.parent.kind].Fields[m.at.slot]
}

// Outer returns the match that [Match.Try] made this one from, or nil.
func (m *Match) Outer() *Match {
	if m.evaluation.outer == nil {
		return nil
	}
	return m.evaluation.outer.match
}

func (m *Match) capture(name string) capture {
	for i, let := range m.rule.lets {
		if let.name == name && m.captures == nil {
			return m.evaluation.capture(let)
		} else if let.name == name {
			return m.captures[i]
		}
	}
	return capture{}
}

// Decline records why Test refuses a node that the rule was surely meant for.
func (m *Match) Decline(reason string) {
	start, end := m.at.span()
	m.run.Declined = append(m.run.Declined, Finding{m.rule.ID, start, end, reason, m.rule.order})
}

// Report records a finding at a node.
func (m *Match) Report(at dom.Node, message string) {
	start, end := at.Head().Start, at.Head().End
	if end == 0 {
		start, end = m.at.span()
	}
	m.ReportRange(start, end, message)
}

// ReportRange records a finding between two offsets into the source.
func (m *Match) ReportRange(start, end int32, message string) {
	m.findings = append(m.findings, Finding{m.rule.ID, start, end, message, m.rule.order})
}

// Fresh returns an identifier that starts with hint and belongs to this rule
// and node alone. The same hint gives the same name again.
func (m *Match) Fresh(hint string) string { return m.run.freshName(m.rule, m.at, hint) }

// Finding is something that a rule reported.
type Finding struct {
	Rule string
	// Start and End are byte offsets into the tree's Source.
	Start, End int32
	Message    string

	order int
}

// SyntaxError is a mistake in a query, or in one part of a rule.
type SyntaxError struct {
	// Rule and Index are the rule's ID and its place in the slice given to
	// [Compile]. Part is "match", "from", "where", "let", "facts" or "id", and Name is
	// the capture's name in a "let". All are empty for a query.
	Rule       string
	Index      int
	Part, Name string
	// Origin is that of the rule, or of the case or part of it that is at fault.
	Origin any
	// Line and Col start at 1 and count characters in that part's text.
	Line, Col int
	Message   string
}

func (e *SyntaxError) Error() string {
	if e.Part == "" {
		return fmt.Sprintf("xpath:%d:%d: %s", e.Line, e.Col, e.Message)
	}
	part := e.Part
	if e.Name != "" {
		part += " " + e.Name
	}
	return fmt.Sprintf("rule %s: %s:%d:%d: %s", e.Rule, part, e.Line, e.Col, e.Message)
}
