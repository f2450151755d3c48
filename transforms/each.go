package transforms

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pleach/pleach/dom"
	"github.com/pleach/pleach/match"
	"github.com/pleach/pleach/transforms/internal/pattern"
)

// Each says what to make of the items of a list capture, before a template places them.
// If no template names the capture, the items are replaced where they stand.
type Each struct {
	// Capture is named without its dollars.
	Capture string
	// Rules are tried on each item. The first that matches replaces it, and an item
	// that none matches stays. They have no ID, and can name their rule's captures.
	Rules []Rule
	// Join, a template of $LEFT and $RIGHT, folds the items from the left into one.
	// An empty list is then no match.
	Join string
	// Nest folds them from the right: in the template of each item, $INNER is what
	// the later items have become, and after the last it is this template.
	Nest string
}

// The captures that Join and Nest bring.
const (
	leftCapture  = "LEFT"
	rightCapture = "RIGHT"
	innerCapture = "INNER"
)

// list is a compiled [Each].
type list struct {
	*Each
	owner *ruleCase
	// source is where the pattern has the items, and target where the template puts them.
	source, target pattern.Place
	cases          []*ruleCase
	// part is the number of its cases among the parts of the engine's rule.
	part       int
	join, nest []*pattern.Shape
	inPlace    bool
}

func (c *ruleCase) compileLists() error {
	parts := 0
	for i := range c.Each {
		l := &list{Each: &c.Each[i], owner: c, part: parts}
		if err := l.compile(); err != nil {
			return err
		}
		c.lists, parts = append(c.lists, l), parts+min(len(l.cases), 1)
	}
	return nil
}

func (l *list) errorf(format string, args ...any) error {
	return l.owner.errorAt("each "+l.Capture, 0, format, args...)
}

func (l *list) compile() (err error) {
	c := l.owner
	switch d := c.declared[l.Capture]; {
	case d == nil || d.key == "fresh" || d.key == "each":
		return l.errorf("the rule has no list $%s; name a capture of its pattern, `signature` or `let`, without the $", l.Capture)
	case len(l.Rules) == 0 && l.Join == "":
		return l.errorf("give `rules`, `join` or both")
	case l.Join != "" && l.Nest != "":
		return l.errorf("give `join` or `nest`, not both")
	}
	if c.use(l.Capture); c.pattern != nil {
		l.source, _ = pattern.PlaceOf(c.pattern.Shapes, l.Capture)
	}
	if c.declared[l.Capture].key == "signature" {
		l.source.Depth = 2 // a keyword's value, in a call that is a statement
	}
	if l.Join == "" && l.Nest == "" {
		l.target, _ = pattern.PlaceOf(c.template, l.Capture)
	}
	if l.join, err = l.template("join", l.Join, leftCapture, rightCapture); err != nil {
		return err
	}
	if l.nest, err = l.template("nest", l.Nest); err != nil {
		return err
	}
	for _, rule := range l.Rules {
		cases, err := compileCases(ruleCase{top: c.top, host: c.host, language: c.language, list: l}, rule.within(c.Rule))
		if err != nil {
			return err
		}
		l.cases = append(l.cases, cases...)
	}
	return nil
}

// template parses that of `join` or `nest`, which is code or XML.
func (l *list) template(key, text string, own ...string) (shapes []*pattern.Shape, err error) {
	c := l.owner
	if key = "each " + l.Capture + " " + key; pattern.IsXML(text) {
		shapes, err = c.language.Build(text)
	} else if text != "" {
		var nodes []dom.Node
		if nodes, err = c.language.Syntax.Fragment(text); err == nil {
			shapes, err = c.language.Shapes(nodes)
		}
	}
	if err != nil {
		return nil, c.codeError(key, err)
	}
	return shapes, c.useTemplate(key, text, shapes, own...)
}

// checkUse is called once all the templates that could name the list are known.
func (l *list) checkUse() error {
	d := l.owner.declared[l.Capture]
	switch l.inPlace = !d.used; {
	case l.inPlace && d.key != "let":
		return l.errorf("no template uses $%s", l.Capture)
	case l.inPlace && (l.Join != "" || l.Nest != ""):
		return l.errorf("no template uses $%s, and items that stay where they stand cannot be folded", l.Capture)
	}
	return nil
}

func (s *site) hasItemsToJoin() bool {
	for _, l := range s.lists {
		if l.Join == "" {
			continue
		}
		if items, _ := s.find(l.Capture); len(items.Nodes) == 0 {
			return false
		}
	}
	return true
}

// plan takes all the captures of a site, and matches the items of its lists. It
// fails if the rules would leave nothing to join. m is the match of the whole rule.
func (s *site) plan(m *match.Match) bool {
	s.captures = s.complete(m)
	if s.Build != "" || slices.ContainsFunc(s.lists, func(l *list) bool { return pattern.IsXML(l.Join + l.Nest) }) {
		s.captures = append(s.captures, pattern.Capture{Name: pattern.Matched, Nodes: s.nodes})
	}
	for _, capture := range s.captures {
		m.Grow(len(capture.Text))
	}
	for number, l := range s.lists {
		items := s.captures.Find(l.Capture).Nodes
		sites, kept := make([]*site, len(items)), 0
		for i, item := range items {
			if sites[i] = s.matchItem(l, item); sites[i] == nil {
				kept++
				continue
			}
			sites[i].serial = s.serial + "_" + strconv.Itoa(number) + "_" + strconv.Itoa(i)
			if !sites[i].plan(m) {
				return false
			}
			if !sites[i].hasTemplate() || len(sites[i].template) > 0 {
				kept++
			}
		}
		if s.items = append(s.items, sites); l.Join != "" && kept == 0 {
			return false
		}
	}
	return true
}

