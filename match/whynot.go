package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match/internal/xpath"
)

// Watch asks a run to tell of the nodes that rules do not match. Such a run is sequential.
type Watch struct {
	// Wants picks the nodes.
	Wants func(dom.Node) bool
	// Missed is called for each case of a rule that has not matched one, while the tree
	// is as that rule found it. It changes nothing.
	Missed func(*Match)
}

// Failure says which condition of a rule a node does not meet.
type Failure struct {
	// Part is "match" or "where".
	Part string
	// Condition is the innermost part of that XPath that is false, and Found what it met.
	Condition, Found string
	// Progress, from 0 to 1, is about the share of the part's conditions that hold.
	Progress float64
}

// Origin returns that of the case or part of the rule that is being tried.
func (m *Match) Origin() any { return m.rule.Origin }

// HasKind reports whether the node is of a kind that the rule's Match takes.
func (m *Match) HasKind() bool { return m.rule.kinds[m.at.kind] }

// WhyNot evaluates the rule's XPaths again, a piece at a time. It returns nil if they
// hold. describe gives a node's code.
func (m *Match) WhyNot(describe func(dom.Node) string) *Failure {
	return diagnose(m.evaluation, describe)
}

// WhyNotPart is WhyNot for what [Match.Try] would try.
func (m *Match) WhyNotPart(part int, n dom.Node, describe func(dom.Node) string) *Failure {
	return diagnose(m.evaluatePart(m.rule.parts[part], n), describe)
}

// diagnosis compiles and runs the pieces of an XPath that has failed.
type diagnosis struct {
	*compiler
	evaluation *evaluation
	describe   func(dom.Node) string
}

func diagnose(e *evaluation, describe func(dom.Node) string) (nearest *Failure) {
	r, known := e.rule, slices.Clone(e.walker.run.readerList)
	d := diagnosis{&compiler{vocabulary: e.vocabulary, scope: r.scope, named: map[string]bool{}, readers: &known}, e, describe}
	for i, path := range branches(d.parse("match", r.Match)) {
		a := r.alternatives[i]
		if a.match(e, len(a.steps)-1, e.origin) == matched {
			return d.where()
		}
		if !e.accepts(a.steps[len(a.steps)-1].test, e.origin) {
			continue
		}
		if failure := d.alternative(path); nearest == nil || failure.Progress > nearest.Progress {
			nearest = failure
		}
	}
	if nearest == nil {
		return &Failure{Part: "match", Condition: r.Match, Found: "found " + d.item(e.origin)}
	}
	return nearest
}

func (d diagnosis) where() *Failure {
	if d.evaluation.rule.allows(d.evaluation) {
		return nil
	}
	if d.evaluation.rule.from != nil && d.evaluation.origin.at.node == d.evaluation.at.node {
		return &Failure{Part: "match", Condition: d.evaluation.rule.From}
	}
	failure := d.conjunction([]xpath.Expr{d.parse("where", d.evaluation.rule.Where)}, d.evaluation.start())
	failure.Part = "where"
	return failure
}

// alternative blames the conditions on the node itself, or else what lies above it.
func (d diagnosis) alternative(path xpath.Path) *Failure {
	var conditions []xpath.Expr
	last := len(path.Steps) - 1
	for ; ; last-- {
		if conditions = slices.Concat(path.Steps[last].Predicates, conditions); path.Steps[last].Axis != xpath.Self {
			break
		}
	}
	conditions = slices.DeleteFunc(conditions, func(x xpath.Expr) bool { return d.predicate(x, d.origin).positional })
	failure := d.conjunction(conditions, d.evaluation.start())
	if failure == nil {
		failure = &Failure{Condition: xpath.Format(&path), Found: "it stands at " + d.location(), Progress: 0.75}
	}
	failure.Part = "match"
	return failure
}

// location spells out the end of the path to the node.
func (d diagnosis) location() string {
	const shownLevels = 6
	it := d.evaluation.origin
	steps := []string{fmt.Sprintf("%s[%d]", qualifiedName(d.vocabulary, it), it.at.index+1)}
	for it, _ = it.parent(); it.what != documentItem; it, _ = it.parent() {
		if len(steps) > shownLevels {
			return ".../" + strings.Join(steps, "/")
		}
		steps = slices.Insert(steps, 0, qualifiedName(d.vocabulary, it))
	}
	return "/" + strings.Join(steps, "/")
}

func (d diagnosis) value(x xpath.Expr, f focus) *expr {
	if f.what == stringItem {
		return d.compile(x, stringLevel)
	}
	return d.compile(x, d.origin)
}

// conjunction explains the first of some conditions that is false, or returns nil.
func (d diagnosis) conjunction(conditions []xpath.Expr, f focus) (first *Failure) {
	var all []xpath.Expr
	for _, condition := range conditions {
		all = operands(condition, "and", all)
	}
	progress, total := 0.0, 0.0
	for _, condition := range all {
		weight := 1.0
		if len(d.keys(anyTest, condition)) > 0 {
			weight = weightOfKey
		}
		switch total += weight; {
		case asBoolean(d.value(condition, f))(d.evaluation, f):
			// Most code passes most of a rule's exceptions, so those say little.
			if weight == weightOfKey || first == nil && !isCall(condition, "not") {
				progress += weight
			}
		case first == nil:
			first = d.condition(condition, f)
			progress += weight * first.Progress
		}
	}
	if first != nil {
		first.Progress = progress / total
	}
	return first
}

// weightOfKey makes a test for a name count for more than one of a shape or a number.
const weightOfKey = 5