func (s *site) matchItem(l *list, item dom.Node) *site {
	if len(l.cases) == 0 {
		return nil
	}
	if m := s.match.Try(l.part, item); m != nil {
		return m.Data.(*site)
	}
	return nil
}

// placedNodes lists the nodes that templates will move, as slices that can be
// written to, and says whether a `let` has selected any of them.
func (s *site) placedNodes(groups [][]dom.Node) (all [][]dom.Node, anyLet bool) {
	for _, c := range s.captures {
		d := s.declared[c.Name]
		isList := slices.ContainsFunc(s.lists, func(l *list) bool { return l.Capture == c.Name })
		if d != nil && d.placed && d.key != "compute" && !isList && len(c.Nodes) > 0 {
			groups, anyLet = append(groups, c.Nodes), anyLet || d.key == "let"
		}
	}
	for number, l := range s.lists {
		items := s.captures.Find(l.Capture).Nodes
		for i, item := range s.items[number] {
			stays, itemLet := item == nil || !item.hasTemplate(), false
			if item != nil {
				groups, itemLet = item.placedNodes(groups)
			}
			if stays && !l.inPlace {
				groups = append(groups, items[i:i+1])
			}
			anyLet = anyLet || itemLet || s.declared[l.Capture].key == "let"
		}
	}
	return groups, anyLet
}

// prepareLists makes the new items of each list, and leaves the expander ready for
// the site's own template. outer holds the captures of the sites around it.
func (s *site) prepareLists(e *pattern.Expander, outer pattern.Captures) error {
	visible := s.captures
	if len(outer) > 0 {
		visible = slices.Concat(s.captures, outer)
	}
	start, end := s.nodes[0].Head().Start, s.nodes[len(s.nodes)-1].Head().End
	if end == 0 {
		start, end = e.Start, e.End
	}
	enter := func() { e.Captures, e.Start, e.End = visible, start, end }
	for number, l := range s.lists {
		enter()
		bound := visible.Find(l.Capture)
		if bound.IsText {
			return fmt.Errorf("each %s: the capture holds text, not nodes", l.Capture)
		}
		results, err := s.prepareItems(e, l, bound.Nodes, s.items[number])
		switch enter(); {
		case err != nil:
		case l.inPlace:
			err = s.substitute(e, bound.Nodes, results)
		case l.Join != "":
			bound.Nodes, err = join(e, l.join, slices.Concat(results...))
		default:
			bound.Nodes = slices.Concat(results...)
		}
		if err != nil {
			return err
		}
	}
	enter()
	return nil
}

// prepareItems returns what each item becomes. In a nest, the first holds all.
func (s *site) prepareItems(e *pattern.Expander, l *list, items []dom.Node, sites []*site) (results [][]dom.Node, err error) {
	visible := e.Captures
	if l.Nest == "" {
		results = make([][]dom.Node, len(items))
		for i := range items {
			if results[i], err = sites[i].prepareItem(e, items[i], visible); err != nil {
				return nil, err
			}
		}
		return results, nil
	}
	inner, err := e.Prepare(l.nest, nil, nil)
	for i := len(items) - 1; i >= 0 && err == nil; i-- {
		later := inner
		inner, err = sites[i].prepareItem(e, items[i], slices.Concat(pattern.Captures{{Name: innerCapture, Nodes: later}}, visible))
		if sites[i] == nil || !sites[i].hasTemplate() {
			inner = append(inner, later...)
		}
	}
	return [][]dom.Node{inner}, err
}

// prepareItem returns what an item becomes. The site is nil if no rule matched it.
func (s *site) prepareItem(e *pattern.Expander, item dom.Node, outer pattern.Captures) ([]dom.Node, error) {
	if s == nil {
		return []dom.Node{item}, nil
	}
	if err := s.prepareLists(e, outer); err != nil || !s.hasTemplate() {
		return []dom.Node{item}, err
	}
	return e.Prepare(s.template, e.Captures[:len(s.captures)], s.nodes)
}

func join(e *pattern.Expander, template []*pattern.Shape, items []dom.Node) (joined []dom.Node, err error) {
	operands := pattern.Captures{{Name: leftCapture}, {Name: rightCapture}}
	e.Captures = slices.Concat(operands, e.Captures)
	joined = items[:min(len(items), 1)]
	for i := 1; i < len(items) && err == nil; i++ {
		e.Captures[0].Nodes, e.Captures[1].Nodes = joined, items[i:i+1]
		joined, err = e.Prepare(template, nil, nil)
	}
	return joined, err
}

// substitute puts the results where the items stand, a field at a time.
func (s *site) substitute(e *pattern.Expander, items []dom.Node, results [][]dom.Node) (err error) {
	type field struct {
		parent dom.Node
		slot   int
	}
	var fields []field
	replacements, seen := map[dom.Node][]dom.Node{}, map[field]bool{}
	for i, item := range items {
		if len(results[i]) == 1 && results[i][0] == item {
			continue
		}
		parent, slot := s.match.Parent(item)
		if parent == nil {
			return errors.New("an item that is not within the match cannot be replaced where it stands")
		}
		if replacements[item] = results[i]; !seen[field{parent, slot}] {
			fields, seen[field{parent, slot}] = append(fields, field{parent, slot}), true
		}
	}
	for _, f := range fields {
		err = cmp.Or(err, e.Substitute(f.parent, f.slot, replacements))
	}
	return err
}