// condition explains one that is false.
func (d diagnosis) condition(condition xpath.Expr, f focus) *Failure {
	failure := &Failure{Condition: xpath.Format(condition)}
	switch x := condition.(type) {
	case *xpath.Path:
		inner := d.path(x, f)
		if failure.Found = inner.Found; inner.Condition != "" {
			return inner
		}
	case *xpath.Call:
		if x.Name == "boolean" {
			return d.conjunction(x.Args, f)
		}
		failure.Found = d.findings(condition, f)
	case *xpath.Binary:
		failure.Found = d.findings(condition, f)
		if literal, isLiteral := x.Right.(*xpath.Literal); isLiteral && x.Op == "=" {
			failure.Progress = Resemblance(literal.Value, d.asString(d.value(x.Left, f))(d.evaluation, f))
		}
	default:
		failure.Found = d.findings(condition, f)
	}
	return failure
}

// path finds the step at which a path runs dry. If predicates are to blame and there
// is only one candidate, it gives their failure. Otherwise it gives only Found.
func (d diagnosis) path(whole *xpath.Path, f focus) *Failure {
	prefix := *whole
	selects := func(steps []xpath.Step) []item {
		prefix.Steps = steps
		return d.value(&prefix, f).items(d.evaluation, f)
	}
	reached := selects(nil)
	if len(reached) == 0 {
		return &Failure{Found: xpath.Format(whole.From) + " is empty"}
	}
	for i, step := range whole.Steps {
		if next := selects(whole.Steps[:i+1]); len(next) > 0 {
			reached = next
			continue
		}
		bare := step
		bare.Predicates = nil
		candidates := selects(append(whole.Steps[:i:i], bare))
		if len(candidates) == 1 && !slices.ContainsFunc(step.Predicates, func(x xpath.Expr) bool { return d.predicate(x, d.origin).positional }) {
			return d.conjunction(step.Predicates, focus{candidates[0], 1, 1})
		}
		if len(candidates) > 0 {
			return &Failure{Found: xpath.Format(&prefix) + " is " + d.items(candidates)}
		}
		return &Failure{Found: d.lacks(reached, bare)}
	}
	return &Failure{}
}

func (d diagnosis) lacks(reached []item, step xpath.Step) string {
	wanted := xpath.Format(&xpath.Path{Steps: []xpath.Step{step}})
	switch {
	case step.Axis == xpath.Self:
		return "found " + d.items(reached)
	case reached[0].what == fieldItem && step.Axis == xpath.Child:
		var held []item
		d.evaluation.eachNode(reached, func(p *place) { held = append(held, item{at: p}) })
		return d.localName(reached[0]) + " holds " + d.items(held)
	}
	return d.items(reached) + " has no " + wanted
}

// findings lists the values of the operands that an expression rests on.
func (d diagnosis) findings(x xpath.Expr, f focus) string {
	var found []string
	var visit func(xpath.Expr)
	visit = func(x xpath.Expr) {
		switch x := x.(type) {
		case *xpath.Literal, *xpath.Number:
			return
		case *xpath.Variable:
			if d.letNamed(x.Name) == nil {
				return
			}
		case *xpath.Binary:
			if x.Op != "|" && d.value(x, f).boolean != nil {
				visit(x.Left)
				visit(x.Right)
				return
			}
		case *xpath.Call:
			if d.value(x, f).boolean != nil {
				before := len(found)
				for _, arg := range x.Args {
					visit(arg)
				}
				if len(found) == before {
					found = append(found, "found "+d.item(f.item))
				}
				return
			}
		}
		if text := d.finding(x, f); !slices.Contains(found, text) {
			found = append(found, text)
		}
	}
	visit(x)
	return strings.Join(found, ", and ")
}

func (d diagnosis) finding(x xpath.Expr, f focus) string {
	value := d.value(x, f)
	switch {
	case value.text != nil:
		return xpath.Format(x) + " is " + quoted(value.text(d.evaluation, f))
	case value.each == nil:
		return xpath.Format(x) + " is " + d.asString(value)(d.evaluation, f)
	}
	items := value.items(d.evaluation, f)
	if path, isPath := x.(*xpath.Path); isPath && len(items) == 0 {
		return d.path(path, f).Found
	}
	return xpath.Format(x) + " is " + d.items(items)
}

func (d diagnosis) items(items []item) string {
	const shown = 3
	if len(items) == 0 {
		return "nothing"
	}
	var texts []string
	for _, it := range items[:min(len(items), shown)] {
		texts = append(texts, d.item(it))
	}
	if len(items) > shown {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(texts, ", ")
}

func (d diagnosis) item(it item) string {
	switch {
	case it.hasText():
		return quoted(it.text)
	case it.what == documentItem:
		return "the document"
	case it.what == fieldItem || len(d.schema.Kinds[it.at.kind].Fields) == 0:
		return qualifiedName(d.vocabulary, it)
	}
	return qualifiedName(d.vocabulary, it) + " `" + d.describe(it.at.node) + "`"
}

func quoted(text string) string { return xpath.Format(&xpath.Literal{Value: dom.Abridge(text)}) }

// Resemblance, from 0 to 1, says how easily one of two different names is taken for the
// other. It is by how much of their last parts is a common start or a common end.
func Resemblance(a, b string) float64 {
	a, b = a[strings.LastIndexByte(a, '.')+1:], b[strings.LastIndexByte(b, '.')+1:]
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if share := float64(start+end) / float64(1+max(len(a), len(b))); share >= 0.5 {
		return share
	}
	return 0
}
